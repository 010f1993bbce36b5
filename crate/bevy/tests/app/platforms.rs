use bevy::animation::{AnimatedBy, AnimationTargetId, animated_field};

use crate::game::*;

const SPEED: f32 = 3.0;

#[derive(Component)]
struct Sliding;

fn slide(mut all: Query<&mut Transform, With<Sliding>>, time: Res<Time>) {
    all.iter_mut().for_each(|mut transform| transform.translation.x += SPEED * time.delta_secs());
}

fn deck() -> impl Bundle {
    (Platform, Collider::cuboid(6.0, 1.0, 6.0), at(0.0, -0.5, 0.0))
}

/// Plays frames of these lengths in turn. The rider must go at the platform's speed, and be drawn still upon it.
fn assert_smooth_ride(game: &mut Game, platform: Entity, hero: Entity, frames: &[f32]) {
    let frames = || frames.iter().cycle();
    frames().take(30).for_each(|&frame| game.frame(frame));
    let offset = game.drawn(hero) - game.drawn(platform);
    for &frame in frames().take(45) {
        let before = game.drawn(platform);
        game.frame(frame);
        assert_near(game.state(hero).velocity, [SPEED, 0.0, 0.0], 0.01);
        assert_near(game.drawn(platform) - before, [SPEED * frame, 0.0, 0.0], 1e-3);
        assert_near(game.drawn(hero) - game.drawn(platform), offset, 1e-4);
    }
}

const FRAME_RATES: [&[f32]; 4] = [&[1.0 / 30.0], &[1.0 / 60.0], &[1.0 / 144.0], &[0.004, 0.021, 0.011]];

fn ride(prepare: impl Fn(&mut Game) -> Entity) {
    for frames in FRAME_RATES {
        let mut game = Game::empty();
        let hero = game.hero(0.0, 0.0, 0.0);
        let platform = prepare(&mut game);
        assert_smooth_ride(&mut game, platform, hero, frames);
    }
}

#[test]
fn a_ride_is_smooth_on_a_platform_that_is_moved_in_fixed_update() {
    ride(|game| {
        game.add_systems(FixedUpdate, slide);
        game.spawn((deck(), Sliding))
    });
}

#[test]
fn a_ride_is_smooth_on_a_platform_that_is_moved_in_update() {
    ride(|game| {
        game.add_systems(Update, slide);
        game.spawn((deck(), Sliding))
    });
}

#[test]
fn a_ride_is_smooth_on_a_platform_whose_scaled_parent_is_moved() {
    ride(|game| {
        game.add_systems(Update, slide);
        let parent = game.spawn((Transform::from_scale(Vec3::new(2.0, 1.0, 3.0)), Sliding));
        game.spawn((deck(), ChildOf(parent)))
    });
}

#[test]
fn a_ride_is_smooth_on_an_animated_mesh_of_a_scene() {
    ride(|game| {
        let (target, mut clip) = (AnimationTargetId::from_name(&Name::new("deck")), AnimationClip::default());
        let path = AnimatableKeyframeCurve::new([(0.0, Vec3::ZERO), (10.0, Vec3::X * 10.0 * SPEED)]).unwrap();
        clip.add_curve_to_target(target, AnimatableCurve::new(animated_field!(Transform::translation), path));
        let (graph, node) = AnimationGraph::from_clip(game.add(clip));
        let (graph, mesh) = (game.add(graph), game.add(Cuboid::new(6.0, 1.0, 6.0)));
        let mut player = AnimationPlayer::default();
        player.play(node);
        let scene =
            game.spawn((Platform, MeshColliders::default(), at(0.0, -0.5, 0.0), player, AnimationGraphHandle(graph)));
        game.spawn((Mesh3d(mesh), target, AnimatedBy(scene), ChildOf(scene)))
    });
}

#[test]
fn a_rider_that_is_the_platforms_child_is_carried_once() {
    let mut game = Game::empty();
    game.add_systems(FixedUpdate, slide);
    let platform = game.spawn((deck(), Sliding));
    let hero = game.spawn((Character::default(), at(0.0, 0.5, 0.0), ChildOf(platform)));
    assert_smooth_ride(&mut game, platform, hero, &[0.01]);
}

