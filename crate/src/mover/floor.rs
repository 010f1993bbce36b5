//! The one ray by which the `separation` and `rigid-body` movers find the floor.

use glam::Vec3;

use super::ground::Ground;
use super::sweep::Sweep;

/// Walkable ground under the middle of a capsule.
#[derive(Clone, Copy)]
pub(crate) struct Floor {
    /// How far the capsule can drop before it rests on the floor's plane.
    pub gap: f32,
    pub ground: Ground,
}

impl Sweep<'_> {
    /// Casts from the capsule's centre for walkable ground no farther than `reach` under it. Characters are not in
    /// the scene, so the ray cannot hit the capsule itself.
    pub fn floor(&mut self, place: Vec3, reach: f32) -> Option<Floor> {
        let lift = self.axis.dot(self.up).abs() / 2.0;
        let start = self.origin + (self.foot(place) + self.up * lift).as_dvec3();
        // A ball rests `radius / cos(slope)` over the point under it, so the steepest slope sets the ray's length.
        let length = lift + self.radius / self.limits.level + reach;
        let hit = self.near.raycast(start, -self.up * length);
        self.trace.queries += 1;
        if self.trace.on {
            let end = start - (self.up * length * hit.map_or(1.0, |hit| hit.0)).as_dvec3();
            self.trace.probes.push((start, end, hit.is_some()));
        }
        let (share, normal, owner) = hit.filter(|hit| self.walkable(hit.1))?;
        let gap = share * length - lift - self.radius / normal.dot(self.up);
        let ground = Ground { normal, contact: normal, point: self.foot(-normal * self.radius), owner, brink: false };
        (gap <= reach).then_some(Floor { gap, ground })
    }
}
