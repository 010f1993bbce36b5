//! The kernel of two-bone IK, for legs and arms. [`TwoBone`](super::TwoBone) is its public form.

use super::math::frame;
use super::vectors::{Quat, Vec3};

/// A limb whose bones are shorter than this, in any unit, has no direction to turn.
pub(super) const SHORTEST_BONE: f32 = 1e-6;
/// The share of full reach that a folded limb keeps open, so that its bones never become parallel.
const FOLD_MARGIN: f32 = 0.01;

#[derive(Clone, Copy)]
pub(crate) struct Bones {
    pub hip: Vec3,
    pub knee: Vec3,
    pub ankle: Vec3,
    pub target: Vec3,
    pub softness: f32,
}

pub(crate) struct BentBones {
    pub knee: Vec3,
    pub ankle: Vec3,
    /// Each bone's new rotation is its turn times its old one.
    pub hip_turn: Quat,
    pub knee_turn: Quat,
}

impl Bones {
    pub fn line(&self) -> Vec3 {
        (self.ankle - self.hip).unit_or((self.knee - self.hip).unit_or(Vec3::NEG_Y))
    }

    /// The knee's axis is `before` in the limb as given and as near to `after` as it can be in the result. Both point
    /// along thigh × shin.
    #[inline(never)]
    pub fn bend(&self, before: Vec3, after: Vec3) -> BentBones {
        let (thigh, shin) = (self.knee - self.hip, self.ankle - self.knee);
        let (upper, lower) = (thigh.norm().max(SHORTEST_BONE), shin.norm().max(SHORTEST_BONE));
        let distance = self.target.apart(self.hip);
        let aim = if distance > 1e-15 { (self.target - self.hip) / distance } else { self.line() };
        let folded = (upper - lower).abs() + FOLD_MARGIN * upper.min(lower);
        let span = soft_reach(distance, upper + lower, self.softness).max(folded);

        let outward = aim.cross(after).unit().unwrap_or_else(|| aim.any_orthonormal_vector());
        let hinge = outward.cross(aim);
        let along = (span * span + upper * upper - lower * lower) / (2.0 * span);
        let knee = self.hip + aim * along + outward * (upper * upper - along * along).max(0.0).sqrt();
        let ankle = self.hip + aim * span;

        let hip_turn = frame((knee - self.hip).unit_or(aim), hinge) * frame(thigh.unit_or(aim), before).conjugate();
        // The shin swings from where the thigh has carried it, and so keeps its twist against the thigh.
        let halfway = hip_turn.rotate(shin) + (ankle - knee);
        let swing = halfway.cross(ankle - knee).extend(halfway.length_squared() / 2.0) / (lower * lower);
        BentBones { knee, ankle, hip_turn, knee_turn: Quat::from_vec4(swing).normalize().after(hip_turn) }
    }
}

/// How far a limb of `length` stretches towards a target at `distance`: all the way at first, then ever less.
fn soft_reach(distance: f32, length: f32, softness: f32) -> f32 {
    let soft = length * softness;
    let hard = length - soft;
    if distance <= hard || soft <= 0.0 {
        return distance.min(length);
    }
    length - soft * libm::expf((hard - distance) / soft)
}
