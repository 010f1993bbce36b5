//! Climbing ladders and other climbable colliders.

use glam::Vec3;

use super::grip::{self, Grip, PUSHING};
use super::mantle::Mantle;
use super::swim::Swim;
use super::{Mode, MovementMode, land};
use crate::character::body::Body;
use crate::character::contact_report;
use crate::character::settings::Mover;
use crate::character::step::{Context, Motion};
use crate::codec::fields;
use crate::math::{Measure, flatten};
use crate::mover::ground::find_ground;
use crate::mover::holds::{WallPoint, WallSearch, find_ladder_below, find_wall};
use crate::mover::slide::move_and_slide;

/// A climber holds on to whatever leans less than 45°, either way, and is within half a radius.
const HOLD: WallSearch =
    WallSearch { towards: Vec3::ZERO, min_facing: -0.5, max_lean: 0.7, reach: 0.5, climbable: true };
/// A top that is lower than this share of the height over the feet is in reach for a mantle.
const TOP_IN_REACH: f32 = 0.6;
/// Coming over the top ends at a wall that leans less than this, or after this many seconds without one.
const OVER_THE_EDGE: f32 = 0.3;
const MAX_MOUNT_TIME: f32 = 0.6;
/// How fast it comes over the top, outward and downward, in m/s at the ordinary size.
const MOUNT_SPEED: f32 = 1.6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Climb {
    pub(super) grip: Grip,
    /// It has stepped over the top, and is still on its way round the edge.
    mounting: bool,
}

fields!(Climb { grip, mounting });

impl Climb {
    pub(super) fn begin(
        mode: &Mode,
        way: Vec3,
        body: &mut Body,
        motion: &mut Motion,
        cx: &mut Context,
    ) -> Option<Mode> {
        let in_the_open = cx.mover == Mover::Sweep && mode.support().is_some_and(|support| !support.near_obstacle);
        if cx.world.collision.tally().climbable == 0 || way == Vec3::ZERO || in_the_open {
            return None;
        }
        let Motion { mover, position } = motion;
        let ahead = find_wall(mover, *position, WallSearch { towards: way, min_facing: PUSHING, reach: 0.3, ..HOLD });
        let walking = body.history.mode == MovementMode::Walk && body.velocity.carried.dot(mover.up) <= 0.0;
        let (collider, out) = match ahead {
            Some(wall) => (wall.collider, wall.out),
            None if walking => find_ladder_below(mover, *position, way, TOP_IN_REACH * body.height)?,
            None => return None,
        };
        let mounting = ahead.is_none();
        mover.trace.explain(if mounting {
            "Climb: it stepped over the top of a climbable collider"
        } else {
            "Climb: it pushed into a climbable collider"
        });
        Some(Mode::Climb(Self { grip: Grip::take(collider, out, body, motion, cx), mounting }))
    }

    #[inline(never)]
    pub(super) fn step(mut self, body: &mut Body, motion: &mut Motion, cx: &mut Context) -> Mode {
        if grip::is_broken(body, cx) {
            return grip::let_go(Mode::Climb(self), "Let go: an impulse or a crush broke its hold", body, motion, cx);
        }
        if body.jump_request.is_some() {
            return grip::push_off(self.grip.out, body, motion, cx);
        }
        let from = motion.position;
        let holds = if self.mounting { self.mount(body, motion, cx) } else { self.climb(body, motion, cx) };
        body.velocity.steered = (motion.position - from) / cx.dt;
        let next = if holds { self.arrive(body, motion, cx) } else { None };
        contact_report::report(None, motion, cx);
        if !holds && body.history.may_leave(cx.dt) {
            return grip::let_go(Mode::Climb(self), "Let go: nothing climbable is in reach", body, motion, cx);
        }
        next.unwrap_or(Mode::Climb(self))
    }

    fn find<'a>(towards: Vec3, position: Vec3, motion: &mut Motion<'a>) -> Option<WallPoint<'a>> {
        find_wall(&mut motion.mover, position, WallSearch { towards, ..HOLD })
    }

    /// Goes out and down round the top edge. Tells whether that may still end on the wall.
    fn mount(&mut self, body: &Body, motion: &mut Motion, cx: &Context) -> bool {
        let (up, length) = (motion.mover.up, MOUNT_SPEED * cx.settings.scale() * cx.dt);
        let near = Self::find(-self.grip.out, motion.position, motion);
        let way = if near.is_some_and(|wall| wall.gap > 0.0) { -up } else { self.grip.out - up };
        motion.position = move_and_slide(&mut motion.mover, motion.position, way * length);
        let wall = Self::find(-self.grip.out, motion.position, motion);
        self.mounting = wall.is_none_or(|wall| wall.normal.dot(up) > OVER_THE_EDGE);
        self.grip.speeds[0] = -MOUNT_SPEED * cx.settings.scale();
        body.history.age() < MAX_MOUNT_TIME
    }

    /// Moves over the wall as far as there is a hold. Tells whether it still has one.
    fn climb(&mut self, body: &Body, motion: &mut Motion, cx: &Context) -> bool {
        let (up, from) = (motion.mover.up, motion.position);
        let Some(mut wall) = Self::find(-self.grip.out, from, motion) else { return false };
        self.grip.out = wall.out;
        self.grip.steer(cx.settings.climb_speed, body, cx);
        let [rise, right] = self.grip.speeds.map(|speed| speed * cx.dt);
        let (upward, sideways) = (flatten(up, wall.normal).unit_or_zero() * rise, up.cross(wall.out) * right);
        let mut off_the_bottom = rise < 0.0;
        for (run, vertical) in [(upward + sideways, true), (upward, true), (sideways, false)] {
            if run == Vec3::ZERO {
                continue;
            }
            let to = move_and_slide(&mut motion.mover, from, run);
            if let Some(next) = Self::find(self.grip.ahead(up), to, motion) {
                (motion.position, wall, off_the_bottom) = (to, next, off_the_bottom && !vertical);
                break;
            }
        }
        (self.grip.collider, self.grip.out) = (wall.collider.id, wall.out);
        grip::close_in(-wall.normal, wall.gap, motion, cx);
        !off_the_bottom
    }

    /// The mode that follows at the top or the foot of the climb.
    fn arrive(&self, body: &mut Body, motion: &mut Motion, cx: &mut Context) -> Option<Mode> {
        let (rise, history) = (self.grip.speeds[0], body.history);
        if self.mounting || rise == 0.0 {
            None
        } else if rise > 0.0 {
            let wall = Self::find(-self.grip.out, motion.position, motion)?;
            let heights = [0.0, TOP_IN_REACH * body.height];
            history.may_enter(MovementMode::Mantle).then(|| Mantle::over(&wall, heights, body, motion, cx))?
        } else if !history.may_leave(cx.dt) {
            None
        } else if let Some(ground) = find_ground(&mut motion.mover.ensure_contacts(motion.position)) {
            body.velocity.steered = Vec3::ZERO;
            Some(land(ground, body, motion, cx))
        } else {
            history.may_enter(MovementMode::Swim).then(|| Swim::at_chest(body, motion, cx))?
        }
    }
}
