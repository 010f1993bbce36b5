//! What a character is to rigid bodies: a capsule with a mass, which pushes and weighs.

use glam::{DVec3, Vec3};
use parry3d::mass_properties::MassProperties;
use parry3d::shape::SharedShape;

use super::body::Character;
use super::step::{Environment, Workspace};
use crate::dynamics::rigid_body::{Body, Role};
use crate::math::{Pose, flatten, max, min};
use crate::mover::sweep::SKIN;
use crate::slots::ColliderId;

/// A character leaning on a collider that is in its way.
pub(crate) struct Push {
    pub collider: ColliderId,
    pub point: DVec3,
    /// Level, and into the collider.
    pub way: Vec3,
    /// How fast it wants to go that way.
    pub speed: f32,
}

impl Character {
    pub(super) fn centre(&self) -> DVec3 {
        self.position() + (self.state.axis * (self.state.height / 2.0)).as_dvec3()
    }

    /// Its capsule with the skin, at rest on whatever carries it.
    pub(crate) fn body(&self, role: Role) -> Body {
        let (state, settings) = (&self.state, &self.settings);
        let shape = SharedShape::capsule_y(state.height / 2.0 - settings.radius, settings.radius + SKIN);
        let mass = MassProperties::new(Vec3::ZERO, settings.mass, Vec3::splat(settings.mass));
        let body = Body::new(role, shape, mass, Pose::new(self.centre(), self.rotation()), settings.layers);
        let falling = if state.ground.is_none() { state.up * state.carried.dot(state.up) } else { state.platform };
        Body { velocity: falling, mask: settings.mask, sociable: settings.collide_with_characters, ..body }
    }

    /// The collider that bears it, where it does, and the acceleration of its weight.
    pub(crate) fn footprint(&self) -> Option<(ColliderId, DVec3, Vec3)> {
        let state = &self.state;
        let point = self.position() + (state.axis * self.settings.radius + state.ground?.point).as_dvec3();
        Some((state.ground_collider?, point, -state.up * state.gravity.strength))
    }

    /// Adds a push for each collider among those accepted that it touches and wants to move into.
    pub(crate) fn pushes(
        &mut self,
        world: &Environment,
        workspace: &mut Workspace,
        accepts: &dyn Fn(ColliderId) -> bool,
    ) -> Vec<Push> {
        if !self.contacts.iter().any(|contact| contact.collider.is_some_and(accepts)) {
            return Vec::new();
        }
        // Asking what it wants uses up a step off a ledge, which only its own step may do.
        let ledge_time = self.state.ledge_time;
        let wanted = self.begin_alone(world, workspace).wanted_velocity();
        self.state.ledge_time = ledge_time;
        let (up, mut pushes) = (self.state.footing_up(), Vec::<Push>::new());
        for contact in self.contacts.iter().filter(|contact| contact.normal.dot(up).abs() < self.derived.limits.level) {
            let way = -flatten(contact.normal, up).normalize_or_zero();
            let new = |&id: &ColliderId| {
                accepts(id) && Some(id) != self.state.ground_collider && pushes.iter().all(|push| push.collider != id)
            };
            if let Some(collider) = contact.collider.filter(new).filter(|_| wanted.dot(way) > 0.0) {
                pushes.push(Push { collider, point: contact.point, way, speed: wanted.dot(way) });
            }
        }
        pushes
    }

    /// Meeting a prop stopped the character as a wall would. This gives it back the speed at which the prop yields.
    pub(crate) fn keep_up(&mut self, push: &Push, prop_velocity: Vec3) {
        let speed = min(push.speed, (prop_velocity - self.state.platform).dot(push.way));
        self.state.steered += push.way * max(speed - max(self.state.steered.dot(push.way), 0.0), 0.0);
    }
}
