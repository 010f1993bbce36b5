//! A world's gravity fields, and which of them acts at a point.

use glam::{DVec3, Vec3};
use parry3d::partitioning::Bvh;

use super::field::{Field, FieldShape};
use crate::codec::{Reader, Writer, mix_all};
use crate::error::{Error, Result};
use crate::geometry::bounds::{bounds, each_leaf_in};
use crate::math::Pose;
use crate::slots::{FieldId, Key, Slots};

/// A field's box is this much larger than the field, so that rounding cannot cut off its rim.
const RIM: f32 = 1.001;
const GONE: Error = Error::Removed("field");

/// What a field does at one point.
pub(crate) struct Pull {
    pub field: FieldId,
    /// `None` at a planet's centre or on a cylinder's axis, where down stays as it was.
    pub down: Option<Vec3>,
    pub strength: Option<f32>,
    /// Whether down differs from place to place in the field.
    pub curved: bool,
}

#[derive(Clone, Default)]
pub(crate) struct FieldSet {
    fields: Slots<Field>,
    tree: Bvh,
}

impl FieldSet {
    pub fn add(&mut self, field: Field) -> Result<FieldId> {
        let field = field.checked()?;
        let key = self.fields.insert(|_| field)?;
        enter(&mut self.tree, key, &field);
        Ok(FieldId(key))
    }

    pub fn get(&self, id: FieldId) -> Result<Field> {
        self.fields.get(id).copied().ok_or(GONE)
    }

    pub fn set_pose(&mut self, id: FieldId, pose: Pose) -> Result<()> {
        let (field, Pose { position, rotation }) = (self.fields.get_mut(id).ok_or(GONE)?, pose.checked()?);
        (field.position, field.rotation) = (position, rotation);
        self.tree.remove(id.0.index() as u32);
        enter(&mut self.tree, id.0, field);
        Ok(())
    }

    pub fn remove(&mut self, id: FieldId) -> Result<()> {
        self.fields.remove(id).ok_or(GONE)?;
        self.tree.remove(id.0.index() as u32);
        Ok(())
    }

    /// The pull of the field that wins at a point: the highest priority, then the deepest, then the lowest slot.
    #[inline]
    pub fn pull_at(&self, point: DVec3) -> Option<Pull> {
        if self.tree.is_empty() { None } else { self.search(point) }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.tree.is_empty()
    }

    fn search(&self, point: DVec3) -> Option<Pull> {
        let mut best = None;
        each_leaf_in(&self.tree, &bounds(point, Vec3::ZERO), &mut |slot| {
            let Some((key, field)) = self.fields.entry(slot as usize) else { return };
            let Some((out, down)) = field.sample(point) else { return };
            let rank = (field.priority, -out, !slot);
            if best.as_ref().is_none_or(|(other, _)| rank > *other) {
                let (down, curved) = (down.try_normalize(), !matches!(field.shape, FieldShape::Zone { .. }));
                best = Some((rank, Pull { field: FieldId(key), down, strength: field.strength, curved }));
            }
        });
        best.map(|(_, pull)| pull)
    }

    /// What another world knows a field by: a digest of where it is. It is 0 for one that has gone.
    pub fn name(&self, id: FieldId) -> u64 {
        self.fields.get(id).map_or(0, |field| {
            let place = mix_all(field.priority as u64, &field.position.to_array());
            mix_all(place, &field.half_extents().as_dvec3().to_array()) >> 32 | 1
        })
    }

    /// The field of a name, for a character at `point`. Failing that it has moved, and is taken for the one that acts.
    pub fn named(&self, name: u64, point: DVec3) -> FieldId {
        let acting = self.pull_at(point).map(|pull| pull.field).filter(|_| name != 0);
        let mut candidates = acting.into_iter().chain(self.fields.iter().map(|entry| FieldId(entry.0)));
        candidates.find(|&id| self.name(id) == name).or(acting).unwrap_or(FieldId::from_bits(0))
    }

    pub fn write(&self, writer: &mut Writer) {
        self.fields.write(writer, |field, writer| writer.put(field));
    }

    /// What `write` wrote, as a successor to `self`.
    pub fn read(&self, reader: &mut Reader) -> Result<Self> {
        let fields = self
            .fields
            .read(reader, |_, reader| reader.get::<Field>().and_then(|field| field.checked().map(|_| field)))?;
        let mut tree = Bvh::new();
        fields.iter().for_each(|(key, field)| enter(&mut tree, key, field));
        Ok(Self { fields, tree })
    }
}

fn enter(tree: &mut Bvh, key: Key, field: &Field) {
    tree.insert(bounds(field.position, field.half_extents() * RIM), key.index() as u32);
}
