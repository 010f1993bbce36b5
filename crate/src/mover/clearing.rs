//! What is known of the ground ahead, so that a stride over it needs no look at the world.
//!
//! A capsule that rests well inside one face, and perhaps slides along one wall, measures once how far it can go
//! before either ends or anything fixed is met. It then spends that distance, whichever way it goes.

use glam::Vec3;

use super::ground::{Ground, LOOK_AHEAD};
use super::level::{Base, STILL, foreshorten};
use super::sweep::{GIVE, Limits, Sweep, TOUCHING};
use crate::codec::fields;
use crate::collision::clearance::CullPlane;
use crate::collision::contacts::ContactPlane;
use crate::math::{Measure, flatten, max, min};

/// A survey reaches twice as far as the last one found room, within these bounds, in metres. So it takes in little
/// geometry where there is much, and is seldom needed where there is none.
const SHORTEST: f32 = 0.7;
const LONGEST: f32 = 4.0;
/// The reach of a survey along a wall, in metres.
const LONGEST_RAIL: f32 = 1.0;
/// A clearing of fewer strides than this does not repay its survey. Along a wall one stride does.
const WORTHWHILE: f32 = 2.0;
/// How many strides go by between a survey that found no room and the next.
const PATIENCE: f32 = 3.5;
/// The cosine within which a contact's normal is its face's.
const FACING: f32 = 0.9999;

/// It is state and not a cache, since a stride through it rounds differently from one that looks.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clearing {
    /// The distance that is left, in metres. A negative one is to be walked before the next survey.
    left: f32,
    /// The distance that there was at first.
    whole: f32,
    /// How much farther than the clearing the floor's face is known to go.
    beyond: f32,
    /// The level way along the wall, and the level normal of the wall. Both are zero where there is none.
    rail: Vec3,
    wall: Vec3,
    /// In a corner, the wish that led nowhere, and so would again.
    futile: Option<Vec3>,
}

fields!(Clearing { left, whole, beyond, rail, wall, futile });

impl Clearing {
    #[inline(always)]
    pub fn is_known(&self) -> bool {
        self.left > 0.0 || self.futile.is_some()
    }

    /// For a step that may move or turn the capsule by other means.
    #[inline(always)]
    pub fn forget(&mut self) {
        (self.left, self.futile) = (min(self.left, 0.0), None);
    }

    /// Nothing is known, and it is not worth asking for the next few strides of this length.
    pub fn postponed(stride: f32) -> Self {
        Self { left: -PATIENCE * stride, ..Self::default() }
    }

    /// Whether it ends within a stride, on a floor that goes on.
    #[inline(always)]
    pub fn is_running_out(&self, stride: f32) -> bool {
        self.left <= stride && self.beyond > WORTHWHILE * stride
    }

    /// How far the survey after this one reaches.
    fn next_reach(&self) -> f32 {
        min(max(2.0 * self.whole, SHORTEST), LONGEST)
    }

    pub fn is_sound(&self) -> bool {
        self.left <= LONGEST && self.rail.norm() < 2.0 && self.wall.norm() < 2.0
    }

    /// The move that a level wish makes, and its length, if that is known.
    #[inline(always)]
    pub fn stride(&self, wish: Vec3, floor: Vec3, up: Vec3) -> Option<(Vec3, f32)> {
        if let Some(futile) = self.futile {
            return (wish == futile).then_some((Vec3::ZERO, 0.0));
        }
        let mut level = foreshorten(wish, floor, up);
        if self.wall != Vec3::ZERO {
            let along = level.dot(self.rail);
            if along < -STILL || level.dot(self.wall) >= 0.0 {
                return None;
            }
            level = if along < STILL { Vec3::ZERO } else { self.rail * along };
        }
        let run = Base::new(floor, 0.0, up).at(level, up);
        let length = run.norm();
        (length < self.left).then_some((run, length))
    }

    /// Takes a stride off what is left. Gives what walls leave of a velocity, which last time was `last`.
    #[inline(always)]
    pub fn spend(&mut self, length: f32, velocity: Vec3, last: Vec3) -> Vec3 {
        self.left -= length;
        if self.futile.is_some() { last } else { velocity - self.wall * velocity.dot(self.wall) }
    }

    /// How far round the capsule something new would have changed a stride.
    pub fn reach(&self, run: Vec3, limits: &Limits) -> f32 {
        let probing = self.futile.map_or(0.0, |wish| wish.norm() + limits.step + limits.snap + 2.0 * LOOK_AHEAD);
        run.norm() + probing + TOUCHING
    }
}

