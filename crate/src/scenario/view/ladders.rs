//! Draws a thin climbable box as rails and rungs.

use super::painter::{Paint, Painter};
use super::primitives::Solid;
use crate::Pose;
use glam::Vec3;

/// Metres. A thicker box is a wall, and one that is narrower or lower than a rung's spacing is a bar.
const THICKEST: f32 = 0.25;
/// Metres between rungs, and at most between rails.
const RUNG_SPACING: f32 = 0.275;
const RAIL_SPACING: f32 = 1.2;
/// Metres. Half the width of a rail, and half the height of a rung.
const RAIL: f32 = 0.04;
const RUNG: f32 = 0.024;
/// With more rails and rungs than this, the box is drawn whole.
const MOST_BARS: f32 = 400.0;

/// False if the box is not shaped like a ladder.
pub(super) fn draw(painter: &mut Painter, pose: Pose, half_extents: Vec3, paint: Paint) -> bool {
    let (across, through) = if half_extents.x > half_extents.z { (Vec3::X, Vec3::Z) } else { (Vec3::Z, Vec3::X) };
    let [width, height, depth] = [across, Vec3::Y, through].map(|axis| 2.0 * half_extents.dot(axis));
    let (bays, rungs) = ((width / RAIL_SPACING).ceil(), (height / RUNG_SPACING).floor());
    if depth > THICKEST || width.min(height) < RUNG_SPACING || bays + rungs > MOST_BARS {
        return false;
    }
    let mut paint = paint;
    (paint.finish.grid, paint.finish.slope_tint) = (0, 0);
    let mut bar = |centre: Vec3, half_extents: Vec3| {
        painter.solid(Solid::Cube, Pose::new(pose.to_world(centre.as_dvec3()), pose.rotation), half_extents, paint);
    };
    for rail in 0..=bays as u32 {
        let centre = across * (rail as f32 / bays - 0.5) * (width - 2.0 * RAIL);
        bar(centre, half_extents * (Vec3::Y + through) + across * RAIL);
    }
    for rung in 0..rungs as u32 {
        let centre = Vec3::Y * ((rung as f32 + 0.5) / rungs - 0.5) * height;
        bar(centre, across * (0.5 * width - RAIL) + Vec3::Y * RUNG + through * 0.3 * depth);
    }
    true
}
