//! Seeded input like a player's: a new heading about once a second, steering at every tick, and jumps.

use std::f32::consts::TAU;

use fastrand::Rng;
use surefoot::glam::{Vec3, Vec3Swizzles, vec3};

use crate::controllers::{DT, HEIGHT, Press};
use crate::judge::Judge;
use crate::level::between;

/// Metres. A player turns for home when it is this far away, or when there is no ground `LOOK_AHEAD` in front.
const LEASH: f32 = 8.0;
const LOOK_AHEAD: f32 = 1.5;
/// Radians a second, at most.
const STEERING: f32 = 1.5;
/// Seconds between jumps, on average.
const JUMP_INTERVAL: f32 = 4.0;

pub struct Player {
    pub home: Vec3,
    rng: Rng,
    heading: f32,
    speed: f32,
    steering: f32,
    seconds_left: f32,
}

impl Player {
    pub fn new(home: Vec3, rng: Rng) -> Self {
        Self { home, rng, heading: 0.0, speed: 0.0, steering: 0.0, seconds_left: 0.0 }
    }

    /// What is drawn here is the same for every controller. Only the turns for home depend on where it has got to.
    pub fn look_around(&mut self, feet: Vec3, judge: &Judge) {
        if self.seconds_left <= 0.0 {
            self.heading = between(&mut self.rng, 0.0, TAU);
            self.speed = between(&mut self.rng, 3.0, 6.0);
            self.steering = between(&mut self.rng, -STEERING, STEERING);
            self.seconds_left = between(&mut self.rng, 0.5, 1.35);
        }
        let head = feet + Vec3::Y * HEIGHT;
        let ahead = head + self.direction() * LOOK_AHEAD;
        let to_home = (self.home - feet).xz();
        if to_home.length() > LEASH || (judge.is_over_nothing(ahead) && !judge.crosses(head, ahead)) {
            self.heading = to_home.to_angle();
        }
    }

    pub fn press(&mut self) -> Press {
        self.seconds_left -= DT;
        self.heading += self.steering * DT;
        Press { velocity: self.direction() * self.speed, jump: self.rng.f32() < DT / JUMP_INTERVAL }
    }

    fn direction(&self) -> Vec3 {
        vec3(self.heading.cos(), 0.0, self.heading.sin())
    }
}
