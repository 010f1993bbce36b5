use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{Collider, ColliderId, Field, FieldShape, Mover, Pose, Shape, World};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::rig::{DT, Rig, block, resting, slope, turns, within};

const MOVERS: [Mover; 3] = [Mover::Sweep, Mover::Separation, Mover::RigidBody];

fn weighing(mass: f32, mut collider: Collider) -> Collider {
    collider.mass = Some(mass);
    collider
}

fn cube(mass: f32, position: [f64; 3]) -> Collider {
    weighing(mass, block([0.5; 3], position))
}

/// A level floor of many triangles.
fn tiles(side: usize) -> Collider {
    Collider::new(Shape::heightfield(&vec![0.0; side * side], side, side, [0.7; 2]).unwrap())
}

fn place(rig: &Rig, id: ColliderId) -> Vec3 {
    rig.local(rig.world.collider_pose(id, 1.0).unwrap().position)
}

#[test]
fn a_light_crate_is_pushed_at_close_to_walking_speed() {
    for (mover, turn) in MOVERS.into_iter().flat_map(|mover| turns().map(|turn| (mover, turn))) {
        for floor in [slope(0.0), tiles(60)] {
            let mut rig = Rig::new(mover, turn, resting(0.0), [floor]);
            let light = rig.add(cube(10.0, [1.5, 0.5, 0.0]));
            rig.walk(4.0).run(1.0);
            within(rig.run(2.0).speed(), 3.7..4.01);
            within((place(&rig, light) - rig.feet()).x, 0.79..0.9);
            within(rig.hero().velocity().length(), 3.5..4.01);
        }
    }
}

#[test]
fn a_heavy_crate_does_not_move() {
    for mover in MOVERS {
        let mut rig = Rig::new(mover, Quat::IDENTITY, resting(0.0), [slope(0.0)]);
        let heavy = rig.add(cube(2000.0, [1.5, 0.5, 0.0]));
        rig.walk(4.0).run(10.0);
        within(place(&rig, heavy).distance(Vec3::new(1.5, 0.5, 0.0)), 0.0..0.01);
        within(rig.feet().x, 0.68..0.71);
    }
}

#[test]
fn a_character_stands_on_a_crate_without_shaking() {
    for (mover, turn) in MOVERS.into_iter().flat_map(|mover| turns().map(|turn| (mover, turn))) {
        for mass in [2.0, 10.0, 2000.0] {
            let mut rig = Rig::new(mover, turn, [0.3, 1.2, 0.1], [slope(0.0), cube(mass, [0.0, 0.5, 0.0])]);
            rig.run(1.0);
            let path = rig.run(10.0);
            within(path.spread(), 0.0..0.002);
            within(rig.feet().y, 0.99..1.01);
            assert!(path.always_grounded());
        }
    }
}

#[test]
fn landing_on_a_ball_gives_no_more_speed_than_the_fall_did() {
    for (radius, mass) in [(0.11, 0.43), (0.25, 5.0)] {
        for offset in [0.01, 0.05, 0.1, 0.15, 0.2] {
            let mut rig = Rig::new(Mover::Sweep, Quat::IDENTITY, [offset, 2.0 * radius + 1.0, 0.0], [slope(0.0)]);
            rig.add(weighing(mass, Collider::new(Shape::sphere(radius).unwrap()).at([0.0, radius.into(), 0.0])));
            let fall_speed = (2.0 * 9.81 * (2.0 * radius + 1.0)).sqrt();
            for _ in 0..120 {
                let before = rig.feet();
                rig.run(DT);
                within((rig.feet() - before).with_y(0.0).length() / DT, 0.0..fall_speed);
            }
        }
    }
}

#[test]
fn a_characters_weight_tips_a_seesaw_one_way_and_then_the_other() {
    for mover in MOVERS {
        let mut plank = weighing(30.0, block([3.0, 0.07, 0.8], [0.0, 0.6, 0.0]));
        plank.hinge = Some(Vec3::Z);
        let mut rig = Rig::new(mover, Quat::IDENTITY, [-2.0, 0.7, 0.0], [slope(0.0)]);
        let plank = rig.add(plank);
        let end =
            |rig: &Rig| rig.world.collider_pose(plank, 1.0).unwrap().to_world(DVec3::new(3.0, -0.07, 0.0)).y as f32;
        rig.run(2.0);
        within(end(&rig), 1.0..1.1);
        rig.walk(2.0).run(2.0);
        rig.walk(0.0).run(2.0);
        within(end(&rig), -0.01..0.01);
        within(place(&rig, plank).distance(Vec3::Y * 0.6), 0.0..0.005);
        assert_eq!(rig.hero().ground_collider(), Some(plank));
    }
}

