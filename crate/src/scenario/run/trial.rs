//! Scripted trials: every player starts at the same moment and gets the same input.

use glam::DVec3;

use super::{Accident, Meter, Run};
use crate::{
    Input, Movement,
    scenario::{
        error::Result,
        format::{Trial, TrialCheck},
    },
};

/// How far a trial's script has got.
#[derive(Clone, Copy, Default)]
pub(crate) struct Script {
    step: usize,
    ticks_in_step: u32,
}

/// How a trial ended for one character.
#[derive(Clone, Copy)]
pub(crate) enum Outcome {
    /// The trial has no checks, and the character ended this many metres from its start.
    Moved(f32),
    Passed,
    /// The index of the first check that it failed.
    Failed(usize),
    SentBack(Accident),
}

impl Outcome {
    fn of(trial: &Trial, moved: DVec3) -> Self {
        let fails = |check: &TrialCheck| {
            let along = moved[check.axis as usize] as f32;
            check.min.is_some_and(|min| along < min.0) || check.max.is_some_and(|max| along > max.0)
        };
        match trial.checks.iter().position(fails) {
            Some(check) => Self::Failed(check),
            None if trial.checks.is_empty() => Self::Moved(moved.length() as f32),
            None => Self::Passed,
        }
    }
}

impl Run {
    pub(super) fn start_trial(&mut self, index: usize) -> Result<()> {
        let trial = &self.scenario.trials[index];
        let progress = &mut self.progress;
        (progress.trial, progress.script) = (Some(index), Some(Script::default()));
        (progress.motion_began, progress.comeback) = (progress.tick, trial.offset.0);
        progress.meters.fill(Meter::default());
        self.respawn_with(trial.velocity.0)?;
        self.face_as_written()
    }

    /// The player has taken over: the script ends, and figures that a trial's end has frozen start afresh.
    pub(super) fn abandon_trial(&mut self) {
        self.progress.script = None;
        for meter in self.progress.meters.iter_mut().filter(|meter| meter.outcome.is_some()) {
            *meter = Meter::default();
        }
    }

    /// After the script's last tick, gives each character its outcome.
    pub(super) fn judge_trial(&mut self) {
        let (Some(script), Some(trial)) = (self.progress.script, self.progress.trial) else { return };
        let trial = &self.scenario.trials[trial];
        if script.step < trial.steps.len() {
            return;
        }
        self.progress.script = None;
        for index in 0..self.progress.meters.len() {
            let start = self.scenario.characters[index].position.0 + trial.offset.0;
            let moved = self.player(index).position() - start;
            let meter = &mut self.progress.meters[index];
            meter.outcome = Some(meter.accident.map_or_else(|| Outcome::of(trial, moved), Outcome::SentBack));
        }
    }

    /// The script's input for this tick.
    pub(super) fn follow_script(&mut self) -> Option<Input> {
        let mut script = self.progress.script?;
        let step = self.scenario.trials[self.progress.trial?].steps.get(script.step)?;
        let jump = step.jump && script.ticks_in_step == 0;
        script.ticks_in_step += 1;
        if script.ticks_in_step as f32 >= (step.seconds.0 * self.scenario.step_rate() as f32).round() {
            script = Script { step: script.step + 1, ticks_in_step: 0 };
        }
        self.progress.script = Some(script);
        let [right, forward] = step.stick.0;
        let yaw = self.scenario.characters[0].yaw_degrees.0.to_radians();
        Some(Input { movement: Movement::Stick { right, forward }, yaw, jump, ..Input::default() })
    }
}
