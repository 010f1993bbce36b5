//! A character's components, and how they reach the simulation and come back.

use std::ops::{Deref, DerefMut};

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use surefoot::{Input, MovementMode, Settings};

use crate::bodies::{Bodies, Edits};
use crate::hierarchy::{Hierarchy, Placement};
use crate::report::{Refusal, Reporter};
use crate::simulation::Simulation;

/// Makes an entity a capsule that walks, and holds its [`Settings`], which can be changed at any time.
///
/// The entity's `Transform` is its feet, and faces the way that its model should. The plugin writes it: as of the last
/// step for the fixed schedule, and between the last two steps for `Update` and for drawing. Set its translation to
/// teleport the character, at rest, and its rotation to turn the model at once.
///
/// A character moves in the world, so a parent does not carry it. Scale affects its children and not its capsule.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(opaque, Component, Clone, Debug, Default, PartialEq)]
#[require(Transform, CharacterInput, CharacterState)]
pub struct Character(Settings);

impl Character {
    /// A character with these settings.
    pub fn new(settings: Settings) -> Self {
        Self(settings)
    }
}

/// What a [`Character`] is asked to do: an [`Input`], which is kept until it is changed.
///
/// Write it from any schedule. The plugin takes `jump` and sets it back to false, so one press is one jump at any
/// frame rate.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(opaque, Component, Clone, Debug, Default, PartialEq)]
pub struct CharacterInput(Input);

impl CharacterInput {
    /// This input.
    pub fn new(input: Input) -> Self {
        Self(input)
    }
}

macro_rules! deref_to {
    ($wrapper:ty, $target:ty) => {
        impl Deref for $wrapper {
            type Target = $target;

            fn deref(&self) -> &$target {
                &self.0
            }
        }

        impl DerefMut for $wrapper {
            fn deref_mut(&mut self) -> &mut $target {
                &mut self.0
            }
        }
    };
}

deref_to!(Character, Settings);
deref_to!(CharacterInput, Input);

/// A [`Character`] as of its last step, in world space. It is for reading, and is marked changed only when it differs.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(opaque, Component, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CharacterState {
    /// The feet. The `Transform` differs in that it smooths stairs.
    pub position: Vec3,
    /// In m/s, that of any platform or conveyor included.
    pub velocity: Vec3,
    /// The body's up.
    pub up: Vec3,
    /// How it is moving.
    pub mode: MovementMode,
    /// Whether it has walkable support.
    pub grounded: bool,
    /// The collider that it stands on.
    pub ground: Option<Entity>,
    /// The normal of that ground.
    pub ground_normal: Option<Vec3>,
    /// Whether it is crouching, by choice or for want of headroom.
    pub crouching: bool,
    /// What it touches.
    pub contacts: Vec<Contact>,
}

/// Something that a character touches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// A collider, or another character.
    pub entity: Entity,
    /// Where.
    pub point: Vec3,
    /// From that entity towards the character.
    pub normal: Vec3,
}

impl Default for CharacterState {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            velocity: Vec3::ZERO,
            up: Vec3::Y,
            mode: MovementMode::Air,
            grounded: false,
            ground: None,
            ground_normal: None,
            crouching: false,
            contacts: Vec::new(),
        }
    }
}

