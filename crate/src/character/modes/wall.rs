//! Sliding down a wall, and jumping off one.

use glam::Vec3;

use super::grip::{self, PUSHING};
use super::kind::min_stay;
use super::{Air, Mode, gait};
use crate::character::body::Body;
use crate::character::events::EventKind;
use crate::character::intent;
use crate::character::step::{Context, Motion};
use crate::codec::fields;
use crate::math::{Measure, flatten, max, min};
use crate::mover::cast::cast;
use crate::mover::holds::{WallPoint, WallSearch, find_wall_between};
use crate::slots::ColliderId;

/// A wall is within 20° of upright.
const WALL: WallSearch =
    WallSearch { towards: Vec3::ZERO, min_facing: PUSHING, max_lean: 0.35, reach: 0.15, climbable: false };
/// The wall must be beside this stretch of the body, in heights over the feet. So a kerb is none.
const TRUNK: [f32; 2] = [0.45, 0.7];
/// How long, in seconds, a wall jump still works after the push has ended. Players turn the stick away first.
const GRACE: f32 = 0.15;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Wall {
    pub(super) air: Air,
    pub(super) collider: ColliderId,
    pub(super) out: Vec3,
    /// How long ago it last pushed into the wall.
    slack: f32,
}

fields!(Wall { air, collider, out, slack });

fn find_wall<'a>(towards: Vec3, body: &Body, motion: &mut Motion<'a>) -> Option<WallPoint<'a>> {
    let heights = TRUNK.map(|share| share * body.height);
    find_wall_between(&mut motion.mover, motion.position, heights, WallSearch { towards: towards.unit()?, ..WALL })
}

/// Whether a slide from here would end on the ground so soon that it would only be a flicker.
fn is_about_to_land(body: &Body, motion: &mut Motion, cx: &Context) -> bool {
    let (up, time) = (motion.mover.up, min_stay(cx.dt));
    let speed = min(body.pull(cx.settings) * time - body.velocity.carried.dot(up), cx.settings.wall_slide_speed);
    let fall = cast(&mut motion.mover, motion.position, -up, speed * time);
    fall.hit.is_some_and(|(plane, _)| plane.normal.dot(up) > WALL.max_lean)
}

/// Jumps off the wall that an airborne character pushes into, or has been kicked across to. It need not be falling yet.
pub(in crate::character) fn jump_off_any(air: &Air, body: &mut Body, motion: &mut Motion, cx: &Context) -> Option<Air> {
    let wanted = intent::wanted_on(body, false, cx.input, cx.settings, motion.mover.up);
    let wall = find_wall(wanted, body, motion).or_else(|| find_wall(air.kick_direction()?, body, motion))?;
    grip::join_frame(wall.collider, body, motion, cx);
    Some(jump_off(wall.out, body, motion, cx))
}

/// It keeps its speed along the wall.
fn jump_off(out: Vec3, body: &mut Body, motion: &mut Motion, cx: &Context) -> Air {
    motion.mover.trace.explain("Wall jump: it jumped with a wall in reach");
    let along = flatten(flatten(body.velocity.own(), motion.mover.up), out);
    Air::kicked(along + out * cx.settings.wall_jump_speed, body, cx.settings)
}

impl Wall {
    pub(super) fn begin(
        mode: &Mode,
        way: Vec3,
        body: &mut Body,
        motion: &mut Motion,
        cx: &mut Context,
    ) -> Option<Mode> {
        let (Mode::Air(air), up) = (*mode, motion.mover.up) else { return None };
        // With a jump waiting, the next step is a wall jump and no slide.
        let jumps = body.jump_request.is_some() && cx.settings.wall_jump_speed > 0.0;
        if !cx.settings.uses_walls() || jumps || body.velocity.carried.dot(up) >= 0.0 {
            return None;
        }
        let wall = find_wall(way, body, motion)?;
        if is_about_to_land(body, motion, cx) {
            return None;
        }
        motion.mover.trace.explain("Wall: it is falling, and pushes into a wall");
        grip::join_frame(wall.collider, body, motion, cx);
        body.velocity.carried += up * max(-cx.settings.wall_slide_speed - body.velocity.carried.dot(up), 0.0);
        Some(Mode::Wall(Self { air, collider: wall.collider.id, out: wall.out, slack: 0.0 }))
    }

    #[inline(never)]
    pub(super) fn step(mut self, body: &mut Body, motion: &mut Motion, cx: &mut Context, separation: Vec3) -> Mode {
        let (settings, up) = (cx.settings, motion.mover.up);
        if body.jump_request.is_some() {
            let base = body.velocity.carried.dot(up);
            let jumped = if settings.wall_jump_speed > 0.0 {
                Some(jump_off(self.out, body, motion, cx))
            } else {
                self.air.jump(body, up, base, settings).then_some(self.air)
            };
            if let Some(air) = jumped {
                body.jump_request = None;
                cx.emit(EventKind::Jumped);
                return air.step(body, motion, cx, separation);
            }
        }

        let wanted = intent::wanted_on(body, false, cx.input, settings, up);
        let wall = find_wall(wanted, body, motion);
        self.slack = if wall.is_some() { 0.0 } else { self.slack + cx.dt };
        if let Some(wall) = wall {
            (self.collider, self.out) = (wall.collider.id, wall.out);
        }
        gait(settings).steer(&mut body.velocity, None, wanted, up, cx);
        let slide_speed = if wall.is_some() { settings.wall_slide_speed } else { f32::INFINITY };
        let next = self.air.fall(min(slide_speed, settings.terminal_speed), body, motion, cx, separation);
        let next = next.unwrap_or(Mode::Air(self.air));
        let Mode::Air(air) = next else { return next };
        let over = self.slack > GRACE || body.crushed || body.velocity.carried.dot(up) > 0.0;
        if over && body.history.may_leave(cx.dt) { next } else { Mode::Wall(Self { air, ..self }) }
    }
}
