//! The scenario format. These types are its one definition: the JSON Schema and the TypeScript types are generated
//! from them. Each version only adds fields to the last, so they read every version.

/// Declares objects of the format: names in camel case, and no unknown fields.
macro_rules! objects {
    ($($(#[$meta:meta])* $visibility:vis $kind:ident $name:ident { $($body:tt)* })*) => {$(
        objects!(@$kind [$(#[$meta])*] $visibility $name { $($body)* });
    )*};
    (@struct [$($meta:tt)*] $visibility:vis $name:ident $body:tt) => {
        #[derive(Debug, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "an object")]
        $($meta)* $visibility struct $name $body
    };
    (@enum [$($meta:tt)*] $visibility:vis $name:ident $body:tt) => {
        #[derive(Debug, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "camelCase")]
        $($meta)* $visibility enum $name $body
    };
}

mod binary;
mod piece;
mod play;
mod tuning;
mod values;

use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};

use self::binary::Bytes;
use self::values::{Bits, Factor, Rate};
pub(crate) use self::{
    binary::MeshTable,
    piece::*,
    play::*,
    tuning::{Tuning, Value},
    values::{Color, List, Text},
};
use super::{
    error::{InItem, Result, ScenarioError},
    limits,
};
use crate::footing::Stages;

const VERSION: u32 = 3;

objects! {
    /// A level with its gravity, characters, settings and goals, and optionally a recorded run. Lengths are metres.
    pub(crate) struct Scenario {
        /// Where an editor finds the schema.
        #[serde(default, rename = "$schema")]
        #[cfg_attr(feature = "schema", schemars(with = "String"))]
        _schema: IgnoredAny,
        /// The version of the format.
        #[cfg_attr(feature = "schema", schemars(with = "u32", extend("enum" = Vec::from_iter(1..=VERSION))))]
        version: Bits,
        #[serde(default)]
        pub title: Text,
        /// A short explanation, in plain text.
        #[serde(default)]
        pub caption: Text<{ limits::CAPTION_CHARS }>,
        /// Ticks a second. Default 60.
        step_rate: Option<Rate>,
        #[serde(default)]
        pub sky: Sky,
        #[serde(default)]
        pub gravity: WorldGravity,
        #[serde(default)]
        pub fields: List<GravityField>,
        #[serde(default)]
        pub meshes: MeshTable,
        #[serde(default)]
        pub carriers: List<Carrier, { limits::FEW }>,
        #[serde(default)]
        pub pieces: List<Piece, { limits::PIECES }>,
        #[serde(default)]
        pub labels: List<Label>,
        #[serde(default)]
        pub goals: List<Goal>,
        /// The settings of every character.
        #[serde(default)]
        pub settings: Tuning,
        /// How many times `speed` a run is. Default 1.75.
        pub run_factor: Option<Factor>,
        /// The camera follows the first. Default: one at the origin.
        #[serde(default)]
        pub characters: List<Character, { limits::FEW }>,
        #[serde(default)]
        pub camera: Camera,
        /// G flips gravity unless it is given another action here.
        #[serde(default)]
        pub actions: List<Action, { limits::FEW }>,
        pub tilt: Option<Tilt>,
        pub crowd: Option<Crowd>,
        pub online: Option<Online>,
        #[serde(default)]
        pub footing: Stages,
        #[serde(default)]
        pub trials: List<Trial, { limits::FEW }>,
        #[serde(default)]
        pub show: List<Show, { limits::FEW }>,
        #[expect(dead_code, reason = "only the page reads it")]
        rig: Option<RigFile>,
        /// A recorded run, in base64.
        pub recording: Option<Bytes>,
        /// How many of `actions` the file itself gives.
        #[serde(skip)]
        pub written_actions: usize,
    }
}

impl Scenario {
    /// Reads the text and checks each value by itself. What concerns several values is checked as the run is built.
    pub fn parse(json: &str) -> Result<Self> {
        if json.len() > limits::TEXT_BYTES {
            let reason = format!("the scenario is larger than the limit of {} MB", limits::TEXT_BYTES >> 20);
            return Err(ScenarioError::new("", reason));
        }
        let json = json.trim_start_matches('\u{feff}');
        // A newer file is likely to fail on a field that it has added, which would hide the real cause.
        let mut scenario = read(json).map_err(|error| stated_version(json).and_then(unreadable).unwrap_or(error))?;
        if let Some(error) = unreadable(scenario.version.0) {
            return Err(error);
        }
        scenario.check_carriers()?;
        scenario.add_what_is_implied();
        Ok(scenario)
    }

    pub fn step_rate(&self) -> u32 {
        self.step_rate.map_or(60, |rate| rate.0)
    }

    /// The carrier that an `on` names.
    pub fn carrier(&self, on: &Option<Text>) -> Option<&Carrier> {
        let Text(name) = on.as_ref()?;
        self.carriers.iter().find(|carrier| carrier.name.0 == *name)
    }

    fn check_carriers(&self) -> Result<()> {
        for (index, carrier) in self.carriers.iter().enumerate() {
            if self.carriers[..index].iter().any(|earlier| earlier.name.0 == carrier.name.0) {
                return Err(ScenarioError::new("name", "is the name of an earlier carrier")).in_item("carriers", index);
            }
        }
        let check = |on: &Option<Text>| match on {
            Some(Text(name)) if self.carrier(on).is_none() => {
                Err(ScenarioError::new("on", format!("there is no carrier named \"{name}\"")))
            }
            _ => Ok(()),
        };
        for (index, piece) in self.pieces.iter().enumerate() {
            check(&piece.on).in_item("pieces", index)?;
        }
        for (index, label) in self.labels.iter().enumerate() {
            check(&label.on).in_item("labels", index)?;
        }
        for (index, goal) in self.goals.iter().enumerate() {
            check(&goal.on).in_item("goals", index)?;
            if goal.checkpoint && goal.on.is_some() {
                return Err(ScenarioError::new("checkpoint", "cannot be on a carrier")).in_item("goals", index);
            }
        }
        Ok(())
    }

    fn add_what_is_implied(&mut self) {
        if self.characters.is_empty() {
            self.characters.0.push(Character::default());
        }
        self.written_actions = self.actions.len();
        if self.actions.iter().all(|action| action.key.0 != "KeyG") {
            let (key, label) = (Text("KeyG".into()), Text("Flip gravity".into()));
            self.actions.0.push(Action { key, label, effect: Effect::FlipGravity });
        }
    }
}

fn read(json: &str) -> Result<Scenario> {
    if !json.trim_start().starts_with('{') {
        return Err(ScenarioError::new("", "a scenario must be a JSON object"));
    }
    from_json(json)
}

/// Reads any part of the format. An error has the path of its fault.
pub(crate) fn from_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    let mut reader = serde_json::Deserializer::from_str(json);
    let value = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        let path = error.path().to_string();
        // The root is written ".", and a key that could not be read "?".
        let path = path.trim_end_matches(['.', '?']);
        let (inner, message) = (error.inner(), error.inner().to_string());
        // A wrong value is found by its path. Its position is often in text that a program wrote and no user sees.
        let position = format!(" at line {} column {}", inner.line(), inner.column());
        let is_named = inner.is_data() && (!path.is_empty() || message.starts_with("missing field"));
        let reason = message.strip_suffix(&position).filter(|_| is_named).unwrap_or(&message);
        ScenarioError::new(shortened(path), shortened(reason))
    })?;
    reader.end().map_err(|error| ScenarioError::new("", error.to_string()))?;
    Ok(value)
}

/// Messages quote the file, whose strings can be of any length.
fn shortened(message: &str) -> String {
    match message.char_indices().nth(800) {
        Some((end, _)) => format!("{}…", &message[..end]),
        None => message.into(),
    }
}

fn stated_version(json: &str) -> Option<u32> {
    #[derive(Deserialize)]
    struct Header {
        version: Bits,
    }
    serde_json::from_str::<Header>(json).ok().map(|header| header.version.0)
}

fn unreadable(version: u32) -> Option<ScenarioError> {
    let reason = match version {
        1..=VERSION => return None,
        0 => format!("must be from 1 to {VERSION}"),
        _ => format!("{version} is from a newer version of surefoot; this one reads up to {VERSION}"),
    };
    Some(ScenarioError::new("version", reason))
}
