//! The distance from a segment to four triangles at once, in closed form.
//!
//! The nearest point of a triangle is on its face or on an edge. `faces` is cheap and settles most lanes; `edges`
//! serves the rest.

use glam::Vec3;
use wide::f32x4;

use super::lanes::{Segment, Vec3x4, each_lane};

/// A triangle thinner than this share of its length has no reliable normal, and counts as its edges alone.
const SLIVER: f64 = 1e-6;
/// Keeps quotients finite for parallel or zero-length segments, where any point is as near as another.
const TINY: f32 = 1e-20;

/// A segment whose ends differ by less than this, in metres, in their distance from a plane runs along it.
pub(super) const PARALLEL: f32 = 2e-6;

/// A ray this near an edge, in metres, hits, so that none slips between two faces.
pub(super) const SEAM: f32 = 2e-5;

/// Four triangles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packet {
    pub corners: [Vec3x4; 3],
    /// Unit, or zero for a triangle without area.
    pub normal: Vec3x4,
    /// One over the length of the edge that leaves each corner.
    inverse_lengths: [f32x4; 3],
}

pub(crate) struct Faces {
    /// The lanes that may be within reach.
    pub near: u32,
    /// Those of them whose nearest point is on the face.
    pub inside: u32,
    /// From the plane to the segment's nearer end, along `normal`. Negative where the segment passes through.
    pub distance: f32x4,
    /// The face's normal on the side where most of the segment is.
    pub normal: Vec3x4,
    /// The nearest point, measured from the segment's start.
    pub point: Vec3x4,
    /// How far that point is from the nearest edge.
    pub margin: f32x4,
}

pub(crate) struct Edges {
    pub distance: f32x4,
    /// From the nearest point of the edges to that of the segment.
    pub offset: Vec3x4,
    /// The nearest point of the edges, measured from the segment's start.
    pub point: Vec3x4,
}

impl Edges {
    #[inline(always)]
    fn nearer(self, other: Self) -> Self {
        let first = self.distance.simd_le(other.distance);
        Self {
            distance: self.distance.fast_min(other.distance),
            offset: Vec3x4::select(first, self.offset, other.offset),
            point: Vec3x4::select(first, self.point, other.point),
        }
    }
}

#[inline(always)]
fn unit_range(t: f32x4) -> f32x4 {
    t.fast_max(f32x4::ZERO).fast_min(f32x4::ONE)
}

impl Packet {
    pub fn new(triangles: [[Vec3; 3]; 4]) -> Self {
        let corners = [0, 1, 2].map(|corner| Vec3x4::new(triangles.map(|triangle| triangle[corner])));
        let normal = Vec3x4::new(triangles.map(|triangle| {
            let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
            let area = (b - a).cross(c - a);
            let length = area.length_squared().sqrt();
            let thin = length <= SLIVER * ((b - a).length_squared() + (c - a).length_squared());
            if thin { Vec3::ZERO } else { (area / length).as_vec3() }
        }));
        let inverse_lengths = [0, 1, 2].map(|from| {
            let edge = corners[(from + 1) % 3] - corners[from];
            f32x4::ONE / edge.dot(edge).fast_max(f32x4::splat(TINY)).sqrt()
        });
        Self { corners, normal, inverse_lengths }
    }

    pub fn triangle(&self, lane: usize) -> [Vec3; 3] {
        [self.corners[0].lane(lane), self.corners[1].lane(lane), self.corners[2].lane(lane)]
    }

    /// The lanes whose box is within the segment's reach.
    #[inline(always)]
    pub fn near(&self, segment: &Segment) -> u32 {
        let [a, b, c] = self.corners;
        segment.reaches(a.min(b).min(c), a.max(b).max(c))
    }

    /// A quick bound on the distances, never over the true ones: that to each triangle's box, or to its plane.
    #[inline(always)]
    pub fn least_distance(&self, segment: &Segment) -> f32x4 {
        let [a, b, c] = self.corners;
        let start = -segment.relative(a).dot(self.normal);
        let end = start + segment.axis.dot(self.normal);
        let to_plane = start.fast_min(end).fast_max(-start.fast_max(end));
        segment.apart_squared(a.min(b).min(c), a.max(b).max(c)).sqrt().fast_max(to_plane)
    }

