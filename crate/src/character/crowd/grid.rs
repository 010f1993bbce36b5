//! A hashed grid of boxes, in levels by their size, so that one giant does not swell the cells of all the rest.

use glam::{DVec3, I64Vec3, Vec3};

const LEVELS: usize = 8;
/// The largest half extent on the first level, in metres. People fit on it, jumping or not.
const FIRST_LEVEL: f32 = 2.5;
/// Each level takes boxes this many times as large as the last.
const LEVEL_RATIO: f32 = 3.0;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Entry {
    centre: DVec3,
    half_extents: Vec3,
    level: usize,
    cell: I64Vec3,
    /// The next entry in the same bucket.
    next: u32,
}

#[derive(Clone, Copy, Default)]
struct Level {
    /// The half extents of its largest box. Zero if it has none.
    largest: Vec3,
    /// Twice as wide as the farthest that two of its boxes could be apart and meet, so a search spans two cells.
    cell_size: Vec3,
}

impl Level {
    fn cell(&self, point: DVec3) -> I64Vec3 {
        (point / self.cell_size.as_dvec3()).floor().as_i64vec3()
    }
}

#[derive(Clone, Default)]
pub(super) struct Grid {
    entries: Vec<Option<Entry>>,
    /// The first entry of each bucket.
    buckets: Vec<u32>,
    levels: [Level; LEVELS],
}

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
            level.cell_size = 4.0 * level.largest;
        }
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
        if sizes.largest == Vec3::ZERO {
            sizes.cell_size = 4.0 * half_extents;
        }
        sizes.largest = sizes.largest.max(half_extents);
        let cell = sizes.cell(centre);
        let bucket = self.bucket(cell);
        let next = std::mem::replace(&mut self.buckets[bucket], index as u32);
        self.entries[index] = Some(Entry { centre, half_extents, level, cell, next });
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

    fn bucket(&self, cell: I64Vec3) -> usize {
        let mixed = cell.wrapping_mul(I64Vec3::new(0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d));
        ((mixed.x ^ mixed.y ^ mixed.z) >> 11) as usize & (self.buckets.len() - 1)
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
        let mut offer = |at: usize, other: &Entry| {
            let apart = (other.centre - me.centre).as_vec3().abs();
            if at != index && apart.cmple(me.half_extents + other.half_extents).all() {
                found.push(at as u32);
            }
            found.len()
        };
        for (level, sizes) in self.levels.iter().enumerate().filter(|(_, sizes)| sizes.largest != Vec3::ZERO) {
            let span = (me.half_extents + sizes.largest).as_dvec3();
            let (low, high) = (sizes.cell(me.centre - span), sizes.cell(me.centre + span));
            if (high.as_dvec3() - low.as_dvec3() + 1.0).element_product() > self.buckets.len() as f64 {
                // A giant has more cells to search than there are boxes.
                let entries = self.entries.iter().enumerate().filter_map(|(at, entry)| Some((at, entry.as_ref()?)));
                entries.filter(|(_, entry)| entry.level == level).for_each(|(at, entry)| _ = offer(at, entry));
                continue;
            }
            for z in low.z..=high.z {
                for y in low.y..=high.y {
                    for x in low.x..=high.x {
                        let cell = I64Vec3::new(x, y, z);
                        let mut at = self.buckets[self.bucket(cell)] as usize;
                        while let Some(Some(entry)) = self.entries.get(at) {
                            if (entry.level, entry.cell) == (level, cell) && offer(at, entry) > most {
                                return false;
                            }
                            at = entry.next as usize;
                        }
                    }
                }
            }
        }
        found.sort_unstable();
        found.len() <= most
    }
}
