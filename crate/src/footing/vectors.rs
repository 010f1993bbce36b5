//! Vectors and rotations that each fill one SIMD register, under glam's names.
//!
//! `deterministic` makes glam's own scalar, and footing is little else than their products. These do the same
//! operations in the same order on every platform, so they are deterministic as they are.

use crate::geometry::lanes::Vec3x4;
use core::ops::{Add, AddAssign, Deref, DerefMut, Div, Mul, MulAssign, Neg, Sub, SubAssign};
use glam::{DVec3, Vec2};
use wide::{bytemuck, f32x4};

/// The lanes of a register, by name.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Lanes {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

// SAFETY: it is four floats with no padding, and any bits are a float.
unsafe impl bytemuck::Zeroable for Lanes {}
// SAFETY: likewise.
unsafe impl bytemuck::Pod for Lanes {}

/// Its fourth lane may hold anything.
#[derive(Clone, Copy, Debug, Default)]
#[repr(transparent)]
pub(crate) struct Vec3(f32x4);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(transparent)]
pub(crate) struct Vec4(f32x4);

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub(crate) struct Quat(f32x4);

/// The compiler makes one instruction of this.
#[inline(always)]
pub(crate) fn shuffle(lanes: f32x4, [a, b, c, d]: [usize; 4]) -> f32x4 {
    let lanes = lanes.to_array();
    f32x4::from_array([lanes[a], lanes[b], lanes[c], lanes[d]])
}

#[inline(always)]
fn cross(a: f32x4, b: f32x4) -> f32x4 {
    const NEXT: [usize; 4] = [1, 2, 0, 3];
    shuffle(a * shuffle(b, NEXT) - shuffle(a, NEXT) * b, NEXT)
}

/// The sum of all four, in each lane.
#[inline(always)]
fn total(lanes: f32x4) -> f32x4 {
    let pairs = lanes + shuffle(lanes, [2, 3, 0, 1]);
    pairs + shuffle(pairs, [1, 0, 3, 2])
}

macro_rules! operators {
    ($type:ident: $($trait:ident $method:ident $other:ty, |$value:ident| $lanes:expr;)+) => {$(
        impl $trait<$other> for $type {
            type Output = Self;
            #[inline(always)]
            fn $method(self, $value: $other) -> Self {
                Self(self.0.$method($lanes))
            }
        }
    )+};
}

macro_rules! register {
    ($($type:ident)+) => {$(
        operators!($type: Add add Self, |other| other.0; Sub sub Self, |other| other.0;);
        operators!($type: Mul mul f32, |factor| f32x4::splat(factor); Div div f32, |by| f32x4::splat(by););

        impl Deref for $type {
            type Target = Lanes;
            #[inline(always)]
            fn deref(&self) -> &Lanes {
                bytemuck::cast_ref(&self.0)
            }
        }

        impl DerefMut for $type {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut Lanes {
                bytemuck::cast_mut(&mut self.0)
            }
        }

        impl Neg for $type {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                Self(-self.0)
            }
        }

        impl Mul<$type> for f32 {
            type Output = $type;
            #[inline(always)]
            fn mul(self, vector: $type) -> $type {
                vector * self
            }
        }

        impl AddAssign for $type {
            #[inline(always)]
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }

        impl SubAssign for $type {
            #[inline(always)]
            fn sub_assign(&mut self, other: Self) {
                *self = *self - other;
            }
        }

        impl MulAssign<f32> for $type {
            #[inline(always)]
            fn mul_assign(&mut self, factor: f32) {
                *self = *self * factor;
            }
        }
    )+};
}

register!(Vec3 Vec4 Quat);
operators!(Vec3: Mul mul Self, |other| other.0; Div div Self, |other| other.0;);
operators!(Vec4: Mul mul Self, |other| other.0;);

