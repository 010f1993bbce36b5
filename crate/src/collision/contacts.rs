//! The nearest points between a capsule and one collider's primitives, as planes that the capsule must stay before.

use glam::{DVec3, Vec3};

use super::candidates::list_packets;
use super::collider::PlacedCollider;
use crate::geometry::lanes::{Segment, each_lane};
use crate::geometry::mesh::Mesh;
use crate::geometry::round;
use crate::math::{Measure, max};

/// A triangle that rises less than this, in metres, over a face's plane is hidden by that face.
pub(super) const FLUSH: f32 = 2e-5;
/// Nearer than this, in metres, the direction from an edge to the axis is rounding noise.
const ON_AXIS: f32 = 1e-5;
/// Set in an owner that is a character's index rather than a collider's slot.
pub(crate) const CHARACTER: u32 = 1 << 31;

/// One primitive near the capsule.
///
/// The distance between convex shapes is a convex function of their offset, so `gap` never overstates the room:
/// wherever it is positive, and all along a move between two such places, the capsule is clear of the primitive.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactPlane {
    /// From the primitive towards the capsule.
    pub normal: Vec3,
    pub offset: f32,
    /// The nearest point of the primitive.
    pub point: Vec3,
    /// How far the point can slide before the plane stops being exact. Negative on an edge or a corner.
    pub margin: f32,
    /// The normal of the face that the point is on, or zero if that has no area.
    pub face: Vec3,
    pub owner: u32,
    /// Which of a mesh's triangles it is.
    pub triangle: u32,
}

impl ContactPlane {
    /// The room left with the capsule at `position`.
    #[inline(always)]
    pub fn gap(&self, position: Vec3) -> f32 {
        self.normal.dot(position) + self.offset
    }

    #[inline(always)]
    pub fn on_edge(&self) -> bool {
        self.margin < 0.0
    }
}

/// A capsule, and how far round it to look. Contact planes are measured from `origin`.
#[derive(Clone, Copy)]
pub(crate) struct CapsuleQuery {
    pub origin: DVec3,
    /// The centre of the capsule's first sphere.
    pub position: Vec3,
    /// From there to the centre of the other.
    pub axis: Vec3,
    pub radius: f32,
    pub reach: f32,
}

impl CapsuleQuery {
    #[inline(always)]
    pub fn start(&self) -> DVec3 {
        self.origin + self.position.as_dvec3()
    }

    /// The centre and half extents of the box round all that it reaches.
    #[inline(always)]
    pub fn bounds(&self) -> (DVec3, Vec3) {
        (self.start() + (self.axis * 0.5).as_dvec3(), self.axis.abs() * 0.5 + (self.radius + self.reach))
    }

    #[inline(always)]
    pub fn segment(&self, placed: &PlacedCollider) -> Segment {
        placed.segment(self.start(), self.axis, self.radius + self.reach)
    }

    /// The contact plane of a round collider, if it is within reach.
    pub fn round_contact(&self, placed: &PlacedCollider) -> Option<ContactPlane> {
        let (start, run, radius) = placed.round(self.start())?;
        let (mine, its) = round::nearest(self.axis, start, run);
        let gap = mine.apart(its) - radius - self.radius;
        let normal = (mine - its).unit().unwrap_or(Vec3::Y);
        (gap <= self.reach).then(|| ContactPlane {
            normal,
            offset: gap - normal.dot(self.position),
            point: self.position + mine - normal * (gap + self.radius),
            margin: 0.0,
            face: normal,
            owner: placed.slot(),
            triangle: 0,
        })
    }

