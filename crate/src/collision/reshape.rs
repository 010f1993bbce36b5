//! Giving a collider another shape, while it stays the same collider to whoever is on it or in it.

use glam::Vec3;

use super::collider::{Collider, PlacedCollider};
use super::store::CollisionWorld;
use crate::error::{Result, require};
use crate::geometry::shape::Shape;
use crate::slots::ColliderId;

impl CollisionWorld {
    pub fn reshape(&mut self, id: ColliderId, shape: Shape, scale: Vec3) -> Result<()> {
        let old = self.get(id)?;
        require(!old.dynamic, "collider", "without a mass to be reshaped")?;
        let &PlacedCollider { key, kinematic, sensor, pose, .. } = old;
        let (position, rotation) = (pose.position, pose.rotation);
        let collider = Collider { position, rotation, scale, kinematic, sensor, key, ..Collider::new(shape) };
        let mut new = PlacedCollider::new(&collider)?.with_id(id);
        (new.options, new.first_options) = (old.options, old.first_options);
        new.set_previous(old.previous);
        (new.step_start, new.path, new.active) = (old.step_start, old.path, old.active);
        if kinematic {
            self.library.retire(old.shape.clone());
        }
        self.change(id, |placed| *placed = new)
    }
}
