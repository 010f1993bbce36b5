//! The shapes that colliders are made of.

use std::sync::Arc;

use glam::Vec3;

use super::mesh::{Mesh, NUMBER_BYTES};
use super::slices::{finish, in_slices, pause};
use super::solids;
use crate::codec::{DAMAGED, Reader, Writer, digest, mix};
use crate::error::{self, Error, MAX_SIZE, Result, require};

const MAX_TRIANGLES: usize = 1 << (8 * NUMBER_BYTES);

#[derive(Debug)]
pub(crate) enum Form {
    Mesh(Mesh),
    /// Everything within `radius` of a segment along y.
    Round {
        half_height: f32,
        radius: f32,
    },
}

/// A shape, centred on its own origin. Clones share their data, so any number of colliders can use one.
#[derive(Clone, Debug)]
pub struct Shape {
    pub(crate) form: Arc<Form>,
    /// Equal for equal geometry, on any machine.
    pub(crate) fingerprint: u64,
    /// Those of a box, which is a mesh too but has quicker tests of its own.
    pub(crate) half_extents: Option<Vec3>,
}

fn check_coordinates(field: &'static str, values: &[f32]) -> Result<()> {
    require(values.iter().all(|value| value.abs() <= MAX_SIZE), field, "numbers from -1e7 to 1e7")
}

impl Shape {
    fn new(form: Form) -> Self {
        finish(Self::fingerprinted(form))
    }

    async fn fingerprinted(form: Form) -> Self {
        let word = |a: f32, b: f32| u64::from((a + 0.0).to_bits()) << 32 | u64::from((b + 0.0).to_bits());
        let fingerprint = match &form {
            Form::Round { half_height, radius } => mix(2, word(*half_height, *radius)),
            Form::Mesh(mesh) => {
                let fold_in = |digest, index| {
                    let [a, b, c] = mesh.triangle(index);
                    [word(a.x, a.y), word(a.z, b.x), word(b.y, b.z), word(c.x, c.y), word(c.z, 0.0)]
                        .into_iter()
                        .fold(digest, mix)
                };
                let mut all = mix(digest(&mesh.numbers), mesh.solid.into());
                in_slices(mesh.count, &mut |slice| all = slice.fold(all, fold_in)).await;
                all
            }
        };
        Self::from_parts(Arc::new(form), fingerprint)
    }

    /// A box is told by its triangles, so that it is still one after a stretch or a snapshot.
    pub(crate) fn from_parts(form: Arc<Form>, fingerprint: u64) -> Self {
        let half_extents = if let Form::Mesh(mesh) = &*form { solids::as_cuboid(mesh) } else { None };
        Self { form, fingerprint, half_extents }
    }

    /// Triangles, which block from both sides. Duplicates and those without area do no harm.
    /// A hit names a triangle by its place in `indices`.
    pub fn mesh(positions: &[[f32; 3]], indices: &[[u32; 3]]) -> Result<Self> {
        finish(Self::mesh_in_slices(positions, indices))
    }

    pub(crate) async fn mesh_in_slices(positions: &[[f32; 3]], indices: &[[u32; 3]]) -> Result<Self> {
        check_coordinates("positions", positions.as_flattened())?;
        pause().await;
        require((1..=MAX_TRIANGLES).contains(&indices.len()), "indices", "from 1 to 16,777,216 triangles")?;
        if let Some(index) = indices.as_flattened().iter().find(|&&index| index as usize >= positions.len()) {
            return Err(Error::invalid(
                "indices",
                format!("under {}, the number of positions, but one is {index}", positions.len()),
            ));
        }
        let triangle = |index: usize| indices[index].map(|corner| Vec3::from(positions[corner as usize]));
        Ok(Self::fingerprinted(Form::Mesh(Mesh::clustered(indices.len(), &triangle, true).await)).await)
    }

    /// A box.
    pub fn cuboid(half_extents: impl Into<Vec3>) -> Result<Self> {
        let half = half_extents.into();
        let fits = half.cmpgt(Vec3::ZERO).all() && half.cmple(Vec3::splat(MAX_SIZE)).all();
        require(fits, "halfExtents", "three numbers over 0, up to 1e7")?;
        Ok(Self::new(Form::Mesh(solids::cuboid(half))))
    }

    /// The convex hull of some points. It may be flat.
    pub fn convex(points: &[[f32; 3]]) -> Result<Self> {
        check_coordinates("points", points.as_flattened())?;
        require(points.len() >= 3, "points", "at least three points")?;
        let hull = solids::hull(&points.iter().map(|&point| point.into()).collect::<Vec<_>>());
        Ok(Self::new(Form::Mesh(hull.ok_or(Error::invalid("points", "points whose hull can be found"))?)))
    }

    /// A ball.
    pub fn sphere(radius: f32) -> Result<Self> {
        Ok(Self::new(Form::Round { half_height: 0.0, radius: error::size("radius", radius)? }))
    }

    /// A capsule along y. `height` is from tip to tip.
    pub fn capsule(radius: f32, height: f32) -> Result<Self> {
        let (radius, height) = (error::size("radius", radius)?, error::size("height", height)?);
        require(height >= 2.0 * radius, "height", "at least twice the radius")?;
        Ok(Self::new(Form::Round { half_height: height / 2.0 - radius, radius }))
    }

    /// A cylinder along y, as facets that are within 1 mm of round up to a radius of 13 m.
    pub fn cylinder(radius: f32, height: f32) -> Result<Self> {
        Ok(Self::new(Form::Mesh(solids::cylinder(error::size("radius", radius)?, error::size("height", height)?))))
    }

