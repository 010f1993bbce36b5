//! What a character holds on to, for the footing that puts its hands there.

use super::controller::Character;
use super::modes::{HANDS, Mode};
use crate::collision::CollisionWorld;
use crate::slots::ColliderId;
use glam::Vec3;

impl Character {
    /// What it stands on, holds on to or swims in.
    pub(crate) fn carrier(&self) -> Option<ColliderId> {
        { self.state.mode }.carrier_mut().copied()
    }

    /// The way out from the wall that it is on.
    pub(crate) fn wall(&self) -> Option<Vec3> {
        self.state.mode.wall()
    }

    /// Metres over its feet of the ledge that it hangs from or mantles.
    pub(crate) fn ledge_height(&self, world: &CollisionWorld) -> Option<f32> {
        match &self.state.mode {
            Mode::Hang(_) => Some(HANDS * self.height()),
            Mode::Mantle(mantle) => {
                Some((mantle.end(world)? - self.position()).as_vec3().dot(self.up()) - self.settings.radius)
            }
            _ => None,
        }
    }
}
