//! Crouching and standing up.

use super::body::Body;
use super::settings::Mover;
use super::step::{Context, Motion};
use crate::mover::cast::cast;

/// The feet stay where they are, and the head goes down at once, or up if there is room for all of it.
#[inline]
pub(super) fn resize(body: &mut Body, motion: &mut Motion, cx: &Context) {
    let wanted = cx.settings.wanted_height(cx.input.crouch);
    let growth = wanted - body.height;
    if growth > 0.0 && cx.settings.mover == Mover::Separation {
        // It has no query to spare, and finds its headroom as it moves.
        return;
    }
    if growth < 0.0 || (growth > 0.0 && cast(&mut motion.mover, motion.position, body.axis, growth).hit.is_none()) {
        body.height = wanted;
        motion.mover.set_axis(body.capsule(cx.settings.radius).axis);
        body.needs_ground_check = true;
    }
    body.crouching = cx.input.crouch || body.height < cx.settings.height;
}
