//! The plane solver: the nearest point to a target that lies in every one of a set of half-spaces.
//!
//! Sliding a move and clipping a velocity are both this problem.

use glam::Vec3;

use crate::math::{max, min};

/// A plane that is passed by less than this, in metres, holds. It keeps rounding from waking a plane's twin.
const ROUNDING: f32 = 4e-6;
/// Below this squared sine two planes are parallel, and have no line in common.
const PARALLEL: f32 = 1e-9;

/// The half-space where `normal · point + offset` is not negative.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfSpace {
    pub normal: Vec3,
    pub offset: f32,
}

impl HalfSpace {
    #[inline(always)]
    pub fn distance(&self, point: Vec3) -> f32 {
        self.normal.dot(point) + self.offset
    }
}

/// Exact for any number of planes, and `None` if they leave no room.
///
/// When a plane rejects the best point so far, the new best point lies on that plane. That takes the problem down
/// a dimension, to a plane and then to a line, among the planes that came before.
pub(crate) fn nearest(target: Vec3, planes: &[HalfSpace]) -> Option<Vec3> {
    let mut best = target;
    for (count, plane) in planes.iter().enumerate() {
        if plane.distance(best) < -ROUNDING {
            best = on_plane(target, plane, &planes[..count])?;
        }
    }
    Some(best)
}

fn on_plane(target: Vec3, plane: &HalfSpace, others: &[HalfSpace]) -> Option<Vec3> {
    let start = target - plane.normal * plane.distance(target);
    let mut best = start;
    for (count, other) in others.iter().enumerate() {
        if other.distance(best) >= -ROUNDING {
            continue;
        }
        let line = plane.normal.cross(other.normal);
        let sine_squared = line.length_squared();
        if sine_squared >= PARALLEL {
            let point = start - line.cross(plane.normal) * (other.distance(start) / sine_squared);
            best = on_line(point, line / sine_squared.sqrt(), &others[..count])?;
        } else if plane.normal.dot(other.normal) < 0.0 {
            return None;
        }
    }
    Some(best)
}

fn on_line(point: Vec3, direction: Vec3, planes: &[HalfSpace]) -> Option<Vec3> {
    let (mut low, mut high) = (f32::NEG_INFINITY, f32::INFINITY);
    for plane in planes {
        let (distance, rate) = (plane.distance(point) + ROUNDING, plane.normal.dot(direction));
        if rate * rate < PARALLEL {
            if distance < -ROUNDING {
                return None;
            }
        } else if rate > 0.0 {
            low = max(low, -distance / rate);
        } else {
            high = min(high, -distance / rate);
        }
    }
    (low <= high).then(|| point + direction * min(max(0.0, low), high))
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use glam::{DMat3, DVec3};
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{seeded, vector};

    /// Tries the nearest point on every set of up to three planes, in f64.
    fn brute_force(target: DVec3, planes: &[HalfSpace], slack: f64) -> Option<DVec3> {
        let exact: Vec<_> = planes.iter().map(|plane| (plane.normal.as_dvec3(), f64::from(plane.offset))).collect();
        let meet = |[a, b, c]: [(DVec3, f64); 3]| {
            DMat3::from_cols(a.0, b.0, c.0).transpose().inverse() * -DVec3::new(a.1, b.1, c.1)
        };
        let mut candidates = vec![target];
        for (i, &a) in exact.iter().enumerate() {
            candidates.push(target - a.0 * (a.0.dot(target) + a.1));
            for (j, &b) in exact[..i].iter().enumerate() {
                candidates.push(meet([a, b, (a.0.cross(b.0), -a.0.cross(b.0).dot(target))]));
                candidates.extend(exact[..j].iter().map(|&c| meet([a, b, c])));
            }
        }
        candidates.retain(|point| exact.iter().all(|plane| plane.0.dot(*point) + plane.1 >= -slack));
        candidates.into_iter().min_by(|a, b| a.distance(target).total_cmp(&b.distance(target)))
    }

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn agrees_with_brute_force(target in vector(1.0), planes in prop::collection::vec((vector(1.0), -0.1f32..0.4), 0..9)) {
            let planes: Vec<_> = planes.into_iter().map(|(normal, offset)| HalfSpace { normal: normal.normalize(), offset }).collect();
            match (nearest(target, &planes), brute_force(target.as_dvec3(), &planes, 1e-6)) {
                (Some(fast), Some(slow)) => prop_assert!(fast.as_dvec3().distance(slow) < 1e-3 * (1.0 + slow.length_squared())),
                (fast, slow) => prop_assert_eq!(fast.is_some(), slow.is_some()),
            }
        }
    }
}
