//! What a character does at an edge with no floor below.

use glam::Vec3;

use super::events::EventKind;
use super::settings::Ledge;
use super::step::Step;
use crate::math::{Measure, flatten, max, min};
use crate::mover::ground::Ground;
use crate::mover::level::Walls;
use crate::mover::walk::Stride;

/// The least speed, in m/s, at which an edge sheds a character, or a character steps off.
const LEAVING_SPEED: f32 = 1.5;
/// How far past the edge, in metres, a character's middle must be before it is shed or steps off.
const TIPPING: f32 = 0.02;

impl Step<'_> {
    /// How far the capsule's middle is past a ledge, as a level vector.
    fn overhang(&mut self, place: Vec3, ground: &Ground, least: f32) -> Option<Vec3> {
        let past = flatten(flatten(ground.contact, ground.normal) * self.sweep.radius, self.sweep.up);
        (ground.brink && past.norm() > least && self.sweep.floor_under(place, ground).is_none()).then_some(past)
    }

    /// The velocity that `Ledge::Slide` adds, so that the character leaves the edge whatever its input.
    pub fn shed(&mut self, ground: &Ground, velocity: Vec3) -> Vec3 {
        let Some(out) = self.overhang(self.place, ground, TIPPING).map(Vec3::normalize) else { return Vec3::ZERO };
        let added = out * max(LEAVING_SPEED - velocity.dot(out), 0.0);
        self.state.carried = out * min(added.norm(), LEAVING_SPEED);
        added
    }

    /// Applies `Ledge::Block` and `Ledge::StepOff` to a stride that began on `ground`.
    pub fn mind_ledge(&mut self, ground: &Ground, stride: &mut Stride, wish: Vec3) {
        match self.settings.ledge {
            Ledge::Block if wish != Vec3::ZERO => self.block(ground, stride, wish),
            Ledge::StepOff if self.state.ledge_time <= 0.0 => self.step_off(ground, stride, wish),
            _ => {}
        }
    }

    fn block(&mut self, ground: &Ground, stride: &mut Stride, mut wish: Vec3) {
        /// Within this distance, in metres, the middle is on the edge.
        const ON_EDGE: f32 = 5e-4;
        // One who has landed past the edge may stay as far out as that.
        let allowed = self.overhang(self.place, ground, ON_EDGE).map_or(0.0, Vec3::norm);
        let mut walls = Walls::default();
        for _ in 0..3 {
            let Some(found) = stride.ground else { break };
            let Some(past) = self.overhang(stride.place, &found, allowed + ON_EDGE) else {
                return stride.walls.join(&walls);
            };
            let out = past.normalize();
            wish = flatten(stride.place - self.place, self.sweep.up) - (past - out * allowed);
            walls.add(-out);
            *stride = self.sweep.walk(self.place, ground, wish, true, None);
        }
        walls.add(-wish.unit_or_zero());
        *stride = Stride { place: self.place, ground: Some(*ground), walls };
    }

    fn step_off(&mut self, ground: &Ground, stride: &Stride, wish: Vec3) {
        let past = match stride.ground {
            Some(found) => self.overhang(stride.place, &found, TIPPING),
            None => Some(if ground.brink { flatten(ground.contact - ground.normal, self.sweep.up) } else { wish }),
        };
        let Some(out) = past.and_then(Vec3::unit).filter(|out| out.dot(wish) > 0.0) else { return };
        let state = &mut *self.state;
        state.steered += out * max(LEAVING_SPEED - state.steered.dot(out), 0.0);
        (state.ledge_velocity, state.ledge_time) = (state.steered, self.sweep.radius / state.steered.dot(out) + 0.1);
        self.emit(EventKind::SteppedOff);
    }
}
