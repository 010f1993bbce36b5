//! An app whose clock the test holds, and which keeps the plugin's messages.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel};
use bevy::ecs::system::RunSystemOnce;
use bevy::mesh::MeshPlugin;
pub use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
pub use bevy_surefoot::prelude::*;

/// Bevy's default.
pub const STEP: f32 = 1.0 / 64.0;
/// More than the gap that a character keeps round itself.
pub const SKIN: f32 = 0.025;

pub struct Game(pub App);

#[derive(Resource)]
struct Heard<T>(Vec<T>);

fn listen<T: Message + Clone>(app: &mut App) {
    app.insert_resource(Heard::<T>(Vec::new())).add_systems(
        Last,
        (|mut messages: MessageReader<T>, mut heard: ResMut<Heard<T>>| heard.0.extend(messages.read().cloned()))
            .after(SurefootSystems::Prepare),
    );
}

impl Game {
    pub fn empty() -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default(), MeshPlugin, AnimationPlugin));
        Self::on(app)
    }

    pub fn on(mut app: App) -> Self {
        app.add_plugins(SurefootPlugin::default());
        app.add_plugins((
            listen::<CharacterEvent>,
            listen::<SurefootError>,
            listen::<CollidersReady>,
            listen::<Footstep>,
        ));
        for label in [FixedPostUpdate.intern(), RunFixedMainLoop.intern()] {
            app.edit_schedule(label, |schedule| {
                schedule
                    .set_build_settings(ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() });
            });
        }
        app.finish();
        app.update();
        Self(app)
    }

    /// With a floor whose top is at 0.
    pub fn new() -> Self {
        let mut game = Self::empty();
        game.spawn((Collider::cuboid(200.0, 1.0, 200.0), at(0.0, -0.5, 0.0)));
        game
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn hero(&mut self, x: f32, y: f32, z: f32) -> Entity {
        self.spawn((Character::default(), at(x, y, z)))
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn get<T: Component>(&self, entity: Entity) -> &T {
        self.world().get(entity).unwrap()
    }

    pub fn edit<T: Component<Mutability = bevy::ecs::component::Mutable>>(&mut self, entity: Entity) -> Mut<'_, T> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn add<T: Asset>(&mut self, asset: impl Into<T>) -> Handle<T> {
        self.world_mut().resource_mut::<Assets<T>>().add(asset)
    }

    pub fn state(&self, hero: Entity) -> &CharacterState {
        self.get(hero)
    }

    pub fn drawn(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    pub fn simulation(&self) -> &Simulation {
        self.world().resource()
    }

    pub fn walk(&mut self, hero: Entity, velocity: Vec3) {
        self.edit::<CharacterInput>(hero).movement = Movement::Velocity(velocity);
    }

    pub fn frame(&mut self, seconds: f32) {
        self.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(seconds)));
        self.update();
    }

    /// A step in each frame.
    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / STEP).round() as u32).for_each(|_| self.frame(STEP));
    }

    pub fn heard<T: Message>(&mut self) -> Vec<T> {
        std::mem::take(&mut self.world_mut().resource_mut::<Heard<T>>().0)
    }

    pub fn events(&mut self) -> Vec<CharacterEventKind> {
        self.heard::<CharacterEvent>().into_iter().map(|event| event.kind).collect()
    }

    pub fn ask<T: 'static>(&mut self, question: impl Fn(&SpatialQuery) -> T + Send + Sync + 'static) -> T {
        self.world_mut().run_system_once(move |query: SpatialQuery| question(&query)).unwrap()
    }

    pub fn ray(&mut self, origin: Vec3, direction: Dir3) -> Option<SpatialHit> {
        self.ask(move |query| query.cast_ray(Ray3d::new(origin, direction), 1000.0, &default()).unwrap())
    }

    /// The height of the highest collider over a place, after a frame with no step.
    pub fn top(&mut self, x: f32, z: f32) -> Option<f32> {
        self.frame(0.0);
        self.ray(Vec3::new(x, 50.0, z), Dir3::NEG_Y).map(|hit| hit.point.y)
    }
}

/// No test may leave an error unread.
impl Drop for Game {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.heard::<SurefootError>(), []);
        }
    }
}

impl Deref for Game {
    type Target = App;

    fn deref(&self) -> &App {
        &self.0
    }
}

impl DerefMut for Game {
    fn deref_mut(&mut self) -> &mut App {
        &mut self.0
    }
}

pub fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_xyz(x, y, z)
}

#[track_caller]
pub fn assert_near(found: Vec3, wanted: impl Into<Vec3>, within: f32) {
    let wanted = wanted.into();
    assert!(found.distance(wanted) <= within, "{found} is not within {within} of {wanted}");
}

#[track_caller]
pub fn assert_height(found: Option<f32>, wanted: f32) {
    assert!(found.is_some_and(|found| (found - wanted).abs() < 1e-3), "{found:?} is not {wanted}");
}
