//! A four-way tree of boxes over a mesh's packets.
//!
//! It has no pointers: node `n` of a level bounds entries `4n..4n + 4` of the level below. Its layout follows from
//! the number of packets alone, so every query meets packets in the order in which they are stored.

use glam::Vec3;

use super::lanes::{Vec3x4, each_lane};
use super::slices::{SLICE, in_slices, pause};

/// Four boxes. An unused lane is inside out, and near nothing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub min: Vec3x4,
    pub max: Vec3x4,
}

const EMPTY: (Vec3, Vec3) = (Vec3::splat(1e18), Vec3::splat(-1e18));

pub(crate) fn union(boxes: impl IntoIterator<Item = (Vec3, Vec3)>) -> (Vec3, Vec3) {
    boxes.into_iter().fold(EMPTY, |all, one| (all.0.min(one.0), all.1.max(one.1)))
}

#[derive(Clone, Debug)]
pub(crate) struct Tree {
    /// The lowest level first: its nodes, the leaves, bound packets.
    pub nodes: Vec<Node>,
    /// Where each level starts in `nodes`.
    levels: Vec<u32>,
    pub bounds: (Vec3, Vec3),
}

impl Tree {
    pub async fn new(mut boxes: Vec<(Vec3, Vec3)>) -> Self {
        let above = |count: usize| count.div_ceil(4).max(1);
        let counts = std::iter::successors(Some(above(boxes.len())), |&count| (count > 1).then(|| above(count)));
        let (mut nodes, mut levels) = (Vec::with_capacity(counts.sum()), Vec::new());
        while levels.is_empty() || boxes.len() > 1 {
            levels.push(nodes.len() as u32);
            let count = above(boxes.len());
            boxes.resize(4 * count, EMPTY);
            let mut add = |node: usize| {
                let four: [_; 4] = std::array::from_fn(|lane| boxes[4 * node + lane]);
                nodes.push(Node { min: Vec3x4::new(four.map(|one| one.0)), max: Vec3x4::new(four.map(|one| one.1)) });
                boxes[node] = union(four);
            };
            in_slices(count, &mut |slice| slice.for_each(&mut add)).await;
            boxes.truncate(count);
        }
        Self { nodes, levels, bounds: boxes[0] }
    }

    /// Calls `found` with each leaf in which `test` passes some lanes, and with those lanes.
    #[inline]
    pub fn leaves(&self, test: impl Fn(&Node) -> u32, mut found: impl FnMut(u32, u32)) {
        // Four bits a level hold the lanes that are still to be visited.
        let top = self.levels.len() - 1;
        let (mut level, mut index, mut waiting) = (top, 0, 0u64);
        loop {
            let lanes = test(&self.nodes[(self.levels[level] + index) as usize]);
            if level > 0 {
                waiting |= u64::from(lanes) << (4 * level);
            } else if lanes != 0 {
                found(index, lanes);
            }
            if waiting == 0 {
                return;
            }
            let bit = waiting.trailing_zeros();
            waiting &= waiting - 1;
            let parent = bit as usize / 4;
            index = (index >> (2 * (parent - level))) * 4 + bit % 4;
            level = parent - 1;
        }
    }

    /// Calls `found` with each packet whose box passes `test`.
    #[inline]
    pub fn packets(&self, test: impl Fn(&Node) -> u32, mut found: impl FnMut(usize)) {
        self.leaves(test, |leaf, lanes| each_lane(lanes).for_each(|lane| found(4 * leaf as usize + lane)));
    }
}

/// A centre, and a number that rides along.
pub(crate) type Item = ([f32; 3], u32);

/// Orders centres so that each run of 4, 16, 64 and so on lies close together.
pub(crate) async fn cluster(items: &mut [Item]) {
    let (mut waiting, mut visited) = (vec![items], 0);
    while let Some(items) = waiting.pop() {
        if items.len() <= 4 {
            continue;
        }
        let mut run = 4;
        while run * 4 < items.len() {
            run *= 4;
        }
        let split = items.len().div_ceil(run) / 2 * run;
        let mut partition = Partition::new(items, split);
        while !partition.is_done() {
            // Visiting an item here costs a small part of what it does in the other stages.
            visited += partition.items.len();
            if visited > 8 * SLICE {
                visited = 0;
                pause().await;
            }
            partition = partition.narrowed();
        }
        let (left, right) = items.split_at_mut(split);
        waiting.push(right);
        waiting.push(left);
    }
}

/// Moves the `split` lowest along the longest axis to the front, by quickselect. The standard library's selection may
/// change between releases and pointer widths, and with it the order of triangles, which breaks ties in a step.
struct Partition<'a> {
    /// Those that are not yet known to be on their side.
    items: &'a mut [Item],
    split: usize,
    axis: usize,
    seed: u32,
}

impl<'a> Partition<'a> {
    fn new(items: &'a mut [Item], split: usize) -> Self {
        let (low, high) = union(items.iter().map(|item| (item.0.into(), item.0.into())));
        Self { split, axis: (high - low).max_position(), seed: items.len() as u32, items }
    }

    fn is_done(&self) -> bool {
        self.split == 0 || self.split >= self.items.len()
    }

    /// One pass round a pivot.
    fn narrowed(self) -> Self {
        let Self { items, split, axis, seed } = self;
        let seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let pivot = items[((u64::from(seed) * items.len() as u64) >> 32) as usize].0[axis];
        let mut front = |inclusive: bool| {
            let mut count = 0;
            for index in 0..items.len() {
                let key = items[index].0[axis];
                items.swap(count, index);
                count += usize::from((key < pivot) | (inclusive & (key == pivot)));
            }
            count
        };
        let below = front(false);
        let cut = if below > 0 { below } else { front(true) };
        let (items, split) = match (cut <= split, below > 0) {
            (true, _) => (&mut items[cut..], split - cut),
            (false, true) => (&mut items[..cut], split),
            // The split falls among equals.
            (false, false) => (items, 0),
        };
        Self { items, split, axis, seed }
    }
}
