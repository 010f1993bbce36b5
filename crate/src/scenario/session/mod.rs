//! A run with its timeline: always recording, and able to go to any tick and take over there.

mod keyframes;
mod paths;
mod track;

use glam::DVec3;

pub(crate) use self::track::support_normal;
use self::{keyframes::Keyframes, paths::Comparison, track::Track};
use super::{
    command::{Command, Knobs},
    controls::{Controls, PITCH_INTERVAL, Record},
    error::{Result, ScenarioError},
    format::{Effect, Scenario, from_json},
    limits,
    piece_shapes::Meshes,
    recording::{CHECKPOINT_INTERVAL, Checkpoint, Recording},
    run::Run,
};
use crate::{Character, World};

/// A scenario being played or replayed.
///
/// Commands, such as [`act`](Self::act) and [`tune`](Self::tune), are checked at once and take effect as the next tick
/// begins. The state at a tick therefore never depends on how the tick was reached.
pub struct Session {
    run: Run,
    recording: Recording,
    keyframes: Keyframes,
    track: Track,
    /// The checkpoints that a loaded recording came with, as far as its input and commands are unchanged.
    ghost: Vec<Checkpoint>,
    parted_at: Option<u32>,
    comparison: Option<Comparison>,
    tracing: bool,
}

impl std::fmt::Debug for Session {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Session").field("now", &self.now()).field("length", &self.length()).finish_non_exhaustive()
    }
}

impl Session {
    /// Builds a scenario from its JSON. It stands at tick 0, with the file's recording if it has one.
    pub fn new(json: &str) -> Result<Self> {
        Self::with_meshes(json, &Meshes::default())
    }

    pub(crate) fn with_meshes(json: &str, attached: &Meshes) -> Result<Self> {
        let mut scenario = Scenario::parse(json)?;
        let recorded = scenario.recording.take();
        let run = Run::new(scenario, attached)?;
        let mut session = Self {
            recording: Recording::default(),
            keyframes: Keyframes::new(&run),
            track: Track::new(run.lead()),
            run,
            ghost: Vec::new(),
            parted_at: None,
            comparison: None,
            tracing: false,
        };
        session.check_path();
        if let Some(bytes) = recorded {
            session.load_recording(&bytes.0)?;
        }
        Ok(session)
    }

    /// The world as it is at the present tick.
    pub fn world(&self) -> &World {
        self.run.world()
    }

    /// The scenario's first character.
    pub fn character(&self) -> &Character {
        self.run.lead()
    }

    /// Which of the scenario's goals have been touched.
    pub fn goals(&self) -> &[bool] {
        &self.run.progress().goals
    }

    /// The present tick.
    pub fn now(&self) -> u32 {
        self.run.tick()
    }

    /// The last tick of the recording.
    pub fn length(&self) -> u32 {
        self.recording.ticks()
    }

    /// The first checkpoint so far at which this run is not where a loaded recording says that it was.
    pub fn parted_at(&self) -> Option<u32> {
        self.parted_at
    }

    /// Plays and records one tick. Before the end of the recording this takes over, and drops the rest of it.
    /// Past the limit of 432,000 ticks, play goes on unrecorded.
    pub fn tick(&mut self, controls: &Controls) -> Result<()> {
        self.take_over();
        let (now, mut record) = (self.now(), Record::of(controls));
        if let Some(last) = self.recording.inputs.last().filter(|_| !(now as usize).is_multiple_of(PITCH_INTERVAL)) {
            record.pitch = last.pitch;
        }
        if now < limits::TICKS {
            self.recording.inputs.push(record);
            return self.step(record);
        }
        let stepped = self.run.step(record, self.recording.commands_at(now));
        self.recording.commands.truncate(self.recording.span(limits::TICKS).start);
        stepped
    }

    /// Does the scenario's action of this index, as its key does.
    pub fn act(&mut self, action: usize) -> Result<()> {
        let effect = self.run.scenario().actions.get(action).map(|action| &action.effect);
        self.command(if matches!(effect, Some(Effect::FlipGravity)) { Command::Flip } else { Command::Act(action) })
    }

    /// Changes the settings that a JSON object names, such as `{"stepHeight": 0.4}`. Before the end of the recording,
    /// the input that follows is kept, and settings that were changed later take their last values from here on.
    pub fn tune(&mut self, json: &str) -> Result<()> {
        self.command(Command::Tune(from_json(json)?))
    }

