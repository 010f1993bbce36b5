//! The `separation` mover: move first, then push out of whatever that overlaps.
//!
//! It spends two rays and one overlap query a step. Nothing is swept, so a move of more than the capsule's radius
//! can pass through a wall, and a stair is just a slope that is too steep.

use glam::Vec3;
use parry3d::math::Pose;
use parry3d::query::ClosestPoints;
use parry3d::query::details::closest_points_support_map_support_map;
use parry3d::shape::{Segment, Triangle};

use super::capsule::CapsuleMover;
use super::floor_ray::{Floor, find_floor};
use super::ground::Ground;
use super::trace::Decision;
use crate::collision::collider::{ONE_WAY_CONTACT, ONE_WAY_DEPTH};
use crate::collision::contacts::ContactPlane;
use crate::math::{along, flatten, max, min};

/// A floor this near, in metres, is touched.
const FLOOR_GAP: f32 = 0.01;
/// A shorter move, in metres, is GJK's rounding, which would make a standing capsule creep.
const GJK_NOISE: f32 = 1e-4;
/// A surface whose normal leans up by less than this is a wall or a ceiling, with no slope to slide down.
const SHEER: f32 = 0.02;
/// Keeps the way back to a slope's foot finite where the slope and the floor are parallel.
const MIN_SINE: f32 = 1e-3;
/// How many pushes one separation vector is summed from. A sharp corner takes many.
const PUSHES: usize = 24;
/// How many pieces can push at once.
const PUSHERS: usize = 4;

/// The move that is asked for.
pub(crate) struct Wish {
    /// Across up. On a floor its length is the distance along the surface.
    pub horizontal: Vec3,
    /// Along up, with gravity in it: what applies if there is no floor.
    pub rise: f32,
    pub grounded: bool,
    /// How much taller the capsule would like to be.
    pub growth: Vec3,
}

pub(crate) struct Separated {
    pub position: Vec3,
    pub ground: Option<Ground>,
    /// The normals of the pieces that pushed the capsule out, and zeros.
    pub pushers: [Vec3; PUSHERS],
    /// Whether there is room to grow.
    pub headroom: bool,
}

/// One step of the recipe. It leaves the pieces that it found as the mover's planes.
pub(crate) fn separate(mover: &mut CapsuleMover, from: Vec3, wish: &Wish) -> Separated {
    let up = mover.up;
    let threshold = if wish.grounded { max(mover.limits.snap_distance, FLOOR_GAP) } else { FLOOR_GAP };

    // 1. On a floor, turn the move into its plane. Otherwise fall, but not past the floor.
    let floor = find_floor(mover, from, threshold + max(-wish.rise, 0.0));
    let run = match floor {
        Some(floor) if wish.grounded => along(wish.horizontal, floor.ground.normal, up),
        Some(Floor { gap, ground }) => {
            let gap = gap + wish.horizontal.dot(ground.normal) / ground.normal.dot(up);
            wish.horizontal + up * max(wish.rise, -max(gap, 0.0))
        }
        None => wish.horizontal + up * wish.rise,
    };

    // 2. Ask for the separation vector at the new position.
    let headroom = collect_overlaps(mover, from, from + run, threshold, wish.growth);
    let (mut separation, pushers) = separation_vector(mover.planes().all, from + run);

    // 3. Pushed out of a slope that is too steep, it would climb. Send it as far again down the slope,
    // or back to the foot, which is farther if the floor meets the slope at under 45 degrees.
    let way = separation.normalize_or_zero();
    if way.dot(up) > SHEER && !mover.is_walkable(way) {
        let under = floor.filter(|_| wish.grounded).map_or(Vec3::ZERO, |floor| floor.ground.normal);
        let to_foot = min(separation.dot(under) / max(way.cross(under).length(), MIN_SINE), run.length());
        separation += flatten(-up, way).normalize_or_zero() * max(separation.length(), to_foot);
        separation += separation_vector(mover.planes().all, from + run + separation).0;
        mover.trace.note(Decision::Blocked);
    }

    // 4. Add the separation, and lock onto a floor within the threshold unless rising from it.
    let mut position = from + run + separation;
    let floor = find_floor(mover, position, threshold);
    let floor = floor.filter(|floor| wish.grounded || wish.rise <= 0.0 || run.dot(floor.ground.normal) < 0.0);
    if floor.is_some() {
        position -= up * min(room_below(mover, position), threshold);
    }

    // 5. Commit the move only if it is one.
    if wish.horizontal == Vec3::ZERO && floor.is_some() && position.distance(from) < GJK_NOISE {
        mover.trace.note(Decision::Rested);
        position = from;
    }
    Separated { position, ground: floor.map(|floor| floor.ground), pushers, headroom }
}

