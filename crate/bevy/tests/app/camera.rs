use crate::game::*;

fn level_camera(hero: Entity) -> OrbitCamera {
    let mut camera = OrbitCamera::new(hero);
    camera.set_angles(0.0, 0.0).unwrap();
    camera
}

#[test]
fn it_follows_in_the_same_frame_whatever_its_parent_is() {
    let mut game = Game::new();
    let hero = game.hero(0.0, 0.0, 0.0);
    let cameras = [game.spawn(level_camera(hero)), game.spawn((level_camera(hero), ChildOf(hero)))];
    let settings = CameraSettings::default();
    let behind = Vec3::new(0.0, settings.pivot_height * Settings::default().height, settings.distance);
    game.walk(hero, Vec3::X * 4.0);
    for _ in 0..60 {
        game.frame(0.01);
        for camera in cameras {
            assert_near(game.drawn(camera) - game.drawn(hero), behind, 1e-3);
            assert_near(*game.get::<GlobalTransform>(camera).forward(), Vec3::NEG_Z, 1e-4);
        }
    }
}

#[test]
fn it_stays_in_front_of_a_wall_and_where_it_is_when_its_character_goes() {
    let mut game = Game::new();
    game.spawn((Collider::cuboid(20.0, 20.0, 1.0), at(0.0, 0.0, 3.5)));
    let hero = game.hero(0.0, 0.0, 0.0);
    let camera = game.spawn(level_camera(hero));
    game.run(0.5);
    let place = game.drawn(camera);
    assert!((2.5..3.0).contains(&place.z), "{place}");
    game.entity(hero).despawn();
    game.run(0.1);
    assert_eq!(game.drawn(camera), place);
}
