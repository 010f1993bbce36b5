//! Reads one chain of joints as a leg: which of them are its hip, knee, ankle and toe, and how it stands.

use super::survey::Survey;
use crate::footing::LegJoints;
use crate::footing::trs::Trs;
use crate::footing::vectors::Vec3;

/// A joint that never bends by more than 12° is a twist bone in the middle of a segment, not a hinge.
const STRAIGHT_COSINE: f32 = 0.978;
/// A leg reaches out when its foot is further from under its hip than this share of the hip's height.
const LEAST_SPLAY: f32 = 0.6;

/// How a body's legs are made.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Build {
    /// Two or more bones that hang down.
    Kneed,
    /// Two or more bones that arch out from the body.
    Splayed,
    /// One bone.
    Stilts,
}

/// A leg as it stands in one pose.
#[derive(Clone, Copy)]
pub(super) struct Chain {
    pub joints: LegJoints,
    pub hip: Vec3,
    /// Its lower end.
    pub foot: Vec3,
    /// From hip to foot: in a line, and along the bones.
    pub size: f32,
    pub length: f32,
    /// 1 for a straight leg that hangs straight down.
    pub upright: f32,
    pub reaches_out: bool,
    /// The lowest that the foot gets in the rig's walk.
    pub walking_floor: Option<f32>,
}

/// A skeleton in one pose, with one axis for its up.
pub(super) struct Stand<'a> {
    pub survey: &'a Survey<'a>,
    /// Each joint's parent, with a shin for a foot that is tied to one.
    pub parents: &'a [Option<usize>],
    pub pose: &'a [Trs],
    pub up: Vec3,
}

