//! What is known of the ground ahead, so that a substep over it needs no query.
//!
//! A capsule that rests well inside one face, and perhaps slides along one wall, measures once how far it can go
//! before either ends or anything fixed is met. It then spends that distance, whichever way it goes.

use glam::Vec3;

use super::capsule::CapsuleMover;
use super::ground::Ground;
use super::tolerances::{CONTACT_GAP, HEIGHT_ERROR, MIN_MOVE, SAME_NORMAL, SLOP};
use super::tread::LOOK_AHEAD;
use super::walk_rules::{WalkLimits, foreshorten, onto_ground};
use crate::codec::fields;
use crate::collision::clearance::CullPlane;
use crate::collision::contacts::ContactPlane;
use crate::math::{Measure, flatten, max, min};

/// A measurement reaches twice as far as the last one found room, within these bounds, in metres. So it takes in
/// little geometry where there is much, and is seldom needed where there is none.
const MIN_REACH: f32 = 0.7;
const MAX_REACH: f32 = 4.0;
/// The reach of a measurement along a wall, in metres.
const MAX_WALL_REACH: f32 = 1.0;
/// Free space of fewer substeps than this does not repay its measurement. Along a wall one substep does.
const WORTHWHILE: f32 = 2.0;
/// How many substeps go by between a measurement that found no room and the next.
const RETRY_AFTER: f32 = 3.5;
/// How far over the step limit, in metres, a wall must go for no rounding to make it a step.
const OVER_STEP: f32 = 3.0 * CONTACT_GAP;

/// It is state and not a cache, since a substep through it rounds differently from one that queries.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FreeSpace {
    /// The distance that is left, in metres. A negative one is to be walked before the next measurement.
    left: f32,
    /// The distance that there was at first.
    whole: f32,
    /// How much farther than the free space the floor's face is known to go.
    beyond: f32,
    /// The horizontal way along the wall, and the horizontal normal of the wall. Both are zero where there is none.
    tangent: Vec3,
    wall: Vec3,
    /// In a corner, the wish that led nowhere, and so would again.
    blocked_wish: Option<Vec3>,
}

fields!(FreeSpace { left, whole, beyond, tangent, wall, blocked_wish });

impl FreeSpace {
    #[inline(always)]
    pub fn is_known(&self) -> bool {
        self.left > 0.0 || self.blocked_wish.is_some()
    }

    /// For a step that may move or turn the capsule by other means.
    #[inline(always)]
    pub fn invalidate(&mut self) {
        (self.left, self.blocked_wish) = (min(self.left, 0.0), None);
    }

    /// Nothing is known, and it is not worth asking for the next few substeps of this length.
    pub fn postponed(substep: f32) -> Self {
        Self { left: -RETRY_AFTER * substep, ..Self::default() }
    }

    /// Whether it ends within a substep, on a floor that goes on.
    #[inline(always)]
    pub fn is_running_out(&self, substep: f32) -> bool {
        self.left <= substep && self.beyond > WORTHWHILE * substep
    }

    pub fn is_sound(&self) -> bool {
        self.left.is_finite() && self.tangent.norm() < 2.0 && self.wall.norm() < 2.0
    }

    /// The move that a horizontal wish makes, and its length, if that is known.
    #[inline(always)]
    pub fn substep(&self, wish: Vec3, floor: Vec3, up: Vec3) -> Option<(Vec3, f32)> {
        if let Some(blocked) = self.blocked_wish {
            return (wish == blocked).then_some((Vec3::ZERO, 0.0));
        }
        let mut horizontal = foreshorten(wish, floor, up);
        if self.wall != Vec3::ZERO {
            let along = horizontal.dot(self.tangent);
            if along < -MIN_MOVE || horizontal.dot(self.wall) >= 0.0 {
                return None;
            }
            horizontal = if along < MIN_MOVE { Vec3::ZERO } else { self.tangent * along };
        }
        let run = onto_ground(horizontal, floor, up);
        let length = run.norm();
        (length < self.left).then_some((run, length))
    }

