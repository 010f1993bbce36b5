//! The controllers behind one interface, and the character that they all play.

mod box3d;
mod rapier;
mod surefoot;

use ::surefoot::Settings;
use ::surefoot::glam::Vec3;

use crate::level::Solid;

pub const DT: f32 = 1.0 / 60.0;
pub const RADIUS: f32 = 0.3;
pub const HEIGHT: f32 = 1.8;
pub const MAX_SLOPE_DEGREES: f32 = 45.0;
const STEP_HEIGHT: f32 = 0.35;
const SNAP_DISTANCE: f32 = 0.3;
const JUMP_SPEED: f32 = 5.0;
const GRAVITY: f32 = 9.81;

/// One character's input for one tick.
#[derive(Clone, Copy, Default)]
pub struct Press {
    pub velocity: Vec3,
    pub jump: bool,
}

pub trait Controller {
    /// Gives each character its input, steps them all, and reads back their feet. This is what is timed.
    fn step(&mut self, presses: &[Press], feet: &mut [Vec3]);
    fn teleport(&mut self, character: usize, feet: Vec3);
}

#[derive(Clone, Copy)]
pub struct Contestant {
    pub name: &'static str,
    /// Builds the level, with a character at each place.
    pub create: fn(&[Solid], &[Vec3]) -> Box<dyn Controller>,
}

/// The others' times are given over the first's.
pub const CONTESTANTS: [Contestant; 5] = [
    Contestant { name: "surefoot", create: |level, places| surefoot::create(level, places, surefoot::as_peers()) },
    Contestant { name: "defaults", create: |level, places| surefoot::create(level, places, Settings::default()) },
    Contestant { name: "box3d", create: |level, places| box3d::create(level, places, box3d::Exit::AsSample) },
    Contestant { name: "box3d-early", create: |level, places| box3d::create(level, places, box3d::Exit::Early) },
    Contestant { name: "rapier", create: rapier::create },
];
