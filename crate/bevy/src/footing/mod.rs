//! Feet on the ground, for a skeleton of entities.

mod animation;
mod models;
mod pose;
mod skeleton;

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use bevy_animation::AnimationClip;
use bevy_animation::graph::AnimationNodeIndex;
use bevy_app::App;
use bevy_asset::{AssetId, Handle};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use surefoot::footing::{Playing, Rig, RigData, Stages};

pub(crate) use self::models::{attach_rigs, find_skeletons};
pub(crate) use self::pose::{pose_skeletons, undo_poses};

/// Makes the model under an entity the body of the [`Character`](crate::Character) above it, with its feet on the ground.
///
/// Put it on a child of the character, such as the root of a glTF scene, before any clip has played. Once that has spawned, its legs, facing and
/// size are found from its skeleton, and its clips from its `AnimationPlayer`'s graph. From then on the plugin sets this
/// entity's `Transform`, so that the model faces forward and is as tall as the character.
///
/// By default the game animates the model, and footing corrects that pose in each frame.
#[derive(Component, Reflect, Clone, Default)]
#[reflect(opaque, Component, Clone, Debug, Default)]
#[require(Transform)]
pub struct Footing {
    /// The stages that run.
    pub stages: Stages,
    /// For a game that poses the joints without an `AnimationPlayer`: the clips that made this frame's pose, among
    /// those given through [`with_rig`](Self::with_rig). Footing predicts where feet will land from them.
    pub playing: Vec<Playing>,
    recipe: Recipe,
}

/// What the game says of a rig.
#[derive(Clone, Default)]
struct Recipe {
    plays_clips: bool,
    clip_names: Arc<HashMap<AssetId<AnimationClip>, String>>,
    edit: Option<Arc<dyn Fn(&mut RigData) + Send + Sync>>,
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        let address = |recipe: &Self| recipe.edit.as_ref().map(|edit| Arc::as_ptr(edit).cast::<()>());
        self.plays_clips == other.plays_clips && self.clip_names == other.clip_names && address(self) == address(other)
    }
}

impl Footing {
    /// Footing that chooses and plays the clips itself. A humanoid borrows the built-in ones that it lacks, so it needs
    /// none of its own.
    pub fn animated() -> Self {
        Self { recipe: Recipe { plays_clips: true, ..Recipe::default() }, ..Self::default() }
    }

    /// The same footing, with names for clips, such as `&gltf.named_animations`. Bevy's clips have none of their own.
    /// Names tell a jump from a fall, and mark a walk that is hard to tell by its motion.
    #[must_use]
    pub fn with_clip_names<'a>(
        mut self,
        names: impl IntoIterator<Item = (impl AsRef<str>, &'a Handle<AnimationClip>)>,
    ) -> Self {
        let names = names.into_iter().map(|(name, clip)| (clip.id(), name.as_ref().to_owned()));
        Arc::make_mut(&mut self.recipe.clip_names).extend(names);
        self
    }

    /// The same footing, with a function that corrects the rig before it is analysed: its legs, facing, scale or roles.
    ///
    /// Joints have their entities' names. Clips are in the order of the graph's nodes, and there are none until all have
    /// loaded, when it is called again. Copies of a model share one analysis if their `Footing`s are clones.
    #[must_use]
    pub fn with_rig(mut self, edit: impl Fn(&mut RigData) + Send + Sync + 'static) -> Self {
        self.recipe.edit = Some(Arc::new(edit));
        self
    }
}

impl fmt::Debug for Footing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Footing").field("stages", &self.stages).field("playing", &self.playing).finish_non_exhaustive()
    }
}

/// What was found in a model. It is beside a [`Footing`] while that is at work.
#[derive(Component, Clone, Debug)]
pub struct FootingState {
    rig: Rig,
    joints: Vec<Entity>,
    clips: Vec<AnimationNodeIndex>,
    /// Metres for each of the rig's units.
    scale: f32,
}

impl FootingState {
    /// The rig, which has the legs and a warning for each guess.
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// The entity of each of the rig's joints.
    pub fn joints(&self) -> &[Entity] {
        &self.joints
    }

    /// The metres a second that a clip of the graph covers. A stride looks best at a speed of the character's over this.
    pub fn clip_speed(&self, node: AnimationNodeIndex) -> Option<f32> {
        Some(self.rig.clip_speed(self.clips.iter().position(|&clip| clip == node)?)? * self.scale)
    }
}

/// A message that a foot of a model with [`Footing`] has come down.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footstep {
    /// Whose.
    pub character: Entity,
    /// The leg's place among the rig's: left before right, front before hind.
    pub leg: usize,
    /// The ground under the middle of the sole.
    pub point: Vec3,
    /// The normal of that ground.
    pub normal: Vec3,
    /// The collider that it came down on.
    pub ground: Entity,
    /// The triangle there, among those of a `Mesh`.
    pub triangle: Option<u32>,
    /// How fast the body was going over its ground, in m/s.
    pub speed: f32,
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<Footing>().add_message::<Footstep>().init_resource::<models::Models>();
}

fn to_surefoot(transform: Transform) -> surefoot::footing::Transform {
    surefoot::footing::Transform::new(transform.translation, transform.rotation, transform.scale)
}

fn to_bevy(transform: surefoot::footing::Transform) -> Transform {
    Transform { translation: transform.translation, rotation: transform.rotation, scale: transform.scale }
}
