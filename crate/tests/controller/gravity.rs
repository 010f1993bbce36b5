use std::f32::consts::{PI, TAU};

use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{Collider, Field, FieldShape, Gravity, Input, Settings, Shape, World, signed_angle, signed_twist};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::stage::*;

#[test]
fn ten_thousand_deltas_and_their_inverses_come_back() {
    let mut world = World::default();
    let delta = |n: u32| {
        let [x, y, z, w] = [12.9898, 78.233, 37.719, 4.581].map(|rate: f64| (f64::from(n) * rate + rate).sin() as f32);
        Quat::from_xyzw(x, y, z, w).normalize()
    };
    (0..10_000).for_each(|n| world.rotate_gravity(delta(n)).unwrap());
    (0..10_000).rev().for_each(|n| world.rotate_gravity(delta(n).conjugate()).unwrap());
    near(degrees_between(world.gravity().down(), Vec3::NEG_Y), 0.0, 0.01);
}

#[test]
fn a_flip_rolls_about_the_heading_and_lands_on_the_ceiling() {
    let mut stage = Stage::settled([floor(), block([-9.0, 5.0, -9.0], [9.0, 6.0, 9.0])], [0.0; 3], Settings::default());
    stage.set_input(Input::stick(0.0, 0.0, 1.0)).unwrap();
    let heading = |stage: &Stage| stage.rotation() * Quat::from_rotation_y(1.0) * Vec3::NEG_Z;
    let (before, mut last_up) = (heading(&stage), Vec3::Y);
    stage.world.set_gravity_direction([0.0, 1.0, 0.0]).unwrap();
    stage.watch(2.5, |stage| {
        near(degrees_between(heading(stage), before), 0.0, 0.05);
        assert!(degrees_between(stage.up(), last_up) < 25.0, "the turn is eased");
        last_up = stage.up();
    });
    assert!(stage.grounded());
    near(stage.position().y, 5.0 - SKIN, 1e-3);
    near(degrees_between(stage.up(), Vec3::NEG_Y), 0.0, 0.01);
}

#[test]
fn a_flip_before_the_first_step_does_not_go_through_the_floor() {
    let mut stage = Stage::new([profile(&[[-9.0, 0.0], [9.0, 0.0]])], [0.0; 3], instant());
    stage.world.set_gravity_direction([0.0, 1.0, 0.0]).unwrap();
    assert!(stage.run(1.0).y > 4.9);
}

#[test]
fn a_flip_in_a_narrow_shaft_swaps_ends_while_the_model_eases() {
    let walls = [0.0, 1.0, 2.0, 3.0].map(|side| {
        let rotation = Quat::from_rotation_y(side * PI / 2.0);
        with(block([-0.1, -4.0, -1.0], [0.1, 4.0, 1.0]).at((rotation * Vec3::X * 0.45).as_dvec3()), |c| {
            c.rotation = rotation
        })
    });
    let mut stage = Stage::settled(
        walls.into_iter().chain([floor(), block([-1.0, 3.0, -1.0], [1.0, 4.0, 1.0])]),
        [0.0; 3],
        instant(),
    );
    stage.world.set_gravity_direction([0.0, 1.0, 0.0]).unwrap();
    let mut last = stage.pose(1.0);
    stage.watch(2.5, |stage| {
        let pose = stage.pose(1.0);
        assert!(pose.rotation.angle_between(last.rotation) < 0.5 && pose.position.distance(last.position) < 0.5);
        last = pose;
    });
    near(stage.position().y, 3.0 - SKIN, 1e-3);
    near(degrees_between(stage.model_rotation() * Vec3::Y, Vec3::NEG_Y), 0.0, 0.01);
}

