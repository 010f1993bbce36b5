//! One character's view of the collision world during a step: the primitives near it, found once and reused.

use glam::{DVec3, Vec3};
use parry3d::bounding_volume::BoundingVolume;

use super::casts::intersect_segment;
use super::changes::Changes;
use super::collider::{ONE_WAY_CONTACT, PlacedCollider};
use super::contacts::{CapsuleQuery, ContactPlane};
use super::movers::MoverCache;
use super::store::{CollisionWorld, Group};
use crate::geometry::bounds::bounds;
use crate::geometry::lanes::Segment;
use crate::geometry::mesh::Mesh;
use crate::geometry::shape::Form;
use crate::math::Measure;

/// How much farther than it must, in metres, a list reaches, so that it lasts for several steps.
const SPARE: f32 = 0.45;
/// The longest list that a character keeps. Denser geometry is searched anew at each query.
const CAPACITY: usize = 96;
/// Widens a ray's box, in metres, so that one along a seam finds both sides.
pub(super) const RAY_WIDTH: f32 = 1e-3;

/// The fixed geometry within a box. It affects speed only: a query gives the same planes whatever it holds.
#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct CandidateCache {
    centre: DVec3,
    half_extents: Vec3,
    len: usize,
    pub movers: MoverCache,
    /// For each collider, its slot with the number of its leaves in the top ten bits, and then those leaves.
    entries: [u32; CAPACITY],
}

impl Default for CandidateCache {
    fn default() -> Self {
        Self {
            centre: DVec3::ZERO,
            half_extents: Vec3::NEG_ONE,
            len: 0,
            movers: MoverCache::default(),
            entries: [0; CAPACITY],
        }
    }
}

impl CandidateCache {
    /// Empties it if geometry in its box has changed.
    pub fn notice(&mut self, changes: &Changes) {
        if self.half_extents.x >= 0.0 && changes.any_in(&bounds(self.centre, self.half_extents)) {
            self.half_extents = Vec3::NEG_ONE;
        }
    }
}

/// Memory that every character on a thread shares, so that a warm step allocates nothing.
#[derive(Clone)]
pub(crate) struct Buffers {
    pub slots: Vec<u32>,
    /// The slots that a filter names.
    pub listed: Vec<u32>,
    packets: Vec<u32>,
}

impl Default for Buffers {
    fn default() -> Self {
        Self { slots: scratch_list(), listed: scratch_list(), packets: scratch_list() }
    }
}

/// A list that only very dense geometry will make grow.
pub(crate) fn scratch_list<T>() -> Vec<T> {
    Vec::with_capacity(256)
}

/// Which colliders count.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Filter {
    All,
    /// All but those in `Buffers::listed`.
    Except,
    /// Only those.
    Only,
}

pub(crate) struct Candidates<'a> {
    pub collision: &'a CollisionWorld,
    pub cache: &'a mut CandidateCache,
    pub buffers: &'a mut Buffers,
    pub mask: u32,
    pub filter: Filter,
    /// Which way the character is going, so that a new list can lean that way.
    pub heading: Vec3,
}

