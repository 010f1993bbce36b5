//! The gravity quaternion.

use glam::{Quat, Vec3};

use crate::codec::fields;
use crate::error::{self, Result, require};
use crate::math::arc;

/// Which way things fall, and how hard.
///
/// No gravity vector is stored. A quaternion also remembers a heading, so a view never twists when gravity turns.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gravity {
    /// Takes a character on an ordinary floor to the character as it is, and so (0, -1, 0) to down.
    pub rotation: Quat,
    /// In m/s², from 0 to 1000.
    pub strength: f32,
}

fields!(Gravity { rotation, strength });

impl Default for Gravity {
    fn default() -> Self {
        Self::new(Quat::IDENTITY, 9.81)
    }
}

pub(super) fn check_strength(strength: f32) -> Result<f32> {
    require((0.0..=1000.0).contains(&strength), "strength", "a number from 0 to 1000").map(|()| strength)
}

impl Gravity {
    /// Gravity from its parts.
    pub fn new(rotation: Quat, strength: f32) -> Self {
        Self { rotation, strength }
    }

    /// The unit vector against the pull.
    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    /// The unit vector along the pull.
    pub fn down(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Y
    }

    /// This gravity after the shortest turn that makes `direction` down. A half turn rolls about `heading`.
    pub fn towards(&self, direction: impl Into<Vec3>, heading: impl Into<Vec3>) -> Result<Self> {
        Ok(self.turned(arc(self.down(), error::direction("direction", direction.into())?, heading.into())))
    }

    pub(crate) fn turned(&self, delta: Quat) -> Self {
        Self::new((delta.as_dquat() * self.rotation.as_dquat()).normalize().as_quat(), self.strength)
    }

    pub(crate) fn checked(self) -> Result<Self> {
        Ok(Self::new(error::rotation("rotation", self.rotation)?, check_strength(self.strength)?))
    }
}
