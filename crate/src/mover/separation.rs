//! The `separation` mover: move first, then push out of whatever that overlaps.
//!
//! It spends two rays and one overlap query a step. Nothing is swept, so a move of more than the capsule's radius
//! can pass through a wall, and a stair is just a slope that is too steep.

use glam::Vec3;
use parry3d::math::Pose;
use parry3d::query::ClosestPoints;
use parry3d::query::details::closest_points_support_map_support_map;
use parry3d::shape::{Segment, Triangle};

use super::ground::Ground;
use super::sweep::Sweep;
use super::trace::Decision;
use crate::math::{flatten, max, min};
use crate::scene::touch::Touch;

/// A floor this near, in metres, is touched.
const TOUCH: f32 = 0.01;
/// A shorter move, in metres, is GJK's rounding, which would make a standing capsule creep.
const LEAST_MOVE: f32 = 1e-4;
/// A surface whose normal leans up by less than this is a wall or a ceiling, with no slope to slide down.
const SHEER: f32 = 0.02;
/// How many pushes one separation vector is summed from. A corner takes a few.
const PUSHES: usize = 8;
/// How deep, in metres, a capsule may start in a one-way surface and still count as above it.
const ONE_WAY_DEPTH: f32 = 0.04;

/// The move that a character asks for.
pub(crate) struct Wish {
    /// Across up. On a floor its length is the distance along the surface.
    pub level: Vec3,
    /// Along up, with gravity in it: what applies if there is no floor.
    pub rise: f32,
    pub grounded: bool,
    /// How much taller the capsule would like to be.
    pub growth: Vec3,
}

pub(crate) struct Separated {
    pub place: Vec3,
    pub ground: Option<Ground>,
    /// Whether there is room to grow.
    pub headroom: bool,
}

