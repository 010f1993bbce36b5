//! What a character does at an edge with no floor below.

use glam::Vec3;

use super::body::Body;
use super::events::EventKind;
use super::settings::Ledge;
use super::step::{Context, Motion};
use crate::codec::fields;
use crate::math::{Measure, flatten, max, min};
use crate::mover::capsule::CapsuleMover;
use crate::mover::ground::{Ground, find_ground, floor_below};
use crate::mover::horizontal::Walls;
use crate::mover::walk::{Substep, Walk, walk};
use crate::mover::walk_rules::makes_progress;

/// The least speed, in m/s at the ordinary size, at which an edge sheds a character, or a character steps off.
const LEAVING_SPEED: f32 = 1.5;
/// How far past the edge, in metres at the ordinary size, a character's middle must be before it is shed or steps off.
const TIPPING: f32 = 0.02;
/// Within this distance, in metres, the middle is on the edge.
const ON_EDGE: f32 = 5e-4;
/// How long, in seconds, a step off goes on after the capsule has cleared the edge.
const FOLLOW_THROUGH: f32 = 0.1;
/// A slower walk back towards an edge, in m/s, is the rounding of one along it, and would start a step off afresh.
const MIN_INWARD: f32 = 1e-3;
/// How many edges one substep is turned by before it gives up.
const MAX_EDGES: usize = 3;

/// A committed step off a ledge, which overrules the input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepOff {
    pub velocity: Vec3,
    /// How much longer it lasts.
    pub time: f32,
}

fields!(StepOff { velocity, time });

/// How far the capsule's middle is past a ledge, as a horizontal vector, if that is over `least`.
fn overhang(mover: &mut CapsuleMover, position: Vec3, ground: &Ground, least: f32) -> Option<Vec3> {
    let past = flatten(flatten(ground.contact_normal, ground.normal) * mover.radius(), mover.up);
    (ground.on_ledge && past.norm() > least && floor_below(mover, position, ground).is_none()).then_some(past)
}

/// The velocity that `Ledge::Slide` adds, so that the character leaves the edge whatever its input.
pub(super) fn shed(ground: &Ground, velocity: Vec3, body: &mut Body, motion: &mut Motion) -> Vec3 {
    let scale = motion.mover.limits.scale;
    let Some(past) = overhang(&mut motion.mover, motion.position, ground, TIPPING * scale) else { return Vec3::ZERO };
    let out = past.normalize();
    let (steered, inward) = (body.velocity.steered, min(body.velocity.steered.dot(out), 0.0));
    if inward < -MIN_INWARD {
        // Input would bring it back on to the edge from the air, again and again.
        body.velocity.steered = steered - out * inward;
        let time = motion.mover.radius() / (LEAVING_SPEED * scale) + FOLLOW_THROUGH;
        body.step_off = Some(StepOff { velocity: body.velocity.steered, time });
    }
    let added = out * max(LEAVING_SPEED * scale - velocity.dot(out), 0.0);
    body.velocity.carried = out * min(added.norm(), LEAVING_SPEED * scale);
    added
}

/// Applies `Ledge::Block` and `Ledge::StepOff` to the substep that came of `attempt`.
#[inline(never)]
pub(super) fn apply_policy(
    attempt: Walk,
    substep: Substep,
    body: &mut Body,
    mover: &mut CapsuleMover,
    cx: &mut Context,
) -> Substep {
    match cx.settings.ledge {
        Ledge::Block if attempt.wish != Vec3::ZERO => return block(mover, attempt, substep),
        Ledge::StepOff if body.step_off.is_none() => step_off(attempt, &substep, body, mover, cx),
        _ => {}
    }
    substep
}

fn block(mover: &mut CapsuleMover, attempt: Walk, mut substep: Substep) -> Substep {
    let Walk { from, ground, .. } = attempt;
    // One who has landed past the edge may stay as far out as that.
    let mut allowed = overhang(mover, from, ground, ON_EDGE).map_or(0.0, Vec3::norm);
    let mut walls = Walls::default();
    for _ in 0..MAX_EDGES {
        let Some(found) = substep.ground else { break };
        let Some(past) = overhang(mover, substep.position, &found, allowed + ON_EDGE) else {
            if walls.any() && !makes_progress(flatten(substep.position - from, mover.up), attempt.wish) {
                break;
            }
            substep.walls.join(&walls);
            return substep;
        };
        let (out, moved) = (past.normalize(), flatten(substep.position - from, mover.up));
        // It is never pulled back from where it began. Across a slope an edge counts as a ledge only a little way
        // out, so that would cycle.
        allowed = max(allowed, past.norm() - max(moved.dot(out), 0.0));
        let wish = moved - (past - out * allowed);
        walls.add(-out);
        substep = walk(mover, Walk { wish, near_obstacle: true, pace: None, ..attempt });
    }
    walls.add(-attempt.wish.unit_or_zero());
    Substep { position: from, ground: find_ground(&mut mover.ensure_contacts(from)), walls }
}

fn step_off(
    Walk { ground, wish, .. }: Walk,
    substep: &Substep,
    body: &mut Body,
    mover: &mut CapsuleMover,
    cx: &mut Context,
) {
    let scale = mover.limits.scale;
    let past = match substep.ground {
        Some(found) => overhang(mover, substep.position, &found, TIPPING * scale),
        None => Some(if ground.on_ledge { flatten(ground.contact_normal - ground.normal, mover.up) } else { wish }),
    };
    let Some(out) = past.and_then(Vec3::unit).filter(|out| out.dot(wish) > 0.0) else { return };
    let steered = &mut body.velocity.steered;
    *steered += out * max(LEAVING_SPEED * scale - steered.dot(out), 0.0);
    body.step_off = Some(StepOff { velocity: *steered, time: mover.radius() / steered.dot(out) + FOLLOW_THROUGH });
    cx.emit(EventKind::SteppedOff);
}
