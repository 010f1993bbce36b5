//! The rules of walking, each stated once.
//!
//! Three paths apply them, from the cheapest to the most general: a move through known free space
//! (`FreeSpace::substep`), one that meets only floors (`walk::follow_ground`), and one that meets anything
//! (`walk::slide_and_step`).

use glam::Vec3;

use super::tolerances::{HEIGHT_ERROR, MIN_MOVE};
use crate::math::{max, min};

/// In metres, at the ordinary size.
pub(super) const ROLL: f32 = 0.01;
/// A substep whose squared length is off by less than this share is left as it is. Mending it costs a query.
const SPEED_TOLERANCE: f32 = 0.03;

/// What a capsule can walk on and over.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WalkLimits {
    /// The least `normal · up` of walkable ground.
    pub min_ground_dot: f32,
    pub step_height: f32,
    pub snap_distance: f32,
    /// The capsule's radius over the ordinary 0.3 m. Every reach is given for that size and multiplied by this.
    pub scale: f32,
}

impl WalkLimits {
    #[inline(always)]
    pub fn is_walkable(&self, normal: Vec3, up: Vec3) -> bool {
        normal.dot(up) >= self.min_ground_dot
    }

    /// Step height runs from the floor underfoot to the tread.
    #[inline(always)]
    pub(super) fn step_limit(&self, floor: Vec3, up: Vec3) -> StepLimit {
        StepLimit { height: floor.dot(up) + self.step_height }
    }

    /// How far down a walk follows the ground.
    #[inline(always)]
    pub(super) fn snap_reach(&self) -> f32 {
        self.snap_distance + HEIGHT_ERROR
    }

    /// How far up or down open ground is expected to take a substep: enough to follow its rolls, and little enough to
    /// leave most neighbouring triangles untested.
    #[inline(always)]
    pub fn roll(&self) -> f32 {
        min(ROLL * self.scale, self.snap_reach())
    }

    /// The greatest difference of height that a walk bridges, up or down.
    #[inline(always)]
    pub fn vertical_reach(&self) -> f32 {
        max(self.step_height, self.snap_distance)
    }
}

/// The highest tread that a substep may end on, as a height along up.
#[derive(Clone, Copy)]
pub(super) struct StepLimit {
    pub height: f32,
}

impl StepLimit {
    #[inline(always)]
    pub fn allows(self, tread: Vec3, up: Vec3) -> bool {
        tread.dot(up) <= self.height + HEIGHT_ERROR
    }
}

/// The plane that a horizontal move follows, as the height over the move's start.
#[derive(Clone, Copy)]
pub(super) struct Slope {
    /// The height lost for each metre along a horizontal vector.
    pub fall: Vec3,
    /// The height at the start.
    pub lift: f32,
}

impl Slope {
    /// The plane with this normal that is `gap` from the capsule.
    #[inline]
    pub fn new(normal: Vec3, gap: f32, up: Vec3) -> Self {
        /// Keeps the height finite on an upright plane.
        const MIN_UP_DOT: f32 = 1e-3;
        let inverse = 1.0 / max(normal.dot(up), MIN_UP_DOT);
        Self { fall: normal * inverse - up, lift: -gap * inverse }
    }

    #[inline]
    pub fn at(&self, horizontal: Vec3, up: Vec3) -> Vec3 {
        horizontal + up * (self.lift - self.fall.dot(horizontal))
    }
}

/// A blocked substep must end no farther from its goal than it began. In a tight spot of curved contacts the planes
/// can overshoot, and this is what rules out going back and forth.
#[inline]
pub(crate) fn makes_progress(moved: Vec3, wish: Vec3) -> bool {
    let gain = moved.dot(wish) - moved.length_squared() / 2.0;
    gain >= 0.0 || moved.length_squared() < MIN_MOVE * MIN_MOVE || wish == Vec3::ZERO
}

/// Whether a substep that has ended on another slope is still as long as it was meant to be.
#[inline(always)]
pub(crate) fn keeps_speed(moved: Vec3, length_squared: f32) -> bool {
    (moved.length_squared() - length_squared).abs() <= SPEED_TOLERANCE * length_squared
}

/// A walk keeps its heading: the ground only adds height to a horizontal move.
#[inline(always)]
pub(super) fn onto_ground(horizontal: Vec3, normal: Vec3, up: Vec3) -> Vec3 {
    Slope::new(normal, 0.0, up).at(horizontal, up)
}

/// Speed is measured along the surface: shortens a horizontal move so that the way along a slope is as long as it was.
#[inline(always)]
pub(super) fn foreshorten(wish: Vec3, normal: Vec3, up: Vec3) -> Vec3 {
    let (climb, length_squared) = (normal.dot(wish), wish.length_squared());
    if climb == 0.0 {
        return wish;
    }
    let climb = climb / normal.dot(up);
    wish * (length_squared / (length_squared + climb * climb)).sqrt()
}
