//! The moving colliders near one character, kept from step to step so that their tree is seldom searched.

use glam::{DVec3, Vec3};
use parry3d::bounding_volume::{Aabb, BoundingVolume};

use super::collider::PlacedCollider;
use super::store::{CollisionWorld, Group};
use crate::geometry::bounds::bounds;

/// How much farther than it must, in metres, a list reaches, so that it lasts for several steps.
const SPARE: f32 = 1.0;
/// The longest list that a character keeps. Among more moving colliders their tree is searched at each query.
const CAPACITY: usize = 8;
/// Looking through more arrivals than this costs as much as a search.
const REMEMBERED: usize = 16;

/// The last boxes that were put into the tree of moving colliders.
#[derive(Clone)]
pub(super) struct Arrivals {
    count: u64,
    boxes: [Aabb; REMEMBERED],
}

impl Default for Arrivals {
    fn default() -> Self {
        Self { count: 0, boxes: [Aabb::new_invalid(); REMEMBERED] }
    }
}

impl Arrivals {
    pub fn note(&mut self, bounds: Aabb) {
        self.boxes[self.count as usize % REMEMBERED] = bounds;
        self.count += 1;
    }

    /// Whether any of those after the first `seen` may be in a region.
    #[inline(always)]
    fn any_since(&self, seen: u64, region: &Aabb) -> bool {
        self.count.wrapping_sub(seen) > REMEMBERED as u64
            || (seen..self.count).any(|arrival| self.boxes[arrival as usize % REMEMBERED].intersects(region))
    }
}

/// The moving colliders that may be within a box. It affects speed only.
#[derive(Clone, Debug)]
pub(crate) struct MoverCache {
    region: Aabb,
    /// How many arrivals it has taken in.
    seen: u64,
    len: usize,
    slots: [u32; CAPACITY],
}

impl Default for MoverCache {
    fn default() -> Self {
        Self { region: Aabb::new_invalid(), seen: 0, len: 0, slots: [0; CAPACITY] }
    }
}

impl MoverCache {
    /// The slots of the moving colliders that may be in a box, by rank. `None` if they are too many.
    #[inline(always)]
    pub fn near(&mut self, world: &CollisionWorld, region: &Aabb) -> Option<&[u32]> {
        let within = region.mins.cmpge(self.region.mins) & region.maxs.cmple(self.region.maxs);
        if !within.all() || world.arrivals.any_since(self.seen, &self.region) {
            self.gather(world, region);
        }
        self.seen = world.arrivals.count;
        self.slots.get(..self.len)
    }

    /// Visits those that have swept through a box in their last move, in no order.
    #[inline(always)]
    pub fn each_in(
        &mut self,
        world: &CollisionWorld,
        (centre, half_extents): (DVec3, Vec3),
        mut found: impl FnMut(&PlacedCollider),
    ) {
        let region = bounds(centre, half_extents);
        let mut offer = |placed: &PlacedCollider| {
            if placed.swept().intersects(&region) {
                found(placed);
            }
        };
        match self.near(world, &region) {
            Some([]) => {}
            Some(slots) => slots.iter().filter_map(|&slot| world.at(slot)).for_each(offer),
            None => world.each_in_bounds(Group::Moving, &region, &mut offer),
        }
    }

    /// Whether any of those passes a test.
    #[inline(always)]
    pub fn any_in(
        &mut self,
        world: &CollisionWorld,
        region: (DVec3, Vec3),
        test: impl Fn(&PlacedCollider) -> bool,
    ) -> bool {
        let mut any = false;
        self.each_in(world, region, |placed| any = any || test(placed));
        any
    }

    #[inline(never)]
    fn gather(&mut self, world: &CollisionWorld, region: &Aabb) {
        (self.region, self.len) = (region.loosened(SPARE), 0);
        let Self { region, len, slots, .. } = self;
        world.each_in_bounds(Group::Moving, region, &mut |placed| {
            if *len < CAPACITY {
                let at = slots[..*len].partition_point(|&slot| world.rank_at(slot) < placed.rank());
                slots.copy_within(at..*len, at + 1);
                slots[at] = placed.slot();
            }
            *len += 1;
        });
    }
}
