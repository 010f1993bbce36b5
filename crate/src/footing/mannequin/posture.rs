//! The mannequin's controls: a few numbers that pose it, and the clip that a moving posture makes.

use super::{ARMS, HEAD, HEEL, JOINTS, LEGS, PELVIS, TOE, offset};
use crate::footing::bones::Bones;
use crate::footing::math::{blend, ground_joint, pitched, rolled, yawed};
use crate::footing::vectors::{Quat, Vec3};
use crate::footing::{Clip, Property, Track};
use glam::Vec2;

const KEY_RATE: f32 = 60.0;

/// Angles are in degrees, and pairs are left then right.
#[derive(Clone, Copy, Default)]
pub(super) struct Posture {
    /// The point between the hips.
    pub hips: Vec3,
    /// Of the pelvis, chest and head, each in model space: lean forwards, turn left, tip left.
    pub pelvis: Vec3,
    pub chest: Vec3,
    pub head: Vec3,
    /// Swing forwards, spread outwards, bend of the elbow.
    pub arms: [Vec3; 2],
    /// Where the wrists go, in place of `arms`.
    pub wrists: Option<[Vec3; 2]>,
    /// How far the whole posture then lies over forwards, about the hips.
    pub lie: f32,
    pub feet: [Foot; 2],
    /// The ground's rise along x and along z.
    pub gradient: Vec2,
}

/// A foot against the ground plane.
#[derive(Clone, Copy, Default)]
pub(super) struct Foot {
    /// The middle of the sole, were it rolled flat.
    pub base: Vec3,
    pub yaw: f32,
    /// Positive with the toe up.
    pub pitch: f32,
    /// From 0 for toes in line with the foot to 1 for toes flat on the ground.
    pub grip: f32,
}

#[inline(never)]
fn turned(degrees: Vec3) -> Quat {
    yawed(degrees.y.to_radians()) * pitched(-degrees.x.to_radians()) * rolled(degrees.z.to_radians())
}

impl Posture {
    /// The pelvis's position, and every joint's rotation in model space.
    fn pose(&self) -> (Vec3, [Quat; JOINTS.len()]) {
        let mut rotations = [Quat::IDENTITY; JOINTS.len()];
        let (pelvis, chest, head) = (turned(self.pelvis), turned(self.chest), turned(self.head));
        rotations[PELVIS..=HEAD].copy_from_slice(&[
            pelvis,
            blend(pelvis, chest, 0.55),
            chest,
            blend(chest, head, 0.4),
            head,
        ]);
        let position = self.hips - pelvis * (Vec3::Y * offset(LEGS[0]).y);
        for (side, outward) in [-1.0, 1.0].into_iter().enumerate() {
            let angles = self.arms[side] * 1_f32.to_radians();
            let (swing, spread, elbow) = (angles.x, angles.y, angles.z);
            let upper = chest * pitched(swing) * rolled(outward * spread) * yawed(outward * 0.25);
            let mut arm = [upper, upper * pitched(elbow)];
            if let Some(wrists) = self.wrists {
                let to_chest = pelvis * offset(PELVIS + 1) + rotations[PELVIS + 1] * offset(PELVIS + 2);
                let shoulder = position + to_chest + chest * offset(ARMS[side]);
                let elbow = shoulder + offset(ARMS[side] + 1);
                let limb = Bones {
                    hip: shoulder,
                    knee: elbow,
                    ankle: elbow + offset(ARMS[side] + 2),
                    target: wrists[side],
                    softness: 0.03,
                };
                let bent = limb.bend(Vec3::X, Vec3::new(outward, -0.4, 0.6).cross(wrists[side] - shoulder));
                arm = [bent.hip_turn, bent.knee_turn];
            }
            rotations[ARMS[side]..][..3].copy_from_slice(&[arm[0], arm[1], arm[1] * pitched(0.1)]);
            let leg = self.leg(side, position + pelvis * offset(LEGS[side]));
            rotations[LEGS[side]..][..4].copy_from_slice(&leg);
        }
        let lie = turned(Vec3::X * self.lie);
        rotations[PELVIS..].iter_mut().for_each(|rotation| *rotation = lie * *rotation);
        (self.hips + lie * (position - self.hips), rotations)
    }

    #[inline(never)]
    fn leg(&self, side: usize, hip: Vec3) -> [Quat; 4] {
        let (foot, thigh) = (self.feet[side], LEGS[side]);
        let ground = ground_joint(self.gradient.extend(0.0).into());
        let flat = ground.rotation * yawed(foot.yaw.to_radians());
        let sole = flat * pitched(foot.pitch.to_radians());
        let toes = flat * pitched((foot.pitch + foot.grip * (-foot.pitch).clamp(0.0, 50.0)).to_radians());
        let half = Vec3::Z * (HEEL - offset(thigh + 3) - TOE).z / 2.0;
        let ankle = ground.point(foot.base)
            + if foot.pitch >= 0.0 {
                flat * half - sole * HEEL
            } else {
                flat * -half - toes * TOE - sole * offset(thigh + 3)
            };
        let knee = hip + offset(thigh + 1);
        let limb = Bones { hip, knee, ankle: knee + offset(thigh + 2), target: ankle, softness: 0.002 };
        let bent = limb.bend(Vec3::NEG_X, yawed(foot.yaw.to_radians()) * Vec3::NEG_X);
        [bent.hip_turn, bent.knee_turn, sole, toes]
    }
}

/// Keys a posture that changes with a phase from 0 to 1.
pub(super) fn record(name: &str, duration: f32, posture: &dyn Fn(f32) -> Posture) -> Clip {
    let keys = (duration.min(1.2) * KEY_RATE).round() as usize;
    let track = |joint, property| Track::new(joint, property, Vec::new(), Vec::new());
    let mut tracks: Vec<_> = (0..JOINTS.len()).map(|joint| track(joint, Property::Rotation)).collect();
    tracks[0] = track(PELVIS, Property::Translation);
    for key in 0..=keys {
        let phase = key as f32 / keys as f32;
        let (position, rotations) = posture(phase).pose();
        for (joint, track) in tracks.iter_mut().enumerate() {
            track.times.push(phase * duration);
            let value = match JOINTS[joint].1 {
                Some(parent) => (rotations[parent].conjugate() * rotations[joint]).into(),
                None => position.extend(0.0),
            };
            track.values.extend_from_slice(&value.to_array()[..track.property.width()]);
        }
    }
    Clip::new(name, tracks)
}

/// A smooth curve through keys of phase and value that overshoots none, and is flat at its ends.
pub(super) fn curve(keys: &[(f32, f32)], phase: f32) -> f32 {
    let last = keys.len() - 1;
    let index = (1..last).take_while(|&key| keys[key].0 <= phase).count();
    let slope = |from: usize| (keys[from + 1].1 - keys[from].1) / (keys[from + 1].0 - keys[from].0);
    let tangent = |key: usize| {
        let (before, after) = if key == 0 || key == last { (0.0, 0.0) } else { (slope(key - 1), slope(key)) };
        if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
    };
    let ((start, from), (end, to)) = (keys[index], keys[index + 1]);
    let t = ((phase - start) / (end - start)).clamp(0.0, 1.0);
    let bow = (end - start) * t * (1.0 - t) * (tangent(index) * (1.0 - t) - tangent(index + 1) * t);
    from + (to - from) * t * t * (3.0 - 2.0 * t) + bow
}
