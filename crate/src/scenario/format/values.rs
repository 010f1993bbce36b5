//! The format's small values. Each checks its own range as it is read, so that an error carries its path and the
//! schema states the same range.

use std::{fmt, marker::PhantomData, ops::Deref};

use glam::{DVec3, Quat, Vec3};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, SeqAccess, Unexpected, Visitor};

use crate::{math::turn, scenario::limits};

/// Reads one number between two bounds.
#[derive(Clone, Copy)]
pub(super) struct Range {
    pub min: f64,
    pub max: f64,
    pub whole: bool,
}

impl Range {
    #[cfg(feature = "schema")]
    pub fn schema(self) -> schemars::Schema {
        let kind = if self.whole { "integer" } else { "number" };
        schemars::json_schema!({ "type": kind, "minimum": self.min, "maximum": self.max })
    }
}

impl Visitor<'_> for Range {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a {}number from {} to {}", if self.whole { "whole " } else { "" }, self.min, self.max)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<f64, E> {
        if (self.min..=self.max).contains(&value) && (!self.whole || value.fract() == 0.0) {
            Ok(value)
        } else {
            Err(E::invalid_value(Unexpected::Other(&value.to_string()), &self))
        }
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<f64, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<f64, E> {
        self.visit_f64(value as f64)
    }
}

impl<'de> DeserializeSeed<'de> for Range {
    type Value = f64;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<f64, D::Error> {
        deserializer.deserialize_f64(self)
    }
}

/// Reads an array of exactly `length` numbers, at most three.
struct Tuple {
    range: Range,
    length: usize,
}

impl<'de> Visitor<'de> for Tuple {
    type Value = DVec3;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "an array of {} numbers", self.length)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<DVec3, A::Error> {
        let mut numbers = DVec3::ZERO;
        for index in 0..self.length {
            numbers[index] =
                seq.next_element_seed(self.range)?.ok_or_else(|| de::Error::invalid_length(index, &self))?;
        }
        match seq.next_element_seed(self.range)? {
            Some(_) => Err(de::Error::invalid_value(Unexpected::Other("a longer array"), &self)),
            None => Ok(numbers),
        }
    }
}

/// Gives a type a schema that is written out wherever the type is used.
macro_rules! inline_schema {
    ([$($generics:tt)*] $name:ty, $generator:pat => $schema:expr) => {
        #[cfg(feature = "schema")]
        impl<$($generics)*> schemars::JsonSchema for $name {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema($generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                $schema
            }
        }
    };
}
pub(super) use inline_schema;

macro_rules! numbers {
    ($($name:ident($type:ty): $min:expr, $max:expr, $whole:expr;)*) => {$(
        #[derive(Clone, Copy, Debug, Default)]
        pub(crate) struct $name(pub $type);

        impl $name {
            const RANGE: Range = Range { min: $min, max: $max, whole: $whole };
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::RANGE.deserialize(deserializer).map(|value| Self(value as $type))
            }
        }

        inline_schema!([] $name, _ => Self::RANGE.schema());
    )*};
}

numbers! {
    Length(f32): 0.001, 1e5, false;
    Extent(f32): 0.0, 1e5, false;
    Signed(f32): -1e5, 1e5, false;
    Degrees(f32): -720.0, 720.0, false;
    Acute(f32): 0.1, 89.9, false;
    Sweep(f32): 1.0, 360.0, false;
    Seconds(f32): 0.0, 3600.0, false;
    Period(f32): 0.01, 3600.0, false;
    Strength(f32): 0.0, limits::STRENGTH as f64, false;
    Factor(f32): 1.0, 4.0, false;
    Friction(f32): 0.0, 100.0, false;
    DashLength(f32): 0.01, 50.0, false;
    DashTime(f32): 0.05, 10.0, false;
    Delay(f32): 0.0, limits::DELAY as f64, false;
    Jitter(f32): 0.0, limits::JITTER as f64, false;
    Loss(f32): 0.0, limits::LOSS as f64, false;
    Kilograms(f32): 0.001, 1e6, false;
    Count(u32): 1.0, 4096.0, true;
    Facets(u32): 1.0, 96.0, true;
    Rate(u32): 10.0, 1000.0, true;
    Members(u32): 0.0, limits::CROWD as f64, true;
    Priority(i32): -1e6, 1e6, true;
    Bits(u32): 0.0, u32::MAX as f64, true;
}

macro_rules! tuples {
    ($($name:ident($type:ty): $length:literal, $min:expr, $max:expr, $convert:expr;)*) => {$(
        #[derive(Clone, Copy, Debug, Default)]
        pub(crate) struct $name(pub $type);

        impl $name {
            const RANGE: Range = Range { min: $min, max: $max, whole: false };
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_seq(Tuple { range: Self::RANGE, length: $length }).map($convert).map(Self)
            }
        }

        inline_schema!([] $name, _ => schemars::json_schema!({
            "type": "array", "items": Self::RANGE.schema(), "minItems": $length, "maxItems": $length
        }));
    )*};
}

