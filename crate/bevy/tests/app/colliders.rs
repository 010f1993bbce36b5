use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use bevy::ecs::entity_disabling::Disabled;

use crate::game::*;

#[test]
fn shapes_have_the_sizes_of_bevys() {
    let field = Shape::heightfield(&[0.7; 4], 2, 2, [1.0, 1.0]).unwrap();
    let shapes = [
        (Collider::cuboid(1.0, 3.0, 1.0), 1.5),
        (Collider::sphere(2.0), 2.0),
        (Collider::capsule(0.5, 2.0), 1.5),
        (Collider::cylinder(0.5, 2.0), 1.0),
        (Collider::from(field), 0.7),
    ];
    let mut game = Game::empty();
    let entity = game.spawn(());
    for (collider, top) in shapes {
        game.entity(entity).insert(collider);
        assert_height(game.top(0.0, 0.0), top);
    }
}

#[test]
fn a_collider_follows_every_ancestor() {
    let mut game = Game::empty();
    let root = game.spawn(at(0.0, 1.0, 0.0));
    let middle = game.spawn((at(2.0, 0.0, 0.0), ChildOf(root)));
    let cube = game.spawn((Collider::default(), ChildOf(middle)));
    assert_height(game.top(2.0, 0.0), 1.5);
    game.edit::<Transform>(root).rotate_y(FRAC_PI_2);
    assert_eq!(game.top(2.0, 0.0), None);
    assert_height(game.top(0.0, -2.0), 1.5);
    game.edit::<Transform>(root).scale = Vec3::new(3.0, 4.0, 1.0);
    assert_height(game.top(0.0, -7.4), 3.0);
    let other = game.spawn(at(0.0, 10.0, 0.0));
    game.entity(middle).insert(ChildOf(other));
    assert_height(game.top(2.0, 0.0), 10.5);
    game.edit::<Transform>(other).translation.y = 20.0;
    assert_height(game.top(2.0, 0.0), 20.5);
    game.entity(cube).remove::<ChildOf>();
    assert_height(game.top(0.0, 0.0), 0.5);
}

/// The oracle is Bevy's own `GlobalTransform`: a ray along a shape's axis must end where that puts its end.
#[test]
fn every_shape_is_where_bevy_draws_it_under_shear_and_mirrors() {
    let mut game = Game::empty();
    let cube = game.add::<Mesh>(Cuboid::from_length(2.0));
    let shapes = [
        Collider::cuboid(2.0, 2.0, 2.0),
        Collider::sphere(1.0),
        Collider::cylinder(1.0, 2.0),
        Collider::mesh(cube.clone()),
        Collider::convex_hull(cube),
    ];
    let parent = game.spawn(at(1.0, 2.0, 3.0).with_rotation(Quat::from_rotation_x(0.4)));
    let child = game.spawn((Transform::IDENTITY, ChildOf(parent)));
    for shape in shapes {
        for scale in [[2.0, 2.0, 2.0], [-2.0, 2.0, 2.0], [3.0, 1.0, 0.5], [1.0, -2.0, 3.0]] {
            for turn in [Quat::IDENTITY, Quat::from_euler(EulerRot::XYZ, 0.3, FRAC_PI_4, 0.5)] {
                game.edit::<Transform>(parent).scale = scale.into();
                game.entity(child).insert((shape.clone(), at(1.0, 0.0, 1.0).with_rotation(turn)));
                game.frame(0.0);
                let drawn = *game.get::<GlobalTransform>(child);
                for axis in [Vec3::X, Vec3::NEG_Y, Vec3::Z] {
                    let (end, outside) = (drawn.transform_point(axis), drawn.transform_point(axis * 3.0));
                    assert_near(game.ray(outside, Dir3::new(end - outside).unwrap()).unwrap().point, end, 0.015);
                }
            }
        }
    }
}

#[test]
fn a_scale_that_changes_is_noticed_by_one_who_stands_on_it() {
    let mut game = Game::empty();
    let floor = game.spawn(Collider::cuboid(9.0, 2.0, 9.0));
    let hero = game.hero(0.0, 1.0, 0.0);
    for scale in [Vec3::ONE, Vec3::splat(0.5), Vec3::new(1.0, 0.7, 1.0)] {
        game.edit::<Transform>(floor).scale = scale;
        game.run(0.5);
        assert_near(game.state(hero).position, [0.0, scale.y, 0.0], SKIN);
    }
}

