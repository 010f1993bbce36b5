//! Which meshes the renderer holds. Each is sent when it is first drawn, and dropped once it has gone unused.

use super::mannequin_mesh::{self, Detail};
use super::primitives::Solid;
use super::shading::{self, Shaded};
use crate::draw::{DrawList, MeshHeader, Section};
use crate::scenario::piece_shapes::Mesh;
use bytemuck::{bytes_of, cast_slice};
use glam::Vec3;
use std::sync::Arc;

/// Frames for which an unused solid or body is kept, since levels of detail come and go.
const KEPT_FRAMES: u32 = 600;

/// Something to draw.
#[derive(Clone, Copy)]
pub(super) enum Model<'a> {
    Solid(Solid),
    Level(&'a Arc<Mesh>),
    Mannequin(Detail),
    /// A dropped rig's meshes, and a number that changes when they do.
    Skin(&'a [Shaded], u32),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Solid(Solid),
    Level(usize),
    Mannequin(Detail),
    Skin(u32),
}

/// One of a model's meshes.
pub(super) struct Chunk {
    pub id: u32,
    pub centre: Vec3,
    pub half_extents: Vec3,
}

struct Entry {
    key: Key,
    chunks: Vec<Chunk>,
    /// Keeps the address in the key from being given to another mesh.
    level: Option<Arc<Mesh>>,
    unused_frames: u32,
}

#[derive(Default)]
pub(super) struct Models {
    /// In the order of their keys.
    entries: Vec<Entry>,
    free_ids: Vec<u32>,
    next_id: u32,
}

impl Models {
    pub fn begin_frame(&mut self, list: &mut DrawList) {
        if self.next_id == 0 {
            list.push_parts(Section::DropAllMeshes, &[]);
        }
        self.entries.retain_mut(|entry| {
            entry.unused_frames += 1;
            let kept = entry.unused_frames <= if entry.level.is_some() { 1 } else { KEPT_FRAMES };
            for chunk in entry.chunks.iter().filter(|_| !kept) {
                list.push(Section::DropMesh, &[chunk.id]);
                self.free_ids.push(chunk.id);
            }
            kept
        });
    }

    /// Adds the model's meshes to `list` if the renderer lacks them.
    pub fn chunks(&mut self, model: Model, list: &mut DrawList) -> &[Chunk] {
        let (key, level) = match model {
            Model::Solid(solid) => (Key::Solid(solid), None),
            Model::Level(mesh) => (Key::Level(Arc::as_ptr(mesh).addr()), Some(mesh)),
            Model::Mannequin(detail) => (Key::Mannequin(detail), None),
            Model::Skin(_, revision) => (Key::Skin(revision), None),
        };
        let index = self.entries.binary_search_by_key(&key, |entry| entry.key).unwrap_or_else(|index| {
            let meshes = match model {
                Model::Solid(solid) => vec![solid.mesh()],
                Model::Level(mesh) => shading::level(&mesh.positions, &mesh.indices),
                Model::Mannequin(detail) => vec![mannequin_mesh::mannequin(detail)],
                Model::Skin(meshes, _) => meshes.to_vec(),
            };
            let chunks = meshes.into_iter().map(|mesh| self.send(&mesh, list)).collect();
            self.entries.insert(index, Entry { key, chunks, level: level.cloned(), unused_frames: 0 });
            index
        });
        self.entries[index].unused_frames = 0;
        &self.entries[index].chunks
    }

    fn send(&mut self, mesh: &Shaded, list: &mut DrawList) -> Chunk {
        let id = self.free_ids.pop().unwrap_or(self.next_id);
        self.next_id = self.next_id.max(id + 1);
        let header = MeshHeader {
            id,
            vertices: mesh.vertices.len() as u32,
            skin_vertices: mesh.skin.len() as u32,
            indices: 3 * mesh.indices.len() as u32,
            texture_size: mesh.texture_size,
            style: mesh.style,
        };
        let (vertices, skin, indices) = (cast_slice(&mesh.vertices), cast_slice(&mesh.skin), cast_slice(&mesh.indices));
        list.push_parts(Section::Mesh, &[bytes_of(&header), vertices, skin, indices, &mesh.texels]);
        let [low, high] = shading::bounds(mesh.vertices.iter().map(|vertex| vertex.position));
        Chunk { id, centre: 0.5 * (low + high), half_extents: (0.5 * (high - low)).max(Vec3::ZERO) }
    }
}
