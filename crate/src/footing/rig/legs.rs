//! Finds a skeleton's legs, its up and a pose in which it stands.
//!
//! Legs are pairs of like chains that hang side by side down to the lowest level. Names only tip the balance.

use super::skeleton::{MOST_LEGS, common_ancestor, is_named, is_within, lineage, local_pose, placed_pose, time_span};
use crate::error::Error;
use crate::footing::{Joint, LegJoints, RigData, Transform};
use glam::Vec3;

const FOOT_WORDS: &[&str] = &["foot", "ankle", "paw", "hoof"];
const CONTROL_WORDS: &[&str] = &["ik", "pole", "target", "ctrl", "control", "mch", "helper"];
/// The clips that are tried for a standing pose, and the chain ends that are paired up. Both bound the search.
const MOST_CLIPS_TRIED: usize = 12;
const MOST_TIPS: usize = 32;
/// A joint that never bends by more than 12° is a twist bone in the middle of a segment, not a hinge.
const STRAIGHT_COSINE: f32 = 0.978;

/// How a rig stands, in its own space.
pub(super) struct Standing {
    pub legs: Vec<LegJoints>,
    pub up: Vec3,
    /// Every joint against its parent.
    pub pose: Vec<Transform>,
}

struct Candidate {
    local: Vec<Transform>,
    positions: Vec<Vec3>,
    /// How likely a pose from this source is to have its soles flat on the ground.
    trust: f32,
}

struct Search<'a> {
    joints: &'a [Joint],
    poses: Vec<Candidate>,
    /// The ends of the chains that move vertices.
    tips: Vec<usize>,
}

pub(super) fn find(data: &RigData) -> Result<Standing, Error> {
    let search = Search { joints: &data.joints, poses: candidates(data), tips: tips(&data.joints) };
    let axes =
        [(Vec3::Y, 1.0), (Vec3::Z, 0.7), (Vec3::NEG_Z, 0.65), (Vec3::X, 0.6), (Vec3::NEG_X, 0.6), (Vec3::NEG_Y, 0.5)];
    let given = data.up.map(|up| [(up.normalize(), 1.0)]);
    let mut best: Option<(f32, Vec<LegJoints>, Vec3, &Candidate)> = None;
    for &(up, prior) in given.as_ref().map_or(&axes[..], |given| given) {
        if data.forward.is_some_and(|forward| forward.normalize().dot(up).abs() >= 0.99) {
            continue;
        }
        for pose in &search.poses {
            let legs = if data.legs.is_empty() { search.legs(&pose.positions, up) } else { data.legs.clone() };
            let score = prior * pose.trust * stance_score(&legs, &pose.positions, up);
            if !legs.is_empty() && best.as_ref().is_none_or(|best| score > best.0) {
                best = Some((score, legs, up, pose));
            }
        }
    }
    let (_, legs, up, pose) = best.ok_or_else(|| missing(&search))?;
    Ok(Standing { legs, up, pose: pose.local.clone() })
}

fn missing(search: &Search) -> Error {
    let long_chains = search.tips.iter().filter(|&&tip| lineage(search.joints, tip).count() >= 3).count();
    let lack = match long_chains {
        0 => "no chain has a hip, a knee and an ankle",
        1 => "it has only one chain of three or more joints",
        _ => "no two like chains of hip, knee and ankle hang side by side to the ground",
    };
    Error::invalid("rig", format!("a skeleton with legs, but {lack}: name the joints in `legs` if it has any"))
}

/// The rest pose and a few frames of each clip: a file's rest pose need not be a standing one.
fn candidates(data: &RigData) -> Vec<Candidate> {
    let candidate = |clip, trust| {
        let local = local_pose(&data.joints, clip);
        let positions =
            placed_pose(&data.joints, &local, &Transform::IDENTITY).iter().map(|joint| joint.translation).collect();
        Candidate { local, positions, trust }
    };
    let mut poses = vec![candidate(None, 1.0)];
    for (index, clip) in data.clips.iter().enumerate() {
        let (start, end) = time_span(clip);
        if is_named(&clip.name, &["idle", "stand"]) && poses.len() < 8 * MOST_CLIPS_TRIED {
            poses.push(candidate(Some((clip, start)), 0.9));
        } else if index < MOST_CLIPS_TRIED {
            poses
                .extend([0.0, 0.2, 0.4, 0.7].map(|share| candidate(Some((clip, start + share * (end - start))), 0.75)));
        }
    }
    poses
}

