//! The player's input for one tick, and the quantised record of it that the simulation runs on.

use std::f32::consts::TAU;

use glam::Vec2;

/// Steps of a stick from its middle to its rim.
pub(crate) const AXIS_STEPS: i8 = 63;
/// Steps of yaw in a turn. Half a degree cannot be felt, and keeps mouse look near three bits a tick.
pub(crate) const YAW_STEPS: u16 = 720;
/// Steps of pitch from level to straight up. The pitch only aims the camera of a replay.
pub(crate) const PITCH_STEPS: i8 = 45;
/// Ticks from one record of the pitch to the next.
pub(crate) const PITCH_INTERVAL: usize = 16;

/// What the player does during one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// Right and forward, each from -1 to 1.
    pub stick: [f32; 2],
    /// The view's yaw in radians; positive turns left.
    pub yaw: f32,
    /// The view's pitch in radians; positive looks up.
    pub pitch: f32,
    /// Jump was pressed since the last tick.
    pub jump: bool,
    /// Jump is still held. Letting go cuts a jump short.
    pub jump_held: bool,
    /// Run instead of walking.
    pub run: bool,
    /// Crouch.
    pub crouch: bool,
    /// Tips the world down towards +x and towards -z, each from -1 to 1, where the scenario allows it.
    pub tilt: [f32; 2],
}

/// Live play and replay both run on this, so they cannot differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Record {
    /// The stick's right and forward, then the tilt's.
    pub axes: [i8; 4],
    pub buttons: u8,
    pub pitch: i8,
    pub yaw: u16,
}

impl Record {
    pub const JUMP: u8 = 1;
    pub const JUMP_HELD: u8 = 2;
    pub const RUN: u8 = 4;
    pub const CROUCH: u8 = 8;
    pub const ALL_BUTTONS: u8 = 15;

    /// Values out of range are clamped, and NaN reads as 0.
    pub fn of(controls: &Controls) -> Self {
        let steps = |value: f32, steps: i8| (value.clamp(-1.0, 1.0) * f32::from(steps)).round() as i8;
        let ([right, forward], [tilt_right, tilt_ahead]) = (controls.stick, controls.tilt);
        let button = |pressed, bit| if pressed { bit } else { 0 };
        let yaw = (controls.yaw / TAU * f32::from(YAW_STEPS)).round() as i32;
        Self {
            axes: [right, forward, tilt_right, tilt_ahead].map(|axis| steps(axis, AXIS_STEPS)),
            buttons: button(controls.jump, Self::JUMP)
                | button(controls.jump_held, Self::JUMP_HELD)
                | button(controls.run, Self::RUN)
                | button(controls.crouch, Self::CROUCH),
            pitch: steps(controls.pitch / (TAU / 4.0), PITCH_STEPS),
            yaw: yaw.rem_euclid(YAW_STEPS.into()) as u16,
        }
    }

    pub fn holds(self, button: u8) -> bool {
        self.buttons & button != 0
    }

    /// At most 1 long, so that two keys are no faster than one.
    pub fn stick(self) -> Vec2 {
        self.pair(0).clamp_length_max(1.0)
    }

    pub fn tilt(self) -> Vec2 {
        self.pair(2)
    }

    pub fn yaw(self) -> f32 {
        f32::from(self.yaw) / f32::from(YAW_STEPS) * TAU
    }

    pub fn pitch(self) -> f32 {
        f32::from(self.pitch) / f32::from(PITCH_STEPS) * (TAU / 4.0)
    }

    fn pair(self, first: usize) -> Vec2 {
        Vec2::new(self.axes[first].into(), self.axes[first + 1].into()) / f32::from(AXIS_STEPS)
    }
}
