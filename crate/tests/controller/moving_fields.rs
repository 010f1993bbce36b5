//! Gravity fields that the game moves.

use std::f32::consts::FRAC_PI_2;

use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{Collider, Field, FieldShape, Pose, Shape};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::stage::*;

fn zone(direction: Vec3) -> Field {
    Field::new(FieldShape::Zone { half_extents: Vec3::splat(20.0), direction })
}

#[test]
fn a_field_takes_an_idle_character_as_it_arrives_and_a_snapshot_puts_it_back() {
    let mut stage = Stage::settled([floor()], [0.0; 3], instant());
    let id = stage.world.add_field(with(zone(Vec3::Y), |field| field.position.x = 100.0)).unwrap();
    stage.run(0.5);
    let saved = stage.world.snapshot();
    stage.world.move_field(id, Pose::IDENTITY).unwrap();
    near(stage.run(1.0).y + f64::from(stage.up().y) * 0.9, 0.9 + 9.81 / 2.0, 0.15);
    stage.world.restore(&saved).unwrap();
    assert_eq!(stage.world.field(id).unwrap().position.x, 100.0);
    near(stage.run(1.0).y, SKIN, 1e-3);
}

#[test]
fn a_zone_that_is_turned_pulls_the_new_way_at_once_and_the_body_eases_round() {
    let mut stage = Stage::new([], [0.0; 3], instant());
    let id = stage.world.add_field(zone(Vec3::NEG_Y)).unwrap();
    stage.run(0.1);
    stage.world.move_field(id, Pose::new([0.0; 3], Quat::from_rotation_z(FRAC_PI_2))).unwrap();
    stage.tick();
    near(degrees_between(stage.gravity().down(), Vec3::X), 0.0, 0.01);
    assert!(degrees_between(stage.up(), Vec3::Y) < 20.0);
    stage.run(1.3);
    near(degrees_between(stage.up(), Vec3::NEG_X), 0.0, 0.5);
}

#[test]
fn a_character_stays_on_the_side_of_a_planet_that_travels_with_its_field() {
    let mut stage = Stage::new([], [5.0, 0.0, 0.0], instant());
    let ball = stage.world.add_collider(kinematic(Collider::new(Shape::sphere(5.0).unwrap()))).unwrap();
    let field = stage.world.add_field(Field::new(FieldShape::Planet { radius: 9.0 })).unwrap();
    let start = stage.run(0.5);
    for tick in 1..=600 {
        let pose = Pose::new(DVec3::Z * 0.05 * f64::from(tick), Quat::IDENTITY);
        stage.world.move_collider(ball, pose).unwrap();
        stage.world.move_field(field, pose).unwrap();
        stage.tick();
        assert!(stage.grounded());
    }
    near(stage.position().distance(start + DVec3::Z * 30.0), 0.0, 1e-3);
}

#[test]
fn a_bad_pose_or_a_removed_field_is_refused_and_changes_nothing() {
    let mut world = surefoot::World::default();
    let id = world.add_field(zone(Vec3::Y)).unwrap();
    let hash = world.hash();
    assert!(world.move_field(id, Pose::new([1.0; 3], Quat::NAN)).unwrap_err().to_string().starts_with("rotation"));
    assert_eq!(world.hash(), hash);
    world.remove_field(id).unwrap();
    assert!(world.move_field(id, Pose::IDENTITY).unwrap_err().to_string().starts_with("the field was removed"));
}
