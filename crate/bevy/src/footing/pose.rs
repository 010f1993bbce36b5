//! Poses each model's joints for a frame, and takes that back before the next.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{DAffine3, Vec3};
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use surefoot::footing::{Playing, Rig};

use super::animation::Animations;
use super::models::Models;
use super::{Footing, FootingState, Footstep, to_bevy, to_surefoot};
use crate::hierarchy::{Hierarchy, Identical, Placement, compose};
use crate::report::Reporter;
use crate::simulation::{Simulation, alpha};

#[derive(SystemParam)]
pub(crate) struct Joints<'w, 's> {
    hierarchy: Hierarchy<'w, 's>,
    transforms: Query<'w, 's, &'static mut Transform, Allow<Disabled>>,
    pose: Local<'s, Vec<surefoot::footing::Transform>>,
    playing: Local<'s, Vec<Playing>>,
    /// For each joint of a leg, the uneven scale that has been taken from it and those above it.
    stretches: Local<'s, Vec<Option<Vec3>>>,
}

impl Joints<'_, '_> {
    fn read(&mut self, joints: &[Entity]) {
        self.pose.clear();
        self.pose
            .extend(joints.iter().map(|&joint| to_surefoot(self.transforms.get(joint).copied().unwrap_or_default())));
    }

    /// Bevy shears the bones below one that is stretched along its length, and footing does not, so a foot would miss
    /// its place. This moves such a stretch into the offsets of the bones below.
    fn unshear_legs(&mut self, parents: &[Option<usize>], rig: &Rig) {
        self.stretches.clear();
        for (index, (joint, parent)) in self.pose.iter_mut().zip(parents).enumerate() {
            let is_hip = || rig.legs().any(|leg| leg.hip == index).then_some(Vec3::ONE);
            let above = parent.and_then(|parent| self.stretches[parent]).or_else(is_hip);
            self.stretches.push(above.and_then(|above| {
                joint.translation *= above;
                let scale = joint.scale;
                // A mirrored or vanished bone has no even scale that could stand for it.
                if scale.min_element() <= 0.0 {
                    return None;
                }
                if scale != Vec3::splat(scale.x) {
                    joint.scale = Vec3::splat(scale.element_product().cbrt());
                }
                Some(above * scale / joint.scale)
            }));
        }
    }

    fn write(&mut self, joints: &[Entity], posed: &mut Vec<(Entity, Transform, Transform)>) {
        for (&joint, after) in joints.iter().zip(self.pose.iter().copied().map(to_bevy)) {
            if let Ok(mut transform) = self.transforms.get_mut(joint)
                && !transform.is_identical(&after)
            {
                posed.push((joint, std::mem::replace(&mut *transform, after), after));
            }
        }
    }

    /// Puts a model at `placement` in its character's pose, whatever that character's scale and whatever lies between.
    fn place_model(&mut self, model: Entity, character: Entity, placement: Transform) {
        let local = |entity| self.transforms.get(entity).ok().copied();
        let stretch = Placement::from(self.hierarchy.to_world(character, local)).stretch;
        let between = self.hierarchy.lineage(model).skip(1).take_while(|&entity| entity != character);
        let parent = DAffine3::from_mat3(stretch.0.as_dmat3()) * compose(between.filter_map(local));
        if !parent.is_finite() || parent.matrix3.determinant() == 0.0 {
            return;
        }
        let placed = if parent.abs_diff_eq(DAffine3::IDENTITY, 1e-6) {
            placement
        } else {
            let Placement { pose, stretch } = (parent.inverse() * compose([placement].into_iter())).into();
            Transform { translation: pose.position.as_vec3(), rotation: pose.rotation, scale: stretch.scale() }
        };
        if let Ok(mut transform) = self.transforms.get_mut(model) {
            transform.set_if_neq(placed);
        }
    }
}

pub(crate) fn pose_skeletons(
    (time, fixed): (Res<Time>, Res<Time<Fixed>>),
    mut footings: Query<(&Footing, Option<&mut FootingState>)>,
    animations: Animations,
    mut joints: Joints,
    (mut models, mut simulation): (ResMut<Models>, ResMut<Simulation>),
    (mut footsteps, mut waiting): (MessageWriter<Footstep>, Local<Vec<surefoot::footing::Footstep>>),
    mut reporter: Reporter,
) {
    let Models { all, posed } = &mut *models;
    for (&entity, model) in &*all {
        let (Some((character, id)), Ok((given, state))) = (model.attached, footings.get_mut(entity)) else { continue };
        let Ok(footing) = simulation.world.footing_mut(id) else { continue };
        footing.set_stages(given.stages);
        joints.read(&model.skeleton.joints);
        if model.recipe.plays_clips {
            footing.local_pose(alpha(&fixed), &mut joints.pose);
        } else {
            let Joints { pose, playing, .. } = &mut joints;
            playing.clone_from(&given.playing);
            animations.playing(model.skeleton.player, &model.skeleton.plan.clips, &model.legs, playing);
            let corrected = simulation.world.correct_pose(id, pose, playing, time.delta_secs(), alpha(&fixed));
            reporter.check(entity, "Footing", corrected);
        }

        let Ok(footing) = simulation.world.footing_mut(id) else { continue };
        joints.unshear_legs(&model.skeleton.plan.parents, footing.rig());
        joints.write(&model.skeleton.joints, posed);
        let placement = to_bevy(footing.placement());
        joints.place_model(entity, character, placement);
        if let Some(mut state) = state.filter(|state| state.scale != placement.scale.y) {
            state.scale = placement.scale.y;
        }
        waiting.extend(footing.drain_footsteps());
        footsteps.write_batch(waiting.drain(..).filter_map(|step| {
            let surefoot::footing::Footstep { leg, point, normal, collider, triangle, speed, .. } = step;
            let ground = simulation.entity(collider)?;
            Some(Footstep { character, leg, point: point.as_vec3(), normal, ground, triangle, speed })
        }));
    }
}

/// Without this, a joint that no clip moves would be corrected on top of its last correction.
pub(crate) fn undo_poses(mut models: ResMut<Models>, mut transforms: Query<&mut Transform, Allow<Disabled>>) {
    for (joint, before, after) in models.posed.drain(..) {
        if let Ok(mut transform) = transforms.get_mut(joint)
            && transform.is_identical(&after)
        {
            *transform = before;
        }
    }
}
