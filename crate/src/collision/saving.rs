//! The collision world's part of a snapshot: its moving colliders whole, and of the fixed ones only what was changed.

use glam::Vec3;

use super::collider::{Collider, ColliderOptions, PlacedCollider};
use super::keys::{KEY_LIMIT, KeyIndex};
use super::shape_library::ShapeTable;
use super::store::CollisionWorld;
use crate::codec::{DAMAGED, Reader, Writer};
use crate::error::{Error, Result};
use crate::math::Pose;
use crate::slots::ColliderId;

/// The part of a collision world that a snapshot holds, read and checked but not yet in force.
pub(crate) struct SavedColliders {
    kinematic: Vec<PlacedCollider>,
    /// The fixed colliders whose options were changed, by their fingerprints, in order.
    options: Vec<(u64, ColliderOptions)>,
    /// Whether this world has the very fixed colliders that the snapshot's had.
    pub same_geometry: bool,
}

impl CollisionWorld {
    fn kinematic_shapes(&self) -> ShapeTable {
        ShapeTable::of(self.colliders.kinematic.values().map(|placed| &placed.shape))
    }

    /// `with_meshes` copies large meshes too.
    pub fn write(&self, writer: &mut Writer, with_meshes: bool) {
        writer.put(&self.fingerprint);
        if !writer.hashing {
            self.kinematic_shapes().write(writer, with_meshes);
        }
        let mut changed: Vec<(u64, &ColliderOptions)> = Vec::new();
        for placed in self.colliders.fixed.values().filter(|placed| placed.options != placed.first_options) {
            let fingerprint = placed.fingerprint();
            changed.insert(changed.partition_point(|other| other.0 < fingerprint), (fingerprint, &placed.options));
        }
        for (fingerprint, options) in changed {
            writer.put(&Some(fingerprint));
            writer.put(options);
        }
        writer.put(&None::<u64>);
        // A byte for each free slot lets a reader refuse a slot that no world of this size could have.
        writer.put(&vec![0u8; self.colliders.kinematic.vacancies()]);
        for placed in self.colliders.kinematic.values() {
            writer.put(&Some(placed.id));
            writer.put(&placed.key);
            writer.put(&placed.options);
            writer.put(&placed.shape.fingerprint);
            writer.put(&placed.scale);
            writer.put(&placed.sensor);
            [placed.pose, placed.previous, placed.step_start].iter().for_each(|pose| writer.put(pose));
            writer.put(&placed.path);
            writer.put(&placed.dynamic);
        }
        writer.put(&None::<ColliderId>);
    }

    /// Unless it is `strict`, it takes a snapshot that was made with other fixed colliders.
    pub fn read(&self, reader: &mut Reader, strict: bool) -> Result<SavedColliders> {
        let same_geometry = reader.get::<u64>()? == self.fingerprint;
        if strict && !same_geometry {
            return Err(Error::Snapshot("was made for other static geometry"));
        }
        let mut saved = SavedColliders { kinematic: Vec::new(), options: Vec::new(), same_geometry };
        let shapes = ShapeTable::read(reader, &self.kinematic_shapes())?;
        while let Some(fingerprint) = reader.get()? {
            saved.options.push((fingerprint, read_options(reader)?));
        }
        let (slots, mut keys) = (2 * reader.rest.len(), KeyIndex::default());
        reader.get::<Vec<u8>>()?;
        while let Some(id) = reader.get::<Option<ColliderId>>()? {
            let placed = read_kinematic(reader, &shapes)?.with_id(id);
            let in_order = saved.kinematic.last().is_none_or(|last| last.slot() < placed.slot());
            if id.0.index() >= slots || id.0.index() & 1 == 0 || id.to_bits() >= KEY_LIMIT || !in_order {
                return Err(DAMAGED);
            }
            if let Some(key) = placed.key {
                if keys.get(key).is_some() || self.with_key(key).is_some_and(|other| !other.kinematic) {
                    return Err(Error::Snapshot("has a kinematic collider whose key another collider has"));
                }
                keys.insert(key, id);
            }
            saved.kinematic.push(placed);
        }
        Ok(saved)
    }

    pub fn restore(&mut self, saved: SavedColliders) {
        self.clear_kinematic();
        let mut stale = Vec::new();
        for placed in self.colliders.fixed.values() {
            let search = || saved.options.binary_search_by_key(&placed.fingerprint(), |entry| entry.0).ok();
            let changed = if saved.options.is_empty() { None } else { search() };
            let options = changed.map_or(placed.first_options, |index| saved.options[index].1);
            stale.extend((options != placed.options).then_some((placed.id, options)));
        }
        for (id, options) in stale {
            _ = self.change(id, |placed| placed.options = options);
        }
        for placed in saved.kinematic {
            let id = placed.id;
            self.colliders.place(placed);
            self.enter(id);
        }
        self.forget_changes();
    }
}

fn read_options(reader: &mut Reader) -> Result<ColliderOptions> {
    reader.decode().filter(|options: &ColliderOptions| options.check(false).is_ok()).ok_or(DAMAGED)
}

fn read_kinematic(reader: &mut Reader, shapes: &ShapeTable) -> Result<PlacedCollider> {
    let (key, options) = (reader.get()?, read_options(reader)?);
    let shape = shapes.get(reader.get()?).ok_or(DAMAGED)?.clone();
    let (scale, sensor, Pose { position, rotation }) = (Vec3::splat(reader.get()?), reader.get()?, reader.get()?);
    let collider = Collider { position, rotation, scale, kinematic: true, sensor, key, ..Collider::new(shape) };
    let mut placed = PlacedCollider::new(&collider).map_err(|_| DAMAGED)?;
    placed.set_previous(reader.get()?);
    (placed.options, placed.step_start, placed.path, placed.dynamic) =
        (options, reader.get()?, reader.get()?, reader.get()?);
    let poses = [placed.previous, placed.step_start].into_iter().chain(placed.path.poses());
    let is_sound = poses.into_iter().all(|pose| pose.checked() == Ok(pose));
    if is_sound { Ok(placed) } else { Err(DAMAGED) }
}
