use surefoot::glam::{DVec3, Vec3};
use surefoot::{Collider, EventKind, Settings, Shape};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::stage::*;

fn slope(degrees: f32) -> Collider {
    profile(&[[-20.0, 0.0], [0.0, 0.0], [20.0, 20.0 * degrees.to_radians().tan()]])
}

#[test]
fn acceleration_and_braking_take_their_time() {
    let mut stage = Stage::settled(
        [floor()],
        [0.0; 3],
        with(Settings::default(), |s| (s.acceleration, s.braking) = (8.0, Some(2.0))),
    );
    stage.go([4.0, 0.0, 0.0]).run(0.25);
    near(stage.velocity().x, 2.0, 1e-3);
    stage.run(1.0);
    stage.go([0.0; 3]).run(1.0);
    near(stage.velocity().x, 2.0, 1e-3);
}

#[test]
fn speed_is_measured_along_the_surface_on_every_step() {
    let mut stage = Stage::settled([slope(40.0)], [-1.01, 0.0, 0.0], instant());
    for velocity in [4.0, -4.0] {
        let mut last = stage.position();
        stage.go([velocity, 0.0, 0.0]).watch(1.0, |stage| {
            near(stage.position().distance(last) * 60.0, 4.0, 0.06);
            last = stage.position();
        });
    }
}

#[test]
fn a_slope_at_the_limit_never_flickers_and_holds_an_idle_character_still() {
    let mut stage = Stage::settled([slope(45.0)], [-1.0, 0.0, 0.0], instant());
    stage.go([3.0, 0.0, 1.0]).watch(3.0, |stage| assert!(stage.grounded()));
    let stopped = stage.go([0.0; 3]).position();
    assert!(stopped.y > 4.0);
    assert_eq!(stage.run(2.0), stopped);
}

#[test]
fn a_steep_slope_gives_no_height_even_to_an_impulse() {
    let mut stage = Stage::settled([slope(47.0)], [-1.0, 0.0, 0.0], instant());
    near(stage.go([6.0, 0.0, 2.0]).peak(1.0), SKIN, 1e-3);
    stage.add_velocity([30.0, 2.0, 0.0]).unwrap();
    near(stage.peak(1.0), 2.0 * 2.0 / (2.0 * 9.81), 0.02);
}

#[test]
fn input_neither_brakes_a_slide_nor_does_letting_go() {
    let depth = |push| Stage::new([slope(60.0)], [8.0, 14.2, 0.0], instant()).go([push, 0.0, 0.0]).run(1.0).y;
    let expected = 14.2 - 9.81 * 0.75 / 2.0;
    near(depth(0.0), expected, 0.25);
    near(depth(5.0), expected, 0.25);
}

#[test]
fn steps_are_climbed_up_to_the_step_height_at_any_speed_and_rate() {
    for (rate, speed) in RATES.into_iter().flat_map(|rate| [0.05, 1.0, 12.0].map(|speed| (rate, speed))) {
        for (height, end) in [(0.1, 0.1), (0.3, 0.3), (0.35, 0.35), (0.36, 0.0)] {
            let mut stage =
                Stage::settled([floor(), block([0.32, 0.0, -5.0], [9.0, height, 5.0])], [0.0; 3], instant());
            stage.dt = 1.0 / rate;
            let top = stage.go([speed, 0.0, 0.0]).run(0.6 / speed);
            assert!((top.y - SKIN - end).abs() < 1e-3, "a step of {height} at {speed} m/s and {rate} Hz: {top}");
            let steps = stage.events();
            assert!(
                end == 0.0 || matches!(steps[..], [EventKind::Stepped { height: h, .. }] if (h - height).abs() < 1e-3),
                "{steps:?}"
            );
        }
    }
}

#[test]
fn stairs_of_any_pitch_are_walked_up_and_down_on_the_ground() {
    for (rise, run) in [(0.12, 0.4), (0.18, 0.28), (0.22, 0.28), (0.25, 0.15), (0.3, 0.3)] {
        for (speed, rate) in [(0.3, 240.0), (0.8, 60.0), (4.0, 60.0), (8.0, 30.0)] {
            let stairs = (0..6).map(|n| block([1.0 + run * n as f32, 0.0, -5.0], [9.0, rise * (n + 1) as f32, 5.0]));
            let mut stage = Stage::settled(stairs.chain([floor()]), [0.0; 3], instant());
            stage.dt = 1.0 / rate;
            for (way, height) in [(1.0, 6.0 * rise), (-1.0, 0.0)] {
                let what = format!("{rise} by {run} at {} m/s", way * speed);
                stage.go([way * speed, 0.0, 0.0]).watch(5.0 / speed, |stage| assert!(stage.grounded(), "{what}"));
                assert!((stage.position().y - SKIN - f64::from(height)).abs() < 1e-3, "{what}: {}", stage.position());
            }
        }
    }
}

