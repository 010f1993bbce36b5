//! Plays the mannequin's clips on another humanoid.
//!
//! The trunk and the arms take the mannequin's rotations in model space, so the rig's bone axes and its rest pose, T or
//! A, do not matter. The hips and the feet take its positions, scaled to the rig's legs, which are bent to them by IK.

use super::limb::Limb;
use super::motion::{Baker, Motion};
use super::skeleton::{common_ancestor, is_within, lineage};
use super::{Analysis, arms};
use crate::footing::bones::Bones;
use crate::footing::mannequin::{ARMS, HEAD, PELVIS};
use crate::footing::math::arc;
use crate::footing::math::{blend, ground_joint, rolled, yawed};
use crate::footing::trs::Trs;
use crate::footing::vectors::{Quat, Vec3};
use crate::footing::{ArmJoints, LegJoints, Property, RigData};

const FRAME_RATE: f32 = 60.0;
/// A hanging wrist is this many times as far from the body's middle as the hip joint is, to clear the thigh.
const WRIST_CLEARANCE: f32 = 2.1;
/// Radians that arms are held out for that, at most.
const MOST_SPREAD: f32 = 0.6;

/// A joint that turns as the mannequin does: `share` of the way from one of its joints to another.
#[derive(Clone, Copy)]
struct Follower {
    joint: usize,
    leaders: [usize; 2],
    share: f32,
    /// The joint's rotation in model space when the mannequin is at rest, with its arms hanging.
    rest: Quat,
}

pub(super) struct Humanoid {
    /// The joint that carries both the legs and the trunk.
    root: usize,
    followers: Vec<Follower>,
}

impl Humanoid {
    /// `None` unless the rig stands upright on two legs, with flat feet and knees that bend forwards.
    pub fn new(data: &RigData, limbs: &[Limb], arms: Option<[ArmJoints; 2]>, pose: &[Trs]) -> Option<Self> {
        let (joints, [left, right]) = (&data.joints, limbs) else { return None };
        let at = |joint: usize| pose[joint].translation;
        let crown = arms::crown(data, limbs, pose);
        let is_human = |limb: &Limb| {
            limb.own.hip == limb.joints.hip
                && limb.sole_joint == limb.joints.ankle
                && (pose[limb.joints.hip].rotation * limb.hinge).x < 0.0
        };
        let trunk = at(crown) - left.hip.midpoint(right.hip);
        if !is_human(left) || !is_human(right) || trunk.y < 0.2 * left.length || trunk.y < trunk.z.abs() {
            return None;
        }
        let chest =
            arms.and_then(|[left, right]| common_ancestor(joints, left.shoulder, right.shoulder)).unwrap_or(crown);
        let root = common_ancestor(joints, common_ancestor(joints, left.joints.hip, right.joints.hip)?, chest)?;

        let mut followers = Vec::new();
        let mut follow = |joint: usize, leaders, share, turn: Quat| {
            followers.push(Follower { joint, leaders, share, rest: turn * pose[joint].rotation });
        };
        for joint in lineage(joints, chest).filter(|&joint| is_within(joints, joint, root)) {
            let rise = (at(joint).y - left.hip.y) / (at(chest).y - left.hip.y).max(1e-6);
            follow(joint, [PELVIS, HEAD - 2], if joint == root { 0.0 } else { rise.clamp(0.0, 1.0) }, Quat::IDENTITY);
        }
        // The neck, and the head above it.
        for joint in lineage(joints, crown).filter(|&joint| joint != chest) {
            if let Some(depth) = lineage(joints, joint).take(3).position(|above| above == chest) {
                follow(joint, [HEAD - 2 + depth; 2], 0.0, Quat::IDENTITY);
            }
        }
        for (side, arm) in arms.iter().flatten().enumerate() {
            let [shoulder, elbow, wrist] = [arm.shoulder, arm.elbow, arm.wrist].map(at);
            let outward = 2.0 * side as f32 - 1.0;
            let room = WRIST_CLEARANCE * (right.hip.x - left.hip.x) / 2.0 - (shoulder.x - at(chest).x).abs();
            let spread = (room / (shoulder.apart(elbow) + elbow.apart(wrist))).clamp(0.0, MOST_SPREAD);
            let hang = |bone: Vec3| arc(bone.unit_or(Vec3::NEG_Y), rolled(outward * spread) * Vec3::NEG_Y, Vec3::Z);
            let upper = hang(elbow - shoulder);
            let lower = hang(upper * (wrist - elbow)) * upper;
            for (link, (joint, turn)) in
                [(arm.shoulder, upper), (arm.elbow, lower), (arm.wrist, lower)].into_iter().enumerate()
            {
                follow(joint, [ARMS[side] + link; 2], 0.0, turn);
            }
        }
        Some(Self { root, followers })
    }

    /// Marks the properties that borrowed clips move.
    pub fn mark(&self, limbs: &[Limb], moved: &mut [[bool; 3]]) {
        let mut turns = |joint: usize| moved[joint][Property::Rotation as usize] = true;
        self.followers.iter().for_each(|follower| turns(follower.joint));
        for limb in limbs {
            let LegJoints { hip, knee, ankle, toe } = limb.joints;
            [hip, knee, ankle, toe.unwrap_or(ankle)].into_iter().for_each(&mut turns);
        }
        for joint in limbs.iter().filter_map(|limb| Some(limb.tie?.foot)).chain([self.root]) {
            moved[joint][Property::Translation as usize] = true;
        }
    }

