//! Moving platforms: being carried and pushed by them, and the frame that a character moves in.
//!
//! A character's velocity is kept relative to a frame: that of the collider underfoot or, in the air, of the last one
//! that it stood on or ran into. Each step the frame moves it first, and it then moves by itself as if at rest. So
//! what it does on a steadily moving vehicle is what it does on solid ground.

use glam::{DVec3, Quat, Vec3};

use super::body::Body;
use super::controller::Character;
use super::crowd::Shoved;
use super::modes::{Air, Mode};
use super::recovery::{crush, recover};
use super::settings::Mover;
use super::state::State;
use super::step::{Context, Motion};
use crate::collision::collider::PlacedCollider;
use crate::collision::contacts::ContactPlane;
use crate::collision::{CollisionWorld, Group};
use crate::error::MAX_SPEED;
use crate::gravity::angle::signed_twist;
use crate::math::{Measure, Pose, flatten, max, turn};
use crate::mover::capsule::Capsule;
use crate::mover::depenetration::is_pinched_by;
use crate::mover::ground::Ground;
use crate::mover::horizontal::Walls;
use crate::mover::platforms::{NEAR, Pushable, Pushed, carry_and_push};
use crate::mover::tolerances::SKIN;
use crate::slots::ColliderId;

/// Velocities that differ by less than this, in m/s, are the same but for rounding.
const SAME_VELOCITY: f32 = 1e-3;
/// One who is put down within this many of its heights of a vehicle may be aboard it.
const ABOARD: f32 = 4.0;
/// The least cosine between a wall and a contact that it was made from. A sloping floor turns one from the other.
const SAME_WALL: f32 = 0.9;

/// What platforms have done to a character in this step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ride {
    /// How far they have moved it, and how far they would have without pushing.
    pub shift: Vec3,
    pub(super) unpushed: Vec3,
    /// In the air, the velocity that makes up for the pushes. Its own move goes back towards where it was flying, and
    /// so finds out whether it truly hits the pusher.
    pub(super) owed: Vec3,
    /// Whether it has been checked for overlaps since.
    pub(super) recovered: bool,
    pub(super) shoved: Shoved,
}

/// Whether `ride` would do nothing, which is found without making a mover.
#[inline(always)]
pub(super) fn is_left_alone(
    Character { state, settings, candidates, .. }: &mut Character,
    world: &CollisionWorld,
) -> bool {
    let (State { body, mode }, radius, mask) = (state, settings.radius, settings.mask);
    if body.velocity.platform != Vec3::ZERO || body.needs_depenetration {
        return false;
    }
    let carrier = mode.carrier_mut().and_then(|id| world.find(*id));
    let near = (body.centre(), body.axis.abs() * (body.height / 2.0 - radius) + NEAR * (radius + 2.0 * SKIN));
    !carrier.is_some_and(|carrier| carrier.kinematic && carrier.moved())
        && !candidates.movers.any_in(world, near, |placed| {
            placed.moved() && placed.blocks(mask) && may_have_touched(placed, body.capsule(radius))
        })
}

/// Whether a collider can have touched a capsule at rest at any time in its last move.
#[inline(never)]
fn may_have_touched(placed: &PlacedCollider, Capsule { origin, axis, radius }: Capsule) -> bool {
    // For two rotations that are near, this is at least the angle between them. For others it is large.
    let angle = 2.2 * (placed.pose.rotation - placed.previous.rotation).length();
    let travel = placed.displacement_at(origin).norm() + angle * (axis.norm() + 2.0 * radius);
    travel > radius || placed.overlaps(origin, axis, radius + SKIN + travel)
}

impl Character {
    /// For a state that is `seconds` old: takes it along as its frame has gone since. `poses` gives where a collider
    /// was then and is now, if it has moved.
    pub(crate) fn catch_up_with_frame(&mut self, poses: &dyn Fn(ColliderId) -> Option<[Pose; 2]>, seconds: f32) {
        let State { body, mode } = &mut self.state;
        let (start, origin) = (body.placement.position, body.capsule(self.settings.radius).origin);
        match mode.carrier_mut().map(|id| poses(*id)) {
            Some(Some([then, now])) => {
                body.placement.position += now.to_world(then.to_local(origin)) - origin;
                turn_with(then.rotation, now.rotation, body, self.settings.radius);
            }
            Some(None) => {}
            None => body.placement.position += (body.velocity.platform * seconds).as_dvec3(),
        }
        body.needs_ground_check |= body.placement.position != start;
    }
}

