//! The two paths that can be drawn: this run's, and beside it an older one.
//!
//! The older is either the ghost of a recording that went differently when it was made, or the path as it was before
//! a setting changed. Such a comparison covers the whole run, so it is traced a few steps at a time.

use glam::DVec3;

use super::Session;
use crate::scenario::{
    command::Command,
    error::Result,
    recording::{CHECKPOINT_INTERVAL, Recording},
    run::Run,
};

/// How much of a trail or a ghost is drawn, and for how long a comparison stays once live play has gone on.
const WINDOW_SECONDS: u32 = 10;
/// The most characters for which a run is traced again. Each step would cost as much as a frame of play.
const MOST_CHARACTERS: usize = 64;
/// Metres. A point this near the line between its neighbours is left out, or a long run would take long to draw.
const STRAIGHT: f64 = 2e-4;
/// Metres. Points are joined into lines no longer than this, since a long one is taken for a teleport and not drawn.
const LONGEST_LINE: f64 = 0.5;
/// Ticks between the points at which two paths are compared.
const SAMPLE_INTERVAL: u32 = 4;

/// The run as it went before the tuning was changed, and as it goes with the latest values.
pub(super) struct Comparison {
    /// The length of the recording at the last change.
    length: u32,
    /// The tick from which the new values hold. Changed at the end of the run, they are tried on all of it.
    from: Option<u32>,
    old: Trace,
    /// None until it is asked for: a slider changes the tuning several times a frame.
    new: Option<Trace>,
}

/// The path of a copy of the run, which takes the recorded input but commands of its own.
struct Trace {
    run: Run,
    /// For the ticks before `own_until`. From there on, those of the recording.
    commands: Vec<(u32, Command)>,
    own_until: u32,
    path: Path,
}

impl Trace {
    /// Says whether it has reached the end of the recording.
    fn advance(&mut self, recording: &Recording, steps: u32) -> Result<bool> {
        for _ in 0..steps {
            let tick = self.run.tick();
            let Some(&record) = recording.inputs.get(tick as usize) else { break };
            let commands = if tick < self.own_until { &self.commands } else { &recording.commands };
            let due = commands[commands.partition_point(|(at, _)| *at < tick)..].iter();
            self.run.step(record, due.take_while(|(at, _)| *at == tick).map(|(_, command)| command))?;
            self.path.push(self.run.lead().position());
        }
        Ok(self.run.tick() >= recording.ticks())
    }
}

#[derive(Default)]
struct Path {
    /// What is drawn: the ends of its straight stretches.
    corners: Vec<DVec3>,
    /// What is compared: its point at every [`SAMPLE_INTERVAL`] ticks.
    samples: Vec<DVec3>,
    ticks: u32,
}

impl Path {
    fn push(&mut self, next: DVec3) {
        if self.ticks.is_multiple_of(SAMPLE_INTERVAL) {
            self.samples.push(next);
        }
        self.ticks += 1;
        match &mut self.corners[..] {
            [.., before, last] if lies_between(*last, *before, next) => *last = next,
            _ => self.corners.push(next),
        }
    }

    /// To a millimetre, as far as both are traced: the track keeps single precision.
    fn agrees_with(&self, other: &Self) -> bool {
        self.samples.iter().zip(&other.samples).all(|(a, b)| a.abs_diff_eq(*b, 1e-3))
    }
}

fn lies_between(point: DVec3, from: DVec3, to: DVec3) -> bool {
    let line = to - from;
    let share = (point - from).dot(line) / line.length_squared().max(f64::MIN_POSITIVE);
    line.length() < LONGEST_LINE && point.distance(from + line * share.clamp(0.0, 1.0)) < STRAIGHT
}

impl Session {
    fn window(&self) -> u32 {
        WINDOW_SECONDS * self.run.scenario().step_rate()
    }

    /// Keeps the path that a change of tuning is about to alter. Further changes to the same input compare with it too.
    pub(super) fn begin_comparison(&mut self) -> Result<()> {
        let (now, length) = (self.now(), self.length());
        let last = self.comparison.take();
        if now > length || length == 0 || self.run.world().characters().count() > MOST_CHARACTERS {
            return Ok(());
        }
        let from = (now < length).then_some(now);
        let old = match last {
            Some(last) if last.length == length && last.from.is_some() == from.is_some() => last.old,
            _ => self.trace_from(self.track.len(), self.recording.commands.clone())?,
        };
        self.comparison = Some(Comparison { length, from, old, new: None });
        Ok(())
    }

    /// A trace that has followed this run up to the last keyframe before a tick.
    fn trace_from(&self, tick: u32, commands: Vec<(u32, Command)>) -> Result<Trace> {
        let mut run = self.run.clone();
        run.restore(self.keyframes.before(tick))?;
        run.set_tracing(false)?;
        let mut path = Path::default();
        self.track.path(0, run.tick()).for_each(|point| path.push(point));
        Ok(Trace { run, commands, own_until: self.length(), path })
    }

    fn new_trace(&self, from: Option<u32>) -> Result<Trace> {
        if let Some(tick) = from {
            return self.trace_from(tick, self.recording.commands.clone());
        }
        let start = &self.keyframes.before(0).progress().knobs;
        let (tuning, moves): (Vec<_>, Vec<_>) =
            self.recording.commands.iter().cloned().partition(|(_, command)| command.is_tuning());
        // Settings that a key cycles are left to that key, which is among the moves.
        let latest = tuning
            .iter()
            .fold(start.clone(), |knobs, (_, command)| knobs.after(command, self.run.scenario()).unwrap_or(knobs));
        self.trace_from(0, latest.commands_from(start).into_iter().map(|command| (0, command)).chain(moves).collect())
    }

    /// A comparison gives way to live play, and is back on a scrub or with the trail on.
    fn shown_comparison(&self, trail: bool) -> Option<&Comparison> {
        let now = self.now();
        self.comparison.as_ref().filter(|shown| trail || now < self.length() || now <= shown.length + self.window())
    }

    /// Takes each path of a comparison up to `steps` further, and says whether both are whole.
    pub(crate) fn trace_paths(&mut self, trail: bool, steps: u32) -> Result<bool> {
        let Some(shown) = self.shown_comparison(trail) else { return Ok(true) };
        let begun = shown.new.is_none().then(|| self.new_trace(shown.from)).transpose()?;
        let Some(Comparison { old, new, .. }) = &mut self.comparison else { return Ok(true) };
        *new = begun.or(new.take());
        let mut whole = true;
        for trace in new.iter_mut().chain([old]) {
            whole &= trace.advance(&self.recording, steps)?;
        }
        Ok(whole)
    }

    /// This run's path and the older one; either may be empty. `trail` asks for this run's even with no older one.
    pub(crate) fn paths(&self, trail: bool) -> [Vec<DVec3>; 2] {
        if let Some(Comparison { old, new: Some(new), .. }) = self.shown_comparison(trail)
            && !new.path.agrees_with(&old.path)
        {
            return [new.path.corners.clone(), old.path.corners.clone()];
        }
        let (now, window) = (self.now(), self.window());
        let (from, to) = (now.saturating_sub(window), now.saturating_add(window));
        let mut ghost = Vec::new();
        if self.parted_at.is_some() {
            let near = self.ghost.iter().take((to / CHECKPOINT_INTERVAL) as usize + 1);
            ghost.extend(near.skip((from / CHECKPOINT_INTERVAL) as usize).map(|checkpoint| checkpoint.position()));
        }
        let own = if trail || !ghost.is_empty() { self.track.path(from, to).collect() } else { Vec::new() };
        [own, ghost]
    }
}
