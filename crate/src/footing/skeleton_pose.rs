//! A pose that is being corrected, and the ways in which its trunk and arms are moved.

use super::bones::Bones;
use super::holds::{Hold, SIDES, Wall};
use super::math::{blend, frame, within, yawed};
use super::rig::{Analysis, ArmLimb};
use super::trs::Trs;
use super::vectors::{Quat, Vec3};

/// Radians that the chest twists against the hips, and the head against the chest.
const MOST_TWIST: f32 = 1.1;
const MOST_GLANCE: f32 = 0.7;
/// The last share of an arm's length, over which its elbow straightens softly.
const SOFTNESS: f32 = 0.01;

pub(crate) struct SkeletonPose<'a> {
    pub rig: &'a Analysis,
    pub placement: Trs,
    /// Every joint against its parent.
    pub local: &'a mut [Trs],
    /// The legs' joints and their ancestors, in model space.
    pub placed: &'a mut [Trs],
}

/// Any joint of a local pose in model space. `None` is the parent of the top joints.
#[inline(never)]
pub(crate) fn locate(rig: &Analysis, placement: &Trs, local: &[Trs], joint: Option<usize>) -> Trs {
    joint.map_or(*placement, |joint| locate(rig, placement, local, rig.parents[joint]).then(&local[joint]))
}

impl SkeletonPose<'_> {
    /// Brings `placed` up to date.
    #[inline(never)]
    pub fn place(&mut self) {
        for &joint in &self.rig.solved {
            let parent = self.rig.parents[joint].map_or(&self.placement, |parent| &self.placed[parent]);
            self.placed[joint] = parent.then_inline(&self.local[joint]);
        }
        self.rig.tie_feet(self.placed);
    }

    pub fn locate(&self, joint: usize) -> Trs {
        locate(self.rig, &self.placement, self.local, Some(joint))
    }

    /// The point between the hips.
    pub fn hips(&self) -> Vec3 {
        let limbs = &self.rig.limbs;
        limbs.iter().map(|limb| self.placed[limb.joints.hip].translation).sum::<Vec3>() / limbs.len() as f32
    }

    /// The point between the shoulders, or without arms between the hips.
    pub fn chest(&self) -> Vec3 {
        let shoulder = |arm: ArmLimb| self.locate(arm.joints[0]).translation;
        self.rig.upper.arms.map_or_else(|| self.hips(), |[left, right]| shoulder(left).midpoint(shoulder(right)))
    }

    /// Turns the whole body about a point, and shifts it.
    #[inline(never)]
    pub fn carry(&mut self, centre: Vec3, turn: Quat, shift: Vec3) {
        for &joint in &self.rig.carriers {
            let parent = self.rig.parents[joint].map_or(self.placement, |parent| self.placed[parent]);
            let (placed, local) = (self.placed[joint], &mut self.local[joint]);
            let from_centre = placed.translation - centre;
            local.translation += parent.local_vector(turn * from_centre - from_centre + shift);
            local.rotation = parent.local_rotation(turn * placed.rotation);
        }
        self.place();
    }

    /// Turns the chest to the left, a share at each joint of the spine. The neck takes some of what is too much.
    pub fn twist(&mut self, angle: f32) {
        let (upper, twist) = (&self.rig.upper, within(angle, MOST_TWIST));
        let spine = upper.spine.iter().map(|&joint| (joint, twist / upper.spine.len() as f32));
        for (joint, angle) in spine.chain(upper.neck.map(|neck| (neck, within(angle - twist, MOST_GLANCE)))) {
            self.aim(joint, yawed(angle) * self.locate(joint).rotation);
        }
    }

    /// Gives a joint a rotation in model space.
    #[inline(never)]
    pub fn aim(&mut self, joint: usize, rotation: Quat) {
        let parent = locate(self.rig, &self.placement, self.local, self.rig.parents[joint]);
        self.local[joint].rotation = parent.local_rotation(rotation);
    }

    /// Two-bone IK from a shoulder to a hold, with the fingers laid over it. Tells whether the wrist got there.
    #[inline(never)]
    pub fn reach(&mut self, side: usize, arm: &ArmLimb, hold: &Hold, wall: &Wall) -> bool {
        let [shoulder, elbow, wrist] = arm.joints.map(|joint| self.locate(joint));
        let limb = Bones {
            hip: shoulder.translation,
            knee: elbow.translation,
            ankle: wrist.translation,
            target: hold.position,
            softness: SOFTNESS,
        };
        let bend = (limb.knee - limb.hip).unit_or_zero().cross((limb.ankle - limb.knee).unit_or_zero());
        let hinge = (bend + 0.1 * (shoulder.rotation * arm.hinge)).unit_or(Vec3::X);
        let outward = wall.right * SIDES[side];
        let pole = 0.8 * outward - 0.6 * wall.upward() - 0.6 * wall.inward;
        let bent = limb.bend(hinge, pole.cross(limb.target - limb.hip));

        let (rise, run) = if wall.is_ledge { (0.2, 1.0) } else { (1.0, 0.1) };
        let hand = frame((wall.upward() * rise + wall.inward * run).unit_or_zero(), -outward) * arm.hand;
        let rotations = [bent.hip_turn * shoulder.rotation, bent.knee_turn * elbow.rotation, hand];
        // Each joint is blended against its parent as that would be on the hold.
        let clip = arm.joints.map(|joint| self.local[joint].rotation);
        arm.joints.into_iter().zip(rotations).for_each(|(joint, rotation)| self.aim(joint, rotation));
        for (joint, clip) in arm.joints.into_iter().zip(clip) {
            self.local[joint].rotation = blend(clip, self.local[joint].rotation, hold.weight());
        }
        bent.ankle.apart(hold.position) < SOFTNESS * limb.hip.apart(limb.target)
    }
}
