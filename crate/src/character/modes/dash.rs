//! Dashing: an exact distance in an exact time, with no gravity and no steering.

use glam::{Quat, Vec3};

use super::Mode;
use crate::character::body::Body;
use crate::character::state::State;
use crate::character::step::{Context, Motion};
use crate::character::support::Support;
use crate::character::{intent, scripted};
use crate::codec::fields;
use crate::error::MAX_SPEED;
use crate::math::{Measure, flatten, max, min};

/// What is left of a dash's time, as a share of a step, when it is over but for rounding.
const ROUNDING: f32 = 1e-3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dash {
    pub support: Option<Support>,
    /// The velocity across up, in the body's frame. So a dash follows a planet's curve and a platform's turn.
    across: Vec3,
    rise: f32,
    time_left: f32,
    /// A dash through the air gives no air jumps back.
    jumps_made: u32,
}

fields!(Dash { support, across, rise, time_left, jumps_made });

/// The body's frame as it will be once it has turned to gravity.
fn frame(body: &Body) -> Quat {
    body.pending_turn * body.placement.rotation
}

impl Dash {
    pub(in crate::character) fn begin(state: &mut State, velocity: Vec3, seconds: f32) {
        let (up, support) = (state.walking_up(), state.support().copied());
        let jumps_made = match state.mode {
            Mode::Dash(dash) => dash.jumps_made,
            mut mode => mode.air_mut().map_or(0, |air| air.jumps_made()),
        };
        let body = &mut state.body;
        (body.velocity.steered, body.velocity.carried, body.step_off) = (velocity, Vec3::ZERO, None);
        let across = frame(body).conjugate() * flatten(velocity, up);
        state.mode = Mode::Dash(Self { support, across, rise: velocity.dot(up), time_left: seconds, jumps_made });
    }

    pub(super) fn is_sound(&self) -> bool {
        self.across.norm() + self.rise.abs() <= 2.0 * MAX_SPEED && self.time_left >= 0.0
    }

    #[inline(never)]
    pub(super) fn step(mut self, body: &mut Body, motion: &mut Motion, cx: &mut Context, separation: Vec3) -> Mode {
        motion.mover.trace.explain("Dash: the game asked for one");
        let up = motion.mover.up;
        let across = flatten(frame(body) * self.across, up).unit_or_zero() * self.across.norm();
        let (velocity, time) = (across + up * self.rise, min(self.time_left, cx.dt));
        let drift = scripted::belt(self.support.as_ref(), body, cx) + separation;
        body.velocity.steered = velocity;
        self.support = scripted::advance(self.support, velocity * time + drift * cx.dt, body, motion, cx);
        if self.support.is_some() {
            body.velocity.steered = flatten(body.velocity.steered, motion.mover.up);
        }
        self.time_left -= time;
        if self.time_left > ROUNDING * cx.dt {
            return Mode::Dash(self);
        }
        // It comes out at the speed that its input asks for, so a runner does not have to start again.
        let aligned = self.support.is_some_and(|support| support.aligning);
        let wanted = intent::wanted_on(body, aligned, cx.input, cx.settings, motion.mover.up);
        let way = wanted.unit_or_zero();
        body.velocity.steered = way * min(max(body.velocity.steered.dot(way), 0.0), wanted.norm());
        let mut next = Mode::free(self.support, body, cx.settings);
        next.air_mut().into_iter().for_each(|air| air.spend_jumps(self.jumps_made));
        next
    }
}
