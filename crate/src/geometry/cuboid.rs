//! The distance from a segment to a box, in closed form. It spares testing the box's twelve triangles.

use glam::{DVec3, Vec3};
use wide::f32x4;

use super::kernel::{PARALLEL, SEAM};
use super::lanes::{each_lane, lanes, vector};
use crate::math::{max, min};

/// A point that is nearer than this to a face, in metres, is on it.
const ON_FACE: f32 = 1e-5;

/// A box, measured from a segment's start. The first three lanes are its axes.
#[derive(Clone, Copy)]
pub(crate) struct Cuboid {
    low: f32x4,
    high: f32x4,
}

/// The nearest point of a box to a segment.
pub(crate) struct Nearest {
    pub distance: f32,
    /// Measured from the segment's start.
    pub point: Vec3,
    /// From there to the nearest point of the segment.
    pub offset: Vec3,
    /// A bit for the axis of each face that the point is on: two on an edge, and three at a corner.
    axes: u32,
    /// Those of them whose face is on the negative side.
    negative: u32,
    /// Along each axis, how far the point is from the nearer face.
    depths: Vec3,
}

#[inline(always)]
fn clamp(value: f32x4, low: f32x4, high: f32x4) -> f32x4 {
    value.fast_max(low).fast_min(high)
}

#[inline(always)]
fn greatest(lanes: f32x4) -> f32 {
    let [a, b, c, d] = lanes.to_array();
    f32x4::splat(a).fast_max(f32x4::splat(b)).fast_max(f32x4::splat(c).fast_max(f32x4::splat(d))).as_array()[0]
}

impl Cuboid {
    /// `start` is in the box's own space. It is taken away in f64, so that a large box loses no precision.
    #[inline(always)]
    pub fn new(half_extents: Vec3, start: DVec3) -> Self {
        let half = half_extents.as_dvec3();
        Self { low: lanes((-half - start).as_vec3()), high: lanes((half - start).as_vec3()) }
    }

    /// How far it goes along a direction.
    #[inline(always)]
    pub fn extent(&self, direction: Vec3) -> f32 {
        vector((self.low * lanes(direction)).fast_max(self.high * lanes(direction))).element_sum()
    }

    /// `None` if the segment from the origin to `axis` is farther away than `reach`.
    #[inline(always)]
    pub fn nearest(&self, axis: Vec3, reach: f32) -> Option<Nearest> {
        let (Self { low, high }, axis, zero) = (*self, lanes(axis), f32x4::ZERO);
        let apart = (low - axis.fast_max(zero)).fast_max(axis.fast_min(zero) - high).fast_max(zero);
        if vector(apart * apart).element_sum() > reach * reach {
            return None;
        }
        let along = self.nearest_share(axis);
        let on_axis = axis * f32x4::splat(along);
        let point = clamp(on_axis, low, high);
        let offset = on_axis - point;
        let distance = vector(offset * offset).element_sum().sqrt();
        let (over_low, under_high) = (point - low, high - point);
        let depths = over_low.fast_min(under_high);
        // Between the segment's ends the nearest point is always on an edge.
        let faces =
            if along > 0.0 && along < 1.0 { depths.simd_le(f32x4::splat(ON_FACE)) } else { offset.simd_ne(zero) };
        (distance <= reach).then(|| Nearest {
            distance,
            point: vector(point),
            offset: vector(offset),
            axes: faces.to_bitmask() & 7,
            negative: over_low.simd_lt(under_high).to_bitmask(),
            depths: vector(depths),
        })
    }

    /// The share of `run` at which a ray from the origin first passes through a face, from either side, and the axis of
    /// that face.
    #[inline(always)]
    pub fn pierced(&self, run: Vec3) -> Option<(f32, usize)> {
        let (run, seam) = (lanes(run), f32x4::splat(SEAM));
        let (low, high) = (self.low - seam, self.high + seam);
        if (low.simd_gt(run.fast_max(f32x4::ZERO)) | high.simd_lt(run.fast_min(f32x4::ZERO))).any() {
            return None;
        }
        let (crosses, none) = (run.abs().simd_gt(f32x4::splat(PARALLEL)), f32x4::splat(f32::NEG_INFINITY));
        // The last share at which it enters a pair of planes, and the first at which it leaves one, negated.
        let between = |low: f32x4, high: f32x4| {
            let (low, high) = (low / run, high / run);
            (crosses.bitselect(low.fast_min(high), none), crosses.bitselect(-low.fast_max(high), none))
        };
        let (enters, leaves) = between(low, high);
        if greatest(enters) > -greatest(leaves) {
            return None;
        }
        let (enters, leaves) = between(self.low, self.high);
        let (shares, sign) = if greatest(enters) >= 0.0 { (enters, 1.0) } else { (leaves, -1.0) };
        let axis = shares.simd_eq(f32x4::splat(greatest(shares))).to_bitmask().trailing_zeros();
        Some((sign * greatest(shares), axis as usize % 3)).filter(|(share, _)| (0.0..=1.0).contains(share))
    }

