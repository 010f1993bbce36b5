//! Gives footing to every player, and to the members of the crowd near the camera. It has no effect on the run.

use super::Run;
use crate::{
    CharacterId, Pose,
    footing::{Footing, Rig},
    scenario::error::Result,
};

/// How many of the crowd have footing.
const NEAREST: usize = 32;
/// Those that have it count as this much nearer, so that two at one distance do not swap it every frame.
const HEAD_START: f64 = 0.8;

/// The cosine of the widest angle from the middle of the picture at which one is likely to be in it.
const IN_VIEW: f64 = 0.65;

/// Who has which rig.
#[derive(Clone)]
pub(super) struct Feet {
    rig: Rig,
    /// Counts the changes of the players' rig.
    revision: u32,
    crowd: Vec<CharacterId>,
}

impl Default for Feet {
    fn default() -> Self {
        Self { rig: Rig::mannequin(), revision: 0, crowd: Vec::new() }
    }
}

/// The players' footing, which snapshots leave out. With it, seeking shows the stride that playing showed.
pub(super) struct SavedFeet {
    revision: u32,
    players: Vec<Footing>,
}

impl SavedFeet {
    /// An estimate: two poses and the sampled channels for each joint, and the legs.
    pub fn bytes(&self) -> usize {
        self.players.iter().map(|footing| size_of::<Footing>() + 160 * footing.rig().joint_count() + 2048).sum()
    }
}

impl Run {
    pub fn set_rig(&mut self, rig: Rig) -> Result<()> {
        (self.feet.rig, self.feet.revision) = (rig, self.feet.revision + 1);
        self.shoe_players()
    }

    pub(super) fn shoe_players(&mut self) -> Result<()> {
        for player in &self.players {
            self.world.add_footing(player.id, self.feet.rig.clone())?;
        }
        self.apply_stages()
    }

    pub(super) fn apply_stages(&mut self) -> Result<()> {
        for id in self.players.iter().map(|player| player.id).chain(self.feet.crowd.iter().copied()) {
            self.world.footing_mut(id)?.set_stages(self.progress.knobs.stages);
        }
        Ok(())
    }

    /// Moves the crowd's footing to the members nearest the camera, those in view first.
    pub fn shoe_crowd(&mut self, camera: Pose) -> Result<()> {
        let mut nearest: Vec<(f64, CharacterId)> = Vec::new();
        for &id in &self.progress.crowd {
            let favour = if self.feet.crowd.contains(&id) { HEAD_START } else { 1.0 };
            let (towards, distance) = camera.to_local(self.world.character(id)?.position()).normalize_and_length();
            let distance = distance * favour * if -towards.z > IN_VIEW { 1.0 } else { 3.0 };
            nearest.insert(nearest.partition_point(|&(other, _)| other <= distance), (distance, id));
            nearest.truncate(NEAREST);
        }
        let before = std::mem::replace(&mut self.feet.crowd, nearest.into_iter().map(|(_, id)| id).collect());
        for &id in before.iter().filter(|id| !self.feet.crowd.contains(id)) {
            self.world.remove_footing(id)?;
        }
        for &id in self.feet.crowd.iter().filter(|id| !before.contains(id)) {
            self.world.add_footing(id, Rig::mannequin())?;
        }
        self.apply_stages()
    }

    /// Called before members are removed, or come back from another moment.
    pub(super) fn unshoe_crowd(&mut self) -> Result<()> {
        Ok(self.feet.crowd.drain(..).try_for_each(|id| self.world.remove_footing(id))?)
    }

    pub(super) fn save_feet(&self) -> SavedFeet {
        let players = self.players.iter().filter_map(|player| self.world.footing(player.id).ok().cloned());
        SavedFeet { revision: self.feet.revision, players: players.collect() }
    }

    pub(super) fn restore_feet(&mut self, saved: &SavedFeet) -> Result<()> {
        self.shoe_players()?;
        for (player, footing) in
            self.players.iter().zip(&saved.players).filter(|_| saved.revision == self.feet.revision)
        {
            self.world.footing_mut(player.id)?.clone_from(footing);
        }
        Ok(())
    }
}
