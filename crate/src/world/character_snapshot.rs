//! Saving and restoring one character, and leaving the rest of the world alone.

use super::World;
use crate::character::{Character, CharacterSnapshot};
use crate::error::Result;
use crate::slots::CharacterId;

impl World {
    /// All of a character that affects its later steps, with its input and without its settings. For one who walks or
    /// jumps upright that is at most 256 bytes. Equal states give equal bytes.
    ///
    /// ```
    /// # use surefoot::{Input, Settings, World};
    /// let (mut server, mut client) = (World::default(), World::default());
    /// let hero = server.add_character([0.0, 10.0, 0.0], Settings::default())?;
    /// let copy = client.add_character([0.0, 0.0, 0.0], Settings::default())?;
    /// server.character_mut(hero)?.set_input(Input::stick(0.0, 1.0, 0.0))?;
    /// server.step(0.1)?;
    ///
    /// client.restore_character(copy, &server.snapshot_character(hero)?)?;
    /// server.step(0.1)?;
    /// client.step(0.1)?;
    /// assert_eq!(client.character(copy)?.position(), server.character(hero)?.position());
    /// # Ok::<(), surefoot::Error>(())
    /// ```
    pub fn snapshot_character(&self, id: CharacterId) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(256);
        self.character(id)?.write_snapshot(&mut bytes, &self.environment(0.0));
        Ok(bytes)
    }

    /// Gives a character the state and input of any other, from any world of the same release. With the same settings
    /// and the same colliders near it, it goes on to the same bits. Among other colliders it checks its room and its
    /// ground, and falls if that has gone.
    ///
    /// Colliders are matched by their [keys](crate::Collider::key), and those without by the order of adding.
    pub fn restore_character(&mut self, id: CharacterId, snapshot: &[u8]) -> Result<()> {
        self.character(id)?;
        self.put_character(id, &CharacterSnapshot::read(snapshot)?, &|_| {});
        Ok(())
    }

    pub(super) fn put_character(&mut self, id: CharacterId, saved: &CharacterSnapshot, place: &dyn Fn(&mut Character)) {
        // Changes that were made before the restore are not news to the restored state.
        self.notice_changes();
        self.crowd.touch(id);
        self.riding = true;
        self.with_characters(self.step_length(), |world, characters, workspaces| {
            if let Some(character) = characters.get_mut(id) {
                character.restore(saved, world, &mut workspaces[0], place);
            }
        });
    }
}
