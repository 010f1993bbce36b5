//! A first look at a skeleton: the poses that it may stand in, its walk, and where each bone's skin ends.

use super::skeleton::{is_named, local_pose, placed_pose, time_span};
use crate::footing::trs::Trs;
use crate::footing::vectors::Vec3;
use crate::footing::{Clip, Joint, RigData};

pub(super) const GAIT_WORDS: &[&str] = &["walk", "run", "jog", "sprint", "trot", "gallop"];
/// A gait with one of these in its name does not go forwards.
pub(super) const ASIDE_WORDS: &[&str] = &["back", "bwd", "reverse", "left", "right", "strafe", "side", "turn"];
/// The clips that are tried for a standing pose, and the idles among the rest. Both bound the search.
const MOST_CLIPS_TRIED: usize = 12;
const MOST_IDLES_TRIED: usize = 12;
/// The frames that show how a clip moves its feet.
const CYCLE_SAMPLES: usize = 24;

/// The trust in a frame of a clip that is not named as standing.
pub(super) const ANY_FRAME: f32 = 0.75;

/// A pose that the rig may stand in.
pub(super) struct Candidate {
    /// Every joint against its parent, and in the rig's space.
    pub local: Vec<Trs>,
    pub placed: Vec<Trs>,
    /// How likely a pose from this source is to have its soles flat on the ground.
    pub trust: f32,
}

pub(super) struct Survey<'a> {
    pub joints: &'a [Joint],
    /// The rest pose comes first.
    pub poses: Vec<Candidate>,
    /// The frames of the clip that is named as a forward gait. Empty without one.
    pub gait: Vec<Vec<Trs>>,
    /// Whether any joint has points.
    pub skinned: bool,
    /// Whether each joint moves any vertices, as a control bone does not. All do in a rig without points.
    pub deforms: Vec<bool>,
    /// The far end of each joint's own vertices, in its own space.
    pub ends: Vec<Vec3>,
}

impl<'a> Survey<'a> {
    pub fn new(data: &'a RigData) -> Self {
        let joints = &data.joints[..];
        let skinned = joints.iter().any(|joint| !joint.points.is_empty());
        let mut deforms = vec![!skinned; joints.len()];
        for (index, joint) in joints.iter().enumerate().rev() {
            deforms[index] |= !joint.points.is_empty();
            if let Some(parent) = joint.parent {
                deforms[parent] |= deforms[index];
            }
        }
        let gait = named_gait(&data.clips);
        Self {
            joints,
            poses: candidates(data, gait),
            gait: gait.map(|clip| cycle(joints, clip, &Trs::IDENTITY)).unwrap_or_default(),
            skinned,
            deforms,
            ends: joints.iter().map(|joint| far_end(&joint.points)).collect(),
        }
    }

    pub fn is_named(&self, joint: usize, words: &[&str]) -> bool {
        is_named(&self.joints[joint].name, words)
    }

    /// Where a joint's bone ends in a pose. Without vertices that is the joint itself.
    #[inline(never)]
    pub fn end(&self, joint: usize, pose: &[Trs]) -> Vec3 {
        pose[joint].point(self.ends[joint])
    }

    /// The children of a joint that move vertices.
    pub fn branches(&self, joint: usize) -> usize {
        (joint..self.joints.len())
            .filter(|&child| self.deforms[child] && self.joints[child].parent == Some(joint))
            .count()
    }
}

/// Evenly spaced frames of one loop of a clip, in the space that `placement` takes the rig to.
#[inline(never)]
pub(super) fn cycle(joints: &[Joint], clip: &Clip, placement: &Trs) -> Vec<Vec<Trs>> {
    let frame =
        |sample: usize| placed_pose(joints, &pose_at(joints, clip, sample as f32 / CYCLE_SAMPLES as f32), placement);
    (0..CYCLE_SAMPLES).map(frame).collect()
}

/// The local pose at a share of a clip.
#[inline(never)]
pub(super) fn pose_at(joints: &[Joint], clip: &Clip, share: f32) -> Vec<Trs> {
    let (start, end) = time_span(clip);
    local_pose(joints, Some((clip, start + share * (end - start))))
}

/// The clip whose name says most plainly that it goes forwards: a walk before a run, and the shortest name.
fn named_gait(clips: &[Clip]) -> Option<&Clip> {
    let forwards = |clip: &&Clip| is_named(&clip.name, GAIT_WORDS) && !is_named(&clip.name, ASIDE_WORDS);
    clips
        .iter()
        .filter(forwards)
        .min_by_key(|clip| clip.name.len() + 100 * usize::from(!is_named(&clip.name, &["walk"])))
}

/// The rest pose and a few frames of some clips: a file's rest pose need not be a standing one.
fn candidates(data: &RigData, gait: Option<&Clip>) -> Vec<Candidate> {
    let mut poses = Vec::new();
    let mut add = |local: Vec<Trs>, trust| {
        poses.push(Candidate { placed: placed_pose(&data.joints, &local, &Trs::IDENTITY), local, trust });
    };
    add(local_pose(&data.joints, None), 1.0);
    for clip in data.clips.iter().filter(|clip| is_named(&clip.name, &["idle", "stand"])).take(MOST_IDLES_TRIED) {
        add(pose_at(&data.joints, clip, 0.0), 0.9);
    }
    for clip in gait.into_iter().chain(data.clips.iter().take(MOST_CLIPS_TRIED)) {
        for share in [0.0, 0.2, 0.4, 0.7] {
            add(pose_at(&data.joints, clip, share), ANY_FRAME);
        }
    }
    poses
}

/// As far as the points go, in the direction of their middle.
fn far_end(points: &[glam::Vec3]) -> Vec3 {
    let (low, high) = points
        .iter()
        .fold((Vec3::MAX, Vec3::MIN), |(low, high), &point| (low.min(point.into()), high.max(point.into())));
    let direction = (low + high).unit_or_zero();
    direction * points.iter().fold(0.0, |reach: f32, &point| reach.max(direction.dot(point.into())))
}