#[test]
fn a_hinged_door_is_pushed_open() {
    let mut door = weighing(40.0, block([0.04, 1.0, 1.5], [1.0, 1.05, 1.0]));
    door.hinge = Some(Vec3::Y);
    let mut rig = Rig::new(Mover::Sweep, Quat::IDENTITY, resting(0.0), [slope(0.0), door]);
    rig.walk(2.0).run(3.0);
    within(rig.feet().x, 3.0..6.0);
}

#[test]
fn no_prop_pushes_a_character_through_a_wall_or_a_floor() {
    for mass in [10.0, 2000.0, 100_000.0] {
        for (from, down) in [([-12.0, 0.51, 0.0], Vec3::X), ([0.0, 14.0, 0.0], Vec3::NEG_Y)] {
            let wall = block([0.01, 5.0, 5.0], [0.6, 0.0, 0.0]);
            let mut rig = Rig::new(Mover::Sweep, Quat::IDENTITY, resting(0.0), [tiles(60), wall, cube(mass, from)]);
            rig.hero().set_gravity(Some(Default::default())).unwrap();
            rig.world.set_gravity_direction(down).unwrap();
            for feet in rig.run(4.0).feet {
                assert!(feet.x < 0.295 && feet.y > -0.005, "{mass} kg: {feet}");
            }
        }
    }
}

#[test]
fn a_stack_stands_and_sleeps_until_gravity_flips() {
    let ceiling = block([9.0, 0.5, 9.0], [0.0, 8.5, 0.0]);
    let mut rig = Rig::new(Mover::Sweep, Quat::IDENTITY, [5.0, 0.0, 0.0], [slope(0.0), ceiling]);
    let stack = [0.5, 1.5, 2.5, 3.5, 4.5].map(|height| rig.add(cube(10.0, [0.02 * height, height, 0.0])));
    rig.run(3.0);
    let top = place(&rig, stack[4]);
    within(top.distance(Vec3::new(0.09, 4.5, 0.0)), 0.0..0.02);
    rig.run(3.0);
    assert_eq!(place(&rig, stack[4]), top);
    rig.world.set_gravity_direction(Vec3::Y).unwrap();
    rig.run(3.0);
    within(place(&rig, stack[4]).y, 7.48..7.52);
}

#[test]
fn a_prop_falls_when_what_held_it_goes() {
    let mut rig = Rig::new(Mover::Sweep, Quat::IDENTITY, resting(0.0), [slope(0.0)]);
    let hat = rig.add(weighing(5.0, block([0.4, 0.1, 0.4], [0.0, 1.92, 0.0])));
    let (low, high) = (rig.add(cube(10.0, [0.0, 0.5, 3.0])), rig.add(cube(10.0, [0.0, 1.5, 3.0])));
    rig.run(1.0);
    within(place(&rig, hat).y, 1.89..1.92);
    rig.walk(4.0).run(2.0);
    within(place(&rig, hat).y, 0.09..0.41);
    rig.world.remove_collider(low).unwrap();
    rig.run(1.0);
    within(place(&rig, high).y, 0.49..0.51);
}

#[test]
fn balls_and_hulls_follow_a_field_even_far_from_the_origin() {
    let centre = DVec3::new(3e6, 0.0, -2e6);
    let mut world = World::default();
    let mut field = Field::new(FieldShape::Planet { radius: 30.0 });
    field.position = centre;
    world.add_field(field).unwrap();
    world.add_collider(Collider::new(Shape::sphere(5.0).unwrap()).at(centre)).unwrap();
    let rock = Shape::convex(&[[0.5, -0.3, 0.0], [-0.4, -0.3, 0.4], [-0.4, -0.3, -0.4], [0.0, 0.5, 0.0]]).unwrap();
    let props = [(Shape::sphere(0.3).unwrap(), DVec3::NEG_Y), (rock, DVec3::X)]
        .map(|(shape, way)| world.add_collider(weighing(5.0, Collider::new(shape).at(centre + way * 9.0))).unwrap());
    (0..300).for_each(|_| world.step(DT).unwrap());
    for id in props {
        within(world.collider_pose(id, 1.0).unwrap().position.distance(centre) as f32, 5.05..5.35);
    }
}

