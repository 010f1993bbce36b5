//! Moving platforms and conveyors: being carried and pushed by them, and how fast they go.

use glam::Vec3;

use super::recovery::crush;
use super::settings::Mover;
use super::state::State;
use super::step::{Context, Motion};
use crate::error::MAX_SPEED;
use crate::gravity::angle::signed_twist;
use crate::math::turn;
use crate::mover::ground::Ground;
use crate::mover::platforms::{Pushed, carry_and_push};

/// The platform underfoot carries the character by its change of pose, and every other one pushes it.
pub(super) fn ride(state: &mut State, motion: &mut Motion, cx: &mut Context) {
    let carrier = state.ground().and_then(|ground| cx.world.collision.at(ground.owner)).filter(|placed| placed.moved());
    let (airborne, body) = (state.support().is_none(), &mut state.body);
    let origin = motion.mover.capsule().origin;
    let carried = carrier.filter(|_| !body.crushed).map_or(Vec3::ZERO, |placed| placed.displacement_at(origin));
    let pushed = match cx.settings.mover {
        Mover::Separation => Pushed { position: carried, ..Pushed::default() },
        _ => carry_and_push(&mut motion.mover, carried, !body.crushed && !body.needs_depenetration),
    };
    motion.position = pushed.position;
    body.velocity.platform = (carried / cx.dt).clamp_length_max(MAX_SPEED);
    body.needs_ground_check |= pushed.disturbed;
    if let Some(rise) = pushed.lifted.filter(|_| airborne) {
        // A floor that rises faster than the character has caught it.
        let vertical = body.velocity.carried.dot(body.gravity.up);
        if vertical > 0.0 && vertical < rise / cx.dt {
            body.velocity.carried -= body.gravity.up * vertical;
        }
    }
    if let Some(placed) = carrier.filter(|placed| placed.pose.rotation != placed.previous.rotation) {
        let yaw = turn(body.axis, signed_twist(placed.previous.rotation, placed.pose.rotation, body.axis));
        body.rotate_about_foot_sphere(yaw, cx.settings.radius);
        body.velocity.steered = yaw * body.velocity.steered;
        body.leaning = true;
    }
    if pushed.pinned {
        crush(body, motion, cx);
    }
}

/// The velocity of the conveyor that `ground` is on.
#[inline]
pub(super) fn conveyor_velocity(ground: &Ground, cx: &Context) -> Option<Vec3> {
    let placed = cx.world.collision.at(ground.owner)?;
    (placed.options.conveyor != Vec3::ZERO).then(|| placed.direction_to_world(placed.options.conveyor))
}

/// The velocity of the surface that `ground` is on.
pub(super) fn ground_velocity(ground: &Ground, motion: &Motion, cx: &Context) -> Vec3 {
    let world = cx.world.collision;
    let placed = world.at(ground.owner);
    placed.map_or(Vec3::ZERO, |placed| placed.displacement_at(motion.foot_sphere()) / cx.dt + world.conveyor(placed.id))
}
