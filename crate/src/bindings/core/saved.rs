//! The fields of a saved character, in the order of `web/lib/saved.ts`, which writes and reads the JSON.

use glam::{DVec3, Quat, Vec3};
use wasm_bindgen::prelude::wasm_bindgen;

use super::RawWorld;
use super::characters::{character_id, read_input};
use super::exchange::{Args, Reply, attempt, succeeds};
use crate::world::SavedCharacter;
use crate::{Gravity, Input, Movement};

#[wasm_bindgen]
impl RawWorld {
    /// What `characterState` leaves out. NaN stands for a part that it lacks.
    #[wasm_bindgen(js_name = savedCharacter)]
    pub fn saved_character(&self, id: f64) -> bool {
        succeeds(|| {
            let SavedCharacter { velocity, gravity, input, .. } =
                SavedCharacter::of(self.world.character(character_id(id))?);
            let gravity = gravity.unwrap_or(Gravity::new(Quat::NAN, f32::NAN));
            let movement = match input.movement {
                Movement::Stick { right, forward } => Vec3::new(right, forward, f32::NAN),
                Movement::Velocity(velocity) => velocity,
            };
            Reply::default()
                .vector(velocity)
                .rotation(gravity.rotation)
                .number(gravity.strength)
                .vector(movement)
                .number(input.yaw)
                .number(u8::from(input.jump_held))
                .number(u8::from(input.crouch))
                .vector(input.face.unwrap_or(Vec3::NAN))
                .number(input.rise);
            Ok(())
        })
    }

    /// Adds it with the draft's settings.
    #[wasm_bindgen(js_name = addSaved)]
    pub fn add_saved(&mut self, snapshot: &[u8]) -> Option<f64> {
        let mut args = Args::default();
        let saved = SavedCharacter {
            position: args.position().unwrap_or(DVec3::NAN),
            velocity: args.vector().unwrap_or(Vec3::NAN),
            rotation: args.rotation().unwrap_or(Quat::NAN),
            facing: args.vector().unwrap_or(Vec3::NAN),
            crouching: args.flag() == Some(true),
            gravity: args.rotation().zip(args.number()).map(|(rotation, strength)| Gravity::new(rotation, strength)),
            input: read_input(&mut args, Input::default()),
        };
        attempt(|| self.world.add_saved(&saved, self.draft, snapshot)).map(|id| id.to_bits() as f64)
    }
}
