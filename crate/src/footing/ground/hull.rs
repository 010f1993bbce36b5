//! The path of a swinging foot: the upper convex hull of the ground along its stride, grown by the foot's length.

use super::{Ground, Search, Spot, gradient};
use crate::footing::math::{level, mix};
use crate::footing::vectors::Vec3;
use glam::Vec2;

const MOST_CORNERS: usize = 14;
/// Leg lengths by which a toe or heel passes clear of an edge.
const CLEARANCE: f32 = 0.04;
/// Leg lengths. A peak that stands out less is left to the foot's own lift.
const LEAST_PEAK: f32 = 0.004;

/// Corners as a share of the way from one spot to another and a height over the line between them, which is the
/// virtual ground plane. So the path stays good while its ends ride on platforms.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hull {
    corners: [Vec2; MOST_CORNERS],
    count: usize,
}

impl Hull {
    pub fn over(ground: &mut Ground, from: &Spot, to: &Spot, foot: &Search) -> Self {
        let mut hull = Self::default();
        let way = level(to.position - from.position);
        let (along, length) = (way.unit_or_zero(), way.norm());
        if length < CLEARANCE * foot.leg {
            return hull;
        }
        let (start, end) = (Vec2::new(0.0, from.position.y), Vec2::new(length, to.position.y));
        let (half, margin) = (foot.half_length, CLEARANCE * foot.leg);
        let top = start.y.max(end.y) + foot.step_height.max(0.25 * foot.leg);
        let nose = foot.nose * (to.rotation * Vec3::NEG_Z).dot(along);
        let (behind, ahead) = (half - nose.min(0.0), half + nose.max(0.0));
        ground.cut(from.position, along, Vec2::new(-behind, start.y.min(end.y)), Vec2::new(length + ahead, top));
        let tilts = [from, to].map(|spot| gradient(spot.rotation * Vec3::Y, along));

        // Gift wrapping. Each peak stands for two places of the foot: with its toe at the peak, and with its heel.
        let mut last = start;
        while hull.count < MOST_CORNERS {
            let (mut next, onward) = (end, Vec3::from((end - last).extend(0.0)).unit_or_zero().truncate());
            ground.slice.corners(-0.95 * behind, length + 0.95 * ahead, top, |peak, _| {
                let tilt = mix(tilts[0], tilts[1], (peak.x / length).clamp(0.0, 1.0));
                for reach in [-ahead - margin, behind + margin] {
                    let place = peak + Vec2::new(reach, reach * tilt);
                    let corner = place.with_x(place.x.max(0.0).min(length));
                    let beyond = corner.x > last.x || (hull.count == 0 && corner.y > last.y);
                    let stands_out = onward.perp_dot(corner - last) > LEAST_PEAK * foot.leg;
                    if (place.x - corner.x).abs() < margin
                        && beyond
                        && stands_out
                        && (next - last).perp_dot(corner - last) > 0.0
                    {
                        next = corner;
                    }
                }
            });
            if next == end {
                break;
            }
            hull.corners[hull.count] = Vec2::new(next.x / length, next.y - mix(start.y, end.y, next.x / length));
            (hull.count, last) = (hull.count + 1, next);
        }
        hull
    }

    /// The edges of the path between two points.
    pub fn edges(&self, from: Vec3, to: Vec3) -> impl Iterator<Item = [Vec3; 2]> {
        let corner = move |corner: &Vec2| from + (to - from) * corner.x + Vec3::Y * corner.y;
        let mut last = from;
        (0..=self.count).map(move |index| {
            let next = self.corners[..self.count].get(index).map_or(to, corner);
            [core::mem::replace(&mut last, next), next]
        })
    }

    pub fn length(&self, from: Vec3, to: Vec3) -> f32 {
        self.edges(from, to).map(|[a, b]| (b - a).norm()).sum()
    }

    /// The point at a distance along the path, so that a foot rises at a riser no faster than it goes forwards.
    pub fn point(&self, from: Vec3, to: Vec3, mut distance: f32) -> Vec3 {
        for [a, b] in self.edges(from, to) {
            let length = (b - a).norm();
            if distance < length {
                return a + (b - a) * (distance / length).max(0.0);
            }
            distance -= length;
        }
        to
    }
}
