//! Crouching and standing up. The feet stay where they are.

use super::body::Body;
use super::settings::Mover;
use super::step::{Context, Motion};
use crate::mover::cast::cast;

/// A body that is farther from upright than this cosine, 25°, does not stand up. Lying across a vent it would find
/// room to, and then none to finish its turn.
const UPRIGHT: f32 = 0.9;

/// The head goes down at once. This comes first in a step, so that a character can be put down in a vent.
#[inline]
pub(super) fn duck(body: &mut Body, crouch: bool, motion: &mut Motion, cx: &Context) {
    let wanted = cx.settings.wanted_height(crouch);
    if wanted < body.height {
        resize(wanted, body, motion, cx);
    }
}

/// The head goes up if there is room for all of it.
#[inline]
pub(super) fn stand_up(body: &mut Body, crouch: bool, motion: &mut Motion, cx: &Context) {
    let wanted = cx.settings.wanted_height(crouch);
    let growth = wanted - body.height;
    if growth > 0.0 && cx.mover == Mover::Separation {
        // It has no query to spare, and finds its headroom as it moves.
        return;
    }
    if growth > 0.0
        && can_stand_up(body, motion)
        && cast(&mut motion.mover, motion.position, body.axis, growth).hit.is_none()
    {
        resize(wanted, body, motion, cx);
    }
    body.crouching = crouch || body.height < cx.settings.height;
}

pub(super) fn can_stand_up(body: &Body, motion: &Motion) -> bool {
    !body.crushed && body.axis.dot(motion.mover.up) > UPRIGHT
}

fn resize(height: f32, body: &mut Body, motion: &mut Motion, cx: &Context) {
    body.height = height;
    motion.mover.set_axis(body.capsule(cx.settings.radius).axis);
    body.needs_ground_check = true;
}
