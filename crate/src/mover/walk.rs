//! Moving across the ground: along floors, round walls, up steps and down again.

use glam::Vec3;

use super::ground::Ground;
use super::level::{Advance, Base, STILL, Walls, foreshorten};
use super::sweep::{GIVE, GLANCE, Sweep, TOUCHING};
use super::trace::Decision;
use crate::collision::contacts::ContactPlane;
use crate::math::{Measure, flatten, max, min};

/// How far, in metres, a first step must get over a riser for its edge to bear the capsule. Without it a step
/// fails at low speeds and high rates.
const FOOTHOLD: f32 = 8e-4;
/// The reach, in metres, of the look that expects open ground: enough to follow its rolls without a second, and
/// short enough to leave most neighbouring triangles untested.
const PEEK: f32 = 0.01;
/// A ledge keeps a runner until the capsule has sunk this far round it, in metres, so a crack is not a fall.
const SAG: f32 = 0.01;

#[derive(Clone, Copy)]
pub(crate) struct Stride {
    pub place: Vec3,
    pub ground: Option<Ground>,
    pub walls: Walls,
}

/// What a capsule comes down on.
enum Below {
    Ground(Vec3, Ground),
    /// A normal, and the place.
    Steep(Vec3, Vec3),
    Nothing,
}

