//! The shaders' bind groups: 0 is a view (the frame and the joints), 1 the shadow map, 2 a skinned mesh's texture.

use crate::draw::{CASCADES, Frame, Rows, Style};
use crate::resources::{Buffer, DEPTH_FORMAT, Gpu, Texture};
use wgpu::{BindGroup, BindGroupLayout, BindingResource, BindingType, FilterMode, TextureSampleType};

/// WebGL2 has no storage buffers and small uniform blocks, so joints travel in a texture, three texels each.
pub(super) const JOINTS_PER_ROW: u32 = 64;

/// The camera, then the sun for each cascade.
const VIEWS: usize = 1 + CASCADES;

pub(super) struct Bindings {
    pub layouts: [BindGroupLayout; 3],
    pub shadows: BindGroup,
    pub shadow_map: Texture,
    frames: [Buffer; VIEWS],
    joints: Texture,
    views: [BindGroup; VIEWS],
}

impl Bindings {
    pub fn new(gpu: &Gpu, shadow_size: u32) -> Self {
        use wgpu::SamplerBindingType::{Comparison, Filtering};
        let uniform = wgpu::BufferBindingType::Uniform;
        let frame = BindingType::Buffer { ty: uniform, has_dynamic_offset: false, min_binding_size: None };
        let layouts = [
            layout(gpu, [frame, texture(TextureSampleType::Float { filterable: false })]),
            layout(gpu, [texture(TextureSampleType::Depth), BindingType::Sampler(Comparison)]),
            layout(gpu, [texture(TextureSampleType::Float { filterable: true }), BindingType::Sampler(Filtering)]),
        ];

        let compare = Some(wgpu::CompareFunction::LessEqual);
        let shadow_sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor { compare, ..linear() });

        let shadow_map = gpu.attachment(DEPTH_FORMAT, [CASCADES as u32 * shadow_size, shadow_size], 1);
        let frames = std::array::from_fn(|_| gpu.buffer(wgpu::BufferUsages::UNIFORM, size_of::<Frame>()));
        let joints = joint_texture(gpu, 4);
        Self {
            shadows: sampled(gpu, &layouts[1], &shadow_map, &shadow_sampler),
            views: views(gpu, &layouts[0], &frames, &joints),
            layouts,
            shadow_map,
            frames,
            joints,
        }
    }

    pub fn camera_view(&self) -> &BindGroup {
        &self.views[0]
    }

    pub fn sun_view(&self, cascade: usize) -> &BindGroup {
        &self.views[1 + cascade]
    }

    pub fn material(&self, gpu: &Gpu, image: &Texture, style: Style) -> BindGroup {
        let [address_mode_u, address_mode_v] = style.wraps.map(|wrap| match wrap {
            1 => wgpu::AddressMode::ClampToEdge,
            2 => wgpu::AddressMode::MirrorRepeat,
            _ => wgpu::AddressMode::Repeat,
        });
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mag_filter: if style.nearest == 1 { FilterMode::Nearest } else { FilterMode::Linear },
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..linear()
        });
        sampled(gpu, &self.layouts[2], image, &sampler)
    }

    pub fn set_frame(&self, gpu: &Gpu, frame: Frame) {
        let projections = [frame.view_projection].into_iter().chain(frame.shadow_projections);
        for (buffer, view_projection) in self.frames.iter().zip(projections) {
            gpu.queue.write_buffer(buffer, 0, bytemuck::bytes_of(&Frame { view_projection, ..frame }));
        }
    }

    pub fn set_joints(&mut self, gpu: &Gpu, bytes: &[u8]) {
        let row_bytes = JOINTS_PER_ROW as usize * size_of::<Rows>();
        let rows = (bytes.len().div_ceil(row_bytes) as u32).min(gpu.device.limits().max_texture_dimension_2d);
        if rows == 0 {
            return;
        }
        if rows > self.joints.height() {
            self.joints = joint_texture(gpu, rows);
            self.views = views(gpu, &self.layouts[0], &self.frames, &self.joints);
        }
        let mut whole_rows = bytes.to_vec();
        whole_rows.resize(rows as usize * row_bytes, 0);
        gpu.write_image(&self.joints, 0, [3 * JOINTS_PER_ROW, rows], &whole_rows);
    }
}

fn linear() -> wgpu::SamplerDescriptor<'static> {
    wgpu::SamplerDescriptor { mag_filter: FilterMode::Linear, min_filter: FilterMode::Linear, ..Default::default() }
}

fn joint_texture(gpu: &Gpu, rows: u32) -> Texture {
    gpu.image(wgpu::TextureFormat::Rgba32Float, [3 * JOINTS_PER_ROW, rows], 1)
}

fn texture(sample_type: TextureSampleType) -> BindingType {
    BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled: false }
}

fn layout(gpu: &Gpu, [first, second]: [BindingType; 2]) -> BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |binding, ty| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries = &[entry(0, first), entry(1, second)];
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}

fn group(gpu: &Gpu, layout: &BindGroupLayout, [first, second]: [BindingResource; 2]) -> BindGroup {
    let entry = |binding, resource| wgpu::BindGroupEntry { binding, resource };
    let entries = &[entry(0, first), entry(1, second)];
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
}

fn sampled(gpu: &Gpu, layout: &BindGroupLayout, texture: &Texture, sampler: &wgpu::Sampler) -> BindGroup {
    group(gpu, layout, [BindingResource::TextureView(&texture.view), BindingResource::Sampler(sampler)])
}

fn views(gpu: &Gpu, layout: &BindGroupLayout, frames: &[Buffer; VIEWS], joints: &Texture) -> [BindGroup; VIEWS] {
    let view =
        |frame: &Buffer| group(gpu, layout, [frame.as_entire_binding(), BindingResource::TextureView(&joints.view)]);
    frames.each_ref().map(view)
}
