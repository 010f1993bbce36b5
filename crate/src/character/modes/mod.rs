//! Movement modes, a file each.
//!
//! A mode knows policy and no geometry. It owns its state, says how it wants to move, asks the mover, and returns the
//! mode that follows. `docs/architecture.md` says how to add one.

mod air;
mod climb;
mod dash;
mod entry;
mod fly;
mod grip;
mod hang;
mod kind;
mod landing;
mod mantle;
mod manual;
mod skate;
mod swim;
mod walk;
mod wall;

use glam::Vec3;

pub(super) use self::air::{Air, Departure};
use self::climb::Climb;
pub(super) use self::dash::Dash;
pub(super) use self::entry::enter;
pub(super) use self::hang::HANDS;
use self::hang::Hang;
pub(super) use self::kind::History;
pub use self::kind::MovementMode;
pub(super) use self::landing::land;
use self::mantle::Mantle;
use self::manual::Manual;
use self::skate::{Skate, Skating};
use self::swim::Swim;
pub(super) use self::swim::is_chest_deep;
pub(super) use self::walk::{Walk, Walking};
use self::wall::Wall;
pub(super) use self::wall::jump_off_any;
use super::body::{Body, Velocity};
use super::settings::{Locomotion, Settings};
use super::step::{Context, Motion};
use super::support::Support;
use crate::codec::{Codec, Reader, Writer};
use crate::math::flatten;
use crate::mover::ground::Ground;
use crate::slots::ColliderId;

/// Its tag is a plain byte, in the order of [`MovementMode`], since every step asks for that.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(crate) enum Mode {
    Walk(Walk),
    Air(Air),
    Skate(Skate),
    Fly,
    Manual(Manual),
    Swim(Swim),
    Climb(Climb),
    Hang(Hang),
    Mantle(Mantle),
    Wall(Wall),
    Dash(Dash),
}

impl Mode {
    /// The mode that the `locomotion` setting asks for, with or without ground, at the velocity that the body has.
    pub(super) fn free(support: Option<Support>, body: &mut Body, settings: &Settings) -> Self {
        let (velocity, up) = (&mut body.velocity, body.gravity.up);
        match (settings.locomotion, support) {
            (Locomotion::Manual, _) => Self::Manual(Manual { support }),
            (Locomotion::Fly, _) => {
                let steered = velocity.own() + velocity.platform + velocity.belt;
                *velocity = Velocity { steered, ..Velocity::default() };
                Self::Fly
            }
            (_, Some(support)) => gait(settings).mode(support),
            (_, None) => {
                let level = flatten(velocity.steered, up);
                velocity.carried += std::mem::replace(&mut velocity.steered, level) - level;
                velocity.carried += std::mem::take(&mut velocity.belt);
                Self::Air(Air::default())
            }
        }
    }

    #[inline(always)]
    pub fn kind(&self) -> MovementMode {
        match self {
            Self::Walk(_) => MovementMode::Walk,
            Self::Air(_) => MovementMode::Air,
            Self::Skate(_) => MovementMode::Skate,
            Self::Fly => MovementMode::Fly,
            Self::Manual(_) => MovementMode::Manual,
            Self::Swim(_) => MovementMode::Swim,
            Self::Climb(_) => MovementMode::Climb,
            Self::Hang(_) => MovementMode::Hang,
            Self::Mantle(_) => MovementMode::Mantle,
            Self::Wall(_) => MovementMode::Wall,
            Self::Dash(_) => MovementMode::Dash,
        }
    }

    /// What it stands on, in a mode that does.
    #[inline(always)]
    pub fn support(&self) -> Option<&Support> {
        match self {
            Self::Walk(Walk { support }) | Self::Skate(Skate { support }) => Some(support),
            Self::Manual(Manual { support }) | Self::Dash(Dash { support, .. }) => support.as_ref(),
            _ => None,
        }
    }

    pub fn support_mut(&mut self) -> Option<&mut Support> {
        match self {
            Self::Walk(Walk { support }) | Self::Skate(Skate { support }) => Some(support),
            Self::Manual(Manual { support }) | Self::Dash(Dash { support, .. }) => support.as_mut(),
            _ => None,
        }
    }

    /// For a mode that goes on with ground or without.
    pub(super) fn drop_support(&mut self) {
        if let Self::Manual(Manual { support }) | Self::Dash(Dash { support, .. }) = self {
            *support = None;
        }
    }

    /// The state of its fall, in a mode that gravity moves.
    pub(super) fn air_mut(&mut self) -> Option<&mut Air> {
        match self {
            Self::Air(air) | Self::Wall(Wall { air, .. }) => Some(air),
            _ => None,
        }
    }

    fn is_airborne(&self) -> bool {
        matches!(self, Self::Air(_) | Self::Wall(_))
    }

    /// The collider that carries it: what it stands on, holds on to or swims in.
    pub(super) fn carrier_mut(&mut self) -> Option<&mut ColliderId> {
        match self {
            Self::Climb(Climb { grip, .. }) | Self::Hang(Hang { grip }) => Some(&mut grip.collider),
            Self::Mantle(Mantle { collider, .. }) | Self::Wall(Wall { collider, .. }) => Some(collider),
            Self::Swim(Swim { water }) => Some(water),
            _ => self.support_mut()?.collider.as_mut(),
        }
    }

