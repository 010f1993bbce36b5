//! Snapping to the ground: keeping a walker on crests and stairs, and letting go at a ledge.

use glam::Vec3;

use super::capsule::CapsuleMover;
use super::cast::cast;
use super::ground::{Ground, find_ground, floor_below};
use super::slide::move_and_slide;
use super::tolerances::CONTACT_GAP;
use super::trace::Decision;
use crate::math::{Measure, flatten, min};

/// A ledge keeps a runner until the capsule has sunk this far round it, in metres at the ordinary size, so a crack is not a fall.
const MAX_SAG: f32 = 0.01;
/// How much longer, in metres, a slide down a leaning wall may make a substep. Without it, a capsule that the wall
/// holds just over the floor would count as falling.
const SLIP_ALLOWANCE: f32 = 1.8 * CONTACT_GAP;

/// What a capsule comes down on.
pub(super) enum Below {
    Ground { position: Vec3, ground: Ground },
    Steep { position: Vec3, normal: Vec3 },
    Nothing,
}

/// Follows the ground down by up to the snap distance, after a substep of `length` from `start` to `from`.
pub(super) fn snap_down(mover: &mut CapsuleMover, start: Vec3, from: Vec3, length: f32) -> Below {
    let reach = mover.limits.snap_reach();
    let down = cast(mover, from, -mover.up, reach);
    let position = down.position;
    let Some((hit, contacts)) = down.hit else {
        mover.trace.note(Decision::NothingToSnapTo);
        return Below::Nothing;
    };
    if contacts.mover.trace.is_on() && position.apart(from) > CONTACT_GAP {
        contacts.mover.trace.note(Decision::Snapped);
    }
    let found = find_ground(&mut contacts.refreshed()).map(|ground| (position, ground));
    match found.or_else(|| slip_down(mover, start, position, length, reach - position.apart(from))) {
        Some((position, ground)) => Below::Ground { position, ground },
        None => Below::Steep { position, normal: hit.normal },
    }
}

/// A leaning wall can catch the capsule just over the floor. Slides down it, unless that makes the substep from
/// `start` longer than `length`: no wall may add speed.
fn slip_down(mover: &mut CapsuleMover, start: Vec3, from: Vec3, length: f32, reach: f32) -> Option<(Vec3, Ground)> {
    let position = move_and_slide(mover, from, -mover.up * min(reach, mover.max_substep()));
    let fair = flatten(position - start, mover.up).norm() <= length + SLIP_ALLOWANCE;
    let mut contacts = mover.ensure_contacts(position);
    let ground = if fair { find_ground(&mut contacts) } else { None };
    if ground.is_none() {
        mover.trace.note(Decision::TooSteep);
    }
    ground.map(|ground| (position, ground))
}

/// Whether gravity is too weak to bend the capsule's path round a ledge with no floor below.
///
/// Rolling round an edge is a circle of the capsule's radius, which takes an acceleration of `v² / r`. `pace` is
/// speed squared over gravity, and `share` is the move that was made over the length of the one that was wished.
pub(super) fn leaves_ledge(mover: &mut CapsuleMover, position: Vec3, ground: &Ground, share: Vec3, pace: f32) -> bool {
    let outward = flatten(ground.contact_normal - ground.normal, mover.up).unit_or_zero().dot(share);
    mover.radius() * (1.0 - ground.contact_normal.dot(ground.normal)) > MAX_SAG * mover.limits.scale
        && outward > 0.0
        && pace * outward * outward > mover.radius() * ground.contact_normal.dot(mover.up)
        && floor_below(mover, position, ground).is_none()
}