#[test]
fn the_game_keeps_its_own_transform_and_the_platform_comes_to_rest_there() {
    let mut game = Game::empty();
    let (platform, hero) = (game.spawn(deck()), game.hero(0.0, 0.0, 0.0));
    game.run(0.25);
    for frame in 1..=50 {
        game.edit::<Transform>(platform).translation.x += 0.0625;
        game.frame(if frame == 20 { 0.2 } else { 0.01 });
        assert_eq!(game.get::<Transform>(platform).translation.x, 0.0625 * frame as f32);
    }
    game.run(0.5);
    assert_eq!(game.drawn(platform), Vec3::new(3.125, -0.5, 0.0));
    assert_near(game.drawn(hero), [3.125, 0.0, 0.0], SKIN);
}

#[test]
fn the_delay_from_a_long_frame_is_made_up() {
    let mut game = Game::empty();
    game.add_systems(Update, slide);
    let platform = game.spawn((deck(), Sliding));
    game.run(0.5);
    game.frame(0.2);
    game.run(8.0);
    let delay = (game.get::<Transform>(platform).translation.x - game.drawn(platform).x) / SPEED;
    assert!(delay < 4.0 * STEP, "{delay}");
}

#[test]
fn a_turning_platform_takes_its_rider_round() {
    let mut game = Game::empty();
    let (platform, hero) = (game.spawn(deck()), game.hero(2.0, 0.0, 0.0));
    game.run(0.25);
    for _ in 0..50 {
        game.edit::<Transform>(platform).rotate_y(std::f32::consts::PI / 100.0);
        game.frame(0.02);
    }
    game.run(0.25);
    assert_near(game.drawn(hero), [0.0, 0.0, -2.0], SKIN);
}

#[test]
fn a_platform_that_grows_as_it_goes_still_carries() {
    let mut game = Game::empty();
    let (platform, hero) = (game.spawn((deck(), Sliding)), game.hero(0.0, 0.0, 0.0));
    game.run(0.25);
    game.events();
    game.add_systems(FixedUpdate, (slide, |mut deck: Single<&mut Transform, With<Platform>>| deck.scale.z += 0.01));
    game.run(1.0);
    assert_near(game.state(hero).position, [SPEED, 0.0, 0.0], SKIN);
    assert_eq!((game.state(hero).ground, game.events()), (Some(platform), vec![]));
}

#[test]
fn a_teleport_carries_nobody() {
    let ways: [fn(&mut EntityWorldMut); 2] = [
        |deck| _ = deck.insert((Platform, at(1.0, -0.5, 0.0))),
        |deck| _ = deck.remove::<Platform>().insert(at(1.0, -0.5, 0.0)),
    ];
    for teleport in ways {
        let mut game = Game::empty();
        let (platform, hero) = (game.spawn(deck()), game.hero(0.0, 0.0, 0.0));
        game.run(0.25);
        teleport(&mut game.entity(platform));
        for _ in 0..8 {
            game.frame(STEP);
            assert_near(game.drawn(platform), [1.0, -0.5, 0.0], 0.0);
            assert_near(game.drawn(hero), Vec3::ZERO, SKIN);
        }
    }
}

#[test]
fn one_that_is_moved_while_time_is_paused_goes_there_at_once() {
    let mut game = Game::empty();
    let platform = game.spawn(deck());
    game.run(0.25);
    game.world_mut().resource_mut::<Time<Virtual>>().pause();
    game.run(0.1);
    game.edit::<Transform>(platform).translation.y = 4.5;
    game.run(0.1);
    assert_height(game.top(0.0, 0.0), 5.0);
    assert_eq!(game.drawn(platform).y, 4.5);
}

#[test]
fn a_parent_is_drawn_where_the_game_has_it_once_its_platform_has_gone() {
    let mut game = Game::empty();
    game.add_systems(Update, slide);
    let parent = game.spawn((Transform::IDENTITY, Sliding));
    let platform = game.spawn((deck(), ChildOf(parent)));
    game.run(0.25);
    game.entity(parent).remove::<Sliding>();
    game.entity(platform).despawn();
    game.run(2.0 * STEP);
    assert_eq!(game.drawn(parent), game.get::<Transform>(parent).translation);
}
