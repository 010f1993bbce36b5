//! In the air: leaving the ground, rising and falling, and landing.

use glam::Vec3;

use super::landing::{aligning_surface, land, land_aligned};
use super::{Mode, gait};
use crate::character::body::{Body, Velocity};
use crate::character::contact_report;
use crate::character::events::EventKind;
use crate::character::platforms::{approach_speed, wall_retreats};
use crate::character::settings::Settings;
use crate::character::step::{Context, Motion};
use crate::codec::fields;
use crate::collision::contacts::ContactPlane;
use crate::math::{Measure, flatten, max, min};
use crate::mover::cast::{Cast, cast};
use crate::mover::coast::coasting_speed;
use crate::mover::ground::{Ground, find_ground};
use crate::mover::horizontal::move_horizontal;
use crate::mover::slide::{clip_velocity, is_unobstructed, move_and_slide};
use crate::mover::travel::CEILING;
use crate::slots::ColliderId;

/// How long, in seconds, input cannot steer a jump off a wall. A player is still pushing into the wall then.
const KICK_TIME: f32 = 0.3;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Air {
    /// How much longer a jump counts as one from the ground.
    coyote_time: f32,
    jumps_made: u32,
    /// During the rise of a jump that can still be cut: the upward speed that is not the jump's own.
    jump_base: Option<f32>,
    push: Option<Push>,
    kick: Option<Kick>,
}

/// A jump off a wall.
#[derive(Clone, Copy, Debug)]
struct Kick {
    velocity: Vec3,
    /// How much longer it cannot be steered.
    time: f32,
}

fields!(Kick { velocity, time });

/// What a collider that ran into the character has added to its speed, while the two still touch.
#[derive(Clone, Copy, Debug)]
struct Push {
    collider: ColliderId,
    normal: Vec3,
    speed: f32,
}

fields!(Push { collider, normal, speed });

fields!(Air { coyote_time, jumps_made, jump_base, push, kick });

/// How a character leaves the ground.
#[derive(Clone, Copy)]
pub(in crate::character) enum Departure {
    /// The ground ended, and it may still jump for a moment.
    WalkedOff,
    /// An impulse or a turn of gravity took it off.
    Launched,
    /// `base` is the upward speed that it had without the jump.
    Jumped { base: f32 },
}

impl Mode {
    /// Hands over to the air, where the steered velocity is horizontal under gravity and all else is carried.
    pub(in crate::character) fn into_air(
        self,
        how: Departure,
        body: &mut Body,
        motion: &mut Motion,
        cx: &mut Context,
    ) -> Air {
        let along_ground = self.support().map_or(body.velocity.steered, |support| support.steered_along_ground(body));
        let (velocity, up) = (&mut body.velocity, body.gravity.up);
        gait(cx.settings).leave_ground(velocity, along_ground);
        let vertical = up * velocity.steered.dot(up);
        velocity.steered -= vertical;
        velocity.carried += vertical + std::mem::take(&mut velocity.belt);
        motion.mover.up = up;
        if let Self::Air(air) = self {
            return air;
        }
        if self.support().is_some() {
            cx.emit(EventKind::LeftGround);
        }
        match how {
            Departure::WalkedOff => Air { coyote_time: cx.settings.coyote_time, ..Air::default() },
            Departure::Launched => Air::default(),
            Departure::Jumped { base } => Air { jump_base: Some(base), ..Air::default() },
        }
    }
}

/// The parts of one step's move.
struct Flight {
    steered: Vec3,
    carried: Vec3,
    rise: f32,
    /// The velocity at the end, had nothing been met.
    velocity: Vec3,
}

impl Air {
    /// Jumps off a wall, at a horizontal velocity.
    pub(super) fn kicked(velocity: Vec3, body: &mut Body, settings: &Settings) -> Self {
        (body.velocity.steered, body.velocity.carried) = (velocity, body.gravity.up * settings.jump_speed);
        Self { jump_base: Some(0.0), kick: Some(Kick { velocity, time: KICK_TIME }), ..Self::default() }
    }

