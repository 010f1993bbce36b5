//! A step in the air, and the landing.

use glam::Vec3;

use super::events::EventKind;
use super::intent::approach;
use super::settings::Locomotion;
use super::step::Step;
use crate::math::{Measure, flatten, max};
use crate::mover::ground::Ground;
use crate::mover::ride::{coasting_speed, restore_speed};
use crate::mover::sweep::TOUCHING;

/// A surface whose normal points down by more than this is a ceiling. A steeper one is a wall to slide along.
pub(super) const CEILING: f32 = 0.7;
/// A skater who meets a surface at an angle whose sine is under this loses no speed.
const GRAZING: f32 = 0.3;

impl Step<'_> {
    /// `inherited` is the part of the carried velocity that has already moved the character in this step.
    pub fn fall(&mut self, parting: Vec3, inherited: Vec3) {
        let (state, up, dt, from) = (&mut *self.state, self.sweep.up, self.dt, self.place);
        (state.coyote, state.unsettled, state.wary) = (max(state.coyote - dt, 0.0), false, false);
        let (before, start) = (state.steered + state.carried, state.carried.dot(up));
        let end = max(start - state.gravity.strength * dt, -self.settings.terminal_speed);
        let rise = ((max(start, -self.settings.terminal_speed) + end) / 2.0 - inherited.dot(up)) * dt;
        state.carried += up * (end - start);
        let (steered, carried) =
            ((state.steered + flatten(parting, up)) * dt, flatten(state.carried - inherited, up) * dt);

        let run = steered + carried + up * rise;
        if self.sweep.strides(run.norm()) == 1 {
            self.sweep.look(from + run, 2.0 * TOUCHING);
            if self.sweep.scratch.touches.is_empty() {
                self.place += run;
                return;
            }
        }
        let free = self.state.steered + self.state.carried;
        if let Some(surface) = self.fly(steered, carried, rise, free) {
            let speed = coasting_speed(before, -up * self.state.gravity.strength, self.place - from);
            return self.land_aligned(surface, free.unit_or_zero() * speed);
        }
        self.sweep.feel(self.place);
        match self.sweep.support(self.place) {
            Some(ground) if rise <= 0.0 || (!ground.brink && free.dot(ground.normal) < 0.0) => self.land(ground),
            _ => {
                // Nothing steep turns speed into height.
                let deflected = self.sweep.deflect(self.place, self.state.carried);
                let gained = max(deflected.dot(up) - max(self.state.carried.dot(up), 0.0), 0.0);
                self.state.carried = deflected - up * gained;
            }
        }
    }

    /// Makes the parts of a move one by one, so that input into a slope neither climbs it nor brakes a slide down it.
    /// Stops at an aligning surface, and gives it.
    fn fly(&mut self, steered: Vec3, carried: Vec3, rise: f32, velocity: Vec3) -> Option<Ground> {
        if rise > 0.0 {
            self.rise(rise);
        }
        let walls;
        (self.place, walls) = self.sweep.drift(self.place, steered);
        self.state.steered = walls.clip(self.state.steered);
        let walls;
        (self.place, walls) = self.sweep.drift(self.place, carried);
        let level = flatten(self.state.carried, self.sweep.up);
        self.state.carried += walls.clip(level) - level;
        if rise < 0.0 {
            let (place, met) = self.sweep.cast(self.place, -self.sweep.up, -rise);
            let left = -rise - place.apart(self.place);
            self.place = place;
            if met.is_some() && self.grip(velocity).is_none() && self.sweep.support(place).is_none() {
                self.place = self.sweep.glide(place, -self.sweep.up * left);
            }
        }
        self.grip(velocity)
    }

    fn rise(&mut self, rise: f32) {
        let up = self.sweep.up;
        let (place, met) = self.sweep.cast(self.place, up, rise);
        let left = rise - place.apart(self.place);
        self.place = place;
        let Some(met) = met else { return };
        if met.normal.dot(up) > -CEILING {
            self.place = self.sweep.glide(place, up * left);
            return;
        }
        self.state.carried -= up * max(self.state.carried.dot(up), 0.0);
        self.state.jump_base = None;
        self.emit(EventKind::HitCeiling);
    }

    /// An aligning surface that the capsule touches and is moving into.
    fn grip(&mut self, velocity: Vec3) -> Option<Ground> {
        if !self.world.collision.has_aligning() {
            return None;
        }
        let (sweep, place) = (&mut self.sweep, self.place);
        sweep.feel(place);
        let touch = sweep
            .touching(place)
            .find(|touch| sweep.aligns(touch) && touch.normal.dot(velocity) < -1e-3 && !sweep.covered(touch))?;
        Some(Ground::on(touch, place, sweep.radius))
    }

    /// The velocity of what the character lands on, which it keeps no longer as its own.
    pub fn ground_velocity(&self, ground: &Ground) -> Vec3 {
        let placed = self.world.collision.at(ground.owner);
        placed.map_or(Vec3::ZERO, |placed| {
            placed.displacement_at(self.centre()) / self.dt + self.world.collision.conveyor(placed.id)
        })
    }

    fn touch_down(&mut self, ground: Ground, platform: Vec3, speed: f32) {
        let state = &mut *self.state;
        (state.platform, state.coyote, state.air_jumps_made, state.jump_base) = (platform, 0.0, 0, None);
        self.stand_on(ground);
        self.emit(EventKind::Landed { speed: max(speed, 0.0) });
    }

    pub fn land(&mut self, ground: Ground) {
        let (up, platform) = (self.sweep.up, self.ground_velocity(&ground));
        let relative = self.state.carried - platform;
        if self.settings.locomotion == Locomotion::Skate {
            let along = flatten(self.state.steered + relative, ground.normal);
            (self.state.steered, self.state.carried) = (flatten(along, up).unit_or_zero() * along.norm(), Vec3::ZERO);
        } else {
            self.state.carried = approach(flatten(relative, up), Vec3::ZERO, self.settings.braking() * self.dt);
        }
        self.touch_down(ground, platform, -relative.dot(up));
    }

    fn land_aligned(&mut self, ground: Ground, velocity: Vec3) {
        let platform = self.ground_velocity(&ground);
        let relative = velocity - platform;
        let impact = -relative.dot(ground.normal);
        let steered = self.state.steered;
        (self.state.steered, self.state.carried) = (Vec3::ZERO, Vec3::ZERO);
        self.touch_down(ground, platform, impact);
        if self.settings.locomotion == Locomotion::Skate {
            let along = flatten(relative, ground.normal);
            self.state.carried =
                if impact < GRAZING * relative.norm() { restore_speed(along, relative.norm()) } else { along };
        } else {
            self.state.steered = flatten(steered, ground.normal);
        }
    }
}
