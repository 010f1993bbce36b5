//! Whether a point is inside a collider, for the purposes that give a closed mesh an inside: sensors and one-way
//! surfaces. To the mover a mesh is only its triangles, so that a character can stand in a closed room.

use glam::{DVec3, Vec3};

use super::collider::PlacedCollider;
use crate::geometry::lanes::{Segment, each_lane};
use crate::geometry::mesh::Mesh;
use crate::geometry::shape::Form;
use crate::geometry::swept_box::SweptBox;

/// Each is cast both ways. They are a little off the axes, along which the edges of most meshes run.
const RAYS: [Vec3; 3] = [Vec3::new(0.031, 1.0, 0.047), Vec3::new(1.0, 0.023, -0.059), Vec3::new(0.041, -0.037, 1.0)];
/// How far over a surface, in metres, its outside is looked for.
const JUST_OVER: f32 = 1e-3;

impl PlacedCollider {
    pub fn contains(&self, point: DVec3) -> bool {
        match &*self.shape.form {
            Form::Mesh(mesh) if !mesh.solid => surrounds(mesh, self.point_to_shape(point)),
            _ => self.encloses(point, Vec3::ZERO),
        }
    }

    /// Whether a point of its surface has the outside over it, along its own +y. An underside has not.
    pub fn is_top_surface(&self, point: DVec3) -> bool {
        !self.contains(point + (self.direction_to_world(Vec3::Y) * JUST_OVER).as_dvec3())
    }

    /// The same for the middle of one of its triangles. Round shapes have no underside to mistake for a top.
    pub fn is_top_triangle(&self, index: u32) -> bool {
        let middle = |[a, b, c, _]: [Vec3; 4]| self.pose.position + ((a + b + c) / 3.0).as_dvec3();
        self.outline(index as usize, self.pose.position).is_none_or(|corners| self.is_top_surface(middle(corners)))
    }
}

/// Whether rays in six directions all leave the mesh. Exported meshes have split vertices and T-junctions, so their
/// edges cannot tell whether they are closed, and a sheet or a box with no lid lets a ray out.
fn surrounds(mesh: &Mesh, point: DVec3) -> bool {
    let (low, high) = mesh.tree.bounds;
    let within = point.cmpge(low.as_dvec3()).all() && point.cmple(high.as_dvec3()).all();
    let length = (high - low).element_sum();
    within && RAYS.into_iter().all(|ray| leaves(mesh, point, ray * length) && leaves(mesh, point, -ray * length))
}

/// Whether a ray's exits and entries do not cancel. That holds whichever way the faces are wound, and where parts overlap.
fn leaves(mesh: &Mesh, start: DVec3, run: Vec3) -> bool {
    let (segment, path) = (Segment::new(start, run, 0.0), SweptBox::new(start, run, Vec3::ZERO));
    let mut winding = 0;
    mesh.tree.packets(
        |node| path.meets(node, 1.0),
        |index| {
            let packet = &mesh.packets[index];
            for lane in each_lane(packet.pierced(&segment).0 & mesh.lanes(index)) {
                winding += if packet.normal.lane(lane).dot(run) > 0.0 { 1 } else { -1 };
            }
        },
    );
    winding != 0
}
