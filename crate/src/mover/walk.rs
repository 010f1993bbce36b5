//! Moving across the ground: along floors, round walls, up steps and down again.

use glam::Vec3;

use super::ground::Ground;
use super::planes::{self, Plane};
use super::slide::LOOKS;
use super::sweep::{GIVE, GLANCE, Sweep, TOUCHING};
use super::trace::Decision;
use crate::math::{flatten, max, min};
use crate::scene::touch::Touch;

/// How far, in metres, a first step must get over a riser for its edge to bear the capsule. Without it a step
/// fails at low speeds and high rates.
const FOOTHOLD: f32 = 8e-4;
/// A blocked move shorter than this, in metres, is rounding, and would creep or shiver.
const STILL: f32 = 3e-5;
/// A ledge keeps a runner until the capsule has sunk this far round it, in metres, so a crack is not a fall.
const SAG: f32 = 0.01;

/// The upright planes that stopped a move.
#[derive(Clone, Copy, Default)]
pub(crate) struct Walls {
    normals: [Vec3; 2],
}

impl Walls {
    #[inline]
    pub fn any(&self) -> bool {
        self.normals[0] != Vec3::ZERO
    }

    /// Two are enough to make a corner.
    pub fn add(&mut self, normal: Vec3) {
        if !self.any() {
            self.normals[0] = normal;
        } else if normal != Vec3::ZERO && normal.dot(self.normals[0]) < 0.9999 {
            self.normals[1] = normal;
        }
    }

    pub fn join(&mut self, other: &Self) {
        other.normals.into_iter().for_each(|normal| self.add(normal));
    }

