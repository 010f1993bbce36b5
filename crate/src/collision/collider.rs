//! A shape placed in the world.

use glam::{DMat3, DVec3, Mat3, Quat, Vec3};
use parry3d::bounding_volume::{Aabb, BoundingVolume};

use super::keys::KEY_LIMIT;
use super::path::Path;
use crate::codec::fields;
use crate::error::{self, Result, require};
use crate::geometry::bounds::bounds;
use crate::geometry::cuboid::Cuboid;
use crate::geometry::lanes::Segment;
use crate::geometry::round;
use crate::geometry::shape::{Form, Shape};
use crate::math::Pose;
use crate::slots::ColliderId;

/// How deep, in metres, a body of ordinary size may start in a one-way surface and still count as above it.
pub(crate) const ONE_WAY_DEPTH: f32 = 0.04;

/// The least cosine between a one-way collider's +y and a contact that it bears: 60°.
pub(crate) const ONE_WAY_CONTACT: f32 = 0.5;

/// What to add to a world. Start from [`Collider::new`] and set the fields that differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Collider {
    /// The shape.
    pub shape: Shape,
    /// Where the shape's origin is.
    pub position: DVec3,
    /// How the shape is turned.
    pub rotation: Quat,
    /// An even, positive scale shares the shape's memory; any other makes a copy. Round shapes scale evenly only.
    pub scale: Vec3,
    /// Whether it can be moved, carrying and pushing characters.
    pub kinematic: bool,
    /// Turns the up of a character on it to its normal.
    pub align: bool,
    /// Blocks nothing, and reports characters that enter and leave.
    pub sensor: bool,
    /// Solid only to what lands on it from its own +y side.
    pub one_way: bool,
    /// The velocity of its surface in its own frame, in m/s.
    pub conveyor: Vec3,
    /// The layers that it is on, a bit each.
    pub layers: u32,
    /// Multiplies a walker's acceleration and braking. Under 1, an idle character also slides down a slope whose
    /// tangent is greater.
    pub friction: f32,
    /// False makes all of it too steep to stand on.
    pub walkable: bool,
    /// A character that pushes into its steep faces climbs them.
    pub climbable: bool,
    /// Blocks nothing, and a character that is chest deep in it swims. A mesh must be closed. `conveyor` is its current.
    pub water: bool,
    /// In kg. Makes it a prop: a rigid body that falls and is pushed. It needs the feature `dynamics`, and a convex
    /// shape.
    pub mass: Option<f32>,
    /// An axis through a prop's origin, in its own frame. It can only turn about that.
    pub hinge: Option<Vec3>,
    /// The game's own number for it, under 2^53 and the same in every world. Worlds that hold the same keyed colliders
    /// near a character give it the same bits, in whatever order they were added.
    pub key: Option<u64>,
}

impl Collider {
    /// A fixed, solid collider at the origin, on layer 1.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            position: DVec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            kinematic: false,
            align: false,
            sensor: false,
            one_way: false,
            conveyor: Vec3::ZERO,
            layers: 1,
            friction: 1.0,
            walkable: true,
            climbable: false,
            water: false,
            mass: None,
            hinge: None,
            key: None,
        }
    }

    /// The same collider somewhere else.
    #[must_use]
    pub fn at(self, position: impl Into<DVec3>) -> Self {
        Self { position: position.into(), ..self }
    }
}

/// What can be changed about a collider once it is added. The fields are those of [`Collider`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColliderOptions {
    /// See [`Collider::align`].
    pub align: bool,
    /// See [`Collider::one_way`].
    pub one_way: bool,
    /// See [`Collider::conveyor`].
    pub conveyor: Vec3,
    /// See [`Collider::layers`].
    pub layers: u32,
    /// See [`Collider::friction`].
    pub friction: f32,
    /// See [`Collider::walkable`].
    pub walkable: bool,
    /// See [`Collider::climbable`].
    pub climbable: bool,
    /// See [`Collider::water`].
    pub water: bool,
}

fields!(ColliderOptions { align, one_way, conveyor, layers, friction, walkable, climbable, water });

impl ColliderOptions {
    pub(super) fn check(&self, is_prop: bool) -> Result<()> {
        error::velocity("conveyor", self.conveyor)?;
        require((0.0..=100.0).contains(&self.friction), "friction", "a number from 0 to 100")?;
        require(!(self.water && is_prop), "water", "off for a collider with a mass")
    }
}