    /// The collider that has run into it, while the two still touch.
    pub(in crate::character) fn pusher_mut(&mut self) -> Option<&mut ColliderId> {
        self.push.as_mut().map(|push| &mut push.collider)
    }

    pub(super) fn kick_direction(&self) -> Option<Vec3> {
        self.kick?.velocity.unit()
    }

    #[inline]
    pub(in crate::character) fn can_steer(&self) -> bool {
        self.kick.is_none_or(|kick| kick.time <= 0.0)
    }

    pub(in crate::character) fn has_coyote_time(&self) -> bool {
        self.coyote_time > 0.0
    }

    pub(super) fn jumps_made(&self) -> u32 {
        self.jumps_made
    }

    pub(super) fn spend_jumps(&mut self, count: u32) {
        self.jumps_made = count;
    }

    pub(in crate::character) fn is_jumping(&self) -> bool {
        self.jump_base.is_some()
    }

    pub(in crate::character) fn is_sound(&self) -> bool {
        self.jump_base.is_none_or(f32::is_finite)
            && self.kick.is_none_or(|kick| kick.velocity.is_finite())
            && self.push.is_none_or(|push| push.normal.is_normalized() && push.speed.is_finite())
    }

    /// Measures the same velocity in another frame.
    pub(in crate::character) fn change_frame(&mut self, body: &mut Body, frame: Vec3) {
        let change = std::mem::replace(&mut body.velocity.platform, frame) - frame;
        body.velocity.carried += change;
        self.jump_base = self.jump_base.map(|base| base + change.dot(body.gravity.up));
    }

    /// An impulse that lifts is no part of the jump, and is not cut with it.
    pub(in crate::character) fn note_impulse(&mut self, lift: f32) {
        self.jump_base = self.jump_base.map(|base| base + max(lift, 0.0));
    }

    /// A collider that moves at `velocity` is about to push the character along `normal`.
    pub(in crate::character) fn note_push(&mut self, body: &Body, collider: ColliderId, normal: Vec3, velocity: Vec3) {
        let so_far = self.push.filter(|push| push.collider == collider).map_or(0.0, |push| push.speed);
        let added = (velocity - body.velocity.own() - body.velocity.platform).dot(normal);
        self.push = Some(Push { collider, normal, speed: so_far + max(added, 0.0) });
    }

    pub(in crate::character) fn forget_pusher(&mut self, collider: ColliderId) {
        self.push.take_if(|push| push.collider == collider);
    }

    /// A push leaves no momentum: as the pusher slows, so does the character, by as much as the push had added.
    /// `velocity_of` gives `None` for a collider that has gone.
    pub(in crate::character) fn follow_pusher(
        &mut self,
        body: &mut Body,
        velocity_of: impl FnOnce(ColliderId) -> Option<Vec3>,
    ) {
        self.push = self.push.and_then(|push| {
            let lost =
                min(max((body.velocity.platform - velocity_of(push.collider)?).dot(push.normal), 0.0), push.speed);
            body.velocity.platform -= push.normal * lost;
            Some(Push { speed: push.speed - lost, ..push })
        });
    }

    /// Jumps in coyote time or with an air jump, from an upward speed of `base`. Tells whether it could.
    pub(in crate::character) fn jump(&mut self, body: &mut Body, up: Vec3, base: f32, settings: &Settings) -> bool {
        if self.coyote_time <= 0.0 && self.jumps_made >= settings.air_jumps {
            return false;
        }
        self.jumps_made += u32::from(self.coyote_time <= 0.0);
        body.velocity.carried += up * max(settings.jump_speed - base, 0.0);
        (self.coyote_time, self.jump_base) = (0.0, Some(0.0));
        true
    }