    /// One of the mannequin's motions, baked for the rig. `standing` gives the joints that it does not move.
    pub fn borrow(&self, baker: &Baker, standing: &[Trs], mannequin: &Analysis, motion: &Motion) -> Motion {
        let ratio = baker.limbs[0].length / mannequin.limbs[0].length;
        let count = ((motion.duration.min(1.2) * FRAME_RATE).round() as usize).max(2).min(baker.most_frames);
        let frame = |frame: usize| {
            let source = mannequin.pose_at(motion, frame as f32 / count as f32);
            self.pose(baker, standing, &Source { limbs: &mannequin.limbs, pose: &source, plane: motion.plane, ratio })
        };
        let poses: Vec<_> = (0..=count).map(frame).collect();
        // Shorter legs swing faster, as pendulums do.
        baker.bake_poses(&poses, motion.duration * if motion.is_gait() { ratio.sqrt() } else { 1.0 })
    }

    fn pose(&self, baker: &Baker, standing: &[Trs], source: &Source) -> Vec<Trs> {
        let mut local = standing.to_vec();
        let mut wanted = vec![None; local.len()];
        for Follower { joint, leaders: [from, to], share, rest } in self.followers.iter().copied() {
            wanted[joint] = Some(blend(source.pose[from].rotation, source.pose[to].rotation, share) * rest);
        }
        let placed = turn_joints(baker, &wanted, &mut local);

        let (mut hips, mut target) = (Vec3::ZERO, Vec3::ZERO);
        for (limb, other) in baker.limbs.iter().zip(source.limbs) {
            // Hips are matched where they would be on straight legs, whatever the height of the feet.
            let straight = |limb: &Limb| limb.hip.with_y(limb.sole_offset.y + limb.length);
            hips += placed[limb.joints.hip].translation / 2.0;
            target +=
                (straight(limb) + (source.pose[other.joints.hip].translation - straight(other)) * source.ratio) / 2.0;
        }
        let parent_of = |joint: usize| baker.joints[joint].parent.map_or(baker.placement, |parent| &placed[parent]);
        local[self.root].translation += parent_of(self.root).local_vector(target - hips);

        let mut ankles = [Vec3::ZERO; 2];
        for (side, limb) in baker.limbs.iter().enumerate() {
            ankles[side] = source.bend_leg(side, limb, &placed, target - hips, &mut wanted);
        }
        let placed = turn_joints(baker, &wanted, &mut local);
        for (limb, ankle) in baker.limbs.iter().zip(ankles).filter(|(limb, _)| limb.tie.is_some()) {
            let parent = baker.joints[limb.joints.ankle].parent.map_or(baker.placement, |parent| &placed[parent]);
            local[limb.joints.ankle].translation = parent.local_point(ankle);
        }
        local
    }
}

/// One frame of the mannequin, in model space.
struct Source<'a> {
    limbs: &'a [Limb],
    pose: &'a [Trs],
    /// The ground that the clip was made for.
    plane: Vec3,
    /// The rig's legs against the mannequin's.
    ratio: f32,
}

impl Source<'_> {
    /// Sets the rotations that put a foot as the mannequin's is, once `placed` has moved by `shift`. Gives the ankle.
    fn bend_leg(&self, side: usize, limb: &Limb, placed: &[Trs], shift: Vec3, wanted: &mut [Option<Quat>]) -> Vec3 {
        let (other, joints) = (&self.limbs[side], limb.joints);
        let foot = other.read(self.pose, &ground_joint(self.plane), 1.0);
        let under_hip = |limb: &Limb| Vec3::new(limb.hip.x, 0.0, limb.hip.z - limb.sole_offset.z);
        let base = under_hip(limb) + (foot.base - under_hip(other)) * self.ratio;
        let (ground, shape) = (
            ground_joint(self.plane.with_z(self.plane.z * self.ratio)),
            limb.shape(foot.pitch, foot.roll, foot.bend, 1.0),
        );
        let target = ground.point(base + yawed(foot.yaw) * shape.joint);

        let hip = placed[joints.hip].translation + shift;
        let knee = placed[joints.knee].translation + shift;
        let ankle = limb.tie.map_or(placed[joints.ankle].translation, |tie| placed[tie.shin].point(tie.offset)) + shift;
        let leg = Bones { hip, knee, ankle, target, softness: 0.004 };
        let bent =
            leg.bend(placed[joints.hip].rotation * limb.hinge, self.pose[other.joints.hip].rotation * other.hinge);
        let flat = ground.rotation * yawed(foot.yaw);
        wanted[joints.hip] = Some(bent.hip_turn * placed[joints.hip].rotation);
        wanted[joints.knee] = Some(bent.knee_turn * placed[joints.knee].rotation);
        wanted[joints.ankle] = Some(flat * shape.rotation * limb.sole_rotation.conjugate());
        if let Some(toes) = limb.toes {
            wanted[toes.joint] = Some(flat * shape.toe_rotation * toes.rotation);
        }
        bent.ankle
    }
}

/// Gives joints the rotations in model space that are wanted for them, and returns the whole pose in model space.
#[inline(never)]
fn turn_joints(baker: &Baker, wanted: &[Option<Quat>], local: &mut [Trs]) -> Vec<Trs> {
    let mut placed: Vec<Trs> = Vec::with_capacity(local.len());
    for ((joint, wanted), local) in baker.joints.iter().zip(wanted).zip(local) {
        let parent = joint.parent.map_or(baker.placement, |parent| &placed[parent]);
        local.rotation = wanted.map_or(local.rotation, |rotation| parent.local_rotation(rotation));
        placed.push(parent.then(local));
    }
    placed
}
