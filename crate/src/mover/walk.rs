//! One substep across the ground: along floors, round walls, up a step and down again.

use glam::Vec3;

use super::capsule::CapsuleMover;
use super::contact_set::Contacts;
use super::ground::{Ground, find_ground};
use super::horizontal::{HorizontalMove, Walls, slide_horizontally, slide_round_obstacles};
use super::snap::{Below, leaves_ledge, snap_down};
use super::step_up::{highest_tread, step_up};
use super::tolerances::{CONTACT_GAP, FREE_SLOP, OPPOSING, QUERY_MARGIN, SLOP};
use super::trace::Decision;
use super::walk_rules::{ROLL, StepLimit, foreshorten, keeps_speed, makes_progress, onto_ground};
use crate::collision::contacts::ContactPlane;
use crate::math::{Measure, flatten, max, min};

/// A contact whose `normal · up` is under this is a wall, and can neither lift the capsule nor hold it in a V.
const MIN_LEAN: f32 = 0.05;
/// A shorter wish, in metres, counts as this long where its length divides.
const MIN_WISH: f32 = 1e-9;
/// The most that mending a substep's length may change it by, as a share. More means a step and not a slope.
const MAX_SPEED_CORRECTION: f32 = 0.5;
/// The least cosine between two normals of one contact on an edge. A plane's allowed error turns it by up to 1.5°.
const SAME_CONTACT: f32 = 0.999;

/// What to walk.
#[derive(Clone, Copy)]
pub(crate) struct Walk<'g> {
    pub from: Vec3,
    pub ground: &'g Ground,
    /// Horizontal, and as long as the way should be along the surface: at most a substep.
    pub wish: Vec3,
    /// Whether to expect obstacles, and query far enough to need no second query.
    pub near_obstacle: bool,
    /// The sheer walls that the last substep slid along, which this one is likely to.
    pub walls: &'g Walls,
    /// Speed squared over gravity, which decides whether the capsule flies off a ledge. With `None` it never does.
    pub pace: Option<f32>,
}

/// Where a walk ended, on what, and what stopped it.
#[derive(Clone, Copy)]
pub(crate) struct Substep {
    pub position: Vec3,
    pub ground: Option<Ground>,
    pub walls: Walls,
}

/// A substep before the choice between following the ground down and flying off it.
struct Path {
    before_snap: Vec3,
    landing: Option<(Vec3, Ground)>,
    walls: Walls,
}

#[inline]
pub(crate) fn walk(mover: &mut CapsuleMover, Walk { from, ground, wish, near_obstacle, walls, pace }: Walk) -> Substep {
    let (up, length_squared) = (mover.up, wish.length_squared());
    let horizontal = foreshorten(wish, ground.normal, up);
    let target = from + onto_ground(horizontal, ground.normal, up);
    let reach = if near_obstacle { length_squared.sqrt() + QUERY_MARGIN } else { ROLL * max(mover.limits.scale, 1.0) };
    let limit = mover.limits.step_limit(from + ground.point, up);
    // A query from where the walls will leave it is exact there, and one from inside them would need a second.
    let expected = walls.clip(horizontal);
    let open = if expected == horizontal {
        mover.collect_contacts(target, reach);
        follow_ground(mover, target, limit)
    } else {
        mover.collect_contacts(from + onto_ground(expected, ground.normal, up), QUERY_MARGIN);
        None
    };
    let Path { before_snap, landing, walls } = match open {
        Some(landing) => Path { before_snap: target, landing: Some(landing), walls: Walls::default() },
        None => {
            let normal = guiding_normal(mover, ground, target);
            let attempt = HorizontalMove { from, wish: horizontal, normal, kerb: mover.limits.step_height };
            slide_and_step(mover, attempt, ground, limit, reach)
        }
    };
    let airborne = Substep { position: before_snap, ground: None, walls };
    let Some((position, found)) = landing else { return airborne };
    if found.on_ledge {
        let share = flatten(position - from, up) / max(length_squared.sqrt(), MIN_WISH);
        let sank = position.dot(up) < before_snap.dot(up);
        if sank && pace.is_some_and(|pace| leaves_ledge(mover, position, &found, share, pace)) {
            mover.trace.note(Decision::LeftLedge);
            return airborne;
        }
    } else if !ground.on_ledge && !walls.any() && found.normal != ground.normal {
        let (position, ground) = keep_speed(mover, from, position, found, length_squared);
        return Substep { position, ground: Some(ground), walls };
    }
    Substep { position, ground: Some(found), walls }
}

