//! Coasting along an aligning surface under gravity, as a skater does.
//!
//! The capsule is in free flight and the surface only pushes, so it leaves exactly where the surface no longer
//! presses on it. A gentle corner between facets turns the velocity and takes no energy.

use glam::Vec3;

use super::ground::Ground;
use super::sweep::{GIVE, Sweep, TOUCHING};
use crate::collision::contacts::ContactPlane;
use crate::math::{Measure, flatten, max, min};

/// Under an overhang a skater skips from facet to facet. Within this distance, in metres, that is still riding.
const HOVER: f32 = 0.05;
/// The cosine of the sharpest corner that is part of a curve rather than a crash.
const GENTLE: f32 = 0.8;
/// A lip whose normal leans up by less than this launches straight up, as the curve that its facets stand for would.
const VERTICAL: f32 = 0.2;
/// How far, in metres, a launch from a vertical lip clears it on the way down.
const CLEARANCE: f32 = 0.012;

pub(crate) struct Ridden {
    pub place: Vec3,
    pub velocity: Vec3,
    pub ground: Option<Ground>,
}

/// The speed that conserves energy over a move.
pub(crate) fn coasting_speed(velocity: Vec3, gravity: Vec3, moved: Vec3) -> f32 {
    max(velocity.length_squared() + 2.0 * gravity.dot(moved), 0.0).sqrt()
}

/// A velocity that a corner has turned, at the speed that it should have kept.
pub(crate) fn restore_speed(velocity: Vec3, speed: f32) -> Vec3 {
    velocity * min(speed / max(velocity.norm(), 1e-6), 1.0 / GENTLE)
}

impl Sweep<'_> {
    /// `self.up` must be gravity's.
    pub fn ride(&mut self, from: Vec3, ground: &Ground, mut velocity: Vec3, strength: f32, dt: f32) -> Ridden {
        let gravity = -self.up * strength;
        let strides = self.strides((velocity.norm() + strength * dt) * dt);
        let time = dt / strides as f32;
        let (mut place, mut normal, mut surface) = (from, Some(ground.normal), None);
        for _ in 0..strides {
            let (before, free) = (place, velocity + gravity * time);
            let target = place + (velocity + free) * (time / 2.0);
            place = self.resolve(target, Some(place), self.radius / 2.0, HOVER + self.radius / 4.0).unwrap_or(place);
            let gentle = |touch: &ContactPlane| normal.is_some_and(|normal| touch.normal.dot(normal) >= GENTLE);
            let crashed = self.touching(place).any(|touch| !gentle(touch) && touch.normal.dot(free) < 0.0);
            let speed = coasting_speed(velocity, gravity, place - before);
            velocity = self.deflect(place, free);
            if !crashed {
                velocity = restore_speed(velocity, speed);
            }

            let near = self.scratch.touches.iter().filter(|touch| gentle(touch) && touch.gap(place) <= HOVER);
            surface = near.reduce(|a, b| if b.gap(place) < a.gap(place) { b } else { a }).copied();
            let (Some(touch), Some(last)) = (&surface, normal) else { continue };
            if !touch.on_edge() || touch.gap(place) <= 3.0 * GIVE {
                normal = Some(touch.normal);
            } else if let Some(launch) = self.launch(last, touch, velocity, strength) {
                (velocity, normal, surface) = (launch, None, None);
            }
        }
        let holds =
            |touch: &ContactPlane| self.aligns(touch) || (self.walkable(touch.normal) && touch.gap(place) <= TOUCHING);
        let ground = surface
            .filter(holds)
            .zip(normal)
            .map(|(touch, normal)| Ground { normal, ..Ground::on(&touch, place, self.radius) });
        Ridden { place, velocity, ground }
    }

    /// The velocity with which a skater leaves a vertical lip, if `edge` is one.
    fn launch(&self, wall: Vec3, edge: &ContactPlane, velocity: Vec3, strength: f32) -> Option<Vec3> {
        let (lean, rise) = (wall.dot(self.up), velocity.dot(self.up));
        if !(-0.02..VERTICAL).contains(&lean) || rise <= 0.0 || edge.normal.dot(self.up) < lean + 0.02 {
            return None;
        }
        let inward = flatten(wall, self.up).normalize();
        let overhang = self.radius - (self.seen.0 - edge.point).dot(inward);
        let drift = min((CLEARANCE + max(overhang, 0.0)) * strength / (2.0 * rise), 0.05 * rise);
        Some(restore_speed(flatten(velocity, inward) + inward * max(drift, velocity.dot(inward)), velocity.norm()))
    }
}