    /// A level velocity without the part that points into them.
    #[inline]
    pub fn clip(&self, velocity: Vec3) -> Vec3 {
        if !self.any() {
            return velocity;
        }
        planes::nearest(velocity, &self.normals.map(|normal| Plane { normal, offset: 0.0 })).unwrap_or(Vec3::ZERO)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Stride {
    pub place: Vec3,
    pub ground: Option<Ground>,
    pub walls: Walls,
}

/// The plane that a level move follows, as the height over its start.
#[derive(Clone, Copy)]
struct Base {
    /// The height lost for each metre along a level vector.
    fall: Vec3,
    lift: f32,
}

impl Base {
    #[inline]
    fn new(normal: Vec3, gap: f32, up: Vec3) -> Self {
        let inverse = 1.0 / max(normal.dot(up), 1e-3);
        Self { fall: normal * inverse - up, lift: -gap * inverse }
    }

    #[inline]
    fn at(&self, level: Vec3, up: Vec3) -> Vec3 {
        level + up * (self.lift - self.fall.dot(level))
    }
}

/// One level move, of at most a stride.
#[derive(Clone, Copy)]
struct Advance {
    from: Vec3,
    wish: Vec3,
    /// The normal of the ground that it starts on.
    normal: Vec3,
    /// The highest edge over that ground that counts as floor.
    kerb: f32,
}

impl Sweep<'_> {
    /// Walks a stride. `wish` is level, and as long as the way should be along the surface.
    ///
    /// A `wary` stride expects obstacles, and looks far enough to need no second look. `pace` is speed squared over
    /// gravity, which decides whether the capsule flies off a ledge; with `None` it never does.
    #[inline]
    pub fn walk(&mut self, from: Vec3, ground: &Ground, wish: Vec3, wary: bool, pace: Option<f32>) -> Stride {
        let (up, length_squared) = (self.up, wish.length_squared());
        let climb = ground.normal.dot(wish) / ground.normal.dot(up);
        let level = if climb == 0.0 { wish } else { wish * (length_squared / (length_squared + climb * climb)).sqrt() };
        let advance = Advance { from, wish: level, normal: ground.normal, kerb: self.limits.step };
        let (place, walls) = self.advance(&advance, if wary { length_squared.sqrt() + GLANCE } else { GLANCE });
        if walls.any() {
            if let Some(stepped) = self.step_up(&advance, ground, place) {
                self.trace.note(Decision::Stepped);
                return stepped;
            }
            self.trace.note(Decision::Blocked);
        }

        let Some((landed, found)) = self.snap(place, level) else { return Stride { place, ground: None, walls } };
        if found.brink {
            if landed.dot(up) < place.dot(up) && pace.is_some_and(|pace| self.flies_off(landed, &found, level, pace)) {
                self.trace.note(Decision::LeftLedge);
                return Stride { place, ground: None, walls };
            }
        } else if !ground.brink && !walls.any() && found.normal != ground.normal {
            let (place, ground) = self.keep_speed(from, landed, found, length_squared);
            return Stride { place, ground: Some(ground), walls };
        }
        Stride { place: landed, ground: Some(found), walls }
    }

    /// A level move through the air. Walkable ground in the way lifts the capsule, and all else is an upright wall.
    pub fn drift(&mut self, from: Vec3, run: Vec3) -> (Vec3, Walls) {
        let (mut place, mut walls) = (from, Walls::default());
        let strides = if run == Vec3::ZERO { 0 } else { self.strides(run.length()) };
        for _ in 0..strides {
            let (before, wish) = (place, run / strides as f32);
            (place, walls) =
                self.advance(&Advance { from: place, wish, normal: self.up, kerb: 0.0 }, wish.length() + GLANCE);
            if place == before {
                break;
            }
        }
        (place, walls)
    }

    /// The free place nearest to the wish, seen from above, that is on or over the floor.
    #[inline]
    fn advance(&mut self, advance: &Advance, reach: f32) -> (Vec3, Walls) {
        let target = advance.from + Base::new(advance.normal, 0.0, self.up).at(advance.wish, self.up);
        self.look(target, reach);
        if self.scratch.touches.iter().all(|touch| touch.gap(target) >= -GIVE) {
            return (target, Walls::default());
        }
        self.advance_round_obstacles(advance)
    }

    fn advance_round_obstacles(&mut self, advance: &Advance) -> (Vec3, Walls) {
        let from = advance.from;
        let mut best = (from, Walls { normals: [-advance.wish.normalize_or_zero(), Vec3::ZERO] });
        for _ in 0..LOOKS {
            let solved = self.solve_level(advance, GIVE).or_else(|| self.solve_level(advance, 4.0 * GIVE));
            if let Some(solved) = solved.filter(|solved| self.sight(solved.0) >= 0.0) {
                best = solved;
                if self.knows(solved.0) {
                    break;
                }
            }
            // Planes taken deep in a tight spot can contradict each other; those taken at the start cannot.
            let Some(next) = solved.map(|solved| solved.0).or((self.seen.0 != from).then_some(from)) else { break };
            self.look(next, flatten(from + advance.wish - next, self.up).length() + GLANCE);
        }
        if best.1.any() && best.0.distance_squared(from) < STILL * STILL {
            best.0 = from;
        }
        best
    }

    /// Solves the touches at hand in two dimensions, the height following whichever floor is highest.
    fn solve_level(&mut self, advance: &Advance, give: f32) -> Option<(Vec3, Walls)> {
        let Advance { from, wish, normal, kerb } = *advance;
        let (up, level) = (self.up, self.limits.level);
        // A deep look sees a tall edge at a walkable angle, so an edge is a floor only if it is low.
        let top = normal.dot(self.foot(from)) - self.radius + max(kerb, self.radius * (1.0 - level)) + TOUCHING;
        let is_floor =
            |touch: &Touch| touch.normal.dot(up) >= level && (!touch.on_edge() || normal.dot(touch.point) <= top);
        let (touches, planes) = (&self.scratch.touches, &mut self.scratch.planes);
        let mut base = Base::new(normal, 0.0, up);
        for floors_left in (0..3).rev() {
            planes.clear();
            for wall in touches.iter().filter(|touch| !is_floor(touch)) {
                let lean = wall.normal.dot(up);
                let outward = wall.normal - (up + base.fall) * lean;
                let (offset, length) = (wall.gap(from) + lean * base.lift + give, outward.length());
                if length > 1e-5 {
                    planes.push(Plane { normal: outward / length, offset: offset / length });
                } else if offset < 0.0 {
                    return None;
                }
            }
            let solved = planes::nearest(wish, planes)?;
            let place = from + base.at(solved, up);
            let rise = |floor: &Touch| -floor.gap(place) / floor.normal.dot(up);
            let floor = touches
                .iter()
                .filter(|touch| is_floor(touch))
                .map(|floor| (rise(floor), floor))
                .reduce(|a, b| if b.0 > a.0 { b } else { a });
            let floor = floor.filter(|floor| floor.0 > GIVE);
            let lifted = floor.map_or(place, |floor| place + up * floor.0);
            if let Some((_, floor)) = floor {
                let fits = touches.iter().all(|touch| touch.gap(lifted) >= -2.0 * give);
                if !fits || (solved != wish && floors_left > 0) {
                    base = Base::new(floor.normal, floor.gap(from), up);
                    continue;
                }
            }
            let mut walls = Walls::default();
            planes
                .iter()
                .filter(|plane| solved != wish && plane.room(solved) < GIVE)
                .for_each(|plane| walls.add(plane.normal));
            let sound = solved.length() <= wish.length() + 4.0 * give && (lifted - from).dot(up) <= 2.0 * self.radius;
            return sound.then_some((lifted, walls));
        }
        None
    }

    /// Goes up, forward and down, if what blocked the way at `blocked` has a tread within the step height.
    fn step_up(&mut self, advance: &Advance, ground: &Ground, blocked: Vec3) -> Option<Stride> {
        let Advance { from, mut wish, .. } = *advance;
        let (up, highest) = (self.up, (from + ground.point).dot(self.up) + self.limits.step);
        let opposes = |touch: &Touch| flatten(touch.normal, up).dot(wish) < -0.02 * wish.length();
        let mut best: Option<(f32, Touch)> = None;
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
        let found =
            met.filter(|_| (place - blocked).dot(wish) > STILL * wish.length()).and_then(|_| self.support(place));
        let found = found.filter(|found| (place + found.point).dot(up) <= highest + 2.0 * TOUCHING);
        if found.is_none() {
            self.trace.note(Decision::NoRoomOnStep);
        }
        found.map(|found| Stride { place, ground: Some(found), walls })
    }

    /// Follows the ground down by up to the snap distance.
    #[inline]
    fn snap(&mut self, from: Vec3, wish: Vec3) -> Option<(Vec3, Ground)> {
        let reach = self.limits.snap + 2.0 * TOUCHING;
        let (place, met) = self.cast(from, -self.up, reach);
        if met.is_none() {
            self.trace.note(Decision::NothingToSnapTo);
            return None;
        }
        if self.trace.on && place.distance(from) > TOUCHING {
            self.trace.note(Decision::Snapped);
        }
        self.support(place)
            .map(|ground| (place, ground))
            .or_else(|| self.slip(place, wish, reach - place.distance(from)))
    }

    /// A leaning wall can catch the capsule just over the floor. Slides down it, if that throws it no farther on.
    fn slip(&mut self, from: Vec3, wish: Vec3, reach: f32) -> Option<(Vec3, Ground)> {
        let place = self.glide(from, -self.up * min(reach, self.radius / 2.0));
        let aside = flatten(place - from, self.up);
        let fair = aside.dot(wish) <= TOUCHING * wish.length() && aside.length() <= max(wish.length(), GLANCE);
        self.feel(place);
        let ground = if fair { self.support(place) } else { None };
        if ground.is_none() {
            self.trace.note(Decision::TooSteep);
        }
        ground.map(|ground| (place, ground))
    }

    /// Whether gravity is too weak to bend the capsule's path round a ledge with no floor below.
    fn flies_off(&mut self, place: Vec3, ground: &Ground, wish: Vec3, pace: f32) -> bool {
        let outward =
            flatten(ground.contact - ground.normal, self.up).normalize_or_zero().dot(wish.normalize_or_zero());
        self.radius * (1.0 - ground.contact.dot(ground.normal)) > SAG
            && outward > 0.0
            && pace * outward * outward > self.radius * ground.contact.dot(self.up)
            && self.floor_under(place, ground).is_none()
    }

    /// A stride that ends on a steeper slope than it began on has gone too far along the surface. Takes that back.
    fn keep_speed(&mut self, from: Vec3, to: Vec3, ground: Ground, length_squared: f32) -> (Vec3, Ground) {
        let run = to - from;
        let excess = run.length_squared() - length_squared;
        if excess <= 0.01 * length_squared {
            return (to, ground);
        }
        let back = Base::new(ground.normal, 0.0, self.up).at(flatten(run, self.up), self.up);
        let (a, b) = (back.length_squared(), back.dot(run));
        let share = (b - (b * b - a * excess).sqrt()) / a;
        if !(share > 0.0 && share < 0.5) {
            return (to, ground);
        }
        let place = to - back * share;
        self.feel(place);
        let free = self.scratch.touches.iter().all(|touch| touch.gap(place) >= -2.0 * GIVE);
        if free { self.support(place) } else { None }.map_or((to, ground), |ground| (place, ground))
    }
}
