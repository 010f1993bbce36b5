//! Every pipeline, and the vertex layouts that match the draw list's records.

use crate::bind_groups::{Bindings, JOINTS_PER_ROW};
use crate::draw::{Instance, Line, SkinVertex, Vertex};
use crate::resources::{DEPTH_FORMAT, Gpu, SAMPLES};
use std::cell::OnceCell;
use wgpu::{
    CompareFunction, Face, PrimitiveTopology, RenderPipeline, VertexBufferLayout, VertexStepMode, vertex_attr_array,
};

const SHADERS: &str = concat!(
    include_str!("shaders/frame.wgsl"),
    include_str!("shaders/geometry.wgsl"),
    include_str!("shaders/surface.wgsl"),
    include_str!("shaders/water.wgsl"),
    include_str!("shaders/sky.wgsl"),
    include_str!("shaders/line.wgsl"),
);

type Buffers = &'static [Option<VertexBufferLayout<'static>>];

const fn buffer<T>(step_mode: VertexStepMode, attributes: &[wgpu::VertexAttribute]) -> Option<VertexBufferLayout<'_>> {
    Some(VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes })
}

const INSTANCES: Option<VertexBufferLayout> = buffer::<Instance>(
    VertexStepMode::Instance,
    &vertex_attr_array![
        0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x3, 4 => Uint32, 5 => Unorm8x4, 6 => Unorm8x4, 7 => Uint32
    ],
);
const VERTICES: Option<VertexBufferLayout> =
    buffer::<Vertex>(VertexStepMode::Vertex, &vertex_attr_array![8 => Float32x3, 9 => Snorm16x4]);
const SKINS: Option<VertexBufferLayout> = buffer::<SkinVertex>(
    VertexStepMode::Vertex,
    &vertex_attr_array![10 => Uint16x4, 11 => Unorm8x4, 12 => Unorm8x4, 13 => Float32x2, 14 => Float32x2],
);
const LINES: Option<VertexBufferLayout> =
    buffer::<Line>(VertexStepMode::Instance, &vertex_attr_array![0 => Float32x4, 1 => Float32x3, 2 => Unorm8x4]);

/// Keeps a surface that the sun grazes from shadowing itself.
const SHADOW_BIAS: wgpu::DepthBiasState = wgpu::DepthBiasState { constant: 0, slope_scale: 1.5, clamp: 0.0 };

#[derive(Clone, Copy)]
struct Recipe {
    vertex: &'static str,
    /// Empty for a shadow that needs only depth.
    fragment: &'static str,
    buffers: Buffers,
    /// The bind groups that it reads.
    groups: &'static [usize],
    topology: PrimitiveTopology,
    cull: Option<Face>,
    depth: CompareFunction,
    blended: bool,
}

const TWO_SIDED: Recipe = Recipe {
    vertex: "rigid_vertex",
    fragment: "rigid_fragment",
    buffers: &[INSTANCES, VERTICES],
    groups: &[0, 1],
    topology: PrimitiveTopology::TriangleList,
    cull: None,
    depth: CompareFunction::GreaterEqual,
    blended: false,
};
const CLOSED: Recipe = Recipe { cull: Some(Face::Back), ..TWO_SIDED };
const TRANSLUCENT: Recipe = Recipe { fragment: "translucent_fragment", blended: true, ..TWO_SIDED };
const WATER: Recipe = Recipe { vertex: "water_vertex", fragment: "water_fragment", ..TRANSLUCENT };
const SKINNED: Recipe = Recipe {
    vertex: "skinned_vertex",
    fragment: "skinned_fragment",
    buffers: &[INSTANCES, VERTICES, SKINS],
    groups: &[0, 1, 2],
    ..TWO_SIDED
};
const CUT_OUT: Recipe = Recipe { fragment: "cut_out_fragment", ..SKINNED };
const SHEER: Recipe = Recipe { fragment: "sheer_fragment", blended: true, ..SKINNED };
const CUT_OUT_SHADOW: Recipe =
    Recipe { fragment: "cut_out_shadow", groups: &[0, 2], depth: CompareFunction::Less, ..SKINNED };
