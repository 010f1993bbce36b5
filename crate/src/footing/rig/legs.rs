//! Finds a skeleton's legs, its up and a pose in which it stands.
//!
//! Legs are pairs of like chains that reach the lowest level. Each build of body is tried in each pose and along each
//! axis, and the one that stands best is taken. Names only tip the balance.

use super::chains::{Build, Chain, Stand};
use super::skeleton::{MOST_LEGS, chain, is_within};
use super::survey::{ANY_FRAME, Candidate, Survey};
use super::ties::{self, CONTROL_WORDS, FOOT_WORDS};
use super::warnings::{Warning, Warnings};
use crate::error::Error;
use crate::footing::trs::Trs;
use crate::footing::vectors::Vec3;
use crate::footing::{LegJoints, RigData};

pub(super) const CLOTH_WORDS: &[&str] = &["skirt", "dress", "coat", "cape", "cloth", "robe", "hair", "wing"];
const LEG_WORDS: &[&str] = &["leg", "thigh"];
const ARM_WORDS: &[&str] = &["arm", "shoulder", "clavicle", "hand", "finger", "thumb"];
/// The chain ends that are paired up. It bounds the search.
const MOST_TIPS: usize = 32;
/// What more than two legs add to a score, so that a quadruped is not taken in a pose that lifts its forelegs.
const MANY_LEGS: f32 = 1.1;
/// And six or more splayed ones, of which two always seem to hang along some other axis.
const MANY_SPLAYED: f32 = 1.35;
/// A stand that scores less is a guess.
const SURE_SCORE: f32 = 0.4;
/// Leg lengths over the lowest bone within which feet are on the floor, and beyond which they are no feet.
const FLOOR_GAP: f32 = 0.15;
const MOST_GAP: f32 = 0.4;
/// Leg lengths that the middle of a biped may be from over its feet.
const MOST_OVERHANG: f32 = 0.5;

/// How a rig stands, in its own space.
pub(super) struct Standing {
    pub legs: Vec<LegJoints>,
    pub up: Vec3,
    /// Every joint against its parent.
    pub pose: Vec<Trs>,
    /// Whether the legs reach out from the body, as a spider's do, and not down.
    pub splayed: bool,
    /// Each joint's parent, with a shin for a foot that is tied to one.
    pub parents: Vec<Option<usize>>,
}

/// One reading of the skeleton in one pose.
struct Reading {
    legs: Vec<Chain>,
    score: f32,
    /// Whether the feet are not lowest or not under the body, and whether another pair stands beside the legs.
    afloat: bool,
    left_out: bool,
}

pub(super) fn find(data: &RigData, survey: &Survey, warnings: &mut Warnings) -> Result<Standing, Error> {
    let parents = ties::parents(survey);
    let tips = tips(survey, &parents);
    let axes =
        [(Vec3::Y, 1.0), (Vec3::Z, 0.7), (Vec3::NEG_Z, 0.65), (Vec3::X, 0.6), (Vec3::NEG_X, 0.6), (Vec3::NEG_Y, 0.5)];
    let given = data.up.map(|up| [(Vec3::from(up).unit_or_zero(), 1.0)]);
    let mut best: Option<(Reading, Vec3, &Candidate)> = None;
    // The axis that a trusted pose stands well along.
    let mut rests_along = None;
    // The trusted poses are tried along every axis before any other is.
    let axes = given.as_ref().map_or(&axes[..], |given| given);
    for (round, &(up, prior)) in axes.iter().chain(axes).enumerate() {
        if data.forward.is_some_and(|forward| Vec3::from(forward).unit_or_zero().dot(up).abs() >= 0.99) {
            continue;
        }
        for pose in survey.poses.iter().filter(|pose| (pose.trust > ANY_FRAME) == (round < axes.len())) {
            let stand = Stand { survey, parents: &parents, pose: &pose.placed, up };
            // Almost any pair of bones passes for stilts along some axis.
            let builds = if data.legs.is_empty() { 2 + usize::from(prior == 1.0) } else { 1 };
            for build in [Build::Kneed, Build::Splayed, Build::Stilts].into_iter().take(builds) {
                let to_beat = best.as_ref().map_or(f32::MIN, |best| best.0.score);
                if prior * pose.trust * MANY_SPLAYED <= to_beat {
                    continue;
                }
                let reading = if data.legs.is_empty() { stand.search(&tips, build) } else { stand.given(&data.legs) };
                let score = prior * pose.trust * reading.score;
                // A biped that stands well at rest is not on all fours because some clip has it crawl or fall.
                let is_overruled = best.as_ref().is_some_and(|(best, _, stood)| {
                    pose.trust == ANY_FRAME
                        && stood.trust > ANY_FRAME
                        && best.score > SURE_SCORE
                        && best.legs.len() != reading.legs.len()
                });
                if !reading.legs.is_empty() && !is_overruled && (score > to_beat || best.is_none()) {
                    rests_along = if pose.trust > ANY_FRAME && score > SURE_SCORE { Some(up) } else { rests_along };
                    best = Some((Reading { score, ..reading }, up, pose));
                }
            }
        }
    }
    let (reading, up, pose) = best.ok_or_else(|| missing(&tips, &parents))?;
    warnings.add_if(Warning::UnsureLegs, data.legs.is_empty() && (reading.afloat || reading.score < SURE_SCORE));
    let is_disputed = pose.trust == ANY_FRAME && rests_along.is_some_and(|other| other != up);
    // Stilts are looked for along one axis only, and without names almost any pair of bones passes for them.
    let LegJoints { hip, knee, .. } = reading.legs[0].joints;
    let is_unproven = hip == knee && (pose.trust == ANY_FRAME || !survey.is_named(hip, LEG_WORDS));
    warnings.add_if(Warning::UnsureUp, data.up.is_none() && (is_disputed || is_unproven));
    warnings.add_if(Warning::LooseFoot, reading.legs.iter().any(|leg| has_loose_foot(survey, leg, &pose.placed)));
    warnings.add_if(Warning::LegsLeftOut, reading.left_out);
    let (legs, splayed) = (reading.legs.iter().map(|leg| leg.joints).collect(), is_splayed(&reading.legs));
    Ok(Standing { legs, up, pose: pose.local.clone(), splayed, parents })
}

