//! A character in a saved game. Both languages write the same few fields as JSON, and every later release reads them.
//!
//! The character's snapshot goes with them. The release that made it goes on from that, to the same bits, as long as
//! the fields still agree with it. Any other puts the character down by the fields alone.

use glam::{DVec3, Quat, Vec3};

use super::World;
use crate::character::{Character, CharacterSnapshot, Input, Settings};
use crate::error::{self, MAX_SPEED, Result};
use crate::gravity::frame::Gravity;
use crate::slots::CharacterId;

/// What a saved game holds of a character, besides its settings and its snapshot.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct SavedCharacter {
    pub position: DVec3,
    pub velocity: Vec3,
    /// The body's frame.
    pub rotation: Quat,
    pub facing: Vec3,
    pub crouching: bool,
    /// Its own, if it has one.
    pub gravity: Option<Gravity>,
    pub input: Input,
}

impl SavedCharacter {
    pub fn of(character: &Character) -> Self {
        Self {
            position: character.position(),
            velocity: character.velocity().max(Vec3::splat(-MAX_SPEED)).min(Vec3::splat(MAX_SPEED)),
            rotation: character.rotation(),
            facing: character.facing(),
            crouching: character.crouching(),
            gravity: character.own_gravity(),
            input: character.input(),
        }
    }
}

impl World {
    /// `snapshot` is empty where the saved game has none.
    pub(crate) fn add_saved(
        &mut self,
        saved: &SavedCharacter,
        settings: Settings,
        snapshot: &[u8],
    ) -> Result<CharacterId> {
        let snapshot = if snapshot.is_empty() { None } else { CharacterSnapshot::read_if_current(snapshot)? };
        let mut by_fields = self.new_character(saved.position, settings)?;
        by_fields.teleport(saved.position, saved.velocity)?;
        by_fields.set_gravity(saved.gravity)?;
        if saved.crouching {
            by_fields.crouch();
        }
        by_fields.set_input(saved.input)?;
        by_fields.settle_in(&self.environment(0.0));
        by_fields.set_frame(error::rotation("rotation", saved.rotation)?);
        by_fields.set_facing(saved.facing)?;

        let id = self.add_character(saved.position, settings)?;
        let restored = snapshot.map(|snapshot| self.put_character(id, &snapshot, &|_| {}));
        let character = self.character_mut(id)?;
        if restored.is_none() || SavedCharacter::of(character) != *saved {
            by_fields.id = id;
            *character = by_fields;
        }
        Ok(id)
    }
}
