//! Scripted trials: every player starts at the same moment and gets the same input.

use glam::Vec2;

use super::{Meter, Run};
use crate::{
    Input, Movement,
    scenario::{controls::Record, error::Result},
};

/// How far a trial's script has got.
#[derive(Clone, Copy, Default)]
pub(crate) struct Script {
    step: usize,
    ticks_in_step: u32,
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

    /// The script's input for this tick. The player ends it by moving the stick.
    pub(super) fn follow_script(&mut self, record: Record) -> Option<Input> {
        let mut script = self.progress.script.take().filter(|_| record.stick() == Vec2::ZERO)?;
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
