//! Moves that the game makes itself, such as root motion: when each is due, and making it.

use glam::Vec3;

use super::body::Body;
use super::contact_report;
use super::events::EventKind;
use super::modes::{Departure, Mode, gait, land};
use super::state::State;
use super::step::{Context, Motion};
use super::support::Support;
use crate::codec::fields;
use crate::math::{Measure, min};
use crate::mover::travel::{along_ground, travel};

/// What the game has asked to be moved by.
///
/// A frame's move is spread over the frame's time, as a platform's is. Steps fall between frames, and would else take
/// now two frames' moves and now three.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Script {
    /// Since the last step or frame began.
    pub asked: Vec3,
    /// What is left of the present frame's move, and of earlier ones.
    spread: Vec3,
    due: Vec3,
    /// The velocity of the last step's move.
    pub velocity: Vec3,
}

fields!(Script { asked, spread, due, velocity });

/// The shares that one slice of a step makes: of what is left of the frame's move, and of all that is then due.
#[derive(Clone, Copy)]
pub(crate) struct Shares {
    pub spread: f32,
    pub due: f32,
}

impl Default for Shares {
    fn default() -> Self {
        Self { spread: 1.0, due: 1.0 }
    }
}

impl Script {
    pub fn begin_frame(&mut self) {
        self.due += std::mem::replace(&mut self.spread, std::mem::take(&mut self.asked));
    }

    /// The most that the next step may move.
    pub fn length(&self) -> f32 {
        self.asked.norm() + self.spread.norm() + self.due.norm()
    }

    fn take(&mut self, shares: Shares) -> Vec3 {
        let released = self.spread * shares.spread;
        let due = self.due + released + std::mem::take(&mut self.asked);
        (self.spread, self.due) = (self.spread - released, due - due * shares.due);
        due * shares.due
    }
}

/// Makes the move that is due, in any mode. It leaves the velocity alone, but for what walls take from that.
#[inline(never)]
pub(super) fn make_move(State { body, mode }: &mut State, motion: &mut Motion, cx: &mut Context) {
    let Some(mut script) = body.script.take().filter(|script| script.length() > 0.0) else { return };
    let (run, from) = (script.take(cx.world.script_shares), motion.position);
    motion.mover.trace.note_move(run, Vec3::ZERO);
    match mode {
        _ if run == Vec3::ZERO => {}
        Mode::Manual(manual) => manual.support = advance(manual.support, run, body, motion, cx),
        Mode::Dash(dash) => dash.support = advance(dash.support, run, body, motion, cx),
        _ if mode.kind().is_basic() => *mode = advance_basic(*mode, run, body, motion, cx),
        _ => motion.position = travel(&mut motion.mover, from, None, run).0,
    }
    body.script = Some(Script { velocity: (motion.position - from) / cx.dt, ..script });
}

fn advance_basic(mut mode: Mode, run: Vec3, body: &mut Body, motion: &mut Motion, cx: &mut Context) -> Mode {
    // The mode's own move comes next, and reports the contacts.
    body.needs_ground_check = true;
    if let Some(mut support) = mode.support().copied() {
        let grounded = walk(&mut support, run, body, motion, cx);
        mode = gait(cx.settings).mode(support);
        if grounded == Some(true) {
            return mode;
        }
        mode = Mode::Air(mode.into_air(Departure::WalkedOff, body, motion, cx));
        if grounded.is_some() {
            return mode;
        }
    }
    let ground;
    (motion.position, ground) = travel(&mut motion.mover, motion.position, None, run);
    let falling = body.velocity.carried.dot(motion.mover.up) <= 0.0 && body.jump_request.is_none();
    ground.filter(|_| falling).map_or(mode, |ground| land(ground, body, motion, cx))
}

/// Walks a move unless it rises from the ground, and tells whether it then is still on the ground.
fn walk(support: &mut Support, run: Vec3, body: &mut Body, motion: &mut Motion, cx: &mut Context) -> Option<bool> {
    let run = along_ground(motion.mover.limit(run), support.ground.normal, motion.mover.up)?;
    Some(support.traverse(run / cx.dt, body, motion, cx))
}

/// Makes a move for a mode that has no gravity, and may or may not be on the ground. Gives what it then stands on.
pub(super) fn advance(
    before: Option<Support>,
    run: Vec3,
    body: &mut Body,
    motion: &mut Motion,
    cx: &mut Context,
) -> Option<Support> {
    let mut support = before;
    match support.as_mut().and_then(|support| walk(support, run, body, motion, cx)) {
        Some(true) => {}
        Some(false) => support = None,
        None => {
            motion.mover.up = body.gravity.up;
            let ground;
            (motion.position, ground) = travel(&mut motion.mover, motion.position, None, run);
            support = ground.map(|ground| Support::stand_on(ground, body, motion));
        }
    }
    match (before, support) {
        (Some(_), None) => cx.emit(EventKind::LeftGround),
        (None, Some(_)) => cx.emit(EventKind::Landed { speed: -min(run.dot(motion.mover.up), 0.0) / cx.dt }),
        _ => {}
    }
    body.needs_ground_check = false;
    contact_report::report(support.as_ref(), motion, cx);
    support
}

/// Brings the velocity of the conveyor underfoot up to date for such a mode, and gives it.
pub(super) fn belt(support: Option<&Support>, body: &mut Body, cx: &Context) -> Vec3 {
    let collider = support.and_then(|support| support.collider);
    body.velocity.belt = collider.map_or(Vec3::ZERO, |id| cx.world.collision.conveyor(id));
    support.map_or(Vec3::ZERO, |support| support.horizontal_belt(body, support.up(body)))
}
