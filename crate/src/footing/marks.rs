//! What a step looked at and decided, as lines for an overlay.

use glam::DVec3;

/// A line in world space.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "scenario"), allow(dead_code, reason = "only the playground draws marks"))]
pub(crate) struct Mark {
    pub kind: MarkKind,
    pub from: DVec3,
    pub to: DVec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MarkKind {
    /// A cast under a foot, to its hit.
    Cast,
    /// One that found nothing.
    Miss,
    /// From where a foot would have landed to the support that it was pulled to.
    WideCast,
    /// A locked foot, heel to toe.
    Plant,
    /// A predicted plant, heel to toe.
    NextPlant,
    /// The centre line of the virtual ground plane, from the last plant to the next.
    Plane,
    /// One edge of the hull that the foot follows.
    Hull,
}
