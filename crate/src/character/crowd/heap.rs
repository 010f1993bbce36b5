//! Which neighbours a character heeds. In a heap that is only a few, or a crowd that is put on one spot would cost as
//! the square of its size.

use super::{Crowd, Member};
use crate::math::{Measure, max};

/// One who is deep inside this many others is in a heap, and heeds only those.
const HEAP: usize = 6;
/// With no more neighbours than this it heeds them all, wherever they are.
const FEW: usize = 16;
/// Listing more neighbours than this costs more than looking for a heap among the indices nearest to its own.
const MANY: usize = 128;
const NEAREST_INDICES: u32 = 64;

impl Crowd {
    /// No choice here depends on the order in which the grid holds them.
    #[inline(always)]
    pub(super) fn list_neighbours(&self, me: &Member, found: &mut Vec<u32>) {
        let own = me.id.index();
        if !self.grid.few_neighbours(own, 0.0, MANY, found) {
            found.clear();
            found.extend((own as u32).saturating_sub(NEAREST_INDICES)..own as u32 + NEAREST_INDICES);
            if self.keep_heap(me, found) {
                return;
            }
            self.grid.neighbours(own, 0.0, found);
        }
        if found.len() > FEW {
            self.keep_heap(me, found);
        }
    }

    /// If a member is in a heap with some of those in an ordered list, leaves only them in it, and says so.
    #[inline(never)]
    fn keep_heap(&self, me: &Member, list: &mut Vec<u32>) -> bool {
        let (mut heap, mut count) = ([0; HEAP], 0);
        // Each begins after itself, so that they do not all heed the same few.
        let (before, after) = list.split_at(list.partition_point(|&index| index as usize <= me.id.index()));
        for &index in after.iter().chain(before) {
            if self.member(index).is_some_and(|other| other.id != me.id && is_deep_inside(me, other)) {
                (heap[count], count) = (index, count + 1);
            }
            if count == HEAP {
                list.clear();
                list.extend(heap);
                return true;
            }
        }
        false
    }
}

#[inline(always)]
fn is_deep_inside(me: &Member, other: &Member) -> bool {
    let (offset, deep) = ((other.centre - me.centre).as_vec3(), max(me.radius, other.radius));
    offset.abs().cmple(me.half_axis.abs() + other.half_axis.abs() + deep).all() && me.is_blocked_by(other) && {
        let (mine, its) = me.nearest(other, offset);
        mine.apart(its) < deep
    }
}
