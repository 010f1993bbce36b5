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

/// A surface that would carry a character straight back is a wall. It would else go on and off that surface at every
/// step.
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
    // At a step the way back is down that, whichever way the belt runs.
    let down_step = flatten(found.contact_normal, up).unit().filter(|way| found.on_ledge && way.dot(change) > 0.0);
    let back = down_step.unwrap_or(change.normalize());
    let is_thrown_back = |own: Vec3| (own + body.velocity.belt + change).dot(back) > 0.0;
    let own = substep.walls.clip(body.velocity.own());
    // A wall can turn a wish that runs with the belt into a move against it.
    let deflected = substep.walls.any() && (substep.position - attempt.from).dot(back) <= 0.0;
    if (attempt.wish.dot(back) >= 0.0 && !deflected) || !is_thrown_back(own) {
        return substep;
    }
    let mut stopped = walk(&mut motion.mover, Walk { wish: flatten(attempt.wish, back), ..attempt });
    let cornered = own.norm() < SAME_VELOCITY || stopped.walls.any();
    if (down_step.is_some() || cornered) && stopped.ground.is_some_and(|ground| ground.owner == found.owner) {
        (stopped.position, stopped.ground) = (attempt.from, Some(*attempt.ground));
    }
    // One who can outrun the belt keeps its speed, and waits at the edge until it has enough.
    if is_thrown_back(wanted_on(body, false, cx.input, cx.settings, up)) {
        stopped.walls.add(back);
    }
    stopped
}
