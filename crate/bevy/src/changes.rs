//! Finds the colliders and fields that the game's changes affect, so that all others cost nothing more.

use bevy_app::App;
use bevy_ecs::entity::{EntityHashSet, EntityIndexMap};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_mesh::Mesh3d;
use bevy_mesh::skinning::SkinnedMesh;
use bevy_transform::components::Transform;

use crate::hierarchy::Hierarchy;
use crate::{Character, Collider, GravityField, MeshColliders, NoCollider, Platform, Prop, Surface};

/// What has happened to an entity, and so to all under it. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    /// Its transform changed.
    Moved,
    /// A component came, went or changed.
    Edited,
    /// It is somewhere else without having travelled there.
    Teleported,
}

#[derive(Resource, Default)]
pub(crate) struct Changes {
    noted: EntityIndexMap<Change>,
    affected: EntityIndexMap<Change>,
    /// Colliders, fields and their ancestors: the entities whose moves matter.
    watched: EntityHashSet,
}

impl Changes {
    pub fn note(&mut self, entity: Entity, change: Change) {
        let noted = self.noted.entry(entity).or_insert(change);
        *noted = change.max(*noted);
    }

    /// The entities to look at again, in an order that depends only on what the game did.
    pub fn affected(&self) -> impl Iterator<Item = (Entity, Change)> {
        self.affected.iter().map(|(&entity, &change)| (entity, change))
    }
}

/// The components whose removal changes the colliders and fields at or under an entity.
type Relevant = (
    Collider,
    MeshColliders,
    NoCollider,
    Surface,
    Platform,
    Prop,
    GravityField,
    Character,
    Mesh3d,
    SkinnedMesh,
    Disabled,
);

/// Removals are observed, since `RemovedComponents` forgets them after a frame or two without a step.
pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Changes>()
        .add_observer(|on: On<Remove<Relevant>>, mut changes: ResMut<Changes>| changes.note(on.entity, Change::Edited))
        .add_observer(|on: On<Add<Disabled>>, mut changes: ResMut<Changes>| changes.note(on.entity, Change::Edited))
        .add_observer(|on: On<Remove<ChildOf>>, mut changes: ResMut<Changes>| {
            changes.note(on.entity, Change::Teleported);
        })
        .add_observer(|on: On<Remove<Transform>>, mut changes: ResMut<Changes>| {
            changes.watched.remove(&on.entity);
        });
}

type Edited = Or<(
    Changed<Collider>,
    Changed<MeshColliders>,
    Added<NoCollider>,
    Changed<Surface>,
    Changed<Prop>,
    Changed<GravityField>,
    Changed<Character>,
    Changed<Mesh3d>,
    Added<SkinnedMesh>,
)>;

pub(crate) fn find_affected(
    moved: Query<Entity, (Changed<Transform>, Allow<Disabled>)>,
    edited: Query<Entity, (Edited, Allow<Disabled>)>,
    teleported: Query<Entity, (Or<(Changed<ChildOf>, Changed<Platform>)>, Allow<Disabled>)>,
    sources: Query<(Has<Collider>, Has<GravityField>, Has<Mesh3d>, Has<MeshColliders>), Allow<Disabled>>,
    hierarchy: Hierarchy,
    mut changes: ResMut<Changes>,
    mut stack: Local<Vec<(Entity, Change)>>,
) {
    for entity in &moved {
        if changes.watched.contains(&entity) {
            changes.note(entity, Change::Moved);
        }
    }
    edited.iter().for_each(|entity| changes.note(entity, Change::Edited));
    teleported.iter().for_each(|entity| changes.note(entity, Change::Teleported));

    let is_source = |entity| {
        let gathers = |entity| sources.get(entity).is_ok_and(|(.., gathers)| gathers);
        let (collider, field, mesh, _) = sources.get(entity).unwrap_or_default();
        collider || field || (mesh && hierarchy.lineage(entity).any(gathers))
    };
    let Changes { noted, affected, watched } = &mut *changes;
    affected.clear();
    stack.extend(noted.drain(..).rev());
    while let Some((entity, change)) = stack.pop() {
        if affected.get(&entity) >= Some(&change) || (change == Change::Moved && !watched.contains(&entity)) {
            continue;
        }
        affected.insert(entity, change);
        if change > Change::Moved && is_source(entity) {
            watched.extend(hierarchy.lineage(entity));
        }
        stack.extend(hierarchy.children(entity).iter().rev().map(|&child| (child, change)));
    }
}
