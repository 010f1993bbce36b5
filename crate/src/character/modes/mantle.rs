//! Mantling: one continuous move up a wall and over its edge. Every part of it collides, so it cannot enter anything.

use glam::{DVec3, Vec3};

use super::grip::{self, Grip, PUSHING};
use super::{Mode, land};
use crate::character::body::Body;
use crate::character::step::{Context, Motion};
use crate::character::{contact_report, intent};
use crate::codec::fields;
use crate::collision::CollisionWorld;
use crate::error::MAX_SPEED;
use crate::math::{Measure, flatten, max, min};
use crate::mover::cast::cast;
use crate::mover::ground::find_ground;
use crate::mover::holds::{Top, WallPoint, WallSearch, find_top, find_wall, way_on_to};
use crate::mover::slide::move_and_slide;
use crate::mover::tolerances::{CONTACT_GAP, HEIGHT_ERROR};
use crate::slots::ColliderId;

/// The wall under the ledge.
const WALL: WallSearch =
    WallSearch { towards: Vec3::ZERO, min_facing: PUSHING, max_lean: 0.7, reach: 0.5, climbable: false };
/// Its speed in m/s, and how quickly it gets to that in m/s², at the ordinary size.
const SPEED: f32 = 3.4;
const ACCELERATION: f32 = 24.0;
/// A jump that will clear the ledge by this many radii needs no help.
const CLEARS: f32 = 0.8;
/// It gives way after this many seconds in which it has made under this share of its moves.
const PATIENCE: f32 = 0.15;
const STALLED: f32 = 0.1;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mantle {
    pub(super) collider: ColliderId,
    pub(super) out: Vec3,
    /// Where the foot sphere's centre will be, in the collider's frame, and how far it still is from there.
    end: DVec3,
    distance: f32,
    speed: f32,
    stalled: f32,
}

fields!(Mantle { collider, out, end, distance, speed, stalled });

impl Mantle {
    pub(super) fn begin(
        mode: &Mode,
        way: Vec3,
        body: &mut Body,
        motion: &mut Motion,
        cx: &mut Context,
    ) -> Option<Mode> {
        let (settings, up, swimming) = (cx.settings, motion.mover.up, matches!(mode, Mode::Swim(_)));
        // A swimmer has no floor to step up from, so it mantles what a walker would step on.
        let highest = if swimming { max(settings.mantle_height, settings.step_height) } else { settings.mantle_height };
        if highest == 0.0 || way == Vec3::ZERO || !(swimming || mode.is_airborne()) {
            return None;
        }
        let Motion { mover, position } = motion;
        let wall = find_wall(mover, *position, WallSearch { towards: way, ..WALL })?;
        if swimming && mover.water_depth(*position, body.height) == Some(body.height) {
            return None;
        }
        let Some(top) = find_top(mover, *position, &wall, [0.0, highest + HEIGHT_ERROR]) else {
            mover.trace.explain("No mantle: no ledge within the mantle height");
            return None;
        };
        let rise = max(body.velocity.carried.dot(up), 0.0);
        if rise * rise > 2.0 * body.pull(settings) * (top.height + CLEARS * settings.radius) {
            mover.trace.explain("No mantle: the jump clears the ledge");
            return None;
        }
        let spare = settings.step_height - top.height;
        if spare > 0.0 && cast(mover, *position, -up, spare).hit.is_some() {
            // That is a step up from the floor that it is about to land on.
            return None;
        }
        Self::on_to(&wall, &top, body, motion, cx)
    }

    /// A mantle on to the top of a wall, if that is between two heights over the feet.
    pub(super) fn over(
        wall: &WallPoint,
        heights: [f32; 2],
        body: &mut Body,
        motion: &mut Motion,
        cx: &Context,
    ) -> Option<Mode> {
        Self::on_to(wall, &find_top(&mut motion.mover, motion.position, wall, heights)?, body, motion, cx)
    }

