//! A scenario played online: the run is a client, and a second run behind a simulated link is its server.
//!
//! The link's delays and losses follow from the tick alone, so a recording replays them.

use std::collections::VecDeque;

use super::Run;
use crate::{
    CharacterId, Gravity, PredictionSettings,
    codec::mix,
    scenario::{
        command::{Command, Link},
        controls::Record,
        error::{Result, ScenarioError},
    },
};

/// How long the server waits for input beyond half the round trip, in seconds.
const INPUT_BUFFER: f32 = 0.05;
/// Each of the client's packets holds the input of this many ticks, so that one lost packet loses none.
const REDUNDANCY: usize = 3;
const UPDATES_A_SECOND: u32 = 20;
/// The seconds that can be replayed, which cover the longest round trip.
const HISTORY: u32 = 2;

/// One tick of the client's, until the server makes it.
#[derive(Clone)]
struct Sent {
    record: Record,
    /// Key actions and tuning are never lost.
    commands: Vec<Command>,
    /// The client's tick at which the record reaches the server.
    arrives: u32,
    /// The client's gravity after this tick.
    gravity: Gravity,
}

#[derive(Clone)]
struct Update {
    arrives: u32,
    tick: u32,
    /// The server's gravity, and the client's at the same tick.
    gravity: [Gravity; 2],
    hero: Vec<u8>,
    crowd: Vec<(CharacterId, Vec<u8>)>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Corrections {
    pub count: u32,
    /// In metres.
    pub last: f32,
    pub largest: f32,
}

#[derive(Clone)]
pub(crate) struct Online {
    pub server: Run,
    pub corrections: Corrections,
    /// The size of the last snapshot of the first character.
    pub snapshot_bytes: usize,
    sent: VecDeque<Sent>,
    /// The last input that came in time, which stands in for any that does not.
    held: Record,
    updates: Vec<Update>,
}

#[derive(Clone, Copy)]
enum Direction {
    Up,
    Down,
}

impl Link {
    /// When the packet that is sent at a tick arrives, unless it is lost.
    fn arrival(&self, tick: u32, direction: Direction, dt: f32) -> Option<u32> {
        let share = |draw: u64| (mix(mix(tick.into(), direction as u64), draw) >> 40) as f32 / (1 << 24) as f32;
        let milliseconds = self.delay / 2.0 + self.jitter * share(0);
        (100.0 * share(1) >= self.loss).then(|| tick.saturating_add((milliseconds / 1000.0 / dt).round() as u32))
    }

    /// How many ticks the server is behind the client.
    fn lead(&self, dt: f32) -> usize {
        ((self.delay / 2000.0 + INPUT_BUFFER) / dt).round() as usize
    }
}

impl Online {
    /// An estimate of what a keyframe takes for it and for the client's world.
    pub fn bytes(&self) -> usize {
        let (run, crowd) = (&self.server, self.server.crowd().len());
        let worlds = 2 * (640 * run.stage.parts.len() + 2048 * (run.players.len() + crowd) + (16 << 10));
        let moving = run.stage.parts.iter().filter(|part| part.moves).count();
        let history = (HISTORY * run.scenario.step_rate()) as usize * (640 + 112 * moving);
        worlds + history + 256 * self.updates.len() * (1 + crowd)
    }

    fn send(&mut self, sent: Sent, arrival: Option<u32>) {
        self.sent.push_back(sent);
        for sent in self.sent.iter_mut().rev().take(REDUNDANCY) {
            sent.arrives = sent.arrives.min(arrival.unwrap_or(u32::MAX));
        }
    }

