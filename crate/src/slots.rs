//! Storage whose indices stay put and are refilled, under ids that are never reused.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::codec::{Codec, DAMAGED, Reader, Writer, fields};
use crate::error::{Error, Result};

const INDEX_BITS: u32 = 22;
/// Set in what a snapshot holds in place of an id: a name that means the same in every world.
pub(crate) const NAMED: u64 = 1 << 63;

/// An index, and a serial number that tells its tenants apart. It fits the 53 bits of a JavaScript number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key(pub u64);

impl Key {
    fn new(index: usize, serial: u64) -> Self {
        Self(serial << INDEX_BITS | index as u64)
    }

    pub fn index(self) -> usize {
        (self.0 & ((1 << INDEX_BITS) - 1)) as usize
    }

    pub fn with_index(self, index: usize) -> Self {
        Self::new(index, self.serial())
    }

    fn serial(self) -> u64 {
        self.0 >> INDEX_BITS
    }
}

impl Codec for Key {
    fn write(&self, writer: &mut Writer) {
        writer.put(&if writer.hashing && self.0 & NAMED == 0 { self.index() as u64 } else { self.0 });
    }
    fn read(reader: &mut Reader) -> Option<Self> {
        reader.decode().map(Key)
    }
}

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) Key);

        impl $name {
            /// The id as a number, under 2^53.
            pub fn to_bits(self) -> u64 {
                self.0.0
            }

            /// The id that gave this number.
            pub fn from_bits(bits: u64) -> Self {
                Self(Key(bits))
            }
        }

        impl From<$name> for Key {
            fn from(id: $name) -> Key {
                id.0
            }
        }
    };
}

id!(
    /// Names a collider. Never reused.
    ColliderId
);
id!(
    /// Names a character. Never reused.
    CharacterId
);
id!(
    /// Names a gravity field. Never reused.
    FieldId
);

fields!(ColliderId { 0 });
fields!(CharacterId { 0 });
fields!(FieldId { 0 });

impl ColliderId {
    /// No collider ever has it.
    pub(crate) const NONE: Self = Self(Key(0));
}

impl CharacterId {
    /// The character's place in bulk arrays. Indices count from 0 and stay put; freed ones are refilled.
    pub fn index(self) -> usize {
        self.0.index()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Slots<T> {
    entries: Vec<Option<(Key, T)>>,
    /// The lowest is refilled first, so the next index follows from what is stored and not from history.
    /// It may also hold indices that have been filled or cut off since, which are skipped.
    free: BinaryHeap<Reverse<usize>>,
    serial: u64,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), free: BinaryHeap::new(), serial: 0 }
    }
}

impl<T> Slots<T> {
    pub fn insert(&mut self, make: impl FnOnce(Key) -> T) -> Result<Key> {
        while self.free.peek().is_some_and(|free| !matches!(self.entries.get(free.0), Some(None))) {
            self.free.pop();
        }
        let index = self.free.peek().map_or(self.entries.len(), |free| free.0);
        // The top bit is left for telling two stores' indices apart.
        if index >> (INDEX_BITS - 1) != 0 {
            return Err(Error::Unsupported("a world holds at most 2,097,152 things of one kind"));
        }
        let key = Key::new(index, self.serial + 1);
        self.place(key, make(key));
        Ok(key)
    }

    /// Stores a value under a key that was handed out before.
    pub fn place(&mut self, key: Key, value: T) {
        let (index, len) = (key.index(), self.entries.len());
        if index >= len {
            (len..index).for_each(|free| self.free.push(Reverse(free)));
            if index >= self.entries.capacity() {
                // A character is large, and doubling would leave up to half of a crowd's memory empty.
                self.entries.reserve_exact(index + 1 - len + len / 2);
            }
            self.entries.resize_with(index + 1, || None);
        }
        self.entries[index] = Some((key, value));
        self.serial = self.serial.max(key.serial());
    }

    pub fn remove(&mut self, key: impl Into<Key>) -> Option<T> {
        let key = key.into();
        let (_, value) = self.entries.get_mut(key.index())?.take_if(|entry| entry.0 == key)?;
        self.free.push(Reverse(key.index()));
        let len = self.entries.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        self.entries.truncate(len);
        Some(value)
    }

    /// No entries, and no memory of them but that their ids are spent.
    pub fn emptied(&self) -> Self {
        Self { entries: Vec::with_capacity(self.entries.len()), free: BinaryHeap::new(), serial: self.serial }
    }

    #[inline(always)]
    pub fn get(&self, key: impl Into<Key>) -> Option<&T> {
        let key = key.into();
        self.entries.get(key.index())?.as_ref().filter(|entry| entry.0 == key).map(|entry| &entry.1)
    }

    pub fn get_mut(&mut self, key: impl Into<Key>) -> Option<&mut T> {
        let key = key.into();
        self.entries.get_mut(key.index())?.as_mut().filter(|entry| entry.0 == key).map(|entry| &mut entry.1)
    }

    #[inline(always)]
    pub fn at(&self, index: usize) -> Option<&T> {
        self.entries.get(index)?.as_ref().map(|entry| &entry.1)
    }

    pub fn at_mut(&mut self, index: usize) -> Option<&mut T> {
        self.entries.get_mut(index)?.as_mut().map(|entry| &mut entry.1)
    }

    pub fn pair_mut(&mut self, a: usize, b: usize) -> Option<[&mut T; 2]> {
        let [a, b] = self.entries.get_disjoint_mut([a, b]).ok()?;
        Some([&mut a.as_mut()?.1, &mut b.as_mut()?.1])
    }

    pub fn entry(&self, index: usize) -> Option<(Key, &T)> {
        self.entries.get(index)?.as_ref().map(|(key, value)| (*key, value))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, &T)> {
        self.entries.iter().flatten().map(|(key, value)| (*key, value))
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.iter().map(|entry| entry.1)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.entries.iter_mut().flatten().map(|entry| &mut entry.1)
    }

    #[cfg(feature = "parallel")]
    pub fn entries_mut(&mut self) -> &mut [Option<(Key, T)>] {
        &mut self.entries
    }

    /// The highest index in use, plus one.
    pub fn span(&self) -> usize {
        self.entries.len()
    }

    /// A free index takes a byte too, so that the memory that a snapshot can ask for follows from its size.
    pub fn write(&self, writer: &mut Writer, mut each: impl FnMut(&T, &mut Writer)) {
        writer.put(&(self.span() as u32));
        for entry in &self.entries {
            writer.put(&entry.as_ref().map(|entry| entry.0));
            entry.iter().for_each(|entry| each(&entry.1, writer));
        }
    }

    pub fn vacancies(&self) -> usize {
        self.span() - self.values().count()
    }

    /// What `write` wrote, as a successor to `self`.
    pub fn read(&self, reader: &mut Reader, mut each: impl FnMut(Key, &mut Reader) -> Result<T>) -> Result<Self> {
        let mut slots = self.emptied();
        for index in 0..reader.get::<u32>()? as usize {
            let Some(key) = reader.get::<Option<Key>>()? else { continue };
            if key.index() != index || key.serial() >> (53 - INDEX_BITS) != 0 {
                return Err(DAMAGED);
            }
            slots.place(key, each(key, reader)?);
        }
        Ok(slots)
    }
}
