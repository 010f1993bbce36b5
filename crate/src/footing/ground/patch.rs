//! A copy of the triangles round a character, which serves its feet's many small queries for some steps. It changes
//! only the last bits of their answers.

use super::lane::Lane;
use crate::collision::changes::Changes;
use crate::collision::{CollisionWorld, Group};
use crate::footing::prefetch::prefetch;
use crate::footing::vectors::Vec3;
use crate::geometry::bounds::bounds;
use crate::geometry::lanes::{Vec3x4, each_lane};
use crate::geometry::shape::Form;
use crate::geometry::tree::Node;
use crate::slots::ColliderId;
use core::cell::Cell;
use glam::DVec3;
use wide::f32x4;

/// Denser geometry is searched anew at each query.
const CAPACITY: usize = 160;
/// The share of a triangle's size by which a ray may miss it, so that none slips between two.
const SEAM: f32 = 1e-5;
/// Metres that boxes are widened by, for the same reason.
const SLACK: f32 = 1e-3;

#[derive(Clone, Copy, Debug)]
pub(super) struct Triangle {
    pub corners: [Vec3; 3],
    pub collider: ColliderId,
}

/// Positions are along the world's axes, from `centre`.
#[derive(Debug, Default)]
pub(crate) struct Patch {
    pub(super) centre: DVec3,
    half_extents: Vec3,
    mask: u32,
    /// Whether all the fixed geometry in its box is in it. It has no room for much, or for round shapes.
    is_whole: bool,
    pub(super) has_conveyors: bool,
    /// Whether a moving collider is in its box, once that has been asked in this step.
    has_movers: Option<bool>,
    /// The sum of its colliders' ids, and whether they may have changed unnoticed.
    digest: u64,
    is_doubted: bool,
    pub(super) lane: Lane,
    /// A tree of two levels: the boxes of the triangles, four to a node, and those of the nodes.
    leaves: Vec<Node>,
    branches: Vec<Node>,
    triangles: Vec<Triangle>,
}

/// A clone of a cache is an empty one.
impl Clone for Patch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Patch {
    fn forget(&mut self) {
        (self.half_extents, self.lane) = (Vec3::ZERO, Lane::default());
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(&*self.branches);
    }

    /// A restore may change the layers of fixed colliders, and tells nobody.
    pub fn doubt(&mut self) {
        self.is_doubted = true;
    }

    #[inline(always)]
    pub fn begin_step(&mut self, collision: &CollisionWorld) {
        self.has_movers = (!collision.has(Group::Moving)).then_some(false);
        // A pose that is corrected between steps may come after changes that the world has yet to tell of.
        if self.is_doubted || collision.pending_changes() > 0 {
            self.check(collision);
        }
    }

    #[inline(never)]
    fn check(&mut self, collision: &CollisionWorld) {
        let mut digest = self.digest;
        collision.each_in(Group::Fixed, self.centre, self.half_extents.into(), &mut |placed| {
            digest = digest.wrapping_sub(if placed.blocks(self.mask) { !placed.id.to_bits() } else { 0 });
        });
        if digest != 0 {
            self.forget();
        }
        self.notice(&collision.changes(1));
        self.is_doubted = false;
    }

    /// Forgets it if geometry in its box has changed.
    pub fn notice(&mut self, changes: &Changes) {
        if changes.any_in(&bounds(self.centre, self.half_extents.into())) {
            self.forget();
        }
    }

    #[inline(always)]
    pub(super) fn covers(&self, centre: Vec3, half_extents: Vec3, mask: u32) -> bool {
        (centre.abs() + half_extents).is_under(self.half_extents) && mask == self.mask
    }

    /// Whether it holds all that is in its box.
    #[inline(always)]
    pub(super) fn serves(&mut self, collision: &CollisionWorld) -> bool {
        self.is_whole && !self.has_movers.unwrap_or_else(|| self.find_movers(collision))
    }

    #[inline(never)]
    fn find_movers(&mut self, collision: &CollisionWorld) -> bool {
        let mut found = false;
        collision.each_in(Group::Moving, self.centre, self.half_extents.into(), &mut |_| found = true);
        *self.has_movers.insert(found)
    }

