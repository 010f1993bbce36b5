//! Signed angles about an axis, over the whole circle.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use crate::math::flatten;

fn angle(sin: f32, cos: f32) -> f32 {
    // Adding zero clears the sign of a zero, which would turn a half turn into -π.
    libm::atan2f(sin + 0.0, cos + 0.0)
}

/// The angle in radians, from -π to π, by which `from` must turn about `axis` to point the way of `to`.
/// Parts along the axis are ignored, and no vector needs unit length.
///
/// ```
/// let angle = surefoot::signed_angle([1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]);
/// assert!((angle.to_degrees() + 90.0).abs() < 1e-4);
/// ```
pub fn signed_angle(from: impl Into<Vec3>, to: impl Into<Vec3>, axis: impl Into<Vec3>) -> f32 {
    let axis = axis.into().normalize_or_zero();
    let (from, to) = (flatten(from.into(), axis), flatten(to.into(), axis));
    angle(from.cross(to).dot(axis), from.dot(to))
}

/// The part about `axis` of the turn from one rotation to another, in radians from -π to π.
pub fn signed_twist(from: Quat, to: Quat, axis: impl Into<Vec3>) -> f32 {
    let delta = to * from.conjugate();
    let whole = 2.0 * angle(delta.xyz().dot(axis.into().normalize_or_zero()), delta.w);
    match whole {
        _ if whole > PI => whole - 2.0 * PI,
        _ if whole <= -PI => whole + 2.0 * PI,
        _ => whole,
    }
}
