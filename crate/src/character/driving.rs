//! The step of a character whose mover is `rigid-body`: it aims, rapier moves it, and a ray finds its floor.

use glam::Vec3;

use super::body::Character;
use super::events::EventKind;
use super::falling::CEILING;
use super::step::{Environment, Step, Workspace};
use crate::dynamics::rigid_body::{Body, Role};
use crate::math::{flatten, max, min};
use crate::mover::ground::Ground;

/// How much longer than it must be to touch, in metres, the ray is that keeps a character grounded.
const REACH: f32 = 0.1;
/// A falling character lands on a floor this near, in metres.
const TOUCH: f32 = 0.02;
/// A smaller change of velocity, in m/s, is the solver's rounding and not a collision.
const JOLT: f32 = 1e-3;

impl Character {
    /// The first half of the step: the body to solve, with the velocity that the character steers for.
    pub(crate) fn aim(&mut self, world: &Environment, workspace: &mut Workspace) -> Body {
        let mut step = self.begin_alone(world, workspace);
        let pull = step.aim();
        step.end();
        Body { velocity: self.velocity(), force: pull * self.settings.mass, ..self.body(Role::Driven(self.id)) }
    }

    /// The second half, once props have moved too.
    pub(crate) fn arrive(&mut self, body: &Body, world: &Environment, workspace: &mut Workspace) {
        let moved = (body.pose.position - self.centre()).as_vec3();
        let unhindered = self.velocity() + body.force * (body.mass.inv_mass * world.dt);
        let mut step = self.begin_alone(world, workspace);
        step.place = moved;
        step.follow_body(body.velocity, body.velocity - unhindered);
        step.end();
        self.sense(world.collision, workspace);
    }
}

impl Step<'_> {
    /// Gives the acceleration that stands for gravity.
    fn aim(&mut self) -> Vec3 {
        let field_turn = self.follow_gravity();
        if self.state.misplaced {
            self.find_room();
        }
        self.turn_body(field_turn);
        self.crouch();
        // A platform has made its move by now, and a prop has not.
        let carrier =
            self.state.ground.filter(|ground| self.world.collision.at(ground.owner).is_some_and(|it| it.moved()));
        if let Some(ground) = carrier {
            self.state.platform = self.ground_velocity(&ground);
        }
        let sinking = self
            .state
            .ground
            .map_or(Vec3::ZERO, |ground| ground.normal * min(self.state.carried.dot(ground.normal), 0.0));
        self.state.carried -= sinking;
        let wanted = self.steer();
        if self.state.ground.is_some() {
            self.state.carried += sinking;
        }
        self.turn_model(wanted);

        let (state, up) = (&mut *self.state, self.sweep.up);
        // With no friction to stop it, steering into a steep slope would drive the capsule up that.
        for contact in self.contacts.iter().filter(|contact| contact.normal.dot(up) > 0.1) {
            if state.ground.is_none() && !self.sweep.walkable(contact.normal) {
                let wall = flatten(contact.normal, up).normalize_or_zero();
                state.steered -= wall * min(state.steered.dot(wall), 0.0);
            }
        }
        self.sweep.trace.wanted += (state.steered + state.carried) * self.dt;
        match state.ground {
            // Gravity is off on a walkable slope, so it does not slide. Its weight presses straight into the floor.
            Some(ground) => -ground.normal * state.gravity.strength,
            None => -up * min(state.gravity.strength, (self.settings.terminal_speed + state.carried.dot(up)) / self.dt),
        }
    }

    /// `jolt` is what collisions did to the velocity.
    fn follow_body(&mut self, velocity: Vec3, jolt: Vec3) {
        let (up, grounded, before) = (self.sweep.up, self.state.ground.is_some(), self.state.carried);
        let floor = self.sweep.floor(self.place, if grounded { REACH } else { TOUCH });
        let floor = floor.filter(|floor| {
            let buried =
                |placed: &crate::collision::collider::PlacedCollider| placed.encloses(self.centre(), Vec3::ZERO);
            let leaving = (velocity - self.ground_velocity(&floor.ground)).dot(floor.ground.normal) > 10.0 * JOLT;
            // From inside a solid the ray meets a back face, which is no floor.
            !self.world.collision.at(floor.ground.owner).is_some_and(buried)
                && (grounded || !leaving || jolt.dot(floor.ground.normal) > JOLT)
        });
        match floor {
            Some(floor) => self.stand(floor.ground, velocity),
            None => {
                self.leave_ground(true);
                // A frictionless capsule would turn its steering into height on anything steep, without end.
                let steep = jolt.length() > JOLT && !self.sweep.walkable(jolt.normalize());
                let gained = min(velocity.dot(up) - max(self.state.carried.dot(up), 0.0), jolt.dot(up));
                let velocity = if steep { velocity - up * max(gained, 0.0) } else { velocity };
                let (state, wall) = (&mut *self.state, flatten(jolt, up));
                if wall.length() > JOLT {
                    state.steered -= wall.normalize() * min(state.steered.dot(wall.normalize()), 0.0);
                }
                state.carried = velocity - state.steered;
                if before.dot(up) > 0.0 && -jolt.dot(up) > max(CEILING * jolt.length(), JOLT) {
                    state.jump_base = None;
                    self.emit(EventKind::HitCeiling);
                }
            }
        }
        self.state.wary = true;
        self.record_contacts();
    }

    fn stand(&mut self, ground: Ground, velocity: Vec3) {
        if self.state.ground.is_none() {
            self.land(ground);
        }
        self.stand_on(ground);
        let platform = self.ground_velocity(&ground);
        let (state, along) = (&mut *self.state, flatten(velocity - platform, ground.normal));
        state.steered = flatten(along, self.sweep.up).normalize_or_zero() * along.length();
        // It goes on sinking until it touches, and what would lift it over a crest is dropped.
        (state.platform, state.carried) =
            (platform, ground.normal * min((velocity - platform).dot(ground.normal), 0.0));
    }
}
