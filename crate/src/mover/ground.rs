//! What counts as ground: a walkable contact, a V that holds the capsule, or the nosing of a tread.

use glam::Vec3;

use super::sweep::{GIVE, Sweep, TOUCHING};
use super::trace::Decision;
use crate::codec::fields;
use crate::collision::contacts::{CapsuleQuery, ContactPlane};
use crate::math::{Measure, flatten, max, min};

/// The least depth of a tread, in metres: the radius of the ball that must fit on top of an edge.
const TREAD: f32 = 0.03;
/// How far past a riser, in metres, its tread may begin. It allows for bevels and sloping risers.
pub(super) const LOOK_AHEAD: f32 = 0.4;
/// A contact whose normal leans up by less than this carries no weight.
const BEARING: f32 = 0.005;

/// Walkable support.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ground {
    /// The normal of the plane that a walk follows: on a nosing, the tread's.
    pub normal: Vec3,
    /// The normal of the contact.
    pub contact: Vec3,
    /// What steps are measured from, relative to the capsule's place.
    pub point: Vec3,
    pub owner: u32,
    /// Whether it is an edge with no walkable face on its far side: a nosing or a ledge.
    pub brink: bool,
}

fields!(Ground { normal, contact, point, owner, brink });

impl Ground {
    pub fn on(touch: &ContactPlane, place: Vec3, radius: f32) -> Self {
        let point = if touch.on_edge() { touch.point - place } else { -touch.normal * radius };
        Self { normal: touch.normal, contact: touch.normal, point, owner: touch.owner, brink: false }
    }
}

