//! A hashed grid of boxes, in levels by their size, so that one giant does not swell the cells of all the rest.

use glam::{DVec3, Vec3};

use crate::geometry::lanes::lanes;

const LEVELS: usize = 8;
/// The largest half extent on the first level, in metres. People fit on it, jumping or not.
const FIRST_LEVEL: f32 = 2.5;
/// Each level takes boxes this many times as large as the last.
const LEVEL_RATIO: f32 = 3.0;
const NONE: u32 = u32::MAX;
/// Cells are numbered from this far down, so that no number is negative and truncating one rounds it down.
const FIRST_CELL: f64 = (1u64 << 40) as f64;

#[derive(Clone, Copy)]
struct Entry {
    centre: DVec3,
    half_extents: Vec3,
    /// See [`key`].
    cell: u64,
    /// The next entry in the same bucket.
    next: u32,
}

impl Entry {
    #[inline(always)]
    fn meets(&self, other: &Self) -> bool {
        let apart = lanes((other.centre - self.centre).as_vec3()).abs();
        apart.simd_le(lanes(self.half_extents) + lanes(other.half_extents)).all()
    }
}

#[derive(Clone, Copy, Default)]
struct Level {
    /// The half extents of its largest box. Zero if it has none.
    largest: Vec3,
    /// One over the size of a cell. That is twice the farthest that two of its boxes could be apart and meet, so a
    /// search spans two cells.
    density: DVec3,
}

impl Level {
    #[inline(always)]
    fn cell(&self, point: DVec3) -> [u64; 3] {
        let DVec3 { x, y, z } = point * self.density + FIRST_CELL;
        [x as i64 as u64, y as i64 as u64, z as i64 as u64]
    }

    fn size_cells(&mut self) {
        self.density = (4.0 * self.largest).as_dvec3().recip();
    }
}

/// A level and a cell as one number. Cells that are a million apart share one, and no search spans as many.
#[inline(always)]
fn key(level: usize, [x, y, z]: [u64; 3]) -> u64 {
    const BITS: u64 = (1 << 20) - 1;
    (level as u64) << 60 | (x & BITS) << 40 | (y & BITS) << 20 | (z & BITS)
}

#[derive(Clone, Default)]
pub(super) struct Grid {
    entries: Vec<Option<Entry>>,
    /// The first entry of each bucket.
    buckets: Vec<u32>,
    levels: [Level; LEVELS],
}

#[inline(always)]
fn level_of(half_extents: Vec3) -> usize {
    let (mut level, mut limit) = (0, FIRST_LEVEL);
    while half_extents.max_element() > limit && level + 1 < LEVELS {
        (level, limit) = (level + 1, limit * LEVEL_RATIO);
    }
    level
}

impl Grid {
    /// Starts again with these boxes, each an index under `span`, a centre and half extents.
    pub fn rebuild(&mut self, span: usize, boxes: impl Iterator<Item = (usize, DVec3, Vec3)> + Clone) {
        self.levels = Default::default();
        for (_, _, half_extents) in boxes.clone() {
            let level = &mut self.levels[level_of(half_extents)];
            level.largest = level.largest.max(half_extents);
        }
        self.levels.iter_mut().for_each(Level::size_cells);
        self.empty(span);
        boxes.for_each(|(index, centre, half_extents)| self.set(index, centre, half_extents));
    }

    /// Takes out every box, and makes room for the indices under `span`.
    pub fn empty(&mut self, span: usize) {
        self.entries.clear();
        self.entries.resize(span, None);
        self.buckets.clear();
        self.buckets.resize((4 * span).next_power_of_two(), NONE);
    }

    /// Moves the box at an index that there is room for.
    pub fn set(&mut self, index: usize, centre: DVec3, half_extents: Vec3) {
        self.unlink(index);
        let level = level_of(half_extents);
        let sizes = &mut self.levels[level];
        let is_first = sizes.largest == Vec3::ZERO;
        sizes.largest = sizes.largest.max(half_extents);
        if is_first {
            sizes.size_cells();
        }
        let cell = key(level, sizes.cell(centre));
        let bucket = self.bucket(cell);
        let next = std::mem::replace(&mut self.buckets[bucket], index as u32);
        self.entries[index] = Some(Entry { centre, half_extents, cell, next });
    }

    pub fn unlink(&mut self, index: usize) {
        let Some(Entry { cell, next, .. }) = self.entries[index].take() else { return };
        let bucket = self.bucket(cell);
        let mut at = self.buckets[bucket];
        if at == index as u32 {
            self.buckets[bucket] = next;
        }
        while let Some(Some(entry)) = self.entries.get_mut(at as usize) {
            at = entry.next;
            if at == index as u32 {
                entry.next = next;
            }
        }
    }

    #[inline(always)]
    fn bucket(&self, cell: u64) -> usize {
        (cell.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 1 >> (63 - self.buckets.len().trailing_zeros())) as usize
    }

    /// Lists the other boxes within `margin` of the one at `index`, in order, so that the grid's sizes show in no result.
    pub fn neighbours(&self, index: usize, margin: f32, found: &mut Vec<u32>) {
        self.few_neighbours(index, margin, usize::MAX, found);
    }

    /// The same, but it gives up and says so if they are more than `most`.
    pub fn few_neighbours(&self, index: usize, margin: f32, most: usize, found: &mut Vec<u32>) -> bool {
        found.clear();
        let Some(&Some(mut me)) = self.entries.get(index) else { return true };
        me.half_extents += margin;
        for (level, sizes) in self.levels.iter().enumerate() {
            if sizes.largest.x == 0.0 {
                continue;
            }
            let span = (me.half_extents + sizes.largest).as_dvec3();
            let (low, high) = (sizes.cell(me.centre - span), sizes.cell(me.centre + span));
            let across = |axis: usize| (high[axis] - low[axis] + 1) as i64 as f64;
            if across(0) * across(1) * across(2) > self.buckets.len().min(1 << 20) as f64 {
                // A giant has more cells to search than there are boxes.
                for (at, entry) in self.entries.iter().enumerate() {
                    let meets = entry.is_some_and(|entry| entry.cell >> 60 == level as u64 && me.meets(&entry));
                    found.extend((meets && at != index).then_some(at as u32));
                }
                continue;
            }
            for z in low[2]..high[2] + 1 {
                for y in low[1]..high[1] + 1 {
                    for x in low[0]..high[0] + 1 {
                        let cell = key(level, [x, y, z]);
                        let mut at = self.buckets[self.bucket(cell)];
                        while let Some(Some(entry)) = self.entries.get(at as usize) {
                            if (entry.cell == cell) & (at as usize != index) & me.meets(entry) {
                                found.push(at);
                                if found.len() > most {
                                    return false;
                                }
                            }
                            at = entry.next;
                        }
                    }
                }
            }
        }
        if found.len() > 1 {
            found.sort_unstable();
        }
        found.len() <= most
    }
}
