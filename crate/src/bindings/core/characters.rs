//! Adding, driving and reading characters.

use glam::Vec3;
use wasm_bindgen::prelude::wasm_bindgen;

use super::RawWorld;
use super::exchange::{Args, Reply, attempt, id_number, succeeds};
use super::gravity::{read_delta, read_gravity, reply_gravity};
use crate::{Character, CharacterId, ColliderId, Error, Input, Movement};

pub(crate) fn character_id(id: f64) -> CharacterId {
    CharacterId::from_bits(id as u64)
}

/// Checked here, so that a call that refuses it has changed nothing yet.
fn read_facing(args: &mut Args) -> Result<Option<Vec3>, Error> {
    args.vector().map(|facing| crate::error::direction("facing", facing)).transpose()
}

/// Lays what was given over `input`. `writeInput` in `web/lib/input.ts` says what each bit of the first number means.
#[inline(always)]
pub(super) fn read_input(args: &mut Args, mut input: Input) -> Input {
    let given = args.given::<1>()[0] as u32;
    let has = |bit: u32| given >> bit & 1 == 1;
    if has(0) {
        let [right, forward] = args.given();
        input.movement = Movement::Stick { right, forward };
    }
    if has(1) {
        input.movement = Movement::Velocity(args.given().into());
    }
    if has(2) {
        [input.yaw] = args.given();
    }
    if has(3) {
        [input.rise] = args.given();
    }
    if has(4) {
        input.face = args.vector();
    }
    let flag = |bit: u32, old: bool| if has(bit) { has(bit + 1) } else { old };
    (input.jump, input.jump_held, input.crouch) = (flag(5, false), flag(7, input.jump_held), flag(9, input.crouch));
    input
}

impl RawWorld {
    fn read(&self, id: f64, reply: impl FnOnce(&Character)) -> bool {
        succeeds(|| self.world.character(character_id(id)).map(reply))
    }

    #[inline(always)]
    pub(super) fn change(&mut self, id: f64, change: impl FnOnce(&mut Character) -> Result<(), Error>) -> bool {
        succeeds(|| change(self.world.character_mut(character_id(id))?))
    }
}

#[wasm_bindgen]
impl RawWorld {
    /// Adds a character with the draft's settings.
    #[wasm_bindgen(js_name = addCharacter)]
    pub fn add_character(&mut self) -> Option<f64> {
        attempt(|| {
            let mut args = Args::default();
            let (position, facing) = (args.position().unwrap_or_default(), read_facing(&mut args)?);
            let id = self.world.add_character(position, self.draft)?;
            let character = self.world.character_mut(id)?;
            if args.flag() == Some(true) {
                character.crouch();
            }
            facing.map_or(Ok(()), |facing| character.set_facing(facing)).map(|()| id.to_bits() as f64)
        })
    }

    #[wasm_bindgen(js_name = removeCharacter)]
    pub fn remove_character(&mut self, id: f64) -> bool {
        succeeds(|| self.world.remove_character(character_id(id)))
    }

    #[wasm_bindgen(js_name = characterIds)]
    pub fn character_ids(&self) -> Vec<f64> {
        self.world.characters().map(|character| character.id().to_bits() as f64).collect()
    }

    #[wasm_bindgen(js_name = stepCharacter)]
    pub fn step_character(&mut self, id: f64, dt: f32) -> bool {
        succeeds(|| self.world.step_character(character_id(id), dt))
    }

    #[wasm_bindgen(js_name = snapshotCharacter)]
    pub fn snapshot_character(&self, id: f64) -> Option<Vec<u8>> {
        attempt(|| self.world.snapshot_character(character_id(id)))
    }

    #[wasm_bindgen(js_name = restoreCharacter)]
    pub fn restore_character(&mut self, id: f64, snapshot: &[u8]) -> bool {
        succeeds(|| self.world.restore_character(character_id(id), snapshot))
    }

