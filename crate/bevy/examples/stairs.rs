//! Without a window, a character climbs stairs made from a `Mesh`, rides a platform, and falls to the ceiling.

use bevy::{mesh::MeshPlugin, prelude::*, time::TimeUpdateStrategy};
use bevy_surefoot::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default(), MeshPlugin, SurefootPlugin::default()))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1)) // as fast as it can
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, (ride, finish))
        .run()
}

fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>) -> Result {
    let mut stairs = Cuboid::new(4.0, 0.2, 4.0).mesh().build().translated_by(Vec3::Y * -0.1);
    for step in 1..=8 {
        let centre = Vec3::new(0.0, 0.2 * step as f32 - 0.1, -1.8 - 0.4 * step as f32);
        stairs.merge(&Cuboid::new(4.0, 0.2, 0.4).mesh().build().translated_by(centre))?;
    }
    commands.spawn((Mesh3d(meshes.add(stairs)), MeshColliders::default()));
    commands.spawn((Platform, Collider::cuboid(4.0, 0.2, 4.0), Transform::from_xyz(0.0, 1.5, -7.2)));
    commands.spawn((Name::new("ceiling"), Collider::cuboid(40.0, 1.0, 40.0), Transform::from_xyz(0.0, 8.5, 0.0)));
    commands.spawn(Character::default());
    Ok(())
}

/// Walks on to the platform, which then goes 5 m sideways. There gravity flips.
fn ride(
    mut hero: Single<(&mut CharacterInput, &CharacterState)>,
    mut platform: Single<&mut Transform, With<Platform>>,
    mut gravity: ResMut<Gravity>,
    time: Res<Time>,
) {
    let aboard = hero.1.position.z < -6.0;
    hero.0.movement = Movement::Stick { right: 0.0, forward: if aboard { 0.0 } else { 1.0 } };
    if platform.translation.x == 5.0 {
        gravity.direction = Vec3::Y;
    } else if aboard {
        platform.translation.x = (platform.translation.x + 2.0 * time.delta_secs()).min(5.0);
    }
}

fn finish(hero: Single<&CharacterState>, names: Query<&Name>, time: Res<Time>, mut exit: MessageWriter<AppExit>) {
    if time.elapsed_secs() >= 8.0 {
        let ground = hero.ground.and_then(|ground| names.get(ground).ok()).map(Name::as_str);
        println!("standing on {ground:?} at {:.2}, with up {:.2}", hero.position, hero.up);
        assert!(ground == Some("ceiling") && (hero.position.x - 5.0).abs() < 0.01 && hero.up.y < -0.999);
        exit.write(AppExit::Success);
    }
}