fn tips(joints: &[Joint]) -> Vec<usize> {
    let skinned = joints.iter().any(|joint| !joint.points.is_empty());
    let mut real: Vec<bool> = joints.iter().map(|joint| !skinned || !joint.points.is_empty()).collect();
    let mut is_tip = vec![true; joints.len()];
    for (index, joint) in joints.iter().enumerate().rev() {
        if let Some(parent) = joint.parent.filter(|_| real[index]) {
            (real[parent], is_tip[parent]) = (true, false);
        }
    }
    // A foot that moves no vertices of its own still ends a leg whose shin does.
    let ends_a_bone = |index: usize| joints[index].parent.is_some_and(|parent| real[parent] && is_tip[parent]);
    let extended = |index: usize| (0..joints.len()).any(|child| joints[child].parent == Some(index));
    (0..joints.len())
        .filter(|&index| if real[index] { is_tip[index] && !extended(index) } else { ends_a_bone(index) })
        .collect()
}

/// Near 1 for legs that hang straight down to one level.
fn stance_score(legs: &[LegJoints], positions: &[Vec3], up: Vec3) -> f32 {
    let (mut upright, mut length, mut lowest, mut highest) = (0.0, 0.0, f32::MAX, f32::MIN);
    for leg in legs {
        let [hip, knee, ankle] = [leg.hip, leg.knee, leg.ankle].map(|joint| positions[joint]);
        upright += (hip - ankle).dot(up);
        length += hip.distance(knee) + knee.distance(ankle);
    }
    for pair in legs.chunks(2) {
        let [a, b] = [pair[0], pair[pair.len() - 1]].map(|leg| positions[leg.ankle].dot(up));
        (lowest, highest) = (lowest.min(a - b), highest.max(a - b));
    }
    let uneven = highest.abs().max(lowest.abs()) * legs.len() as f32;
    (upright - 2.0 * uneven) / length.max(f32::MIN_POSITIVE)
}

