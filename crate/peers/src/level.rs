//! The scenes, as plain geometry that each controller builds in its own way. Up is +y.

use std::f32::consts::TAU;
use std::path::Path;

use fastrand::Rng;
use surefoot::glam::{Quat, Vec3, vec3};

pub enum Geometry {
    Cuboid { half_extents: Vec3 },
    Hull { points: Vec<Vec3> },
    Mesh { vertices: Vec<Vec3>, triangles: Vec<[u32; 3]> },
}

pub struct Solid {
    pub geometry: Geometry,
    pub position: Vec3,
    pub rotation: Quat,
}

impl Solid {
    fn new(geometry: Geometry) -> Self {
        Self { geometry, position: Vec3::ZERO, rotation: Quat::IDENTITY }
    }

    fn cuboid(min: Vec3, max: Vec3) -> Self {
        Self { position: min.midpoint(max), ..Self::new(Geometry::Cuboid { half_extents: (max - min) / 2.0 }) }
    }
}

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

/// The triangles of an OBJ file, as one mesh.
pub fn from_obj(path: &Path) -> Result<Vec<Solid>, String> {
    let (models, _) = tobj::load_obj(path, &tobj::LoadOptions { triangulate: true, ..Default::default() })
        .map_err(|error| format!("{}: {error}", path.display()))?;
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for tobj::Model { mesh, .. } in models {
        let first = vertices.len() as u32;
        vertices.extend(mesh.positions.chunks_exact(3).map(Vec3::from_slice));
        triangles.extend(mesh.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|corner| first + corner)));
    }
    if triangles.is_empty() {
        return Err(format!("{} has no faces", path.display()));
    }
    Ok(vec![Solid::new(Geometry::Mesh { vertices, triangles })])
}

/// A rolling mesh of 131,072 triangles, nowhere too steep to walk on.
pub fn terrain() -> Vec<Solid> {
    const CELLS: u32 = 256;
    const ROW: u32 = CELLS + 1;
    let vertex = |n: u32| {
        let (x, z) = ((n / ROW) as f32 / 2.0 - 64.0, (n % ROW) as f32 / 2.0 - 64.0);
        let hills = 2.0 * (x / 7.0).sin() * (z / 9.0).cos() + 0.4 * (x / 2.3 + z / 3.1).sin();
        vec3(x, hills + 0.05 * (1.7 * x).sin() * (1.3 * z).sin(), z)
    };
    let cell = |n: u32| {
        let here = n / CELLS * ROW + n % CELLS;
        [[here, here + 1, here + ROW], [here + ROW, here + 1, here + ROW + 1]]
    };
    vec![Solid::new(Geometry::Mesh {
        vertices: (0..ROW * ROW).map(vertex).collect(),
        triangles: (0..CELLS * CELLS).flat_map(cell).collect(),
    })]
}

/// A floor with a box, a ramp or a flight of stairs in every 5 m square, all as primitives.
pub fn boxes(seed: u64) -> Vec<Solid> {
    let rng = &mut Rng::with_seed(seed);
    let mut solids = vec![Solid::cuboid(vec3(-42.0, -1.0, -42.0), vec3(42.0, 0.0, 42.0))];
    for n in 0..256 {
        let parts = match n % 3 {
            0 => vec![Solid::cuboid(Vec3::NEG_Z, vec3(between(rng, 0.5, 2.5), between(rng, 0.1, 2.5), 1.0))],
            1 => vec![ramp(between(rng, 15.0, 40.0), between(rng, 0.4, 0.8))],
            _ => stairs(between(rng, 0.12, 0.2)),
        };
        let place = vec3(5.0 * (n % 16) as f32 - 37.5, 0.0, 5.0 * (n / 16) as f32 - 37.5);
        let rotation = Quat::from_rotation_y(between(rng, 0.0, TAU));
        solids.extend(parts.into_iter().map(|part| Solid {
            position: place + rotation * part.position,
            rotation,
            ..part
        }));
    }
    solids
}

/// It is 2 m wide, rises along +x, and ends in a landing of 1 m.
fn ramp(degrees: f32, height: f32) -> Solid {
    let run = height / degrees.to_radians().tan();
    let profile = [(0.0, 0.0), (run, height), (run + 1.0, height), (run + 1.0, 0.0)];
    let points = profile.into_iter().flat_map(|(x, y)| [vec3(x, y, -1.0), vec3(x, y, 1.0)]).collect();
    Solid::new(Geometry::Hull { points })
}

/// Six slabs, 2 m wide, with treads of 0.3 m and a landing of 1 m.
fn stairs(rise: f32) -> Vec<Solid> {
    let slab = |n: f32| Solid::cuboid(vec3(0.3 * n, rise * n, -1.0), vec3(2.5, rise * (n + 1.0), 1.0));
    (0..6u8).map(f32::from).map(slab).collect()
}
