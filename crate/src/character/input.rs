//! What a player or a program asks of a character.

use glam::Vec3;

use crate::codec::{Codec, Reader, Writer, fields};
use crate::error::{self, Result, require};

/// The longest stick that counts.
pub(super) const MAX_STICK: f32 = 4.0;

/// Where a character should go.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Movement {
    /// A stick, turned by the input's yaw and the body's frame. Length 1 asks for the `speed` setting, and a longer
    /// one runs faster, up to length 4.
    Stick {
        /// To the right of the view.
        right: f32,
        /// Away from the camera.
        forward: f32,
    },
    /// A velocity in world space. Its part along up is dropped, except in flight and in water.
    Velocity(Vec3),
}

/// A character's input, which is kept until it is set again.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// Where to go.
    pub movement: Movement,
    /// The view's turn about the body's up, in radians. At 0, forward is the body's -z.
    pub yaw: f32,
    /// True asks for one jump, which waits until it is made or the jump buffer runs out. False does not cancel it.
    pub jump: bool,
    /// False cuts a rising jump short.
    pub jump_held: bool,
    /// Crouches. The character stands up again where there is headroom.
    pub crouch: bool,
    /// A direction in the world for the model to turn to. With `None` it faces the way that it moves.
    pub face: Option<Vec3>,
    /// From -1 to 1 along up, in flight and in water.
    pub rise: f32,
}

fields!(Input { movement, yaw, jump, jump_held, crouch, face, rise });

impl Default for Input {
    fn default() -> Self {
        Self {
            movement: Movement::Stick { right: 0.0, forward: 0.0 },
            yaw: 0.0,
            jump: false,
            jump_held: true,
            crouch: false,
            face: None,
            rise: 0.0,
        }
    }
}

impl Input {
    /// Asks for a velocity in world space, and nothing else.
    pub fn velocity(velocity: impl Into<Vec3>) -> Self {
        Self { movement: Movement::Velocity(velocity.into()), ..Self::default() }
    }

    /// Asks for a stick's move under a view's yaw, and nothing else.
    pub fn stick(right: f32, forward: f32, yaw: f32) -> Self {
        Self { movement: Movement::Stick { right, forward }, yaw, ..Self::default() }
    }

    /// The same input with a jump.
    #[must_use]
    pub fn jumping(self) -> Self {
        Self { jump: true, ..self }
    }

    /// The most that it can ask of a mode with this speed. A long stick goes faster, and a velocity does not.
    pub(super) fn most(&self, speed: f32) -> f32 {
        if matches!(self.movement, Movement::Stick { .. }) { MAX_STICK * speed } else { speed }
    }

    #[inline(always)]
    pub(crate) fn validate(&self) -> Result<()> {
        require(self.rise.abs() <= 1.0, "rise", "a number from -1 to 1")?;
        self.face.map(|face| error::direction("face", face)).transpose()?;
        require(self.yaw.is_finite(), "yaw", "a finite number")?;
        match self.movement {
            Movement::Stick { right, forward } => {
                require(right.is_finite() && forward.is_finite(), "move", "two finite numbers")
            }
            Movement::Velocity(velocity) => error::velocity("velocity", velocity).map(drop),
        }
    }
}

impl Codec for Movement {
    fn write(&self, writer: &mut Writer) {
        let (is_stick, value) = match *self {
            Self::Stick { right, forward } => (true, Vec3::new(right, forward, 0.0)),
            Self::Velocity(velocity) => (false, velocity),
        };
        writer.put(&is_stick);
        writer.put(&value);
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        let (is_stick, value): (bool, Vec3) = (reader.decode()?, reader.decode()?);
        Some(if is_stick { Self::Stick { right: value.x, forward: value.y } } else { Self::Velocity(value) })
    }
}
