//! Recognises a flight of stairs, so that steps can be made as long as a whole number of treads.

use super::Ground;
use glam::{Vec2, Vec3};

/// Leg lengths: how far behind and ahead of the body stairs count, and the spacing of the samples.
const BEHIND: f32 = 0.4;
const AHEAD: f32 = 1.1;
const SPACING: f32 = 0.1;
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
    /// Two or more like risers in a row, along a level unit vector from the body.
    pub fn find(ground: &mut Ground, along: Vec3, speed: f32, leg: f32, step_height: f32) -> Option<Self> {
        let (spacing, climb) = (SPACING * leg, step_height.max(0.25 * leg));
        let ahead = (speed * FORESIGHT).max(AHEAD * leg).min(3.0 * leg);
        ground.cut(Vec3::ZERO, along, Vec2::new(-BEHIND * leg, -ahead - climb), Vec2::new(ahead, ahead + climb));
        let mut distance = -BEHIND * leg;
        let mut height = ground.slice.height(distance, BEHIND * leg + climb)?;
        let (mut first, mut last, mut riser, mut count) = (0.0, 0.0, 0.0_f32, 0.0);
        while distance + spacing < ahead {
            let next = distance + spacing;
            let Some((found, piece)) = ground.slice.surface(next, height + climb + spacing) else { break };
            let jump = found - height - piece.gradient() * spacing;
            if jump.abs() > LEAST_RISER * leg {
                if count > 0.0 && (jump - riser).abs() > 0.2 * riser.abs() {
                    return None;
                }
                last = ground.slice.clear_to(distance, next, height.midpoint(found));
                (first, riser, count) = (if count == 0.0 { last } else { first }, jump, count + 1.0);
            }
            (distance, height) = (next, found);
        }
        let tread = (last - first) / (count - 1.0);
        (count > 1.0 && tread > spacing).then_some(Self { tread, riser: riser.abs() })
    }
}
