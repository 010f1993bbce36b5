//! Where colliders are stored: fixed ones in the even slots and kinematic ones in the odd.
//!
//! Each kind is numbered by itself, so a fixed collider has the same id in every world that adds the same fixed
//! colliders, whatever else those worlds hold. That is what lets a server's snapshot fit a client without keys.

use super::collider::PlacedCollider;
use super::keys::KeyIndex;
use crate::error::{Result, require};
use crate::slots::{ColliderId, Key, Slots};

#[derive(Clone, Default)]
pub(super) struct Registry {
    pub fixed: Slots<PlacedCollider>,
    pub kinematic: Slots<PlacedCollider>,
    pub keys: KeyIndex,
}

fn within_kind(id: ColliderId) -> Key {
    id.0.with_index(id.0.index() / 2)
}

impl Registry {
    #[inline]
    fn kind(&self, slot: usize) -> &Slots<PlacedCollider> {
        if slot & 1 == 0 { &self.fixed } else { &self.kinematic }
    }

    fn kind_mut(&mut self, slot: usize) -> &mut Slots<PlacedCollider> {
        if slot & 1 == 0 { &mut self.fixed } else { &mut self.kinematic }
    }

    pub fn insert(&mut self, placed: PlacedCollider) -> Result<ColliderId> {
        let (odd, key) = (usize::from(placed.kinematic), placed.key);
        let is_free = key.is_none_or(|key| self.keys.get(key).is_none());
        require(is_free, "key", "one that no other collider of this world has: this one is used twice")?;
        let id = |within: Key| ColliderId(within.with_index(2 * within.index() + odd));
        let id = self.kind_mut(odd).insert(|within| placed.with_id(id(within))).map(id)?;
        key.into_iter().for_each(|key| self.keys.insert(key, id));
        Ok(id)
    }

    /// Stores a collider under the id that it had. No other may have its key.
    pub fn place(&mut self, placed: PlacedCollider) {
        placed.key.into_iter().for_each(|key| self.keys.insert(key, placed.id));
        self.kind_mut(placed.id.0.index()).place(within_kind(placed.id), placed);
    }

    pub fn remove(&mut self, id: ColliderId) -> Option<PlacedCollider> {
        let placed = self.kind_mut(id.0.index()).remove(within_kind(id))?;
        placed.key.into_iter().for_each(|key| self.keys.remove(key));
        Some(placed)
    }

    #[inline(always)]
    pub fn get(&self, id: ColliderId) -> Option<&PlacedCollider> {
        self.kind(id.0.index()).get(within_kind(id))
    }

    pub fn get_mut(&mut self, id: ColliderId) -> Option<&mut PlacedCollider> {
        self.kind_mut(id.0.index()).get_mut(within_kind(id))
    }

    #[inline(always)]
    pub fn at(&self, slot: usize) -> Option<&PlacedCollider> {
        self.kind(slot).at(slot / 2)
    }
}