    /// The lanes that do not rise more than `tolerance` over a plane, whose `offset` is from the segment's start.
    #[inline(always)]
    pub fn behind(&self, segment: &Segment, normal: Vec3, offset: f32) -> u32 {
        let normal = Vec3x4::splat(normal);
        let [a, b, c] = &self.corners;
        let (a, b, c) = (segment.relative(*a), segment.relative(*b), segment.relative(*c));
        a.dot(normal).fast_max(b.dot(normal)).fast_max(c.dot(normal)).simd_le(f32x4::splat(offset)).to_bitmask()
    }

    /// A lane on whose face a ball at the segment's start comes to rest within `leeway` along `up`. Then how far it
    /// rises for that, and how far its contact is from the edges.
    #[inline(always)]
    pub fn bearing(&self, segment: &Segment, up: Vec3, radius: f32, leeway: f32) -> Option<(usize, f32, f32)> {
        let ([a, b, c], up) = (self.corners, Vec3x4::splat(up));
        let (to_a, lean) = (segment.relative(a), up.dot(self.normal));
        let rise = (f32x4::splat(radius).flipsign(lean) + to_a.dot(self.normal)) / lean;
        let within = rise.abs().simd_le(f32x4::splat(leeway)).to_bitmask();
        if within == 0 {
            return None;
        }
        let centre = up * rise;
        let margin = self
            .inward(centre - to_a, b - a, 0)
            .fast_min(self.inward(centre - segment.relative(b), c - b, 1))
            .fast_min(self.inward(centre - segment.relative(c), a - c, 2));
        let lane = each_lane(within & margin.simd_gt(f32x4::ZERO).to_bitmask()).next()?;
        Some((lane, rise.as_array()[lane], margin.as_array()[lane]))
    }

    /// How far inside one of the edges a point is, which is measured from that edge's start.
    #[inline(always)]
    fn inward(&self, point: Vec3x4, edge: Vec3x4, index: usize) -> f32x4 {
        edge.cross(point).dot(self.normal) * self.inverse_lengths[index]
    }

    /// Whether any of some lanes is within the segment's reach.
    #[inline(never)]
    pub fn meets(&self, segment: &Segment, lanes: u32) -> bool {
        self.faces(segment, self.near(segment) & lanes).is_some_and(|faces| {
            faces.inside != 0
                || (faces.near != 0
                    && self.edges(segment).distance.simd_le(segment.reach).to_bitmask() & faces.near != 0)
        })
    }

    /// `None` if no plane among `lanes` is within reach.
    #[inline(always)]
    pub fn faces(&self, segment: &Segment, lanes: u32) -> Option<Faces> {
        if lanes == 0 {
            return None;
        }
        let [a, b, c] = self.corners;
        let from_start = segment.relative(a);
        let start = -from_start.dot(self.normal);
        let end = start + segment.axis.dot(self.normal);
        let side = (start + end).simd_lt(f32x4::ZERO).bitselect(-f32x4::ONE, f32x4::ONE);
        let (start, end) = (start * side, end * side);
        let distance = start.fast_min(end);
        let near = distance.simd_le(segment.reach).to_bitmask() & lanes;
        if near == 0 {
            return None;
        }

        // Where the segment meets the plane, which clamps to its nearer end if it does not. A parallel one takes
        // its far end, so that a wall is known to be tall without a second look.
        let fall = start - end;
        let parallel = fall.abs().simd_le(f32x4::splat(PARALLEL));
        let along = parallel.bitselect(f32x4::ONE, unit_range(start / fall));
        let nearest = segment.axis * along;
        let margin = self
            .inward(nearest - from_start, b - a, 0)
            .fast_min(self.inward(nearest - segment.relative(b), c - b, 1))
            .fast_min(self.inward(nearest - segment.relative(c), a - c, 2));
        let has_area = self.normal.dot(self.normal).simd_gt(f32x4::ZERO);
        let normal = self.normal * side;

        // The nearer end is `height` over the plane and `outside` an edge. Farther along, the segment can only gain
        // on the second by losing on the first, which bounds the distance well enough to spare most edge tests.
        let (height, outside) = (distance.fast_max(f32x4::ZERO), (-margin).fast_max(f32x4::ZERO));
        let cos = (fall.abs() * segment.inverse_length).fast_min(f32x4::ONE);
        let sin = (f32x4::ONE - cos * cos).sqrt();
        let slanted = height * sin + outside * cos;
        let least =
            (height * cos).simd_ge(outside * sin).bitselect(height * height + outside * outside, slanted * slanted);
        let reached = least.simd_le(segment.reach * segment.reach) | distance.simd_le(f32x4::ZERO);
        Some(Faces {
            near: near & reached.to_bitmask(),
            inside: (margin.simd_ge(f32x4::ZERO) & has_area & reached).to_bitmask() & near,
            distance,
            normal,
            point: nearest - normal * distance.fast_max(f32x4::ZERO),
            margin,
        })
    }

