//! Where a moving piece is. It depends on the time alone, so a platform needs no state and never drifts.

use glam::DVec3;

use super::format::Motion;
use crate::{Pose, math::turn};

/// The pose after `seconds` of a piece that was placed at `rest`.
pub(super) fn pose_at(motion: &Motion, rest: Pose, seconds: f64) -> Pose {
    let seconds = seconds + f64::from(motion.phase.0);
    let (axis, degrees_a_second) = motion.spin_degrees.0.normalize_and_length();
    let angle = (f64::from(degrees_a_second) * seconds % 360.0).to_radians();
    Pose::new(rest.position + offset_at(motion, seconds), turn(axis, angle as f32) * rest.rotation)
}

/// Each leg is a pause at its first stop, and then the way to its second.
fn offset_at(motion: &Motion, seconds: f64) -> DVec3 {
    let Some(last) = motion.path.last() else { return DVec3::ZERO };
    let stops = motion.path.len();
    let legs = if last.0 == DVec3::ZERO { stops } else { 2 * stops };
    let stop = |reached: usize| match if reached <= stops { reached } else { legs - reached } {
        0 => DVec3::ZERO,
        number => motion.path[number - 1].0,
    };
    let travel = f64::from(motion.seconds.map_or(2.0, |seconds| seconds.0));
    let pause = f64::from(motion.pause.0);
    let done = (seconds / (travel + pause)).floor();
    let share = ((seconds - done * (travel + pause) - pause) / travel).clamp(0.0, 1.0);
    let share = if motion.linear { share } else { share * share * (3.0 - 2.0 * share) };
    let leg = (done % legs as f64) as usize;
    stop(leg) + (stop(leg + 1) - stop(leg)) * share
}