/// The first half of a step: the character's frame carries it, and whatever moves otherwise pushes it.
#[inline(never)]
pub(super) fn ride(state: &mut State, motion: &mut Motion, cx: &mut Context) {
    let State { body, mode } = state;
    let pushable = match cx.mover {
        _ if body.crushed => Pushable::FixedOnly,
        Mover::Separation => Pushable::FixedOnly,
        _ if body.needs_depenetration => Pushable::FromOutside,
        _ => Pushable::All,
    };
    let carrier = mode.carrier_mut().and_then(|id| cx.world.collision.find(*id));
    let pushed = match (&mut *mode, carrier) {
        (Mode::Air(air), _) => fly_with_frame(air, pushable, body, motion, cx),
        (_, Some(carrier)) => ride_on(carrier, pushable, body, motion, cx),
        // On another character, or on a collider that has gone.
        _ => carry(body.velocity.platform * cx.dt, pushable, motion, cx),
    };
    motion.position = pushed.position;
    body.needs_ground_check |= pushed.disturbed;
    if pushed.pinned {
        crush(body, motion, cx);
    }
    // A collider that turns is swept as if it slid, and may be left a little inside the capsule.
    let recovered = pushed.disturbed && matches!(pushable, Pushable::All) && !body.crushed;
    if recovered {
        recover(state, motion, cx, false);
    }
    let (shift, unpushed) = (motion.position, pushed.unpushed);
    let airborne = matches!(state.mode, Mode::Air(_)) && !state.body.crushed;
    let owed = state.body.velocity.platform - shift / cx.dt;
    *cx.ride = Ride {
        shift,
        unpushed,
        owed: if airborne && owed.norm() > SAME_VELOCITY { owed } else { Vec3::ZERO },
        recovered: recovered && !state.body.crushed,
        shoved: Shoved::new(pushed.was_pushed),
    };
}

fn carry(displacement: Vec3, pushable: Pushable, motion: &mut Motion, cx: &Context) -> Pushed {
    if cx.mover == Mover::Separation {
        // It has no query to spare, and is pushed out of whatever this takes it into.
        return Pushed { position: displacement, unpushed: displacement, ..Pushed::default() };
    }
    carry_and_push(&mut motion.mover, displacement, pushable)
}

/// The collider underfoot carries a rider by its change of pose, and turns it about its up.
fn ride_on(
    carrier: &PlacedCollider,
    pushable: Pushable,
    body: &mut Body,
    motion: &mut Motion,
    cx: &mut Context,
) -> Pushed {
    let capsule = *motion.mover.capsule();
    let exact = carrier.exact_displacement_at(capsule.origin);
    // A floor that has pressed its rider against the fixed world has given way.
    let gave_way = body.crushed && is_pinched_by(carrier, capsule.moved_by(exact.as_vec3()), cx.settings.radius);
    let displacement = if gave_way { Vec3::ZERO } else { exact.as_vec3() };
    let pushed = carry(displacement, pushable, motion, cx);
    body.velocity.platform = (displacement / cx.dt).clamp_length_max(MAX_SPEED);
    if !gave_way {
        // What f32 leaves out would add up over a long ride.
        body.placement.position += exact - displacement.as_dvec3();
    }
    if !pushed.disturbed {
        cx.contacts.iter_mut().for_each(|contact| contact.point += exact);
    }
    turn_with(carrier.previous.rotation, carrier.pose.rotation, body, cx.settings.radius);
    pushed
}

/// Turns a rider about its up, as its carrier has turned.
#[inline(never)]
fn turn_with(from: Quat, to: Quat, body: &mut Body, radius: f32) {
    if from != to {
        let yaw = turn(body.axis, signed_twist(from, to, body.axis));
        body.rotate_about_foot_sphere(yaw, radius);
        body.velocity.steered = yaw * body.velocity.steered;
        body.leaning = true;
    }
}

