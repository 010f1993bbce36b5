//! The solids of mesh assets, which all their colliders share, and the colliders that wait for one.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use bevy_app::App;
use bevy_asset::{AssetEvent, AssetId, AssetServer, Assets, LoadState};
use bevy_ecs::entity::{EntityHashSet, EntityIndexMap, EntityIndexSet};
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_mesh::Mesh;

use super::solid::{Outline, Solid};
use super::{Collider, CollidersReady, MeshColliders, Source};
use crate::changes::{Change, Changes};

#[derive(Resource, Default)]
pub(crate) struct MeshSolids {
    /// By mesh, and whether it is the hull.
    solids: HashMap<(AssetId<Mesh>, bool), Arc<Solid>>,
    /// The colliders that are made from a mesh asset.
    users: EntityIndexMap<User>,
    /// The entities whose `CollidersReady` is due when nothing of theirs is loading, and those that have had it.
    unannounced: EntityIndexSet,
    announced: EntityHashSet,
    /// Whether any user may be loading.
    waiting: bool,
}

struct User {
    mesh: AssetId<Mesh>,
    /// The entity with the `Collider` or the `MeshColliders`.
    owner: Entity,
    loading: bool,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<MeshSolids>().add_observer(
        |on: On<Remove<(Collider, MeshColliders)>>, mut solids: ResMut<MeshSolids>| {
            solids.announced.remove(&on.entity);
            solids.unannounced.swap_remove(&on.entity);
        },
    );
}

#[derive(SystemParam)]
pub(crate) struct Meshes<'w, 's> {
    cache: ResMut<'w, MeshSolids>,
    assets: Option<Res<'w, Assets<Mesh>>>,
    server: Option<Res<'w, AssetServer>>,
    ready: MessageWriter<'w, CollidersReady>,
    commands: Commands<'w, 's>,
}

impl Meshes<'_, '_> {
    /// The solid for an entity's collider, or `None` while its mesh is loading.
    pub(super) fn solid(&mut self, entity: Entity, source: &Source, owner: Entity) -> Option<Arc<Solid>> {
        let (mesh, convex) = match source {
            Source::Asset { mesh, convex } => (mesh.id(), *convex),
            Source::Given(solid) => {
                self.release(entity);
                return Some(solid.clone());
            }
        };
        let solid = self.cache.solids.get(&(mesh, convex)).cloned().or_else(|| self.read(mesh, convex));
        self.cache.waiting |= solid.is_none();
        self.cache.users.insert(entity, User { mesh, owner, loading: solid.is_none() });
        if !self.cache.announced.contains(&owner) {
            self.cache.unannounced.insert(owner);
        }
        solid
    }

    fn read(&mut self, id: AssetId<Mesh>, convex: bool) -> Option<Arc<Solid>> {
        let unreadable = |reason: String| Some(Solid::new(Outline::Unreadable(reason)));
        let Some(assets) = &self.assets else {
            return unreadable("the app must have Assets<Mesh>: add Bevy's AssetPlugin and MeshPlugin".into());
        };
        if let Some(mesh) = assets.get(id) {
            let solid = Solid::new(Outline::of_mesh(mesh, convex));
            self.cache.solids.insert((id, convex), solid.clone());
            return Some(solid);
        }
        match self.server.as_ref()?.get_load_state(id)? {
            LoadState::Failed(error) => unreadable(format!("the mesh did not load: {error}")),
            _ => None,
        }
    }

    pub(super) fn release(&mut self, entity: Entity) {
        self.cache.users.swap_remove(&entity);
    }

    pub(super) fn announce_ready(&mut self) {
        let MeshSolids { users, unannounced, announced, .. } = &mut *self.cache;
        if unannounced.is_empty() {
            return;
        }
        let loading: EntityHashSet = users.values().filter(|user| user.loading).map(|user| user.owner).collect();
        for &entity in unannounced.iter().filter(|&owner| !loading.contains(owner)) {
            announced.insert(entity);
            self.ready.write(CollidersReady { entity });
            self.commands.trigger(CollidersReady { entity });
        }
        unannounced.retain(|owner| loading.contains(owner));
    }
}

pub(crate) fn meshes_have_changed(
    events: Option<Res<Messages<AssetEvent<Mesh>>>>,
    mut cursor: Local<MessageCursor<AssetEvent<Mesh>>>,
) -> bool {
    events.is_some_and(|events| cursor.read(&events).count() > 0)
}

/// Has the colliders looked at again whose meshes have changed, or may have arrived.
pub(crate) fn note_changed_meshes(
    events: Option<Res<Messages<AssetEvent<Mesh>>>>,
    mut cursor: Local<MessageCursor<AssetEvent<Mesh>>>,
    assets: Option<Res<Assets<Mesh>>>,
    mut cache: ResMut<MeshSolids>,
    mut changes: ResMut<Changes>,
) {
    let mut changed = HashSet::new();
    for &event in events.as_deref().map(|events| cursor.read(events)).into_iter().flatten() {
        match event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => {
                if let Some(mesh) = assets.as_ref().and_then(|assets| assets.get(id))
                    && cache.refresh(id, mesh)
                {
                    changed.insert(id);
                }
            }
            AssetEvent::Removed { id } | AssetEvent::Unused { id } => {
                for convex in [false, true] {
                    cache.solids.remove(&(id, convex));
                }
            }
            AssetEvent::LoadedWithDependencies { .. } => {}
        }
    }
    if std::mem::take(&mut cache.waiting) || !changed.is_empty() {
        for (&entity, _) in cache.users.iter().filter(|(_, user)| user.loading || changed.contains(&user.mesh)) {
            changes.note(entity, Change::Moved);
        }
    }
}

impl MeshSolids {
    /// Whether the mesh's colliders may differ now. They do not if only its colours or its normals do.
    fn refresh(&mut self, id: AssetId<Mesh>, mesh: &Mesh) -> bool {
        let (mut known, mut differs) = (false, false);
        for convex in [false, true] {
            let Some(solid) = self.solids.get_mut(&(id, convex)) else { continue };
            let outline = Outline::of_mesh(mesh, convex);
            known = true;
            // What was read before the renderer took the data is still true.
            if outline != solid.outline && mesh.try_attribute_option(Mesh::ATTRIBUTE_POSITION).is_ok() {
                (*solid, differs) = (Solid::new(outline), true);
            }
        }
        differs || !known
    }
}
