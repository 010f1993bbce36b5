//! The life of a model: its skeleton is found, analysed and given to its character, and again when any of them changes.

use bevy_animation::{AnimatedBy, AnimationTargetId};
use bevy_ecs::entity::EntityIndexMap;
use bevy_ecs::prelude::*;
use bevy_mesh::skinning::SkinnedMesh;
use bevy_transform::components::Transform;
use surefoot::CharacterId;
use surefoot::footing::Rig;

use super::skeleton::{Skeleton, Skeletons};
use super::{Footing, FootingState, Recipe};
use crate::Character;
use crate::hierarchy::Hierarchy;
use crate::report::Reporter;
use crate::simulation::Simulation;

#[derive(Resource, Default)]
pub(crate) struct Models {
    pub(super) all: EntityIndexMap<Model>,
    /// The joints that were posed in this frame, each with its transform before and after.
    pub(super) posed: Vec<(Entity, Transform, Transform)>,
}

#[derive(Default)]
pub(super) struct Model {
    pub skeleton: Skeleton,
    pub recipe: Recipe,
    /// `None` while there is no skeleton.
    rig: Option<Result<Rig, String>>,
    /// The animation targets of the legs' joints.
    pub legs: Vec<AnimationTargetId>,
    /// The character whose footing this is in the simulation.
    pub attached: Option<(Entity, CharacterId)>,
}

impl Model {
    fn detach(&mut self, entity: Entity, simulation: &mut Simulation, commands: &mut Commands) {
        if let Some((_, id)) = self.attached.take() {
            simulation.world.remove_footing(id).ok();
            if let Ok(mut entity) = commands.get_entity(entity) {
                entity.try_remove::<FootingState>();
            }
        }
    }
}

/// Runs before Bevy's animation, so that a scene which has just spawned is still in its rest pose.
pub(crate) fn find_skeletons(
    footings: Query<(Entity, &Footing)>,
    arrivals: Query<(), Or<(Added<SkinnedMesh>, Added<AnimatedBy>)>>,
    skeletons: Skeletons,
    mut models: ResMut<Models>,
    mut simulation: ResMut<Simulation>,
    mut commands: Commands,
) {
    models.all.retain(|&entity, model| {
        let stays = footings.contains(entity);
        if !stays {
            model.detach(entity, &mut simulation, &mut commands);
        }
        stays
    });
    let anything_arrived = !footings.is_empty() && !arrivals.is_empty();
    for (entity, Footing { recipe, .. }) in &footings {
        let model = models.all.entry(entity).or_default();
        let is_settled = matches!(model.rig, Some(Ok(_))) && !model.skeleton.loading && model.recipe == *recipe;
        if is_settled && !anything_arrived && !skeletons.has_changed(&model.skeleton) {
            continue;
        }
        let found = skeletons.find(entity, &model.skeleton);
        if found.as_ref().is_ok_and(|found| model.skeleton.serves_for(found)) && model.recipe == *recipe {
            continue;
        }
        model.detach(entity, &mut simulation, &mut commands);
        let (rig, skeleton) = match found {
            Ok(skeleton) if skeleton.joints.is_empty() => (None, skeleton),
            Ok(skeleton) => (Some(rig_for(&skeleton, recipe, &models, &skeletons)), skeleton),
            Err(reason) => (Some(Err(reason.to_string())), Skeleton::default()),
        };
        let legs = rig.iter().flatten().flat_map(Rig::legs).flat_map(|leg| [leg.hip, leg.knee]);
        let legs = legs.filter_map(|joint| skeleton.plan.targets[joint]).collect();
        models.all.insert(entity, Model { skeleton, recipe: recipe.clone(), rig, legs, attached: None });
    }
}

/// Analysis takes a while, so copies of a model share one.
fn rig_for(skeleton: &Skeleton, recipe: &Recipe, models: &Models, skeletons: &Skeletons) -> Result<Rig, String> {
    let mut copies =
        models.all.values().filter(|other| other.recipe == *recipe && other.skeleton.plan == skeleton.plan);
    if let Some(rig) = copies.find_map(|copy| copy.rig.clone()) {
        return rig;
    }
    let mut data = skeletons.rig_data(skeleton);
    for (clip, (_, id)) in data.clips.iter_mut().zip(&skeleton.plan.clips) {
        clip.name = recipe.clip_names.get(id).cloned().unwrap_or_default();
    }
    data.borrow = Some(recipe.plays_clips);
    if let Some(edit) = &recipe.edit {
        edit(&mut data);
    }
    if data.joints.len() != skeleton.joints.len() {
        return Err("with_rig must not add or remove joints".into());
    }
    Rig::new(data).map_err(|reason| reason.to_string())
}

pub(crate) fn attach_rigs(
    characters: Query<(), With<Character>>,
    hierarchy: Hierarchy,
    mut models: ResMut<Models>,
    mut simulation: ResMut<Simulation>,
    mut reporter: Reporter,
    mut commands: Commands,
) {
    for (&entity, model) in &mut models.all {
        let character = hierarchy.lineage(entity).find(|&above| characters.contains(above));
        let wanted = character.and_then(|character| Some((character, simulation.character_id(character)?)));
        if model.attached.is_some() && model.attached == wanted {
            continue;
        }
        model.detach(entity, &mut simulation, &mut commands);
        let result = match (&model.rig, wanted) {
            _ if character == Some(entity) => {
                Err("it must be on a child of the Character, which it can scale and turn")
            }
            (Some(Err(reason)), _) => Err(reason.as_str()),
            (Some(_), _) if character.is_none() => Err("it must be under a Character"),
            (Some(_), Some((_, id))) if simulation.world.footing(id).is_ok() => {
                Err("its Character has another Footing")
            }
            (Some(Ok(rig)), Some((_, id))) => {
                simulation.world.add_footing(id, rig.clone()).ok();
                commands.entity(entity).try_insert(FootingState {
                    rig: rig.clone(),
                    joints: model.skeleton.joints.clone(),
                    clips: model.skeleton.plan.clips.iter().map(|&(node, _)| node).collect(),
                    scale: simulation.world.footing(id).map_or(1.0, |footing| footing.placement().scale.y),
                });
                model.attached = wanted;
                Ok(())
            }
            _ => Ok(()),
        };
        reporter.check(entity, "Footing", result);
    }
}
