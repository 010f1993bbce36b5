//! What footing is told of its character, and how that character moves over its ground.

use super::ground::{Anchor, Ground, Spot};
use super::transform::{fade, level, mix};
use crate::math::Measure;
use crate::{ColliderId, Pose};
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

/// A character, as footing sees it. Vectors are in world space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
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
    air_time: f32,
    last: Option<Anchor>,
}

impl Travel {
    pub fn update(&mut self, body: &Body, ground: &Ground, dt: f32) {
        let own = body.root.rotation.conjugate() * body.velocity;
        let before = self.last.as_mut().map(|last| last.follow(ground, dt));
        let before = before.filter(|before| before.position.norm() < TELEPORT + own.norm() * dt);
        let Spot { position, rotation } = before.unwrap_or_default();
        if before.is_none() {
            *self = Self::default();
        }
        (self.fresh, self.moved, self.rise) = (before.is_none(), -position, own.y);
        self.last = Some(ground.anchor(Spot::default(), body.ground_collider));

        let share = fade(dt, VELOCITY_HALF_LIFE);
        self.velocity = level(rotation * self.velocity).lerp(level(self.moved) / dt, share);
        self.speed = self.velocity.norm();
        self.turning = mix(self.turning, (rotation * Vec3::X).z / dt, share);
        self.air_time = match body.ground_normal {
            Some(_) => 0.0,
            None if own.y > RISING || body.stepping_off || rotation.w.abs() < 0.999 => self.air_time + GRACE,
            None => self.air_time + dt,
        };
        self.supported = self.air_time < GRACE;
        self.climb = if self.supported { mix(self.climb, self.moved.y / dt, fade(dt, CLIMB_HALF_LIFE)) } else { 0.0 };
    }

    pub fn direction(&self) -> Vec3 {
        self.velocity.unit().unwrap_or(Vec3::NEG_Z)
    }
}
