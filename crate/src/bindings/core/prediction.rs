//! A client's prediction. JavaScript replays the ticks one by one, so that it can call back between.

use wasm_bindgen::prelude::wasm_bindgen;

use super::RawWorld;
use super::characters::character_id;
use super::exchange::{Args, succeeds, update};
use crate::PredictionSettings;

#[wasm_bindgen]
impl RawWorld {
    pub fn predict(&mut self, hero: Option<f64>, tick: u32) -> bool {
        let (mut args, mut settings) = (Args::default(), PredictionSettings::default());
        update(&mut settings.history, args.bits());
        update(&mut settings.blend_time, args.number());
        update(&mut settings.max_blend, args.number());
        succeeds(|| self.world.predict(hero.map(character_id), tick, settings))
    }

    #[wasm_bindgen(js_name = predictedTick)]
    pub fn predicted_tick(&self) -> u32 {
        self.world.predicted_tick().unwrap_or_default()
    }

    #[wasm_bindgen(js_name = beginReconcile)]
    pub fn begin_reconcile(&mut self, tick: u32, snapshot: &[u8]) -> bool {
        succeeds(|| self.world.begin_reconcile(tick, snapshot))
    }

    /// The next tick to replay, or 0, which no step leads to.
    #[wasm_bindgen(js_name = nextReplayed)]
    pub fn next_replayed(&mut self) -> u32 {
        self.world.next_replayed().map_or(0, |(_, tick)| tick)
    }

    #[wasm_bindgen(js_name = replayTick)]
    pub fn replay_tick(&mut self) {
        self.world.replay_tick();
    }

    /// The size of the correction, or -1 if there was none.
    #[wasm_bindgen(js_name = endReconcile)]
    pub fn end_reconcile(&mut self) -> f32 {
        self.world.end_reconcile().unwrap_or(-1.0)
    }

    pub fn follow(&mut self, id: f64, tick: u32, snapshot: &[u8]) -> bool {
        succeeds(|| self.world.follow(character_id(id), tick, snapshot))
    }
}
