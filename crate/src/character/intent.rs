//! From input to the velocity that a character wants.

use glam::{DVec3, Vec3};

use super::body::Body;
use super::input::{Input, MAX_STICK, Movement};
use super::ledges::StepOff;
use super::modes::gait;
use super::settings::Settings;
use super::state::State;
use crate::math::{Measure, flatten, max, min};

/// Moves a velocity towards another by at most `most`, which may be infinite.
#[inline]
pub(super) fn approach(from: Vec3, to: Vec3, most: f32) -> Vec3 {
    let squared = from.distance_squared(to);
    if squared <= most * most { to } else { from + (to - from) * (most / squared.sqrt()) }
}

/// The velocity across `up` that the input asks for, unless a step off a ledge overrules it.
#[inline(always)]
pub(super) fn wanted_velocity(state: &State, input: &Input, settings: &Settings, up: Vec3) -> Vec3 {
    wanted_on(&state.body, state.is_aligned(), input, settings, up)
}

/// The same for a body that is, or is not, on an aligning surface.
#[inline(always)]
pub(super) fn wanted_on(body: &Body, aligned: bool, input: &Input, settings: &Settings, up: Vec3) -> Vec3 {
    read(body, aligned, input, || gait(settings).stick_speed(settings, body.crouching), up)
}

/// The same off the ground, for a mode with a speed of its own.
#[inline(never)]
pub(super) fn wanted_at(body: &Body, input: &Input, speed: f32) -> Vec3 {
    read(body, false, input, || speed, body.gravity.up).clamp_length_max(input.most(speed))
}

/// The velocity that the input asks for in flight or in water. Rising and going forward together is no faster.
pub(super) fn wanted_in_volume(body: &Body, input: &Input, speed: f32) -> Vec3 {
    let rise = body.gravity.up * (input.rise * speed);
    let steered =
        if let Movement::Velocity(velocity) = input.movement { velocity } else { wanted_at(body, input, speed) };
    (steered + rise).clamp_length_max(max(steered.norm(), speed))
}

#[inline(always)]
fn read(body: &Body, aligned: bool, input: &Input, stick_speed: impl FnOnce() -> f32, up: Vec3) -> Vec3 {
    match (body.step_off, input.movement) {
        (Some(StepOff { velocity, .. }), _) | (None, Movement::Velocity(velocity)) => flatten(velocity, up),
        (None, Movement::Stick { right: 0.0, forward: 0.0 }) => Vec3::ZERO,
        (None, Movement::Stick { right, forward }) => {
            read_stick(body, aligned, [right, forward], input.yaw, stick_speed(), up)
        }
    }
}

#[inline(never)]
fn read_stick(body: &Body, aligned: bool, [right, forward]: [f32; 2], yaw: f32, speed: f32, up: Vec3) -> Vec3 {
    let stick = DVec3::new(right.into(), 0.0, (-forward).into()).clamp_length_max(MAX_STICK.into()).as_vec3();
    let (sin, cos) = libm::sincosf(yaw);
    let way = body.placement.rotation * Vec3::new(stick.x * cos + stick.z * sin, 0.0, stick.z * cos - stick.x * sin);
    // While the body is still turning, the stick means what it will mean when that is done.
    let way = if aligned { way } else { body.pending_turn * way };
    flatten(way, up).unit_or_zero() * (stick.norm() * speed)
}

/// Of a velocity that the game has given whole, what the input asks for is steered. Steering would else add it again.
#[inline]
pub(super) fn claim_steering(body: &mut Body, wanted: Vec3) {
    if body.needs_steering {
        let (velocity, way) = (&mut body.velocity, wanted.unit_or_zero());
        velocity.steered = way * min(max(velocity.carried.dot(way), 0.0), wanted.norm());
        velocity.carried -= velocity.steered;
    }
}

#[inline]
pub(super) fn age_step_off(body: &mut Body, dt: f32) {
    if let Some(step_off) = body.step_off {
        body.step_off = (step_off.time > dt).then_some(StepOff { time: step_off.time - dt, ..step_off });
    }
}
