//! The plugin, and the order in which its systems run.

use bevy_app::prelude::*;
use bevy_app::{AnimationSystems, RunFixedMainLoopSystems};
use bevy_ecs::message::signal_message_update_system;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy_transform::TransformSystems;

use crate::{bodies, camera, changes, character, collider, events, field, footing, platform, report, simulation};

/// Simulates [`Character`](crate::Character)s among [`Collider`](crate::Collider)s, one step for each tick of
/// `Time<Fixed>`.
///
/// It needs Bevy's `TimePlugin`, which `DefaultPlugins` and `MinimalPlugins` both have.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SurefootPlugin {}

/// The plugin's systems, in the order in which they run in a frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SurefootSystems {
    /// Gives the simulation what the game has spawned, changed and moved. It runs in `FixedPostUpdate`, so after all
    /// of `FixedUpdate`. It also runs in `PostStartup`, in `PostUpdate` after Bevy's animation, and in `Last` if a mesh
    /// has changed, so that frames without a step keep up.
    Prepare,
    /// Makes one step, in `FixedPostUpdate`.
    Step,
    /// Writes [`CharacterState`](crate::CharacterState), `Transform` and messages, in `FixedPostUpdate`.
    Writeback,
    /// Places things between their last two steps. It runs in `RunFixedMainLoop`, so before `Update`, and again in
    /// `PostUpdate`.
    Interpolate,
    /// Puts feet on the ground, in `PostUpdate`. Pose a skeleton before this.
    Footing,
    /// Places each [`OrbitCamera`](crate::OrbitCamera), in `PostUpdate`, before transforms are propagated.
    Camera,
}

/// Brings the simulation up to date with the entities. As a schedule, it has one record of what it has seen, from
/// however many places it is run.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Mirror;

fn mirror(world: &mut World) {
    world.run_schedule(Mirror);
}

impl Plugin for SurefootPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((
            bodies::plugin,
            camera::plugin,
            changes::plugin,
            character::plugin,
            collider::plugin,
            events::plugin,
            field::plugin,
            footing::plugin,
            platform::plugin,
            report::plugin,
            simulation::plugin,
        ));
        add_mirror(app);
        add_step(app);
        add_frame(app);
    }
}

fn add_mirror(app: &mut App) {
    let mut schedule = Schedule::new(Mirror);
    schedule.set_executor(SingleThreadedExecutor::new()).add_systems(
        (
            simulation::mirror_gravity,
            bodies::note_teleports,
            collider::note_changed_meshes,
            changes::find_affected,
            platform::restart_tracks,
            field::mirror_fields,
            collider::mirror_colliders,
            character::mirror_characters,
            report::forget_despawned,
        )
            .chain(),
    );
    app.add_schedule(schedule)
        .add_systems(PostStartup, mirror.in_set(SurefootSystems::Prepare))
        .add_systems(PostUpdate, mirror.in_set(SurefootSystems::Prepare))
        // `Last` is after the frame's asset events, and before the renderer takes meshes' data away.
        .add_systems(Last, mirror.run_if(collider::meshes_have_changed).in_set(SurefootSystems::Prepare));
}

fn add_step(app: &mut App) {
    use SurefootSystems::{Prepare, Step, Writeback};
    app.configure_sets(FixedPostUpdate, (Prepare, Step, Writeback).chain())
        .add_systems(RunFixedMainLoop, platform::sample_frame.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop))
        .add_systems(FixedFirst, bodies::place_at_step.run_if(bodies::are_between_steps))
        .add_systems(
            FixedPostUpdate,
            (
                (platform::advance_tracks, mirror.ambiguous_with(signal_message_update_system)).chain().in_set(Prepare),
                simulation::step.in_set(Step),
                (character::write_states, events::write_events, bodies::place_at_step).chain().in_set(Writeback),
            ),
        );
}

fn add_frame(app: &mut App) {
    use SurefootSystems::{Camera, Footing, Interpolate, Prepare};
    app.configure_sets(RunFixedMainLoop, Interpolate.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop))
        .configure_sets(
            PostUpdate,
            (Prepare, Interpolate, Footing, Camera).chain().after(AnimationSystems).before(TransformSystems::Propagate),
        )
        .add_systems(First, footing::undo_poses)
        .add_systems(RunFixedMainLoop, bodies::place_between_steps.in_set(Interpolate))
        .add_systems(
            PostUpdate,
            (
                footing::find_skeletons.before(AnimationSystems).before(Prepare),
                (platform::show_tracks, bodies::place_between_steps).chain().in_set(Interpolate),
                (footing::attach_rigs, footing::pose_skeletons).chain().in_set(Footing),
                camera::place_cameras.in_set(Camera),
                platform::hide_tracks.after(Camera).after(TransformSystems::Propagate),
            ),
        );
}
