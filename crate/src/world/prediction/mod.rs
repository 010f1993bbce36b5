//! A client's side of a game with an authoritative server: its own character runs ahead and is corrected, and the
//! others follow what the server says of them.

mod history;
mod remote;
mod replay;

use self::history::{History, Motion};
use self::remote::Remote;
use self::replay::Replay;
use super::World;
use crate::character::{Crowd, Input};
use crate::error::{Error, Result, require};
use crate::math::{Pose, ease};
use crate::slots::{CharacterId, ColliderId};

const NOT_PREDICTING: Error = Error::Unsupported("this world is not predicting: call predict first");

/// How a client remembers and hides its corrections.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PredictionSettings {
    /// How many ticks can be replayed, from 1 to 10,000. It must cover a round trip.
    pub history: u32,
    /// The time constant with which a correction is blended out of the drawn pose, in seconds. 0 shows it at once.
    pub blend_time: f32,
    /// A longer correction, in metres, is a teleport and is shown at once.
    pub max_blend: f32,
}

impl Default for PredictionSettings {
    fn default() -> Self {
        Self { history: 128, blend_time: 0.1, max_blend: 3.0 }
    }
}

impl PredictionSettings {
    fn validate(&self) -> Result<()> {
        require((1..=10_000).contains(&self.history), "history", "a whole number from 1 to 10000")?;
        require((0.0..=10.0).contains(&self.blend_time), "blendTime", "a number from 0 to 10")?;
        require(self.max_blend >= 0.0, "maxBlend", "a number from 0 to Infinity")
    }

    /// The longest correction that is blended. It is negative if none is.
    fn blend_limit(&self) -> f32 {
        if self.blend_time > 0.0 { self.max_blend } else { -1.0 }
    }
}

#[derive(Clone, Default)]
pub(super) struct Prediction {
    hero: Option<CharacterId>,
    settings: PredictionSettings,
    tick: u32,
    /// The last tick that the server has been heard on.
    confirmed: Option<u32>,
    /// The hero's input as the step under way began.
    input: Input,
    history: History,
    /// In the order of their ids.
    remotes: Vec<Remote>,
    replay: Option<Replay>,
    /// The hero and its neighbours, in the slice that is being replayed.
    crowd: Crowd,
}

impl World {
    /// Makes this world a client's, whose present state is that of the server's `tick`. Each step from now on is one
    /// tick more, and is remembered for [`reconcile`](Self::reconcile) and [`follow`](Self::follow). A spectator has
    /// no `hero`. Calling it again starts afresh.
    ///
    /// ```
    /// # use surefoot::{Input, PredictionSettings, Settings, World};
    /// let (mut server, mut client) = (World::default(), World::default());
    /// let authority = server.add_character([0.0, 10.0, 0.0], Settings::default())?;
    /// let hero = client.add_character([0.0, 10.0, 0.0], Settings::default())?;
    /// client.predict(Some(hero), 0, PredictionSettings::default())?;
    /// for _ in 0..10 {
    ///     client.step(1.0 / 60.0)?;
    /// }
    ///
    /// // The server, which is behind, shoves the character in tick 1.
    /// server.character_mut(authority)?.add_velocity([6.0, 0.0, 0.0])?;
    /// server.step(1.0 / 60.0)?;
    /// let correction = client.reconcile(1, &server.snapshot_character(authority)?, |_, _| Ok(()))?;
    /// assert!(correction.is_some_and(|metres| (metres - 1.0).abs() < 1e-3));
    /// # Ok::<(), surefoot::Error>(())
    /// ```
    pub fn predict(&mut self, hero: Option<CharacterId>, tick: u32, settings: PredictionSettings) -> Result<()> {
        settings.validate()?;
        hero.map(|id| self.character(id)).transpose()?;
        self.end_reconcile();
        self.characters.values_mut().for_each(|character| character.blend = None);
        self.prediction = Some(Box::new(Prediction { hero, tick, settings, ..Prediction::default() }));
        Ok(())
    }

    /// The tick that the last step led to, once [`predict`](Self::predict) has been called.
    pub fn predicted_tick(&self) -> Option<u32> {
        self.prediction.as_ref().map(|prediction| prediction.tick)
    }

    /// Lends out the prediction, if there is one, beside the rest of the world.
    fn with_prediction(&mut self, work: &mut dyn FnMut(&mut Prediction, &mut Self)) {
        if let Some(mut prediction) = self.prediction.take() {
            work(&mut prediction, self);
            self.prediction = Some(prediction);
        }
    }

    /// Before a step.
    pub(super) fn begin_tick(&mut self, dt: f32) {
        self.end_reconcile();
        self.with_prediction(&mut |prediction, world| {
            prediction.show_remotes(world, dt);
            let share = ease(dt, prediction.settings.blend_time);
            for id in prediction.remotes.iter().map(|remote| remote.id).chain(prediction.hero) {
                world.characters.get_mut(id).into_iter().for_each(|character| character.fade_blend(share));
            }
            if let Some(hero) = prediction.hero.and_then(|id| world.characters.get(id)) {
                prediction.input = hero.given_input();
            }
            prediction.tick = prediction.tick.saturating_add(1);
        });
    }

    /// In a slice of a step, once the colliders have moved and the crowd is made.
    pub(super) fn remember_slice(&mut self, dt: f32, starts_step: bool) {
        self.with_prediction(&mut |Prediction { history, tick, settings, input, hero, .. }, world| {
            let slice = history.push(*tick, settings.history);
            (slice.dt, slice.starts_step, slice.script_shares) = (dt, starts_step, world.script_shares);
            (slice.gravity, slice.directed, slice.input) = (world.gravity, world.directed, *input);
            for placed in world.collision.moved() {
                let (collider, from, to) = (placed.id, placed.previous, placed.pose);
                slice.motions.push(Motion { collider, from, to, teleported: false });
            }
            if let Some(hero) = *hero {
                world.crowd.members_near(hero, &mut world.workspaces[0], &mut slice.neighbours);
            }
        });
    }

    /// After a step.
    pub(super) fn end_tick(&mut self) {
        self.with_prediction(&mut |prediction, world| {
            let hero = prediction.hero.and_then(|id| world.characters.get(id));
            if let Some((hero, slice)) = hero.zip(prediction.history.slices.back_mut()) {
                hero.write_snapshot(&mut slice.predicted, &world.environment(0.0));
            }
        });
    }

    /// After the game has teleported a kinematic collider.
    pub(super) fn remember_teleport(&mut self, collider: ColliderId, from: Pose, to: Pose) {
        if let Some(prediction) = &mut self.prediction {
            prediction.history.teleports.push(Motion { collider, from, to, teleported: true });
        }
    }

    /// After the whole world has been restored, which the history no longer leads to.
    pub(super) fn forget_history(&mut self) {
        if let Some(prediction) = &mut self.prediction {
            (prediction.history, prediction.replay) = (History::default(), None);
        }
    }
}
