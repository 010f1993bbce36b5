//! Moves the level: each piece by its own motion, and all of them by the tilt.

use glam::{DVec3, Vec2, Vec3};

use super::Run;
use crate::{
    Pose,
    math::turn,
    scenario::{controls::Record, error::Result, format::Text, platform_motion, stage::Part},
};

impl Run {
    pub(super) fn move_platforms(&mut self, record: Record) -> Result<()> {
        let before = self.progress.placement[1];
        let tilted = self.tilt(record);
        self.progress.placement = [before, tilted.unwrap_or(before)];
        for part in self.stage.parts.iter().filter(|part| !part.prop && (part.moves || tilted.is_some())) {
            if let Some(collider) = part.collider {
                let pose = self.scripted_pose(part, self.progress.placement[1], 1.0);
                self.world.move_collider(collider, pose)?;
            }
        }
        Ok(())
    }

    /// The level's new placement, if it turns. It turns about the feet, so that nobody is thrown into the air.
    fn tilt(&mut self, record: Record) -> Option<Pose> {
        let allowed = self.scenario.tilt.as_ref()?;
        let limit = Vec2::splat(allowed.max_degrees.map_or(60.0, |degrees| degrees.0).to_radians());
        let rate = allowed.degrees_per_second.map_or(25.0, |degrees| degrees.0).to_radians();
        let Vec2 { x: right, y: ahead } = record.tilt();
        let tilt = (self.progress.tilt - Vec2::new(ahead, right) * rate * self.dt()).clamp(-limit, limit);
        if tilt == self.progress.tilt {
            return None;
        }
        self.progress.tilt = tilt;
        let feet = self.lead().position();
        let turned = Pose::new(feet, turn(Vec3::X, tilt.x) * turn(Vec3::Z, tilt.y));
        Some(Pose::new(turned.to_world(-self.progress.placement[1].to_local(feet)), turned.rotation))
    }

    /// Takes the tilt away, and puts every platform where its motion has it now, carrying nobody.
    pub(super) fn level_the_stage(&mut self) -> Result<()> {
        (self.progress.tilt, self.progress.placement) = (Vec2::ZERO, [Pose::IDENTITY; 2]);
        let tilts = self.scenario.tilt.is_some();
        for part in self.stage.parts.iter().filter(|part| !part.prop && (part.moves || tilts)) {
            if let Some(collider) = part.collider {
                let pose = self.scripted_pose(part, Pose::IDENTITY, 0.0);
                self.world.teleport_collider(collider, pose)?;
            }
        }
        Ok(())
    }

    /// Where the scenario wants a part, `ticks` after the present tick.
    fn scripted_pose(&self, part: &Part, placement: Pose, ticks: f64) -> Pose {
        let piece = &self.scenario.pieces[part.piece];
        let local = platform_motion::piece_pose(&self.scenario, piece, part.rest, self.motion_seconds(ticks));
        Pose::new(placement.to_world(local.position), placement.rotation * local.rotation)
    }

    /// How long the platforms have been in motion, `ticks` after the present tick.
    fn motion_seconds(&self, ticks: f64) -> f64 {
        let ticks = (f64::from(self.progress.tick - self.progress.motion_began) + ticks).max(0.0);
        ticks / f64::from(self.scenario.step_rate())
    }

    /// Where a goal or a label is, at `alpha` through the last step.
    pub(super) fn point_at(&self, position: DVec3, on: &Option<Text>, alpha: f32) -> DVec3 {
        let seconds = self.motion_seconds(f64::from(alpha) - 1.0);
        let local = platform_motion::carried(self.scenario.carrier(on), Pose { position, ..Pose::IDENTITY }, seconds);
        self.placement(alpha).to_world(local.position)
    }

    fn placement(&self, alpha: f32) -> Pose {
        let [before, after] = self.progress.placement;
        if before == after || alpha == 1.0 { after } else { before.lerp(after, alpha) }
    }

    /// Where to draw a part, at `alpha` through the last step.
    pub fn part_pose(&self, part: &Part, alpha: f32) -> Pose {
        let simulated = part.collider.and_then(|collider| self.world.collider_pose(collider, alpha).ok());
        simulated.unwrap_or_else(|| self.scripted_pose(part, self.placement(alpha), f64::from(alpha) - 1.0))
    }
}