/// The short way for most substeps, stairs included. With no wall at `target`, the capsule rests at the greatest of
/// the heights that each floor and low edge asks for. That height has a closed form, and is then checked.
#[inline(always)]
fn follow_ground(mover: &mut CapsuleMover, target: Vec3, limit: StepLimit) -> Option<(Vec3, Ground)> {
    let (up, radius) = (mover.up, mover.radius());
    let mut position = target;
    for _ in 0..2 {
        let (rise, bearer) = resting_height(mover, position, limit)?;
        position += up * rise;
        let change = (position - target).dot(up);
        if change > radius || -change > min(mover.limits.snap_reach(), radius) {
            return None;
        }
        let planes = mover.planes();
        if planes.reach_beyond(position) < CONTACT_GAP || !planes.is_exact(&bearer, position) {
            mover.collect_contacts(position, QUERY_MARGIN);
        }
        if mover.planes().allow(position, FREE_SLOP)
            && let Some(ground) = find_ground(&mut Contacts::new(mover, position))
            && (change <= 0.0 || !ground.on_ledge || limit.allows(position + ground.point, up))
        {
            if mover.trace.is_on() && change.abs() > CONTACT_GAP && (change < 0.0 || ground.on_ledge) {
                mover.trace.note(if change < 0.0 { Decision::Snapped } else { Decision::Stepped });
            }
            return Some((position, ground));
        }
    }
    None
}

/// How far over `position` the capsule rests, and on what. `None` if a wall is in the way, or nothing is under it.
#[inline(always)]
fn resting_height(mover: &CapsuleMover, position: Vec3, limit: StepLimit) -> Option<(f32, ContactPlane)> {
    let (up, radius) = (mover.up, mover.radius());
    let (mut rise, mut bearer) = (f32::NEG_INFINITY, None);
    for plane in mover.planes().all {
        let (gap, lean) = (plane.gap(position), plane.normal.dot(up));
        let needed = if !plane.on_edge() && mover.is_floor(plane) {
            -gap / lean
        } else if plane.on_edge() && lean > MIN_LEAN && plane.point.dot(up) <= limit.height + CONTACT_GAP {
            let apart = mover.lower_sphere(position) - plane.point;
            let over = apart.dot(up);
            // A miss gives NaN, which is never the greatest.
            (radius * radius - apart.length_squared() + over * over).sqrt() - over
        } else if gap < -SLOP {
            return None;
        } else {
            continue;
        };
        if needed > rise {
            (rise, bearer) = (needed, Some(plane));
        }
    }
    Some((rise, *bearer?))
}

/// The normal of the plane that a blocked substep follows. Between an edge and a leaning wall that is the
/// contact's, as it is in a steep V. The tread's could send the capsule the other way along the wall, off the edge
/// and back into the V, again and again.
fn guiding_normal(mover: &CapsuleMover, ground: &Ground, target: Vec3) -> Vec3 {
    let leans = |plane: &ContactPlane| {
        plane.gap(target) < -SLOP && plane.normal.dot(mover.up) > MIN_LEAN && !mover.is_floor(plane)
    };
    let on_edge = ground.on_ledge && mover.is_walkable(ground.contact_normal);
    if on_edge && mover.planes().all.iter().any(leans) { ground.contact_normal } else { ground.normal }
}

