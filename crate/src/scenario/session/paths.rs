//! The two paths that can be drawn: this run's, and beside it an older one.
//!
//! The older is either the ghost of a recording that went differently when it was made, or the path as it was before
//! a setting changed.

use glam::DVec3;

use super::Session;
use crate::scenario::{command::Command, error::Result, recording::CHECKPOINT_INTERVAL, run::Run};

/// How much of a path is drawn.
const WINDOW_SECONDS: u32 = 10;
/// The most characters for which a path is run again. A slider asks for that every frame.
const MOST_CHARACTERS: usize = 64;

/// A stretch of the run, as it went before settings were changed at one tick, and as it goes with them.
pub(super) struct Retuning {
    at: u32,
    from: u32,
    to: u32,
    old: Vec<DVec3>,
    /// None until it is asked for.
    new: Option<Vec<DVec3>>,
}

impl Session {
    fn window(&self) -> u32 {
        WINDOW_SECONDS * self.run.scenario().step_rate()
    }

    /// Keeps the path that a change is about to alter: what was recorded next, or at the end what came last.
    pub(super) fn keep_old_path(&mut self) -> Result<()> {
        let (now, end) = (self.now(), self.length());
        if let Some(retuning) = self.retuning.as_mut().filter(|retuning| retuning.at == now) {
            retuning.new = None;
        } else if now > end || end == 0 || self.run.world().characters().count() > MOST_CHARACTERS {
            self.retuning = None;
        } else if now < end {
            let to = end.min(now + self.window());
            let old = self.rerun(self.run.clone(), now, to, &[])?;
            self.retuning = Some(Retuning { at: now, from: now, to, old, new: None });
        } else {
            let from = now.saturating_sub(self.window());
            let old = self.track.path(from, now).collect();
            self.retuning = Some(Retuning { at: now, from, to: now, old, new: None });
        }
        Ok(())
    }

    /// The path from `from` to `to` with the recorded input. From `from` on, `forced` overrides the recorded commands.
    fn rerun(&self, mut run: Run, from: u32, to: u32, forced: &[Command]) -> Result<Vec<DVec3>> {
        let mut path = Vec::new();
        loop {
            let tick = run.tick();
            if tick >= from {
                path.push(run.lead().position());
            }
            let Some(&record) = self.recording.inputs.get(tick as usize).filter(|_| tick < to) else { return Ok(path) };
            let due = tick == from || (tick > from && !self.recording.span(tick).is_empty());
            run.step(record, self.recording.commands_at(tick).chain(forced.iter().filter(|_| due)))?;
        }
    }

    /// This run's path and the older one; either may be empty. `trail` asks for this run's even with no older one.
    pub(crate) fn paths(&mut self, trail: bool) -> Result<[Vec<DVec3>; 2]> {
        let (now, window) = (self.now(), self.window());
        if let Some(mut retuning) = self.retuning.take().filter(|retuning| now <= retuning.at.saturating_add(window)) {
            let new = match retuning.new.take() {
                Some(new) => new,
                None => self.retuned_path(&retuning)?,
            };
            let paths = (!same_path(&new, &retuning.old)).then(|| [new.clone(), retuning.old.clone()]);
            self.retuning = Some(Retuning { new: Some(new), ..retuning });
            if let Some(paths) = paths {
                return Ok(paths);
            }
        }
        let (from, to) = (now.saturating_sub(window), now.saturating_add(window));
        let mut ghost = Vec::new();
        if self.parted_at.is_some() {
            let near = self.ghost.iter().take((to / CHECKPOINT_INTERVAL) as usize + 1);
            ghost.extend(near.skip((from / CHECKPOINT_INTERVAL) as usize).map(|checkpoint| checkpoint.position()));
        }
        let own = if trail || !ghost.is_empty() { self.track.path(from, to).collect() } else { Vec::new() };
        Ok([own, ghost])
    }

    fn retuned_path(&self, retuning: &Retuning) -> Result<Vec<DVec3>> {
        let mut run = self.run.clone();
        run.restore(self.keyframes.before(retuning.from))?;
        let looks_back = retuning.from < retuning.at;
        let changes = self.recording.commands_at(retuning.at).filter(|command| looks_back && command.is_tuning());
        self.rerun(run, retuning.from, retuning.to, &changes.cloned().collect::<Vec<_>>())
    }
}

/// To a millimetre: the track keeps single precision.
fn same_path(a: &[DVec3], b: &[DVec3]) -> bool {
    a.iter().zip(b).all(|(a, b)| a.abs_diff_eq(*b, 1e-3))
}
