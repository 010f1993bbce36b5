//! A rig's motions. Only those that may fill a role are baked with the rig, and any other when it is first asked for.

use super::limb::Limb;
use super::motion::{Baker, Motion, Stance, cycles};
use super::skeleton::is_named;
use super::survey::{ASIDE_WORDS, GAIT_WORDS, cycle};
use crate::footing::math::level;
use crate::footing::trs::Trs;
use crate::footing::vectors::Vec3;
use crate::footing::{Clip, Joint, Property};
use std::sync::OnceLock;

/// Leg lengths. Feet that swing to and fro by less are not walking.
const LEAST_SWING: f32 = 0.15;
/// Leg lengths. Hips that are this much higher than when standing are in a hop.
const HOP: f32 = 0.15;

#[derive(Debug)]
pub(crate) struct Motions {
    /// The clips in their own order, then any that are borrowed or stand in.
    baked: Vec<OnceLock<Motion>>,
    pub(super) kit: Kit,
    /// Emptied once baked with the rig.
    clips: Vec<Clip>,
}

/// All that a [`Baker`] borrows.
#[derive(Debug)]
pub(super) struct Kit {
    /// Without their names and points.
    pub joints: Vec<Joint>,
    pub channels: Vec<(usize, Property)>,
    pub limbs: Vec<Limb>,
    pub placement: Trs,
    pub leg: f32,
    pub most_frames: usize,
}

impl Motions {
    /// `motions` has nothing for a clip that is yet to be baked.
    pub(super) fn new(kit: Kit, mut clips: Vec<Clip>, motions: Vec<Option<Motion>>) -> Self {
        for (clip, _) in clips.iter_mut().zip(&motions).filter(|(_, motion)| motion.is_some()) {
            clip.tracks = Vec::new();
        }
        Self {
            baked: motions.into_iter().map(|motion| motion.map_or_else(OnceLock::new, OnceLock::from)).collect(),
            kit,
            clips,
        }
    }

    /// The time of a clip's last key, and whether it has been baked.
    #[cfg(feature = "bindings")]
    pub fn peek(&self, clip: usize) -> (f32, bool) {
        match self.baked[clip].get() {
            Some(motion) => (motion.start + motion.duration, true),
            None => (super::skeleton::time_span(&self.clips[clip]).1, false),
        }
    }

    #[cold]
    #[inline(never)]
    fn bake(&self, clip: usize) -> &Motion {
        self.baked[clip].get_or_init(|| self.kit.bake(&self.clips[clip]))
    }
}

impl core::ops::Index<usize> for Motions {
    type Output = Motion;

    #[inline(always)]
    fn index(&self, motion: usize) -> &Motion {
        self.baked[motion].get().unwrap_or_else(|| self.bake(motion))
    }
}

impl Kit {
    pub fn baker(&self) -> Baker<'_> {
        let Self { joints, channels, limbs, placement, leg, most_frames } = self;
        Baker { joints, channels, limbs, placement, leg: *leg, most_frames: *most_frames }
    }

    #[inline(never)]
    pub fn bake(&self, clip: &Clip) -> Motion {
        let mut motion = self.baker().bake(clip);
        let named = is_named(&clip.name, GAIT_WORDS);
        // A stilt is as low on its way forwards as on its way back, so its plants cannot be told by height.
        let stilts = self.limbs.iter().any(|limb| limb.own.hip != limb.joints.hip);
        if (stilts || (named && -motion.velocity.z <= 0.0)) && !is_named(&clip.name, ASIDE_WORDS) {
            self.time_by_swings(clip, named, &mut motion);
        }
        motion
    }

    /// Plants each foot while it swings back, if the legs all swing.
    fn time_by_swings(&self, clip: &Clip, named: bool, motion: &mut Motion) -> Option<()> {
        let frames = cycle(&self.joints, clip, &self.placement);
        let (count, legs) = (frames.len() as f32, self.limbs.len() as f32);
        let (mut stances, mut speed, mut balance) = (Vec::new(), 0.0, vec![0.0; frames.len()]);
        for limb in &self.limbs {
            let foot = |pose: &Vec<Trs>| {
                limb.ends(pose).iter().copied().sum::<Vec3>() / 2.0 - pose[limb.joints.hip].translation
            };
            let path: Vec<Vec3> = frames.iter().map(foot).collect();
            let (low, high) = path.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &at| (low.min(at), high.max(at)));
            let (middle, swing) = (low.midpoint(high), high.z - low.z);
            let mut own = Vec::new();
            for (frame, from) in path.iter().enumerate() {
                let (from, to) = (from.z - middle.z, path[(frame + 1) % path.len()].z - middle.z);
                balance[frame] += from / (swing * legs);
                if from < 0.0 && to >= 0.0 {
                    let time = motion.duration * (frame as f32 + from / (from - to)) / count;
                    own.push(Stance { middle: time, half: 0.0, place: level(limb.hip + middle).extend(0.0) });
                }
            }
            if own.is_empty() || swing < LEAST_SWING * self.leg {
                return None;
            }
            let period = motion.duration / own.len() as f32;
            // A body that hops has no foot down while it is high.
            let is_down = |pose: &&Vec<Trs>| pose[limb.joints.hip].translation.y < limb.hip.y + HOP * self.leg;
            let half = period / 4.0 * (frames.iter().filter(is_down).count() as f32 / count).max(0.5);
            own.iter_mut().for_each(|stance| stance.half = half);
            speed += 2.0 * swing / (period * legs);
            stances.push(own);
        }
        // Legs that swing together are jumping or sitting down.
        (named || balance.iter().all(|sum| sum.abs() < 0.2)).then(|| {
            motion.cycles = cycles(&stances);
            (motion.stances, motion.velocity, motion.plane) = (stances, Vec3::NEG_Z * speed, Vec3::ZERO);
        })
    }
}