#[test]
fn bevels_logs_and_low_fences_are_stepped_over() {
    let bank = profile(&[[1.0, 0.0], [1.15, 0.3], [2.0, 0.3], [2.15, 0.0]]);
    let log = with(Collider::new(Shape::capsule(0.15, 6.0).unwrap()).at([1.0, 0.15, 0.0]), |c| {
        c.rotation = surefoot::glam::Quat::from_rotation_x(1.5707964)
    });
    for (name, obstacle) in [("bank", bank), ("log", log), ("fence", profile(&[[1.0, 0.0], [1.0, 0.25]]))] {
        let end = Stage::settled([floor(), obstacle], [0.0; 3], instant()).go([2.0, 0.0, 0.0]).run(2.0);
        assert!(end.x > 3.5 && end.y < 0.01, "{name}: {end}");
    }
}

#[test]
fn the_model_rises_smoothly_where_the_capsule_steps() {
    let mut stage = Stage::settled([floor(), block([1.0, 0.0, -5.0], [9.0, 0.33, 5.0])], [0.0; 3], instant());
    let mut last = stage.pose(1.0).position.y;
    stage.go([4.0, 0.0, 0.0]).watch(1.0, |stage| {
        near(stage.pose(1.0).position.y - last, 0.03, 0.031);
        last = stage.pose(1.0).position.y;
    });
    near(last, 0.33 + SKIN, 1e-3);
    near(degrees_between(stage.model_rotation() * Vec3::NEG_Z, Vec3::X), 0.0, 0.1);
}

#[test]
fn a_floor_of_centimetre_triangles_is_one_plane() {
    let mut stage = Stage::settled([terrain(200, 0.01, |_, _| 0.0)], [-0.6, 0.02, -0.3], instant());
    let start = stage.position();
    stage
        .go([1.2, 0.0, 0.5])
        .watch(1.0, |stage| assert!(stage.grounded() && (stage.position().y - start.y).abs() < 2e-4));
    near(stage.position().distance(start + DVec3::new(1.2, 0.0, 0.5)), 0.0, 1e-3);
}

#[test]
fn a_quarter_second_step_at_great_speed_stops_at_a_sheet() {
    let mut stage = Stage::settled([floor(), profile(&[[30.0, 0.0], [30.0, 5.0]])], [0.0; 3], instant());
    stage.dt = 0.25;
    near(stage.go([900.0, 0.0, 0.0]).run(0.5).x, 29.7 - SKIN, 1e-3);
}

#[test]
fn a_crouched_character_stands_up_only_where_there_is_headroom() {
    let mut stage = Stage::settled([floor(), block([1.0, 1.3, -5.0], [3.0, 2.0, 5.0])], [0.0; 3], instant());
    near(stage.go([2.0, 0.0, 0.0]).run(1.0).x, 0.7 - SKIN, 1e-3);
    stage.press(|input| input.crouch = true).run(0.5);
    stage.press(|input| input.crouch = false).run(0.25);
    assert!(stage.crouching() && stage.height() == 1.1);
    stage.run(1.0);
    assert!(!stage.crouching() && stage.height() == 1.8);
}

#[test]
fn a_spawn_inside_geometry_finds_the_way_out_and_gains_no_speed() {
    let solid = || block([-5.0, 0.0, -5.0], [5.0, 3.0, 5.0]);
    for (colliders, start, height) in [
        (vec![floor(), solid()], [0.0, 0.2, 0.0], 3.0),
        (vec![floor(), solid()], [4.9, 0.0, 0.0], 0.0),
        (vec![terrain(4, 5.0, |_, _| 0.0)], [0.3, -0.8, 0.1], 0.0),
        (vec![Collider::new(Shape::sphere(4.0).unwrap())], [0.0, 0.0, 0.0], 4.0),
    ] {
        let mut stage = Stage::new(colliders, start, instant());
        stage.tick();
        assert!(stage.velocity().length() < 0.2);
        near(stage.run(0.6).y, height + SKIN, 2e-3);
    }
}

