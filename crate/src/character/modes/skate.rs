//! Skating: momentum, a push, steering, and gravity along the ground.
//!
//! On an aligning surface a skater's momentum is carried, in three dimensions. On other ground it is steered.

use glam::Vec3;

use super::{Departure, Gait, Mode};
use crate::character::body::{Body, Velocity};
use crate::character::contact_report;
use crate::character::intent::approach;
use crate::character::settings::Settings;
use crate::character::step::{Context, Motion};
use crate::character::support::Support;
use crate::codec::fields;
use crate::error::MAX_SPEED;
use crate::gravity::angle::signed_angle;
use crate::math::{Measure, flatten, max, min, turn};
use crate::mover::coast::{coast, coasting_speed, restore_speed};
use crate::mover::ground::Ground;
use crate::mover::slide::move_and_slide;

/// Input that is farther than this from the way of travel, in radians, brakes instead of steering.
const BACKWARDS: f32 = 2.6;
/// Slower than this, in m/s, a skater pushes off in any direction.
const ROLLING: f32 = 0.5;
/// A skater who meets a surface at an angle whose sine is under this loses no speed.
const GRAZING: f32 = 0.3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Skate {
    pub support: Support,
}

fields!(Skate { support });

/// A velocity along the ground as the horizontal one of the same speed and heading.
fn as_horizontal(velocity: Vec3, up: Vec3) -> Vec3 {
    flatten(velocity, up).unit_or_zero() * velocity.norm()
}

impl Skate {
    #[inline(never)]
    pub(super) fn step(mut self, body: &mut Body, motion: &mut Motion, cx: &mut Context, separation: Vec3) -> Mode {
        body.needs_ground_check = false;
        let grounded = if self.support.aligning {
            self.ride_curve(body, motion, cx)
        } else {
            self.roll(body, motion, cx, separation)
        };
        contact_report::report(grounded.then_some(&self.support), motion, cx);
        let mode = Mode::Skate(self);
        if grounded { mode } else { Mode::Air(mode.into_air(Departure::WalkedOff, body, motion, cx)) }
    }

    /// Crosses ordinary ground as a walker would, at the speed that conserves energy. Tells whether it is still on it.
    fn roll(&mut self, body: &mut Body, motion: &mut Motion, cx: &mut Context, separation: Vec3) -> bool {
        let (up, from) = (motion.mover.up, motion.position);
        let (gravity, before) = (-up * body.pull(cx.settings), body.velocity.steered);
        let belt_move = flatten(body.velocity.belt, self.support.ground.normal) * cx.dt;
        let downhill = flatten(gravity, self.support.ground.normal);
        let gain = flatten(downhill, up).unit_or_zero() * (downhill.norm() * cx.dt);
        (body.velocity.steered, body.velocity.carried) = (before + gain, Vec3::ZERO);
        let belt = self.support.horizontal_belt(body, up);
        let grounded = self.support.traverse(before + gain / 2.0 + belt + flatten(separation, up), body, motion, cx);
        if grounded && !self.support.near_obstacle {
            let speed = coasting_speed(before, gravity, motion.position - from - belt_move);
            body.velocity.steered = restore_speed(body.velocity.steered, speed);
        }
        grounded
    }

    /// Coasts along an aligning surface. Tells whether it is still on the ground.
    fn ride_curve(&mut self, body: &mut Body, motion: &mut Motion, cx: &Context) -> bool {
        let (gravity, velocity) = (body.gravity, std::mem::take(&mut body.velocity.carried));
        motion.mover.up = gravity.up;
        if body.velocity.belt != Vec3::ZERO {
            let belt = flatten(body.velocity.belt, self.support.ground.normal);
            motion.position = move_and_slide(&mut motion.mover, motion.position, belt * cx.dt);
        }
        let coasted =
            coast(&mut motion.mover, motion.position, &self.support.ground, velocity, body.pull(cx.settings), cx.dt);
        motion.position = coasted.position;
        if let Some(ground) = coasted.ground {
            self.support =
                Support { near_obstacle: self.support.near_obstacle, ..Support::stand_on(ground, body, motion) };
        }
        if self.support.aligning {
            body.velocity.carried = coasted.velocity;
        } else {
            body.velocity.steered = as_horizontal(coasted.velocity, gravity.up);
        }
        coasted.ground.is_some()
    }

