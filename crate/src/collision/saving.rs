//! The collision world's part of a snapshot: its moving colliders whole, and of the fixed ones only what was changed.

use glam::Vec3;

use super::collider::{Collider, ColliderOptions, PlacedCollider};
use super::shape_library::ShapeTable;
use super::store::CollisionWorld;
use crate::codec::{DAMAGED, Reader, Writer};
use crate::error::{Error, Result};
use crate::math::Pose;
use crate::slots::ColliderId;

/// The part of a collision world that a snapshot holds, read and checked but not yet in force.
pub(crate) struct SavedColliders {
    kinematic: Vec<PlacedCollider>,
    options: Vec<(usize, ColliderOptions)>,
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
        // A byte for each free slot lets a reader refuse a slot that no world of this size could have.
        writer.put(&vec![0u8; self.colliders.kinematic.vacancies()]);
        for placed in self
            .colliders
            .fixed
            .values()
            .filter(|placed| placed.options != placed.first_options)
            .chain(self.colliders.kinematic.values())
        {
            writer.put(&Some(placed.id));
            writer.put(&placed.options);
            writer.put(&placed.kinematic);
            if placed.kinematic {
                writer.put(&placed.shape.fingerprint);
                writer.put(&placed.scale);
                writer.put(&placed.sensor);
                [placed.pose, placed.previous, placed.step_start].iter().for_each(|pose| writer.put(pose));
                writer.put(&placed.path);
                writer.put(&placed.dynamic);
            }
        }
        writer.put(&None::<ColliderId>);
    }

    pub fn read(&self, reader: &mut Reader) -> Result<SavedColliders> {
        if reader.get::<u64>()? != self.fingerprint {
            return Err(Error::Snapshot("was made for other static geometry"));
        }
        let mut saved = SavedColliders { kinematic: Vec::new(), options: Vec::new() };
        let shapes = ShapeTable::read(reader, &self.kinematic_shapes())?;
        let slots = 2 * (self.colliders.fixed.span() + reader.0.len());
        reader.get::<Vec<u8>>()?;
        while let Some(id) = reader.get::<Option<ColliderId>>()? {
            let (options, kinematic): (ColliderOptions, bool) = (reader.get()?, reader.get()?);
            options.check(false).map_err(|_| DAMAGED)?;
            if id.0.index() >= slots || kinematic != (id.0.index() & 1 == 1) {
                return Err(DAMAGED);
            }
            if !kinematic {
                saved.options.push((id.0.index(), options));
                continue;
            }
            let shape = shapes.get(reader.get()?).ok_or(DAMAGED)?.clone();
            let (scale, sensor, pose): (f32, bool, Pose) = (reader.get()?, reader.get()?, reader.get()?);
            let Pose { position, rotation } = pose;
            let collider =
                Collider { position, rotation, scale: Vec3::splat(scale), kinematic, sensor, ..Collider::new(shape) };
            let mut placed = PlacedCollider::new(&collider).map_err(|_| DAMAGED)?.with_id(id);
            (placed.options, placed.previous, placed.step_start, placed.path, placed.dynamic) =
                (options, reader.get()?, reader.get()?, reader.get()?, reader.get()?);
            let in_order = saved.kinematic.last().is_none_or(|last| last.slot() < placed.slot());
            let poses = [placed.previous, placed.step_start].into_iter().chain(placed.path.poses());
            if !in_order || poses.into_iter().any(|pose| pose.checked() != Ok(pose)) {
                return Err(DAMAGED);
            }
            saved.kinematic.push(placed);
        }
        Ok(saved)
    }

    pub fn restore(&mut self, saved: SavedColliders) {
        self.clear_kinematic();
        let mut changed = saved.options.into_iter().peekable();
        let mut stale = Vec::new();
        for placed in self.colliders.fixed.values() {
            let options =
                changed.next_if(|entry| entry.0 == placed.id.0.index()).map_or(placed.first_options, |entry| entry.1);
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
