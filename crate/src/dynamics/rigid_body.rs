//! What goes into a solve and comes out of it: a prop or a character's capsule, for one step.

use glam::{DVec3, Vec3};
use parry3d::mass_properties::MassProperties;
use parry3d::shape::SharedShape;

use crate::codec::fields;
use crate::math::Pose;
use crate::slots::{CharacterId, ColliderId};

/// Room, in metres, round a body's move, for what a collision or a push adds to it.
const LEEWAY: f32 = 0.1;

/// An axis through a prop's origin that it may only turn about.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hinge {
    /// Where the prop was put.
    pub rest: Pose,
    /// In the prop's own frame.
    pub axis: Vec3,
}

fields!(Hinge { rest, axis });

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Prop(ColliderId),
    /// A character whose mover is `rigid-body`.
    Driven(CharacterId),
    /// Any other character. Props meet it as a body of its mass, but its own mover says where it goes.
    StandIn(CharacterId),
}

#[derive(Clone)]
pub(crate) struct Body {
    pub role: Role,
    pub shape: SharedShape,
    pub mass: MassProperties,
    pub pose: Pose,
    /// That of the centre of mass.
    pub velocity: Vec3,
    pub spin: Vec3,
    pub force: Vec3,
    /// About the centre of mass.
    pub torque: Vec3,
    pub hinge: Option<Hinge>,
    pub layers: u32,
    pub mask: u32,
    /// Whether it is a character that collides with characters.
    pub sociable: bool,
}

impl Body {
    /// At rest, with no force on it, and blocked by every layer.
    pub fn new(role: Role, shape: SharedShape, mass: MassProperties, pose: Pose, layers: u32) -> Self {
        let [velocity, spin, force, torque] = [Vec3::ZERO; 4];
        Self { role, shape, mass, pose, velocity, spin, force, torque, hinge: None, layers, mask: !0, sociable: false }
    }

    pub fn is_prop(&self) -> bool {
        matches!(self.role, Role::Prop(_))
    }

    pub fn centre_of_mass(&self) -> DVec3 {
        self.pose.to_world(self.mass.local_com.as_dvec3())
    }

    /// The radius of a ball round it.
    pub fn size(&self) -> f32 {
        self.shape.compute_local_aabb().half_extents().length()
    }

    /// The centre and half extents of a box round all that it can reach in a step.
    pub fn reach(&self, dt: f32) -> (DVec3, Vec3) {
        let bounds = self.shape.compute_aabb(&parry3d::math::Pose::from_rotation(self.pose.rotation));
        let speed = (self.velocity + self.force * (self.mass.inv_mass * dt)).length();
        let swing = crate::math::min(self.spin.length() * dt, 1.0) * self.size();
        (self.pose.position + bounds.center().as_dvec3(), bounds.half_extents() + (speed * dt + swing + LEEWAY))
    }

    pub fn meets(&self, other: &Self) -> bool {
        let blocks = |a: &Self, b: &Self| b.is_prop() || a.layers & b.mask != 0;
        match (self.role, other.role) {
            (Role::StandIn(_), Role::StandIn(_)) => false,
            (Role::Prop(_), _) | (_, Role::Prop(_)) => blocks(self, other) && blocks(other, self),
            _ => self.sociable && other.sociable && blocks(self, other) && blocks(other, self),
        }
    }

    /// Adds a force that acts at a point.
    pub fn pull(&mut self, force: Vec3, point: DVec3) {
        self.force += force;
        self.torque += (point - self.centre_of_mass()).as_vec3().cross(force);
    }

    /// Changes its mass and inertia, and leaves its motion and the forces on it as they are.
    pub fn reweigh(&mut self, mass: MassProperties) {
        let shift = self.pose.rotation * (mass.local_com - self.mass.local_com);
        self.velocity += self.spin.cross(shift);
        self.torque -= shift.cross(self.force);
        self.mass = mass;
    }
}
