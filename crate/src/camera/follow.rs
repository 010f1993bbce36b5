//! How the camera goes after a moving character: the pivot's lag, and the swing in behind.
//!
//! Both solve their equations exactly over a frame, so the frame rate does not show. Both go by the character's
//! motion against what it rides, so a steady vehicle changes nothing.

use glam::{DVec3, Quat, Vec3};

use crate::character::Character;
use crate::math::{Measure, ease, max, min};

/// Seconds after the player has turned the view for which it does not swing.
const SWING_PAUSE: f32 = 1.0;
/// A shift of more than the body's height, and this many times what its speed explains, is a teleport.
const SPEED_SLACK: f32 = 2.0;
/// A slower `speed` setting, in m/s, counts as this where it divides.
const LEAST_SPEED: f32 = 0.01;

/// How far the pivot trails the character.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lag {
    behind: Vec3,
    /// The feet and their speed at the last update.
    last: Option<(DVec3, f32)>,
}

impl Lag {
    /// Gives the way from the character's `feet` to where they are followed, no longer than `most`.
    pub fn update(&mut self, character: &Character, feet: DVec3, time: f32, most: f32, elapsed: f32) -> Vec3 {
        let speed = character.velocity().norm();
        let (from, last_speed) = self.last.replace((feet, speed)).unwrap_or((feet, speed));
        let moved = (feet - from).as_vec3();
        if time == 0.0 || moved.norm() > character.height() + SPEED_SLACK * max(speed, last_speed) * elapsed {
            self.behind = Vec3::ZERO;
        } else if elapsed > f32::EPSILON {
            // In a paused world a platform has a velocity, and goes nowhere.
            let platform = if moved == Vec3::ZERO { Vec3::ZERO } else { character.state.body.velocity.platform };
            let steady = (platform - moved / elapsed) * time;
            self.behind = self.behind.lerp(steady, ease(elapsed, time)).clamp_length_max(most);
        }
        self.behind
    }
}

/// The turn of the view towards the way that the character goes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Swing {
    /// Seconds until it may act again.
    pause: f32,
}

impl Swing {
    pub fn pause(&mut self) {
        self.pause = SWING_PAUSE;
    }

    /// Gives the radians to add to the yaw of a view that is `level` without its pitch. The rate goes with the sine
    /// of the angle that is left, so a character that runs at the camera does not spin it.
    pub fn update(&mut self, character: &Character, level: Quat, rate: f32, elapsed: f32) -> f32 {
        let seconds = max(elapsed - self.pause, 0.0);
        self.pause = max(self.pause - elapsed, 0.0);
        let way = (level.conjugate() * character.state.body.velocity.own()).with_y(0.0);
        let pace = min(way.norm() / max(character.settings().speed, LEAST_SPEED), 1.0);
        if rate * pace * seconds == 0.0 {
            return 0.0;
        }
        // Under that law the tangent of half the angle decays exponentially.
        let angle = libm::atan2f(-way.x, -way.z);
        let (sin, cos) = libm::sincosf(angle / 2.0);
        angle - 2.0 * libm::atan2f(sin * (1.0 - ease(rate * pace * seconds, 1.0)), max(cos, 0.0))
    }
}
