//! A collider's geometry, and the surefoot shape that it makes under any stretch.

use std::fmt;
use std::sync::{Arc, OnceLock};

use bevy_math::{Mat3, Vec3};
use bevy_mesh::{Mesh, MeshBuilder, Meshable};
use bevy_shape::{Capsule3d, Cuboid, Cylinder};
use surefoot::Shape;

use super::triangles;
use crate::hierarchy::Stretch;
use crate::report::Refusal;

/// The sides of a round shape that has to be made of facets. They are within 0.5% of its radius.
const FACETS: u32 = 48;

#[derive(PartialEq)]
pub(super) enum Outline {
    Cuboid(Vec3),
    Capsule {
        radius: f32,
        length: f32,
    },
    Cylinder {
        radius: f32,
        height: f32,
    },
    Mesh {
        positions: Vec<[f32; 3]>,
        triangles: Vec<[u32; 3]>,
        convex: bool,
    },
    /// A mesh without triangles.
    Empty,
    /// A mesh that cannot be read, and why.
    Unreadable(String),
    /// A finished shape, which does not tell its geometry.
    Unknown,
}

impl Outline {
    pub fn of_mesh(mesh: &Mesh, convex: bool) -> Self {
        let read = || -> Result<Self, Refusal> {
            let positions = triangles::positions(mesh)?;
            let triangles = triangles::triangles(mesh, positions.len())?;
            Ok(if triangles.is_empty() { Self::Empty } else { Self::Mesh { positions, triangles, convex } })
        };
        read().unwrap_or_else(|reason| Self::Unreadable(reason.to_string()))
    }

    fn shape(&self) -> Result<Shape, Refusal> {
        Ok(match *self {
            Self::Cuboid(size) => {
                Shape::cuboid(size / 2.0).map_err(|_| "a cuboid's lengths must be over 0, up to 2e7")?
            }
            Self::Capsule { length, .. } if length < 0.0 => return Err("a capsule's length must be 0 or more".into()),
            Self::Capsule { radius, length } => Shape::capsule(radius, length + 2.0 * radius)?,
            Self::Cylinder { radius, height } => Shape::cylinder(radius, height)?,
            Self::Mesh { ref positions, convex: true, .. } => Shape::convex(positions)?,
            Self::Mesh { ref positions, ref triangles, .. } => Shape::mesh(positions, triangles)?,
            Self::Unreadable(ref reason) => return Err(reason.as_str().into()),
            Self::Empty | Self::Unknown => return Err("the mesh must have a triangle".into()),
        })
    }

    /// A shape with the stretch in its vertices.
    fn baked(&self, stretch: Mat3) -> Result<Shape, Refusal> {
        let stretched = |points: &[[f32; 3]]| -> Vec<[f32; 3]> {
            points.iter().map(|&point| (stretch * Vec3::from(point)).into()).collect()
        };
        let hull = |mesh: Mesh| Ok(Shape::convex(&stretched(&triangles::positions(&mesh)?))?);
        match *self {
            Self::Cuboid(size) => hull(Cuboid::from_size(size).into()),
            Self::Capsule { radius, length } => {
                hull(Capsule3d::new(radius, length).mesh().longitudes(FACETS).latitudes(FACETS / 2).build())
            }
            Self::Cylinder { radius, height } => hull(Cylinder::new(radius, height).mesh().resolution(FACETS).build()),
            Self::Mesh { ref positions, convex: true, .. } => Ok(Shape::convex(&stretched(positions))?),
            Self::Mesh { ref positions, ref triangles, .. } if stretch.determinant() < 0.0 => {
                let turned: Vec<_> = triangles.iter().map(|&[a, b, c]| [a, c, b]).collect();
                Ok(Shape::mesh(&stretched(positions), &turned)?)
            }
            Self::Mesh { ref positions, ref triangles, .. } => Ok(Shape::mesh(&stretched(positions), triangles)?),
            _ => Err("a Shape cannot be sheared, as it is when turned under a parent with an uneven scale".into()),
        }
    }
}

/// An outline, and its shape once that has been needed.
pub(super) struct Solid {
    pub outline: Outline,
    shape: OnceLock<Result<Shape, String>>,
}

impl Solid {
    pub fn new(outline: Outline) -> Arc<Self> {
        Arc::new(Self { outline, shape: OnceLock::new() })
    }

    pub fn from_shape(shape: Shape) -> Arc<Self> {
        Arc::new(Self { outline: Outline::Unknown, shape: Ok(shape).into() })
    }

    pub fn is_same(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.outline != Outline::Unknown && self.outline == other.outline)
    }

    /// A collider at the origin. It shares this solid's shape wherever surefoot can scale that.
    pub fn collider(&self, stretch: Stretch) -> Result<surefoot::Collider, Refusal> {
        let shape = self.shape.get_or_init(|| self.outline.shape().map_err(|reason| reason.to_string())).clone()?;
        let is_round = matches!(self.outline, Outline::Capsule { .. });
        if stretch.is_sheared() || (is_round && !stretch.is_even()) {
            return self.outline.baked(stretch.0).map(surefoot::Collider::new);
        }
        let mut collider = surefoot::Collider::new(shape);
        collider.scale = if is_round { Vec3::splat(stretch.scale().y) } else { stretch.scale() };
        Ok(collider)
    }
}

/// A summary: a mesh would run to megabytes.
impl fmt::Debug for Solid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.outline {
            Outline::Cuboid(size) => write!(f, "Cuboid({size})"),
            Outline::Capsule { radius, length } => write!(f, "Capsule({radius}, {length})"),
            Outline::Cylinder { radius, height } => write!(f, "Cylinder({radius}, {height})"),
            Outline::Mesh { triangles, .. } => write!(f, "Mesh({} triangles)", triangles.len()),
            Outline::Empty | Outline::Unreadable(_) => write!(f, "Mesh(0 triangles)"),
            Outline::Unknown => write!(f, "Shape"),
        }
    }
}
