use std::f32::consts::FRAC_PI_2;

use bevy::ecs::entity_disabling::Disabled;

use crate::game::*;

#[test]
fn it_walks_at_its_speed_and_follows_new_settings() {
    let mut game = Game::new();
    let hero = game.hero(0.0, 0.0, 0.0);
    game.edit::<CharacterInput>(hero).movement = Movement::Stick { right: 0.0, forward: 1.0 };
    for speed in [3.0, 6.0] {
        game.edit::<Character>(hero).speed = speed;
        game.run(1.0);
        assert_near(game.state(hero).velocity, [0.0, 0.0, -speed], 1e-3);
    }
}

#[test]
fn it_is_drawn_evenly_at_any_frame_rate() {
    for rate in [30.0, 60.0, 144.0] {
        let mut game = Game::new();
        let hero = game.hero(0.0, 0.0, 0.0);
        game.walk(hero, Vec3::X * 4.0);
        game.run(1.0);
        for _ in 0..30 {
            let before = game.drawn(hero);
            game.frame(1.0 / rate);
            assert_near(game.drawn(hero) - before, [4.0 / rate, 0.0, 0.0], 1e-4);
        }
    }
}

#[test]
fn the_fixed_schedule_sees_the_last_step_and_update_sees_what_is_drawn() {
    #[derive(Resource, Default)]
    struct Seen(Vec3);
    let mut game = Game::new();
    let hero = game.hero(0.0, 0.0, 0.0);
    game.walk(hero, Vec3::X * 4.0);
    game.run(0.5);
    game.init_resource::<Seen>();
    game.add_systems(FixedUpdate, |hero: Single<(&Transform, &CharacterState)>| {
        assert_near(hero.0.translation, hero.1.position, 1e-5);
    });
    game.add_systems(Update, |hero: Single<&Transform, With<Character>>, mut seen: ResMut<Seen>| {
        seen.0 = hero.translation
    });
    for _ in 0..30 {
        game.frame(1.0 / 100.0);
        assert_eq!(game.world().resource::<Seen>().0, game.drawn(hero));
    }
}

#[test]
fn a_press_that_lasts_one_frame_without_a_step_is_one_jump() {
    let mut game = Game::new();
    let hero = game.hero(0.0, 0.0, 0.0);
    game.run(0.25);
    game.events();
    for pressed in [true, false] {
        game.edit::<CharacterInput>(hero).jump = pressed;
        game.frame(STEP / 4.0);
    }
    game.run(2.0);
    game.edit::<CharacterInput>(hero).jump = true;
    game.run(4.0);
    let events = game.events();
    assert_eq!(events.iter().filter(|&&kind| kind == CharacterEventKind::Jumped).count(), 2);
    assert_eq!(events.iter().filter(|kind| matches!(kind, CharacterEventKind::Landed { .. })).count(), 2);
}

#[test]
fn setting_its_transform_teleports_it_from_any_schedule() {
    fn teleport(mut hero: Single<&mut Transform, With<Character>>) {
        hero.translation = Vec3::new(20.0, 0.0, 5.0);
    }
    let schedules: [fn(&mut App) -> &mut App; 4] = [
        |app| app.add_systems(PreUpdate, teleport.run_if(run_once)),
        |app| app.add_systems(FixedUpdate, teleport.run_if(run_once)),
        |app| app.add_systems(Update, teleport.run_if(run_once)),
        |app| app.add_systems(PostUpdate, teleport.run_if(run_once).before(SurefootSystems::Prepare)),
    ];
    for add in schedules {
        let mut game = Game::new();
        let hero = game.hero(0.0, 30.0, 0.0);
        game.run(1.0);
        add(&mut game);
        for _ in 0..4 {
            game.frame(1.3 * STEP);
            assert_near(game.drawn(hero), [20.0, 0.0, 5.0], SKIN);
        }
    }
}

#[test]
fn it_faces_as_it_was_spawned_and_turning_it_does_not_stop_it() {
    let mut game = Game::new();
    let hero = game.spawn((Character::default(), Transform::default().looking_to(Dir3::X, Dir3::Y)));
    game.run(0.25);
    assert_near(*game.get::<Transform>(hero).forward(), Vec3::X, 1e-4);
    game.walk(hero, Vec3::X * 4.0);
    game.run(1.0);
    game.edit::<Transform>(hero).look_to(Dir3::Z, Dir3::Y);
    game.frame(0.0);
    assert_near(*game.get::<Transform>(hero).forward(), Vec3::Z, 1e-4);
    assert_near(game.state(hero).velocity, [4.0, 0.0, 0.0], 1e-3);
}

#[test]
fn a_parent_places_it_when_it_is_spawned_and_does_not_carry_it() {
    let mut game = Game::new();
    let turned = at(10.0, 0.0, 0.0).with_rotation(Quat::from_rotation_y(FRAC_PI_2));
    let parent = game.spawn(turned.with_scale(Vec3::new(2.0, 1.0, 3.0)));
    let hero = game.spawn((Character::default(), at(1.0, 0.0, 0.0).with_scale(Vec3::splat(0.5)), ChildOf(parent)));
    game.add_systems(Update, move |mut transforms: Query<&mut Transform>| {
        transforms.get_mut(parent).unwrap().translation.x += 0.1;
    });
    game.run(0.5);
    assert_near(game.state(hero).position, [10.0, 0.0, -2.0], SKIN);
    assert_near(game.drawn(hero), game.state(hero).position, 1e-4);
    assert_near(*game.get::<GlobalTransform>(hero).forward(), Vec3::NEG_X, 1e-4);
    assert_eq!(game.get::<Transform>(hero).scale, Vec3::splat(0.5));
}

