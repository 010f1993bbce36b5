//! Coming down on the ground, from the air or from any other mode.

use glam::Vec3;

use super::{Mode, gait};
use crate::character::body::{Body, Velocity};
use crate::character::events::EventKind;
use crate::character::platforms::ground_velocity;
use crate::character::step::{Context, Motion};
use crate::character::support::Support;
use crate::math::max;
use crate::mover::contact_set::Contacts;
use crate::mover::ground::Ground;

/// A slower approach to an aligning surface, in m/s, is a slide along it.
const MIN_APPROACH: f32 = 1e-3;

/// An aligning surface that the capsule touches and is moving into.
pub(super) fn aligning_surface(contacts: &Contacts, velocity: Vec3) -> Option<Ground> {
    let mover = contacts.mover();
    let plane = contacts.features().find(|plane| mover.aligns(plane) && plane.normal.dot(velocity) < -MIN_APPROACH)?;
    Some(Ground::on(plane, contacts.position(), mover.radius()))
}

/// Takes the frame and the belt of `ground`. Gives what that adds to a velocity that was measured in the air.
fn join_ground(ground: &Ground, velocity: &mut Velocity, motion: &Motion, cx: &Context) -> Vec3 {
    let before = velocity.platform;
    (velocity.platform, velocity.belt) = ground_velocity(ground, motion, cx);
    if cx.world.collision.at(ground.owner).is_some_and(|placed| placed.dynamic) {
        // A prop has yet to feel the rider's mass, which may stop it.
        velocity.platform = before;
    }
    before - velocity.platform - velocity.belt
}

/// Comes down on ordinary ground.
pub(in crate::character) fn land(ground: Ground, body: &mut Body, motion: &mut Motion, cx: &mut Context) -> Mode {
    let (up, velocity) = (motion.mover.up, &mut body.velocity);
    let change = join_ground(&ground, velocity, motion, cx);
    velocity.carried += change;
    cx.emit(EventKind::Landed { speed: max(-velocity.carried.dot(up), 0.0) });
    gait(cx.settings).land(velocity, &ground, up, cx);
    gait(cx.settings).mode(Support::stand_on(ground, body, motion))
}

pub(super) fn land_aligned(
    ground: Ground,
    velocity: Vec3,
    body: &mut Body,
    motion: &mut Motion,
    cx: &mut Context,
) -> Mode {
    let relative = velocity + join_ground(&ground, &mut body.velocity, motion, cx);
    cx.emit(EventKind::Landed { speed: max(-relative.dot(ground.normal), 0.0) });
    let parts = gait(cx.settings).land_aligned(body.velocity.steered, relative, ground.normal);
    let support = Support::stand_on(ground, body, motion);
    (body.velocity.steered, body.velocity.carried) = parts;
    gait(cx.settings).mode(support)
}
