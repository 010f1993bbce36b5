//! What a game can make a character do besides steering it: the tools for moves of its own.

use glam::Vec3;

use super::controller::{Character, SAME_VELOCITY};
use super::modes::{Dash, Mode, MovementMode};
use super::state::State;
use crate::error::{self, MAX_SPEED, Result, require};
use crate::math::{Measure, flatten};
use crate::mover::travel::along_ground;

impl Character {
    /// How it is moving.
    pub fn mode(&self) -> MovementMode {
        self.state.mode.kind()
    }

    /// Moves it by a displacement, with collision, and leaves no momentum. This is for root motion, and for
    /// [`Locomotion::Manual`](crate::Locomotion::Manual). Calls add up until the next step. One that comes before
    /// [`advance`](crate::World::advance) is spread over that frame's time.
    ///
    /// On the ground a move that does not rise is a walk: it follows slopes, takes steps and snaps down.
    ///
    /// ```
    /// # use surefoot::{Collider, Settings, Shape, World};
    /// # let mut world = World::default();
    /// # world.add_collider(Collider::new(Shape::cuboid([9.0, 0.5, 9.0])?).at([0.0, -0.5, 0.0]))?;
    /// let hero = world.add_character([0.0, 0.0, 0.0], Settings::default())?;
    /// world.character_mut(hero)?.move_by([0.5, 0.0, 0.0])?;
    /// world.step(1.0 / 60.0)?;
    /// world.step(1.0 / 60.0)?;
    /// assert!((world.character(hero)?.position().x - 0.5).abs() < 1e-4);
    /// # Ok::<(), surefoot::Error>(())
    /// ```
    pub fn move_by(&mut self, displacement: impl Into<Vec3>) -> Result<()> {
        let displacement = error::velocity("displacement", displacement.into())?;
        let script = self.state.body.script.get_or_insert_default();
        script.asked = (script.asked + displacement).clamp_length_max(2.0 * MAX_SPEED);
        Ok(())
    }

    /// Sets its velocity in the world, as if it had reached that by itself: steering and braking go on from there.
    /// It lets go of a ladder or a ledge, and ends a dash. Its own velocity changes nothing.
    pub fn set_velocity(&mut self, velocity: impl Into<Vec3>) -> Result<()> {
        let (velocity, before) = (error::velocity("velocity", velocity.into())?, self.velocity());
        if velocity.apart(before) <= SAME_VELOCITY {
            return Ok(());
        }
        let State { body, mode } = &mut self.state;
        if matches!(mode, Mode::Climb(_) | Mode::Hang(_) | Mode::Mantle(_) | Mode::Dash(_)) {
            *mode = Mode::free(mode.support().copied(), body, &self.settings);
        }
        let up = mode.support().map_or(body.gravity.up, |support| support.up(body));
        if let Some(air) = mode.air_mut().filter(|_| (velocity - before).dot(up).abs() > SAME_VELOCITY) {
            air.end_jump();
        }
        let own = velocity - body.velocity.platform - body.velocity.belt;
        let walked = mode.support().and_then(|support| along_ground(own, support.ground.normal, up));
        (body.velocity.steered, body.velocity.carried) = match (*mode, walked) {
            (Mode::Manual(_), _) => (Vec3::ZERO, Vec3::ZERO),
            (Mode::Fly | Mode::Swim(_), _) => (own, Vec3::ZERO),
            (_, Some(walked)) => (walked, Vec3::ZERO),
            (_, None) => (flatten(own, up), up * own.dot(up)),
        };
        (body.needs_steering, body.needs_ground_check, body.step_off) = (false, true, None);
        Ok(())
    }

    /// Covers a distance in a time, with no gravity and no steering, and leaves no momentum. On the ground a dash
    /// that does not point up follows slopes and steps.
    pub fn dash(&mut self, direction: impl Into<Vec3>, distance: f32, seconds: f32) -> Result<()> {
        let direction = error::direction("direction", direction.into())?;
        require(seconds > 0.0 && seconds <= 60.0, "seconds", "a number over 0, up to 60")?;
        let speed = distance / seconds;
        require((0.0..=MAX_SPEED).contains(&speed), "distance", "a number from 0, up to 1000 for each second")?;
        Dash::begin(&mut self.state, direction * speed, seconds);
        Ok(())
    }

    /// The unit direction that the model faces.
    pub fn facing(&self) -> Vec3 {
        self.state.body.placement.facing
    }

    /// Turns the model at once to face a direction in the world. The part along the body's up is dropped.
    /// [`Input::face`](crate::Input::face) turns it smoothly, and keeps it so.
    pub fn set_facing(&mut self, direction: impl Into<Vec3>) -> Result<()> {
        let (direction, body) = (error::direction("facing", direction.into())?, &mut self.state.body);
        // One who has just been put down may yet be turned to the gravity there.
        body.needs_facing = body.needs_upright.then_some(direction);
        body.turn_model_to(direction);
        self.before.facing = body.placement.facing;
        Ok(())
    }

    /// Crouches at once and holds the crouch in its input, as for one who begins in a vent.
    pub fn crouch(&mut self) {
        let body = &mut self.state.body;
        (body.height, body.crouching, body.needs_ground_check) = (self.settings.wanted_height(true), true, true);
        self.input.crouch = true;
    }
}
