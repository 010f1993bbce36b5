//! Telling a stair from a wall: whether a steep contact leads up to a walkable tread.

use glam::Vec3;

use super::capsule::{CapsuleMover, RayHit, is_walkable_collider};
use super::contact_set::Contacts;
use super::tolerances::{CONTACT_GAP, SLOP};
use crate::collision::contacts::{CapsuleQuery, ContactPlane};
use crate::math::{Measure, flatten, max, min};

/// The least depth of a tread, in metres at the ordinary size: the radius of the ball that must fit on top of an edge.
const MIN_TREAD: f32 = 0.03;
/// How far past a riser, in metres at the ordinary size, its tread may begin. It allows for bevels and sloping risers.
pub(super) const LOOK_AHEAD: f32 = 0.4;
/// A steep face at an edge must be steeper than the contact, by this much in `normal · up`, to lie under the edge.
/// One that is not may go on above it.
const UNDER_EDGE: f32 = 0.01;

/// A line whose sine with a face is under this lies in its plane. The two halves of a modelled quad differ a little.
const COPLANAR: f32 = 0.03;

/// The height of the tread that a steep contact leads up to, if that is no higher than `highest`.
///
/// Where the contact is the tread's own edge, that is its height. Otherwise it takes rays.
pub(super) fn find_tread(contacts: &mut Contacts, riser: &ContactPlane, highest: f32) -> Option<f32> {
    let (up, position) = (contacts.mover.up, contacts.position);
    let height = riser.point.dot(up);
    let headroom = highest + CONTACT_GAP - height;
    if headroom < 0.0 || contacts.mover.collider(riser).is_none() {
        return None;
    }
    let may_be_tread = riser.on_edge() && is_walkable_collider(contacts.mover.world(), riser.owner);
    if may_be_tread && is_nosing(contacts, riser) {
        return Some(height);
    }
    let (mover, out) = (&mut *contacts.mover, flatten(riser.normal, up));
    if mover.planes().margin_at(riser, position) * out.norm() > headroom || goes_on_up(mover, riser, headroom) {
        return None;
    }
    let probed = probe_for_tread(mover, riser, position, headroom);
    if may_be_tread && !matches!(probed, Probed::Slope) && ball_fits_on(mover, riser.point) {
        return Some(height);
    }
    if let Probed::Tread(height) = probed { Some(height) } else { None }
}

/// What lies over and behind a steep contact.
enum Probed {
    Tread(f32),
    /// A steep face that rises from the contact itself.
    Slope,
    Nothing,
}

/// Casts forward over the riser at the greatest height allowed, and then down at what that ray passed over.
fn probe_for_tread(mover: &mut CapsuleMover, riser: &ContactPlane, position: Vec3, headroom: f32) -> Probed {
    let (up, out) = (mover.up, flatten(riser.normal, mover.up));
    let Some(inward) = (-out).unit() else { return Probed::Nothing };
    let (min_tread, look_ahead) = (MIN_TREAD * mover.limits.scale, LOOK_AHEAD * mover.limits.scale);
    let slant = max(riser.normal.dot(up), 0.0) / out.norm();
    let wanted = min(headroom * slant, look_ahead) + 2.0 * min_tread;
    let above = riser.point + up * headroom;
    let behind = (riser.point - mover.lower_sphere(position)).dot(inward);
    let is_slope = |hit: &RayHit| {
        let rise = hit.point - riser.point;
        !hit.is_floor && rise.dot(up) > min_tread && hit.normal.dot(rise).abs() < COPLANAR * rise.norm()
    };
    let blocked = mover.raycast(above - inward * behind, inward * (behind + wanted));
    let depth = blocked.map_or(wanted, |hit| (hit.point - above).dot(inward)) - min_tread;
    if depth < min_tread / 2.0 {
        return Probed::Nothing;
    }
    if blocked.as_ref().is_some_and(is_slope) {
        return Probed::Slope;
    }
    for depth in [depth, depth / 2.0] {
        match mover.raycast(above + inward * depth, -up * (headroom + CONTACT_GAP)) {
            Some(hit) if hit.is_floor => return Probed::Tread(hit.point.dot(up)),
            Some(hit) if is_slope(&hit) => return Probed::Slope,
            _ => {}
        }
    }
    Probed::Nothing
}

/// Whether a steep contact's own face, or the steep edge that it is on, goes on up by `headroom`. Then it is a wall.
fn goes_on_up(mover: &CapsuleMover, riser: &ContactPlane, headroom: f32) -> bool {
    let outline =
        mover.collider(riser).and_then(|placed| placed.outline(riser.triangle as usize, mover.to_world(riser.point)));
    let Some([a, b, c, d]) = outline else { return false };
    let (up, edges) = (mover.up, [(a, b), (b, c), (c, d), (d, a)]);
    if riser.on_edge() {
        let level = mover.limits.min_ground_dot * mover.limits.min_ground_dot;
        return edges.iter().any(|&(from, to)| {
            let edge = to - from;
            max(from.dot(up), to.dot(up)) > headroom
                && flatten(edge, up).length_squared() < level * edge.length_squared()
                && from.cross(edge).length_squared() < SLOP * SLOP * edge.length_squared()
        });
    }
    let (uphill, area) = (flatten(up, riser.normal), (b - a).cross(c - a));
    let top = uphill * (headroom / uphill.dot(up));
    edges.iter().all(|&(from, to)| (to - from).cross(top - from).dot(area) >= 0.0)
}

/// The normals of the faces that the capsule touches at an edge.
pub(super) fn faces_at_edge(contacts: &Contacts, edge: &ContactPlane) -> impl Iterator<Item = Vec3> {
    let near = MIN_TREAD * contacts.mover().limits.scale;
    contacts.iter().filter(move |plane| plane.point.distance_squared(edge.point) < near * near).map(|plane| plane.face)
}

/// Whether the faces that meet at an edge show it to be the front of a tread, which spares a query.
fn is_nosing(contacts: &Contacts, edge: &ContactPlane) -> bool {
    let mover = contacts.mover();
    let (lean, mut tread) = (edge.normal.dot(mover.up), false);
    for face in faces_at_edge(contacts, edge) {
        tread |= mover.is_walkable(face);
        if !mover.is_walkable(face) && face.dot(mover.up) > lean - UNDER_EDGE {
            return false;
        }
    }
    tread
}

/// Whether a small ball can sit on a point, with nothing steep in its way.
fn ball_fits_on(mover: &mut CapsuleMover, point: Vec3) -> bool {
    let (up, limits, radius) = (mover.up, mover.limits, MIN_TREAD * mover.limits.scale);
    let position = point + up * radius;
    let ball = CapsuleQuery { axis: Vec3::ZERO, radius, ..mover.query_at(position, 0.0) };
    mover.all_planes_of(&ball, |plane| plane.gap(position) > -SLOP || limits.is_walkable(plane.normal, up))
}
