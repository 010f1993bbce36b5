//! Gathers a frame's instances and lines, culls them, and sorts them into the batches of a draw list.

use super::lens::Lens;
use super::light::{Cascade, shadow_passes};
use super::models::{Model, Models};
use super::palette::{Rgb, with_opacity};
use super::primitives::Solid;
use crate::Pose;
use crate::draw::{Batch, CASCADES, DrawList, Finish, Frame, Instance, Line, Rows, Section, Surface};
use glam::{DVec3, Mat3, Mat4, Vec3};

/// How one instance looks.
#[derive(Clone, Copy)]
pub(super) struct Paint {
    pub colour: Rgb,
    pub opacity: f32,
    pub finish: Finish,
    /// It ripples, and mirrors the sky.
    pub water: bool,
    pub grid_space: u32,
    pub grid_offset: Vec3,
    /// The passes of [`Batch`] that it may appear in.
    pub passes: u16,
}

impl Paint {
    pub const fn matt(colour: Rgb) -> Self {
        let finish = Finish { grid: 0, slope_tint: 0, glow: 0, gloss: 0 };
        Self {
            colour,
            opacity: 1.0,
            finish,
            water: false,
            grid_space: Instance::LOCAL_GRID,
            grid_offset: Vec3::ZERO,
            passes: u16::MAX,
        }
    }

    /// With a little glow, so that it stands out in shade too.
    pub const fn glossy(colour: Rgb) -> Self {
        let mut paint = Self::matt(colour);
        (paint.finish.gloss, paint.finish.glow) = (110, 36);
        paint
    }

    /// For what is a sign rather than a thing: as bright in shade as in the sun, and casting no shadow.
    pub const fn marker(colour: Rgb, opacity: f32) -> Self {
        let finish = Finish { grid: 0, slope_tint: 0, glow: 130, gloss: 255 };
        Self { opacity, finish, passes: Batch::PICTURE, ..Self::matt(colour) }
    }

    pub const fn only_in(self, passes: u16) -> Self {
        Self { passes: self.passes & passes, ..self }
    }
}

/// The colour and width, in CSS pixels, of an overlay line.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    colour: Rgb,
    opacity: f32,
    width: f32,
}

impl Pen {
    pub const fn new(colour: Rgb, width: f32) -> Self {
        Self { colour, opacity: 1.0, width }
    }

    pub const fn faded(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }
}

#[derive(Default)]
pub(super) struct Painter {
    pub lens: Lens,
    sides: [Vec3; 4],
    cascades: [Cascade; CASCADES],
    models: Models,
    list: DrawList,
    /// Each a batch of one.
    items: Vec<(Batch, Instance)>,
    /// For each item, its place in the drawing order above its index.
    order: Vec<u64>,
    joints: Vec<Rows>,
    lines: Vec<Line>,
    instances: Vec<Instance>,
    batches: Vec<Batch>,
}

const INDEX_BITS: u32 = 23;
/// A sphere's radius over its distance, and the cells that it has from that size up.
const SPHERE_DETAIL: [(f32, u8); 4] = [(0.0, 4), (0.04, 7), (0.15, 12), (0.4, 22)];

impl Painter {
    pub fn is_behind(&self) -> bool {
        self.models.is_behind()
    }

    pub fn forget_meshes(&mut self) {
        self.models = Models::default();
    }

    pub fn begin(&mut self, lens: Lens, frame: Frame, cascades: [Cascade; CASCADES]) {
        (self.lens, self.sides, self.cascades) = (lens, lens.sides(), cascades);
        self.items.clear();
        self.order.clear();
        self.joints.clear();
        self.lines.clear();
        self.list.clear();
        self.list.push(Section::Frame, &[frame]);
        self.models.begin_frame(&mut self.list);
    }

    pub fn solid(&mut self, solid: Solid, pose: Pose, scale: Vec3, paint: Paint) {
        self.model(Model::Solid(solid), pose, scale, paint);
    }

    /// With as few triangles as keep it round at its size in the picture, and fewer still for its shadow.
    pub fn sphere(&mut self, pose: Pose, radii: Vec3, paint: Paint) {
        let size = radii.abs().max_element() / self.lens.relative(pose.position).length();
        let level = SPHERE_DETAIL.iter().take_while(|(from_size, _)| size > *from_size).count().max(1) - 1;
        for (level, passes) in [(level, Batch::PICTURE), (level.saturating_sub(1), !Batch::PICTURE)] {
            self.solid(Solid::Sphere { cells: SPHERE_DETAIL[level].1 }, pose, radii, paint.only_in(passes));
        }
    }

