//! Walking from one moving surface on to another.

use glam::Vec3;

use super::body::Body;
use super::intent::wanted_on;
use super::platforms::ground_velocity;
use super::step::{Context, Motion};
use crate::math::{Measure, flatten};
use crate::mover::walk::{Substep, Walk, walk};

/// Surfaces whose velocities differ by less than this, in m/s, move alike.
const SAME_VELOCITY: f32 = 0.01;

/// A surface that would carry a character straight back, whatever it does, is a wall. It would else go on and off
/// that surface at every step.
#[inline(never)]
pub(super) fn stop_at_faster_surface(
    attempt: Walk,
    substep: Substep,
    body: &Body,
    motion: &mut Motion,
    cx: &Context,
) -> Substep {
    let Some(found) = substep.ground.filter(|found| cx.world.collision.at(found.owner).is_some()) else {
        return substep;
    };
    let ((frame, belt), up) = (ground_velocity(&found, motion, cx), motion.mover.up);
    // The seam between the two stays where it is in the frame that the character is leaving.
    let change = flatten(frame - body.velocity.platform + belt - body.velocity.belt, up);
    if change.norm() < SAME_VELOCITY || belt == Vec3::ZERO {
        return substep;
    }
    let (back, wanted) = (change.normalize(), wanted_on(body, false, cx.input, cx.settings, up));
    let best = crate::math::min(wanted.dot(back), body.velocity.own().dot(back)) + body.velocity.belt.dot(back);
    if attempt.wish.dot(back) >= 0.0 || best + change.norm() <= 0.0 {
        return substep;
    }
    let mut stopped = walk(&mut motion.mover, Walk { wish: flatten(attempt.wish, back), ..attempt });
    stopped.walls.add(back);
    stopped
}
