//! Finds a standing rig's facing, floor and size: the transform from its own space to the model's.

use super::legs::Standing;
use super::skeleton::{is_within, local_pose, placed_pose, time_span};
use crate::footing::transform::{frame, level};
use crate::footing::{LegJoints, RigData, Transform};
use glam::Vec3;

/// The height, in metres, of the character that a rig without a scale is analysed for.
pub(crate) const FITTED_HEIGHT: f32 = 1.8;
/// A facing within 25° of an axis is that axis: a standing pose is often a little turned.
const AXIS_COSINE: f32 = 0.9;
/// Without vertices, the head's last joint is taken to be at this share of the height.
const TOP_JOINT_SHARE: f32 = 0.92;

pub(super) fn find(data: &RigData, standing: &Standing) -> Transform {
    let pose = placed_pose(&data.joints, &standing.pose, &Transform::IDENTITY);
    let forward = data.forward.unwrap_or_else(|| facing(data, standing, &pose));
    let rotation = frame(standing.up, forward).conjugate();
    let pose = placed_pose(&data.joints, &standing.pose, &Transform { rotation, ..Transform::IDENTITY });

    let count = standing.legs.len() as f32;
    let hips = standing.legs.iter().map(|leg| pose[leg.hip].translation).sum::<Vec3>() / count;
    let floor = standing.legs.iter().map(|leg| floor_under(data, leg, &pose)).fold(f32::MAX, f32::min);
    let hip_height = (hips.y - floor).abs().max(f32::MIN_POSITIVE);
    let skin_top = points(data, &pose, |_| true).map(|point| point.y).reduce(f32::max);
    let joint_top = pose.iter().fold(floor, |top, joint| top.max(joint.translation.y));
    let height = skin_top.map_or((joint_top - floor) / TOP_JOINT_SHARE, |top| top - floor);
    // A rig that is only legs still has the hips of a whole body.
    let fitted = if standing.legs.len() > 2 { 3.0 * hip_height } else { height.max(1.6 * hip_height) };
    let scale = data.scale.unwrap_or(FITTED_HEIGHT / fitted);
    // The rig's own origin stands, unless the body is clearly somewhere else.
    let centre = if level(hips).length() > 0.25 * hip_height { level(hips) } else { Vec3::ZERO };
    Transform::new(-(centre + Vec3::Y * floor) * scale, rotation, Vec3::splat(scale))
}

/// The vertices of the chosen joints, in a pose.
pub(super) fn points(data: &RigData, pose: &[Transform], chosen: impl Fn(usize) -> bool) -> impl Iterator<Item = Vec3> {
    let joints = data.joints.iter().zip(pose).enumerate().filter(move |(index, _)| chosen(*index));
    joints.flat_map(|(_, (joint, placed))| joint.points.iter().map(|&point| placed.point(point)))
}

/// The height of a leg's sole, in an upright pose.
pub(super) fn floor_under(data: &RigData, leg: &LegJoints, pose: &[Transform]) -> f32 {
    let in_foot = |joint| is_within(&data.joints, joint, leg.ankle);
    points(data, pose, in_foot).map(|point| point.y).reduce(f32::min).unwrap_or_else(|| {
        let lowest =
            (0..pose.len()).filter(|&joint| in_foot(joint)).fold(f32::MAX, |y, joint| y.min(pose[joint].translation.y));
        let length = pose[leg.hip].translation.y - lowest;
        // A rig made to stand at height zero says where its soles are.
        if (-0.01 * length..0.2 * length).contains(&lowest) { 0.0 } else { lowest - 0.03 * length }
    })
}

/// Square to the line between a pair of hips, on the side that the toes, knees, head and strides vote for.
fn facing(data: &RigData, standing: &Standing, pose: &[Transform]) -> Vec3 {
    let (legs, up) = (&standing.legs, standing.up);
    let at = |joint: usize| pose[joint].translation;
    let across = at(legs[legs.len().min(2) - 1].hip) - at(legs[0].hip);
    let mut axis =
        up.cross(across).try_normalize().unwrap_or_else(|| Vec3::Z.reject_from(up).normalize_or(Vec3::NEG_Y));
    if axis.abs().max_element() > AXIS_COSINE {
        axis = Vec3::select(axis.abs().cmpgt(Vec3::splat(AXIS_COSINE)), axis.signum(), Vec3::ZERO);
    }
    let size = at(legs[0].hip).distance(at(legs[0].ankle)).max(f32::MIN_POSITIVE);
    let vote = |offset: Vec3, full: f32| (offset.dot(axis) / (full * size)).clamp(-1.0, 1.0);
    let mut votes = stride_vote(data, standing, axis);
    for leg in legs {
        let skin = points(data, pose, |joint| is_within(&data.joints, joint, leg.ankle));
        let (sum, count) =
            skin.chain(leg.toe.map(at)).fold((at(leg.ankle), 1.0), |(sum, count), point| (sum + point, count + 1.0));
        let knee = vote(at(leg.knee) - at(leg.hip).midpoint(at(leg.ankle)), 0.05);
        votes += (vote(sum / count - at(leg.ankle), 0.04) + if legs.len() > 2 { 0.0 } else { 0.5 * knee })
            / legs.len() as f32;
    }
    if legs.len() > 2 {
        let centre = legs.iter().map(|leg| at(leg.hip)).sum::<Vec3>() / legs.len() as f32;
        let head =
            (0..pose.len()).map(at).fold(centre, |top, joint| if joint.dot(up) > top.dot(up) { joint } else { top });
        votes += 0.5 * vote(head - centre, 0.5);
    }
    // With nothing to go by, glTF's own convention holds.
    if votes + 0.01 * axis.z >= 0.0 { axis } else { -axis }
}

/// From -1 to 1: whether feet are higher while they move along `axis` than while they move against it.
fn stride_vote(data: &RigData, standing: &Standing, axis: Vec3) -> f32 {
    const SAMPLES: usize = 12;
    let (mut area, mut size) = (0.0, f32::MIN_POSITIVE);
    for clip in data.clips.iter().take(24) {
        let (start, end) = time_span(clip);
        let mut last: Option<Vec3> = None;
        for sample in 0..=SAMPLES {
            let local = local_pose(
                &data.joints,
                Some((clip, start + (end - start) * (sample % SAMPLES) as f32 / SAMPLES as f32)),
            );
            let pose = placed_pose(&data.joints, &local, &Transform::IDENTITY);
            let foot = pose[standing.legs[0].ankle].translation - pose[standing.legs[0].hip].translation;
            area += last.map_or(0.0, |last| (foot - last).dot(axis) * (foot + last).dot(standing.up) / 2.0);
            size = size.max(foot.length_squared());
            last = Some(foot);
        }
    }
    (area / (0.05 * size)).clamp(-1.0, 1.0)
}
