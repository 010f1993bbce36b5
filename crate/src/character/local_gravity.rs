//! The gravity that acts on one character: its own, a field's or the world's, and how it turns from one to the next.

use glam::{DVec3, Quat, Vec3};

use super::step::Environment;
use crate::codec::{Codec, Reader, Writer, fields};
use crate::gravity::field_set::Pull;
use crate::gravity::frame::Gravity;
use crate::math::{Measure, arc};
use crate::slots::FieldId;

/// Two unit vectors this near are the same direction: a little over rounding.
pub(super) const SAME_DIRECTION: f32 = 2e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Source {
    World,
    Own,
    Field(FieldId),
}

impl Codec for Source {
    fn write(&self, writer: &mut Writer) {
        match self {
            Self::World => writer.put(&0u8),
            Self::Own => writer.put(&1u8),
            Self::Field(id) => writer.put_variant(2, id),
        }
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        match reader.decode::<u8>()? {
            0 => Some(Self::World),
            1 => Some(Self::Own),
            _ => reader.decode().map(Self::Field),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LocalGravity {
    /// As it acts now, and its up.
    pub current: Gravity,
    pub up: Vec3,
    /// What the game gave this character, which overrules the world and its fields.
    pub own: Option<Gravity>,
    source: Source,
    /// The source's rotation when it was last read.
    source_rotation: Quat,
}

fields!(LocalGravity { current, up, own, source, source_rotation });

/// A turn of gravity.
pub(super) struct Change {
    pub delta: Quat,
    /// Whether it is just the curve of one field, as on a planet.
    pub gradual: bool,
}

/// The gravity at a point.
struct Reading {
    /// That of the field that the point is in, if that counts.
    pull: Option<Pull>,
    /// The character's own, or else the world's.
    given: Gravity,
    source: Source,
    strength: f32,
}

impl LocalGravity {
    pub fn new(gravity: Gravity) -> Self {
        Self { current: gravity, up: gravity.up(), own: None, source: Source::World, source_rotation: gravity.rotation }
    }

    /// The rotation that the world's gravity had in the last step, unless it was overruled.
    pub(super) fn world_rotation(&self) -> Option<Quat> {
        (self.source != Source::Own).then_some(self.source_rotation)
    }

    /// The field that acted on it in the last step.
    pub(super) fn field_mut(&mut self) -> Option<&mut FieldId> {
        if let Source::Field(id) = &mut self.source { Some(id) } else { None }
    }

    pub fn is_sound(&self) -> bool {
        self.up.is_normalized()
            && [self.current.rotation, self.source_rotation].into_iter().all(Quat::is_normalized)
            && self.own.iter().chain([&self.current]).all(|gravity| gravity.checked().is_ok())
    }

    #[inline(always)]
    fn read(&self, world: &Environment, centre: DVec3) -> Reading {
        let pull = if self.own.is_none() { world.fields.pull_at(centre) } else { None };
        let given = self.own.unwrap_or(world.gravity);
        let source = pull
            .as_ref()
            .map_or(if self.own.is_some() { Source::Own } else { Source::World }, |pull| Source::Field(pull.field));
        let strength = pull.as_ref().and_then(|pull| pull.strength).unwrap_or(given.strength);
        Reading { pull, given, source, strength }
    }

    /// Whether it follows a world that has no fields, and whose gravity is as it was. Most worlds are such.
    #[inline(always)]
    pub(super) fn is_unchanged(&self, world: &Environment) -> bool {
        let (rotation, strength) = (self.source_rotation, self.current.strength);
        world.fields.is_empty()
            && self.own.is_none()
            && matches!(self.source, Source::World)
            && (rotation, strength) == (world.gravity.rotation, world.gravity.strength)
    }

    /// Whether `update` would change nothing.
    #[inline(always)]
    pub(super) fn holds(&self, world: &Environment, centre: DVec3) -> bool {
        self.is_unchanged(world) || self.holds_at(world, centre)
    }

    fn holds_at(&self, world: &Environment, centre: DVec3) -> bool {
        let Reading { pull, given, source, strength } = self.read(world, centre);
        (source, strength, given.rotation) == (self.source, self.current.strength, self.source_rotation)
            && pull.and_then(|pull| pull.down).is_none_or(|down| down.apart(-self.up) <= SAME_DIRECTION)
    }

    /// Takes the gravity that now acts at `centre`. A half turn has no shortest arc, and rolls about `heading`.
    #[inline]
    pub(super) fn update(
        &mut self,
        world: &Environment,
        centre: DVec3,
        heading: impl FnOnce() -> Vec3,
    ) -> Option<Change> {
        let Reading { pull, given, source, strength } = self.read(world, centre);
        self.current.strength = strength;
        if pull.is_none() && source == self.source && given.rotation == self.source_rotation {
            return None;
        }

        let (last_source, last_rotation) = (self.source, self.source_rotation);
        (self.source, self.source_rotation) = (source, given.rotation);
        let (old, heading) = (self.current, heading());
        let curved = pull.as_ref().is_some_and(|pull| pull.curved);
        let turned = match pull {
            Some(pull) => {
                let down = pull.down.filter(|down| down.apart(-self.up) > SAME_DIRECTION)?;
                old.turned(arc(-self.up, down, heading))
            }
            None if source == Source::Own || last_source == Source::Own => Gravity { rotation: given.rotation, ..old },
            None if source != last_source || world.directed => old.turned(arc(-self.up, given.down(), heading)),
            None if old.rotation == last_rotation => Gravity { rotation: given.rotation, ..old },
            None => {
                let composed = old.turned(given.rotation * last_rotation.conjugate());
                composed.turned(arc(composed.down(), given.down(), heading))
            }
        };
        (self.current, self.up) = (turned, turned.up());
        let delta = (turned.rotation * old.rotation.conjugate()).normalize();
        Some(Change { delta, gradual: source == last_source && curved })
    }
}
