//! How far a capsule is from everything but the surfaces that it slides on.

use std::cell::Cell;

use glam::Vec3;
use wide::f32x4;

use super::candidates::Candidates;
use super::collider::PlacedCollider;
use super::contacts::{CapsuleQuery, FLUSH};
use super::store::Group;
use crate::geometry::lanes::each_lane;
use crate::geometry::mesh::Mesh;
use crate::geometry::shape::Form;
use crate::math::min;

/// A plane that a capsule stays before: its normal, and its height along that over the capsule's place.
pub(crate) type CullPlane = (Vec3, f32);

impl Candidates<'_> {
    /// At most the gap to the nearest fixed collider, and at most the query's reach. What lies wholly behind one of
    /// the cull planes does not count.
    pub fn clearance(&mut self, query: &CapsuleQuery, culls: &[CullPlane]) -> f32 {
        let (collision, mut query) = (self.collision, *query);
        let (centre, half_extents) = query.bounds();
        collision.slots_in(Group::Fixed, centre, half_extents, &mut self.buffers.slots);
        for placed in self.buffers.slots.iter().filter_map(|&slot| collision.at(slot)) {
            query.reach = match &*placed.shape.form {
                _ if query.reach <= 0.0 => break,
                _ if !placed.blocks(self.mask) => continue,
                Form::Mesh(mesh) => min(query.reach, gap_to_mesh(&query, placed, mesh, culls)),
                Form::Round { .. } => {
                    query.round_contact(placed).map_or(query.reach, |plane| plane.gap(query.position))
                }
            };
        }
        query.reach
    }
}

fn gap_to_mesh(query: &CapsuleQuery, placed: &PlacedCollider, mesh: &Mesh, culls: &[CullPlane]) -> f32 {
    let segment = query.segment(placed);
    let nearest = Cell::new(segment.reach.as_array()[0]);
    mesh.tree.packets(
        |node| {
            segment.apart_squared(node.min, node.max).simd_le(f32x4::splat(nearest.get() * nearest.get())).to_bitmask()
        },
        |index| {
            let packet = &mesh.packets[index];
            let distances = packet.least_distance(&segment);
            let mut lanes = distances.simd_lt(f32x4::splat(nearest.get())).to_bitmask();
            for &(normal, height) in culls {
                if lanes != 0 {
                    let normal = placed.vector_to_shape(normal) * placed.scale;
                    lanes &= !packet.behind(&segment, normal, (height + FLUSH) / placed.scale);
                }
            }
            each_lane(lanes).for_each(|lane| nearest.set(min(nearest.get(), distances.as_array()[lane])));
        },
    );
    nearest.get() * placed.scale - query.radius
}
