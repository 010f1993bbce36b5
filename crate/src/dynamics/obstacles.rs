//! The colliders near an island that its bodies cannot move.

use glam::{DVec3, Vec3};
use parry3d::shape::{SharedShape, TriMeshFlags};

use super::convex_cache::Shapes;
use super::rigid_body::Body;
use crate::collision::CollisionWorld;
use crate::collision::collider::{ONE_WAY_DEPTH, PlacedCollider};
use crate::math::Pose;

pub(super) struct Obstacle<'a> {
    pub placed: &'a PlacedCollider,
    pub shape: SharedShape,
    /// Where the shape is when the step begins.
    pub pose: Pose,
    /// The one body that a patch of triangles was cut for. A convex collider is whole, and meets them all.
    pub only: Option<usize>,
}

/// In an order that does not depend on the collision world's history. Colliders that `passes` accepts are left out.
pub(super) fn near<'a>(
    collision: &'a CollisionWorld,
    shapes: &mut Shapes,
    bodies: &[Body],
    passes: &dyn Fn(&PlacedCollider) -> bool,
    dt: f32,
) -> Vec<Obstacle<'a>> {
    let mut pairs = Vec::new();
    for (index, body) in bodies.iter().enumerate() {
        let (centre, half_extents) = body.reach(dt);
        collision.solids_in(centre, half_extents, body.mask, &mut |placed| {
            if !passes(placed) && placed.swept_meets(centre, half_extents) {
                pairs.push((placed.rank(), placed.slot(), index));
            }
        });
    }
    pairs.sort_unstable();

    let mut obstacles = Vec::new();
    for pairs in pairs.chunk_by(|a, b| a.0 == b.0) {
        let Some(placed) = collision.at(pairs[0].1) else { continue };
        let convex = shapes.convex(&placed.shape, placed.scale);
        match convex.filter(|_| !placed.options.one_way || placed.round(DVec3::ZERO).is_some()) {
            Some(convex) => obstacles.push(Obstacle { placed, shape: convex.shape, pose: placed.previous, only: None }),
            None => obstacles.extend(pairs.iter().filter_map(|&(.., index)| patch(placed, &bodies[index], index, dt))),
        }
    }
    obstacles
}

/// The triangles of a collider that one body can reach.
fn patch<'a>(placed: &'a PlacedCollider, body: &Body, index: usize, dt: f32) -> Option<Obstacle<'a>> {
    let (centre, half_extents) = body.reach(dt);
    // The triangles are found where the collider has gone, so the body is taken along to look for them.
    let carried = placed.displacement_at(centre);
    let pose = parry3d::math::Pose::from_parts((body.pose.position - centre).as_vec3(), body.pose.rotation);
    let open = placed.direction_to_world(Vec3::Y);
    let mut corners = Vec::new();
    placed.triangles_in(centre + carried.as_dvec3(), half_extents + carried.abs(), &mut |[a, b, c]| {
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { return };
        let top = normal * normal.dot(open).signum();
        let above = || {
            let lowest = body.shape.as_support_map().map(|shape| shape.support_point(&pose, -top));
            top.dot(open) > 0.1 && lowest.is_some_and(|lowest| top.dot(lowest - a) > -ONE_WAY_DEPTH)
        };
        if !placed.options.one_way || above() {
            corners.extend([a, b, c]);
        }
    });
    let indices = (0..corners.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    let shape = SharedShape::trimesh_with_flags(corners, indices, TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED).ok()?;
    let unturned = placed.previous.rotation * placed.pose.rotation.conjugate();
    Some(Obstacle { placed, shape, pose: Pose::new(centre, unturned.normalize()), only: Some(index) })
}
