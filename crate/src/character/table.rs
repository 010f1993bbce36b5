//! The macros that turn one table of settings into a struct, its defaults, its checks, its schema and its bytes.

/// A setting's value, for reading and writing by name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SettingValue<'a> {
    Number(f64),
    Flag(bool),
    Word(&'a str),
    Unset,
}

pub(crate) trait Setting: Sized {
    const IS_WHOLE: bool = false;
    fn to_value(self) -> SettingValue<'static>;
    fn from_value(value: SettingValue) -> Option<Self>;
}

impl Setting for f32 {
    fn to_value(self) -> SettingValue<'static> {
        SettingValue::Number(self.into())
    }
    fn from_value(value: SettingValue) -> Option<Self> {
        if let SettingValue::Number(number) = value { Some(number as f32) } else { None }
    }
}

impl Setting for u32 {
    const IS_WHOLE: bool = true;
    fn to_value(self) -> SettingValue<'static> {
        SettingValue::Number(self.into())
    }
    fn from_value(value: SettingValue) -> Option<Self> {
        let SettingValue::Number(number) = value else { return None };
        (f64::from(number as u32) == number).then_some(number as u32)
    }
}

impl Setting for bool {
    fn to_value(self) -> SettingValue<'static> {
        SettingValue::Flag(self)
    }
    fn from_value(value: SettingValue) -> Option<Self> {
        if let SettingValue::Flag(flag) = value { Some(flag) } else { None }
    }
}

impl Setting for Option<f32> {
    fn to_value(self) -> SettingValue<'static> {
        self.map_or(SettingValue::Unset, f32::to_value)
    }
    fn from_value(value: SettingValue) -> Option<Self> {
        if value == SettingValue::Unset { Some(None) } else { f32::from_value(value).map(Some) }
    }
}

/// JSON has no infinity, so a rate that acts at once is the string "Infinity".
#[cfg(feature = "scenario")]
pub(super) mod rate {
    use serde::de::{self, Visitor};
    use serde::{Deserializer, Serializer};

    use super::{Setting, SettingValue};

    pub fn serialize<T: Setting + Copy, S: Serializer>(rate: &T, serializer: S) -> Result<S::Ok, S::Error> {
        match rate.to_value() {
            SettingValue::Number(f64::INFINITY) => serializer.serialize_str("Infinity"),
            SettingValue::Number(number) => serializer.serialize_f32(number as f32),
            _ => serializer.serialize_none(),
        }
    }

    pub fn deserialize<'de, T: Setting, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
        T::from_value(deserializer.deserialize_any(Rate)?)
            .ok_or_else(|| de::Error::invalid_type(de::Unexpected::Unit, &Rate))
    }

    struct Rate;

    impl Visitor<'_> for Rate {
        type Value = SettingValue<'static>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            formatter.write_str("a number or \"Infinity\"")
        }
        fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
            Ok(SettingValue::Number(number))
        }
        fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
            Ok(SettingValue::Number(number as f64))
        }
        fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
            Ok(SettingValue::Number(number as f64))
        }
        fn visit_unit<E>(self) -> Result<Self::Value, E> {
            Ok(SettingValue::Unset)
        }
        fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
            if text == "Infinity" {
                self.visit_f64(f64::INFINITY)
            } else {
                Err(E::invalid_value(de::Unexpected::Str(text), &self))
            }
        }
    }

    #[cfg(feature = "schema")]
    pub fn schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "anyOf": [{ "type": "number", "minimum": 0 }, { "const": "Infinity" }] })
    }

    #[cfg(feature = "schema")]
    pub fn optional_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "anyOf": [{ "type": "number", "minimum": 0 }, { "const": "Infinity" }, { "type": "null" }] })
    }
}

/// An enum whose variants are words in JavaScript and in files.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "scenario", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        impl Setting for $name {
            fn to_value(self) -> SettingValue<'static> {
                SettingValue::Word(match self { $(Self::$variant => $word,)* })
            }
            fn from_value(value: SettingValue) -> Option<Self> {
                [$(Self::$variant),*].into_iter().find(|variant| variant.to_value() == value)
            }
        }

        impl Codec for $name {
            fn write(&self, writer: &mut Writer) {
                writer.put(&(*self as u8));
            }
            fn read(reader: &mut Reader) -> Option<Self> {
                [$(Self::$variant),*].get(usize::from(reader.decode::<u8>()?)).copied()
            }
        }
    };
}

/// Each row is `field "name": type = default, what it accepts;`. A range is checked, and goes into the schema.
macro_rules! settings {
    (
        $(#[$doc:meta])*
        $name:ident {$(
            $(#[$field_doc:meta])*
            $field:ident $key:literal: $kind:ty = $default:expr, $([$low:literal, $high:literal])? $($accepted:literal)?;
        )*}
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[cfg_attr(
            feature = "scenario",
            derive(serde::Serialize, serde::Deserialize),
            serde(default, deny_unknown_fields, rename_all = "camelCase")
        )]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[non_exhaustive]
        pub struct $name {$(
            $(#[$field_doc])*
            $(#[cfg_attr(feature = "schema", schemars(range(min = $low, max = $high)))])?
            pub $field: $kind,
        )*}

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        fields!($name { $($field),* });

        #[allow(dead_code, reason = "only the bindings and scenarios use settings by name")]
        impl $name {
            pub(crate) const NAMES: &[&str] = &[$($key),*];
            const ACCEPTED: &[&str] = &[$(
                $(if <$kind as Setting>::IS_WHOLE {
                    concat!("a whole number from ", $low, " to ", $high)
                } else {
                    concat!("a number from ", $low, " to ", $high)
                })?
                $($accepted)?
            ),*];

            fn refusal(name: &str) -> Error {
                match Self::NAMES.iter().position(|&known| known == name) {
                    Some(index) => Error::invalid(Self::NAMES[index], Self::ACCEPTED[index]),
                    None => Error::invalid("a setting's name", format!("one of {}, not {name}", Self::NAMES.join(", "))),
                }
            }

            pub(crate) fn get(&self, name: &str) -> Option<SettingValue<'static>> {
                match name {
                    $($key => Some(self.$field.to_value()),)*
                    _ => None,
                }
            }

            /// Checks the value's kind. `validate` checks its range, once all are set.
            pub(crate) fn set(&mut self, name: &str, value: SettingValue) -> Result<()> {
                match name {
                    $($key => Setting::from_value(value).map(|value| self.$field = value),)*
                    _ => None,
                }
                .ok_or_else(|| Self::refusal(name))
            }

            fn out_of_range(&self) -> Option<&'static str> {
                $($(
                    if !($low as $kind..=$high as $kind).contains(&self.$field) {
                        return Some($key);
                    }
                )?)*
                None
            }
        }
    };
}

pub(super) use {choice, settings};
