//! Which way is up: following gravity, and turning the body to it or to an aligning surface.

use glam::{Quat, Vec3};

use super::body::Body;
use super::local_gravity::{Change, SAME_DIRECTION};
use super::modes::{Departure, Mode};
use super::settings::Mover;
use super::state::State;
use super::step::{Context, Environment, Motion};
use crate::collision::collider::PlacedCollider;
use crate::collision::query::{Hit, Ray};
use crate::math::{Measure, angle_of, arc, ease, flatten, part_of};
use crate::mover::capsule::Capsule;
use crate::mover::depenetration::buried_in;
use crate::mover::rotation::{rotate, rotate_unchecked};
use crate::mover::tolerances::SIDE_ON;
use crate::mover::trace::Decision;

/// An ease ends when this little is left, in radians.
const SETTLED: f32 = 1e-3;
/// A falling character looks this far ahead, in seconds, for an aligning surface, and this much farther, in metres.
const FORESIGHT: f32 = 0.15;
const FORESIGHT_MARGIN: f32 = 0.1;
/// A surface that comes at it faster than this, in m/s at the ordinary size, is seen later.
const FORESEEN_SPEED: f32 = 10.0;
/// A body that is within this angle, in radians, of an aligning surface's normal does not push to turn the rest.
const NEARLY_ALIGNED: f32 = 0.6;
/// A body whose `axis · up` is under this is nearer to upright with its ends swapped.
const UPSIDE_DOWN: f32 = -0.1;

/// The next part of an eased turn, or all of it when little is left.
fn eased(rest: Quat, dt: f32, time: f32) -> Quat {
    if angle_of(rest) < SETTLED { rest } else { part_of(rest, ease(dt, time)) }
}

#[inline]
fn update_gravity(body: &mut Body, world: &Environment, yaw: f32) -> Option<Change> {
    let (centre, placement) = (body.centre(), &body.placement);
    body.gravity.update(world, centre, || placement.heading(yaw))
}

/// Stands a new body up in the gravity where it is.
pub(super) fn settle_in(body: &mut Body, world: &Environment) {
    if let Some(change) = update_gravity(body, world, 0.0) {
        stand_upright(body, change.delta);
    }
}

/// Stands the body up at once, about its feet.
fn stand_upright(body: &mut Body, delta: Quat) {
    let pending = delta * std::mem::replace(&mut body.pending_turn, Quat::IDENTITY);
    if pending != Quat::IDENTITY {
        body.rotate(pending);
    }
    if body.axis.apart(body.gravity.up) > SAME_DIRECTION {
        body.rotate(arc(body.axis, body.gravity.up, body.placement.facing));
    }
}

/// The new pull acts at once. Gives the part of the turn that the body should make at once too.
#[inline(always)]
pub(super) fn follow_gravity(state: &mut State, motion: &mut Motion, cx: &mut Context) -> Quat {
    let unchanged = !state.body.needs_upright && state.body.gravity.is_unchanged(cx.world);
    if unchanged { Quat::IDENTITY } else { follow_change(state, motion, cx) }
}

#[inline(never)]
fn follow_change(state: &mut State, motion: &mut Motion, cx: &mut Context) -> Quat {
    let (aligned, State { body, mode }, mover) = (state.is_aligned(), state, &mut motion.mover);
    let change = update_gravity(body, cx.world, cx.input.yaw);
    if body.needs_upright
        || (body.needs_depenetration && change.is_some() && buried_in(mover, motion.position).is_some())
    {
        body.needs_upright = false;
        stand_upright(body, change.map_or(Quat::IDENTITY, |change| change.delta));
        body.needs_facing.take().into_iter().for_each(|direction| body.turn_model_to(direction));
        mover.set_capsule(Capsule { radius: mover.radius(), ..body.capsule(cx.settings.radius) });
        mover.up = body.gravity.up;
        return Quat::IDENTITY;
    }
    let Some(Change { delta, gradual }) = change.filter(|_| !aligned) else { return Quat::IDENTITY };
    let up = body.gravity.up;
    mover.up = up;
    body.pending_turn = (delta * body.pending_turn).normalize();
    body.needs_ground_check = true;
    if let Some(support) = mode.support().filter(|support| mover.is_walkable(support.ground.normal)) {
        // A walker keeps its speed, and its floor still bears it.
        let velocity = &mut body.velocity;
        velocity.steered = flatten(if gradual { delta * velocity.steered } else { velocity.steered }, up);
        velocity.carried = flatten(flatten(velocity.carried, support.ground.normal), up);
    } else if mode.kind().is_basic() {
        *mode = Mode::Air(mode.into_air(Departure::Launched, body, motion, cx));
    } else {
        mode.drop_support();
    }
    if gradual { delta } else { Quat::IDENTITY }
}

/// Makes `at_once`, and eases through the rest of the way to gravity's up or to an aligning surface's.
#[inline]
pub(super) fn turn_body(state: &mut State, motion: &mut Motion, cx: &Context, at_once: Quat) {
    let lag = state.body.placement.lag;
    if lag != Quat::IDENTITY {
        let part = eased(lag, cx.dt, cx.settings.gravity_turn_time);
        state.body.placement.lag = if part == lag { Quat::IDENTITY } else { (part.conjugate() * lag).normalize() };
    }
    if state.is_aligned() {
        state.body.pending_turn = Quat::IDENTITY;
    } else if state.body.pending_turn != Quat::IDENTITY {
        turn_to_gravity(state, motion, cx, at_once);
    }
    if state.body.leaning || state.is_aligned() || cx.world.collision.has_aligning() {
        turn_to_surface(state, motion, cx);
    }
}