impl Stand<'_> {
    pub fn height(&self, point: Vec3) -> f32 {
        point.dot(self.up)
    }

    /// The lower end of a bone.
    #[inline(never)]
    pub fn lowest(&self, joint: usize, pose: &[Trs]) -> Vec3 {
        let (start, end) = (pose[joint].translation, self.survey.end(joint, pose));
        if self.height(end) < self.height(start) { end } else { start }
    }

    /// `tip` is the last joint of the leg's chain.
    pub fn measure(&self, joints: LegJoints, tip: usize) -> Chain {
        let [hip, knee, ankle] = joints.positions(self.pose);
        let foot = self.lowest(tip, self.pose);
        let ankle = if joints.ankle == joints.knee { foot } else { ankle };
        let (size, bones, drop) = (hip.apart(foot), hip.apart(knee) + knee.apart(ankle), self.height(hip - foot));
        Chain {
            joints,
            hip,
            foot,
            size,
            length: bones + ankle.apart(foot),
            upright: (self.height(hip - ankle) / bones + drop / size) / 2.0,
            reaches_out: (foot - hip).flatten(self.up).norm() > LEAST_SPLAY * drop,
            walking_floor: self.survey.gait.iter().map(|pose| self.height(self.lowest(tip, pose))).reduce(f32::min),
        }
    }

    /// Reads a chain that runs from a fork down to a tip as a leg of one build.
    pub fn leg(&self, chain: &[usize], build: Build) -> Option<Chain> {
        let tip = *chain.last()?;
        // The last bone's own end follows the joints.
        let mut points: Vec<Vec3> = chain.iter().map(|&joint| self.pose[joint].translation).collect();
        points.push(self.lowest(tip, self.pose));
        let length: f32 = points.windows(2).map(|bone| bone[0].apart(bone[1])).sum();
        let [hip, knee, mut ankle] =
            if build == Build::Splayed { self.arch(&points, length)? } else { self.hang(chain, &points, length)? };

        let is_tied = |&link: &usize| self.parents[chain[link]] != self.survey.joints[chain[link]].parent;
        // What follows a foot that is already on the ground is a control bone.
        let is_raised = |link: usize| {
            self.height(points[link] - points[chain.len()]) > 0.3 * self.height(points[hip] - points[chain.len()])
        };
        let tied = (hip + 1..chain.len()).find(is_tied).filter(|&tied| tied <= ankle || is_raised(ankle));
        if tied.is_some_and(|tied| tied <= knee) && hip != knee {
            return None;
        }
        ankle = tied.map_or(ankle, |tied| tied.min(ankle));
        let toe = tied.filter(|&tied| tied > ankle);
        let toe =
            toe.or_else(|| (ankle + 1..chain.len()).find(|&link| points[link].apart(points[ankle]) > 0.03 * length));
        let toe = toe.filter(|_| knee != ankle).map(|link| chain[link]);
        let leg = self.measure(LegJoints::new(chain[hip], chain[knee], chain[ankle], toe), tip);
        let is_built = (hip == knee) == (build == Build::Stilts) && (leg.reaches_out || build != Build::Splayed);
        // A foot or a finger is the end of a limb, and not a limb.
        (is_built && points[0].apart(points[hip]) < leg.length).then_some(leg)
    }

    /// The links of a splayed leg. Its knee is the joint that stands furthest over the line from hip to foot.
    fn arch(&self, points: &[Vec3], length: f32) -> Option<[usize; 3]> {
        let last = points.len() - 2;
        let hip = (0..last).find(|&link| points[link].apart(points[link + 1]) > 0.15 * length)?;
        let line = points[last + 1] - points[hip];
        let over = self.up.flatten(line.unit()?).unit()?;
        let rise = |link: usize| (points[link] - points[hip]).dot(over);
        let knee = (hip + 1..=last).reduce(|a, b| if rise(b) > rise(a) { b } else { a })?;
        (rise(knee) > 0.08 * line.norm() && self.height(line) < 0.05 * length).then_some([hip, knee, last])
    }

    /// The links of a leg that hangs down. With no ankle its knee is given twice, and with no knee its hip thrice.
    fn hang(&self, chain: &[usize], points: &[Vec3], length: f32) -> Option<[usize; 3]> {
        let last = chain.len() - 1;
        // Bones that reach sideways from the spine, and joints that sit on another, come before the hip.
        let starts_thigh = |&link: &usize| {
            let bone = points[link + 1] - points[link];
            bone.norm() > 0.1 * length && -self.height(bone) > 0.45 * bone.norm()
        };
        let named = |&link: &usize| self.survey.is_named(chain[link], &["thigh", "upleg", "upperleg", "upper_leg"]);
        let hip = (0..last).find(named).or_else(|| (0..=last).find(starts_thigh))?;
        let floor = points[hip..].iter().fold(f32::MAX, |floor, &point| floor.min(self.height(point)));
        let is_low = |link: usize| self.height(points[link]) - floor < 0.22 * (self.height(points[hip]) - floor);
        let is_foot = |&link: &usize| is_low(link) || self.survey.is_named(chain[link], &["foot", "ankle"]);
        let low = (hip + 2..=last).find(is_foot).unwrap_or(last);

        let apart = |a: usize, b: usize| points[a].apart(points[b]) > 0.1 * length;
        let mut hinges = (hip + 1..low).filter(|&link| apart(link, hip) && apart(link, low) && self.bends(chain, link));
        let middle = points[hip].midpoint(points[low]);
        let nearer = |a: usize, b: usize| if points[b].apart(middle) < points[a].apart(middle) { b } else { a };
        let knee =
            hinges.next().or_else(|| (hip + 1..low).reduce(nearer)).filter(|&knee| apart(hip, knee)).unwrap_or(low);
        let ankle = hinges.find(|&link| apart(link, knee)).unwrap_or(low);
        Some(match () {
            () if !apart(hip, knee) || is_low(knee) => [hip; 3],
            () if !apart(knee, ankle) => [hip, knee, knee],
            () => [hip, knee, ankle],
        })
    }

    fn bends(&self, chain: &[usize], link: usize) -> bool {
        self.survey.poses.iter().any(|pose| {
            let [above, joint, below] = [link - 1, link, link + 1].map(|link| pose.placed[chain[link]].translation);
            (joint - above).unit_or_zero().dot((below - joint).unit_or_zero()) < STRAIGHT_COSINE
        })
    }
}