    /// A grid of heights, a row at a time: columns run along x and rows along z, `cell` metres apart.
    pub fn heightfield(heights: &[f32], columns: usize, rows: usize, cell: [f32; 2]) -> Result<Self> {
        finish(Self::heightfield_in_slices(heights, columns, rows, cell))
    }

    pub(crate) async fn heightfield_in_slices(
        heights: &[f32],
        columns: usize,
        rows: usize,
        cell: [f32; 2],
    ) -> Result<Self> {
        require(columns >= 2, "columns", "at least 2")?;
        require(rows >= 2, "rows", "at least 2")?;
        require(columns.checked_mul(rows) == Some(heights.len()), "heights", "columns times rows numbers")?;
        require(heights.len() <= MAX_TRIANGLES / 2, "heights", "at most 8,388,608 numbers")?;
        check_coordinates("heights", heights)?;
        error::size("cell", cell[0] * columns as f32).and(error::size("cell", cell[1] * rows as f32))?;
        let centred = |index: usize, count: usize| index as f32 - (count - 1) as f32 / 2.0;
        let triangle = |index: usize| {
            let (column, row) = (index / 2 % (columns - 1), index / 2 / (columns - 1));
            [(index % 2, index % 2), (index % 2, 1 - index % 2), (1 - index % 2, index % 2)].map(|(right, down)| {
                let (column, row) = (column + right, row + down);
                Vec3::new(
                    centred(column, columns) * cell[0],
                    heights[row * columns + column],
                    centred(row, rows) * cell[1],
                )
            })
        };
        let mesh = Mesh::clustered(2 * (columns - 1) * (rows - 1), &triangle, false).await;
        Ok(Self::fingerprinted(Form::Mesh(mesh)).await)
    }

    /// The shape under a scale: itself and a factor where that will do, and otherwise a stretched copy.
    pub(crate) fn scaled(&self, scale: Vec3) -> Result<(Self, f32)> {
        let size = scale.abs();
        let fits = size.cmpge(Vec3::splat(1e-6)).all() && size.cmple(Vec3::splat(1e6)).all();
        require(fits, "scale", "three numbers of a size from 1e-6 to 1e6")?;
        let (low, high) = self.bounds();
        require(
            (low.abs().max(high.abs()) * size).max_element() <= MAX_SIZE,
            "scale",
            "small enough to keep the shape within 1e7",
        )?;
        match &*self.form {
            Form::Round { .. } => {
                let even = size.max_element() - size.min_element() <= 1e-5 * size.x;
                require(even, "scale", "the same along every axis for a sphere or a capsule")
                    .map(|()| (self.clone(), size.x))
            }
            Form::Mesh(_) if scale == Vec3::splat(size.x) => Ok((self.clone(), size.x)),
            Form::Mesh(mesh) => {
                let triangle = |index: usize| {
                    let [a, b, c] = mesh.triangle(index).map(|corner| corner * scale);
                    if scale.element_product() < 0.0 { [a, c, b] } else { [a, b, c] }
                };
                let copy = Mesh { numbers: mesh.numbers.clone(), ..Mesh::in_order(mesh.count, &triangle, mesh.solid) };
                Ok((Self::new(Form::Mesh(copy)), 1.0))
            }
        }
    }

    pub(crate) fn bounds(&self) -> (Vec3, Vec3) {
        match *self.form {
            Form::Mesh(ref mesh) => mesh.tree.bounds,
            Form::Round { half_height, radius } => (-Vec3::Y * half_height - radius, Vec3::Y * half_height + radius),
        }
    }

    /// The user's number for a stored triangle, if the shape was made with indices.
    pub(crate) fn triangle_number(&self, index: usize) -> Option<u32> {
        if let Form::Mesh(mesh) = &*self.form { mesh.number(index) } else { None }
    }

    /// Spheres and capsules have none.
    #[cfg(any(feature = "scenario", feature = "dynamics"))]
    pub(crate) fn for_each_triangle(&self, each: impl FnMut([Vec3; 3])) {
        if let Form::Mesh(mesh) = &*self.form {
            mesh.triangles().for_each(each);
        }
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        match &*self.form {
            Form::Round { half_height, radius } => {
                writer.put(&0u32);
                writer.put(&Vec3::new(*half_height, *radius, 0.0));
            }
            Form::Mesh(mesh) => {
                writer.put(&(3 * mesh.count as u32));
                mesh.triangles().flatten().for_each(|corner| writer.put(&corner));
                writer.put(&mesh.solid);
                writer.put(&mesh.numbers);
            }
        }
    }

    /// Gives `known`, which has the fingerprint of what was written, without building anything.
    pub(crate) fn read(reader: &mut Reader, known: Option<&Self>) -> Result<Self> {
        let corners: Vec<Vec3> = reader.get()?;
        if corners.iter().any(|corner| corner.abs().max_element() > MAX_SIZE) {
            return Err(DAMAGED);
        }
        if corners.is_empty() {
            let size: Vec3 = reader.get()?;
            return Ok(Self::new(Form::Round { half_height: size.x.abs(), radius: error::size("radius", size.y)? }));
        }
        let (solid, numbers): (bool, Vec<u8>) = (reader.get()?, reader.get()?);
        match (known, corners.as_chunks()) {
            (Some(known), _) => Ok(known.clone()),
            (_, (triangles, [])) if [0, NUMBER_BYTES * triangles.len()].contains(&numbers.len()) => {
                let mesh = Mesh { numbers, ..Mesh::in_order(triangles.len(), &|index| triangles[index], solid) };
                Ok(Self::new(Form::Mesh(mesh)))
            }
            _ => Err(DAMAGED),
        }
    }
}
