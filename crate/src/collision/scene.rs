//! What a cast or an overlap query looks among.

use std::cell::Cell;

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::Bvh;

use super::collider::PlacedCollider;
use super::store::{CollisionWorld, Group};
use crate::geometry::bounds::each_leaf;
use crate::geometry::lanes::Vec3x4;
use crate::geometry::swept_box::SweptBox;
use crate::geometry::tree::Node;

/// Where a query looks.
pub(crate) enum Region<'a> {
    Box(Aabb),
    /// A path up to a distance, which each hit shortens.
    Path(&'a SweptBox, &'a Cell<f32>),
}

impl Region<'_> {
    /// Visits a tree's leaves that meet it. Every query shares this one copy, which keeps the wasm file small.
    #[inline(never)]
    pub fn search(&self, tree: &Bvh, found: &mut dyn FnMut(u32)) {
        let meets = |other: &Aabb| match self {
            Self::Box(own) => own.intersects(other),
            Self::Path(path, limit) => {
                path.meets(&Node { min: Vec3x4::splat(other.mins), max: Vec3x4::splat(other.maxs) }, limit.get()) != 0
            }
        };
        each_leaf(tree, meets, found);
    }
}

/// Some shapes in a tree: the solid colliders, those that pass a game's filter, or the characters' capsules.
pub(crate) trait Scene {
    /// Visits the shapes on the layers of `mask` whose boxes meet a region. The order depends on history.
    fn visit(&self, mask: u32, region: &Region, found: &mut dyn FnMut(&PlacedCollider));
}

impl Scene for CollisionWorld {
    fn visit(&self, mask: u32, region: &Region, found: &mut dyn FnMut(&PlacedCollider)) {
        for group in [Group::Fixed, Group::Moving] {
            self.search(group, region, &mut |placed| {
                if placed.blocks(mask) {
                    found(placed);
                }
            });
        }
    }
}
