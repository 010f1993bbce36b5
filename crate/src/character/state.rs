//! All that a character remembers from one step to the next, and what is worked out once from its settings.

use glam::{Quat, Vec3};

use super::body::{Body, Velocity};
use super::modes::{Air, Mode};
use super::settings::Settings;
use super::support::Support;
use crate::codec::fields;
use crate::math::{Measure, ease};
use crate::mover::ground::Ground;
use crate::mover::walk_rules::WalkLimits;
use crate::slots::ColliderId;

/// The time constant, in seconds, with which the model catches up with the capsule after a step.
const STEP_SMOOTHING: f32 = 0.07;
/// No character gets this far from the origin, in metres: it is put down within a tenth of it.
const MAX_POSITION: f64 = 1e10;

#[derive(Clone, Copy, Debug)]
pub(crate) struct State {
    pub body: Body,
    pub mode: Mode,
}

fields!(State { body, mode });

impl State {
    #[inline(always)]
    pub fn support(&self) -> Option<&Support> {
        self.mode.support()
    }

    #[inline(always)]
    pub fn ground(&self) -> Option<&Ground> {
        self.support().map(|support| &support.ground)
    }

    /// Whether it stands on an aligning surface.
    #[inline(always)]
    pub fn is_aligned(&self) -> bool {
        self.support().is_some_and(|support| support.aligning)
    }

    /// What slopes and input are judged against.
    #[inline]
    pub fn walking_up(&self) -> Vec3 {
        self.support().map_or(self.body.gravity.up, |support| support.up(&self.body))
    }

    pub fn world_velocity(&self) -> Vec3 {
        let Velocity { steered, carried, platform, belt } = self.body.velocity;
        self.support().map_or(steered, |support| support.steered_along_ground(&self.body)) + carried + platform + belt
    }

    /// Replaces each collider's id, on the way into a snapshot or out of one. The ground's slot follows its id, unless
    /// that `is_name`.
    #[inline(never)]
    pub(super) fn rename_colliders(
        &mut self,
        rename: &dyn Fn(ColliderId) -> ColliderId,
        is_name: &dyn Fn(ColliderId) -> bool,
    ) {
        let apply = |id: Option<&mut ColliderId>| id.into_iter().for_each(|id| *id = rename(*id));
        apply(self.body.prop.as_mut());
        apply(self.mode.carrier_mut());
        apply(self.mode.air_mut().and_then(Air::pusher_mut));
        if let Some(support) = self.mode.support_mut()
            && let Some(id) = support.collider
        {
            support.ground.owner = if is_name(id) { 0 } else { id.0.index() as u32 };
        }
    }

    /// Whether a step could have made this state. A snapshot's digest catches accidents, and this catches forgeries.
    pub fn is_sound(&self) -> bool {
        let Body { placement, gravity, velocity, .. } = &self.body;
        let normals = self.ground().into_iter().flat_map(|ground| [ground.normal, ground.contact_normal]);
        let step_off = self.body.step_off.map_or(Vec3::ZERO, |step_off| step_off.velocity);
        placement.position.abs().max_element() < MAX_POSITION
            && placement.rise.abs() <= 1000.0
            && self.ground().is_none_or(|ground| ground.point.norm() < 1e5)
            && normals.chain([self.body.axis, placement.facing]).all(Vec3::is_normalized)
            && [placement.rotation, placement.lag, self.body.pending_turn].into_iter().all(Quat::is_normalized)
            && [velocity.steered, velocity.carried, velocity.platform, velocity.belt, step_off]
                .iter()
                .all(|part| part.norm() < 1e5)
            && (0.0..=1000.0).contains(&self.body.height)
            && (0.0..0.01).contains(&self.body.squeeze)
            && self.body.free_space.is_sound()
            && gravity.is_sound()
            && self.body.script.is_none_or(|script| script.length() < 1e7 && script.velocity.is_finite())
            && self.body.needs_facing.is_none_or(Vec3::is_normalized)
            && self.support().is_none_or(|support| {
                support.friction.is_finite() && support.walls.normals().iter().all(|wall| wall.norm() < 2.0)
            })
            && self.mode.is_sound()
    }
}

/// What follows from the settings and the length of a step, and is too slow to work out every time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Derived {
    pub dt: f32,
    pub limits: WalkLimits,
    pub model_turn: f32,
    pub step_smoothing: f32,
    /// Whether a setting lets it take hold of ledges or walls.
    pub takes_holds: bool,
}

impl Derived {
    pub fn new(settings: &Settings, dt: f32) -> Self {
        Self {
            dt,
            limits: settings.walk_limits(),
            model_turn: ease(dt, settings.model_turn_time),
            step_smoothing: ease(dt, STEP_SMOOTHING),
            takes_holds: settings.mantle_height > 0.0 || settings.ledge_hang || settings.uses_walls(),
        }
    }
}
