//! What footing is told of its character, and how that character moves over its ground.

use super::ground::{Anchor, Ground, Spot};
use super::math::{fade, level, mix, within, yawed};
use super::vectors::Vec3;
use crate::character::MovementMode;
use crate::math::Pose;
use crate::slots::ColliderId;

/// Seconds. A runner who leaves the ground for less, as over a crest, has not started to fall.
const GRACE: f32 = 0.12;
/// Metres a second along up. A character that leaves the ground faster has jumped.
const RISING: f32 = 0.5;
/// Seconds. They smooth a mover's stutter on stairs, which would scatter the predicted plants.
const VELOCITY_HALF_LIFE: f32 = 0.035;
const CLIMB_HALF_LIFE: f32 = 0.09;
/// Seconds, of the curve of the path.
const CURVE_HALF_LIFE: f32 = 0.08;
/// Metres a second squared, and radians a second. A path that bends harder has a corner, and will not go on bending.
const MOST_SWERVE: f32 = 30.0;
const MOST_CURVE: f32 = 5.0;
/// A character that moves this many metres more than its velocity explains was teleported.
const TELEPORT: f32 = 0.75;
/// Metres a second. A step that is faster than the body by more was a shift, such as a short teleport or a restore.
/// Taken for a velocity, even one of 3 cm would start a stride.
const SPEED_SLACK: f32 = 0.5;
/// Leg lengths. After a longer shift the feet are put down afresh, where they would be dragged after the body.
const MOST_SHIFT: f32 = 0.15;
/// The cosine of half of 5°. A body that turns by more in one step off the ground is not just passing a crest.
const TUMBLING: f32 = 0.999;

/// A character, as footing sees it. Vectors are in world space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CharacterMotion {
    /// The model's feet and rotation.
    pub root: Pose,
    pub velocity: glam::Vec3,
    pub ground_normal: Option<glam::Vec3>,
    pub ground_collider: Option<ColliderId>,
    /// Standing and now.
    pub full_height: f32,
    pub height: f32,
    pub radius: f32,
    pub step_height: f32,
    pub mask: u32,
    pub crouching: bool,
    pub skating: bool,
    pub stepping_off: bool,
    pub mode: MovementMode,
    /// Whether the game says which way the model faces.
    pub faced: bool,
    /// What it stands on, holds on to or swims in.
    pub carrier: Option<ColliderId>,
    /// The way out from the wall that it is on, and the height over its feet of the ledge that it hangs from or mantles.
    pub wall: Option<glam::Vec3>,
    pub ledge: Option<f32>,
}

impl CharacterMotion {
    /// Whether it is in a mode that is neither standing nor falling, whatever ground is near.
    pub fn is_off_its_feet(&self) -> bool {
        !self.mode.is_basic() && self.mode != MovementMode::Manual
    }
}

/// The body's motion against whatever it stands on, in model space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Travel {
    /// In the last step.
    pub moved: Vec3,
    /// Smoothed, and level.
    pub velocity: Vec3,
    pub speed: f32,
    direction: Vec3,
    /// Smoothed speed along up.
    pub climb: f32,
    /// The same, on the ground or off it.
    pub vertical: f32,
    /// Of `velocity`.
    pub acceleration: Vec3,
    /// Radians that the model turned to the left in the last step, and its smoothed radians a second.
    pub turned: f32,
    pub turning: f32,
    /// Radians a second that the path can be expected to go on curving to the left.
    pub curving: f32,
    /// The speed along up that it gained by leaving the ground in the last step.
    pub launch: f32,
    /// On the ground, or only just off it.
    pub supported: bool,
    /// The body's own speed along up, unsmoothed.
    pub rise: f32,
    /// Whether there is no last step to go by.
    pub fresh: bool,
    /// Whether it has just come out of the air, where the feet and the pelvis went with it.
    pub landed: bool,
    air_time: f32,
    /// `curving`, over a longer time.
    curve: f32,
    /// Whether the last step went further than the body's speed explains.
    pushed: bool,
    was_off_its_feet: bool,
    last: Option<Anchor>,
}

