//! The long work that a large level brings, which the page runs a slice at a time.

use wasm_bindgen::prelude::*;

use super::{Result, Simulation};
use crate::geometry::slices::{Job, pause};
use crate::scenario::{
    ScenarioError,
    piece_shapes::{Mesh, Solid},
    spawn::{self, Spawn},
};

fn triples<T: Copy>(numbers: Vec<T>, path: &str) -> Result<Vec<[T; 3]>> {
    match numbers.as_chunks() {
        (triples, []) => Ok(triples.to_vec()),
        _ => Err(ScenarioError::new(path, "must hold a multiple of three numbers")),
    }
}

#[wasm_bindgen]
pub struct MeshJob(Job<Result<Solid>>);

/// Any simulation of the same wasm module can attach it.
#[wasm_bindgen]
pub struct BuiltMesh(Solid);

#[wasm_bindgen]
impl MeshJob {
    /// The name is for errors.
    #[wasm_bindgen(constructor)]
    pub fn new(name: String, positions: Vec<f32>, indices: Vec<u32>) -> Self {
        Self(Job::new(async move {
            pause().await;
            let positions = triples(positions, "positions")?;
            pause().await;
            Solid::of_named_mesh(&name, Mesh { positions, indices: triples(indices, "indices")? }).await
        }))
    }

    /// Runs one slice. True once there is no more to do.
    pub fn advance(&mut self) -> bool {
        self.0.advance()
    }

    pub fn finish(self) -> Result<BuiltMesh> {
        self.0.finish().map(BuiltMesh)
    }
}

#[wasm_bindgen]
pub struct SpawnJob(Job<Result<Option<Spawn>>>);

#[wasm_bindgen]
impl SpawnJob {
    /// Runs one slice. True once there is no more to do.
    pub fn advance(&mut self) -> bool {
        self.0.advance()
    }

    /// x, y, z and the yaw in degrees of a free place on walkable ground, if there is one.
    pub fn finish(self) -> Result<Option<Vec<f64>>> {
        Ok(self.0.finish()?.map(|spawn| spawn.position.extend(spawn.yaw_degrees.into()).to_array().into()))
    }
}

#[wasm_bindgen]
impl Simulation {
    /// Lets scenarios name a mesh without holding it. It is kept across loads.
    #[wasm_bindgen(js_name = attachMesh)]
    pub fn attach_mesh(&mut self, name: &str, mesh: &BuiltMesh) {
        self.meshes.insert(name, mesh.0.clone());
    }

    #[wasm_bindgen(js_name = detachMesh)]
    pub fn detach_mesh(&mut self, name: &str) {
        self.meshes.remove(name);
    }

    /// Looks for a start in the scene as it is now, whatever happens to the simulation meanwhile.
    #[wasm_bindgen(js_name = findSpawn)]
    pub fn find_spawn(&self) -> SpawnJob {
        SpawnJob(Job::new(spawn::find(spawn::Level::of(self.session.run()))))
    }
}
