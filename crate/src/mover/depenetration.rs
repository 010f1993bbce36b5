//! Getting out of overlaps. It moves the capsule, and never touches a velocity.

use glam::Vec3;

use super::capsule::{Capsule, CapsuleMover};
use super::cast::cast;
use super::slide::{Search, nearest_free};
use super::tolerances::{CONTACT_GAP, QUERY_MARGIN, SKIN};
use crate::collision::candidates::Filter;
use crate::math::Measure;

/// The shares of the skin that give way, in turn, in a gap too tight for all of it.
const SQUEEZES: [f32; 4] = [0.0, 0.5, 0.9, 1.1];
/// An escape first tries this many times nearer than the radius.
const FIRST_TRY: f32 = 6.0;
/// How much farther each round of tries goes. With the rounds it reaches some 3 km.
const GROWTH: f32 = 1.25;
const ROUNDS: usize = 50;
/// How far an escape tries sideways and down, for each metre that it tries up. So it prefers them in that order.
const SIDEWAYS: f32 = 0.8;
const DOWNWARD: f32 = 0.4;
/// Makes the sum of two unit vectors at right angles about one long.
const DIAGONAL: f32 = 0.7;
/// Deeper in a solid than this many radii, any way out will do, through other walls too.
const DEEP: f32 = 20.0;
/// A capsule that is wedged, and not buried, looks for room within this many of its own lengths.
const WEDGED_RANGE: f32 = 4.0;

/// A position with room.
#[derive(Clone, Copy)]
pub(crate) struct Freed {
    pub position: Vec3,
    /// How much of the skin had to give way.
    pub squeeze: f32,
}

/// The nearest free position, if there is one within a radius. It leaves the mover with the radius that fits.
pub(crate) fn depenetrate(mover: &mut CapsuleMover, from: Vec3, bare_radius: f32) -> Option<Freed> {
    SQUEEZES.into_iter().find_map(|share| {
        let radius = bare_radius + SKIN * (1.0 - share);
        mover.set_capsule(Capsule { radius, ..*mover.capsule() });
        let position = nearest_free(mover, Search::around(from, radius + QUERY_MARGIN))?;
        Some(Freed { position, squeeze: SKIN * share })
    })
}

/// The slot of a collider that the capsule's axis is in or through. Planes cannot tell the way out of that.
pub(crate) fn buried_in(mover: &mut CapsuleMover, position: Vec3) -> Option<u32> {
    let (start, axis, radius) = (mover.to_world(position), mover.axis(), mover.radius());
    let planes = mover.collect_contacts(position, QUERY_MARGIN);
    let mut found = planes.all.iter().find(|plane| plane.gap(position) < CONTACT_GAP - radius).map(|plane| plane.owner);
    let candidates = &mover.candidates;
    mover.world().solids_in(start + (axis / 2.0).as_dvec3(), axis.abs() / 2.0, candidates.mask, &mut |placed| {
        if candidates.admits(placed) && !placed.options.one_way && placed.encloses(start, axis) {
            found = Some(found.map_or(placed.slot(), |slot| slot.min(placed.slot())));
        }
    });
    found
}

/// For a capsule that was put inside something: the nearest position with room, found by trying ten directions at
/// growing distances.
pub(crate) fn escape(mover: &mut CapsuleMover, from: Vec3, bare_radius: f32) -> Option<Freed> {
    let (culprit, up) = (buried_in(mover, from), mover.up);
    let (a, b) = up.any_orthonormal_pair();
    let sideways = [a, -a, b, -b, (a + b) * DIAGONAL, (a - b) * DIAGONAL, (b - a) * DIAGONAL, (a + b) * -DIAGONAL];
    let mut distance = bare_radius / FIRST_TRY;
    for _ in 0..ROUNDS {
        for way in [up].into_iter().chain(sideways.map(|way| way * SIDEWAYS)).chain([up * -DOWNWARD]) {
            let position = from + way * distance;
            if buried_in(mover, position).is_some() {
                continue;
            }
            // The way out may lead through what the capsule is in, but not through some other wall.
            let first = mover.candidates.raycast(mover.to_world(from + mover.axis() / 2.0), way * distance);
            let deep = culprit.is_some() && distance > DEEP * bare_radius;
            if first.is_some_and(|hit| Some(hit.2) != culprit) && !deep {
                continue;
            }
            if let Some(freed) = depenetrate(mover, position, bare_radius) {
                let position = cast(mover, freed.position, -way.normalize(), distance * (GROWTH - 1.0)).position;
                return Some(Freed { position, ..freed });
            }
        }
        distance *= GROWTH;
        if culprit.is_none() && distance > WEDGED_RANGE * (bare_radius + mover.axis().norm()) {
            break;
        }
    }
    None
}

/// Leaves only the fixed world to count, and gets clear of that. A crusher overlaps the capsule rather than
/// push it through a wall.
pub(crate) fn yield_to_crusher(mover: &mut CapsuleMover, from: Vec3, bare_radius: f32) -> Freed {
    mover.set_filter(Filter::Fixed);
    depenetrate(mover, from, bare_radius).unwrap_or(Freed { position: from, squeeze: SKIN })
}
