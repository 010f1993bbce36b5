//! Keeps the simulation's colliders as the entities ask for them.

use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::entity::EntityIndexMap;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_mesh::Mesh3d;
use surefoot::{ColliderId, Pose};

use super::assets::Meshes;
use super::solid::{Outline, Solid};
use super::wanted::{Motion, Scene, Wanted};
use super::{Collider, Surface};
use crate::bodies::Bodies;
use crate::changes::{Change, Changes};
use crate::hierarchy::{Placement, Stretch};
use crate::platform::Tracks;
use crate::report::{Refusal, Reporter};
use crate::simulation::Simulation;

/// A collider as the simulation has it.
struct Record {
    id: ColliderId,
    solid: Arc<Solid>,
    stretch: Stretch,
    pose: Pose,
    surface: Surface,
    motion: Motion,
}

impl Record {
    fn has_shape(&self, solid: &Solid, stretch: &Stretch) -> bool {
        self.solid.is_same(solid) && self.stretch.is_near(stretch)
    }

    /// Whether the simulation can change this collider into another, and need not replace it.
    fn can_become(&self, solid: &Solid, wanted: &Wanted) -> bool {
        (self.surface.sensor, self.motion) == (wanted.surface.sensor, wanted.motion)
            && (!matches!(self.motion, Motion::Prop(_)) || self.has_shape(solid, &wanted.placement.stretch))
    }

    fn update(
        &mut self,
        world: &mut surefoot::World,
        solid: Arc<Solid>,
        wanted: &Wanted,
        teleports: bool,
    ) -> Result<(), Refusal> {
        let Placement { pose, stretch } = wanted.placement;
        match self.motion {
            Motion::Fixed | Motion::Platform | Motion::Attached if pose == self.pose && !teleports => {}
            Motion::Prop(_) if !teleports => {}
            Motion::Platform | Motion::Attached if !teleports => world.move_collider(self.id, pose)?,
            _ => world.teleport_collider(self.id, pose)?,
        }
        self.pose = pose;
        if !self.has_shape(&solid, &stretch) {
            let surefoot::Collider { shape, scale, .. } = solid.collider(stretch)?;
            world.reshape_collider(self.id, shape, scale)?;
            self.stretch = stretch;
        }
        self.solid = solid;
        if self.surface != wanted.surface {
            world.configure_collider(self.id, wanted.surface.over(world.collider_options(self.id)?))?;
            self.surface = wanted.surface;
        }
        Ok(())
    }
}

#[derive(Resource, Default)]
pub(crate) struct Records {
    all: EntityIndexMap<Record>,
    /// Whether the entities that platforms depend on may have changed.
    platforms_changed: bool,
}

#[derive(SystemParam)]
pub(crate) struct Colliders<'w> {
    records: ResMut<'w, Records>,
    simulation: ResMut<'w, Simulation>,
    bodies: ResMut<'w, Bodies>,
}

pub(super) fn plugin(app: &mut App) {
    // At once, so that no query answers with an entity that is gone.
    app.init_resource::<Records>()
        .add_observer(|on: On<Despawn<(Collider, Mesh3d)>>, mut colliders: Colliders| colliders.remove(on.entity));
}

pub(crate) fn mirror_colliders(
    changes: Res<Changes>,
    scene: Scene,
    mut meshes: Meshes,
    mut colliders: Colliders,
    mut tracks: ResMut<Tracks>,
    mut reporter: Reporter,
) {
    for (entity, change) in changes.affected() {
        let Some(wanted) = scene.wanted(entity, &tracks) else {
            meshes.release(entity);
            colliders.remove(entity);
            reporter.check(entity, "Collider", scene.check_absence(entity));
            continue;
        };
        let solid = meshes.solid(entity, &wanted.source, wanted.owner);
        // While a new mesh loads, the old one bears whoever stands on it.
        let Some(solid) = solid.or_else(|| colliders.records.all.get(&entity).map(|old| old.solid.clone())) else {
            continue;
        };
        let result = scene.check(entity, &wanted).and_then(|()| colliders.set(entity, solid, &wanted, change, &scene));
        reporter.check(entity, "Collider", result);
    }
    meshes.announce_ready();
    if std::mem::take(&mut colliders.records.platforms_changed) {
        let platforms = colliders.records.all.iter().filter(|(_, record)| record.motion == Motion::Platform);
        let lineages = platforms.flat_map(|(&entity, _)| scene.hierarchy.lineage(entity));
        tracks.follow(lineages.filter_map(|entity| Some((entity, scene.transform(entity)?))));
    }
}

impl Colliders<'_> {
    fn remove(&mut self, entity: Entity) {
        if let Some(record) = self.records.all.swap_remove(&entity) {
            self.records.platforms_changed |= record.motion == Motion::Platform;
            self.bodies.remove(entity, record.id);
            self.simulation.remove_collider(entity);
        }
    }

    fn set(
        &mut self,
        entity: Entity,
        solid: Arc<Solid>,
        wanted: &Wanted,
        change: Change,
        scene: &Scene,
    ) -> Result<(), Refusal> {
        if solid.outline == Outline::Empty || wanted.placement.stretch.is_flat() {
            self.remove(entity);
            return Ok(());
        }
        let (transform, parent) = (scene.transform(entity).unwrap_or_default(), scene.hierarchy.parent(entity));
        let is_prop = matches!(wanted.motion, Motion::Prop(_));
        let teleports = if is_prop {
            self.bodies.take_edits(entity, transform, parent).any()
        } else {
            change == Change::Teleported
        };
        self.records.platforms_changed |= wanted.motion == Motion::Platform && teleports;
        if let Some(record) = self.records.all.get_mut(&entity).filter(|record| record.can_become(&solid, wanted)) {
            return record.update(&mut self.simulation.world, solid, wanted, teleports);
        }
        let id = self.replace(entity, solid, wanted)?;
        if is_prop {
            self.bodies.insert(entity, id, transform, parent);
        }
        Ok(())
    }

    /// Any old collider stays if the new one is refused.
    fn replace(&mut self, entity: Entity, solid: Arc<Solid>, wanted: &Wanted) -> Result<ColliderId, Refusal> {
        let &Wanted { surface, motion, placement: Placement { pose, stretch }, .. } = wanted;
        let mut collider = solid.collider(stretch)?;
        surface.apply_to(&mut collider);
        (collider.position, collider.rotation) = (pose.position, pose.rotation);
        match motion {
            Motion::Fixed => {}
            Motion::Platform | Motion::Attached => collider.kinematic = true,
            Motion::Prop(prop) => (collider.mass, collider.hinge) = (Some(prop.mass), prop.hinge),
        }
        let id = self.simulation.world.add_collider(collider)?;
        self.remove(entity);
        self.simulation.link_collider(entity, id);
        self.records.all.insert(entity, Record { id, solid, stretch, pose, surface, motion });
        self.records.platforms_changed |= motion == Motion::Platform;
        Ok(id)
    }
}
