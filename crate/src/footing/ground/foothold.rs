//! Chooses where a foot will stand: near where the stride would put it, but flat on something and clear of risers.
//!
//! Lengths here are in leg lengths, and costs are in leg lengths of detour.

use super::{Ground, MOST_TILT, Slice, Spot, gradient, sole_frame};
use crate::footing::math::{heading, level, yawed};
use crate::footing::vectors::Vec3;
use crate::math::max;
use crate::slots::ColliderId;
use glam::Vec2;

/// How far above and below the body's ground a foot looks. Anything lower is a drop.
const REACH_UP: f32 = 0.45;
const REACH_DOWN: f32 = 0.42;
/// How far a foot is moved along its heading: to fit a tread, and with the wider search to reach support.
const NEAR_SHIFT: f32 = 0.2;
const WIDE_SHIFT: f32 = 0.45;
const SHIFT_STEP: f32 = 0.0125;
/// The lines that the wider search tries, to the inner side and the outer.
const SIDE_STEPS: [f32; 11] = [0.04, -0.04, 0.08, -0.08, 0.13, -0.13, 0.2, -0.2, 0.3, -0.3, 0.42];
/// The cost of each leg length of detour, along the heading and across it.
const SHIFT_COST: f32 = 0.5;
const SIDE_COST: f32 = 0.9;
/// A gap under the sole costs no more when it is deeper than this.
const DEEP_GAP: f32 = 0.06;
/// A heel or a toe with a smaller gap under it can be rolled over.
const FIRM: f32 = 0.002;
/// The room that is wanted between a foot and a riser, and the least that will do.
const ROOMY: f32 = 0.035;
const TIGHT: f32 = 0.008;
/// How far above and below the body's ground its way is first looked at.
const LEVEL_SPAN: f32 = 1.2;
/// A difference from the body's ground that costs nothing.
const FREE_HEIGHT: f32 = 0.1;
/// The gradient from which a sole's tilt is a flaw.
const STEEP: f32 = 0.7;
const HALF_WIDTH: f32 = 0.04;

/// Where a stride would put a foot, in model space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wish {
    pub position: Vec3,
    pub yaw: f32,
    /// The point of the body's own path that is abreast of it. The ground is followed to there.
    pub abreast: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Foothold {
    pub spot: Spot,
    /// None over a drop.
    pub collider: Option<ColliderId>,
    /// Whether the heel and the toe each have ground to roll on.
    pub firm: [bool; 2],
    cost: f32,
}

/// A foot's size, in metres, and what it may do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Search {
    pub leg: f32,
    pub half_length: f32,
    /// How far the foot's skin reaches past its sole.
    pub nose: f32,
    pub step_height: f32,
    pub body_radius: f32,
    pub wide: bool,
    /// The middle of a sole not to stand on.
    pub other_foot: Option<Vec3>,
}

/// A sole lying in a slice.
struct Rest {
    height: f32,
    gradient: f32,
    firm: [bool; 2],
    flaw: f32,
}

impl Search {
    pub fn foothold(&self, ground: &mut Ground, wish: &Wish) -> Foothold {
        let heading = heading(wish.yaw);
        // Most ways are nearly level, and the walls and roofs over them need not be cut.
        let mut path = self.follow_path(ground, wish.abreast, LEVEL_SPAN * self.leg);
        if path.is_none() {
            path = self.follow_path(ground, wish.abreast, f32::MAX);
        }
        let (walked, footed) = path.unwrap_or_default();
        let near = |abreast: Vec3| abreast + level(wish.position - wish.abreast);
        let inward = heading.cross(Vec3::Y) * heading.cross(Vec3::Y).dot(wish.abreast - wish.position).signum();
        let mut best = Foothold {
            spot: Spot { position: near(walked), rotation: yawed(wish.yaw) },
            collider: None,
            firm: [false; 2],
            cost: f32::MAX,
        };
        self.search(ground, near(walked), heading, inward, &mut best);
        if best.collider.is_none() && self.wide && footed != walked {
            self.search(ground, near(footed), heading, inward, &mut best);
        }
        best
    }