fn missing(tips: &[usize], parents: &[Option<usize>]) -> Error {
    let lack = match tips.iter().filter(|&&tip| chain(parents, tip).len() >= 3).count() {
        0 => "no chain has a hip, a knee and an ankle",
        1 => "it has only one chain of three or more joints",
        _ => "no two like chains hang side by side to the ground",
    };
    Error::invalid("rig", format!("a skeleton with legs, but {lack}: name the joints in `legs` if it has any"))
}

/// The ends of the chains that move vertices. A foot that moves none of its own still ends a leg whose shin does.
fn tips(survey: &Survey, parents: &[Option<usize>]) -> Vec<usize> {
    let count = parents.len();
    let (mut has_child, mut deforms_below, mut holds_foot) =
        (vec![false; count], vec![false; count], vec![false; count]);
    for (joint, parent) in parents.iter().enumerate() {
        let Some(parent) = *parent else { continue };
        has_child[parent] = true;
        deforms_below[parent] |= survey.deforms[joint];
        holds_foot[parent] |= survey.joints[joint].parent != Some(parent);
    }
    let is_tip = |&joint: &usize| match parents[joint] {
        // A heel beside a tied foot.
        Some(shin) if holds_foot[shin] && survey.joints[joint].parent == Some(shin) => false,
        _ if survey.deforms[joint] => !has_child[joint],
        parent => parent.is_some_and(|parent| survey.deforms[parent] && !deforms_below[parent]),
    };
    (0..count).filter(is_tip).collect()
}

/// Whether some skin at a leg's foot hangs from the body's root, and so would be left behind.
fn has_loose_foot(survey: &Survey, leg: &Chain, pose: &[Trs]) -> bool {
    let (joints, LegJoints { hip, ankle, toe, .. }) = (survey.joints, leg.joints);
    let is_root = |joint: usize| is_within(joints, hip, joint);
    (0..pose.len()).any(|joint| {
        let is_loose = !is_root(joint) && joints[joint].parent.is_none_or(|parent| parent != hip && is_root(parent));
        let is_taken = joint == ankle || Some(joint) == toe;
        survey.skinned
            && survey.deforms[joint]
            && is_loose
            && !is_taken
            && pose[joint].translation.apart(leg.foot) < 0.15 * leg.size
    })
}

fn is_splayed(legs: &[Chain]) -> bool {
    legs.len() > 2 && 2 * legs.iter().filter(|leg| leg.reaches_out).count() > legs.len()
}

