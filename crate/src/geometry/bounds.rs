//! Boxes in the world, and searches of the trees that hold them.

use glam::{DVec3, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, TraversalAction};

use super::lanes::lanes;

/// An f32 box that holds the true one, however far from the origin that is.
#[inline]
pub(crate) fn bounds(centre: DVec3, half_extents: Vec3) -> Aabb {
    let centre = centre.as_vec3();
    let half_extents = half_extents + (centre.abs() + half_extents) * (8.0 * f32::EPSILON);
    Aabb::new(centre - half_extents, centre + half_extents)
}

/// Visits the leaves whose boxes pass a test. The order depends on the tree's history.
#[inline]
pub(crate) fn each_leaf(tree: &Bvh, test: impl Fn(&Aabb) -> bool, mut found: impl FnMut(u32)) {
    tree.traverse_indexed(
        None,
        #[inline(always)]
        |node, _| {
            if !test(&node.aabb()) {
                return TraversalAction::Prune;
            }
            node.leaf_data().map(&mut found);
            TraversalAction::Continue
        },
    );
}

#[inline(never)]
pub(crate) fn each_leaf_in(tree: &Bvh, region: &Aabb, found: &mut dyn FnMut(u32)) {
    let (low, high) = (lanes(region.mins), lanes(region.maxs));
    each_leaf(
        tree,
        #[inline(always)]
        |other| (lanes(other.mins).simd_le(high) & low.simd_le(lanes(other.maxs))).all(),
        found,
    );
}
