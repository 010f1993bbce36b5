//! What moving colliders do to a capsule before it moves by itself: they carry it, and they push it.

use glam::Vec3;

use super::capsule::{Capsule, CapsuleMover};
use super::slide::move_and_slide;
use crate::collision::Group;
use crate::collision::candidates::Filter;
use crate::collision::collider::PlacedCollider;
use crate::math::Measure;

/// A shorter move relative to a platform, in metres, is the rounding of a ride on it.
const RIDING: f32 = 1e-5;
/// A shorter push, in metres, is the solver's rounding.
const MIN_PUSH: f32 = 10.0 * RIDING;
/// A push that falls short by this many radii has left the capsule's axis about to enter the pusher.
const PINNED: f32 = 0.9;

#[derive(Default)]
pub(crate) struct Pushed {
    pub position: Vec3,
    /// Whether anything moved near by.
    pub disturbed: bool,
    /// Whether a push met something that left it no room.
    pub pinned: bool,
    /// The greatest rise of a platform that pushed from below.
    pub lifted: Option<f32>,
}

/// Carries the capsule by `carried`, and then sweeps each moving collider against it.
pub(crate) fn carry_and_push(mover: &mut CapsuleMover, carried: Vec3, pushable: bool) -> Pushed {
    let mut pushed = Pushed { disturbed: carried != Vec3::ZERO, ..Pushed::default() };
    if pushed.disturbed {
        mover.set_filter(Filter::SettledBefore(0));
        pushed.position = move_and_slide(mover, Vec3::ZERO, carried);
    }

    let world = mover.world();
    let centre = mover.to_world((mover.axis() + pushed.position) / 2.0);
    let half_extents = (mover.axis().abs() + pushed.position.abs()) / 2.0 + 2.0 * mover.radius();
    let mut slots = std::mem::take(&mut mover.scratch.slots);
    world.slots_in(Group::Moving, centre, half_extents, &mut slots);
    for placed in slots.iter().filter_map(|&slot| world.at(slot)) {
        if placed.moved() && placed.blocks(mover.candidates.mask) && placed.swept_meets(centre, half_extents) {
            pushed.disturbed = true;
            if pushable {
                take_push(mover, placed, &mut pushed);
            }
        }
    }
    mover.scratch.slots = slots;
    mover.set_filter(Filter::All);
    pushed
}

/// Sweeps the capsule against one collider in that collider's own frame, so no speed or thinness lets it through.
fn take_push(mover: &mut CapsuleMover, placed: &PlacedCollider, pushed: &mut Pushed) {
    // Had the collider held the capsule, the two would be as clear of each other as they were.
    let capsule = *mover.capsule();
    let held = placed.displacement_at(capsule.origin);
    if held.apart(pushed.position) < RIDING {
        return;
    }
    mover.set_filter(Filter::Only(placed.slot()));
    mover.set_capsule(Capsule { origin: mover.to_world(held), ..capsule });
    let push = held + move_and_slide(mover, Vec3::ZERO, pushed.position - held) - pushed.position;
    mover.set_capsule(capsule);
    let length = push.norm();
    if length < MIN_PUSH {
        return;
    }
    mover.set_filter(Filter::SettledBefore(placed.slot()));
    let position = move_and_slide(mover, pushed.position, push);
    pushed.pinned |= (pushed.position + push - position).dot(push / length) > PINNED * mover.radius();
    pushed.position = position;
    if mover.is_walkable(push / length) {
        pushed.lifted = Some(held.dot(mover.up));
    }
}
