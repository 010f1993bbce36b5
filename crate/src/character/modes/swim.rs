//! Swimming: floating with the head out, diving, and wading ashore. Depths are of the feet, in the character's heights.

use glam::Vec3;

use super::{Departure, Mode, grip, land};
use crate::character::body::Body;
use crate::character::events::EventKind;
use crate::character::settings::Settings;
use crate::character::step::{Context, Environment, Motion};
use crate::character::{contact_report, intent};
use crate::codec::fields;
use crate::collision::collider::PlacedCollider;
use crate::math::{ease, flatten, max, min};
use crate::mover::ground::{Ground, find_ground};
use crate::mover::holds::feet;
use crate::mover::travel::{move_vertically, travel};
use crate::slots::ColliderId;

/// It begins to swim at the first depth, and floats at the second.
const CHEST: f32 = 0.7;
const FLOATING: f32 = 0.76;
/// With ground underfoot it stands up at this depth. The gap to `CHEST` keeps a wader from flickering.
const WADING: f32 = 0.66;
/// Treading water lifts it to this depth.
const TREADING: f32 = 0.62;
/// It is out of the water at this depth.
const WAIST: f32 = 0.5;
/// It can jump from this depth or less.
const SURFACE: f32 = 0.9;
/// Deeper than this, the surface makes no difference.
const DEEP: f32 = 2.0;
/// The time constant, in seconds, with which water brakes a fall and a stroke takes effect.
const DRAG_TIME: f32 = 0.18;
/// The share of the way to a depth that it makes in a second. With `DRAG_TIME` it bobs once and settles.
const BUOYANCY: f32 = 1.8;
/// How fast an idle swimmer floats up, in m/s at the ordinary size.
const FLOAT_SPEED: f32 = 1.2;
/// Input of this share of the swimming speed, up or down, overrules buoyancy.
const DIVING: f32 = 0.25;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Swim {
    pub(super) water: ColliderId,
}

fields!(Swim { water });

/// Whether a walker has come chest deep into water, for the step that makes no other query.
#[inline(always)]
pub(in crate::character) fn is_chest_deep(body: &Body, world: &Environment, settings: &Settings) -> bool {
    let chest = || body.placement.position + (body.axis * (CHEST * settings.height)).as_dvec3();
    world.collision.tally().water > 0 && world.collision.water_at(chest(), settings.mask).is_some()
}

impl Swim {
    pub(super) fn begin(
        mode: &Mode,
        _way: Vec3,
        body: &mut Body,
        motion: &mut Motion,
        cx: &mut Context,
    ) -> Option<Mode> {
        // One who has jumped out at the surface is not braked on its way up.
        let leaping = matches!(mode, Mode::Air(air) if air.is_jumping())
            && motion.mover.water_depth(motion.position, body.height) != Some(body.height);
        if cx.world.collision.tally().water == 0 || leaping { None } else { Self::at_chest(body, motion, cx) }
    }

    pub(super) fn at_chest(body: &mut Body, motion: &mut Motion, cx: &Context) -> Option<Mode> {
        let chest = feet(&motion.mover, motion.position) + motion.mover.up * (CHEST * cx.settings.height);
        let water = cx.world.collision.water_at(motion.mover.to_world(chest), cx.settings.mask)?;
        motion.mover.trace.explain("Swim: it is chest deep in water");
        Some(Mode::Swim(Self::in_water(water, body, motion, cx)))
    }

    /// The velocity is measured from the water and its current.
    fn in_water(water: &PlacedCollider, body: &mut Body, motion: &Motion, cx: &Context) -> Self {
        grip::join_frame(water, body, motion, cx);
        let velocity = &mut body.velocity;
        velocity.belt = water.conveyor();
        velocity.steered += std::mem::take(&mut velocity.carried) - velocity.belt;
        Self { water: water.id }
    }

