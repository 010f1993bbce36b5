//! The world as a foot meets it, in model space: so nothing after this knows which way gravity points.

mod flight;
mod foothold;
mod hull;
mod lane;
mod patch;
mod slice;

pub(crate) use flight::Flight;
pub(crate) use foothold::{Foothold, Search, Wish};
pub(crate) use hull::Hull;
pub(crate) use lane::FLUSH;
pub(crate) use patch::Patch;
pub(crate) use slice::Slice;

use super::marks::{Mark, MarkKind};
use super::math::{frame, tidy};
use crate::collision::CollisionWorld;
use crate::collision::query::Ray;
use crate::footing::vectors::{Quat, Vec3};
use crate::math::Pose;
use crate::slots::ColliderId;
use glam::DVec3;

/// The gradient of 42°. An ankle turns no further, and steeper ground is no foothold.
pub(crate) const MOST_TILT: f32 = 0.9;

/// A place and rotation in model space. For a foot: the middle of its sole, and the frame in which that lies flat.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spot {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Spot {
    #[inline(always)]
    pub fn point(&self, point: Vec3) -> Vec3 {
        self.position + self.rotation * point
    }
}

/// A frame in the world.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Root {
    pub position: DVec3,
    pub rotation: Quat,
}

impl Root {
    #[inline(always)]
    pub fn new(pose: &Pose) -> Self {
        Self { position: pose.position, rotation: pose.rotation.into() }
    }

    #[inline(never)]
    pub fn to_world(self, point: Vec3) -> DVec3 {
        self.position + self.rotation.rotate(point).as_dvec3()
    }

    /// The same frame, given against a pose, in the world.
    #[inline(never)]
    pub fn outside(&self, pose: &Pose) -> Self {
        Self { position: pose.to_world(self.position), rotation: tidy(Quat::from(pose.rotation) * self.rotation) }
    }

    /// The same frame against a pose.
    #[inline(never)]
    pub fn inside(&self, pose: &Pose) -> Self {
        Self { position: pose.to_local(self.position), rotation: Quat::from(pose.rotation).conjugate() * self.rotation }
    }
}

/// A spot that is fixed to its support, however that and the character move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    /// As of the last [`follow`](Self::follow).
    pub spot: Spot,
    /// Against a support that it `rides`, which is one that can move. Otherwise in the world.
    place: Root,
    collider: Option<ColliderId>,
    rides: bool,
    /// Whether its support is fixed, and no conveyor.
    pub is_still: bool,
}

impl Default for Anchor {
    #[inline(never)]
    fn default() -> Self {
        Self { spot: Spot::default(), place: Root::default(), collider: None, rides: false, is_still: false }
    }
}

impl Anchor {
    /// Moves with the support, once a step, and brings `spot` into the present model space.
    #[inline(never)]
    pub fn follow(&mut self, ground: &Ground, dt: f32) {
        let mut world = self.place;
        self.is_still = false;
        match self.collider.and_then(|collider| ground.collision.find(collider)) {
            Some(placed) if self.rides || Vec3::from(placed.options.conveyor) != Vec3::ZERO => {
                let conveyor = if self.rides { placed.options.conveyor } else { ground.collision.conveyor(placed.id) };
                self.place.position += (conveyor * dt).as_dvec3();
                world = if self.rides { self.place.outside(&placed.pose) } else { self.place };
            }
            None if self.rides => return *self = ground.anchor(self.spot, None),
            None => self.collider = None,
            Some(_) => self.is_still = true,
        }
        let inverse = ground.root.rotation.conjugate();
        let position = inverse.rotate((world.position - ground.root.position).as_vec3().into());
        self.spot = Spot { position, rotation: inverse.after(world.rotation) };
    }

    #[inline(always)]
    pub fn collider(&self) -> Option<ColliderId> {
        self.collider
    }
}

/// The scene around a character, for one step.
pub(crate) struct Ground<'a> {
    pub collision: &'a CollisionWorld,
    pub root: Root,
    pub mask: u32,
    /// Scratch for the last slice that was cut.
    pub slice: &'a mut Slice,
    pub patch: &'a mut Patch,
    /// What a new patch is to cover: the way to a point of model space, and so many metres round that.
    pub ahead: Vec3,
    pub around: f32,
    pub marks: Option<&'a mut Vec<Mark>>,
}

