//! Finds a standing rig's floor and size: with its facing, the transform from its own space to the model's.

use super::skeleton::{is_within, placed_pose};
use crate::footing::math::level;
use crate::footing::trs::Trs;
use crate::footing::vectors::{Quat, Vec3};
use crate::footing::{LegJoints, RigData};

/// The height, in metres, of the character that a rig without a scale is analysed for.
pub(crate) const FITTED_HEIGHT: f32 = 1.8;
/// Without vertices, the head's last joint is taken to be at this share of the height.
const TOP_JOINT_SHARE: f32 = 0.92;
/// A splayed leg steps like an upright one of this share of its reach, however low its hip is.
const SPLAYED_SHARE: f32 = 0.7;

/// `rotation` turns the rig upright and to face -z.
pub(super) fn find(data: &RigData, legs: &[LegJoints], standing: &[Trs], rotation: Quat) -> Trs {
    let pose = placed_pose(&data.joints, standing, &Trs { rotation, ..Trs::IDENTITY });
    let hips = legs.iter().map(|leg| pose[leg.hip].translation).sum::<Vec3>() / legs.len() as f32;
    let floor = legs.iter().map(|leg| floor_under(data, leg, &pose)).fold(f32::MAX, f32::min);
    let leg = leg_size(legs, &pose, floor).max(f32::MIN_POSITIVE);
    let skin_top = points(data, &pose, &|_| true).iter().map(|point| point.y).reduce(f32::max);
    let joint_top = pose.iter().fold(floor, |top, joint| top.max(joint.translation.y));
    let height = skin_top.map_or((joint_top - floor) / TOP_JOINT_SHARE, |top| top - floor);
    // A rig that is only legs still has the hips of a whole body.
    let fitted = if legs.len() > 2 { 3.0 * leg } else { height.max(1.6 * leg) };
    let scale = data.scale.unwrap_or(FITTED_HEIGHT / fitted);
    // The rig's own origin stands, unless the body is clearly somewhere else.
    let centre = if level(hips).norm() > 0.25 * leg { level(hips) } else { Vec3::ZERO };
    Trs::new(-(centre + Vec3::Y * floor) * scale, rotation, Vec3::splat(scale))
}

/// The length that steps are measured in: the mean height of the hips, or more for legs that reach out.
pub(super) fn leg_size(legs: &[LegJoints], pose: &[Trs], floor: f32) -> f32 {
    let size = |leg: &LegJoints| {
        let (hip, ankle) = (pose[leg.hip].translation, pose[leg.ankle].translation);
        (hip.y - floor).abs().max(SPLAYED_SHARE * hip.apart(ankle))
    };
    legs.iter().map(size).sum::<f32>() / legs.len() as f32
}

/// The vertices of the chosen joints, in a pose.
#[inline(never)]
pub(super) fn points(data: &RigData, pose: &[Trs], chosen: &dyn Fn(usize) -> bool) -> Vec<Vec3> {
    let mut points = Vec::new();
    for (index, (joint, placed)) in data.joints.iter().zip(pose).enumerate() {
        if chosen(index) {
            points.extend(joint.points.iter().map(|&point| placed.point(point.into())));
        }
    }
    points
}

/// Whether a joint is a leg's ankle or lies below it. A tied toe is no descendant of the ankle.
fn is_in_foot(data: &RigData, leg: &LegJoints, joint: usize) -> bool {
    is_within(&data.joints, joint, leg.ankle) || leg.toe.is_some_and(|toe| is_within(&data.joints, joint, toe))
}

pub(super) fn foot_points(data: &RigData, leg: &LegJoints, pose: &[Trs]) -> Vec<Vec3> {
    points(data, pose, &|joint| is_in_foot(data, leg, joint))
}

/// The height of a leg's sole, in an upright pose.
pub(super) fn floor_under(data: &RigData, leg: &LegJoints, pose: &[Trs]) -> f32 {
    foot_points(data, leg, pose).iter().map(|point| point.y).reduce(f32::min).unwrap_or_else(|| {
        let in_foot = (0..pose.len()).filter(|&joint| is_in_foot(data, leg, joint));
        let lowest = in_foot.fold(f32::MAX, |y, joint| y.min(pose[joint].translation.y));
        let length = pose[leg.hip].translation.y - lowest;
        // A rig made to stand at height zero says where its soles are.
        if (-0.01 * length..0.2 * length).contains(&lowest) { 0.0 } else { lowest - 0.03 * length }
    })
}
