//! Walking: going at the wanted velocity, and holding still without input.

use glam::Vec3;

use super::{Departure, Gait, Mode};
use crate::character::body::{Body, Velocity};
use crate::character::intent::{approach, wanted_on};
use crate::character::model::MIN_HEADING_SPEED;
use crate::character::settings::{Ledge, Settings};
use crate::character::step::{Context, Motion};
use crate::character::support::Support;
use crate::character::{contact_report, fast_step, ledges};
use crate::codec::fields;
use crate::math::{Measure, flatten, max, min};
use crate::mover::ground::Ground;
use crate::mover::trace::Decision;

/// Asking for less than this share of the present squared speed is braking. Rounding in a steady turn is not.
const SLOWING: f32 = 0.99;
/// The tangent of the steepest hill that a jump clears at full speed. On a steeper one it is slowed, and not launched.
const STEEPEST_JUMP: f32 = 1.2;
/// A smaller share of gravity along a slope is rounding. Without it a character would creep over level ice.
const MIN_SLIP: f32 = 1e-4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Walk {
    pub support: Support,
}

fields!(Walk { support });

impl Walk {
    /// An idle character on settled ground makes no query, and so cannot creep. Tells if it has left the ground.
    #[inline(always)]
    pub(super) fn step(
        &mut self,
        body: &mut Body,
        motion: &mut Motion,
        cx: &mut Context,
        separation: Vec3,
    ) -> Option<Departure> {
        let (before, up) = (self.support, motion.mover.up);
        let slipping = before.friction < 1.0 && slip(&before, up, body, cx);
        let (mut velocity, on_belt) = (body.velocity.steered, body.velocity.belt != Vec3::ZERO);
        if body.velocity.carried != Vec3::ZERO || on_belt || separation != Vec3::ZERO {
            body.velocity.carried = flatten(body.velocity.carried, up);
            velocity += body.velocity.carried + before.horizontal_belt(body, up) + flatten(separation, up);
        }
        if before.ground.on_ledge && cx.settings.ledge == Ledge::Slide {
            velocity += ledges::shed(&before.ground, velocity, body, motion);
        }
        let settled = !std::mem::take(&mut body.needs_ground_check);
        if velocity == Vec3::ZERO && settled && before.collider.is_some() {
            motion.mover.trace.note(Decision::Rested);
            return None;
        }

        let grounded = self.support.traverse(velocity, body, motion, cx);
        contact_report::report(grounded.then_some(&self.support), motion, cx);
        if !grounded {
            return Some(Departure::WalkedOff);
        }
        if settled && !on_belt && !slipping && separation == Vec3::ZERO {
            fast_step::prepare(&before, &self.support, velocity * cx.dt, body, motion);
        }
        if body.velocity.carried != Vec3::ZERO {
            body.velocity.carried = brake(body.velocity.carried, self.support.friction, cx);
        }
        None
    }

    pub(super) fn integrate(self, body: &mut Body, up: Vec3, cx: &Context) -> Mode {
        slip(&self.support, up, body, cx);
        body.velocity.carried = brake(flatten(body.velocity.carried, up), self.support.friction, cx);
        Mode::Walk(self)
    }
}

/// The ground brakes what input does not control.
fn brake(carried: Vec3, friction: f32, cx: &Context) -> Vec3 {
    approach(carried, Vec3::ZERO, traction(cx.settings.braking(), friction) * cx.dt)
}

/// A rate of acceleration or braking, on ground with this friction. Even an infinite one is nothing without any.
#[inline(always)]
fn traction(rate: f32, friction: f32) -> f32 {
    if friction > 0.0 { rate * friction } else { 0.0 }
}

/// The unit horizontal way down ground that is too slippery to stand on, and the share of gravity that acts along it.
fn slippery_slope(support: &Support, up: Vec3) -> Option<(Vec3, f32)> {
    if support.friction >= 1.0 {
        return None;
    }
    let (downhill, cosine) = (flatten(support.ground.normal, up), support.ground.normal.dot(up));
    let excess = downhill.norm() - support.friction * cosine;
    (excess > MIN_SLIP).then(|| (downhill.unit_or_zero(), excess))
}

