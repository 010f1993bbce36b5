//! All that a character remembers from one step to the next, and what is worked out once from its settings.

use glam::{DVec3, Quat, Vec3};

use super::settings::Settings;
use crate::codec::fields;
use crate::gravity::frame::Gravity;
use crate::math::{Measure, Pose, along, ease};
use crate::mover::clearing::Clearing;
use crate::mover::ground::Ground;
use crate::mover::sweep::Limits;
use crate::slots::ColliderId;

/// A slope this much over the limit is still walkable, so that rounding cannot make one at the limit flicker.
const SLOPE_TOLERANCE_DEGREES: f32 = 0.1;
/// The time constant, in seconds, with which the model catches up with the capsule after a step.
const STEP_SMOOTHING: f32 = 0.07;

/// Stand in `State::source` for gravity that comes from no field.
pub(super) const FROM_WORLD: u32 = u32::MAX;
pub(super) const FROM_ITSELF: u32 = u32::MAX - 1;

/// What it takes to draw a character.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stance {
    /// The feet.
    pub position: DVec3,
    /// The body's frame.
    pub rotation: Quat,
    /// What the model and the view have yet to turn after the capsule swapped its ends.
    pub lag: Quat,
    /// The way that the model faces: a unit vector across the body's up.
    pub facing: Vec3,
    /// How far above the capsule the model is drawn, while it smooths a step.
    pub rise: f32,
}

fields!(Stance { position, rotation, lag, facing, rise });

impl Stance {
    /// The model's feet, with the frame that a camera orbits in.
    pub fn view(&self, height: f32) -> Pose {
        let (up, rotation) = (self.rotation * Vec3::Y, self.lag * self.rotation);
        let offset = (up - rotation * Vec3::Y) * (height / 2.0) + up * self.rise;
        Pose::new(self.position + offset.as_dvec3(), rotation)
    }