#[test]
fn holding_forward_on_a_planet_goes_over_both_poles_and_returns() {
    let mut stage = Stage::new([Collider::new(Shape::sphere(8.0).unwrap())], [0.0, 8.1, 0.0], instant());
    stage.world.add_field(Field::new(FieldShape::Planet { radius: 20.0 })).unwrap();
    let (start, mut lowest) = (stage.run(0.5), 0.0f64);
    stage.set_input(Input::stick(0.0, 1.0, 0.7)).unwrap();
    let normal = (Quat::from_rotation_y(0.7) * Vec3::X).as_dvec3();
    // It is the foot sphere's centre that goes at the wanted speed.
    stage.watch(TAU * 8.305 / 4.0, |stage| {
        assert!(stage.grounded());
        near(stage.position().dot(normal), 0.0, 0.01);
        lowest = lowest.min(stage.position().y);
    });
    near(lowest, -8.0, 0.02);
    near(stage.position().distance(start), 0.0, 0.01 * 8.0 * f64::from(TAU));
}

#[test]
fn the_highest_priority_wins_and_own_gravity_beats_all() {
    let mut stage = Stage::new([], [0.0; 3], instant());
    let zone = |direction, priority| {
        with(Field::new(FieldShape::Zone { half_extents: Vec3::splat(99.0), direction }), |f| f.priority = priority)
    };
    let high = stage.world.add_field(zone(Vec3::X, 2)).unwrap();
    stage.world.add_field(zone(Vec3::Z, 1)).unwrap();
    let down = |stage: &mut Stage, expected| {
        stage.tick();
        near(degrees_between(stage.gravity().down(), expected), 0.0, 0.001);
    };
    down(&mut stage, Vec3::X);
    stage.set_gravity(Some(Gravity::new(Quat::from_rotation_x(PI), 1.0))).unwrap();
    down(&mut stage, Vec3::Y);
    stage.set_gravity(None).unwrap();
    stage.world.remove_field(high).unwrap();
    down(&mut stage, Vec3::Z);
}

#[test]
fn a_cylinder_pulls_towards_or_away_from_its_axis() {
    for (outward, way) in [(false, -1.0), (true, 1.0)] {
        let mut stage = Stage::new([], [5.0, 0.0, 0.0], instant());
        stage.world.add_field(Field::new(FieldShape::Cylinder { radius: 20.0, height: 20.0, outward })).unwrap();
        stage.run(0.5);
        near(stage.velocity().x, way * 9.81 / 2.0, 0.01);
    }
}

#[test]
fn without_gravity_a_character_floats_where_it_is() {
    let mut stage = Stage::new([floor()], [0.0, 2.0, 0.0], instant());
    stage.world.set_gravity(Gravity::new(Quat::IDENTITY, 0.0)).unwrap();
    assert_eq!(stage.run(1.0), DVec3::new(0.0, 2.0, 0.0));
}

#[test]
fn signed_angles_cover_the_whole_circle() {
    let axis = Vec3::new(0.0, 0.0981, 0.995).normalize();
    for degrees in -179..=179 {
        let (turn, from) = (Quat::from_axis_angle(axis, (degrees as f32).to_radians()), Quat::from_rotation_x(0.4));
        near(signed_angle(Vec3::X + axis, turn * Vec3::X, axis * 3.0).to_degrees(), degrees.into(), 0.01);
        near(signed_twist(from, turn * from, axis).to_degrees(), degrees.into(), 0.01);
    }
}

#[test]
fn a_flip_in_a_vent_ends_crouched_on_its_roof() {
    let mut stage = Stage::new([floor(), block([-9.0, 1.2, -9.0], [9.0, 1.4, 9.0])], [0.0; 3], instant());
    stage.press(|input| input.crouch = true).run(0.2);
    stage.press(|input| input.crouch = false).run(0.2);
    stage.world.set_gravity_direction(Vec3::Y).unwrap();
    near(stage.run(3.0).y, 1.2 - SKIN, 1e-3);
    assert!(stage.crouching() && degrees_between(stage.up(), Vec3::NEG_Y) < 0.1);
}
