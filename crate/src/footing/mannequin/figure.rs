//! A posture off the ground: the hands can take hold of things, and the whole body can lie over.

use super::posture::Posture;
use super::{ARMS, JOINTS, PELVIS, offset};
use crate::footing::transform::pitched;
use crate::footing::{Transform, TwoBone};
use glam::{Quat, Vec3};

/// The point that the body lies over about: the chest, which floats at the surface of water.
const CHEST: Vec3 = Vec3::new(0.0, 1.3, 0.0);

/// Where a wrist goes, and the way that its elbow points. Both are of the body before it lies over.
#[derive(Clone, Copy)]
pub(super) struct Hand {
    pub wrist: Vec3,
    pub elbow: Vec3,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Figure {
    pub posture: Posture,
    /// In place of the posture's arms.
    pub hands: Option<[Hand; 2]>,
    /// Degrees forwards.
    pub lie: f32,
}

impl Figure {
    /// Every joint against its parent.
    pub fn local(&self) -> [Transform; JOINTS.len()] {
        let (pelvis, mut rotations) = self.posture.pose();
        for (arm, hand) in ARMS.into_iter().zip(self.hands.into_iter().flatten()) {
            let shoulder = position(arm, pelvis, &rotations);
            let elbow = shoulder + offset(arm + 1);
            let limb = TwoBone::new(shoulder, elbow, elbow + offset(arm + 2), hand.wrist);
            let bent = limb.bend(Vec3::X, hand.elbow.cross(hand.wrist - shoulder));
            rotations[arm..][..3].copy_from_slice(&[bent.hip_turn, bent.knee_turn, bent.knee_turn]);
        }
        let mut local = core::array::from_fn(|joint| {
            let parent = JOINTS[joint].1.map_or(Quat::IDENTITY, |parent| rotations[parent]);
            Transform::new(offset(joint), parent.conjugate() * rotations[joint], Vec3::ONE)
        });
        let lie = pitched(-self.lie.to_radians());
        local[PELVIS] = Transform::new(CHEST + lie * (pelvis - CHEST), lie * rotations[PELVIS], Vec3::ONE);
        local
    }
}

/// Where a joint below the pelvis is in model space.
fn position(joint: usize, pelvis: Vec3, rotations: &[Quat; JOINTS.len()]) -> Vec3 {
    match JOINTS[joint].1.filter(|_| joint != PELVIS) {
        Some(parent) => position(parent, pelvis, rotations) + rotations[parent] * offset(joint),
        None => pelvis,
    }
}
