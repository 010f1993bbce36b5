//! Getting out of overlaps, and being crushed where there is no way out.

use glam::Vec3;

use super::body::Body;
use super::events::EventKind;
use super::modes::{Mode, gait};
use super::platforms::ground_velocity;
use super::settings::Mover;
use super::state::State;
use super::step::{Context, Motion};
use super::support::Support;
use crate::math::{Measure, flatten};
use crate::mover::capsule::CapsuleMover;
use crate::mover::depenetration::{Freed, buried_in, depenetrate, escape, is_still_pinched, yield_to_pinchers};
use crate::mover::ground::find_ground;
use crate::mover::trace::Decision;

/// Slower than this along up, in m/s, a character that is put on a floor stands on it.
const AT_REST: f32 = 1e-3;

/// Pushing out of an overlap moves the capsule and leaves its velocity alone. `in_others` says that it overlaps
/// another character.
#[inline]
pub(super) fn find_room(state: &mut State, motion: &mut Motion, cx: &mut Context, in_others: bool) {
    let body = &mut state.body;
    match cx.mover {
        Mover::Sweep => {}
        // These two push the capsule out as they move it, but rapier cannot get it out of a solid.
        Mover::RigidBody if body.needs_depenetration => {}
        Mover::RigidBody | Mover::Separation => return,
    }
    body.needs_ground_check |= body.needs_depenetration || body.crushed || body.squeeze > 0.0;
    if body.needs_ground_check && !cx.ride.recovered {
        recover(state, motion, cx, in_others);
    }
}

pub(super) fn recover(state: &mut State, motion: &mut Motion, cx: &mut Context, in_others: bool) {
    let (body, from, radius) = (&mut state.body, motion.position, cx.settings.radius);
    let placed = std::mem::take(&mut body.needs_depenetration);
    let nearby = |mover: &mut CapsuleMover| {
        let buried = (placed || body.crushed) && buried_in(mover, from).is_some();
        if buried { None } else { depenetrate(mover, from, radius) }
    };
    let freed = if placed {
        motion.mover.without_characters(|mover| nearby(mover).or_else(|| escape(mover, from, radius)))
    } else {
        nearby(&mut motion.mover)
    };
    if freed.is_some() {
        body.crushed &= in_others;
    } else {
        crush(body, motion, cx);
    }
    Freed { position: motion.position, squeeze: body.squeeze } =
        freed.unwrap_or_else(|| yield_to_pinchers(&mut motion.mover, from, body.velocity.platform * cx.dt, radius));
    if motion.position != from {
        motion.mover.trace.note(Decision::PushedOut);
    }
    if placed && !body.crushed {
        stand_if_on_floor(state, motion, cx);
    }
}

/// One who has walked or turned out of a crush is pushed again from the next step on.
#[inline]
pub(super) fn end_crush_if_clear(body: &mut Body, motion: &Motion, cx: &Context, in_others: bool) {
    if body.crushed && motion.position != Vec3::ZERO {
        body.crushed = in_others || is_still_pinched(&motion.mover, motion.position, cx.settings.radius);
        body.needs_ground_check = true;
    }
}

/// One who is put on the floor stands on it from the start.
fn stand_if_on_floor(State { body, mode }: &mut State, motion: &mut Motion, cx: &Context) {
    let hanging = matches!(mode, Mode::Air(air) if !air.is_jumping());
    if hanging
        && body.velocity.carried.dot(motion.mover.up).abs() < AT_REST
        && let Some(ground) = find_ground(&mut motion.mover.ensure_contacts(motion.position))
    {
        // On a conveyor its velocity is the belt's, as far as it has that.
        let belt = flatten(ground_velocity(&ground, motion, cx).1, motion.mover.up);
        if body.velocity.carried.apart(belt) < body.velocity.carried.norm() {
            body.velocity.carried -= belt;
        }
        *mode = gait(cx.settings).mode(Support::stand_on(ground, body, motion));
    }
}

pub(super) fn crush(body: &mut Body, motion: &mut Motion, cx: &mut Context) {
    motion.mover.trace.note(Decision::Crushed);
    body.velocity.carried = Vec3::ZERO;
    if !std::mem::replace(&mut body.crushed, true) {
        cx.emit(EventKind::Crushed);
    }
}