    fn on_to(wall: &WallPoint, top: &Top, body: &mut Body, motion: &mut Motion, cx: &Context) -> Option<Mode> {
        let Some(end) = way_on_to(&mut motion.mover, motion.position, top) else {
            motion.mover.trace.explain("No mantle: no room on top of the ledge, or on the way there");
            return None;
        };
        motion.mover.trace.explain("Mantle: a ledge with room on top is in reach");
        grip::join_frame(top.collider, body, motion, cx);
        let speed = max(body.velocity.own().dot(motion.mover.up), 0.0);
        let Grip { collider, out, .. } = Grip::take(top.collider, wall.out, body, motion, cx);
        body.velocity.steered = motion.mover.up * speed;
        let (distance, end) = (end.apart(motion.position), top.collider.pose.to_local(motion.mover.to_world(end)));
        Some(Mode::Mantle(Self { collider, out, end, distance, speed, stalled: 0.0 }))
    }

    /// Where the foot sphere's centre will be.
    pub(in crate::character) fn end(&self, world: &CollisionWorld) -> Option<DVec3> {
        world.pose(self.collider).map(|pose| pose.to_world(self.end))
    }

    pub(super) fn is_sound(&self) -> bool {
        self.out.is_normalized() && self.end.is_finite() && self.distance < 1e5 && self.speed.abs() <= 2.0 * MAX_SPEED
    }

    #[inline(never)]
    pub(super) fn step(mut self, body: &mut Body, motion: &mut Motion, cx: &mut Context) -> Mode {
        let (up, radius, scale, from) = (motion.mover.up, cx.settings.radius, cx.settings.scale(), motion.position);
        let end = self.end(cx.world.collision);
        let rest = end.map(|end| (end - motion.foot_sphere()).as_vec3());
        let rest = rest.filter(|rest| rest.norm() <= self.distance + radius && self.stalled < PATIENCE);
        let Some(rest) = rest.filter(|_| !grip::is_broken(body, cx)) else {
            return grip::let_go(Mode::Mantle(self), "Let go: the ledge or the room on it has gone", body, motion, cx);
        };

        let most = ACCELERATION * scale * cx.dt;
        self.speed += min(max(SPEED * scale - self.speed, -most), most);
        // Straight up, until the foot sphere's centre is level with the top, and then round the edge.
        let (rise, length) = (rest.dot(up), self.speed * cx.dt);
        let way = (up * rise + flatten(rest, up) * min(max(1.0 - rise / radius, 0.0), 1.0)).unit_or_zero();
        let arrives = rest.norm() <= length;
        let run = if arrives { rest } else { way * length };
        motion.position = move_and_slide(&mut motion.mover, from, run);
        let moved = motion.position - from;
        self.distance = rest.apart(moved);
        self.stalled += if moved.dot(run) < STALLED * run.length_squared() { cx.dt } else { 0.0 };
        body.velocity.steered = moved / cx.dt;
        let next = if arrives { self.finish(body, motion, cx) } else { None };
        contact_report::report(None, motion, cx);
        next.unwrap_or(Mode::Mantle(self))
    }

    /// Stands on the top, going on at the speed that the input asks for.
    fn finish(&mut self, body: &mut Body, motion: &mut Motion, cx: &mut Context) -> Option<Mode> {
        let up = motion.mover.up;
        // A ledge that has tilted meanwhile bears the capsule a little lower.
        let down = cast(&mut motion.mover, motion.position, -up, cx.settings.radius / 4.0 + CONTACT_GAP);
        let position = down.position;
        let Some(ground) = down.hit.and_then(|(_, mut contacts)| find_ground(&mut contacts)) else {
            self.stalled += cx.dt;
            return None;
        };
        motion.position = position;
        body.velocity.steered = intent::wanted_on(body, false, cx.input, cx.settings, up).clamp_length_max(self.speed);
        Some(land(ground, body, motion, cx))
    }
}