/// In the air the frame goes on as it was. Whatever gets in its way becomes the frame.
fn fly_with_frame(air: &mut Air, pushable: Pushable, body: &mut Body, motion: &mut Motion, cx: &Context) -> Pushed {
    let (world, origin) = (cx.world.collision, motion.foot_sphere());
    if body.needs_depenetration {
        air.change_frame(body, frame_aboard(body, cx));
    }
    air.follow_pusher(body, |id| Some(world.get(id).ok()?.displacement_at(origin) / cx.dt));
    let pushed = carry(body.velocity.platform * cx.dt, pushable, motion, cx);
    let Some(pusher) = pushed.pusher else { return pushed };
    let velocity = (pusher.displacement / cx.dt).clamp_length_max(MAX_SPEED);
    if world.get(pusher.collider).is_ok_and(|placed| placed.kinematic) {
        air.note_push(body, pusher.collider, pusher.normal, velocity);
    }
    air.change_frame(body, velocity);
    let again = carry(pusher.displacement, pushable, motion, cx);
    Pushed { disturbed: true, unpushed: pushed.unpushed, ..again }
}

/// The frame for one who has just been put down: that of the vehicle near by which it best keeps pace with, if any.
fn frame_aboard(body: &Body, cx: &Context) -> Vec3 {
    let (centre, half_extents) = (body.centre(), Vec3::splat(ABOARD * cx.settings.height));
    let velocity = body.velocity.own() + body.velocity.platform;
    let mut best = ((body.velocity.own().norm(), 0), body.velocity.platform);
    cx.world.collision.each_in(Group::Moving, centre, half_extents, &mut |placed| {
        let frame = (placed.displacement_at(centre) / cx.dt).clamp_length_max(MAX_SPEED);
        let rank = (frame.apart(velocity), placed.rank());
        if rank < best.0
            && !placed.dynamic
            && placed.blocks(cx.settings.mask)
            && placed.swept_meets(centre, half_extents)
        {
            best = (rank, frame);
        }
    });
    best.1
}

/// The velocity of the frame that `ground` is in, and that of its surface within the frame.
pub(super) fn ground_velocity(ground: &Ground, motion: &Motion, cx: &Context) -> (Vec3, Vec3) {
    match cx.world.collision.at(ground.owner) {
        Some(placed) => {
            ((placed.displacement_to(motion.foot_sphere()) / cx.dt).clamp_length_max(MAX_SPEED), placed.conveyor())
        }
        None => (cx.world.crowd.owner(ground.owner).map_or(Vec3::ZERO, |member| member.platform), Vec3::ZERO),
    }
}

/// How fast a plane's surface moves along its normal, in a frame. It is negative for one that draws back.
/// The plane is measured from `origin`.
pub(super) fn approach_speed(plane: &ContactPlane, frame: Vec3, origin: DVec3, cx: &Context) -> f32 {
    let velocity = match cx.world.collision.at(plane.owner) {
        Some(placed) => placed.displacement_to(origin + plane.point.as_dvec3()) / cx.dt,
        None => cx.world.crowd.owner(plane.owner).map_or(frame, |member| member.velocity),
    };
    Some((velocity - frame).dot(plane.normal)).filter(|speed| speed.abs() > SAME_VELOCITY).unwrap_or(0.0)
}

/// How fast each of the walls that the capsule has just met draws back, in a frame. One that comes nearer pushes, and
/// a push gives no velocity, so that counts as zero.
pub(super) fn wall_retreats(walls: &Walls, frame: Vec3, motion: &Motion, cx: &Context) -> [f32; 2] {
    let (planes, up) = (motion.mover.planes(), motion.mover.up);
    let is_fixed = |plane: &ContactPlane| cx.world.collision.at(plane.owner).is_some_and(|placed| !placed.kinematic);
    if frame == Vec3::ZERO && planes.all.iter().all(is_fixed) {
        return [0.0; 2];
    }
    walls.normals().map(|wall| {
        let retreats = planes.touching(motion.position).filter_map(|plane| {
            let out = flatten(plane.normal, up);
            let facing = out.dot(wall) > SAME_WALL * out.norm() && !motion.mover.is_floor(plane);
            facing.then(|| {
                -approach_speed(plane, frame, motion.mover.capsule().origin, cx) / max(out.norm(), 1.0 - SAME_WALL)
            })
        });
        max(retreats.reduce(crate::math::min).unwrap_or(0.0), 0.0)
    })
}