    /// Walks the ground from the body towards a point. Gives where that ends, at the height that the capsule would
    /// stand at, and the last place on the way that had ground. Gives up rather than look over `most` metres up or down.
    #[inline(never)]
    fn follow_path(&self, ground: &mut Ground, to: Vec3, most: f32) -> Option<(Vec3, Vec3)> {
        let (along, length) = (level(to).unit_or(Vec3::NEG_Z), level(to).norm());
        let stride = 0.1 * self.leg;
        let climb = self.step_height.max(0.25 * self.leg) + stride;
        let (ahead, span) = (length + self.body_radius, (length + self.body_radius + climb).min(most));
        ground.cut(Vec3::ZERO, along, Vec2::new(-self.body_radius, -span), Vec2::new(ahead, span));
        let slice = &*ground.slice;
        let within =
            |distance: f32, height: f32| slice.height(distance, height + climb).filter(|&found| found > height - climb);
        // A capsule bridges a gap that is narrower than it is.
        let bridged = |distance: f32, height: f32| {
            let [behind, ahead] = [-0.6, 0.6].map(|side| within(distance + side * self.body_radius, height));
            let bridge = behind.zip(ahead).map(|(behind, ahead)| behind.min(ahead));
            [within(distance, height), bridge].into_iter().flatten().reduce(f32::max)
        };
        let steps = ((length / stride) as usize + 1).min(64);
        let (mut distance, mut height, mut footed) = (0.0, 0.0_f32, 0.0);
        for step in 1..steps + 1 {
            if height.abs() + climb > most {
                return None;
            }
            let next = length * step as f32 / steps as f32;
            if slice.clear_to(distance, next + stride, height + climb) < next + stride {
                break;
            }
            distance = next;
            if let Some(found) = if step == steps { bridged(next, height) } else { within(next, height) } {
                (height, footed) = (found, next);
            }
        }
        // A capsule at a ledge stands on the edge with its middle over whatever is below.
        if length < 0.5 * self.body_radius && height < -FREE_HEIGHT * self.leg {
            height = 0.0;
        }
        Some(((along * distance).with_y(height), (along * footed).with_y(height)))
    }

    fn search(&self, ground: &mut Ground, centre: Vec3, heading: Vec3, inward: Vec3, best: &mut Foothold) {
        self.search_line(ground, centre, heading, 0.0, best);
        for side in SIDE_STEPS.into_iter().filter(|_| self.wide) {
            if SIDE_COST * side.abs() < best.cost - 0.5 * SHIFT_COST * NEAR_SHIFT {
                self.search_line(ground, centre + inward * side * self.leg, heading, SIDE_COST * side.abs(), best);
            }
        }
    }

    /// Tries places along one line, nearest first, until no further one could be better.
    fn search_line(&self, ground: &mut Ground, centre: Vec3, heading: Vec3, detour: f32, best: &mut Foothold) {
        let most = if self.wide { WIDE_SHIFT } else { NEAR_SHIFT };
        let (reach, top) = ((most + ROOMY) * self.leg + self.half_length + self.nose, centre.y + REACH_UP * self.leg);
        let bottom = centre.y - REACH_DOWN * self.leg;
        ground.cut(centre, heading, Vec2::new(-reach, bottom), Vec2::new(reach, top));
        let margin = self.half_length + TIGHT * self.leg;
        let room = ground.slice.clear_to(0.0, -reach, top) + margin
            ..=ground.slice.clear_to(0.0, reach, top) - margin - self.nose;

        let mut found: Option<(f32, f32, Rest)> = None;
        let mut shift = 0.0;
        while shift <= most && detour + SHIFT_COST * shift < found.as_ref().map_or(best.cost, |found| found.0) {
            for distance in [shift * self.leg, -shift * self.leg].into_iter().take(if shift > 0.0 { 2 } else { 1 }) {
                let cost = detour + SHIFT_COST * shift + self.crowding(centre + heading * distance, heading);
                let may_win = room.contains(&distance) && cost < found.as_ref().map_or(best.cost, |found| found.0);
                let Some(rest) = may_win.then(|| self.rest(ground.slice, distance, top)).flatten() else { continue };
                let off_level = (((rest.height - centre.y) / self.leg).abs() - FREE_HEIGHT).max(0.0);
                let cost = cost + rest.flaw + 1.5 * off_level;
                if rest.height > bottom && cost < found.as_ref().map_or(best.cost, |found| found.0) {
                    found = Some((cost, distance, rest));
                }
            }
            shift += if shift < NEAR_SHIFT { SHIFT_STEP } else { 2.0 * SHIFT_STEP };
        }
        let Some((mut cost, distance, rest)) = found else { return };

        let (mut nearest, mut support) = (f32::MAX, None);
        ground.slice.corners(
            distance - 0.7 * self.half_length,
            distance + 0.7 * self.half_length,
            top,
            |corner, piece| {
                let gap = rest.height + rest.gradient * (corner.x - distance) - corner.y
                    + 0.01 * (piece.gradient() - rest.gradient).abs();
                if gap < nearest {
                    (nearest, support) = (gap, Some(*piece));
                }
            },
        );
        let Some(support) = support else { return };
        let (position, right) = ((centre + heading * distance).with_y(rest.height), heading.cross(Vec3::Y));
        let across = gradient(ground.normal(&support), right);
        cost += 0.1 * (across.abs() - 0.5 * MOST_TILT).max(0.0) + f32::from(across.abs() > 1.5 * MOST_TILT);
        for side in [-1.0, 1.0].into_iter().filter(|_| self.wide) {
            let edge = position + (right + Vec3::Y * across) * side * HALF_WIDTH * self.leg;
            let found = ground.cast_down(edge + Vec3::Y * 0.3 * self.leg, (0.3 + DEEP_GAP) * self.leg);
            cost += if found.is_some_and(|(height, _)| height < edge.y + DEEP_GAP * self.leg) { 0.0 } else { 0.15 };
        }
        if cost < best.cost {
            let spot = Spot { position, rotation: sole_frame(heading, rest.gradient, across) };
            *best = Foothold { spot, collider: Some(support.collider), firm: rest.firm, cost };
        }
    }

