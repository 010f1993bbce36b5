//! Getting out of overlaps, and turning the capsule without making one. Neither touches velocity.

use glam::{Quat, Vec3};

use super::sweep::{GIVE, GLANCE, SKIN, Sweep, TOUCHING};
use crate::collision::candidates::Filter;
use crate::math::{Measure, angle_of, part_of};

/// The shares of the skin that give way, in turn, in a gap too tight for all of it.
const SQUEEZES: [f32; 4] = [0.0, 0.5, 0.9, 1.1];

impl Sweep<'_> {
    /// The nearest free place, and how much of the skin had to give way. `None` if there is no room near by.
    pub fn recover(&mut self, from: Vec3, bare_radius: f32) -> Option<(Vec3, f32)> {
        SQUEEZES.into_iter().find_map(|share| {
            self.radius = bare_radius + SKIN * (1.0 - share);
            self.resolve(from, None, self.radius + GLANCE, GLANCE).map(|place| (place, SKIN * share))
        })
    }

    /// A collider that the capsule's axis is in or through. Planes cannot tell the way out of that.
    pub fn buried_in(&mut self, place: Vec3) -> Option<u32> {
        self.look(place, GLANCE);
        let pierced = self.scratch.touches.iter().find(|touch| touch.gap(place) < TOUCHING - self.radius);
        let mut found = pierced.map(|touch| touch.owner);
        let (start, axis, near) = (self.origin + place.as_dvec3(), self.axis, &self.near);
        near.collision.solids_in(start + (axis / 2.0).as_dvec3(), axis.abs() / 2.0, near.mask, &mut |placed| {
            if near.admits(placed) && !placed.options.one_way && placed.encloses(start, axis) {
                found = Some(found.map_or(placed.slot(), |slot| slot.min(placed.slot())));
            }
        });
        found
    }

    /// For a capsule that was put inside something: the nearest place with room, preferring up to sideways, and
    /// sideways to down.
    pub fn escape(&mut self, from: Vec3, bare_radius: f32) -> Option<(Vec3, f32)> {
        /// How much farther each round of tries goes. With the rounds it reaches some 3 km.
        const GROWTH: f32 = 1.25;
        const ROUNDS: usize = 50;
        let culprit = self.buried_in(from);
        let (a, b) = self.up.any_orthonormal_pair();
        let sideways = [a, -a, b, -b, (a + b) * 0.7, (a - b) * 0.7, (b - a) * 0.7, (a + b) * -0.7].map(|way| way * 0.8);
        let mut distance = bare_radius / 6.0;
        for _ in 0..ROUNDS {
            for way in [self.up].into_iter().chain(sideways).chain([self.up * -0.4]) {
                let place = from + way * distance;
                if self.buried_in(place).is_some() {
                    continue;
                }
                // The way out may lead through what the capsule is in, but not through some other wall.
                let first = self.near.raycast(self.origin + (from + self.axis / 2.0).as_dvec3(), way * distance);
                let far_in = culprit.is_some() && distance > 20.0 * bare_radius;
                if first.is_some_and(|hit| Some(hit.2) != culprit) && !far_in {
                    continue;
                }
                if let Some((free, squeeze)) = self.recover(place, bare_radius) {
                    return Some((self.cast(free, -way.normalize(), distance * (GROWTH - 1.0)).0, squeeze));
                }
            }
            distance *= GROWTH;
            if culprit.is_none() && distance > 4.0 * (bare_radius + self.axis.norm()) {
                break;
            }
        }
        None
    }

    /// Turns the capsule about a point a share `pivot` along its axis, as far as there is room.
    /// Gives the new place and the part of `delta` that was made.
    pub fn turn(&mut self, from: Vec3, delta: Quat, pivot: f32) -> (Vec3, Quat) {
        let swing = angle_of(delta) * self.axis.norm();
        let parts = self.strides(swing);
        let part = if parts == 1 { delta } else { part_of(delta, 1.0 / parts as f32) };
        let (mut place, mut made) = (from, Quat::IDENTITY);
        for _ in 0..parts {
            let axis = self.axis;
            self.axis = part * axis;
            let Some(free) =
                self.resolve(place + (axis - self.axis) * pivot, None, 1.5 * swing / parts as f32 + GIVE, GLANCE)
            else {
                self.axis = axis;
                self.forget();
                return (place, made);
            };
            (place, made) = (free, part * made);
        }
        (place, delta)
    }

    /// Leaves only the fixed world to count, and gets clear of that. A crusher overlaps the capsule rather than
    /// push it through a wall.
    pub fn yield_to_crusher(&mut self, from: Vec3, bare_radius: f32) -> (Vec3, f32) {
        self.consider(Filter::Fixed);
        self.recover(from, bare_radius).unwrap_or((from, SKIN))
    }
}
