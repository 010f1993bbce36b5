//! Turns a piece's shape into a collision shape, and a form to draw.

use std::sync::Arc;

use glam::{Vec3, vec3};

pub(crate) use super::generators::Mesh;
use super::{
    error::{Result, ScenarioError},
    format::{Bowl, Column, MeshTable, PieceShape, Pipe, Terrain},
    generators, limits,
};
use crate::Shape;
use crate::geometry::slices::{finish, in_slices};

/// What a shape looks like.
#[derive(Clone, Debug)]
pub(crate) enum Form {
    Cuboid {
        half_extents: Vec3,
    },
    Sphere {
        radius: f32,
    },
    Capsule {
        radius: f32,
        height: f32,
    },
    Cylinder {
        radius: f32,
        height: f32,
    },
    /// Its triangles are in the order of the collision shape's, which keeps neighbours together.
    Mesh(Arc<Mesh>),
}

/// A shape in its own frame, which any number of parts share.
#[derive(Clone)]
pub(crate) struct Solid {
    pub form: Form,
    pub shape: Shape,
    /// The least and the greatest corner.
    pub bounds: [Vec3; 2],
}

impl Solid {
    pub fn build(shape: &PieceShape, meshes: &Meshes) -> Result<Self> {
        let (name, solid) = match shape {
            PieceShape::Box(cuboid) => ("box", Self::cuboid(cuboid.size.0 / 2.0)),
            PieceShape::Sphere(sphere) => ("sphere", Self::sphere(sphere.radius.0)),
            PieceShape::Capsule(column) => ("capsule", Self::column(column, true)),
            PieceShape::Cylinder(column) => ("cylinder", Self::column(column, false)),
            PieceShape::Hull(hull) => {
                let points: Vec<_> = hull.points.iter().map(|point| point.0.as_vec3().to_array()).collect();
                ("hull", Shape::convex(&points).map(Self::of_shape).map_err(ScenarioError::from))
            }
            PieceShape::Ramp(ramp) => ("ramp", Self::of_mesh(generators::ramp(ramp))),
            PieceShape::Stairs(stairs) => ("stairs", Self::of_mesh(generators::stairs(stairs))),
            PieceShape::Pipe(pipe) => ("pipe", Self::pipe(pipe)),
            PieceShape::Bowl(bowl) => ("bowl", Self::bowl(bowl)),
            PieceShape::Terrain(terrain) => ("terrain", Self::terrain(terrain)),
            PieceShape::Mesh(name) => ("mesh", meshes.get(&name.0).cloned()),
        };
        solid.map_err(|error| error.within(name).within("shape"))
    }

    pub fn triangles(&self) -> usize {
        if let Form::Mesh(mesh) = &self.form {
            return mesh.indices.len();
        }
        let mut count = 0;
        self.shape.for_each_triangle(|_| count += 1);
        count
    }

    fn centred(form: Form, shape: Shape, half_extents: Vec3) -> Self {
        Self { form, shape, bounds: [-half_extents, half_extents] }
    }

    fn cuboid(half_extents: Vec3) -> Result<Self> {
        Ok(Self::centred(Form::Cuboid { half_extents }, Shape::cuboid(half_extents)?, half_extents))
    }

    fn sphere(radius: f32) -> Result<Self> {
        Ok(Self::centred(Form::Sphere { radius }, Shape::sphere(radius)?, Vec3::splat(radius)))
    }

    fn column(column: &Column, rounded: bool) -> Result<Self> {
        let (radius, height) = (column.radius.0, column.height.0);
        let half_extents = vec3(radius, height / 2.0, radius);
        Ok(if rounded {
            Self::centred(Form::Capsule { radius, height }, Shape::capsule(radius, height)?, half_extents)
        } else {
            Self::centred(Form::Cylinder { radius, height }, Shape::cylinder(radius, height)?, half_extents)
        })
    }

    fn pipe(pipe: &Pipe) -> Result<Self> {
        let (from, to) = (pipe.from_degrees.0, pipe.to_degrees.map_or(90.0, |degrees| degrees.0));
        if to - from < 0.1 {
            return Err(ScenarioError::new("toDegrees", "must be at least 0.1 more than fromDegrees"));
        }
        Self::of_mesh(generators::pipe(pipe, from, to))
    }

