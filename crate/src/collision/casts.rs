//! Rays and cast shapes, for the game, the camera and the feet. None of this allocates.

use std::cell::Cell;

use glam::{DVec3, Quat, Vec3};
use parry3d::query::ClosestPoints;
use parry3d::query::details::closest_points_support_map_support_map;
use parry3d::query::gjk::{VoronoiSimplex, directional_distance};
use parry3d::shape::{Capsule, SupportMap, Triangle};

use super::collider::PlacedCollider;
use super::contacts::CapsuleQuery;
use super::overlaps::corners;
use super::query::{Hit, Ray};
use super::scene::{Region, Scene};
use super::store::CollisionWorld;
use crate::geometry::kernel::Packet;
use crate::geometry::lanes::{Segment, each_lane};
use crate::geometry::mesh::Mesh;
use crate::geometry::round;
use crate::geometry::shape::Form;
use crate::geometry::swept_box::SweptBox;

/// A cast has arrived when it is this near, in metres.
const ARRIVED: f32 = 2e-5;
/// Conservative advancement converges in a few rounds; only a grazing cast uses all of these.
const ROUNDS: usize = 24;
/// A slower approach than this, in metres a metre, is a cast that runs along a surface.
const PARALLEL: f32 = 1e-5;
/// A triangle at right angles to the ground counts as this much farther, in metres, so a tread wins over its riser.
const UPRIGHT_HANDICAP: f32 = 2e-3;

/// The first of some packets, or the round shape, that a segment passes through: the share of its run, the normal,
/// and the lane of the packet.
pub(super) fn intersect_segment(
    placed: &PlacedCollider,
    start: DVec3,
    run: Vec3,
    segment: &Segment,
    packets: impl Iterator<Item = usize>,
) -> Option<(f32, Vec3, usize)> {
    let (share, normal, lane) = match *placed.shape.form {
        Form::Mesh(ref mesh) => {
            let mut first: Option<(f32, Vec3, usize)> = None;
            for packet in packets.map(|index| &mesh.packets[index]) {
                let (lanes, shares) = packet.pierced(segment);
                for lane in each_lane(lanes) {
                    let share = shares.as_array()[lane];
                    if first.is_none_or(|(best, ..)| share < best) {
                        first = Some((share, packet.normal.lane(lane), lane));
                    }
                }
            }
            first?
        }
        Form::Round { half_height, radius } => {
            let (origin, run) = (placed.point_to_shape(start).as_vec3(), placed.vector_to_shape(run));
            let share = round::cast_ray(origin, run, half_height, radius).filter(|&share| share <= 1.0)?;
            let point = origin + run * share;
            (share, (point - Vec3::Y * point.y.max(-half_height).min(half_height)).normalize_or(Vec3::Y), 0)
        }
    };
    let normal = placed.direction_to_world(normal);
    Some((share, if normal.dot(run) > 0.0 { -normal } else { normal }, lane))
}

/// The distance, point (from the ray's origin), normal and face normal of a hit.
type Found = (f32, Vec3, Vec3, Vec3);

/// A hit on a packet or a round shape, and its lane.
type LaneHit = (Found, usize);

#[inline(never)]
fn first_lane(lanes: u32, test: &dyn Fn(usize) -> Option<Found>) -> Option<LaneHit> {
    each_lane(lanes).filter_map(|lane| Some((test(lane)?, lane))).reduce(|a, b| if b.0.0 < a.0.0 { b } else { a })
}

/// Advances a capsule to a convex primitive, given the gap, point, normal and face at any distance along the way.
fn advance(direction: Vec3, limit: f32, measure: impl Fn(f32) -> Found) -> Option<Found> {
    let mut distance = 0.0;
    for round in 0..=ROUNDS {
        let (gap, point, normal, face) = measure(distance);
        let approach = -normal.dot(direction);
        if approach < PARALLEL {
            return None;
        }
        if gap <= ARRIVED + distance * f32::EPSILON || round == ROUNDS {
            return Some((distance, point, normal, face));
        }
        distance += gap / approach;
        if distance > limit {
            return None;
        }
    }
    None
}

/// The distance, point, normal and face normal between a segment and one triangle of a packet.
#[inline(never)]
fn measure(packet: &Packet, lane: usize, segment: &Segment) -> Found {
    let faces = packet.faces(segment, 15);
    let face = faces.as_ref().map_or(Vec3::ZERO, |faces| faces.normal.lane(lane));
    if let Some(faces) = faces.filter(|faces| faces.inside >> lane & 1 == 1) {
        return (faces.distance.as_array()[lane], faces.point.lane(lane), face, face);
    }
    let edges = packet.edges(segment);
    let normal = edges.offset.lane(lane).normalize_or(face);
    let face = if face == Vec3::ZERO {
        normal
    } else if face.dot(normal) < 0.0 {
        -face
    } else {
        face
    };
    (edges.distance.as_array()[lane], edges.point.lane(lane), normal, face)
}

