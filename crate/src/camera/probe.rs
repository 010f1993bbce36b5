//! The sweeps that keep the camera out of walls.

use glam::{DVec3, Vec3};

use crate::collision::CollisionWorld;
use crate::collision::query::Ray;
use crate::math::max;

/// Metres that the camera stops short of a wall, so that the next cast does not begin inside it.
pub(super) const WALL_GAP: f32 = 0.005;

/// The ball that the camera keeps clear.
pub(super) struct Probe<'a> {
    pub collision: &'a CollisionWorld,
    pub radius: f32,
    pub mask: u32,
}

impl Probe<'_> {
    /// How far it can go, up to `wanted`.
    pub fn room(&self, from: DVec3, direction: Vec3, wanted: f32) -> f32 {
        if wanted == 0.0 {
            return 0.0;
        }
        let mut ray = Ray::new(from, direction, wanted + WALL_GAP);
        ray.mask = self.mask;
        let hit = self.collision.cast_capsule(&ray, Vec3::ZERO, self.radius);
        hit.map_or(wanted, |hit| (hit.distance - WALL_GAP).max(0.0).min(wanted))
    }

    pub fn towards(&self, from: DVec3, to: DVec3) -> DVec3 {
        let (direction, distance) = (to - from).as_vec3().normalize_and_length();
        from + (direction * self.room(from, direction, distance)).as_dvec3()
    }
}

/// A reach that a wall shortens at once, and that then returns gently.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Arm {
    /// The share of its length that it has lost.
    lost: f32,
}

impl Arm {
    /// Where it ends. `returning` is the share of the way back out that this frame covers.
    pub fn reach(&mut self, probe: &Probe, from: DVec3, to: DVec3, returning: f32) -> DVec3 {
        let (direction, length) = (to - from).as_vec3().normalize_and_length();
        let blocked = if length > 0.0 { 1.0 - probe.room(from, direction, length) / length } else { 0.0 };
        self.lost = max(blocked, self.lost + (blocked - self.lost) * returning);
        to + (from - to) * f64::from(self.lost)
    }

    /// Ends at a place that is known to be clear.
    pub fn release(&mut self, to: DVec3) -> DVec3 {
        self.lost = 0.0;
        to
    }
}
