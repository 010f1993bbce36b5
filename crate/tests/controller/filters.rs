//! Overlaps, and casts that find characters and sensors or leave things out.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{Character, Collider, Filter, Gravity, Input, Movement, Pose, Ray, Settings, Shape, Target, World};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::stage::*;

fn everything<'a>() -> Filter<'a> {
    with(Filter::default(), |filter| (filter.characters, filter.sensors) = (true, true))
}

fn at(position: impl Into<DVec3>) -> Pose {
    Pose::new(position, Quat::IDENTITY)
}

/// The six faces of a cube 4 m wide, as loose triangles.
fn room() -> Collider {
    let corners: Vec<_> = (0..8).map(|n| [0, 1, 2].map(|axis| if n >> axis & 1 == 0 { -2.0 } else { 2.0 })).collect();
    let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let indices: Vec<_> = faces.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    Collider::new(Shape::mesh(&corners, &indices).unwrap())
}

#[test]
fn a_cast_meets_each_thing_in_turn_as_the_filter_lets_it() {
    let mut world = World::default();
    let sensor = world.add_collider(with(block([2.0, 0.0, -1.0], [3.0, 3.0, 1.0]), |c| c.sensor = true)).unwrap();
    let ghost = with(instant(), |s| (s.collide_with_characters, s.layers) = (false, 2));
    let enemy = world.add_character([5.0, 0.0, 0.0], ghost).unwrap();
    let wall = world.add_collider(block([8.0, 0.0, -1.0], [9.0, 3.0, 1.0])).unwrap();
    world.add_character([12.0, 0.0, 0.0], instant()).unwrap();
    let [sensor, enemy, wall]: [Target; 3] = [sensor.into(), enemy.into(), wall.into()];
    let (ray, passed) = (Ray::new([0.0, 1.0, 0.0], Vec3::X, 100.0), [sensor, enemy]);
    for (filter, target, distance) in [
        (Filter::default(), wall, 8.0),
        (everything(), sensor, 2.0),
        (with(everything(), |f| f.sensors = false), enemy, 4.7),
        (with(everything(), |f| f.mask = 2), enemy, 4.7),
        (with(everything(), |f| (f.sensors, f.mask) = (false, 1)), wall, 8.0),
        (with(everything(), |f| f.exclude = &passed[..1]), enemy, 4.7),
        (with(everything(), |f| f.exclude = &passed), wall, 8.0),
    ] {
        let hit = world.cast_ray_filtered(&ray, &filter).unwrap().unwrap();
        assert_eq!((hit.target, hit.triangle), (target, None));
        near(
            hit.point.distance(DVec3::new(distance, 1.0, 0.0)) + f64::from(hit.normal.distance(Vec3::NEG_X)),
            0.0,
            1e-4,
        );
        for shape in [Shape::sphere(0.25), Shape::capsule(0.25, 1.0), Shape::cuboid([0.25; 3])] {
            let hit = world.cast_shape_filtered(&shape.unwrap(), Quat::IDENTITY, &ray, &filter).unwrap().unwrap();
            assert_eq!(hit.target, target);
            near(hit.distance, distance - 0.25, 5e-3);
        }
    }
    assert_eq!(world.cast_ray_filtered(&with(ray, |ray| ray.mask = 4), &everything()).unwrap(), None);
}

