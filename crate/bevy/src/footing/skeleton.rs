//! Finds the skeleton under an entity, and turns it into the plain data of a rig.

use bevy_animation::{AnimatedBy, AnimationTargetId};
use bevy_asset::{AssetId, Assets};
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use bevy_math::{Mat4, Vec3};
use bevy_mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy_mesh::{Mesh, Mesh3d, VertexAttributeValues};
use bevy_transform::components::Transform;
use surefoot::footing::{Joint, RigData};

use super::animation::{Animations, ClipNode};
use super::to_surefoot;
use crate::collider::triangles::positions;
use crate::hierarchy::{Hierarchy, compose};
use crate::report::Refusal;

/// A model's entities, and what a rig is made from.
#[derive(Default)]
pub(super) struct Skeleton {
    /// Parents first.
    pub joints: Vec<Entity>,
    pub player: Option<Entity>,
    /// The entities with a mesh.
    meshes: Vec<Entity>,
    /// Whether some of those are still loading.
    pub loading: bool,
    pub plan: Plan,
}

/// The part of a skeleton that is equal for all copies of a model.
#[derive(Default, PartialEq)]
pub(super) struct Plan {
    pub parents: Vec<Option<usize>>,
    names: Vec<Option<Name>>,
    rests: Vec<Transform>,
    pub targets: Vec<Option<AnimationTargetId>>,
    /// Those that have loaded.
    meshes: Vec<AssetId<Mesh>>,
    pub clips: Vec<ClipNode>,
}

impl Skeleton {
    /// Whether its rig serves for a later look at the same model. A sword that has been picked up changes nothing.
    pub fn serves_for(&self, later: &Self) -> bool {
        (&self.joints, self.player, &self.plan.clips) == (&later.joints, later.player, &later.plan.clips)
            && (!self.loading || self.plan.meshes == later.plan.meshes)
    }
}

#[derive(QueryData)]
struct Part {
    entity: Entity,
    transform: &'static Transform,
    name: Option<&'static Name>,
    mesh: Option<&'static Mesh3d>,
    skin: Option<&'static SkinnedMesh>,
    animation: Option<(&'static AnimationTargetId, &'static AnimatedBy)>,
}

#[derive(SystemParam)]
pub(crate) struct Skeletons<'w, 's> {
    pub(super) hierarchy: Hierarchy<'w, 's>,
    pub(super) animations: Animations<'w, 's>,
    parts: Query<'w, 's, Part>,
    meshes: Option<Res<'w, Assets<Mesh>>>,
    bind_poses: Option<Res<'w, Assets<SkinnedMeshInverseBindposes>>>,
}

impl Skeletons<'_, '_> {
    /// Whether a skeleton has lost a joint, or its player has other clips.
    pub(super) fn has_changed(&self, skeleton: &Skeleton) -> bool {
        !skeleton.joints.iter().all(|&joint| self.parts.contains(joint))
            || !self.animations.clips(skeleton.player).eq(skeleton.plan.clips.iter().copied())
    }

    /// The skeleton under `root`. A joint that is also in `known` keeps the rest pose that it had there, as it may have
    /// been animated since.
    pub(super) fn find(&self, root: Entity, known: &Skeleton) -> Result<Skeleton, Refusal> {
        let parts = self.descendants(root);
        let kept = self.joints_among(root, &parts)?;
        let joints: Vec<_> = parts.iter().filter(|part| kept.contains(&part.entity)).collect();
        let index = |entity| joints.iter().position(|joint| joint.entity == entity);
        let rests: EntityHashMap<_> = known.joints.iter().copied().zip(known.plan.rests.iter().copied()).collect();
        let player = joints.iter().find_map(|joint| Some(joint.animation?.1.0));
        let target = |joint: &&PartItem| joint.animation.filter(|(_, by)| Some(by.0) == player).map(|(&id, _)| id);
        let meshes: Vec<_> = parts.iter().filter(|part| part.mesh.is_some()).collect();
        let plan = Plan {
            parents: joints.iter().map(|joint| self.hierarchy.parent(joint.entity).and_then(index)).collect(),
            names: joints.iter().map(|joint| joint.name.cloned()).collect(),
            rests: joints.iter().map(|joint| *rests.get(&joint.entity).unwrap_or(joint.transform)).collect(),
            targets: joints.iter().map(target).collect(),
            meshes: meshes.iter().filter_map(|part| self.loaded(part).and(part.mesh).map(|mesh| mesh.id())).collect(),
            clips: self.animations.clips(player).collect(),
        };
        Ok(Skeleton {
            joints: joints.iter().map(|joint| joint.entity).collect(),
            player,
            meshes: meshes.iter().map(|part| part.entity).collect(),
            loading: plan.meshes.len() < meshes.len(),
            plan,
        })
    }

