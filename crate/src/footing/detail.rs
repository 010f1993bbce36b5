//! Levels of detail, and the steps at which each animates a rig.

/// Seconds between the poses of each level.
const PERIODS: [f32; 3] = [0.0, 1.0 / 20.0, 1.0 / 15.0];
/// Seconds in which placed feet go over to their clips, or back.
const FADE_TIME: f32 = 0.3;

/// How much work a [`Footing`](super::Footing) does. A game may change it at any time, as by distance from the camera.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// Feet are placed at every step.
    #[default]
    Full,
    /// Feet are placed 20 times a second, and the pose is interpolated between.
    Medium,
    /// The clips alone are played, 15 times a second and interpolated. No foot is planted.
    Low,
}

/// A pose is made at the first step of a span, and is reached at the end of its last.
#[derive(Clone, Copy, Debug)]
pub(super) struct Schedule {
    pub detail: Detail,
    /// The steps of this span, and how many of them are still to come.
    span: u32,
    left: u32,
    /// Seconds since the last pose was made.
    waited: f32,
    /// From 1 for feet that are placed to 0 for the clips alone.
    placement: f32,
}

impl Schedule {
    pub const NEW: Self = Self { detail: Detail::Full, span: 1, left: 0, waited: 0.0, placement: 1.0 };

    /// Counts a step. If a pose is due, gives the seconds since the last. `turn` counts steps too, from a different
    /// start for each character, so that a crowd does not make all its poses in one step.
    #[inline(always)]
    pub fn tick(&mut self, dt: f32, turn: u32) -> Option<f32> {
        self.waited += dt;
        if self.left > 0 {
            self.left -= 1;
            return None;
        }
        // A pose takes a span to show what the span before it did, so spans change by one step at a time.
        let wanted = ((PERIODS[self.detail as usize] / dt + 0.25) as u32).max(1);
        if wanted < self.span {
            self.span -= 1 + (self.span - wanted) / 4;
        } else if wanted > self.span && (self.span > 1 || turn.is_multiple_of(wanted)) {
            self.span += 1;
        }
        self.left = self.span - 1;
        Some(core::mem::take(&mut self.waited))
    }

    /// The share of the way from the pose before to the last, `alpha` of the way through the last step.
    pub fn share(&self, alpha: f32) -> f32 {
        ((self.span - 1 - self.left) as f32 + alpha) / self.span as f32
    }

    /// Gives the weight of the placed feet against the clips.
    pub fn fade(&mut self, dt: f32) -> f32 {
        let change = if self.detail == Detail::Low { -dt } else { dt } / FADE_TIME;
        self.placement = (self.placement + change).clamp(0.0, 1.0);
        self.placement
    }
}