    fn crowding(&self, position: Vec3, heading: Vec3) -> f32 {
        let overlaps = |other: Vec3| {
            let offset = other - position;
            offset.dot(heading).abs() < 2.0 * self.half_length
                && offset.dot(heading.cross(Vec3::Y)).abs() < 2.4 * HALF_WIDTH * self.leg
        };
        if self.other_foot.is_some_and(overlaps) { 0.3 } else { 0.0 }
    }

    /// How a sole lies with its middle at `distance`: along the edge of the ground's hull that passes under there.
    #[inline(never)]
    fn rest(&self, slice: &Slice, distance: f32, top: f32) -> Option<Rest> {
        let (under, piece) = slice.surface(distance, top)?;
        let reach = self.half_length + ROOMY * self.leg;
        let (behind, ahead) = (distance - reach, distance + reach + self.nose);
        if piece.gradient().abs() < STEEP && slice.is_plain(piece, behind, ahead, top) {
            return Some(Rest { height: under, gradient: piece.gradient(), firm: [true; 2], flaw: 0.0 });
        }
        let half = self.half_length / (1.0 + piece.gradient().powi(2).min(1.0)).sqrt();
        let mut ends = [Vec2::new(distance, under); 2];
        let mut touched = [false; 2];
        for (end, side) in [(1, 1.0), (0, -1.0), (1, 1.0), (0, -1.0)] {
            let (pivot, near, far) = (ends[1 - end], distance + side * 0.1 * half, distance + side * half);
            let mut steepest = f32::MIN;
            slice.corners(near.min(far), near.max(far), top, |corner, _| {
                let gradient = (corner.y - pivot.y) / (corner.x - pivot.x).abs();
                if gradient > steepest {
                    (steepest, ends[end], touched[end]) = (gradient, corner, true);
                }
            });
        }
        let gradient = (ends[1].y - ends[0].y) / (ends[1].x - ends[0].x);
        if touched != [true; 2] || gradient.abs() > MOST_TILT {
            return None;
        }
        let height = (ends[0].y + gradient * (distance - ends[0].x)).max(under);
        let gap = |offset: f32| {
            let found = slice.height(distance + offset, top);
            found.map_or(DEEP_GAP, |found| ((height + gradient * offset - found) / self.leg).min(DEEP_GAP))
        };
        let half = self.half_length / (1.0 + gradient * gradient).sqrt();
        let [heel, toe] = [gap(-half).abs(), gap(half).abs()];

        let mut flaw = 1.4 * heel + 1.9 * toe + 3.0 * heel.min(toe) + ((height - under) / self.leg).min(DEEP_GAP) * 2.0;
        // The room between the foot and the nearest riser.
        let mut room = ROOMY;
        slice.corners(behind, ahead, top, |corner, _| {
            let beyond = (max(corner.x - distance - self.nose, distance - corner.x) - self.half_length) / self.leg;
            if (corner.y - height - gradient * (corner.x - distance)) / self.leg > TIGHT + beyond.max(0.0) {
                room = room.min(beyond);
            }
        });
        if room < TIGHT {
            return None;
        }
        flaw += 0.06 * (1.0 - room / ROOMY);
        let firm = [heel, toe].map(|gap| gap < FIRM);
        Some(Rest { height, gradient, firm, flaw: flaw + 0.1 * (gradient.abs() - STEEP).max(0.0) })
    }
}
