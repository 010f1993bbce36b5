//! What a game casts or tests for overlaps. Its cast hits at once what it starts inside. The camera and the feet want
//! to leave an overlap, and so cast without this.

use glam::{DVec3, Quat, Vec3};
use parry3d::math::Pose;
use parry3d::query::ClosestPoints;
use parry3d::query::details::closest_points_support_map_support_map;
use parry3d::shape::{Capsule, SupportMap, Triangle};

use super::casts::{self, Hull};
use super::collider::PlacedCollider;
use super::query::{Hit, Ray};
use super::scene::{Region, Scene};
use crate::error::{self, Result};
use crate::geometry::bounds::bounds;
use crate::geometry::shape::{Form, Shape};
use crate::math::max;
use crate::slots::ColliderId;

/// A shallower overlap, in metres, is a touch. A cast that starts where another ended can still slide or leave.
const TOUCH: f32 = 1e-3;

/// A turned shape about its own origin.
pub(crate) enum QueryShape<'a> {
    Point,
    Capsule { half_axis: Vec3, radius: f32 },
    Hull(Core<'a>),
}

impl<'a> QueryShape<'a> {
    pub fn new(shape: &'a Shape, rotation: Quat) -> Result<Self> {
        let rotation = error::rotation("rotation", rotation)?;
        Ok(match *shape.form {
            Form::Round { half_height, radius } => {
                Self::Capsule { half_axis: rotation * Vec3::Y * half_height, radius }
            }
            Form::Mesh(ref mesh) => {
                let middle = rotation * mesh.triangles().flatten().sum::<Vec3>() / (3 * mesh.count) as f32;
                Self::Hull(Core { hull: Hull(mesh, rotation), middle })
            }
        })
    }

    /// Of several things that it starts inside, it hits the one in the lowest slot.
    #[inline(never)]
    pub fn cast(&self, scene: &dyn Scene, ray: &Ray) -> Option<Hit> {
        let mut first: Option<ColliderId> = None;
        self.each_overlap(scene, ray.origin, ray.mask, &mut |id| {
            first = first.filter(|first| first.0.index() < id.0.index()).or(Some(id));
        });
        let (point, normal) = (ray.origin, -ray.direction);
        match (first, self) {
            (Some(collider), _) => {
                Some(Hit { distance: 0.0, point, normal, surface_normal: normal, collider, triangle: None })
            }
            (_, Self::Point) => casts::cast_ray(scene, ray),
            (_, &Self::Capsule { half_axis, radius }) => casts::cast_capsule(scene, ray, half_axis, radius),
            (_, Self::Hull(core)) => casts::cast_hull(scene, ray, &core.hull, core),
        }
    }

    /// Visits what it is more than `TOUCH` inside, with its origin at a place. The order depends on history.
    #[inline(never)]
    pub fn each_overlap(&self, scene: &dyn Scene, at: DVec3, mask: u32, found: &mut dyn FnMut(ColliderId)) {
        let region = Region::Box(bounds(at, Vec3::splat(self.size())));
        scene.visit(mask, &region, &mut |placed| {
            if self.overlaps(placed, at) {
                found(placed.id);
            }
        });
    }

    /// The radius of a ball round its origin that holds it.
    fn size(&self) -> f32 {
        match self {
            Self::Point => 0.0,
            Self::Capsule { half_axis, radius } => half_axis.length() + radius,
            Self::Hull(core) => core.hull.size(),
        }
    }

    fn overlaps(&self, placed: &PlacedCollider, at: DVec3) -> bool {
        match self {
            Self::Point => is_deep_in(placed, at),
            &Self::Capsule { half_axis, radius } => {
                placed.overlaps(at - half_axis.as_dvec3(), half_axis * 2.0, max(radius - TOUCH, radius / 2.0))
                    || (!placed.is_solid() && placed.contains(at))
            }
            Self::Hull(core) => {
                let mut overlaps = is_deep_in(placed, at + core.middle.as_dvec3());
                match placed.round(at) {
                    Some((start, run, radius)) => overlaps |= core.meets(&Capsule::new(start, start + run, radius)),
                    None => placed.triangles_in(at, Vec3::splat(self.size()), &mut |[a, b, c]| {
                        overlaps = overlaps || core.meets(&Triangle::new(a, b, c));
                    }),
                }
                overlaps
            }
        }
    }
}

/// Whether a point is inside a collider, and not just on its surface. A mesh that blocks has no inside.
fn is_deep_in(placed: &PlacedCollider, point: DVec3) -> bool {
    let hollow = placed.is_solid() && matches!(&*placed.shape.form, Form::Mesh(mesh) if !mesh.solid);
    let round_it = [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [axis * TOUCH, axis * -TOUCH]);
    !hollow && round_it.into_iter().all(|offset| placed.contains(point + offset.as_dvec3()))
}

/// A hull less `TOUCH` along each of its own axes, or nearly.
pub(crate) struct Core<'a> {
    hull: Hull<'a>,
    middle: Vec3,
}

impl Core<'_> {
    fn meets(&self, other: &dyn SupportMap) -> bool {
        let closest = closest_points_support_map_support_map(&Pose::IDENTITY, other, self as &dyn SupportMap, 0.0);
        matches!(closest, ClosestPoints::Intersecting)
    }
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
