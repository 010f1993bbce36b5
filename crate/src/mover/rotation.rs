//! Turning the capsule without turning it into or through anything.

use glam::{Quat, Vec3};

use super::capsule::CapsuleMover;
use super::slide::{Search, nearest_free};
use super::tolerances::SLOP;
use crate::math::{Measure, angle_of, part_of};

/// How far a turn may push the capsule, for each metre that its end swings. More would be a leap out of a tight spot.
const MAX_PUSH: f32 = 1.5;

/// Turns the capsule about a point a share `pivot` along its axis, as far as there is room. Gives the new position
/// and the part of `delta` that was made.
///
/// The turn is made in parts that swing its end by at most a substep, and with `may_push` each is followed by a push
/// out of what it met.
pub(crate) fn rotate(mover: &mut CapsuleMover, from: Vec3, delta: Quat, pivot: f32, may_push: bool) -> (Vec3, Quat) {
    let swing = angle_of(delta) * mover.axis().norm();
    let parts = mover.substeps(swing);
    let part = if parts == 1 { delta } else { part_of(delta, 1.0 / parts as f32) };
    let push = if may_push { MAX_PUSH * swing / parts as f32 } else { 0.0 };
    let (mut position, mut made) = (from, Quat::IDENTITY);
    for _ in 0..parts {
        let axis = mover.axis();
        let target = rotate_unchecked(mover, position, part, pivot);
        let free = nearest_free(mover, Search::around(target, push + SLOP));
        let Some(free) = free.filter(|&free| may_push || free == target) else {
            mover.set_axis(axis);
            return (position, made);
        };
        (position, made) = (free, part * made);
    }
    (position, delta)
}

/// The same turn as `rotate`, whatever is in the way.
pub(crate) fn rotate_unchecked(mover: &mut CapsuleMover, from: Vec3, delta: Quat, pivot: f32) -> Vec3 {
    let axis = mover.axis();
    mover.set_axis(delta * axis);
    from + (axis - mover.axis()) * pivot
}
