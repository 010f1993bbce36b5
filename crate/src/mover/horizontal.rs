//! Horizontal moves, solved as seen from above: floors lift the capsule, and everything else is an upright wall.
//!
//! Sliding along a steep slope's own plane would turn a push into height. Solved in two dimensions, the slope only
//! removes the part of the move that points into it.

use glam::Vec3;

use super::capsule::{CapsuleMover, is_walkable_collider};
use super::plane_solver::{self, HalfSpace};
use super::tolerances::{CONTACT_GAP, MAX_ITERATIONS, MIN_MOVE, QUERY_MARGIN, SAME_NORMAL, SLOP};
use super::walk_rules::{Slope, onto_ground};
use crate::codec::fields;
use crate::collision::contacts::ContactPlane;
use crate::math::{Measure, flatten, max};

/// The slop of a second try, in metres, for a passage that is exactly as wide as the capsule.
const TIGHT_SLOP: f32 = 4.0 * SLOP;
/// The error, in metres, of a gap that is measured twice at one place.
const ROUNDING: f32 = 1e-6;
/// A wall's normal that is shorter than this, seen from above, is a ceiling parallel to the floor, and has no side.
const PARALLEL_CEILING: f32 = 1e-5;
/// How many different floors one solve tries to follow.
const MAX_FLOORS: usize = 3;

/// The upright planes that stopped a move.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Walls {
    normals: [Vec3; 2],
    /// They are all surfaces that the capsule touches, and no tread has been found on any.
    pub sheer: bool,
}

fields!(Walls { normals, sheer });

impl Walls {
    #[inline]
    pub fn any(&self) -> bool {
        self.normals[0] != Vec3::ZERO
    }

    /// Two are enough to make a corner.
    pub fn add(&mut self, normal: Vec3) {
        self.sheer = false;
        if !self.any() {
            self.normals[0] = normal;
        } else if normal != Vec3::ZERO && normal.dot(self.normals[0]) < SAME_NORMAL {
            self.normals[1] = normal;
        }
    }

    pub fn join(&mut self, other: &Self) {
        self.add(other.normals[0]);
        self.add(other.normals[1]);
    }

    /// The same, for walls on which no tread has been looked for.
    pub(super) fn untested(self) -> Self {
        Self { sheer: false, ..self }
    }

    /// Whether they leave nothing of a move.
    pub fn stop(&self, wish: Vec3) -> bool {
        self.clip(wish).norm() < MIN_MOVE
    }

    /// One that was not met is zero.
    pub fn normals(&self) -> [Vec3; 2] {
        self.normals
    }

    /// A horizontal velocity without the part that points into them.
    #[inline]
    pub fn clip(&self, velocity: Vec3) -> Vec3 {
        self.clip_following(velocity, [0.0; 2])
    }

    /// The same, where each draws back at a speed at which it may be followed.
    #[inline(always)]
    pub fn clip_following(&self, velocity: Vec3, retreats: [f32; 2]) -> Vec3 {
        if !self.any() || velocity == Vec3::ZERO {
            return velocity;
        }
        let wall = |index: usize| HalfSpace { normal: self.normals[index], offset: retreats[index] };
        plane_solver::nearest(velocity, &[wall(0), wall(1)]).unwrap_or(Vec3::ZERO)
    }

    /// What is left of the speeds at which they may be followed, for one who already goes at `velocity`.
    #[inline(always)]
    pub fn retreats_from(&self, retreats: [f32; 2], velocity: Vec3) -> [f32; 2] {
        [max(retreats[0] + self.normals[0].dot(velocity), 0.0), max(retreats[1] + self.normals[1].dot(velocity), 0.0)]
    }
}

/// One horizontal move, of at most a substep.
#[derive(Clone, Copy)]
pub(super) struct HorizontalMove {
    pub from: Vec3,
    pub wish: Vec3,
    /// The normal of the ground that it starts on.
    pub normal: Vec3,
    /// The highest edge over that ground that counts as floor.
    pub kerb: f32,
}

impl HorizontalMove {
    /// One that starts on no ground.
    pub fn level(from: Vec3, wish: Vec3, up: Vec3) -> Self {
        Self { from, wish, normal: up, kerb: 0.0 }
    }
}

/// A horizontal move of any length through the air. Gives where it ends, and the walls that it ends against.
pub(crate) fn move_horizontal(mover: &mut CapsuleMover, from: Vec3, displacement: Vec3) -> (Vec3, Walls) {
    let (mut position, mut walls) = (from, Walls::default());
    let substeps = if displacement == Vec3::ZERO { 0 } else { mover.substeps(displacement.norm()) };
    for _ in 0..substeps {
        let (before, wish) = (position, displacement / substeps as f32);
        let substep = HorizontalMove::level(position, wish, mover.up);
        (position, walls) = slide_horizontally(mover, &substep, wish.norm() + QUERY_MARGIN);
        if position == before {
            break;
        }
    }
    (position, walls)
}

/// The free position nearest to the wish, seen from above, that is on or over the floor.
#[inline]
pub(super) fn slide_horizontally(mover: &mut CapsuleMover, attempt: &HorizontalMove, reach: f32) -> (Vec3, Walls) {
    let target = attempt.from + onto_ground(attempt.wish, attempt.normal, mover.up);
    if !mover.planes().were_collected_at(target) {
        mover.collect_contacts(target, reach);
    }
    if mover.planes().allow(target, SLOP) {
        return (target, Walls::default());
    }
    slide_round_obstacles(mover, attempt)
}