/// The overlap query: a plane for each piece within `reach` of the capsule, and whether `growth` would fit.
fn collect_overlaps(mover: &mut CapsuleMover, from: Vec3, position: Vec3, reach: f32, growth: Vec3) -> bool {
    let (collision, axis, radius) = (mover.world(), mover.axis(), mover.radius());
    let (start, half_span) = (mover.to_world(position), (axis + growth - mover.up * reach) / 2.0);
    let half_extents = ((axis + growth).abs() + mover.up.abs() * reach) / 2.0 + radius + FLOOR_GAP;
    let (mask, mut headroom) = (mover.candidates.mask, true);
    let depth = ONE_WAY_DEPTH * mover.limits.scale;
    mover.trace.count_queries(1);
    mover.replace_planes(position, |planes| {
        collision.pieces_in(start + half_span.as_dvec3(), half_extents, mask, &mut |placed, corners, girth| {
            let corners = corners.map(|corner| corner + half_span);
            let (normal, distance, point) = gjk(axis, corners, from - position + axis / 2.0);
            let offset = distance - girth - radius - normal.dot(position);
            let point = position + point + normal * girth;
            let plane =
                ContactPlane { normal, offset, point, margin: 0.0, face: normal, owner: placed.slot(), triangle: 0 };
            if placed.options.one_way {
                if normal.dot(placed.direction_to_world(Vec3::Y)) < ONE_WAY_CONTACT
                    || plane.gap(from) < -depth
                    || (girth == 0.0 && !placed.is_top_surface(start + (corners.iter().sum::<Vec3>() / 3.0).as_dvec3()))
                {
                    return;
                }
            } else if growth != Vec3::ZERO {
                headroom &=
                    gjk(axis + growth, corners, Vec3::ZERO).1 - girth > min(distance - girth, radius) - FLOOR_GAP;
            }
            // Colliders come in an order that depends on the world's history, which must not show in the result.
            planes.insert(planes.partition_point(|other| collision.rank_at(other.owner) <= placed.rank()), plane);
        })
    });
    headroom
}

/// The shortest way out of every piece, and the normals of those that push. The deepest overlap goes first, which
/// spares the capsule the inner edges of a flat mesh. A push that a later one made needless is taken back, or
/// the capsule would shake in a corner.
fn separation_vector(planes: &[ContactPlane], position: Vec3) -> (Vec3, [Vec3; PUSHERS]) {
    let (mut sum, mut pushes) = (Vec3::ZERO, [(usize::MAX, 0.0); PUSHERS]);
    for _ in 0..PUSHES {
        let mut worst = (GJK_NOISE / 2.0, None);
        for (index, plane) in planes.iter().enumerate() {
            let so_far = pushes.iter().find(|push| push.0 == index).map_or(0.0, |push| push.1);
            let change = max(-plane.gap(position + sum), -so_far);
            if change.abs() > f32::abs(worst.0) {
                worst = (change, Some(index));
            }
        }
        let (change, Some(index)) = worst else { break };
        sum += planes[index].normal * change;
        let entry = pushes.iter().position(|push| push.0 == index);
        if let Some(entry) = entry.or_else(|| pushes.iter().position(|push| push.1 <= 0.0)) {
            pushes[entry] = (index, pushes[entry].1 + change);
        }
    }
    (sum, pushes.map(|(index, length)| if length > 0.0 { planes[index].normal } else { Vec3::ZERO }))
}

/// How far the lock pulls the capsule down. The ray misses a ramp's foot that the capsule is already on, and
/// pulling it into that would stop a slow walk.
fn room_below(mover: &CapsuleMover, position: Vec3) -> f32 {
    let below = mover.planes().all.iter().filter(|plane| plane.normal.dot(mover.up) > SHEER);
    below.fold(f32::INFINITY, |room, plane| min(room, max(plane.gap(position), 0.0) / plane.normal.dot(mover.up)))
}

/// The way out, the distance and the nearest point, between a triangle and the segment from the origin to `axis`.
/// A segment that is through the triangle leaves by the side that `home` is on.
fn gjk(axis: Vec3, [a, b, c]: [Vec3; 3], home: Vec3) -> (Vec3, f32, Vec3) {
    /// GJK is noisy on a large triangle. Within this cosine, or this many metres, of the face's plane, it means that.
    const FACING: f32 = 0.9999;
    const FLUSH: f32 = 2e-4;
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
        let (plane, distance) = (by_face(normal), mine.distance(its));
        let on_face = normal.dot(plane.0) > FACING || plane.1 > distance - FLUSH;
        let (normal, distance) = if on_face { plane } else { (normal, distance) };
        return (normal, distance, its);
    }
    let (normal, distance) = by_face(home - a);
    (normal, distance, -normal * distance)
}
