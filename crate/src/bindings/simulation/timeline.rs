//! The simulation's recording: replaying, seeking, saving and plotting it.

use wasm_bindgen::prelude::*;

use super::{Result, Simulation};

#[wasm_bindgen]
impl Simulation {
    /// The present tick.
    #[wasm_bindgen(getter)]
    pub fn now(&self) -> u32 {
        self.session.now()
    }

    /// The last tick of the recording.
    #[wasm_bindgen(getter)]
    pub fn length(&self) -> u32 {
        self.session.length()
    }

    /// The first checkpoint so far at which a loaded recording went elsewhere.
    #[wasm_bindgen(getter, js_name = partedAt)]
    pub fn parted_at(&self) -> Option<u32> {
        self.session.parted_at()
    }

    /// Whether the run was loaded, or holds a move of the player's.
    #[wasm_bindgen(getter)]
    pub fn played(&self) -> bool {
        self.session.has_been_played()
    }

    /// Works on the new and the old path for at most `max_steps` steps each. False until both reach the run's end.
    #[wasm_bindgen(js_name = tracePaths)]
    pub fn trace_paths(&mut self, max_steps: u32) -> Result<bool> {
        self.session.trace_paths(self.trail, max_steps)
    }

    /// x, y and z of each corner of a path that is drawn: 0 is the new one, and 1 the old.
    #[wasm_bindgen(js_name = drawnPath)]
    pub fn drawn_path(&self, slot: usize) -> Vec<f64> {
        self.session.paths(self.trail).get(slot).into_iter().flatten().flat_map(|point| point.to_array()).collect()
    }

    /// Runs one recorded tick. False at the end.
    pub fn replay(&mut self) -> Result<bool> {
        self.unfocus();
        let stepped = self.session.replay()?;
        self.viewpoint.follow(self.session.last_record().filter(|_| stepped));
        Ok(stepped)
    }

    /// Goes towards a tick for at most `max_steps` steps. False until it has arrived.
    pub fn seek(&mut self, tick: f64, max_steps: f64) -> Result<bool> {
        let arrived = self.session.seek_for(tick as u32, max_steps as u32)?;
        self.viewpoint.jump_to(self.session.last_record())?;
        self.frame(0.0, 1.0)?;
        Ok(arrived)
    }

    /// The recording, already compressed.
    pub fn recording(&self) -> Result<Vec<u8>> {
        self.session.recording()
    }

    /// Goes to tick 0 of a recording that was made in this scenario.
    #[wasm_bindgen(js_name = loadRecording)]
    pub fn load_recording(&mut self, bytes: &[u8]) -> Result<()> {
        self.session.load_recording(bytes)?;
        self.viewpoint.rejoin();
        self.frame(0.0, 1.0)
    }

    /// Four columns of equal length, at most `points`: seconds, speed, height, and ground (0 air, 1 steep, 2 grounded).
    pub fn plot(&self, from: f64, to: f64, points: usize) -> Vec<f32> {
        self.session.plot(from as u32, to as u32, points)
    }

    /// x, y and z of the first character's feet at every `stride` ticks, as far as they have been run.
    pub fn path(&self, from: f64, to: f64, stride: usize) -> Vec<f32> {
        let feet = self.session.path(from as u32, to as u32).step_by(stride.max(1));
        feet.flat_map(|position| position.as_vec3().to_array()).collect()
    }
}