/// Solves the planes at hand, and queries again from the solution until they are exact there.
pub(super) fn slide_round_obstacles(mover: &mut CapsuleMover, attempt: &HorizontalMove) -> (Vec3, Walls) {
    let from = attempt.from;
    let mut best = (from, Walls { normals: [-attempt.wish.unit_or_zero(), Vec3::ZERO], sheer: false });
    for _ in 0..MAX_ITERATIONS {
        let solved = solve_from_above(mover, attempt, [SLOP, 2.0 * SLOP])
            .or_else(|| solve_from_above(mover, attempt, [TIGHT_SLOP, 2.0 * TIGHT_SLOP]))
            .or_else(|| solve_no_deeper(mover, attempt));
        let planes = mover.planes();
        if let Some(solved) = solved.filter(|solved| planes.reach_beyond(solved.0) >= 0.0) {
            best = solved;
            if planes.are_exact_at(solved.0) {
                break;
            }
        }
        // Planes taken deep in a tight spot can contradict each other; those taken at the start cannot.
        let Some(next) = solved.map(|solved| solved.0).or((planes.queried_at != from).then_some(from)) else { break };
        mover.collect_contacts(next, flatten(from + attempt.wish - next, mover.up).norm() + QUERY_MARGIN);
    }
    if best.1.any() && best.0.distance_squared(from) < MIN_MOVE * MIN_MOVE {
        best.0 = from;
    }
    best
}

/// A capsule that begins deeper in its skin than any slop allows would be refused every move. It may stay as deep.
#[cold]
fn solve_no_deeper(mover: &mut CapsuleMover, attempt: &HorizontalMove) -> Option<(Vec3, Walls)> {
    let planes = mover.planes();
    let depth = planes.all.iter().map(|plane| -plane.gap(attempt.from)).fold(0.0, max) + ROUNDING;
    let wedged = planes.queried_at == attempt.from && (TIGHT_SLOP..=2.0 * CONTACT_GAP).contains(&depth);
    if wedged { solve_from_above(mover, attempt, [depth; 2]) } else { None }
}

/// Solves the planes at hand in two dimensions, the height following whichever floor is highest.
///
/// On one floor the height is a linear function of the horizontal move, so each wall is a line, seen from above. If
/// the solution lies under another floor, the walls are solved again on that one. They may enter the skin by `slop`,
/// or by `lifted_slop` once a floor has lifted the capsule.
fn solve_from_above(
    mover: &mut CapsuleMover,
    attempt: &HorizontalMove,
    [slop, lifted_slop]: [f32; 2],
) -> Option<(Vec3, Walls)> {
    let HorizontalMove { from, wish, normal, kerb } = *attempt;
    let (up, limits, radius, world) = (mover.up, mover.limits, mover.radius(), mover.world());
    // A deep query sees a tall edge at a walkable angle, so an edge is a floor only if it is low.
    let low = max(kerb, radius * (1.0 - limits.min_ground_dot));
    let top = normal.dot(mover.lower_sphere(from)) - radius + low + CONTACT_GAP;
    let is_floor = |plane: &ContactPlane| {
        limits.is_walkable(plane.normal, up)
            && (!plane.on_edge() || normal.dot(plane.point) <= top)
            && is_walkable_collider(world, plane.owner)
    };
    let (planes, lines) = mover.planes_and_solver();
    let mut slope = Slope::new(normal, 0.0, up);
    for floors_left in (0..MAX_FLOORS).rev() {
        lines.clear();
        for wall in planes.all.iter().filter(|plane| !is_floor(plane)) {
            let lean = wall.normal.dot(up);
            let outward = wall.normal - (up + slope.fall) * lean;
            let (offset, length) = (wall.gap(from) + lean * slope.lift + slop, outward.norm());
            if length > PARALLEL_CEILING {
                lines.push(HalfSpace { normal: outward / length, offset: offset / length });
            } else if offset < 0.0 {
                return None;
            }
        }
        let solved = plane_solver::nearest(wish, lines)?;
        let position = from + slope.at(solved, up);
        let rises = planes.all.iter().filter(|plane| is_floor(plane));
        let rises = rises.map(|floor| (-floor.gap(position) / floor.normal.dot(up), floor));
        let floor = rises.reduce(|a, b| if b.0 > a.0 { b } else { a }).filter(|floor| floor.0 > SLOP);
        let lifted = floor.map_or(position, |floor| position + up * floor.0);
        if let Some((_, floor)) = floor
            && (!planes.allow(lifted, lifted_slop) || (solved != wish && floors_left > 0))
        {
            slope = Slope::new(floor.normal, floor.gap(from), up);
            continue;
        }
        let mut walls = Walls::default();
        let binding = lines.iter().filter(|line| solved != wish && line.distance(solved) < SLOP);
        binding.for_each(|line| walls.add(line.normal));
        walls.sheer = walls.any();
        // Nearly parallel lines can meet far away. No wall adds speed, and no substep lifts by more than a diameter.
        let sound = solved.norm() <= wish.norm() + 4.0 * slop && (lifted - from).dot(up) <= 2.0 * radius;
        return sound.then_some((lifted, walls));
    }
    None
}