#[test]
fn platforms_and_conveyors_carry_props_and_a_one_way_floor_lets_them_up() {
    let (mut lift, mut belt, mut shelf) = (
        block([1.0, 0.1, 1.0], [0.0, -0.1, 0.0]),
        tiles(20).at([0.0, 0.0, 20.0]),
        block([1.0, 0.05, 1.0], [0.0, 1.45, 0.0]),
    );
    (lift.kinematic, belt.conveyor, shelf.one_way) = (true, Vec3::X, true);
    let mut rig = Rig::new(Mover::Sweep, Quat::IDENTITY, [0.0, 0.0, 24.0], [belt, shelf]);
    let (lift, lifted, conveyed) =
        (rig.add(lift), rig.add(cube(10.0, [0.0, 0.5, 0.0])), rig.add(cube(10.0, [0.0, 0.5, 20.0])));
    for step in 1..=240 {
        let height = 1.0 - (f64::from(step) / 240.0 * std::f64::consts::TAU).cos();
        rig.world.move_collider(lift, Pose::new([0.0, height - 0.1, 0.0], Quat::IDENTITY)).unwrap();
        rig.run(DT);
    }
    within(place(&rig, lifted).y, 1.99..2.01);
    within(place(&rig, conveyed).x, 3.8..4.0);
}

#[test]
fn every_mover_jumps_on_a_fast_platform_and_comes_down_on_the_spot() {
    for mover in MOVERS {
        let mut rig = Rig::new(mover, Quat::IDENTITY, resting(0.0), []);
        let mut deck = block([9.0, 0.5, 9.0], [0.0, -0.5, 0.0]);
        deck.kinematic = true;
        let (deck, mut start, mut top) = (rig.add(deck), Vec3::ZERO, 0.0_f32);
        rig.run(0.2);
        for tick in 1..=150 {
            let place = DVec3::X * 20.0 * f64::from(tick) * f64::from(DT);
            rig.world.move_collider(deck, Pose::new(place.with_y(-0.5), Quat::IDENTITY)).unwrap();
            let mut input = surefoot::Input::default();
            input.jump = tick == 60;
            rig.hero().set_input(input).unwrap();
            rig.run(DT);
            let aboard = rig.feet() - place.as_vec3();
            (start, top) = (if tick < 60 { aboard } else { start }, top.max(aboard.y));
            within((aboard - start).with_y(0.0).length(), 0.0..0.01);
        }
        within(top, 1.2..1.35);
    }
}

#[test]
fn a_snapshot_replays_props_exactly_and_leaves_the_mesh_out() {
    for mover in MOVERS {
        let mut rig = Rig::new(mover, Quat::IDENTITY, resting(0.0), [tiles(200)]);
        let mut other = rig.world.clone();
        let crates =
            [0.0, 1.0, 2.0, 3.0].map(|index| rig.add(cube(8.0, [2.0 + 0.3 * index, 0.6 + 1.1 * index, 0.1 * index])));
        rig.walk(3.0).run(0.8);
        let (saved, start) = (rig.world.snapshot(), rig.world.hash());
        assert!(saved.len() < 5000, "{} bytes", saved.len());
        rig.run(3.0);
        let end = rig.world.hash();
        rig.world.remove_collider(crates[1]).unwrap();
        for world in [&mut rig.world, &mut other] {
            world.restore(&saved).unwrap();
            assert_eq!(world.hash(), start);
            (0..180).for_each(|_| world.step(DT).unwrap());
            assert_eq!(world.hash(), end);
        }
    }
}

#[test]
fn a_teleported_prop_starts_at_rest_and_cannot_be_moved_like_a_platform() {
    let mut rig = Rig::new(Mover::Sweep, Quat::IDENTITY, [9.0, 0.0, 0.0], []);
    let falling = rig.add(cube(10.0, [0.0; 3]));
    rig.run(2.0);
    rig.world.teleport_collider(falling, Pose::IDENTITY).unwrap();
    rig.run(1.0);
    within(place(&rig, falling).y, -5.0..-4.85);
    assert!(rig.world.move_collider(falling, Pose::IDENTITY).unwrap_err().to_string().contains("teleport a prop"));
}

#[test]
fn a_bad_prop_is_refused_by_its_field() {
    let changed = |change: fn(&mut Collider)| {
        let mut collider = cube(1.0, [0.0; 3]);
        change(&mut collider);
        collider
    };
    let mut world = World::default();
    for (field, collider) in [
        ("mass", cube(0.0, [0.0; 3])),
        ("mass", cube(f32::NAN, [0.0; 3])),
        ("shape", weighing(1.0, tiles(3))),
        ("shape", changed(|it| it.scale = Vec3::splat(1e5))),
        ("kinematic", changed(|it| it.kinematic = true)),
        ("sensor", changed(|it| it.sensor = true)),
        ("hinge", changed(|it| it.hinge = Some(Vec3::ZERO))),
        ("hinge", changed(|it| (it.mass, it.hinge) = (None, Some(Vec3::X)))),
    ] {
        let message = world.add_collider(collider).unwrap_err().to_string();
        assert!(message.starts_with(field), "{message}");
    }
    assert_eq!(world.hash(), World::default().hash());
}
