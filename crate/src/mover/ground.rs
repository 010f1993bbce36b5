//! What counts as ground: a walkable contact, a V that holds the capsule, or the nosing of a tread.

use glam::Vec3;

use super::capsule::{CapsuleMover, is_walkable_collider};
use super::contact_set::Contacts;
use super::slide::clip_velocity;
use super::tolerances::{CONTACT_GAP, HEIGHT_ERROR};
use super::trace::Decision;
use super::tread::{faces_at_edge, find_tread};
use crate::codec::fields;
use crate::collision::contacts::ContactPlane;
use crate::math::{Measure, flatten};

/// A contact whose `normal · up` is under this carries no weight.
const MIN_BEARING: f32 = 0.005;
/// A face that leans downhill by this much less than an edge's contact does still leads on from it. It allows for
/// rounding on the seam of a flat floor.
const CREST_ROUNDING: f32 = 1e-5;
/// Two normals make a crease if their squared distance is over this: 6°. Nearer ones are facets of one slope.
const MIN_CREASE: f32 = 0.01;
/// How far out from an edge, in radii, the floor below is looked for. A narrow tread lies close to the edge, and one
/// after a gap or a sloping riser lies farther out.
const FLOOR_PROBES: [f32; 3] = [0.25, 0.6, 1.0];

/// Walkable support.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ground {
    /// The normal of the plane that a walk follows: on a nosing, the tread's.
    pub normal: Vec3,
    pub contact_normal: Vec3,
    /// What steps are measured from, relative to the capsule's position.
    pub point: Vec3,
    pub owner: u32,
    /// Whether it is an edge with no walkable face on its far side: a nosing or a ledge.
    pub on_ledge: bool,
}

fields!(Ground { normal, contact_normal, point, owner, on_ledge });

impl Ground {
    /// A flat floor at the capsule's feet, for a walk that begins on none.
    pub fn level(mover: &CapsuleMover) -> Self {
        let (normal, point) = (mover.up, mover.lower_sphere(-mover.up * mover.radius()));
        Self { normal, contact_normal: normal, point, owner: u32::MAX, on_ledge: false }
    }

    pub fn on(plane: &ContactPlane, position: Vec3, radius: f32) -> Self {
        let point = if plane.on_edge() { plane.point - position } else { -plane.normal * radius };
        Self { normal: plane.normal, contact_normal: plane.normal, point, owner: plane.owner, on_ledge: false }
    }
}

/// The ground that the capsule stands on, if any. Nearly always that is a walkable face.
#[inline]
pub(crate) fn find_ground(contacts: &mut Contacts) -> Option<Ground> {
    let mover = contacts.mover();
    let face = contacts.iter().find(|plane| !plane.on_edge() && mover.is_floor(plane)).copied();
    let Some(face) = face else { return ground_without_face(contacts) };
    let ground = Ground::on(&face, contacts.position, mover.radius());
    Some(Ground { point: mover.lower_sphere(ground.point), ..ground })
}

/// A capsule's round foot meets a stair's nosing at a steep angle, so the contact's normal alone would call every
/// stair a wall. A steep edge counts if a tread lies behind it and a floor within reach below.
fn ground_without_face(contacts: &mut Contacts) -> Option<Ground> {
    let (up, position) = (contacts.mover.up, contacts.position);
    let world = contacts.mover.world();
    let rank = |plane: &ContactPlane| (is_walkable_collider(world, plane.owner), plane.normal.dot(up));
    let bearing = contacts.features().filter(|plane| plane.normal.dot(up) > MIN_BEARING);
    let flattest = *bearing.reduce(|a, b| if rank(b) > rank(a) { b } else { a })?;
    let ground = ground_on_edge(contacts, &flattest);
    if !is_walkable_collider(world, flattest.owner) {
        // It holds the capsule only where something stops the slide down it.
        let downhill = flatten(flattest.normal, up);
        let in_a_v = contacts.features().any(|plane| plane.normal.dot(downhill) < -MIN_BEARING * MIN_BEARING);
        return if in_a_v { ground_in_crease(contacts, &ground) } else { None };
    }
    if contacts.mover.is_walkable(flattest.normal) {
        return Some(ground);
    }
    if let Some(crease) = ground_in_crease(contacts, &ground) {
        contacts.mover.trace.note(Decision::HeldByCrease);
        return Some(crease);
    }
    let floor = floor_below(contacts.mover, position, &ground)?;
    find_tread(contacts, &flattest, floor + contacts.mover.limits.vertical_reach())?;
    contacts.mover.trace.note(Decision::HeldByNosing);
    let normal = if contacts.mover.is_walkable(ground.normal) { ground.normal } else { up };
    Some(Ground { normal, on_ledge: true, ..ground })
}

/// Tells a crest, where walkable ground goes on downhill of an edge, from a ledge.
fn ground_on_edge(contacts: &Contacts, edge: &ContactPlane) -> Ground {
    let (mover, position) = (contacts.mover(), contacts.position);
    let ground = Ground { point: edge.point - position, ..Ground::on(edge, position, mover.radius()) };
    let downhill = flatten(edge.normal, mover.up);
    let faces = || faces_at_edge(contacts, edge).filter(|&face| mover.is_walkable(face));
    if mover.aligns(edge) || faces().any(|face| (face - edge.normal).dot(downhill) >= -CREST_ROUNDING) {
        return ground;
    }
    let tread = faces().reduce(|a, b| if b.dot(mover.up) > a.dot(mover.up) { b } else { a });
    Ground { normal: tread.unwrap_or(mover.up), on_ledge: true, ..ground }
}

/// Steep contacts hold the capsule if it can only slide along a fold that is itself walkable.
fn ground_in_crease(contacts: &mut Contacts, ground: &Ground) -> Option<Ground> {
    contacts.iter().find(|plane| plane.normal.distance_squared(ground.contact_normal) > MIN_CREASE)?;
    let mover = &mut *contacts.mover;
    let slide = clip_velocity(mover, contacts.position, -mover.up, |_| 0.0);
    let normal = (mover.up + slide).unit().filter(|&normal| mover.is_walkable(normal))?;
    Some(Ground { normal, point: mover.lower_sphere(-normal * mover.radius()), on_ledge: false, ..*ground })
}

/// The height of walkable floor within step or snap reach under a capsule that rests on an edge.
pub(crate) fn floor_below(mover: &mut CapsuleMover, position: Vec3, ground: &Ground) -> Option<f32> {
    let (up, edge) = (mover.up, position + ground.point);
    let reach = mover.limits.vertical_reach() + HEIGHT_ERROR;
    let out = flatten(ground.contact_normal, up).unit_or_zero() * mover.radius();
    FLOOR_PROBES.into_iter().find_map(|share| {
        let hit = mover.raycast(edge + out * share + up * CONTACT_GAP, -up * reach)?;
        hit.is_floor.then(|| hit.point.dot(up))
    })
}