/// An idle character slides down such ground. Tells whether this is such ground.
#[cold]
fn slip(support: &Support, up: Vec3, body: &mut Body, cx: &Context) -> bool {
    let Some((downhill, share)) = slippery_slope(support, up) else { return false };
    if wanted_on(body, support.aligning, cx.input, cx.settings, up) == Vec3::ZERO {
        let room = max(cx.settings.terminal_speed - body.velocity.steered.dot(downhill), 0.0);
        body.velocity.steered += downhill * min(body.pull(cx.settings) * share * cx.dt, room);
    }
    true
}

pub(in crate::character) struct Walking;

impl Walking {
    /// The steered velocity after `dt` on the ground.
    #[inline(always)]
    pub fn accelerate(steered: Vec3, wanted: Vec3, friction: f32, settings: &Settings, dt: f32) -> Vec3 {
        let slowing = wanted.length_squared() < SLOWING * steered.length_squared();
        let rate = if slowing { settings.braking() } else { settings.acceleration };
        approach(steered, wanted, traction(rate, friction) * dt)
    }
}

impl Gait for Walking {
    fn mode(&self, support: Support) -> Mode {
        Mode::Walk(Walk { support })
    }

    fn stick_speed(&self, settings: &Settings, crouching: bool) -> f32 {
        if crouching { settings.crouch_speed } else { settings.speed }
    }

    #[inline(always)]
    fn steer(&self, velocity: &mut Velocity, support: Option<&Support>, wanted: Vec3, up: Vec3, cx: &Context) {
        velocity.steered = match support {
            Some(support) => {
                // Letting go of the controls does not brake a slide.
                let slide =
                    if support.friction < 1.0 && wanted == Vec3::ZERO { slippery_slope(support, up) } else { None };
                let wanted = slide.map_or(wanted, |(downhill, _)| downhill * max(velocity.steered.dot(downhill), 0.0));
                Self::accelerate(velocity.steered, wanted, support.friction, cx.settings, cx.dt)
            }
            None => approach(velocity.steered, wanted, cx.settings.air_acceleration * cx.dt),
        };
    }

    /// One who is stopped by a wall faces the way that it wants to go.
    #[inline(always)]
    fn heading(&self, body: &Body, _grounded: bool, wanted: Vec3) -> Vec3 {
        let steered = body.velocity.steered;
        if steered.length_squared() >= MIN_HEADING_SPEED * MIN_HEADING_SPEED { steered } else { wanted }
    }

    /// A runner on a hill must leave it faster than the hill rises under its horizontal flight.
    fn jump(&self, velocity: &mut Velocity, normal: Vec3, up: Vec3, settings: &Settings) {
        let climb = -flatten(velocity.own(), up).dot(normal) / normal.dot(up);
        let most = STEEPEST_JUMP * velocity.own().norm();
        if climb > most {
            (velocity.steered, velocity.carried) =
                (velocity.steered * (most / climb), velocity.carried * (most / climb));
        }
        velocity.carried += up * max(settings.jump_speed, min(climb, most) + settings.jump_speed / 2.0);
    }

    fn follows_curve(&self, _support: &Support) -> bool {
        false
    }

    /// A walker goes on horizontally, so a ramp does not launch it.
    fn leave_ground(&self, _velocity: &mut Velocity, _along_ground: Vec3) {}

    fn land(&self, velocity: &mut Velocity, ground: &Ground, up: Vec3, cx: &Context) {
        let friction = cx.world.collision.at(ground.owner).map_or(1.0, |placed| placed.options.friction);
        velocity.carried = brake(flatten(velocity.carried, up), friction, cx);
    }

    fn land_aligned(&self, steered: Vec3, _relative: Vec3, normal: Vec3) -> (Vec3, Vec3) {
        (flatten(steered, normal), Vec3::ZERO)
    }
}
