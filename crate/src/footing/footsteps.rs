//! The moments at which feet come down, for sounds, dust and footprints.

use super::vectors::Vec3;
use glam::DVec3;

use super::ground::Ground;
use super::rig::MOST_LEGS;
use super::solver::Solver;
use crate::slots::ColliderId;

/// Beyond this many the oldest are dropped, so that a game which never asks for them holds no more.
const MOST_FOOTSTEPS: usize = 32;
/// Seconds, for a leg of one metre. A foot that was off its plant for less only shifted on it.
const LEAST_LIFT_TIME: f32 = 0.13;
/// Leg lengths from the middle of a sole within which its triangle lies. The middle may be over a gap.
const TRIANGLE_REACH: f32 = 0.25;

/// A foot that has come down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footstep {
    /// Its index in [`Footing::legs`](super::Footing::legs).
    pub leg: usize,
    /// The ground under the middle of the sole.
    pub point: DVec3,
    /// The normal of that ground, as far as an ankle can turn to it.
    pub normal: glam::Vec3,
    /// What it came down on.
    pub collider: ColliderId,
    /// The triangle there, numbered as [`Hit::triangle`](crate::Hit::triangle) is.
    pub triangle: Option<u32>,
    /// How fast the body was going over its ground, in m/s.
    pub speed: f32,
}

#[derive(Clone, Debug)]
pub(super) struct Footsteps {
    /// For each foot, the seconds since it was last planted.
    lifted: [f32; MOST_LEGS],
    pub waiting: Vec<Footstep>,
}

impl Footsteps {
    pub fn new() -> Self {
        Self { lifted: [0.0; MOST_LEGS], waiting: Vec::with_capacity(MOST_FOOTSTEPS) }
    }

    /// Notes the feet that the solver has just planted. `leg_length` is the height of the rig's hips. A step that
    /// is `repeated` has had its footsteps.
    pub fn record(&mut self, solver: &Solver, ground: &Ground, leg_length: f32, repeated: bool, dt: f32) {
        for (leg, (foot, lifted)) in solver.feet.iter().zip(&mut self.lifted).enumerate() {
            // Feet that appear on the ground, as after a teleport, have not stepped there.
            let lands = foot.planted && !solver.travel.fresh && *lifted >= LEAST_LIFT_TIME * leg_length.sqrt();
            *lifted = if foot.planted || solver.travel.fresh { 0.0 } else { *lifted + dt };
            let track = foot.track();
            let Some(placed) =
                track.collider().filter(|_| lands && !repeated).and_then(|id| ground.collision.get(id).ok())
            else {
                continue;
            };
            let point = ground.root.to_world(track.spot.position);
            let normal = (ground.root.rotation * (track.spot.rotation * Vec3::Y)).into();
            let triangle = placed.triangle_at(point, normal, TRIANGLE_REACH * leg_length);
            if self.waiting.len() == MOST_FOOTSTEPS {
                self.waiting.remove(0);
            }
            self.waiting.push(Footstep {
                leg,
                point,
                normal,
                collider: placed.id,
                triangle,
                speed: solver.travel.speed,
            });
        }
    }
}
