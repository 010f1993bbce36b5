//! The crate's one error type, and the checks that every public call makes on its input.

use std::borrow::Cow;

use glam::{DVec3, Quat, Vec3};

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value is outside what its field accepts.
    #[error("{field} must be {accepted}")]
    #[non_exhaustive]
    Invalid {
        /// The field, as JavaScript and scenario files spell it.
        field: &'static str,
        /// What it accepts.
        accepted: Cow<'static, str>,
    },
    /// An id names something that is not in the world.
    #[error("the {0} was removed, or is not in this world")]
    Removed(&'static str),
    /// A snapshot cannot be restored.
    #[error("the snapshot {0}")]
    Snapshot(&'static str),
    /// This build lacks a feature.
    #[error("{0}")]
    Unsupported(&'static str),
    /// A saved character's JSON cannot be read.
    #[cfg(feature = "json")]
    #[error("the saved character {0}")]
    SavedCharacter(String),
}

impl Error {
    pub(crate) fn invalid(field: &'static str, accepted: impl Into<Cow<'static, str>>) -> Self {
        Self::Invalid { field, accepted: accepted.into() }
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

pub(crate) const NEEDS_DYNAMICS: Error = Error::Unsupported(
    "props (mass) and the \"rigid-body\" mover need rigid bodies: import World from \"surefoot/dynamics\", or in Rust turn on the feature `dynamics`",
);

/// The largest size or mesh coordinate, in metres. Its square, and sums of those, stay finite in f32.
pub(crate) const MAX_SIZE: f32 = 1e7;
/// The largest speed along any axis, in m/s. It bounds the work of a step.
pub(crate) const MAX_SPEED: f32 = 1000.0;
const MAX_COORDINATE: f64 = 1e9;

#[inline]
pub(crate) fn require(holds: bool, field: &'static str, accepted: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::invalid(field, accepted)) }
}

pub(crate) fn position(field: &'static str, value: DVec3) -> Result<DVec3> {
    require(value.abs().cmple(DVec3::splat(MAX_COORDINATE)).all(), field, "three numbers from -1e9 to 1e9")
        .map(|()| value)
}

#[inline(always)]
pub(crate) fn velocity(field: &'static str, value: Vec3) -> Result<Vec3> {
    require(value.abs().cmple(Vec3::splat(MAX_SPEED)).all(), field, "three numbers from -1000 to 1000").map(|()| value)
}

pub(crate) fn elapsed(seconds: f32) -> Result<()> {
    require(seconds >= 0.0 && seconds.is_finite(), "elapsed", "a finite number of seconds, from 0")
}

pub(crate) fn size(field: &'static str, value: f32) -> Result<f32> {
    require(value > 0.0 && value <= MAX_SIZE, field, "a number over 0, up to 1e7").map(|()| value)
}

pub(crate) fn direction(field: &'static str, value: Vec3) -> Result<Vec3> {
    let unit = value.as_dvec3().try_normalize();
    unit.map(|unit| unit.as_vec3()).ok_or(Error::invalid(field, "three finite numbers, not all zero"))
}

/// A quaternion of unit length passes bit for bit, so that reading one and setting it again changes nothing.
pub(crate) fn rotation(field: &'static str, value: Quat) -> Result<Quat> {
    let squared = value.length_squared();
    require(squared.is_finite() && squared > 1e-12, field, "a quaternion of four finite numbers, not all zero")?;
    Ok(if (squared - 1.0).abs() < 1e-6 { value } else { value.normalize() })
}