    pub fn model_rotation(&self) -> Quat {
        let yaw = crate::math::arc(self.rotation * Vec3::NEG_Z, self.facing, self.rotation * Vec3::Y);
        (self.lag * yaw * self.rotation).normalize()
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct State {
    pub stance: Stance,
    /// The body's up: `stance.rotation` applied to +y.
    pub axis: Vec3,
    pub height: f32,
    /// How much of the skin has given way in a tight gap.
    pub squeeze: f32,

    /// The level velocity that input controls. On the ground its length is the speed along the surface.
    pub steered: Vec3,
    /// The velocity that input does not control: falling, impulses, a platform's parting gift, a skater's momentum.
    pub carried: Vec3,
    /// The velocity of the ground underfoot.
    pub platform: Vec3,
    pub ground: Option<Ground>,
    pub ground_collider: Option<ColliderId>,
    /// Whether the ground is an aligning surface.
    pub aligned: bool,
    /// Whether the body is turned to an aligning surface, or on its way back from one.
    pub leaning: bool,

    /// Gravity as it acts now, and its up.
    pub gravity: Gravity,
    pub up: Vec3,
    pub own_gravity: Option<Gravity>,
    /// The field that gravity comes from, or one of the `FROM` constants.
    pub source: u32,
    /// The source's rotation when it was last read.
    pub source_rotation: Quat,
    /// The part of gravity's turns that the body has yet to make.
    pub pending: Quat,

    /// How much longer a request to jump stands.
    pub jump_request: Option<f32>,
    /// How much longer a jump counts as one from the ground.
    pub coyote: f32,
    pub air_jumps_made: u32,
    /// During the rise of a jump that can still be cut: the upward speed that is not the jump's own.
    pub jump_base: Option<f32>,
    /// The velocity and remaining time of a step off a ledge.
    pub ledge_velocity: Vec3,
    pub ledge_time: f32,
    pub crouching: bool,
    pub crushed: bool,

    /// It was put here, so it may be inside something.
    pub misplaced: bool,
    /// It was put here since gravity was last set, so its frame jumps to the gravity here, about its feet.
    pub arrived: bool,
    /// Something changed near it, so it must check its room and its ground even if it is idle.
    pub unsettled: bool,
    /// Its last step met a wall or a step, so the next is likely to.
    pub wary: bool,
    pub clearing: Clearing,
}

fields!(State {
    stance,
    axis,
    height,
    squeeze,
    steered,
    carried,
    platform,
    ground,
    ground_collider,
    aligned,
    leaning,
    gravity,
    up,
    own_gravity,
    source,
    source_rotation,
    pending,
    jump_request,
    coyote,
    air_jumps_made,
    jump_base,
    ledge_velocity,
    ledge_time,
    crouching,
    crushed,
    misplaced,
    arrived,
    unsettled,
    wary,
    clearing
});

impl State {
    pub fn new(position: DVec3, height: f32, gravity: Gravity) -> Self {
        let rotation = gravity.rotation;
        Self {
            stance: Stance { position, rotation, lag: Quat::IDENTITY, facing: rotation * Vec3::NEG_Z, rise: 0.0 },
            axis: gravity.up(),
            height,
            squeeze: 0.0,
            steered: Vec3::ZERO,
            carried: Vec3::ZERO,
            platform: Vec3::ZERO,
            ground: None,
            ground_collider: None,
            aligned: false,
            leaning: false,
            gravity,
            up: gravity.up(),
            own_gravity: None,
            source: FROM_WORLD,
            source_rotation: rotation,
            pending: Quat::IDENTITY,
            jump_request: None,
            coyote: 0.0,
            air_jumps_made: 0,
            jump_base: None,
            ledge_velocity: Vec3::ZERO,
            ledge_time: 0.0,
            crouching: false,
            crushed: false,
            misplaced: true,
            arrived: true,
            unsettled: true,
            wary: false,
            clearing: Clearing::default(),
        }
    }

    /// Whether a step could have made this state. A snapshot's digest catches accidents, and this catches forgeries.
    pub fn is_sound(&self) -> bool {
        let normals = self.ground.iter().flat_map(|ground| [ground.normal, ground.contact]);
        let rotations =
            [self.stance.rotation, self.stance.lag, self.gravity.rotation, self.source_rotation, self.pending];
        self.stance.position.is_finite()
            && normals.chain([self.axis, self.up]).all(Vec3::is_normalized)
            && rotations.into_iter().all(Quat::is_normalized)
            && [self.steered, self.carried, self.platform, self.ledge_velocity]
                .iter()
                .all(|velocity| velocity.norm() < 1e5)
            && (0.0..=1000.0).contains(&self.height)
            && (0.0..0.01).contains(&self.squeeze)
            && self.clearing.is_sound()
            && self.own_gravity.iter().chain([&self.gravity]).all(|gravity| gravity.checked().is_ok())
    }

    /// What slopes and input are judged against: an aligning surface's normal while on one, and otherwise gravity's up.
    #[inline]
    pub fn footing_up(&self) -> Vec3 {
        match &self.ground {
            Some(ground) if self.aligned => ground.normal,
            _ => self.up,
        }
    }

    /// The steered velocity, tilted into the ground at its full length.
    pub fn steered_along_ground(&self) -> Vec3 {
        self.ground.map_or(self.steered, |ground| along(self.steered, ground.normal, self.footing_up()))
    }

    /// Turns everything that turns with the body.
    pub fn turn_body(&mut self, delta: Quat) {
        self.stance.rotation = (delta * self.stance.rotation).normalize();
        self.axis = self.stance.rotation * Vec3::Y;
        self.stance.facing =
            crate::math::flatten(delta * self.stance.facing, self.axis).unit().unwrap_or(self.stance.facing);
    }
}

/// What follows from the settings and the length of a step, and is too slow to work out every time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Derived {
    pub dt: f32,
    pub limits: Limits,
    pub model_turn: f32,
    pub step_smoothing: f32,
}

impl Derived {
    pub fn new(settings: &Settings, dt: f32) -> Self {
        let level = libm::cosf((settings.max_slope_degrees + SLOPE_TOLERANCE_DEGREES).to_radians());
        Self {
            dt,
            limits: Limits { level, step: settings.step_height, snap: settings.snap_distance },
            model_turn: ease(dt, settings.model_turn_time),
            step_smoothing: ease(dt, STEP_SMOOTHING),
        }
    }
}
