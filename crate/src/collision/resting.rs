//! Where a capsule comes to rest on open ground, if it touches one face there and nothing else. That is less work than
//! finding its contacts.

use glam::Vec3;

use super::candidates::{Candidates, list_packets};
use super::collider::PlacedCollider;
use super::contacts::{CapsuleQuery, FLUSH};
use crate::geometry::cuboid::Cuboid;
use crate::geometry::lanes::Segment;
use crate::geometry::mesh::Mesh;
use crate::geometry::shape::Form;
use crate::math::max;

/// A capsule that has gone on along the plane of its floor. The query's position is that of its lower sphere.
pub(crate) struct RestQuery {
    /// It reaches as far as counts as a contact.
    pub capsule: CapsuleQuery,
    pub up: Vec3,
    /// The normal and the slot of that floor.
    pub normal: Vec3,
    pub owner: u32,
    /// How far up or down another face of the floor may take it.
    pub leeway: f32,
}

/// The face that a capsule rests on.
#[derive(Clone, Copy)]
pub(crate) struct Rest {
    /// How far along up it must move to do so.
    pub rise: f32,
    pub normal: Vec3,
    /// How far the face goes on every side of the contact.
    pub margin: f32,
}

impl Candidates<'_> {
    #[inline]
    pub fn find_rest(&mut self, query: &RestQuery) -> Option<Rest> {
        let wide = CapsuleQuery { reach: query.capsule.reach + query.leeway, ..query.capsule };
        // How far the other colliders that are within reach rise over the old floor's plane.
        let (mut rest, mut others) = (None, f32::NEG_INFINITY);
        self.each(
            &wide,
            #[inline(always)]
            |placed, leaves, packets| match (placed.cuboid(wide.start()), &*placed.shape.form) {
                _ if others > FLUSH => {}
                (Some(cuboid), _) => match beside_cuboid(query, &wide, placed, cuboid) {
                    Some((rise, Some(margin))) if placed.slot() == query.owner && rise.abs() <= FLUSH => {
                        rest = Some(Rest { rise: 0.0, normal: query.normal, margin });
                    }
                    Some((rise, _)) => others = max(others, rise),
                    None => {}
                },
                (_, Form::Mesh(mesh)) if placed.slot() == query.owner => {
                    rest = rest_on_mesh(query, &wide, placed, mesh, leaves, packets);
                }
                (_, Form::Mesh(mesh)) => {
                    others = max(others, beside_mesh(query, &wide, placed, mesh, leaves, packets));
                }
                (_, Form::Round { .. }) if wide.round_contact(placed).is_some() => others = f32::INFINITY,
                _ => {}
            },
        );
        let is_level = |rest: &Rest| rest.rise >= -FLUSH && rest.normal == query.normal;
        rest.filter(|rest| others == f32::NEG_INFINITY || (others <= FLUSH && is_level(rest)))
    }
}

/// For a box within reach, how far it rises over the floor's plane, and the margin of its nearest face.
#[inline(always)]
fn beside_cuboid(
    query: &RestQuery,
    wide: &CapsuleQuery,
    placed: &PlacedCollider,
    cuboid: Cuboid,
) -> Option<(f32, Option<f32>)> {
    let scale = placed.scale;
    let nearest = cuboid.nearest(placed.vector_to_shape(wide.axis), (wide.radius + wide.reach) * placed.shrink)?;
    let rise = cuboid.extent(placed.vector_to_shape(query.normal)) * scale * scale + wide.radius;
    Some((rise, nearest.margin().map(|margin| margin * scale)))
}

/// How far a mesh rises over the floor's plane within reach: by nothing, by too much, or not there at all.
#[inline(never)]
fn beside_mesh(
    query: &RestQuery,
    wide: &CapsuleQuery,
    placed: &PlacedCollider,
    mesh: &Mesh,
    leaves: Option<&[u32]>,
    packets: &mut Vec<u32>,
) -> f32 {
    let segment = &wide.segment(placed);
    list_packets(placed, segment, leaves, packets);
    let normal = placed.vector_to_shape(query.normal) * placed.scale;
    match () {
        () if packets.is_empty() => f32::NEG_INFINITY,
        () if meets_over_plane(mesh, packets, segment, normal, (FLUSH - wide.radius) * placed.shrink) => f32::INFINITY,
        () => 0.0,
    }
}

/// A face of a mesh that bears the capsule, unless anything else of the mesh then touches it.
#[inline(never)]
fn rest_on_mesh(
    query: &RestQuery,
    wide: &CapsuleQuery,
    placed: &PlacedCollider,
    mesh: &Mesh,
    leaves: Option<&[u32]>,
    packets: &mut Vec<u32>,
) -> Option<Rest> {
    let (mut segment, scale, shrink) = (wide.segment(placed), placed.scale, placed.shrink);
    list_packets(placed, &segment, leaves, packets);
    let (up, radius) = (placed.vector_to_shape(query.up) * scale, wide.radius * shrink);
    let (packet, (lane, rise, margin)) = packets.iter().find_map(
        #[inline(always)]
        |&index| {
            let packet = &mesh.packets[index as usize];
            Some((packet, packet.bearing(&segment, up, radius, query.leeway * shrink)?))
        },
    )?;
    let normal = packet.normal.lane(lane);
    let normal = if normal.dot(up) < 0.0 { -normal } else { normal };
    segment.shift(up * rise, radius + query.capsule.reach * shrink);
    (!meets_over_plane(mesh, packets, &segment, normal, FLUSH * shrink - radius)).then(|| Rest {
        rise: rise * scale,
        normal: placed.direction_to_world(normal),
        margin: margin * scale,
    })
}

/// Whether a segment reaches any triangle that rises over a plane, whose `offset` is from its start.
#[inline(always)]
fn meets_over_plane(mesh: &Mesh, packets: &[u32], segment: &Segment, normal: Vec3, offset: f32) -> bool {
    for &index in packets {
        let packet = &mesh.packets[index as usize];
        let rising = !packet.behind(segment, normal, offset) & 15;
        if rising != 0 && packet.meets(segment, rising) {
            return true;
        }
    }
    false
}