    #[inline(never)]
    pub(super) fn gather(&mut self, collision: &CollisionWorld, centre: DVec3, half_extents: Vec3, mask: u32) {
        (self.centre, self.half_extents, self.mask, self.has_movers) = (centre, half_extents, mask, None);
        self.triangles.clear();
        self.triangles.reserve(CAPACITY);
        (self.digest, self.has_conveyors, self.lane) = (0, false, Lane::default());
        let is_whole = Cell::new(true);
        collision.each_in(Group::Fixed, centre, half_extents.into(), &mut |placed| {
            self.digest = self.digest.wrapping_add(if placed.blocks(mask) { !placed.id.to_bits() } else { 0 });
            self.has_conveyors |= Vec3::from(placed.options.conveyor) != Vec3::ZERO;
            let (true, Form::Mesh(mesh)) = (placed.blocks(mask), &*placed.shape.form) else {
                return is_whole.set(is_whole.get() && !placed.blocks(mask));
            };
            let (region, from) =
                (placed.region(centre, half_extents.into()), placed.segment(centre, glam::Vec3::ZERO, 0.0));
            let axes = glam::Vec3::AXES.map(|axis| Vec3::from(placed.direction_to_world(axis) * placed.scale));
            let reaches = |node: &Node| if is_whole.get() { region.reaches(node.min, node.max) } else { 0 };
            mesh.tree.packets(reaches, |index| {
                let packet = &mesh.packets[index];
                for lane in each_lane(packet.near(&region) & mesh.lanes(index)) {
                    if self.triangles.len() == CAPACITY {
                        return is_whole.set(false);
                    }
                    let mut corners = [Vec3::ZERO; 3];
                    for (corner, &own) in corners.iter_mut().zip(&packet.corners) {
                        let own = from.relative(own).lane(lane);
                        *corner = axes[0] * own.x + axes[1] * own.y + axes[2] * own.z;
                    }
                    self.triangles.push(Triangle { corners, collider: placed.id });
                }
            });
        });
        self.is_whole = is_whole.get();
        let Self { triangles, leaves, branches, .. } = self;
        let count = if self.is_whole { triangles.len() } else { 0 };
        let mut boxes = [[Vec3::MAX, Vec3::MIN]; CAPACITY];
        for (bounds, &Triangle { corners: [a, b, c], .. }) in boxes.iter_mut().zip(&*triangles) {
            *bounds = [a.min(b).min(c), a.max(b).max(c)];
        }
        pack(&mut boxes, count, leaves, CAPACITY / 4);
        pack(&mut boxes, leaves.len(), branches, CAPACITY.div_ceil(16));
    }

    /// Visits the triangles whose boxes meet a box, and the plane through its centre that has a normal, unless that
    /// is zero.
    #[inline(never)]
    pub(super) fn each(&self, centre: Vec3, half_extents: Vec3, normal: Vec3, visit: &mut dyn FnMut(&Triangle)) {
        let splat = |vector: Vec3| Vec3x4::splat(vector.into());
        let (low, high, across) = (splat(centre - half_extents), splat(centre + half_extents), splat(normal.abs()));
        let (normal, offset) = (splat(normal), f32x4::splat(2.0 * centre.dot(normal)));
        for (branch, node) in self.branches.iter().enumerate() {
            for leaf in each_lane(meets(node, &low, &high)).map(|lane| 4 * branch + lane) {
                let node = &self.leaves[leaf];
                let reach = (node.max - node.min).dot(across) + f32x4::splat(2.0 * SLACK);
                let is_cut = ((node.min + node.max).dot(normal) - offset).abs().simd_le(reach);
                for lane in each_lane(meets(node, &low, &high) & is_cut.to_bitmask()) {
                    visit(&self.triangles[4 * leaf + lane]);
                }
            }
        }
    }

    /// The first triangle on the way from `start` to `start + run`: the share of the way, and a normal of any length.
    pub(super) fn pierce(&self, start: Vec3, run: Vec3) -> Option<(f32, Vec3)> {
        let (mut first, mut normal) = (1.0, None);
        self.each(
            start + run * 0.5,
            run.abs() * 0.5 + Vec3::splat(SLACK),
            Vec3::ZERO,
            &mut |&Triangle { corners: [a, b, c], .. }| {
                let (face, spin) = ((b - a).cross(c - a), (start - a).cross(run));
                let scale = -1.0 / face.dot(run);
                let (share, u, v) =
                    ((start - a).dot(face) * scale, (c - a).dot(spin) * scale, (a - b).dot(spin) * scale);
                if (u >= -SEAM) & (v >= -SEAM) & (u + v <= 1.0 + SEAM) & (share >= 0.0) & (share <= first) {
                    (first, normal) = (share, Some(face * scale));
                }
            },
        );
        Some((first, normal?))
    }
}

/// The lanes of a node that meet a box.
#[inline(always)]
fn meets(Node { min, max }: &Node, low: &Vec3x4, high: &Vec3x4) -> u32 {
    let from_below = min.x.simd_le(high.x) & min.y.simd_le(high.y) & min.z.simd_le(high.z);
    (from_below & low.x.simd_le(max.x) & low.y.simd_le(max.y) & low.z.simd_le(max.z)).to_bitmask()
}

/// Makes nodes of the first `count` boxes, and leaves the box of each node in their place.
#[inline(never)]
fn pack(boxes: &mut [[Vec3; 2]], count: usize, nodes: &mut Vec<Node>, room: usize) {
    nodes.clear();
    nodes.reserve(room);
    for node in 0..count.div_ceil(4) {
        let mut take = |lane: usize| core::mem::replace(&mut boxes[4 * node + lane], [Vec3::MAX, Vec3::MIN]);
        let [a, b, c, d] = [take(0), take(1), take(2), take(3)];
        nodes.push(Node {
            min: Vec3::transpose([a[0], b[0], c[0], d[0]]),
            max: Vec3::transpose([a[1], b[1], c[1], d[1]]),
        });
        boxes[node] = [a[0].min(b[0]).min(c[0].min(d[0])), a[1].max(b[1]).max(c[1].max(d[1]))];
    }
}
