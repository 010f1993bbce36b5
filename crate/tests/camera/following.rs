//! The shoulder offset, the pivot's lag and the swing in behind.

use std::f32::consts::FRAC_PI_2;

use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{CameraSettings, Gravity, Input, OrbitCamera, Pose, World};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::{DT, Shoot, block};

const HEAD: f32 = 1.62;
const TURNS: [Quat; 2] = [Quat::IDENTITY, Quat::from_xyzw(0.48, 0.6, 0.64, 0.0)];

/// A floor, gravity and a character, all turned together, on a vehicle that goes at `ride`.
struct Set {
    shoot: Shoot,
    turn: Quat,
    floor: surefoot::ColliderId,
    ride: Vec3,
    time: f32,
}

impl Set {
    fn new(turn: Quat, ride: Vec3) -> Self {
        let mut shoot = Shoot::new(World::new(Gravity::new(turn, 9.81)).unwrap());
        let mut floor = block([0.0; 3], [200.0, 0.5, 200.0]).at((turn * Vec3::Y * -0.5).as_dvec3());
        (floor.rotation, floor.kinematic) = (turn, true);
        let floor = shoot.world.add_collider(floor).unwrap();
        let hero = shoot.world.character_mut(shoot.hero).unwrap();
        let mut settings = *hero.settings();
        (settings.acceleration, settings.speed) = (f32::INFINITY, 4.0);
        hero.configure(settings).unwrap();
        shoot.play(30);
        let mut set = Self { shoot, turn, floor, ride, time: 0.0 };
        set.run(Vec3::ZERO, 1.0, 60);
        set
    }

    /// Gives the camera's place from the model's feet, in the floor's frame.
    fn run(&mut self, velocity: Vec3, seconds: f32, rate: u32) -> Vec3 {
        let (Shoot { world, hero, camera }, elapsed, mut alpha) = (&mut self.shoot, 1.0 / rate as f32, 1.0);
        world.character_mut(*hero).unwrap().set_input(Input::velocity(self.turn * velocity)).unwrap();
        for _ in 0..(seconds * rate as f32).round() as u32 {
            self.time += elapsed;
            let place = self.turn * (self.ride * self.time - Vec3::Y * 0.5);
            world.move_collider(self.floor, Pose::new(place.as_dvec3(), self.turn)).unwrap();
            alpha = world.advance(elapsed, |_, _| {}).unwrap();
            world.update_camera(camera, *hero, elapsed, alpha).unwrap();
        }
        self.turn.conjugate() * (camera.position() - world.character(*hero).unwrap().pose(alpha).position).as_vec3()
    }
}

#[track_caller]
fn near(value: Vec3, expected: [f32; 3], tolerance: f32) {
    assert!(value.distance(expected.into()) <= tolerance, "{value} is not within {tolerance} of {expected:?}");
}

#[test]
fn the_offset_is_to_the_right_of_the_view_and_along_the_bodys_up() {
    for turn in TURNS {
        let mut set = Set::new(turn, Vec3::ZERO);
        set.shoot.configure(|settings| settings.offset = [0.6, 0.3]);
        near(set.run(Vec3::ZERO, 0.1, 60), [0.6, HEAD + 0.3, 5.0], 1e-3);
        set.shoot.camera.set_angles(FRAC_PI_2, -0.5).unwrap();
        near(set.run(Vec3::ZERO, 0.1, 60), [5.0 * 0.5f32.cos(), HEAD + 0.3 + 5.0 * 0.5f32.sin(), -0.6], 1e-3);
    }
}

#[test]
fn a_wall_beside_the_character_takes_the_offset_and_leaves_the_distance() {
    let returned = [30, 144].map(|rate| {
        let mut set = Set::new(Quat::IDENTITY, Vec3::ZERO);
        set.shoot.configure(|settings| settings.offset = [1.0, 0.0]);
        let wall = set.shoot.world.add_collider(block([1.0, 2.0, 0.0], [0.5, 2.0, 9.0])).unwrap();
        near(set.run(Vec3::ZERO, DT, 60), [0.295, HEAD, 5.0], 2e-3);
        set.shoot.world.remove_collider(wall).unwrap();
        set.run(Vec3::ZERO, 0.5, rate)
    });
    for place in returned {
        near(place, [1.0 - 0.705 * (-0.5f32 / 0.4).exp(), HEAD, 5.0], 2e-3);
    }
}