    #[inline(never)]
    pub(super) fn step(mut self, body: &mut Body, motion: &mut Motion, cx: &mut Context, separation: Vec3) -> Mode {
        let (height, up) = (cx.settings.height, motion.mover.up);
        match water_round_trunk(motion, cx) {
            Some(water) if water.id != self.water => self = Self::in_water(water, body, motion, cx),
            Some(water) => body.velocity.belt = water.conveyor(),
            None if body.history.may_leave(cx.dt) => {
                motion.mover.trace.explain("Stopped swimming: it is out of the water");
                return Mode::Swim(self)
                    .into_air(Departure::Launched, body, motion, cx)
                    .step(body, motion, cx, separation);
            }
            None => {}
        }
        let depth = motion.mover.water_depth(motion.position, DEEP * height).unwrap_or(FLOATING * height);
        if body.jump_request.is_some() && depth <= SURFACE * height {
            body.velocity.steered = flatten(body.velocity.steered, up) + up * cx.settings.jump_speed;
            body.jump_request = None;
            cx.emit(EventKind::Jumped);
            let air = Mode::Swim(self).into_air(Departure::Jumped { base: 0.0 }, body, motion, cx);
            return air.step(body, motion, cx, separation);
        }

        let (before, from) = (body.velocity.own(), motion.position);
        let velocity = before + (stroke(depth, body, cx) - before) * ease(cx.dt, DRAG_TIME);
        let blocked = swim(((before + velocity) / 2.0 + body.velocity.belt + separation) * cx.dt, motion);
        (body.velocity.steered, body.velocity.carried) = (velocity - blocked / cx.dt, Vec3::ZERO);
        contact_report::report(None, motion, cx);

        let shallow = depth - (motion.position - from).dot(up) < WADING * height;
        if shallow
            && body.history.may_leave(cx.dt)
            && let Some(ground) = find_ground(&mut motion.mover.ensure_contacts(motion.position))
        {
            motion.mover.trace.explain("Stopped swimming: it can stand here");
            let velocity = &mut body.velocity;
            velocity.steered = flatten(velocity.steered + std::mem::take(&mut velocity.belt), up);
            return land(ground, body, motion, cx);
        }
        Mode::Swim(self)
    }
}

/// The water that any of the body from the waist to the chest is in or beside. It is easier to stay than to begin.
fn water_round_trunk<'a>(motion: &Motion<'a>, cx: &Context) -> Option<&'a PlacedCollider> {
    let (mover, radius) = (&motion.mover, cx.settings.radius / 2.0);
    let at = |rise: f32| mover.to_world(feet(mover, motion.position) + mover.up * rise);
    let (waist, chest) = (at(WAIST * cx.settings.height + radius), at(CHEST * cx.settings.height));
    let trunk = (chest - waist).as_vec3();
    mover.world().find_water(chest, trunk.abs() + radius, cx.settings.mask, &mut |water| {
        water.overlaps(waist, trunk, radius) || water.contains(chest)
    })
}

/// The velocity through the water that input and buoyancy ask for.
fn stroke(depth: f32, body: &Body, cx: &Context) -> Vec3 {
    let (settings, up) = (cx.settings, body.gravity.up);
    let wanted = intent::wanted_in_volume(body, cx.input, settings.swim_speed)
        .clamp_length_max(cx.input.most(settings.swim_speed));
    let towards = |share: f32| (depth - share * settings.height) * BUOYANCY;
    let idle = 1.0 - min(wanted.dot(up).abs() / max(DIVING * settings.swim_speed, f32::MIN_POSITIVE), 1.0);
    let rise = wanted.dot(up) + idle * min(towards(FLOATING), FLOAT_SPEED * settings.scale());
    flatten(wanted, up) + up * if depth < DEEP * settings.height { min(rise, towards(TREADING)) } else { rise }
}

/// Moves as a walker would on a floor at its feet, so the bed and its steps lift it, but nothing snaps it down.
/// Gives the part of the move that was blocked.
fn swim(run: Vec3, Motion { mover, position }: &mut Motion) -> Vec3 {
    let (up, from, limits) = (mover.up, *position, mover.limits);
    let (across, rise) = (flatten(run, up), run.dot(up));
    mover.limits.snap_distance = 0.0;
    let level = travel(mover, from, Some(Ground::level(mover)), across).0;
    mover.limits = limits;
    *position = move_vertically(mover, level, rise);
    across - flatten(level - from, up) + up * (rise - (*position - level).dot(up))
}
