//! Lengths and unit vectors by the processor's own square root.
//!
//! In a deterministic wasm build glam's methods take theirs in software, which would be a ninth of footing's step.

use glam::{Quat, Vec2, Vec3, Vec4};

pub(crate) trait Lengths: Copy + core::ops::Mul<f32, Output = Self> {
    fn norm(self) -> f32;

    /// `None` if it has no direction.
    fn unit(self) -> Option<Self> {
        let scale = 1.0 / self.norm();
        (scale.is_finite() && scale > 0.0).then(|| self * scale)
    }

    fn unit_or(self, fallback: Self) -> Self {
        self.unit().unwrap_or(fallback)
    }
}

macro_rules! lengths {
    ($($kind:ty),+) => {$(
        impl Lengths for $kind {
            fn norm(self) -> f32 {
                self.length_squared().sqrt()
            }
        }
    )+};
}

lengths!(Vec2, Vec3, Vec4, Quat);

/// A rotation without the rounding that products gather.
pub(crate) fn tidy(rotation: Quat) -> Quat {
    rotation.unit_or(Quat::IDENTITY)
}

/// A share of the short way from one rotation to another.
pub(crate) fn blend(from: Quat, to: Quat, share: f32) -> Quat {
    tidy(from * (1.0 - share) + to * if from.dot(to) < 0.0 { -share } else { share })
}
