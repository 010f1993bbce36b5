//! Writing and reading the sections of a draw list.

use bytemuck::{Pod, cast_slice, pod_read_unaligned};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Section {
    /// One `Frame`.
    Frame,
    /// One `MeshHeader` and its data. It replaces any mesh of that id.
    Mesh,
    /// One u32: the id of a mesh that is no longer needed.
    DropMesh,
    /// Empty: no earlier mesh is needed.
    DropAllMeshes,
    Instances,
    /// `Rows`, each from a mesh's bind pose to its instance's frame.
    Joints,
    Batches,
    Lines,
}

const SECTIONS: [Section; 8] = [
    Section::Frame,
    Section::Mesh,
    Section::DropMesh,
    Section::DropAllMeshes,
    Section::Instances,
    Section::Joints,
    Section::Batches,
    Section::Lines,
];

/// Bytes. A list that carried a large level gives back all but this much.
const KEPT_CAPACITY: usize = 4 << 20;

#[derive(Default)]
pub(crate) struct DrawList {
    bytes: Vec<u8>,
}

impl DrawList {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.bytes.shrink_to(KEPT_CAPACITY);
    }

    pub fn push<T: Pod>(&mut self, section: Section, records: &[T]) {
        self.push_parts(section, &[cast_slice(records)]);
    }

    pub fn push_parts(&mut self, section: Section, parts: &[&[u8]]) {
        let length: usize = parts.iter().map(|part| part.len()).sum();
        self.bytes.extend_from_slice(cast_slice(&[section as u32, length as u32]));
        for part in parts {
            self.bytes.extend_from_slice(part);
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Takes the next section off the front of `bytes`, which need not be aligned. `None` if it is malformed.
    pub fn read<'a>(bytes: &mut &'a [u8]) -> Option<(Section, &'a [u8])> {
        let [kind, length]: [u32; 2] = pod_read_unaligned(bytes.split_off(..8)?);
        Some((*SECTIONS.get(kind as usize)?, bytes.split_off(..length as usize)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_section_reads_back_as_written() {
        let mut list = DrawList::default();
        for (index, section) in SECTIONS.into_iter().enumerate() {
            list.push(section, &vec![7u8; index]);
        }
        let mut bytes = list.bytes();
        for (index, section) in SECTIONS.into_iter().enumerate() {
            assert_eq!(DrawList::read(&mut bytes), Some((section, &vec![7u8; index][..])));
        }
        assert!(bytes.is_empty());
    }

    #[test]
    fn a_list_that_is_cut_short_is_refused() {
        let mut list = DrawList::default();
        list.push(Section::DropMesh, &[3u32]);
        for length in 0..list.bytes().len() {
            assert_eq!(DrawList::read(&mut &list.bytes()[..length]), None);
        }
    }
}