/// Casts a capsule that is centred on the ray at one packet of a collider, or at its round shape.
fn cast_capsule_at(placed: &PlacedCollider, packet: usize, ray: &Ray, half_axis: Vec3, radius: f32) -> Option<LaneHit> {
    let query = |distance: f32| CapsuleQuery {
        origin: ray.origin,
        position: ray.direction * distance - half_axis,
        axis: half_axis * 2.0,
        radius,
        reach: f32::INFINITY,
    };
    let Form::Mesh(mesh) = &*placed.shape.form else {
        let found = advance(ray.direction, ray.max_distance, |distance| {
            let query = query(distance);
            let plane = query.round_contact(placed);
            plane.map_or(Found::default(), |plane| (plane.gap(query.position), plane.point, plane.normal, plane.face))
        });
        return Some((found?, 0));
    };
    let to_lane = |lane: usize| {
        advance(ray.direction, ray.max_distance, |distance| {
            let query = query(distance);
            let (apart, point, normal, face) = measure(&mesh.packets[packet], lane, &query.segment(placed));
            let [point, normal, face] = [point, normal, face].map(|vector| placed.direction_to_world(vector));
            (apart * placed.scale - radius, query.position + point * placed.scale, normal, face)
        })
    };
    first_lane(mesh.lanes(packet), &to_lane)
}

/// Offers each of a collider's packets near the path of a ball, or its round shape. The path ends at `limit`.
#[inline(never)]
fn each_packet_along(placed: &PlacedCollider, ray: &Ray, radius: f32, limit: &Cell<f32>, offer: &mut dyn FnMut(usize)) {
    let Form::Mesh(mesh) = &*placed.shape.form else { return offer(0) };
    let (origin, direction) = (placed.point_to_shape(ray.origin), placed.vector_to_shape(ray.direction));
    let path = SweptBox::new(origin, direction, Vec3::splat(radius / placed.scale));
    mesh.tree.packets(|node| path.meets(node, limit.get()), offer);
}

impl PlacedCollider {
    /// Whether a capsule that is centred on a ray meets its surface on the way.
    pub fn is_crossed(&self, ray: &Ray, half_axis: Vec3, radius: f32) -> bool {
        let mut crossed = false;
        each_packet_along(self, ray, radius + half_axis.length(), &Cell::new(ray.max_distance), &mut |packet| {
            crossed = crossed || cast_capsule_at(self, packet, ray, half_axis, radius).is_some();
        });
        crossed
    }

    /// The user's number for the triangle nearest to a point of the ground, within `reach` of it.
    pub fn triangle_at(&self, point: DVec3, ground_normal: Vec3, reach: f32) -> Option<u32> {
        let Form::Mesh(mesh) = &*self.shape.form else { return None };
        mesh.number(0)?;
        let (segment, mut best) = (self.segment(point, Vec3::ZERO, reach), (reach, None));
        each_packet_along(self, &Ray::new(point, ground_normal, 0.0), reach, &Cell::new(0.0), &mut |index| {
            let packet = &mesh.packets[index];
            for lane in each_lane(mesh.lanes(index)).filter(|&lane| packet.normal.lane(lane) != Vec3::ZERO) {
                let tilt = 1.0 - self.direction_to_world(packet.normal.lane(lane)).dot(ground_normal).abs();
                let distance = measure(packet, lane, &segment).0 * self.scale + UPRIGHT_HANDICAP * tilt;
                if distance < best.0 {
                    best = (distance, mesh.number(4 * index + lane));
                }
            }
        });
        best.1
    }
}

/// A convex mesh, turned, as parry3d sees it.
#[derive(Clone, Copy)]
pub(crate) struct Hull<'a>(pub &'a Mesh, pub Quat);

impl Hull<'_> {
    /// The radius of a ball round its origin that holds it.
    pub fn size(&self) -> f32 {
        let (low, high) = self.0.tree.bounds;
        low.abs().max(high.abs()).length()
    }
}

impl SupportMap for Hull<'_> {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        let direction = self.1.conjugate() * direction;
        let farthest =
            self.0.triangles().flatten().reduce(|a, b| if b.dot(direction) > a.dot(direction) { b } else { a });
        self.1 * farthest.unwrap_or_default()
    }
}

