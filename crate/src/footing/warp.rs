//! Orientation warping: a gait for one direction serves another, with the hips turned towards the way and the chest
//! turned back. A standing body's hips follow a turn at a pace that its feet can step to.

use super::blend::Blend;
use super::character_motion::{CharacterMotion, Travel};
use super::math::{bearing, fade, mix, smoothstep, within, wrap_signed};
use super::vectors::Vec3;
use core::f32::consts::{PI, TAU};

/// A model that turns to face its way is warped once it has gone askew by the angle of this cosine, 20°, for this
/// many seconds, as along a wall. Before that it is only turning.
const ASKEW: f32 = 0.94;
const ASKEW_TIME: f32 = 0.3;
/// Radians that the hips turn at most: in a slow side step, and at a run.
const MOST_TURN: [f32; 2] = [0.5, 1.3];
/// Metres a second, for a leg of one metre, over which a side step turns into a run with the hips along the way.
const SIDE_STEP_SPEEDS: [f32; 2] = [1.45, 2.4];
/// The share of the angle that the hips take while they can. The feet step askew by the rest.
const HIPS_SHARE: f32 = 0.85;
/// Radians. A gait that is further than this from the way is taken to be going backwards.
const BACKWARDS: f32 = 2.3;
/// Radians that the hips may be left behind a turn.
const MOST_LAG: f32 = 2.2;
/// Radians a second, for a leg of one metre, at which the hips turn: standing, and in a stride.
const STANDING_RATE: f32 = 3.4;
const STRIDING_RATE: f32 = 8.0;
const HALF_LIFE: f32 = 0.04;
/// Seconds for which a turning body is expected to go on turning, unless its path curves too.
const TURN_TIME: f32 = 0.1;
/// Leg lengths: the room that feet keep between them, the furthest apart that they get along the way, and the most that
/// each is moved outwards.
const CLEARANCE: f32 = 0.11;
const LONGEST_STEP: f32 = 1.3;
const MOST_SPREAD: f32 = 0.3;
/// What is left of a foot's roll from heel to toe in a step straight to the side, and in one played in reverse.
const SIDEWAYS_ROLL: f32 = 0.3;
const REVERSED_ROLL: f32 = 0.6;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Warp {
    /// Whether the way may differ from the facing for good.
    pub active: bool,
    /// Radians to the left of the model's facing that the hips and the gait are turned.
    pub hips: f32,
    /// The sine of the angle between the turned gait and the way, without its sign.
    pub slip: f32,
    /// Metres that each foot's plants are moved outwards, so that a step askew does not cross the other leg.
    pub spread: f32,
    /// The share of the clips' roll and lift that the feet leave out.
    pub flatness: f32,
    /// Radians that the hips have yet to turn, and radians a second that they turn against the ground.
    pending: f32,
    rate: f32,
    askew_time: f32,
}

impl Warp {
    /// Another engine's pose is warped only for a character that was told which way to face.
    pub fn sense(&mut self, body: &CharacterMotion, travel: &Travel, foreign: bool, dt: f32) {
        let askew = travel.speed > 0.1 && -travel.velocity.z < ASKEW * travel.speed;
        self.askew_time = if askew && !foreign { self.askew_time + dt } else { 0.0 };
        self.active = (body.faced || self.askew_time > ASKEW_TIME) && !body.skating && !body.is_off_its_feet();
    }

    /// `track` is the distance across between the clips' left and right plants.
    pub fn update(&mut self, travel: &Travel, blend: &Blend, striding: bool, track: f32, dt: f32) {
        if !self.active && self.hips == 0.0 && self.flatness < 1e-3 {
            *self = Self { rate: travel.turning, askew_time: self.askew_time, ..Self::default() };
            return;
        }
        let (leg, twists) = (blend.rig.leg * blend.size, !blend.rig.upper.spine.is_empty());
        let (played, cadence) = blend.stride();
        let warps = self.active && striding && played != Vec3::ZERO;
        let off = if warps { wrap_signed(bearing(travel.velocity) - bearing(played), TAU) } else { 0.0 };
        let off = if off.abs() > BACKWARDS { wrap_signed(off, PI) } else { off };
        let most = mix(
            MOST_TURN[0],
            MOST_TURN[1],
            smoothstep(SIDE_STEP_SPEEDS[0], SIDE_STEP_SPEEDS[1], travel.speed / leg.sqrt()),
        );
        let wanted = if twists { within(HIPS_SHARE * off, most) } else { 0.0 };

        let before = self.hips;
        if travel.fresh {
            self.hips = wanted;
        } else {
            let left_behind = if self.active && twists { travel.turned } else { 0.0 };
            let hips = within(self.hips - left_behind, MOST_LAG);
            let fastest = if striding || !travel.supported { STRIDING_RATE } else { STANDING_RATE } / leg.sqrt();
            self.hips = hips + within((wanted - hips) * fade(dt, HALF_LIFE), fastest * dt);
            self.hips = if self.hips.abs() < 1e-4 { 0.0 } else { self.hips };
        }
        self.pending = wanted - self.hips;
        self.rate = if self.active { (self.hips - before + travel.turned) / dt } else { travel.turning };

        self.slip = if warps { libm::sinf(off - wanted).abs() } else { 0.0 };
        let step = (travel.speed / (2.0 * cadence.max(0.1))).min(LONGEST_STEP * leg);
        let spread = ((step * self.slip + CLEARANCE * leg - track) / 2.0).max(0.0).min(MOST_SPREAD * leg);
        self.spread = if warps { spread } else { 0.0 };
        let reversed = warps && blend.layers.iter().any(|layer| layer.rate < 0.0);
        let roll = mix(1.0, SIDEWAYS_ROLL, self.slip) * if reversed { REVERSED_ROLL } else { 1.0 };
        self.flatness = mix(self.flatness, 1.0 - roll, fade(dt, 2.0 * HALF_LIFE));
    }

    /// From 0 to 1: how fast the hips turn, against the fastest that a standing body's do.
    pub fn hurry(&self) -> f32 {
        (self.rate.abs() / STANDING_RATE).min(1.0)
    }

    /// Whether the hips turn to the right.
    pub fn turns_right(&self) -> bool {
        self.rate < 0.0
    }

    /// Radians that the hips will turn against the ground in some seconds.
    pub fn turn_in(&self, travel: &Travel, time: f32) -> f32 {
        let curve = travel.curving * (time - TURN_TIME).max(0.0);
        let soon = self.rate * time.min(TURN_TIME);
        let catching_up = within(self.pending, self.rate.abs() * time);
        within(curve + if catching_up.abs() > soon.abs() { catching_up } else { soon }, 1.4)
    }
}