impl Ground<'_> {
    #[inline(never)]
    pub fn anchor(&self, spot: Spot, support: Option<ColliderId>) -> Anchor {
        let rotation = self.root.rotation.after(spot.rotation).normalize();
        let world = Root { position: self.world(spot.position), rotation };
        let placed = support.and_then(|collider| self.collision.find(collider));
        let carrier = placed.filter(|placed| placed.kinematic);
        let place = carrier.map_or(world, |carrier| world.inside(&carrier.pose));
        Anchor { spot, place, collider: placed.and(support), rides: carrier.is_some(), is_still: false }
    }

    /// Makes the patch cover a box, given from the root along the world's axes. Gives the root in the patch's frame,
    /// if the patch can serve.
    #[inline(always)]
    fn in_patch(&mut self, centre: Vec3, half_extents: Vec3) -> Option<Vec3> {
        if !self.patch.covers(self.root_in_patch() + centre, half_extents, self.mask) {
            self.gather(centre, half_extents);
        }
        self.patch.serves(self.collision).then(|| self.root_in_patch())
    }

    #[inline(always)]
    fn root_in_patch(&self) -> Vec3 {
        (self.root.position - self.patch.centre).as_vec3().into()
    }

    #[inline(never)]
    fn gather(&mut self, centre: Vec3, half_extents: Vec3) {
        let (ahead, around) = (self.root.rotation * self.ahead, Vec3::splat(self.around));
        let low = (ahead.min(Vec3::ZERO) - around).min(centre - half_extents - around * 0.25);
        let high = (ahead.max(Vec3::ZERO) + around).max(centre + half_extents + around * 0.25);
        let centre = self.root.position + low.midpoint(high).as_dvec3();
        self.patch.gather(self.collision, centre, (high - low) / 2.0, self.mask);
    }

    #[inline(always)]
    fn world(&self, point: Vec3) -> DVec3 {
        self.root.to_world(point)
    }

    /// A vector of the world in model space.
    #[inline(never)]
    pub fn local(&self, vector: glam::Vec3) -> Vec3 {
        self.root.rotation.conjugate().rotate(vector.into())
    }

    /// The ground straight under a point: its height and its normal.
    pub fn cast_down(&mut self, from: Vec3, length: f32) -> Option<(f32, Vec3)> {
        self.cast(from, Vec3::NEG_Y, length).map(|(distance, normal)| (from.y - distance, normal))
    }

    /// The distance to the first surface along a unit vector, and its normal.
    #[inline(never)]
    pub fn cast(&mut self, from: Vec3, direction: Vec3, length: f32) -> Option<(f32, Vec3)> {
        let (start, direction) = (self.root.rotation.rotate(from), self.root.rotation.rotate(direction));
        let half = direction * (length / 2.0);
        if let Some(root) = self.in_patch(start + half, half.abs()) {
            let (share, normal) = self.patch.pierce(root + start, half + half).filter(|hit| hit.0 > 0.0)?;
            return Some((share * length, (self.root.rotation.conjugate() * normal).unit_or_zero()));
        }
        let ray = Ray { mask: self.mask, ..Ray::new(self.world(from), direction, length) };
        let hit = self.collision.cast_ray(&ray).filter(|hit| hit.distance > 0.0)?;
        Some((hit.distance, self.local(hit.normal)))
    }

    /// Only the playground asks for marks.
    #[inline(always)]
    pub fn mark(&mut self, kind: MarkKind, from: Vec3, to: Vec3) {
        if cfg!(feature = "scenario") && self.marks.is_some() {
            let mark = Mark { kind, from: self.world(from), to: self.world(to) };
            self.marks.iter_mut().for_each(|marks| marks.push(mark));
        }
    }
}

/// The frame of a sole that points along the level unit vector `heading`, on ground that rises by `along` that way
/// and by `across` to its right.
pub(crate) fn sole_frame(heading: Vec3, along: f32, across: f32) -> Quat {
    let [along, across] = [along, across].map(|gradient| gradient.clamp(-MOST_TILT, MOST_TILT));
    frame((Vec3::Y - heading * along - heading.cross(Vec3::Y) * across).unit_or(Vec3::Y), heading + Vec3::Y * along)
}

/// How much ground with a normal rises along a level unit vector.
pub(crate) fn gradient(normal: Vec3, direction: Vec3) -> f32 {
    -normal.dot(direction) / normal.y.max(0.05)
}
