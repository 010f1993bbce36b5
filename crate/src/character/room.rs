//! Having room: being carried and pushed by platforms, getting out of overlaps, crouching and standing up.

use glam::Vec3;

use super::events::EventKind;
use super::settings::Mover;
use super::step::Step;
use crate::collision::candidates::Filter;
use crate::math::turn;
use crate::mover::platforms::Shoved;
use crate::mover::trace::Decision;

impl Step<'_> {
    pub fn ride_platforms(&mut self) {
        let carrier =
            self.state.ground.and_then(|ground| self.world.collision.at(ground.owner)).filter(|placed| placed.moved());
        let carried = carrier
            .filter(|_| !self.state.crushed)
            .map_or(Vec3::ZERO, |placed| placed.displacement_at(self.sweep.origin));
        let shoved = match self.settings.mover {
            Mover::Separation => Shoved { place: carried, ..Shoved::default() },
            _ => self.sweep.meet_platforms(carried, !self.state.crushed && !self.state.misplaced),
        };
        let state = &mut *self.state;
        self.place = shoved.place;
        state.platform = (carried / self.dt).clamp_length_max(crate::error::MAX_SPEED);
        state.unsettled |= shoved.stirred;
        if let Some(rise) = shoved.lifted.filter(|_| state.ground.is_none()) {
            // A floor that rises faster than the character has caught it.
            let vertical = state.carried.dot(state.up);
            if vertical > 0.0 && vertical < rise / self.dt {
                state.carried -= state.up * vertical;
            }
        }
        if let Some(placed) = carrier.filter(|placed| placed.pose.rotation != placed.previous.rotation) {
            let yaw = turn(
                state.axis,
                crate::gravity::angle::signed_twist(placed.previous.rotation, placed.pose.rotation, state.axis),
            );
            let axis = state.axis;
            state.turn_body(yaw);
            state.steered = yaw * state.steered;
            state.stance.position += ((axis - state.axis) * self.settings.radius).as_dvec3();
            state.leaning = true;
        }
        if shoved.pinned {
            self.crush();
        }
    }

    /// Pushing out of an overlap moves the capsule and leaves its velocity alone.
    #[inline]
    pub fn find_room(&mut self) {
        let state = &mut *self.state;
        state.misplaced |= self.world.collision.disturbed && !state.crushed;
        state.unsettled |= state.misplaced || state.crushed || state.squeeze > 0.0;
        if state.unsettled {
            self.recover();
        }
    }

    fn recover(&mut self) {
        let (from, radius) = (self.place, self.settings.radius);
        let misplaced = std::mem::take(&mut self.state.misplaced);
        let fences = std::mem::take(&mut self.sweep.scratch.fences);
        let buried = (misplaced || self.state.crushed) && self.sweep.buried_in(from).is_some();
        let mut free = if buried { None } else { self.sweep.recover(from, radius) };
        if free.is_none() && misplaced {
            free = self.sweep.escape(from, radius);
        }
        if free.is_some() {
            self.state.crushed = false;
        } else {
            self.crush();
        }
        (self.place, self.state.squeeze) = free.unwrap_or_else(|| self.sweep.yield_to_crusher(from, radius));
        self.sweep.scratch.fences = fences;
        self.sweep.forget();
        if self.place != from {
            self.sweep.trace.note(Decision::PushedOut);
        }
        let (state, up) = (&self.state, self.sweep.up);
        if misplaced
            && state.ground.is_none()
            && !state.crushed
            && state.carried.dot(up).abs() < 1e-4
            && state.jump_base.is_none()
        {
            // One who is put on the floor stands on it from the start.
            self.sweep.feel(self.place);
            self.sweep.support(self.place).into_iter().for_each(|ground| self.stand_on(ground));
        }
    }

    fn crush(&mut self) {
        self.sweep.trace.note(Decision::Crushed);
        self.sweep.consider(Filter::Fixed);
        self.state.carried = Vec3::ZERO;
        if !std::mem::replace(&mut self.state.crushed, true) {
            self.emit(EventKind::Crushed);
        }
    }

    /// The feet stay where they are, and the head goes down at once, or up if there is room for all of it.
    #[inline]
    pub fn crouch(&mut self) {
        let settings = self.settings;
        let wanted = settings.wanted_height(self.input.crouch);
        let growth = wanted - self.state.height;
        if growth < 0.0 || (growth > 0.0 && self.sweep.cast(self.place, self.state.axis, growth).1.is_none()) {
            self.state.height = wanted;
            self.sweep.axis = self.state.axis * (wanted - 2.0 * settings.radius);
            self.sweep.forget();
            self.state.unsettled = true;
        }
        self.state.crouching = self.input.crouch || self.state.height < settings.height;
    }
}
