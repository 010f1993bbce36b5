//! Where entities are in the world. `GlobalTransform` is as of the last frame, so it is worked out from `Transform`s.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{DAffine3, DMat3, DQuat, DVec3, Mat3, Quat, Vec3};
use bevy_transform::components::Transform;
use surefoot::Pose;

/// No more ancestors than this are followed, so that a cycle of parents cannot hang the game.
const DEEPEST: usize = 1024;
/// Scales that differ by less than this share are the same but for rounding, which would else rebuild a turning shape.
const SAME_SCALE: f32 = 1e-5;

/// Parents and children, those that are disabled included.
#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    parents: Query<'w, 's, &'static ChildOf, Allow<Disabled>>,
    children: Query<'w, 's, &'static Children, Allow<Disabled>>,
}

impl Hierarchy<'_, '_> {
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.parents.get(entity).ok().map(ChildOf::parent)
    }

    pub fn children(&self, entity: Entity) -> &[Entity] {
        self.children.get(entity).map_or(&[], |children| children)
    }

    /// An entity and then its ancestors.
    pub fn lineage(&self, entity: impl Into<Option<Entity>>) -> impl Iterator<Item = Entity> {
        std::iter::successors(entity.into(), |&entity| self.parent(entity)).take(DEEPEST)
    }

    /// From an entity's space to the world's, given each entity's place in its parent. `None` is the world.
    pub fn to_world(&self, entity: impl Into<Option<Entity>>, local: impl Fn(Entity) -> Option<Transform>) -> DAffine3 {
        compose(self.lineage(entity).map_while(local))
    }
}

/// The product of some transforms, a child's before its parent's.
pub(crate) fn compose(transforms: impl Iterator<Item = Transform>) -> DAffine3 {
    let affine = |Transform { translation, rotation, scale }| {
        DAffine3::from_scale_rotation_translation(scale.into(), rotation.as_dquat().normalize(), translation.into())
    };
    transforms.map(affine).reduce(|child, parent| parent * child).unwrap_or_default()
}

/// A transform as a stretch and then a pose. Moving or turning an ancestor changes only the pose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    pub pose: Pose,
    pub stretch: Stretch,
}

impl From<DAffine3> for Placement {
    /// Gram-Schmidt from y, which is the axis of a capsule and the top of a one-way collider. A mirror is put in z.
    fn from(affine: DAffine3) -> Self {
        let matrix = affine.matrix3;
        let y = matrix.y_axis.normalize_or(DVec3::Y);
        let x =
            (matrix.x_axis - y * y.dot(matrix.x_axis)).try_normalize().unwrap_or_else(|| y.any_orthonormal_vector());
        let axes = DMat3::from_cols(x, y, x.cross(y));
        Self {
            pose: Pose::new(affine.translation, DQuat::from_mat3(&axes).as_quat()),
            stretch: Stretch((axes.transpose() * matrix).as_mat3()),
        }
    }
}

/// A scale, and the shear that comes of being turned under a parent with an uneven one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stretch(pub Mat3);

impl Stretch {
    /// One that is nearly even is made exactly so, since only then do colliders share a shape's memory.
    pub fn scale(&self) -> Vec3 {
        let scale = Vec3::new(self.0.x_axis.x, self.0.y_axis.y, self.0.z_axis.z);
        let near = |even: &f32| scale.abs_diff_eq(Vec3::splat(*even), SAME_SCALE * even);
        [1.0, scale.y].into_iter().find(near).map_or(scale, Vec3::splat)
    }

    pub fn is_sheared(&self) -> bool {
        !self.is_near(&Self(Mat3::from_diagonal(self.scale())))
    }

    pub fn is_even(&self) -> bool {
        !self.is_sheared() && self.is_near(&Self(Mat3::from_diagonal(self.scale().signum() * self.scale().y)))
    }

    /// Whether it shrinks everything to a plane or less, as games do to hide a thing.
    pub fn is_flat(&self) -> bool {
        self.0.is_finite() && self.scale().abs().min_element() < 1e-6
    }

    pub fn is_near(&self, other: &Self) -> bool {
        let near = |a: Vec3, b: Vec3| a.abs_diff_eq(b, SAME_SCALE * a.length());
        (0..3).all(|axis| near(self.0.col(axis), other.0.col(axis)))
    }
}

/// The transform, with a scale of its own, that puts a child of `parent` at a pose in the world. There is none under a
/// parent of no size.
pub(crate) fn local_to(parent: DAffine3, pose: Pose, scale: Vec3) -> Option<Transform> {
    if parent == DAffine3::IDENTITY {
        return Some(Transform { translation: pose.position.as_vec3(), rotation: pose.rotation, scale });
    }
    if !parent.is_finite() || parent.matrix3.determinant() == 0.0 {
        return None;
    }
    let local = parent.inverse() * DAffine3::from_rotation_translation(pose.rotation.as_dquat(), pose.position);
    let Pose { position, rotation } = Placement::from(local).pose;
    Some(Transform { translation: position.as_vec3(), rotation, scale })
}

/// Equality bit for bit, under which a NaN that the game has written is not a new change at every look.
pub(crate) trait Identical {
    fn is_identical(&self, other: &Self) -> bool;
}

impl Identical for Vec3 {
    fn is_identical(&self, other: &Self) -> bool {
        self.to_array().map(f32::to_bits) == other.to_array().map(f32::to_bits)
    }
}

impl Identical for Quat {
    fn is_identical(&self, other: &Self) -> bool {
        self.to_array().map(f32::to_bits) == other.to_array().map(f32::to_bits)
    }
}

impl Identical for Transform {
    fn is_identical(&self, other: &Self) -> bool {
        self.translation.is_identical(&other.translation)
            && self.rotation.is_identical(&other.rotation)
            && self.scale.is_identical(&other.scale)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turning_an_ancestor_does_not_change_the_stretch() {
        let mut parent = Transform::from_scale(Vec3::new(3.0, 0.1, 70.0));
        for (turn, is_sheared) in [(0.0, false), (0.5, true)] {
            let child = Transform::from_rotation(Quat::from_rotation_z(turn));
            let stretch = |parent| Placement::from(compose([child, parent].into_iter())).stretch;
            let first = stretch(parent);
            for _ in 0..1000 {
                parent.rotate(Quat::from_scaled_axis(Vec3::new(0.1, 0.2, 0.3)));
                assert!(stretch(parent).is_near(&first) && stretch(parent).is_sheared() == is_sheared);
            }
        }
    }
}
