//! The short step: a walk over ground that is known to be clear, while nothing else is going on.
//!
//! It ends where the whole step would, to within rounding.

use glam::{Quat, Vec3};

use super::body::Character;
use super::state::State;
use super::step::{Environment, Step, Workspace};
use crate::collision::Group;
use crate::collision::contacts::{CapsuleQuery, ContactPlane};
use crate::mover::clearing::Clearing;
use crate::mover::ground::Ground;
use crate::mover::sweep::SKIN;
use crate::mover::trace::Decision;

impl State {
    /// Whether nothing that only the whole step can start, and must see through, is under way.
    #[inline]
    fn is_calm(&self) -> bool {
        let turning =
            self.aligned || self.leaning || self.pending != Quat::IDENTITY || self.stance.lag != Quat::IDENTITY;
        !turning && self.ledge_time <= 0.0 && self.carried == Vec3::ZERO
    }
}

impl Character {
    /// Makes the step, or leaves the character as it is and says so.
    #[inline(always)]
    pub(super) fn stroll(&mut self, world: &Environment, workspace: &mut Workspace) -> bool {
        self.derive(world.dt);
        let Some(ground) = self.state.ground.as_ref().filter(|_| self.is_undisturbed(world)) else { return false };
        let (state, dt) = (&self.state, world.dt);
        let wanted = state.asked_velocity(&self.input, &self.settings, state.up);
        let steered = state.accelerated(wanted, &self.settings, dt);
        let Some((run, length)) = state.clearing.stride(steered * dt, ground.normal, state.up) else { return false };
        let (floor, fences) = (ground.normal, &workspace.scratch.fences);
        let crowded = !fences.is_empty() || world.collision.has(Group::Moving);
        if crowded && steered != Vec3::ZERO && self.may_meet_others(world, fences, run) {
            self.state.clearing = Clearing::postponed(length);
            return false;
        }

        let state = &mut self.state;
        state.steered = state.clearing.spend(length, steered, state.steered);
        state.stance.position += run.as_dvec3();
        self.contacts.iter_mut().for_each(|contact| contact.point += run.as_dvec3());
        state.turn_model(wanted, &self.settings, &self.derived);
        (self.trace.wanted, self.trace.resolved) = (self.trace.wanted + steered * dt, self.trace.resolved + run);
        if self.trace.on {
            self.trace_stroll(steered == Vec3::ZERO);
        }
        if self.state.clearing.is_running_out(length) {
            self.renew_clearing(world, workspace, floor, length);
        }
        true
    }

    #[inline(never)]
    fn renew_clearing(&mut self, world: &Environment, workspace: &mut Workspace, floor: Vec3, stride: f32) {
        let mut step = self.begin(world, workspace);
        step.state.clearing = step.sweep.renew(&step.state.clearing, floor, stride);
    }

    /// Whether the game has done nothing since the last step but steer.
    #[inline(always)]
    fn is_undisturbed(&self, world: &Environment) -> bool {
        let (state, crouch) = (&self.state, self.input.crouch);
        !(state.unsettled || world.collision.disturbed || state.jump_request.is_some())
            && state.carried == Vec3::ZERO
            && (state.crouching, state.height) == (crouch, self.settings.wanted_height(crouch))
            && state.gravity_holds(world)
    }

    /// A clearing knows nothing of characters, or of colliders that can move.
    #[inline(never)]
    fn may_meet_others(&self, world: &Environment, fences: &[ContactPlane], run: Vec3) -> bool {
        let (state, radius) = (&self.state, self.settings.radius);
        let reach = state.clearing.reach(run, &self.derived.limits);
        let look = CapsuleQuery {
            origin: state.stance.position,
            position: state.axis * radius,
            axis: state.axis * (state.height - 2.0 * radius),
            radius: radius + SKIN,
            reach,
        };
        fences.iter().any(|fence| fence.gap(Vec3::ZERO) <= reach)
            || world.collision.meets_moving(&look, self.settings.mask)
    }

    #[inline(never)]
    fn trace_stroll(&mut self, idle: bool) {
        let trace = &mut self.trace;
        trace.planes.clear();
        trace.planes.extend(self.contacts.iter().map(|contact| (contact.point, contact.normal)));
        if self.state.wary {
            trace.note(Decision::Blocked);
        }
        trace.note(if idle { Decision::Rested } else { Decision::Remembered });
    }
}

impl Step<'_> {
    /// After a walk on `before` that asked for `wish`, finds out what the next steps need not look at.
    #[inline]
    pub fn survey(&mut self, before: &Ground, wish: Vec3, was_wary: bool) {
        let state = &mut *self.state;
        let Some(ground) = state.ground.as_ref().filter(|_| state.is_calm()) else { return };
        // A wall is worth a survey at once, however the last one went.
        let last = if state.wary && !was_wary { Clearing::default() } else { state.clearing };
        state.clearing = if self.place == Vec3::ZERO && was_wary && state.wary && ground == before {
            self.sweep.corner(wish)
        } else {
            self.sweep.survey(last, self.place, ground, wish, state.wary)
        };
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
