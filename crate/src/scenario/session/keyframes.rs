//! Keyframes to seek from. When they outgrow their budget every other one is dropped, so memory stays bounded.

use crate::scenario::run::{Keyframe, Run};

const BUDGET_BYTES: usize = 32 << 20;
/// Ticks between keyframes until they are first thinned.
const FIRST_INTERVAL: u32 = 60;

pub(super) struct Keyframes {
    /// In order, and never without that of tick 0.
    frames: Vec<Keyframe>,
    interval: u32,
    bytes: usize,
    budget: usize,
}

impl Keyframes {
    pub fn new(start: &Run) -> Self {
        let first = start.save();
        Self { bytes: first.bytes(), frames: vec![first], interval: FIRST_INTERVAL, budget: BUDGET_BYTES }
    }

    /// Keeps this moment if one is due.
    pub fn offer(&mut self, run: &Run) {
        if !run.tick().is_multiple_of(self.interval) || self.before(u32::MAX).progress().tick >= run.tick() {
            return;
        }
        let frame = run.save();
        self.bytes += frame.bytes();
        self.frames.push(frame);
        while self.bytes > self.budget && self.frames.len() > 2 {
            self.interval *= 2;
            let interval = self.interval;
            self.keep(&|tick| tick.is_multiple_of(interval));
        }
    }

    /// The last one before a tick, or the first. A step then leads to the tick, and leaves its contacts and trace.
    pub fn before(&self, tick: u32) -> &Keyframe {
        &self.frames[self.frames.partition_point(|frame| frame.progress().tick < tick).saturating_sub(1)]
    }

    pub fn forget_after(&mut self, last: u32) {
        self.keep(&|tick| tick <= last);
        if self.bytes < self.budget / 4 {
            self.interval = FIRST_INTERVAL;
        }
    }

    fn keep(&mut self, wanted: &dyn Fn(u32) -> bool) {
        self.frames.retain(|frame| wanted(frame.progress().tick));
        self.bytes = self.frames.iter().map(Keyframe::bytes).sum();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::{controls::Record, format::Scenario, piece_shapes::Meshes};

    #[test]
    fn keyframes_stay_within_their_budget_and_evenly_spread() {
        let mut run = Run::new(Scenario::parse(r#"{"version":1}"#).unwrap(), &Meshes::default()).unwrap();
        let mut keyframes = Keyframes::new(&run);
        keyframes.budget = 20 * keyframes.bytes;
        for _ in 0..20_000 {
            run.step(Record::default(), [].iter()).unwrap();
            keyframes.offer(&run);
            assert!(keyframes.bytes <= keyframes.budget);
        }
        // At least half of the budget is in use, so no gap is more than a tenth of the run.
        assert!((1..=20_000).all(|tick| tick - keyframes.before(tick).progress().tick <= 2_000));
    }
}
