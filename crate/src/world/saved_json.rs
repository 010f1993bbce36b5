//! The JSON of a saved character. `web/lib/saved.ts` writes and reads the same, and both are held to one fixture.

use glam::{DVec3, Quat};
use serde_json::{Map, Value, json};

use super::World;
use super::saved_game::SavedCharacter;
use crate::character::{Input, Movement, SettingValue, Settings};
use crate::error::{Error, Result};
use crate::gravity::frame::Gravity;
use crate::slots::CharacterId;

const VERSION: u64 = 1;
const FIELDS: &[&str] =
    &["version", "position", "velocity", "rotation", "facing", "crouching", "gravity", "input", "settings", "snapshot"];
const INPUT: &[&str] = &["move", "velocity", "yaw", "jumpHeld", "crouch", "face", "rise"];

impl World {
    /// A character with its settings, as JSON for a saved game. Every later release opens it, in Rust and in
    /// JavaScript. It needs the feature `json`.
    ///
    /// ```
    /// # use surefoot::{Settings, World};
    /// let (mut today, mut tomorrow) = (World::default(), World::default());
    /// let hero = today.add_character([1.0, 2.0, 3.0], Settings::default())?;
    /// let loaded = tomorrow.add_character_from_json(&today.character_to_json(hero)?)?;
    /// assert_eq!(tomorrow.character(loaded)?.position().y, 2.0);
    /// # Ok::<(), surefoot::Error>(())
    /// ```
    pub fn character_to_json(&self, id: CharacterId) -> Result<String> {
        let character = self.character(id)?;
        let saved = SavedCharacter::of(character);
        let gravity =
            |own: Gravity| json!({ "rotation": list(own.rotation.to_array()), "strength": short(own.strength) });
        let snapshot: String = self.snapshot_character(id)?.iter().map(|byte| format!("{byte:02x}")).collect();
        let json = json!({
            "version": VERSION,
            "position": saved.position.to_array(),
            "velocity": list(saved.velocity.to_array()),
            "rotation": list(saved.rotation.to_array()),
            "facing": list(saved.facing.to_array()),
            "crouching": saved.crouching,
            "gravity": saved.gravity.map(gravity),
            "input": write_input(&saved.input),
            "settings": write_settings(character.settings()),
            "snapshot": snapshot,
        });
        Ok(json.to_string())
    }

    /// Adds the character that [`character_to_json`](Self::character_to_json) saved. In the release that saved it, among
    /// the same colliders, it goes on to the same bits. In a later one it keeps its place, velocity, frame, facing,
    /// crouch, own gravity, input and settings, and finds its mode again.
    pub fn add_character_from_json(&mut self, json: &str) -> Result<CharacterId> {
        let value: Value = serde_json::from_str(json.trim_start_matches('\u{feff}')).map_err(|error| {
            Error::SavedCharacter(if error.is_eof() { "is cut short".into() } else { format!("is not JSON: {error}") })
        })?;
        check_version(&value)?;
        let fields = Object::new(&value, "a saved character", FIELDS)?;
        let own = |gravity: &Value| {
            let own = Object::new(gravity, "gravity", &["rotation", "strength"])?;
            Ok(Gravity::new(own.rotation("rotation")?, own.number("strength")?))
        };
        let saved = SavedCharacter {
            position: fields.vector("position")?,
            velocity: fields.vector("velocity")?.as_vec3(),
            rotation: fields.rotation("rotation")?,
            facing: fields.vector("facing")?.as_vec3(),
            crouching: fields.flag("crouching")?,
            gravity: Some(fields.get("gravity")?).filter(|gravity| !gravity.is_null()).map(own).transpose()?,
            input: read_input(fields.get("input")?)?,
        };
        let snapshot = fields.0.get("snapshot").map_or(Ok(Vec::new()), read_hex)?;
        self.add_saved(&saved, read_settings(fields.get("settings")?)?, &snapshot)
    }
}

/// The shortest decimal that is the same f32, so that a radius of 0.3 reads as 0.3.
fn short(number: f32) -> Value {
    number.to_string().parse::<f64>().map_or(Value::Null, Value::from)
}

fn list<const N: usize>(numbers: [f32; N]) -> Value {
    numbers.into_iter().map(short).collect()
}

fn write_input(input: &Input) -> Value {
    let (name, movement) = match input.movement {
        Movement::Stick { right, forward } => ("move", list([right, forward])),
        Movement::Velocity(velocity) => ("velocity", list(velocity.to_array())),
    };
    json!({
        name: movement,
        "yaw": short(input.yaw),
        "jumpHeld": input.jump_held,
        "crouch": input.crouch,
        "face": input.face.map(|face| list(face.to_array())),
        "rise": short(input.rise),
    })
}

