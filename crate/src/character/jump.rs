//! Leaving the ground upward: jumps, with their buffer, and being thrown.

use super::body::Body;
use super::events::EventKind;
use super::modes::{Departure, Mode, gait, jump_off_any};
use super::state::State;
use super::step::{Context, Motion};

/// An impulse that lifts by less than this, in m/s at the ordinary size, does not take a character off the ground.
const LIFT_OFF: f32 = 0.05;

/// Jumps, cuts a jump short, or is thrown off the ground.
#[inline]
pub(super) fn take_off(state: &mut State, motion: &mut Motion, cx: &mut Context) {
    let State { body, mode } = state;
    if body.jump_request.is_some() && jump(body, mode, motion, cx) {
        (body.jump_request, body.step_off) = (None, None);
        cx.emit(EventKind::Jumped);
    } else if let Some(support) = mode.support()
        && body.velocity.carried.dot(motion.mover.up) > LIFT_OFF * cx.settings.scale()
        && !gait(cx.settings).follows_curve(support)
    {
        *mode = Mode::Air(mode.into_air(Departure::Launched, body, motion, cx));
    }
    if let Mode::Air(air) = mode {
        air.cut_jump(body, cx);
    }
}

/// Tells whether the character could jump.
#[inline(never)]
fn jump(body: &mut Body, mode: &mut Mode, motion: &mut Motion, cx: &mut Context) -> bool {
    let up = motion.mover.up;
    let base = (body.velocity.carried + body.velocity.belt).dot(body.gravity.up);
    if let Mode::Air(air) = mode {
        if cx.settings.wall_jump_speed > 0.0
            && !air.has_coyote_time()
            && let Some(kicked) = jump_off_any(air, body, motion, cx)
        {
            *air = kicked;
            return true;
        }
        return air.jump(body, up, base, cx.settings);
    }
    let normal = mode.support().map_or(up, |support| support.ground.normal);
    gait(cx.settings).jump(&mut body.velocity, normal, up, cx.settings);
    *mode = Mode::Air(mode.into_air(Departure::Jumped { base }, body, motion, cx));
    true
}

/// A request stands until the jump buffer runs out.
#[inline]
pub(super) fn age_request(body: &mut Body, dt: f32) {
    body.jump_request = body.jump_request.map(|left| left - dt).filter(|&left| left >= 0.0);
}
