//! Triangles in packets of four, under a tree. Every shape with flat faces is stored as one of these.

use glam::Vec3;

use super::kernel::Packet;
use super::tree::{self, Tree};

#[derive(Clone, Debug)]
pub(crate) struct Mesh {
    pub packets: Vec<Packet>,
    pub tree: Tree,
    /// The number of triangles. The last packet repeats its last one to fill up.
    pub count: usize,
    /// Whether the triangles enclose a convex solid, with their normals outward.
    pub solid: bool,
}

impl Mesh {
    pub fn new(count: usize, triangle: &dyn Fn(usize) -> [Vec3; 3], solid: bool) -> Self {
        let centre = |index: usize| {
            let [a, b, c] = triangle(index);
            ((a.min(b).min(c) + a.max(b).max(c)).to_array(), index as u32)
        };
        let mut order: Vec<_> = (0..count).map(centre).collect();
        tree::cluster(&mut order);
        Self::in_order(count, &|index| triangle(order[index].1 as usize), solid)
    }

    /// Keeps the triangles' order, so that `triangles` and this give the same mesh again.
    pub fn in_order(count: usize, triangle: &dyn Fn(usize) -> [Vec3; 3], solid: bool) -> Self {
        let mut boxes = Vec::with_capacity(count / 4 + 4);
        let packet = |first: usize| {
            let four = std::array::from_fn(|lane| triangle((first + lane).min(count - 1)));
            boxes.push(tree::union(four.as_flattened().iter().map(|&corner| (corner, corner))));
            Packet::new(four)
        };
        let packets = (0..count).step_by(4).map(packet).collect();
        Self { packets, tree: Tree::new(boxes), count, solid }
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
