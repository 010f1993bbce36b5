//! What moving colliders do to a capsule before it moves by itself: they carry it, and they push it.
//!
//! Only relative motion counts. Colliders that move as the capsule does are left alone, so a ride on a vehicle costs
//! no query and changes nothing. Each other group of colliders that move alike is swept in its own frame, so no speed
//! or thinness lets one through.

use glam::Vec3;

use super::capsule::{Capsule, CapsuleMover};
use super::depenetration::is_within;
use super::slide::move_and_slide;
use super::tolerances::CONTACT_GAP;
use crate::collision::Group;
use crate::collision::candidates::Filter;
use crate::collision::collider::PlacedCollider;
use crate::math::Measure;
use crate::slots::ColliderId;

/// Displacements that differ by less than this, in metres, are the same but for rounding.
const RIDING: f32 = 1e-5;
/// A shorter push, in metres, is the solver's rounding.
const MIN_PUSH: f32 = 10.0 * RIDING;
/// A push that falls short by this many radii has left the capsule's axis about to enter the pusher.
const PINNED: f32 = 0.9;
/// How far round the capsule's way, in radii, a moving collider counts as near.
pub(crate) const NEAR: f32 = 2.0;
/// Pushes whose `normal · up` differ by less than this are equally like a floor, so rounding does not choose.
const SAME_LEAN: f32 = 0.05;
/// The precedence of fixed colliders.
const FIXED: f32 = f32::NEG_INFINITY;

/// A collider near the capsule's way, and how far it would have taken the capsule in this step.
#[derive(Clone, Copy)]
pub(super) struct Nearby {
    slot: u32,
    held: Vec3,
    /// Fixed colliders come first, and then the largest. Where two push against each other, the first prevails.
    precedence: f32,
}

/// What got in the capsule's way.
#[derive(Clone, Copy)]
pub(crate) struct Pusher {
    pub collider: ColliderId,
    pub displacement: Vec3,
    /// The unit direction of the push.
    pub normal: Vec3,
}

#[derive(Default)]
pub(crate) struct Pushed {
    pub position: Vec3,
    /// Where the capsule would be had no kinematic collider pushed it.
    pub unpushed: Vec3,
    /// Whether anything near by moved relative to the capsule.
    pub disturbed: bool,
    pub was_pushed: bool,
    /// Whether a push met something that left it no room.
    pub pinned: bool,
    /// Of the pushers that are no props, the one that is most like a floor or a ceiling.
    pub pusher: Option<Pusher>,
}

/// Which colliders push.
#[derive(Clone, Copy)]
pub(crate) enum Pushable {
    All,
    /// Those that the capsule did not begin in or on.
    FromOutside,
    FixedOnly,
}

impl Pushable {
    /// `capsule` is where the collider would have held it.
    fn by(self, placed: &PlacedCollider, capsule: Capsule) -> bool {
        match self {
            Self::All => true,
            Self::FromOutside => !is_within(placed, capsule, capsule.radius + CONTACT_GAP),
            Self::FixedOnly => !placed.kinematic,
        }
    }
}

/// Carries the capsule by `carry`, and then sweeps against it whatever moved otherwise.
pub(crate) fn carry_and_push(mover: &mut CapsuleMover, carry: Vec3, pushable: Pushable) -> Pushed {
    let (world, capsule, mut waiting) = (mover.world(), *mover.capsule(), std::mem::take(&mut mover.scratch.nearby));
    let turning = find_nearby(mover, carry, &mut waiting);
    let mut pushed = Pushed { position: carry, unpushed: carry, disturbed: turning, ..Pushed::default() };
    loop {
        // The capsule is as clear as it was of whatever has moved as it has.
        waiting.retain(|other| !moves_alike(other.held, pushed.position));
        let Some(&Nearby { held, precedence, .. }) = waiting.first() else { break };
        pushed.disturbed = true;
        let pushes = |slot: &u32| world.at(*slot).is_some_and(|placed| pushable.by(placed, capsule.moved_by(held)));
        let group = waiting.iter().filter(|other| moves_alike(other.held, held)).map(|other| other.slot);
        mover.set_filter(Filter::Only, group.filter(pushes));
        if let Some((pusher, push)) = sweep_in_frame(mover, held, pushed.position) {
            mover.set_filter(Filter::Except, waiting.iter().map(|other| other.slot));
            let (made, normal) = (slide_from(mover, pushed.position, push), push.normalize());
            let (pinned, fixed) = ((push - made).dot(normal) > PINNED * capsule.radius, precedence == FIXED);
            // Nothing is ever pushed through the fixed world.
            pushed.position += if pinned && fixed { push } else { made };
            (pushed.pinned, pushed.was_pushed) = (pushed.pinned || pinned, true);
            if fixed {
                pushed.unpushed = pushed.position;
            }
            let lean = |normal: Vec3| normal.dot(mover.up).abs();
            if !pusher.dynamic && pushed.pusher.is_none_or(|other| lean(normal) > lean(other.normal) + SAME_LEAN) {
                pushed.pusher = Some(Pusher { collider: pusher.id, displacement: held, normal });
            }
        }
        waiting.retain(|other| !moves_alike(other.held, held));
    }
    mover.scratch.nearby = waiting;
    mover.set_filter(Filter::All, []);
    pushed
}

