//! What happens to a run besides the input of each tick: key actions, and changes made in the page's panels.

use serde::{Deserialize, Serialize};

use super::{
    error::{InItem, Result, ScenarioError},
    format::{Effect, Online, Scenario, Tuning},
    limits,
};
use crate::{Gravity, Settings, footing::Stages};

/// Recordings hold these as JSON, so their names are part of that format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Command {
    /// An index into the scenario's actions.
    Act(usize),
    /// Flips gravity about the view. An `Act` of that effect flips about an axis, and older recordings rely on it.
    Flip,
    Tune(Tuning),
    /// The strength of the world's gravity.
    Gravity(f32),
    Crowd(u32),
    /// Switches a stage of footing.
    Stage(String, bool),
    Trial(usize),
    /// Puts the first character here.
    Place([f64; 3]),
    /// Sets a field of the scenario's `online`.
    Link(String, f32),
}

impl Command {
    /// It changes how the run goes and is no move of the player's, so the input recorded after it still makes sense.
    pub fn is_tuning(&self) -> bool {
        matches!(self, Self::Tune(_) | Self::Gravity(_) | Self::Crowd(_) | Self::Stage(..) | Self::Link(..))
    }

    /// One command that does what this one and then `later` do, if there is one.
    pub fn merged(&self, later: &Self) -> Option<Self> {
        match (self, later) {
            (Self::Tune(first), Self::Tune(second)) => Some(Self::Tune(first.then(second))),
            (Self::Gravity(_), Self::Gravity(_)) | (Self::Crowd(_), Self::Crowd(_)) => Some(later.clone()),
            (Self::Link(first, _), Self::Link(second, _)) if first == second => Some(later.clone()),
            _ => None,
        }
    }
}

/// The link of an online scenario, in the units of its file.
#[derive(Clone, Copy, Default)]
pub(crate) struct Link {
    pub delay: f32,
    pub jitter: f32,
    pub loss: f32,
}

impl Link {
    /// Each field's name and limit.
    const FIELDS: [(&str, f32); 3] =
        [("delayMilliseconds", limits::DELAY), ("jitterMilliseconds", limits::JITTER), ("lossPercent", limits::LOSS)];

    fn of(online: &Online) -> Self {
        Self {
            delay: online.delay_milliseconds.map_or(0.0, |delay| delay.0),
            jitter: online.jitter_milliseconds.map_or(0.0, |jitter| jitter.0),
            loss: online.loss_percent.map_or(0.0, |loss| loss.0),
        }
    }

    pub fn values(self) -> impl Iterator<Item = (&'static str, f32)> {
        Self::FIELDS.into_iter().map(|field| field.0).zip([self.delay, self.jitter, self.loss])
    }

    fn set(&mut self, name: &str, value: f32) -> Result<()> {
        let mut fields = Self::FIELDS.into_iter().zip([&mut self.delay, &mut self.jitter, &mut self.loss]);
        let Some(((_, most), field)) = fields.find(|(field, _)| field.0 == name) else {
            return Err(ScenarioError::new("online", format!("has no field named {name}")));
        };
        if !(0.0..=most).contains(&value) {
            return Err(ScenarioError::new(name, format!("must be a number from 0 to {most}")).within("online"));
        }
        *field = value;
        Ok(())
    }
}

/// All that commands can set. It is plain data, so a command is checked by trying it on a copy.
#[derive(Clone)]
pub(crate) struct Knobs {
    /// The settings of each of the scenario's characters.
    pub players: Vec<Settings>,
    pub crowd_settings: Settings,
    pub crowd: u32,
    pub gravity_strength: f32,
    pub stages: Stages,
    pub link: Link,
}

impl Knobs {
    pub fn new(scenario: &Scenario) -> Result<Self> {
        let shared = scenario.settings.applied_to(Settings::default()).map_err(|error| error.within("settings"))?;
        let mut players = Vec::new();
        for (index, character) in scenario.characters.iter().enumerate() {
            let own = character.settings.applied_to(shared).map_err(|error| error.within("settings"));
            players.push(own.in_item("characters", index)?);
        }
        for (index, action) in scenario.actions.iter().enumerate() {
            let Effect::Cycle(groups) = &action.effect else { continue };
            for (place, group) in groups.iter().enumerate() {
                group.applied_to(players[0]).in_item("effect.cycle", place).in_item("actions", index)?;
            }
        }
        Ok(Self {
            players,
            crowd_settings: shared,
            stages: scenario.footing,
            link: scenario.online.as_ref().map(Link::of).unwrap_or_default(),
            crowd: scenario.crowd.as_ref().map_or(0, |crowd| crowd.count.0),
            gravity_strength: scenario.gravity.strength.map_or(Gravity::default().strength, |strength| strength.0),
        })
    }

