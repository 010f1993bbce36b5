use crate::game::*;

#[test]
fn a_filter_chooses_what_a_ray_finds() {
    let mut game = Game::empty();
    let sensor = game.spawn((Collider::default(), Surface::default().with_sensor(true), at(2.0, 1.0, 0.0)));
    let hero = game.hero(4.0, 0.0, 0.0);
    let near = game.spawn((Collider::default(), at(6.0, 1.0, 0.0)));
    let far = game.spawn((Collider::default(), Surface::default().with_layers(2), at(8.0, 1.0, 0.0)));
    game.frame(0.0);
    let all = SpatialFilter::default;
    let cases = [
        (all(), near),
        (all().with_sensors(), sensor),
        (all().with_characters(), hero),
        (all().with_mask(2), far),
        (all().with_characters().excluding([hero, near]), far),
    ];
    for (filter, wanted) in cases {
        let hit = game.ask(move |query| query.cast_ray(Ray3d::new(Vec3::Y, Dir3::X), 20.0, &filter));
        assert_eq!(hit.unwrap().unwrap().entity, wanted);
    }
}

#[test]
fn shapes_are_cast_and_overlapped() {
    let mut game = Game::empty();
    let (cube, hero) = (game.spawn((Collider::default(), at(5.0, 0.0, 0.0))), game.hero(6.0, 0.0, 0.0));
    game.frame(0.0);
    let ball = || Shape::sphere(1.0).unwrap();
    let ray = Ray3d::new(Vec3::ZERO, Dir3::X);
    let hit = game.ask(move |query| query.cast_shape(&ball(), Quat::IDENTITY, ray, 20.0, &default())).unwrap().unwrap();
    assert!(hit.entity == cube && (hit.distance - 3.5).abs() < 2e-3, "{hit:?}");
    assert_near(hit.normal, Vec3::NEG_X, 1e-3);
    let filter = SpatialFilter::default().with_characters();
    let inside = game.ask(move |query| query.overlap(&ball(), Vec3::X * 5.5, Quat::IDENTITY, &filter));
    assert_eq!(inside, Ok(vec![cube, hero]));
    assert!(game.ask(|query| query.cast_ray(Ray3d::new(Vec3::NAN, Dir3::X), 1.0, &default())).is_err());
}

#[test]
fn a_hit_names_the_triangle_of_the_mesh() {
    let mut game = Game::empty();
    let mesh = Plane3d::new(Vec3::Y, Vec2::splat(4.0)).mesh().subdivisions(3).build();
    game.spawn(Collider::from(&mesh));
    game.frame(0.0);
    for (index, triangle) in mesh.triangles().unwrap().enumerate() {
        assert_eq!(game.ray(triangle.centroid() + Vec3::Y, Dir3::NEG_Y).unwrap().triangle, Some(index as u32));
    }
}
