//! A strip of open floor along a character's way. One look at the scene shows that nothing stands in it, and for some
//! steps a foot that is in it needs no query.

use super::Ground;
use crate::footing::vectors::Vec3;
use crate::geometry::lanes::Vec3x4;
use crate::math::min;
use wide::f32x4;

/// Shares of [`Ground::around`]: how far a lane reaches to each side, past its ends and up.
const HALF_WIDTH: f32 = 0.34;
const OVERRUN: f32 = 0.85;
const HEIGHT: f32 = 0.85;
/// The share of its height that a sole may be lifted by, for all that its clamp would look at to be in it.
const MOST_LIFT: f32 = 0.5;
/// The share of [`Ground::ahead`] that it covers.
const FORESIGHT: f32 = 0.45;
/// Metres over the floor's plane within which a triangle is part of the floor.
pub(crate) const FLUSH: f32 = 3e-4;
/// The cosine of the steepest floor that has lanes.
const LEAST_FLATNESS: f32 = 0.9;
/// The steps for which a lane is kept, however little use it is.
const LEAST_LIFE: u8 = 6;

/// It is in the frame of the [`Patch`](super::Patch).
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lane {
    origin: Vec3,
    /// To the right, out of the floor and along the way.
    axes: [Vec3; 3],
    /// Its corners on those axes. With no height, there is no lane.
    low: Vec3,
    high: Vec3,
    /// Counts down the steps until it may be replaced.
    life: u8,
    /// Whether a foot has been outside it.
    is_left: bool,
}

impl Lane {
    #[inline(always)]
    fn locate(&self, points: [Vec3; 4]) -> Vec3x4 {
        let points = Vec3::transpose(points) - Vec3x4::splat(self.origin.into());
        let along = |axis: usize| points.dot(Vec3x4::splat(self.axes[axis].into()));
        Vec3x4 { x: along(0), y: along(1), z: along(2) }
    }

    /// Shortens it so that a triangle is not in it.
    fn avoid(&mut self, [a, b, c]: [Vec3; 3]) {
        let Vec3x4 { x, y, z } = self.locate([a, b, c, c]);
        let outside = |lanes: f32x4, low: f32, high: f32| {
            lanes.simd_le(f32x4::splat(low)).all() | lanes.simd_ge(f32x4::splat(high)).all()
        };
        let (low, high) = (self.low, self.high);
        if !(outside(y, FLUSH, high.y) || outside(x, low.x, high.x) || outside(z, low.z, high.z)) {
            let [a, b, c, _] = z.to_array();
            self.high.z = min(min(a, b), c);
        }
    }
}

impl Ground<'_> {
    /// Lays a new lane along a level unit vector, if the last has been left.
    pub fn keep_lane(&mut self, direction: Vec3) {
        let lane = &mut self.patch.lane;
        lane.life = lane.life.saturating_sub(1);
        if lane.life == 0 && lane.is_left {
            self.lay_lane(direction);
        }
    }

    #[inline(never)]
    fn lay_lane(&mut self, direction: Vec3) -> Option<()> {
        let (around, turn) = (self.around, self.root.rotation);
        self.patch.lane = Lane { life: LEAST_LIFE, ..Lane::default() };
        let (height, normal) =
            self.cast_down(Vec3::Y * 0.2 * around, 0.4 * around).filter(|hit| hit.1.y > LEAST_FLATNESS)?;
        let right = direction.cross(normal).unit_or_zero();
        let axes = [turn * right, turn * normal, turn * normal.cross(right)];
        let low = Vec3::new(-HALF_WIDTH, 0.0, -OVERRUN) * around;
        let high = Vec3::new(HALF_WIDTH, HEIGHT, OVERRUN) * around + Vec3::Z * FORESIGHT * self.ahead.norm();
        let (origin, middle, half) = (turn * (Vec3::Y * height), low.midpoint(high), (high - low) / 2.0);
        let centre = origin + axes[1] * middle.y + axes[2] * middle.z;
        let half_extents = axes[0].abs() * half.x + axes[1].abs() * half.y + axes[2].abs() * half.z;
        // A foot must notice when it rolls onto a conveyor, flush as that may be.
        let root = self.in_patch(centre, half_extents).filter(|_| !self.patch.has_conveyors)?;
        let mut lane = Lane { origin: root + origin, axes, low, high, life: LEAST_LIFE, is_left: false };
        self.patch.each(root + centre, half_extents, Vec3::ZERO, &mut |triangle| lane.avoid(triangle.corners));
        self.patch.lane = lane;
        Some(())
    }

    /// The heights over the floor of three points of a sole, if they and the body are in a lane. A lane that is new
    /// gives none, so that every foot looks at its ground after each change of the scene.
    #[inline(always)]
    pub fn heights_in_lane(&mut self, sole: [Vec3; 3]) -> Option<Vec3> {
        let root = self.root_in_patch();
        let at = |point: usize| root + self.root.rotation.rotate(sole[point]);
        let Lane { low, high, life, .. } = self.patch.lane;
        let Vec3x4 { x, y, z } = self.patch.lane.locate([at(0), at(1), at(2), root]);
        let across = x.abs().simd_lt(f32x4::splat(high.x)) & y.simd_lt(f32x4::splat(MOST_LIFT * high.y));
        let is_within = (across & z.simd_gt(f32x4::splat(low.z)) & z.simd_lt(f32x4::splat(high.z))).all();
        self.patch.lane.is_left |= !is_within;
        let [heel, ball, toe, _] = y.to_array();
        (is_within && life < LEAST_LIFE && self.patch.serves(self.collision)).then_some(Vec3::new(heel, ball, toe))
    }
}
