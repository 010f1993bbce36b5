//! The one stage of a step in which the three movers differ: how the steered capsule is moved.

#[cfg(feature = "dynamics")]
mod rigid_body;
mod separation;

use glam::Vec3;

use super::body::Body;
use super::modes::Mode;
use super::settings::Mover;
use super::state::State;
use super::step::{Context, Motion};
use crate::math::flatten;
use crate::mover::horizontal::move_horizontal;

/// A mover, with what it has noted of the ground before the character steers or jumps.
pub(super) enum Drive {
    Sweep,
    /// The `sweep` mover for one who is crushed with no floor to stand on. It stays at its height.
    Pinched,
    Separation,
    /// `sinking` is the velocity at which it is still settling on to its floor.
    #[cfg(feature = "dynamics")]
    RigidBody {
        sinking: Vec3,
    },
}

impl Drive {
    /// Also brings the velocity of the conveyor underfoot up to date, for a jump to take with it.
    #[inline]
    pub fn begin(state: &mut State, motion: &Motion, cx: &Context) -> Self {
        if !state.mode.kind().is_basic() {
            return Self::Sweep;
        }
        let floor = state.support().and_then(|support| cx.world.collision.find(support.collider?));
        state.body.velocity.belt = floor.map_or(Vec3::ZERO, |placed| placed.conveyor());
        match cx.mover {
            #[cfg(feature = "dynamics")]
            Mover::RigidBody => Self::RigidBody { sinking: rigid_body::begin(state, floor, motion, cx) },
            Mover::Separation => Self::Separation,
            _ if state.body.crushed && !floor.is_some_and(|placed| motion.mover.admits(placed)) => Self::Pinched,
            _ => Self::Sweep,
        }
    }

    /// Moves the capsule, and changes to the mode that follows.
    #[inline(always)]
    pub fn travel(self, State { body, mode }: &mut State, motion: &mut Motion, cx: &mut Context, separation: Vec3) {
        match self {
            Self::Sweep => {
                motion.mover.trace.note_move(body.velocity.own() * cx.dt, Vec3::ZERO);
                mode.step(body, motion, cx, separation);
            }
            Self::Pinched => {
                let velocity = body.velocity.steered + flatten(separation, motion.mover.up);
                motion.position = move_horizontal(&mut motion.mover, motion.position, velocity * cx.dt).0;
            }
            Self::Separation => {
                *mode = separation::travel(integrate(*mode, body, motion, cx), body, motion, cx, separation);
            }
            // Rapier moves it later, together with the props.
            #[cfg(feature = "dynamics")]
            Self::RigidBody { sinking } => {
                *mode = integrate(*mode, body, motion, cx);
                if mode.support().is_some() {
                    body.velocity.carried += sinking;
                }
            }
        }
    }
}

/// For the movers that find their floor by a ray, and their own way out of overlaps.
#[inline(never)]
fn integrate(mode: Mode, body: &mut Body, motion: &mut Motion, cx: &mut Context) -> Mode {
    (body.needs_depenetration, body.crushed, body.squeeze) = (false, false, 0.0);
    mode.integrate(body, motion, cx)
}
