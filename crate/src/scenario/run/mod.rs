//! A scenario as it runs. It drives a [`World`] through its public methods, by one input record a tick.

mod abilities;
mod actions;
mod feet;
mod meter;
mod mode_tracker;
mod moving_pieces;
mod online;
mod rescue;
mod ring_walkers;
mod trial;

use std::sync::Arc;

use glam::{DVec3, Quat, Vec2};

use self::{
    feet::{Feet, SavedFeet},
    mode_tracker::ModeTracker,
    online::Online,
    trial::Script,
};
pub(crate) use self::{meter::Meter, rescue::Accident, trial::Outcome};
use super::{
    command::{Command, Knobs},
    controls::Record,
    error::{InItem, Result, ScenarioError},
    format::{Color, Goal, Scenario},
    piece_shapes::Meshes,
    stage::Stage,
};
use crate::{Character, CharacterId, Event, Gravity, Input, Movement, Pose, World};

/// Seconds of a step before tick 0. Without it a scenario would open with its characters not yet grounded, nor out of
/// any overlap. It is so short that one who starts in the air drops by no more than 0.01 mm at 9.81 m/s².
const SETTLING_STEP: f32 = 0.001;

/// A character that takes the player's input.
#[derive(Clone)]
pub(crate) struct Player {
    pub id: CharacterId,
    pub color: Option<Color>,
}

/// A goal, to draw.
pub(crate) struct GoalMark {
    pub position: DVec3,
    pub radius: f32,
    pub reached: bool,
}

/// All that changes as a scenario runs and is not in its world.
#[derive(Clone)]
pub(crate) struct Progress {
    pub tick: u32,
    pub knobs: Knobs,
    /// Radians about x and z.
    pub tilt: Vec2,
    pub goals: Vec<bool>,
    pub finished_at: Option<u32>,
    /// The trial that was started last.
    pub trial: Option<usize>,
    pub script: Option<Script>,
    /// One for each player, in a scenario that shows lanes.
    pub meters: Vec<Meter>,
    /// The tick at which the first character was last sent back, and why.
    pub sent_back: Option<(u32, Accident)>,
    /// One for each player.
    trackers: Vec<ModeTracker>,
    /// The turn about up that takes the world's gravity frame to one that is square to the level.
    squaring: Quat,
    /// Where the tilt has put the level, before and after the last step.
    placement: [Pose; 2],
    /// The tick at which the platforms began their motion.
    motion_began: u32,
    /// From each character's own position to where it comes back.
    comeback: DVec3,
    crowd: Vec<CharacterId>,
}

/// A moment of a run, to go back to.
pub(crate) struct Keyframe {
    world: SavedWorld,
    feet: SavedFeet,
    progress: Progress,
}

enum SavedWorld {
    Snapshot(Vec<u8>),
    /// A snapshot would leave out what a client remembers of its last ticks.
    Online(Box<World>, Box<Online>),
}

impl Keyframe {
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    pub fn bytes(&self) -> usize {
        let Progress { knobs, goals, meters, crowd, trackers, .. } = &self.progress;
        let lists = size_of_val(&knobs.players[..]) + goals.len() + size_of_val(&meters[..]) + size_of_val(&crowd[..]);
        let world = match &self.world {
            SavedWorld::Snapshot(snapshot) => snapshot.capacity(),
            SavedWorld::Online(_, online) => online.bytes(),
        };
        size_of::<Self>() + world + self.feet.bytes() + lists + size_of_val(&trackers[..])
    }
}

#[derive(Clone)]
pub(crate) struct Run {
    scenario: Arc<Scenario>,
    stage: Arc<Stage>,
    players: Vec<Player>,
    world: World,
    progress: Progress,
    feet: Feet,
    /// The player that the camera follows. It has no effect on the run.
    followed: usize,
    /// Those of the players, in the last step.
    events: Vec<Event>,
    /// Its server, if it is a client.
    online: Option<Box<Online>>,
}