    /// Makes the server's next tick, when the client is at `now`.
    fn serve(&mut self, now: u32, link: &Link) -> Result<()> {
        let Some(sent) = self.sent.pop_front() else { return Ok(()) };
        let stand_in = Record { buttons: self.held.buttons & !Record::JUMP, ..self.held };
        self.held = if sent.arrives <= now { sent.record } else { stand_in };
        let server = &mut self.server;
        server.step(self.held, sent.commands.iter())?;

        let is_due = server.tick().is_multiple_of((server.scenario.step_rate() / UPDATES_A_SECOND).max(1));
        if let Some(arrives) = link.arrival(now, Direction::Down, server.dt()).filter(|_| is_due) {
            let snapshot = |id| server.world.snapshot_character(id);
            let crowd = server.crowd().iter().map(|&id| Ok((id, snapshot(id)?))).collect::<Result<_>>()?;
            let (hero, gravity) = (snapshot(server.players[0].id)?, [server.world.gravity(), sent.gravity]);
            self.updates.push(Update { arrives, tick: server.tick(), gravity, hero, crowd });
        }
        Ok(())
    }
}

impl Run {
    /// Makes a server of a copy of the run as it starts, if its scenario asks for that.
    pub(super) fn go_online(&mut self) -> Result<()> {
        let scenario = &self.scenario;
        if scenario.online.is_none() {
            return Ok(());
        }
        // The server tells only of characters and gravity, so the two would part for good.
        if scenario.tilt.is_some() || scenario.pieces.iter().any(|piece| piece.mass.is_some()) || self.players.len() > 1
        {
            return Err(ScenarioError::new(
                "online",
                "cannot be used with a tilt, a mass, or a second of `characters`",
            ));
        }
        let settings = PredictionSettings { history: HISTORY * scenario.step_rate(), ..PredictionSettings::default() };
        let (server, corrections, held) = (self.clone(), Corrections::default(), Record::default());
        let (sent, updates) = (VecDeque::new(), Vec::new());
        self.online = Some(Box::new(Online { server, corrections, snapshot_bytes: 0, sent, held, updates }));
        Ok(self.world.predict(Some(self.players[0].id), 0, settings)?)
    }

    /// After the client's tick: sends its input, lets the server catch up, and takes in the updates that have arrived.
    pub(super) fn exchange(&mut self, record: Record, commands: Vec<Command>) -> Result<()> {
        let Some(mut online) = self.online.take() else { return Ok(()) };
        let outcome = self.exchange_with(&mut online, record, commands);
        self.online = Some(online);
        outcome
    }

    fn exchange_with(&mut self, online: &mut Online, record: Record, commands: Vec<Command>) -> Result<()> {
        let (now, link, dt) = (self.tick(), self.progress.knobs.link, self.dt());
        let sent = Sent { record, commands, arrives: u32::MAX, gravity: self.world.gravity() };
        online.send(sent, link.arrival(now, Direction::Up, dt));
        // After a change of the delay the server waits, or makes two ticks to the client's one.
        for _ in 0..online.sent.len().saturating_sub(link.lead(dt)).min(2) {
            online.serve(now, &link)?;
        }
        for update in online.updates.extract_if(.., |update| update.arrives <= now) {
            online.snapshot_bytes = update.hero.len();
            if let Some(metres) = self.take_update(&update)? {
                let Corrections { count, largest, .. } = online.corrections;
                online.corrections = Corrections { count: count + 1, last: metres, largest: largest.max(metres) };
            }
        }
        Ok(())
    }

    fn take_update(&mut self, update: &Update) -> Result<Option<f32>> {
        let [true_gravity, predicted] = update.gravity;
        if true_gravity != predicted && self.world.gravity() == predicted {
            self.world.set_gravity(true_gravity)?;
        }
        for (id, snapshot) in &update.crowd {
            // The crowd may have been made smaller since.
            if self.world.character(*id).is_ok() {
                self.world.follow(*id, update.tick, snapshot)?;
            }
        }
        Ok(self.world.reconcile(update.tick, &update.hero, |_, _| Ok(()))?)
    }

    pub fn online(&self) -> Option<&Online> {
        self.online.as_deref()
    }
}
