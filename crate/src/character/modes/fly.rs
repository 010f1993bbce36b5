//! Flying: no gravity, no ground, and input in three dimensions.

use glam::Vec3;

use super::{Mode, Walking};
use crate::character::body::Body;
use crate::character::step::{Context, Motion};
use crate::character::{contact_report, intent};
use crate::mover::slide::{clip_velocity, move_and_slide};

#[inline(never)]
pub(super) fn step(body: &mut Body, motion: &mut Motion, cx: &mut Context, separation: Vec3) -> Mode {
    let wanted = intent::wanted_in_volume(body, cx.input, cx.settings.speed);
    let velocity = Walking::accelerate(body.velocity.own(), wanted, 1.0, cx.settings, cx.dt);
    motion.position = move_and_slide(&mut motion.mover, motion.position, (velocity + separation) * cx.dt);
    contact_report::report(None, motion, cx);
    body.velocity.steered = clip_velocity(&mut motion.mover, motion.position, velocity, |_| 0.0);
    body.velocity.carried = Vec3::ZERO;
    Mode::Fly
}
