//! The one stage of a step in which the three movers differ: how the steered capsule is moved.

#[cfg(feature = "dynamics")]
mod rigid_body;
mod separation;

use glam::Vec3;

use super::body::Body;
use super::modes::{External, Mode};
use super::platforms::conveyor_velocity;
use super::settings::Mover;
use super::state::State;
use super::step::{Context, Motion};
use crate::mover::horizontal::move_horizontal;

/// A mover, with what it has noted of the ground before the character steers or jumps.
pub(super) enum Drive {
    /// `already_moved` is the velocity at which a platform has moved the character in this step.
    Sweep {
        already_moved: Vec3,
    },
    /// The `sweep` mover while there is no room.
    Crushed,
    Separation {
        already_moved: Vec3,
    },
    /// `sinking` is the velocity at which it is still settling on to its floor.
    #[cfg(feature = "dynamics")]
    RigidBody {
        sinking: Vec3,
    },
}

impl Drive {
    /// Also brings the velocity of the ground up to date, for a jump to take with it.
    #[inline]
    #[cfg_attr(not(feature = "dynamics"), allow(unused_variables))]
    pub fn begin(state: &mut State, motion: &Motion, cx: &Context) -> Self {
        let already_moved = state.body.velocity.platform;
        let drive = match cx.settings.mover {
            #[cfg(feature = "dynamics")]
            Mover::RigidBody => return Self::RigidBody { sinking: rigid_body::begin(state, motion, cx) },
            Mover::Separation => Self::Separation { already_moved },
            _ if state.body.crushed => return Self::Crushed,
            _ => Self::Sweep { already_moved },
        };
        state.body.velocity.platform +=
            state.ground().and_then(|ground| conveyor_velocity(ground, cx)).unwrap_or_default();
        drive
    }

    pub fn can_take_off(&self) -> bool {
        !matches!(self, Self::Crushed)
    }

    /// Moves the capsule, and gives the mode that follows.
    #[inline]
    pub fn travel(self, mode: Mode, body: &mut Body, motion: &mut Motion, cx: &mut Context, separation: Vec3) -> Mode {
        match self {
            Self::Sweep { already_moved } => {
                motion.mover.trace.wanted += body.velocity.own() * cx.dt;
                mode.step(body, motion, cx, External { already_moved, separation })
            }
            Self::Crushed => {
                motion.position = move_horizontal(&mut motion.mover, motion.position, body.velocity.steered * cx.dt).0;
                mode
            }
            Self::Separation { already_moved } => {
                let mode = integrate(mode, body, motion, cx);
                separation::travel(mode, body, motion, cx, External { already_moved, separation })
            }
            // Rapier moves it later, together with the props.
            #[cfg(feature = "dynamics")]
            Self::RigidBody { sinking } => {
                let mode = integrate(mode, body, motion, cx);
                if mode.support().is_some() {
                    body.velocity.carried += sinking;
                }
                mode
            }
        }
    }
}

/// For the movers that find their floor by a ray, and their own way out of overlaps.
fn integrate(mode: Mode, body: &mut Body, motion: &mut Motion, cx: &mut Context) -> Mode {
    (body.needs_depenetration, body.crushed, body.squeeze) = (false, false, 0.0);
    mode.integrate(body, motion, cx)
}
