//! How far a capsule is from everything but the surfaces that it slides on.

use std::cell::Cell;

use glam::Vec3;
use wide::f32x4;

use super::candidates::Candidates;
use super::collider::PlacedCollider;
use super::contacts::{CapsuleQuery, FLUSH};
use super::store::Group;
use crate::geometry::cuboid::Cuboid;
use crate::geometry::lanes::each_lane;
use crate::geometry::mesh::Mesh;
use crate::geometry::shape::Form;
use crate::math::{max, min};

/// The search goes on this far, in metres, past the nearest thing yet. Rounding would else let the order of the
/// colliders, which depends on history, choose between two that are as near.
const SPARE: f32 = 0.01;

/// A plane that a capsule stays before: its normal, and its height along that over the capsule's place.
pub(crate) type CullPlane = (Vec3, f32);

impl Candidates<'_> {
    /// At most the gap to the nearest fixed collider, and at most the query's reach. What lies wholly behind one of
    /// the cull planes does not count.
    pub fn clearance(&mut self, query: &CapsuleQuery, culls: &[CullPlane]) -> f32 {
        let (collision, mut query, mut least) = (self.collision, *query, query.reach);
        let (centre, half_extents) = query.bounds();
        collision.each_in(Group::Fixed, centre, half_extents, &mut |placed| {
            let gap = match (placed.cuboid(query.start()), &*placed.shape.form) {
                _ if least <= 0.0 || !placed.blocks(self.mask) => None,
                (Some(cuboid), _) => gap_to_cuboid(&query, placed, cuboid, culls),
                (_, Form::Mesh(mesh)) => gap_to_mesh(&query, placed, mesh, culls),
                (_, Form::Round { .. }) => query.round_contact(placed).map(|plane| plane.gap(query.position)),
            };
            least = min(least, gap.unwrap_or(f32::INFINITY));
            query.reach = min(query.reach, least + SPARE);
        });
        max(least, 0.0)
    }
}

fn gap_to_cuboid(query: &CapsuleQuery, placed: &PlacedCollider, cuboid: Cuboid, culls: &[CullPlane]) -> Option<f32> {
    let scale = placed.scale;
    let hides =
        |&(normal, height): &CullPlane| cuboid.extent(placed.vector_to_shape(normal)) * scale * scale <= height + FLUSH;
    if culls.iter().any(hides) {
        return None;
    }
    let nearest = cuboid.nearest(placed.vector_to_shape(query.axis), (query.radius + query.reach) / scale);
    nearest.map(|nearest| nearest.distance * scale - query.radius)
}

fn gap_to_mesh(query: &CapsuleQuery, placed: &PlacedCollider, mesh: &Mesh, culls: &[CullPlane]) -> Option<f32> {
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
    (nearest.get() < segment.reach.as_array()[0]).then(|| nearest.get() * placed.scale - query.radius)
}
