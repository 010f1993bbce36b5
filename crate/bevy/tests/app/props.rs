use crate::game::*;

#[test]
fn a_prop_falls_is_pushed_and_is_teleported() {
    let mut game = Game::new();
    let parent = game.spawn(at(1.0, 0.0, 0.0).with_scale(Vec3::splat(2.0)));
    let cube = game.spawn((Prop::new(10.0), Collider::cuboid(0.5, 0.5, 0.5), at(0.5, 1.0, 0.0), ChildOf(parent)));
    game.run(1.5);
    assert_near(game.drawn(cube), [2.0, 0.5, 0.0], SKIN);
    let hero = game.hero(0.0, 0.0, 0.0);
    game.walk(hero, Vec3::X * 2.0);
    game.run(1.5);
    assert!(game.drawn(cube).x > 3.0, "{}", game.drawn(cube));
    game.entity(hero).despawn();
    game.run(1.0);
    *game.edit(cube) = at(0.0, 0.25, 5.0);
    game.run(0.5);
    assert_near(game.drawn(cube), [1.0, 0.5, 10.0], SKIN);
}

#[test]
fn one_that_is_no_longer_a_prop_stays_where_it_is() {
    let mut game = Game::empty();
    let cube = game.spawn((Prop::new(1.0), Collider::default()));
    game.run(0.5);
    let place = game.drawn(cube);
    game.entity(cube).remove::<Prop>();
    game.frame(0.0);
    game.run(0.5);
    assert!(place.y < -1.0 && game.drawn(cube) == place);
    assert_height(game.top(0.0, 0.0), place.y + 0.5);
}
