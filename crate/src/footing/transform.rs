//! A joint's translation, rotation and scale, and the few turns that footing builds poses from.

use crate::math::{Measure, turn};
use glam::{Mat4, Quat, Vec3};

/// A joint's place against its parent: scaled, then turned, then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transform {
    /// The joint's origin in its parent's space.
    pub translation: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// Along the joint's own axes. A negative factor mirrors.
    pub scale: Vec3,
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// A transform from its three parts.
    pub fn new(translation: impl Into<Vec3>, rotation: Quat, scale: impl Into<Vec3>) -> Self {
        Self { translation: translation.into(), rotation, scale: scale.into() }
    }

    pub(crate) fn is_usable(&self) -> bool {
        self.translation.abs().max_element() < 1e9
            && self.scale.abs().max_element() < 1e9
            && (self.translation + self.scale).is_finite()
            && (1e-6..1e6).contains(&self.rotation.length_squared())
    }

    pub(crate) fn point(&self, point: Vec3) -> Vec3 {
        self.translation + self.rotation * (self.scale * point)
    }

    /// The vector of this transform's own space that it takes to `vector`.
    #[inline(never)]
    pub(crate) fn local_vector(&self, vector: Vec3) -> Vec3 {
        let local = self.rotation.conjugate() * vector / self.scale;
        if local.is_finite() { local } else { Vec3::ZERO }
    }

    pub(crate) fn local_point(&self, point: Vec3) -> Vec3 {
        self.local_vector(point - self.translation)
    }

    /// The rotation that a child needs against this parent to end up at `rotation`.
    #[inline(never)]
    pub(crate) fn local_rotation(&self, rotation: Quat) -> Quat {
        tidy(self.mirrored(self.rotation.conjugate() * rotation))
    }

    /// A child of this transform in this transform's outer space. Shear is dropped.
    #[inline(never)]
    pub(crate) fn then(&self, child: &Self) -> Self {
        Self {
            translation: self.point(child.translation),
            rotation: self.rotation * self.mirrored(child.rotation),
            scale: self.scale * child.scale,
        }
    }

    /// Under a mirroring parent a child turns the other way about the axes that lie in the mirror.
    fn mirrored(&self, q: Quat) -> Quat {
        if self.scale.min_element() >= 0.0 {
            return q;
        }
        let s = self.scale.signum();
        Quat::from_xyzw(q.x * s.y * s.z, q.y * s.x * s.z, q.z * s.x * s.y, q.w)
    }

    pub(crate) fn lerp(&self, other: &Self, t: f32) -> Self {
        Self {
            translation: self.translation + (other.translation - self.translation) * t,
            rotation: blend(self.rotation, other.rotation, t),
            scale: self.scale + (other.scale - self.scale) * t,
        }
    }

    pub(crate) fn matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// A rotation without the rounding that products gather. One that is zero or not finite becomes no turn.
pub(crate) fn tidy(rotation: Quat) -> Quat {
    let scale = 1.0 / rotation.length_squared().sqrt();
    if scale.is_finite() && scale > 0.0 { rotation * scale } else { Quat::IDENTITY }
}

/// A share of the short way from one rotation to another.
pub(crate) fn blend(from: Quat, to: Quat, share: f32) -> Quat {
    tidy(from * (1.0 - share) + to * if from.dot(to) < 0.0 { -share } else { share })
}

/// A turn about +x: it lifts what points along -z.
pub(crate) fn pitched(angle: f32) -> Quat {
    if angle == 0.0 { Quat::IDENTITY } else { turn(Vec3::X, angle) }
}

/// A turn about +y: to the left.
pub(crate) fn yawed(angle: f32) -> Quat {
    if angle == 0.0 { Quat::IDENTITY } else { turn(Vec3::Y, angle) }
}

/// A turn about +z: it lifts the right side.
pub(crate) fn rolled(angle: f32) -> Quat {
    if angle == 0.0 { Quat::IDENTITY } else { turn(Vec3::Z, angle) }
}

/// The rotation whose +y is the unit vector `up` and whose -z is as near to `forward` as it can be.
pub(crate) fn frame(up: Vec3, forward: Vec3) -> Quat {
    let right = forward.cross(up).unit().unwrap_or_else(|| up.any_orthonormal_vector());
    Quat::from_mat3(&glam::Mat3::from_cols(right, up, right.cross(up)))
}

/// The ground-plane joint: the frame of a plane, which the feet's targets are measured in.
pub(crate) fn ground_joint(plane: Vec3) -> Transform {
    Transform::new(
        Vec3::Y * plane.z,
        frame(Vec3::new(-plane.x, 1.0, -plane.y).unit().unwrap_or(Vec3::Y), Vec3::NEG_Z),
        Vec3::ONE,
    )
}

/// The vector without its height.
pub(crate) fn level(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, 0.0, vector.z)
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

/// The share of the way to a target that is covered in `dt` seconds.
pub(crate) fn fade(dt: f32, half_life: f32) -> f32 {
    crate::math::ease(dt, half_life / core::f32::consts::LN_2)
}
