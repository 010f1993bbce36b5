//! Turning and zooming, with nothing in the way.

use super::{DT, Shoot, block};
use std::f32::consts::{PI, TAU};
use surefoot::glam::{Quat, Vec3};
use surefoot::{CameraSettings, Gravity, Movement, OrbitCamera, World, signed_angle};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// The default pivot: nine tenths of 1.8 m.
const HEAD: f32 = 1.62;

fn standing_with_up(up: Vec3) -> Shoot {
    let rotation = Quat::from_rotation_arc(Vec3::Y, up);
    let mut world = World::new(Gravity::new(rotation, 9.81)).unwrap();
    let mut floor = block((-0.5 * up).as_dvec3().into(), [50.0, 0.5, 50.0]);
    floor.rotation = rotation;
    world.add_collider(floor).unwrap();
    let mut shoot = Shoot::new(world);
    shoot.play(30);
    shoot
}

#[test]
fn equal_inputs_give_equal_angles_round_the_whole_circle_and_the_model_does_not_turn() {
    for up in [Vec3::new(0.0, 0.0981, 0.995), Vec3::Y, Vec3::NEG_Y, Vec3::X, Vec3::new(-0.3, -0.9, 0.2)] {
        let up = up.normalize();
        let mut shoot = standing_with_up(up);
        shoot.camera.set_angles(0.0, -0.4).unwrap();
        let model = shoot.hero().model_rotation();
        let first = shoot.look(DT);
        for _ in 0..72 {
            let before = shoot.look(0.0);
            shoot.camera.turn(TAU / 72.0, 0.0).unwrap();
            let yaw = shoot.camera.yaw();
            shoot.input(|input| input.yaw = yaw);
            shoot.play(1);
            let after = shoot.look(0.0);
            let degrees = signed_angle(before, after, up).to_degrees();
            assert!((degrees - 5.0).abs() < 0.01, "turned {degrees}° about {up}");
            assert!((after - first).dot(up).abs() < 1e-3, "the orbit left its plane");
            assert!((shoot.camera.rotation() * Vec3::X).dot(up).abs() < 1e-4, "the horizon rolled");
        }
        assert!(shoot.look(0.0).distance(first) < 1e-3);
        assert!(shoot.hero().model_rotation().abs_diff_eq(model, 1e-6));
    }
}

#[test]
fn it_looks_at_the_head_from_its_distance() {
    let mut shoot = Shoot::on_floor();
    shoot.camera.set_angles(2.0, -0.5).unwrap();
    let looked_at = shoot.look(DT) + shoot.camera.rotation() * Vec3::NEG_Z * 5.0;
    assert!(looked_at.abs_diff_eq(Vec3::Y * HEAD, 0.03), "{looked_at}");
}

#[test]
fn forward_is_away_from_the_camera() {
    let up = Vec3::new(0.6, -0.8, 0.0);
    let mut shoot = standing_with_up(up);
    shoot.camera.turn(-2.2, 0.0).unwrap();
    let yaw = shoot.camera.yaw();
    shoot.input(|input| (input.yaw, input.movement) = (yaw, Movement::Stick { right: 0.0, forward: 1.0 }));
    shoot.play(60);
    assert!(shoot.hero().velocity().normalize().abs_diff_eq(shoot.camera.rotation() * Vec3::NEG_Z, 1e-3));
}

#[test]
fn a_flip_of_gravity_rolls_the_view_gradually_and_keeps_it_looking_the_same_way() {
    let mut shoot = Shoot::on_floor();
    shoot.world.add_collider(block([0.0, 6.5, 0.0], [50.0, 0.5, 50.0])).unwrap();
    shoot.world.set_gravity_direction(Vec3::Y).unwrap();
    for _ in 0..180 {
        let (position, rotation) = (shoot.look(0.0), shoot.camera.rotation());
        shoot.play(1);
        assert!(shoot.camera.rotation().angle_between(rotation) < PI / 5.0);
        assert!(shoot.look(0.0).distance(position) < 0.5);
        assert!((shoot.camera.rotation() * Vec3::NEG_Z).abs_diff_eq(Vec3::NEG_Z, 1e-3));
    }
    assert!((shoot.camera.rotation() * Vec3::Y).abs_diff_eq(Vec3::NEG_Y, 1e-3));
}

#[test]
fn zooming_in_ends_in_first_person_and_zooming_out_leaves_it() {
    let mut shoot = Shoot::on_floor();
    for _ in 0..30 {
        shoot.camera.zoom(0.9).unwrap();
    }
    assert!(shoot.look(DT).abs_diff_eq(Vec3::Y * HEAD, 0.03));
    shoot.camera.zoom(1.1).unwrap();
    assert!((shoot.look(DT).z - 0.5).abs() < 1e-4);
    shoot.camera.zoom(f32::MAX).unwrap();
    assert_eq!(shoot.camera.settings().distance, 100.0);
}

#[test]
fn the_yaw_wraps_and_the_pitch_stops() {
    let mut camera = OrbitCamera::new(CameraSettings::default()).unwrap();
    camera.turn(3.0 * TAU + 4.0, 10.0).unwrap();
    assert!((camera.yaw() - (4.0 - TAU)).abs() < 1e-5);
    assert_eq!(camera.pitch(), 85f32.to_radians());
}

#[test]
fn bad_input_names_its_field_and_changes_nothing() {
    let mut camera = OrbitCamera::new(CameraSettings::default()).unwrap();
    let before = format!("{camera:?}");
    let mut crossed = CameraSettings::default();
    (crossed.min_pitch_degrees, crossed.max_pitch_degrees) = (10.0, -10.0);
    let mut not_a_number = CameraSettings::default();
    not_a_number.distance = f32::NAN;
    let refusals = [
        (camera.turn(1.0, f32::NAN), "pitch"),
        (camera.turn(f32::INFINITY, 0.1), "yaw"),
        (camera.zoom(0.0), "factor"),
        (camera.configure(crossed), "maxPitchDegrees"),
        (camera.configure(not_a_number), "distance"),
    ];
    for (result, field) in refusals {
        assert!(result.unwrap_err().to_string().starts_with(field));
    }
    assert_eq!(format!("{camera:?}"), before);
}
