//! The part of a character's state that every mode shares: where it is, how it is turned, and how fast it goes.

use glam::{DVec3, Quat, Vec3};

use super::ledges::StepOff;
use super::local_gravity::LocalGravity;
use super::modes::{History, MovementMode};
use super::scripted::Script;
use super::settings::Settings;
use crate::codec::fields;
use crate::math::{Measure, Pose, arc, flatten, min};
use crate::mover::capsule::Capsule;
use crate::mover::free_space::FreeSpace;
use crate::mover::horizontal::Walls;
use crate::mover::tolerances::skin;
use crate::slots::ColliderId;

/// What it takes to draw a character.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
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

fields!(Placement { position, rotation, lag, facing, rise });

impl Placement {
    /// The model's feet, with the frame that a camera orbits in.
    pub fn view(&self, height: f32) -> Pose {
        let (up, rotation) = (self.rotation * Vec3::Y, self.lag * self.rotation);
        let offset = (up - rotation * Vec3::Y) * (height / 2.0) + up * self.rise;
        Pose::new(self.position + offset.as_dvec3(), rotation)
    }

    /// Where forward is under a view's yaw.
    pub fn heading(&self, yaw: f32) -> Vec3 {
        self.rotation * (crate::math::turn(Vec3::Y, yaw) * Vec3::NEG_Z)
    }

    pub fn model_rotation(&self) -> Quat {
        let yaw = arc(self.rotation * Vec3::NEG_Z, self.facing, self.rotation * Vec3::Y);
        (self.lag * yaw * self.rotation).normalize()
    }
}

/// A velocity in parts, kept apart so that steering cannot erase a launch.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Velocity {
    /// The horizontal velocity that input controls. On the ground its length is the speed along the surface.
    pub steered: Vec3,
    /// What input does not control: falling, impulses, what a conveyor gave on leaving it, a skater's momentum.
    pub carried: Vec3,
    /// The velocity of the frame that the others are measured in: see `platforms.rs`.
    pub platform: Vec3,
    /// The velocity of the conveyor underfoot.
    pub belt: Vec3,
}

fields!(Velocity { steered, carried, platform, belt });

impl Velocity {
    /// Its own velocity, apart from the ground's.
    #[inline]
    pub fn own(&self) -> Vec3 {
        self.steered + self.carried
    }

    /// Takes away what points into walls, each of which draws back at a speed at which it may be followed.
    pub fn clip(&mut self, walls: &Walls, retreats: [f32; 2]) {
        let over_belt = walls.retreats_from(retreats, self.belt);
        self.carried = walls.clip_following(self.carried, over_belt);
        let left = walls.retreats_from(over_belt, self.carried);
        self.steered = walls.clip_following(self.steered, [min(left[0], over_belt[0]), min(left[1], over_belt[1])]);
        self.belt = walls.clip_following(self.belt, walls.retreats_from(retreats, self.own()));
    }

