//! One character's view of the scene during a step: the primitives near it, found once and reused.

use glam::{DVec3, Vec3};

use super::collider::Placed;
use super::store::{Group, Scene};
use super::touch::{Look, Touch};
use crate::geometry::lanes::{Segment, each_lane};
use crate::geometry::shape::Form;
use crate::math::Measure;

/// How much farther than it must, in metres, a list reaches, so that it lasts for several steps.
const SPARE: f32 = 0.45;
/// The longest list that a character keeps. Denser geometry is searched anew at each look.
const CAPACITY: usize = 96;

/// The fixed geometry within a box. It affects speed only: a look gives the same touches with any list.
#[derive(Clone, Debug)]
pub(crate) struct NearList {
    centre: DVec3,
    half_extents: Vec3,
    revision: u64,
    len: usize,
    /// For each collider, its slot with the number of its twigs in the top ten bits, and then those twigs.
    entries: [u32; CAPACITY],
}

impl Default for NearList {
    fn default() -> Self {
        Self { centre: DVec3::ZERO, half_extents: Vec3::NEG_ONE, revision: 0, len: 0, entries: [0; CAPACITY] }
    }
}

/// Memory that every character on a thread shares, so that a warm step allocates nothing.
#[derive(Clone)]
pub(crate) struct Buffers {
    pub slots: Vec<u32>,
    packets: Vec<u32>,
}

impl Default for Buffers {
    fn default() -> Self {
        Self { slots: roomy(), packets: roomy() }
    }
}

/// A list that only very dense geometry will make grow.
pub(crate) fn roomy<T>() -> Vec<T> {
    Vec::with_capacity(256)
}

/// Which colliders count.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Among {
    All,
    /// All but the moving colliders from this slot on that have moved in this step.
    SettledBefore(u32),
    /// One moving collider.
    Only(u32),
    Fixed,
}

pub(crate) struct Nearby<'a> {
    pub scene: &'a Scene,
    pub list: &'a mut NearList,
    pub buffers: &'a mut Buffers,
    pub mask: u32,
    pub among: Among,
    /// Which way the character is going, so that a new list can lean that way.
    pub heading: Vec3,
}

impl Nearby<'_> {
    /// Whether a collider can block the character.
    #[inline]
    pub fn admits(&self, placed: &Placed) -> bool {
        placed.blocks(self.mask)
            && match self.among {
                Among::All => true,
                Among::SettledBefore(slot) => placed.slot() < slot || !placed.moved(),
                Among::Only(slot) => placed.slot() == slot,
                Among::Fixed => !placed.kinematic,
            }
    }

    /// Adds a touch for everything within a look's reach, and tells whether any of that may be one-way.
    #[inline]
    pub fn touch(&mut self, look: &Look, touches: &mut Vec<Touch>) -> bool {
        let mut one_way = false;
        self.each(look, |placed, segment, packets| {
            one_way |= placed.options.one_way;
            match &*placed.shape.form {
                Form::Mesh(mesh) => look.touch_mesh(placed, mesh, segment, packets, touches),
                Form::Round { .. } => touches.extend(look.round_touch(placed)),
            }
        });
        one_way
    }

    /// The first surface on the way from `start` to `start + run`: the share of the way, its normal and its slot.
    pub fn ray(&mut self, start: DVec3, run: Vec3) -> Option<(f32, Vec3, u32)> {
        /// Widens a ray's box, in metres, so that one along a seam finds both sides.
        const WIDTH: f32 = 1e-3;
        let mut first: Option<(f32, Vec3, u32)> = None;
        let look = Look { origin: start, place: Vec3::ZERO, axis: run, radius: 0.0, reach: WIDTH };
        self.each(&look, |placed, segment, packets| {
            let packets = packets.iter().map(|&packet| packet as usize);
            let Some((share, normal)) = super::casts::pierce(placed, start, run, segment, packets) else { return };
            let passes = placed.options.one_way && placed.direction_to_world(Vec3::Y).dot(run) > -0.5 * run.norm();
            if !passes && first.is_none_or(|first| share < first.0) {
                first = Some((share, normal, placed.slot()));
            }
        });
        first
    }

    /// Visits each collider near a look, in a fixed order, with its packets that are.
    #[inline(always)]
    fn each(&mut self, look: &Look, mut visit: impl FnMut(&Placed, &Segment, &mut [u32])) {
        let scene = self.scene;
        let (centre, half_extents) = look.bounds();
        let listed = self.list.revision == scene.revision
            && ((centre - self.list.centre).as_vec3().abs() + half_extents).cmple(self.list.half_extents).all();
        if !listed {
            self.gather(centre, half_extents);
        }

        // The list serves the fixed colliders, unless it overflowed; the rest are searched for.
        let overflowed = self.list.len > CAPACITY;
        let listed = if overflowed { 0 } else { self.list.len };
        let mut searches = [overflowed.then_some(Group::Fixed), scene.has(Group::Moving).then_some(Group::Moving)]
            .into_iter()
            .flatten();
        let (mut entry, mut found) = (0, 0);
        self.buffers.slots.clear();
        loop {
            let (slot, twigs) = if entry < listed {
                let first = entry + 1;
                let header = self.list.entries[entry];
                entry = first + (header >> 22) as usize;
                (header & 0x3f_ffff, Some(first..entry))
            } else if let Some(&slot) = self.buffers.slots.get(found) {
                found += 1;
                (slot, None)
            } else if let Some(group) = searches.next() {
                scene.slots_in(group, centre, half_extents, &mut self.buffers.slots);
                found = 0;
                continue;
            } else {
                return;
            };
            let Some(placed) = scene.at(slot).filter(|placed| self.admits(placed)) else { continue };
            let segment = look.segment(placed);
            let packets = &mut self.buffers.packets;
            packets.clear();
            if let Form::Mesh(mesh) = &*placed.shape.form {
                match twigs {
                    Some(twigs) => {
                        for &twig in &self.list.entries[twigs] {
                            let node = &mesh.tree.nodes[twig as usize];
                            each_lane(segment.reaches(node.min, node.max))
                                .for_each(|lane| packets.push(4 * twig + lane as u32));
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
        let (scene, list) = (self.scene, &mut *self.list);
        list.centre = centre + (self.heading.unit_or_zero() * (0.7 * SPARE)).as_dvec3();
        list.half_extents = half_extents + SPARE;
        list.revision = scene.revision;
        list.len = 0;
        scene.slots_in(Group::Fixed, list.centre, list.half_extents, &mut self.buffers.slots);
        for placed in self.buffers.slots.iter().filter_map(|&slot| scene.at(slot)) {
            let header = list.len;
            list.len += 1;
            if let Form::Mesh(mesh) = &*placed.shape.form {
                let region = placed.region(list.centre, list.half_extents);
                mesh.tree.twigs(
                    |node| region.reaches(node.min, node.max),
                    |twig, _| {
                        list.entries[list.len.min(CAPACITY - 1)] = twig;
                        list.len += 1;
                    },
                );
                if list.len == header + 1 {
                    list.len = header;
                    continue;
                }
            }
            if list.len > CAPACITY {
                return;
            }
            list.entries[header] = ((list.len - header - 1) as u32) << 22 | placed.slot();
        }
    }
}

#[inline(never)]
pub(super) fn search_mesh(placed: &Placed, segment: &Segment, packets: &mut Vec<u32>) {
    if let Form::Mesh(mesh) = &*placed.shape.form {
        mesh.tree.packets(|node| segment.reaches(node.min, node.max), |packet| packets.push(packet as u32));
    }
}
