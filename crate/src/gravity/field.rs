//! Regions with a gravity of their own.

use glam::{DVec3, Mat3, Quat, Vec3};

use super::frame::check_strength;
use crate::codec::{Codec, Reader, Writer, fields};
use crate::error::{self, Result};
use crate::math::flatten;

/// A field's region, and which way is down in it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FieldShape {
    /// A box with one direction throughout.
    Zone {
        /// Half the box's size.
        half_extents: Vec3,
        /// Down, in the field's own frame.
        direction: Vec3,
    },
    /// A ball in which down is towards the centre.
    Planet {
        /// How far the pull reaches.
        radius: f32,
    },
    /// A cylinder about the field's y axis, in which down is towards the axis.
    Cylinder {
        /// How far the pull reaches.
        radius: f32,
        /// The whole length.
        height: f32,
        /// Pulls away from the axis instead, as in a spinning space station.
        outward: bool,
    },
}

/// A region that turns the gravity of the characters in it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// The region.
    pub shape: FieldShape,
    /// Its centre.
    pub position: DVec3,
    /// Its orientation.
    pub rotation: Quat,
    /// Where fields overlap the highest wins, and among equals the one that the character is deepest in.
    pub priority: i32,
    /// In m/s². `None` keeps the world's.
    pub strength: Option<f32>,
}

fields!(Field { shape, position, rotation, priority, strength });

impl Field {
    /// A field at the origin, with priority 0 and the world's strength.
    pub fn new(shape: FieldShape) -> Self {
        Self { shape, position: DVec3::ZERO, rotation: Quat::IDENTITY, priority: 0, strength: None }
    }

    pub(crate) fn checked(self) -> Result<Self> {
        let shape = match self.shape {
            FieldShape::Zone { half_extents, direction } => {
                half_extents.to_array().into_iter().try_for_each(|half| error::size("halfExtents", half).map(drop))?;
                FieldShape::Zone { half_extents, direction: error::direction("direction", direction)? }
            }
            FieldShape::Planet { radius } => error::size("radius", radius).map(|_| self.shape)?,
            FieldShape::Cylinder { radius, height, .. } => {
                error::size("radius", radius).and(error::size("height", height)).map(|_| self.shape)?
            }
        };
        self.strength.map(check_strength).transpose()?;
        Ok(Self {
            shape,
            position: error::position("position", self.position)?,
            rotation: error::rotation("rotation", self.rotation)?,
            ..self
        })
    }

    /// Half the size of a box round it, along the world's axes.
    pub(super) fn half_extents(&self) -> Vec3 {
        let turned = |half: Vec3| Mat3::from_quat(self.rotation).abs() * half;
        match self.shape {
            FieldShape::Zone { half_extents, .. } => turned(half_extents),
            FieldShape::Planet { radius } => Vec3::splat(radius),
            FieldShape::Cylinder { radius, height, .. } => turned(Vec3::new(radius, height / 2.0, radius)),
        }
    }

    /// How far out a point is, from 0 at the middle to 1 at the rim, and the way down there.
    pub(super) fn sample(&self, point: DVec3) -> Option<(f32, Vec3)> {
        let local = self.rotation.conjugate() * (point - self.position).as_vec3();
        let (out, down) = match self.shape {
            FieldShape::Zone { half_extents, direction } => ((local / half_extents).abs().max_element(), direction),
            FieldShape::Planet { radius } => (local.length() / radius, -local),
            FieldShape::Cylinder { height, .. } if local.y.abs() > height / 2.0 => return None,
            FieldShape::Cylinder { radius, outward, .. } => {
                let radial = flatten(local, Vec3::Y);
                (radial.length() / radius, if outward { radial } else { -radial })
            }
        };
        (out <= 1.0).then(|| (out, self.rotation * down))
    }
}

impl Codec for FieldShape {
    fn write(&self, writer: &mut Writer) {
        let (kind, size, direction) = match *self {
            Self::Zone { half_extents, direction } => (0u8, half_extents, direction),
            Self::Planet { radius } => (1, Vec3::splat(radius), Vec3::ZERO),
            Self::Cylinder { radius, height, outward } => {
                (2 + u8::from(outward), Vec3::new(radius, height, 0.0), Vec3::ZERO)
            }
        };
        writer.put(&kind);
        writer.put(&size);
        writer.put(&direction);
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        let (kind, size, direction): (u8, Vec3, Vec3) = (reader.decode()?, reader.decode()?, reader.decode()?);
        Some(match kind {
            0 => Self::Zone { half_extents: size, direction },
            1 => Self::Planet { radius: size.x },
            _ => Self::Cylinder { radius: size.x, height: size.y, outward: kind == 3 },
        })
    }
}
