//! Raycasts, shape casts and overlaps that answer with entities.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Quat, Vec3};
use bevy_shape::Ray3d;
use surefoot::{Error, Filter, FilteredHit, Pose, Ray, Shape, Target};

use crate::simulation::Simulation;

/// A system parameter that asks what is where. Characters and platforms are as of the last step.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_surefoot::prelude::*;
/// fn shoot(hero: Single<(Entity, &Transform), With<Character>>, query: SpatialQuery, mut commands: Commands) -> Result {
///     let (hero, feet) = *hero;
///     let ray = Ray3d::new(feet.translation + feet.up() * 1.5, feet.forward());
///     if let Some(hit) = query.cast_ray(ray, 50.0, &SpatialFilter::default().with_characters().excluding([hero]))? {
///         commands.entity(hit.entity).despawn();
///     }
///     Ok(())
/// }
/// # App::new().add_systems(Update, shoot);
/// ```
#[derive(SystemParam)]
pub struct SpatialQuery<'w> {
    simulation: Res<'w, Simulation>,
}

/// What a query can find. By default that is every solid collider, and nothing else.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpatialFilter {
    /// The layers to look at, a bit each.
    pub mask: u32,
    /// Whether to find characters' capsules.
    pub characters: bool,
    /// Whether to find sensors and water.
    pub sensors: bool,
    /// Colliders and characters to pass through. Their children are not excluded with them.
    pub exclude: Vec<Entity>,
}

impl Default for SpatialFilter {
    fn default() -> Self {
        Self { mask: u32::MAX, characters: false, sensors: false, exclude: Vec::new() }
    }
}

impl SpatialFilter {
    /// The same filter, on these layers only.
    #[must_use]
    pub fn with_mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// The same filter, with characters.
    #[must_use]
    pub fn with_characters(self) -> Self {
        Self { characters: true, ..self }
    }

    /// The same filter, with sensors and water.
    #[must_use]
    pub fn with_sensors(self) -> Self {
        Self { sensors: true, ..self }
    }

    /// The same filter, without these entities.
    #[must_use]
    pub fn excluding(mut self, entities: impl IntoIterator<Item = Entity>) -> Self {
        self.exclude.extend(entities);
        self
    }
}

/// Where a cast ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpatialHit {
    /// The collider or the character. Under [`MeshColliders`](crate::MeshColliders) it is the entity with the mesh.
    pub entity: Entity,
    /// How far the ray or the shape went, in metres.
    pub distance: f32,
    /// Where it touched.
    pub point: Vec3,
    /// From what was hit towards the ray or the shape.
    pub normal: Vec3,
    /// The normal of the face there, which differs from `normal` where a shape meets an edge.
    pub surface_normal: Vec3,
    /// The triangle's place among those of a `Mesh`.
    pub triangle: Option<u32>,
}

impl SpatialQuery<'_> {
    /// The first thing on a ray. Triangles are hit from both sides.
    ///
    /// # Errors
    /// When a number is out of range.
    pub fn cast_ray(&self, ray: Ray3d, max_distance: f32, filter: &SpatialFilter) -> Result<Option<SpatialHit>, Error> {
        let ray = Ray::new(ray.origin, ray.direction, max_distance);
        let hit = self.ask(filter, |world, filter| world.cast_ray_filtered(&ray, filter))?;
        Ok(hit.and_then(|hit| self.hit(hit)))
    }

    /// The first thing that a shape meets when its origin moves along a ray. A mesh is cast as its convex hull.
    ///
    /// # Errors
    /// When a number is out of range.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        rotation: Quat,
        ray: Ray3d,
        max_distance: f32,
        filter: &SpatialFilter,
    ) -> Result<Option<SpatialHit>, Error> {
        let ray = Ray::new(ray.origin, ray.direction, max_distance);
        let hit = self.ask(filter, |world, filter| world.cast_shape_filtered(shape, rotation, &ray, filter))?;
        Ok(hit.and_then(|hit| self.hit(hit)))
    }

    /// All that a shape is more than 1 mm inside: colliders first, then characters.
    ///
    /// # Errors
    /// When a number is out of range.
    pub fn overlap(
        &self,
        shape: &Shape,
        position: Vec3,
        rotation: Quat,
        filter: &SpatialFilter,
    ) -> Result<Vec<Entity>, Error> {
        let targets = self.ask(filter, |world, filter| world.overlap(shape, Pose::new(position, rotation), filter))?;
        Ok(targets.into_iter().filter_map(|target| self.simulation.entity(target)).collect())
    }

    fn ask<T>(&self, filter: &SpatialFilter, question: impl FnOnce(&surefoot::World, &Filter) -> T) -> T {
        let targets = |&entity: &Entity| {
            [
                self.simulation.character_id(entity).map(Target::from),
                self.simulation.collider_id(entity).map(Target::from),
            ]
        };
        let exclude: Vec<_> = filter.exclude.iter().flat_map(targets).flatten().collect();
        let mut core = Filter::default();
        (core.mask, core.characters, core.sensors, core.exclude) =
            (filter.mask, filter.characters, filter.sensors, &exclude);
        question(&self.simulation.world, &core)
    }

    fn hit(&self, hit: FilteredHit) -> Option<SpatialHit> {
        let FilteredHit { distance, point, normal, surface_normal, target, triangle, .. } = hit;
        let entity = self.simulation.entity(target)?;
        Some(SpatialHit { entity, distance, point: point.as_vec3(), normal, surface_normal, triangle })
    }
}