impl Stand<'_> {
    fn given(&self, legs: &[LegJoints]) -> Reading {
        let legs: Vec<_> = legs.iter().map(|&leg| self.measure(leg, leg.toe.unwrap_or(leg.ankle))).collect();
        Reading { score: self.score(&legs), legs, afloat: false, left_out: false }
    }

    fn search(&self, tips: &[usize], build: Build) -> Reading {
        let (mut low, mut high, mut floor, mut top) = (Vec3::MAX, Vec3::MIN, f32::MAX, f32::MIN);
        let mut bones = [low, high];
        for &tip in tips {
            let [joint, end] = [self.pose[tip].translation, self.survey.end(tip, self.pose)];
            (low, high) = (low.min(joint).min(end), high.max(joint).max(end));
            bones = [bones[0].min(joint), bones[1].max(joint)];
            floor = floor.min(self.height(self.lowest(tip, self.pose)));
        }
        for joint in (0..self.pose.len()).filter(|&joint| self.survey.deforms[joint]) {
            top = top.max(self.height(self.pose[joint].translation));
        }
        let extent = high.apart(low).max(top - floor);
        let is_low = |&tip: &usize| self.height(self.lowest(tip, self.pose)) < floor + MOST_GAP * (top - floor);
        let tips: Vec<usize> = tips.iter().copied().filter(is_low).take(MOST_TIPS).collect();
        let gap = |leg: &Chain| (self.height(leg.foot) - floor) / leg.size;

        let mut pairs = Vec::new();
        for (index, &a) in tips.iter().enumerate() {
            for &b in &tips[..index] {
                let pair = self.pair([b, a], build, extent);
                pairs.extend(pair.filter(|(_, legs)| gap(&legs[0]).min(gap(&legs[1])) < MOST_GAP));
            }
        }
        let mut legs: Vec<Chain> = Vec::new();
        while legs.len() < MOST_LEGS {
            let mut best: Option<&(f32, [Chain; 2])> = None;
            for pair in &pairs {
                let fits = pair.1.iter().all(|leg| legs.iter().all(|other| self.joins(leg, other, build)));
                best = if fits && best.is_none_or(|best| pair.0 > best.0) { Some(pair) } else { best };
            }
            let Some(best) = best else { break };
            legs.extend_from_slice(&best.1);
        }
        // A quadruped's forelegs are often called arms, but nothing stands on arms alone.
        if legs.iter().all(|leg| self.is_arm(leg)) || (build == Build::Splayed && legs.len() < 4) {
            legs.clear();
        }

        let is_spare = |leg: &Chain| {
            let is_peer = |other: &Chain| self.is_apart(leg, other) && leg.size > 0.5 * other.size;
            gap(leg) < 0.5 * FLOOR_GAP && !self.is_arm(leg) && legs.iter().all(is_peer)
        };
        let left_out = pairs.iter().any(|pair| pair.1.iter().all(is_spare));
        let gap = legs.iter().fold(MOST_GAP, |least, leg| least.min(gap(leg)));
        // Fingers that point down are short beside the body.
        let share = legs.first().map_or(0.0, |leg| (leg.size / (0.12 * extent)).min(1.0));
        // One who lies along another axis seems to stand on its hands, with all its body to one side of them.
        let topples = build == Build::Kneed
            && matches!(&legs[..], [a, b] if !self.survey.is_named(a.joints.ankle, FOOT_WORDS) && !self.survey.is_named(a.joints.hip, LEG_WORDS)
            && (bones[0] + bones[1] - a.foot - b.foot).flatten(self.up).norm() / 2.0 > MOST_OVERHANG * a.size);
        let share = if topples { 0.5 * share } else { share };
        let score = self.score(&legs) * share * (1.0 - 2.0 * (gap - 0.5 * FLOOR_GAP).max(0.0));
        Reading {
            score: score * if build == Build::Stilts { 0.8 } else { 1.0 },
            legs,
            afloat: gap > FLOOR_GAP || topples,
            left_out,
        }
    }

    /// Near 1 for legs that stand straight, on one level, turned as they are in the walk, and the usual way up.
    fn score(&self, legs: &[Chain]) -> f32 {
        let [first, second, ..] = legs else { return legs.first().map_or(0.0, |leg| leg.upright) };
        let (mut upright, mut uneven, mut usual_up) = (0.0, 0.0_f32, Vec3::ZERO);
        for (index, leg) in legs.iter().enumerate() {
            let [own, beside] =
                [leg, &legs[index & !1]].map(|leg| self.height(self.pose[leg.joints.ankle].translation));
            let LegJoints { knee, ankle, toe, .. } = leg.joints;
            for Candidate { placed, .. } in &self.survey.poses {
                usual_up += placed[knee].translation - self.survey.end(toe.unwrap_or(ankle), placed);
            }
            upright += leg.upright / legs.len() as f32;
            uneven = uneven.max((own - beside).abs() / leg.size);
        }
        let across = |pose: &[Trs]| pose[first.joints.hip].translation - pose[second.joints.hip].translation;
        let walking = self.survey.gait.iter().map(|pose| across(pose)).sum::<Vec3>().unit();
        let turned = walking.is_some_and(|walking| walking.dot(across(self.pose).unit_or_zero()) < 0.5);
        // Lying down in one clip, a body seems to stand along another axis.
        let turned = turned || self.height(usual_up) < 0.4 * usual_up.norm();
        let stands = if is_splayed(legs) { 1.0 - uneven } else { upright - 2.0 * uneven };
        let many = if legs.len() > 4 && is_splayed(legs) { MANY_SPLAYED } else { MANY_LEGS };
        stands * if turned { 0.5 } else { 1.0 } * if legs.len() > 2 { many } else { 1.0 }
    }

    fn is_arm(&self, leg: &Chain) -> bool {
        self.survey.is_named(leg.joints.hip, ARM_WORDS) && !self.survey.is_named(leg.joints.hip, LEG_WORDS)
    }

    /// Whether two chains are separate limbs: neither is part of the other, nor a control chain's copy of it.
    fn is_apart(&self, leg: &Chain, other: &Chain) -> bool {
        let (joints, [a, b]) = (self.survey.joints, [leg.joints.hip, other.joints.hip]);
        !is_within(joints, a, b) && !is_within(joints, b, a) && leg.foot.apart(other.foot) > 0.15 * other.size
    }

    /// Whether a leg is a further one, of a size and on a level with one that was found.
    fn joins(&self, leg: &Chain, other: &Chain, build: Build) -> bool {
        let on_a_level = self.height(leg.foot - other.foot).abs() < 0.2 * other.size;
        // Long arms may hang to the floor at rest, but a walk lifts them. Without one, their shoulders tell.
        let bears = match leg.walking_floor.zip(other.walking_floor) {
            Some((own, others)) => (own - others).abs() < 0.15 * other.size,
            None => leg.size < 1.5 * other.size,
        };
        // A skirt's chains hang from the same hips as the legs.
        let own_hips = build == Build::Splayed || leg.hip.apart(other.hip) > 0.3 * other.size;
        self.is_apart(leg, other) && leg.size > 0.5 * other.size && on_a_level && bears && own_hips
    }

    /// The legs that end in two tips, and how well they make a pair.
    fn pair(&self, tips: [usize; 2], build: Build, extent: f32) -> Option<(f32, [Chain; 2])> {
        let [a, b] = tips.map(|tip| chain(self.parents, tip));
        let fork = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
        let (a, b) = (&a[fork..], &b[fork..]);
        if a.len().abs_diff(b.len()) > 1 {
            return None;
        }
        let legs = [self.leg(a, build)?, self.leg(b, build)?];
        let [one, other] = &legs;
        let has_name =
            |chain: &[usize], words| chain.iter().rev().take(3).any(|&joint| self.survey.is_named(joint, words));
        let named = has_name(a, FOOT_WORDS) && has_name(b, FOOT_WORDS);
        let control = has_name(a, CONTROL_WORDS) || has_name(b, CONTROL_WORDS);
        let cloth = !named && has_name(a, CLOTH_WORDS) && !has_name(a, &["leg"]);

        let likeness = one.length.min(other.length) / one.length.max(other.length);
        let (upright, apart) = ((one.upright + other.upright) / 2.0, one.hip - other.hip);
        let (stands, merit) = if build == Build::Splayed {
            // The legs of a biped that lies face down arch too, but side by side.
            (one.foot.apart(other.foot) > apart.norm() + 0.4 * one.size, likeness.powi(4) + one.length / extent)
        } else {
            let side_by_side = apart.norm() > 0.05 * one.length && self.height(apart).abs() < 0.5 * apart.norm();
            (
                side_by_side && upright > if named { 0.2 } else { 0.55 },
                upright * likeness.powi(4) - 0.3 * apart.norm() / one.length,
            )
        };
        let score = merit - 4.0 * one.walking_floor.unwrap_or(self.height(one.foot)) / extent
            + 0.01 * (a.len() + b.len()).min(10) as f32
            + 0.2 * (f32::from(named) - 2.0 * f32::from(control) - 2.0 * f32::from(self.is_arm(one)));
        (stands && !cloth && likeness > 0.8 && one.size > 0.04 * extent).then_some((score, legs))
    }
}
