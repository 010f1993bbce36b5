//! One character's view of the collision world during a step: the primitives near it, found once and reused.

use glam::{DVec3, Vec3};

use super::changes::Changes;
use super::collider::{ONE_WAY_CONTACT, PlacedCollider};
use super::contacts::{CapsuleQuery, ContactPlane};
use super::store::{CollisionWorld, Group};
use crate::geometry::bounds::bounds;
use crate::geometry::lanes::{Segment, each_lane};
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
pub(crate) struct CandidateCache {
    centre: DVec3,
    half_extents: Vec3,
    len: usize,
    /// The centre and half extents of a box in which no moving collider is, for the rest of this slice of a step.
    pub no_movers: Option<(DVec3, Vec3)>,
    /// For each collider, its slot with the number of its leaves in the top ten bits, and then those leaves.
    entries: [u32; CAPACITY],
}

impl Default for CandidateCache {
    fn default() -> Self {
        Self { centre: DVec3::ZERO, half_extents: Vec3::NEG_ONE, len: 0, no_movers: None, entries: [0; CAPACITY] }
    }
}

impl CandidateCache {
    /// Whether the tree of moving colliders must be searched for a box.
    #[inline(always)]
    pub fn may_hold_movers(&self, collision: &CollisionWorld, centre: DVec3, half_extents: Vec3) -> bool {
        let is_within =
            |(middle, half): (DVec3, Vec3)| ((centre - middle).as_vec3().abs() + half_extents).cmple(half).all();
        collision.has(Group::Moving) && !self.no_movers.is_some_and(is_within)
    }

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
    #[inline]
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
        self.each(query, |placed, segment, packets| {
            one_way |= placed.options.one_way;
            match &*placed.shape.form {
                Form::Mesh(mesh) => query.mesh_contacts(placed, mesh, segment, packets, planes),
                Form::Round { .. } => planes.extend(query.round_contact(placed)),
            }
        });
        one_way
    }

    /// The first surface on the way from `start` to `start + run`: the share of the way, its normal and its slot.
    pub fn raycast(&mut self, start: DVec3, run: Vec3) -> Option<(f32, Vec3, u32)> {
        let mut first: Option<(f32, Vec3, u32)> = None;
        let query = CapsuleQuery { origin: start, position: Vec3::ZERO, axis: run, radius: 0.0, reach: RAY_WIDTH };
        self.each(&query, |placed, segment, packets| {
            let packets = packets.iter().map(|&packet| packet as usize);
            let Some((share, normal, _)) = super::casts::intersect_segment(placed, start, run, segment, packets) else {
                return;
            };
            let passes = placed.options.one_way
                && (placed.direction_to_world(Vec3::Y).dot(run) > -ONE_WAY_CONTACT * run.norm()
                    || !placed.is_top_surface(start + (run * share).as_dvec3()));
            if !passes && first.is_none_or(|first| share < first.0) {
                first = Some((share, normal, placed.slot()));
            }
        });
        first
    }

    /// The packets of any one collider that a segment reaches.
    pub(super) fn packets_near(&mut self, placed: &PlacedCollider, segment: &Segment) -> &[u32] {
        self.buffers.packets.clear();
        search_mesh(placed, segment, &mut self.buffers.packets);
        &self.buffers.packets
    }

    /// Visits each collider near a query, in a fixed order, with its packets that are.
    #[inline(always)]
    fn each(&mut self, query: &CapsuleQuery, mut visit: impl FnMut(&PlacedCollider, &Segment, &mut [u32])) {
        let collision = self.collision;
        let (centre, half_extents) = query.bounds();
        let listed = ((centre - self.cache.centre).as_vec3().abs() + half_extents).cmple(self.cache.half_extents).all();
        if !listed {
            self.gather(centre, half_extents);
        }

        // The list serves the fixed colliders, unless it overflowed; the rest are searched for.
        let overflowed = self.cache.len > CAPACITY;
        let listed = if overflowed { 0 } else { self.cache.len };
        let moving = self.cache.may_hold_movers(collision, centre, half_extents);
        let mut searches = [overflowed.then_some(Group::Fixed), moving.then_some(Group::Moving)].into_iter().flatten();
        let (mut entry, mut found) = (0, 0);
        self.buffers.slots.clear();
        loop {
            let (slot, leaves) = if entry < listed {
                let first = entry + 1;
                let header = self.cache.entries[entry];
                entry = first + (header >> 22) as usize;
                (header & 0x3f_ffff, Some(first..entry))
            } else if let Some(&slot) = self.buffers.slots.get(found) {
                found += 1;
                (slot, None)
            } else if let Some(group) = searches.next() {
                collision.slots_in(group, centre, half_extents, &mut self.buffers.slots);
                found = 0;
                continue;
            } else {
                return;
            };
            let Some(placed) = collision.at(slot).filter(|placed| self.admits(placed)) else { continue };
            let segment = query.segment(placed);
            let packets = &mut self.buffers.packets;
            packets.clear();
            if let Form::Mesh(mesh) = &*placed.shape.form {
                match leaves {
                    Some(leaves) => {
                        for &leaf in &self.cache.entries[leaves] {
                            let node = &mesh.tree.nodes[leaf as usize];
                            each_lane(segment.reaches(node.min, node.max))
                                .for_each(|lane| packets.push(4 * leaf + lane as u32));
                        }
                    }
                    None => search_mesh(placed, &segment, packets),
                }
                if packets.is_empty() {
                    continue;
                }
            }
            visit(placed, &segment, packets);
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

#[inline(never)]
pub(super) fn search_mesh(placed: &PlacedCollider, segment: &Segment, packets: &mut Vec<u32>) {
    if let Form::Mesh(mesh) = &*placed.shape.form {
        mesh.tree.packets(|node| segment.reaches(node.min, node.max), |packet| packets.push(packet as u32));
    }
}