fn write_settings(settings: &Settings) -> Value {
    let value = |name: &str| match settings.get(name) {
        Some(SettingValue::Number(f64::INFINITY)) => json!("Infinity"),
        Some(SettingValue::Number(whole)) if f64::from(whole as u32) == whole => json!(whole as u32),
        Some(SettingValue::Number(number)) => short(number as f32),
        Some(SettingValue::Flag(flag)) => json!(flag),
        Some(SettingValue::Word(word)) => json!(word),
        Some(SettingValue::Unset) | None => Value::Null,
    };
    Settings::NAMES.iter().map(|&name| (name, value(name))).collect()
}

/// It comes first: a newer file is likely to have a new field too, which would hide the cause.
fn check_version(saved: &Value) -> Result<()> {
    let reason = match saved.get("version").and_then(Value::as_u64) {
        Some(1..=VERSION) => return Ok(()),
        Some(0) | None => "is not one that surefoot made: it has no version".into(),
        Some(newer) => {
            format!("is from a newer version of surefoot: it has version {newer}, and this one reads up to {VERSION}")
        }
    };
    Err(Error::SavedCharacter(reason))
}

fn read_input(value: &Value) -> Result<Input> {
    let fields = Object::new(value, "input", INPUT)?;
    let movement = match (fields.0.contains_key("move"), fields.0.contains_key("velocity")) {
        (true, true) => return Err(Error::invalid("input", "given move or velocity, not both")),
        (false, true) => Movement::Velocity(fields.vector("velocity")?.as_vec3()),
        _ => fields
            .numbers("move")
            .map(|[right, forward]| Movement::Stick { right: right as f32, forward: forward as f32 })?,
    };
    Ok(Input {
        movement,
        yaw: fields.number("yaw")?,
        jump: false,
        jump_held: fields.flag("jumpHeld")?,
        crouch: fields.flag("crouch")?,
        face: if fields.get("face")?.is_null() { None } else { Some(fields.vector("face")?.as_vec3()) },
        rise: fields.number("rise")?,
    })
}

/// A setting that is newer than the file keeps its default.
fn read_settings(value: &Value) -> Result<Settings> {
    let mut settings = Settings::default();
    for (name, value) in Object::new(value, "settings", Settings::NAMES)?.0 {
        let value = match value {
            Value::String(word) if word == "Infinity" => SettingValue::Number(f64::INFINITY),
            Value::String(word) => SettingValue::Word(word),
            Value::Bool(flag) => SettingValue::Flag(*flag),
            Value::Null => SettingValue::Unset,
            other => SettingValue::Number(other.as_f64().unwrap_or(f64::NAN)),
        };
        settings.set(name, value)?;
    }
    Ok(settings)
}

fn read_hex(value: &Value) -> Result<Vec<u8>> {
    let digits =
        value.as_str().and_then(|text| text.chars().map(|digit| digit.to_digit(16)).collect::<Option<Vec<_>>>());
    match digits.as_deref().map(<[u32]>::as_chunks) {
        Some((pairs @ [_, ..], [])) => Ok(pairs.iter().map(|[high, low]| (16 * high + low) as u8).collect()),
        _ => Err(Error::invalid("snapshot", "pairs of hexadecimal digits")),
    }
}

/// A JSON object with no unknown field.
struct Object<'a>(&'a Map<String, Value>);

impl<'a> Object<'a> {
    fn new(value: &'a Value, what: &'static str, names: &[&str]) -> Result<Self> {
        let fields = value.as_object().ok_or(Error::invalid(what, "an object"))?;
        match fields.keys().find(|name| !names.contains(&name.as_str())) {
            Some(name) => Err(Error::SavedCharacter(format!("has \"{name:.80}\", which is not a field of {what}"))),
            None => Ok(Self(fields)),
        }
    }

    fn get(&self, name: &str) -> Result<&'a Value> {
        self.0.get(name).ok_or_else(|| Error::SavedCharacter(format!("is cut short: it has no {name}")))
    }

    fn flag(&self, name: &'static str) -> Result<bool> {
        self.get(name)?.as_bool().ok_or(Error::invalid(name, "true or false"))
    }

    fn number(&self, name: &'static str) -> Result<f32> {
        self.get(name)?.as_f64().map(|number| number as f32).ok_or(Error::invalid(name, "a finite number"))
    }

    fn numbers<const N: usize>(&self, name: &'static str) -> Result<[f64; N]> {
        let numbers =
            self.get(name)?.as_array().and_then(|list| list.iter().map(Value::as_f64).collect::<Option<Vec<_>>>());
        numbers
            .and_then(|numbers| numbers.try_into().ok())
            .ok_or_else(|| Error::invalid(name, format!("{N} finite numbers")))
    }

    fn vector(&self, name: &'static str) -> Result<DVec3> {
        self.numbers(name).map(DVec3::from_array)
    }

    fn rotation(&self, name: &'static str) -> Result<Quat> {
        self.numbers(name).map(|numbers| Quat::from_array(numbers.map(|number| number as f32)))
    }
}