impl Run {
    pub fn new(mut scenario: Scenario, attached: &Meshes) -> Result<Self> {
        let knobs = Knobs::new(&scenario)?;
        let gravity = Gravity::new(scenario.gravity.rotation.0, knobs.gravity_strength);
        let mut world = World::new(gravity).map_err(|error| ScenarioError::from(error).within("gravity"))?;
        let meshes = attached.with(std::mem::take(&mut scenario.meshes))?;
        let stage = Arc::new(Stage::build(&scenario, &meshes, &mut world)?);
        let mut players = Vec::new();
        for (index, (character, settings)) in scenario.characters.iter().zip(&knobs.players).enumerate() {
            let id = world.add_character(character.position.0, *settings).in_item("characters", index)?;
            players.push(Player { id, color: character.color });
        }
        let progress = Progress {
            tick: 0,
            knobs,
            tilt: Vec2::ZERO,
            goals: vec![false; scenario.goals.len()],
            finished_at: None,
            trial: None,
            script: None,
            meters: meter::meters_for(&scenario),
            sent_back: None,
            trackers: Vec::new(),
            squaring: Quat::IDENTITY,
            placement: [Pose::IDENTITY; 2],
            motion_began: 0,
            comeback: DVec3::ZERO,
            crowd: Vec::new(),
        };
        let scenario = Arc::new(scenario);
        let (feet, events) = Default::default();
        let mut run = Self { scenario, stage, players, world, progress, feet, followed: 0, events, online: None };
        run.face_as_written()?;
        run.shoe_players()?;
        run.resize_crowd().map_err(|error| error.within("crowd"))?;
        run.world.step(SETTLING_STEP)?;
        run.world.drain_events().for_each(drop);
        run.progress.trackers = (0..run.players.len()).map(|index| ModeTracker::new(run.player(index))).collect();
        run.go_online()?;
        Ok(run)
    }