pub(crate) const fn vec3(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

impl Vec3 {
    pub const ZERO: Self = Self::new(0.0, 0.0, 0.0);
    pub const ONE: Self = Self::splat(1.0);
    pub const MIN: Self = Self::splat(f32::MIN);
    pub const MAX: Self = Self::splat(f32::MAX);
    pub const X: Self = Self::new(1.0, 0.0, 0.0);
    pub const Y: Self = Self::new(0.0, 1.0, 0.0);
    pub const Z: Self = Self::new(0.0, 0.0, 1.0);
    pub const NEG_X: Self = Self::new(-1.0, 0.0, 0.0);
    pub const NEG_Y: Self = Self::new(0.0, -1.0, 0.0);
    pub const NEG_Z: Self = Self::new(0.0, 0.0, -1.0);

    #[inline(always)]
    pub const fn new(x: f32, y: f32, z: f32) -> Self {
        Self(f32x4::from_array([x, y, z, 0.0]))
    }

    #[inline(always)]
    pub const fn splat(value: f32) -> Self {
        Self(f32x4::from_array([value; 4]))
    }

    #[inline(always)]
    pub fn with_y(mut self, y: f32) -> Self {
        self.y = y;
        self
    }

    #[inline(always)]
    pub fn with_z(mut self, z: f32) -> Self {
        self.z = z;
        self
    }

    #[inline(always)]
    pub fn extend(mut self, w: f32) -> Vec4 {
        self.w = w;
        Vec4(self.0)
    }

    #[inline(always)]
    pub fn truncate(self) -> Vec2 {
        Vec2::new(self.x, self.y)
    }

    #[inline(always)]
    pub fn as_dvec3(self) -> DVec3 {
        glam::Vec3::from(self).as_dvec3()
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32 {
        let products = self * other;
        products.x + products.y + products.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self(cross(self.0, other.0))
    }

    #[inline(always)]
    pub fn length_squared(self) -> f32 {
        self.dot(self)
    }

    #[inline(always)]
    pub fn norm(self) -> f32 {
        self.length_squared().sqrt()
    }

    #[inline(never)]
    pub fn apart(self, other: Self) -> f32 {
        (self - other).norm()
    }

    /// The unit vector, or `fallback` for one that is too short to have a direction.
    #[inline(never)]
    pub fn unit_or(self, fallback: Self) -> Self {
        let squared = self.length_squared();
        if squared > 1e-30 { self / squared.sqrt() } else { fallback }
    }

    #[inline(never)]
    pub fn unit_or_zero(self) -> Self {
        self.unit_or(Self::ZERO)
    }

    #[inline(always)]
    pub fn unit(self) -> Option<Self> {
        Some(self.unit_or_zero()).filter(|&unit| unit != Self::ZERO)
    }

    /// Without its part along a unit vector.
    #[inline(never)]
    pub fn flatten(self, axis: Self) -> Self {
        self - axis * self.dot(axis)
    }

    #[inline(never)]
    pub fn any_orthonormal_vector(self) -> Self {
        glam::Vec3::from(self).any_orthonormal_vector().into()
    }

    #[inline(always)]
    pub fn lerp(self, other: Self, share: f32) -> Self {
        self * (1.0 - share) + other * share
    }

    #[inline(always)]
    pub fn midpoint(self, other: Self) -> Self {
        (self + other) * 0.5
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(self.0.fast_min(other.0))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self(self.0.fast_max(other.0))
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// Whether each part is less than the other's. One that is not a number is not.
    #[inline(always)]
    pub fn is_under(self, other: Self) -> bool {
        self.0.simd_lt(other.0).to_bitmask() & 7 == 7
    }

    /// Four vectors, as their x's, their y's and their z's.
    #[inline(always)]
    pub fn transpose([a, b, c, d]: [Self; 4]) -> Vec3x4 {
        let [x, y, z, _] = f32x4::transpose([a.0, b.0, c.0, d.0]);
        Vec3x4 { x, y, z }
    }

    #[inline(always)]
    pub fn has_negative(self) -> bool {
        self.0.to_bitmask() & 7 != 0
    }
}

impl PartialEq for Vec3 {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0.simd_eq(other.0).to_bitmask() & 7 == 7
    }
}

impl core::iter::Sum for Vec3 {
    #[inline(always)]
    fn sum<I: Iterator<Item = Self>>(vectors: I) -> Self {
        vectors.fold(Self::ZERO, Add::add)
    }
}

impl From<glam::Vec3> for Vec3 {
    #[inline(always)]
    fn from(vector: glam::Vec3) -> Self {
        Self::new(vector.x, vector.y, vector.z)
    }
}

impl From<Vec3> for glam::Vec3 {
    #[inline(always)]
    fn from(vector: Vec3) -> Self {
        Self::new(vector.x, vector.y, vector.z)
    }
}

impl Vec4 {
    pub const ZERO: Self = Self::splat(0.0);
    pub const X: Self = Self::new(1.0, 0.0, 0.0, 0.0);
    pub const W: Self = Self::new(0.0, 0.0, 0.0, 1.0);

    #[inline(always)]
    pub const fn new(x: f32, y: f32, z: f32, w: f32) -> Self {
        Self(f32x4::from_array([x, y, z, w]))
    }

    #[inline(always)]
    pub const fn splat(value: f32) -> Self {
        Self(f32x4::from_array([value; 4]))
    }

    #[inline(always)]
    pub fn truncate(self) -> Vec3 {
        Vec3(self.0)
    }

    #[inline(always)]
    pub fn to_array(self) -> [f32; 4] {
        self.0.to_array()
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32 {
        total(self.0 * other.0).to_array()[0]
    }

    #[inline(always)]
    pub fn length_squared(self) -> f32 {
        self.dot(self)
    }

    #[inline(always)]
    pub fn lerp(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }

    /// Itself or its negative, whichever is nearer to another. Both are the same rotation.
    #[inline(always)]
    pub fn towards(self, other: Self) -> Self {
        Self(self.0.flipsign(total(self.0 * other.0) + f32x4::ZERO))
    }

    /// The sines and the cosines of four angles, to within 3e-7 and exact at zero.
    #[inline(always)]
    pub fn sin_cos(self) -> [Self; 2] {
        const SINE: [f32; 5] = [-2.388_986e-8, 2.752_556_2e-6, -1.984_087_4e-4, 8.333_331e-3, -0.166_666_67];
        const COSINE: [f32; 5] = [-2.605_161_5e-7, 2.476_049_5e-5, -1.388_837_8e-3, 4.166_663_8e-2, -0.5];
        // Adding this leaves the number of half turns, rounded, in the last bits.
        let (rounder, splat) = (f32x4::splat(12_582_912.0), f32x4::splat);
        let rounded = self.0 * splat(core::f32::consts::FRAC_1_PI) + rounder;
        let angle = self.0 - (rounded - rounder) * splat(core::f32::consts::PI);
        let (square, sign) = (angle * angle, f32x4::from_bits(rounded.to_bits() << 31));
        let (mut sine, mut cosine) = (f32x4::ZERO, f32x4::ZERO);
        for term in 0..5 {
            (sine, cosine) = ((sine + splat(SINE[term])) * square, (cosine + splat(COSINE[term])) * square);
        }
        [Self((angle + angle * sine) ^ sign), Self((cosine + f32x4::ONE) ^ sign)]
    }
}

impl Quat {
    pub const IDENTITY: Self = Self::from_xyzw(0.0, 0.0, 0.0, 1.0);

    #[inline(always)]
    pub const fn from_xyzw(x: f32, y: f32, z: f32, w: f32) -> Self {
        Self(f32x4::from_array([x, y, z, w]))
    }

    #[inline(always)]
    pub fn from_vec4(parts: Vec4) -> Self {
        Self(parts.0)
    }

    #[inline(always)]
    pub fn conjugate(self) -> Self {
        Self(self.0 ^ f32x4::from_array([-0.0, -0.0, -0.0, 0.0]))
    }

    /// Of unit length. One that is zero or not finite becomes no turn.
    #[inline(always)]
    pub fn normalize(self) -> Self {
        let squared = total(self.0 * self.0);
        if (1e-30..f32::MAX).contains(&squared.to_array()[0]) { Self(self.0 / squared.sqrt()) } else { Self::IDENTITY }
    }

    /// `self * other`, with no call.
    #[inline(always)]
    pub fn after(self, other: Self) -> Self {
        let (a, b) = (self.0, other.0);
        let mixed =
            shuffle(a, [0, 1, 2, 0]) * shuffle(b, [3, 3, 3, 0]) + shuffle(a, [1, 2, 0, 1]) * shuffle(b, [2, 0, 1, 1]);
        let plain = shuffle(a, [3; 4]) * b - shuffle(a, [2, 0, 1, 2]) * shuffle(b, [1, 2, 0, 2]);
        Self(plain + (mixed ^ f32x4::from_array([0.0, 0.0, 0.0, -0.0])))
    }

    /// `self * vector`, with no call.
    #[inline(always)]
    pub fn rotate(self, vector: Vec3) -> Vec3 {
        let twice = cross(self.0 + self.0, vector.0);
        Vec3(vector.0 + shuffle(self.0, [3; 4]) * twice + cross(self.0, twice))
    }
}

impl Default for Quat {
    #[inline(always)]
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul for Quat {
    type Output = Self;
    #[inline(never)]
    fn mul(self, other: Self) -> Self {
        self.after(other)
    }
}

impl Mul<Vec3> for Quat {
    type Output = Vec3;
    #[inline(never)]
    fn mul(self, vector: Vec3) -> Vec3 {
        self.rotate(vector)
    }
}

impl From<Quat> for Vec4 {
    #[inline(always)]
    fn from(rotation: Quat) -> Self {
        Self(rotation.0)
    }
}

impl From<glam::Quat> for Quat {
    #[inline(always)]
    fn from(rotation: glam::Quat) -> Self {
        Self(f32x4::from_array(rotation.to_array()))
    }
}

impl From<Quat> for glam::Quat {
    #[inline(always)]
    fn from(rotation: Quat) -> Self {
        Self::from_array(rotation.0.to_array())
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn products_agree_with_glam(a in any::<[i8; 4]>(), b in any::<[i8; 4]>(), v in any::<[i8; 3]>()) {
            let [a, b] = [a, b].map(|parts| glam::Quat::from_array(parts.map(|part| f32::from(part) + 0.5)).normalize());
            let v = glam::Vec3::from(v.map(|part| f32::from(part) / 128.0));
            prop_assert!(glam::Quat::from(Quat::from(a) * Quat::from(b)).abs_diff_eq(a * b, 1e-6));
            prop_assert!(glam::Vec3::from(Quat::from(a).conjugate() * Vec3::from(v)).abs_diff_eq(a.inverse() * v, 2e-6));
            prop_assert!(glam::Vec3::from(Vec3::from(v).cross(a.xyz().into())).abs_diff_eq(v.cross(a.xyz()), 1e-6));
        }
    }

    #[test]
    fn sines_and_cosines_are_true_over_a_turn_each_way() {
        for angle in (-630..=630_i16).map(|hundredths| f32::from(hundredths) / 100.0) {
            let [sin, cos] = Vec4::splat(angle).sin_cos();
            assert!((sin.x - angle.sin()).abs() < 5e-7 && (cos.w - angle.cos()).abs() < 5e-7, "{angle}");
        }
        assert_eq!(Vec4::ZERO.sin_cos(), [Vec4::ZERO, Vec4::splat(1.0)]);
    }
}