/// The general way: slides along walls, steps up if one was met, and otherwise snaps down to the ground.
#[inline(never)]
fn slide_and_step(
    mover: &mut CapsuleMover,
    mut attempt: HorizontalMove,
    ground: &Ground,
    limit: StepLimit,
    reach: f32,
) -> Path {
    let (HorizontalMove { from, wish, .. }, up) = (attempt, mover.up);
    let length = onto_ground(wish, ground.normal, up).norm();
    let mut walls = Walls::default();
    for second in [false, true] {
        let (slid, met) = if second || mover.planes().were_collected_at(from + onto_ground(wish, ground.normal, up)) {
            slide_horizontally(mover, &attempt, reach)
        } else {
            slide_round_obstacles(mover, &attempt)
        };
        let mut sheer = met.sheer && !second;
        if met.any() {
            match highest_tread(mover.ensure_contacts(slid), attempt.wish, limit) {
                None => mover.trace.note(Decision::NoTread),
                Some(tread) => {
                    if let Some(Substep { position, ground, walls }) = step_up(mover, &attempt, limit, slid, tread) {
                        mover.trace.note(Decision::Stepped);
                        return Path { before_snap: position, landing: ground.map(|ground| (position, ground)), walls };
                    }
                    sheer = false;
                }
            }
            mover.trace.note(Decision::Blocked);
        }
        walls.join(&met);
        walls.sheer = sheer;
        match snap_down(mover, from, slid, length) {
            Below::Ground { position, ground } => {
                if makes_progress(flatten(position - from, up), wish) {
                    return Path { before_snap: slid, landing: Some((position, ground)), walls };
                }
                break;
            }
            // Walking on to what is too steep would only end in sliding back, so that is a wall. So is a slide
            // along it that leaves the ground.
            Below::Steep { position, normal }
                if flatten(normal, up).dot(wish) < -OPPOSING * length && (position - from).dot(up) > -length =>
            {
                walls.add(flatten(normal, up).unit_or_zero());
                attempt.wish = walls.clip(wish);
            }
            _ => return Path { before_snap: slid, landing: None, walls },
        }
    }
    walls.add(-wish.unit_or_zero());
    let landing = ground_at_rest(&mut mover.ensure_contacts(from), ground, wish).map(|ground| (from, ground));
    Path { before_snap: from, landing, walls }
}

/// The ground of a capsule that a wall has kept where it was. The last nosing that bears it is at the very limit, and
/// asking again could drop it, to climb there anew. So one that it still touches as it did still bears it.
fn ground_at_rest(contacts: &mut Contacts, last: &Ground, wish: Vec3) -> Option<Ground> {
    let is_last =
        |plane: &ContactPlane| plane.owner == last.owner && plane.normal.dot(last.contact_normal) > SAME_CONTACT;
    let holds = last.on_ledge && wish != Vec3::ZERO && contacts.iter().any(is_last);
    find_ground(contacts).or(holds.then_some(*last))
}

/// A substep that ends on another slope than it began on is too long or too short along the surface. This moves its
/// end along the new slope until its length is right, which is the root of a quadratic.
fn keep_speed(mover: &mut CapsuleMover, from: Vec3, to: Vec3, ground: Ground, length_squared: f32) -> (Vec3, Ground) {
    let run = to - from;
    let excess = run.length_squared() - length_squared;
    if keeps_speed(run, length_squared) {
        return (to, ground);
    }
    let back = onto_ground(flatten(run, mover.up), ground.normal, mover.up);
    let (a, b) = (back.length_squared(), back.dot(run));
    let share = (b - (b * b - a * excess).sqrt()) / a;
    if share.is_nan() || share.abs() > MAX_SPEED_CORRECTION {
        return (to, ground);
    }
    let position = to - back * share;
    let mut contacts = mover.ensure_contacts(position);
    let free = contacts.mover.planes().allow(position, FREE_SLOP);
    if free { find_ground(&mut contacts) } else { None }.map_or((to, ground), |ground| (position, ground))
}
