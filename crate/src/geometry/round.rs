//! Spheres and capsules, which are a segment and a radius.

use glam::Vec3;

use crate::math::{flatten, max, min};

/// The nearest points of the segment from the origin to `axis`, and of the one from `start` to `start + edge`.
pub(crate) fn nearest(axis: Vec3, start: Vec3, edge: Vec3) -> (Vec3, Vec3) {
    let share = |over: f32, under: f32| if under > 1e-12 { min(max(over / under, 0.0), 1.0) } else { 0.0 };
    let (axis_squared, edge_squared, skew) = (axis.length_squared(), edge.length_squared(), axis.dot(edge));
    let (on_axis, on_edge) = (axis.dot(start), edge.dot(start));
    let along_axis = share(on_axis * edge_squared - skew * on_edge, axis_squared * edge_squared - skew * skew);
    let along_edge = share(skew * along_axis - on_edge, edge_squared);
    (axis * share(on_axis + skew * along_edge, axis_squared), start + edge * along_edge)
}

/// How far a ray goes before it meets an upright capsule about the origin. One that starts inside meets nothing.
pub(crate) fn cast_ray(origin: Vec3, direction: Vec3, half_height: f32, radius: f32) -> Option<f32> {
    let enter = |from: Vec3, way: Vec3| {
        let speed = way.length_squared();
        let closest = -from.dot(way) / speed;
        let inside = radius * radius - (from + way * closest).length_squared();
        Some(closest - (inside / speed).sqrt()).filter(|&distance| distance >= 0.0)
    };
    if (origin - Vec3::Y * origin.y.max(-half_height).min(half_height)).length() < radius {
        return None;
    }
    let side = enter(flatten(origin, Vec3::Y), flatten(direction, Vec3::Y))
        .filter(|distance| (origin.y + direction.y * distance).abs() <= half_height);
    let caps = [half_height, -half_height].map(|y| enter(origin - Vec3::Y * y, direction));
    [side, caps[0], caps[1]].into_iter().flatten().reduce(min)
}