    /// Adds the contact plane of a box that is within reach, once for each face that meets at the contact. Tells whether
    /// that is all. It is not for another shape, nor for a box whose triangles must serve: the capsule's axis is in it,
    /// or it is one-way, and a face other than the nearest may bear the capsule.
    #[inline(always)]
    pub fn cuboid_contacts(&self, placed: &PlacedCollider, planes: &mut Vec<ContactPlane>) -> bool {
        let Some(cuboid) = placed.cuboid(self.start()) else { return false };
        let reach = (self.radius + self.reach) * placed.shrink;
        let Some(nearest) = cuboid.nearest(placed.vector_to_shape(self.axis), reach) else { return true };
        if nearest.distance <= ON_AXIS || placed.options.one_way {
            return false;
        }
        let (margin, scale) = (nearest.margin(), placed.scale);
        let point = self.position + placed.direction_to_world(nearest.point) * scale;
        let away = placed.direction_to_world(nearest.offset / nearest.distance);
        for (face, triangle) in nearest.faces() {
            let face = placed.direction_to_world(face);
            let (normal, margin) = margin.map_or((away, -1.0), |margin| (face, margin * scale));
            let offset = nearest.distance * scale - self.radius - normal.dot(self.position);
            planes.push(ContactPlane { normal, offset, point, margin, face, owner: placed.slot(), triangle });
        }
        true
    }

    /// Adds a contact plane for each triangle within reach. `leaves` are those that may be, if that is known, and
    /// `packets` is a list to work in.
    ///
    /// Faces come first, and hide the triangles that lie behind their planes. That spares most edge tests, and
    /// leaves no inner edge to bump on.
    #[inline(never)]
    pub fn mesh_contacts(
        &self,
        placed: &PlacedCollider,
        mesh: &Mesh,
        leaves: Option<&[u32]>,
        packets: &mut Vec<u32>,
        planes: &mut Vec<ContactPlane>,
    ) {
        let segment = &self.segment(placed);
        list_packets(placed, segment, leaves, packets);
        let (scale, owner) = (placed.scale, placed.slot());
        let mut covers = [(Vec3::ZERO, 0.0); 3];
        let (mut covering, mut waiting) = (0, 0);
        for entry in 0..packets.len() {
            let index = packets[entry] as usize;
            let packet = &mesh.packets[index];
            let Some(faces) = packet.faces(segment, packet.near(segment) & mesh.lanes(index)) else { continue };
            for lane in each_lane(faces.inside) {
                let (normal, distance, point) =
                    (faces.normal.lane(lane), faces.distance.as_array()[lane], faces.point.lane(lane));
                if covering < covers.len() && distance > 0.0 && !placed.options.one_way {
                    covers[covering] = (normal, normal.dot(point) + FLUSH / scale);
                    covering += 1;
                }
                let normal = placed.direction_to_world(normal);
                planes.push(ContactPlane {
                    normal,
                    offset: distance * scale - self.radius - normal.dot(self.position),
                    point: self.position + placed.direction_to_world(point) * scale,
                    margin: max(faces.margin.as_array()[lane] * scale, 0.0),
                    face: normal,
                    owner,
                    triangle: (4 * index + lane) as u32,
                });
            }
            packets[waiting] = (index as u32) << 4 | (faces.near & !faces.inside);
            waiting += usize::from(faces.near != faces.inside);
        }
        for &entry in &packets[..waiting] {
            let packet = &mesh.packets[entry as usize >> 4];
            let lanes = covers[..covering]
                .iter()
                .fold(entry & 15, |lanes, cover| lanes & !packet.behind(segment, cover.0, cover.1));
            if lanes == 0 {
                continue;
            }
            let edges = packet.edges(segment);
            for lane in each_lane(lanes & edges.distance.simd_le(segment.reach).to_bitmask()) {
                let (distance, offset, face) =
                    (edges.distance.as_array()[lane], edges.offset.lane(lane), packet.normal.lane(lane));
                // A solid's faces know their outside; a loose triangle faces whatever looks at it.
                let face = if !mesh.solid && face.dot(offset) < 0.0 { -face } else { face };
                let normal = if distance > ON_AXIS { offset / distance } else { face.unit().unwrap_or(Vec3::Y) };
                let normal = placed.direction_to_world(normal);
                planes.push(ContactPlane {
                    normal,
                    offset: distance * scale - self.radius - normal.dot(self.position),
                    point: self.position + placed.direction_to_world(edges.point.lane(lane)) * scale,
                    margin: -1.0,
                    face: placed.direction_to_world(face),
                    owner,
                    triangle: 4 * (entry >> 4) + lane as u32,
                });
            }
        }
    }
}
