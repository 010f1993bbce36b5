//! The fast step: a walk through free space that was measured earlier, or a glide over open ground, while nothing else
//! is going on.
//!
//! It steers by the same code as the full step, and moves by the same `walk_rules`, but finds no contacts. So it misses
//! what the full step would pick up from them. In one step the two differ by at most 1.1 mm on open ground, which
//! is the gap at which a contact counts. Along a wall they differ by at most 4 mm and 0.25 m/s, since a seam in the
//! wall can turn the full step by a degree or two. The tests hold both bounds.

use glam::{Quat, Vec3};

use super::body::Body;
use super::controller::Character;
use super::events::Contact;
use super::modes::{Gait, Mode, Walk, Walking, is_chest_deep};
use super::state::State;
use super::step::{Environment, Motion, Workspace};
use super::support::Support;
use super::{intent, model};
use crate::collision::Group;
use crate::collision::candidates::{Candidates, Filter};
use crate::collision::contacts::CapsuleQuery;
use crate::collision::resting::{Rest, RestQuery};
use crate::mover::capsule::Capsule;
use crate::mover::free_space::{self, FreeSpace};
use crate::mover::tolerances::{CONTACT_GAP, SKIN};
use crate::mover::trace::Decision;
use crate::mover::walk_rules::keeps_speed;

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
    let wanted = intent::wanted_on(body, false, &character.input, settings, up);
    let steered = Walking::accelerate(body.velocity.steered, wanted, walk.support.friction, settings, dt);
    let Some((run, length)) = body.free_space.substep(steered * dt, floor, &walk.support.walls, up) else {
        return false;
    };
    let reach = body.free_space.reach(length, &character.derived.limits);
    let mut covered = body.free_space.covers(length);
    // Free space knows nothing of characters, or of colliders that can move. A glide knows of the second.
    if steered != Vec3::ZERO {
        if workspace.scratch.character_planes.iter().any(|plane| plane.gap(Vec3::ZERO) <= reach) {
            character.state.body.free_space = FreeSpace::postponed(length);
            return false;
        }
        if covered && world.collision.has(Group::Moving) && may_meet_movers(character, world, reach) {
            covered = false;
            if !character.state.body.free_space.fall_back_on_gliding(length) {
                return false;
            }
        }
    }
    let Some(run) = (if covered { Some(run) } else { glide(character, world, workspace, run, length) }) else {
        return false;
    };

    let body = &mut character.state.body;
    body.velocity.steered = if covered { body.free_space.spend(length, steered) } else { steered };
    body.placement.position += run.as_dvec3();
    let heading = character.input.face.unwrap_or_else(|| Walking.heading(body, true, wanted));
    model::follow_body(body, heading, &character.derived);
    character.contacts.iter_mut().for_each(|contact| contact.point += run.as_dvec3());
    let trace = &mut character.trace;
    trace.note_move(steered * dt, run);
    if trace.is_on() {
        trace_step(character, steered == Vec3::ZERO, covered);
    }
    if character.state.body.free_space.is_running_out(length) {
        renew_free_space(character, world, workspace, length);
    }
    true
}

/// Takes a `run` along the plane of the floor on to whichever of its faces is there, if one quick query shows that
/// nothing else is touched. Gives the move that is really to be made.
#[inline(never)]
fn glide(
    character: &mut Character,
    world: &Environment,
    workspace: &mut Workspace,
    run: Vec3,
    length: f32,
) -> Option<Vec3> {
    let Character { state: State { body, mode }, settings, derived, candidates: cache, contacts, trace, .. } =
        character;
    let Mode::Walk(Walk { support }) = mode else { return None };
    let (Capsule { origin, axis, radius }, up, ground) =
        (body.capsule(settings.radius), body.gravity.up, &mut support.ground);
    if length > radius / 2.0 {
        return None;
    }
    let (collision, buffers, mask) = (world.collision, &mut workspace.buffers, settings.mask);
    let capsule = CapsuleQuery { origin, position: run, axis, radius, reach: CONTACT_GAP };
    let query = RestQuery { capsule, up, normal: ground.normal, owner: ground.owner, leeway: derived.limits.roll() };
    trace.count_queries(1);
    let Rest { rise, normal, margin } =
        Candidates { collision, cache, buffers, mask, filter: Filter::All, heading: run }.find_rest(&query)?;
    let moved = run + up * rise;
    let floor = collision.at(ground.owner)?;
    if normal != ground.normal {
        // Another slope may be one to slip down, or one that a one-way collider does not bear on.
        let is_plain = floor.options.friction >= 1.0 && !floor.options.one_way;
        if !(is_plain && derived.limits.is_walkable(normal, up) && keeps_speed(moved, length * length)) {
            return None;
        }
        (ground.normal, ground.contact_normal, ground.point) = (normal, normal, -normal * radius);
    }
    let point = origin + ground.point.as_dvec3();
    contacts.clear();
    contacts.push(Contact { point, normal, collider: support.collider, character: None });
    body.free_space.note_glide(length, if floor.kinematic { 0.0 } else { margin });
    Some(moved)
}

/// Whether the game has done nothing since the last step but steer.
#[inline(always)]
fn is_undisturbed(character: &Character, world: &Environment) -> bool {
    let (body, crouch) = (&character.state.body, character.input.crouch);
    !(body.needs_ground_check || body.jump_request.is_some() || body.script.is_some())
        && body.velocity.carried == Vec3::ZERO
        && (body.crouching, body.height) == (crouch, character.settings.wanted_height(crouch))
        && (body.gravity.is_unchanged(world) || body.gravity.holds(world, body.centre()))
        && !is_chest_deep(body, world, &character.settings)
}

#[inline(always)]
fn may_meet_movers(character: &mut Character, world: &Environment, reach: f32) -> bool {
    let Character { state: State { body, .. }, settings, candidates, .. } = character;
    let half_extents = body.axis.abs() * (body.height / 2.0 - settings.radius) + (settings.radius + SKIN + reach);
    candidates.movers.any_in(world.collision, (body.centre(), half_extents), |placed| placed.blocks(settings.mask))
}

#[inline(never)]
fn renew_free_space(character: &mut Character, world: &Environment, workspace: &mut Workspace, substep: f32) {
    character.run(world, workspace, |state, motion, _| {
        let Some(floor) = state.ground().map(|ground| ground.normal) else { return };
        state.body.free_space = free_space::renew(&mut motion.mover, &state.body.free_space, floor, substep);
    });
}

#[inline(never)]
fn trace_step(Character { trace, contacts, state, .. }: &mut Character, idle: bool, covered: bool) {
    trace.planes.clear();
    trace.planes.extend(contacts.iter().map(|contact| (contact.point, contact.normal)));
    if state.support().is_some_and(|support| support.near_obstacle) {
        trace.note(Decision::Blocked);
    }
    trace.note(match () {
        () if idle => Decision::Rested,
        () if covered => Decision::InFreeSpace,
        () => Decision::Glided,
    });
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
    if after.walls.sheer && motion.position == Vec3::ZERO && after.ground == before.ground && after.walls.stop(wish) {
        body.free_space = free_space::in_corner(&motion.mover);
        return;
    }
    // A wall is worth a measurement at once, however the last one went.
    let last = if after.near_obstacle && !before.near_obstacle { FreeSpace::default() } else { body.free_space };
    body.free_space =
        free_space::measure(&mut motion.mover, last, motion.position, &after.ground, wish, after.near_obstacle);
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
