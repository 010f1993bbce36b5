//! Move and slide: moves that know nothing of walking, and slide without friction along whatever is in the way.

use glam::Vec3;

use super::capsule::CapsuleMover;
use super::plane_solver::{self, HalfSpace};
use super::tolerances::{CONTACT_GAP, FREE_SLOP, MAX_ITERATIONS, QUERY_MARGIN, SLOP};
use crate::collision::contacts::ContactPlane;
use crate::math::Measure;

/// The slops that a solve tries in turn. Facing walls that are exactly a capsule apart leave no room without one.
const SLOPS: [f32; 3] = [0.0, SLOP, 3.0 * SLOP];
/// A deflected substep whose squared length is under this, in m², has come to rest, and so would those after it.
const AT_REST: f32 = 1e-12;

/// Where a solve may look for room.
#[derive(Clone, Copy)]
pub(super) struct Search {
    pub target: Vec3,
    /// The farthest that the result may be from the target.
    pub limit: f32,
    /// A position that is known to be free. Planes taken deep inside a tight spot can contradict each other, and
    /// those taken here cannot.
    pub known_free: Option<Vec3>,
    /// How far round the result the planes should reach.
    pub reach: f32,
}

impl Search {
    pub fn around(target: Vec3, limit: f32) -> Self {
        Self { target, limit, known_free: None, reach: QUERY_MARGIN }
    }

    /// For a substep that began at `from`.
    pub fn substep(mover: &CapsuleMover, from: Vec3, target: Vec3) -> Self {
        Self { known_free: Some(from), ..Self::around(target, mover.max_substep()) }
    }
}

/// The free position nearest to a target.
///
/// It solves the planes at the target, and then again from the solution until they are exact there. Every solution
/// that the planes reach is free, so running out of iterations only leaves the capsule a little far from a surface.
pub(super) fn nearest_free(mover: &mut CapsuleMover, search: Search) -> Option<Vec3> {
    let Search { target, limit, known_free, reach } = search;
    if mover.collect_contacts(target, reach).allow(target, FREE_SLOP) {
        return Some(target);
    }
    let mut best = None;
    for _ in 0..MAX_ITERATIONS {
        let solution = SLOPS.into_iter().find_map(|slop| {
            let (planes, solver) = mover.planes_and_solver();
            solver
                .extend(planes.all.iter().map(|plane| HalfSpace { normal: plane.normal, offset: plane.offset + slop }));
            plane_solver::nearest(target, solver).filter(|position| position.apart(target) <= limit + CONTACT_GAP)
        });
        let planes = mover.planes();
        match solution {
            Some(position) if planes.are_exact_at(position) => return Some(position),
            Some(position) if planes.reach_beyond(position) >= 0.0 => best = Some(position),
            _ => {}
        }
        let Some(next) = solution.or(known_free.filter(|&free| free != planes.queried_at)) else { break };
        mover.collect_contacts(next, next.apart(target) + reach);
    }
    best
}

/// Moves by `displacement`, a substep at a time, each to the free position nearest to where it would have ended.
pub(crate) fn move_and_slide(mover: &mut CapsuleMover, from: Vec3, displacement: Vec3) -> Vec3 {
    let substeps = mover.substeps(displacement.norm());
    let substep = displacement.clamp_length_max(substeps as f32 * mover.radius() / 2.0) / substeps as f32;
    let (mut position, mut straight) = (from, true);
    for _ in 0..substeps {
        let next = nearest_free(mover, Search::substep(mover, position, position + substep)).unwrap_or(position);
        straight &= next == position + substep;
        if !straight && next.distance_squared(position) < AT_REST {
            break;
        }
        position = next;
    }
    position
}

/// Whether a move of one substep meets nothing, and ends in contact with nothing.
#[inline]
pub(crate) fn is_unobstructed(mover: &mut CapsuleMover, from: Vec3, displacement: Vec3) -> bool {
    mover.substeps(displacement.norm()) == 1
        && mover.collect_contacts(from + displacement, 2.0 * CONTACT_GAP).all.is_empty()
}

/// The nearest velocity that points into nothing that the capsule touches at `position`, by the planes at hand.
/// It may follow a plane at the speed that `retreat` gives for it.
pub(crate) fn clip_velocity(
    mover: &mut CapsuleMover,
    position: Vec3,
    velocity: Vec3,
    retreat: impl Fn(&ContactPlane) -> f32,
) -> Vec3 {
    let (planes, solver) = mover.planes_and_solver();
    let features = planes.touching(position).filter(|plane| !planes.is_internal_edge(plane));
    solver.extend(features.map(|plane| HalfSpace { normal: plane.normal, offset: retreat(plane) }));
    plane_solver::nearest(velocity, solver).unwrap_or(Vec3::ZERO)
}
