//! The tolerances that several algorithms share. One that serves a single algorithm stands beside it.

/// The gap kept round a capsule, in metres. Rounding and every tolerance below come out of it.
pub(crate) const SKIN: f32 = 0.005;

/// The skin of a capsule with this bare radius. A small one's shrinks with it, as far as the tolerances allow, so that
/// it fits through its own doors.
#[inline(always)]
pub(crate) fn skin(radius: f32) -> f32 {
    /// The radius, in metres, from which the skin is whole.
    const WHOLE_FROM: f32 = 0.15;
    if radius >= WHOLE_FROM { SKIN } else { crate::math::max(SKIN * radius / WHOLE_FROM, 1.5 * CONTACT_GAP) }
}

/// How far, in metres, a wall may enter the skin. Without it, rounding would let a flush ceiling stop a walk.
pub(crate) const SLOP: f32 = 1e-4;
/// A position that is this far, in metres, inside the skin still counts as free. It is over `SLOP`, or a position
/// that the solver has just given could be refused.
pub(super) const FREE_SLOP: f32 = 2.0 * SLOP;
/// Anything nearer than this, in metres, is in contact.
pub(crate) const CONTACT_GAP: f32 = 1e-3;
/// The error, in metres, of a height that is measured between two contacts. Without it a step or a drop of exactly
/// the limit would fail half the time.
pub(crate) const HEIGHT_ERROR: f32 = 2.0 * CONTACT_GAP;
/// How far a query reaches, in metres, beyond the move that it must cover. It spares a second query after a small
/// correction.
pub(super) const QUERY_MARGIN: f32 = 0.02;
/// A blocked move shorter than this, in metres, is rounding, and would creep or shiver.
pub(super) const MIN_MOVE: f32 = 3e-5;
/// Two normals whose cosine is over this are the same surface, met on two triangles.
pub(crate) const SAME_NORMAL: f32 = 0.9999;
/// A surface opposes a move if the cosine between the move and the way into it is over this. A wall that is
/// merely brushed starts no step up and no stop.
pub(crate) const OPPOSING: f32 = 0.02;
/// A direction whose cosine with the capsule's axis is within this of zero is across the axis. The normal of a contact
/// on the capsule's side is exactly so, and rounding would else choose which end is the lower.
pub(crate) const SIDE_ON: f32 = 1e-3;
/// The most queries that one solve makes. Each from a better position roughly squares the error, so these are plenty.
pub(super) const MAX_ITERATIONS: usize = 6;
