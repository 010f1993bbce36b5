//! The fast step: a walk through free space that was measured earlier, while nothing else is going on.
//!
//! It steers by the same code as the full step, and moves by the same `walk_rules`, but makes no query. So it misses
//! what the full step would pick up from contacts. In one step the two differ by at most 1.1 mm on open ground, which
//! is the gap at which a contact counts. Along a wall they differ by at most 4 mm and 0.25 m/s, since a seam in the
//! wall can turn the full step by a degree or two. The tests hold both bounds.

use glam::{Quat, Vec3};

use super::body::Body;
use super::controller::Character;
use super::modes::{Gait, Mode, Walking, is_chest_deep};
use super::step::{Environment, Motion, Workspace};
use super::support::Support;
use super::{intent, model};
use crate::collision::Group;
use crate::collision::contacts::{CapsuleQuery, ContactPlane};
use crate::mover::free_space::{self, FreeSpace};
use crate::mover::tolerances::skin;
use crate::mover::trace::Decision;

/// Makes the step, or leaves the character where it is and says so.
#[inline(always)]
pub(super) fn try_step(character: &mut Character, world: &Environment, workspace: &mut Workspace) -> bool {
    character.derive(world.dt);
    let Mode::Walk(walk) = &character.state.mode else { return false };
    if !is_undisturbed(character, world) {
        return false;
    }
    let (Character { state, settings, .. }, floor, dt) = (&*character, walk.support.ground.normal, world.dt);
    let (body, up) = (&state.body, state.body.gravity.up);
    let wanted = intent::wanted_velocity(state, &character.input, settings, up);
    let steered = Walking::accelerate(body.velocity.steered, wanted, walk.support.friction, settings, dt);
    let Some((run, length)) = body.free_space.substep(steered * dt, floor, up) else { return false };
    let character_planes = &workspace.scratch.character_planes;
    let crowded = !character_planes.is_empty() || world.collision.has(Group::Moving);
    if crowded && steered != Vec3::ZERO && may_meet_others(character, world, character_planes, run) {
        character.state.body.free_space = FreeSpace::postponed(length);
        return false;
    }

    let body = &mut character.state.body;
    body.velocity.steered = body.free_space.spend(length, steered, body.velocity.steered);
    body.placement.position += run.as_dvec3();
    let heading = character.input.face.unwrap_or_else(|| Walking.heading(body, true, wanted));
    model::follow_body(body, heading, &character.derived);
    character.contacts.iter_mut().for_each(|contact| contact.point += run.as_dvec3());
    let trace = &mut character.trace;
    (trace.wanted, trace.resolved) = (trace.wanted + steered * dt, trace.resolved + run);
    if trace.on {
        trace_step(character, steered == Vec3::ZERO);
    }
    if character.state.body.free_space.is_running_out(length) {
        renew_free_space(character, world, workspace, floor, length);
    }
    true
}

/// Whether the game has done nothing since the last step but steer.
#[inline(always)]
fn is_undisturbed(character: &Character, world: &Environment) -> bool {
    let (body, crouch) = (&character.state.body, character.input.crouch);
    !(body.needs_ground_check || body.jump_request.is_some() || body.script.is_some())
        && body.velocity.carried == Vec3::ZERO
        && (body.crouching, body.height) == (crouch, character.settings.wanted_height(crouch))
        && body.gravity.holds(world, body.centre())
        && !is_chest_deep(body, world, &character.settings)
}

/// Free space knows nothing of characters, or of colliders that can move.
#[inline(never)]
fn may_meet_others(character: &Character, world: &Environment, character_planes: &[ContactPlane], run: Vec3) -> bool {
    let (body, radius) = (&character.state.body, character.settings.radius);
    let reach = body.free_space.reach(run, &character.derived.limits);
    let (origin, axis) = (body.placement.position, body.capsule(radius).axis);
    let query = CapsuleQuery { origin, position: body.axis * radius, axis, radius: radius + skin(radius), reach };
    let (centre, half_extents) = query.bounds();
    character_planes.iter().any(|plane| plane.gap(Vec3::ZERO) <= reach)
        || (character.candidates.may_hold_movers(world.collision, centre, half_extents)
            && world.collision.meets_moving(&query, character.settings.mask))
}

#[inline(never)]
fn renew_free_space(
    character: &mut Character,
    world: &Environment,
    workspace: &mut Workspace,
    floor: Vec3,
    substep: f32,
) {
    character.run(world, workspace, |state, motion, _| {
        state.body.free_space = free_space::renew(&mut motion.mover, &state.body.free_space, floor, substep);
    });
}

#[inline(never)]
fn trace_step(Character { trace, contacts, state, .. }: &mut Character, idle: bool) {
    trace.planes.clear();
    trace.planes.extend(contacts.iter().map(|contact| (contact.point, contact.normal)));
    if state.support().is_some_and(|support| support.near_obstacle) {
        trace.note(Decision::Blocked);
    }
    trace.note(if idle { Decision::Rested } else { Decision::InFreeSpace });
}

/// After a full step from `before` to `after` that asked for `wish`, measures what the next steps need not query.
#[inline]
pub(super) fn prepare(before: &Support, after: &Support, wish: Vec3, body: &mut Body, motion: &mut Motion) {
    // Only the full step can see these through.
    let turning =
        after.aligning || body.leaning || body.pending_turn != Quat::IDENTITY || body.placement.lag != Quat::IDENTITY;
    if turning || body.crushed || body.step_off.is_some() || body.velocity.carried != Vec3::ZERO {
        return;
    }
    // It may turn into a ladder that it is walking along, or have just left one.
    if !body.history.is_quiet() || (after.near_obstacle && free_space::is_near_ladder(&motion.mover, motion.position)) {
        return;
    }
    let stuck =
        motion.position == Vec3::ZERO && before.near_obstacle && after.near_obstacle && after.ground == before.ground;
    // A wall is worth a measurement at once, however the last one went.
    let last = if after.near_obstacle && !before.near_obstacle { FreeSpace::default() } else { body.free_space };
    body.free_space = if stuck {
        free_space::remember_corner(&motion.mover, wish)
    } else {
        free_space::measure(&mut motion.mover, last, motion.position, &after.ground, wish, after.near_obstacle)
    };
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