    /// For one who has not moved at all. Two walls do not tell all of a corner, and a speed that they leave would be
    /// read by the game, and by those who follow, as a real one. Under `least` it may just be starting to slide.
    /// On a conveyor its speed is what holds it in place.
    pub fn stop_if_over(&mut self, least: f32) {
        if self.belt == Vec3::ZERO && self.own().norm() > least {
            (self.steered, self.carried) = (Vec3::ZERO, Vec3::ZERO);
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    pub placement: Placement,
    /// The body's up: `placement.rotation` applied to +y.
    pub axis: Vec3,
    pub height: f32,
    pub crouching: bool,
    /// How much of the skin has given way in a tight gap.
    pub squeeze: f32,
    pub crushed: bool,
    pub velocity: Velocity,
    /// The prop whose mass it was part of in the last step.
    pub prop: Option<ColliderId>,

    pub gravity: LocalGravity,
    /// The part of gravity's turns that the body has yet to make.
    pub pending_turn: Quat,
    /// Whether the body is turned to an aligning surface, or on its way back from one.
    pub leaning: bool,

    /// How much longer a request to jump stands.
    pub jump_request: Option<f32>,
    pub step_off: Option<StepOff>,
    pub script: Option<Script>,
    pub history: History,

    /// It was put here, so it may be inside something.
    pub needs_depenetration: bool,
    /// It was put here since gravity was last set, so its frame jumps to the gravity here, about its feet.
    pub needs_upright: bool,
    /// Something changed near it, so it must check its room and its ground even if it is idle.
    pub needs_ground_check: bool,
    /// It was given its velocity whole, and has yet to take as steered the part that its input asks for.
    pub needs_steering: bool,
    /// The way that the game wants it to face once it stands upright.
    pub needs_facing: Option<Vec3>,
    pub free_space: FreeSpace,
}

fields!(Body {
    placement,
    axis,
    height,
    crouching,
    squeeze,
    crushed,
    velocity,
    prop,
    gravity,
    pending_turn,
    leaning,
    jump_request,
    step_off,
    script,
    history,
    needs_depenetration,
    needs_upright,
    needs_ground_check,
    needs_steering,
    needs_facing,
    free_space
});

impl Body {
    pub fn new(position: DVec3, height: f32, gravity: LocalGravity) -> Self {
        let rotation = gravity.current.rotation;
        Self {
            placement: Placement { position, rotation, lag: Quat::IDENTITY, facing: rotation * Vec3::NEG_Z, rise: 0.0 },
            axis: gravity.up,
            height,
            crouching: false,
            squeeze: 0.0,
            crushed: false,
            velocity: Velocity::default(),
            prop: None,
            gravity,
            pending_turn: Quat::IDENTITY,
            leaning: false,
            jump_request: None,
            step_off: None,
            script: None,
            history: History::new(MovementMode::Air),
            needs_depenetration: true,
            needs_upright: true,
            needs_ground_check: true,
            needs_steering: false,
            needs_facing: None,
            free_space: FreeSpace::default(),
        }
    }

    /// Its capsule with the skin, measured from where the foot sphere's centre is now.
    #[inline(always)]
    pub fn capsule(&self, radius: f32) -> Capsule {
        Capsule {
            origin: self.placement.position + (self.axis * radius).as_dvec3(),
            axis: self.axis * (self.height - 2.0 * radius),
            radius: radius + skin(radius) - self.squeeze,
        }
    }

    #[inline(always)]
    pub fn centre(&self) -> DVec3 {
        self.placement.position + (self.axis * (self.height / 2.0)).as_dvec3()
    }

    /// The strength of the gravity that it feels.
    #[inline(always)]
    pub fn pull(&self, settings: &Settings) -> f32 {
        self.gravity.current.strength * settings.gravity_scale
    }

    /// The same in the air, where it rises at this speed.
    #[inline(always)]
    pub fn pull_in_air(&self, rise: f32, settings: &Settings) -> f32 {
        if rise > 0.0 { self.pull(settings) } else { self.pull(settings) * settings.fall_gravity_scale }
    }

    /// A direction along its up says nothing of where to face.
    pub fn turn_model_to(&mut self, direction: Vec3) {
        /// The part across up of a unit direction must be longer than this, or it is rounding.
        const MIN_ACROSS: f32 = 1e-4;
        let across = flatten(direction, self.axis);
        if across.norm() > MIN_ACROSS {
            self.placement.facing = across.normalize();
        }
    }

    /// Turns everything that turns with the body, about its feet.
    pub fn rotate(&mut self, delta: Quat) {
        let placement = &mut self.placement;
        placement.rotation = (delta * placement.rotation).normalize();
        self.axis = placement.rotation * Vec3::Y;
        placement.facing = flatten(delta * placement.facing, self.axis).unit().unwrap_or(placement.facing);
    }

    /// The same about the centre of its foot sphere.
    pub fn rotate_about_foot_sphere(&mut self, delta: Quat, radius: f32) {
        let axis = self.axis;
        self.rotate(delta);
        self.placement.position += ((axis - self.axis) * radius).as_dvec3();
    }
}
