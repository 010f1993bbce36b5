//! A character's part of a world's snapshot.

use glam::DVec3;

use super::controller::Character;
use super::events::Contact;
use crate::codec::{DAMAGED, Reader, Writer};
use crate::collision::CollisionWorld;
use crate::collision::changes::Changes;
use crate::error::Result;
use crate::gravity::frame::Gravity;
use crate::slots::{CharacterId, ColliderId, NAMED};

impl Character {
    /// It is written as having noticed the changes, so a snapshot need not hold those.
    pub(crate) fn write(&self, writer: &mut Writer, changes: &Changes, world: &CollisionWorld) {
        let mut state = self.state_after(changes, world);
        if !writer.hashing {
            writer.put(&state.surroundings(&self.settings, world));
        }
        state.rename_colliders(&|id| alias(id, world), &|id| id.to_bits() & NAMED != 0);
        writer.put(&self.settings);
        writer.put(&self.input);
        writer.put(&state);
        writer.put(&self.before);
        writer.put(&(self.contacts.len() as u32));
        for contact in &self.contacts {
            writer.put(&Contact { collider: contact.collider.map(|id| alias(id, world)), ..*contact });
        }
        writer.put(&(self.sensors.len() as u32));
        for &sensor in &self.sensors {
            writer.put(&world.find(sensor).map(|_| alias(sensor, world)));
            writer.put(&if writer.hashing { alias(sensor, world) } else { sensor });
        }
    }

    /// Also gives the digest of its surroundings. `same_geometry` says that no fixed collider has come or gone.
    pub(crate) fn read(
        id: CharacterId,
        reader: &mut Reader,
        world: &CollisionWorld,
        same_geometry: bool,
    ) -> Result<(Self, u32)> {
        let surroundings = reader.get()?;
        let mut character = Self::new(id, DVec3::ZERO, reader.get()?, Gravity::default());
        (character.input, character.state, character.before) = (reader.get()?, reader.get()?, reader.get()?);
        character.state.rename_colliders(&|id| adopt(id, world).unwrap_or(ColliderId::NONE), &|_| false);
        for contact in reader.get::<Vec<Contact>>()? {
            let collider = contact.collider.and_then(|id| adopt(id, world));
            if collider.is_some() || contact.character.is_some() {
                character.contacts.push(Contact { collider, ..contact });
            }
        }
        for _ in 0..reader.get::<u32>()? {
            let (alias, id): (Option<ColliderId>, _) = (reader.get()?, reader.get()?);
            // One that has been removed is still to be left, and is not the one that has its slot now.
            let alias = alias.filter(|alias| same_geometry || alias.to_bits() & NAMED != 0);
            character.sensors.push(alias.and_then(|alias| adopt(alias, world)).unwrap_or(id));
        }
        character.settings.validate()?;
        let is_sound = character.input.validate().is_ok() && character.state.is_sound();
        if is_sound { Ok((character, surroundings)) } else { Err(DAMAGED) }
    }
}

/// A fixed collider with a key is written by its name. A kinematic one comes back under its id.
#[inline(never)]
fn alias(id: ColliderId, world: &CollisionWorld) -> ColliderId {
    let keyed = world.find(id).filter(|placed| placed.key.is_some() && !placed.kinematic);
    keyed.map_or(id, |placed| ColliderId::from_bits(NAMED | placed.name()))
}

/// Another world may have given the same fixed collider another id. `None` for a key that this world lacks.
#[inline(never)]
fn adopt(alias: ColliderId, world: &CollisionWorld) -> Option<ColliderId> {
    let named = alias.to_bits() & NAMED != 0;
    let placed = if named { world.named(alias.to_bits() & !NAMED) } else { world.at(alias.0.index() as u32) };
    placed.filter(|placed| !placed.kinematic).map(|placed| placed.id).or((!named).then_some(alias))
}
