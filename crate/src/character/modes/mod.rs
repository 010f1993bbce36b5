//! Movement modes, a file each.
//!
//! A mode knows policy and no geometry. It owns its state, says how it wants to move, asks the mover, and returns the
//! mode that follows. `docs/architecture.md` says how to add one.

mod air;
mod skate;
mod walk;

use glam::Vec3;

pub(super) use self::air::{Air, CEILING, Departure, land};
use self::skate::{Skate, Skating};
use self::walk::Walk;
pub(super) use self::walk::Walking;
use super::body::{Body, Velocity};
use super::settings::{Locomotion, Settings};
use super::step::{Context, Motion};
use super::support::Support;
use crate::codec::{Codec, DAMAGED, Reader, Writer};
use crate::error::Result;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Mode {
    Walk(Walk),
    Air(Air),
    Skate(Skate),
}

impl Mode {
    /// What it stands on, in a mode that does.
    #[inline(always)]
    pub fn support(&self) -> Option<&Support> {
        match self {
            Self::Walk(Walk { support }) | Self::Skate(Skate { support }) => Some(support),
            Self::Air(_) => None,
        }
    }

    pub fn support_mut(&mut self) -> Option<&mut Support> {
        match self {
            Self::Walk(Walk { support }) | Self::Skate(Skate { support }) => Some(support),
            Self::Air(_) => None,
        }
    }

    /// Moves for one step with the `sweep` mover, and gives the mode that follows.
    #[inline]
    pub(super) fn step(self, body: &mut Body, motion: &mut Motion, cx: &mut Context, separation: Vec3) -> Self {
        match self {
            Self::Walk(walk) => walk.step(body, motion, cx, separation),
            Self::Air(air) => air.step(body, motion, cx, separation),
            Self::Skate(skate) => skate.step(body, motion, cx, separation),
        }
    }

    /// What a step does to the velocity, for the movers that move the capsule by a recipe of their own.
    pub(super) fn integrate(self, body: &mut Body, motion: &mut Motion, cx: &mut Context) -> Self {
        match self {
            Self::Walk(walk) => walk.integrate(body, motion.mover.up, cx),
            Self::Air(air) => air.integrate(cx),
            Self::Skate(skate) => skate.integrate(body, motion, cx),
        }
    }
}

/// How a mode on the ground handles. It shows in the air too, where a walker steers and a skater cannot.
pub(super) trait Gait {
    /// Its mode on this ground.
    fn mode(&self, support: Support) -> Mode;

    /// The speed that a stick of length 1 asks for.
    fn stick_speed(&self, settings: &Settings, crouching: bool) -> f32;

    /// Changes the velocity for one step of input. Without `support` the character is in the air.
    fn steer(&self, velocity: &mut Velocity, support: Option<&Support>, wanted: Vec3, up: Vec3, cx: &Context);

    /// The velocity that the model turns to face.
    fn heading(&self, body: &Body, grounded: bool, wanted: Vec3) -> Vec3;

    /// Adds a jump from ground with this normal.
    fn jump(&self, velocity: &mut Velocity, normal: Vec3, up: Vec3, settings: &Settings);

    /// Whether the ground itself decides when the character leaves it, whichever way its velocity points.
    fn follows_curve(&self, support: &Support) -> bool;

    /// Hands the velocity over to the air. `along_ground` is the steered velocity as the ground tilted it.
    fn leave_ground(&self, velocity: &mut Velocity, along_ground: Vec3);

    /// Takes the velocity over from the air, on ground with this normal. It is already relative to that ground.
    fn land(&self, velocity: &mut Velocity, normal: Vec3, up: Vec3, cx: &Context);

    /// The same on an aligning surface, which was met at `relative` while steering at `steered`. Gives the steered
    /// and the carried velocity.
    fn land_aligned(&self, steered: Vec3, relative: Vec3, normal: Vec3) -> (Vec3, Vec3);
}

/// The one place where the `locomotion` setting is read.
#[inline(always)]
pub(super) fn gait(settings: &Settings) -> &'static dyn Gait {
    match settings.locomotion {
        Locomotion::Walk => &Walking,
        Locomotion::Skate => &Skating,
    }
}

impl Codec for Mode {
    fn write(&self, writer: &mut Writer) {
        match self {
            Self::Walk(walk) => writer.put_variant(0, walk),
            Self::Air(air) => writer.put_variant(1, air),
            Self::Skate(skate) => writer.put_variant(2, skate),
        }
    }

    fn read(reader: &mut Reader) -> Result<Self> {
        match reader.get::<u8>()? {
            0 => reader.get().map(Self::Walk),
            1 => reader.get().map(Self::Air),
            2 => reader.get().map(Self::Skate),
            _ => Err(DAMAGED),
        }
    }
}