#[test]
fn one_that_is_the_child_of_another_is_drawn_where_it_is() {
    let mut game = Game::new();
    let child = game.hero(0.0, 0.0, 5.0);
    let parent = game.hero(0.0, 0.0, 0.0);
    game.entity(child).insert(ChildOf(parent));
    game.walk(parent, Vec3::X * 4.0);
    game.run(1.0);
    assert_near(game.drawn(child), [0.0, 0.0, 5.0], SKIN);
}

#[test]
fn at_rest_nothing_is_marked_changed() {
    let mut game = Game::new();
    let hero = game.hero(0.0, 0.0, 0.0);
    game.spawn((Platform, Collider::default(), at(5.0, 0.0, 0.0)));
    game.spawn(OrbitCamera::new(hero));
    game.run(2.0);
    type Written = Or<(Changed<Transform>, Changed<CharacterState>, Changed<CharacterInput>, Changed<OrbitCamera>)>;
    game.add_systems(Last, |changed: Query<Entity, Written>, mut later: Local<bool>| {
        assert!(!std::mem::replace(&mut *later, true) || changed.is_empty());
    });
    (0..20).for_each(|_| game.frame(0.01));
}

#[test]
fn it_leaves_the_simulation_when_removed_disabled_or_despawned() {
    let mut game = Game::new();
    let hero = game.hero(3.0, 0.0, 0.0);
    let count = |game: &mut Game| {
        (0..8).for_each(|_| game.frame(STEP / 8.0));
        game.simulation().world().characters().count()
    };
    assert_eq!(count(&mut game), 1);
    game.entity(hero).remove::<Character>();
    assert_eq!(count(&mut game), 0);
    game.entity(hero).insert(Character::default());
    assert_eq!(count(&mut game), 1);
    game.entity(hero).remove::<Character>().insert(Character::default());
    assert_eq!(count(&mut game), 1);
    game.entity(hero).insert(Disabled);
    assert_eq!(count(&mut game), 0);
    game.entity(hero).remove::<Disabled>();
    assert_eq!(count(&mut game), 1);
    assert_near(game.state(hero).position, [3.0, 0.0, 0.0], SKIN);
    let twin = game.entity(hero).clone_and_spawn();
    assert_eq!(count(&mut game), 2);
    game.entity(hero).despawn();
    assert_eq!(count(&mut game), 1);
    assert!(game.simulation().character(twin).is_some());
}

#[test]
fn its_state_names_the_entities_that_it_touches() {
    let mut game = Game::empty();
    let floor = game.spawn((Collider::cuboid(20.0, 1.0, 20.0), at(0.0, -0.5, 0.0)));
    let wall = game.spawn((Collider::cuboid(1.0, 5.0, 5.0), at(2.5, 0.0, 0.0)));
    let hero = game.hero(0.0, 0.0, 0.0);
    game.walk(hero, Vec3::X * 4.0);
    game.run(1.0);
    let state = game.state(hero);
    assert_eq!((state.ground, state.mode), (Some(floor), MovementMode::Walk));
    let contact = state.contacts.iter().find(|contact| contact.entity == wall).unwrap();
    assert_near(contact.normal, Vec3::NEG_X, 1e-3);
}

#[test]
fn an_impulse_reaches_it_through_the_simulation() {
    let mut game = Game::new();
    let hero = game.hero(0.0, 0.0, 0.0);
    game.run(0.25);
    game.world_mut().resource_mut::<Simulation>().character_mut(hero).unwrap().add_velocity(Vec3::Y * 9.81).unwrap();
    game.run(1.0);
    assert_near(game.state(hero).position, [0.0, 9.81 / 2.0, 0.0], 0.1);
}

#[test]
fn the_frame_rate_changes_no_bit_of_the_result() {
    let hash = |frames_a_step: f32| {
        let mut game = Game::new();
        let hero = game.hero(0.0, 0.3, 0.0);
        let lift = game.spawn((Platform, Collider::cuboid(9.0, 0.6, 9.0)));
        game.spawn((Collider::sphere(1.0), Surface::default().with_sensor(true), ChildOf(hero)));
        game.walk(hero, Vec3::X * 2.0);
        game.frame(0.0);
        game.add_systems(FixedUpdate, move |mut all: Query<&mut Transform>| all.get_mut(lift).unwrap().rotate_y(0.01));
        (0..(64.0 * frames_a_step) as u32).for_each(|_| game.frame(STEP / frames_a_step));
        (game.state(hero).clone(), game.world().resource::<Time<Fixed>>().elapsed())
    };
    assert_eq!(hash(0.25), hash(1.0));
    assert_eq!(hash(4.0), hash(1.0));
}

#[test]
fn it_needs_no_plugin_but_time() {
    let mut app = App::new();
    app.add_plugins(bevy::time::TimePlugin);
    let mut game = Game::on(app);
    game.spawn((Collider::from(&Mesh::from(Cuboid::new(9.0, 2.0, 9.0))), at(0.0, -1.0, 0.0)));
    let hero = game.hero(0.0, 1.0, 0.0);
    game.run(1.0);
    assert_near(game.get::<Transform>(hero).translation, Vec3::ZERO, SKIN);
}