    pub(crate) fn command(&mut self, command: Command) -> Result<()> {
        self.latest_knobs().after(&command, self.run.scenario())?;
        if self.recording.commands.len() >= limits::COMMANDS {
            let reason = format!("is full at {} key actions and changes; start the scenario again", limits::COMMANDS);
            return Err(ScenarioError::new("recording", reason));
        }
        if self.recording.span(self.now()).len() >= limits::COMMANDS_A_TICK {
            let reason = format!("holds {} key actions and changes a tick; play on first", limits::COMMANDS_A_TICK);
            return Err(ScenarioError::new("recording", reason));
        }
        if command.is_tuning() {
            self.begin_comparison()?;
            self.bring_tuning_forward();
            self.forget_after_now();
        } else {
            self.take_over();
        }
        let (now, commands) = (self.now(), self.recording.span(self.now()));
        let last = self.recording.commands[commands.clone()].last();
        match last.and_then(|(_, last)| last.merged(&command)) {
            Some(both) => self.recording.commands[commands.end - 1].1 = both,
            None => self.recording.commands.insert(commands.end, (now, command)),
        }
        Ok(())
    }

    /// The knobs as they will be when the next tick begins.
    pub(crate) fn knobs(&self) -> Knobs {
        let after = |knobs: Knobs, command| knobs.after(command, self.run.scenario()).unwrap_or(knobs);
        self.recording.commands_at(self.now()).fold(self.run.progress().knobs.clone(), after)
    }

    /// The knobs with all the tuning that the recording holds after the present tick: the user's latest values.
    pub(crate) fn latest_knobs(&self) -> Knobs {
        let later = self.recording.commands[self.recording.span(self.now()).end..].iter().map(|(_, command)| command);
        let after = |knobs: Knobs, command| knobs.after(command, self.run.scenario()).unwrap_or(knobs);
        later.filter(|command| command.is_tuning()).fold(self.knobs(), after)
    }

    /// Moves all later tuning to the present tick, so that it can neither override a change made here nor be dropped.
    fn bring_tuning_forward(&mut self) {
        let (now, changes) = (self.now(), self.latest_knobs().commands_from(&self.knobs()));
        self.recording.commands.retain(|(tick, command)| *tick <= now || !command.is_tuning());
        let end = self.recording.span(now).end;
        self.recording.commands.splice(end..end, changes.into_iter().map(|command| (now, command)));
    }

    /// Whether the run was loaded, or holds a move of the player's. Looking round and tuning are not moves.
    pub(crate) fn has_been_played(&self) -> bool {
        let Recording { inputs, commands, .. } = &self.recording;
        self.ghost.len() > 1
            || inputs.iter().any(|record| record.axes != [0; 4] || record.buttons & !Record::RUN != 0)
            || commands.iter().any(|(_, command)| !command.is_tuning())
    }

    /// Goes back to tick 0 with a new recording, in which the settings start at their latest values.
    pub fn restart(&mut self) -> Result<()> {
        let commands = self.latest_knobs().commands_from(&self.keyframes.before(0).progress().knobs);
        let commands = commands.into_iter().map(|command| (0, command)).collect();
        self.begin(Recording { commands, ..Recording::default() })
    }

    /// The recording, already compressed.
    pub fn recording(&self) -> Result<Vec<u8>> {
        self.recording.to_bytes()
    }

    /// Replaces the recording, and goes to its tick 0.
    pub fn load_recording(&mut self, bytes: &[u8]) -> Result<()> {
        let recording = Recording::from_bytes(bytes)?;
        let mut knobs = self.keyframes.before(0).progress().knobs.clone();
        for (_, command) in &recording.commands {
            match knobs.after(command, self.run.scenario()) {
                Ok(after) => knobs = after,
                Err(error) if error.needs_dynamics => return Err(error.within("recording")),
                // It is skipped in the replay, as it was in the run.
                Err(_) => {}
            }
        }
        self.begin(recording)
    }

    fn begin(&mut self, recording: Recording) -> Result<()> {
        self.run.restore(self.keyframes.before(0))?;
        self.forget_after_now();
        (self.ghost, self.parted_at, self.comparison) = (recording.checkpoints.clone(), None, None);
        self.recording = recording;
        self.check_path();
        Ok(())
    }

