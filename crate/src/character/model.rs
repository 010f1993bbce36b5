//! The model, which follows the body and never moves it.

use glam::Vec3;

use super::body::Body;
use super::modes::{Gait, Mode, Walking, gait};
use super::settings::Locomotion;
use super::state::{Derived, State};
use super::step::Context;
use crate::math::{Measure, flatten};

/// Slower than this, in m/s, is no direction to face.
pub(super) const MIN_HEADING_SPEED: f32 = 0.02;
/// The model has caught up with the capsule when it is this near, in metres.
const CAUGHT_UP: f32 = 1e-4;

/// The way that the model should turn to: a wall that it is on, the input's `face`, or else the way that it goes.
#[inline(always)]
pub(super) fn heading(State { body, mode }: &State, wanted: Vec3, cx: &Context) -> Vec3 {
    if cx.settings.locomotion == Locomotion::Walk && mode.kind().is_basic() {
        return cx.input.face.unwrap_or_else(|| Walking.heading(body, true, wanted));
    }
    match (mode.wall(), cx.input.face, &body.script) {
        (Some(out), ..) => -out,
        (_, Some(face), _) => face,
        (.., Some(script)) if matches!(mode, Mode::Manual(_)) && wanted == Vec3::ZERO => script.velocity,
        _ => gait(cx.settings).heading(body, mode.support().is_some(), wanted),
    }
}

/// Yaws the model towards a velocity, and lets it catch up after a step.
#[inline(always)]
pub(super) fn follow_body(Body { placement, axis, .. }: &mut Body, heading: Vec3, derived: &Derived) {
    if placement.rise != 0.0 {
        let rise = placement.rise * (1.0 - derived.step_smoothing);
        placement.rise = if rise.abs() < CAUGHT_UP { 0.0 } else { rise };
    }
    let way = flatten(heading, *axis);
    let (facing, speed_squared) = (placement.facing, way.length_squared());
    if speed_squared < MIN_HEADING_SPEED * MIN_HEADING_SPEED {
        return;
    }
    let mut way = way / speed_squared.sqrt();
    if way.dot(facing) < 0.0 && derived.model_turn < 1.0 {
        // Blending towards the opposite way would stall, so the first part of such a turn aims sideways.
        let side = axis.cross(facing);
        way = side * if side.dot(way) < 0.0 { -2.0 } else { 2.0 };
    }
    placement.facing = (facing + (way - facing) * derived.model_turn).unit().unwrap_or(facing);
}