/// A collider in a collision world. What every query reads comes first, to share cache lines.
#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct PlacedCollider {
    pub id: ColliderId,
    pub key: Option<u64>,
    pub shape: Shape,
    pub scale: f32,
    /// One over the scale.
    pub(super) shrink: f32,
    /// Whether directions need turning between the world and the shape.
    turned: bool,
    pub kinematic: bool,
    pub sensor: bool,
    pub options: ColliderOptions,
    inverse: DMat3,
    matrix: Mat3,
    pub pose: Pose,
    /// Where it was before it last moved within a step.
    pub previous: Pose,
    /// The boxes round it at those two poses.
    bounds: Aabb,
    previous_bounds: Aabb,
    /// The options that it was added with. A snapshot holds those of a fixed collider only where they differ.
    pub first_options: ColliderOptions,
    /// Where it was when the last step began.
    pub step_start: Pose,
    pub path: Path,
    /// Whether it is in the world's list of colliders that may move.
    pub active: bool,
    /// Whether it is a prop, which moves as it is pushed and so lends no velocity to one whom it hits.
    pub dynamic: bool,
}

impl PlacedCollider {
    pub fn new(collider: &Collider) -> Result<Self> {
        let pose = Pose::new(collider.position, collider.rotation).checked()?;
        let (shape, scale) = collider.shape.scaled(collider.scale)?;
        let &Collider { kinematic, sensor, align, one_way, conveyor, layers, .. } = collider;
        let &Collider { friction, walkable, climbable, water, .. } = collider;
        let options = ColliderOptions { align, one_way, conveyor, layers, friction, walkable, climbable, water };
        options.check(collider.mass.is_some())?;
        require(collider.key.is_none_or(|key| key < KEY_LIMIT), "key", "a whole number from 0 to 9007199254740991")?;
        let mut placed = Self {
            id: ColliderId::from_bits(0),
            key: collider.key,
            shape,
            scale,
            kinematic,
            sensor,
            options,
            first_options: options,
            pose,
            previous: pose,
            step_start: pose,
            path: Path::default(),
            active: false,
            dynamic: collider.mass.is_some(),
            turned: false,
            shrink: 1.0 / scale,
            inverse: DMat3::IDENTITY,
            matrix: Mat3::IDENTITY,
            bounds: Aabb::new_invalid(),
            previous_bounds: Aabb::new_invalid(),
        };
        placed.set_pose(pose);
        placed.settle();
        Ok(placed)
    }

    pub fn with_id(self, id: ColliderId) -> Self {
        Self { id, ..self }
    }

    pub fn set_pose(&mut self, pose: Pose) {
        let matrix = DMat3::from_quat(pose.exact_rotation());
        self.pose = pose;
        self.turned = pose.rotation != Quat::IDENTITY || self.scale != 1.0;
        self.inverse = matrix.transpose() / f64::from(self.scale);
        self.matrix = matrix.as_mat3();
        self.bounds = self.bounds_at(&pose);
    }

    /// Makes its last move one that began at `pose`.
    pub(super) fn set_previous(&mut self, pose: Pose) {
        (self.previous, self.previous_bounds) = (pose, self.bounds_at(&pose));
    }

    /// Ends its last move.
    pub(super) fn settle(&mut self) {
        (self.previous, self.previous_bounds) = (self.pose, self.bounds);
    }

    #[inline(always)]
    pub fn slot(&self) -> u32 {
        self.id.0.index() as u32
    }

    pub fn moved(&self) -> bool {
        self.pose != self.previous
    }

    /// How far its last move took a point that it held before that.
    pub fn displacement_at(&self, point: DVec3) -> Vec3 {
        self.exact_displacement_at(point).as_vec3()
    }

    pub fn exact_displacement_at(&self, point: DVec3) -> DVec3 {
        if self.pose.rotation == self.previous.rotation {
            self.pose.position - self.previous.position
        } else {
            self.pose.to_world(self.previous.to_local(point)) - point
        }
    }

    /// How far its last move took a point that it holds now.
    pub fn displacement_to(&self, point: DVec3) -> Vec3 {
        if self.pose.rotation == self.previous.rotation {
            self.displacement_at(point)
        } else {
            (point - self.previous.to_world(self.pose.to_local(point))).as_vec3()
        }
    }

