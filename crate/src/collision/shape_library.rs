//! The shapes of kinematic colliders in snapshots.
//!
//! A snapshot holds each small shape once, and names a large mesh by its fingerprint. To restore it, that mesh must
//! be at hand: on a collider of this world, or in any world of this program that has made a snapshot with it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::codec::{Reader, Writer};
use crate::error::{Error, Result};
use crate::geometry::shape::{Form, Shape};

/// A mesh of more triangles than this, about 9 KB, is named and not copied. Convex shapes are always copied.
const MAX_COPIED_TRIANGLES: usize = 256;

const MISSING: Error = Error::Snapshot(
    "names a large kinematic mesh that this world does not have: add a collider with that mesh first, or make the snapshot with its meshes",
);

/// The meshes that snapshots have named, by fingerprint, while anything holds them.
static NAMED: Mutex<Vec<(u64, Weak<Form>)>> = Mutex::new(Vec::new());

fn named() -> MutexGuard<'static, Vec<(u64, Weak<Form>)>> {
    NAMED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn is_large(shape: &Shape) -> bool {
    matches!(&*shape.form, Form::Mesh(mesh) if !mesh.solid && mesh.count > MAX_COPIED_TRIANGLES)
}

fn remember(shape: &Shape) {
    let mut named = named();
    if !named.iter().any(|(_, form)| form.as_ptr() == Arc::as_ptr(&shape.form)) {
        named.retain(|(_, form)| form.strong_count() > 0);
        named.push((shape.fingerprint, Arc::downgrade(&shape.form)));
    }
}

fn recall(fingerprint: u64) -> Option<Shape> {
    let form = named().iter().filter(|entry| entry.0 == fingerprint).find_map(|entry| entry.1.upgrade())?;
    Some(Shape::from_parts(form, fingerprint))
}

/// Keeps the meshes of removed colliders that a snapshot has named, so that restoring it can bring them back.
#[derive(Clone, Default)]
pub(super) struct ShapeLibrary {
    retired: Vec<Shape>,
}

impl ShapeLibrary {
    pub fn retire(&mut self, shape: Shape) {
        let kept = self.retired.iter().any(|other| other.fingerprint == shape.fingerprint);
        if is_large(&shape) && !kept && recall(shape.fingerprint).is_some() {
            remember(&shape);
            self.retired.push(shape);
        }
    }
}

/// Distinct shapes, in the order of their fingerprints.
pub(super) struct ShapeTable(Vec<Shape>);

impl ShapeTable {
    pub fn of<'a>(shapes: impl Iterator<Item = &'a Shape>) -> Self {
        let mut table = Self(Vec::new());
        for shape in shapes {
            if let Err(at) = table.search(shape.fingerprint) {
                table.0.insert(at, shape.clone());
            }
        }
        table
    }

    fn search(&self, fingerprint: u64) -> std::result::Result<usize, usize> {
        self.0.binary_search_by_key(&fingerprint, |shape| shape.fingerprint)
    }

    pub fn get(&self, fingerprint: u64) -> Option<&Shape> {
        self.search(fingerprint).ok().map(|index| &self.0[index])
    }

    pub fn write(&self, writer: &mut Writer, with_meshes: bool) {
        writer.put(&(self.0.len() as u32));
        for shape in &self.0 {
            let copied = with_meshes || !is_large(shape);
            writer.put(&shape.fingerprint);
            writer.put(&copied);
            if copied {
                shape.write(writer);
            } else {
                remember(shape);
            }
        }
    }

    /// Builds nothing for a shape that is among `present`.
    pub fn read(reader: &mut Reader, present: &Self) -> Result<Self> {
        let mut shapes = Vec::new();
        for _ in 0..reader.get::<u32>()? {
            let (fingerprint, copied): (u64, bool) = (reader.get()?, reader.get()?);
            let known = present.get(fingerprint);
            shapes.push(if copied {
                Shape::read(reader, known)?
            } else {
                known.cloned().or_else(|| recall(fingerprint)).ok_or(MISSING)?
            });
        }
        Ok(Self::of(shapes.iter()))
    }
}
