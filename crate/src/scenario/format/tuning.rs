//! Changes to some of a character's settings, which leave the others as they are.

use std::fmt;

use serde::{
    Serialize, Serializer,
    de::{self, Deserialize, Deserializer, MapAccess, Visitor},
};

use super::values::{Text, inline_schema};
use crate::{
    Settings,
    character::SettingValue,
    scenario::error::{Result, ScenarioError},
};

/// The value of one setting.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Number(f64),
    Flag(bool),
    Word(String),
    Unset,
}

/// JSON has no infinite number, so it is spelt out.
const INFINITY: &str = "Infinity";

impl Value {
    pub fn of(settings: &Settings, name: &str) -> Self {
        match settings.get(name) {
            Some(SettingValue::Number(number)) => Self::Number(number),
            Some(SettingValue::Flag(flag)) => Self::Flag(flag),
            Some(SettingValue::Word(word)) => Self::Word(word.into()),
            Some(SettingValue::Unset) | None => Self::Unset,
        }
    }

    fn borrow(&self) -> SettingValue<'_> {
        match self {
            Self::Number(number) => SettingValue::Number(*number),
            Self::Flag(flag) => SettingValue::Flag(*flag),
            Self::Word(word) => SettingValue::Word(word),
            Self::Unset => SettingValue::Unset,
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        match *self {
            Self::Number(f64::INFINITY) => serializer.serialize_str(INFINITY),
            // Settings are single precision: 0.3 must not read 0.30000001192092896.
            Self::Number(number) if number.fract() != 0.0 => serializer.serialize_f32(number as f32),
            Self::Number(number) => serializer.serialize_f64(number),
            Self::Flag(flag) => serializer.serialize_bool(flag),
            Self::Word(ref word) => serializer.serialize_str(word),
            Self::Unset => serializer.serialize_none(),
        }
    }
}

struct AnyValue;

impl Visitor<'_> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number, a boolean, a word or null")
    }

    fn visit_f64<E>(self, number: f64) -> std::result::Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_i64<E>(self, number: i64) -> std::result::Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> std::result::Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_bool<E>(self, flag: bool) -> std::result::Result<Value, E> {
        Ok(Value::Flag(flag))
    }

    fn visit_str<E>(self, word: &str) -> std::result::Result<Value, E> {
        Ok(if word == INFINITY { Value::Number(f64::INFINITY) } else { Value::Word(word.into()) })
    }

    fn visit_unit<E>(self) -> std::result::Result<Value, E> {
        Ok(Value::Unset)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

/// Settings by name, each at most once. They are checked together, since a radius limits a height.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tuning(Vec<(&'static str, Value)>);

impl Tuning {
    /// Every setting whose value differs from `base`; with no base, every setting.
    pub fn of(settings: &Settings, base: Option<&Settings>) -> Self {
        let all = Settings::NAMES.iter().map(|&name| (name, Value::of(settings, name)));
        Self(all.filter(|(name, value)| base.is_none_or(|base| Value::of(base, name) != *value)).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn insert(&mut self, name: &str, value: Value) -> Result<()> {
        let Some(&name) = Settings::NAMES.iter().find(|known| **known == name) else {
            return Err(ScenarioError::new(name, "is not a setting"));
        };
        self.0.retain(|(other, _)| *other != name);
        self.0.push((name, value));
        Ok(())
    }

    /// These changes, but for the settings that `other` names.
    pub fn without(&self, other: &Self) -> Self {
        Self(self.0.iter().filter(|(name, _)| other.0.iter().all(|(kept, _)| kept != name)).cloned().collect())
    }

    /// These changes followed by `later`.
    pub fn then(&self, later: &Self) -> Self {
        let mut both = self.without(later);
        both.0.extend(later.0.iter().cloned());
        both
    }

    pub fn applied_to(&self, mut settings: Settings) -> Result<Settings> {
        for (name, value) in &self.0 {
            settings.set(name, value.borrow())?;
        }
        settings.validate()?;
        Ok(settings)
    }
}

impl Serialize for Tuning {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// The name of a setting. It is refused as a key, so that the error's path ends in it.
struct Name(String);

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let Text(name) = <Text>::deserialize(deserializer)?;
        if Settings::NAMES.contains(&name.as_str()) {
            Ok(Self(name))
        } else {
            Err(de::Error::unknown_field(&name, Settings::NAMES))
        }
    }
}

impl<'de> Deserialize<'de> for Tuning {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Tuning {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object of settings")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> std::result::Result<Self, A::Error> {
        while let Some((Name(name), value)) = map.next_entry()? {
            self.insert(&name, value).map_err(de::Error::custom)?;
        }
        Ok(self)
    }
}

inline_schema!([] Tuning, generator => generator.subschema_for::<Settings>());
