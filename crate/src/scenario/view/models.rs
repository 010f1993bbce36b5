//! Which meshes the renderer holds. Each is sent when it is first drawn, and dropped once it has gone unused.

use super::mannequin_mesh::{self, Detail};
use super::primitives::Solid;
use super::shading::{self, FlatChunks, LEVEL_CREASE, MOST_SMOOTH_TRIANGLES, Shaded};
use crate::draw::{DrawList, MeshHeader, Section};
use crate::scenario::piece_shapes::Mesh;
use bytemuck::{bytes_of, cast_slice};
use glam::Vec3;
use std::sync::Arc;

/// Frames for which an unused solid or body is kept, since levels of detail come and go.
const KEPT_FRAMES: u32 = 600;
/// The most chunks of large levels that one list carries. More would hold up the page, so they wait for the next.
const CHUNKS_A_FRAME: u32 = 8;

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
    /// What is still to be sent of a large level.
    unsent: Option<FlatChunks>,
    unused_frames: u32,
}

#[derive(Default)]
pub(super) struct Models {
    /// In the order of their keys.
    entries: Vec<Entry>,
    free_ids: Vec<u32>,
    next_id: u32,
    chunks_this_frame: u32,
}

impl Models {
    pub fn begin_frame(&mut self, list: &mut DrawList) {
        self.chunks_this_frame = 0;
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

    /// Whether a level is only partly drawn, so that another frame is needed.
    pub fn is_behind(&self) -> bool {
        self.entries.iter().any(|entry| entry.unsent.is_some())
    }

    /// Adds the model's meshes to `list` if the renderer lacks them. A large level takes several frames.
    pub fn chunks(&mut self, model: Model, list: &mut DrawList) -> &[Chunk] {
        let (key, level) = match model {
            Model::Solid(solid) => (Key::Solid(solid), None),
            Model::Level(mesh) => (Key::Level(Arc::as_ptr(mesh).addr()), Some(mesh)),
            Model::Mannequin(detail) => (Key::Mannequin(detail), None),
            Model::Skin(_, revision) => (Key::Skin(revision), None),
        };
        let index = self.entries.binary_search_by_key(&key, |entry| entry.key).unwrap_or_else(|index| {
            let large = level.filter(|mesh| mesh.indices.len() > MOST_SMOOTH_TRIANGLES);
            let meshes = match model {
                Model::Solid(solid) => vec![solid.mesh()],
                Model::Level(_) if large.is_some() => Vec::new(),
                Model::Level(mesh) => vec![shading::smooth(&mesh.positions, &mesh.indices, &[], LEVEL_CREASE)],
                Model::Mannequin(detail) => vec![mannequin_mesh::mannequin(detail)],
                Model::Skin(meshes, _) => meshes.to_vec(),
            };
            let chunks = meshes.into_iter().map(|mesh| self.send(&mesh, list)).collect();
            let unsent = large.map(|mesh| FlatChunks::new(mesh));
            self.entries.insert(index, Entry { key, chunks, level: level.cloned(), unsent, unused_frames: 0 });
            index
        });
        if let Some(mesh) = level {
            self.send_more(index, mesh, list);
        }
        self.entries[index].unused_frames = 0;
        &self.entries[index].chunks
    }

    fn send_more(&mut self, index: usize, level: &Mesh, list: &mut DrawList) {
        while self.chunks_this_frame < CHUNKS_A_FRAME {
            let Some(mesh) = self.entries[index].unsent.as_mut().and_then(|unsent| unsent.next(level)) else {
                self.entries[index].unsent = None;
                return;
            };
            let chunk = self.send(&mesh, list);
            self.entries[index].chunks.push(chunk);
            self.chunks_this_frame += 1;
        }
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
