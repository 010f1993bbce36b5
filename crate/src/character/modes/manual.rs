//! Manual movement: the game's own moves, and whatever carries the character, are all that move it.

use glam::Vec3;

use super::Mode;
use crate::character::body::Body;
use crate::character::scripted;
use crate::character::step::{Context, Motion};
use crate::character::support::Support;
use crate::codec::fields;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Manual {
    pub support: Option<Support>,
}

fields!(Manual { support });

impl Manual {
    /// The game's move has been made by now, as it is in every mode.
    #[inline(never)]
    pub(super) fn step(mut self, body: &mut Body, motion: &mut Motion, cx: &mut Context, separation: Vec3) -> Mode {
        (body.velocity.steered, body.velocity.carried) = (Vec3::ZERO, Vec3::ZERO);
        let drift = scripted::belt(self.support.as_ref(), body, cx) + separation;
        if body.needs_ground_check || drift != Vec3::ZERO {
            self.support = scripted::advance(self.support, drift * cx.dt, body, motion, cx);
        }
        Mode::Manual(self)
    }
}