    /// The share of the segment's length at which it is nearest. Where it runs along a face, that is the farthest such
    /// share, so that a wall is known to be tall without a second look.
    ///
    /// The slope of the squared distance never falls, and is straight between the shares at which the segment passes
    /// the planes of the faces. So its root lies on the line between two of those.
    #[inline(always)]
    fn nearest_share(&self, axis: f32x4) -> f32 {
        let (zero, one) = (f32x4::ZERO, f32x4::ONE);
        let crosses = axis.abs().simd_gt(f32x4::splat(PARALLEL));
        let axis = axis & crosses;
        if vector(axis * clamp(zero, self.low, self.high)).element_sum() < 0.0 {
            return 0.0;
        }
        let inverse = (one / axis) & crosses;
        let (low, high) = (self.low * inverse, self.high * inverse);
        let (enter, leave, weights) = (low.fast_min(high), low.fast_max(high), axis * axis);
        let slope = |shares: f32x4| {
            let part = |index: usize| {
                let each = |lanes: f32x4| f32x4::splat(lanes.as_array()[index]);
                each(weights) * (shares - clamp(shares, each(enter), each(leave)))
            };
            part(0) + part(1) + part(2)
        };
        // The spare lanes hold the segment's two ends.
        let shares = [clamp(enter, zero, one), clamp(leave, f32x4::from_array([0.0, 0.0, 0.0, 1.0]), one)];
        let slopes = [slope(shares[0]), slope(shares[1])];
        let rising = [slopes[0].simd_gt(zero), slopes[1].simd_gt(zero)];
        let none = f32x4::splat(f32::NEG_INFINITY);
        let last_falling =
            |[a, b]: [f32x4; 2]| greatest(rising[0].bitselect(none, a).fast_max(rising[1].bitselect(none, b)));
        let first_rising =
            |[a, b]: [f32x4; 2]| -greatest(rising[0].bitselect(-a, none).fast_max(rising[1].bitselect(-b, none)));
        let (before, fall) = (last_falling(shares), last_falling(slopes));
        if before < 0.0 || before == 1.0 || fall == 0.0 {
            return max(before, 0.0);
        }
        before + (first_rising(shares) - before) * fall / (fall - first_rising(slopes))
    }
}

impl Nearest {
    /// The outward normal of each face that the point is on, and the number of that face's first triangle.
    #[inline(always)]
    pub fn faces(&self) -> impl Iterator<Item = (Vec3, u32)> {
        each_lane(self.axes).map(|axis| {
            let negative = self.negative >> axis & 1;
            (Vec3::AXES[axis % 3] * (1.0 - 2.0 * negative as f32), 4 * axis as u32 + 2 * negative)
        })
    }

    /// How far the point is from the edges of its face. `None` on an edge.
    #[inline(always)]
    pub fn margin(&self) -> Option<f32> {
        let Vec3 { x, y, z } = self.depths;
        match self.axes {
            1 => Some(min(y, z)),
            2 => Some(min(x, z)),
            4 => Some(min(x, y)),
            _ => None,
        }
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::geometry::lanes::Segment;
    use crate::geometry::solids;
    use crate::testing::{seeded, vector};

    proptest! {
        #![proptest_config(seeded(6000))]

        #[test]
        fn a_ray_meets_it_where_it_meets_its_triangles(half in vector(1.5), start in vector(2.0), run in vector(4.0), kept in 1..8u32) {
            let run = run * Vec3::from([0, 1, 2].map(|bit| (kept >> bit & 1) as f32));
            let (half, segment) = (half.abs() + 0.01, Segment::new(start.as_dvec3(), run, 0.0));
            let hits = solids::cuboid(half).packets.into_iter().enumerate().flat_map(|(axis, packet)| {
                let (lanes, shares) = packet.pierced(&segment);
                each_lane(lanes).map(move |lane| (shares.as_array()[lane], axis))
            });
            match (Cuboid::new(half, start.as_dvec3()).pierced(run), hits.min_by(|a, b| a.0.total_cmp(&b.0))) {
                (Some(quick), Some(slow)) => prop_assert!((quick.0 - slow.0).abs() < 1e-4 && quick.1 == slow.1),
                (quick, slow) => prop_assert_eq!(quick, slow),
            }
        }

        #[test]
        fn agrees_with_the_boxs_triangles(half in vector(1.5), start in vector(3.0), axis in vector(2.0), kept in 0..8u32) {
            // Many segments run along a face or an edge, as an upright capsule does.
            let axis = axis * Vec3::from([0, 1, 2].map(|bit| if kept >> bit & 1 == 1 { 1.0 } else { 1e-8 }));
            let (half, segment) = (half.abs() + 0.01, Segment::new(start.as_dvec3(), axis, 99.0));
            let mesh = solids::cuboid(half);
            let nearest = Cuboid::new(half, start.as_dvec3()).nearest(axis, 99.0).unwrap();
            if mesh.encloses(start, axis) {
                prop_assert!(nearest.distance < 1e-5);
                return Ok(());
            }
            let to_triangles = mesh.packets.iter().flat_map(|packet| {
                let (faces, edges) = (packet.faces(&segment, 15).unwrap(), packet.edges(&segment));
                (0..4).map(move |lane| if faces.inside >> lane & 1 == 1 { faces.distance } else { edges.distance }.as_array()[lane])
            });
            prop_assert!((nearest.distance - to_triangles.fold(f32::MAX, min)).abs() < 1e-5);
            prop_assert!(nearest.faces().count() > 0);
            for (normal, triangle) in nearest.faces() {
                prop_assert_eq!(mesh.packets[triangle as usize / 4].normal.lane(triangle as usize), normal);
                prop_assert!((normal.dot(start + nearest.point) - normal.abs().dot(half)).abs() < 2e-5);
            }
        }
    }
}
