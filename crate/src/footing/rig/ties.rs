//! Feet that hang from the root as IK targets, and not from their shins, as Blender rigs often have them.
//!
//! Such a foot is tied to the bone whose end it follows. The search for legs takes it for that bone's child, and the
//! solver keeps it on that bone's end.

use super::Analysis;
use super::skeleton::chain;
use super::survey::Survey;
use crate::footing::trs::Trs;
use crate::footing::vectors::Vec3;

pub(super) const FOOT_WORDS: &[&str] = &["foot", "ankle", "paw", "hoof"];
pub(super) const CONTROL_WORDS: &[&str] = &["ik", "pole", "target", "ctrl", "control", "mch", "helper"];
/// Leg lengths that a target strays from its parent, on average. A stretching bone's child strays less.
const LEAST_STRAY: f32 = 0.03;
/// The share of that which it may stray from its shin. Clips put targets out of reach, so it is not zero.
const MOST_SLACK: f32 = 0.4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tie {
    pub foot: usize,
    pub shin: usize,
    /// The foot in the shin's space.
    pub offset: Vec3,
}

/// Each joint's parent, with a shin in place of the root for a foot that is tied to one.
pub(super) fn parents(survey: &Survey) -> Vec<Option<usize>> {
    let joints = survey.joints;
    let mut parents: Vec<_> = joints.iter().map(|joint| joint.parent).collect();
    let is_shin = |&joint: &usize| survey.deforms[joint] && survey.branches(joint) == 0;
    let shins: Vec<usize> = (0..joints.len()).filter(is_shin).collect();
    let rest = &survey.poses[0].placed;
    // Without points, only its name or its place tells a foot from a control bone that goes along with one.
    let may_be_foot = |&foot: &usize| survey.deforms[foot] && (survey.skinned || !survey.is_named(foot, CONTROL_WORDS));
    for foot in (0..joints.len()).filter(may_be_foot) {
        let own = stray(survey, foot, joints[foot].parent);
        let named = survey.is_named(foot, FOOT_WORDS);
        let mut best = (1.0, None);
        for &shin in shins.iter().filter(|_| named || own > 0.0) {
            let Some(thigh) = joints[shin].parent.filter(|&thigh| Some(thigh) != joints[foot].parent) else { continue };
            let [top, knee, ankle] = [thigh, shin, foot].map(|joint| rest[joint].translation);
            let (upper, lower) = (top.apart(knee), knee.apart(ankle));
            let is_copy = !survey.skinned && !named && lower < 0.1 * upper;
            if is_copy || lower > 2.5 * upper || chain(&parents, shin).contains(&foot) {
                continue;
            }
            let misfit = if own > LEAST_STRAY * (upper + lower) {
                stray(survey, foot, Some(shin)) / (MOST_SLACK * own)
            } else if named
                && joints[foot].parent.is_none_or(|root| joints[root].points.is_empty() && survey.branches(root) > 2)
            {
                // No clip moves it, so only its place can tell: where the shin's skin ends.
                (survey.end(shin, rest).apart(ankle) / (0.5 * lower)).min(lower / (0.1 * upper))
            } else {
                continue;
            };
            if misfit < best.0 {
                // A joint that sits on the foot is the shin's own end, or a heel.
                best = (misfit, Some(if lower < 0.1 * upper { thigh } else { shin }));
            }
        }
        parents[foot] = best.1.or(parents[foot]);
    }
    parents
}

/// How far a joint is, on average, from where the rest pose has it against another joint.
fn stray(survey: &Survey, joint: usize, from: Option<usize>) -> f32 {
    let offset = |pose: &[Trs]| {
        let frame = from.map_or(&Trs::IDENTITY, |from| &pose[from]);
        frame.rotation.conjugate() * (pose[joint].translation - frame.translation)
    };
    let rest = offset(&survey.poses[0].placed);
    let mean =
        survey.poses.iter().map(|pose| offset(&pose.placed).apart(rest)).sum::<f32>() / survey.poses.len() as f32;
    // Rounding is no motion.
    if mean > 1e-3 * rest.norm() { mean } else { 0.0 }
}

impl Analysis {
    /// Moves each tied foot of a pose in model space to the end of its shin.
    pub fn tie_feet(&self, placed: &mut [Trs]) {
        for limb in &self.limbs {
            let Some(tie) = limb.tie else { continue };
            let shift = placed[tie.shin].point(tie.offset) - placed[tie.foot].translation;
            placed[tie.foot].translation += shift;
            if let Some(toe) = limb.joints.toe.filter(|&toe| toe != tie.foot) {
                placed[toe].translation += shift;
            }
        }
    }
}
