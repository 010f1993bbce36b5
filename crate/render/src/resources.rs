//! Buffers and textures that free their memory when dropped. WebGPU would otherwise wait for the garbage collector.

use std::ops::Deref;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

/// The one count of samples besides 1 that both back ends guarantee.
pub(super) const SAMPLES: u32 = 4;
pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

pub(super) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    pub fn buffer(&self, usage: BufferUsages, size: usize) -> Buffer {
        Buffer(self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size as u64,
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        }))
    }

    pub fn buffer_of(&self, usage: BufferUsages, bytes: &[u8]) -> Buffer {
        let buffer = self.buffer(usage, bytes.len());
        self.queue.write_buffer(&buffer, 0, bytes);
        buffer
    }

    pub fn attachment(&self, format: TextureFormat, size: [u32; 2], samples: u32) -> Texture {
        let sampled = if samples == 1 { TextureUsages::TEXTURE_BINDING } else { TextureUsages::empty() };
        self.texture(format, size, TextureUsages::RENDER_ATTACHMENT | sampled, samples, 1)
    }

    pub fn image(&self, format: TextureFormat, size: [u32; 2], levels: u32) -> Texture {
        self.texture(format, size, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST, 1, levels)
    }

    /// Fills the first `size` texels of one mip level.
    pub fn write_image(&self, image: &Texture, mip_level: u32, size: [u32; 2], bytes: &[u8]) {
        let target = wgpu::TexelCopyTextureInfo { mip_level, ..image.texture.as_image_copy() };
        let bytes_per_row = Some(bytes.len() as u32 / size[1]);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
        self.queue.write_texture(target, bytes, layout, extent(size));
    }

    fn texture(
        &self,
        format: TextureFormat,
        size: [u32; 2],
        usage: TextureUsages,
        samples: u32,
        levels: u32,
    ) -> Texture {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: extent(size),
            mip_level_count: levels,
            sample_count: samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        Texture { view: texture.create_view(&Default::default()), texture }
    }
}

fn extent([width, height]: [u32; 2]) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}

pub(super) struct Buffer(wgpu::Buffer);

impl Deref for Buffer {
    type Target = wgpu::Buffer;

    fn deref(&self) -> &wgpu::Buffer {
        &self.0
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.0.destroy();
    }
}

pub(super) struct Texture {
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
}

impl Texture {
    pub fn height(&self) -> u32 {
        self.texture.height()
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        self.texture.destroy();
    }
}

/// A vertex buffer that is written anew each frame, and grows to fit.
pub(super) struct Stream(Buffer);

impl Stream {
    pub fn new(gpu: &Gpu) -> Self {
        Self(gpu.buffer(BufferUsages::VERTEX, 1 << 14))
    }

    pub fn write(&mut self, gpu: &Gpu, bytes: &[u8]) {
        if bytes.len() as u64 > self.0.size() {
            self.0 = gpu.buffer(BufferUsages::VERTEX, bytes.len().next_power_of_two());
        }
        if !bytes.is_empty() {
            gpu.queue.write_buffer(&self.0, 0, bytes);
        }
    }

    pub fn slice(&self) -> wgpu::BufferSlice<'_> {
        self.0.slice(..)
    }
}

/// The multisampled targets of the picture.
pub(super) struct Attachments {
    pub size: [u32; 2],
    pub colour: Texture,
    pub depth: Texture,
}

impl Attachments {
    pub fn new(gpu: &Gpu, format: TextureFormat, size: [u32; 2]) -> Self {
        Self { size, colour: gpu.attachment(format, size, SAMPLES), depth: gpu.attachment(DEPTH_FORMAT, size, SAMPLES) }
    }
}