impl CharacterState {
    /// `contacts` is a list to reuse.
    fn read(simulation: &Simulation, character: &surefoot::Character, mut contacts: Vec<Contact>) -> Self {
        contacts.clear();
        contacts.extend(character.contacts().filter_map(|contact| {
            let entity = simulation
                .entity(contact.collider.map(Into::into).or(contact.character.map(surefoot::Target::from))?)?;
            Some(Contact { entity, point: contact.point.as_vec3(), normal: contact.normal })
        }));
        Self {
            position: character.position().as_vec3(),
            velocity: character.velocity(),
            up: character.up(),
            mode: character.mode(),
            grounded: character.grounded(),
            ground: character.ground_collider().and_then(|id| simulation.entity(id)),
            ground_normal: character.ground_normal(),
            crouching: character.crouching(),
            contacts,
        }
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<Character>().register_type::<CharacterInput>().register_type::<CharacterState>();
    app.add_observer(|on: On<Remove<Character>>, simulation: ResMut<Simulation>, bodies: ResMut<Bodies>| {
        remove(on.entity, simulation, bodies);
    });
    app.add_observer(|on: On<Add<Disabled>>, simulation: ResMut<Simulation>, bodies: ResMut<Bodies>| {
        remove(on.entity, simulation, bodies);
    });
}

fn remove(entity: Entity, mut simulation: ResMut<Simulation>, mut bodies: ResMut<Bodies>) {
    if let Some(id) = simulation.character_id(entity) {
        bodies.remove(entity, id);
        simulation.remove_character(entity);
    }
}

pub(crate) fn mirror_characters(
    mut characters: Query<(
        Entity,
        Ref<Character>,
        &Transform,
        Option<&mut CharacterInput>,
        Option<&mut CharacterState>,
    )>,
    transforms: Query<&Transform, Allow<Disabled>>,
    hierarchy: Hierarchy,
    mut simulation: ResMut<Simulation>,
    mut bodies: ResMut<Bodies>,
    mut reporter: Reporter,
) {
    for (entity, settings, &transform, input, state) in &mut characters {
        let parent = hierarchy.parent(entity);
        let placement = || Placement::from(hierarchy.to_world(entity, |entity| transforms.get(entity).ok().copied()));
        let is_new = simulation.character_id(entity).is_none();
        if is_new {
            let added = add(&mut simulation.world, settings.0, placement());
            let Some(id) = reporter.check(entity, "Character", added) else { continue };
            simulation.link_character(entity, id);
            bodies.insert(entity, id, transform, parent);
        }
        let edits = bodies.take_edits(entity, transform, parent);
        let input = input.filter(|input| is_new || input.is_changed() || input.jump);
        // Lending a character out costs its crowd some work, so one that is unchanged is left alone.
        if !(is_new || settings.is_changed() || edits.any() || input.is_some()) {
            continue;
        }
        let Some(character) = simulation.character_mut(entity) else { continue };
        if settings.is_changed() {
            reporter.check(entity, "Character", character.configure(settings.0));
        }
        if edits.any() {
            reporter.check(entity, "Transform", teleport(character, placement(), edits));
        }
        if let Some(mut input) = input {
            reporter.check(entity, "CharacterInput", character.set_input(input.0));
            input.bypass_change_detection().jump = false;
        }
        if let Some((mut state, character)) = state.filter(|_| is_new || edits.any()).zip(simulation.character(entity))
        {
            state.set_if_neq(CharacterState::read(&simulation, character, Vec::new()));
        }
    }
}

fn add(
    world: &mut surefoot::World,
    settings: Settings,
    placement: Placement,
) -> Result<surefoot::CharacterId, Refusal> {
    let facing = facing(placement)?;
    let id = world.add_character(placement.pose.position, settings)?;
    world.character_mut(id)?.set_facing(facing)?;
    Ok(id)
}

fn teleport(character: &mut surefoot::Character, placement: Placement, edits: Edits) -> Result<(), Refusal> {
    let facing = facing(placement)?;
    if edits.reparented {
        character.teleport(placement.pose.position, character.velocity())?;
    } else if edits.moved {
        character.teleport(placement.pose.position, Vec3::ZERO)?;
    }
    if edits.turned {
        character.set_facing(facing)?;
    }
    Ok(())
}

fn facing(placement: Placement) -> Result<Vec3, Refusal> {
    if !placement.stretch.0.is_finite() {
        return Err("rotation and scale must be finite, with a rotation that is not zero".into());
    }
    Ok(placement.pose.rotation * Vec3::NEG_Z)
}

pub(crate) fn write_states(
    mut states: Query<(Entity, &mut CharacterState)>,
    simulation: Res<Simulation>,
    mut spare: Local<Vec<Contact>>,
) {
    for (entity, mut state) in &mut states {
        let Some(character) = simulation.character(entity) else { continue };
        let mut other = CharacterState::read(&simulation, character, std::mem::take(&mut spare));
        if other != *state {
            std::mem::swap(&mut other, &mut state);
        }
        *spare = other.contacts;
    }
}
