//! Moves that know nothing of walking: straight until contact, or sliding along whatever is in the way.

use glam::Vec3;

use super::planes::{self, Plane};
use super::sweep::{GIVE, GLANCE, Sweep, TOUCHING};
use crate::collision::contacts::ContactPlane;
use crate::math::{Measure, max, min};

/// Each look from a better place roughly squares the error, so these few are plenty.
pub(super) const LOOKS: usize = 6;

impl Sweep<'_> {
    /// Goes straight along a unit direction until it has gone `distance` or meets something.
    pub fn cast(&mut self, from: Vec3, direction: Vec3, distance: f32) -> (Vec3, Option<ContactPlane>) {
        let (mut place, mut left) = (from, distance);
        for _ in 0..self.strides(distance) + 2 * LOOKS as u32 {
            if self.sight(place) < TOUCHING {
                self.look(place, min(left, self.radius * 2.0) + 2.0 * TOUCHING);
            }
            let (mut free, mut stopper) = (min(left, self.sight(place) - TOUCHING), None);
            let whole = free == left;
            for touch in &self.scratch.touches {
                let (gap, approach) = (touch.gap(place), -touch.normal.dot(direction));
                // A surface that runs along the way only counts if the whole move would sink into it.
                let slack = if approach >= self.limits.level { -GIVE } else { 2.0 * GIVE };
                if approach > 0.0 && gap - free * approach < -slack && (stopper.is_none() || gap < free * approach) {
                    (free, stopper) = (min(max(gap / approach, 0.0), free), Some(touch));
                }
            }
            (place, left) = (place + direction * free, left - free);
            match stopper {
                Some(touch) if self.exact(touch, place) => return (place, Some(*touch)),
                None if whole => break,
                _ => self.forget(),
            }
        }
        (place, None)
    }

    /// The free place nearest to `target`, and no farther from it than `limit`.
    ///
    /// Planes taken deep inside a tight spot can contradict each other. Those taken at `refuge`, a place that is
    /// known to be free, cannot.
    pub fn resolve(&mut self, target: Vec3, refuge: Option<Vec3>, limit: f32, reach: f32) -> Option<Vec3> {
        self.look(target, reach);
        if self.scratch.touches.iter().all(|touch| touch.gap(target) >= -2.0 * GIVE) {
            return Some(target);
        }
        let mut best = None;
        for _ in 0..LOOKS {
            let place = [0.0, GIVE, 3.0 * GIVE].into_iter().find_map(|give| {
                let (touches, planes) = (&self.scratch.touches, &mut self.scratch.planes);
                planes.clear();
                planes.extend(touches.iter().map(|touch| Plane { normal: touch.normal, offset: touch.offset + give }));
                planes::nearest(target, planes).filter(|place| place.apart(target) <= limit + TOUCHING)
            });
            match place {
                Some(place) if self.knows(place) => return Some(place),
                Some(place) if self.sight(place) >= 0.0 => best = Some(place),
                _ => {}
            }
            let Some(next) = place.or(refuge.filter(|&refuge| refuge != self.seen.0)) else { break };
            self.look(next, next.apart(target) + reach);
        }
        best
    }

    /// Moves by `run`, sliding without friction along whatever it meets.
    pub fn glide(&mut self, from: Vec3, run: Vec3) -> Vec3 {
        let length = run.norm();
        let strides = self.strides(length);
        let stride = run.clamp_length_max(strides as f32 * self.radius / 2.0) / strides as f32;
        let (mut place, mut straight) = (from, true);
        for _ in 0..strides {
            let next = self.resolve(place + stride, Some(place), self.radius / 2.0, GLANCE).unwrap_or(place);
            straight &= next == place + stride;
            if !straight && next.distance_squared(place) < 1e-12 {
                break;
            }
            place = next;
        }
        place
    }

    /// What is left of a velocity that may not point into anything that the capsule touches.
    pub fn deflect(&mut self, place: Vec3, velocity: Vec3) -> Vec3 {
        let mut planes = std::mem::take(&mut self.scratch.planes);
        planes.clear();
        let felt = self.touching(place).filter(|touch| !self.covered(touch));
        planes.extend(felt.map(|touch| Plane { normal: touch.normal, offset: 0.0 }));
        let left = planes::nearest(velocity, &planes).unwrap_or(Vec3::ZERO);
        self.scratch.planes = planes;
        left
    }
}