impl Sweep<'_> {
    /// Walks a stride. `wish` is level, and as long as the way should be along the surface.
    ///
    /// A `wary` stride expects obstacles, and looks far enough to need no second look. `pace` is speed squared over
    /// gravity, which decides whether the capsule flies off a ledge; with `None` it never does.
    #[inline]
    pub fn walk(&mut self, from: Vec3, ground: &Ground, wish: Vec3, wary: bool, pace: Option<f32>) -> Stride {
        let (up, length_squared) = (self.up, wish.length_squared());
        let level = foreshorten(wish, ground.normal, up);
        let target = from + Base::new(ground.normal, 0.0, up).at(level, up);
        let reach = if wary { length_squared.sqrt() + GLANCE } else { PEEK };
        let highest = (from + ground.point).dot(up) + self.limits.step;
        self.look(target, reach);

        let (place, settled, walls) = match self.follow(target, highest) {
            Some(settled) => (target, Some(settled), Walls::default()),
            None => {
                let advance = Advance { from, wish: level, normal: self.guide(ground, target), kerb: self.limits.step };
                self.negotiate(advance, ground, highest, reach)
            }
        };
        let Some((landed, found)) = settled else { return Stride { place, ground: None, walls } };
        if found.brink {
            let share = flatten(landed - from, up) / max(length_squared.sqrt(), 1e-9);
            if landed.dot(up) < place.dot(up) && pace.is_some_and(|pace| self.flies_off(landed, &found, share, pace)) {
                self.trace.note(Decision::LeftLedge);
                return Stride { place, ground: None, walls };
            }
        } else if !ground.brink && !walls.any() && found.normal != ground.normal {
            let (place, ground) = self.keep_speed(from, landed, found, length_squared);
            return Stride { place, ground: Some(ground), walls };
        }
        Stride { place: landed, ground: Some(found), walls }
    }

    /// The short way for most strides, stairs included: with no wall at `target`, works out the height at which the
    /// capsule rests there, and checks that. What it cannot settle goes the long way, which has the same rules.
    #[inline(always)]
    fn follow(&mut self, target: Vec3, highest: f32) -> Option<(Vec3, Ground)> {
        let (up, radius) = (self.up, self.radius);
        let mut place = target;
        for _ in 0..2 {
            let (mut rise, mut bearer) = (f32::NEG_INFINITY, None);
            for touch in &self.scratch.touches {
                let (gap, lean) = (touch.gap(place), touch.normal.dot(up));
                let needed = if !touch.on_edge() && lean >= self.limits.level {
                    -gap / lean
                } else if touch.on_edge() && lean > 0.05 && touch.point.dot(up) <= highest + TOUCHING {
                    let apart = self.foot(place) - touch.point;
                    let over = apart.dot(up);
                    // A miss gives NaN, which is never the greatest.
                    (radius * radius - apart.length_squared() + over * over).sqrt() - over
                } else if gap < -GIVE {
                    return None;
                } else {
                    continue;
                };
                if needed > rise {
                    (rise, bearer) = (needed, Some(touch));
                }
            }
            let bearer = *bearer?;
            place += up * rise;
            let change = (place - target).dot(up);
            if change > radius || -change > min(self.limits.snap + 2.0 * TOUCHING, radius) {
                return None;
            }
            if self.sight(place) < TOUCHING || !self.exact(&bearer, place) {
                self.look(place, GLANCE);
            }
            if self.scratch.touches.iter().all(|touch| touch.gap(place) >= -2.0 * GIVE)
                && let Some(ground) = self.support(place)
                && (change <= 0.0 || !ground.brink || (place + ground.point).dot(up) <= highest + 2.0 * TOUCHING)
            {
                if self.trace.on && change.abs() > TOUCHING && (change < 0.0 || ground.brink) {
                    self.trace.note(if change < 0.0 { Decision::Snapped } else { Decision::Stepped });
                }
                return Some((place, ground));
            }
        }
        None
    }

    /// The normal of the plane that a blocked stride follows. Between an edge and a leaning wall that is the
    /// contact's, as it is in a steep V. The tread's could send the capsule the other way along the wall, off the edge
    /// and back into the V, again and again.
    fn guide(&self, ground: &Ground, target: Vec3) -> Vec3 {
        let leans = |touch: &ContactPlane| {
            touch.gap(target) < -GIVE && touch.normal.dot(self.up) > 0.05 && !self.walkable(touch.normal)
        };
        let on_edge = ground.brink && self.walkable(ground.contact);
        if on_edge && self.scratch.touches.iter().any(leans) { ground.contact } else { ground.normal }
    }

    /// The long way: round walls, up a step, and down to the ground. Gives the place before the way down, the
    /// place and ground after it, and the walls.
    #[inline(never)]
    fn negotiate(
        &mut self,
        mut advance: Advance,
        ground: &Ground,
        highest: f32,
        reach: f32,
    ) -> (Vec3, Option<(Vec3, Ground)>, Walls) {
        let (Advance { from, wish, .. }, up) = (advance, self.up);
        let length = Base::new(ground.normal, 0.0, up).at(wish, up).norm();
        let mut walls = Walls::default();
        for _ in 0..2 {
            let (place, met) = self.advance(&advance, reach);
            if met.any() {
                if let Some(stepped) = self.step_up(&advance, highest, place) {
                    self.trace.note(Decision::Stepped);
                    return (stepped.place, stepped.ground.map(|ground| (stepped.place, ground)), stepped.walls);
                }
                self.trace.note(Decision::Blocked);
            }
            walls.join(&met);
            match self.snap(from, place, length) {
                Below::Ground(landed, found) => {
                    // A stride must end no farther from its goal than it began. In a tight spot of curved contacts
                    // the planes can overshoot, and this is what rules out going back and forth.
                    let moved = flatten(landed - from, up);
                    let gain = moved.dot(wish) - moved.length_squared() / 2.0;
                    if gain >= 0.0 || moved.length_squared() < STILL * STILL || wish == Vec3::ZERO {
                        return (place, Some((landed, found)), walls);
                    }
                    break;
                }
                // Walking on to what is too steep would only end in sliding back, so that is a wall.
                Below::Steep(normal, landed)
                    if flatten(normal, up).dot(advance.wish) < -0.02 * length && (landed - from).dot(up) > -length =>
                {
                    walls.add(flatten(normal, up).unit_or_zero());
                    advance.wish = walls.clip(wish);
                }
                _ => return (place, None, walls),
            }
        }
        walls.add(-wish.unit_or_zero());
        self.feel(from);
        (from, self.support(from).map(|ground| (from, ground)), walls)
    }

    /// Goes up, forward and down, if what blocked the way at `blocked` has a tread within the step height.
    fn step_up(&mut self, advance: &Advance, highest: f32, blocked: Vec3) -> Option<Stride> {
        let Advance { from, mut wish, .. } = *advance;
        let up = self.up;
        let opposes = |touch: &ContactPlane| flatten(touch.normal, up).dot(wish) < -0.02 * wish.norm();
        let mut best: Option<(f32, ContactPlane)> = None;
        let mut tried = Vec3::ZERO;
        self.feel(blocked);
        for index in 0..self.scratch.touches.len() {
            let riser = self.scratch.touches[index];
            let in_the_way = riser.gap(blocked) <= TOUCHING && opposes(&riser) && !self.walkable(riser.normal);
            if !in_the_way || riser.normal.dot(tried) > 0.9999 || self.covered(&riser) {
                continue;
            }
            tried = riser.normal;
            let tread = self.tread(&riser, blocked, highest);
            if let Some(tread) = tread.filter(|&tread| best.is_none_or(|best| tread > best.0)) {
                best = Some((tread, riser));
            }
        }
        let Some((tread, riser)) = best else {
            self.trace.note(Decision::NoTread);
            return None;
        };
        if riser.normal.dot(up) < 0.2 {
            let past = -riser.gap(from + wish);
            wish -= flatten(riser.normal, up) * max(FOOTHOLD - past, 0.0);
        }

        let lift = max(tread - (self.foot(from).dot(up) - self.radius), 0.0);
        let (raised, _) = self.cast(from, up, lift);
        let (over, walls) = self.advance(&Advance { from: raised, wish, normal: up, kerb: 0.0 }, lift + GLANCE);
        let (place, met) = self.cast(over, -up, lift + self.limits.snap);
        let found = met.filter(|_| (place - blocked).dot(wish) > STILL * wish.norm()).and_then(|_| self.support(place));
        let found = found.filter(|found| (place + found.point).dot(up) <= highest + 2.0 * TOUCHING);
        if found.is_none() {
            self.trace.note(Decision::NoRoomOnStep);
        }
        found.map(|found| Stride { place, ground: Some(found), walls })
    }

    /// Follows the ground down by up to the snap distance.
    fn snap(&mut self, start: Vec3, from: Vec3, length: f32) -> Below {
        let reach = self.limits.snap + 2.0 * TOUCHING;
        let (place, met) = self.cast(from, -self.up, reach);
        let Some(met) = met else {
            self.trace.note(Decision::NothingToSnapTo);
            return Below::Nothing;
        };
        if self.trace.on && place.apart(from) > TOUCHING {
            self.trace.note(Decision::Snapped);
        }
        let found = self.support(place).map(|ground| (place, ground));
        match found.or_else(|| self.slip(start, place, length, reach - place.apart(from))) {
            Some((place, ground)) => Below::Ground(place, ground),
            None => Below::Steep(met.normal, place),
        }
    }

    /// A leaning wall can catch the capsule just over the floor. Slides down it, unless that makes the stride from
    /// `start` longer than `length`.
    fn slip(&mut self, start: Vec3, from: Vec3, length: f32, reach: f32) -> Option<(Vec3, Ground)> {
        let place = self.glide(from, -self.up * min(reach, self.radius / 2.0));
        let fair = flatten(place - start, self.up).norm() <= length + 1.8 * TOUCHING;
        self.feel(place);
        let ground = if fair { self.support(place) } else { None };
        if ground.is_none() {
            self.trace.note(Decision::TooSteep);
        }
        ground.map(|ground| (place, ground))
    }

    /// Whether gravity is too weak to bend the capsule's path round a ledge with no floor below.
    /// `share` is the move that was made, over the length of the one that was wished.
    fn flies_off(&mut self, place: Vec3, ground: &Ground, share: Vec3, pace: f32) -> bool {
        let outward = flatten(ground.contact - ground.normal, self.up).unit_or_zero().dot(share);
        self.radius * (1.0 - ground.contact.dot(ground.normal)) > SAG
            && outward > 0.0
            && pace * outward * outward > self.radius * ground.contact.dot(self.up)
            && self.floor_under(place, ground).is_none()
    }

    /// A stride that ends on another slope than it began on is too long or too short along the surface. Mends that.
    fn keep_speed(&mut self, from: Vec3, to: Vec3, ground: Ground, length_squared: f32) -> (Vec3, Ground) {
        let run = to - from;
        let excess = run.length_squared() - length_squared;
        if excess.abs() <= 0.03 * length_squared {
            return (to, ground);
        }
        let back = Base::new(ground.normal, 0.0, self.up).at(flatten(run, self.up), self.up);
        let (a, b) = (back.length_squared(), back.dot(run));
        let share = (b - (b * b - a * excess).sqrt()) / a;
        if share.is_nan() || share.abs() > 0.5 {
            return (to, ground);
        }
        let place = to - back * share;
        self.feel(place);
        let free = self.scratch.touches.iter().all(|touch| touch.gap(place) >= -2.0 * GIVE);
        if free { self.support(place) } else { None }.map_or((to, ground), |ground| (place, ground))
    }
}