    /// Letting go of the button cuts a rising jump short.
    pub(in crate::character) fn cut_jump(&mut self, body: &mut Body, cx: &Context) {
        let (Some(base), up) = (self.jump_base, body.gravity.up) else { return };
        let own = body.velocity.carried.dot(up) - base;
        if own <= 0.0 || !cx.input.jump_held {
            body.velocity.carried -= up * (max(own, 0.0) * (1.0 - cx.settings.jump_cut));
            self.jump_base = None;
        }
    }

    pub(in crate::character) fn end_jump(&mut self) {
        self.jump_base = None;
    }

    pub(super) fn integrate(mut self, cx: &Context) -> Mode {
        self.age(cx.dt);
        Mode::Air(self)
    }

    fn age(&mut self, dt: f32) {
        self.coyote_time = max(self.coyote_time - dt, 0.0);
        self.kick.iter_mut().for_each(|kick| kick.time = max(kick.time - dt, 0.0));
    }

    pub(super) fn step(mut self, body: &mut Body, motion: &mut Motion, cx: &mut Context, separation: Vec3) -> Mode {
        self.fall(cx.settings.terminal_speed, body, motion, cx, separation).unwrap_or(Mode::Air(self))
    }

    /// A step in which it falls no faster than `terminal`. If it meets anything, it gives the mode that follows.
    pub(super) fn fall(
        &mut self,
        terminal: f32,
        body: &mut Body,
        motion: &mut Motion,
        cx: &mut Context,
        separation: Vec3,
    ) -> Option<Mode> {
        self.age(cx.dt);
        body.needs_ground_check = false;
        let before = body.velocity.own();
        let flight = apply_gravity(body, motion.mover.up, terminal, cx, separation);
        let run = flight.steered + flight.carried + motion.mover.up * flight.rise;
        if !is_unobstructed(&mut motion.mover, motion.position, run) {
            return Some(self.collide(&flight, before, body, motion, cx));
        }
        motion.position += run;
        contact_report::report_planes_at_hand(motion, cx);
        self.push = None;
        None
    }

    /// A step that meets something. `before` is the velocity that it began with.
    #[inline(never)]
    fn collide(
        mut self,
        flight: &Flight,
        before: Vec3,
        body: &mut Body,
        motion: &mut Motion,
        cx: &mut Context,
    ) -> Mode {
        let (from, up) = (motion.position, motion.mover.up);
        let mut mode = if let Some(surface) = self.fly(flight, body, motion, cx) {
            let speed =
                coasting_speed(before, -up * body.pull_in_air(before.dot(up), cx.settings), motion.position - from);
            land_aligned(surface, flight.velocity.unit_or_zero() * speed, body, motion, cx)
        } else {
            self.land_or_slide(flight, body, motion, cx)
        };
        contact_report::report(mode.support(), motion, cx);
        if let Mode::Air(air) = &mut mode {
            air.push.take_if(|push| cx.contacts.iter().all(|contact| contact.collider != Some(push.collider)));
        }
        mode
    }

    /// Makes the parts of a move one by one, so that input into a slope neither climbs it nor brakes a slide down it.
    /// Stops at an aligning surface, and gives it.
    fn fly(&mut self, flight: &Flight, body: &mut Body, motion: &mut Motion, cx: &mut Context) -> Option<Ground> {
        if flight.rise > 0.0 {
            self.rise(flight.rise, body, motion, cx);
        }
        let (velocity, up) = (&mut body.velocity, motion.mover.up);
        let walls;
        (motion.position, walls) = move_horizontal(&mut motion.mover, motion.position, flight.steered);
        if walls.any() {
            let retreats = wall_retreats(&walls, velocity.platform, motion, cx);
            velocity.steered = walls.clip_following(velocity.steered, retreats);
        }
        let walls;
        (motion.position, walls) = move_horizontal(&mut motion.mover, motion.position, flight.carried);
        if walls.any() {
            let (retreats, horizontal) =
                (wall_retreats(&walls, velocity.platform, motion, cx), flatten(velocity.carried, up));
            velocity.carried += walls.clip_following(horizontal, retreats) - horizontal;
        }
        if flight.rise < 0.0 {
            descend(-flight.rise, flight.velocity, motion);
        }
        aligning_surface(&motion.mover.ensure_contacts(motion.position), flight.velocity)
    }

