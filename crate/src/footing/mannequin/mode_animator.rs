//! Lays the pose of a movement mode over the mannequin's footing, easing from each to the next.

use super::figure::Figure;
use super::{JOINTS, PELVIS, mode_poses};
use crate::MovementMode;
use crate::footing::rig::FITTED_HEIGHT;
use crate::footing::transform::{fade, level, mix, smoothstep};
use crate::footing::{Footing, Transform};
use crate::math::Measure;
use glam::{Mat4, Vec3};

/// Seconds, of a change of pose, and of the velocity that a pose leans into.
const POSE_HALF_LIFE: f32 = 0.045;
const LEAN_HALF_LIFE: f32 = 0.14;
/// A pose with a smaller weight cannot be seen.
const FAINTEST: f32 = 0.004;

/// The modes that footing has no clip for.
const POSES: [(MovementMode, fn(&Parameters) -> Figure); 7] = [
    (MovementMode::Swim, mode_poses::swim),
    (MovementMode::Fly, mode_poses::fly),
    (MovementMode::Climb, mode_poses::climb),
    (MovementMode::Hang, mode_poses::hang),
    (MovementMode::Mantle, mode_poses::mantle),
    (MovementMode::Wall, mode_poses::wall),
    (MovementMode::Dash, mode_poses::dash),
];

/// What a character did in one step, in the model's frame and scaled to the mannequin as it is built.
#[derive(Clone, Copy)]
pub(crate) struct ModeMotion {
    mode: MovementMode,
    velocity: Vec3,
    radius: f32,
    ledge: Option<f32>,
}

impl ModeMotion {
    /// `ledge` is the height over the feet of what is being mantled, and `stature` the character's standing height.
    pub fn new(mode: MovementMode, velocity: Vec3, radius: f32, ledge: Option<f32>, stature: f32) -> Self {
        let scale = FITTED_HEIGHT / stature;
        Self { mode, velocity: velocity * scale, radius: radius * scale, ledge: ledge.map(|height| height * scale) }
    }
}

/// All that a pose is a function of.
#[derive(Clone, Copy, Default)]
pub(super) struct Parameters {
    pub seconds: f32,
    /// Smoothed.
    pub velocity: Vec3,
    /// Metres swum, and metres moved along walls to the right and upwards, so that hands stay on their holds.
    pub swum: f32,
    pub across: f32,
    pub climbed: f32,
    /// Metres from the axis forwards to a wall that the capsule touches.
    pub wall: f32,
    /// The edge that is being mantled: metres over the feet, and in front of the axis.
    pub ledge: f32,
    pub edge: f32,
    weights: [f32; POSES.len()],
}

impl Parameters {
    fn lerp(&self, next: &Self, share: f32) -> Self {
        let between = |field: fn(&Self) -> f32| mix(field(self), field(next), share);
        Self {
            seconds: between(|now| now.seconds),
            velocity: self.velocity.lerp(next.velocity, share),
            swum: between(|now| now.swum),
            across: between(|now| now.across),
            climbed: between(|now| now.climbed),
            wall: next.wall,
            ledge: between(|now| now.ledge),
            edge: between(|now| now.edge),
            weights: core::array::from_fn(|pose| mix(self.weights[pose], next.weights[pose], share)),
        }
    }

    /// From 0 at rest to 1 at a speed in metres a second.
    pub fn effort(&self, speed: f32) -> f32 {
        smoothstep(0.1 * speed, speed, self.velocity.norm())
    }
}

/// The last two steps, to draw between.
#[derive(Clone, Default)]
pub(crate) struct ModeAnimator {
    previous: Parameters,
    current: Parameters,
    mantling: bool,
}

impl ModeAnimator {
    pub fn step(&mut self, motion: ModeMotion, dt: f32) {
        let (now, moved) = (&mut self.current, motion.velocity * dt);
        let mantling = motion.mode == MovementMode::Mantle;
        if mantling && !self.mantling {
            (now.ledge, now.edge) = (motion.ledge.unwrap_or(0.0) + moved.y, motion.radius);
        }
        (self.previous, self.mantling) = (*now, mantling);

        (now.seconds, now.wall) = (now.seconds + dt, motion.radius);
        now.velocity = now.velocity.lerp(motion.velocity, fade(dt, LEAN_HALF_LIFE));
        match motion.mode {
            MovementMode::Swim => now.swum += moved.norm(),
            MovementMode::Climb | MovementMode::Hang => {
                (now.across, now.climbed) = (now.across + moved.x, now.climbed + moved.y);
            }
            MovementMode::Mantle => {
                (now.ledge, now.edge) = (motion.ledge.unwrap_or(now.ledge - moved.y), now.edge - level(moved).norm());
            }
            _ => {}
        }
        for (weight, (mode, _)) in now.weights.iter_mut().zip(POSES) {
            *weight = mix(*weight, f32::from(mode == motion.mode), fade(dt, POSE_HALF_LIFE));
            if *weight < FAINTEST && mode != motion.mode {
                *weight = 0.0;
            }
        }
    }

    /// As [`Footing::pose`] does for a footing of the mannequin, with the modes' poses laid over it.
    pub fn pose(&self, footing: &Footing, alpha: f32, out: &mut [Mat4]) {
        let mut local = [Transform::IDENTITY; JOINTS.len()];
        footing.local_pose(alpha, &mut local);
        let now = self.previous.lerp(&self.current, alpha);
        // Each pose is averaged into those before it, footing's being the first.
        let mut so_far = (1.0 - now.weights.iter().sum::<f32>()).max(0.0);
        for (&weight, (_, pose)) in now.weights.iter().zip(POSES).filter(|(weight, _)| **weight > 0.0) {
            so_far += weight;
            for (joint, posed) in local.iter_mut().zip(pose(&now).local()).skip(PELVIS) {
                *joint = joint.lerp(&posed, weight / so_far);
            }
        }
        let placement = footing.placement().matrix();
        for (joint, local) in local.iter().enumerate() {
            out[joint] = JOINTS[joint].1.map_or(placement, |parent| out[parent]) * local.matrix();
        }
    }
}