    pub fn model(&mut self, model: Model, pose: Pose, scale: Vec3, paint: Paint) {
        let surface = match model {
            _ if paint.water => Surface::Water,
            _ if paint.opacity < 1.0 => Surface::Translucent,
            Model::Solid(_) if scale.element_product() > 0.0 => Surface::Closed,
            _ => Surface::TwoSided,
        };
        self.place(model, surface, pose, scale, paint, None);
    }

    /// `joints` take the bind pose to the frame of `pose`, within `reach` metres of its origin.
    pub fn skinned(&mut self, model: Model, pose: Pose, joints: &[Mat4], reach: f32, paint: Paint) {
        self.place(model, Surface::Skinned, pose, Vec3::ONE, paint, Some(reach));
        self.joints.extend(joints.iter().map(|joint| [0, 1, 2].map(|row| joint.row(row).to_array())));
    }

    pub fn line(&mut self, from: DVec3, to: DVec3, pen: Pen) {
        let [from, to] = [from, to].map(|point| self.lens.relative(point).to_array());
        self.lines.push(Line { from, width: pen.width, to, colour: with_opacity(pen.colour, pen.opacity) });
    }

    /// The box round a model's meshes, as its centre and half extents.
    pub fn bounds(&mut self, model: Model) -> (Vec3, Vec3) {
        let chunks = self.models.chunks(model, &mut self.list);
        let corners = chunks.iter().flat_map(|chunk| [-1.0, 1.0].map(|side| chunk.centre + side * chunk.half_extents));
        let [low, high] = super::shading::bounds(corners.map(Vec3::into));
        (0.5 * (low + high), 0.5 * (high - low))
    }

    fn place(&mut self, model: Model, surface: Surface, pose: Pose, scale: Vec3, paint: Paint, reach: Option<f32>) {
        let origin = self.lens.relative(pose.position);
        let axes = Mat3::from_quat(pose.rotation) * Mat3::from_diagonal(scale);
        let instance = Instance {
            transform: [0, 1, 2].map(|row| axes.row(row).extend(origin[row]).to_array()),
            grid_offset: paint.grid_offset.to_array(),
            grid_space: paint.grid_space,
            colour: with_opacity(paint.colour, paint.opacity),
            finish: paint.finish,
            first_joint: self.joints.len() as u32,
        };
        for chunk in self.models.chunks(model, &mut self.list) {
            let (centre, radius) = match reach {
                Some(reach) => (origin, reach),
                None => (origin + axes * chunk.centre, (chunk.half_extents * scale).length()),
            };
            let mut passes = u16::from(self.sides.iter().all(|side| side.dot(centre) < radius)) * Batch::PICTURE;
            if !is_blended(surface as u16) {
                passes |= shadow_passes(&self.cascades, centre, radius);
            }
            passes &= paint.passes;
            if passes != 0 && self.items.len() < 1 << INDEX_BITS {
                let batch = Batch { mesh: chunk.id, first_instance: 0, instances: 1, surface: surface as u16, passes };
                self.order.push(rank(&batch, centre.length() + radius) << INDEX_BITS | self.items.len() as u64);
                self.items.push((batch, instance));
            }
        }
    }

    pub fn finish(&mut self) -> &[u8] {
        self.order.sort_unstable();
        self.instances.clear();
        self.batches.clear();
        for key in &self.order {
            let (batch, instance) = self.items[(key % (1 << INDEX_BITS)) as usize];
            match self.batches.last_mut() {
                Some(last) if (last.mesh, last.surface, last.passes) == (batch.mesh, batch.surface, batch.passes) => {
                    last.instances += 1;
                }
                _ => self.batches.push(Batch { first_instance: self.instances.len() as u32, ..batch }),
            }
            self.instances.push(instance);
        }
        self.list.push(Section::Instances, &self.instances);
        self.list.push(Section::Joints, &self.joints);
        self.list.push(Section::Batches, &self.batches);
        self.list.push(Section::Lines, &self.lines);
        self.list.bytes()
    }
}

fn is_blended(surface: u16) -> bool {
    surface >= Surface::Translucent as u16
}

/// Opaque things go by mesh, the nearest first so that what they hide is never shaded. Translucent ones must blend
/// from the farthest. Going by the far side puts a floor, or a glass wall, behind what stands in front of it.
fn rank(batch: &Batch, far_side: f32) -> u64 {
    // The bits of a positive float sort as it does.
    let distance = u64::from(far_side.to_bits() >> 15 & 0xffff);
    let within_surface = if is_blended(batch.surface) {
        0xffff - distance
    } else {
        u64::from(batch.mesh) << 19 | u64::from(batch.passes) << 16 | distance
    };
    // Glass and water blend in one order.
    u64::from(batch.surface.min(Surface::Translucent as u16)) << 39 | within_surface
}
