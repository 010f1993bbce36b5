use crate::game::*;

#[test]
fn a_flip_puts_it_on_the_ceiling_with_its_heading_kept() {
    let mut game = Game::new();
    let ceiling = game.spawn((Collider::cuboid(50.0, 1.0, 50.0), at(0.0, 5.5, 0.0)));
    let hero = game.hero(0.0, 0.0, 0.0);
    game.edit::<CharacterInput>(hero).movement = Movement::Stick { right: 0.0, forward: 1.0 };
    game.edit::<CharacterInput>(hero).yaw = -std::f32::consts::FRAC_PI_2;
    game.run(0.5);
    game.world_mut().resource_mut::<Gravity>().direction = Vec3::Y;
    game.run(3.0);
    assert_eq!(game.state(hero).ground, Some(ceiling));
    assert_near(game.state(hero).velocity.normalize(), Vec3::X, 1e-3);
    assert_near(*game.get::<Transform>(hero).up(), Vec3::NEG_Y, 1e-3);
}

#[test]
fn its_strength_sets_the_fall() {
    let mut game = Game::empty();
    game.insert_resource(Gravity::new(Vec3::NEG_Y, 2.0));
    let hero = game.hero(0.0, 0.0, 0.0);
    game.run(1.0);
    assert_near(game.state(hero).velocity, [0.0, -2.0, 0.0], 1e-3);
}

#[test]
fn one_who_is_spawned_with_a_planet_stands_on_it_from_the_first_step() {
    let mut game = Game::empty();
    let hero = game.hero(5.0, 0.0, 0.0);
    game.spawn((Collider::sphere(5.0), GravityField::new(FieldShape::Planet { radius: 20.0 })));
    game.run(STEP);
    assert_near(game.state(hero).up, Vec3::X, 0.05);
    game.run(0.5);
    assert_near(game.state(hero).position, [5.0, 0.0, 0.0], SKIN);
}

#[test]
fn a_field_follows_its_parent_its_changes_and_its_removal() {
    let mut game = Game::empty();
    game.insert_resource(Gravity::new(Vec3::NEG_Y, 0.0));
    let hero = game.hero(10.0, 0.0, 0.0);
    let parent = game.spawn(Transform::IDENTITY);
    let zone = GravityField::new(FieldShape::Zone { half_extents: Vec3::splat(4.0), direction: Vec3::Z });
    let field = game.spawn((zone.with_strength(0.5), ChildOf(parent)));
    let pull = |game: &mut Game| {
        game.run(2.0 * STEP);
        let gravity = game.simulation().character(hero).unwrap().gravity();
        gravity.down() * gravity.strength
    };
    assert_near(pull(&mut game), Vec3::ZERO, 1e-4);
    game.edit::<Transform>(parent).scale = Vec3::new(3.0, 1.0, -1.0);
    assert_near(pull(&mut game), [0.0, 0.0, -0.5], 1e-4);
    *game.edit(parent) = at(10.0, 0.0, 0.0).with_rotation(Quat::from_rotation_y(std::f32::consts::FRAC_PI_2));
    assert_near(pull(&mut game), [0.5, 0.0, 0.0], 1e-4);
    game.edit::<GravityField>(field).strength = Some(0.25);
    assert_near(pull(&mut game), [0.25, 0.0, 0.0], 1e-4);
    let over = game.spawn((zone.with_strength(0.1).with_priority(1), at(12.0, 0.0, 0.0)));
    assert_near(pull(&mut game), [0.0, 0.0, 0.1], 1e-4);
    game.entity(over).despawn();
    game.edit::<Transform>(parent).translation.x = 30.0;
    assert_near(pull(&mut game), Vec3::ZERO, 1e-4);
}
