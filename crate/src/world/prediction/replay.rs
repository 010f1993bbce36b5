//! Reconciliation: going back to the server's state of the hero, and stepping it alone through the history since.
//!
//! The platforms are taken back with it and nobody else is told, so the cost does not grow with the other characters.

use glam::DVec3;

use super::history::{Motion, Slice};
use super::{NOT_PREDICTING, Prediction};
use crate::character::{Appearance, Character, CharacterSnapshot, Crowd, Environment, Input};
use crate::collision::changes::{Change, Changes};
use crate::error::{Error, Result};
use crate::slots::{CharacterId, ColliderId};
use crate::world::World;

/// A reconciliation that is under way, and the hero as it was before.
#[derive(Clone)]
pub(super) struct Replay {
    hero: CharacterId,
    /// The index of the next slice to replay.
    next: usize,
    appearance: [Appearance; 2],
    position: DVec3,
    /// What the game has given for the next step, and the sensors that it has been told of.
    input: Input,
    sensors: Vec<ColliderId>,
}

impl World {
    /// Takes the server's [snapshot](Self::snapshot_character) of the hero at a tick. If that is not what was
    /// predicted, the hero goes back to it and makes its steps since again, over the platforms and among the characters
    /// as they were. Nothing else moves, and no event is repeated.
    ///
    /// Each tick gets the input that it had. `commands` is called before each, with the tick that the step leads to,
    /// to repeat whatever else the game did to the hero then, such as a dash.
    ///
    /// It gives how far the hero was moved, in metres, or `None` if the prediction stands. A snapshot that is no newer
    /// than the last is ignored. One from a tick that is still to come makes that tick the present.
    ///
    /// # Errors
    /// Bad bytes change nothing. After an error from `commands`, the other ticks are replayed without it.
    pub fn reconcile(
        &mut self,
        tick: u32,
        snapshot: &[u8],
        mut commands: impl FnMut(&mut Character, u32) -> Result<()>,
    ) -> Result<Option<f32>> {
        self.begin_reconcile(tick, snapshot)?;
        let mut outcome = Ok(());
        while let Some((hero, tick)) = self.next_replayed().filter(|_| outcome.is_ok()) {
            outcome = self.character_mut(hero).and_then(|hero| commands(hero, tick));
            self.replay_tick();
        }
        let correction = self.end_reconcile();
        outcome.map(|()| correction)
    }

    /// The first part of `reconcile`: puts the hero and the platforms back, if there is need.
    pub(crate) fn begin_reconcile(&mut self, tick: u32, snapshot: &[u8]) -> Result<()> {
        self.end_reconcile();
        let prediction = self.prediction.as_ref().ok_or(NOT_PREDICTING)?;
        let id = prediction.hero.ok_or(Error::Unsupported("a prediction with no hero has nothing to reconcile"))?;
        self.character(id)?;
        let as_predicted = prediction.history.ending_at(tick).is_some_and(|slice| slice.predicted == snapshot);
        let saved = if as_predicted && !snapshot.is_empty() { None } else { Some(CharacterSnapshot::read(snapshot)?) };
        self.with_prediction(&mut |prediction, world| {
            if prediction.confirmed < Some(tick) {
                prediction.confirmed = Some(tick);
                saved.iter().for_each(|saved| prediction.rewind(world, id, tick, saved));
            }
        });
        Ok(())
    }

    /// Gives the hero the input of the next tick to replay, and tells which that is.
    pub(crate) fn next_replayed(&mut self) -> Option<(CharacterId, u32)> {
        let prediction = self.prediction.as_ref()?;
        let replay = prediction.replay.as_ref()?;
        let slice = prediction.history.slices.get(replay.next)?;
        if let Some(hero) = self.characters.get_mut(replay.hero) {
            hero.take_input(slice.input);
        }
        Some((replay.hero, slice.tick))
    }

    pub(crate) fn replay_tick(&mut self) {
        self.with_prediction(&mut |Prediction { replay, history, crowd, .. }, world| {
            let Some(Replay { hero, next, .. }) = replay else { return };
            let tick = history.slices.get(*next).map(|slice| slice.tick);
            while history.slices.get(*next).is_some_and(|slice| Some(slice.tick) == tick) {
                // What moved in the slice before is at rest until it moves again.
                if let Some(before) = next.checked_sub(1) {
                    history.slices[before].motions.iter().for_each(|motion| world.collision.settle(motion.collider));
                }
                let slice = &mut history.slices[*next];
                world.replay_slice(*hero, slice, crowd);
                if let Some(hero) = world.characters.get(*hero).filter(|_| !slice.predicted.is_empty()) {
                    hero.write_snapshot(&mut slice.predicted, &world.environment(0.0));
                }
                *next += 1;
            }
        });
    }