    /// Goes to a tick of the recording, or to its end.
    pub fn seek(&mut self, tick: u32) -> Result<()> {
        self.seek_for(tick, u32::MAX).map(|_| ())
    }

    /// Seeks for at most `steps` steps, and says whether it has arrived.
    pub(crate) fn seek_for(&mut self, tick: u32, steps: u32) -> Result<bool> {
        let tick = tick.min(self.length());
        let keyframe = self.keyframes.before(tick);
        if !(keyframe.progress().tick..=tick).contains(&self.now()) {
            self.run.restore(keyframe)?;
        }
        for _ in 0..steps.min(tick - self.now()) {
            self.replay()?;
        }
        Ok(self.now() == tick)
    }

    /// Runs the next recorded tick, and says whether there was one.
    pub(crate) fn replay(&mut self) -> Result<bool> {
        match self.recording.inputs.get(self.now() as usize) {
            Some(&record) => self.step(record).map(|()| true),
            None => Ok(false),
        }
    }

    fn step(&mut self, record: Record) -> Result<()> {
        let up = self.run.lead().gravity().up();
        self.run.set_tracing(self.tracing)?;
        self.run.step(record, self.recording.commands_at(self.run.tick()))?;
        if self.now() == self.track.len() {
            let lead = self.run.lead();
            self.track.push(lead, (up + lead.gravity().up()).normalize_or_zero());
            self.keyframes.offer(&self.run);
            self.check_path();
        }
        Ok(())
    }

    /// At a checkpoint, notes where the run is and compares that with the ghost.
    fn check_path(&mut self) {
        if !self.now().is_multiple_of(CHECKPOINT_INTERVAL) {
            return;
        }
        let (index, here) = ((self.now() / CHECKPOINT_INTERVAL) as usize, Checkpoint::at(self.run.lead().position()));
        match self.recording.checkpoints.get_mut(index) {
            Some(checkpoint) => *checkpoint = here,
            None => self.recording.checkpoints.push(here),
        }
        if self.ghost.get(index).is_some_and(|ghost| !ghost.agrees_with(here)) {
            self.parted_at.get_or_insert(self.run.tick());
        }
    }

    /// Ends the recording here. The player's moves from this tick on are dropped, and the tuning stays.
    fn take_over(&mut self) {
        let now = self.now();
        if now < self.length() {
            self.recording.inputs.truncate(now as usize);
            self.recording.commands.retain(|(tick, command)| *tick < now || command.is_tuning());
            self.bring_tuning_forward();
            self.comparison = None;
            self.forget_after_now();
        }
    }

    /// Drops what is known of later ticks, because they are going to differ.
    fn forget_after_now(&mut self) {
        let now = self.now();
        let checkpoints = (now / CHECKPOINT_INTERVAL) as usize + 1;
        self.keyframes.forget_after(now);
        self.track.forget_after(now);
        self.recording.checkpoints.truncate(checkpoints);
        self.ghost.truncate(checkpoints);
        self.parted_at = self.parted_at.filter(|&tick| tick <= now);
    }

    /// Turns the traces on or off. The last step is run again, so that a paused run shows its trace at once.
    pub(crate) fn set_tracing(&mut self, on: bool) -> Result<()> {
        let now = self.now();
        self.tracing = on;
        if on && now <= self.length() {
            self.run.restore(self.keyframes.before(now))?;
            self.seek(now)?;
        }
        Ok(())
    }

    /// The input of the last tick, or at tick 0 of the first.
    pub(crate) fn last_record(&self) -> Option<Record> {
        self.recording.inputs.get(self.now().saturating_sub(1) as usize).copied()
    }

    pub(crate) fn plot(&self, from: u32, to: u32, points: usize) -> Vec<f32> {
        self.track.plot(from, to, points, self.run.dt())
    }

    pub(crate) fn path(&self, from: u32, to: u32) -> impl Iterator<Item = DVec3> {
        self.track.path(from, to)
    }

    pub(crate) fn run(&self) -> &Run {
        &self.run
    }

    /// For what does not affect the simulation: whom the camera follows, and footing.
    pub(crate) fn run_mut(&mut self) -> &mut Run {
        &mut self.run
    }
}