pub(super) fn moves_alike(a: Vec3, b: Vec3) -> bool {
    a.apart(b) < RIDING
}

/// Lists the colliders near the capsule's way, in order. Tells whether any of them turns.
fn find_nearby(mover: &mut CapsuleMover, carry: Vec3, nearby: &mut Vec<Nearby>) -> bool {
    let (world, Capsule { origin, axis, radius }, mask) = (mover.world(), *mover.capsule(), mover.candidates.mask);
    let round_way_from = |start: Vec3| {
        let half_extents = (axis.abs() + (carry - start).abs()) / 2.0 + NEAR * radius;
        (origin + ((axis + start + carry) / 2.0).as_dvec3(), half_extents)
    };
    let ((centre, half_extents), mut turning) = (round_way_from(Vec3::ZERO), false);
    nearby.clear();
    let offer: &mut dyn FnMut(&PlacedCollider) = &mut |placed| {
        let (slot, held) = (placed.slot(), placed.displacement_at(origin));
        let turns = placed.pose.rotation != placed.previous.rotation;
        // Seen from the collider, the capsule goes from `held` to `carry`.
        let (relative_centre, relative_half_extents) = round_way_from(held);
        let near =
            placed.swept_meets(centre, half_extents) && (turns || placed.meets(relative_centre, relative_half_extents));
        if near && placed.blocks(mask) {
            let precedence = if placed.kinematic { -placed.size_squared() } else { FIXED };
            let order = (precedence, placed.rank());
            let at = nearby.partition_point(|other| (other.precedence, world.rank_at(other.slot)) < order);
            nearby.insert(at, Nearby { slot, held, precedence });
            turning |= turns;
        }
    };
    mover.candidates.cache.movers.each_in(world, (centre, half_extents), &mut *offer);
    if carry != Vec3::ZERO {
        world.each_in(Group::Fixed, centre, half_extents, offer);
    }
    turning
}

/// Moves and slides with the capsule's origin at `from`, which is where one-way colliders judge it to have started.
/// Gives the move that was made.
fn slide_from(mover: &mut CapsuleMover, from: Vec3, displacement: Vec3) -> Vec3 {
    let capsule = *mover.capsule();
    mover.set_capsule(capsule.moved_by(from));
    let made = move_and_slide(mover, Vec3::ZERO, displacement);
    mover.set_capsule(capsule);
    made
}

/// Had the filtered colliders held the capsule, it would be clear of them at `held`. Sweeps it from there to
/// `position`, and if they get in its way, gives one of them and how far they push it.
fn sweep_in_frame<'a>(mover: &mut CapsuleMover<'a>, held: Vec3, position: Vec3) -> Option<(&'a PlacedCollider, Vec3)> {
    let (&first, capsule) = (mover.candidates.buffers.listed.first()?, *mover.capsule());
    mover.set_capsule(capsule.moved_by(held));
    let made = move_and_slide(mover, Vec3::ZERO, position - held);
    let push = held + made - position;
    let against =
        mover.planes().touching(made).reduce(|a, b| if b.normal.dot(push) > a.normal.dot(push) { b } else { a });
    let slot = against.map_or(first, |plane| plane.owner);
    mover.set_capsule(capsule);
    mover.world().at(slot).zip((push.norm() >= MIN_PUSH).then_some(push))
}