impl Sweep<'_> {
    /// Remembers that a stride ended where and as it began, if only fixed things had a part in that.
    #[inline(never)]
    pub fn corner(&self, wish: Vec3) -> Clearing {
        let corner = Clearing { futile: Some(wish), ..Clearing::default() };
        let look = self.around(Vec3::ZERO, corner.reach(Vec3::ZERO, &self.limits));
        let alone = self.scratch.fences.is_empty() && !self.near.collision.meets_moving(&look, self.near.mask);
        if alone { corner } else { Clearing::default() }
    }

    /// Measures the clearing at the end of a stride that asked for `wish`, by the touches at hand.
    #[inline]
    pub fn survey(&mut self, last: Clearing, place: Vec3, ground: &Ground, wish: Vec3, walled: bool) -> Clearing {
        let stride = wish.norm();
        let waiting = Clearing { left: min(last.left + stride, 0.0), ..Clearing::default() };
        if waiting.left < 0.0 || ground.brink {
            return waiting;
        }
        let floor = self.touching(place).find(|touch| !touch.on_edge() && touch.normal == ground.normal);
        let margin = floor.map_or(0.0, |floor| floor.margin - place.apart(self.seen.0));
        if margin <= WORTHWHILE * stride
            || self.touching(place).any(|touch| self.collider(touch).is_none_or(|placed| placed.kinematic))
        {
            return waiting;
        }
        if walled {
            return self.survey_wall(place, ground.normal, wish, min(margin, LONGEST_RAIL)).unwrap_or(waiting);
        }
        self.survey_floor(&last, place, ground.normal, stride, margin)
    }

    /// Measures again from where a clearing is running out, without a look.
    pub fn renew(&mut self, last: &Clearing, floor: Vec3, stride: f32) -> Clearing {
        self.survey_floor(last, Vec3::ZERO, floor, stride, last.left + last.beyond)
    }

    /// `margin` is how far the floor's face goes on every side.
    #[inline(never)]
    fn survey_floor(&mut self, last: &Clearing, place: Vec3, floor: Vec3, stride: f32, margin: f32) -> Clearing {
        let left = self.room(place, min(margin, last.next_reach()), &[self.screen(floor)]);
        let open = Clearing { left, whole: left, beyond: margin - left, ..Clearing::default() };
        if left > WORTHWHILE * stride { open } else { Clearing::postponed(stride) }
    }

    /// `None` if the wall itself gives too short a way.
    #[inline(never)]
    fn survey_wall(&mut self, place: Vec3, floor: Vec3, wish: Vec3, margin: f32) -> Option<Clearing> {
        let pressed = self.touching(place).filter(|touch| touch.gap(place) <= 0.0);
        let rails = pressed.filter_map(|touch| Some((self.rail(touch, place, floor, wish)?, touch)));
        let (along, wall) = rails.reduce(|a, b| if b.0.left > a.0.left { b } else { a })?;
        let (stride, wall) = (wish.dot(along.rail), (wall.face, wall.face.dot(wall.point - place)));
        if along.left <= stride {
            return None;
        }
        let left = self.room(place, min(along.left, margin), &[self.screen(floor), wall]);
        Some(if left > max(stride, 0.0) { Clearing { left, ..along } } else { Clearing::postponed(stride) })
    }

    /// The plane with this normal that the capsule rests on.
    fn screen(&self, normal: Vec3) -> CullPlane {
        (normal, min(normal.dot(self.axis), 0.0) - self.radius)
    }

    /// How far the capsule can go, within `reach`, and still touch nothing before the screens.
    fn room(&mut self, place: Vec3, reach: f32, screens: &[CullPlane]) -> f32 {
        self.trace.queries += 1;
        self.near.clearance(&self.around(place, reach), screens) - 2.0 * TOUCHING
    }

    /// How far the capsule can slide along a touch's triangle, while that both bears it and is too tall to step on.
    fn rail(&self, touch: &ContactPlane, place: Vec3, floor: Vec3, wish: Vec3) -> Option<Clearing> {
        let (normal, up) = (touch.face, self.up);
        if normal.dot(touch.normal) < FACING || self.walkable(normal) || self.walkable(-normal) {
            return None;
        }
        let way = normal.cross(floor).unit()?;
        let way = if way.dot(wish) < 0.0 { -way } else { way };
        let rail = flatten(way, up).unit()?;
        let wall = rail.cross(up);
        let wall = if wall.dot(normal) < 0.0 { -wall } else { wall };

        // An upright wall touches all along the capsule's side, and its foot stands for the rest.
        let nearer = if normal.dot(self.axis) < -GIVE { self.axis } else { Vec3::ZERO };
        let contact = nearer - normal * self.radius;
        let highest = self.foot(-floor * self.radius).dot(up) + self.limits.step + 3.0 * TOUCHING;
        let uphill = flatten(up, normal);
        let top = contact + uphill * (max(highest - contact.dot(up), 0.0) / uphill.dot(up));

        let [a, b, c] = self.collider(touch)?.triangle(touch.triangle as usize, self.origin + place.as_dvec3())?;
        let (mut left, area) = (LONGEST, (b - a).cross(c - a));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let inward = area.cross(to - from);
            let (inside, closing) = (min(inward.dot(contact - from), inward.dot(top - from)), -inward.dot(way));
            if inside < 0.0 {
                return None;
            }
            if closing * left > inside {
                left = inside / closing;
            }
        }
        Some(Clearing { left, rail, wall, ..Clearing::default() })
    }
}
