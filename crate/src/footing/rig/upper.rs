//! A biped's upper body as the solver needs it: the spine that twists against its hips, and the arms' measurements.

use super::arms::crown;
use super::limb::Limb;
use super::skeleton::{common_ancestor, is_within, lineage, local_pose, placed_pose};
use crate::footing::math::frame;
use crate::footing::trs::Trs;
use crate::footing::vectors::{Quat, Vec3};
use crate::footing::{ArmJoints, RigData};

#[derive(Clone, Debug, Default)]
pub(crate) struct Upper {
    /// The joints that move the chest and no leg, lowest first.
    pub spine: Vec<usize>,
    /// The chest's child that leads to the head.
    pub neck: Option<usize>,
    /// Left and right.
    pub arms: Option<[ArmLimb; 2]>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ArmLimb {
    /// Shoulder, elbow and wrist.
    pub joints: [usize; 3],
    pub length: f32,
    /// The elbow's axis, along upper arm × forearm, in the shoulder joint's frame.
    pub hinge: Vec3,
    /// The wrist joint's rotation in a frame with the fingers along +y and the thumb along -z.
    pub hand: Quat,
}

impl Upper {
    /// `pose` is a standing one, in model space.
    pub(super) fn new(
        data: &RigData,
        limbs: &[Limb],
        arms: Option<[ArmJoints; 2]>,
        pose: &[Trs],
        placement: &Trs,
    ) -> Self {
        if limbs.len() != 2 {
            return Self::default();
        }
        let (joints, top) = (&data.joints, crown(data, limbs, pose));
        let is_upper = |&joint: &usize| {
            limbs.iter().all(|limb| !is_within(joints, joint, limb.own.hip) && !is_within(joints, limb.own.hip, joint))
        };
        let chest = arms.and_then(|[left, right]| common_ancestor(joints, left.shoulder, right.shoulder));
        let chest = chest.or(joints[top].parent).unwrap_or(top);
        let mut spine: Vec<usize> = lineage(joints, chest).filter(is_upper).collect();
        spine.reverse();
        let neck = lineage(joints, top).filter(is_upper).find(|&joint| joints[joint].parent == Some(chest));
        let rest = placed_pose(joints, &local_pose(joints, None), placement);
        let arms = arms.map(|arms| arms.map(|arm| ArmLimb::new([arm.shoulder, arm.elbow, arm.wrist], &rest)));
        Self { spine, neck, arms }
    }

    /// Zero without arms.
    pub fn arm_length(&self) -> f32 {
        self.arms.map_or(0.0, |[left, right]| left.length.min(right.length))
    }

    /// All that the solver may turn.
    pub fn joints(&self) -> impl Iterator<Item = usize> {
        self.spine.iter().copied().chain(self.neck).chain(self.arms.iter().flatten().flat_map(|arm| arm.joints))
    }
}

impl ArmLimb {
    /// In a rest pose, whether its arms are out or down, the elbows bend forwards and the thumbs point forwards.
    fn new(joints: [usize; 3], rest: &[Trs]) -> Self {
        let [shoulder, elbow, wrist] = joints.map(|joint| rest[joint]);
        let (upper, lower) = (elbow.translation - shoulder.translation, wrist.translation - elbow.translation);
        Self {
            joints,
            length: upper.norm() + lower.norm(),
            hinge: shoulder.rotation.conjugate() * upper.cross(Vec3::NEG_Z).unit_or_zero(),
            hand: frame(lower.unit_or(Vec3::NEG_Y), Vec3::NEG_Z).conjugate() * wrist.rotation,
        }
    }
}