    pub(super) fn integrate(self, body: &mut Body, motion: &mut Motion, cx: &mut Context) -> Mode {
        let (normal, up) = (self.support.ground.normal, motion.mover.up);
        if normal.dot(body.gravity.up) <= 0.0 {
            // Nothing holds a skater to a wall or a ceiling.
            return Mode::Air(Mode::Skate(self).into_air(Departure::Launched, body, motion, cx));
        }
        let downhill = flatten(-body.gravity.up * body.pull(cx.settings) * cx.dt, normal);
        let velocity = &mut body.velocity;
        velocity.steered += flatten(std::mem::take(&mut velocity.carried), up);
        velocity.steered += as_horizontal(downhill, up);
        Mode::Skate(self)
    }
}

pub(super) struct Skating;

impl Gait for Skating {
    fn mode(&self, support: Support) -> Mode {
        Mode::Skate(Skate { support })
    }

    fn stick_speed(&self, settings: &Settings, _crouching: bool) -> f32 {
        settings.skate_speed
    }

    fn steer(&self, parts: &mut Velocity, support: Option<&Support>, wanted: Vec3, up: Vec3, cx: &Context) {
        let Some(support) = support else { return self.leave_ground(parts, parts.steered) };
        let (settings, dt, lift) = (cx.settings, cx.dt, up * parts.carried.dot(up));
        let mut velocity = approach(parts.own() - lift, Vec3::ZERO, settings.skate_friction * dt);
        if let Some(way) = wanted.unit() {
            let angle = signed_angle(velocity, way, up);
            if velocity.norm() > ROLLING * settings.scale() && angle.abs() < BACKWARDS {
                let most = settings.skate_turn_degrees.to_radians() * dt;
                velocity = turn(up, angle.max(-most).min(most)) * velocity;
            }
            let push = min(settings.skate_acceleration * dt, max(wanted.norm() - velocity.dot(way), 0.0));
            velocity = (velocity + way * push).clamp_length_max(max(velocity.norm(), wanted.norm()));
        }
        let velocity = velocity.clamp_length_max(MAX_SPEED);
        (parts.steered, parts.carried) =
            if support.aligning { (Vec3::ZERO, velocity + lift) } else { (velocity, lift) };
    }

    fn heading(&self, body: &Body, grounded: bool, _wanted: Vec3) -> Vec3 {
        if grounded { body.velocity.own() } else { flatten(body.velocity.own(), body.gravity.up) }
    }

    fn jump(&self, velocity: &mut Velocity, _normal: Vec3, up: Vec3, settings: &Settings) {
        velocity.carried += up * settings.jump_speed;
    }

    fn follows_curve(&self, support: &Support) -> bool {
        support.aligning
    }

    /// A ramp launches a skater, who has no control in the air.
    fn leave_ground(&self, velocity: &mut Velocity, along_ground: Vec3) {
        velocity.carried += along_ground;
        velocity.steered = Vec3::ZERO;
    }

    fn land(&self, velocity: &mut Velocity, ground: &Ground, up: Vec3, _cx: &Context) {
        (velocity.steered, velocity.carried) = (as_horizontal(flatten(velocity.own(), ground.normal), up), Vec3::ZERO);
    }

    fn land_aligned(&self, _steered: Vec3, relative: Vec3, normal: Vec3) -> (Vec3, Vec3) {
        let (along, impact) = (flatten(relative, normal), -relative.dot(normal));
        (Vec3::ZERO, if impact < GRAZING * relative.norm() { restore_speed(along, relative.norm()) } else { along })
    }
}