#[test]
fn the_pivot_trails_by_speed_times_follow_time_at_any_frame_rate_and_on_any_vehicle() {
    for (turn, ride) in [(TURNS[0], Vec3::ZERO), (TURNS[1], Vec3::ZERO), (TURNS[1], Vec3::new(20.0, 3.0, 0.0))] {
        for rate in [30, 60, 144, 240] {
            let mut set = Set::new(turn, ride);
            set.shoot.configure(|settings| settings.follow_time = 0.25);
            near(set.run(Vec3::ZERO, 1.0, rate), [0.0, HEAD, 5.0], 0.01);
            // What is drawn is a step behind the input.
            near(set.run(Vec3::X * 4.0, 0.5, rate), [((DT - 0.5) / 0.25).exp() - 1.0, HEAD, 5.0], 0.01);
            near(set.run(Vec3::X * 4.0, 2.0, rate), [-1.0, HEAD, 5.0], 0.01);
            near(set.run(Vec3::ZERO, 2.0, rate), [0.0, HEAD, 5.0], 0.01);
        }
    }
}

#[test]
fn a_teleport_is_not_trailed_and_a_runner_never_passes_the_camera() {
    let mut set = Set::new(Quat::IDENTITY, Vec3::ZERO);
    set.shoot.configure(|settings| settings.follow_time = 2.0);
    near(set.run(Vec3::Z * 20.0, 2.0, 60), [0.0, HEAD, 5.0 * 0.25], 0.01);
    let hero = set.shoot.world.character_mut(set.shoot.hero).unwrap();
    hero.teleport(DVec3::new(9.0, 0.005, 0.0), Vec3::ZERO).unwrap();
    near(set.run(Vec3::ZERO, DT, 60), [0.0, HEAD, 5.0], 0.01);
}

#[test]
fn it_swings_in_behind_a_runner_alike_at_any_frame_rate_and_not_behind_a_vehicle() {
    for (turn, ride) in [(TURNS[0], Vec3::ZERO), (TURNS[1], Vec3::new(-20.0, 0.0, 5.0))] {
        for rate in [30, 60, 144, 240] {
            let mut set = Set::new(turn, ride);
            set.shoot.configure(|settings| settings.swing_rate = 2.0);
            near(set.run(Vec3::ZERO, 1.0, rate), [0.0, HEAD, 5.0], 0.01);
            set.run(Vec3::X * 4.0, 1.0, rate);
            let left = 2.0 * (-2.0f32).exp().atan();
            assert!((set.shoot.camera.yaw() + FRAC_PI_2 - left).abs() < 0.01, "at {rate} frames a second");
            near(set.run(Vec3::X * 4.0, 3.0, rate), [-5.0, HEAD, 0.0], 0.02);
        }
    }
}

#[test]
fn the_swing_waits_after_the_player_looks_round_and_lets_a_runner_come_at_the_camera() {
    let mut set = Set::new(Quat::IDENTITY, Vec3::ZERO);
    set.shoot.configure(|settings| settings.swing_rate = 2.0);
    near(set.run(Vec3::Z * 4.0, 2.0, 60), [0.0, HEAD, 5.0], 0.01);
    set.shoot.camera.turn(0.5, 0.0).unwrap();
    set.run(Vec3::NEG_Z * 4.0, 0.95, 60);
    assert_eq!(set.shoot.camera.yaw(), 0.5);
    set.run(Vec3::NEG_Z * 4.0, 3.0, 60);
    assert!(set.shoot.camera.yaw().abs() < 0.01);
}

#[test]
fn first_person_has_no_offset_lag_or_swing() {
    let mut set = Set::new(Quat::IDENTITY, Vec3::ZERO);
    set.shoot.configure(|s| (s.distance, s.offset, s.follow_time, s.swing_rate) = (0.0, [1.0; 2], 1.0, 2.0));
    near(set.run(Vec3::X * 4.0, 1.0, 60), [0.0, HEAD, 0.0], 1e-3);
    assert_eq!(set.shoot.camera.yaw(), 0.0);
}

#[test]
fn bad_settings_are_named() {
    type Change = fn(&mut CameraSettings);
    let changes: [(&str, Change); 3] = [
        ("offset", |settings| settings.offset[1] = f32::NAN),
        ("followTime", |settings| settings.follow_time = -1.0),
        ("swingRate", |settings| settings.swing_rate = 21.0),
    ];
    for (field, change) in changes {
        let mut settings = CameraSettings::default();
        change(&mut settings);
        assert!(OrbitCamera::new(settings).unwrap_err().to_string().starts_with(field));
    }
}
