//! Characters and props, whose `Transform` the plugin writes. A value that it did not write is the game's teleport.

use bevy_app::App;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use surefoot::Target;

use crate::changes::{Change, Changes};
use crate::hierarchy::{Hierarchy, Identical, local_to};
use crate::simulation::{Simulation, alpha};
use crate::{Character, Prop};

#[derive(Resource, Default)]
pub(crate) struct Bodies {
    all: EntityHashMap<Body>,
    between_steps: bool,
}

struct Body {
    target: Target,
    /// The transform and the parent that the simulation knows of.
    transform: Transform,
    parent: Option<Entity>,
}

/// What the game has done to a body since it was last placed.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Edits {
    pub moved: bool,
    pub turned: bool,
    pub reparented: bool,
}

impl Edits {
    pub fn any(self) -> bool {
        self != Self::default()
    }
}

impl Body {
    fn edits(&self, transform: &Transform, parent: Option<Entity>) -> Edits {
        Edits {
            moved: !transform.translation.is_identical(&self.transform.translation),
            turned: !transform.rotation.is_identical(&self.transform.rotation),
            reparented: parent != self.parent,
        }
    }
}

impl Bodies {
    pub fn insert(&mut self, entity: Entity, target: impl Into<Target>, transform: Transform, parent: Option<Entity>) {
        self.all.insert(entity, Body { target: target.into(), transform, parent });
    }

    /// An entity can be a character and have a collider too, and only one of them is its body.
    pub fn remove(&mut self, entity: Entity, target: impl Into<Target>) {
        if self.all.get(&entity).is_some_and(|body| body.target == target.into()) {
            self.all.remove(&entity);
        }
    }

    /// The body is not placed again until its edits have been taken.
    pub fn take_edits(&mut self, entity: Entity, transform: Transform, parent: Option<Entity>) -> Edits {
        self.all.get_mut(&entity).map_or_else(Edits::default, |body| {
            let edits = body.edits(&transform, parent);
            (body.transform, body.parent) = (transform, parent);
            edits
        })
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Bodies>();
}

/// What is attached to a body that is teleported must not be swept along the way.
pub(crate) fn note_teleports(
    bodies: Res<Bodies>,
    moved: Query<(Entity, &Transform), (Changed<Transform>, With<Children>, Or<(With<Character>, With<Prop>)>)>,
    mut changes: ResMut<Changes>,
) {
    for (entity, transform) in &moved {
        if bodies.all.get(&entity).is_some_and(|body| body.edits(transform, body.parent).moved) {
            changes.note(entity, Change::Teleported);
        }
    }
}

#[derive(SystemParam)]
pub(crate) struct Placer<'w, 's> {
    bodies: ResMut<'w, Bodies>,
    simulation: Res<'w, Simulation>,
    hierarchy: Hierarchy<'w, 's>,
    transforms: Query<'w, 's, &'static mut Transform, Allow<Disabled>>,
    /// The bodies with a parent, and their depths.
    nested: Local<'s, Vec<(usize, Entity)>>,
}

impl Placer<'_, '_> {
    /// Parents come first, since one body can be the child of another.
    fn place_all(&mut self, alpha: f32) {
        let Self { bodies, simulation, hierarchy, transforms, nested } = self;
        let mut place = |entity: Entity, body: &mut Body| {
            let transform = *transforms.get(entity).ok()?;
            if body.edits(&transform, hierarchy.parent(entity)).any() {
                return None;
            }
            let pose = match body.target {
                Target::Character(id) => simulation.world.character(id).ok()?.pose(alpha),
                Target::Collider(id) => simulation.world.collider_pose(id, alpha).ok()?,
                _ => return None,
            };
            let parent = hierarchy.to_world(body.parent, |entity| transforms.get(entity).ok().copied());
            body.transform = local_to(parent, pose, transform.scale)?;
            if !body.transform.is_identical(&transform) {
                *transforms.get_mut(entity).ok()? = body.transform;
            }
            Some(())
        };
        for (&entity, body) in &mut bodies.all {
            match body.parent {
                None => drop(place(entity, body)),
                parent => nested.push((hierarchy.lineage(parent).count(), entity)),
            }
        }
        nested.sort_unstable();
        for (_, entity) in nested.drain(..) {
            bodies.all.get_mut(&entity).and_then(|body| place(entity, body));
        }
        bodies.between_steps = alpha < 1.0;
    }
}

pub(crate) fn are_between_steps(bodies: Res<Bodies>) -> bool {
    bodies.between_steps
}

/// What the fixed schedule sees must not depend on the frame rate.
pub(crate) fn place_at_step(mut placer: Placer) {
    placer.place_all(1.0);
}

pub(crate) fn place_between_steps(time: Res<Time<Fixed>>, mut placer: Placer) {
    placer.place_all(alpha(&time));
}
