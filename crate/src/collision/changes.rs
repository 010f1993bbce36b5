//! What the game has added, removed, teleported or configured since the last step, and where.
//!
//! A change concerns only what is near it. Everything else goes on as if it had not been made.

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::Bvh;

use crate::geometry::bounds::each_leaf_in;
use crate::slots::ColliderId;

/// More changes than this are put in a tree to be searched.
const FEW: usize = 16;

/// A solid collider came to, or went from, a box.
#[derive(Clone, Copy)]
pub(crate) struct Change {
    pub collider: ColliderId,
    pub bounds: Aabb,
}

pub(crate) struct Changes<'a> {
    list: &'a [Change],
    tree: Option<Bvh>,
}

impl<'a> Changes<'a> {
    /// `searches` is how many are to be made.
    pub fn new(list: &'a [Change], searches: usize) -> Self {
        let tree = (list.len() > FEW && searches > FEW).then(|| {
            let mut tree = Bvh::new();
            list.iter().zip(0..).for_each(|(change, index)| tree.insert(change.bounds, index));
            tree
        });
        Self { list, tree }
    }

    pub fn each_in(&self, region: &Aabb, found: &mut dyn FnMut(ColliderId)) {
        match &self.tree {
            Some(tree) => each_leaf_in(tree, region, &mut |index| found(self.list[index as usize].collider)),
            None => self
                .list
                .iter()
                .filter(|change| change.bounds.intersects(region))
                .for_each(|change| found(change.collider)),
        }
    }

    pub fn any_in(&self, region: &Aabb) -> bool {
        let mut any = false;
        self.each_in(region, &mut |_| any = true);
        any
    }
}
