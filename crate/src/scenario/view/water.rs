//! Water: the surface of each water piece, and the pools that tint and light what lies in them.

use super::lens::Lens;
use super::light::Subject;
use super::painter::Paint;
use super::{Moment, palette};
use crate::draw::{Frame, POOLS, Pool};
use crate::scenario::piece_shapes::Form;
use crate::scenario::stage::Part;
use crate::{MovementMode, Pose};
use glam::{Mat3, Vec3};

/// How much a surface hides, seen square on. That of a pool hides little, since the water behind it does that.
const POOL_OPACITY: f32 = 0.1;
const OTHER_OPACITY: f32 = 0.55;
/// The share of its height up to which a swimmer is under water.
const WATERLINE: f32 = 0.76;

/// The parts that are drawn as pools, by their index in the stage: the nearest boxes of water.
pub(super) struct Pools(Vec<usize>);

impl Pools {
    pub fn nearest(lens: &Lens, moment: Moment) -> Self {
        let mut nearest: Vec<(f32, usize)> = Vec::new();
        for (index, part) in moment.run.stage().parts.iter().enumerate() {
            let Some((pose, half_extents)) = water_box(part, moment) else { continue };
            let distance = (pose.to_local(lens.eye).as_vec3().abs() - half_extents).max(Vec3::ZERO).length();
            nearest.insert(nearest.partition_point(|&(other, _)| other <= distance), (distance, index));
            nearest.truncate(POOLS);
        }
        Self(nearest.into_iter().map(|(_, index)| index).collect())
    }

    pub fn fill(&self, frame: &mut Frame, lens: &Lens, subject: &Subject, moment: Moment) {
        for (pool, &index) in frame.pools.iter_mut().zip(&self.0) {
            let part = &moment.run.stage().parts[index];
            let Some((pose, half_extents)) = water_box(part, moment) else { continue };
            let (axes, eye) = (Mat3::from_quat(pose.rotation), pose.to_local(lens.eye).as_vec3());
            *pool = Pool {
                from_eye: [0, 1, 2].map(|axis| axes.col(axis).extend(eye[axis]).to_array()),
                half_extents: half_extents.extend(0.0).to_array(),
                colour: palette::linear(colour(part), 0.0),
            };
        }
        let waterline = subject.feet + (subject.view_up * WATERLINE * moment.hero.height()).as_dvec3();
        frame.wake = lens.relative(waterline).extend(f32::from(moment.hero.mode() == MovementMode::Swim)).to_array();
        frame.water = [moment.run.seconds(moment.alpha), self.0.len() as f32, 0.0, 0.0];
    }

    pub fn paint(&self, index: usize, part: &Part, seconds: f32) -> Paint {
        let opacity = if self.0.contains(&index) { POOL_OPACITY } else { OTHER_OPACITY };
        Paint { opacity, water: true, grid_offset: -part.conveyor * seconds, ..Paint::matt(colour(part)) }
    }
}

fn colour(part: &Part) -> palette::Rgb {
    part.color.map_or(palette::WATER, palette::rgb)
}

fn water_box(part: &Part, moment: Moment) -> Option<(Pose, Vec3)> {
    match part.form {
        Form::Cuboid { half_extents } if part.water => {
            Some((moment.run.part_pose(part, moment.alpha), half_extents * part.scale))
        }
        _ => None,
    }
}
