//! A joint's translation, rotation and scale, as users give and get them.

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

    pub(crate) fn matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}
