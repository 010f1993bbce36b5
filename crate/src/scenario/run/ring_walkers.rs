//! The crowd: characters that walk in rings, each band of rings against its neighbours.
//!
//! A member's wish depends on its number and its position alone, so the world's snapshot holds all of its state.

use glam::{DVec3, Quat, Vec3};

use super::Run;
use crate::{
    Input, Movement, Ray,
    math::turn,
    scenario::{error::Result, format::Crowd},
};

/// Turning each member this many radians from the last spreads any number of them evenly.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
/// Ticks between a member's decisions. They take turns, so that the step time shown is the controller's.
const DECISION_INTERVAL: usize = 12;
/// The width of a band that walks one way, in spacings.
const BAND_WIDTH: f32 = 4.0;
/// Metres above the crowd's position from which a member's ground is looked for.
const LOOK_DOWN_FROM: f32 = 20.0;

struct Rings {
    centre: DVec3,
    /// Takes +y to the rings' axis.
    frame: Quat,
    inner_radius: f32,
    spacing: f32,
}

impl Rings {
    fn new(crowd: &Crowd, frame: Quat) -> Self {
        let inner_radius = crowd.inner_radius.map_or(4.0, |radius| radius.0);
        Self { centre: crowd.position.0, frame, inner_radius, spacing: crowd.spacing.map_or(1.6, |spacing| spacing.0) }
    }

    /// Each member adds a square of one spacing to the area.
    fn radius(&self, member: usize) -> f32 {
        let added = member as f32 * self.spacing * self.spacing / std::f32::consts::PI;
        (self.inner_radius * self.inner_radius + added).sqrt()
    }

    fn home(&self, member: usize) -> DVec3 {
        let angle = (member as f64 * GOLDEN_ANGLE % std::f64::consts::TAU) as f32;
        self.centre + (self.frame * turn(Vec3::Y, angle) * Vec3::X * self.radius(member)).as_dvec3()
    }

    /// Along its ring and back towards it, as a share of the full speed.
    fn wish(&self, member: usize, position: DVec3) -> Vec3 {
        let up = self.frame * Vec3::Y;
        let (outward, distance) = (position - self.centre).as_vec3().reject_from_normalized(up).normalize_and_length();
        let radius = self.radius(member);
        let band = ((radius - self.inner_radius) / (BAND_WIDTH * self.spacing)) as u32;
        let along = up.cross(outward) * if band.is_multiple_of(2) { 1.0 } else { -1.0 };
        let pace = 0.35 + 0.1 * (member * 37 % 64) as f32 / 64.0;
        (along + outward * (0.4 * (radius - distance)).clamp(-1.0, 1.0)).normalize_or_zero() * pace
    }
}

impl Run {
    fn rings(&self) -> Option<Rings> {
        self.scenario.crowd.as_ref().map(|crowd| Rings::new(crowd, self.scenario.gravity.rotation.0))
    }

    pub(super) fn resize_crowd(&mut self) -> Result<()> {
        let Some(rings) = self.rings() else { return Ok(()) };
        let count = self.progress.knobs.crowd as usize;
        self.unshoe_crowd()?;
        for leaver in self.progress.crowd.drain(count.min(self.progress.crowd.len())..) {
            self.world.remove_character(leaver)?;
        }
        for member in self.progress.crowd.len()..count {
            let position = self.ground_under(&rings, member)?;
            self.progress.crowd.push(self.world.add_character(position, self.progress.knobs.crowd_settings)?);
        }
        Ok(())
    }

    fn ground_under(&self, rings: &Rings, member: usize) -> Result<DVec3> {
        let (home, up) = (rings.home(member), rings.frame * Vec3::Y);
        let ray = Ray::new(home + (up * LOOK_DOWN_FROM).as_dvec3(), -up, 2.0 * LOOK_DOWN_FROM);
        Ok(self.world.collision().cast_ray(&ray.checked()?).map_or(home, |hit| hit.point))
    }

    pub(super) fn steer_crowd(&mut self) -> Result<()> {
        let Some(rings) = self.rings() else { return Ok(()) };
        let first = self.progress.tick as usize % DECISION_INTERVAL;
        for member in (first..self.progress.crowd.len()).step_by(DECISION_INTERVAL) {
            let id = self.progress.crowd[member];
            let mut position = self.world.character(id)?.position();
            if self.is_lost(position, rings.centre) {
                position = self.ground_under(&rings, member)?;
                self.world.character_mut(id)?.teleport(position, Vec3::ZERO)?;
            }
            let velocity = rings.wish(member, position) * self.progress.knobs.crowd_settings.speed;
            let input = Input { movement: Movement::Velocity(velocity), ..Input::default() };
            self.world.character_mut(id)?.set_input(input)?;
        }
        Ok(())
    }
}
