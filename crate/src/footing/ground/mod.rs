//! The world as a foot meets it, in model space: so nothing after this knows which way gravity points.

mod flight;
mod foothold;
mod hull;
mod slice;

pub(crate) use flight::Flight;
pub(crate) use foothold::{Foothold, Search, Wish};
pub(crate) use hull::Hull;
pub(crate) use slice::Slice;

use super::marks::{Mark, MarkKind};
use super::transform::{frame, tidy};
use crate::collision::CollisionWorld;
use crate::collision::query::Ray;
use crate::math::Measure;
use crate::math::Pose;
use crate::slots::ColliderId;
use glam::{Quat, Vec3};

/// The gradient of 42°. An ankle turns no further, and steeper ground is no foothold.
pub(crate) const MOST_TILT: f32 = 0.9;

/// A place and rotation in model space. For a foot: the middle of its sole, and the frame in which that lies flat.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spot {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Spot {
    pub fn point(&self, point: Vec3) -> Vec3 {
        self.position + self.rotation * point
    }
}

/// A spot that is fixed to its support, however that and the character move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    world: Pose,
    support: Option<(ColliderId, Pose)>,
    /// As of the last [`follow`](Self::follow).
    pub spot: Spot,
}

impl Default for Anchor {
    fn default() -> Self {
        Self { world: Pose::IDENTITY, support: None, spot: Spot::default() }
    }
}

/// Where something that was at `pose` is after its support has gone `from` one pose `to` another.
pub(crate) fn carried(pose: Pose, from: Pose, to: Pose) -> Pose {
    if from.rotation == to.rotation {
        return Pose::new(pose.position + (to.position - from.position), pose.rotation);
    }
    let turn = tidy(to.rotation * from.rotation.conjugate());
    Pose::new(Pose::new(to.position, turn).to_world(pose.position - from.position), tidy(turn * pose.rotation))
}

impl Anchor {
    /// Moves with the support, once a step, and gives the spot in the present model space.
    #[inline(never)]
    pub fn follow(&mut self, ground: &Ground, dt: f32) -> Spot {
        if let Some((collider, last)) = self.support {
            self.support = ground.collision.pose(collider).map(|now| {
                self.world = carried(self.world, last, now);
                self.world.position += (ground.collision.conveyor(collider) * dt).as_dvec3();
                (collider, now)
            });
        }
        let inverse = ground.root.rotation.conjugate();
        let position = inverse * (self.world.position - ground.root.position).as_vec3();
        self.spot = Spot { position, rotation: inverse * self.world.rotation };
        self.spot
    }

    pub fn collider(&self) -> Option<ColliderId> {
        self.support.map(|support| support.0)
    }
}

/// The scene around a character, for one step.
pub(crate) struct Ground<'a> {
    pub collision: &'a CollisionWorld,
    pub root: Pose,
    pub mask: u32,
    /// Scratch for the last slice that was cut.
    pub slice: &'a mut Slice,
    pub marks: Option<&'a mut Vec<Mark>>,
}

impl Ground<'_> {
    #[inline(never)]
    pub fn anchor(&self, spot: Spot, support: Option<ColliderId>) -> Anchor {
        let world = Pose::new(self.world(spot.position), tidy(self.root.rotation * spot.rotation));
        Anchor { world, support: support.and_then(|collider| Some((collider, self.collision.pose(collider)?))), spot }
    }

    fn world(&self, point: Vec3) -> glam::DVec3 {
        self.root.position + (self.root.rotation * point).as_dvec3()
    }

    /// The ground straight under a point: its height and its normal.
    pub fn cast_down(&self, from: Vec3, length: f32) -> Option<(f32, Vec3)> {
        self.cast(from, Vec3::NEG_Y, length).map(|(distance, normal)| (from.y - distance, normal))
    }

    /// The distance to the first surface along a unit vector, and its normal.
    pub fn cast(&self, from: Vec3, direction: Vec3, length: f32) -> Option<(f32, Vec3)> {
        let ray = Ray { mask: self.mask, ..Ray::new(self.world(from), self.root.rotation * direction, length) };
        let hit = self.collision.cast_ray(&ray).filter(|hit| hit.distance > 0.0)?;
        Some((hit.distance, self.root.rotation.conjugate() * hit.normal))
    }

    pub fn mark(&mut self, kind: MarkKind, from: Vec3, to: Vec3) {
        if self.marks.is_some() {
            let mark = Mark { kind, from: self.world(from), to: self.world(to) };
            self.marks.iter_mut().for_each(|marks| marks.push(mark));
        }
    }
}

/// The frame of a sole that points along the level unit vector `heading`, on ground that rises by `along` that way
/// and by `across` to its right.
pub(crate) fn sole_frame(heading: Vec3, along: f32, across: f32) -> Quat {
    let [along, across] = [along, across].map(|gradient| gradient.clamp(-MOST_TILT, MOST_TILT));
    frame(
        (Vec3::Y - heading * along - heading.cross(Vec3::Y) * across).unit().unwrap_or(Vec3::Y),
        heading + Vec3::Y * along,
    )
}

/// How much ground with a normal rises along a level unit vector.
pub(crate) fn gradient(normal: Vec3, direction: Vec3) -> f32 {
    -normal.dot(direction) / normal.y.max(0.05)
}
