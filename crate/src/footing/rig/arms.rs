//! Finds a biped's arms: on each side, the longest chain that leaves the spine above the hips.

use super::legs::CLOTH_WORDS;
use super::limb::Limb;
use super::skeleton::{chain, is_named, is_within};
use super::ties::CONTROL_WORDS;
use crate::footing::trs::Trs;
use crate::footing::{ArmJoints, RigData};

/// Leg lengths. An upper arm or a forearm is no shorter.
const SHORTEST_BONE: f32 = 0.12;

/// The highest joint over the middle of the hips, in a standing pose in model space. It lies in the head.
pub(super) fn crown(data: &RigData, limbs: &[Limb], pose: &[Trs]) -> usize {
    let middle = (limbs[0].hip.x + limbs[limbs.len() - 1].hip.x) / 2.0;
    let height = |joint: usize| {
        let at = pose[joint].translation;
        let is_control = is_named(&data.joints[joint].name, CONTROL_WORDS) && data.joints[joint].points.is_empty();
        if is_control { f32::MIN } else { at.y - 3.0 * (at.x - middle).abs() }
    };
    (0..pose.len()).fold(0, |top, joint| if height(joint) > height(top) { joint } else { top })
}

/// The left arm and the right, as given or as found in a standing pose in model space.
pub(super) fn find(data: &RigData, limbs: &[Limb], pose: &[Trs]) -> Option<[ArmJoints; 2]> {
    if let [a, b] = data.arms[..] {
        return Some(if pose[a.shoulder].translation.x <= pose[b.shoulder].translation.x { [a, b] } else { [b, a] });
    }
    let [left, right] = limbs else { return None };
    let parents: Vec<_> = data.joints.iter().map(|joint| joint.parent).collect();
    let spine = chain(&parents, crown(data, limbs, pose));
    let mut best = [(f32::MIN, None); 2];
    for tip in (0..pose.len()).filter(|&tip| !parents.contains(&Some(tip))) {
        let mut links = chain(&parents, tip);
        links.retain(|joint| !spine.contains(joint));
        let Some((arm, named)) = read(data, &links, pose) else { continue };
        let [shoulder, elbow, wrist] = [arm.shoulder, arm.elbow, arm.wrist].map(|joint| pose[joint].translation);
        let shorter = shoulder.apart(elbow).min(elbow.apart(wrist)) / left.length;
        let is_other = |words| is_named(&data.joints[arm.elbow].name, words);
        let in_leg = limbs.iter().any(|limb| is_within(&data.joints, tip, limb.own.hip));
        if shorter < SHORTEST_BONE || shoulder.y < 1.1 * left.hip.y || in_leg || (!named && is_other(CLOTH_WORDS)) {
            continue;
        }
        let deforms = links.iter().any(|&joint| !data.joints[joint].points.is_empty());
        let score = shorter + f32::from(named) + 4.0 * f32::from(deforms) - 2.0 * f32::from(is_other(CONTROL_WORDS));
        let side = &mut best[usize::from(2.0 * shoulder.x > left.hip.x + right.hip.x)];
        if score > side.0 {
            *side = (score, Some(arm));
        }
    }
    Some([best[0].1?, best[1].1?])
}

/// An arm's joints in a chain, and whether they were known by name. If not, they bound its two longest bones in a row.
fn read(data: &RigData, chain: &[usize], pose: &[Trs]) -> Option<(ArmJoints, bool)> {
    let mut links = chain.iter().copied();
    let mut next = |words| links.find(|&joint| is_named(&data.joints[joint].name, words));
    let named = (next(&["arm"]), next(&["forearm", "lowerarm", "lower_arm", "elbow"]), next(&["hand", "wrist"]));
    if let (Some(shoulder), Some(elbow), Some(wrist)) = named {
        return Some((ArmJoints::new(shoulder, elbow, wrist), true));
    }
    let bone = |from: usize, to: usize| pose[from].translation.apart(pose[to].translation);
    let shorter = |arm: &[usize]| bone(arm[0], arm[1]).min(bone(arm[1], arm[2]));
    let arm = chain.windows(3).reduce(|best, arm| if shorter(arm) > shorter(best) { arm } else { best })?;
    Some((ArmJoints::new(arm[0], arm[1], arm[2]), false))
}