const SKY: Recipe = Recipe { vertex: "sky_vertex", fragment: "sky_fragment", buffers: &[], ..TWO_SIDED };
const LINE: Recipe = Recipe {
    vertex: "line_vertex",
    fragment: "line_fragment",
    buffers: &[LINES],
    topology: PrimitiveTopology::TriangleStrip,
    blended: true,
    ..TWO_SIDED
};
const HIDDEN_LINE: Recipe = Recipe { fragment: "hidden_line_fragment", depth: CompareFunction::Less, ..LINE };

pub(super) struct Pipelines {
    /// By `Surface`.
    pub surfaces: [RenderPipeline; 5],
    /// By opaque `Surface`.
    pub shadows: [RenderPipeline; 3],
    pub sky: RenderPipeline,
    /// The hidden parts of lines, then the parts in view.
    pub lines: [RenderPipeline; 2],
    /// Most pages never draw such a skin, and do not wait for these.
    see_through: OnceCell<SeeThrough>,
    module: wgpu::ShaderModule,
    format: wgpu::TextureFormat,
}

/// For skins that are not opaque.
pub(super) struct SeeThrough {
    /// The solid part, its shadow, and the part that is blended.
    pub cut_out: RenderPipeline,
    pub shadow: RenderPipeline,
    pub sheer: RenderPipeline,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, bindings: &Bindings, format: wgpu::TextureFormat, shadow_taps: u32) -> Self {
        let source =
            format!("const SHADOW_TAPS = {shadow_taps};\nconst JOINTS_PER_ROW = {JOINTS_PER_ROW}u;\n{SHADERS}");
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let picture = |recipe| build(gpu, bindings, &module, recipe, Some(format));
        let shadow = |(vertex, recipe)| {
            build(
                gpu,
                bindings,
                &module,
                Recipe { vertex, fragment: "", groups: &[0], depth: CompareFunction::Less, ..recipe },
                None,
            )
        };
        Self {
            surfaces: [SKINNED, CLOSED, TWO_SIDED, TRANSLUCENT, WATER].map(picture),
            shadows: [("skinned_shadow", SKINNED), ("rigid_shadow", CLOSED), ("rigid_shadow", TWO_SIDED)].map(shadow),
            sky: picture(SKY),
            lines: [HIDDEN_LINE, LINE].map(picture),
            see_through: OnceCell::new(),
            module,
            format,
        }
    }

    pub fn see_through(&self, gpu: &Gpu, bindings: &Bindings) -> &SeeThrough {
        let build = |recipe, format| build(gpu, bindings, &self.module, recipe, format);
        self.see_through.get_or_init(|| SeeThrough {
            cut_out: build(CUT_OUT, Some(self.format)),
            shadow: build(CUT_OUT_SHADOW, None),
            sheer: build(SHEER, Some(self.format)),
        })
    }
}

/// Without a colour format, the pipeline draws into the shadow map.
fn build(
    gpu: &Gpu,
    bindings: &Bindings,
    module: &wgpu::ShaderModule,
    recipe: Recipe,
    format: Option<wgpu::TextureFormat>,
) -> RenderPipeline {
    let group = |group| recipe.groups.contains(&group).then_some(&bindings.layouts[group]);
    let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[0, 1, 2].map(group)[..=recipe.groups[recipe.groups.len() - 1]],
        ..Default::default()
    });
    let blend = recipe.blended.then_some(wgpu::BlendState::ALPHA_BLENDING);
    let targets = &[format.map(|format| wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })];
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(recipe.vertex),
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(recipe.vertex),
            compilation_options: Default::default(),
            buffers: recipe.buffers,
        },
        fragment: (!recipe.fragment.is_empty()).then(|| wgpu::FragmentState {
            module,
            entry_point: Some(recipe.fragment),
            compilation_options: Default::default(),
            targets: if format.is_some() { targets } else { &[] },
        }),
        primitive: wgpu::PrimitiveState { topology: recipe.topology, cull_mode: recipe.cull, ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(!recipe.blended),
            depth_compare: Some(recipe.depth),
            stencil: Default::default(),
            bias: if format.is_some() { Default::default() } else { SHADOW_BIAS },
        }),
        multisample: wgpu::MultisampleState { count: if format.is_some() { SAMPLES } else { 1 }, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}
