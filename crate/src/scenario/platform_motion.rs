//! Where a moving piece is. It depends on the time alone, so a platform needs no state and never drifts.

use std::f64::consts::TAU;

use glam::DVec3;

use super::format::{Carrier, Motion, Piece, Scenario};
use crate::{Pose, math::turn};

/// The pose after `seconds` of a piece that was placed at `rest`: moved by its own motion, and then by its carrier's.
pub(super) fn piece_pose(scenario: &Scenario, piece: &Piece, rest: Pose, seconds: f64) -> Pose {
    let own = piece.motion.as_ref().map_or(rest, |motion| pose_at(motion, rest, seconds));
    carried(scenario.carrier(&piece.on), own, seconds)
}

/// Where a carrier, if there is one, has taken a pose after `seconds`.
pub(super) fn carried(carrier: Option<&Carrier>, pose: Pose, seconds: f64) -> Pose {
    let Some(Carrier { position, motion, .. }) = carrier else { return pose };
    let moved = pose_at(motion, Pose { position: position.0, ..Pose::IDENTITY }, seconds);
    Pose::new(moved.to_world(pose.position - position.0), moved.rotation * pose.rotation)
}

fn pose_at(motion: &Motion, rest: Pose, seconds: f64) -> Pose {
    let seconds = seconds + f64::from(motion.phase.0);
    let swung = motion.swings.iter().fold(rest.rotation, |rotation, swing| {
        let (axis, degrees) = swing.degrees.0.normalize_and_length();
        let share = libm::sinf((TAU * (seconds / f64::from(swing.seconds.0)).fract()) as f32);
        turn(axis, (degrees * share).to_radians()) * rotation
    });
    let (axis, degrees_a_second) = motion.spin_degrees.0.normalize_and_length();
    let angle = (f64::from(degrees_a_second) * seconds % 360.0).to_radians();
    Pose::new(rest.position + offset_at(motion, seconds), turn(axis, angle as f32) * swung)
}

/// Each leg is a pause at its first stop, and then the way to its second.
fn offset_at(motion: &Motion, seconds: f64) -> DVec3 {
    let Some(last) = motion.path.last() else { return DVec3::ZERO };
    let stops = motion.path.len();
    let legs = if last.0 == DVec3::ZERO { stops } else { 2 * stops };
    let stop_number = |reached: usize| if reached <= stops { reached } else { legs - reached };
    let stop = |reached: usize| stop_number(reached).checked_sub(1).map_or(DVec3::ZERO, |index| motion.path[index].0);
    let pause = |leg: usize| f64::from(motion.pauses.get(stop_number(leg)).unwrap_or(&motion.pause).0);
    let travel = f64::from(motion.seconds.map_or(2.0, |seconds| seconds.0));

    let (leg, elapsed) = if motion.pauses.is_empty() {
        let done = (seconds / (travel + pause(0))).floor();
        ((done % legs as f64) as usize, seconds - done * (travel + pause(0)))
    } else {
        leg_at(seconds, legs, |leg| travel + pause(leg))
    };
    let share = ((elapsed - pause(leg)) / travel).clamp(0.0, 1.0);
    let share = if motion.linear { share } else { share * share * (3.0 - 2.0 * share) };
    stop(leg) + (stop(leg + 1) - stop(leg)) * share
}

/// Among legs of unequal durations, the one that is under way and the seconds since it began.
fn leg_at(seconds: f64, legs: usize, duration: impl Fn(usize) -> f64) -> (usize, f64) {
    let (mut leg, mut elapsed) = (0, seconds % (0..legs).map(&duration).sum::<f64>());
    while leg + 1 < legs && elapsed >= duration(leg) {
        (leg, elapsed) = (leg + 1, elapsed - duration(leg));
    }
    (leg, elapsed)
}
