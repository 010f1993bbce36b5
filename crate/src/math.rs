//! Poses, and the few functions of angles and time that must give the same bits everywhere.

use glam::{DQuat, DVec3, Quat, Vec3};

use crate::error::{self, Result};

/// A place and an orientation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// The place, in metres.
    pub position: DVec3,
    /// The orientation.
    pub rotation: Quat,
}

impl Pose {
    /// At the origin, unturned.
    pub const IDENTITY: Self = Self { position: DVec3::ZERO, rotation: Quat::IDENTITY };

    /// A pose from its parts.
    pub fn new(position: impl Into<DVec3>, rotation: Quat) -> Self {
        Self { position: position.into(), rotation }
    }

    /// Where a point given in this pose's frame lies in the world.
    pub fn to_world(&self, point: DVec3) -> DVec3 {
        self.position + self.exact_rotation() * point
    }

    /// Where a point of the world lies in this pose's frame.
    pub fn to_local(&self, point: DVec3) -> DVec3 {
        self.exact_rotation().conjugate() * (point - self.position)
    }

    /// The pose a share `t` of the way to `other`.
    pub fn lerp(&self, other: Self, t: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, t.into()),
            rotation: slerp(self.rotation, other.rotation, t),
        }
    }

    /// Unit length in f64: an f32 quaternion scales by up to 1e-7, which a rider would gather as drift.
    pub(crate) fn exact_rotation(&self) -> DQuat {
        let rotation = self.rotation.as_dquat();
        // glam's own square root is many times slower: see `Measure`.
        rotation * rotation.length_squared().sqrt().recip()
    }

    pub(crate) fn checked(self) -> Result<Self> {
        Ok(Self {
            position: error::position("position", self.position)?,
            rotation: error::rotation("rotation", self.rotation)?,
        })
    }
}

/// `f32::min` orders NaN, which costs a call in wasm.
#[inline(always)]
pub(crate) fn min(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

#[inline(always)]
pub(crate) fn max(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

/// Lengths by the processor's square root. With `deterministic`, glam's go through a routine that gives the same
/// bits many times more slowly.
pub(crate) trait Measure {
    fn norm(self) -> f32;
    fn apart(self, other: Vec3) -> f32;
    /// `None` for a vector too short to have a direction.
    fn unit(self) -> Option<Vec3>;
    fn unit_or_zero(self) -> Vec3;
}

impl Measure for Vec3 {
    #[inline(always)]
    fn norm(self) -> f32 {
        self.length_squared().sqrt()
    }

    #[inline(always)]
    fn apart(self, other: Vec3) -> f32 {
        (self - other).norm()
    }

    #[inline]
    fn unit(self) -> Option<Vec3> {
        let squared = self.length_squared();
        (squared > 1e-30).then(|| self * (1.0 / squared.sqrt()))
    }

    #[inline]
    fn unit_or_zero(self) -> Vec3 {
        self.unit().unwrap_or_default()
    }
}

/// `vector` without its part along the unit vector `axis`.
#[inline(always)]
pub(crate) fn flatten(vector: Vec3, axis: Vec3) -> Vec3 {
    vector - axis * vector.dot(axis)
}

/// A vector across `up`, tilted into a plane with its heading and its length kept.
pub(crate) fn along(level: Vec3, normal: Vec3, up: Vec3) -> Vec3 {
    (level * normal.dot(up) - up * normal.dot(level)).unit_or_zero() * level.norm()
}

/// The share of what remains that an exponential ease with this time constant covers in `dt`, at any step rate.
pub(crate) fn ease(dt: f32, time: f32) -> f32 {
    if time > 0.0 { -libm::expm1f(-dt / time) } else { 1.0 }
}

/// A rotation about a unit axis.
pub(crate) fn turn(axis: Vec3, angle: f32) -> Quat {
    let (sin, cos) = libm::sincosf(angle / 2.0);
    Quat::from_vec4((axis * sin).extend(cos))
}

/// The shortest rotation between two unit vectors. Opposite vectors have none, and turn about `fallback_axis`.
pub(crate) fn arc(from: Vec3, to: Vec3, fallback_axis: Vec3) -> Quat {
    /// Nearer to opposite than this, in radians, the arc's axis would be rounding noise.
    const OPPOSITE: f32 = 1e-3;
    let halfway = from + to;
    if halfway.length_squared() < OPPOSITE * OPPOSITE {
        let axis = flatten(fallback_axis, from).try_normalize().unwrap_or_else(|| from.any_orthonormal_vector());
        return (arc(-from, to, axis) * Quat::from_xyzw(axis.x, axis.y, axis.z, 0.0)).normalize();
    }
    let axis = from.cross(halfway);
    Quat::from_xyzw(axis.x, axis.y, axis.z, halfway.length_squared() / 2.0).normalize()
}

/// The angle that a rotation turns by, the short way round.
pub(crate) fn angle_of(rotation: Quat) -> f32 {
    2.0 * libm::atan2f(rotation.xyz().length(), rotation.w.abs())
}

/// A share `t` of a rotation, the short way round.
pub(crate) fn part_of(rotation: Quat, t: f32) -> Quat {
    let axis = if rotation.w < 0.0 { -rotation.xyz() } else { rotation.xyz() };
    axis.try_normalize().map_or(Quat::IDENTITY, |axis| turn(axis, angle_of(rotation) * t))
}

pub(crate) fn slerp(from: Quat, to: Quat, t: f32) -> Quat {
    if from == to { to } else { (part_of(to * from.conjugate(), t) * from).normalize() }
}

/// The angle between two vectors, accurate also when it is tiny.
#[cfg(feature = "scenario")]
pub(crate) fn angle_between(a: Vec3, b: Vec3) -> f32 {
    libm::atan2f(a.cross(b).length(), a.dot(b))
}