    /// Takes a substep off what is left. Gives what walls leave of a velocity, which last time was `last`.
    #[inline(always)]
    pub fn spend(&mut self, length: f32, velocity: Vec3, last: Vec3) -> Vec3 {
        self.left -= length;
        if self.blocked_wish.is_some() { last } else { flatten(velocity, self.wall) }
    }

    /// How far round the capsule it claims to know.
    pub fn range(&self, limits: &WalkLimits) -> f32 {
        max(self.left, 0.0) + self.reach(Vec3::ZERO, limits)
    }

    /// How far round the capsule something new would have changed a substep.
    pub fn reach(&self, run: Vec3, limits: &WalkLimits) -> f32 {
        let probing =
            |wish: Vec3| wish.norm() + limits.step_height + limits.snap_distance + 2.0 * LOOK_AHEAD * limits.scale;
        run.norm() + self.blocked_wish.map_or(0.0, probing) + CONTACT_GAP
    }
}

/// Remembers that a substep ended where and as it began, if only fixed things had a part in that.
#[inline(never)]
pub(crate) fn remember_corner(mover: &CapsuleMover, wish: Vec3) -> FreeSpace {
    let corner = FreeSpace { blocked_wish: Some(wish), ..FreeSpace::default() };
    let query = mover.query_at(Vec3::ZERO, corner.reach(Vec3::ZERO, &mover.limits));
    let alone = mover.scratch.character_planes.is_empty() && !mover.world().meets_moving(&query, mover.candidates.mask);
    if alone { corner } else { FreeSpace::default() }
}

/// Whether anything climbable is within the reach of free space along a wall. A far one must change nothing.
#[inline(never)]
pub(crate) fn is_near_ladder(mover: &CapsuleMover, position: Vec3) -> bool {
    let reach = MAX_WALL_REACH * mover.limits.scale + mover.radius();
    let ((centre, half_extents), mut near) = (mover.query_at(position, reach).bounds(), false);
    if mover.world().tally().climbable > 0 {
        mover.world().solids_in(centre, half_extents, mover.candidates.mask, &mut |placed| {
            near |= placed.options.climbable && placed.meets(centre, half_extents);
        });
    }
    near
}

/// Measures the free space at the end of a substep that asked for `wish`, by the planes at hand.
#[inline]
pub(crate) fn measure(
    mover: &mut CapsuleMover,
    last: FreeSpace,
    position: Vec3,
    ground: &Ground,
    wish: Vec3,
    walled: bool,
) -> FreeSpace {
    let (substep, planes) = (wish.norm(), mover.planes());
    let waiting = FreeSpace { left: min(last.left + substep, 0.0), ..FreeSpace::default() };
    if waiting.left < 0.0 || ground.on_ledge {
        return waiting;
    }
    let floor = planes.touching(position).find(|plane| !plane.on_edge() && plane.normal == ground.normal);
    let margin = floor.map_or(0.0, |floor| planes.margin_at(floor, position));
    if margin <= WORTHWHILE * substep
        || planes.touching(position).any(|plane| mover.collider(plane).is_none_or(|placed| placed.kinematic))
    {
        return waiting;
    }
    if walled {
        return measure_along_wall(
            mover,
            position,
            ground.normal,
            wish,
            min(margin, MAX_WALL_REACH * mover.limits.scale),
        )
        .unwrap_or(waiting);
    }
    measure_on_floor(mover, &last, position, ground.normal, substep, margin)
}

/// Measures again from where free space is running out, with no contact query.
pub(crate) fn renew(mover: &mut CapsuleMover, last: &FreeSpace, floor: Vec3, substep: f32) -> FreeSpace {
    measure_on_floor(mover, last, Vec3::ZERO, floor, substep, last.left + last.beyond)
}

