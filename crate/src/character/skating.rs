//! Skating: momentum, a push, steering, and gravity along the ground.

use glam::Vec3;

use super::intent::approach;
use super::step::Step;
use crate::error::MAX_SPEED;
use crate::gravity::angle::signed_angle;
use crate::math::{Measure, flatten, max, min, turn};
use crate::mover::ground::Ground;
use crate::mover::ride::{coasting_speed, restore_speed};

/// Input that is farther than this from the way of travel, in radians, brakes instead of steering.
const BACKWARDS: f32 = 2.6;
/// Slower than this, in m/s, a skater pushes off in any direction.
const ROLLING: f32 = 0.5;

impl Step<'_> {
    /// On an aligning surface a skater's momentum is carried, in three dimensions. On other ground it is steered.
    pub fn push_and_steer(&mut self, wanted: Vec3) {
        let (state, settings, up, dt) = (&mut *self.state, self.settings, self.sweep.up, self.dt);
        if state.ground.is_none() {
            state.carried += std::mem::take(&mut state.steered);
            return;
        }
        let lift = up * state.carried.dot(up);
        let mut velocity = approach(state.steered + state.carried - lift, Vec3::ZERO, settings.skate_friction * dt);
        if let Some(way) = wanted.unit() {
            let angle = signed_angle(velocity, way, up);
            if velocity.norm() > ROLLING && angle.abs() < BACKWARDS {
                let most = settings.skate_turn_degrees.to_radians() * dt;
                velocity = turn(up, angle.max(-most).min(most)) * velocity;
            }
            let pushed =
                velocity + way * min(settings.skate_acceleration * dt, max(wanted.norm() - velocity.dot(way), 0.0));
            velocity = pushed.clamp_length_max(max(velocity.norm(), wanted.norm()));
        }
        let velocity = velocity.clamp_length_max(MAX_SPEED);
        (state.steered, state.carried) = if state.aligned { (Vec3::ZERO, velocity + lift) } else { (velocity, lift) };
    }

    pub fn skate(&mut self, ground: &Ground, parting: Vec3) {
        self.state.unsettled = false;
        if self.state.aligned {
            return self.ride(ground);
        }
        let (state, up, from) = (&mut *self.state, self.sweep.up, self.place);
        let (gravity, before) = (-up * state.gravity.strength, state.steered);
        let downhill = flatten(gravity, ground.normal);
        let gain = flatten(downhill, up).unit_or_zero() * (downhill.norm() * self.dt);
        (state.steered, state.carried) = (before + gain, Vec3::ZERO);
        self.cover(ground, before + gain / 2.0 + flatten(parting, up));
        if !self.state.wary && self.state.ground.is_some() {
            self.state.steered = restore_speed(self.state.steered, coasting_speed(before, gravity, self.place - from));
        }
    }

    fn ride(&mut self, ground: &Ground) {
        self.sweep.up = self.state.up;
        let ridden = self.sweep.ride(self.place, ground, self.state.carried, self.state.gravity.strength, self.dt);
        (self.place, self.state.carried) = (ridden.place, Vec3::ZERO);
        ridden.ground.into_iter().for_each(|ground| self.stand_on(ground));
        if ridden.ground.is_some() && !self.state.aligned {
            self.state.steered = flatten(ridden.velocity, self.state.up).unit_or_zero() * ridden.velocity.norm();
            return;
        }
        self.state.carried = ridden.velocity;
        if ridden.ground.is_none() {
            self.leave_ground(true);
        }
    }
}
