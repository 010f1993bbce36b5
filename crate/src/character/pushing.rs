//! What a character is to rigid bodies: a capsule with a mass, which pushes and weighs.

use glam::{DVec3, Vec3};
use parry3d::mass_properties::MassProperties;
use parry3d::shape::SharedShape;

use super::controller::Character;
use super::intent::wanted_velocity;
use crate::dynamics::rigid_body::{Body, Role};
use crate::math::{Pose, flatten, max, min};
use crate::mover::tolerances::skin;
use crate::slots::ColliderId;

/// A character leaning on a collider that is in its way.
pub(crate) struct Push {
    pub collider: ColliderId,
    pub point: DVec3,
    /// Horizontal, and into the collider.
    pub way: Vec3,
    /// How fast it wants to go that way.
    pub speed: f32,
}

impl Character {
    /// Its capsule with the skin, at rest on whatever carries it.
    pub(crate) fn rigid_body(&self, role: Role) -> Body {
        let (state, settings) = (&self.state, &self.settings);
        let shape =
            SharedShape::capsule_y(state.body.height / 2.0 - settings.radius, settings.radius + skin(settings.radius));
        let mass = MassProperties::new(Vec3::ZERO, settings.mass, Vec3::splat(settings.mass));
        let body = Body::new(role, shape, mass, Pose::new(state.body.centre(), self.rotation()), settings.layers);
        let falling = if state.support().is_none() {
            state.body.gravity.up * state.body.velocity.carried.dot(state.body.gravity.up)
        } else {
            state.body.velocity.belt
        };
        Body {
            velocity: falling + state.body.velocity.platform,
            mask: settings.mask,
            sociable: settings.collide_with_characters,
            ..body
        }
    }

    /// The collider that bears it, the point of it that that carries, and the acceleration of its weight.
    pub(crate) fn footprint(&self) -> Option<(ColliderId, DVec3, Vec3)> {
        let state = &self.state;
        let point = state.body.capsule(self.settings.radius).origin;
        Some((self.ground_collider()?, point, -state.body.gravity.up * state.body.pull(&self.settings)))
    }

    /// Notes which prop bears it. If that is a new one, gives the velocity that it comes aboard with.
    pub(crate) fn board(&mut self, prop: Option<ColliderId>) -> Option<Vec3> {
        let body = &mut self.state.body;
        (std::mem::replace(&mut body.prop, prop) != prop).then_some(body.velocity.platform)
    }

    /// Adds a push for each collider among those accepted that it touches and wants to move into.
    pub(crate) fn pushes(&mut self, dt: f32, accepts: &dyn Fn(ColliderId) -> bool) -> Vec<Push> {
        if !self.contacts.iter().any(|contact| contact.collider.is_some_and(accepts)) {
            return Vec::new();
        }
        self.derive(dt);
        let (up, mut pushes) = (self.state.walking_up(), Vec::<Push>::new());
        let wanted = wanted_velocity(&self.state, &self.input, &self.settings, up);
        for contact in
            self.contacts.iter().filter(|contact| contact.normal.dot(up).abs() < self.derived.limits.min_ground_dot)
        {
            let way = -flatten(contact.normal, up).normalize_or_zero();
            let new = |&id: &ColliderId| {
                accepts(id) && Some(id) != self.ground_collider() && pushes.iter().all(|push| push.collider != id)
            };
            if let Some(collider) = contact.collider.filter(new).filter(|_| wanted.dot(way) > 0.0) {
                pushes.push(Push { collider, point: contact.point, way, speed: wanted.dot(way) });
            }
        }
        pushes
    }

    /// Meeting a prop stopped the character as a wall would. This gives it back the speed at which the prop yields.
    pub(crate) fn keep_up(&mut self, push: &Push, prop_velocity: Vec3) {
        let speed = min(
            push.speed,
            (prop_velocity - self.state.body.velocity.platform - self.state.body.velocity.belt).dot(push.way),
        );
        self.state.body.velocity.steered +=
            push.way * max(speed - max(self.state.body.velocity.steered.dot(push.way), 0.0), 0.0);
    }
}