/// Offers `test` each packet (or round shape) near the path of a ball.
#[inline(never)]
fn cast(
    scene: &dyn Scene,
    ray: &Ray,
    radius: f32,
    test: &dyn Fn(&PlacedCollider, usize) -> Option<LaneHit>,
) -> Option<Hit> {
    let (mut best, mut rank): (Option<Hit>, _) = (None, 0);
    let limit = Cell::new(ray.max_distance);
    let path = SweptBox::new(ray.origin, ray.direction, Vec3::splat(radius));
    scene.visit(ray.mask, &Region::Path(&path, &limit), &mut |placed| {
        each_packet_along(placed, ray, radius, &limit, &mut |packet| {
            let Some(((distance, point, normal, surface_normal), lane)) = test(placed, packet) else { return };
            // The lower rank wins a tie, since the order of visits depends on the collision world's history.
            if best.is_none_or(|best| (distance, placed.rank()) < (best.distance, rank)) {
                rank = placed.rank();
                let (point, triangle) =
                    (ray.origin + point.as_dvec3(), placed.shape.triangle_number(4 * packet + lane));
                best = Some(Hit { distance, point, normal, surface_normal, collider: placed.id, triangle });
                limit.set(distance);
            }
        });
    });
    best
}

pub(super) fn cast_ray(scene: &dyn Scene, ray: &Ray) -> Option<Hit> {
    let run = ray.direction * ray.max_distance;
    cast(scene, ray, 0.0, &|placed, packet| {
        let segment = placed.segment(ray.origin, run, 0.0);
        let (share, normal, lane) = intersect_segment(placed, ray.origin, run, &segment, [packet].into_iter())?;
        Some(((share * ray.max_distance, run * share, normal, normal), lane))
    })
}

pub(super) fn cast_capsule(scene: &dyn Scene, ray: &Ray, half_axis: Vec3, radius: f32) -> Option<Hit> {
    cast(scene, ray, radius + half_axis.length(), &|placed, packet| {
        cast_capsule_at(placed, packet, ray, half_axis, radius)
    })
}

/// Casts the convex hull of a mesh, by parry3d's GJK. `core` is the hull less a little, which overlaps nothing.
pub(super) fn cast_hull(scene: &dyn Scene, ray: &Ray, hull: &Hull, core: &dyn SupportMap) -> Option<Hit> {
    /// GJK gives no normal for a hull that starts this near, in metres. The core's nearest point does.
    const TOUCHING: f32 = 1e-4;
    /// That normal is only good to this, in radians.
    const SLIDING: f32 = 2e-3;
    let to = |other: &dyn SupportMap, face: Option<Vec3>| {
        let (origin, simplex) = (&parry3d::math::Pose::IDENTITY, &mut VoronoiSimplex::new());
        let (distance, mut normal, mut point, _) =
            directional_distance(origin, other, hull as &dyn SupportMap, ray.direction, simplex)?;
        if distance < TOUCHING {
            let nearest = closest_points_support_map_support_map(origin, other, core, f32::MAX);
            let ClosestPoints::WithinMargin(on_other, on_core) = nearest else { return None };
            let away = (on_core - on_other).try_normalize();
            (point, normal) = (on_other, away.filter(|away| away.dot(ray.direction) < -SLIDING)?);
        }
        let face = face.map_or(normal, |face| if face.dot(normal) < 0.0 { -face } else { face });
        (distance <= ray.max_distance).then_some((distance, point, normal, face))
    };
    cast(scene, ray, hull.size(), &|placed, packet| {
        let Form::Mesh(mesh) = &*placed.shape.form else {
            let (start, run, radius) = placed.round(ray.origin)?;
            return Some((to(&Capsule::new(start, start + run, radius), None)?, 0));
        };
        first_lane(mesh.lanes(packet), &|lane| {
            let [a, b, c] = corners(placed, &mesh.packets[packet], lane, &placed.segment(ray.origin, Vec3::ZERO, 0.0));
            to(&Triangle::new(a, b, c), (b - a).cross(c - a).try_normalize())
        })
    })
}

impl CollisionWorld {
    pub fn cast_ray(&self, ray: &Ray) -> Option<Hit> {
        cast_ray(self, ray)
    }

    /// Casts a capsule that is centred on the ray. One that starts in an overlap hits at once, unless it is leaving.
    pub fn cast_capsule(&self, ray: &Ray, half_axis: Vec3, radius: f32) -> Option<Hit> {
        cast_capsule(self, ray, half_axis, radius)
    }
}
