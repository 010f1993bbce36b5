//! Saving and restoring all the state that affects a later step.
//!
//! A snapshot is the release's tag, its own length, the state, and a digest of all that.

use super::World;
use crate::character::Character;
use crate::codec::{CUT_SHORT, DAMAGED, Reader, Writer, digest};
use crate::error::{Error, Result};
use crate::gravity::frame::Gravity;
use crate::slots::CharacterId;

const MAGIC: &[u8] = b"surefoot ";
const TAG: &[u8] = concat!("surefoot ", env!("CARGO_PKG_VERSION"), "\n").as_bytes();

impl World {
    /// The state as bytes, for rollback. Fixed geometry is left out, so it fits any world of the same release that
    /// has the same fixed geometry: with the same [keys](crate::Collider::key), or else added in the same order.
    ///
    /// ```
    /// # use surefoot::{Settings, World};
    /// let mut world = World::default();
    /// world.add_character([0.0, 10.0, 0.0], Settings::default())?;
    /// let saved = world.snapshot();
    /// world.step(0.1)?;
    /// let first = world.hash();
    ///
    /// world.restore(&saved)?;
    /// world.step(0.1)?;
    /// assert_eq!(world.hash(), first);
    /// # Ok::<(), surefoot::Error>(())
    /// ```
    ///
    /// A kinematic mesh of over 256 triangles is named and not copied. Any world of this program can restore it while
    /// this one lasts. A world in another program must have a collider with that mesh, or be sent
    /// [`snapshot_with_meshes`](Self::snapshot_with_meshes).
    pub fn snapshot(&self) -> Vec<u8> {
        self.snapshot_of(false)
    }

    /// A [`snapshot`](Self::snapshot) that also holds every kinematic mesh, however large.
    pub fn snapshot_with_meshes(&self) -> Vec<u8> {
        self.snapshot_of(true)
    }

    fn snapshot_of(&self, with_meshes: bool) -> Vec<u8> {
        let mut writer = Writer::new(false);
        writer.bytes.extend_from_slice(TAG);
        writer.put(&0u64);
        self.write(&mut writer, with_meshes);
        let length = writer.bytes.len() as u64 + 8;
        writer.bytes[TAG.len()..][..8].copy_from_slice(&length.to_le_bytes());
        writer.put(&digest(&writer.bytes));
        writer.bytes
    }

    /// Brings back gravity, fields, characters, props and kinematic colliders under their ids. Events that have not been
    /// drained are dropped.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<()> {
        self.restore_as(snapshot, true)
    }

    /// A [`restore`](Self::restore) that works whatever fixed colliders have come or gone since the snapshot, and
    /// leaves those as they are. Characters and props go on to the same bits unless one was near them. Then they check
    /// their room and their ground, and fall if that has gone.
    pub fn restore_non_strict(&mut self, snapshot: &[u8]) -> Result<()> {
        self.restore_as(snapshot, false)
    }

    fn restore_as(&mut self, snapshot: &[u8], strict: bool) -> Result<()> {
        let reader = &mut open(snapshot)?;
        let collision = self.collision.read(reader, strict)?;
        let (same_geometry, mut surroundings) = (collision.same_geometry, Vec::new());
        let (gravity, directed) = (reader.get::<Gravity>()?.checked()?, reader.get()?);
        let steps = reader.get()?;
        let fields = self.fields.read(reader)?;
        let characters = self.characters.read(reader, |key, reader| {
            let (character, digest) = Character::read(CharacterId(key), reader, &self.collision, same_geometry)?;
            surroundings.push(digest);
            Ok(character)
        })?;
        #[cfg(feature = "dynamics")]
        let props = super::props::Props::read(reader)?;
        // Only props come after the characters.
        if !reader.rest.is_empty() {
            return Err(crate::error::NEEDS_DYNAMICS);
        }

        self.collision.restore(collision);
        let replaced = std::mem::replace(&mut self.characters, characters);
        for (character, surroundings) in self.characters.values_mut().zip(surroundings) {
            character.trace.on = replaced.get(character.id).is_some_and(|old| old.trace.is_on());
            if !same_geometry {
                character.compare_surroundings(surroundings, &self.collision);
            }
        }
        #[cfg(feature = "dynamics")]
        self.props.restore(props, &self.collision);
        (self.gravity, self.directed, self.fields) = (gravity, directed, fields);
        self.footings.restore(steps);
        self.riding = true;
        self.crowd.invalidate();
        self.events.clear();
        self.forget_history();
        Ok(())
    }

    /// A digest of the state. Equal states give equal hashes, on every platform with the `deterministic` feature.
    pub fn hash(&self) -> u64 {
        let mut writer = Writer::new(true);
        self.write(&mut writer, false);
        digest(&writer.bytes)
    }

    fn write(&self, writer: &mut Writer, with_meshes: bool) {
        let changes = self.collision.changes(self.noticers());
        self.collision.write(writer, with_meshes);
        writer.put(&self.gravity);
        writer.put(&self.directed);
        if !writer.hashing {
            writer.put(&self.footings.steps);
        }
        self.fields.write(writer);
        self.characters.write(writer, |character, writer| character.write(writer, &changes, &self.collision));
        #[cfg(feature = "dynamics")]
        self.props.write(writer, &changes, &self.collision);
    }
}

