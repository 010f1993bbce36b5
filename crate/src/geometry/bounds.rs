//! Boxes in the world, and searches of the trees that hold them.

use glam::{DVec3, Vec3};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::{Bvh, TraversalAction};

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
    tree.traverse(|node| {
        if !test(&node.aabb()) {
            return TraversalAction::Prune;
        }
        node.leaf_data().map(&mut found);
        TraversalAction::Continue
    });
}

pub(crate) fn each_leaf_in(tree: &Bvh, region: &Aabb, found: &mut dyn FnMut(u32)) {
    each_leaf(tree, |other| other.intersects(region), found);
}
