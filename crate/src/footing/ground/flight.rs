//! Recognises a flight of stairs, so that steps can be made as long as a whole number of treads.

use super::{Ground, Slice};
use crate::footing::vectors::Vec3;
use glam::Vec2;

/// Leg lengths: how far behind and ahead of the body stairs count, and the spacing of the samples.
const BEHIND: f32 = 0.4;
const AHEAD: f32 = 1.1;
const SPACING: f32 = 0.1;
/// Leg lengths over and under the body within which they count.
const SPAN: f32 = 1.2;
/// Seconds that a runner looks ahead, if that is further.
const FORESIGHT: f32 = 0.55;
/// Leg lengths. A lower edge is no riser.
const LEAST_RISER: f32 = 0.06;

/// Metres along the way, and up or down.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flight {
    pub tread: f32,
    pub riser: f32,
}

impl Flight {
    /// Looks along a level unit vector from the body. Also tells whether the ground there is one even plane.
    #[inline(never)]
    pub fn survey(ground: &mut Ground, along: Vec3, speed: f32, leg: f32, step_height: f32) -> (Option<Self>, bool) {
        let climb = step_height.max(0.25 * leg);
        let ahead = (speed * FORESIGHT).max(AHEAD * leg).min(3.0 * leg);
        let span = (SPAN * leg).max(3.0 * climb);
        ground.cut(Vec3::ZERO, along, Vec2::new(-BEHIND * leg, -span), Vec2::new(ahead, span));
        let is_even = ground.slice.is_straight(LEAST_RISER * leg / 2.0);
        (if is_even { None } else { Self::find(ground.slice, Vec2::new(ahead, span), leg, climb) }, is_even)
    }

    /// Two or more like risers in a row, within a distance ahead and a height up or down.
    fn find(slice: &Slice, Vec2 { x: ahead, y: span }: Vec2, leg: f32, climb: f32) -> Option<Self> {
        let spacing = SPACING * leg;
        let mut distance = -BEHIND * leg;
        let mut height = slice.height(distance, BEHIND * leg + climb)?;
        let (mut first, mut last, mut riser, mut count) = (0.0, 0.0, 0.0_f32, 0.0);
        while distance + spacing < ahead && height.abs() + climb < span {
            let next = distance + spacing;
            let Some((found, piece)) = slice.surface(next, height + climb + spacing) else { break };
            let jump = found - height - piece.gradient() * spacing;
            if jump.abs() > LEAST_RISER * leg {
                if count > 0.0 && (jump - riser).abs() > 0.2 * riser.abs() {
                    return None;
                }
                last = slice.clear_to(distance, next, height.midpoint(found));
                (first, riser, count) = (if count == 0.0 { last } else { first }, jump, count + 1.0);
            }
            (distance, height) = (next, found);
        }
        let tread = (last - first) / (count - 1.0);
        (count > 1.0 && tread > spacing).then_some(Self { tread, riser: riser.abs() })
    }
}
