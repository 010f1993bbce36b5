//! The meshes that draw lists have sent, by id.

use crate::bind_groups::Bindings;
use crate::draw::{MeshHeader, SkinVertex, Style, Vertex};
use crate::resources::{Buffer, Gpu, Texture};
use wgpu::{BindGroup, BufferUsages};

/// Ids are small and reused. One past this is a malformed list, not a reason to allocate.
const MOST_MESHES: usize = 1 << 20;

pub(super) struct Mesh {
    pub vertices: Buffer,
    pub skin: Option<Buffer>,
    pub indices: Buffer,
    pub index_count: u32,
    pub alpha_mode: u8,
    material: Option<Material>,
}

pub(super) struct Meshes {
    by_id: Vec<Option<Mesh>>,
    white: Material,
}

impl Meshes {
    pub fn new(gpu: &Gpu, bindings: &Bindings) -> Self {
        Self { by_id: Vec::new(), white: Material::new(gpu, bindings, [1, 1], &[255; 4], Style::default()) }
    }

    pub fn get(&self, id: u32) -> Option<&Mesh> {
        self.by_id.get(id as usize)?.as_ref()
    }

    pub fn material<'a>(&'a self, mesh: &'a Mesh) -> &'a BindGroup {
        &mesh.material.as_ref().unwrap_or(&self.white).group
    }

    /// `None` if the bytes are not a mesh.
    pub fn insert(&mut self, gpu: &Gpu, bindings: &Bindings, mut bytes: &[u8]) -> Option<()> {
        let mut take = |count: u32, size: usize| bytes.split_off(..(count as usize).checked_mul(size)?);
        let header: MeshHeader = bytemuck::pod_read_unaligned(take(1, size_of::<MeshHeader>())?);
        let vertices = take(header.vertices, size_of::<Vertex>())?;
        let skin = take(header.skin_vertices, size_of::<SkinVertex>())?;
        let indices = take(header.indices, size_of::<u32>())?;
        let texels = take(header.texture_size[0].checked_mul(header.texture_size[1])?, 4)?;

        let id = Some(header.id as usize).filter(|id| *id < MOST_MESHES)?;
        self.by_id.resize_with(self.by_id.len().max(id + 1), || None);
        self.by_id[id] = (!vertices.is_empty() && !indices.is_empty()).then(|| Mesh {
            vertices: gpu.buffer_of(BufferUsages::VERTEX, vertices),
            skin: (!skin.is_empty()).then(|| gpu.buffer_of(BufferUsages::VERTEX, skin)),
            indices: gpu.buffer_of(BufferUsages::INDEX, indices),
            index_count: header.indices,
            alpha_mode: header.style.alpha_mode,
            material: (!texels.is_empty())
                .then(|| Material::new(gpu, bindings, header.texture_size, texels, header.style)),
        });
        Some(())
    }

    pub fn remove(&mut self, id: u32) {
        if let Some(slot) = self.by_id.get_mut(id as usize) {
            *slot = None;
        }
    }

    pub fn clear(&mut self) {
        self.by_id.clear();
    }
}

struct Material {
    group: BindGroup,
    _image: Texture,
}

impl Material {
    fn new(gpu: &Gpu, bindings: &Bindings, size: [u32; 2], texels: &[u8], style: Style) -> Self {
        let mut level = Level { size, texels: texels.to_vec() };
        while level.longest_side() > gpu.device.limits().max_texture_dimension_2d {
            level = level.halved();
        }
        let levels = level.longest_side().ilog2() + 1;
        let image = gpu.image(wgpu::TextureFormat::Rgba8Unorm, level.size, levels);
        for index in 0..levels {
            gpu.write_image(&image, index, level.size, &level.texels);
            level = level.halved();
        }
        Self { group: bindings.material(gpu, &image, style), _image: image }
    }
}

/// One mip level.
struct Level {
    size: [u32; 2],
    texels: Vec<u8>,
}

impl Level {
    fn longest_side(&self) -> u32 {
        self.size[0].max(self.size[1])
    }

    fn halved(&self) -> Self {
        let [width, height] = self.size;
        let size = self.size.map(|side| (side / 2).max(1));
        let at = |x: u32, y: u32, channel: u32| {
            u32::from(self.texels[(4 * (y.min(height - 1) * width + x.min(width - 1)) + channel) as usize])
        };
        let texels = (0..4 * size[0] * size[1]).map(|index| {
            let (x, y, channel) = (index / 4 % size[0] * 2, index / 4 / size[0] * 2, index % 4);
            ((at(x, y, channel) + at(x + 1, y, channel) + at(x, y + 1, channel) + at(x + 1, y + 1, channel) + 2) / 4)
                as u8
        });
        Self { size, texels: texels.collect() }
    }
}