    /// The velocity of a conveyor's surface over the collider, along the world's axes.
    #[inline(always)]
    pub fn conveyor(&self) -> Vec3 {
        if self.options.conveyor == Vec3::ZERO { Vec3::ZERO } else { self.direction_to_world(self.options.conveyor) }
    }

    /// Sensors and water are not.
    #[inline]
    pub fn is_solid(&self) -> bool {
        !(self.sensor | self.options.water)
    }

    #[inline(always)]
    pub fn blocks(&self, mask: u32) -> bool {
        self.is_solid() && self.options.layers & mask != 0
    }

    #[inline(always)]
    pub fn point_to_shape(&self, point: DVec3) -> DVec3 {
        let offset = point - self.pose.position;
        if self.turned { self.inverse * offset } else { offset }
    }

    #[inline(always)]
    pub fn vector_to_shape(&self, vector: Vec3) -> Vec3 {
        if self.turned { self.matrix.transpose() * vector * self.shrink } else { vector }
    }

    #[inline(always)]
    pub fn direction_to_world(&self, direction: Vec3) -> Vec3 {
        if self.turned { self.matrix * direction } else { direction }
    }

    #[inline(always)]
    pub fn segment(&self, start: DVec3, axis: Vec3, reach: f32) -> Segment {
        Segment::new(self.point_to_shape(start), self.vector_to_shape(axis), reach * self.shrink)
    }

    /// Its box, measured from a point of the world, if it is one.
    #[inline(always)]
    pub fn cuboid(&self, start: DVec3) -> Option<Cuboid> {
        Some(Cuboid::new(self.shape.half_extents?, self.point_to_shape(start)))
    }

    /// A segment whose box, in the shape's space, holds a box of the world.
    pub fn region(&self, centre: DVec3, half_extents: Vec3) -> Segment {
        let half = self.matrix.transpose().abs() * half_extents / self.scale;
        Segment::new(self.point_to_shape(centre) - half.as_dvec3(), half * 2.0, half.max_element() * 1e-4)
    }

    /// A round shape's segment, as its start measured from `origin` and its run, and its radius.
    pub fn round(&self, origin: DVec3) -> Option<(Vec3, Vec3, f32)> {
        let Form::Round { half_height, radius } = *self.shape.form else { return None };
        let half = self.matrix.y_axis * (half_height * self.scale);
        Some(((self.pose.position - origin).as_vec3() - half, half * 2.0, radius * self.scale))
    }

    /// Whether any of a segment is inside it. Only convex shapes have an inside.
    pub fn encloses(&self, start: DVec3, axis: Vec3) -> bool {
        if let Form::Mesh(mesh) = &*self.shape.form {
            return mesh.solid && mesh.encloses(self.point_to_shape(start).as_vec3(), self.vector_to_shape(axis));
        }
        self.round(start).is_some_and(|(from, run, radius)| {
            let (mine, its) = round::nearest(axis, from, run);
            mine.distance(its) < radius
        })
    }

    /// The box round its last move.
    #[inline(always)]
    pub fn swept(&self) -> Aabb {
        self.bounds.merged(&self.previous_bounds)
    }

    /// Whether the box round its last move meets a box. The tree's own boxes are looser, by how much depends on history.
    pub fn swept_meets(&self, centre: DVec3, half_extents: Vec3) -> bool {
        self.swept().intersects(&bounds(centre, half_extents))
    }

    /// Whether the box round it, where it is now, meets a box.
    pub fn meets(&self, centre: DVec3, half_extents: Vec3) -> bool {
        self.bounds.intersects(&bounds(centre, half_extents))
    }

    /// The squared diagonal of its own box.
    pub fn size_squared(&self) -> f32 {
        let (low, high) = self.shape.bounds();
        ((high - low) * self.scale).length_squared()
    }

    pub(super) fn bounds_at(&self, pose: &Pose) -> Aabb {
        let (low, high) = self.shape.bounds();
        let centre = pose.to_world(((low + high) * (self.scale / 2.0)).as_dvec3());
        bounds(centre, Mat3::from_quat(pose.rotation).abs() * (high - low) * (self.scale / 2.0))
    }
}
