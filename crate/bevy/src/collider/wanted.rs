//! The collider that an entity's components and those of its ancestors ask for.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use bevy_mesh::Mesh3d;
use bevy_mesh::skinning::SkinnedMesh;
use bevy_transform::components::Transform;

use super::{Collider, MeshColliders, NoCollider, Prop, Source, Surface};
use crate::hierarchy::{Hierarchy, Placement};
use crate::platform::Tracks;
use crate::report::Refusal;
use crate::{Character, OrbitCamera, Platform};

/// What moves a collider.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Motion {
    Fixed,
    Platform,
    /// It is under something that the plugin moves, and follows that a step later.
    Attached,
    Prop(Prop),
}

pub(super) struct Wanted {
    pub source: Source,
    /// The entity with the `Collider` or the `MeshColliders`.
    pub owner: Entity,
    pub surface: Surface,
    pub motion: Motion,
    pub placement: Placement,
}

#[derive(QueryData)]
struct Node {
    entity: Entity,
    transform: Option<&'static Transform>,
    collider: Option<&'static Collider>,
    mesh: Option<&'static Mesh3d>,
    mesh_colliders: Option<&'static MeshColliders>,
    surface: Option<&'static Surface>,
    character: Option<&'static Character>,
    prop: Option<&'static Prop>,
    no_collider: Has<NoCollider>,
    skinned: Has<SkinnedMesh>,
    platform: Has<Platform>,
    camera: Has<OrbitCamera>,
    disabled: Has<Disabled>,
}

#[derive(SystemParam)]
pub(crate) struct Scene<'w, 's> {
    pub(super) hierarchy: Hierarchy<'w, 's>,
    nodes: Query<'w, 's, Node>,
}

impl Scene<'_, '_> {
    fn lineage(&self, entity: Entity) -> impl Iterator<Item = NodeItem<'_, '_>> {
        self.hierarchy.lineage(entity).map_while(|entity| self.nodes.get(entity).ok())
    }

    pub(super) fn transform(&self, entity: Entity) -> Option<Transform> {
        self.nodes.get(entity).ok()?.transform.copied()
    }

    pub(super) fn wanted(&self, entity: Entity, tracks: &Tracks) -> Option<Wanted> {
        let node = self.nodes.get(entity).ok().filter(|node| !node.disabled)?;
        let (source, owner) = match (node.collider, node.mesh) {
            (Some(collider), _) => (collider.0.clone(), entity),
            (None, Some(mesh)) if !node.skinned => {
                let (owner, kind) = self.gatherer(entity)?;
                (Source::Asset { mesh: mesh.0.clone(), convex: kind == MeshColliders::ConvexHulls }, owner)
            }
            _ => return None,
        };
        let local = |entity| self.transform(entity).map(|given| tracks.simulated(entity, given));
        let placement = Placement::from(self.hierarchy.to_world(entity, local));
        let mut surface = self.lineage(entity).find_map(|node| node.surface.copied()).unwrap_or_default();
        // A mirror is in the stretch, which surefoot does not apply to a conveyor.
        surface.conveyor.z *= placement.stretch.scale().z.signum();
        Some(Wanted { source, owner, surface, motion: self.motion(&node), placement })
    }

    /// The `MeshColliders` that a mesh belongs to.
    fn gatherer(&self, entity: Entity) -> Option<(Entity, MeshColliders)> {
        let decides = |node: &NodeItem| {
            node.mesh_colliders.is_some()
                || node.no_collider
                || node.collider.is_some()
                || node.character.is_some()
                || node.prop.is_some()
        };
        let node = self.lineage(entity).find(decides).filter(|node| !node.no_collider)?;
        Some((node.entity, *node.mesh_colliders?))
    }

    fn motion(&self, node: &NodeItem) -> Motion {
        let is_ours = |node: NodeItem| node.character.is_some() || node.prop.is_some() || node.camera;
        match node.prop {
            Some(&prop) => Motion::Prop(prop),
            None if self.lineage(node.entity).any(is_ours) => Motion::Attached,
            None if self.lineage(node.entity).any(|node| node.platform) => Motion::Platform,
            None => Motion::Fixed,
        }
    }

    pub(super) fn check_absence(&self, entity: Entity) -> Result<(), Refusal> {
        match self.nodes.get(entity) {
            Ok(node) if node.prop.is_some() && !node.disabled => Err("a Prop must have one on the same entity".into()),
            _ => Ok(()),
        }
    }

    /// Refuses what surefoot would accept, and no game wants.
    pub(super) fn check(&self, entity: Entity, wanted: &Wanted) -> Result<(), Refusal> {
        if !wanted.placement.stretch.0.is_finite() {
            return Err("rotation and scale must be finite, with a rotation that is not zero".into());
        }
        let blocked =
            |node: &NodeItem| node.character.is_some_and(|settings| settings.mask & wanted.surface.layers != 0);
        let is_character = || self.nodes.get(entity).is_ok_and(|node| node.character.is_some());
        match wanted.motion {
            Motion::Prop(_) if is_character() => Err("a Character cannot be a Prop too".into()),
            Motion::Attached if wanted.surface.is_solid() && self.lineage(entity).any(|node| blocked(&node)) => Err(
                "it would push its own Character, which is a capsule already: make it a sensor, or put it on a layer \
                 outside that character's mask"
                    .into(),
            ),
            _ => Ok(()),
        }
    }
}
