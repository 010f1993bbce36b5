//! Times the contestants on one level, in turns.

use cpu_time::ThreadTime;
use fastrand::Rng;
use surefoot::glam::Vec3;

use crate::Options;
use crate::controllers::{Contestant, Controller, Press};
use crate::judge::Judge;
use crate::level::Solid;
use crate::player::Player;
use crate::work::Work;

/// Ticks in a turn. Their input is planned before it, and their work is judged after it.
const TURN: usize = 10;
/// The first second is not counted: characters drop to the ground, and buffers grow.
const WARM_UP_TURNS: usize = 6;

pub struct Outcome {
    /// Of each tick, divided by the number of characters.
    pub microseconds: Vec<f64>,
    pub work: Work,
}

struct Crowd {
    controller: Box<dyn Controller>,
    players: Vec<Player>,
    feet: Vec<Vec3>,
    outcome: Outcome,
}

impl Crowd {
    fn new(contestant: &Contestant, level: &[Solid], places: &[Vec3], seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        Self {
            controller: (contestant.create)(level, places),
            players: places.iter().map(|&home| Player::new(home, rng.fork())).collect(),
            feet: places.to_vec(),
            outcome: Outcome { microseconds: Vec::new(), work: Work::default() },
        }
    }

    fn take_turn(&mut self, judge: &Judge) {
        for (n, (player, feet)) in self.players.iter_mut().zip(&mut self.feet).enumerate() {
            if judge.has_fallen_out(*feet) {
                *feet = player.home;
                self.controller.teleport(n, player.home);
                self.outcome.work.falls += 1;
            }
            player.look_around(*feet, judge);
        }
        let plan: [Vec<Press>; TURN] = std::array::from_fn(|_| self.players.iter_mut().map(Player::press).collect());
        let mut trail = vec![self.feet.clone(); TURN];
        for (presses, feet) in plan.iter().zip(&mut trail) {
            let start = ThreadTime::now();
            self.controller.step(presses, feet);
            self.outcome.microseconds.push(start.elapsed().as_secs_f64() * 1e6 / feet.len() as f64);
        }
        for (presses, feet) in plan.iter().zip(trail) {
            self.outcome.work.record(presses, &self.feet, &feet, judge);
            self.feet = feet;
        }
    }
}

/// A different contestant goes first in each round.
fn play(level: &[Solid], judge: &Judge, places: &[Vec3], options: &Options) -> Vec<Outcome> {
    let mut crowds: Vec<_> = options.contestants.iter().map(|it| Crowd::new(it, level, places, options.seed)).collect();
    let count = crowds.len();
    for round in 0..WARM_UP_TURNS + options.ticks.div_ceil(TURN) {
        for turn in 0..count {
            crowds[(round + turn) % count].take_turn(judge);
        }
    }
    for crowd in &mut crowds {
        crowd.outcome.microseconds.drain(..WARM_UP_TURNS * TURN);
    }
    crowds.into_iter().map(|crowd| crowd.outcome).collect()
}

/// Every repeat does the same work, so a tick's least time is its cost without what else the machine was doing.
pub fn race(level: &[Solid], judge: &Judge, options: &Options) -> Result<Vec<Outcome>, String> {
    let places = judge.places(options.characters, options.seed)?;
    let mut best = play(level, judge, &places, options);
    for _ in 1..options.repeats {
        for (best, again) in best.iter_mut().zip(play(level, judge, &places, options)) {
            for (least, time) in best.microseconds.iter_mut().zip(again.microseconds) {
                *least = least.min(time);
            }
        }
    }
    Ok(best)
}
