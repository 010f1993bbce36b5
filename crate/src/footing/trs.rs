//! A joint's translation, rotation and scale in SIMD registers: what [`Transform`] is inside footing.

use super::Transform;
use super::math::{blend, tidy};
use super::vectors::{Quat, Vec3};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Trs {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Trs {
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    #[inline(always)]
    pub fn new(translation: Vec3, rotation: Quat, scale: Vec3) -> Self {
        Self { translation, rotation, scale }
    }

    /// Its rotation is made of unit length.
    #[inline(never)]
    pub fn from_public(joint: &Transform) -> Self {
        Self::new(joint.translation.into(), tidy(joint.rotation.into()), joint.scale.into())
    }

    #[inline(never)]
    pub fn to_public(self) -> Transform {
        Transform::new(self.translation, self.rotation.into(), self.scale)
    }

    #[inline(never)]
    pub fn point(&self, point: Vec3) -> Vec3 {
        self.translation + self.rotation.rotate(self.scale * point)
    }

    /// The vector of this transform's own space that it takes to `vector`.
    #[inline(never)]
    pub fn local_vector(&self, vector: Vec3) -> Vec3 {
        let local = self.rotation.conjugate().rotate(vector) / self.scale;
        if local.abs().is_under(Vec3::MAX) { local } else { Vec3::ZERO }
    }

    #[inline(always)]
    pub fn local_point(&self, point: Vec3) -> Vec3 {
        self.local_vector(point - self.translation)
    }

    /// The rotation that a child needs against this parent to end up at `rotation`.
    #[inline(never)]
    pub fn local_rotation(&self, rotation: Quat) -> Quat {
        self.mirrored(self.rotation.conjugate().after(rotation)).normalize()
    }

    /// A child of this transform in this transform's outer space. Shear is dropped.
    #[inline(never)]
    pub fn then(&self, child: &Self) -> Self {
        self.then_inline(child)
    }

    #[inline(always)]
    pub fn then_inline(&self, child: &Self) -> Self {
        Self {
            translation: self.translation + self.rotation.rotate(self.scale * child.translation),
            rotation: self.rotation.after(self.mirrored(child.rotation)),
            scale: self.scale * child.scale,
        }
    }

    /// Under a mirroring parent a child turns the other way about the axes that lie in the mirror.
    #[inline(always)]
    fn mirrored(&self, rotation: Quat) -> Quat {
        if self.scale.has_negative() { mirror(rotation, self.scale) } else { rotation }
    }

    #[inline(never)]
    pub fn lerp(&self, other: &Self, share: f32) -> Self {
        Self {
            translation: self.translation + (other.translation - self.translation) * share,
            rotation: blend(self.rotation, other.rotation, share),
            scale: self.scale + (other.scale - self.scale) * share,
        }
    }
}

#[cold]
#[inline(never)]
fn mirror(q: Quat, scale: Vec3) -> Quat {
    let [x, y, z] = [scale.y * scale.z, scale.x * scale.z, scale.x * scale.y];
    Quat::from_xyzw(q.x * 1_f32.copysign(x), q.y * 1_f32.copysign(y), q.z * 1_f32.copysign(z), q.w)
}
