//! What a cast or an overlap query looks among.

use parry3d::bounding_volume::Aabb;

use super::collider::PlacedCollider;
use super::store::{CollisionWorld, Group};

/// Some shapes in a tree: the solid colliders, those that pass a game's filter, or the characters' capsules.
pub(crate) trait Scene {
    /// Visits the shapes on the layers of `mask` whose boxes are `near`. The order depends on history.
    fn visit(&self, mask: u32, near: &dyn Fn(&Aabb) -> bool, found: &mut dyn FnMut(&PlacedCollider));
}

impl Scene for CollisionWorld {
    fn visit(&self, mask: u32, near: &dyn Fn(&Aabb) -> bool, found: &mut dyn FnMut(&PlacedCollider)) {
        for group in [Group::Fixed, Group::Moving] {
            self.search(group, near, &mut |placed| {
                if placed.blocks(mask) {
                    found(placed);
                }
            });
        }
    }
}
