//! Other players' characters. Each state that arrives waits for its turn, and between two of them the character steps
//! as any other does, on the input of whichever is nearer in time.

use super::{NOT_PREDICTING, Prediction};
use crate::character::{CharacterSnapshot, Input};
use crate::error::{Result, require};
use crate::slots::CharacterId;
use crate::world::World;

/// The most states that wait for one character.
const MAX_WAITING: usize = 64;
/// How often, in seconds, the delay comes down to the longest that a state has lately taken.
const REVIEW_TIME: f32 = 2.0;
/// With no state for this many seconds, a character stops, and does not run on out of the level.
const PATIENCE: f32 = 0.5;
/// A longer gap between two states, in ticks, is a stall, and no reason for a longer delay.
const LONGEST_GAP: u32 = 12;

#[derive(Clone)]
pub(super) struct Remote {
    pub id: CharacterId,
    /// By tick.
    waiting: Vec<(u32, CharacterSnapshot)>,
    /// The tick of the last state that it was given, and the seconds since.
    shown: u32,
    starved: f32,
    /// How many ticks it is behind the present: enough for a state to arrive by the time that it is the nearest.
    delay: i64,
    /// The newest tick that had arrived by the last step.
    newest: u32,
    /// The longest delay that a state has needed since the delay was last reviewed, and the seconds since that.
    slowest: Option<i64>,
    unreviewed: f32,
}

impl World {
    /// Takes the server's [snapshot](Self::snapshot_character) of another player's character at a tick. The character
    /// follows those states as far behind as the slowest of them has lately been, and each difference is blended out
    /// of its drawn pose. It rides platforms where they are now, has footing, and blocks the hero.
    ///
    /// States may come in any order, and some not at all. The first takes effect at once.
    pub fn follow(&mut self, id: CharacterId, tick: u32, snapshot: &[u8]) -> Result<()> {
        self.end_reconcile();
        self.character(id)?;
        let prediction = self.prediction.as_mut().ok_or(NOT_PREDICTING)?;
        require(prediction.hero != Some(id), "character", "another than the hero, which is reconciled")?;
        let saved = CharacterSnapshot::read(snapshot)?;
        let index = prediction.remotes.partition_point(|remote| remote.id < id);
        if let Some(remote) = prediction.remotes.get_mut(index).filter(|remote| remote.id == id) {
            remote.receive(tick, saved);
            return Ok(());
        }
        let delay = i64::from(prediction.tick) - i64::from(tick);
        let (waiting, shown, newest) = (Vec::new(), tick, tick);
        let remote = Remote { id, waiting, shown, starved: 0.0, delay, newest, slowest: None, unreviewed: 0.0 };
        prediction.remotes.insert(index, remote);
        self.with_prediction(&mut |prediction, world| prediction.place(world, id, tick, &saved));
        Ok(())
    }
}

impl Remote {
    fn receive(&mut self, tick: u32, saved: CharacterSnapshot) {
        if tick <= self.shown {
            return;
        }
        self.waiting.insert(self.waiting.partition_point(|other| other.0 <= tick), (tick, saved));
        if self.waiting.len() > MAX_WAITING {
            // The next in line stays, or a character that is far behind would lose every state before its turn.
            self.waiting.remove(MAX_WAITING / 2);
        }
    }

    fn adapt_delay(&mut self, now: u32, dt: f32) {
        // Only the newest counts, so that the burst after a stall does not hold the character back.
        if let Some(&(tick, _)) = self.waiting.last().filter(|last| last.0 > self.newest) {
            let gap = (tick - std::mem::replace(&mut self.newest, tick)).min(LONGEST_GAP);
            let needed = i64::from(now) - i64::from(tick - gap / 2);
            (self.delay, self.slowest) = (self.delay.max(needed), self.slowest.max(Some(needed)));
        }
        self.unreviewed += dt;
        if self.unreviewed > REVIEW_TIME {
            (self.delay, self.unreviewed) = (self.slowest.take().unwrap_or(self.delay), 0.0);
        }
    }

    /// The next state, once it is nearer in time than the last.
    fn upcoming(&self, now: u32) -> Option<&CharacterSnapshot> {
        let (tick, saved) = self.waiting.first()?;
        (i64::from(tick - (tick - self.shown).div_ceil(2)) + self.delay <= i64::from(now)).then_some(saved)
    }

    /// The state whose turn has come, if any.
    fn take_due(&mut self, now: u32, dt: f32) -> Option<(u32, CharacterSnapshot)> {
        self.adapt_delay(now, dt);
        self.starved += dt;
        let mut due = None;
        while self.waiting.first().is_some_and(|first| i64::from(first.0) + self.delay <= i64::from(now)) {
            let (tick, saved) = self.waiting.remove(0);
            (self.shown, self.starved, due) = (tick, 0.0, Some((tick, saved)));
        }
        due
    }
}

impl Prediction {
    /// Before a step, gives each remote character the state whose turn has come.
    pub(super) fn show_remotes(&mut self, world: &mut World, dt: f32) {
        self.remotes.retain(|remote| world.characters.get(remote.id).is_some());
        for index in 0..self.remotes.len() {
            let remote = &mut self.remotes[index];
            let (id, due) = (remote.id, remote.take_due(self.tick, dt));
            let Some(character) = world.characters.get_mut(id) else { continue };
            let Some((tick, saved)) = due else {
                if let Some(upcoming) = remote.upcoming(self.tick) {
                    character.take_input(upcoming.input_towards(character));
                } else if remote.starved > PATIENCE {
                    character.take_input(Input { crouch: character.input().crouch, ..Input::default() });
                }
                continue;
            };
            // Its own steps tell of the sensors that it enters and leaves.
            let (appearance, sensors) = (character.appearance(), std::mem::take(&mut character.sensors));
            self.place(world, id, tick, &saved);
            if let Some(character) = world.characters.get_mut(id) {
                character.blend_from(&appearance, self.settings.blend_limit());
                character.sensors = sensors;
            }
        }
    }

    /// Gives a character a state of the past, taken along by whatever has carried it since.
    fn place(&self, world: &mut World, id: CharacterId, tick: u32, saved: &CharacterSnapshot) {
        let (poses, seconds) = (|collider| self.history.poses_since(tick, collider), self.history.seconds_since(tick));
        world.put_character(id, saved, &|character| character.catch_up_with_frame(&poses, seconds));
    }
}
