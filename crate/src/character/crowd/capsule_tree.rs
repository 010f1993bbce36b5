//! A tree of every character's capsule, for a game's queries.
//!
//! Steps never touch it. The first query after a change brings it up to date, so a game that asks for no characters
//! pays nothing. It is a cache: no result depends on its layout.

use std::sync::{PoisonError, RwLock};

use glam::Vec3;
use parry3d::bounding_volume::BoundingVolume;
use parry3d::partitioning::Bvh;

use crate::character::controller::Character;
use crate::collision::scene::Region;
use crate::geometry::bounds::bounds;
use crate::math::max;
use crate::slots::{CharacterId, Slots};

/// Room round a capsule's box, in its radii, which spares the tree a change at every step.
const LEEWAY: f32 = 3.0;

/// Queries share the world, and so may run on several threads.
#[derive(Default)]
pub(crate) struct CapsuleTree(RwLock<Boxes>);

#[derive(Default)]
struct Boxes {
    tree: Bvh,
    /// No leaf has this index or a higher one.
    span: usize,
    /// Whether only the characters at the indices in `changed` are out of date.
    fresh: bool,
    changed: Vec<u32>,
}

impl Clone for CapsuleTree {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl CapsuleTree {
    fn boxes(&mut self) -> &mut Boxes {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Any character may have changed.
    pub fn invalidate(&mut self) {
        self.boxes().fresh = false;
    }

    /// One character may have changed, come or gone.
    #[inline]
    pub fn touch(&mut self, id: CharacterId) {
        let boxes = self.boxes();
        if boxes.fresh {
            boxes.changed.push(id.index() as u32);
            boxes.fresh = boxes.changed.len() <= boxes.span;
        }
    }

    /// Visits the characters whose boxes meet a region. The order depends on history.
    pub fn search(&self, characters: &Slots<Character>, region: &Region, found: &mut dyn FnMut(&Character)) {
        let read = || self.0.read().unwrap_or_else(PoisonError::into_inner);
        if !read().is_current() {
            self.0.write().unwrap_or_else(PoisonError::into_inner).refresh(characters);
        }
        region.search(&read().tree, &mut |index| _ = characters.at(index as usize).map(&mut *found));
    }
}

impl Boxes {
    fn is_current(&self) -> bool {
        self.fresh && self.changed.is_empty()
    }

    fn refresh(&mut self, characters: &Slots<Character>) {
        if !self.fresh {
            self.changed.clear();
            self.changed.extend(0..self.span.max(characters.span()) as u32);
        }
        for &index in &self.changed {
            refit(&mut self.tree, index, characters.at(index as usize));
        }
        self.changed.clear();
        (self.fresh, self.span) = (true, characters.span());
    }
}

fn refit(tree: &mut Bvh, index: u32, character: Option<&Character>) {
    let Some(Character { state, settings, .. }) = character else { return tree.remove(index) };
    let (body, radius) = (&state.body, settings.radius);
    let half_axis: Vec3 = body.axis * max(body.height / 2.0 - radius, 0.0);
    let tight = bounds(body.centre(), half_axis.abs() + radius);
    if !tree.leaf_node(index).is_some_and(|leaf| leaf.contains_aabb(&tight)) {
        tree.remove(index);
        tree.insert(tight.loosened(LEEWAY * radius), index);
    }
}
