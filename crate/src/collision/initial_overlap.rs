//! The hit of a game's cast that starts inside something. The camera and the feet want to leave an overlap, and so
//! do not ask for it.

use glam::{DVec3, Quat, Vec3};
use parry3d::math::Pose;
use parry3d::query::ClosestPoints;
use parry3d::query::details::closest_points_support_map_support_map;
use parry3d::shape::{Capsule, SupportMap, Triangle};

use super::casts::Hull;
use super::collider::PlacedCollider;
use super::query::{Hit, Ray};
use super::store::CollisionWorld;
use crate::geometry::mesh::Mesh;
use crate::geometry::shape::Form;
use crate::math::max;

/// A shallower overlap, in metres, is a touch. A cast that starts where another ended can still slide or leave.
const TOUCH: f32 = 1e-3;

impl CollisionWorld {
    /// The hit at distance 0 with the first collider, by slot, near the ray's origin that passes `overlaps`.
    fn initial_overlap(&self, ray: &Ray, size: f32, overlaps: &dyn Fn(&PlacedCollider) -> bool) -> Option<Hit> {
        let mut first: Option<(u32, Hit)> = None;
        self.solids_in(ray.origin, Vec3::splat(size), ray.mask, &mut |placed| {
            if first.is_none_or(|(slot, _)| placed.slot() < slot) && overlaps(placed) {
                let normal = -ray.direction;
                let hit = Hit { distance: 0.0, point: ray.origin, normal, surface_normal: normal, collider: placed.id };
                first = Some((placed.slot(), hit));
            }
        });
        first.map(|(_, hit)| hit)
    }

    pub fn ray_starts_inside(&self, ray: &Ray) -> Option<Hit> {
        self.initial_overlap(ray, 0.0, &|placed| is_deep_in(placed, ray.origin))
    }

    pub fn capsule_starts_inside(&self, ray: &Ray, half_axis: Vec3, radius: f32) -> Option<Hit> {
        let (start, core) = (ray.origin - half_axis.as_dvec3(), max(radius - TOUCH, radius / 2.0));
        self.initial_overlap(ray, radius + half_axis.length(), &|placed| placed.overlaps(start, half_axis * 2.0, core))
    }

    pub fn hull_starts_inside(&self, ray: &Ray, mesh: &Mesh, rotation: Quat) -> Option<Hit> {
        let (low, high) = mesh.tree.bounds;
        let size = low.abs().max(high.abs()).length();
        let middle = rotation * mesh.triangles().flatten().sum::<Vec3>() / (3 * mesh.count) as f32;
        let core = Core { hull: Hull(mesh, rotation), middle };
        let meets = |other: &dyn SupportMap| {
            matches!(
                closest_points_support_map_support_map(&Pose::IDENTITY, other, &core as &dyn SupportMap, 0.0),
                ClosestPoints::Intersecting
            )
        };
        self.initial_overlap(ray, size, &|placed| {
            let mut overlaps = is_deep_in(placed, ray.origin + middle.as_dvec3());
            match placed.round(ray.origin) {
                Some((start, run, radius)) => overlaps |= meets(&Capsule::new(start, start + run, radius)),
                None => placed.triangles_in(ray.origin, Vec3::splat(size), &mut |[a, b, c]| {
                    overlaps = overlaps || meets(&Triangle::new(a, b, c));
                }),
            }
            overlaps
        })
    }
}

/// Whether a point is inside a solid, and not just on its surface.
fn is_deep_in(placed: &PlacedCollider, point: DVec3) -> bool {
    let hollow = matches!(&*placed.shape.form, Form::Mesh(mesh) if !mesh.solid);
    let round_it = [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [axis * TOUCH, axis * -TOUCH]);
    !hollow && round_it.into_iter().all(|offset| placed.encloses(point + offset.as_dvec3(), Vec3::ZERO))
}

/// A hull less `TOUCH` along each of its own axes, or nearly.
struct Core<'a> {
    hull: Hull<'a>,
    middle: Vec3,
}

impl SupportMap for Core<'_> {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        let Hull(mesh, rotation) = self.hull;
        let half = (mesh.tree.bounds.1 - mesh.tree.bounds.0) / 2.0;
        let shrink = Vec3::ONE - TOUCH / half.max(Vec3::splat(2.0 * TOUCH));
        let shrunk = |vector: Vec3| rotation * (rotation.conjugate() * vector * shrink);
        self.middle + shrunk(self.hull.local_support_point(shrunk(direction)) - self.middle)
    }
}
