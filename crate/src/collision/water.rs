//! Which water a point is in, and where its surface is.

use glam::{DVec3, Vec3};

use super::candidates::{Candidates, RAY_WIDTH};
use super::casts::intersect_segment;
use super::collider::PlacedCollider;
use super::store::{CollisionWorld, Group};
use crate::math::max;

impl CollisionWorld {
    /// Of the bodies of water in a box that pass a test, the one of the lowest rank.
    pub fn find_water(
        &self,
        centre: DVec3,
        half_extents: Vec3,
        mask: u32,
        test: &mut dyn FnMut(&PlacedCollider) -> bool,
    ) -> Option<&PlacedCollider> {
        let mut first = (u64::MAX, u32::MAX);
        self.each_in(Group::Sensors, centre, half_extents, &mut |placed| {
            if placed.options.water && placed.options.layers & mask != 0 && test(placed) {
                first = first.min((placed.rank(), placed.slot()));
            }
        });
        self.at(first.1)
    }

    pub fn water_at(&self, point: DVec3, mask: u32) -> Option<&PlacedCollider> {
        self.find_water(point, Vec3::ZERO, mask, &mut |placed| placed.contains(point))
    }
}

impl Candidates<'_> {
    /// The share of a line from `bottom` to `bottom + run` that is under the highest surface on it. It is 1 if the
    /// line's top is in water, and `None` if no water is there.
    pub fn share_under_water(&mut self, bottom: DVec3, run: Vec3) -> Option<f32> {
        let (world, mask, top) = (self.collision, self.mask, bottom + run.as_dvec3());
        if world.water_at(top, mask).is_some() {
            return Some(1.0);
        }
        let mut deepest = None;
        world.find_water(bottom + (run / 2.0).as_dvec3(), run.abs() / 2.0, mask, &mut |placed| {
            let segment = placed.segment(top, -run, RAY_WIDTH);
            let packets = self.packets_near(placed, &segment).iter().map(|&packet| packet as usize);
            if let Some((share, ..)) = intersect_segment(placed, top, -run, &segment, packets) {
                deepest = Some(max(deepest.unwrap_or(0.0), 1.0 - share));
            }
            false
        });
        deepest
    }
}
