//! Carries out commands: key actions, tuning, and putting characters back.

use std::{f32::consts::PI, sync::Arc};

use glam::{DVec3, Quat, Vec3};

use super::Run;
use crate::{
    Gravity,
    error::MAX_SPEED,
    math::{flatten, turn},
    scenario::{
        command::Command,
        controls::Record,
        error::Result,
        format::{Effect, Side},
    },
};

impl Run {
    pub(super) fn obey(&mut self, command: &Command, record: Record) -> Result<()> {
        // A setting that was changed earlier in the run can rule out a later change, such as a height for its radius.
        let Ok(knobs) = self.progress.knobs.after(command, &self.scenario) else { return Ok(()) };
        self.progress.knobs = knobs;
        match *command {
            Command::Act(index) => self.act(&Arc::clone(&self.scenario).actions[index].effect, record),
            Command::Flip => self.flip_gravity(record),
            Command::Tune(_) => self.apply_settings(),
            Command::Gravity(strength) => {
                Ok(self.world.set_gravity(Gravity::new(self.world.gravity().rotation, strength))?)
            }
            Command::Crowd(_) => self.resize_crowd(),
            Command::Stage(..) => self.apply_stages(),
            Command::Link(..) => Ok(()),
            Command::Trial(index) => self.start_trial(index),
            Command::Place(position) => {
                let local = self.progress.placement[1].to_local(position.into());
                self.progress.comeback = local - self.scenario.characters[0].position.0;
                (0..self.players.len()).try_for_each(|index| self.bring_back(index, Vec3::ZERO))
            }
        }
    }

    fn act(&mut self, effect: &Effect, record: Record) -> Result<()> {
        match effect {
            // Only recordings of 0.1.0 get here. A press of the key is a `Command::Flip`.
            Effect::FlipGravity => {
                let axis = self.axis_towards(Side::Ahead, record);
                Ok(self.world.rotate_gravity(turn(axis, PI))?)
            }
            Effect::TurnGravity(side) => Ok(self.world.set_gravity_direction(self.axis_towards(*side, record))?),
            Effect::Dash(dash) => self.dash(dash, record),
            Effect::Shove(_) if self.online.is_some() => Ok(()),
            Effect::Shove(velocity) => self.shove(velocity.0, record),
            Effect::Respawn => self.respawn(),
            Effect::NextTrial if self.scenario.trials.is_empty() => Ok(()),
            Effect::NextTrial => {
                self.start_trial(self.progress.trial.map_or(0, |last| (last + 1) % self.scenario.trials.len()))
            }
            Effect::Cycle(_) => self.apply_settings(),
        }
    }

    /// Turns gravity upside down about the way that the player looks, so that the view only rolls.
    fn flip_gravity(&mut self, record: Record) -> Result<()> {
        let (gravity, axis) = (self.world.gravity(), self.axis_towards(Side::Ahead, record));
        let heading = flatten(self.view(record) * Vec3::NEG_Z, gravity.up()).normalize_or(axis);
        let square = turn(axis, PI) * gravity.rotation * self.progress.squaring;
        self.world.rotate_gravity(turn(heading, PI))?;
        self.progress.squaring = (self.world.gravity().rotation.inverse() * square).normalize();
        Ok(())
    }

    fn shove(&mut self, in_view: Vec3, record: Record) -> Result<()> {
        let velocity = (self.view(record) * in_view).clamp_length_max(MAX_SPEED / 2.0);
        Ok(self.players.iter().try_for_each(|player| self.world.character_mut(player.id)?.add_velocity(velocity))?)
    }

    fn view(&self, record: Record) -> Quat {
        self.lead().rotation() * turn(Vec3::Y, record.yaw())
    }

    /// The horizontal axis of the level that lies nearest to a side of the view.
    fn axis_towards(&self, side: Side, record: Record) -> Vec3 {
        let in_view = match side {
            Side::Ahead => Vec3::NEG_Z,
            Side::Behind => Vec3::Z,
            Side::Left => Vec3::NEG_X,
            Side::Right => Vec3::X,
        };
        let frame = self.world.gravity().rotation * self.progress.squaring;
        let local = frame.inverse() * (self.view(record) * in_view);
        frame * if local.x.abs() > local.z.abs() { Vec3::X * local.x.signum() } else { Vec3::Z * local.z.signum() }
    }

    fn apply_settings(&mut self) -> Result<()> {
        let knobs = &self.progress.knobs;
        for (player, settings) in self.players.iter().zip(&knobs.players) {
            self.world.character_mut(player.id)?.configure(*settings)?;
        }
        for &member in &self.progress.crowd {
            self.world.character_mut(member)?.configure(knobs.crowd_settings)?;
        }
        Ok(())
    }

    pub(super) fn face_as_written(&mut self) -> Result<()> {
        for (player, character) in self.players.iter().zip(self.scenario.characters.iter()) {
            self.world.character_mut(player.id)?.face(character.yaw_degrees.0.to_radians())?;
        }
        Ok(())
    }

    /// Sets gravity and tilt as they began, and brings every player back.
    pub(super) fn respawn(&mut self) -> Result<()> {
        self.respawn_with(Vec3::ZERO)
    }

    pub(super) fn respawn_with(&mut self, velocity: Vec3) -> Result<()> {
        self.world.set_gravity(Gravity::new(self.scenario.gravity.rotation.0, self.progress.knobs.gravity_strength))?;
        self.progress.squaring = Quat::IDENTITY;
        self.level_the_stage()?;
        (0..self.players.len()).try_for_each(|index| self.bring_back(index, velocity))
    }

    pub(super) fn bring_back(&mut self, index: usize, velocity: Vec3) -> Result<()> {
        let position = self.progress.placement[1].to_world(self.comeback_of(index));
        if let Some(meter) = self.progress.meters.get_mut(index) {
            meter.forget_motion();
        }
        Ok(self.world.character_mut(self.players[index].id)?.teleport(position, velocity)?)
    }

    /// Where a player comes back, in the untilted level.
    pub(super) fn comeback_of(&self, index: usize) -> DVec3 {
        self.scenario.characters[index].position.0 + self.progress.comeback
    }
}
