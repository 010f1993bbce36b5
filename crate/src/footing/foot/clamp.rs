//! The last clamp, which is not blended: whatever the other stages want, a sole stays out of the scene.
//! Only a lift too great for one step is spread over several.

use super::{Cue, Foot, Moment, State};
use crate::footing::cadence::walking;
use crate::footing::ground::{FLUSH, Ground, Spot};
use crate::footing::marks::MarkKind;
use crate::footing::math::level;
use crate::footing::rig::FootShape;
use crate::footing::vectors::Vec3;
use crate::math::min;
use glam::Vec2;

/// Leg lengths. Ground that stands higher over a sole is a wall, and ground that has sunk further is gone.
const WALL_HEIGHT: f32 = 0.45;
const MOST_SINKING: f32 = 0.12;
/// Leg lengths. A planted foot whose ground changes by more in one step has been knocked off it.
const MOST_KNOCK: f32 = 0.03;
/// The same, where it is another collider that moves in under the foot.
const MOST_NUDGE: f32 = 0.004;
/// Metres that a sole is lengthened by at both ends, so that rounding never leaves it inside a riser.
const SOLE_MARGIN: f32 = 0.002;
/// Leg lengths that a foot may move in one step however short that is. It is enough to clear any stair at once.
const MOST_LEAP: f32 = 0.25;
/// Metres a second, for a leg of one metre: the most that a foot goes beyond twice the body's speed.
const FASTEST_FOOT: f32 = 4.0;

impl Foot {
    /// Whether a sole is over open floor, or if it `bears` weight flat on it, so that there is nothing to clamp.
    #[inline(always)]
    pub(super) fn is_in_the_open(&self, ground: &mut Ground, spot: &Spot, shape: &FootShape, bears: bool) -> bool {
        let at = |point: usize| spot.position + spot.rotation.rotate(shape.sole[point]);
        let Some(heights) = ground.heights_in_lane([at(0), at(1), at(2)]) else { return false };
        let lowest = min(min(heights.x, heights.y), heights.z);
        let rests = self.state == State::Planted
            && self.goal.is_still
            && self.firm == [true; 2]
            && lowest < FLUSH
            && self.settled.abs() < FLUSH;
        // An overlay shows every cast.
        lowest > -FLUSH && (rests || !bears) && !(cfg!(feature = "scenario") && ground.marks.is_some())
    }

    /// Lifts a sole out of the ground. One that `bears` weight also settles onto the ground, and the result says
    /// whether it still has any.
    #[inline(never)]
    pub(super) fn keep_out(
        &mut self,
        ground: &mut Ground,
        now: &Moment,
        spot: &mut Spot,
        shape: &FootShape,
        bears: bool,
    ) -> bool {
        let along = level(spot.rotation * Vec3::NEG_Z).unit_or(Vec3::NEG_Z);
        let origin = spot.point(if self.pose.pitch > self.tiptoe { shape.sole[0] } else { shape.sole[2] });
        let mut sole = [Vec2::ZERO; 3];
        for (flat, &point) in sole.iter_mut().zip(&shape.sole) {
            let point = spot.point(point);
            *flat = Vec2::new((point - origin).dot(along), point.y);
        }
        sole[0].x -= SOLE_MARGIN;
        sole[2].x += SOLE_MARGIN;
        let (low, high) = (sole[0].min(sole[2]), sole[0].max(sole[2]));
        let (bottom, top) = (low.y - MOST_SINKING * now.leg, low.y.max(0.0) + WALL_HEIGHT * now.leg);
        ground.cut(origin, along, low.with_y(bottom), high.with_y(top));
        let walled = ground.slice.clear_to(low.x, high.x, top) < high.x;
        let contact =
            ground.slice.intrusion(sole, top, self.goal.collider()).filter(|contact| contact.0 > bottom - low.y);
        let rise = contact.map(|contact| contact.0);
        let kind = if rise.is_some() { MarkKind::Cast } else { MarkKind::Miss };
        if self.state != State::Free {
            ground.mark(kind, origin.with_y(top), origin.with_y(rise.map_or(bottom, |rise| origin.y + rise)));
        }
        spot.position.y += rise.map_or(0.0, |rise| if bears { rise } else { rise.max(0.0) });
        let change = rise.map_or(0.0, |rise| (rise - self.settled).abs());
        let mut knocked = self.state == State::Planted && change > MOST_KNOCK * now.leg;
        self.settled = rise.unwrap_or(0.0);
        // Whatever has moved in under the foot is its support now.
        if let Some((_, collider)) = contact.filter(|contact| bears && Some(contact.1) != self.goal.collider()) {
            // Between two supports that move against each other, it would be dragged by each in turn.
            let moves = !self.goal.is_still || ground.collision.find(collider).is_some_and(|placed| placed.kinematic);
            // A runner's plant is over before that can tell.
            let lingers = self.state == State::Planted && walking(now.travel.speed, now.leg) > 0.0;
            knocked |= lingers && moves && (self.handed_over || change > MOST_NUDGE * now.leg);
            self.handed_over = self.state == State::Planted;
            self.goal = ground.anchor(*spot, Some(collider));
            self.settled = 0.0;
        }
        rise.is_some() && !walled && !knocked
    }

    /// Spreads a leap over several steps, and tells whether it had to. Under a body that is turning, a steep face can
    /// sweep over or out from under a sole at once, and the lift that clears it is most of a leg's length.
    pub(super) fn hold_back(&self, now: &Moment, cue: &Cue, spot: &mut Spot) -> bool {
        let Some((last, last_animated)) = self.last_placed else { return false };
        let swing = (2.0 * now.travel.speed + FASTEST_FOOT * now.leg.sqrt()) * now.dt;
        let (most, leap) =
            ((MOST_LEAP * now.leg).max(swing).max(cue.animated.base.apart(last_animated)), spot.position.apart(last));
        if leap > most {
            spot.position = last.lerp(spot.position, most / leap);
        }
        leap > most
    }
}

/// Draws a foot that has gone into a wall back towards the body, whose own column is known to be clear.
#[inline(never)]
pub(super) fn keep_from_walls(ground: &mut Ground, now: &Moment, spot: &mut Spot, shape: &FootShape) -> bool {
    let before = spot.position;
    let column = Vec3::Y * (spot.position.y.max(0.0) + WALL_HEIGHT * now.leg);
    for end in [shape.sole[0], shape.sole[2]] {
        let reach = level(spot.point(end));
        let (direction, length) = (reach.unit_or(Vec3::X), reach.norm());
        if let Some((distance, _)) =
            (length > now.body.radius).then(|| ground.cast(column, direction, length)).flatten()
        {
            spot.position -= direction * (length - distance);
        }
    }
    spot.position != before
}
