//! What is known of the ground ahead, so that a substep over it needs no query.
//!
//! A capsule that rests well inside one face, and perhaps slides along one wall, measures once how far it can go
//! before either ends or anything fixed is met. It then spends that distance, whichever way it goes. Without such a
//! distance it may still glide, and in a corner it may stay.

use glam::Vec3;

use super::capsule::CapsuleMover;
use super::ground::Ground;
use super::horizontal::Walls;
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
const WORTHWHILE: f32 = 4.0;
/// How many substeps go by between a measurement that found no room and the next.
const RETRY_AFTER: f32 = 5.5;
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
    /// With no distance left it may still go on along its floor's plane, for as long as a quick query bears that out.
    gliding: bool,
    /// It stands in a corner of sheer walls, and stays for as long as its wish points into them.
    cornered: bool,
}

fields!(FreeSpace { left, whole, beyond, tangent, wall, gliding, cornered });

impl FreeSpace {
    #[inline(always)]
    pub fn is_known(&self) -> bool {
        self.left > 0.0 || self.gliding || self.cornered
    }

    /// For a step that may move or turn the capsule by other means.
    #[inline(always)]
    pub fn invalidate(&mut self) {
        (self.left, self.gliding, self.cornered) = (min(self.left, 0.0), false, false);
    }

    /// Nothing is known, and it is not worth asking for the next few substeps of this length.
    pub fn postponed(substep: f32) -> Self {
        Self { left: -RETRY_AFTER * substep, ..Self::default() }
    }

    /// Forgets what was measured, and tells whether it may glide instead.
    pub fn fall_back_on_gliding(&mut self, substep: f32) -> bool {
        *self = Self { gliding: self.gliding, ..Self::postponed(substep) };
        self.gliding
    }

    /// Whether it ends within a substep, on a floor that goes on.
    #[inline(always)]
    pub fn is_running_out(&self, substep: f32) -> bool {
        self.left <= substep && self.beyond > WORTHWHILE * substep
    }

    pub fn is_sound(&self) -> bool {
        self.left.is_finite() && self.tangent.norm() < 2.0 && self.wall.norm() < 2.0
    }

    /// The move that a horizontal wish makes, and its length, if that is known or a glide may find it to be so.
    /// `walls` are those of the last full step.
    #[inline(always)]
    pub fn substep(&self, wish: Vec3, floor: Vec3, walls: &Walls, up: Vec3) -> Option<(Vec3, f32)> {
        if self.cornered {
            return walls.stop(wish).then_some((Vec3::ZERO, 0.0));
        }
        let is_level = floor == up;
        let mut horizontal = if is_level { wish } else { foreshorten(wish, floor, up) };
        if self.wall != Vec3::ZERO {
            let along = horizontal.dot(self.tangent);
            if along < -MIN_MOVE || horizontal.dot(self.wall) >= 0.0 {
                return None;
            }
            horizontal = if along < MIN_MOVE { Vec3::ZERO } else { self.tangent * along };
        }
        let run = if is_level { flatten(horizontal, up) } else { onto_ground(horizontal, floor, up) };
        let length = run.norm();
        (length < self.left || self.gliding).then_some((run, length))
    }

    /// Whether a substep of this length needs no query.
    #[inline(always)]
    pub fn covers(&self, length: f32) -> bool {
        length < self.left || length == 0.0
    }

    /// Takes in a glide that ended `margin` from the edges of its face, in place of spending it. That is zero on a
    /// collider that can move.
    #[inline(always)]
    pub fn note_glide(&mut self, length: f32, margin: f32) {
        self.left = min(self.left + length, 0.0);
        self.beyond = if self.left == 0.0 && margin > WORTHWHILE * length { margin } else { 0.0 };
    }

    /// Takes a substep off what is left. Gives what the wall leaves of a velocity.
    #[inline(always)]
    pub fn spend(&mut self, length: f32, velocity: Vec3) -> Vec3 {
        self.left -= length;
        if self.cornered { Vec3::ZERO } else { flatten(velocity, self.wall) }
    }

    /// How far round the capsule it claims to know.
    pub fn range(&self, limits: &WalkLimits) -> f32 {
        max(self.left, 0.0) + self.reach(0.0, limits)
    }

    /// How far round the capsule something new would have changed a substep of this length.
    #[inline(always)]
    pub fn reach(&self, length: f32, limits: &WalkLimits) -> f32 {
        CONTACT_GAP + if self.cornered { limits.step_height + 2.0 * LOOK_AHEAD * limits.scale } else { length }
    }
}

/// For a substep that sheer walls have kept where it began. Only fixed ones can be relied on.
#[inline(never)]
pub(crate) fn in_corner(mover: &CapsuleMover) -> FreeSpace {
    let is_fixed = |plane: &ContactPlane| mover.collider(plane).is_some_and(|placed| !placed.kinematic);
    FreeSpace { cornered: mover.planes().touching(Vec3::ZERO).all(is_fixed), ..FreeSpace::default() }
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
    if ground.on_ledge || (walled && waiting.left < 0.0) {
        return waiting;
    }
    let (mut margin, mut fixed) = (None, true);
    for plane in planes.touching(position) {
        let Some(placed) = mover.collider(plane).filter(|placed| !placed.dynamic) else { return waiting };
        fixed &= !placed.kinematic;
        if !plane.on_edge() && plane.normal == ground.normal {
            margin = Some(planes.margin_at(plane, position));
        }
    }
    let Some(margin) = margin else { return waiting };
    if walled {
        if !fixed || margin <= substep {
            return waiting;
        }
        return measure_along_wall(
            mover,
            position,
            ground.normal,
            wish,
            min(margin, MAX_WALL_REACH * mover.limits.scale),
        )
        .unwrap_or(waiting);
    }
    if !fixed || waiting.left < 0.0 || margin <= WORTHWHILE * substep {
        return FreeSpace { gliding: true, ..waiting };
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
    FreeSpace { gliding: true, ..if left > WORTHWHILE * substep { open } else { FreeSpace::postponed(substep) } }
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
    mover.trace.count_queries(1);
    mover.candidates.clearance(&mover.query_at(position, reach), culls) - HEIGHT_ERROR
}

/// How far the capsule can slide along a plane's face, while that both bears it and is too tall to step on.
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

    let [a, b, c, d] = mover.collider(plane)?.outline(plane.triangle as usize, mover.to_world(position))?;
    let (mut left, area) = (MAX_REACH * mover.limits.scale, (b - a).cross(c - a));
    for (from, to) in [(a, b), (b, c), (c, d), (d, a)] {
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