    /// The last part of `reconcile`. It replays any ticks that are left, so the platforms are always brought back.
    pub(crate) fn end_reconcile(&mut self) -> Option<f32> {
        while self.next_replayed().is_some() {
            self.replay_tick();
        }
        let mut correction = None;
        self.with_prediction(&mut |Prediction { replay, history, settings, .. }, world| {
            let Some(replay) = replay.take() else { return };
            history.teleports.iter().for_each(|motion| world.replay_motion(replay.hero, motion));
            let Ok(hero) = world.character_mut(replay.hero) else { return };
            hero.blend_from(&replay.appearance, settings.blend_limit());
            correction = Some((hero.position() - replay.position).length_squared().sqrt() as f32);
            hero.take_input(replay.input);
            // The next step tells of any sensor that the correction has taken it into or out of.
            hero.sensors = replay.sensors;
        });
        correction
    }

    fn replay_motion(&mut self, hero: CharacterId, motion: &Motion) {
        let Motion { collider, from, to, teleported } = *motion;
        let bounds = self.collision.replay_move(collider, from, to);
        if !teleported {
            return;
        }
        self.collision.settle(collider);
        if let Some((bounds, hero)) = bounds.zip(self.characters.get_mut(hero)) {
            hero.notice(&Changes::new(&bounds.map(|bounds| Change { collider, bounds }), 1), &self.collision);
        }
    }

    /// What `step_slice` does, for one character.
    fn replay_slice(&mut self, id: CharacterId, slice: &mut Slice, crowd: &mut Crowd) {
        slice.motions.iter().for_each(|motion| self.replay_motion(id, motion));
        let (dt, starts_step, events) = (slice.dt, slice.starts_step, self.events.len());
        self.swap_conditions(slice);
        #[cfg(feature = "dynamics")]
        if self.step_body_alone(id, dt, starts_step) {
            self.events.truncate(events);
            return self.swap_conditions(slice);
        }
        self.with_characters(dt, |world, characters, workspaces| {
            let Some(hero) = characters.get_mut(id) else { return };
            if starts_step {
                hero.begin_step();
            }
            hero.meet_platforms(world, &mut workspaces[0]);
            crowd.hold_only(hero, &slice.neighbours, world);
            hero.step(&Environment { crowd, ..*world }, &mut workspaces[0]);
            hero.end_ride();
        });
        self.events.truncate(events);
        self.swap_conditions(slice);
    }

    fn swap_conditions(&mut self, slice: &mut Slice) {
        std::mem::swap(&mut self.gravity, &mut slice.gravity);
        std::mem::swap(&mut self.directed, &mut slice.directed);
        std::mem::swap(&mut self.script_shares, &mut slice.script_shares);
    }
}

impl Prediction {
    fn rewind(&mut self, world: &mut World, id: CharacterId, tick: u32, saved: &CharacterSnapshot) {
        // The others must hear of the game's changes while the platforms are still where the game left them.
        world.notice_changes();
        let Some(hero) = world.characters.get(id) else { return };
        let (next, history) = (self.history.after(tick), &mut self.history);
        self.replay = Some(Replay {
            hero: id,
            next,
            appearance: hero.appearance(),
            position: hero.position(),
            input: hero.given_input(),
            sensors: hero.sensors.clone(),
        });
        self.tick = self.tick.max(tick);

        // The server may have turned the world's gravity before this client heard of it.
        let had_already = saved.world_gravity() == Some(world.gravity.rotation);
        if had_already && history.ending_at(tick).is_some_and(|slice| slice.gravity.rotation != world.gravity.rotation)
        {
            for slice in history.slices.iter_mut().skip(next) {
                (slice.gravity, slice.directed) = (world.gravity, world.directed);
            }
        }
        history.each_motion_back_to(tick, &mut |motion| {
            world.collision.replay_move(motion.collider, motion.from, motion.from);
        });
        world.put_character(id, saved, &|_| {});
    }
}
