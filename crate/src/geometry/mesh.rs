//! Triangles in packets of four, under a tree. Every shape with flat faces is stored as one of these.

use glam::Vec3;

use super::kernel::Packet;
use super::slices::{finish, in_slices};
use super::tree::{self, Tree};

#[derive(Clone, Debug)]
pub(crate) struct Mesh {
    pub packets: Vec<Packet>,
    pub tree: Tree,
    /// The number of triangles. The last packet repeats its last one to fill up.
    pub count: usize,
    /// Whether the triangles enclose a convex solid, with their normals outward.
    pub solid: bool,
    /// For each triangle, its place in the user's `indices`, in `NUMBER_BYTES`. Empty for a shape that has none.
    pub numbers: Vec<u8>,
}

/// Enough for the most triangles that a mesh can have.
pub(super) const NUMBER_BYTES: usize = 3;

/// Gives the corners of the triangle at an index.
type Triangles<'a> = &'a dyn Fn(usize) -> [Vec3; 3];

impl Mesh {
    pub fn new(count: usize, triangle: Triangles, solid: bool) -> Self {
        Self { solid, ..finish(Self::clustered(count, triangle, false)) }
    }

    /// Keeps the triangles' order, so that `triangles` and this give the same mesh again.
    pub fn in_order(count: usize, triangle: Triangles, solid: bool) -> Self {
        Self { solid, ..finish(Self::packed(count, triangle)) }
    }

    /// Loose triangles, with neighbours kept together. If `numbered`, they remember the order in which they were given.
    pub async fn clustered(count: usize, triangle: Triangles<'_>, numbered: bool) -> Self {
        let centre = |index: usize| {
            let [a, b, c] = triangle(index);
            ((a.min(b).min(c) + a.max(b).max(c)).to_array(), index as u32)
        };
        let mut order = Vec::with_capacity(count);
        in_slices(count, &mut |slice| order.extend(slice.map(centre))).await;
        tree::cluster(&mut order).await;
        let kept = if numbered { count } else { 0 };
        let mut numbers = Vec::with_capacity(NUMBER_BYTES * kept);
        let mut keep = |item: &tree::Item| numbers.extend_from_slice(&item.1.to_le_bytes()[..NUMBER_BYTES]);
        in_slices(kept, &mut |slice| order[slice].iter().for_each(&mut keep)).await;
        Self { numbers, ..Self::packed(count, &|index| triangle(order[index].1 as usize)).await }
    }

    async fn packed(count: usize, triangle: Triangles<'_>) -> Self {
        let (mut packets, mut boxes) = (Vec::with_capacity(count.div_ceil(4)), Vec::with_capacity(count / 4 + 4));
        let mut pack = |first: usize| {
            let four = std::array::from_fn(|lane| triangle((first + lane).min(count - 1)));
            boxes.push(tree::union(four.as_flattened().iter().map(|&corner| (corner, corner))));
            packets.push(Packet::new(four));
        };
        in_slices(count, &mut |slice| slice.step_by(4).for_each(&mut pack)).await;
        let tree = Tree::new(boxes).await;
        Self { packets, tree, count, solid: false, numbers: Vec::new() }
    }

    /// The user's number for a stored triangle.
    pub fn number(&self, index: usize) -> Option<u32> {
        let &[low, middle, high] = self.numbers.as_chunks::<NUMBER_BYTES>().0.get(index)?;
        Some(u32::from_le_bytes([low, middle, high, 0]))
    }

    pub fn triangle(&self, index: usize) -> [Vec3; 3] {
        self.packets[index / 4].triangle(index % 4)
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        (0..self.count).map(|index| self.triangle(index))
    }

    /// The lanes of a packet that hold a triangle of their own.
    #[inline(always)]
    pub fn lanes(&self, packet: usize) -> u32 {
        (1 << (self.count - 4 * packet).min(4)) - 1
    }

    /// Whether any of a segment is inside the solid.
    pub fn encloses(&self, start: Vec3, axis: Vec3) -> bool {
        let (mut enter, mut leave) = (0.0, 1.0);
        self.solid
            && (0..self.count).all(|index| {
                let packet = &self.packets[index / 4];
                let normal = packet.normal.lane(index);
                let (height, rise) = (normal.dot(start - packet.corners[0].lane(index)), normal.dot(axis));
                if rise < 0.0 {
                    enter = crate::math::max(enter, -height / rise);
                } else if rise > 0.0 {
                    leave = crate::math::min(leave, -height / rise);
                }
                enter <= leave && (rise != 0.0 || height <= 0.0)
            })
    }
}
