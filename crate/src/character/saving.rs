//! A character's part of a snapshot.

use glam::DVec3;

use super::controller::Character;
use super::events::Contact;
use crate::codec::{DAMAGED, Reader, Writer};
use crate::collision::CollisionWorld;
use crate::collision::changes::Changes;
use crate::error::Result;
use crate::gravity::frame::Gravity;
use crate::slots::{CharacterId, ColliderId};

impl Character {
    /// It is written as having noticed the changes, so a snapshot need not hold those.
    pub(crate) fn write(&self, writer: &mut Writer, changes: &Changes, world: &CollisionWorld) {
        writer.put(&self.settings);
        writer.put(&self.input);
        writer.put(&self.state_after(changes, world));
        writer.put(&self.before);
        writer.put(&self.contacts);
        writer.put(&self.sensors);
        self.sensors.iter().for_each(|&sensor| writer.put(&world.get(sensor).is_ok()));
    }

    pub(crate) fn read(id: CharacterId, reader: &mut Reader, world: &CollisionWorld) -> Result<Self> {
        let mut character = Self::new(id, DVec3::ZERO, reader.get()?, Gravity::default());
        (character.input, character.state, character.before) = (reader.get()?, reader.get()?, reader.get()?);
        character.contacts.extend(reader.get::<Vec<Contact>>()?);
        character.sensors.extend(reader.get::<Vec<ColliderId>>()?);
        for sensor in &mut character.sensors {
            // One that had been removed is still to be left, and is not the one that has its slot now.
            if reader.get()? {
                adopt(sensor, world);
            }
        }
        let touched = character.contacts.iter_mut().flat_map(|contact| &mut contact.collider);
        let carrier = character.state.mode.carrier_mut();
        touched.chain(carrier).for_each(|id| adopt(id, world));
        character.settings.validate()?;
        if character.input.validate().is_ok() && character.state.is_sound() { Ok(character) } else { Err(DAMAGED) }
    }
}

/// Another world may have given the same fixed collider another id.
fn adopt(id: &mut ColliderId, world: &CollisionWorld) {
    if let Some(placed) = world.at(id.0.index() as u32).filter(|placed| !placed.kinematic) {
        *id = placed.id;
    }
}
