//! The format's bulk data: meshes as arrays or base64, and bytes as base64.

use std::fmt;

use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use serde::{
    Deserialize,
    de::{self, Deserializer, MapAccess, SeqAccess, Visitor},
};

use super::values::{Range, Text, inline_schema, too_many};
use crate::scenario::limits;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

fn decode<E: de::Error>(text: &str) -> Result<Vec<u8>, E> {
    BASE64.decode(text).map_err(|_| E::custom("is not valid base64"))
}

/// Bytes, written in base64.
#[derive(Clone, Debug)]
pub(crate) struct Bytes(pub Vec<u8>);

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        decode(&String::deserialize(deserializer)?).map(Self)
    }
}

inline_schema!([] Bytes, _ => schemars::json_schema!({ "type": "string", "contentEncoding": "base64" }));

/// Reads 32-bit words, three to a vertex or triangle, from an array of numbers or from little-endian base64.
struct Triples {
    range: Range,
}

impl Triples {
    const COORDINATES: Self = Self { range: Range { min: -1e9, max: 1e9, whole: false } };
    const INDICES: Self = Self { range: Range { min: 0.0, max: u32::MAX as f64, whole: true } };

    fn group<E: de::Error>(words: &[u32]) -> Result<Vec<[u32; 3]>, E> {
        match words.as_chunks() {
            (triples, []) => Ok(triples.to_vec()),
            _ => Err(E::custom("must hold a multiple of three numbers")),
        }
    }

    #[cfg(feature = "schema")]
    fn schema(self) -> schemars::Schema {
        schemars::json_schema!({ "anyOf": [
            { "type": "array", "items": self.range.schema(), "maxItems": limits::MESH_NUMBERS },
            { "type": "string", "contentEncoding": "base64" }
        ] })
    }
}

impl<'de> Visitor<'de> for Triples {
    type Value = Vec<[u32; 3]>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array of numbers or a base64 string")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        if text.len() / 16 * 3 > limits::MESH_NUMBERS {
            return Err(too_many(limits::MESH_NUMBERS));
        }
        match decode(text)?.as_chunks() {
            (words, []) => Self::group(&words.iter().copied().map(u32::from_le_bytes).collect::<Vec<_>>()),
            _ => Err(E::custom("must hold whole 32-bit numbers")),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Self::Value, A::Error> {
        let mut words = Vec::new();
        while let Some(number) = seq.next_element_seed(self.range)? {
            if words.len() == limits::MESH_NUMBERS {
                return Err(too_many(limits::MESH_NUMBERS));
            }
            words.push(if self.range.whole { number as u32 } else { (number as f32).to_bits() });
        }
        Self::group(&words)
    }
}

#[derive(Debug)]
pub(crate) struct Positions(pub Vec<[f32; 3]>);

impl<'de> Deserialize<'de> for Positions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let words = deserializer.deserialize_any(Triples::COORDINATES)?;
        Ok(Self(words.into_iter().map(|vertex| vertex.map(f32::from_bits)).collect()))
    }
}

inline_schema!([] Positions, _ => Triples::COORDINATES.schema());

#[derive(Debug)]
pub(crate) struct Indices(pub Vec<[u32; 3]>);

impl<'de> Deserialize<'de> for Indices {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Triples::INDICES).map(Self)
    }
}

inline_schema!([] Indices, _ => Triples::INDICES.schema());

/// A triangle mesh that pieces refer to by name.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object")]
pub(crate) struct MeshData {
    /// x, y and z of each vertex: numbers, or base64 of little-endian 32-bit floats.
    pub positions: Positions,
    /// The three vertices of each triangle: numbers, or base64 of little-endian 32-bit unsigned integers.
    pub indices: Indices,
}

/// The file's meshes, in the order written.
#[derive(Debug, Default)]
pub(crate) struct MeshTable(pub Vec<(String, MeshData)>);

impl<'de> Deserialize<'de> for MeshTable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for MeshTable {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object of meshes by name")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((Text(name), mesh)) = map.next_entry::<Text, _>()? {
            if self.0.len() == limits::PIECES {
                return Err(too_many(limits::PIECES));
            }
            self.0.push((name, mesh));
        }
        Ok(self)
    }
}

inline_schema!([] MeshTable, generator => schemars::json_schema!({
    "type": "object", "additionalProperties": generator.subschema_for::<MeshData>(), "maxProperties": limits::PIECES
}));