#[test]
fn a_collider_goes_when_removed_disabled_shrunk_to_nothing_or_despawned() {
    let mut game = Game::empty();
    let parent = game.spawn(Transform::IDENTITY);
    let cube = game.spawn((Collider::default(), ChildOf(parent)));
    let ways: [[fn(&mut EntityWorldMut); 2]; 3] = [
        [|cube| _ = cube.remove::<Collider>(), |cube| _ = cube.insert(Collider::default())],
        [|cube| _ = cube.insert(Disabled), |cube| _ = cube.remove::<Disabled>()],
        [|cube| _ = cube.insert(Transform::from_scale(Vec3::ZERO)), |cube| _ = cube.insert(Transform::IDENTITY)],
    ];
    for [go, come] in ways {
        assert_height(game.top(0.0, 0.0), 0.5);
        go(&mut game.entity(cube));
        assert_eq!(game.top(0.0, 0.0), None);
        come(&mut game.entity(cube));
        assert_height(game.top(0.0, 0.0), 0.5);
        go(&mut game.entity(cube));
        come(&mut game.entity(cube));
    }
    assert_height(game.top(0.0, 0.0), 0.5);
    game.entity(parent).despawn();
    assert_eq!(game.ray(Vec3::Y * 5.0, Dir3::NEG_Y), None);
}

#[test]
fn the_nearest_surface_above_applies_and_is_followed() {
    let mut game = Game::empty();
    let root = game.spawn((Transform::IDENTITY, Surface::default().with_conveyor(Vec3::X * 2.0)));
    let floor = game.spawn((Collider::cuboid(50.0, 1.0, 50.0), at(0.0, -0.5, 0.0), ChildOf(root)));
    let hero = game.hero(0.0, 0.0, 0.0);
    let drift = |game: &mut Game| {
        game.run(0.5);
        game.state(hero).velocity
    };
    assert_near(drift(&mut game), [2.0, 0.0, 0.0], 1e-3);
    game.entity(floor).insert(Surface::default().with_conveyor(Vec3::new(1.0, 0.0, 1.0)));
    assert_near(drift(&mut game), [1.0, 0.0, 1.0], 1e-3);
    game.edit::<Transform>(floor).scale.x = -1.0;
    assert_near(drift(&mut game), [-1.0, 0.0, 1.0], 1e-3);
    game.entity(floor).remove::<Surface>();
    game.entity(root).remove::<Surface>();
    assert_near(drift(&mut game), Vec3::ZERO, 1e-3);
}

#[test]
fn every_option_of_a_surface_reaches_the_simulation() {
    let surface = Surface::default().with_layers(6).with_friction(0.3).with_walkable(false).with_climbable(true);
    let surface = surface.with_water(true).with_one_way(true).with_align(true).with_conveyor(Vec3::ONE);
    let mut game = Game::empty();
    let (early, late) = (game.spawn((Collider::default(), surface)), game.spawn(Collider::default()));
    game.frame(0.0);
    game.entity(late).insert(surface);
    game.frame(0.0);
    for entity in [early, late] {
        let options =
            game.simulation().world().collider_options(game.simulation().collider_id(entity).unwrap()).unwrap();
        assert_eq!((options.layers, options.friction, options.conveyor), (6, 0.3, Vec3::ONE));
        assert!(!options.walkable && options.climbable && options.water && options.one_way && options.align);
    }
}

fn sensor_events(game: &mut Game) -> Vec<(&'static str, Entity)> {
    let name = |kind| match kind {
        CharacterEventKind::EnteredSensor { sensor, .. } => Some(("entered", sensor)),
        CharacterEventKind::LeftSensor { sensor, .. } => Some(("left", sensor)),
        _ => None,
    };
    game.run(0.1);
    game.events().into_iter().filter_map(name).collect()
}

#[test]
fn a_sensor_is_entered_once_however_it_grows_and_left_when_it_is_despawned() {
    let mut game = Game::new();
    game.hero(0.0, 0.0, 0.0);
    let sensor = game.spawn((Collider::sphere(1.0), Surface::default().with_sensor(true)));
    assert_eq!(sensor_events(&mut game), [("entered", sensor)]);
    game.edit::<Transform>(sensor).scale *= 2.0;
    assert_eq!(sensor_events(&mut game), []);
    game.entity(sensor).despawn();
    (0..5).for_each(|_| game.frame(0.001));
    assert_eq!(sensor_events(&mut game), [("left", sensor)]);
}

#[test]
fn a_sensor_under_a_character_goes_with_it_and_is_not_swept_through_a_teleport() {
    let mut game = Game::new();
    let (hero, _) = (game.hero(0.0, 0.0, 0.0), game.hero(10.0, 0.0, 0.0));
    let sword =
        game.spawn((Collider::sphere(0.5), Surface::default().with_sensor(true), at(0.0, 1.0, -2.0), ChildOf(hero)));
    game.edit::<Transform>(hero).translation.z = 2.0;
    assert_eq!(sensor_events(&mut game), []);
    game.edit::<Transform>(hero).translation.x = 20.0;
    assert_eq!(sensor_events(&mut game), []);
    game.edit::<CharacterInput>(hero).face = Some(Vec3::NEG_Z);
    game.walk(hero, Vec3::X * -8.0);
    game.run(3.0);
    assert_eq!(sensor_events(&mut game), [("entered", sword), ("left", sword)]);
}
