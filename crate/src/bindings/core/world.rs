//! The world itself: making it, stepping it, the bulk calls and rollback.

use wasm_bindgen::prelude::wasm_bindgen;

use super::exchange::{attempt, succeeds};
use crate::{Settings, Target, World};

#[wasm_bindgen]
#[derive(Default)]
pub struct RawWorld {
    pub(crate) world: World,
    /// Settings being put together for `addCharacter` or `configureCharacter`.
    pub(super) draft: Settings,
    /// What the next query or `setVelocities` may leave out. The call says how many of them count.
    pub(super) exclusions: Vec<Target>,
    /// JavaScript keeps views of these two, so they move only when it asks for another length.
    velocities: Vec<f32>,
    positions: Vec<f64>,
}

#[wasm_bindgen]
impl RawWorld {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn step(&mut self, dt: f32) -> bool {
        succeeds(|| self.world.step(dt))
    }

    #[wasm_bindgen(js_name = setStepRate)]
    pub fn set_step_rate(&mut self, rate: f32) -> bool {
        succeeds(|| self.world.set_step_rate(rate))
    }

    /// How many steps are due, or -1 on failure. JavaScript runs them one by one, so that it can call back between.
    #[wasm_bindgen(js_name = planAdvance)]
    pub fn plan_advance(&mut self, elapsed: f32) -> i32 {
        attempt(|| self.world.plan_advance(elapsed)).map_or(-1, |steps| steps as i32)
    }

    #[wasm_bindgen(js_name = advanceStep)]
    pub fn advance_step(&mut self, steps_left: u32) {
        self.world.advance_step(steps_left);
    }

    pub fn alpha(&self) -> f32 {
        self.world.alpha()
    }

    pub fn slots(&self) -> usize {
        self.world.slots()
    }

    /// The address at which JavaScript writes `length` numbers for `setVelocities`.
    #[wasm_bindgen(js_name = velocitiesAddress)]
    pub fn velocities_address(&mut self, length: usize) -> usize {
        self.velocities.resize(length, 0.0);
        self.velocities.as_mut_ptr() as usize
    }

    #[wasm_bindgen(js_name = setVelocities)]
    pub fn set_velocities(&mut self, excluded: usize) -> bool {
        let character = |target: &Target| if let Target::Character(id) = *target { Some(id) } else { None };
        let exclude: Vec<_> = self.exclusions.iter().take(excluded).filter_map(character).collect();
        succeeds(|| self.world.set_velocities_except(&self.velocities, &exclude))
    }

    /// Gathers every position and returns how many numbers that is, or -1 on failure.
    #[wasm_bindgen(js_name = gatherPositions)]
    pub fn gather_positions(&mut self) -> i32 {
        self.positions.resize(3 * self.world.slots(), 0.0);
        attempt(|| self.world.positions(&mut self.positions)).map_or(-1, |()| self.positions.len() as i32)
    }

    #[wasm_bindgen(js_name = positionsAddress)]
    pub fn positions_address(&self) -> usize {
        self.positions.as_ptr() as usize
    }

    pub fn snapshot(&self, with_meshes: bool) -> Vec<u8> {
        if with_meshes { self.world.snapshot_with_meshes() } else { self.world.snapshot() }
    }

    pub fn restore(&mut self, snapshot: &[u8], strict: bool) -> bool {
        succeeds(|| if strict { self.world.restore(snapshot) } else { self.world.restore_non_strict(snapshot) })
    }

    pub fn hash(&self) -> u64 {
        self.world.hash()
    }
}
