//! The model, which follows the body and never moves it.

use glam::Vec3;

use super::settings::{Locomotion, Settings};
use super::state::{Derived, State};
use crate::math::{Measure, flatten};

impl State {
    /// Yaws the model towards where the character is going, and lets it catch up after a step.
    #[inline(always)]
    pub(super) fn turn_model(&mut self, wanted: Vec3, settings: &Settings, derived: &Derived) {
        /// Slower than this, in m/s, is no direction to face.
        const CREEPING: f32 = 0.02;
        if self.stance.rise != 0.0 {
            let rise = self.stance.rise * (1.0 - derived.step_smoothing);
            self.stance.rise = if rise.abs() < 1e-4 { 0.0 } else { rise };
        }
        let coasting = settings.locomotion == Locomotion::Skate;
        let way = if coasting {
            self.steered + self.carried
        } else if self.steered.length_squared() >= CREEPING * CREEPING {
            self.steered
        } else {
            wanted
        };
        let way = flatten(if coasting && self.ground.is_none() { flatten(way, self.up) } else { way }, self.axis);
        let (facing, speed_squared) = (self.stance.facing, way.length_squared());
        if speed_squared < CREEPING * CREEPING {
            return;
        }
        let mut way = way / speed_squared.sqrt();
        if way.dot(facing) < 0.0 && derived.model_turn < 1.0 {
            // Blending towards the opposite way would stall, so the first part of such a turn aims sideways.
            let side = self.axis.cross(facing);
            way = side * if side.dot(way) < 0.0 { -2.0 } else { 2.0 };
        }
        self.stance.facing = (facing + (way - facing) * derived.model_turn).unit().unwrap_or(facing);
    }
}
