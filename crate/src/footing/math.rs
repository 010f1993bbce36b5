//! The few turns that footing builds poses from, and its functions of angles and time.

use super::trs::Trs;
use super::vectors::{Quat, Vec3, Vec4};

/// A rotation without the rounding that products gather. One that is zero or not finite becomes no turn.
#[inline(never)]
pub(crate) fn tidy(rotation: Quat) -> Quat {
    rotation.normalize()
}

/// A share of the short way from one rotation to another.
#[inline(never)]
pub(crate) fn blend(from: Quat, to: Quat, share: f32) -> Quat {
    (from * (1.0 - share) + Quat::from_vec4(Vec4::from(to).towards(from.into())) * share).normalize()
}

/// The shortest rotation between two unit vectors. Opposite vectors have none, and turn about `fallback_axis`.
#[inline(never)]
pub(crate) fn arc(from: Vec3, to: Vec3, fallback_axis: Vec3) -> Quat {
    crate::math::arc(from.into(), to.into(), fallback_axis.into()).into()
}

#[inline(never)]
fn turn(axis: Vec3, angle: f32) -> Quat {
    if angle == 0.0 {
        return Quat::IDENTITY;
    }
    let [sin, cos] = Vec4::splat(angle / 2.0).sin_cos();
    Quat::from_vec4((axis * sin.truncate()).extend(cos.w))
}

/// A turn about +x: it lifts what points along -z.
#[inline(never)]
pub(crate) fn pitched(angle: f32) -> Quat {
    turn(Vec3::X, angle)
}

/// A turn about +y: to the left.
#[inline(never)]
pub(crate) fn yawed(angle: f32) -> Quat {
    turn(Vec3::Y, angle)
}

/// Where -z points after a turn to the left.
#[inline(never)]
pub(crate) fn heading(yaw: f32) -> Vec3 {
    let [sin, cos] = Vec4::splat(yaw).sin_cos();
    Vec3::new(-sin.x, 0.0, -cos.x)
}

/// A turn about +z: it lifts the right side.
#[inline(never)]
pub(crate) fn rolled(angle: f32) -> Quat {
    turn(Vec3::Z, angle)
}

/// The rotation whose +y is the unit vector `up` and whose -z is as near to `forward` as it can be.
#[inline(never)]
pub(crate) fn frame(up: Vec3, forward: Vec3) -> Quat {
    let x = forward.cross(up).unit().unwrap_or_else(|| up.any_orthonormal_vector());
    let (y, z) = (up, x.cross(up));
    // Each row is the quaternion times one of its parts. That of the greatest part is the most exact.
    tidy(match (z.z > 0.0, if z.z > 0.0 { x.x + y.y > 0.0 } else { x.x > y.y }) {
        (true, true) => Quat::from_xyzw(y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + z.z + x.x + y.y),
        (true, false) => Quat::from_xyzw(x.z + z.x, y.z + z.y, 1.0 + z.z - x.x - y.y, x.y - y.x),
        (false, true) => Quat::from_xyzw(1.0 - z.z + x.x - y.y, x.y + y.x, x.z + z.x, y.z - z.y),
        (false, false) => Quat::from_xyzw(x.y + y.x, 1.0 - z.z - x.x + y.y, y.z + z.y, z.x - x.z),
    })
}

/// The ground-plane joint: the frame of a plane, which the feet's targets are measured in.
#[inline(never)]
pub(crate) fn ground_joint(plane: Vec3) -> Trs {
    let is_level = plane.x == 0.0 && plane.y == 0.0;
    let rotation =
        if is_level { Quat::IDENTITY } else { frame(Vec3::new(-plane.x, 1.0, -plane.y).unit_or(Vec3::Y), Vec3::NEG_Z) };
    Trs::new(Vec3::Y * plane.z, rotation, Vec3::ONE)
}

/// The vector without its height.
#[inline(always)]
pub(crate) fn level(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}

/// Radians from -z to a vector, to the left.
pub(crate) fn bearing(vector: Vec3) -> f32 {
    libm::atan2f(-vector.x, -vector.z)
}

/// `value`, kept from `-most` to `most`.
pub(crate) fn within(value: f32, most: f32) -> f32 {
    value.max(-most).min(most)
}

/// 0 at `from`, 1 at `to`, and flat at both.
pub(crate) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

pub(crate) fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// `value` brought into `0..period`.
pub(crate) fn wrap(value: f32, period: f32) -> f32 {
    value - period * (value / period).floor()
}

/// `value` brought into `-period / 2..period / 2`.
pub(crate) fn wrap_signed(value: f32, period: f32) -> f32 {
    wrap(value + 0.5 * period, period) - 0.5 * period
}

/// The share of the way to a target that is covered in `dt` seconds. It is within 0.4% of the exponential's.
#[inline(always)]
pub(crate) fn fade(dt: f32, half_life: f32) -> f32 {
    let x = dt * (core::f32::consts::LN_2 / half_life);
    let grown = x * (1.0 + x * (0.5 + x * (0.16 + x * 0.056)));
    grown / (1.0 + grown)
}