    #[wasm_bindgen(js_name = setInput)]
    pub fn set_input(&mut self, id: f64) -> bool {
        self.change(id, |character| character.set_input(read_input(&mut Args::default(), character.input())))
    }

    /// Without a position it stays where it is, and without a velocity it stops.
    pub fn teleport(&mut self, id: f64) -> bool {
        self.change(id, |character| {
            let mut args = Args::default();
            let position = args.position().unwrap_or(character.position());
            let (velocity, facing) = (args.vector().unwrap_or_default(), read_facing(&mut args)?);
            character.teleport(position, velocity)?;
            facing.map_or(Ok(()), |facing| character.set_facing(facing))
        })
    }

    #[wasm_bindgen(js_name = addVelocity)]
    pub fn add_velocity(&mut self, id: f64) -> bool {
        self.change(id, |character| character.add_velocity(Args::default().vector().unwrap_or(Vec3::NAN)))
    }

    #[wasm_bindgen(js_name = characterGravity)]
    pub fn character_gravity(&self, id: f64) -> bool {
        self.read(id, |character| reply_gravity(character.gravity()))
    }

    #[wasm_bindgen(js_name = setCharacterGravity)]
    pub fn set_character_gravity(&mut self, id: f64, own: bool) -> bool {
        self.change(id, |character| {
            if !own {
                return character.set_gravity(None);
            }
            let (gravity, direction) = read_gravity(character.gravity());
            let heading = character.model_rotation() * Vec3::NEG_Z;
            character.set_gravity(Some(direction.map_or(Ok(gravity), |direction| gravity.towards(direction, heading))?))
        })
    }

    #[wasm_bindgen(js_name = rotateCharacterGravity)]
    pub fn rotate_character_gravity(&mut self, id: f64) -> bool {
        self.change(id, |character| character.rotate_gravity(read_delta()))
    }

    /// Replies in the order of `STATE` in `web/lib/character.ts`.
    #[wasm_bindgen(js_name = characterState)]
    pub fn character_state(&self, id: f64) -> bool {
        self.read(id, |character| {
            Reply::default()
                .vector(character.position())
                .vector(character.velocity())
                .rotation(character.rotation())
                .rotation(character.model_rotation())
                .vector(character.up())
                .vector(character.ground_normal().unwrap_or(Vec3::NAN))
                .number(id_number(character.ground_collider().map(ColliderId::to_bits)))
                .number(u8::from(character.grounded()))
                .number(u8::from(character.crouching()))
                .number(character.height())
                .number(character.skin())
                .number(character.id().index() as f64)
                .number(character.mode() as u8)
                .vector(character.facing());
        })
    }

    /// Replies in the order that `web/lib/effort.ts` reads.
    #[wasm_bindgen(js_name = characterEffort)]
    pub fn character_effort(&self, id: f64) -> bool {
        self.read(id, |character| {
            let ([wanted, frame, gravity], settings) = (character.effort(), character.settings());
            let mut reply = Reply::default();
            reply.vector(wanted).vector(frame).vector(gravity).number(settings.radius).number(settings.mass);
            reply.number(settings.push_force).number(settings.max_slope_degrees);
            reply.number(settings.layers).number(settings.mask).number(u8::from(settings.collide_with_characters));
        })
    }

    #[wasm_bindgen(js_name = characterPose)]
    pub fn character_pose(&self, id: f64, alpha: f32) -> bool {
        self.read(id, |character| {
            Reply::default().pose(character.pose(alpha));
        })
    }

    /// Eight numbers a contact: its point, its normal, a collider and a character.
    pub fn contacts(&self, id: f64) -> Option<Vec<f64>> {
        let character = attempt(|| self.world.character(character_id(id)))?;
        let mut numbers = Vec::new();
        for contact in character.contacts() {
            numbers.extend(contact.point.to_array());
            numbers.extend(contact.normal.as_dvec3().to_array());
            numbers.push(id_number(contact.collider.map(ColliderId::to_bits)));
            numbers.push(id_number(contact.character.map(CharacterId::to_bits)));
        }
        Some(numbers)
    }
}