    /// Depth first, in the order of the children.
    fn descendants(&self, root: Entity) -> Vec<PartItem<'_, '_>> {
        let (mut parts, mut stack) = (Vec::new(), self.hierarchy.children(root).iter().rev().collect::<Vec<_>>());
        while let Some(&entity) = stack.pop() {
            if let Some(part) = self.parts.get(entity).ok().filter(|_| entity != root) {
                parts.push(part);
                stack.extend(self.hierarchy.children(entity).iter().rev());
            }
        }
        parts
    }

    /// The skins' joints and their ancestors. In a model with no skin, all but the meshes that only clothe their parent.
    fn joints_among(&self, root: Entity, parts: &[PartItem]) -> Result<EntityHashSet, Refusal> {
        let mut joints = EntityHashSet::new();
        for &joint in parts.iter().filter_map(|part| part.skin).flat_map(|skin| &skin.joints) {
            if !self.hierarchy.lineage(joint).any(|entity| entity == root) {
                return Err("the joints of the model's skinned meshes must be under this entity".into());
            }
            joints.extend(self.hierarchy.lineage(joint).take_while(|&entity| entity != root));
        }
        if joints.is_empty() {
            let clothes = |part: &PartItem| {
                part.mesh.is_some()
                    && part.animation.is_none()
                    && *part.transform == Transform::IDENTITY
                    && self.hierarchy.children(part.entity).is_empty()
            };
            joints.extend(parts.iter().filter(|part| !clothes(part)).map(|part| part.entity));
        }
        Ok(joints)
    }

    /// A part's mesh and the inverse bind poses of any skin, once both are there.
    fn loaded(&self, part: &PartItem) -> Option<(&Mesh, &[Mat4])> {
        let mesh = self.meshes.as_ref()?.get(&part.mesh?.0)?;
        let Some(skin) = part.skin else { return Some((mesh, &[])) };
        Some((mesh, self.bind_poses.as_ref()?.get(&skin.inverse_bindposes)?))
    }

    pub(super) fn rig_data(&self, skeleton: &Skeleton) -> RigData {
        let Plan { parents, names, rests, targets, clips, .. } = &skeleton.plan;
        let name = |joint: usize| names[joint].as_ref().map_or("", Name::as_str);
        let mut data = RigData::default();
        data.joints =
            (0..rests.len()).map(|joint| Joint::new(name(joint), parents[joint], to_surefoot(rests[joint]))).collect();
        data.clips = clips.iter().map(|&(_, clip)| self.animations.sample(clip, targets)).collect();
        let indices = skeleton.joints.iter().copied().zip(0..).collect();
        for part in self.parts.iter_many(&skeleton.meshes).flatten() {
            self.add_points(&part, &indices, &mut data.joints);
        }
        data
    }

    /// Gives each of a mesh's vertices to the joint that it follows most. A rig does without those that cannot be read.
    fn add_points(&self, part: &PartItem, indices: &EntityHashMap<usize>, joints: &mut [Joint]) -> Option<()> {
        let (mesh, bind_poses) = self.loaded(part)?;
        let points = positions(mesh).ok()?.into_iter().map(Vec3::from);
        let Some(skin) = part.skin else {
            let joint = self.hierarchy.lineage(part.entity).find_map(|entity| indices.get(&entity))?;
            let below = self.hierarchy.lineage(part.entity).take_while(|entity| !indices.contains_key(entity));
            let to_joint = compose(below.filter_map(|entity| Some(*self.parts.get(entity).ok()?.transform)));
            joints[*joint].points.extend(points.map(|point| to_joint.transform_point3(point.into()).as_vec3()));
            return Some(());
        };
        for (point, bone) in points.zip(strongest_bones(mesh)?) {
            let joint = skin.joints.get(bone).and_then(|entity| indices.get(entity));
            if let Some((&joint, bind_pose)) = joint.zip(bind_poses.get(bone)) {
                joints[joint].points.push(bind_pose.transform_point3(point));
            }
        }
        Some(())
    }
}

/// For each vertex, the place in the skin's list of the joint with the most weight.
fn strongest_bones(mesh: &Mesh) -> Option<Vec<usize>> {
    fn strongest<T: PartialOrd>(bones: &[[u16; 4]], weights: &[[T; 4]]) -> Vec<usize> {
        let slot =
            |weights: &[T; 4]| (1..4).fold(0, |best, slot| if weights[slot] > weights[best] { slot } else { best });
        bones.iter().zip(weights).map(|(bones, weights)| bones[slot(weights)].into()).collect()
    }
    let VertexAttributeValues::Uint16x4(bones) = mesh.try_attribute(Mesh::ATTRIBUTE_JOINT_INDEX).ok()? else {
        return None;
    };
    match mesh.try_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT).ok()? {
        VertexAttributeValues::Float32x4(weights) => Some(strongest(bones, weights)),
        VertexAttributeValues::Float16x4(weights) => Some(strongest(bones, weights)),
        VertexAttributeValues::Unorm16x4(weights) => Some(strongest(bones, weights)),
        VertexAttributeValues::Unorm8x4(weights) => Some(strongest(bones, weights)),
        _ => None,
    }
}
