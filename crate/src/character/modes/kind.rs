//! The modes' public names, and the record of going from one to another.

use crate::character::events::EventKind;
use crate::character::step::Context;
use crate::character::table::{Setting, SettingValue, choice};
use crate::codec::{Codec, Reader, Writer, fields};
use crate::math::max;

/// The shortest stay in a mode that the character did not ask to leave, in seconds and in steps. It rules out flicker.
const MIN_STAY: f32 = 0.1;
const MIN_STEPS: f32 = 3.5;
/// How long, in seconds, a character that has let go of a ladder or a ledge does not take hold again.
const HANDS_OFF: f32 = 0.35;

choice!(
    /// How a character is moving.
    MovementMode {
        /// On the ground.
        Walk = "walk",
        /// Jumping, falling, or sliding down what is too steep.
        Air = "air",
        /// On the ground, with [`Locomotion::Skate`](crate::Locomotion::Skate).
        Skate = "skate",
        /// With [`Locomotion::Fly`](crate::Locomotion::Fly).
        Fly = "fly",
        /// With [`Locomotion::Manual`](crate::Locomotion::Manual).
        Manual = "manual",
        /// Chest deep in water.
        Swim = "swim",
        /// On a climbable collider.
        Climb = "climb",
        /// Hanging from a ledge by its hands.
        Hang = "hang",
        /// Pulling itself up on to a ledge.
        Mantle = "mantle",
        /// Sliding down a wall.
        Wall = "wall",
        /// In a [`dash`](crate::Character::dash).
        Dash = "dash",
    }
);

impl MovementMode {
    /// Its name in lower case, as JavaScript has it.
    pub fn name(self) -> &'static str {
        if let SettingValue::Word(word) = self.to_value() { word } else { "" }
    }

    /// Whether it is one of the three that steer, jump and fall, each by the mover that the settings choose.
    #[inline(always)]
    pub(crate) fn is_basic(self) -> bool {
        matches!(self, Self::Walk | Self::Air | Self::Skate)
    }
}

/// The mode that the game last heard of, and what keeps the character from flickering between two.
#[derive(Clone, Copy, Debug)]
pub(crate) struct History {
    pub mode: MovementMode,
    /// How long it has been in a mode that is not basic.
    age: f32,
    bar: Option<Bar>,
}

/// The modes that cannot begin yet, a bit each.
#[derive(Clone, Copy, Debug)]
struct Bar {
    modes: u32,
    time: f32,
}

fields!(History { mode, age, bar });
fields!(Bar { modes, time });

pub(super) fn min_stay(dt: f32) -> f32 {
    max(MIN_STAY, MIN_STEPS * dt)
}

impl History {
    pub fn new(mode: MovementMode) -> Self {
        Self { mode, age: 0.0, bar: None }
    }

    pub fn age(&self) -> f32 {
        self.age
    }

    pub fn may_leave(&self, dt: f32) -> bool {
        self.age >= min_stay(dt)
    }

    pub fn may_enter(&self, mode: MovementMode) -> bool {
        mode != self.mode && self.bar.is_none_or(|bar| bar.modes & (1 << mode as u32) == 0)
    }

    #[inline]
    pub fn is_quiet(&self) -> bool {
        self.bar.is_none()
    }

    /// Takes in a change that the game has made since the last step, and counts the new step's time.
    #[inline]
    pub(in crate::character) fn begin_step(&mut self, mode: MovementMode, cx: &mut Context) {
        if mode != self.mode {
            self.change(mode, cx);
        }
        if !mode.is_basic() {
            self.age += cx.dt;
        }
        if let Some(bar) = self.bar {
            self.bar = (bar.time > cx.dt).then_some(Bar { time: bar.time - cx.dt, ..bar });
        }
    }

    #[inline]
    pub(in crate::character) fn end_step(&mut self, mode: MovementMode, cx: &mut Context) {
        if mode != self.mode {
            match self.mode {
                MovementMode::Swim | MovementMode::Wall => self.bar(self.mode, min_stay(cx.dt)),
                MovementMode::Climb | MovementMode::Hang | MovementMode::Mantle => self.bar(self.mode, HANDS_OFF),
                // A little drop beside a wall is no slide.
                MovementMode::Walk if cx.settings.uses_walls() => self.bar(MovementMode::Wall, min_stay(cx.dt)),
                _ => {}
            }
            self.change(mode, cx);
        }
    }

    fn bar(&mut self, mode: MovementMode, time: f32) {
        let old = self.bar.unwrap_or(Bar { modes: 0, time });
        self.bar = Some(Bar { modes: old.modes | (1 << mode as u32), time: max(old.time, time) });
    }

    fn change(&mut self, to: MovementMode, cx: &mut Context) {
        let from = std::mem::replace(&mut self.mode, to);
        self.age = 0.0;
        if !(from.is_basic() && to.is_basic()) {
            cx.emit(EventKind::ModeChanged { from, to });
        }
    }
}
