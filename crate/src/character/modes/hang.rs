//! Hanging from a ledge by the hands, and shimmying along it.

use glam::Vec3;

use super::grip::{self, Grip, PUSHING};
use super::mantle::Mantle;
use super::{Mode, land};
use crate::character::body::Body;
use crate::character::contact_report;
use crate::character::step::{Context, Motion};
use crate::codec::fields;
use crate::math::{Measure, flatten, min};
use crate::mover::cast::cast;
use crate::mover::ground::find_ground;
use crate::mover::holds::{Top, WallPoint, WallSearch, find_top, find_wall_between};
use crate::mover::slide::move_and_slide;

/// How far the ledge is over the feet, in heights.
pub(in crate::character) const HANDS: f32 = 1.05;
/// How far under and over the hands, in radii, a ledge can be caught, and how far either way it can be kept.
const CATCH: [f32; 2] = [1.0, 0.7];
const KEEP: f32 = 1.5;
/// The wall under a ledge.
const WALL: WallSearch =
    WallSearch { towards: Vec3::ZERO, min_facing: -0.5, max_lean: 0.7, reach: 0.8, climbable: false };
/// One who is rising faster than this, in m/s at the ordinary size, may get higher yet.
const RISING: f32 = 0.5;
/// The least room under the feet, in radii. With less it would stand and not hang.
const CLEAR_OF_FLOOR: f32 = 0.3;
/// The share of the climbing speed at which it shimmies.
const SHIMMY: f32 = 0.7;
/// How long, in seconds, the push that caught a ledge does not yet climb it.
const PAUSE: f32 = 0.25;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hang {
    pub(super) grip: Grip,
}

fields!(Hang { grip });

/// A ledge between two heights over the feet.
fn find_ledge<'a>(
    position: Vec3,
    heights: [f32; 2],
    search: WallSearch,
    motion: &mut Motion<'a>,
) -> Option<(WallPoint<'a>, Top<'a>)> {
    let wall = find_wall_between(&mut motion.mover, position, heights, search)?;
    Some((wall, find_top(&mut motion.mover, position, &wall, heights)?))
}

impl Hang {
    /// Without input it catches the ledge that it faces.
    pub(super) fn begin(
        mode: &Mode,
        way: Vec3,
        body: &mut Body,
        motion: &mut Motion,
        cx: &mut Context,
    ) -> Option<Mode> {
        let (up, radius, rise) = (motion.mover.up, cx.settings.radius, body.velocity.carried.dot(body.gravity.up));
        if !(cx.settings.ledge_hang && mode.is_airborne()) || cx.input.crouch || rise > RISING * cx.settings.scale() {
            return None;
        }
        let towards = way.unit().or_else(|| flatten(body.placement.facing, up).unit())?;
        // The fall of the last step may have taken the hands past a ledge.
        let (hands, fallen) = (HANDS * body.height, min(-rise * cx.dt, (KEEP - CATCH[1]) * radius));
        let heights = [hands - CATCH[0] * radius, hands + CATCH[1] * radius + fallen];
        let search = WallSearch { towards, min_facing: PUSHING, reach: 0.6, ..WALL };
        let (wall, top) = find_ledge(motion.position, heights, search, motion)?;
        let drop = hands - top.height + CLEAR_OF_FLOOR * radius;
        let below = (drop > 0.0).then(|| cast(&mut motion.mover, motion.position, -up, drop).hit).flatten();
        if below.is_some_and(|(_, mut contacts)| find_ground(&mut contacts).is_some()) {
            motion.mover.trace.explain("No hang: its feet would be on the ground");
            return None;
        }
        motion.mover.trace.explain("Hang: its hands reached a ledge");
        Some(Mode::Hang(Self { grip: Grip::take(top.collider, wall.out, body, motion, cx) }))
    }

    #[inline(never)]
    pub(super) fn step(mut self, body: &mut Body, motion: &mut Motion, cx: &mut Context) -> Mode {
        if grip::is_broken(body, cx) || cx.input.crouch {
            return grip::let_go(Mode::Hang(self), "Let go: by a crouch, an impulse or a crush", body, motion, cx);
        }
        let forward = self.grip.steer(SHIMMY * cx.settings.climb_speed, body, cx);
        let (from, hands) = (motion.position, HANDS * body.height);
        let heights = [-KEEP, KEEP].map(|radii| hands + radii * cx.settings.radius);
        let ledge = self.shimmy(heights, motion, cx);
        if let Some((wall, top)) = &ledge {
            grip::close_in(-wall.out, wall.gap, motion, cx);
            grip::close_in(motion.mover.up, top.height - hands, motion, cx);
        }
        body.velocity.steered = (motion.position - from) / cx.dt;

        let jumps = body.jump_request.is_some();
        let climbs = if jumps { forward > -PUSHING } else { forward > PUSHING && body.history.age() >= PAUSE };
        let mantle = ledge.filter(|_| climbs).and_then(|(wall, _)| Mantle::over(&wall, heights, body, motion, cx));
        contact_report::report(None, motion, cx);
        if let Some(mantle) = mantle {
            body.jump_request = None;
            mantle
        } else if jumps {
            grip::push_off(self.grip.out, body, motion, cx)
        } else if !body.history.may_leave(cx.dt) {
            Mode::Hang(self)
        } else if let Some(ground) = find_ground(&mut motion.mover.ensure_contacts(motion.position)) {
            body.velocity.steered = flatten(body.velocity.steered, motion.mover.up);
            land(ground, body, motion, cx)
        } else if ledge.is_none() {
            grip::let_go(Mode::Hang(self), "Let go: the ledge has gone", body, motion, cx)
        } else {
            Mode::Hang(self)
        }
    }

    /// Goes sideways if the ledge does. Gives the ledge where it then is.
    fn shimmy<'a>(
        &mut self,
        heights: [f32; 2],
        motion: &mut Motion<'a>,
        cx: &Context,
    ) -> Option<(WallPoint<'a>, Top<'a>)> {
        let (up, from, mut ledge) = (motion.mover.up, motion.position, None);
        if self.grip.speeds[1] != 0.0 {
            let to = move_and_slide(&mut motion.mover, from, up.cross(self.grip.out) * (self.grip.speeds[1] * cx.dt));
            // It goes only where it could have caught hold, which leaves it sure of its hold when it stops.
            let inner = [heights[0] + cx.settings.radius / 2.0, heights[1] - cx.settings.radius / 2.0];
            ledge = find_ledge(to, inner, WallSearch { towards: self.grip.ahead(up), ..WALL }, motion);
            motion.position = if ledge.is_some() { to } else { from };
        }
        let (wall, top) =
            ledge.or_else(|| find_ledge(from, heights, WallSearch { towards: -self.grip.out, ..WALL }, motion))?;
        (self.grip.collider, self.grip.out) = (top.collider.id, wall.out);
        Some((wall, top))
    }
}
