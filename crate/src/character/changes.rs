//! What a character makes of the colliders that the game has added, removed, teleported or configured near it.

use glam::Vec3;

use super::controller::Character;
use super::modes::Mode;
use super::state::State;
use crate::collision::CollisionWorld;
use crate::collision::changes::Changes;
use crate::geometry::bounds::bounds;
use crate::mover::capsule::Capsule;
use crate::mover::tolerances::SKIN;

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
        let (mut state, settings) = (self.state, &self.settings);
        let State { body, mode } = &mut state;
        let (Capsule { origin, axis, .. }, radius) = (body.capsule(settings.radius), settings.radius);
        let holding = mode.support().is_none() && mode.carrier_mut().is_some();
        let arm = if holding { ARM * radius } else { 0.0 };
        let reach = radius * (1.0 + BEARING) + SKIN + arm + body.free_space.range(&settings.walk_limits());
        changes.each_in(&bounds(body.centre(), axis.abs() / 2.0 + Vec3::splat(reach)), &mut |id| {
            let placed = world.get(id).ok().filter(|placed| placed.blocks(settings.mask));
            let within = |gap: f32| placed.is_some_and(|placed| placed.overlaps(origin, axis, radius + gap));
            body.needs_ground_check = true;
            // Only a collider that has itself come into the capsule is a reason to look far for a way out.
            body.needs_depenetration |= !body.crushed && within(-SKIN);
            if let Some(support) = mode.support_mut().filter(|support| support.collider == Some(id)) {
                support.collider.take_if(|_| !within(SKIN + BEARING * radius));
            } else if mode.carrier_mut().is_some_and(|held| *held == id)
                && !world.find(id).is_some_and(|held| held.overlaps(origin, axis, radius + arm))
            {
                *mode = Mode::free(None, body, settings);
            }
            if let Some(air) = mode.air_mut().filter(|_| !within(SKIN + BEARING * radius)) {
                air.forget_pusher(id);
            }
        });
        state
    }
}
