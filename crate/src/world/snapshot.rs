//! Saving and restoring all the state that affects a later step.
//!
//! A snapshot is the release's tag, its own length, the state, and a digest of all that.

use super::World;
use crate::character::Character;
use crate::codec::{DAMAGED, Reader, Writer, digest};
use crate::error::{Error, Result};
use crate::slots::CharacterId;

const MAGIC: &[u8] = b"surefoot ";
const TAG: &[u8] = concat!("surefoot ", env!("CARGO_PKG_VERSION"), "\n").as_bytes();

impl World {
    /// The state as bytes, for rollback. Fixed geometry is left out, so it fits any world of the same release that
    /// has the same fixed geometry, added in the same order.
    pub fn snapshot(&self) -> Vec<u8> {
        let mut writer = Writer::new(false);
        writer.bytes.extend_from_slice(TAG);
        writer.put(&0u64);
        self.write(&mut writer);
        let length = writer.bytes.len() as u64 + 8;
        writer.bytes[TAG.len()..][..8].copy_from_slice(&length.to_le_bytes());
        writer.put(&digest(&writer.bytes));
        writer.bytes
    }

    /// Brings back gravity, fields, characters, props and kinematic colliders under their ids. Events that have not been
    /// drained are dropped.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<()> {
        let reader = &mut open(snapshot)?;
        let scene = self.scene.read(reader)?;
        let (gravity, directed) = (reader.get()?, reader.get()?);
        let fields = self.fields.read(reader, |_, reader| reader.get())?;
        let characters = self.characters.read(reader, |key, reader| Character::read(CharacterId(key), reader))?;
        #[cfg(feature = "dynamics")]
        self.props.restore(super::props::Props::read(reader)?);
        // Only props come after the characters.
        if !reader.0.is_empty() {
            return Err(crate::error::NEEDS_DYNAMICS);
        }

        self.scene.restore(scene);
        let replaced = std::mem::replace(&mut self.characters, characters);
        for character in self.characters.values_mut() {
            character.adopt_ids(&self.scene);
            character.trace.on = replaced.get(character.id).is_some_and(|old| old.trace.on);
        }
        (self.gravity, self.directed, self.fields) = (gravity, directed, fields);
        self.events.clear();
        Ok(())
    }

    /// A digest of the state. Equal states give equal hashes, on every platform with the `deterministic` feature.
    pub fn hash(&self) -> u64 {
        let mut writer = Writer::new(true);
        self.write(&mut writer);
        digest(&writer.bytes)
    }

    fn write(&self, writer: &mut Writer) {
        self.scene.write(writer);
        writer.put(&self.gravity);
        writer.put(&self.directed);
        self.fields.write(writer, |field, writer| writer.put(field));
        self.characters.write(writer, Character::write);
        #[cfg(feature = "dynamics")]
        self.props.write(writer);
    }
}

/// Checks a snapshot's wrapping, and gives the state within.
fn open(snapshot: &[u8]) -> Result<Reader<'_>> {
    const SHORT: Error = Error::Snapshot("is cut short");
    let Some(rest) = snapshot.strip_prefix(TAG) else {
        return Err(match snapshot {
            _ if TAG.starts_with(snapshot) => SHORT,
            _ if snapshot.starts_with(MAGIC) => Error::Snapshot("was made by another release"),
            _ => Error::Snapshot("is not one that surefoot made"),
        });
    };
    let mut reader = Reader(rest);
    if reader.get::<u64>().map_err(|_| SHORT)? > snapshot.len() as u64 {
        return Err(SHORT);
    }
    let (state, check) = reader.0.split_last_chunk().ok_or(SHORT)?;
    if digest(&snapshot[..snapshot.len() - 8]) == u64::from_le_bytes(*check) { Ok(Reader(state)) } else { Err(DAMAGED) }
}