    /// The way out from the wall that it is on, which the model faces whatever the input.
    pub(super) fn wall(&self) -> Option<Vec3> {
        match self {
            Self::Climb(Climb { grip, .. }) | Self::Hang(Hang { grip }) => Some(grip.out),
            Self::Mantle(Mantle { out, .. }) | Self::Wall(Wall { out, .. }) => Some(*out),
            _ => None,
        }
    }

    /// Whether the input may crouch it. Elsewhere that button lets go, or is the game's to dive with.
    #[inline]
    pub(super) fn can_crouch(&self) -> bool {
        !matches!(self, Self::Swim(_) | Self::Climb(_) | Self::Hang(_))
    }

    /// Whether a step could have made it.
    pub(super) fn is_sound(&self) -> bool {
        match self {
            Self::Air(air) => air.is_sound(),
            Self::Wall(wall) => wall.air.is_sound() && wall.out.is_normalized(),
            Self::Climb(Climb { grip, .. }) | Self::Hang(Hang { grip }) => grip.is_sound(),
            Self::Mantle(mantle) => mantle.is_sound(),
            Self::Dash(dash) => dash.is_sound(),
            _ => true,
        }
    }

    /// Moves for one step with the `sweep` mover, and changes to the mode that follows. A basic mode has been steered.
    #[inline(always)]
    pub(super) fn step(&mut self, body: &mut Body, motion: &mut Motion, cx: &mut Context, separation: Vec3) {
        *self = match self {
            // Most steps are a walk or a flight that goes on, so those are made in place.
            Self::Walk(walk) => match walk.step(body, motion, cx, separation) {
                Some(departure) => Self::Air(self.into_air(departure, body, motion, cx)),
                None => return,
            },
            Self::Air(air) => match air.fall(cx.settings.terminal_speed, body, motion, cx, separation) {
                Some(next) => next,
                None => return,
            },
            Self::Skate(skate) => skate.step(body, motion, cx, separation),
            Self::Fly => fly::step(body, motion, cx, separation),
            Self::Manual(manual) => manual.step(body, motion, cx, separation),
            Self::Swim(swim) => swim.step(body, motion, cx, separation),
            Self::Climb(climb) => climb.step(body, motion, cx),
            Self::Hang(hang) => hang.step(body, motion, cx),
            Self::Mantle(mantle) => mantle.step(body, motion, cx),
            Self::Wall(wall) => wall.step(body, motion, cx, separation),
            Self::Dash(dash) => dash.step(body, motion, cx, separation),
        };
    }

    /// What a step does to the velocity, for the movers that move the capsule by a recipe of their own.
    pub(super) fn integrate(self, body: &mut Body, motion: &mut Motion, cx: &mut Context) -> Self {
        match self {
            Self::Walk(walk) => walk.integrate(body, motion.mover.up, cx),
            Self::Air(air) => air.integrate(cx),
            Self::Skate(skate) => skate.integrate(body, motion, cx),
            // The other modes always move with `sweep`.
            _ => self,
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

    /// Takes the velocity over from the air, on this ground. It is already relative to that ground.
    fn land(&self, velocity: &mut Velocity, ground: &Ground, up: Vec3, cx: &Context);

    /// The same on an aligning surface, which was met at `relative` while steering at `steered`. Gives the steered
    /// and the carried velocity.
    fn land_aligned(&self, steered: Vec3, relative: Vec3, normal: Vec3) -> (Vec3, Vec3);
}

#[inline(always)]
pub(super) fn gait(settings: &Settings) -> &'static dyn Gait {
    match settings.locomotion {
        Locomotion::Skate => &Skating,
        _ => &Walking,
    }
}

impl Codec for Mode {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.kind());
        match self {
            Self::Walk(walk) => writer.put(walk),
            Self::Air(air) => writer.put(air),
            Self::Skate(skate) => writer.put(skate),
            Self::Manual(manual) => writer.put(manual),
            Self::Swim(swim) => writer.put(swim),
            Self::Climb(climb) => writer.put(climb),
            Self::Hang(hang) => writer.put(hang),
            Self::Mantle(mantle) => writer.put(mantle),
            Self::Wall(wall) => writer.put(wall),
            Self::Dash(dash) => writer.put(dash),
            Self::Fly => {}
        }
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        match reader.decode()? {
            MovementMode::Walk => reader.decode().map(Self::Walk),
            MovementMode::Air => reader.decode().map(Self::Air),
            MovementMode::Skate => reader.decode().map(Self::Skate),
            MovementMode::Manual => reader.decode().map(Self::Manual),
            MovementMode::Swim => reader.decode().map(Self::Swim),
            MovementMode::Climb => reader.decode().map(Self::Climb),
            MovementMode::Hang => reader.decode().map(Self::Hang),
            MovementMode::Mantle => reader.decode().map(Self::Mantle),
            MovementMode::Wall => reader.decode().map(Self::Wall),
            MovementMode::Dash => reader.decode().map(Self::Dash),
            MovementMode::Fly => Some(Self::Fly),
        }
    }
}
