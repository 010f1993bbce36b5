//! Shapes, which colliders and casts share.

use glam::Vec3;
use wasm_bindgen::prelude::wasm_bindgen;

use super::exchange::{Args, attempt};
use crate::geometry::slices::Job;
use crate::{Error, Shape};

/// Metres. With it, a shape whose size is left out fits a one-metre cube.
const DEFAULT_HALF_SIZE: f32 = 0.5;

#[wasm_bindgen]
pub struct RawShape(pub(crate) Shape);

fn build(shape: Result<Shape, Error>) -> Option<RawShape> {
    attempt(|| shape).map(RawShape)
}

/// A radius and a height. The height defaults to `radii` times the radius.
fn read_round(radii: f32) -> (f32, f32) {
    let mut args = Args::default();
    let radius = args.number().unwrap_or(DEFAULT_HALF_SIZE);
    (radius, args.number().unwrap_or(radii * radius))
}

/// A shape that may be large, and so is built a slice at a time.
#[wasm_bindgen]
pub struct RawShapeJob(Job<Result<Shape, Error>>);

#[wasm_bindgen]
impl RawShapeJob {
    /// JavaScript has checked that each list's length is a multiple of three.
    pub fn mesh(positions: Box<[f32]>, indices: Box<[u32]>) -> Self {
        Self(Job::new(async move { Shape::mesh_in_slices(positions.as_chunks().0, indices.as_chunks().0).await }))
    }

    pub fn heightfield(heights: Box<[f32]>) -> Self {
        let mut args = Args::default();
        let [columns, rows] = [(); 2].map(|()| args.whole().unwrap_or(0) as usize);
        let cell = args.numbers().map_or([1.0; 2], |cell| cell.map(|size| size as f32));
        Self(Job::new(async move { Shape::heightfield_in_slices(&heights, columns, rows, cell).await }))
    }

    /// Runs one slice. True once there is no more to do.
    pub fn advance(&mut self) -> bool {
        self.0.advance()
    }

    pub fn finish(self) -> Option<RawShape> {
        build(self.0.finish())
    }
}

#[wasm_bindgen]
impl RawShape {
    /// JavaScript has checked that the list's length is a multiple of three.
    pub fn convex(points: &[f32]) -> Option<RawShape> {
        build(Shape::convex(points.as_chunks().0))
    }

    pub fn cuboid() -> Option<RawShape> {
        build(Shape::cuboid(Args::default().vector().unwrap_or(Vec3::splat(DEFAULT_HALF_SIZE))))
    }

    pub fn sphere() -> Option<RawShape> {
        build(Shape::sphere(Args::default().number().unwrap_or(DEFAULT_HALF_SIZE)))
    }

    pub fn capsule() -> Option<RawShape> {
        let (radius, height) = read_round(4.0);
        build(Shape::capsule(radius, height))
    }

    pub fn cylinder() -> Option<RawShape> {
        let (radius, height) = read_round(2.0);
        build(Shape::cylinder(radius, height))
    }
}