impl Search<'_> {
    fn legs(&self, positions: &[Vec3], up: Vec3) -> Vec<LegJoints> {
        let height = |joint: usize| positions[joint].dot(up);
        let floor = self.tips.iter().fold(f32::MAX, |floor, &tip| floor.min(height(tip)));
        let top = (0..positions.len()).fold(floor, |top, joint| top.max(height(joint)));
        let is_low = |&tip: &usize| height(tip) < floor + 0.25 * (top - floor) || self.has_name(tip, FOOT_WORDS);
        let low: Vec<usize> = self.tips.iter().copied().filter(is_low).take(MOST_TIPS).collect();

        let mut pairs = Vec::new();
        for (index, &a) in low.iter().enumerate() {
            pairs.extend(low[..index].iter().filter_map(|&b| self.pair([b, a], positions, up)));
        }
        let mut legs: Vec<LegJoints> = Vec::new();
        while legs.len() < MOST_LEGS {
            let fits = |pair: &&(f32, [LegJoints; 2])| pair.1.iter().all(|leg| self.joins(leg, &legs, positions, up));
            let Some(best) = pairs.iter().filter(fits).reduce(|best, pair| if pair.0 > best.0 { pair } else { best })
            else {
                break;
            };
            legs.extend(best.1);
        }
        legs
    }

    fn has_name(&self, tip: usize, words: &[&str]) -> bool {
        lineage(self.joints, tip).take(3).any(|joint| is_named(&self.joints[joint].name, words))
    }

    /// Whether a leg is a further one, of a size and on a level with those found, and no control chain's copy of one.
    fn joins(&self, leg: &LegJoints, found: &[LegJoints], positions: &[Vec3], up: Vec3) -> bool {
        let foot = |leg: &LegJoints| positions[leg.toe.unwrap_or(leg.ankle)];
        found.iter().all(|other| {
            let size = positions[other.hip].distance(foot(other));
            !is_within(self.joints, leg.hip, other.hip)
                && !is_within(self.joints, other.hip, leg.hip)
                && positions[leg.ankle].distance(positions[other.ankle]) > 0.1 * size
                && positions[leg.hip].distance(positions[other.hip]) > 0.05 * size
                && positions[leg.hip].distance(foot(leg)) > 0.5 * size
                && (foot(leg) - foot(other)).dot(up).abs() < 0.2 * size
        })
    }

    /// The legs that end in two tips, and how well they make a pair.
    fn pair(&self, tips: [usize; 2], positions: &[Vec3], up: Vec3) -> Option<(f32, [LegJoints; 2])> {
        let fork = common_ancestor(self.joints, tips[0], tips[1]);
        let chains = tips.map(|tip| {
            let mut chain: Vec<usize> = lineage(self.joints, tip).take_while(|&joint| Some(joint) != fork).collect();
            chain.reverse();
            chain
        });
        let legs = [self.leg(&chains[0], positions, up)?, self.leg(&chains[1], positions, up)?];
        let [a, b] = legs.map(|leg| [leg.hip, leg.knee, leg.ankle].map(|joint| positions[joint]));
        let lengths = [a, b].map(|[hip, knee, ankle]| hip.distance(knee) + knee.distance(ankle));
        let likeness = lengths[0].min(lengths[1]) / lengths[0].max(lengths[1]);
        let upright = (a[0] - a[2] + b[0] - b[2]).dot(up) / (lengths[0] + lengths[1]);
        let apart = a[0] - b[0];
        let named = tips.iter().all(|&tip| self.has_name(tip, FOOT_WORDS));
        let side_by_side = apart.length() > 0.05 * lengths[0] && apart.dot(up).abs() < 0.5 * apart.length();
        let alike = likeness > 0.8 && chains[0].len().abs_diff(chains[1].len()) <= 1;
        let control = tips.iter().any(|&tip| self.has_name(tip, CONTROL_WORDS));
        let score = upright * likeness.powi(4) - 0.3 * apart.length() / lengths[0]
            + 0.01 * (chains[0].len() + chains[1].len()).min(10) as f32
            + 0.2 * (f32::from(named) - 2.0 * f32::from(control));
        (side_by_side && alike && upright > if named { 0.2 } else { 0.55 }).then_some((score, legs))
    }

    /// Picks a leg's joints from a chain that runs from a fork down to a tip.
    fn leg(&self, chain: &[usize], positions: &[Vec3], up: Vec3) -> Option<LegJoints> {
        let at = |link: usize| positions[chain[link]];
        let last = chain.len().checked_sub(1).filter(|&last| last >= 2)?;
        let length: f32 = (0..last).map(|link| at(link).distance(at(link + 1))).sum();
        // Bones that reach sideways from the spine, and joints that sit on another, come before the hip.
        let starts_thigh = |&link: &usize| {
            let bone = at(link + 1) - at(link);
            bone.length() > 0.1 * length && -bone.dot(up) > 0.45 * bone.length()
        };
        let named =
            |&link: &usize| is_named(&self.joints[chain[link]].name, &["thigh", "upleg", "upperleg", "upper_leg"]);
        let hip = (0..last - 1).find(named).or_else(|| (0..last - 1).find(starts_thigh))?;
        let floor = (hip..=last).fold(f32::MAX, |floor, link| floor.min(at(link).dot(up)));
        let is_low = |&link: &usize| at(link).dot(up) - floor < 0.22 * (at(hip).dot(up) - floor);
        let named = |&link: &usize| is_named(&self.joints[chain[link]].name, &["foot", "ankle"]);
        let low = (hip + 2..=last).find(|link| is_low(link) || named(link)).unwrap_or(last);

        let apart = |a: usize, b: usize| at(a).distance(at(b)) > 0.1 * length;
        let mut hinges = (hip + 1..low).filter(|&link| apart(link, hip) && apart(link, low) && self.bends(chain, link));
        let middle = at(hip).midpoint(at(low));
        let nearer = |a: usize, b: usize| if at(b).distance(middle) < at(a).distance(middle) { b } else { a };
        let knee = hinges.next().or_else(|| (hip + 1..low).reduce(nearer))?;
        let ankle = hinges.find(|&link| apart(link, knee)).unwrap_or(low);
        let toe = (ankle + 1..=last).find(|&link| at(link).distance(at(ankle)) > 0.03 * length).map(|link| chain[link]);
        (apart(hip, knee) && apart(knee, ankle)).then_some(LegJoints::new(chain[hip], chain[knee], chain[ankle], toe))
    }

    fn bends(&self, chain: &[usize], link: usize) -> bool {
        self.poses.iter().any(|pose| {
            let [above, joint, below] = [link - 1, link, link + 1].map(|link| pose.positions[chain[link]]);
            (joint - above).normalize_or_zero().dot((below - joint).normalize_or_zero()) < STRAIGHT_COSINE
        })
    }
}