#[test]
fn degenerate_geometry_just_works() {
    let corners = [[-9.0, 0.0, -9.0], [-9.0, 0.0, 9.0], [9.0, 0.0, 9.0], [9.0, 0.0, -9.0], [0.0; 3]];
    let messy = Shape::mesh(&corners, &[[0, 1, 2], [0, 1, 2], [2, 1, 0], [0, 2, 3], [4, 4, 4], [0, 4, 2]]).unwrap();
    for shape in [messy, Shape::convex(&corners).unwrap()] {
        let end = Stage::settled([Collider::new(shape)], [-2.0, 0.1, 0.0], instant()).go([4.0, 0.0, 0.0]).run(1.0);
        near(end.distance(DVec3::new(2.0, SKIN, 0.0)), 0.0, 1e-3);
    }
}

#[test]
fn contacts_name_the_floor_and_the_wall() {
    let mut stage = Stage::settled([floor()], [0.0; 3], instant());
    let wall = stage.world.add_collider(block([1.0, 0.0, -5.0], [2.0, 3.0, 5.0])).unwrap();
    stage.go([3.0, 0.0, 1.0]).run(1.0);
    let contacts: Vec<_> = stage.contacts().map(|contact| (contact.normal.round(), contact.collider)).collect();
    assert_eq!(contacts, [(Vec3::Y, stage.ground_collider()), (Vec3::NEG_X, Some(wall))]);
    near(stage.velocity().distance(Vec3::Z), 0.0, 1e-3);
}

#[test]
fn removing_the_floor_drops_an_idle_character() {
    let mut stage = Stage::settled([floor()], [0.0; 3], instant());
    stage.world.remove_collider(stage.ground_collider().unwrap()).unwrap();
    near(stage.run(1.0).y, -9.81 / 2.0, 0.2);
}

#[test]
fn frames_of_any_length_give_the_same_steps() {
    let hash_at = |rate: u32| {
        let mut stage = Stage::settled([slope(20.0)], [-1.0, 0.0, 0.0], Settings::default());
        stage.go([3.0, 0.0, 1.0]);
        (0..rate).for_each(|_| assert!(stage.world.advance(1.0 / rate as f32, |_, _| {}).unwrap() < 1.0));
        stage.world.hash()
    };
    assert_eq!([hash_at(30), hash_at(144)], [hash_at(60); 2]);
}

/// The two rocks leave a steep V that opens on to an edge at the slope limit.
#[test]
fn between_an_edge_and_a_leaning_wall_it_does_not_climb_and_fall_back_for_ever() {
    let [one, other] = [
        [[3.023, -0.422, 1.404], [1.198, 0.685, 1.193], [0.304, 0.454, 2.645], [0.491, 0.314, 1.797]],
        [[1.513, 0.275, 2.59], [2.217, -0.006, 2.181], [2.65, 0.196, 0.976], [3.005, 0.744, 0.817]],
    ]
    .map(|corners| Collider::new(Shape::convex(&corners).unwrap()));
    let mut stage = Stage::new([floor(), one, other], [2.215, 0.067, 1.128], instant());
    stage.go([1.344, 0.0, 0.719]).run(3.0);
    let landings = stage.events().iter().filter(|event| matches!(event, EventKind::Landed { .. })).count();
    assert!(landings <= 2, "{landings} landings");
}

#[test]
fn a_character_can_start_crouched_in_a_vent() {
    let mut stage = Stage::new([floor(), block([-9.0, 1.5, -9.0], [9.0, 1.7, 9.0])], [0.0; 3], instant());
    near(stage.press(|input| input.crouch = true).run(0.5).length(), SKIN, 1e-3);
}

#[test]
fn one_who_is_deep_in_its_skin_under_a_flush_ceiling_still_walks() {
    for short in [0.0003, 0.0005, 0.0007, 0.0009] {
        let ceiling = block([-9.0, 1.81 - short, -9.0], [9.0, 3.0, 9.0]);
        let mut stage = Stage::settled([floor(), ceiling], [0.0, SKIN, 0.0], instant());
        near(stage.go([2.0, 0.0, 0.0]).run(1.0).x, 2.0, 0.01);
    }
}