/// `margin` is how far the floor's face goes on every side.
#[inline(never)]
fn measure_on_floor(
    mover: &mut CapsuleMover,
    last: &FreeSpace,
    position: Vec3,
    floor: Vec3,
    substep: f32,
    margin: f32,
) -> FreeSpace {
    let reach = min(max(2.0 * last.whole, MIN_REACH * mover.limits.scale), MAX_REACH * mover.limits.scale);
    let left = clearance(mover, position, min(margin, reach), &[resting_plane(mover, floor)]);
    let open = FreeSpace { left, whole: left, beyond: margin - left, ..FreeSpace::default() };
    if left > WORTHWHILE * substep { open } else { FreeSpace::postponed(substep) }
}

/// `None` if the wall itself gives too short a way.
#[inline(never)]
fn measure_along_wall(
    mover: &mut CapsuleMover,
    position: Vec3,
    floor: Vec3,
    wish: Vec3,
    margin: f32,
) -> Option<FreeSpace> {
    let pressed = mover.planes().all.iter().filter(|plane| plane.gap(position) <= 0.0);
    let ways = pressed.filter_map(|plane| Some((way_along(mover, plane, position, floor, wish)?, plane)));
    let (along, wall) = ways.reduce(|a, b| if b.0.left > a.0.left { b } else { a })?;
    let (substep, wall) = (wish.dot(along.tangent), (wall.face, wall.face.dot(wall.point - position)));
    if along.left <= substep {
        return None;
    }
    let left = clearance(mover, position, min(along.left, margin), &[resting_plane(mover, floor), wall]);
    Some(if left > max(substep, 0.0) { FreeSpace { left, ..along } } else { FreeSpace::postponed(substep) })
}

/// The plane with this normal that the capsule rests on.
fn resting_plane(mover: &CapsuleMover, normal: Vec3) -> CullPlane {
    (normal, min(normal.dot(mover.axis()), 0.0) - mover.radius())
}

/// How far the capsule can go, within `reach`, and still touch nothing before the cull planes.
fn clearance(mover: &mut CapsuleMover, position: Vec3, reach: f32, culls: &[CullPlane]) -> f32 {
    mover.trace.queries += 1;
    mover.candidates.clearance(&mover.query_at(position, reach), culls) - HEIGHT_ERROR
}

/// How far the capsule can slide along a plane's triangle, while that both bears it and is too tall to step on.
fn way_along(mover: &CapsuleMover, plane: &ContactPlane, position: Vec3, floor: Vec3, wish: Vec3) -> Option<FreeSpace> {
    let (normal, up, radius) = (plane.face, mover.up, mover.radius());
    if normal.dot(plane.normal) < SAME_NORMAL || mover.is_walkable(normal) || mover.is_walkable(-normal) {
        return None;
    }
    let way = normal.cross(floor).unit()?;
    let way = if way.dot(wish) < 0.0 { -way } else { way };
    let tangent = flatten(way, up).unit()?;
    let wall = tangent.cross(up);
    let wall = if wall.dot(normal) < 0.0 { -wall } else { wall };

    // An upright wall touches all along the capsule's side, and its foot stands for the rest.
    let nearer = if normal.dot(mover.axis()) < -SLOP { mover.axis() } else { Vec3::ZERO };
    let contact = nearer - normal * radius;
    let highest = mover.limits.step_limit(mover.lower_sphere(-floor * radius), up).height + OVER_STEP;
    let uphill = flatten(up, normal);
    let top = contact + uphill * (max(highest - contact.dot(up), 0.0) / uphill.dot(up));

    let [a, b, c] = mover.collider(plane)?.triangle(plane.triangle as usize, mover.to_world(position))?;
    let (mut left, area) = (MAX_REACH * mover.limits.scale, (b - a).cross(c - a));
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let inward = area.cross(to - from);
        let (inside, closing) = (min(inward.dot(contact - from), inward.dot(top - from)), -inward.dot(way));
        if inside < 0.0 {
            return None;
        }
        if closing * left > inside {
            left = inside / closing;
        }
    }
    Some(FreeSpace { left, tangent, wall, ..FreeSpace::default() })
}
