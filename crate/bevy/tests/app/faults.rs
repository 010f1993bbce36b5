use bevy::mesh::Indices;

use crate::game::*;

impl Game {
    /// That there has been exactly one error.
    #[track_caller]
    pub fn assert_refused(&mut self, entity: impl Into<Option<Entity>>, component: &str, words: &str) {
        self.run(0.1);
        let errors = self.heard::<SurefootError>();
        let [error] = &errors[..] else { panic!("{errors:?}") };
        assert!(
            (error.entity, error.component) == (entity.into(), component) && error.reason.contains(words),
            "{error}"
        );
    }
}

#[test]
fn a_bad_character_is_reported_once_and_joins_when_it_is_mended() {
    let mut game = Game::new();
    let hero = game.hero(0.0, 1.0, 0.0);
    game.edit::<Character>(hero).radius = -1.0;
    game.assert_refused(hero, "Character", "radius");
    game.edit::<Character>(hero).radius = 0.3;
    game.run(1.0);
    assert!(game.state(hero).grounded);
}

#[test]
fn a_character_keeps_its_last_good_settings_input_and_place() {
    let mut game = Game::new();
    let hero = game.hero(0.0, 0.0, 0.0);
    game.walk(hero, Vec3::X);
    game.run(0.5);
    game.edit::<Character>(hero).height = f32::NAN;
    game.assert_refused(hero, "Character", "height");
    game.walk(hero, Vec3::NAN);
    game.assert_refused(hero, "CharacterInput", "velocity");
    game.edit::<Transform>(hero).translation.y = f32::NAN;
    game.assert_refused(hero, "Transform", "position");
    game.edit::<Transform>(hero).rotation = Quat::from_array([0.0; 4]);
    game.assert_refused(hero, "Transform", "rotation");
    assert_near(game.state(hero).velocity, Vec3::X, 1e-3);
    assert_near(game.drawn(hero), game.state(hero).position, 0.02);
}

#[test]
fn a_bad_collider_is_reported_and_the_one_before_stays() {
    let beyond = Mesh::from(Cuboid::default()).with_inserted_indices(Indices::U32(vec![0, 1, 99]));
    let faults = [
        (Collider::cuboid(1.0, -1.0, 1.0), "lengths"),
        (Collider::sphere(f32::NAN), "radius"),
        (Collider::capsule(1.0, -1.0), "length"),
        (Collider::cylinder(1.0, 0.0), "height"),
        (Collider::from(&beyond), "99"),
    ];
    let mut game = Game::empty();
    let cube = game.spawn(Collider::default());
    game.frame(0.0);
    for (collider, words) in faults {
        game.entity(cube).insert(collider);
        game.assert_refused(cube, "Collider", words);
        assert_height(game.top(0.0, 0.0), 0.5);
    }
    game.entity(cube).insert((Collider::default(), Surface::default().with_friction(-1.0)));
    game.assert_refused(cube, "Collider", "friction");
}

#[test]
fn a_platform_that_is_sent_nowhere_stays_and_can_go_on() {
    let mut game = Game::empty();
    let (platform, hero) = (game.spawn((Platform, Collider::cuboid(9.0, 1.0, 9.0))), game.hero(0.0, 0.5, 0.0));
    game.run(0.25);
    for (bad, words) in [(at(f32::NAN, 0.0, 0.0), "position"), (Transform::from_scale(Vec3::INFINITY), "scale")] {
        *game.edit(platform) = bad;
        game.assert_refused(platform, "Collider", words);
        *game.edit(platform) = Transform::IDENTITY;
        game.run(0.25);
        assert_near(game.drawn(hero), [0.0, 0.5, 0.0], SKIN);
        assert_eq!(game.drawn(platform), Vec3::ZERO);
    }
}

#[test]
fn components_in_the_wrong_place_are_reported() {
    let mut game = Game::new();
    let hero = game.spawn((Character::default(), Collider::capsule(0.3, 1.0)));
    game.assert_refused(hero, "Collider", "its own Character");
    assert_near(game.state(hero).position, Vec3::ZERO, SKIN);
    let prop = game.spawn((Prop::default(), at(9.0, 0.0, 0.0), children![Collider::default()]));
    game.assert_refused(prop, "Collider", "same entity");
    let camera = game.spawn(OrbitCamera::new(prop));
    game.assert_refused(camera, "OrbitCamera", "must have a Character");
    let parent = game.spawn(Transform::from_scale(Vec3::new(1.0, 2.0, 1.0)));
    let shape = Collider::from(Shape::cuboid(Vec3::ONE).unwrap());
    let sheared = game.spawn((shape, Transform::from_rotation(Quat::from_rotation_x(0.5)), ChildOf(parent)));
    game.assert_refused(sheared, "Collider", "sheared");
}

#[test]
#[cfg(not(feature = "dynamics"))]
fn a_prop_names_the_feature_that_it_needs() {
    let mut game = Game::empty();
    let prop = game.spawn((Prop::default(), Collider::default()));
    game.assert_refused(prop, "Collider", "`dynamics`");
}

#[test]
fn bad_gravity_and_bad_steps_are_reported() {
    let mut game = Game::empty();
    game.insert_resource(Gravity::new(Vec3::ZERO, 1.0));
    game.assert_refused(None, "Gravity", "direction");
    game.insert_resource(Gravity::new(Vec3::X, -1.0));
    game.assert_refused(None, "Gravity", "strength");
    assert_eq!(game.simulation().world().gravity(), default());
    let field = game.spawn(GravityField::new(FieldShape::Planet { radius: 0.0 }));
    game.assert_refused(field, "GravityField", "radius");
    game.insert_resource(Time::<Fixed>::from_seconds(0.5));
    game.run(1.0);
    game.assert_refused(None, "Time<Fixed>", "0.25");
}