tuples! {
    Point(DVec3): 3, -limits::REACH, limits::REACH, |v| v;
    Vector(Vec3): 3, -1000.0, 1000.0, |v| v.as_vec3();
    Size(Vec3): 3, 0.0001, 1e5, |v| v.as_vec3();
    Rotation(Quat): 3, -720.0, 720.0, |v| from_euler_degrees(v.as_vec3());
    Cell([f32; 2]): 2, 0.001, 1e4, |v| [v.x as f32, v.y as f32];
    Offset([f32; 2]): 2, -10.0, 10.0, |v| [v.x as f32, v.y as f32];
    Stick([f32; 2]): 2, -4.0, 4.0, |v| [v.x as f32, v.y as f32];
}

/// Roll about z, then pitch about x, then yaw about y.
fn from_euler_degrees(degrees: Vec3) -> Quat {
    let about = |axis, degrees: f32| turn(axis, degrees.to_radians());
    (about(Vec3::Y, degrees.y) * about(Vec3::X, degrees.x) * about(Vec3::Z, degrees.z)).normalize()
}

/// A string of at most `MAX` characters.
#[derive(Clone, Debug, Default)]
pub(crate) struct Text<const MAX: usize = { limits::NAME_CHARS }>(pub String);

impl<'de, const MAX: usize> Deserialize<'de> for Text<MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        match text.chars().nth(MAX) {
            Some(_) => Err(de::Error::custom(format_args!("is longer than the limit of {MAX} characters"))),
            None => Ok(Self(text)),
        }
    }
}

inline_schema!([const MAX: usize] Text<MAX>, _ => schemars::json_schema!({ "type": "string", "maxLength": MAX }));

/// An array that is refused at its item number `MAX + 1`, before a hostile file can fill the memory.
#[derive(Clone, Debug)]
pub(crate) struct List<T, const MAX: usize = { limits::ITEMS }>(pub Vec<T>);

impl<T, const MAX: usize> Default for List<T, MAX> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T, const MAX: usize> Deref for List<T, MAX> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

pub(super) fn too_many<E: de::Error>(limit: usize) -> E {
    E::custom(format_args!("has more items than the limit of {limit}"))
}

impl<'de, T: Deserialize<'de>, const MAX: usize> Deserialize<'de> for List<T, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Items<T>(usize, PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Items<T> {
            type Value = Vec<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an array")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Vec<T>, A::Error> {
                let mut items = Vec::new();
                while let Some(item) = seq.next_element()? {
                    if items.len() == self.0 {
                        return Err(too_many(self.0));
                    }
                    items.push(item);
                }
                Ok(items)
            }
        }

        deserializer.deserialize_seq(Items(MAX, PhantomData)).map(Self)
    }
}

inline_schema!([T: schemars::JsonSchema, const MAX: usize] List<T, MAX>, generator => schemars::json_schema!({
    "type": "array", "items": generator.subschema_for::<T>(), "maxItems": MAX
}));

/// A colour of the playground's palette, or any other in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Color {
    Sand,
    Slate,
    Coral,
    Amber,
    Mint,
    Sky,
    Violet,
    Rgb([u8; 3]),
}

impl Color {
    const NAMED: [(&str, Self); 7] = [
        ("sand", Self::Sand),
        ("slate", Self::Slate),
        ("coral", Self::Coral),
        ("amber", Self::Amber),
        ("mint", Self::Mint),
        ("sky", Self::Sky),
        ("violet", Self::Violet),
    ];

    fn parse(text: &str) -> Option<Self> {
        let Some(digits) = text.strip_prefix('#') else {
            return Self::NAMED.iter().find(|(name, _)| *name == text).map(|&(_, color)| color);
        };
        let well_formed = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok().filter(|_| well_formed)?.to_be_bytes();
        Some(Self::Rgb([red, green, blue]))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Rgb([red, green, blue]) => write!(f, "#{red:02x}{green:02x}{blue:02x}"),
            _ => Self::NAMED.iter().filter(|(_, color)| color == self).try_for_each(|(name, _)| f.write_str(name)),
        }
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Text(text) = <Text>::deserialize(deserializer)?;
        let expected = "#rrggbb, sand, slate, coral, amber, mint, sky or violet";
        Self::parse(&text).ok_or_else(|| de::Error::invalid_value(Unexpected::Str(&text), &expected))
    }
}

inline_schema!([] Color, _ => schemars::json_schema!({
    "type": "string",
    "pattern": format!("^(#[0-9a-fA-F]{{6}}|{})$", Self::NAMED.map(|(name, _)| name).join("|"))
}));
