//! Draws a draw list on a canvas with wgpu: a shadow pass, then one multisampled pass for the picture.

mod passes;

use crate::bind_groups::Bindings;
use crate::draw::{Batch, COARSEST_SHADOW, DrawList, Frame, Line, Section};
use crate::meshes::Meshes;
use crate::pipelines::Pipelines;
use crate::resources::{Attachments, Gpu, Stream};
use bytemuck::{pod_read_unaligned, try_pod_read_unaligned};

const MALFORMED: &str = "the draw list is malformed";

/// What the shadows may cost.
#[derive(Clone, Copy)]
struct Quality {
    /// The side of one cascade, in texels.
    shadow_size: u32,
    /// The side of the square of filtered samples: 2 or 4.
    shadow_taps: u32,
}

impl Quality {
    fn of(adapter: &wgpu::Adapter) -> Self {
        let software = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        if software || adapter.limits().max_texture_dimension_2d < 4 * COARSEST_SHADOW {
            Self { shadow_size: COARSEST_SHADOW, shadow_taps: 2 }
        } else {
            Self { shadow_size: 2 * COARSEST_SHADOW, shadow_taps: 4 }
        }
    }
}

pub(crate) struct Renderer {
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
    format: wgpu::TextureFormat,
    quality: Quality,
    bindings: Bindings,
    pipelines: Pipelines,
    meshes: Meshes,
    attachments: Option<Attachments>,
    instances: Stream,
    lines: Stream,
    line_count: u32,
    batches: Vec<Batch>,
}

impl Renderer {
    pub async fn new(target: wgpu::SurfaceTarget<'static>) -> Result<Self, String> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let surface = instance.create_surface(target).map_err(|error| error.to_string())?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&options).await.map_err(|error| error.to_string())?;
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(|error| error.to_string())?;
        let gpu = Gpu { device, queue };

        // The back ends prefer different formats, one of them sRGB. The shaders encode colour themselves and both
        // draw to a plain format, so that blending and multisampling give the same result too.
        let plain = [wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::Bgra8Unorm];
        let formats = surface.get_capabilities(&adapter).formats;
        let format = formats.into_iter().find(|format| plain.contains(format)).ok_or("no 8-bit canvas format")?;

        let quality = Quality::of(&adapter);
        let bindings = Bindings::new(&gpu, quality.shadow_size);
        Ok(Self {
            pipelines: Pipelines::new(&gpu, &bindings, format, quality.shadow_taps),
            meshes: Meshes::new(&gpu, &bindings),
            attachments: None,
            instances: Stream::new(&gpu),
            lines: Stream::new(&gpu),
            line_count: 0,
            batches: Vec::new(),
            gpu,
            surface,
            format,
            quality,
            bindings,
        })
    }

    pub fn device(&self) -> &wgpu::Device {
        &self.gpu.device
    }

    /// The longest side that a picture can have, in pixels.
    pub fn largest_size(&self) -> u32 {
        self.gpu.device.limits().max_texture_dimension_2d
    }

    /// Draws `list` at `size` pixels, of which `pixel_ratio` make a CSS pixel.
    pub fn draw(&mut self, list: &[u8], size: [u32; 2], pixel_ratio: f32) -> Result<(), &'static str> {
        let size = size.map(|side| side.clamp(1, self.largest_size()));
        let mut frame = self.upload(list).ok_or(MALFORMED)?;
        frame.viewport = [size[0] as f32, size[1] as f32, pixel_ratio, self.quality.shadow_size as f32];
        self.bindings.set_frame(&self.gpu, frame);

        let attachments = self.attachments_of_size(size);
        let drawn = self.present(&attachments);
        self.attachments = Some(attachments);
        drawn
    }

    fn upload(&mut self, mut list: &[u8]) -> Option<Frame> {
        let mut frame = None;
        self.batches.clear();
        self.line_count = 0;
        while !list.is_empty() {
            let (section, bytes) = DrawList::read(&mut list)?;
            match section {
                Section::Frame => frame = try_pod_read_unaligned(bytes).ok(),
                Section::Mesh => self.meshes.insert(&self.gpu, &self.bindings, bytes)?,
                Section::DropMesh => self.meshes.remove(try_pod_read_unaligned(bytes).ok()?),
                Section::DropAllMeshes => self.meshes.clear(),
                Section::Instances => self.instances.write(&self.gpu, bytes),
                Section::Joints => self.bindings.set_joints(&self.gpu, bytes),
                Section::Batches => {
                    self.batches.extend(bytes.chunks_exact(size_of::<Batch>()).map(pod_read_unaligned::<Batch>));
                }
                Section::Lines => {
                    self.lines.write(&self.gpu, bytes);
                    self.line_count = (bytes.len() / size_of::<Line>()) as u32;
                }
            }
        }
        frame
    }

    fn attachments_of_size(&mut self, size: [u32; 2]) -> Attachments {
        if let Some(attachments) = self.attachments.take().filter(|attachments| attachments.size == size) {
            return attachments;
        }
        let configuration = wgpu::SurfaceConfiguration {
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            format: self.format,
            color_space: Default::default(),
            width: size[0],
            height: size[1],
            present_mode: wgpu::PresentMode::Fifo,
            desired_maximum_frame_latency: 2,
            alpha_mode: wgpu::CompositeAlphaMode::Opaque,
            view_formats: Vec::new(),
        };
        self.surface.configure(&self.gpu.device, &configuration);
        Attachments::new(&self.gpu, self.format, size)
    }

    fn present(&self, attachments: &Attachments) -> Result<(), &'static str> {
        use wgpu::CurrentSurfaceTexture::{Occluded, Suboptimal, Success, Timeout};
        let canvas = match self.surface.get_current_texture() {
            Success(texture) | Suboptimal(texture) => texture,
            Timeout | Occluded => return Ok(()),
            _ => return Err("the canvas is lost"),
        };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.shadow_pass(&mut encoder);
        self.picture_pass(&mut encoder, attachments, &canvas.texture.create_view(&Default::default()));
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.queue.present(canvas);
        Ok(())
    }
}
