//! What a character makes of the colliders near it having changed: by the game's hand, or across a restore.

use glam::Vec3;

use super::controller::Character;
use super::modes::Mode;
use super::settings::Settings;
use super::state::State;
use crate::codec::mix;
use crate::collision::changes::Changes;
use crate::collision::{CollisionWorld, Group};
use crate::geometry::bounds::bounds;
use crate::mover::capsule::Capsule;
use crate::mover::tolerances::SKIN;
use crate::slots::ColliderId;

/// A collider that is farther from the capsule than this many radii no longer bears it.
const BEARING: f32 = 0.1;
/// The same for one that it holds on to, or swims in.
const ARM: f32 = 2.0;

impl Character {
    pub(crate) fn notice(&mut self, changes: &Changes, world: &CollisionWorld) {
        self.candidates.notice(changes);
        self.state = self.state_after(changes, world);
    }

    /// Its state once it has noticed the changes.
    pub(super) fn state_after(&self, changes: &Changes, world: &CollisionWorld) -> State {
        let mut state = self.state;
        let known = bounds(state.body.centre(), state.known_box(&self.settings));
        changes.each_in(&known, &mut |id| state.notice(id, &self.settings, world));
        state
    }

    /// After a restore, given the [`surroundings`](State::surroundings) in which its state was saved. Where they are
    /// the same it goes on to the same bits. Elsewhere it checks its room and its ground.
    pub(crate) fn compare_surroundings(&mut self, saved: u32, world: &CollisionWorld) {
        let Self { state, settings, .. } = self;
        if state.surroundings(settings, world) == saved {
            return;
        }
        state.body.needs_ground_check = true;
        if let Some(&mut carrier) = state.mode.carrier_mut() {
            state.notice(carrier, settings, world);
        }
        let (centre, half_extents) = (state.body.centre(), state.touching_box(settings));
        world.solids_in(centre, half_extents, settings.mask, &mut |placed| state.notice(placed.id, settings, world));
    }
}

impl State {
    /// The half extents of a box round all that it touches or holds.
    fn touching_box(&self, settings: &Settings) -> Vec3 {
        let holding = self.support().is_none() && { self.mode }.carrier_mut().is_some();
        let reach = settings.radius * (1.0 + BEARING + if holding { ARM } else { 0.0 }) + SKIN;
        self.body.capsule(settings.radius).axis.abs() / 2.0 + reach
    }

    /// The same round all that it has measured, and would not look at again.
    #[inline(never)]
    fn known_box(&self, settings: &Settings) -> Vec3 {
        self.touching_box(settings) + self.body.free_space.range(&settings.walk_limits())
    }

    /// A digest of what it takes for granted: the colliders that it has measured or touches, and how it met them.
    pub(super) fn surroundings(&self, settings: &Settings, world: &CollisionWorld) -> u32 {
        let (centre, mask) = (self.body.centre(), settings.mask);
        let fixed = world.digest_in(Group::Fixed, centre, self.known_box(settings), mask);
        let moving = world.digest_in(Group::Moving, centre, self.touching_box(settings), mask);
        let limits = [settings.radius, settings.max_slope_degrees, settings.step_height].map(f32::to_bits);
        limits.into_iter().fold(u64::from(fixed) << 32 | u64::from(moving), |digest, limit| mix(digest, limit.into()))
            as u32
    }

    /// A collider near it has come, gone or changed.
    #[inline(never)]
    fn notice(&mut self, id: ColliderId, settings: &Settings, world: &CollisionWorld) {
        let State { body, mode } = self;
        let (Capsule { origin, axis, .. }, radius) = (body.capsule(settings.radius), settings.radius);
        let placed = world.find(id).filter(|placed| placed.blocks(settings.mask));
        let within = |gap: f32| placed.is_some_and(|placed| placed.overlaps(origin, axis, radius + gap));
        body.needs_ground_check = true;
        // Only a collider that has itself come into the capsule is a reason to look far for a way out.
        body.needs_depenetration |= !body.crushed && within(-SKIN);
        if let Some(support) = mode.support_mut().filter(|support| support.collider == Some(id)) {
            match placed.filter(|_| within(SKIN + BEARING * radius)) {
                Some(ground) => support.friction = ground.options.friction,
                // Another collider may take the slot.
                None => (support.collider, support.ground.owner) = (None, u32::MAX),
            }
        } else if mode.carrier_mut().is_some_and(|held| *held == id)
            && !world.find(id).is_some_and(|held| held.overlaps(origin, axis, radius + ARM * radius))
        {
            *mode = Mode::free(None, body, settings);
        }
        if let Some(air) = mode.air_mut().filter(|_| !within(SKIN + BEARING * radius)) {
            air.forget_pusher(id);
        }
    }
}
