//! One step of one island, in a rapier world that is made for it.

use glam::{DVec3, Vec3};
use rapier3d::prelude::{
    ActiveHooks, CoefficientCombineRule, ColliderBuilder, PairFilterContext, PhysicsHooks, PhysicsWorld,
    RevoluteJointBuilder, RigidBodyBuilder, RigidBodyHandle, SolverFlags,
};

use super::convex_cache::Shapes;
use super::obstacles::{self, Obstacle};
use super::rigid_body::Body;
use crate::collision::CollisionWorld;
use crate::collision::collider::PlacedCollider;
use crate::error::MAX_SPEED;
use crate::math::{Pose, angle_of};

/// Between a prop and anything but a character. Characters have none: their steering is their grip.
const FRICTION: f32 = 0.5;
/// The share of its spin that a prop loses in a second, near enough. Without it a ball would roll for ever.
const SPIN_DAMPING: f32 = 0.6;
/// Substeps a second, and the solver's rounds in each. With fewer, a light crate creeps out from under a heavy one.
const SUBSTEP_RATE: f32 = 480.0;
const ROUNDS: usize = 8;
/// A body alone has no load to pass on.
const ROUNDS_ALONE: usize = 2;
/// The frequency of a contact's spring, in Hz. At rapier's own, a character sinks a centimetre into a light crate.
const STIFFNESS: f32 = 60.0;
/// The overlap that is left alone, in metres. It must come out of a character's skin.
const ALLOWED_OVERLAP: f32 = 2e-4;

/// Moves the bodies on by `dt`. Colliders that `passes` accepts are no obstacles: they are bodies themselves.
pub(crate) fn solve(
    bodies: &mut [Body],
    collision: &CollisionWorld,
    shapes: &mut Shapes,
    passes: &dyn Fn(&PlacedCollider) -> bool,
    dt: f32,
) {
    let obstacles = obstacles::near(collision, shapes, bodies, passes, dt);
    let mut island = Island::new(bodies[0].pose.position, if bodies.len() > 1 { ROUNDS } else { ROUNDS_ALONE }, dt);
    let handles: Vec<_> = bodies.iter().map(|body| island.add_body(body)).collect();
    for obstacle in &obstacles {
        island.add_obstacle(obstacle);
    }
    island.world.step_with_events(&Pairs { bodies, obstacles: &obstacles }, &());

    for (body, handle) in bodies.iter_mut().zip(handles) {
        let solved = &island.world.bodies[handle];
        let pose = Pose::new(island.origin + solved.translation().as_dvec3(), solved.rotation().normalize());
        (body.pose, body.velocity, body.spin) = match pose.checked() {
            Ok(pose) if solved.linvel().is_finite() && solved.angvel().is_finite() => {
                (pose, solved.linvel().clamp_length_max(MAX_SPEED), solved.angvel())
            }
            _ => (body.pose, Vec3::ZERO, Vec3::ZERO),
        };
    }
}

struct Island {
    world: PhysicsWorld,
    origin: DVec3,
}

impl Island {
    fn new(origin: DVec3, rounds: usize, dt: f32) -> Self {
        let mut world = PhysicsWorld { gravity: Vec3::ZERO, ..PhysicsWorld::default() };
        let parameters = &mut world.integration_parameters;
        parameters.dt = dt;
        parameters.num_solver_iterations = ((dt * SUBSTEP_RATE).round() as usize).max(4);
        parameters.num_internal_pgs_iterations = rounds;
        parameters.friction_in_bias_pass = true;
        parameters.normalized_allowed_linear_error = ALLOWED_OVERLAP;
        parameters.normalized_max_linear_velocity = MAX_SPEED;
        parameters.contact_softness.natural_frequency = STIFFNESS;
        parameters.static_contact_softness.natural_frequency = 2.0 * STIFFNESS;
        parameters.warmstart_joints = true;
        Self { world, origin }
    }

    fn local(&self, pose: Pose) -> rapier3d::math::Pose {
        rapier3d::math::Pose::from_parts((pose.position - self.origin).as_vec3(), pose.rotation)
    }

    /// Colliders are numbered as they come, which is how `Pairs` knows them.
    fn insert(&mut self, body: RigidBodyBuilder, collider: ColliderBuilder) -> RigidBodyHandle {
        let collider =
            collider.user_data(self.world.colliders.len() as u128).active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
        self.world.insert(body, collider.friction_combine_rule(CoefficientCombineRule::Min)).0
    }

    fn add_body(&mut self, body: &Body) -> RigidBodyHandle {
        let moving = RigidBodyBuilder::dynamic().pose(self.local(body.pose)).linvel(body.velocity).angvel(body.spin);
        // Without a look ahead, a fast body is well inside a surface before it has a contact with it.
        let moving = moving.soft_ccd_prediction(body.velocity.length() * self.world.integration_parameters.dt);
        let collider = ColliderBuilder::new(body.shape.clone()).mass_properties(body.mass);
        let handle = if body.is_prop() {
            self.insert(moving.angular_damping(SPIN_DAMPING), collider.friction(FRICTION))
        } else {
            self.insert(moving.lock_rotations().ccd_enabled(true), collider.friction(0.0))
        };
        self.world.bodies[handle].add_force(body.force, true);
        self.world.bodies[handle].add_torque(body.torque, true);
        if let Some(hinge) = body.hinge {
            let post = self.world.insert_body(RigidBodyBuilder::fixed().pose(self.local(hinge.rest)));
            self.world.insert_impulse_joint(post, handle, RevoluteJointBuilder::new(hinge.axis));
        }
        handle
    }

    /// A conveyor is a platform that starts every step in the same place.
    fn add_obstacle(&mut self, &Obstacle { placed, ref shape, pose, .. }: &Obstacle) {
        let dt = self.world.integration_parameters.dt;
        let body = if placed.moved() || placed.options.conveyor != Vec3::ZERO {
            let turn = placed.pose.rotation * placed.previous.rotation.conjugate();
            let spin = (turn.xyz() * turn.w.signum()).normalize_or_zero() * (angle_of(turn) / dt);
            let velocity =
                placed.displacement_at(pose.position) / dt + placed.direction_to_world(placed.options.conveyor);
            RigidBodyBuilder::kinematic_velocity_based().linvel(velocity).angvel(spin)
        } else {
            RigidBodyBuilder::fixed()
        };
        self.insert(body.pose(self.local(pose)), ColliderBuilder::new(shape.clone()).density(0.0).friction(FRICTION));
    }
}

/// Says which of an island's colliders meet.
struct Pairs<'a> {
    bodies: &'a [Body],
    obstacles: &'a [Obstacle<'a>],
}

impl PhysicsHooks for Pairs<'_> {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [context.collider1, context.collider2].map(|handle| context.colliders[handle].user_data as usize);
        let (first, second) = (a.min(b), a.max(b));
        let body = self.bodies.get(first)?;
        let meet = match self.bodies.get(second) {
            Some(other) => body.meets(other),
            None => {
                let obstacle = &self.obstacles[second - self.bodies.len()];
                obstacle.only.is_none_or(|only| only == first) && obstacle.placed.blocks(body.mask)
            }
        };
        meet.then(SolverFlags::default)
    }
}
