//! The game's own numbers for its colliders, which mean the same in every world, and the names made from them.

use glam::{DVec3, Vec3};

use super::collider::PlacedCollider;
use super::store::{CollisionWorld, Group};
use crate::codec::{mix, mix_all};
use crate::slots::ColliderId;

/// Keys are under this, so that a JavaScript number holds any of them.
pub(crate) const KEY_LIMIT: u64 = 1 << 53;

/// A hash table from keys to colliders. Nothing iterates over it, so its order shows in no result.
#[derive(Clone, Default)]
pub(super) struct KeyIndex {
    buckets: Vec<Vec<(u64, ColliderId)>>,
    len: usize,
}

impl KeyIndex {
    fn bucket(&self, key: u64) -> usize {
        (mix(0, key) >> 32) as usize & self.buckets.len().saturating_sub(1)
    }

    pub fn get(&self, key: u64) -> Option<ColliderId> {
        self.buckets.get(self.bucket(key))?.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
    }

    pub fn insert(&mut self, key: u64, id: ColliderId) {
        /// The most keys that a bucket holds on average.
        const LOAD: usize = 4;
        if self.len == LOAD * self.buckets.len() {
            let buckets = (0..(2 * self.buckets.len()).max(1)).map(|_| Vec::new()).collect();
            for bucket in std::mem::replace(self, Self { buckets, len: 0 }).buckets {
                bucket.iter().for_each(|entry| self.insert(entry.0, entry.1));
            }
        }
        let bucket = self.bucket(key);
        self.buckets[bucket].push((key, id));
        self.len += 1;
    }

    pub fn remove(&mut self, key: u64) {
        let bucket = self.bucket(key);
        if let Some(at) = self.buckets[bucket].iter().position(|entry| entry.0 == key) {
            self.buckets[bucket].swap_remove(at);
            self.len -= 1;
        }
    }
}

impl PlacedCollider {
    /// Its place wherever the order of colliders shows in a result: those with keys by key, and then the rest by slot.
    #[inline(always)]
    pub fn rank(&self) -> u64 {
        self.key.unwrap_or(KEY_LIMIT + u64::from(self.slot()))
    }

    /// What another world knows it by: its key, or failing that its slot. It is small if those are, and never 0.
    pub fn name(&self) -> u64 {
        self.key.map_or(2 * u64::from(self.slot()) + 2, |key| 2 * key + 1)
    }

    /// Equal for the same geometry in the same place under the same name.
    pub fn fingerprint(&self) -> u64 {
        let (position, rotation) = (self.pose.position, self.pose.rotation.as_dquat());
        let start = mix(mix(self.name(), self.shape.fingerprint), self.sensor.into());
        mix_all(mix_all(mix_all(start, &position.to_array()), &rotation.to_array()), &[self.scale.into()])
    }

    /// The same, with the options that a step reads.
    fn signature(&self) -> u64 {
        let options = &self.options;
        let flags = [options.align, options.one_way, options.walkable, options.climbable];
        let digest = flags.into_iter().fold(self.fingerprint(), |digest, flag| mix(digest, flag.into()));
        mix_all(digest, &options.conveyor.extend(options.friction).as_dvec4().to_array())
    }
}

impl CollisionWorld {
    pub fn with_key(&self, key: u64) -> Option<&PlacedCollider> {
        self.find(self.colliders.keys.get(key)?)
    }

    /// The collider that has a [`name`](PlacedCollider::name) in this world.
    pub fn named(&self, name: u64) -> Option<&PlacedCollider> {
        if name & 1 == 1 {
            return self.with_key(name / 2);
        }
        self.at(u32::try_from(name / 2).ok()?.checked_sub(1)?).filter(|placed| placed.key.is_none())
    }

    /// The [`rank`](PlacedCollider::rank) of the collider in a slot. A free slot comes last.
    #[inline]
    pub fn rank_at(&self, slot: u32) -> u64 {
        self.at(slot).map_or(u64::MAX, PlacedCollider::rank)
    }

    /// Equal in any two worlds that have the same solid colliders of a group in a box, whatever else they hold.
    pub fn digest_in(&self, group: Group, centre: DVec3, half_extents: Vec3, mask: u32) -> u32 {
        let mut sum = 0u32;
        self.each_in(group, centre, half_extents, &mut |placed| {
            if placed.blocks(mask) && (group == Group::Fixed || placed.meets(centre, half_extents)) {
                sum = sum.wrapping_add(placed.signature() as u32);
            }
        });
        sum
    }
}
