//! The draw list: all that the renderer knows of a frame, as bytes that pass from one wasm module to another.
//!
//! A list is a run of sections, each a kind, a length and that many bytes of the records below. Meshes are sent
//! once and kept under their ids; all else lasts one frame. Positions are relative to the camera, so f32 is enough
//! however far the level lies from the origin. Both ends ship together, and a list is never stored.

// The renderer's crate compiles this module too. Each end, the writer or the reader, leaves part of it unused.
#![allow(dead_code)]

mod list;

use bytemuck::{Pod, Zeroable};
pub(crate) use list::{DrawList, Section};

/// How many shadow maps cover the view, the nearest first.
pub(crate) const CASCADES: usize = 2;

/// The side of the coarsest shadow map, in texels. A map that moves by whole texels of this size never shimmers.
pub(crate) const COARSEST_SHADOW: u32 = 1024;

/// How many boxes of water tint what is seen through them.
pub(crate) const POOLS: usize = 4;

/// A box of water.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct Pool {
    /// From the camera's place to the box's frame.
    pub from_eye: Rows,
    pub half_extents: [f32; 4],
    pub colour: [f32; 4],
}

/// The camera, the light and the sky. `shaders/frame.wgsl` mirrors it. Colours are linear.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct Frame {
    /// Depth is reversed: 1 at the near plane, 0 at infinity.
    pub view_projection: [f32; 16],
    pub shadow_projections: [[f32; 16]; CASCADES],
    /// The width of each shadow map, in metres.
    pub shadow_widths: [f32; 4],
    /// From the middle of the picture to its right edge, to its top edge, and the ray through it.
    pub sky_rays: [[f32; 4]; 3],
    /// With the share of cloud.
    pub zenith: [f32; 4],
    /// With the haze's density, per metre.
    pub horizon: [f32; 4],
    /// With the brightness of the stars.
    pub nadir: [f32; 4],
    /// Towards the sun.
    pub sun: [f32; 4],
    pub sun_colour: [f32; 4],
    /// The side from which `ambient_above` falls.
    pub ambient_up: [f32; 4],
    pub ambient_above: [f32; 4],
    pub ambient_below: [f32; 4],
    /// Up, and the cosine of the steepest slope that is left untinted.
    pub slope: [f32; 4],
    pub steep_colour: [f32; 4],
    /// Multiplies the colour of walls and ceilings.
    pub wall_tint: [f32; 4],
    /// The centre of a soft patch of shade, and how dark it is.
    pub shade: [f32; 4],
    /// The camera's place within the world's grid.
    pub grid_origin: [f32; 4],
    /// The seconds that ripples go by, and how many of `pools` there are.
    pub water: [f32; 4],
    /// Where rings spread from on water, and how strongly.
    pub wake: [f32; 4],
    /// The nearest first.
    pub pools: [Pool; POOLS],
    /// Set by the renderer: width and height in pixels, pixels to a CSS pixel, and the side of a shadow map.
    pub viewport: [f32; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub(crate) struct Vertex {
    pub position: [f32; 3],
    /// Normalised to ±32767. Zero shades the triangle flat.
    pub normal: [i16; 4],
}

/// What a skinned mesh adds to each [`Vertex`].
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(crate) struct SkinVertex {
    pub joints: [u16; 4],
    pub weights: [u8; 4],
    /// sRGB, and how much of the instance's colour multiplies it.
    pub colour: [u8; 4],
    pub uv: [f32; 2],
    /// Its opacity, which the texture's multiplies, and the least that is drawn as solid. An opaque mesh ignores both.
    pub alpha: [f32; 2],
}

/// How a skinned mesh is drawn. All zeros is glTF's default.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct Style {
    /// [`Style::OPAQUE`] or one of its kin.
    pub alpha_mode: u8,
    /// Along u and v: 0 repeats, 1 clamps to the edge and 2 mirrors.
    pub wraps: [u8; 2],
    /// 1 to magnify texels as squares.
    pub nearest: u8,
}

impl Style {
    pub const OPAQUE: u8 = 0;
    /// What is not solid is cut away.
    pub const MASK: u8 = 1;
    /// What is not solid is blended over all that is.
    pub const BLEND: u8 = 2;
}

/// A mesh to keep. Its vertices, skin vertices, indices (u32) and texels (sRGB, four bytes each) follow it.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct MeshHeader {
    pub id: u32,
    pub vertices: u32,
    /// Zero, or one for each vertex.
    pub skin_vertices: u32,
    pub indices: u32,
    /// Zero without a texture.
    pub texture_size: [u32; 2],
    pub style: Style,
}

/// The top three rows of an affine transform.
pub(crate) type Rows = [[f32; 4]; 3];

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct Instance {
    pub transform: Rows,
    /// Added to the grid's coordinates, in metres.
    pub grid_offset: [f32; 3],
    /// [`Instance::WORLD_GRID`] or one of its kin.
    pub grid_space: u32,
    /// sRGB, and opacity.
    pub colour: [u8; 4],
    pub finish: Finish,
    /// Where a skinned instance's joints begin among the frame's.
    pub first_joint: u32,
}

impl Instance {
    /// Lines run on across neighbouring pieces.
    pub const WORLD_GRID: u32 = 0;
    /// Lines ride on the piece.
    pub const LOCAL_GRID: u32 = 1;
    /// Lines ride on the piece, as those of a cube blown up into a ball.
    pub const SPHERE_GRID: u32 = 2;
}

/// How strongly each effect shows on a surface, from 0 to 255.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct Finish {
    pub grid: u8,
    pub slope_tint: u8,
    pub glow: u8,
    pub gloss: u8,
}

/// Neighbouring instances of one mesh, drawn in one call. Batches are drawn in their order.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(crate) struct Batch {
    pub mesh: u32,
    pub first_instance: u32,
    pub instances: u32,
    /// A [`Surface`].
    pub surface: u16,
    /// [`Batch::PICTURE`], and [`Batch::shadow`] of each cascade that it casts into.
    pub passes: u16,
}

impl Batch {
    pub const PICTURE: u16 = 1;

    pub const fn shadow(cascade: usize) -> u16 {
        2 << cascade
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Surface {
    Skinned,
    /// Wound anticlockwise from outside, so that back faces can be skipped.
    Closed,
    TwoSided,
    /// Blended over all else, and casts no shadow.
    Translucent,
    /// Likewise, with ripples.
    Water,
}

/// A line with round ends, which shows faintly through what hides it. With no length it is a dot.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct Line {
    pub from: [f32; 3],
    /// In CSS pixels.
    pub width: f32,
    pub to: [f32; 3],
    /// sRGB, and opacity.
    pub colour: [u8; 4],
}
