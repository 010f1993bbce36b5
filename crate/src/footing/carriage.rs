//! How the whole body is carried, before the feet are placed: its lean into turns and starts, the lag of a push-off, a
//! swimmer's depth and pitch, and a climber's distance from the wall.

use super::Role;
use super::character_motion::{CharacterMotion, Travel};
use super::holds::Wall;
use super::inertia::Spring;
use super::math::{level, pitched, smoothstep, tidy, within};
use super::rig::Analysis;
use super::vectors::{Quat, Vec3, Vec4};
use crate::character::MovementMode;

/// Radians of lean for each m/s² of acceleration, and the most. A true balance would be 0.1, but games accelerate
/// several times as hard as people do.
const LEAN: f32 = 0.04;
const MOST_LEAN: f32 = 0.3;
/// Radians of lean into a gradient of 1, for a gait that was not made for it.
const UPHILL_LEAN: f32 = 0.25;
/// The share of a lean for which the hips move too, as if the body leant from its feet.
const LEAN_SHIFT: f32 = 0.45;
/// Seconds, of a lean, and of a change of place on a wall or in water.
const LEAN_HALF_LIFE: f32 = 0.1;
const FIT_HALF_LIFE: f32 = 0.07;
/// A jump's hips start this many times its speed slower than the capsule, so they dip before they rise, and catch up
/// with this half-life in seconds. Both are for a leg of one metre, as are the least and the most m/s that count.
const PUSH_LAG: f32 = 1.9;
const PUSH_HALF_LIFE: f32 = 0.125;
const PUSH_SPEEDS: [f32; 2] = [1.5, 6.0];
/// Seconds, for a leg of one metre, for which a jumper's feet keep their plants if the legs reach.
const PUSH_TIME: f32 = 0.12;
/// Heights of the character over its feet at which a swimmer has its shoulders: at the surface, when it floats.
const SWIMMING_SHOULDERS: f32 = 0.765;
/// The share of its way's slope that a swimmer or a flier pitches by.
const DIVE: f32 = 0.75;
/// Arm lengths from the shoulders to a wall, and up to a ledge.
const WALL_GAP: f32 = 0.48;
const LEDGE_REACH: f32 = 0.72;
/// Radians that a climber leans towards its wall, which leaves its knees room.
const CLIMBING_LEAN: f32 = 0.12;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Carriage {
    /// The level direction that the head leans in, as long as the angle. `w` is a pitch, with the front up.
    lean: Spring,
    shift: Spring,
    /// Seconds left of a push-off.
    pushing: f32,
}

/// What the carriage goes by. The points are of the animated pose.
pub(crate) struct Bearing<'a> {
    pub rig: &'a Analysis,
    pub body: &'a CharacterMotion,
    pub travel: &'a Travel,
    pub wall: Option<&'a Wall>,
    pub size: f32,
    pub hips: Vec3,
    /// Between the shoulders. It is needed only off the feet.
    pub shoulders: Vec3,
    /// Another engine's pose is only fitted to what it holds.
    pub foreign: bool,
    /// The ground's rise along the way, as far as the clips do not lean into it.
    pub climb: f32,
}

impl Carriage {
    pub fn update(&mut self, now: &Bearing, dt: f32) {
        let (travel, unit) = (now.travel, (now.rig.leg * now.size).sqrt());
        if travel.fresh {
            *self = Self::default();
        }
        self.pushing -= dt;
        if travel.launch > PUSH_SPEEDS[0] * unit && !(now.foreign || now.body.skating || now.body.is_off_its_feet()) {
            self.shift.velocity.y -= PUSH_LAG * travel.launch.min(PUSH_SPEEDS[1] * unit);
            self.pushing = PUSH_TIME * unit;
        }
        self.lean.follow(Self::wanted_lean(now), LEAN_HALF_LIFE, dt);
        let is_fitted = now.body.is_off_its_feet();
        let shoulders = if is_fitted { now.hips + self.turn() * (now.shoulders - now.hips) } else { now.hips };
        let half_life = if travel.supported || is_fitted { FIT_HALF_LIFE } else { PUSH_HALF_LIFE * unit };
        self.shift.follow(Self::wanted_shift(now, shoulders).extend(0.0), half_life, dt);
    }

    fn wanted_lean(now: &Bearing) -> Vec4 {
        let (travel, has) = (now.travel, |role: Role| now.rig.roles[role as usize].is_some());
        let dive = || {
            let effort = smoothstep(0.2, 1.5, travel.whole_velocity().norm());
            Vec4::W * DIVE * effort * libm::atan2f(travel.vertical, travel.speed)
        };
        match (now.body.mode, now.wall) {
            (MovementMode::Climb, Some(wall)) => Vec4::W * (libm::atan2f(wall.inward.y, 1.0) - CLIMBING_LEAN),
            _ if now.foreign => Vec4::ZERO,
            (MovementMode::Swim, _) if has(Role::Swim) => dive(),
            (MovementMode::Fly, _) if has(Role::Fly) => dive() * smoothstep(0.5, 2.5, travel.speed),
            _ if !travel.supported => Vec4::ZERO,
            _ => {
                // A body on many legs would dig its nose in, and a skater's feet cannot go back to catch it.
                let along = if now.rig.limbs.len() > 2 || now.body.skating { 0.3 } else { 1.0 };
                let uphill = if now.rig.limbs.len() > 2 { 0.0 } else { UPHILL_LEAN * now.climb };
                let lean = travel.acceleration * LEAN + travel.direction() * uphill;
                (lean * (MOST_LEAN / lean.norm()).min(1.0) * Vec3::new(1.0, 0.0, along)).extend(0.0)
            }
        }
    }

    fn wanted_shift(now: &Bearing, shoulders: Vec3) -> Vec3 {
        let arm = now.rig.upper.arm_length() * now.size;
        let Some(wall) = now.wall else {
            let swims = now.body.mode == MovementMode::Swim && !now.foreign;
            return Vec3::Y * if swims { SWIMMING_SHOULDERS * now.body.full_height - shoulders.y } else { 0.0 };
        };
        let closer = wall.inward * within((wall.point - shoulders).dot(wall.inward) - WALL_GAP * arm, now.body.radius);
        let higher = wall.point.y - LEDGE_REACH * arm - shoulders.y;
        match now.body.mode {
            MovementMode::Climb => closer,
            MovementMode::Hang => closer + Vec3::Y * higher,
            _ => Vec3::Y * higher.max(0.0),
        }
    }

    pub fn is_neutral(&self) -> bool {
        self.lean.offset == Vec4::ZERO && self.shift.offset == Vec4::ZERO
    }

    pub fn is_pushing_off(&self) -> bool {
        self.pushing > 0.0
    }

    /// About the point between the hips.
    pub fn turn(&self) -> Quat {
        let lean = level(self.lean.offset.truncate());
        // A lean is small, so half of it is its own tangent.
        let leant = tidy(Quat::from_vec4((Vec3::Y.cross(lean) / 2.0).extend(1.0)));
        if self.lean.offset.w == 0.0 { leant } else { leant * pitched(self.lean.offset.w) }
    }

    /// `leg` is the height of the hips.
    pub fn shift(&self, leg: f32) -> Vec3 {
        self.shift.offset.truncate() + level(self.lean.offset.truncate()) * LEAN_SHIFT * leg
    }
}
