//! From input to velocity: steering, jumping, and leaving or reaching the ground.

use glam::Vec3;

use super::events::EventKind;
use super::input::{Input, MAX_STICK, Movement};
use super::settings::{Locomotion, Settings};
use super::state::State;
use super::step::Step;
use crate::math::{Measure, flatten, max};
use crate::mover::ground::Ground;

/// An impulse that lifts by less than this, in m/s, does not take a character off the ground.
const LIFT_OFF: f32 = 0.05;

/// Moves a velocity towards another by at most `most`, which may be infinite.
#[inline]
pub(super) fn approach(from: Vec3, to: Vec3, most: f32) -> Vec3 {
    let squared = from.distance_squared(to);
    if squared <= most * most { to } else { from + (to - from) * (most / squared.sqrt()) }
}

impl State {
    /// The level velocity that an input asks for.
    #[inline(always)]
    pub(super) fn asked_velocity(&self, input: &Input, settings: &Settings, up: Vec3) -> Vec3 {
        match input.movement {
            Movement::Velocity(velocity) => flatten(velocity, up),
            Movement::Stick { right: 0.0, forward: 0.0 } => Vec3::ZERO,
            Movement::Stick { right, forward } => {
                let stick =
                    glam::DVec3::new(right.into(), 0.0, (-forward).into()).clamp_length_max(MAX_STICK.into()).as_vec3();
                let (sin, cos) = libm::sincosf(input.yaw);
                let way =
                    self.stance.rotation * Vec3::new(stick.x * cos + stick.z * sin, 0.0, stick.z * cos - stick.x * sin);
                // While the body is still turning, the stick means what it will mean when that is done.
                let way = if self.aligned { way } else { self.pending * way };
                flatten(way, up).unit_or_zero() * (stick.norm() * settings.stick_speed(self.crouching))
            }
        }
    }

    /// The steered velocity after `dt` of walking, or of steering in the air.
    #[inline(always)]
    pub(super) fn accelerated(&self, wanted: Vec3, settings: &Settings, dt: f32) -> Vec3 {
        let rate = match self.ground {
            None => settings.air_acceleration,
            Some(_) if wanted.length_squared() < 0.99 * self.steered.length_squared() => settings.braking(),
            Some(_) => settings.acceleration,
        };
        approach(self.steered, wanted, rate * dt)
    }
}

impl Step<'_> {
    /// The level velocity that the input asks for, unless a step off a ledge overrules it.
    #[inline]
    pub fn wanted_velocity(&mut self) -> Vec3 {
        let (state, up) = (&mut *self.state, self.sweep.up);
        if state.ledge_time > 0.0 {
            state.ledge_time = max(state.ledge_time - self.dt, 0.0);
            return flatten(state.ledge_velocity, up);
        }
        state.asked_velocity(self.input, self.settings, up)
    }

    #[inline]
    pub fn accelerate(&mut self, wanted: Vec3) {
        self.state.steered = self.state.accelerated(wanted, self.settings, self.dt);
    }

    /// Jumps, cuts a jump short, or is thrown off the ground.
    #[inline]
    pub fn take_off(&mut self) {
        let grounded = self.state.ground.is_some();
        let rides = self.state.aligned && self.settings.locomotion == Locomotion::Skate;
        if self.state.jump_request.is_some()
            && (grounded || self.state.coyote > 0.0 || self.state.air_jumps_made < self.settings.air_jumps)
        {
            self.jump();
        } else if grounded && !rides && self.state.carried.dot(self.sweep.up) > LIFT_OFF {
            self.leave_ground(false);
        }
        self.age_jump_request();
        let state = &mut *self.state;
        if let Some(base) = state.jump_base {
            let own = state.carried.dot(state.up) - base;
            if own <= 0.0 || !self.input.jump_held {
                state.carried -= state.up * (max(own, 0.0) * (1.0 - self.settings.jump_cut));
                state.jump_base = None;
            }
        }
    }

    #[inline]
    pub fn age_jump_request(&mut self) {
        self.state.jump_request = self.state.jump_request.map(|left| left - self.dt).filter(|&left| left >= 0.0);
    }

    fn jump(&mut self) {
        let (state, up, speed) = (&mut *self.state, self.sweep.up, self.settings.jump_speed);
        let base = (state.carried + state.platform).dot(state.up);
        if state.ground.is_some() {
            // A runner on a steep hill must leave it faster than it rises.
            let climb = state.steered_along_ground().dot(up);
            let skating = self.settings.locomotion == Locomotion::Skate;
            state.carried += up * if skating { speed } else { max(speed, climb + speed / 2.0) };
            self.leave_ground(false);
            self.state.jump_base = Some(base);
        } else {
            state.air_jumps_made += u32::from(state.coyote <= 0.0);
            state.carried += up * max(speed - base, 0.0);
            (state.coyote, state.jump_base) = (0.0, Some(0.0));
        }
        (self.state.jump_request, self.state.ledge_time) = (None, 0.0);
        self.emit(EventKind::Jumped);
    }

    /// Hands over to the air, where the steered velocity is level under gravity and all else is carried.
    /// One who `walked_off` may still jump for a moment.
    pub fn leave_ground(&mut self, walked_off: bool) {
        let state = &mut *self.state;
        if self.settings.locomotion == Locomotion::Skate {
            state.carried += state.steered_along_ground();
            state.steered = Vec3::ZERO;
        }
        let vertical = state.up * state.steered.dot(state.up);
        state.steered -= vertical;
        state.carried += vertical + std::mem::take(&mut state.platform);
        (state.aligned, state.ground_collider, self.sweep.up) = (false, None, state.up);
        if state.ground.take().is_some() {
            state.coyote = if walked_off { self.settings.coyote_time } else { 0.0 };
            self.emit(EventKind::LeftGround);
        }
    }

    /// Takes `ground` as the ground, keeping the steered speed if that changes what is level.
    #[inline]
    pub fn stand_on(&mut self, ground: Ground) {
        let (state, placed) = (&mut *self.state, self.world.collision.at(ground.owner));
        state.ground = Some(ground);
        state.ground_collider = placed.map(|placed| placed.id);
        state.aligned = placed.is_some_and(|placed| placed.options.align);
        let (old, up) = (self.sweep.up, state.footing_up());
        if up != old {
            let turn = crate::math::arc(old, up, state.stance.facing);
            (state.steered, state.carried) = (flatten(turn * state.steered, up), flatten(turn * state.carried, up));
            self.sweep.up = up;
        }
    }
}
