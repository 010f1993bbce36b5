//! The built-in figure. It is ordinary rig data, and is analysed like anyone's.

mod clips;
mod mode_clips;
mod posture;

use super::vectors::Vec3;
use super::{Joint, RigData, Transform};
use glam::{Quat, vec3};

/// Each joint's name, parent and rest position in model space. Every rest rotation is the identity.
pub(crate) const JOINTS: [(&str, Option<usize>, glam::Vec3); 20] = [
    ("root", None, vec3(0.0, 0.0, 0.0)),
    ("pelvis", Some(0), vec3(0.0, 0.98, 0.0)),
    ("spine", Some(1), vec3(0.0, 1.08, 0.0)),
    ("chest", Some(2), vec3(0.0, 1.26, 0.0)),
    ("neck", Some(3), vec3(0.0, 1.51, 0.0)),
    ("head", Some(4), vec3(0.0, 1.59, 0.0)),
    ("upperArm.L", Some(3), vec3(-0.19, 1.46, 0.0)),
    ("forearm.L", Some(6), vec3(-0.19, 1.17, 0.0)),
    ("hand.L", Some(7), vec3(-0.19, 0.91, 0.0)),
    ("upperArm.R", Some(3), vec3(0.19, 1.46, 0.0)),
    ("forearm.R", Some(9), vec3(0.19, 1.17, 0.0)),
    ("hand.R", Some(10), vec3(0.19, 0.91, 0.0)),
    ("thigh.L", Some(1), vec3(-0.09, 0.94, 0.0)),
    ("shin.L", Some(12), vec3(-0.09, 0.51, 0.0)),
    ("foot.L", Some(13), vec3(-0.09, 0.08, 0.0)),
    ("toe.L", Some(14), vec3(-0.09, 0.02, -0.12)),
    ("thigh.R", Some(1), vec3(0.09, 0.94, 0.0)),
    ("shin.R", Some(16), vec3(0.09, 0.51, 0.0)),
    ("foot.R", Some(17), vec3(0.09, 0.08, 0.0)),
    ("toe.R", Some(18), vec3(0.09, 0.02, -0.12)),
];

pub(crate) const PELVIS: usize = 1;
pub(crate) const HEAD: usize = 5;
/// The first joint of the left and of the right limb. The rest of each follow it.
pub(crate) const ARMS: [usize; 2] = [6, 9];
pub(crate) const LEGS: [usize; 2] = [12, 16];
/// The heel from the ankle, the tip of the toes from their joint, and the crown from the head's joint.
const HEEL: Vec3 = Vec3::new(0.0, -0.08, 0.06);
const TOE: Vec3 = Vec3::new(0.0, -0.02, -0.06);
const CROWN: Vec3 = Vec3::new(0.0, 0.21, 0.0);

/// A joint's rest position against its parent.
#[inline(never)]
fn offset(joint: usize) -> Vec3 {
    Vec3::from(JOINTS[joint].2) - JOINTS[joint].1.map_or(Vec3::ZERO, |parent| JOINTS[parent].2.into())
}

pub(crate) fn data() -> RigData {
    let joint = |index: usize| {
        Joint::new(JOINTS[index].0, JOINTS[index].1, Transform::new(offset(index), Quat::IDENTITY, Vec3::ONE))
    };
    let mut joints: Vec<_> = (0..JOINTS.len()).map(joint).collect();
    joints[HEAD].points.push(CROWN.into());
    for thigh in LEGS {
        joints[thigh + 2].points.push(HEEL.into());
        joints[thigh + 3].points.push(TOE.into());
    }
    let mut clips = clips::all();
    clips.extend(mode_clips::all());
    RigData { joints, clips, ..RigData::default() }
}
