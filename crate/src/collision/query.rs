//! What a cast asks and answers.

use glam::{DVec3, Vec3};

use crate::error::{self, MAX_SIZE, Result, require};
use crate::slots::ColliderId;

/// The path of a ray or of a cast shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// Where it starts.
    pub origin: DVec3,
    /// Which way it goes. Any length will do.
    pub direction: Vec3,
    /// How far it goes, in metres.
    pub max_distance: f32,
    /// The layers that it can hit.
    pub mask: u32,
}

impl Ray {
    /// A ray that can hit every layer.
    pub fn new(origin: impl Into<DVec3>, direction: impl Into<Vec3>, max_distance: f32) -> Self {
        Self { origin: origin.into(), direction: direction.into(), max_distance, mask: u32::MAX }
    }

    pub(crate) fn checked(&self) -> Result<Self> {
        require(self.max_distance >= 0.0, "maxDistance", "a number from 0 to Infinity")?;
        Ok(Self {
            origin: error::position("origin", self.origin)?,
            direction: error::direction("direction", self.direction)?,
            max_distance: self.max_distance.min(10.0 * MAX_SIZE),
            mask: self.mask,
        })
    }
}

/// Where a cast ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// How far it went, in metres.
    pub distance: f32,
    /// The point of contact.
    pub point: DVec3,
    /// From the collider towards what was cast.
    pub normal: Vec3,
    /// The normal of the face that was hit, which differs from `normal` at an edge.
    pub surface_normal: Vec3,
    /// What it hit.
    pub collider: ColliderId,
}
