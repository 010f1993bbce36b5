//! A step on the ground.

use glam::Vec3;

use super::events::EventKind;
use super::intent::approach;
use super::settings::Ledge;
use super::step::Step;
use crate::math::{Measure, flatten, max};
use crate::mover::ground::Ground;
use crate::mover::trace::Decision;
use crate::mover::walk::Stride;

/// A smaller rise, in metres, is a bump and not a step.
const LEAST_STEP: f32 = 0.02;

impl Step<'_> {
    /// Walks, unless there is nothing to do: an idle character on settled ground does not even look at the world.
    #[inline]
    pub fn walk(&mut self, ground: &Ground, parting: Vec3) {
        let (belt, state, up) = (self.belt(), &mut *self.state, self.sweep.up);
        let mut velocity = state.steered;
        if state.carried != Vec3::ZERO || belt.is_some() || parting != Vec3::ZERO {
            state.carried = flatten(state.carried, up);
            let along_belt =
                belt.map_or(Vec3::ZERO, |belt| flatten(belt, up).unit_or_zero() * flatten(belt, ground.normal).norm());
            velocity += state.carried + along_belt + flatten(parting, up);
        }
        if ground.brink && self.settings.ledge == Ledge::Slide {
            velocity += self.shed(ground, velocity);
        }
        let unsettled = std::mem::take(&mut self.state.unsettled);
        if velocity == Vec3::ZERO && !unsettled && self.state.ground_collider.is_some() {
            return self.sweep.trace.note(Decision::Rested);
        }
        let wary = self.state.wary;
        self.cover(ground, velocity);
        self.record_contacts();
        if !unsettled && belt.is_none() && parting == Vec3::ZERO {
            self.survey(ground, velocity * self.dt, wary);
        }
        if self.state.carried != Vec3::ZERO && self.state.ground.is_some() {
            self.state.carried = approach(self.state.carried, Vec3::ZERO, self.settings.braking() * self.dt);
        }
    }

    /// Goes at a level velocity for the whole step, a stride at a time, and on through the air if the ground ends.
    #[inline]
    pub fn cover(&mut self, ground: &Ground, mut velocity: Vec3) {
        /// Slower than this, in m/s, is standing still. The square of such a stride would underflow.
        const STANDING: f32 = 1e-7;
        let speed_squared = velocity.length_squared();
        if speed_squared < STANDING * STANDING {
            velocity = Vec3::ZERO;
        }
        let strides = self.sweep.strides(speed_squared.sqrt() * self.dt);
        let (mut ground, time) = (*ground, self.dt / strides as f32);
        let pace =
            (self.settings.ledge != Ledge::Block).then(|| speed_squared / max(self.state.gravity.strength, 1e-6));
        for left in (0..strides).rev() {
            let (from, up) = (self.place, self.sweep.up);
            let mut stride = self.sweep.walk(from, &ground, velocity * time, self.state.wary, pace);
            if self.settings.ledge != Ledge::Fall {
                self.mind_ledge(&ground, &mut stride, velocity * time);
            }
            let Stride { place, ground: found, walls } = stride;
            self.place = place;
            if walls.any() {
                (self.state.steered, self.state.carried) =
                    (walls.clip(self.state.steered), walls.clip(self.state.carried));
            }
            let found = if walls.any() && self.state.aligned { self.floor_ahead(velocity).or(found) } else { found };
            self.state.wary = walls.any() || found.is_some_and(|found| found.brink);
            let Some(found) = found else {
                self.place = self.sweep.drift(place, velocity * (time * left as f32)).0;
                return self.leave_ground(true);
            };
            if found.brink || ground.brink {
                self.smooth_step(&ground, &found, place - from);
            }
            self.stand_on(found);
            if self.sweep.up != up {
                if !self.sweep.walkable(found.normal) {
                    return self.leave_ground(true);
                }
                velocity = flatten(crate::math::arc(up, self.sweep.up, velocity) * velocity, self.sweep.up);
            }
            if walls.any() && place == from {
                return;
            }
            ground = found;
        }
    }

    /// A walker who comes down an aligning wall meets the floor as a wall, and steps over to it.
    fn floor_ahead(&mut self, velocity: Vec3) -> Option<Ground> {
        self.sweep.feel(self.place);
        let (level, up) = (self.sweep.limits.level, self.state.up);
        let mut ahead = self.sweep.touching(self.place).filter(|touch| !self.sweep.walkable(touch.normal));
        let floor = ahead
            .find(|touch| touch.normal.dot(up) >= level && touch.normal.dot(velocity) < 0.0 && !touch.on_edge())?;
        self.state.unsettled = true;
        Some(Ground::on(floor, self.place, self.sweep.radius))
    }

    /// Reports a step, and leaves the model behind by the height that the capsule gained or lost on it.
    fn smooth_step(&mut self, old: &Ground, new: &Ground, moved: Vec3) {
        let height = old.normal.dot(moved + new.point - old.point) / old.normal.dot(self.sweep.up);
        if new.brink && height > LEAST_STEP {
            self.emit(EventKind::Stepped { height });
        }
        let limit = max(self.settings.step_height, self.settings.snap_distance);
        let rise = &mut self.state.stance.rise;
        *rise = (*rise - old.normal.dot(moved)).max(-limit).min(limit);
    }
}
