//! What a cast or an overlap query asks and answers.

use glam::{DVec3, Vec3};

use crate::error::{self, MAX_SIZE, Result, require};
use crate::slots::{CharacterId, ColliderId};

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
    /// The place of the triangle that it hit in the `indices` of [`Shape::mesh`](crate::Shape::mesh). `None` on any
    /// other shape, and for a cast that starts inside something.
    pub triangle: Option<u32>,
}

/// Something that a query can find or leave out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// A collider, solid or a sensor.
    Collider(ColliderId),
    /// A character's capsule.
    Character(CharacterId),
}

impl From<ColliderId> for Target {
    fn from(id: ColliderId) -> Self {
        Self::Collider(id)
    }
}

impl From<CharacterId> for Target {
    fn from(id: CharacterId) -> Self {
        Self::Character(id)
    }
}

/// What a query can find. The default is every solid collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Filter<'a> {
    /// The layers that it can find. A cast is also limited by its ray's mask.
    pub mask: u32,
    /// Whether it finds characters too.
    pub characters: bool,
    /// Whether it finds sensors and water too.
    pub sensors: bool,
    /// What it passes through. Things that have been removed may be among them.
    pub exclude: &'a [Target],
}

impl Default for Filter<'_> {
    fn default() -> Self {
        Self { mask: u32::MAX, characters: false, sensors: false, exclude: &[] }
    }
}

/// Where a cast with a [`Filter`] ended. The fields are those of [`Hit`], but it may have hit a character.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FilteredHit {
    /// How far it went, in metres.
    pub distance: f32,
    /// The point of contact.
    pub point: DVec3,
    /// From what it hit towards what was cast.
    pub normal: Vec3,
    /// The normal of the face that was hit, which differs from `normal` at an edge.
    pub surface_normal: Vec3,
    /// What it hit.
    pub target: Target,
    /// See [`Hit::triangle`].
    pub triangle: Option<u32>,
}
