//! The capsule within one step: what it has seen of the world, and when it must look again.

use glam::{DVec3, Vec3};

use super::planes::Plane;
use super::trace::Trace;
use crate::collision::candidates::{Candidates, Filter, scratch_list};
use crate::collision::collider::{ONE_WAY_DEPTH, PlacedCollider};
use crate::collision::contacts::{CapsuleQuery, ContactPlane};
use crate::math::{Measure, max};

/// The gap kept round a capsule, in metres. Rounding and every tolerance below come out of it.
pub(crate) const SKIN: f32 = 0.005;
/// How far, in metres, a wall may enter the skin. Without it, rounding would let a flush ceiling stop a walk.
pub(crate) const GIVE: f32 = 1e-4;
/// Anything nearer than this, in metres, is in contact.
pub(crate) const TOUCHING: f32 = 1e-3;
/// How far, in metres, a plane may understate the gap before the capsule looks again. It bounds hovering and jitter.
pub(super) const EXACT: f32 = 1e-4;
/// The reach of a look, in metres, beyond the move that it must cover. It spares a second look after a small correction.
pub(super) const GLANCE: f32 = 0.02;
/// Bounds the work of one move. The limits on speed and size keep a character's own moves under it.
const MAX_STRIDES: f32 = 8192.0;

/// What a capsule can walk on and over.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Limits {
    /// The least `normal · up` of walkable ground.
    pub level: f32,
    pub step: f32,
    pub snap: f32,
}

/// Memory shared by every character on a thread.
#[derive(Clone)]
pub(crate) struct Scratch {
    pub touches: Vec<ContactPlane>,
    pub planes: Vec<Plane>,
    /// The planes that part this character from others, which hold for the whole step.
    pub fences: Vec<ContactPlane>,
    pub movers: Vec<u32>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { touches: scratch_list(), planes: scratch_list(), fences: scratch_list(), movers: scratch_list() }
    }
}

/// Places are those of the centre of the capsule's foot sphere, measured from `origin`.
pub(crate) struct Sweep<'a> {
    pub near: Candidates<'a>,
    pub scratch: &'a mut Scratch,
    pub trace: &'a mut Trace,
    pub origin: DVec3,
    /// From the foot sphere's centre to the head's.
    pub axis: Vec3,
    /// With the skin.
    pub radius: f32,
    /// What slopes are judged against. It need not be along `axis`.
    pub up: Vec3,
    pub limits: Limits,
    /// Where the touches were taken, and how far they reach. A negative reach has seen nothing.
    pub seen: (Vec3, f32),
}

impl<'a> Sweep<'a> {
    #[inline(always)]
    pub(super) fn around(&self, place: Vec3, reach: f32) -> CapsuleQuery {
        CapsuleQuery { origin: self.origin, position: place, axis: self.axis, radius: self.radius, reach }
    }

    pub fn look(&mut self, place: Vec3, reach: f32) {
        self.scratch.touches.clear();
        self.look_more(self.around(place, reach));
        self.seen = (place, reach);
        let Scratch { touches, fences, .. } = &mut *self.scratch;
        for fence in fences.iter().filter(|fence| fence.gap(place) <= reach) {
            touches.push(*fence);
        }
    }

    /// Adds to the touches.
    pub(super) fn look_more(&mut self, look: CapsuleQuery) {
        let (collision, touches) = (self.near.collision, &mut self.scratch.touches);
        self.trace.queries += 1;
        if self.near.collect_contacts(&look, touches) {
            touches.retain(|touch| {
                collision.at(touch.owner).filter(|placed| placed.options.one_way).is_none_or(|placed| {
                    let open = placed.direction_to_world(Vec3::Y);
                    touch.normal.dot(open) > 0.5 && touch.face.dot(open) > 0.1 && touch.gap(Vec3::ZERO) > -ONE_WAY_DEPTH
                })
            });
        }
    }

    /// Outdates the touches, after a change to the capsule or to what counts.
    pub fn forget(&mut self) {
        self.seen.1 = -1.0;
    }

    pub fn consider(&mut self, among: Filter) {
        self.near.filter = among;
        self.forget();
    }

    /// How much farther than `place` the touches reach.
    #[inline]
    pub(super) fn sight(&self, place: Vec3) -> f32 {
        self.seen.1 - place.apart(self.seen.0)
    }

    /// Whether a touch's plane still gives the true gap at `place`. Sliding past an edge opens a gap that it misses.
    #[inline]
    pub(super) fn exact(&self, touch: &ContactPlane, place: Vec3) -> bool {
        let moved = place - self.seen.0;
        let along = moved.dot(touch.normal);
        let sideways = moved.length_squared() - along * along;
        let allowed = 2.0 * self.radius * EXACT;
        sideways <= allowed || sideways <= allowed + max(touch.margin, 0.0) * touch.margin
    }

    /// Whether the touches tell what the capsule is in contact with at `place`.
    #[inline]
    pub(super) fn knows(&self, place: Vec3) -> bool {
        self.sight(place) >= TOUCHING && self.touching(place).all(|touch| self.exact(touch, place))
    }

    pub fn feel(&mut self, place: Vec3) {
        if !self.knows(place) {
            self.look(place, GLANCE);
        }
    }

    #[inline]
    pub fn touching(&self, place: Vec3) -> impl Iterator<Item = &ContactPlane> {
        self.scratch.touches.iter().filter(move |touch| touch.gap(place) <= TOUCHING)
    }

    /// Whether an edge lies flush with, or behind, something nearer. Such an edge is a seam, not a feature.
    pub fn covered(&self, edge: &ContactPlane) -> bool {
        /// Nearer by less than this, in metres, is the same point seen from another triangle.
        const SAME: f32 = 1e-6;
        let place = self.seen.0;
        let hides = |other: &ContactPlane| {
            other.gap(place) < edge.gap(place) - SAME && other.normal.dot(edge.point - other.point) < GIVE
        };
        edge.on_edge() && self.scratch.touches.iter().any(hides)
    }

    #[inline]
    pub fn walkable(&self, normal: Vec3) -> bool {
        normal.dot(self.up) >= self.limits.level
    }

    pub fn collider(&self, touch: &ContactPlane) -> Option<&'a PlacedCollider> {
        self.near.collision.at(touch.owner)
    }

    pub fn aligns(&self, touch: &ContactPlane) -> bool {
        self.near.collision.has_aligning() && self.collider(touch).is_some_and(|placed| placed.options.align)
    }

    /// The centre of whichever sphere is lower.
    #[inline]
    pub fn foot(&self, place: Vec3) -> Vec3 {
        if self.axis.dot(self.up) < 0.0 { place + self.axis } else { place }
    }

    /// How many strides a distance takes.
    #[inline]
    pub fn strides(&self, distance: f32) -> u32 {
        crate::math::min(distance / (self.radius / 2.0), MAX_STRIDES) as u32 + 1
    }

    /// The first point on the way from `start` to `start + run`, and its normal.
    pub fn ray(&mut self, start: Vec3, run: Vec3) -> Option<(Vec3, Vec3)> {
        let hit = self
            .near
            .raycast(self.origin + start.as_dvec3(), run)
            .map(|(share, normal, _)| (start + run * share, normal));
        self.trace.queries += 1;
        if self.trace.on {
            let end = hit.map_or(start + run, |hit| hit.0);
            self.trace.probes.push((self.origin + start.as_dvec3(), self.origin + end.as_dvec3(), hit.is_some()));
        }
        hit
    }
}
