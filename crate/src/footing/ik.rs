//! Analytic inverse kinematics for a limb of two bones.

use super::transform::frame;
use crate::error::Error;
use crate::math::Measure;
use glam::{Quat, Vec3};

/// A limb whose bones are shorter than this, in any unit, has no direction to turn.
const SHORTEST_BONE: f32 = 1e-6;
/// The share of full reach that a folded limb keeps open, so that its bones never become parallel.
const FOLD_MARGIN: f32 = 0.01;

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
        let points = [("hip", self.hip), ("knee", self.knee), ("ankle", self.ankle), ("target", self.target)];
        for (field, point) in points.into_iter().chain([("pole", pole)]) {
            if !point.is_finite() || point.abs().max_element() > 1e9 {
                return Err(Error::invalid(field, "three numbers from -1e9 to 1e9"));
            }
        }
        if self.knee.distance(self.hip).min(self.knee.distance(self.ankle)) < SHORTEST_BONE {
            return Err(Error::invalid("knee", "apart from both hip and ankle"));
        }
        if !(0.0..=1.0).contains(&self.softness) {
            return Err(Error::invalid("softness", "a number from 0 to 1"));
        }
        let line = self.line();
        let aim = (self.target - self.hip).unit().unwrap_or(line);
        let bent = (self.knee - self.hip).cross(line).unit().or(pole.cross(line).unit());
        let before = bent.unwrap_or_else(|| line.any_orthonormal_vector());
        let after = self.pole.and_then(|pole| pole.cross(aim).unit());
        Ok(self.bend(before, after.unwrap_or_else(|| crate::math::arc(line, aim, before) * before)))
    }

    fn line(&self) -> Vec3 {
        (self.ankle - self.hip).unit().unwrap_or_else(|| (self.knee - self.hip).unit().unwrap_or(Vec3::NEG_Y))
    }

    /// The kernel. The knee's axis is `before` in the limb as given and as near to `after` as it can be in the
    /// result; both point along thigh × shin.
    pub(crate) fn bend(&self, before: Vec3, after: Vec3) -> Bent {
        let (thigh, shin) = (self.knee - self.hip, self.ankle - self.knee);
        let (upper, lower) = (thigh.norm().max(SHORTEST_BONE), shin.norm().max(SHORTEST_BONE));
        let aim = (self.target - self.hip).unit().unwrap_or(self.line());
        let folded = (upper - lower).abs() + FOLD_MARGIN * upper.min(lower);
        let span = soft_reach((self.target - self.hip).norm(), upper + lower, self.softness).max(folded);

        let outward = aim.cross(after).unit().unwrap_or_else(|| aim.any_orthonormal_vector());
        let hinge = outward.cross(aim);
        let along = (span * span + upper * upper - lower * lower) / (2.0 * span);
        let knee = self.hip + aim * along + outward * (upper * upper - along * along).max(0.0).sqrt();
        let ankle = self.hip + aim * span;

        let turn = |old: Vec3, new: Vec3| {
            frame(new.unit().unwrap_or(aim), hinge) * frame(old.unit().unwrap_or(aim), before).conjugate()
        };
        Bent { knee, ankle, hip_turn: turn(thigh, knee - self.hip), knee_turn: turn(shin, ankle - knee) }
    }
}

/// How far a limb of `length` stretches towards a target at `distance`: all the way at first, then ever less.
pub(crate) fn soft_reach(distance: f32, length: f32, softness: f32) -> f32 {
    let soft = length * softness;
    let hard = length - soft;
    if distance <= hard || soft <= 0.0 {
        return distance.min(length);
    }
    length - soft * libm::expf((hard - distance) / soft)
}
