//! A clip baked for playing: evenly spaced frames, without root motion, with its ground plane and its feet against it.

use super::limb::{FootPose, Limb};
use super::plants::{self, Contacts, Path};
use super::skeleton::{get, is_named, local_pose, placed_pose, time_span};
use crate::footing::math::{ground_joint, level, wrap};
use crate::footing::trs::Trs;
use crate::footing::vectors::{Vec3, Vec4};
use crate::footing::{Clip, Joint, Property};

const FRAME_RATE: f32 = 60.0;
/// Seconds. A clip of a single key is held for this long.
const SHORTEST_CLIP: f32 = 0.01;
/// Radians of pitch that a planted foot ignores, so that the wobble of compressed keys does not rock it.
const WOBBLE: f32 = 0.06;
/// Leg lengths. Hips that end a clip this far from where they began have root motion.
const LEAST_ROOT_MOTION: f32 = 0.25;
/// In a clip with one of these in its name, so do hips that end it higher.
const CLIMBING_WORDS: &[&str] = &["climb", "ladder", "mantle"];
/// Leg lengths. Feet that rest further than this from the floor are in the air, however still they are.
const MOST_FLOOR_ERROR: f32 = 0.12;

/// One plant of one foot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stance {
    /// Seconds from the clip's first key to the middle of the plant.
    pub middle: f32,
    /// Half its duration.
    pub half: f32,
    /// The foot's base at the middle, in model space, and its yaw.
    pub place: Vec4,
}

#[derive(Clone, Debug)]
pub(crate) struct Motion {
    /// The time of the first key.
    pub start: f32,
    /// From the first key to the last.
    pub duration: f32,
    /// The body's velocity over the ground at rate 1, in model space.
    pub velocity: Vec3,
    /// The root motion of one loop, which the frames no longer hold.
    pub travel: Vec3,
    /// The ground's rise along x and along z, and its height at the origin.
    pub plane: Vec3,
    /// The mean height of the hips over that plane.
    pub hip_height: f32,
    /// For each leg.
    pub stances: Vec<Vec<Stance>>,
    /// For each frame, the rig's channels and then two for each foot.
    frames: Vec<Vec4>,
    width: usize,
    /// The frames after the first.
    count: usize,
    /// The cycles of the legs that it holds.
    pub(super) cycles: f32,
}

/// What baking needs to know of a rig.
pub(super) struct Baker<'a> {
    pub joints: &'a [Joint],
    pub channels: &'a [(usize, Property)],
    pub limbs: &'a [Limb],
    pub placement: &'a Trs,
    pub leg: f32,
    pub most_frames: usize,
}

