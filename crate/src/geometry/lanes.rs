//! Four vectors at a time, and a segment in the form that the four-wide tests want.

use std::ops::{Add, Mul, Sub};

use glam::{DVec3, Vec3};
use wide::f32x4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Vec3x4 {
    pub x: f32x4,
    pub y: f32x4,
    pub z: f32x4,
}

impl Vec3x4 {
    #[inline(always)]
    pub fn splat(v: Vec3) -> Self {
        Self { x: f32x4::splat(v.x), y: f32x4::splat(v.y), z: f32x4::splat(v.z) }
    }

    #[inline(always)]
    pub fn new(v: [Vec3; 4]) -> Self {
        Self {
            x: f32x4::from_array(v.map(|v| v.x)),
            y: f32x4::from_array(v.map(|v| v.y)),
            z: f32x4::from_array(v.map(|v| v.z)),
        }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x.as_array()[lane & 3], self.y.as_array()[lane & 3], self.z.as_array()[lane & 3])
    }

    #[inline(always)]
    fn zip(self, other: Self, f: impl Fn(f32x4, f32x4) -> f32x4) -> Self {
        Self { x: f(self.x, other.x), y: f(self.y, other.y), z: f(self.z, other.z) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x4 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        self.zip(other, f32x4::fast_min)
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, f32x4::fast_max)
    }

    #[inline(always)]
    pub fn select(mask: f32x4, yes: Self, no: Self) -> Self {
        yes.zip(no, |yes, no| mask.bitselect(yes, no))
    }
}

impl Add for Vec3x4 {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, Add::add)
    }
}

impl Sub for Vec3x4 {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, Sub::sub)
    }
}

impl Mul<f32x4> for Vec3x4 {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f32x4) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

/// One vector in the first three lanes.
#[inline(always)]
pub(crate) fn lanes(vector: Vec3) -> f32x4 {
    f32x4::from_array([vector.x, vector.y, vector.z, 0.0])
}

#[inline(always)]
pub(super) fn vector(lanes: f32x4) -> Vec3 {
    let [x, y, z, _] = lanes.to_array();
    Vec3::new(x, y, z)
}

/// The lanes that a bit mask holds, lowest first.
#[inline(always)]
pub(crate) fn each_lane(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize & 3);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// A segment and a reach about it, in a shape's own space.
#[derive(Clone, Copy)]
pub(crate) struct Segment {
    /// The start is split in two f32s, so that geometry far from its shape's origin loses no precision.
    coarse: Vec3x4,
    fine: Vec3x4,
    /// From the start to the end.
    pub axis: Vec3x4,
    /// Zero for a point.
    pub inverse_length: f32x4,
    /// A box round the segment, wider by what rounding could take.
    low: Vec3x4,
    high: Vec3x4,
    pub reach: f32x4,
}

impl Segment {
    #[inline(always)]
    pub fn new(start: DVec3, axis: Vec3, reach: f32) -> Self {
        let coarse = start.as_vec3();
        let squared = axis.length_squared();
        let (here, run) = (lanes(coarse), lanes(axis));
        let rounding = (here.abs() + run.abs()) * f32x4::splat(2.0 * f32::EPSILON);
        Self {
            coarse: Vec3x4::splat(coarse),
            fine: Vec3x4::splat((start - coarse.as_dvec3()).as_vec3()),
            axis: Vec3x4::splat(axis),
            inverse_length: f32x4::splat(if squared > 1e-20 { 1.0 / squared.sqrt() } else { 0.0 }),
            low: Vec3x4::splat(vector(here + run.fast_min(f32x4::ZERO) - rounding)),
            high: Vec3x4::splat(vector(here + run.fast_max(f32x4::ZERO) + rounding)),
            reach: f32x4::splat(reach),
        }
    }

    /// Moves it a little, and gives it a reach that is shorter by at least as much.
    #[inline(always)]
    pub fn shift(&mut self, by: Vec3, reach: f32) {
        let by = Vec3x4::splat(by);
        (self.fine, self.low, self.high, self.reach) =
            (self.fine + by, self.low + by, self.high + by, f32x4::splat(reach));
    }

    /// Points, measured from the segment's start.
    #[inline(always)]
    pub fn relative(&self, points: Vec3x4) -> Vec3x4 {
        points - self.coarse - self.fine
    }

    /// The squares of the distances from the box round the segment to four boxes.
    #[inline(always)]
    pub fn apart_squared(&self, min: Vec3x4, max: Vec3x4) -> f32x4 {
        let apart = (min - self.high).max(self.low - max).max(Vec3x4::splat(Vec3::ZERO));
        apart.dot(apart)
    }

    /// The lanes whose box is within reach of the box round the segment.
    #[inline(always)]
    pub fn reaches(&self, min: Vec3x4, max: Vec3x4) -> u32 {
        self.apart_squared(min, max).simd_le(self.reach * self.reach).to_bitmask()
    }
}