impl Candidates<'_> {
    /// Whether a collider can block the character.
    #[inline(always)]
    pub fn admits(&self, placed: &PlacedCollider) -> bool {
        placed.blocks(self.mask)
            && match self.filter {
                Filter::All => true,
                Filter::Except => !self.buffers.listed.contains(&placed.slot()),
                Filter::Only => self.buffers.listed.contains(&placed.slot()),
            }
    }

    /// Adds a contact plane for everything within a query's reach, and tells whether any of that may be one-way.
    #[inline]
    pub fn collect_contacts(&mut self, query: &CapsuleQuery, planes: &mut Vec<ContactPlane>) -> bool {
        let mut one_way = false;
        self.each(
            query,
            #[inline(always)]
            |placed, leaves, packets| {
                one_way |= placed.options.one_way;
                if query.cuboid_contacts(placed, planes) {
                    return;
                }
                match &*placed.shape.form {
                    Form::Mesh(mesh) => query.mesh_contacts(placed, mesh, leaves, packets, planes),
                    Form::Round { .. } => planes.extend(query.round_contact(placed)),
                }
            },
        );
        one_way
    }

    /// The first surface on the way from `start` to `start + run`: the share of the way, its normal and its slot.
    pub fn raycast(&mut self, start: DVec3, run: Vec3) -> Option<(f32, Vec3, u32)> {
        let mut first: Option<(f32, Vec3, u32)> = None;
        let query = CapsuleQuery { origin: start, position: Vec3::ZERO, axis: run, radius: 0.0, reach: RAY_WIDTH };
        self.each(
            &query,
            #[inline(always)]
            |placed, leaves, packets| {
                let Some((share, normal)) = pierce(placed, &query, leaves, packets) else { return };
                let passes = placed.options.one_way
                    && (placed.direction_to_world(Vec3::Y).dot(run) > -ONE_WAY_CONTACT * run.norm()
                        || !placed.is_top_surface(start + (run * share).as_dvec3()));
                if !passes && first.is_none_or(|first| share < first.0) {
                    first = Some((share, normal, placed.slot()));
                }
            },
        );
        first
    }

    /// The packets of any one collider that a segment reaches.
    pub(super) fn packets_near(&mut self, placed: &PlacedCollider, segment: &Segment) -> &[u32] {
        list_packets(placed, segment, None, &mut self.buffers.packets);
        &self.buffers.packets
    }

    /// Visits each collider near a query, in a fixed order, with its leaves that are if those are listed, and with a
    /// list to work in.
    #[inline(always)]
    pub(super) fn each(
        &mut self,
        query: &CapsuleQuery,
        mut visit: impl FnMut(&PlacedCollider, Option<&[u32]>, &mut Vec<u32>),
    ) {
        let collision = self.collision;
        let (centre, half_extents) = query.bounds();
        let listed = ((centre - self.cache.centre).as_vec3().abs() + half_extents).cmple(self.cache.half_extents).all();
        if !listed {
            self.gather(centre, half_extents);
        }
        self.buffers.slots.clear();
        if self.cache.len > CAPACITY || collision.has(Group::Moving) {
            self.find_unlisted(centre, half_extents);
        }

        let (listed, mut entry) = (if self.cache.len > CAPACITY { 0 } else { self.cache.len }, 0);
        while entry < listed + self.buffers.slots.len() {
            let (slot, leaves) = if entry < listed {
                let header = self.cache.entries[entry];
                (header & 0x3f_ffff, self.cache.entries.get(entry + 1..entry + 1 + (header >> 22) as usize))
            } else {
                (self.buffers.slots[entry - listed], None)
            };
            entry += 1 + leaves.map_or(0, <[u32]>::len);
            if let Some(placed) = collision.at(slot)
                && self.admits(placed)
            {
                visit(placed, leaves, &mut self.buffers.packets);
            }
        }
    }

    /// Puts the moving colliders near a box in `Buffers::slots`, after the fixed ones if their list has overflowed.
    #[inline(never)]
    fn find_unlisted(&mut self, centre: DVec3, half_extents: Vec3) {
        let (collision, slots, region) = (self.collision, &mut self.buffers.slots, bounds(centre, half_extents));
        if self.cache.len > CAPACITY {
            collision.slots_in(Group::Fixed, centre, half_extents, slots);
        }
        let Some(near) = self.cache.movers.near(collision, &region) else {
            collision.slots_in(Group::Moving, centre, half_extents, &mut self.buffers.packets);
            return slots.extend_from_slice(&self.buffers.packets);
        };
        for &slot in near {
            if collision.at(slot).is_some_and(|placed| placed.swept().intersects(&region)) {
                slots.push(slot);
            }
        }
    }

    #[inline(never)]
    fn gather(&mut self, centre: DVec3, half_extents: Vec3) {
        let (collision, cache) = (self.collision, &mut *self.cache);
        cache.centre = centre + (self.heading.unit_or_zero() * (0.7 * SPARE)).as_dvec3();
        cache.half_extents = half_extents + SPARE;
        cache.len = 0;
        collision.slots_in(Group::Fixed, cache.centre, cache.half_extents, &mut self.buffers.slots);
        for placed in self.buffers.slots.iter().filter_map(|&slot| collision.at(slot)) {
            let header = cache.len;
            cache.len += 1;
            if let Form::Mesh(mesh) = &*placed.shape.form {
                let region = placed.region(cache.centre, cache.half_extents);
                mesh.tree.leaves(
                    |node| region.reaches(node.min, node.max),
                    |leaf, _| {
                        cache.entries[cache.len.min(CAPACITY - 1)] = leaf;
                        cache.len += 1;
                    },
                );
                if cache.len == header + 1 {
                    cache.len = header;
                    continue;
                }
            }
            if cache.len > CAPACITY {
                return;
            }
            cache.entries[header] = ((cache.len - header - 1) as u32) << 22 | placed.slot();
        }
    }
}

/// The share of a query's axis at which that first meets a collider, and the normal there.
#[inline(always)]
fn pierce(
    placed: &PlacedCollider,
    ray: &CapsuleQuery,
    leaves: Option<&[u32]>,
    packets: &mut Vec<u32>,
) -> Option<(f32, Vec3)> {
    if let Some(cuboid) = placed.cuboid(ray.origin) {
        let run = placed.vector_to_shape(ray.axis);
        let (share, axis) = cuboid.pierced(run)?;
        return Some((share, placed.direction_to_world(Vec3::AXES[axis] * -run[axis].signum())));
    }
    let segment = ray.segment(placed);
    list_packets(placed, &segment, leaves, packets);
    let packets = packets.iter().map(|&packet| packet as usize);
    intersect_segment(placed, ray.origin, ray.axis, &segment, packets).map(|(share, normal, _)| (share, normal))
}

/// Lists a collider's packets that a segment reaches: among those of some leaves, or else among all.
#[inline(always)]
pub(super) fn list_packets(placed: &PlacedCollider, segment: &Segment, leaves: Option<&[u32]>, packets: &mut Vec<u32>) {
    packets.clear();
    let Form::Mesh(mesh) = &*placed.shape.form else { return };
    let Some(leaves) = leaves else { return search_mesh(mesh, segment, packets) };
    // With no branch between them, the leaves are fetched from memory side by side.
    for leaves in leaves.chunks(8) {
        let mut reached = 0u32;
        for (at, &leaf) in leaves.iter().enumerate() {
            let node = &mesh.tree.nodes[leaf as usize];
            reached |= segment.reaches(node.min, node.max) << (4 * at);
        }
        while reached != 0 {
            let bit = reached.trailing_zeros();
            packets.push(4 * leaves[bit as usize / 4] + bit % 4);
            reached &= reached - 1;
        }
    }
}

#[inline(never)]
fn search_mesh(mesh: &Mesh, segment: &Segment, packets: &mut Vec<u32>) {
    mesh.tree.packets(|node| segment.reaches(node.min, node.max), |packet| packets.push(packet as u32));
}
