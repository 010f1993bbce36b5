//! The orbit camera.

use std::ops::{Deref, DerefMut};

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use surefoot::{CameraSettings, Pose};

use crate::hierarchy::{Hierarchy, local_to};
use crate::report::Reporter;
use crate::simulation::{Simulation, alpha};

/// Places an entity, each frame, as a third- or first-person view of a character that is never behind a wall.
///
/// It dereferences to [`surefoot::OrbitCamera`], which has `turn`, `zoom` and `configure`. Copy its `yaw()` into the
/// character's [`CharacterInput`](crate::CharacterInput), so that forward is away from the camera. It leaves the
/// camera's `Projection` alone.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(opaque, Component, Clone, Debug, Default)]
#[require(Transform)]
pub struct OrbitCamera {
    /// The character. While that entity is gone or disabled, the camera stays where it is.
    #[entities]
    pub target: Entity,
    orbit: surefoot::OrbitCamera,
}

impl OrbitCamera {
    /// A view from behind a character, with the default settings.
    pub fn new(target: Entity) -> Self {
        let orbit = surefoot::OrbitCamera::new(CameraSettings::default()).expect("the default settings are valid");
        Self { target, orbit }
    }
}

/// A camera with no target yet.
impl Default for OrbitCamera {
    fn default() -> Self {
        Self::new(Entity::PLACEHOLDER)
    }
}

impl Deref for OrbitCamera {
    type Target = surefoot::OrbitCamera;

    fn deref(&self) -> &Self::Target {
        &self.orbit
    }
}

impl DerefMut for OrbitCamera {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.orbit
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<OrbitCamera>();
}

pub(crate) fn place_cameras(
    (time, fixed): (Res<Time>, Res<Time<Fixed>>),
    simulation: Res<Simulation>,
    mut cameras: Query<(Entity, &mut OrbitCamera)>,
    mut transforms: Query<&mut Transform, Allow<Disabled>>,
    others: Query<(), Without<crate::Character>>,
    hierarchy: Hierarchy,
    mut reporter: Reporter,
) {
    for (entity, mut camera) in &mut cameras {
        let OrbitCamera { target, orbit } = camera.bypass_change_detection();
        let Some(id) = simulation.character_id(*target) else {
            let fault =
                others.contains(*target).then(|| format!("target must have a Character, and {target} has none"));
            reporter.check(entity, "OrbitCamera", fault.map_or(Ok(()), Err));
            continue;
        };
        reporter.check(
            entity,
            "OrbitCamera",
            simulation.world.update_camera(orbit, id, time.delta_secs(), alpha(&fixed)),
        );
        let parent = hierarchy.to_world(hierarchy.parent(entity), |entity| transforms.get(entity).ok().copied());
        if let Ok(mut transform) = transforms.get_mut(entity)
            && let Some(local) = local_to(parent, Pose::new(orbit.position(), orbit.rotation()), transform.scale)
        {
            transform.set_if_neq(local);
        }
    }
}
