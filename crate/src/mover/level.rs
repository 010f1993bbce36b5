//! Level moves, solved as seen from above: floors lift the capsule, and everything else is an upright wall.

use glam::Vec3;

use super::planes::{self, Plane};
use super::slide::LOOKS;
use super::sweep::{GIVE, GLANCE, Sweep, TOUCHING};
use crate::collision::contacts::ContactPlane;
use crate::math::{Measure, flatten, max};

/// A blocked move shorter than this, in metres, is rounding, and would creep or shiver.
pub(super) const STILL: f32 = 3e-5;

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

/// The plane that a level move follows, as the height over its start.
#[derive(Clone, Copy)]
pub(super) struct Base {
    /// The height lost for each metre along a level vector.
    fall: Vec3,
    lift: f32,
}

impl Base {
    #[inline]
    pub fn new(normal: Vec3, gap: f32, up: Vec3) -> Self {
        let inverse = 1.0 / max(normal.dot(up), 1e-3);
        Self { fall: normal * inverse - up, lift: -gap * inverse }
    }

    #[inline]
    pub fn at(&self, level: Vec3, up: Vec3) -> Vec3 {
        level + up * (self.lift - self.fall.dot(level))
    }
}

/// Shortens a level move so that the way along a slope is as long as the move was.
#[inline(always)]
pub(super) fn foreshorten(wish: Vec3, normal: Vec3, up: Vec3) -> Vec3 {
    let (climb, length_squared) = (normal.dot(wish), wish.length_squared());
    if climb == 0.0 {
        return wish;
    }
    let climb = climb / normal.dot(up);
    wish * (length_squared / (length_squared + climb * climb)).sqrt()
}

/// One level move, of at most a stride.
#[derive(Clone, Copy)]
pub(super) struct Advance {
    pub from: Vec3,
    pub wish: Vec3,
    /// The normal of the ground that it starts on.
    pub normal: Vec3,
    /// The highest edge over that ground that counts as floor.
    pub kerb: f32,
}

impl Sweep<'_> {
    /// A level move through the air. Walkable ground in the way lifts the capsule, and all else is an upright wall.
    pub fn drift(&mut self, from: Vec3, run: Vec3) -> (Vec3, Walls) {
        let (mut place, mut walls) = (from, Walls::default());
        let strides = if run == Vec3::ZERO { 0 } else { self.strides(run.norm()) };
        for _ in 0..strides {
            let (before, wish) = (place, run / strides as f32);
            (place, walls) =
                self.advance(&Advance { from: place, wish, normal: self.up, kerb: 0.0 }, wish.norm() + GLANCE);
            if place == before {
                break;
            }
        }
        (place, walls)
    }

    /// The free place nearest to the wish, seen from above, that is on or over the floor.
    #[inline]
    pub(super) fn advance(&mut self, advance: &Advance, reach: f32) -> (Vec3, Walls) {
        let target = advance.from + Base::new(advance.normal, 0.0, self.up).at(advance.wish, self.up);
        if self.seen.0 != target || self.seen.1 < 0.0 {
            self.look(target, reach);
        }
        if self.scratch.touches.iter().all(|touch| touch.gap(target) >= -GIVE) {
            return (target, Walls::default());
        }
        self.advance_round_obstacles(advance)
    }

    fn advance_round_obstacles(&mut self, advance: &Advance) -> (Vec3, Walls) {
        let from = advance.from;
        let mut best = (from, Walls { normals: [-advance.wish.unit_or_zero(), Vec3::ZERO] });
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
            self.look(next, flatten(from + advance.wish - next, self.up).norm() + GLANCE);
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
        let is_floor = |touch: &ContactPlane| {
            touch.normal.dot(up) >= level && (!touch.on_edge() || normal.dot(touch.point) <= top)
        };
        let (touches, planes) = (&self.scratch.touches, &mut self.scratch.planes);
        let mut base = Base::new(normal, 0.0, up);
        for floors_left in (0..3).rev() {
            planes.clear();
            for wall in touches.iter().filter(|touch| !is_floor(touch)) {
                let lean = wall.normal.dot(up);
                let outward = wall.normal - (up + base.fall) * lean;
                let (offset, length) = (wall.gap(from) + lean * base.lift + give, outward.norm());
                if length > 1e-5 {
                    planes.push(Plane { normal: outward / length, offset: offset / length });
                } else if offset < 0.0 {
                    return None;
                }
            }
            let solved = planes::nearest(wish, planes)?;
            let place = from + base.at(solved, up);
            let rise = |floor: &ContactPlane| -floor.gap(place) / floor.normal.dot(up);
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
            let sound = solved.norm() <= wish.norm() + 4.0 * give && (lifted - from).dot(up) <= 2.0 * self.radius;
            return sound.then_some((lifted, walls));
        }
        None
    }
}
