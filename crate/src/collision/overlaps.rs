//! What lies in a box or meets a capsule, for the feet, rigid bodies and sensors. None of it allocates.

use glam::{DVec3, Vec3};

use super::collider::PlacedCollider;
use super::contacts::CapsuleQuery;
use super::store::{CollisionWorld, Group};
use crate::geometry::kernel::Packet;
use crate::geometry::lanes::{Segment, each_lane};
use crate::geometry::shape::Form;
use crate::geometry::solids::cuboid_face;
#[cfg(feature = "scenario")]
use crate::slots::ColliderId;

impl CollisionWorld {
    /// Visits the solid colliders whose boxes meet a box. The order depends on the collision world's history.
    pub fn solids_in(&self, centre: DVec3, half_extents: Vec3, mask: u32, found: &mut dyn FnMut(&PlacedCollider)) {
        for group in [Group::Fixed, Group::Moving] {
            self.each_in(group, centre, half_extents, &mut |placed| {
                if placed.blocks(mask) {
                    found(placed);
                }
            });
        }
    }

    /// Visits the triangles near a box, measured from its centre.
    #[cfg(feature = "scenario")]
    pub fn triangles_in(
        &self,
        centre: DVec3,
        half_extents: Vec3,
        mask: u32,
        mut each: impl FnMut(ColliderId, [Vec3; 3]),
    ) {
        self.solids_in(centre, half_extents, mask, &mut |placed| {
            placed.triangles_in(centre, half_extents, &mut |corners| each(placed.id, corners));
        });
    }

    /// Visits the convex pieces near a box, measured from its centre, as a triangle and a radius round it.
    pub fn pieces_in(
        &self,
        centre: DVec3,
        half_extents: Vec3,
        mask: u32,
        each: &mut dyn FnMut(&PlacedCollider, [Vec3; 3], f32),
    ) {
        self.solids_in(centre, half_extents, mask, &mut |placed| match placed.round(centre) {
            Some((start, run, radius)) => each(placed, [start, start + run, start + run], radius),
            None => placed.triangles_in(centre, half_extents, &mut |corners| each(placed, corners, 0.0)),
        });
    }
}

/// A triangle's corners along the world's axes, measured from a segment's start.
pub(super) fn corners(placed: &PlacedCollider, packet: &Packet, lane: usize, from: &Segment) -> [Vec3; 3] {
    packet.corners.map(|corner| placed.direction_to_world(from.relative(corner).lane(lane)) * placed.scale)
}

impl PlacedCollider {
    /// Visits its triangles near a box, measured from the box's centre.
    pub fn triangles_in(&self, centre: DVec3, half_extents: Vec3, each: &mut dyn FnMut([Vec3; 3])) {
        let Form::Mesh(mesh) = &*self.shape.form else { return };
        let (region, from_centre) = (self.region(centre, half_extents), self.segment(centre, Vec3::ZERO, 0.0));
        mesh.tree.packets(
            |node| region.reaches(node.min, node.max),
            |index| {
                for lane in each_lane(mesh.packets[index].near(&region) & mesh.lanes(index)) {
                    each(corners(self, &mesh.packets[index], lane, &from_centre));
                }
            },
        );
    }

    /// The corners of the flat face that has this triangle, measured from a point. A triangle repeats its last.
    pub fn outline(&self, index: usize, from: DVec3) -> Option<[Vec3; 4]> {
        let Form::Mesh(mesh) = &*self.shape.form else { return None };
        let [a, b, c] = mesh.packets.get(index / 4)?.triangle(index % 4);
        let mut corners = self.shape.half_extents.map_or([a, b, c, c], |half| cuboid_face(half, index));
        let from = self.point_to_shape(from);
        for corner in &mut corners {
            *corner = self.direction_to_world((corner.as_dvec3() - from).as_vec3()) * self.scale;
        }
        Some(corners)
    }

    /// Whether a capsule meets it, or is inside it.
    pub fn overlaps(&self, start: DVec3, axis: Vec3, radius: f32) -> bool {
        if let Some(cuboid) = self.cuboid(start) {
            return cuboid.nearest(self.vector_to_shape(axis), radius * self.shrink).is_some();
        }
        let query = CapsuleQuery { origin: start, position: Vec3::ZERO, axis, radius, reach: 0.0 };
        let Form::Mesh(mesh) = &*self.shape.form else { return query.round_contact(self).is_some() };
        let segment = query.segment(self);
        let mut meets = self.encloses(start, axis);
        mesh.tree.packets(
            |node| segment.reaches(node.min, node.max),
            |index| meets |= mesh.packets[index].meets(&segment, 15),
        );
        meets
    }
}
