//! The test of a moving box against a tree's nodes.

use glam::{DVec3, Vec3};
use wide::f32x4;

use super::lanes::Vec3x4;
use super::tree::Node;

/// A box moving along a line, for testing against other boxes.
pub(crate) struct SweptBox {
    origin: Vec3x4,
    inverse: Vec3x4,
    half_extents: Vec3x4,
}

impl SweptBox {
    pub fn new(origin: DVec3, direction: Vec3, half_extents: Vec3) -> Self {
        let inverse = direction.map(|part| 1.0 / if part.abs() < 1e-12 { 1e-12 } else { part });
        let half_extents = half_extents + (origin.abs().max_element() as f32 * 4.0 * f32::EPSILON + 1e-3);
        Self {
            origin: Vec3x4::splat(origin.as_vec3()),
            inverse: Vec3x4::splat(inverse),
            half_extents: Vec3x4::splat(half_extents),
        }
    }

    #[inline]
    pub fn meets(&self, node: &Node, distance: f32) -> u32 {
        let times =
            |to: Vec3x4| Vec3x4 { x: to.x * self.inverse.x, y: to.y * self.inverse.y, z: to.z * self.inverse.z };
        let (low, high) =
            (times(node.min - self.half_extents - self.origin), times(node.max + self.half_extents - self.origin));
        let (near, far) = (low.min(high), low.max(high));
        let enter = near.x.fast_max(near.y).fast_max(near.z).fast_max(f32x4::ZERO);
        let leave = far.x.fast_min(far.y).fast_min(far.z).fast_min(f32x4::splat(distance));
        (enter.simd_le(leave * f32x4::splat(1.0 + 8.0 * f32::EPSILON)) & node.min.x.simd_le(node.max.x)).to_bitmask()
    }
}
