//! The checks on a rig's data, and posing its joints straight from the keys.

use crate::error::{Error, require};
use crate::footing::math::tidy;
use crate::footing::trs::Trs;
use crate::footing::vectors::{Quat, Vec3, Vec4};
use crate::footing::{ArmJoints, Clip, Joint, LegJoints, Property, RigData, Track};

const MOST_JOINTS: usize = 1024;
const MOST_CLIPS: usize = 1024;
pub(crate) const MOST_LEGS: usize = 8;

pub(super) fn validate(data: &RigData) -> Result<(), Error> {
    let count = data.joints.len();

    require((1..=MOST_JOINTS).contains(&count), "rig.joints", "a list of 1 to 1024 joints")?;
    require(data.clips.len() <= MOST_CLIPS, "rig.clips", "a list of at most 1024 clips")?;
    for (index, joint) in data.joints.iter().enumerate() {
        let fault = if joint.parent.is_some_and(|parent| parent >= index) {
            "listed parents first"
        } else if !joint.rest.is_usable() || !joint.points.iter().all(|point| point.is_finite()) {
            "finite, with rotations that are not zero"
        } else {
            continue;
        };
        return Err(Error::invalid("rig.joints", format!("{fault} (see joint {index})")));
    }
    for (index, clip) in data.clips.iter().enumerate() {
        if let Some(fault) = clip.tracks.iter().find_map(|track| track_fault(track, count)) {
            return Err(Error::invalid("rig.clips", format!("made of tracks with {fault} (see clip {index})")));
        }
    }
    require(data.legs.len() <= MOST_LEGS, "rig.legs", "a list of at most 8 legs")?;
    for (index, leg) in data.legs.iter().enumerate() {
        require(
            is_chain(&data.joints, leg),
            "rig.legs",
            "chains of hip, knee, ankle and perhaps toe: joint indices, each a descendant of the one before or a loose foot",
        )?;
        let apart = |other: &LegJoints| {
            let holds = |a: &LegJoints, b: &LegJoints| {
                [b.hip, b.ankle, b.toe.unwrap_or(b.ankle)]
                    .iter()
                    .any(|&joint| is_within(&data.joints, joint, a.hip) || joint == a.ankle)
            };
            !holds(leg, other) && !holds(other, leg)
        };
        require(data.legs[..index].iter().all(apart), "rig.legs", "separate: no leg may hang from another's hip")?;
    }
    let is_arm = |arm: &ArmJoints| {
        is_below(&data.joints, arm.elbow, arm.shoulder) && is_below(&data.joints, arm.wrist, arm.elbow)
    };
    require(
        matches!(data.arms.len(), 0 | 2) && data.arms.iter().all(is_arm),
        "rig.arms",
        "two chains of shoulder, elbow and wrist: joint indices, each a descendant of the one before",
    )?;
    let clips_exist = data.roles.iter().all(|(_, clip)| clip.is_none_or(|clip| clip < data.clips.len()));
    require(clips_exist, "rig.roles", "indices of the rig's clips")?;
    let [up, forward] = [data.up, data.forward].map(|direction| {
        direction.map(|direction| direction.is_finite().then(|| Vec3::from(direction).unit()).flatten())
    });
    require(up != Some(None), "rig.up", "a finite direction that is not zero")?;
    require(forward != Some(None), "rig.forward", "a finite direction that is not zero")?;
    let across = up.flatten().zip(forward.flatten()).is_none_or(|(up, forward)| up.dot(forward).abs() < 0.99);
    require(across, "rig.forward", "a direction that is not along up")?;
    require(data.scale.is_none_or(|scale| (1e-6..=1e6).contains(&scale)), "rig.scale", "a number from 1e-6 to 1e6")
}

fn track_fault(track: &Track, joints: usize) -> Option<&'static str> {
    if track.joint >= joints {
        Some("the index of a joint")
    } else if track.times.is_empty() || track.values.len() != track.times.len() * track.property.width() {
        Some("at least one key, and three values a key (four for a rotation)")
    } else if !track.times.iter().chain(&track.values).all(|number| number.abs() < 1e9) {
        Some("finite times and values")
    } else if !track.times.is_sorted() {
        Some("times in order")
    } else {
        None
    }
}

fn is_below(joints: &[Joint], child: usize, parent: usize) -> bool {
    child < joints.len() && child != parent && is_within(joints, child, parent)
}

