//! What is shown but not solid: gravity's arrow, its fields, and goals.

use super::painter::{Paint, Painter, Pen};
use super::primitives::Solid;
use super::{Moment, palette};
use crate::math::{arc, turn};
use crate::scenario::run::GoalMark;
use crate::{Field, FieldShape, Pose};
use glam::{DVec3, Vec3};

const FIELD_EDGE: Pen = Pen::new(palette::GRAVITY, 1.5).faded(0.45);
/// Metres a second at which a zone's arrows drift.
const DRIFT: f32 = 0.8;

pub(super) fn draw(painter: &mut Painter, moment: Moment) {
    let seconds = moment.run.seconds(moment.alpha);
    gravity_arrow(painter, moment);
    for staged in moment.run.stage().fields.iter().filter(|staged| !staged.hidden) {
        field(painter, &staged.field, seconds);
    }
    for mark in moment.run.goals(moment.alpha) {
        goal(painter, &mark, moment.hero.view_frame(moment.alpha), seconds);
    }
}

fn pointing(position: DVec3, direction: Vec3) -> Pose {
    Pose::new(position, arc(Vec3::Y, direction, Vec3::X))
}

/// It keeps one size and place in the picture, right of the middle, and lies too near the eye for a wall to hide it.
fn gravity_arrow(painter: &mut Painter, moment: Moment) {
    const DEPTH: f32 = 0.12;
    let (gravity, lens) = (moment.hero.gravity(), painter.lens);
    if gravity.strength == 0.0 {
        return;
    }
    let unit = lens.spread.min_element() * DEPTH;
    let position = lens.eye + (lens.rotation * Vec3::new(0.62 * unit, -0.3 * unit, -DEPTH)).as_dvec3();
    let size = Vec3::splat(0.075 * unit);
    painter.solid(Solid::Arrow, pointing(position, gravity.down()), size, Paint::marker(palette::GRAVITY, 1.0));
}

fn field(painter: &mut Painter, field: &Field, seconds: f32) {
    let pose = Pose::new(field.position, field.rotation);
    let haze = |opacity| Paint::marker(palette::GRAVITY, opacity);
    match field.shape {
        FieldShape::Zone { half_extents, direction } => {
            // Just inside, so that a zone which is flush with a wall does not flicker against it.
            let inside = (half_extents - 0.02).max(0.5 * half_extents);
            painter.solid(Solid::Cube, pose, inside, haze(0.06));
            painter.wire_box(pose, inside, FIELD_EDGE);
            drifting_arrows(painter, pose, half_extents, direction.normalize_or(Vec3::NEG_Y), seconds);
        }
        FieldShape::Planet { radius } => {
            // From within, the shell would only tint the whole picture.
            let outside = (painter.lens.relative(field.position).length() / radius - 1.0).min(0.5) * 2.0;
            if outside > 0.0 {
                painter.sphere(pose, Vec3::splat(radius), haze(0.05 * outside));
            }
        }
        FieldShape::Cylinder { radius, height, .. } => {
            painter.solid(Solid::Cylinder, pose, Vec3::new(radius, 0.5 * height, radius), haze(0.04));
            for end in [-0.5, 0.5] {
                let centre = pose.to_world(DVec3::Y * f64::from(end * height));
                painter.ring(centre, pose.rotation * Vec3::Y, radius, FIELD_EDGE);
            }
        }
    }
}

/// Scattered evenly through the zone, shrinking away at its sides.
fn drifting_arrows(painter: &mut Painter, zone: Pose, half_extents: Vec3, down: Vec3, seconds: f32) {
    // Multiples of these three fill a cube with no clumps.
    const SCATTER: Vec3 = Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5);
    let count = (half_extents.element_product() as u32).clamp(6, 40);
    for index in 0..count {
        let share = SCATTER * index as f32 + 0.5 + down * (DRIFT * seconds) / (2.0 * half_extents);
        let local = (2.0 * (share - share.floor()) - 1.0) * half_extents;
        let pose = pointing(zone.to_world(local.as_dvec3()), zone.rotation * down);
        let from_eye = painter.lens.relative(pose.position).length();
        let size = (half_extents - local.abs()).min_element().min(0.1 * (from_eye - 1.5)).min(0.2);
        if size > 0.0 {
            painter.solid(Solid::Arrow, pose, Vec3::splat(size), Paint::marker(palette::VIOLET, 1.0));
        }
    }
}

fn goal(painter: &mut Painter, mark: &GoalMark, viewer: Pose, seconds: f32) {
    let (colour, size) = if mark.reached { (palette::GOAL_REACHED, 0.3) } else { (palette::GOAL, 0.6) };
    let size = size * mark.radius.min(1.5);
    let bob = viewer.rotation * Vec3::Y * 0.12 * size * libm::sinf(2.0 * seconds);
    let spinning = Pose::new(mark.position + bob.as_dvec3(), viewer.rotation * turn(Vec3::Y, 1.5 * seconds));
    let mut paint = Paint::glossy(colour);
    paint.finish.glow = 100;
    painter.solid(Solid::Gem, spinning, Vec3::new(0.7, 1.0, 0.7) * size, paint);
    if !mark.reached {
        painter.sphere(spinning, Vec3::splat(mark.radius), Paint::marker(colour, 0.13));
    }
}
