//! Joints that the solver needs and a rig lacks. They follow the rig's own, and no user sees them.
//!
//! A leg of two bones gets an ankle at the end of its shin, and so does a splayed one. A *stilt*, which is a leg of one
//! bone, gets a whole leg. The stilt is then aimed at that leg's foot, and slides up into the body as that leg bends.

use super::Analysis;
use super::limb::Limb;
use super::placement::points;
use super::skeleton::{is_within, placed_pose};
use crate::footing::bones::Bones;
use crate::footing::math::arc;
use crate::footing::trs::Trs;
use crate::footing::vectors::{Quat, Vec3};
use crate::footing::{Joint, LegJoints, RigData};

/// Shares of a leg's size: the skin over its lowest vertex that is its foot, and the height of a hidden ankle.
const FOOT_DEPTH: f32 = 0.12;
const ANKLE_HEIGHT: f32 = 0.06;
/// A stilt's hidden knee is this share of its size forwards, so that the leg stands at its full height with some slack.
const KNEE_BEND: f32 = 0.08;

/// Adds what a leg lacks to the rig and to its `standing` pose, and gives the joints that the solver is to bend.
/// `upright` turns the rig upright and to face -z.
pub(super) fn complete(
    data: &mut RigData,
    standing: &mut Vec<Trs>,
    leg: LegJoints,
    upright: Quat,
    splayed: bool,
) -> LegJoints {
    if leg.ankle != leg.knee && !(splayed && is_within(&data.joints, leg.toe.unwrap_or(leg.ankle), leg.hip)) {
        return leg;
    }
    let mut pose = placed_pose(&data.joints, standing, &Trs { rotation: upright, ..Trs::IDENTITY });
    let hip = pose[leg.hip].translation;
    let mut sole = points(data, &pose, &|joint| is_within(&data.joints, joint, leg.knee));
    if sole.is_empty() {
        let below = (0..pose.len()).filter(|&joint| is_within(&data.joints, joint, leg.knee));
        sole.extend(below.map(|joint| pose[joint].translation));
    }
    let lowest = sole.iter().fold(Vec3::MAX, |lowest, &point| if point.y < lowest.y { point } else { lowest });
    let size = hip.apart(lowest);
    // A splayed leg stands on its very tip.
    sole.retain(|point| if splayed { *point == lowest } else { point.y <= lowest.y + FOOT_DEPTH * size });
    let middle = sole.iter().copied().sum::<Vec3>() / sole.len() as f32;

    let mut add = |parent: usize, position: Vec3, skin: &[Vec3]| {
        let rest = Trs { translation: pose[parent].local_point(position), ..Trs::IDENTITY };
        let placed = pose[parent].then(&rest);
        let points = skin.iter().map(|&point| placed.local_point(point).into()).collect();
        data.joints.push(Joint { points, ..Joint::new("", Some(parent), rest.to_public()) });
        standing.push(rest);
        pose.push(placed);
        pose.len() - 1
    };
    let ankle = if splayed { lowest } else { middle.with_y(lowest.y + ANKLE_HEIGHT * size) };
    if leg.hip != leg.knee {
        return LegJoints::new(leg.hip, leg.knee, add(leg.toe.unwrap_or(leg.ankle), ankle, &sole), None);
    }
    let thigh = add(leg.hip, hip, &[]);
    let shin = add(thigh, hip.midpoint(ankle) + Vec3::NEG_Z * KNEE_BEND * size, &[]);
    LegJoints::new(thigh, shin, add(shin, ankle, &sole), None)
}

impl Analysis {
    /// Makes tied feet and stilts follow the legs as they were solved in `placed`.
    #[inline(never)]
    pub fn follow_legs(&self, placement: &Trs, placed: &[Trs], local: &mut [Trs]) {
        let parent_of = |joint: usize| self.parents[joint].map_or(placement, |parent| &placed[parent]);
        for limb in &self.limbs {
            if let Some(tie) = limb.tie {
                local[tie.foot].translation = parent_of(tie.foot).local_point(placed[tie.foot].translation);
            }
            let stilt = limb.own.hip;
            if stilt == limb.joints.hip {
                if limb.own.ankle == limb.own.knee && !limb.splayed {
                    self.lift_shin(limb, placement, placed, local);
                }
                continue;
            }
            // The hidden joints are not turned against the stilt at rest, so their offsets add up.
            let offset = self.rest[limb.joints.knee].translation + self.rest[limb.joints.ankle].translation;
            let (mut bone, ankle) = (placed[stilt], placed[limb.joints.ankle].translation);
            let [from, to] = [bone.point(offset), ankle].map(|end| (end - bone.translation).unit_or(Vec3::NEG_Y));
            bone.rotation = arc(from, to, Vec3::X) * bone.rotation;
            bone.translation += ankle - bone.point(offset);
            // A stilt's sole tilts with it, and must not dig in.
            let [heel, toe] = limb.ends(placed);
            let [own_heel, own_toe] = limb.ends.map(|(_, end)| bone.point(offset + end));
            bone.translation.y += (heel.y.min(toe.y) - own_heel.y.min(own_toe.y)).max(0.0);
            local[stilt].translation = parent_of(stilt).local_point(bone.translation);
            local[stilt].rotation = parent_of(stilt).local_rotation(bone.rotation);
        }
    }

    /// Bends a leg of two bones a little further, since the sole tilts with its shin and must not dig in.
    fn lift_shin(&self, limb: &Limb, placement: &Trs, placed: &[Trs], local: &mut [Trs]) {
        let LegJoints { hip, knee, ankle, .. } = limb.joints;
        let [heel, toe] = limb.ends(placed);
        let [own_heel, own_toe] = limb.ends.map(|(_, end)| placed[knee].point(self.rest[ankle].translation + end));
        let lift = Vec3::Y * (heel.y.min(toe.y) - own_heel.y.min(own_toe.y)).max(0.0);
        let [top, middle, end] = limb.joints.positions(placed);
        let hinge = placed[hip].rotation * limb.hinge;
        let bent = Bones { hip: top, knee: middle, ankle: end, target: end + lift, softness: 0.0 }.bend(hinge, hinge);
        for (joint, above, turn) in [(hip, Quat::IDENTITY, bent.hip_turn), (knee, bent.hip_turn, bent.knee_turn)] {
            let parent = self.parents[joint].map_or(*placement, |parent| placed[parent]);
            let parent = Trs { rotation: above * parent.rotation, ..parent };
            local[joint].rotation = parent.local_rotation(turn * placed[joint].rotation);
        }
    }
}
