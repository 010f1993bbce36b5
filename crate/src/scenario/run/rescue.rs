//! Sends a player back after an accident, and remembers what it was.

use glam::{DVec3, Vec3};

use super::Run;
use crate::{Character, EventKind, scenario::error::Result};

/// Metres outside the level at which a character is brought back: high enough for any jump, and a short fall.
const OUT_OF_BOUNDS: f64 = 25.0;

#[derive(Clone, Copy)]
pub(crate) enum Accident {
    Crushed,
    LeftLevel,
    /// It touched the piece of this index.
    Hazard(usize),
}

impl Run {
    /// For the first character, all start again.
    pub(super) fn rescue_players(&mut self) -> Result<()> {
        for index in 0..self.players.len() {
            let Some(accident) = self.accident_of(index) else { continue };
            if let Some(meter) = self.progress.meters.get_mut(index) {
                meter.note_accident(accident);
            }
            if index == 0 {
                self.progress.sent_back = Some((self.progress.tick, accident));
                self.respawn()?;
            } else {
                self.bring_back(index, Vec3::ZERO)?;
            }
        }
        Ok(())
    }

    /// What happened, as the start of a sentence.
    pub fn explain(&self, accident: Accident) -> &str {
        match accident {
            Accident::Crushed => "Crushed, with no room left for the capsule",
            Accident::LeftLevel => "Fell out of the level",
            Accident::Hazard(piece) => self.scenario.pieces[piece].hazard.as_ref().map_or("", |text| &text.0),
        }
    }

    fn accident_of(&self, index: usize) -> Option<Accident> {
        let player = self.player(index);
        if self.events.iter().any(|event| event.character == player.id() && event.kind == EventKind::Crushed) {
            Some(Accident::Crushed)
        } else if self.is_lost(player.position(), self.comeback_of(index)) {
            Some(Accident::LeftLevel)
        } else {
            self.hazard_touched_by(player).map(Accident::Hazard)
        }
    }

    fn hazard_touched_by(&self, player: &Character) -> Option<usize> {
        let mut touched = player.contacts().filter_map(|contact| contact.collider).chain(player.ground_collider());
        touched
            .find_map(|collider| self.stage.hazards.iter().find(|(hazard, _)| *hazard == collider))
            .map(|&(_, piece)| piece)
    }

    /// The bounds take in `home`, so that one who starts far above the level may fall onto it.
    pub(super) fn is_lost(&self, position: DVec3, home: DVec3) -> bool {
        let (local, [min, max]) = (self.progress.placement[1].to_local(position), self.stage.bounds);
        (min.min(home) - local).max(local - max.max(home)).max_element() > OUT_OF_BOUNDS
    }
}
