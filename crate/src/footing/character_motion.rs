//! What footing is told of its character, and how that character moves over its ground.

use super::ground::{Anchor, Ground, Spot};
use super::transform::{fade, level, mix};
use crate::math::Measure;
use crate::math::Pose;
use crate::slots::ColliderId;
use glam::Vec3;

/// Seconds. A runner who leaves the ground for less, as over a crest, has not started to fall.
const GRACE: f32 = 0.12;
/// Metres a second along up. A character that leaves the ground faster has jumped.
const RISING: f32 = 0.5;
/// Seconds. They smooth a mover's stutter on stairs, which would scatter the predicted plants.
const VELOCITY_HALF_LIFE: f32 = 0.035;
const CLIMB_HALF_LIFE: f32 = 0.09;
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
    pub velocity: Vec3,
    pub ground_normal: Option<Vec3>,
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
}

/// The body's motion against whatever it stands on, in model space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Travel {
    /// In the last step.
    pub moved: Vec3,
    /// Smoothed, and level.
    pub velocity: Vec3,
    pub speed: f32,
    /// Smoothed speed along up.
    pub climb: f32,
    /// Radians a second, to the left.
    pub turning: f32,
    /// On the ground, or only just off it.
    pub supported: bool,
    /// The body's own speed along up, unsmoothed.
    pub rise: f32,
    /// Whether there is no last step to go by.
    pub fresh: bool,
    /// Whether it has just come out of the air, where the feet and the pelvis went with it.
    pub landed: bool,
    air_time: f32,
    /// Whether the last step went further than the body's speed explains.
    pushed: bool,
    last: Option<Anchor>,
}

impl Travel {
    /// `leg` is the height of the rig's hips.
    pub fn update(&mut self, body: &CharacterMotion, ground: &Ground, leg: f32, dt: f32) {
        let own = body.root.rotation.conjugate() * body.velocity;
        let before = self.last.as_mut().map(|last| last.follow(ground, dt));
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
        if self.landed {
            // The end of a fall is no stair, to be smoothed.
            self.moved = level(self.moved);
        }
        (self.rise, self.pushed, self.supported) = (own.y, unexplained > 0.0, self.air_time < GRACE);
        self.speed = self.velocity.norm();
        self.climb = if self.supported { mix(self.climb, self.moved.y / dt, fade(dt, CLIMB_HALF_LIFE)) } else { 0.0 };
        self.last = Some(ground.anchor(Spot::default(), body.ground_collider));
    }

    /// The metres of the move from `before` that neither the body's speed nor a turn of its up accounts for.
    fn unexplained(&self, body: &CharacterMotion, before: Spot, dt: f32) -> f32 {
        // A stair lifts a body that has no speed along up.
        let moved = if body.ground_normal.is_some() { level(before.position) } else { before.position };
        let swung = (before.rotation * Vec3::Y).apart(Vec3::Y) * body.height;
        moved.norm() - swung - (body.velocity.norm().max(self.speed) + SPEED_SLACK) * dt
    }

    /// A move that only `shifted` the body is no part of its velocity.
    fn go_on(&mut self, body: &CharacterMotion, Spot { position, rotation }: Spot, own: Vec3, shifted: bool, dt: f32) {
        (self.fresh, self.moved) = (false, -position);
        let share = if shifted { 0.0 } else { fade(dt, VELOCITY_HALF_LIFE) };
        self.velocity = level(rotation * self.velocity).lerp(level(self.moved) / dt, share);
        self.turning = mix(self.turning, (rotation * Vec3::X).z / dt, share);
        self.air_time = match body.ground_normal {
            // The step begins while the capsule still rests on the edge.
            _ if body.stepping_off => self.air_time + GRACE,
            Some(_) => 0.0,
            None if own.y > RISING || rotation.w.abs() < TUMBLING => self.air_time + GRACE,
            None => self.air_time + dt,
        };
    }

    /// Starts afresh. A runner runs on, but no faster than it did: the rest of its velocity may be a platform's.
    fn arrive(&mut self, body: &CharacterMotion, ground: &Ground, own: Vec3) {
        let velocity = level(own).unit_or_zero() * level(own).norm().min(self.speed);
        // A character is not grounded before its first step.
        let stands =
            body.ground_normal.is_some() || ground.cast_down(Vec3::Y * body.radius, 2.0 * body.radius).is_some();
        *self = Self { fresh: true, velocity, air_time: if stands { 0.0 } else { GRACE }, ..Self::default() };
    }

    pub fn direction(&self) -> Vec3 {
        self.velocity.unit().unwrap_or(Vec3::NEG_Z)
    }
}
