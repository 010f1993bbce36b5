//! Finds the skin that hangs low enough to meet a slope or a stair, but is no leg's: a cape, a tail, a shield.

use super::Analysis;
use super::skeleton::{is_within, lineage};
use crate::footing::math::heading;
use crate::footing::vectors::Vec3;
use crate::footing::{Joint, Role};
use core::f32::consts::FRAC_PI_2;

/// The gradient of the steepest stairs that skin is kept out of.
const STEEPEST: f32 = 0.75;
/// The frames of each gait that are looked at.
const SAMPLES: u8 = 4;

/// A part of the body that can be turned clear of the ground.
#[derive(Clone, Debug)]
pub(crate) struct Overhang {
    /// The joint at which it leaves the trunk. The trunk itself has none, and leans from the feet.
    pub pivot: Option<usize>,
    /// The vertices that meet the ground first, each in the space of its joint.
    pub points: Vec<(usize, Vec3)>,
}

/// `head` is a joint at the trunk's top.
#[inline(never)]
pub(super) fn find(rig: &Analysis, joints: &[Joint], head: usize) -> Vec<Overhang> {
    let mut overhangs: Vec<Overhang> = Vec::new();
    // For each joint that is in a part, that part's index.
    let mut parts = vec![usize::MAX; joints.len()];
    for joint in (0..joints.len()).filter(|&joint| !joints[joint].points.is_empty()) {
        let (mut pivot, mut is_leg) = (None, false);
        for above in lineage(joints, joint) {
            is_leg |=
                rig.limbs.iter().any(|limb| limb.own.hip == above || limb.tie.is_some_and(|tie| tie.foot == above));
            let is_trunk = is_within(joints, head, above) || rig.solved.contains(&above);
            pivot = if is_trunk { pivot } else { Some(above) };
        }
        // A body on more legs already pitches with its ground.
        if !is_leg && (pivot.is_some() || rig.limbs.len() <= 2) {
            parts[joint] = overhangs.iter().position(|part| part.pivot == pivot).unwrap_or(overhangs.len());
            if parts[joint] == overhangs.len() {
                overhangs.push(Overhang { pivot, points: Vec::new() });
            }
        }
    }
    for role in [Role::Idle, Role::Walk, Role::Run, Role::CrouchWalk] {
        let Some(motion) = rig.roles[role as usize] else { continue };
        for sample in 0..SAMPLES {
            let pose = rig.pose_at(&rig.motions[motion], f32::from(sample) / f32::from(SAMPLES));
            for (index, part) in overhangs.iter_mut().enumerate() {
                for side in 0..4_u8 {
                    let into_slope = heading(FRAC_PI_2 * f32::from(side)) * STEEPEST - Vec3::Y;
                    let (mut deepest, mut found) = (0.0, None);
                    for joint in (0..joints.len()).filter(|&joint| parts[joint] == index) {
                        let (own, base) = (pose[joint].rotation.conjugate() * into_slope, pose[joint].translation);
                        for &point in &joints[joint].points {
                            let depth = base.dot(into_slope) + own.dot(pose[joint].scale * Vec3::from(point));
                            if depth > deepest {
                                (deepest, found) = (depth, Some((joint, point.into())));
                            }
                        }
                    }
                    part.points.extend(found.filter(|found| !part.points.contains(found)));
                }
            }
        }
    }
    overhangs.retain(|part| !part.points.is_empty());
    overhangs
}
