//! Stepping up: the decision, and the move up, forward and down.

use glam::Vec3;

use super::capsule::CapsuleMover;
use super::cast::cast;
use super::contact_set::Contacts;
use super::ground::find_ground;
use super::horizontal::{HorizontalMove, slide_horizontally};
use super::tolerances::{CONTACT_GAP, MIN_MOVE, OPPOSING, QUERY_MARGIN, SAME_NORMAL};
use super::trace::Decision;
use super::tread::find_tread;
use super::walk::Substep;
use super::walk_rules::StepLimit;
use crate::collision::contacts::ContactPlane;
use crate::math::{Measure, flatten, max};

/// How far, in metres, a first step must get over a riser for its edge to bear the capsule. Without it a step
/// fails at low speeds and high rates.
const MIN_STEP_FORWARD: f32 = 8e-4;
/// A riser whose `normal · up` is under this is upright. Any move at all gets over one that leans more.
const UPRIGHT_RISER: f32 = 0.2;

/// Steps up on to a tread of this height, behind the riser that blocked a move at `blocked`, if there is room on it.
///
/// The capsule rises just as far as it must, so a low ceiling stops only the steps that it should. The step counts if
/// it ends on ground, within the limit, and farther along than sliding did.
#[inline(never)]
pub(super) fn step_up(
    mover: &mut CapsuleMover,
    attempt: &HorizontalMove,
    limit: StepLimit,
    blocked: Vec3,
    (tread, riser): (f32, ContactPlane),
) -> Option<Substep> {
    let HorizontalMove { from, mut wish, .. } = *attempt;
    let up = mover.up;
    if riser.normal.dot(up) < UPRIGHT_RISER {
        let past = -riser.gap(from + wish);
        wish -= flatten(riser.normal, up) * max(MIN_STEP_FORWARD - past, 0.0);
    }

    let lift = max(tread - (mover.lower_sphere(from).dot(up) - mover.radius()), 0.0);
    let raised = cast(mover, from, up, lift).position;
    let (over, walls) = slide_horizontally(mover, &HorizontalMove::level(raised, wish, up), lift + QUERY_MARGIN);
    let down = cast(mover, over, -up, lift + mover.limits.snap_distance);
    let position = down.position;
    let gained = (position - blocked).dot(wish) > MIN_MOVE * wish.norm();
    let ground = down.hit.filter(|_| gained).and_then(|(_, contacts)| find_ground(&mut contacts.refreshed()));
    let ground = ground.filter(|ground| limit.allows(position + ground.point, up));
    if ground.is_none() {
        mover.trace.note(Decision::NoRoomOnStep);
    }
    ground.map(|ground| Substep { position, ground: Some(ground), walls: walls.untested() })
}

/// Among the steep contacts in the way of `wish`, the one with the highest tread, and that tread's height.
pub(super) fn highest_tread(mut contacts: Contacts, wish: Vec3, limit: StepLimit) -> Option<(f32, ContactPlane)> {
    let mut best: Option<(f32, ContactPlane)> = None;
    let mut tried = Vec3::ZERO;
    for index in 0..contacts.mover.planes().all.len() {
        let (mover, planes) = (contacts.mover(), contacts.mover.planes());
        let riser = planes.all[index];
        let in_the_way = riser.gap(contacts.position) <= CONTACT_GAP
            && flatten(riser.normal, mover.up).dot(wish) < -OPPOSING * wish.norm()
            && !mover.is_floor(&riser);
        if !in_the_way || riser.normal.dot(tried) > SAME_NORMAL || planes.is_internal_edge(&riser) {
            continue;
        }
        tried = riser.normal;
        let tread = find_tread(&mut contacts, &riser, limit.height);
        if let Some(tread) = tread.filter(|&tread| best.is_none_or(|best| tread > best.0)) {
            best = Some((tread, riser));
        }
    }
    best
}