    /// The knobs after a command, or why it is refused.
    pub fn after(&self, command: &Command, scenario: &Scenario) -> Result<Self> {
        let mut knobs = self.clone();
        let refuse = |path: &str, reason: String| Err(ScenarioError::new(path, reason));
        match *command {
            Command::Act(index) => match scenario.actions.get(index).map(|action| &action.effect) {
                Some(Effect::Cycle(groups)) => knobs.cycle(groups, scenario)?,
                Some(_) => {}
                None => return refuse("actions", format!("has no item {index}")),
            },
            Command::Flip => {}
            Command::Tune(ref tuning) => knobs.tune(tuning, scenario)?,
            Command::Gravity(strength @ 0.0..=limits::STRENGTH) => knobs.gravity_strength = strength,
            Command::Gravity(_) => {
                return refuse("gravity.strength", format!("must be a number from 0 to {}", limits::STRENGTH));
            }
            Command::Crowd(_) if scenario.crowd.is_none() => return refuse("crowd", "this scenario has none".into()),
            Command::Crowd(count @ ..=limits::CROWD) => knobs.crowd = count,
            Command::Crowd(_) => return refuse("crowd.count", format!("must be from 0 to {}", limits::CROWD)),
            Command::Stage(ref name, on) => {
                match Stages::NAMES.iter().zip(knobs.stages.switches()).find(|(known, _)| *known == name) {
                    Some((_, switch)) => *switch = on,
                    None => return refuse("footing", format!("has no stage named {name}")),
                }
            }
            Command::Link(..) if scenario.online.is_none() => return refuse("online", "this scenario is not".into()),
            Command::Link(ref name, value) => knobs.link.set(name, value)?,
            Command::Trial(index) if index < scenario.trials.len() => {}
            Command::Trial(index) => return refuse("trials", format!("has no item {index}")),
            Command::Place(position) if position.iter().all(|axis| axis.abs() <= limits::REACH) => {}
            Command::Place(_) => return refuse("position", format!("must be within {} of 0", limits::REACH)),
        }
        Ok(knobs)
    }

    /// The commands that lead from `start` to these knobs.
    pub fn commands_from(&self, start: &Self) -> Vec<Command> {
        let tuning = Tuning::of(&self.players[0], Some(&start.players[0]));
        let mut commands = Vec::new();
        if !tuning.is_empty() {
            commands.push(Command::Tune(tuning));
        }
        if self.gravity_strength != start.gravity_strength {
            commands.push(Command::Gravity(self.gravity_strength));
        }
        if self.crowd != start.crowd {
            commands.push(Command::Crowd(self.crowd));
        }
        let changed = self.link.values().zip(start.link.values()).filter(|(now, then)| now != then);
        commands.extend(changed.map(|((name, value), _)| Command::Link(name.into(), value)));
        let switched = self.switches().into_iter().zip(start.switches()).filter(|(now, then)| now != then);
        commands.extend(switched.map(|((name, on), _)| Command::Stage(name.into(), on)));
        commands
    }

    /// Each stage of footing by name, and whether it is on.
    pub fn switches(&self) -> Vec<(&'static str, bool)> {
        let mut stages = self.stages;
        Stages::NAMES.iter().copied().zip(stages.switches().map(|on| *on)).collect()
    }

    /// The first character always takes a change. The others keep the settings that make them differ from it.
    fn tune(&mut self, tuning: &Tuning, scenario: &Scenario) -> Result<()> {
        self.players[0] = tuning.applied_to(self.players[0])?;
        for (settings, character) in self.players.iter_mut().zip(scenario.characters.iter()).skip(1) {
            *settings = tuning.without(&character.settings).applied_to(*settings)?;
        }
        if scenario.crowd.is_some() {
            self.crowd_settings = tuning.applied_to(self.crowd_settings)?;
        }
        Ok(())
    }

    /// Goes on from the group that is in force, so that the key and the panel agree.
    fn cycle(&mut self, groups: &[Tuning], scenario: &Scenario) -> Result<()> {
        let now = self.players[0];
        let in_force = groups.iter().position(|group| group.applied_to(now).is_ok_and(|settings| settings == now));
        match groups.get(in_force.map_or(0, |index| (index + 1) % groups.len())) {
            Some(next) => self.tune(next, scenario),
            None => Ok(()),
        }
    }
}
