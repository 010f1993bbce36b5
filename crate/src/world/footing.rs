//! The footings of a world's characters.

use crate::character::Character;
use crate::scene::Scene;
use crate::slots::Slots;

#[derive(Clone, Default)]
pub(super) struct Footings;

impl Footings {
    pub fn step(&mut self, _scene: &Scene, _characters: &Slots<Character>, _dt: f32) {}
}