    /// A ceiling ends a rise at once, and an overhanging wall turns it aside.
    fn rise(&mut self, rise: f32, body: &mut Body, motion: &mut Motion, cx: &mut Context) {
        let (up, from) = (motion.mover.up, motion.position);
        let Cast { position, hit } = cast(&mut motion.mover, from, up, rise);
        motion.position = position;
        let Some((hit, _)) = hit else { return };
        if hit.normal.dot(up) > -CEILING {
            motion.position = move_and_slide(&mut motion.mover, position, up * (rise - position.apart(from)));
        } else {
            let retreat = max(
                approach_speed(&hit, body.velocity.platform, motion.mover.capsule().origin, cx) / hit.normal.dot(up),
                0.0,
            );
            body.velocity.carried -= up * max(body.velocity.carried.dot(up) - retreat, 0.0);
            self.end_jump();
            cx.emit(EventKind::HitCeiling);
        }
    }

    fn land_or_slide(self, flight: &Flight, body: &mut Body, motion: &mut Motion, cx: &mut Context) -> Mode {
        let lands =
            |ground: &Ground| flight.rise <= 0.0 || (!ground.on_ledge && flight.velocity.dot(ground.normal) < 0.0);
        if let Some(ground) = find_ground(&mut motion.mover.ensure_contacts(motion.position)).filter(lands) {
            return land(ground, body, motion, cx);
        }
        // Nothing steep turns speed into height.
        let (Velocity { carried, platform, .. }, up, origin) =
            (body.velocity, motion.mover.up, motion.mover.capsule().origin);
        let retreat = |plane: &ContactPlane| max(-approach_speed(plane, platform, origin, cx), 0.0);
        let clipped = clip_velocity(&mut motion.mover, motion.position, carried, retreat);
        body.velocity.carried = clipped - up * max(clipped.dot(up) - max(carried.dot(up), 0.0), 0.0);
        Mode::Air(self)
    }
}

/// Adds a step of gravity to the velocity, and gives the move. It rises by the mean of its two speeds, which is exact.
fn apply_gravity(body: &mut Body, up: Vec3, terminal: f32, cx: &Context, separation: Vec3) -> Flight {
    let (start, dt) = (body.velocity.carried.dot(up), cx.dt);
    let mut end = start - body.pull_in_air(start, cx.settings) * dt;
    if start > 0.0 && end < 0.0 {
        // The top of the arc is within the step, and the rest of that is a fall.
        end *= cx.settings.fall_gravity_scale;
    }
    let (velocity, end) = (&mut body.velocity, max(end, -terminal));
    velocity.carried += up * (end - start);
    Flight {
        steered: (velocity.steered + flatten(separation, up)) * dt,
        carried: flatten(velocity.carried + cx.ride.owed, up) * dt,
        rise: ((max(start, -terminal) + end) / 2.0 + cx.ride.owed.dot(up)) * dt,
        velocity: velocity.own(),
    }
}

/// Falls until something bears the capsule, and slides down what is too steep to.
fn descend(distance: f32, velocity: Vec3, Motion { mover, position }: &mut Motion) {
    let down = -mover.up;
    let fallen = cast(mover, *position, down, distance);
    let left = distance - fallen.position.apart(*position);
    *position = fallen.position;
    let Some((_, mut contacts)) = fallen.hit else { return };
    if contacts.iter().any(|plane| contacts.mover().aligns(plane)) {
        contacts = contacts.refreshed();
        if aligning_surface(&contacts, velocity).is_some() {
            return;
        }
    }
    if find_ground(&mut contacts).is_none() {
        *position = move_and_slide(mover, *position, down * left);
    }
}
