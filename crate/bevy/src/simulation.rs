//! The surefoot world, which entity each thing in it is, and its gravity.

use std::collections::HashMap;

use bevy_app::App;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use bevy_time::{Fixed, Time};
use surefoot::{CharacterId, ColliderId, Target};

use crate::report::Reporter;

/// The simulation itself, for whatever the components do not offer.
///
/// An entity is in it from the first [`SurefootSystems::Prepare`](crate::SurefootSystems::Prepare) after its spawn.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_surefoot::prelude::*;
/// fn launch(hero: Single<Entity, With<Character>>, mut simulation: ResMut<Simulation>) -> Result {
///     if let Some(hero) = simulation.character_mut(*hero) {
///         hero.add_velocity(Vec3::Y * 12.0)?;
///     }
///     Ok(())
/// }
/// # App::new().add_systems(FixedUpdate, launch);
/// ```
#[derive(Resource, Debug, Default)]
pub struct Simulation {
    pub(crate) world: surefoot::World,
    characters: EntityHashMap<CharacterId>,
    colliders: EntityHashMap<ColliderId>,
    entities: HashMap<Target, Entity>,
    /// Gone from the world, but the next step's events may still name them.
    retired: Vec<Target>,
}

impl Simulation {
    /// The world, to read.
    pub fn world(&self) -> &surefoot::World {
        &self.world
    }

    /// An entity's character, to read.
    pub fn character(&self, entity: Entity) -> Option<&surefoot::Character> {
        self.world.character(self.character_id(entity)?).ok()
    }

    /// An entity's character, for an impulse, a dash, root motion or a gravity of its own. Change its settings and its
    /// input through their components, which would overwrite them.
    pub fn character_mut(&mut self, entity: Entity) -> Option<&mut surefoot::Character> {
        self.world.character_mut(self.character_id(entity)?).ok()
    }

    /// The id in [`world`](Self::world) of an entity's collider.
    pub fn collider_id(&self, entity: Entity) -> Option<ColliderId> {
        self.colliders.get(&entity).copied()
    }

    /// The entity of a `CharacterId` or a `ColliderId`.
    pub fn entity(&self, id: impl Into<Target>) -> Option<Entity> {
        self.entities.get(&id.into()).copied()
    }

    pub(crate) fn character_id(&self, entity: Entity) -> Option<CharacterId> {
        self.characters.get(&entity).copied()
    }

    pub(crate) fn link_character(&mut self, entity: Entity, id: CharacterId) {
        self.characters.insert(entity, id);
        self.entities.insert(id.into(), entity);
    }

    pub(crate) fn link_collider(&mut self, entity: Entity, id: ColliderId) {
        self.colliders.insert(entity, id);
        self.entities.insert(id.into(), entity);
    }

    pub(crate) fn remove_character(&mut self, entity: Entity) {
        if let Some(id) = self.characters.remove(&entity) {
            self.world.remove_character(id).ok();
            self.retired.push(id.into());
        }
    }

    pub(crate) fn remove_collider(&mut self, entity: Entity) {
        if let Some(id) = self.colliders.remove(&entity) {
            self.world.remove_collider(id).ok();
            self.retired.push(id.into());
        }
    }

    pub(crate) fn forget_retired(&mut self) {
        for target in self.retired.drain(..) {
            self.entities.remove(&target);
        }
    }
}

/// The gravity outside every [`GravityField`](crate::GravityField).
///
/// A new direction pulls at once, and characters and cameras ease round by the shortest turn. In a half turn each
/// character rolls about its own heading.
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Gravity {
    /// Down. Its length does not matter.
    pub direction: Vec3,
    /// In m/s², from 0 to 1000.
    pub strength: f32,
}

impl Gravity {
    /// Gravity from its parts.
    pub fn new(direction: impl Into<Vec3>, strength: f32) -> Self {
        Self { direction: direction.into(), strength }
    }
}

impl Default for Gravity {
    fn default() -> Self {
        let gravity = surefoot::Gravity::default();
        Self::new(gravity.down(), gravity.strength)
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Simulation>().init_resource::<Gravity>().register_type::<Gravity>();
}

pub(crate) fn mirror_gravity(
    gravity: If<Res<Gravity>>,
    mut accepted: Local<Gravity>,
    mut simulation: ResMut<Simulation>,
    mut reporter: Reporter,
) {
    if gravity.is_changed() {
        let result = change_gravity(&mut simulation.world, *accepted, **gravity);
        *accepted = reporter.check(None, "Gravity", result).map_or(*accepted, |()| **gravity);
    }
}

fn change_gravity(world: &mut surefoot::World, from: Gravity, to: Gravity) -> Result<(), surefoot::Error> {
    // A bad direction must be found before the strength has changed.
    world.gravity().towards(to.direction, Vec3::NEG_Z)?;
    if to.strength != from.strength {
        world.set_gravity(surefoot::Gravity::new(world.gravity().rotation, to.strength))?;
    }
    if to.direction != from.direction {
        world.set_gravity_direction(to.direction)?;
    }
    Ok(())
}

pub(crate) fn step(time: Res<Time<Fixed>>, mut simulation: ResMut<Simulation>, mut reporter: Reporter) {
    reporter.check(None, "Time<Fixed>", simulation.world.step(time.delta_secs()));
}

/// How far the frame is through the step that is being drawn.
pub(crate) fn alpha(time: &Time<Fixed>) -> f32 {
    time.overstep_fraction().min(1.0)
}
