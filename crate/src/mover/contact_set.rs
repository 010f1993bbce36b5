//! What a query found, as two types that say how much of it can be trusted.
//!
//! [`Planes`] never overstate the room, so they can prove a position free anywhere within their reach. But a plane
//! that was taken at an edge understates it once the capsule has slid along. [`Contacts`] are planes that are known
//! to be exact at one position, which is what it takes to tell ground. Both borrow the mover, so neither outlives a
//! change to the capsule or the next query.

use glam::Vec3;

use super::capsule::CapsuleMover;
use super::tolerances::{CONTACT_GAP, SLOP};
use crate::collision::contacts::ContactPlane;
use crate::math::{Measure, max};

/// How far, in metres, a plane may understate the gap and still count as exact. It bounds hovering and jitter.
const MAX_PLANE_ERROR: f32 = 1e-4;
/// A plane that is nearer than another by less than this, in metres, is the same point seen from another triangle.
const SAME_POINT: f32 = 1e-6;

/// The planes of one query.
#[derive(Clone, Copy)]
pub(crate) struct Planes<'m> {
    pub all: &'m [ContactPlane],
    /// Where the capsule was for the query.
    pub queried_at: Vec3,
    reach: f32,
    radius: f32,
}

impl<'m> Planes<'m> {
    #[inline(always)]
    pub(super) fn new(all: &'m [ContactPlane], (queried_at, reach): (Vec3, f32), radius: f32) -> Self {
        Self { all, queried_at, reach, radius }
    }

    /// How much farther than `position` they reach.
    #[inline]
    pub(super) fn reach_beyond(self, position: Vec3) -> f32 {
        self.reach - position.apart(self.queried_at)
    }

    #[inline]
    pub(super) fn were_collected_at(self, position: Vec3) -> bool {
        self.queried_at == position && self.reach >= 0.0
    }

    /// Whether none of them is passed by more than `slop`.
    #[inline(always)]
    pub(super) fn allow(self, position: Vec3, slop: f32) -> bool {
        self.all.iter().all(|plane| plane.gap(position) >= -slop)
    }

    /// Whether a plane still gives the true gap at `position`. Sliding a distance `s` past an edge opens a gap of
    /// about `s² / 2r`, which the plane misses.
    #[inline]
    pub(super) fn is_exact(self, plane: &ContactPlane, position: Vec3) -> bool {
        let moved = position - self.queried_at;
        let along = moved.dot(plane.normal);
        let sideways = moved.length_squared() - along * along;
        let allowed = 2.0 * self.radius * MAX_PLANE_ERROR;
        sideways <= allowed || sideways <= allowed + max(plane.margin, 0.0) * plane.margin
    }

    /// Whether they tell what the capsule is in contact with at `position`.
    #[inline]
    pub(super) fn are_exact_at(self, position: Vec3) -> bool {
        self.reach_beyond(position) >= CONTACT_GAP
            && self.touching(position).all(|plane| self.is_exact(plane, position))
    }

    /// How far a plane's face goes on every side of its contact at `position`.
    #[inline]
    pub(super) fn margin_at(self, plane: &ContactPlane, position: Vec3) -> f32 {
        plane.margin - position.apart(self.queried_at)
    }

    #[inline]
    pub fn touching(self, position: Vec3) -> impl Iterator<Item = &'m ContactPlane> {
        self.all.iter().filter(move |plane| plane.gap(position) <= CONTACT_GAP)
    }

    /// Whether a plane is of an edge that lies flush with, or behind, something nearer: a seam, and no feature of
    /// the surface. Leaving these out is what removes ghost collisions, within a mesh and between colliders.
    pub fn is_internal_edge(self, edge: &ContactPlane) -> bool {
        let at = self.queried_at;
        let hides = |other: &ContactPlane| {
            other.gap(at) < edge.gap(at) - SAME_POINT && other.normal.dot(edge.point - other.point) < SLOP
        };
        edge.on_edge() && self.all.iter().any(hides)
    }
}

/// What the capsule touches at one position.
pub(crate) struct Contacts<'m, 'a> {
    /// For rays, which leave the planes as they are.
    pub(super) mover: &'m mut CapsuleMover<'a>,
    pub(super) position: Vec3,
}

impl<'m, 'a> Contacts<'m, 'a> {
    /// For an algorithm that has just checked the planes at `position`.
    #[inline(always)]
    pub(super) fn new(mover: &'m mut CapsuleMover<'a>, position: Vec3) -> Self {
        Self { mover, position }
    }

    #[inline(always)]
    pub fn mover(&self) -> &CapsuleMover<'a> {
        self.mover
    }

    #[inline(always)]
    pub fn position(&self) -> Vec3 {
        self.position
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = &ContactPlane> {
        self.mover.planes().touching(self.position)
    }

    /// The same without internal edges.
    pub fn features(&self) -> impl Iterator<Item = &ContactPlane> {
        self.iter().filter(|plane| !self.mover.planes().is_internal_edge(plane))
    }

    /// After a cast only the plane that was hit has been checked. This checks them all, or an edge that the capsule
    /// has slid past could count as its ground.
    pub fn refreshed(self) -> Self {
        self.mover.ensure_contacts(self.position)
    }
}