fn is_chain(joints: &[Joint], leg: &LegJoints) -> bool {
    let LegJoints { hip, knee, ankle, toe } = *leg;
    let below = |child, parent| is_below(joints, child, parent);
    if ankle == knee {
        return toe.is_none() && hip < joints.len() && (knee == hip || below(knee, hip));
    }
    // One joint of the foot may hang from elsewhere, as an IK target does.
    let is_loose = |foot: usize| foot < joints.len() && !is_within(joints, foot, hip) && !is_within(joints, hip, foot);
    below(knee, hip)
        && (below(ankle, knee) || is_loose(ankle))
        && toe.is_none_or(|toe| below(toe, ankle) || (below(ankle, knee) && is_loose(toe)))
}

/// The joints from the top of a tree down to one of them.
#[inline(never)]
pub(super) fn chain(parents: &[Option<usize>], joint: usize) -> Vec<usize> {
    let mut chain: Vec<usize> = core::iter::successors(Some(joint), |&joint| parents[joint]).collect();
    chain.reverse();
    chain
}

/// A joint, its parent, and so on up.
pub(super) fn lineage(joints: &[Joint], joint: usize) -> impl Iterator<Item = usize> {
    core::iter::successors(Some(joint), |&joint| joints[joint].parent)
}

/// Whether `joint` is `ancestor` or lies under it.
#[inline(never)]
pub(super) fn is_within(joints: &[Joint], joint: usize, ancestor: usize) -> bool {
    lineage(joints, joint).any(|above| above == ancestor)
}

/// The deepest joint that both lie within.
pub(super) fn common_ancestor(joints: &[Joint], mut a: usize, mut b: usize) -> Option<usize> {
    while a != b {
        let deeper = if a > b { &mut a } else { &mut b };
        *deeper = joints[*deeper].parent?;
    }
    Some(a)
}

/// The times of a clip's first and last keys.
#[inline(never)]
pub(super) fn time_span(clip: &Clip) -> (f32, f32) {
    let keys = clip.tracks.iter().flat_map(|track| [track.times[0], track.times[track.times.len() - 1]]);
    let (start, end) = keys.fold((f32::MAX, f32::MIN), |(start, end), time| (start.min(time), end.max(time)));
    if start <= end { (start, end) } else { (0.0, 0.0) }
}

/// Every joint against its parent, at rest or at a time of a clip.
pub(super) fn local_pose(joints: &[Joint], clip: Option<(&Clip, f32)>) -> Vec<Trs> {
    let mut pose: Vec<_> = joints.iter().map(|joint| Trs::from_public(&joint.rest)).collect();
    if let Some((clip, time)) = clip {
        for track in &clip.tracks {
            set(&mut pose[track.joint], track.property, value_at(track, time));
        }
    }
    pose
}

fn value_at(track: &Track, time: f32) -> Vec4 {
    let width = track.property.width();
    let key = |index: usize| {
        let mut value = [0.0; 4];
        value[..width].copy_from_slice(&track.values[index * width..][..width]);
        Vec4::new(value[0], value[1], value[2], value[3])
    };
    let next = track.times.partition_point(|&key| key <= time);
    if next == 0 || next == track.times.len() || track.step {
        return key(next.saturating_sub(1));
    }
    let (from, to) = (key(next - 1), key(next));
    let share = (time - track.times[next - 1]) / (track.times[next] - track.times[next - 1]);
    if track.property == Property::Rotation {
        let [from, to] = [tidy(Quat::from_vec4(from)), tidy(Quat::from_vec4(to))];
        return Quat::from(crate::math::slerp(from.into(), to.into(), share)).into();
    }
    from + (to - from) * share
}

pub(super) fn get(transform: &Trs, property: Property) -> Vec4 {
    match property {
        Property::Translation => transform.translation.extend(0.0),
        Property::Rotation => transform.rotation.into(),
        Property::Scale => transform.scale.extend(0.0),
    }
}

/// A rotation is made of unit length.
#[inline(always)]
pub(super) fn set(transform: &mut Trs, property: Property, value: Vec4) {
    match property {
        Property::Translation => transform.translation = value.truncate(),
        Property::Rotation => transform.rotation = Quat::from_vec4(value).normalize(),
        Property::Scale => transform.scale = value.truncate(),
    }
}

/// Every joint of a local pose in the space that `placement` takes the rig to.
#[inline(never)]
pub(super) fn placed_pose(joints: &[Joint], local: &[Trs], placement: &Trs) -> Vec<Trs> {
    let mut placed: Vec<Trs> = Vec::with_capacity(joints.len());
    for (joint, local) in joints.iter().zip(local) {
        placed.push(joint.parent.map_or(placement, |parent| &placed[parent]).then(local));
    }
    placed
}

/// Whether a name holds any of some lower-case words.
#[inline(never)]
pub(super) fn is_named(name: &str, words: &[&str]) -> bool {
    let holds =
        |word: &&str| name.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()));
    words.iter().any(holds)
}