#[test]
fn a_ray_meets_a_capsule_as_it_is_turned_and_crouched_far_from_the_origin() {
    let (turn, far) = (Quat::from_rotation_z(FRAC_PI_2), DVec3::new(4e5, -2e5, 3e5));
    let mut world = World::new(Gravity::new(turn, 9.81)).unwrap();
    world.add_collider(Collider::new(Shape::cuboid([1.0, 9.0, 9.0]).unwrap()).at(far + DVec3::X)).unwrap();
    let id = world.add_character(far, Settings::default()).unwrap();
    for (crouch, height) in [(false, 1.8), (true, Settings::default().crouch_height)] {
        world.character_mut(id).unwrap().set_input(with(Input::default(), |input| input.crouch = crouch)).unwrap();
        (0..60).for_each(|_| world.step(DT).unwrap());
        let hit = world.cast_ray_filtered(&Ray::new(far - DVec3::X * 5.0, Vec3::X, 9.0), &everything()).unwrap();
        near(hit.unwrap().distance, 5.0 - f64::from(height) - SKIN, 1e-3);
    }
    let inside = world.cast_ray_filtered(&Ray::new(far - DVec3::X * 0.5, Vec3::Y, 9.0), &everything()).unwrap();
    assert_eq!(inside.map(|hit| (hit.target, hit.distance)), Some((id.into(), 0.0)));
}

#[test]
fn an_overlap_begins_where_geometry_says_for_every_pair_of_shapes() {
    // Each reaches to x = 1.
    let sheet = [[1.0, -5.0, -5.0], [1.0, 5.0, -5.0], [1.0, 0.0, 5.0]];
    let solids = [Shape::cuboid([1.0; 3]), Shape::sphere(1.0), Shape::capsule(1.0, 4.0), Shape::cylinder(1.0, 4.0)];
    let solids = solids.into_iter().chain([Shape::mesh(&sheet, &[[0, 1, 2]])]).map(|shape| Some(shape.unwrap()));
    let probes = [
        (Shape::sphere(0.5).unwrap(), Quat::IDENTITY, 0.5),
        (Shape::capsule(0.2, 3.0).unwrap(), Quat::from_rotation_z(FRAC_PI_2), 1.5),
        (Shape::cuboid([0.5; 3]).unwrap(), Quat::IDENTITY, 0.5),
        (Shape::cuboid([0.5; 3]).unwrap(), Quat::from_rotation_y(FRAC_PI_4), 0.5f64.sqrt()),
    ];
    for solid in solids.chain([None]) {
        let mut world = World::default();
        let target: Target = match solid {
            Some(shape) => world.add_collider(Collider::new(shape)).unwrap().into(),
            None => world.add_character([0.7, -0.9, 0.0], instant()).unwrap().into(),
        };
        for (shape, rotation, reach) in &probes {
            let found = |depth: f64| {
                world.overlap(shape, Pose::new([1.0 + reach - depth, 0.0, 0.0], *rotation), &everything()).unwrap()
            };
            assert_eq!([found(-0.01), found(0.0), found(0.005)], [vec![], vec![], vec![target]], "{shape:?}");
        }
    }
}

#[test]
fn an_overlap_finds_what_it_holds_and_what_holds_it_but_a_solid_mesh_is_hollow() {
    let mut world = World::default();
    let hero = world.add_character([0.0, -0.9, 0.0], instant()).unwrap();
    let walls = world.add_collider(room()).unwrap();
    let zone = world.add_collider(with(room(), |c| c.sensor = true)).unwrap();
    let rock = world.add_collider(block([-1.0; 3], [1.0; 3])).unwrap();
    let [hero, walls, zone, rock]: [Target; 4] = [hero.into(), walls.into(), zone.into(), rock.into()];
    for shape in [Shape::sphere, |half| Shape::cuboid([half; 3])] {
        let found = |size: f32, filter: Filter| world.overlap(&shape(size).unwrap(), at([0.0; 3]), &filter).unwrap();
        assert_eq!(found(0.1, everything()), [zone, rock, hero]);
        assert_eq!(found(9.0, everything()), [walls, zone, rock, hero]);
        assert_eq!(found(9.0, Filter::default()), [walls, rock]);
        assert_eq!(found(9.0, with(everything(), |f| f.mask = 2)), []);
        let passed = [hero, walls];
        assert_eq!(found(9.0, with(everything(), |f| f.exclude = &passed)), [zone, rock]);
    }
    let hit = world.cast_ray_filtered(&Ray::new([1.5, 0.0, 0.0], Vec3::X, 9.0), &everything()).unwrap().unwrap();
    assert_eq!((hit.target, hit.distance), (zone, 0.0));
}