#[inline(never)]
fn turn_to_gravity(state: &mut State, motion: &mut Motion, cx: &Context, at_once: Quat) {
    let (airborne, body) = (state.support().is_none(), &mut state.body);
    let (pending, up) = (body.pending_turn, body.gravity.up);
    let rest = at_once.conjugate() * pending;
    let part = eased(rest, cx.dt, cx.settings.gravity_turn_time);
    let (wanted, all) = ((at_once * part).normalize(), part == rest);
    let pivot = match () {
        () if airborne && !body.leaning => 0.5,
        () if body.axis.dot(up) < -SIDE_ON => 1.0,
        () => 0.0,
    };
    let made = turn_capsule(body, motion, cx, wanted, pivot, true);
    body.pending_turn = if all && made == wanted { Quat::IDENTITY } else { (pending * made.conjugate()).normalize() };
    if made != wanted && body.axis.dot(up) < UPSIDE_DOWN {
        swap_ends(state, motion, cx.settings.radius);
    } else if body.pending_turn == Quat::IDENTITY && body.axis.apart(up) > SAME_DIRECTION {
        body.leaning = true;
    }
}

/// A half turn needs no room: the capsule is the same either way up. The model and the view ease round.
fn swap_ends(State { body, mode }: &mut State, motion: &mut Motion, radius: f32) {
    let (pending, axis) = (body.pending_turn, motion.mover.axis());
    let half = arc(body.axis, -body.axis, if pending.w < 0.0 { -pending.xyz() } else { pending.xyz() });
    motion.position += axis;
    motion.mover.set_axis(-axis);
    body.placement.position += (body.axis * (2.0 * radius)).as_dvec3();
    if let Some(support) = mode.support_mut() {
        support.ground.point -= axis;
    }
    body.rotate(half);
    body.pending_turn = (pending * half.conjugate()).normalize();
    body.placement.lag = (body.placement.lag * half.conjugate()).normalize();
}

#[inline(never)]
fn turn_to_surface(State { body, mode }: &mut State, motion: &mut Motion, cx: &Context) {
    let surface = match mode.support() {
        Some(support) => support.aligning.then_some(support.ground.normal),
        None if matches!(mode, Mode::Air(_)) => surface_ahead(body, motion, cx),
        None => None,
    };
    if surface.is_none() && !body.leaning {
        return;
    }
    let target = surface.unwrap_or(body.pending_turn.conjugate() * body.gravity.up);
    body.leaning = true;
    if body.axis.apart(target) <= SAME_DIRECTION {
        body.leaning = surface.is_some();
        return;
    }
    let rest = arc(body.axis, target, body.placement.heading(cx.input.yaw).cross(body.axis));
    // It turns about the end that is nearer to the surface, or it would lift itself off that.
    let pivot = if surface.is_some() && body.axis.dot(target) < -SIDE_ON { 1.0 } else { 0.0 };
    // A turn that pushes it off a wall also moves it over the surface, or off that, and so may never end.
    let may_push = surface.is_none() || angle_of(rest) > NEARLY_ALIGNED;
    turn_capsule(body, motion, cx, eased(rest, cx.dt, cx.settings.align_time), pivot, may_push);
}

/// The normal of an aligning surface that a falling character is about to land on.
fn surface_ahead(body: &Body, motion: &mut Motion, cx: &Context) -> Option<Vec3> {
    let world = Some(cx.world.collision).filter(|world| world.has_aligning() && cx.mover == Mover::Sweep)?;
    let (origin, radius, scale) = (motion.foot_sphere(), cx.settings.radius, cx.settings.scale());
    let own = body.velocity.own() - body.gravity.up * (body.pull(cx.settings) * FORESIGHT / 2.0);
    let half_extents = Vec3::splat((own.norm() + FORESEEN_SPEED * scale) * FORESIGHT + radius);
    let (mut first, mut last_cast): (Option<Hit>, _) = (None, None);
    world.solids_in(origin, half_extents, cx.settings.mask, &mut |placed| {
        if !placed.options.align || !placed.meets(origin, half_extents) {
            return;
        }
        // Each surface is met at the character's velocity relative to it.
        let run = (own + (body.velocity.platform - placed.displacement_to(origin) / cx.dt)) * FORESIGHT;
        if last_cast.is_none_or(|(last, _)| last != run) {
            let ray = run.unit().map(|way| Ray::new(origin, way, run.norm() + FORESIGHT_MARGIN * scale));
            let hit =
                ray.and_then(|ray| world.cast_capsule(&Ray { mask: cx.settings.mask, ..ray }, Vec3::ZERO, radius));
            last_cast = Some((run, hit));
        }
        let order = |hit: &Hit| (hit.distance, world.find(hit.collider).map(PlacedCollider::rank));
        let hit = last_cast.and_then(|(_, hit)| hit).filter(|hit| hit.collider == placed.id);
        first = hit.filter(|hit| first.is_none_or(|first| order(hit) < order(&first))).or(first);
    });
    motion.mover.trace.count_queries(u32::from(last_cast.is_some()));
    first.map(|hit| hit.normal)
}

/// Gives the part of the turn that there was room for.
fn turn_capsule(body: &mut Body, motion: &mut Motion, cx: &Context, delta: Quat, pivot: f32, may_push: bool) -> Quat {
    let before = motion.position;
    let made;
    (motion.position, made) = match cx.mover {
        // Its overlap query pushes it out of what the turn meets.
        Mover::Separation => (rotate_unchecked(&mut motion.mover, before, delta, pivot), delta),
        _ => rotate(&mut motion.mover, before, delta, pivot, may_push),
    };
    if made != delta {
        motion.mover.trace.note(Decision::NoRoomToTurn);
    }
    body.rotate_about_foot_sphere(made, cx.settings.radius);
    body.needs_ground_check |= motion.position != before;
    made
}
