//! In the air: leaving the ground, rising and falling, and landing.

use glam::Vec3;

use super::{External, Mode, gait};
use crate::character::body::Body;
use crate::character::contact_report;
use crate::character::events::EventKind;
use crate::character::platforms::ground_velocity;
use crate::character::settings::Settings;
use crate::character::step::{Context, Motion};
use crate::character::support::Support;
use crate::codec::fields;
use crate::math::{Measure, flatten, max};
use crate::mover::cast::cast;
use crate::mover::coast::coasting_speed;
use crate::mover::contact_set::Contacts;
use crate::mover::ground::{Ground, find_ground};
use crate::mover::horizontal::move_horizontal;
use crate::mover::slide::{clip_velocity, is_unobstructed, move_and_slide};

/// A surface whose normal points down by more than this is a ceiling. A steeper one is a wall to slide along.
pub(in crate::character) const CEILING: f32 = 0.7;
/// A slower approach to an aligning surface, in m/s, is a slide along it.
const MIN_APPROACH: f32 = 1e-3;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Air {
    /// How much longer a jump counts as one from the ground.
    coyote_time: f32,
    jumps_made: u32,
    /// During the rise of a jump that can still be cut: the upward speed that is not the jump's own.
    jump_base: Option<f32>,
}

fields!(Air { coyote_time, jumps_made, jump_base });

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
        velocity.carried += vertical + std::mem::take(&mut velocity.platform);
        motion.mover.up = up;
        if let Self::Air(air) = self {
            return air;
        }
        cx.emit(EventKind::LeftGround);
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
    pub(in crate::character) fn is_jumping(&self) -> bool {
        self.jump_base.is_some()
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
    }

    pub(super) fn step(mut self, body: &mut Body, motion: &mut Motion, cx: &mut Context, external: External) -> Mode {
        self.age(cx.dt);
        body.needs_ground_check = false;
        let (from, before, up) = (motion.position, body.velocity.own(), motion.mover.up);
        let flight = apply_gravity(body, up, cx, external);
        let run = flight.steered + flight.carried + up * flight.rise;
        let mode = if is_unobstructed(&mut motion.mover, from, run) {
            motion.position += run;
            Mode::Air(self)
        } else if let Some(surface) = self.fly(&flight, body, motion, cx) {
            let speed = coasting_speed(before, body.gravity.acceleration(up), motion.position - from);
            land_aligned(surface, flight.velocity.unit_or_zero() * speed, body, motion, cx)
        } else {
            self.land_or_slide(&flight, body, motion, cx)
        };
        contact_report::report(mode.support(), motion, cx);
        mode
    }

    /// Makes the parts of a move one by one, so that input into a slope neither climbs it nor brakes a slide down it.
    /// Stops at an aligning surface, and gives it.
    fn fly(&mut self, flight: &Flight, body: &mut Body, motion: &mut Motion, cx: &mut Context) -> Option<Ground> {
        if flight.rise > 0.0 {
            self.rise(flight.rise, body, motion, cx);
        }
        let (Motion { mover, position }, velocity) = (&mut *motion, &mut body.velocity);
        let walls;
        (*position, walls) = move_horizontal(mover, *position, flight.steered);
        velocity.steered = walls.clip(velocity.steered);
        let walls;
        (*position, walls) = move_horizontal(mover, *position, flight.carried);
        let horizontal = flatten(velocity.carried, mover.up);
        velocity.carried += walls.clip(horizontal) - horizontal;
        if flight.rise < 0.0 {
            descend(-flight.rise, flight.velocity, motion);
        }
        let aligning = cx.world.collision.has_aligning();
        aligning.then(|| aligning_surface(&motion.mover.ensure_contacts(motion.position), flight.velocity)).flatten()
    }

    /// A ceiling ends a rise at once, and an overhanging wall turns it aside.
    fn rise(&mut self, rise: f32, body: &mut Body, Motion { mover, position }: &mut Motion, cx: &mut Context) {
        let up = mover.up;
        let risen = cast(mover, *position, up, rise);
        let left = rise - risen.position.apart(*position);
        *position = risen.position;
        let Some((hit, _)) = risen.hit else { return };
        if hit.normal.dot(up) > -CEILING {
            *position = move_and_slide(mover, *position, up * left);
        } else {
            body.velocity.carried -= up * max(body.velocity.carried.dot(up), 0.0);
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
        let (carried, up) = (body.velocity.carried, motion.mover.up);
        let clipped = clip_velocity(&mut motion.mover, motion.position, carried);
        body.velocity.carried = clipped - up * max(clipped.dot(up) - max(carried.dot(up), 0.0), 0.0);
        Mode::Air(self)
    }
}

/// Adds a step of gravity to the velocity, and gives the move. It rises by the mean of its two speeds, which is exact.
fn apply_gravity(body: &mut Body, up: Vec3, cx: &Context, external: External) -> Flight {
    let (velocity, dt, terminal) = (&mut body.velocity, cx.dt, cx.settings.terminal_speed);
    let start = velocity.carried.dot(up);
    let end = max(start - body.gravity.current.strength * dt, -terminal);
    velocity.carried += up * (end - start);
    Flight {
        steered: (velocity.steered + flatten(external.separation, up)) * dt,
        carried: flatten(velocity.carried - external.already_moved, up) * dt,
        rise: ((max(start, -terminal) + end) / 2.0 - external.already_moved.dot(up)) * dt,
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
    if contacts.mover().world().has_aligning() {
        contacts = contacts.refreshed();
        if aligning_surface(&contacts, velocity).is_some() {
            return;
        }
    }
    if find_ground(&mut contacts).is_none() {
        *position = move_and_slide(mover, *position, down * left);
    }
}

/// An aligning surface that the capsule touches and is moving into.
fn aligning_surface(contacts: &Contacts, velocity: Vec3) -> Option<Ground> {
    let mover = contacts.mover();
    let plane = contacts.features().find(|plane| mover.aligns(plane) && plane.normal.dot(velocity) < -MIN_APPROACH)?;
    Some(Ground::on(plane, contacts.position(), mover.radius()))
}

/// Comes down on ordinary ground, whose velocity the character keeps no longer as its own.
pub(in crate::character) fn land(ground: Ground, body: &mut Body, motion: &mut Motion, cx: &mut Context) -> Mode {
    let (up, velocity) = (motion.mover.up, &mut body.velocity);
    velocity.platform = ground_velocity(&ground, motion, cx);
    velocity.carried -= velocity.platform;
    cx.emit(EventKind::Landed { speed: max(-velocity.carried.dot(up), 0.0) });
    gait(cx.settings).land(velocity, ground.normal, up, cx);
    gait(cx.settings).mode(Support::stand_on(ground, body, motion))
}

fn land_aligned(ground: Ground, velocity: Vec3, body: &mut Body, motion: &mut Motion, cx: &mut Context) -> Mode {
    body.velocity.platform = ground_velocity(&ground, motion, cx);
    let relative = velocity - body.velocity.platform;
    cx.emit(EventKind::Landed { speed: max(-relative.dot(ground.normal), 0.0) });
    let parts = gait(cx.settings).land_aligned(body.velocity.steered, relative, ground.normal);
    let support = Support::stand_on(ground, body, motion);
    (body.velocity.steered, body.velocity.carried) = parts;
    gait(cx.settings).mode(support)
}
