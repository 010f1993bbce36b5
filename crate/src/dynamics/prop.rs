//! What a collider with a mass has beyond its pose, and what characters do to it.

use glam::{DVec3, Vec3};
use parry3d::bounding_volume::BoundingVolume;
use parry3d::mass_properties::MassProperties;

use super::convex_cache::Shapes;
use super::rigid_body::{Body, Hinge, Role};
use crate::codec::fields;
use crate::collision::changes::Changes;
use crate::collision::collider::{Collider, PlacedCollider};
use crate::collision::{CollisionWorld, Group};
use crate::error::{self, Error, Result, require};
use crate::math::{Pose, flatten, max, min};
use crate::slots::ColliderId;

/// A prop with no point faster than this, in m/s, is still. After this many seconds of that it may sleep.
const STILL_SPEED: f32 = 0.02;
const STILL_TIME: f32 = 0.5;
/// A change this near, in metres, wakes a prop.
const WAKING: f32 = 0.1;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Prop {
    pub id: ColliderId,
    pub mass: f32,
    pub hinge: Option<Hinge>,
    /// That of its centre of mass.
    pub velocity: Vec3,
    pub spin: Vec3,
    /// How long it has been still, in seconds.
    pub still: f32,
    /// While it sleeps: a digest of the forces and the characters on its island. A change wakes it.
    pub asleep: Option<u64>,
}

fields!(Prop { id, mass, hinge, velocity, spin, still, asleep });

impl Prop {
    /// Checks that a collider can be a prop. The id is left to the caller.
    pub fn new(collider: &Collider, mass: f32, shapes: &mut Shapes) -> Result<Self> {
        require((0.001..=1e6).contains(&mass), "mass", "a number of kilograms from 0.001 to 1000000")?;
        require(!collider.kinematic, "kinematic", "off for a collider with a mass")?;
        require(!collider.sensor, "sensor", "off for a collider with a mass")?;
        let axis = collider.hinge.map(|axis| error::direction("hinge", axis)).transpose()?;
        let placed = PlacedCollider::new(collider)?;
        let (low, high) = placed.shape.bounds();
        let size = (high - low) * placed.scale;
        let fits = size.min_element() >= 0.005 && size.max_element() <= 1000.0;
        if !fits || shapes.convex(&placed.shape, placed.scale).is_none() {
            let solid =
                "a box, sphere, capsule, cylinder or hull, from 5 mm to 1 km across, for a collider with a mass";
            return Err(Error::invalid("shape", solid));
        }
        let hinge = axis.map(|axis| Hinge { rest: placed.pose, axis });
        Ok(Self { id: placed.id, mass, hinge, velocity: Vec3::ZERO, spin: Vec3::ZERO, still: 0.0, asleep: None })
    }

    /// Itself, awake if the game has changed a collider that it may touch.
    pub fn after(self, changes: &Changes, world: &CollisionWorld) -> Self {
        let near = world.get(self.id).is_ok_and(|placed| changes.any_in(&placed.swept().loosened(WAKING)));
        if near { self.awake() } else { self }
    }

    pub fn awake(self) -> Self {
        Self { still: 0.0, asleep: None, ..self }
    }

    /// A digest of the fixed colliders that it may touch.
    pub fn surroundings(&self, world: &CollisionWorld) -> u32 {
        world.find(self.id).map_or(0, |placed| {
            let near = placed.swept().loosened(WAKING);
            world.digest_in(Group::Fixed, near.center().as_dvec3(), near.half_extents(), u32::MAX)
        })
    }

    /// It was teleported: it is at rest there, and its hinge has come along.
    pub fn put(&mut self, pose: Pose) {
        self.hinge.iter_mut().for_each(|hinge| hinge.rest = pose);
        (self.velocity, self.spin, self.still, self.asleep) = (Vec3::ZERO, Vec3::ZERO, 0.0, None);
    }

    pub fn body(&self, placed: &PlacedCollider, shapes: &mut Shapes) -> Option<Body> {
        let mut convex = shapes.convex(&placed.shape, placed.scale)?;
        convex.mass.set_mass(self.mass, true);
        let body = Body::new(Role::Prop(self.id), convex.shape, convex.mass, placed.pose, placed.options.layers);
        Some(Body { velocity: self.velocity, spin: self.spin, hinge: self.hinge, ..body })
    }

    /// Takes its motion from a solved body. Tells whether it has been still for long enough to sleep.
    pub fn follow(&mut self, body: &Body, dt: f32) -> bool {
        let still = body.velocity.length() + body.spin.length() * body.size() < STILL_SPEED;
        self.still = if still { min(self.still + dt, STILL_TIME) } else { 0.0 };
        (self.velocity, self.spin, self.asleep) = (body.velocity, body.spin, None);
        self.still == STILL_TIME
    }
}

impl Body {
    /// A rider is carried along, so it is part of the prop's mass. As a mere force it would fling a light prop away.
    /// `point` must be the one that is carried: with its mass anywhere else, a rolling prop would fling the rider.
    pub fn bear(&mut self, point: DVec3, mass: f32, gravity: Vec3) {
        self.reweigh(self.mass + MassProperties::new(self.pose.to_local(point).as_vec3(), mass, Vec3::ZERO));
        self.pull(gravity * mass, point);
    }

    /// A new rider, whom it already bears, brings its own momentum. It would else be given the prop's speed for free.
    pub fn take_aboard(&mut self, point: DVec3, mass: f32, velocity: Vec3) {
        let (lever, rotation) = ((point - self.centre_of_mass()).as_vec3(), self.pose.rotation);
        let impulse = (velocity - self.velocity - self.spin.cross(lever)) * mass;
        self.velocity += impulse * self.mass.inv_mass;
        self.spin +=
            rotation * (self.mass.reconstruct_inverse_inertia_matrix() * (rotation.conjugate() * lever.cross(impulse)));
    }

    /// Pushes at a point along `way`, as hard as brings the prop up to `speed` in this step but no harder than `most`.
    ///
    /// A free prop is pushed through its centre of mass, as two hands would: one point would topple or spin it.
    pub fn push(&mut self, point: DVec3, way: Vec3, speed: f32, most: f32, dt: f32) {
        let (point, inverse_mass) = match self.hinge {
            None => (self.centre_of_mass(), self.mass.inv_mass),
            Some(hinge) => {
                let lever = (point - self.pose.position).as_vec3().cross(way).dot(self.pose.rotation * hinge.axis);
                let offset = flatten(self.mass.local_com, hinge.axis).length_squared();
                let own = hinge.axis.dot(self.mass.reconstruct_inertia_matrix() * hinge.axis);
                (point, lever * lever / (own + self.mass.mass() * offset))
            }
        };
        let velocity = self.velocity + self.spin.cross((point - self.centre_of_mass()).as_vec3());
        let force = max(speed - velocity.dot(way), 0.0) / max(inverse_mass * dt, 1e-12);
        self.pull(way * min(force, most), point);
    }
}