impl Baker<'_> {
    pub fn bake(&self, clip: &Clip) -> Motion {
        let (start, end) = time_span(clip);
        let duration = (end - start).max(SHORTEST_CLIP);
        let count = ((duration * FRAME_RATE).round() as usize).max(2).min(self.most_frames);
        let at = |frame: usize| local_pose(self.joints, Some((clip, start + duration * frame as f32 / count as f32)));
        let hips = |local: &[Trs]| self.hips(&placed_pose(self.joints, local, self.placement));
        let travel = hips(&at(count)) - hips(&at(0));
        let far = if travel.y > 0.0 && is_named(&clip.name, CLIMBING_WORDS) { travel } else { level(travel) };
        let travel = if far.norm() > LEAST_ROOT_MOTION * self.leg { travel } else { Vec3::ZERO };
        let in_place = |frame: usize| {
            let mut local = at(frame);
            let back = self.placement.local_vector(travel) * frame as f32 / count as f32;
            let tops = local.iter_mut().zip(self.joints).filter(|(_, joint)| joint.parent.is_none());
            tops.for_each(|(top, _)| top.translation -= back);
            local
        };
        let poses: Vec<_> = (0..=count).map(in_place).collect();
        Motion { start, travel, ..self.bake_poses(&poses, duration) }
    }

    /// Bakes evenly spaced local poses, of which the last closes the loop.
    pub fn bake_poses(&self, poses: &[Vec<Trs>], duration: f32) -> Motion {
        let count = poses.len() - 1;
        let placed: Vec<_> = poses.iter().map(|local| placed_pose(self.joints, local, self.placement)).collect();
        let paths: Vec<Path> =
            self.limbs.iter().map(|limb| placed[..count].iter().map(|pose| limb.ends(pose)).collect()).collect();
        let frame_time = duration / count as f32;
        let Contacts { velocity, mut plane, mut plants } = plants::detect(&paths, frame_time, self.leg);
        if velocity == Vec3::ZERO && plane.z.abs() > MOST_FLOOR_ERROR * self.leg {
            plane = Vec3::ZERO;
            plants.iter_mut().for_each(Vec::clear);
        }

        let ground = ground_joint(plane);
        let (mut feet, mut stances) = (Vec::new(), Vec::new());
        for (limb, plants) in self.limbs.iter().zip(&plants) {
            let mut foot: Vec<_> = placed.iter().map(|pose| limb.read(pose, &ground, 1.0)).collect();
            plants.iter().for_each(|&plant| steady(&mut foot, plant));
            let stance = |&(first, frames): &(usize, usize)| {
                let middle = foot[(first + frames / 2) % count];
                // With an even number of frames the middle falls between two.
                let early = if frames % 2 == 0 { 0.5 * frame_time } else { 0.0 };
                Stance {
                    middle: wrap((first + frames / 2) as f32 * frame_time - early, duration),
                    half: 0.5 * frames as f32 * frame_time,
                    place: level(ground.point(middle.base) + velocity * early).extend(middle.yaw),
                }
            };
            stances.push(plants.iter().map(stance).collect());
            feet.push(foot);
        }

        let width = self.channels.len() + 2 * self.limbs.len();
        let mut frames: Vec<Vec4> = Vec::with_capacity(width * poses.len());
        for (index, pose) in poses.iter().enumerate() {
            for &(joint, property) in self.channels {
                let value = get(&pose[joint], property);
                let flipped =
                    index > 0 && property == Property::Rotation && value.dot(frames[frames.len() - width]) < 0.0;
                frames.push(if flipped { -value } else { value });
            }
            frames.extend(feet.iter().flat_map(|foot| foot[index].to_channels()));
        }
        let hip_height = placed.iter().map(|pose| self.hips(pose).y).sum::<f32>() / placed.len() as f32 - plane.z;
        let (travel, cycles) = (Vec3::ZERO, cycles(&stances));
        Motion { start: 0.0, duration, velocity, travel, plane, hip_height, stances, frames, width, count, cycles }
    }

    fn hips(&self, pose: &[Trs]) -> Vec3 {
        self.limbs.iter().map(|limb| pose[limb.joints.hip].translation).sum::<Vec3>() / self.limbs.len() as f32
    }
}

pub(super) fn cycles(stances: &[Vec<Stance>]) -> f32 {
    stances.iter().map(Vec::len).min().unwrap_or(1).max(1) as f32
}

/// Takes the wobble out of a plant: the foot rolls down to its flattest once, and up from it once.
fn steady(foot: &mut [FootPose], (first, frames): (usize, usize)) {
    let count = foot.len() - 1;
    let at = |step: usize| (first + step) % count;
    if frames == count {
        let mean = foot.iter().map(|pose| pose.pitch).sum::<f32>() / foot.len() as f32;
        let pitch = if mean.abs() < 4.0 * WOBBLE { 0.0 } else { mean };
        foot.iter_mut().for_each(|pose| pose.pitch = pitch);
        return;
    }
    let flatter = |a: usize, b: usize| if foot[at(b)].pitch.abs() < foot[at(a)].pitch.abs() { b } else { a };
    let flattest = (0..frames).reduce(flatter).unwrap_or(0);
    for (steps, outer) in [(flattest + 1, 0), (frames - flattest - 1, frames - 1)] {
        let side = foot[at(outer)].pitch.signum();
        let mut least = f32::MAX;
        for step in 0..steps {
            let pose = &mut foot[at(outer.abs_diff(step))];
            least = least.min(pose.pitch * side).max(0.0);
            pose.pitch = side * (2.0 * (least - WOBBLE)).max(0.0).min(least);
        }
    }
    foot[count].pitch = foot[0].pitch;
}

impl Motion {
    pub fn speed(&self) -> f32 {
        self.velocity.norm()
    }

    #[inline(always)]
    pub fn is_gait(&self) -> bool {
        self.velocity != Vec3::ZERO
    }

    /// Seconds of one cycle of the legs. A clip may hold several.
    pub fn cycle(&self) -> f32 {
        self.duration / self.cycles
    }

    /// The share of the time for which a foot is planted, on average.
    pub fn duty(&self) -> f32 {
        2.0 * self.stances.iter().flatten().map(|stance| stance.half).sum::<f32>()
            / (self.duration * self.stances.len() as f32)
    }

    /// The two frames around a time from the first key, and the share of the second.
    #[inline(always)]
    pub fn frames_at(&self, time: f32) -> (&[Vec4], &[Vec4], f32) {
        let count = self.count;
        let position = (time / self.duration).clamp(0.0, 1.0) * count as f32;
        let index = (position as usize).min(count - 1);
        let (first, second) = self.frames[index * self.width..][..2 * self.width].split_at(self.width);
        (first, second, position - index as f32)
    }
}