    #[inline(never)]
    pub fn edges(&self, segment: &Segment) -> Edges {
        let squared = self
            .nearest_on_edge(segment, 0, 1)
            .nearer(self.nearest_on_edge(segment, 1, 2))
            .nearer(self.nearest_on_edge(segment, 2, 0));
        Edges { distance: squared.distance.sqrt(), ..squared }
    }

    /// Its distances are squared.
    #[inline(always)]
    fn nearest_on_edge(&self, segment: &Segment, from: usize, to: usize) -> Edges {
        let (axis, start, inverse) = (segment.axis, segment.relative(self.corners[from]), self.inverse_lengths[from]);
        let edge = (self.corners[to] - self.corners[from]) * inverse;
        let (skew, on_axis, on_edge) = (axis.dot(edge), axis.dot(start), edge.dot(start));
        let apart = (axis.dot(axis) - skew * skew).fast_max(f32x4::splat(TINY));
        let along_axis = unit_range((on_axis - skew * on_edge) / apart);
        let along_edge = (skew * along_axis - on_edge).fast_max(f32x4::ZERO).fast_min(f32x4::ONE / inverse);
        let along_axis = unit_range((on_axis + skew * along_edge) * (segment.inverse_length * segment.inverse_length));
        let point = start + edge * along_edge;
        let offset = axis * along_axis - point;
        Edges { distance: offset.dot(offset), offset, point }
    }

    /// The lanes that the segment passes through, and at what share of its length.
    #[inline(always)]
    pub fn pierced(&self, segment: &Segment) -> (u32, f32x4) {
        let [a, b, c] = self.corners;
        let along = segment.relative(a).dot(self.normal) / segment.axis.dot(self.normal);
        let within = (along.simd_ge(f32x4::ZERO) & along.simd_le(f32x4::ONE)).to_bitmask();
        if within == 0 {
            return (0, along);
        }
        let point = segment.axis * along;
        let inward = |from: Vec3x4, to: Vec3x4, edge: usize| {
            let offset = point - segment.relative(from);
            let rounding = (offset.x.abs() + offset.y.abs() + offset.z.abs()) * f32x4::splat(2.0 * f32::EPSILON);
            self.inward(offset, to - from, edge) + rounding
        };
        let margin = inward(a, b, 0).fast_min(inward(b, c, 1)).fast_min(inward(c, a, 2));
        (margin.simd_ge(f32x4::splat(-SEAM)).to_bitmask() & within, along)
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use parry3d::math::Pose;
    use parry3d::{query, shape};
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{seeded, vector};

    /// Any triangle, with a share of needles and points.
    fn triangle() -> impl Strategy<Value = [Vec3; 3]> {
        (prop::array::uniform3(vector(2.0)), 0..10).prop_map(|([a, b, c], kind)| match kind {
            0 => [a, b, a.lerp(b, 0.5)],
            1 => [a, a, a],
            _ => [a, b, c],
        })
    }

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn agrees_with_parry3d(triangles in prop::array::uniform4(triangle()), start in vector(2.0), axis in vector(1.5), kind in 0..6) {
            let axis = match kind {
                0 => Vec3::ZERO,
                1 => triangles[0][1] - triangles[0][0],
                _ => axis,
            };
            let (packet, segment) = (Packet::new(triangles), Segment::new(start.as_dvec3(), axis, 99.0));
            let within = packet.faces(&Segment::new(start.as_dvec3(), axis, 0.5), 15).map_or(0, |faces| faces.near);
            let (faces, edges) = (packet.faces(&segment, 15).unwrap(), packet.edges(&segment));
            for (lane, triangle) in triangles.into_iter().enumerate() {
                let distances = if faces.inside >> lane & 1 == 1 { faces.distance } else { edges.distance };
                prop_assert!(within >> lane & 1 == 1 || distances.as_array()[lane] > 0.4999, "culled while in reach");
                let oracle = query::distance(&Pose::IDENTITY, &shape::Segment::new(start, start + axis), &Pose::IDENTITY, &shape::Triangle::from(triangle));
                let (ours, theirs) = (distances.as_array()[lane].max(0.0), oracle.unwrap().distance);
                // GJK stops early, within a relative tolerance, so it can only be too large.
                prop_assert!(ours < theirs + 1e-4 && ours > theirs * 0.997 - 1e-3, "{ours} but {theirs} to {triangle:?} from {start} along {axis}");
            }
        }
    }
}
