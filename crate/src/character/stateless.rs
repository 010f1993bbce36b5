//! Move and slide for a capsule that is no character: the mover alone, for a game that keeps its own state.

use std::cell::RefCell;

use glam::{DVec3, Vec3};

use super::contact_report;
use super::events::Contact;
use super::settings::Settings;
use super::step::{Environment, Motion, Workspace};
use crate::collision::candidates::{CandidateCache, Candidates, Filter};
use crate::error::{self, Result};
use crate::mover::capsule::{Capsule, CapsuleMover};
use crate::mover::depenetration::{buried_in, depenetrate, escape};
use crate::mover::ground::{Ground, find_ground};
use crate::mover::tolerances::skin;
use crate::mover::trace::Trace;
use crate::mover::travel::travel;
use crate::slots::ColliderId;

thread_local! {
    /// Spares each call the making of the mover's lists.
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

/// A move for [`World::move_and_slide`](crate::World::move_and_slide). Start from [`Move::new`]. The fields from
/// `radius` on are the [`Settings`] of the same names.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Move {
    /// The capsule's feet.
    pub position: DVec3,
    /// How far to move.
    pub displacement: Vec3,
    /// The capsule's axis, which slopes are judged against. With `None` it is the world's up.
    pub up: Option<Vec3>,
    /// Whether it was on the ground, which allows steps and snapping.
    pub grounded: bool,
    /// See [`Settings::radius`].
    pub radius: f32,
    /// See [`Settings::height`].
    pub height: f32,
    /// See [`Settings::max_slope_degrees`].
    pub max_slope_degrees: f32,
    /// See [`Settings::step_height`].
    pub step_height: f32,
    /// See [`Settings::snap_distance`].
    pub snap_distance: f32,
    /// See [`Settings::mask`].
    pub mask: u32,
}

/// Where a [`Move`] ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moved {
    /// The capsule's feet.
    pub position: DVec3,
    /// Whether it has walkable support. Pass it to the next move.
    pub grounded: bool,
    /// The normal of the ground: on a nosing, that of the tread.
    pub ground_normal: Option<Vec3>,
    /// The collider that it stands on.
    pub ground_collider: Option<ColliderId>,
    /// What it touches there: up to six contacts with different normals.
    pub contacts: Vec<Contact>,
}

impl Move {
    /// A move through the air, of a capsule with the default settings.
    pub fn new(position: impl Into<DVec3>, displacement: impl Into<Vec3>) -> Self {
        let Settings { radius, height, max_slope_degrees, step_height, snap_distance, mask, .. } = Settings::default();
        let (position, displacement, up, grounded) = (position.into(), displacement.into(), None, false);
        Self {
            position,
            displacement,
            up,
            grounded,
            radius,
            height,
            max_slope_degrees,
            step_height,
            snap_distance,
            mask,
        }
    }

    pub(crate) fn make(&self, world: &Environment) -> Result<Moved> {
        let Self { radius, height, max_slope_degrees, step_height, snap_distance, mask, .. } = *self;
        let settings =
            Settings { radius, height, max_slope_degrees, step_height, snap_distance, mask, ..Settings::default() };
        settings.validate()?;
        let (position, displacement) =
            (error::position("position", self.position)?, error::velocity("displacement", self.displacement)?);
        let up = error::direction("up", self.up.unwrap_or(world.gravity.up()))?;
        let origin = position + (up * radius).as_dvec3();
        let capsule = Capsule { origin, axis: up * (height - 2.0 * radius), radius: radius + skin(radius) };

        WORKSPACE.with_borrow_mut(|Workspace { scratch, buffers, .. }| {
            let (cache, trace) = (&mut CandidateCache::default(), &mut Trace::default());
            let (collision, filter) = (world.collision, Filter::All);
            let candidates = Candidates { collision, cache, buffers, mask, filter, heading: displacement };
            let mut mover = CapsuleMover::new(capsule, up, settings.walk_limits(), candidates, scratch, trace);
            let (moved, ground) = free_and_travel(&mut mover, displacement, self.grounded, radius);
            let mut contacts = Vec::new();
            mover.ensure_contacts(moved);
            contact_report::list(&mut Motion { mover, position: moved }, world.crowd, &mut contacts);
            Ok(Moved {
                position: position + moved.as_dvec3(),
                grounded: ground.is_some(),
                ground_normal: ground.map(|ground| ground.normal),
                ground_collider: ground.and_then(|ground| collision.at(ground.owner)).map(|placed| placed.id),
                contacts,
            })
        })
    }
}

/// Gets out of any overlap, and then moves. With no room anywhere near, it stays where it is.
fn free_and_travel(
    mover: &mut CapsuleMover,
    displacement: Vec3,
    grounded: bool,
    radius: f32,
) -> (Vec3, Option<Ground>) {
    let nearby = if buried_in(mover, Vec3::ZERO).is_some() { None } else { depenetrate(mover, Vec3::ZERO, radius) };
    let Some(freed) = nearby.or_else(|| escape(mover, Vec3::ZERO, radius)) else { return (Vec3::ZERO, None) };
    let ground = grounded
        .then(|| find_ground(&mut mover.ensure_contacts(freed.position)).unwrap_or_else(|| Ground::level(mover)));
    travel(mover, freed.position, ground, displacement)
}
