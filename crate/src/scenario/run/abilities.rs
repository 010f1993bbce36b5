//! What the player's keys do beyond walking: rising and diving, dashing, and moving a character in `manual`.

use glam::Vec3;

use super::Run;
use crate::{
    Character, Input, Movement, MovementMode,
    math::{Measure, turn},
    scenario::{controls::Record, error::Result, format::Dash},
};

/// Metres and seconds of a dash that gives none.
const DASH_DISTANCE: f32 = 5.0;
const DASH_SECONDS: f32 = 0.25;

const NO_SECOND_DASH: &str = "No dash: this scenario allows one until the next foothold, handhold or swim";

/// Where there is no ground to jump from or crouch on, those two keys go up and down.
pub(super) fn with_rise(input: Input, record: Record, mode: MovementMode) -> Input {
    if !matches!(mode, MovementMode::Swim | MovementMode::Fly | MovementMode::Manual) {
        return input;
    }
    let rise = f32::from(input.jump_held) - f32::from(record.holds(Record::CROUCH));
    Input { rise, crouch: false, ..input }
}

/// A `manual` character moves only as its game says. This game sends it straight where the keys point.
pub(super) fn move_by_hand(character: &mut Character, input: Input, dt: f32) -> Result<()> {
    if let (MovementMode::Manual, Movement::Stick { right, forward }) = (character.mode(), input.movement) {
        let way = character.rotation() * turn(Vec3::Y, input.yaw) * Vec3::new(right, input.rise, -forward);
        character.move_by(way * character.settings().speed * dt)?;
    }
    Ok(())
}

impl Run {
    /// Along the stick, or with the stick at rest the way that the model faces.
    pub(super) fn dash(&mut self, dash: &Dash, record: Record) -> Result<()> {
        let distance = dash.distance.map_or(DASH_DISTANCE, |distance| distance.0);
        let seconds = dash.seconds.map_or(DASH_SECONDS, |seconds| seconds.0);
        let steered = turn(Vec3::Y, record.yaw()) * Vec3::new(record.stick().x, 0.0, -record.stick().y);
        for (player, tracker) in self.players.iter().zip(&mut self.progress.trackers) {
            if std::mem::replace(&mut tracker.has_dashed, true) {
                tracker.history.refuse(NO_SECOND_DASH, self.progress.tick + 1);
                continue;
            }
            let character = self.world.character_mut(player.id)?;
            let direction = (character.rotation() * steered).unit().unwrap_or(character.facing());
            character.dash(direction, distance, seconds)?;
        }
        Ok(())
    }
}
