//! Keeps low-hanging skin out of a slope or a flight of stairs. A tail or an arm turns where it leaves the trunk, and
//! the trunk leans from the feet. Each gives way quickly and comes back slowly, so it holds steady through a stride.

use super::math::{fade, level, smoothstep, tidy};
use super::rig::Overhang;
use super::skeleton_pose::SkeletonPose;
use super::vectors::{Quat, Vec3};

/// Seconds, of giving way and of coming back.
const YIELDING_HALF_LIFE: f32 = 0.05;
const RETURN_HALF_LIFE: f32 = 0.35;
/// Radians that the trunk leans, and that any other part turns.
const MOST_LEAN: f32 = 0.3;
const MOST_TURN: f32 = 0.9;
/// Gradients over which it begins. Upright on level ground the clip is right, even if it drags a tail.
const GRADIENTS: [f32; 2] = [0.1, 0.3];
/// Radians under which a part is back in its place.
const AT_REST: f32 = 1e-3;

/// The plane that skin stays over, in model space.
pub(super) struct Incline {
    /// Level, and as long as the rise in a metre that way.
    pub gradient: Vec3,
    pub height: f32,
    /// A crouch may be borrowed or made up, and then takes no account of what the body carries.
    pub crouching: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Clearance {
    /// For each of the rig's overhangs, the axis that it is turned about, as long as the angle.
    turns: Vec<Vec3>,
    /// The trunk's.
    lean: Vec3,
    pub is_active: bool,
}

/// Half of an angle under a radian is nearly its own tangent.
fn rotation(turn: Vec3) -> Quat {
    tidy(Quat::from_vec4((turn / 2.0).extend(1.0)))
}

impl Clearance {
    pub fn new(overhangs: &[Overhang]) -> Self {
        Self { turns: vec![Vec3::ZERO; overhangs.len()], lean: Vec3::ZERO, is_active: false }
    }

    pub fn lean(&self) -> Quat {
        rotation(self.lean)
    }

    /// Turns each part as the last step found, and finds how far to turn it in the next.
    #[inline(never)]
    pub(super) fn update(&mut self, pose: &mut SkeletonPose, incline: &Incline, leg: f32, dt: f32) {
        let steepness = smoothstep(GRADIENTS[0], GRADIENTS[1], incline.gradient.norm()).max(incline.crouching.into());
        if steepness == 0.0 && !self.is_active {
            return;
        }
        self.is_active = false;
        for (part, turn) in pose.rig.overhangs.iter().zip(&mut self.turns) {
            let centre = part.pivot.map_or(level(pose.hips()), |pivot| {
                let placed = pose.locate(pivot);
                pose.aim(pivot, rotation(*turn) * placed.rotation);
                placed.translation
            });
            let (mut depth, mut deepest, mut located) = (0.0, centre, (usize::MAX, pose.placement));
            for &(joint, point) in &part.points {
                if located.0 != joint {
                    located = (joint, pose.locate(joint));
                }
                let point = located.1.point(point);
                let own = incline.height + incline.gradient.dot(point) - point.y;
                if own > depth {
                    (depth, deepest) = (own, point);
                }
            }
            // The axis that lifts the point fastest, as long as the lift for each radian.
            let lever = (deepest - centre).cross(Vec3::Y - incline.gradient);
            let (lever, most) = if part.pivot.is_some() { (lever, MOST_TURN) } else { (level(lever), MOST_LEAN) };
            let step = lever * depth / (lever.length_squared() + 0.1 * leg * leg);
            let back = fade(dt, RETURN_HALF_LIFE) * if depth > 0.0 { 1.0 - steepness } else { 1.0 };
            *turn = *turn * (1.0 - back) + step * (steepness * fade(dt, YIELDING_HALF_LIFE));
            *turn *= if turn.norm() > AT_REST { (most / turn.norm()).min(1.0) } else { 0.0 };
            self.is_active |= *turn != Vec3::ZERO;
            self.lean = if part.pivot.is_none() { *turn } else { self.lean };
        }
    }
}
