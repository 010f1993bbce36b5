//! Regions with a gravity of their own.

use bevy_app::App;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use surefoot::{Field, FieldId, FieldShape};

use crate::changes::Changes;
use crate::hierarchy::{Hierarchy, Placement, Stretch};
use crate::platform::Tracks;
use crate::report::Reporter;
use crate::simulation::Simulation;

/// A region round an entity that turns the gravity of the characters in it.
///
/// It moves, turns and scales with the entity. Under an uneven scale, a radius takes the largest factor.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(opaque, Component, Clone, Debug, Default, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct GravityField {
    /// The region, and which way is down in it.
    pub shape: FieldShape,
    /// Where fields overlap the highest wins, and among equals the one that the character is deepest in.
    pub priority: i32,
    /// In m/s². `None` keeps that of [`Gravity`](crate::Gravity).
    pub strength: Option<f32>,
}

impl GravityField {
    /// A field with priority 0 and the world's strength.
    pub fn new(shape: FieldShape) -> Self {
        Self { shape, priority: 0, strength: None }
    }

    /// The same field with a priority.
    #[must_use]
    pub fn with_priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }

    /// The same field with a strength of its own.
    #[must_use]
    pub fn with_strength(self, strength: f32) -> Self {
        Self { strength: Some(strength), ..self }
    }

    fn stretched(&self, stretch: Stretch) -> FieldShape {
        let size = stretch.scale().abs();
        match self.shape {
            FieldShape::Zone { half_extents, direction } => FieldShape::Zone {
                half_extents: half_extents * size,
                direction: direction * Vec3::new(1.0, 1.0, stretch.scale().z.signum()),
            },
            FieldShape::Planet { radius } => FieldShape::Planet { radius: radius * size.max_element() },
            FieldShape::Cylinder { radius, height, outward } => {
                FieldShape::Cylinder { radius: radius * size.x.max(size.z), height: height * size.y, outward }
            }
            other => other,
        }
    }
}

/// A planet's pull, out to 1 m.
impl Default for GravityField {
    fn default() -> Self {
        Self::new(FieldShape::Planet { radius: 1.0 })
    }
}

pub(crate) struct Mirrored {
    id: FieldId,
    field: GravityField,
    stretch: Stretch,
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<GravityField>();
}

pub(crate) fn mirror_fields(
    (changes, tracks): (Res<Changes>, Res<Tracks>),
    fields: Query<&GravityField>,
    transforms: Query<&Transform, Allow<Disabled>>,
    hierarchy: Hierarchy,
    mut simulation: ResMut<Simulation>,
    mut mirrored: Local<EntityHashMap<Mirrored>>,
    mut reporter: Reporter,
) {
    let local = |entity| transforms.get(entity).ok().map(|&given| tracks.simulated(entity, given));
    for (entity, _) in changes.affected() {
        let wanted = fields.get(entity).ok().map(|&field| (field, Placement::from(hierarchy.to_world(entity, local))));
        let world = &mut simulation.world;
        let old = match (wanted.filter(|(_, placement)| !placement.stretch.is_flat()), mirrored.get(&entity)) {
            (None, _) => mirrored.remove(&entity),
            (Some((field, Placement { pose, stretch })), Some(old))
                if old.field == field && old.stretch.is_near(&stretch) =>
            {
                reporter.check(entity, "GravityField", world.move_field(old.id, pose));
                None
            }
            (Some((field, Placement { pose, stretch })), _) => {
                let mut new = Field::new(field.stretched(stretch));
                (new.position, new.rotation) = (pose.position, pose.rotation);
                (new.priority, new.strength) = (field.priority, field.strength);
                let id = reporter.check(entity, "GravityField", world.add_field(new));
                id.and_then(|id| mirrored.insert(entity, Mirrored { id, field, stretch }))
            }
        };
        if let Some(old) = old {
            world.remove_field(old.id).ok();
        }
    }
}
