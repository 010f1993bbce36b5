use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{Collider, EventKind, Ray, Shape, World};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::stage::*;

#[test]
fn rays_and_shapes_stop_where_geometry_says() {
    let unit = Shape::cuboid([1.0; 3]).unwrap();
    let targets = [
        Collider::new(unit.clone()),
        with(Collider::new(Shape::cuboid([0.25; 3]).unwrap()), |c| c.scale = Vec3::splat(4.0)),
        with(Collider::new(unit), |c| c.scale = Vec3::new(-3.0, 1.0, 2.0)),
        Collider::new(Shape::sphere(1.0).unwrap()),
        Collider::new(Shape::capsule(0.5, 2.0).unwrap()),
        Collider::new(Shape::cylinder(2.0, 2.0).unwrap()),
        terrain(8, 1.0, |_, _| 1.0),
    ];
    let far = DVec3::new(4e5, 0.0, -3e5);
    for target in targets {
        let mut world = World::default();
        let id = world.add_collider(target.at(far)).unwrap();
        let ray = Ray::new(far + DVec3::Y * 5.0, [0.0, -2.0, 0.0], f32::INFINITY);
        let hit = world.cast_ray(&ray).unwrap().unwrap();
        assert_eq!(hit.collider, id);
        near(hit.point.distance(far + DVec3::Y) + f64::from(hit.normal.distance(Vec3::Y)), 0.0, 1e-4);
        for (shape, depth) in
            [(Shape::sphere(0.5), 0.5), (Shape::capsule(0.2, 2.0), 1.0), (Shape::cuboid([0.3; 3]), 0.3)]
        {
            near(world.cast_shape(&shape.unwrap(), Quat::IDENTITY, &ray).unwrap().unwrap().distance, 4.0 - depth, 5e-3);
        }
        assert_eq!(world.cast_ray(&with(ray, |ray| ray.mask = 2)).unwrap(), None);
        assert_eq!(world.cast_ray(&with(ray, |ray| ray.max_distance = 3.9)).unwrap(), None);
    }
}

#[test]
fn a_box_that_rests_on_a_floor_is_stopped_only_when_it_is_cast_into_the_floor() {
    let mut world = World::default();
    world.add_collider(floor()).unwrap();
    world.add_collider(block([3.0, 0.0, -2.0], [4.0, 2.0, 2.0])).unwrap();
    let cube = Shape::cuboid([0.5; 3]).unwrap();
    let cast = |way: [f32; 3]| world.cast_shape(&cube, Quat::IDENTITY, &Ray::new([0.0, 0.5, 0.0], way, 5.0)).unwrap();
    for way in [[0.0, -1.0, 0.0], [1.0, -0.2, 0.0]] {
        let hit = cast(way).unwrap();
        assert!(hit.distance < 1e-3 && hit.normal.y > 0.99, "{hit:?}");
    }
    assert_eq!([cast([0.0, 1.0, 0.0]), cast([-1.0, 0.0, 0.0]), cast([-1.0, 0.1, 0.3])], [None; 3]);
    near(cast([1.0, 0.0, 0.0]).unwrap().distance, 2.5, 1e-3);
}

#[test]
fn a_cast_that_starts_in_overlap_hits_at_once_whichever_way_it_goes() {
    let shapes = [Shape::sphere(0.5), Shape::capsule(0.3, 1.0), Shape::cuboid([0.5; 3])].map(Result::unwrap);
    for target in
        [floor(), terrain(8, 1.0, |_, _| 0.0), Collider::new(Shape::sphere(2.0).unwrap()).at([0.0, -2.0, 0.0])]
    {
        let mut world = World::default();
        let id = world.add_collider(target).unwrap();
        for (shape, way) in shapes.iter().flat_map(|shape| [Vec3::Y, Vec3::X, Vec3::NEG_Y].map(|way| (shape, way))) {
            let hit = world.cast_shape(shape, Quat::IDENTITY, &Ray::new([0.0, 0.3, 0.0], way, 5.0)).unwrap();
            assert_eq!(hit.map(|hit| (hit.collider, hit.distance)), Some((id, 0.0)));
        }
    }
    let mut world = World::default();
    world.add_collider(floor()).unwrap();
    assert_eq!(world.cast_ray(&Ray::new([0.0, -0.2, 0.0], Vec3::Y, 5.0)).unwrap().map(|hit| hit.distance), Some(0.0));
}

#[test]
fn a_mask_lets_a_character_through_a_layer() {
    let wall = with(block([1.0, 0.0, -5.0], [2.0, 3.0, 5.0]), |c| c.layers = 4);
    let mut stage = Stage::settled([floor(), wall], [0.0; 3], with(instant(), |s| s.mask = 3));
    near(stage.go([4.0, 0.0, 0.0]).run(1.0).x, 4.0, 1e-3);
}

#[test]
fn a_sensor_reports_entering_and_leaving_and_blocks_nothing() {
    let mut stage = Stage::settled([floor()], [0.0; 3], instant());
    let sensor =
        stage.world.add_collider(with(block([1.0, -2.0, -5.0], [5.0, 5.0, 5.0]), |c| c.sensor = true)).unwrap();
    near(stage.go([3.0, 0.0, 0.0]).run(1.0).x, 3.0, 1e-3);
    assert!(matches!(stage.events()[..], [EventKind::EnteredSensor { sensor: entered, .. }] if entered == sensor));
    stage.run(1.0);
    assert!(matches!(stage.events()[..], [EventKind::LeftSensor { sensor: left, .. }] if left == sensor));
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn a_world_can_be_shared_between_threads() {
    let world = World::default();
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| world.hash()).join().unwrap()), world.hash());
    assert_eq!(std::thread::spawn(move || world.slots()).join().unwrap(), 0);
}
