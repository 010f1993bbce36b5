//! Getting out of overlaps, and being crushed where there is no way out.

use glam::Vec3;

use super::body::Body;
use super::events::EventKind;
use super::modes::{Mode, gait};
use super::settings::Mover;
use super::state::State;
use super::step::{Context, Motion};
use super::support::Support;
use crate::collision::candidates::Filter;
use crate::mover::depenetration::{Freed, buried_in, depenetrate, escape, yield_to_crusher};
use crate::mover::ground::find_ground;
use crate::mover::trace::Decision;

/// Slower than this along up, in m/s, a character that is put on a floor stands on it.
const AT_REST: f32 = 1e-4;

/// Pushing out of an overlap moves the capsule and leaves its velocity alone.
#[inline]
pub(super) fn find_room(state: &mut State, motion: &mut Motion, cx: &mut Context) {
    let body = &mut state.body;
    match cx.settings.mover {
        Mover::Sweep => {}
        // These two push the capsule out as they move it, but rapier cannot get it out of a solid.
        Mover::RigidBody if body.needs_depenetration => {}
        Mover::RigidBody | Mover::Separation => return,
    }
    body.needs_depenetration |= cx.world.collision.disturbed && !body.crushed;
    body.needs_ground_check |= body.needs_depenetration || body.crushed || body.squeeze > 0.0;
    if body.needs_ground_check {
        recover(state, motion, cx);
    }
}

fn recover(State { body, mode }: &mut State, motion: &mut Motion, cx: &mut Context) {
    let (from, radius) = (motion.position, cx.settings.radius);
    let placed = std::mem::take(&mut body.needs_depenetration);
    let freed = motion.mover.without_characters(|mover| {
        let buried = (placed || body.crushed) && buried_in(mover, from).is_some();
        let freed = if buried { None } else { depenetrate(mover, from, radius) };
        freed.or_else(|| placed.then(|| escape(mover, from, radius)).flatten())
    });
    if freed.is_some() {
        body.crushed = false;
    } else {
        crush(body, motion, cx);
    }
    Freed { position: motion.position, squeeze: body.squeeze } =
        freed.unwrap_or_else(|| motion.mover.without_characters(|mover| yield_to_crusher(mover, from, radius)));
    if motion.position != from {
        motion.mover.trace.note(Decision::PushedOut);
    }

    // One who is put on the floor stands on it from the start.
    let hanging = matches!(mode, Mode::Air(air) if !air.is_jumping());
    if placed
        && hanging
        && !body.crushed
        && body.velocity.carried.dot(motion.mover.up).abs() < AT_REST
        && let Some(ground) = find_ground(&mut motion.mover.ensure_contacts(motion.position))
    {
        *mode = gait(cx.settings).mode(Support::stand_on(ground, body, motion));
    }
}

pub(super) fn crush(body: &mut Body, motion: &mut Motion, cx: &mut Context) {
    motion.mover.trace.note(Decision::Crushed);
    motion.mover.set_filter(Filter::Fixed);
    body.velocity.carried = Vec3::ZERO;
    if !std::mem::replace(&mut body.crushed, true) {
        cx.emit(EventKind::Crushed);
    }
}
