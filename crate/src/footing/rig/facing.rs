//! Finds the way that a standing rig faces, and puts its legs in order from that.

use super::legs::Standing;
use super::placement::foot_points;
use super::skeleton::is_named;
use super::survey::{ASIDE_WORDS, Survey, cycle};
use super::warnings::{Warning, Warnings};
use crate::footing::trs::Trs;
use crate::footing::vectors::Vec3;
use crate::footing::{LegJoints, RigData};

/// A facing within 25° of an axis is that axis: a standing pose is often a little turned.
const AXIS_COSINE: f32 = 0.9;
/// The clips that are searched for a gait when none is named as one.
const MOST_CLIPS_TRIED: usize = 48;
/// Square leg lengths that a foot's path encloses in a clear stride.
const CLEAR_STRIDE: f32 = 0.03;
/// A later stride must be this many times as long, so that rounding does not choose between a walk and its reverse.
const LONGER: f32 = 1.02;
/// Votes that add up to less leave the facing a guess.
const SURE_VOTES: f32 = 0.15;

/// Square to the line between a pair of hips, on the side that the gait goes to, or else the toes, knees and head.
pub(super) fn find(
    data: &RigData,
    survey: &Survey,
    standing: &Standing,
    pose: &[Trs],
    warnings: &mut Warnings,
) -> Vec3 {
    let (legs, up) = (&standing.legs, standing.up);
    let at = |joint: usize| pose[joint].translation;
    let size = at(legs[0].hip).apart(foot(survey, &legs[0], pose)).max(1e-15);
    let mut stride = stride_of(survey, standing, &survey.gait).0;
    if survey.gait.is_empty() {
        // The longest stride is a run's, which goes forwards. Climbs, falls and backward walks must not outvote it.
        for clip in data.clips.iter().filter(|clip| !is_named(&clip.name, ASIDE_WORDS)).take(MOST_CLIPS_TRIED) {
            let (own, alternates) = stride_of(survey, standing, &cycle(&data.joints, clip, &Trs::IDENTITY));
            stride = if alternates && own.norm() > LONGER * stride.norm() { own } else { stride };
        }
    }
    let stride = stride / (CLEAR_STRIDE * size * size);

    // Splayed legs stand all round the body, so no two of them show its line.
    let across = at(legs[legs.len().min(2) - 1].hip) - at(legs[0].hip);
    let line = if standing.splayed { (stride.norm() > 0.5).then_some(stride) } else { Some(up.cross(across)) };
    let mut axis = line.and_then(Vec3::unit).or_else(|| (Vec3::Z).flatten(up).unit()).unwrap_or(Vec3::NEG_Y);
    for exact in [Vec3::X, Vec3::Y, Vec3::Z] {
        axis = if axis.dot(exact).abs() > AXIS_COSINE { exact * axis.dot(exact).signum() } else { axis };
    }

    let gait = stride.dot(axis).clamp(-1.0, 1.0);
    let body = if standing.splayed { 0.0 } else { body_votes(data, standing, pose, axis / size) };
    let votes = body + gait * if survey.gait.is_empty() { 1.0 } else { 3.0 };
    warnings.add_if(Warning::UnsureFacing, votes.abs() < SURE_VOTES);
    warnings.add_if(Warning::FacingDisputed, gait * body < -0.5);
    // With nothing to go by, glTF's own convention holds.
    if votes + SURE_VOTES * axis.z >= 0.0 { axis } else { -axis }
}

/// The point of a leg that shows its stride: the ankle, or the end of a leg that has none.
#[inline(never)]
fn foot(survey: &Survey, leg: &LegJoints, pose: &[Trs]) -> Vec3 {
    if leg.ankle == leg.knee { survey.end(leg.ankle, pose) } else { pose[leg.toe.unwrap_or(leg.ankle)].translation }
}

/// The way that feet move while they are high, as long as the area that their paths enclose, and whether they take
/// turns in a loop: the legs' motions then mostly cancel.
fn stride_of(survey: &Survey, standing: &Standing, frames: &[Vec<Trs>]) -> (Vec3, bool) {
    let (mut area, mut apart, mut together, mut loops) = (Vec3::ZERO, 0.0, 0.0, false);
    for (index, pose) in frames.iter().enumerate() {
        let (mut common, before) = (Vec3::ZERO, apart);
        for leg in &standing.legs {
            let offset = |pose: &[Trs]| foot(survey, leg, pose) - pose[leg.hip].translation;
            let (from, to) = (offset(pose), offset(&frames[(index + 1) % frames.len()]));
            let moved = (to - from).flatten(standing.up);
            area += moved * (to + from).dot(standing.up) / 2.0;
            (common, apart) = (common + moved, apart + moved.norm());
        }
        together += common.norm();
        // The last step of a clip that does not loop jumps back to its start.
        loops = apart - before < 0.2 * apart;
    }
    (area / standing.legs.len() as f32, loops && together < 0.6 * apart)
}

/// Positive if the toes, the knees and a quadruped's head lie along `axis`, whose length is one over a leg's.
fn body_votes(data: &RigData, standing: &Standing, pose: &[Trs], axis: Vec3) -> f32 {
    let (legs, up) = (&standing.legs, standing.up);
    let at = |joint: usize| pose[joint].translation;
    let vote = |offset: Vec3, full: f32| (offset.dot(axis) / full).clamp(-1.0, 1.0);
    let (mut votes, mut centre) = (0.0, Vec3::ZERO);
    for leg in legs {
        let mut points = foot_points(data, leg, pose);
        points.push(at(leg.ankle));
        points.extend(leg.toe.map(at));
        votes += vote(points.iter().copied().sum::<Vec3>() / points.len() as f32 - at(leg.ankle), 0.04);
        if legs.len() <= 2 && leg.knee != leg.ankle {
            votes += 0.5 * vote(at(leg.knee) - at(leg.hip).midpoint(at(leg.ankle)), 0.05);
        }
        centre += at(leg.hip) / legs.len() as f32;
    }
    let head = (0..pose.len()).map(at).fold(centre, |top, joint| if joint.dot(up) > top.dot(up) { joint } else { top });
    votes / legs.len() as f32 + if legs.len() > 2 { 0.5 * vote(head - centre, 0.5) } else { 0.0 }
}

/// Left before right, and front before hind. There is an even number of legs.
pub(super) fn order_legs(standing: &mut Standing, pose: &[Trs], forward: Vec3) {
    let found = standing.legs.clone();
    let along = |leg: usize, axis: Vec3| {
        let LegJoints { hip, ankle, .. } = found[leg];
        pose[if standing.splayed { ankle } else { hip }].translation.dot(axis)
    };
    let precedes = |a: usize, b: usize, axis: Vec3| along(a, axis).total_cmp(&along(b, axis)).then(a.cmp(&b)).is_lt();
    let all = || 0..found.len();
    let is_right =
        |leg: usize| 2 * all().filter(|&other| precedes(other, leg, forward.cross(standing.up))).count() >= found.len();
    for leg in all() {
        let row = all().filter(|&other| is_right(other) == is_right(leg) && precedes(other, leg, -forward)).count();
        standing.legs[2 * row + usize::from(is_right(leg))] = found[leg];
    }
}