impl Sweep<'_> {
    /// One step of the recipe. It leaves the pieces that it found in the touches.
    pub fn separate(&mut self, from: Vec3, wish: &Wish) -> Separated {
        let up = self.up;
        let threshold = if wish.grounded { max(self.limits.snap, TOUCH) } else { TOUCH };

        // 1. On a floor, turn the move into its plane. Otherwise fall, but not past the floor.
        let floor = self.floor(from, threshold + max(-wish.rise, 0.0));
        let run = match floor {
            Some(floor) if wish.grounded => along(wish.level, floor.ground.normal, up),
            Some(floor) => wish.level + up * max(wish.rise, -max(floor.gap, 0.0)),
            None => wish.level + up * wish.rise,
        };

        // 2. Ask for the separation vector at the new place.
        let headroom = self.overlap(from, from + run, threshold, wish.growth);
        let mut separation = self.separation(from + run);

        // 3. Pushed out of a slope that is too steep, it would climb. Send it as far again down the slope.
        let way = separation.normalize_or_zero();
        if way.dot(up) > SHEER && !self.walkable(way) {
            separation += flatten(-up, way).normalize_or_zero() * separation.length();
            self.trace.note(Decision::Blocked);
        }

        // 4. Add the separation, and lock onto a floor within the threshold unless rising from it.
        let mut place = from + run + separation;
        let floor = self.floor(place, threshold);
        let floor = floor.filter(|floor| wish.grounded || wish.rise <= 0.0 || run.dot(floor.ground.normal) < 0.0);
        if let Some(floor) = floor {
            place -= up * min(max(floor.gap, 0.0), self.room_below(place));
        }

        // 5. Commit the move only if it is one.
        if wish.level == Vec3::ZERO && floor.is_some() && place.distance(from) < LEAST_MOVE {
            self.trace.note(Decision::Rested);
            place = from;
        }
        self.seen.0 = from + run;
        Separated { place, ground: floor.map(|floor| floor.ground), headroom }
    }

    /// The overlap query: a plane for each piece within `reach` of the capsule, and whether `growth` would fit.
    fn overlap(&mut self, from: Vec3, place: Vec3, reach: f32, growth: Vec3) -> bool {
        let (scene, axis, radius) = (self.near.scene, self.axis, self.radius);
        let (start, half_span) = (self.origin + place.as_dvec3(), (axis + growth - self.up * reach) / 2.0);
        let half_extents = ((axis + growth).abs() + self.up.abs() * reach) / 2.0 + radius + TOUCH;
        let (touches, mut headroom) = (&mut self.scratch.touches, true);
        touches.clear();
        self.trace.queries += 1;
        scene.pieces_in(start + half_span.as_dvec3(), half_extents, self.near.mask, &mut |placed, corners, girth| {
            let corners = corners.map(|corner| corner + half_span);
            let (normal, distance, point) = gjk(axis, corners, from - place + axis / 2.0);
            let offset = distance - girth - radius - normal.dot(place);
            let point = place + point + normal * girth;
            let touch = Touch { normal, offset, point, margin: 0.0, face: normal, owner: placed.slot() };
            if placed.options.one_way {
                if normal.dot(placed.direction_to_world(Vec3::Y)) < 0.5 || touch.gap(from) < -ONE_WAY_DEPTH {
                    return;
                }
            } else if growth != Vec3::ZERO {
                headroom &= gjk(axis + growth, corners, Vec3::ZERO).1 - girth > min(distance - girth, radius) - TOUCH;
            }
            // Colliders come in an order that depends on the scene's history, which must not show in the result.
            touches.insert(touches.partition_point(|other| other.owner <= touch.owner), touch);
        });
        touches.extend_from_slice(&self.scratch.fences);
        headroom
    }

    /// The deepest overlap goes first, which spares the capsule the inner edges of a flat mesh.
    fn separation(&self, place: Vec3) -> Vec3 {
        (0..PUSHES).fold(Vec3::ZERO, |sum, _| {
            let pushes = self.scratch.touches.iter().map(|touch| (touch.gap(place + sum), touch.normal));
            let (gap, normal) = pushes.fold((-LEAST_MOVE / 2.0, Vec3::ZERO), |a, b| if b.0 < a.0 { b } else { a });
            sum - normal * gap
        })
    }

    /// How far the lock may pull the capsule down. The ray misses a ramp's foot that the capsule is already on, and
    /// pulling it into that would stop a slow walk. It is negative for a capsule that is in a floor.
    fn room_below(&self, place: Vec3) -> f32 {
        let below = self.scratch.touches.iter().filter(|touch| touch.normal.dot(self.up) > SHEER);
        below.fold(f32::INFINITY, |room, touch| {
            let drop = touch.gap(place) / touch.normal.dot(self.up);
            min(room, if self.walkable(touch.normal) { drop } else { max(drop, 0.0) })
        })
    }
}

/// A level move, tilted into a plane with its heading and its length kept.
fn along(level: Vec3, normal: Vec3, up: Vec3) -> Vec3 {
    (level * normal.dot(up) - up * normal.dot(level)).normalize_or_zero() * level.length()
}

/// The way out, the distance and the nearest point, between a triangle and the segment from the origin to `axis`.
/// A segment that is through the triangle leaves by the side that `home` is on.
fn gjk(axis: Vec3, [a, b, c]: [Vec3; 3], home: Vec3) -> (Vec3, f32, Vec3) {
    /// GJK's direction is noisy on a large triangle. Within this cosine of the face's normal, it is that normal.
    const FACING: f32 = 0.9999;
    let (segment, triangle) = (Segment::new(Vec3::ZERO, axis), Triangle::new(a, b, c));
    let face = (b - a).cross(c - a).normalize_or_zero();
    let by_face = |side: Vec3| {
        let normal = if face.dot(side) < 0.0 { -face } else { face };
        (normal, min(normal.dot(axis), 0.0) - normal.dot(a))
    };
    if let ClosestPoints::WithinMargin(mine, its) =
        closest_points_support_map_support_map(&Pose::IDENTITY, &segment, &triangle, f32::MAX)
        && let Some(normal) = (mine - its).try_normalize()
    {
        let (normal, distance) =
            if normal.dot(face).abs() > FACING { by_face(normal) } else { (normal, mine.distance(its)) };
        return (normal, distance, its);
    }
    let (normal, distance) = by_face(home - a);
    (normal, distance, -normal * distance)
}
