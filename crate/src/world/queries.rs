//! What a game asks of the world: casts, overlaps, and the triangle underfoot.

use glam::Quat;

use super::World;
use crate::character::Character;
use crate::collision::Group;
use crate::collision::collider::{Collider, PlacedCollider};
use crate::collision::query::{Filter, FilteredHit, Hit, Ray, Target};
use crate::collision::query_shape::QueryShape;
use crate::collision::scene::{Region, Scene};
use crate::error::{self, Result};
use crate::geometry::shape::Shape;
use crate::math::{Pose, max};
use crate::slots::{CharacterId, ColliderId};

/// The colliders or the characters that pass a filter. A character's capsule stands in as a collider with its id.
struct Filtered<'a> {
    world: &'a World,
    filter: &'a Filter<'a>,
    characters: bool,
}

impl Filtered<'_> {
    fn target(&self, id: ColliderId) -> Target {
        if self.characters { Target::Character(CharacterId(id.0)) } else { Target::Collider(id) }
    }
}

impl Scene for Filtered<'_> {
    fn visit(&self, mask: u32, region: &Region, found: &mut dyn FnMut(&PlacedCollider)) {
        let Self { world, filter, .. } = self;
        let mut offer = |placed: &PlacedCollider| {
            if placed.options.layers & mask & filter.mask != 0 && !filter.exclude.contains(&self.target(placed.id)) {
                found(placed);
            }
        };
        if self.characters {
            let mut offer = |character: &Character| capsule_of(character).iter().for_each(&mut offer);
            return world.crowd.capsules.search(&world.characters, region, &mut offer);
        }
        for group in [Group::Fixed, Group::Moving].into_iter().chain(filter.sensors.then_some(Group::Sensors)) {
            world.collision.search(group, region, &mut offer);
        }
    }
}

/// Without its skin.
fn capsule_of(character: &Character) -> Result<PlacedCollider> {
    let settings = character.settings();
    let mut collider = Collider::new(Shape::capsule(settings.radius, max(character.height(), 2.0 * settings.radius))?);
    (collider.position, collider.rotation) = (character.state.body.centre(), character.rotation());
    collider.layers = settings.layers;
    Ok(PlacedCollider::new(&collider)?.with_id(ColliderId(character.id().0)))
}

impl World {
    /// The first collider on a ray. Triangles are hit from both sides; sensors and characters are passed.
    /// A ray that starts inside a solid hits it at distance 0.
    pub fn cast_ray(&self, ray: &Ray) -> Result<Option<Hit>> {
        Ok(QueryShape::Point.cast(&self.collision, &ray.checked()?))
    }

    /// The first collider that a shape meets when its origin moves along a ray. A mesh is cast as its convex hull.
    /// One that starts more than 1 mm inside something hits that at distance 0, with a normal against the ray.
    pub fn cast_shape(&self, shape: &Shape, rotation: Quat, ray: &Ray) -> Result<Option<Hit>> {
        let ray = ray.checked()?;
        Ok(QueryShape::new(shape, rotation)?.cast(&self.collision, &ray))
    }

    /// [`cast_ray`](Self::cast_ray) among what passes a filter, which can add characters and sensors.
    ///
    /// ```
    /// # use surefoot::{Filter, Ray, Settings, Target, World};
    /// let mut world = World::default();
    /// let shooter = world.add_character([0.0, 0.0, 0.0], Settings::default())?;
    /// let enemy = world.add_character([9.0, 0.0, 0.0], Settings::default())?;
    ///
    /// let (mut filter, exclude) = (Filter::default(), [shooter.into()]);
    /// (filter.characters, filter.exclude) = (true, &exclude);
    /// let hit = world.cast_ray_filtered(&Ray::new([0.0, 1.0, 0.0], [1.0, 0.0, 0.0], 50.0), &filter)?;
    /// assert_eq!(hit.map(|hit| hit.target), Some(Target::Character(enemy)));
    /// # Ok::<(), surefoot::Error>(())
    /// ```
    pub fn cast_ray_filtered(&self, ray: &Ray, filter: &Filter) -> Result<Option<FilteredHit>> {
        self.cast_filtered(&QueryShape::Point, ray, filter)
    }

    /// [`cast_shape`](Self::cast_shape) among what passes a filter, which can add characters and sensors.
    pub fn cast_shape_filtered(
        &self,
        shape: &Shape,
        rotation: Quat,
        ray: &Ray,
        filter: &Filter,
    ) -> Result<Option<FilteredHit>> {
        self.cast_filtered(&QueryShape::new(shape, rotation)?, ray, filter)
    }

    /// All that a shape is more than 1 mm inside: colliders first, then characters. A mesh is tested as its convex
    /// hull. The order is the same in every world with the same state.
    pub fn overlap(&self, shape: &Shape, pose: Pose, filter: &Filter) -> Result<Vec<Target>> {
        let (shape, position) = (QueryShape::new(shape, pose.rotation)?, error::position("position", pose.position)?);
        let (mut targets, mut sorted) = (Vec::new(), 0);
        let slot = |target: &Target| match target {
            Target::Collider(id) => id.0.index(),
            Target::Character(id) => id.index(),
        };
        for scene in self.scenes(filter) {
            shape.each_overlap(&scene, position, u32::MAX, &mut |id| {
                let place = sorted + targets[sorted..].partition_point(|other| slot(other) < id.0.index());
                targets.insert(place, scene.target(id));
            });
            sorted = targets.len();
        }
        Ok(targets)
    }

    /// The triangle that a character stands on, numbered as [`Hit::triangle`] is. On a nosing it is the tread's.
    /// It is looked up by this call, and costs a step nothing.
    pub fn ground_triangle(&self, id: CharacterId) -> Result<Option<u32>> {
        let Character { state, settings, .. } = self.character(id)?;
        Ok(state.support().and_then(|support| {
            let point = state.body.capsule(settings.radius).origin + support.ground.point.as_dvec3();
            self.collision.get(support.collider?).ok()?.triangle_at(point, support.ground.normal, settings.radius)
        }))
    }

    fn scenes<'a>(&'a self, filter: &'a Filter) -> impl Iterator<Item = Filtered<'a>> {
        (0..1 + u8::from(filter.characters)).map(|pass| Filtered { world: self, filter, characters: pass == 1 })
    }

    /// A collider wins a tie with a character.
    #[inline(never)]
    fn cast_filtered(&self, shape: &QueryShape, ray: &Ray, filter: &Filter) -> Result<Option<FilteredHit>> {
        let (mut ray, mut first) = (ray.checked()?, None);
        for scene in self.scenes(filter) {
            let hit = shape.cast(&scene, &ray).filter(|hit| first.is_none() || hit.distance < ray.max_distance);
            if let Some(Hit { distance, point, normal, surface_normal, collider, triangle }) = hit {
                let target = scene.target(collider);
                first = Some(FilteredHit { distance, point, normal, surface_normal, target, triangle });
                ray.max_distance = distance;
            }
        }
        Ok(first)
    }
}
