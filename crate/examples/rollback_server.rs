//! A headless game server with rollback. It steps on with its best guess at each player's input, and when the real
//! input arrives late and differs, it restores the snapshot of that tick and plays forward again.
//!
//! `cargo run --example rollback_server`. Add `--features deterministic` when other machines must get the same bits.

use std::collections::{BTreeMap, VecDeque};

use surefoot::{CharacterId, Collider, Error, Input, Settings, Shape, World};

const DT: f32 = 1.0 / 60.0;
const TICKS: u32 = 600;
/// How many ticks late each player's packets arrive.
const LAG: [u32; 3] = [0, 4, 9];
/// Snapshots kept. Input older than this is applied from the oldest one.
const HISTORY: usize = 16;

/// Level data is not in a snapshot, so every machine builds it the same way.
fn build_game() -> Result<(World, Vec<CharacterId>), Error> {
    let mut world = World::default();
    world.add_collider(Collider::new(Shape::cuboid([50.0, 0.5, 50.0])?))?;
    for stair in 1..8 {
        let half = 9.0 - stair as f32 * 0.5;
        world.add_collider(Collider::new(Shape::cuboid([half, 0.5 + stair as f32 * 0.2, half])?))?;
    }
    let players = (0..LAG.len()).map(|player| world.add_character([player as f64, 0.5, 10.0], Settings::default()));
    let players = players.collect::<Result<_, _>>()?;
    Ok((world, players))
}

/// What a player sends at a tick: a packet only when its input changes.
fn packet(player: usize, tick: u32) -> Option<Input> {
    let change = tick + 7 * player as u32;
    change.is_multiple_of(40).then(|| {
        let mut input = Input::stick(0.0, 1.0, (tick / 80) as f32 * (player as f32 - 0.8));
        input.jump = change.is_multiple_of(120);
        input
    })
}

struct Server {
    world: World,
    players: Vec<CharacterId>,
    tick: u32,
    /// The state at the start of each recent tick, oldest first.
    snapshots: VecDeque<Vec<u8>>,
    inputs: BTreeMap<(u32, usize), Input>,
    replayed: u32,
}

impl Server {
    fn new() -> Result<Self, Error> {
        let (world, players) = build_game()?;
        Ok(Self { world, players, tick: 0, snapshots: VecDeque::new(), inputs: BTreeMap::new(), replayed: 0 })
    }

    /// A character keeps its input until it is set again, which is also the best guess at a packet that is missing.
    fn step(&mut self) -> Result<(), Error> {
        if self.snapshots.len() == HISTORY {
            self.snapshots.pop_front();
        }
        self.snapshots.push_back(self.world.snapshot());
        for (&(_, player), &input) in self.inputs.range((self.tick, 0)..(self.tick + 1, 0)) {
            self.world.character_mut(self.players[player])?.set_input(input)?;
        }
        self.tick += 1;
        self.world.step(DT)
    }

    fn receive(&mut self, player: usize, sent_at: u32, input: Input) -> Result<(), Error> {
        let oldest = self.tick - self.snapshots.len() as u32;
        let (from, now) = (sent_at.max(oldest), self.tick);
        self.inputs = self.inputs.split_off(&(oldest, 0));
        self.inputs.insert((from, player), input);
        if from < now {
            self.world.restore(&self.snapshots[(from - oldest) as usize])?;
            self.snapshots.truncate((from - oldest) as usize);
            self.tick = from;
            (from..now).try_for_each(|_| self.step())?;
            self.replayed += now - from;
        }
        Ok(())
    }
}

/// Plays the match with these lags, and goes on until the last packet is in.
fn play(lag: [u32; 3]) -> Result<Server, Error> {
    let mut server = Server::new()?;
    for now in 0..TICKS + HISTORY as u32 {
        for (player, lag) in lag.into_iter().enumerate() {
            let Some(sent_at) = now.checked_sub(lag).filter(|&tick| tick < TICKS) else { continue };
            if let Some(input) = packet(player, sent_at) {
                server.receive(player, sent_at, input)?;
            }
        }
        server.step()?;
    }
    Ok(server)
}

fn main() -> Result<(), Error> {
    let (lagged, prompt) = (play(LAG)?, play([0; 3])?);
    println!("with lag:    hash {:016x}, after replaying {} ticks", lagged.world.hash(), lagged.replayed);
    println!("without lag: hash {:016x}", prompt.world.hash());
    println!("a snapshot is {} bytes", lagged.world.snapshot().len());
    assert_eq!(lagged.world.hash(), prompt.world.hash(), "late input must lead to the same state");
    Ok(())
}