    pub fn step<'a>(&mut self, record: Record, commands: impl Iterator<Item = &'a Command>) -> Result<()> {
        let mut for_server = Vec::new();
        for command in commands {
            self.obey(command, record)?;
            for_server.extend(self.online.is_some().then(|| command.clone()));
        }
        self.move_platforms(record)?;
        self.steer_players(record)?;
        if self.online.is_none() {
            self.steer_crowd()?;
        }
        self.world.step(self.dt())?;
        self.progress.tick = self.progress.tick.saturating_add(1);
        self.collect_events();
        self.track_modes();
        self.measure_lanes()?;
        self.touch_goals();
        self.rescue_players()?;
        self.judge_trial();
        self.exchange(record, for_server)
    }

    fn steer_players(&mut self, record: Record) -> Result<()> {
        if record.stick() != Vec2::ZERO {
            self.abandon_trial();
        }
        let scripted = self.follow_script();
        let pace = if record.holds(Record::RUN) { self.scenario.run_factor.map_or(1.75, |run| run.0) } else { 1.0 };
        let stick = record.stick() * pace;
        let played = Input {
            movement: Movement::Stick { right: stick.x, forward: stick.y },
            yaw: record.yaw(),
            jump: record.holds(Record::JUMP),
            jump_held: record.holds(Record::JUMP | Record::JUMP_HELD),
            crouch: record.holds(Record::CROUCH),
            ..Input::default()
        };
        let dt = self.dt();
        for player in &self.players {
            let character = self.world.character_mut(player.id)?;
            let input = scripted.unwrap_or_else(|| abilities::with_rise(played, record, character.mode()));
            character.set_input(input)?;
            abilities::move_by_hand(character, input, dt)?;
        }
        Ok(())
    }

    fn collect_events(&mut self) {
        let players = &self.players;
        self.events.clear();
        self.events.extend(self.world.drain_events().filter(|event| players.iter().any(|p| p.id == event.character)));
    }

    fn touch_goals(&mut self) {
        let lead = self.lead();
        let (radius, up) = (f64::from(lead.settings().radius), lead.up().as_dvec3());
        let (low, length) = (lead.position() + up * radius, f64::from(lead.height()) - 2.0 * radius);
        for (index, goal) in self.scenario.goals.iter().enumerate() {
            let towards = self.point_at(goal.position.0, &goal.on, 1.0) - low;
            let gap = towards.distance(up * towards.dot(up).min(length).max(0.0));
            if gap <= radius + f64::from(goal_radius(goal)) {
                self.progress.goals[index] = true;
                if goal.checkpoint {
                    self.progress.comeback = goal.position.0 - self.scenario.characters[0].position.0;
                }
            }
        }
        let progress = &mut self.progress;
        if !progress.goals.is_empty() && progress.goals.iter().all(|&reached| reached) {
            progress.finished_at.get_or_insert(progress.tick);
        }
    }

    pub fn save(&self) -> Keyframe {
        let world = match &self.online {
            Some(online) => SavedWorld::Online(Box::new(self.world.clone()), online.clone()),
            None => SavedWorld::Snapshot(self.world.snapshot()),
        };
        Keyframe { world, feet: self.save_feet(), progress: self.progress.clone() }
    }

    pub fn restore(&mut self, keyframe: &Keyframe) -> Result<()> {
        self.unshoe_crowd()?;
        match &keyframe.world {
            SavedWorld::Snapshot(snapshot) => self.world.restore(snapshot)?,
            SavedWorld::Online(world, online) => {
                (self.world, self.online) = (World::clone(world), Some(online.clone()))
            }
        }
        self.progress.clone_from(&keyframe.progress);
        self.events.clear();
        self.restore_feet(&keyframe.feet)
    }

    pub fn follow(&mut self, player: usize) -> Result<()> {
        self.followed = self.checked_player(player)?;
        Ok(())
    }

    fn checked_player(&self, index: usize) -> Result<usize> {
        let missing = || ScenarioError::new("characters", format!("has no item {index}"));
        self.players.get(index).map(|_| index).ok_or_else(missing)
    }

    /// Makes the followed character's footing record what it does, for the overlay.
    pub fn set_tracing(&mut self, on: bool) -> Result<()> {
        for (index, player) in self.players.iter().enumerate() {
            // The reason for a mode is in the trace of one step, which may be long past when the overlay is opened.
            self.world.character_mut(player.id)?.set_tracing(true);
            self.world.footing_mut(player.id)?.set_tracing(on && index == self.followed);
        }
        Ok(())
    }

    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Whether one who is sent back comes to a checkpoint, and not to the start.
    pub fn has_checkpoint(&self) -> bool {
        self.scenario.goals.iter().zip(&self.progress.goals).any(|(goal, &reached)| goal.checkpoint && reached)
    }

    pub fn tick(&self) -> u32 {
        self.progress.tick
    }

    pub fn dt(&self) -> f32 {
        1.0 / self.scenario.step_rate() as f32
    }

    /// The time that a frame at `alpha` through the last step shows.
    pub fn seconds(&self, alpha: f32) -> f32 {
        (self.tick() as f32 - 1.0 + alpha).max(0.0) * self.dt()
    }

    pub fn players(&self) -> &[Player] {
        &self.players
    }

    pub fn crowd(&self) -> &[CharacterId] {
        &self.progress.crowd
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The character that the camera follows.
    pub fn hero(&self) -> CharacterId {
        self.players[self.followed].id
    }

    pub fn player(&self, index: usize) -> &Character {
        self.world.character(self.players[index].id).expect("players are never removed")
    }

    pub fn followed(&self) -> &Character {
        self.player(self.followed)
    }

    /// The first character, which touches goals and whose path is recorded.
    pub fn lead(&self) -> &Character {
        self.player(0)
    }

    pub fn goals(&self, alpha: f32) -> impl Iterator<Item = GoalMark> {
        self.scenario.goals.iter().zip(&self.progress.goals).map(move |(goal, &reached)| GoalMark {
            position: self.point_at(goal.position.0, &goal.on, alpha),
            radius: goal_radius(goal),
            reached,
        })
    }

    pub fn labels(&self, alpha: f32) -> impl Iterator<Item = DVec3> {
        self.scenario.labels.iter().map(move |label| self.point_at(label.position.0, &label.on, alpha))
    }
}

fn goal_radius(goal: &Goal) -> f32 {
    goal.radius.map_or(0.6, |radius| radius.0)
}
