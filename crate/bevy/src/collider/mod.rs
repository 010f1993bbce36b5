//! The components that make colliders.

mod assets;
mod mirror;
mod solid;
mod surface;
pub(crate) mod triangles;
mod wanted;

use std::sync::Arc;

use bevy_app::App;
use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_mesh::Mesh;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use surefoot::Shape;

pub(crate) use self::assets::{meshes_have_changed, note_changed_meshes};
pub(crate) use self::mirror::mirror_colliders;
use self::solid::{Outline, Solid};
pub use self::surface::Surface;

/// A shape that blocks characters. It moves, turns and scales with its entity, and its clones share their memory.
///
/// [`Surface`] says how it behaves, and [`Platform`](crate::Platform) makes it carry characters. Sizes are those of
/// Bevy's own shapes, so a collider and a mesh made from the same numbers match.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(opaque, Component, Clone, Debug, Default)]
#[require(Transform)]
pub struct Collider(Source);

#[derive(Clone, Debug)]
enum Source {
    Given(Arc<Solid>),
    Asset { mesh: Handle<Mesh>, convex: bool },
}

impl Collider {
    fn of(outline: Outline) -> Self {
        Self(Source::Given(Solid::new(outline)))
    }

    /// A box, by its whole lengths.
    pub fn cuboid(x_length: f32, y_length: f32, z_length: f32) -> Self {
        Self::of(Outline::Cuboid(Vec3::new(x_length, y_length, z_length)))
    }

    /// A ball.
    pub fn sphere(radius: f32) -> Self {
        Self::capsule(radius, 0.0)
    }

    /// A capsule along y. `length` is that of its straight part.
    pub fn capsule(radius: f32, length: f32) -> Self {
        Self::of(Outline::Capsule { radius, length })
    }

    /// A cylinder along y.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self::of(Outline::Cylinder { radius, height })
    }

    /// The triangles of a mesh asset, once it has loaded and whenever it changes. They block from both sides.
    pub fn mesh(mesh: Handle<Mesh>) -> Self {
        Self(Source::Asset { mesh, convex: false })
    }

    /// The convex hull of a mesh asset, once it has loaded and whenever it changes.
    pub fn convex_hull(mesh: Handle<Mesh>) -> Self {
        Self(Source::Asset { mesh, convex: true })
    }
}

/// A cube of 1 m.
impl Default for Collider {
    fn default() -> Self {
        Self::cuboid(1.0, 1.0, 1.0)
    }
}

/// The triangles of a mesh that is no asset, as they are now.
impl From<&Mesh> for Collider {
    fn from(mesh: &Mesh) -> Self {
        Self::of(Outline::of_mesh(mesh, false))
    }
}

/// Any of surefoot's shapes, such as a height field. It can be scaled as surefoot allows, and cannot be sheared.
impl From<Shape> for Collider {
    fn from(shape: Shape) -> Self {
        Self(Source::Given(Solid::from_shape(shape)))
    }
}

/// Makes a collider of every `Mesh3d` at and under an entity, as entities are spawned and their meshes load.
///
/// It leaves out skinned meshes, lines and points, and whatever is at or under a [`NoCollider`], a [`Collider`], a
/// [`Character`](crate::Character) or a [`Prop`] below it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub enum MeshColliders {
    /// Each mesh's triangles.
    #[default]
    Triangles,
    /// Each mesh's convex hull.
    ConvexHulls,
}

/// Keeps the meshes at and under an entity out of the [`MeshColliders`] above it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
pub struct NoCollider;

/// Says, once, that an entity's [`MeshColliders`], or its [`Collider`] of a mesh asset, is in the simulation: it has a
/// mesh, and none is still loading. A character that is spawned before then falls through.
///
/// It is a message, and an event for the entity's observers.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CollidersReady {
    /// The entity with that component.
    pub entity: Entity,
}

/// Makes an entity's convex collider a rigid body, which falls and is pushed. It needs the feature `dynamics`.
///
/// The plugin writes its `Transform`, as it does a [`Character`](crate::Character)'s, and the game sets that to
/// teleport it.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct Prop {
    /// In kg.
    pub mass: f32,
    /// An axis through its origin, in its own frame. It can only turn about that.
    pub hinge: Option<Vec3>,
}

impl Prop {
    /// A free body of this mass.
    pub fn new(mass: f32) -> Self {
        Self { mass, hinge: None }
    }

    /// The same body on a hinge.
    #[must_use]
    pub fn with_hinge(self, axis: impl Into<Vec3>) -> Self {
        Self { hinge: Some(axis.into()), ..self }
    }
}

/// A free body of 1 kg.
impl Default for Prop {
    fn default() -> Self {
        Self::new(1.0)
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<Collider>()
        .register_type::<MeshColliders>()
        .register_type::<NoCollider>()
        .register_type::<Prop>()
        .register_type::<Surface>()
        .add_message::<CollidersReady>()
        .add_plugins((assets::plugin, mirror::plugin));
}