impl Sweep<'_> {
    /// The ground under a capsule at `place`, by the touches at hand.
    #[inline]
    pub fn support(&mut self, place: Vec3) -> Option<Ground> {
        let face = self.touching(place).find(|touch| !touch.on_edge() && self.walkable(touch.normal));
        match face {
            Some(face) => {
                let ground = Ground::on(face, place, self.radius);
                Some(Ground { point: self.foot(ground.point), ..ground })
            }
            None => self.support_without_face(place),
        }
    }

    fn support_without_face(&mut self, place: Vec3) -> Option<Ground> {
        let up = self.up;
        let bearing = self.touching(place).filter(|touch| touch.normal.dot(up) > BEARING && !self.covered(touch));
        let flattest = *bearing.reduce(|a, b| if b.normal.dot(up) > a.normal.dot(up) { b } else { a })?;
        let ground = self.describe(&flattest, place);
        if self.walkable(flattest.normal) {
            return Some(ground);
        }
        if let Some(crease) = self.crease(&ground, place) {
            self.trace.note(Decision::HeldByCrease);
            return Some(crease);
        }
        let floor = self.floor_under(place, &ground)?;
        self.tread(&flattest, place, floor + max(self.limits.step, self.limits.snap))?;
        self.trace.note(Decision::HeldByNosing);
        Some(Ground { normal: if self.walkable(ground.normal) { ground.normal } else { up }, brink: true, ..ground })
    }

    /// Tells a crest, where walkable ground goes on downhill of an edge, from a brink.
    fn describe(&self, edge: &ContactPlane, place: Vec3) -> Ground {
        let ground = Ground { point: edge.point - place, ..Ground::on(edge, place, self.radius) };
        let downhill = flatten(edge.normal, self.up);
        let shares_edge = |touch: &&ContactPlane| {
            touch.point.distance_squared(edge.point) < TREAD * TREAD && self.walkable(touch.face)
        };
        let faces = || self.touching(place).filter(shares_edge).map(|touch| touch.face);
        if self.aligns(edge) || faces().any(|face| (face - edge.normal).dot(downhill) >= -1e-5) {
            return ground;
        }
        let tread = faces().reduce(|a, b| if b.dot(self.up) > a.dot(self.up) { b } else { a });
        Ground { normal: tread.unwrap_or(self.up), brink: true, ..ground }
    }

    /// Steep contacts hold the capsule if it can only slide along a fold that is itself walkable.
    fn crease(&mut self, ground: &Ground, place: Vec3) -> Option<Ground> {
        self.touching(place).find(|touch| touch.normal.distance_squared(ground.contact) > 0.01)?;
        let slide = self.deflect(place, -self.up);
        let normal = (self.up + slide).unit().filter(|&normal| self.walkable(normal))?;
        Some(Ground { normal, point: self.foot(-normal * self.radius), brink: false, ..*ground })
    }

    /// The height of walkable floor within step or snap reach under a capsule that rests on an edge.
    pub fn floor_under(&mut self, place: Vec3, ground: &Ground) -> Option<f32> {
        let (up, edge) = (self.up, place + ground.point);
        let reach = max(self.limits.step, self.limits.snap) + 2.0 * TOUCHING;
        // A narrow tread lies close to the edge, and one after a gap or a sloping riser lies farther out.
        let out = flatten(ground.contact, up).unit_or_zero() * self.radius;
        [out * 0.25, out * 0.6, out].into_iter().find_map(|out| {
            let (point, normal) = self.ray(edge + out + up * TOUCHING, -up * reach)?;
            self.walkable(normal).then(|| point.dot(up))
        })
    }

    /// The height of the tread that a steep contact leads up to, if that is no higher than `highest`.
    pub(super) fn tread(&mut self, riser: &ContactPlane, place: Vec3, highest: f32) -> Option<f32> {
        let (up, height) = (self.up, riser.point.dot(self.up));
        let headroom = highest + TOUCHING - height;
        if headroom < 0.0 || self.collider(riser).is_none() {
            return None;
        }
        if riser.on_edge() && (self.is_nosing(riser, place) || self.is_top(riser.point)) {
            return Some(height);
        }

        // Look over the riser at the greatest height allowed, and then down at what that passed over.
        let out = flatten(riser.normal, up);
        let inward = -out.unit()?;
        if (riser.margin - place.apart(self.seen.0)) * out.norm() > headroom {
            // The riser's own face goes on past that height.
            return None;
        }
        let slant = max(riser.normal.dot(up), 0.0) / out.norm();
        let wanted = min(headroom * slant, LOOK_AHEAD) + 2.0 * TREAD;
        let above = riser.point + up * headroom;
        let behind = (riser.point - self.foot(place)).dot(inward);
        let blocked = self.ray(above - inward * behind, inward * (behind + wanted));
        let depth = blocked.map_or(wanted, |(point, _)| (point - above).dot(inward)) - TREAD;
        if depth < TREAD / 2.0 {
            return None;
        }
        [depth, depth / 2.0].into_iter().find_map(|depth| {
            let (point, normal) = self.ray(above + inward * depth, -up * (headroom + TOUCHING))?;
            self.walkable(normal).then(|| point.dot(up))
        })
    }

    /// Whether the faces that meet at an edge show it to be the front of a tread, which spares a look.
    fn is_nosing(&self, edge: &ContactPlane, place: Vec3) -> bool {
        let (lean, mut tread) = (edge.normal.dot(self.up), false);
        for touch in self.touching(place).filter(|touch| touch.point.distance_squared(edge.point) < TREAD * TREAD) {
            tread |= self.walkable(touch.face);
            if !self.walkable(touch.face) && touch.face.dot(self.up) > lean - 0.01 {
                return false;
            }
        }
        tread
    }

    /// Whether a small ball can sit on a point, with nothing steep in its way.
    fn is_top(&mut self, point: Vec3) -> bool {
        let (place, first) = (point + self.up * TREAD, self.scratch.touches.len());
        self.look_more(CapsuleQuery {
            origin: self.origin,
            position: place,
            axis: Vec3::ZERO,
            radius: TREAD,
            reach: 0.0,
        });
        let clear =
            self.scratch.touches[first..].iter().all(|touch| touch.gap(place) > -GIVE || self.walkable(touch.normal));
        self.scratch.touches.truncate(first);
        clear
    }
}
