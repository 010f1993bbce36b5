//! From input to the velocity that a character wants.

use glam::{DVec3, Vec3};

use super::body::Body;
use super::input::{Input, MAX_STICK, Movement};
use super::ledges::StepOff;
use super::modes::gait;
use super::settings::Settings;
use super::state::State;
use crate::math::{Measure, flatten};

/// Moves a velocity towards another by at most `most`, which may be infinite.
#[inline]
pub(super) fn approach(from: Vec3, to: Vec3, most: f32) -> Vec3 {
    let squared = from.distance_squared(to);
    if squared <= most * most { to } else { from + (to - from) * (most / squared.sqrt()) }
}

/// The velocity across `up` that the input asks for, unless a step off a ledge overrules it.
#[inline(always)]
pub(super) fn wanted_velocity(state: &State, input: &Input, settings: &Settings, up: Vec3) -> Vec3 {
    let body = &state.body;
    match (body.step_off, input.movement) {
        (Some(StepOff { velocity, .. }), _) | (None, Movement::Velocity(velocity)) => flatten(velocity, up),
        (None, Movement::Stick { right: 0.0, forward: 0.0 }) => Vec3::ZERO,
        (None, Movement::Stick { right, forward }) => {
            let stick = DVec3::new(right.into(), 0.0, (-forward).into()).clamp_length_max(MAX_STICK.into()).as_vec3();
            let (sin, cos) = libm::sincosf(input.yaw);
            let way =
                body.placement.rotation * Vec3::new(stick.x * cos + stick.z * sin, 0.0, stick.z * cos - stick.x * sin);
            // While the body is still turning, the stick means what it will mean when that is done.
            let way = if state.is_aligned() { way } else { body.pending_turn * way };
            flatten(way, up).unit_or_zero() * (stick.norm() * gait(settings).stick_speed(settings, body.crouching))
        }
    }
}

#[inline]
pub(super) fn age_step_off(body: &mut Body, dt: f32) {
    if let Some(step_off) = body.step_off {
        body.step_off = (step_off.time > dt).then_some(StepOff { time: step_off.time - dt, ..step_off });
    }
}
