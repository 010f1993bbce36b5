//! Getting out of overlaps. It moves the capsule, and never touches a velocity.

use glam::Vec3;

use super::capsule::{Capsule, CapsuleMover};
use super::cast::cast;
use super::platforms::moves_alike;
use super::slide::{Search, nearest_free};
use super::tolerances::{CONTACT_GAP, QUERY_MARGIN, SLOP, skin};
use crate::collision::Group;
use crate::collision::candidates::Filter;
use crate::collision::collider::PlacedCollider;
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
        let radius = bare_radius + skin(bare_radius) * (1.0 - share);
        mover.set_capsule(Capsule { radius, ..*mover.capsule() });
        let position = nearest_free(mover, Search::around(from, radius + QUERY_MARGIN))?;
        Some(Freed { position, squeeze: skin(bare_radius) * share })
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
            found = found.filter(|&slot| mover.world().rank_at(slot) < placed.rank()).or(Some(placed.slot()));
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

/// Whether a capsule is deeper in a collider than any squeeze of its skin explains.
pub(crate) fn is_pinched_by(placed: &PlacedCollider, capsule: Capsule, bare_radius: f32) -> bool {
    is_within(placed, capsule, bare_radius - CONTACT_GAP)
}

/// Whether a collider comes within `distance` of a capsule's axis.
pub(super) fn is_within(placed: &PlacedCollider, Capsule { origin, axis, .. }: Capsule, distance: f32) -> bool {
    !placed.options.one_way && placed.overlaps(origin, axis, distance)
}

/// Whether any of the colliders that have given way is still in the capsule's skin.
pub(crate) fn is_still_pinched(mover: &CapsuleMover, position: Vec3, bare_radius: f32) -> bool {
    let (capsule, reach) = (mover.capsule().moved_by(position), bare_radius + skin(bare_radius));
    let mut pinchers = mover.candidates.buffers.listed.iter().filter_map(|&slot| mover.world().at(slot));
    mover.candidates.filter == Filter::Except && pinchers.any(|placed| is_within(placed, capsule, reach))
}

/// For a capsule with no room, which its frame has carried by `carry`: lets the kinematic colliders that pinch it give
/// way, for as long as the mover lasts, and gets clear of the rest. So a crusher overlaps the capsule rather than push
/// it through a wall, and a floor that merely bears it still does.
pub(crate) fn yield_to_pinchers(mover: &mut CapsuleMover, from: Vec3, carry: Vec3, bare_radius: f32) -> Freed {
    let clear_of = |mover: &mut CapsuleMover, from: Vec3, gives_way: &dyn Fn(&PlacedCollider, Capsule) -> bool| {
        let capsule = mover.capsule().moved_by(from);
        let (centre, half_extents) =
            (capsule.origin + (capsule.axis / 2.0).as_dvec3(), capsule.axis.abs() / 2.0 + 3.0 * capsule.radius);
        mover.set_filter(Filter::Except, []);
        mover.world().each_in(Group::Moving, centre, half_extents, &mut |placed| {
            if gives_way(placed, capsule) {
                mover.candidates.buffers.listed.push(placed.slot());
            }
        });
        let freed = mover.without_characters(|mover| depenetrate(mover, from, bare_radius));
        freed.unwrap_or(Freed { position: from, squeeze: skin(bare_radius) })
    };
    let position = clear_of(mover, from, &|_, _| true).position;
    clear_of(mover, position, &|placed, capsule| {
        // One that moves against the capsule pinches from the first touch, or it would push it through the others.
        let riding = moves_alike(placed.displacement_to(capsule.origin), carry);
        if riding {
            is_pinched_by(placed, capsule, bare_radius)
        } else {
            is_within(placed, capsule, bare_radius + skin(bare_radius) - SLOP)
        }
    })
}