#[test]
fn queries_agree_with_a_search_of_every_character_whatever_has_changed() {
    let (mut world, mut ids) = super::crowds::throng(60);
    let mut seed = 7u32;
    let mut random = move || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        f64::from(seed >> 8) / f64::from(1 << 24)
    };
    let (ball, saved, mut found) = (Shape::sphere(2.0).unwrap(), (world.snapshot(), ids.clone()), 0);
    for round in 0..600 {
        let place = DVec3::new(random() * 24.0 - 12.0, 1.0, random() * 24.0 - 12.0);
        let pick = (random() * ids.len() as f64) as usize;
        world.character_mut(ids[pick]).unwrap().set_input(Input::velocity(place.as_vec3() * 2.0)).unwrap();
        match round % 6 {
            0 if round % 150 == 0 => {
                world.restore(&saved.0).unwrap();
                ids.clone_from(&saved.1);
            }
            0 => world.step(0.1).unwrap(),
            1 => world.character_mut(ids[pick]).unwrap().teleport(place, Vec3::ZERO).unwrap(),
            2 => world.remove_character(ids.swap_remove(pick)).unwrap(),
            3 => ids.push(world.add_character(place, instant()).unwrap()),
            4 => world.step_character(ids[pick], 0.25).unwrap(),
            _ => world = if round % 60 == 5 { world.clone() } else { world },
        }
        let centre = world.character(ids[pick % ids.len()]).unwrap().position() + DVec3::new(1.0, 1.0, 0.5);
        let is_near = |character: &&Character| {
            let offset = (centre - character.position()).as_vec3();
            offset.distance(character.up() * offset.dot(character.up()).clamp(0.3, character.height() - 0.3)) < 2.299
        };
        let expected: Vec<Target> = world.characters().filter(is_near).map(|each| each.id().into()).collect();
        let mut targets = world.overlap(&ball, at(centre), &everything()).unwrap();
        targets.retain(|target| matches!(target, Target::Character(_)));
        assert_eq!(targets, expected, "in round {round}");
        found += expected.len();
    }
    assert!(found > 600);
}

#[test]
fn bad_queries_name_their_field() {
    let (world, ball) = (World::default(), Shape::sphere(1.0).unwrap());
    let refusals = [
        ("position", world.overlap(&ball, at([f64::NAN; 3]), &everything()).err()),
        ("rotation", world.overlap(&ball, Pose::new([0.0; 3], Quat::NAN), &everything()).err()),
        ("direction", world.cast_ray_filtered(&Ray::new([0.0; 3], Vec3::ZERO, 1.0), &everything()).err()),
    ];
    for (field, error) in refusals {
        assert!(error.unwrap().to_string().starts_with(field));
    }
}

#[test]
fn set_velocities_leaves_the_input_of_those_it_skips() {
    let mut world = World::default();
    let [player, gone] = [(); 2].map(|()| world.add_character([0.0; 3], instant()).unwrap());
    world.remove_character(gone).unwrap();
    let heir = world.add_character([5.0, 0.0, 0.0], instant()).unwrap();
    let stick = Input::stick(0.0, 1.0, 2.0);
    world.character_mut(player).unwrap().set_input(stick).unwrap();
    world.set_velocities_except(&[f32::NAN, 0.0, 0.0, 1.0, 0.0, 0.0], &[player, gone]).unwrap();
    assert_eq!(world.character(player).unwrap().input(), stick);
    assert_eq!(world.character(heir).unwrap().input().movement, Movement::Velocity(Vec3::X));
    assert!(world.set_velocities_except(&[0.0, 0.0, 0.0, f32::NAN, 0.0, 0.0], &[player]).is_err());
}
