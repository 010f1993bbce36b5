//! Coasting along an aligning surface under gravity, as a skater does.
//!
//! The capsule is in free flight and the surface only pushes, so it leaves exactly where the surface no longer
//! presses on it. A gentle corner between facets turns the velocity and takes no energy.

use glam::Vec3;

use super::capsule::CapsuleMover;
use super::ground::Ground;
use super::slide::{Search, clip_velocity, nearest_free};
use super::tolerances::{CONTACT_GAP, SLOP};
use crate::collision::contacts::ContactPlane;
use crate::math::{Measure, flatten, max, min};

/// Under an overhang a skater skips from facet to facet. Within this distance, in metres, that is still riding.
const HOVER: f32 = 0.05;
/// The cosine of the sharpest corner that is part of a curve rather than a crash.
const GENTLE: f32 = 0.8;
/// An edge this near, in metres, is being rolled over. One farther off is being left behind.
const ON_EDGE: f32 = 3.0 * SLOP;
/// A lip whose normal leans up by less than this launches straight up, as the curve that its facets stand for would.
const VERTICAL: f32 = 0.2;
/// Normals whose `normal · up` differ by less than this lean alike: a degree of rounding in a level's mesh.
const SAME_LEAN: f32 = 0.02;
/// How far, in metres, a launch from a vertical lip clears it on the way down.
const LIP_CLEARANCE: f32 = 0.012;
/// The most that a launch drifts for that, as a share of its upward speed. A slow one would else be thrown sideways.
const MAX_DRIFT: f32 = 0.05;
/// A lower speed, in m/s, counts as this where it divides.
const MIN_SPEED: f32 = 1e-6;

pub(crate) struct Coasted {
    pub position: Vec3,
    pub velocity: Vec3,
    pub ground: Option<Ground>,
}

/// The speed that conserves energy over a move.
pub(crate) fn coasting_speed(velocity: Vec3, gravity: Vec3, moved: Vec3) -> f32 {
    max(velocity.length_squared() + 2.0 * gravity.dot(moved), 0.0).sqrt()
}

/// A velocity that a corner has turned, at the speed that it should have kept.
pub(crate) fn restore_speed(velocity: Vec3, speed: f32) -> Vec3 {
    velocity * min(speed / max(velocity.norm(), MIN_SPEED), 1.0 / GENTLE)
}

/// Coasts for `dt` under a gravity of `strength` against the mover's up.
pub(crate) fn coast(
    mover: &mut CapsuleMover,
    from: Vec3,
    ground: &Ground,
    mut velocity: Vec3,
    strength: f32,
    dt: f32,
) -> Coasted {
    let gravity = -mover.up * strength;
    let substeps = mover.substeps((velocity.norm() + strength * dt) * dt);
    let (time, hover) = (dt / substeps as f32, HOVER * mover.limits.scale);
    let (mut position, mut normal, mut surface) = (from, Some(ground.normal), None);
    for _ in 0..substeps {
        let (before, free) = (position, velocity + gravity * time);
        let search = Search::substep(mover, position, position + (velocity + free) * (time / 2.0));
        position = nearest_free(mover, Search { reach: hover + mover.radius() / 4.0, ..search }).unwrap_or(position);
        let gentle = |plane: &ContactPlane| normal.is_some_and(|normal| plane.normal.dot(normal) >= GENTLE);
        let crashed = mover.planes().touching(position).any(|plane| !gentle(plane) && plane.normal.dot(free) < 0.0);
        let speed = coasting_speed(velocity, gravity, position - before);
        velocity = clip_velocity(mover, position, free, |_| 0.0);
        if !crashed {
            velocity = restore_speed(velocity, speed);
        }

        let near = mover.planes().all.iter().filter(|plane| gentle(plane) && plane.gap(position) <= hover);
        surface = near.reduce(|a, b| if b.gap(position) < a.gap(position) { b } else { a }).copied();
        let (Some(plane), Some(last)) = (&surface, normal) else { continue };
        if !plane.on_edge() || plane.gap(position) <= ON_EDGE {
            normal = Some(plane.normal);
        } else if let Some(launch) = launch_from_lip(mover, last, plane, velocity, strength) {
            (velocity, normal, surface) = (launch, None, None);
        }
    }
    let holds =
        |plane: &ContactPlane| mover.aligns(plane) || (mover.is_floor(plane) && plane.gap(position) <= CONTACT_GAP);
    let ground = surface.filter(holds).zip(normal);
    let ground = ground.map(|(plane, normal)| Ground { normal, ..Ground::on(&plane, position, mover.radius()) });
    Coasted { position, velocity, ground }
}

/// The velocity with which a skater leaves a vertical lip, if `edge` is one.
fn launch_from_lip(
    mover: &CapsuleMover,
    wall: Vec3,
    edge: &ContactPlane,
    velocity: Vec3,
    strength: f32,
) -> Option<Vec3> {
    let (lean, rise) = (wall.dot(mover.up), velocity.dot(mover.up));
    if !(-SAME_LEAN..VERTICAL).contains(&lean) || rise <= 0.0 || edge.normal.dot(mover.up) < lean + SAME_LEAN {
        return None;
    }
    let inward = flatten(wall, mover.up).normalize();
    let overhang = mover.radius() - (mover.planes().queried_at - edge.point).dot(inward);
    let drift =
        min((LIP_CLEARANCE * mover.limits.scale + max(overhang, 0.0)) * strength / (2.0 * rise), MAX_DRIFT * rise);
    Some(restore_speed(flatten(velocity, inward) + inward * max(drift, velocity.dot(inward)), velocity.norm()))
}