    fn bowl(bowl: &Bowl) -> Result<Self> {
        match bowl.degrees.map_or(90.0, |degrees| degrees.0) {
            degrees @ ..=180.0 => Self::of_mesh(generators::bowl(bowl, degrees)),
            _ => Err(ScenarioError::new("degrees", "must be a number from 1 to 180")),
        }
    }

    fn terrain(terrain: &Terrain) -> Result<Self> {
        let heights: Vec<f32> = terrain.heights.iter().map(|height| height.0).collect();
        let columns = terrain.columns.0 as usize;
        let rows = heights.len() / columns;
        if rows < 2 || rows * columns != heights.len() {
            return Err(ScenarioError::new("heights", format!("must be two or more whole rows of {columns} numbers")));
        }
        Ok(Self::of_shape(Shape::heightfield(&heights, columns, rows, terrain.cell.0)?))
    }

    fn of_shape(shape: Shape) -> Self {
        let mut mesh = Mesh::default();
        shape.for_each_triangle(|corners| mesh.add_polygon(&corners));
        Self::of_both(mesh, shape)
    }

    fn of_mesh(mesh: Mesh) -> Result<Self> {
        finish(Self::of_mesh_in_slices(mesh))
    }

    /// One of the meshes that pieces name.
    pub async fn of_named_mesh(name: &str, mesh: Mesh) -> Result<Self> {
        Self::of_mesh_in_slices(mesh).await.map_err(|error| error.within(name).within("meshes"))
    }

    async fn of_mesh_in_slices(mesh: Mesh) -> Result<Self> {
        if mesh.indices.len() > limits::TRIANGLES {
            return Err(too_many_triangles());
        }
        let shape = Shape::mesh_in_slices(&mesh.positions, &mesh.indices).await?;
        let mut indices = Vec::with_capacity(mesh.indices.len());
        let given = |stored| shape.triangle_number(stored).map(|number| mesh.indices[number as usize]);
        in_slices(mesh.indices.len(), &mut |slice| indices.extend(slice.filter_map(given))).await;
        Ok(Self::of_both(Mesh { indices, ..mesh }, shape))
    }

    fn of_both(mesh: Mesh, shape: Shape) -> Self {
        Self { form: Form::Mesh(Arc::new(mesh)), bounds: shape.bounds().into(), shape }
    }
}

pub(super) fn too_many_triangles() -> ScenarioError {
    ScenarioError::new("", format!("passes the limit of {} triangles in all", limits::TRIANGLES))
}

/// Meshes by name, each built once.
#[derive(Clone, Default)]
pub(crate) struct Meshes {
    sorted: Vec<(String, Solid)>,
}

impl Meshes {
    pub fn insert(&mut self, name: &str, solid: Solid) {
        match self.find(name) {
            Ok(at) => self.sorted[at].1 = solid,
            Err(at) => self.sorted.insert(at, (name.into(), solid)),
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.sorted.retain(|(other, _)| other != name);
    }

    /// These meshes and those of a file, which win where both have a name.
    pub fn with(&self, table: MeshTable) -> Result<Self> {
        if table.0.iter().map(|(_, data)| data.indices.0.len()).sum::<usize>() > limits::TRIANGLES {
            return Err(too_many_triangles().within("meshes"));
        }
        let mut all = self.clone();
        for (name, data) in table.0 {
            let mesh = Mesh { positions: data.positions.0, indices: data.indices.0 };
            all.insert(&name, finish(Solid::of_named_mesh(&name, mesh))?);
        }
        Ok(all)
    }

    fn get(&self, name: &str) -> Result<&Solid> {
        let missing = |_| ScenarioError::new("", format!("there is no mesh named \"{name}\" in meshes"));
        self.find(name).map(|at| &self.sorted[at].1).map_err(missing)
    }

    fn find(&self, name: &str) -> std::result::Result<usize, usize> {
        self.sorted.binary_search_by(|(other, _)| other.as_str().cmp(name))
    }
}
