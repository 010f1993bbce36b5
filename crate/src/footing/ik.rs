//! Analytic inverse kinematics for a limb of two bones.

use super::bones::{Bones, SHORTEST_BONE};
use super::math::arc;
use super::vectors;
use crate::error::Error;
use glam::{Quat, Vec3};

/// A limb of two bones and where its end should go, all in one space.
///
/// ```
/// use surefoot::footing::TwoBone;
///
/// let leg = TwoBone::new([0.0, 1.0, 0.0], [0.0, 0.5, -0.1], [0.0, 0.0, 0.0], [0.0, 0.3, -0.2]);
/// let bent = leg.solve()?;
/// assert!(bent.ankle.distance(leg.target) < 1e-5);
/// # Ok::<(), surefoot::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TwoBone {
    /// The fixed end.
    pub hip: Vec3,
    /// The joint between the bones.
    pub knee: Vec3,
    /// The end that moves.
    pub ankle: Vec3,
    /// Where the ankle should go.
    pub target: Vec3,
    /// The direction that the knee should point in. Without one the knee keeps its bend and swings with the limb.
    pub pole: Option<Vec3>,
    /// The last share of full reach, from 0 to 1, over which the ankle falls behind its target so that the knee
    /// straightens gradually. The default is 0.03.
    pub softness: f32,
}

/// A limb after [`TwoBone::solve`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Bent {
    /// The knee's new position.
    pub knee: Vec3,
    /// The ankle's new position: the target, if it is in reach.
    pub ankle: Vec3,
    /// The turn of the upper bone. Its new rotation is this times its old one.
    pub hip_turn: Quat,
    /// The whole turn of the lower bone, likewise.
    pub knee_turn: Quat,
}

impl TwoBone {
    /// A limb with the default pole and softness.
    pub fn new(hip: impl Into<Vec3>, knee: impl Into<Vec3>, ankle: impl Into<Vec3>, target: impl Into<Vec3>) -> Self {
        let (hip, knee, ankle, target) = (hip.into(), knee.into(), ankle.into(), target.into());
        Self { hip, knee, ankle, target, pole: None, softness: 0.03 }
    }

    /// Bends the limb towards its target, keeping both bones' lengths.
    ///
    /// # Errors
    /// When a number is not finite, a bone has no length or `softness` is out of range.
    pub fn solve(&self) -> Result<Bent, Error> {
        let pole = self.pole.unwrap_or(self.knee - self.hip);
        let mut points = [vectors::Vec3::ZERO; 5];
        let given = [self.hip, self.knee, self.ankle, self.target, pole];
        for (index, field) in ["hip", "knee", "ankle", "target", "pole"].iter().enumerate() {
            points[index] = given[index].into();
            if !points[index].abs().is_under(vectors::Vec3::splat(1e9_f32.next_up())) {
                return Err(Error::invalid(field, "three numbers from -1e9 to 1e9"));
            }
        }
        let [hip, knee, ankle, target, pole] = points;
        if knee.apart(hip).min(knee.apart(ankle)) < SHORTEST_BONE {
            return Err(Error::invalid("knee", "apart from both hip and ankle"));
        }
        if !(0.0..=1.0).contains(&self.softness) {
            return Err(Error::invalid("softness", "a number from 0 to 1"));
        }
        let bones = Bones { hip, knee, ankle, target, softness: self.softness };
        let line = bones.line();
        let aim = (target - hip).unit_or(line);
        let before = (knee - hip).cross(line).unit_or(pole.cross(line).unit_or(line.any_orthonormal_vector()));
        let swung = arc(line, aim, before) * before;
        let bent = bones.bend(before, if self.pole.is_some() { pole.cross(aim).unit_or(swung) } else { swung });
        let (hip_turn, knee_turn) = (bent.hip_turn.into(), bent.knee_turn.into());
        Ok(Bent { knee: bent.knee.into(), ankle: bent.ankle.into(), hip_turn, knee_turn })
    }
}
