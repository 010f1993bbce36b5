//! The modes that begin by themselves, where the character meets water, a ladder, a ledge or a wall.

use glam::Vec3;

use super::climb::Climb;
use super::hang::Hang;
use super::mantle::Mantle;
use super::swim::Swim;
use super::wall::Wall;
use super::{Mode, MovementMode};
use crate::character::body::Body;
use crate::character::events::EventKind;
use crate::character::state::State;
use crate::character::step::{Context, Motion};
use crate::math::{Measure, flatten};

/// Gives the mode that begins here, if any. `way` is the unit direction of the input, or zero.
type Entry = fn(&Mode, Vec3, &mut Body, &mut Motion, &mut Context) -> Option<Mode>;

/// Where two could begin, the earlier does.
const ENTRIES: [(MovementMode, Entry); 5] = [
    (MovementMode::Climb, Climb::begin),
    (MovementMode::Mantle, Mantle::begin),
    (MovementMode::Swim, Swim::begin),
    (MovementMode::Hang, Hang::begin),
    (MovementMode::Wall, Wall::begin),
];

/// Comes after the character has moved. It costs nothing while no setting and no collider asks for a mode.
#[inline]
pub(in crate::character) fn enter(state: &mut State, wanted: Vec3, motion: &mut Motion, cx: &mut Context) {
    let tally = cx.world.collision.tally();
    if cx.derived.takes_holds || tally.climbable > 0 || tally.water > 0 {
        try_each(state, wanted, motion, cx);
    }
}

#[inline(never)]
fn try_each(State { body, mode }: &mut State, wanted: Vec3, motion: &mut Motion, cx: &mut Context) {
    if body.crushed || !(mode.kind().is_basic() || matches!(mode, Mode::Swim(_) | Mode::Wall(_))) {
        return;
    }
    let up = std::mem::replace(&mut motion.mover.up, body.gravity.up);
    let way = flatten(wanted, body.gravity.up).unit_or_zero();
    for (kind, begin) in ENTRIES {
        if body.history.may_enter(kind)
            && let Some(next) = begin(mode, way, body, motion, cx)
        {
            if mode.support().is_some() {
                cx.emit(EventKind::LeftGround);
            }
            // A jump that was asked for earlier was not meant to leave this mode.
            (*mode, body.jump_request, body.step_off, body.needs_ground_check) = (next, None, None, true);
            return body.free_space.invalidate();
        }
    }
    motion.mover.up = up;
}