/// Checks a snapshot's wrapping, and gives the state within.
fn open(snapshot: &[u8]) -> Result<Reader<'_>> {
    let Some(rest) = snapshot.strip_prefix(TAG) else {
        return Err(match snapshot {
            _ if TAG.starts_with(snapshot) => CUT_SHORT,
            _ if snapshot.starts_with(MAGIC) => Error::Snapshot("was made by another release"),
            _ => Error::Snapshot("is not one that surefoot made"),
        });
    };
    let mut reader = Reader::new(rest);
    if reader.get::<u64>().map_err(|_| CUT_SHORT)? > snapshot.len() as u64 {
        return Err(CUT_SHORT);
    }
    let (state, check) = reader.rest.split_last_chunk().ok_or(CUT_SHORT)?;
    if digest(&snapshot[..snapshot.len() - 8]) == u64::from_le_bytes(*check) {
        Ok(Reader::new(state))
    } else {
        Err(DAMAGED)
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use glam::{Quat, Vec3};
    use proptest::prelude::*;

    use super::*;
    use crate::{Collider, Field, FieldShape, Input, Pose, Settings, Shape};

    fn busy() -> World {
        let mut world = World::default();
        world.add_collider(Collider::new(Shape::cuboid([9.0, 1.0, 9.0]).unwrap()).at([0.0, -1.0, 0.0])).unwrap();
        world.add_field(Field::new(FieldShape::Zone { half_extents: Vec3::ONE, direction: Vec3::NEG_ONE })).unwrap();
        for (x, shape) in [(1.5, Shape::cuboid([0.2; 3])), (3.0, Shape::sphere(0.3))] {
            let id = world.add_collider(Collider { kinematic: true, ..Collider::new(shape.unwrap()) }).unwrap();
            world.move_collider(id, Pose::new([x, 0.0, 0.0], Quat::from_rotation_y(1.0))).unwrap();
            let id = world.add_character([x, 0.0, 0.0], Settings::default()).unwrap();
            world.character_mut(id).unwrap().set_input(Input::stick(1.0, 0.0, 0.0)).unwrap();
        }
        world.step(0.1).unwrap();
        world
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(1000))]

        /// The digest is made again after the damage, so that the decoder itself is reached.
        #[test]
        fn a_forged_snapshot_is_refused_whole_or_steps(edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
            let mut world = busy();
            let (mut bytes, hash) = (world.snapshot(), world.hash());
            let end = bytes.len() - 8;
            edits.into_iter().for_each(|(index, byte)| bytes[index.index(end)] = byte);
            let check = digest(&bytes[..end]);
            bytes[end..].copy_from_slice(&check.to_le_bytes());
            match world.restore(&bytes) {
                Err(_) => prop_assert_eq!(world.hash(), hash),
                Ok(()) => {
                    world.step(0.05).unwrap();
                    prop_assert!(world.characters().all(|character| character.position().is_finite()));
                }
            }
        }
    }
}
