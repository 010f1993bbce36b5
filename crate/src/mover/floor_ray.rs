//! The one ray by which the `separation` and `rigid-body` movers find the floor.

use glam::Vec3;

use super::capsule::{CapsuleMover, is_walkable_collider};
use super::ground::Ground;

/// Walkable ground under the middle of a capsule.
#[derive(Clone, Copy)]
pub(crate) struct Floor {
    /// How far the capsule can drop before it rests on the floor's plane.
    pub gap: f32,
    pub ground: Ground,
}

/// Casts from the capsule's centre for walkable ground no farther than `reach` under it. Characters are not
/// colliders, so the ray cannot hit the capsule itself.
pub(crate) fn find_floor(mover: &mut CapsuleMover, position: Vec3, reach: f32) -> Option<Floor> {
    let (up, radius) = (mover.up, mover.radius());
    let lift = mover.axis().dot(up).abs() / 2.0;
    let start = mover.to_world(mover.lower_sphere(position) + up * lift);
    // A ball rests `radius / cos(slope)` over the point under it, so the steepest slope sets the ray's length.
    let length = lift + radius / mover.limits.min_ground_dot + reach;
    let hit = mover.candidates.raycast(start, -up * length);
    mover.trace.count_queries(1);
    if mover.trace.is_on() {
        let end = start - (up * length * hit.map_or(1.0, |hit| hit.0)).as_dvec3();
        mover.trace.probes.push((start, end, hit.is_some()));
    }
    let (share, normal, owner) =
        hit.filter(|hit| mover.is_walkable(hit.1) && is_walkable_collider(mover.world(), hit.2))?;
    let gap = share * length - lift - radius / normal.dot(up);
    let point = mover.lower_sphere(-normal * radius);
    let ground = Ground { normal, contact_normal: normal, point, owner, on_ledge: false };
    (gap <= reach).then_some(Floor { gap, ground })
}