impl Travel {
    /// `leg` is the height of the rig's hips.
    pub fn update(&mut self, body: &CharacterMotion, ground: &mut Ground, leg: f32, dt: f32) {
        let own = ground.local(body.velocity);
        self.last.iter_mut().for_each(|last| last.follow(ground, dt));
        let before = self.last.as_ref().map(|last| last.spot);
        let unexplained = before.map_or(0.0, |before| self.unexplained(body, before, dt));
        // A push has no velocity either, but it goes on for more than a step.
        let shifted = unexplained > 0.0 && !self.pushed;
        let stays_near = |before: &Spot| {
            before.position.norm() < TELEPORT + own.norm() * dt && !(shifted && unexplained > MOST_SHIFT * leg)
        };
        match before.filter(stays_near) {
            Some(before) => self.go_on(body, before, own, shifted, dt),
            None => self.arrive(body, ground, own),
        }
        self.landed = !self.supported && self.air_time < GRACE;
        if self.landed && self.was_off_its_feet {
            // Nothing of a dash's speed is left for a stride.
            self.velocity *= (level(own).norm() / self.speed.max(1e-6)).min(1.0);
            self.acceleration = Vec3::ZERO;
        }
        self.was_off_its_feet = body.is_off_its_feet();
        if self.landed {
            // The end of a fall is no stair, to be smoothed.
            self.moved = level(self.moved);
        }
        let leaves = self.supported && self.air_time >= GRACE;
        self.launch = if leaves && !shifted { own.y - self.climb.max(self.rise).max(0.0) } else { 0.0 };
        (self.rise, self.pushed, self.supported) = (own.y, unexplained > 0.0, self.air_time < GRACE);
        (self.speed, self.direction) = (self.velocity.norm(), self.velocity.unit_or(Vec3::NEG_Z));
        self.climb = if self.supported { mix(self.climb, self.moved.y / dt, fade(dt, CLIMB_HALF_LIFE)) } else { 0.0 };
        self.last = Some(ground.anchor(Spot::default(), body.carrier));
    }

    /// The metres of the move from `before` that neither the body's speed nor a turn of its up accounts for.
    fn unexplained(&self, body: &CharacterMotion, before: Spot, dt: f32) -> f32 {
        // A stair lifts a body that has no speed along up.
        let moved = if body.ground_normal.is_some() { level(before.position) } else { before.position };
        let swung = (before.rotation * Vec3::Y).apart(Vec3::Y) * body.height;
        moved.norm() - swung - (Vec3::from(body.velocity).norm().max(self.speed) + SPEED_SLACK) * dt
    }

    /// A move that only `shifted` the body is no part of its velocity.
    fn go_on(&mut self, body: &CharacterMotion, Spot { position, rotation }: Spot, own: Vec3, shifted: bool, dt: f32) {
        (self.fresh, self.moved) = (false, -position);
        let share = if shifted { 0.0 } else { fade(dt, VELOCITY_HALF_LIFE) };
        let before = level(rotation * self.velocity);
        self.velocity = before.lerp(level(self.moved) / dt, share);
        self.vertical = mix(self.vertical, self.moved.y / dt, share);
        self.acceleration = (self.velocity - before) / dt;
        let right = rotation * Vec3::X;
        self.turned = if right.x > 0.999 { right.z } else { libm::atan2f(right.z, right.x) };
        self.turning = mix(self.turning, right.z / dt, share);
        self.follow_curve(dt);
        self.air_time = match body.ground_normal {
            // The step begins while the capsule still rests on the edge.
            _ if body.stepping_off || body.is_off_its_feet() => self.air_time + GRACE,
            Some(_) => 0.0,
            None if own.y > RISING || rotation.w.abs() < TUMBLING => self.air_time + GRACE,
            None => self.air_time + dt,
        };
    }

    /// Only a curve that has lasted, and still goes on, is expected to last.
    fn follow_curve(&mut self, dt: f32) {
        let swerve = self.velocity.unit_or(Vec3::NEG_Z).cross(self.acceleration).y;
        let now = swerve / self.velocity.norm().max(0.2);
        let now = if swerve.abs() < MOST_SWERVE && now.abs() < MOST_CURVE { now } else { 0.0 };
        self.curve = mix(self.curve, now, fade(dt, CURVE_HALF_LIFE));
        self.curving = if self.curve * now > 0.0 { within(self.curve, 1.5 * now.abs()) } else { 0.0 };
    }

    /// Starts afresh. A runner runs on, but no faster than it did: the rest of its velocity may be a platform's.
    fn arrive(&mut self, body: &CharacterMotion, ground: &mut Ground, own: Vec3) {
        let velocity = level(own).unit_or_zero() * level(own).norm().min(self.speed);
        // A character is not grounded before its first step.
        let stands = !body.is_off_its_feet()
            && (body.ground_normal.is_some() || ground.cast_down(Vec3::Y * body.radius, 2.0 * body.radius).is_some());
        *self = Self { fresh: true, velocity, air_time: if stands { 0.0 } else { GRACE }, ..Self::default() };
    }

    /// Where the body will be in some seconds, along the curve of its path.
    #[inline(never)]
    pub fn ahead(&self, time: f32) -> Vec3 {
        // The smoothed velocity is a little behind the turn.
        let (half, late) = (within(self.curving * time / 2.0, 1.0), self.curving * VELOCITY_HALF_LIFE);
        let velocity = if self.curving == 0.0 { self.velocity } else { yawed(half + late) * self.velocity };
        velocity * time * (1.0 - half * half / 6.0)
    }

    pub fn whole_velocity(&self) -> Vec3 {
        self.velocity.with_y(self.vertical)
    }

    #[inline(always)]
    pub fn direction(&self) -> Vec3 {
        self.direction
    }
}
