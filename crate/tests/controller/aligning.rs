use surefoot::glam::{Quat, Vec3};
use surefoot::{Collider, Gravity, Input, Locomotion, Settings};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::stage::*;

/// A floor that curves up at x = 0, round a circle of radius 2.
fn pipe(degrees: f32, facets: u32, align: bool) -> Collider {
    let angles = (0..=facets).map(|n| (degrees * n as f32 / facets as f32).to_radians());
    let mut line = vec![[if degrees > 270.0 { -0.01 } else { -30.0 }, 0.0]];
    line.extend(angles.map(|angle| [2.0 * angle.sin(), 2.0 - 2.0 * angle.cos()]));
    if degrees == 90.0 {
        line.push([4.0, 2.0]);
    }
    with(profile(&line), |collider| collider.align = align)
}

fn sphere(stage: &Stage) -> Vec3 {
    stage.position().as_vec3() + stage.up() * 0.3
}

fn skater(pipe: Collider, x: f64, speed: f32, rate: f32) -> Stage {
    let mut stage = Stage::new([pipe], [x, SKIN, 0.0], with(Settings::default(), |s| s.locomotion = Locomotion::Skate));
    stage.world.set_gravity(Gravity::new(Quat::IDENTITY, 20.0)).unwrap();
    stage.teleport([x, SKIN, 0.0], [speed, 0.0, 0.0]).unwrap();
    stage.dt = 1.0 / rate;
    stage
}

#[test]
fn a_walker_aligns_where_it_lands_and_slides_off_an_untagged_copy() {
    let x = 1.695 * 60f32.to_radians().sin();
    let mut stage = Stage::new([pipe(88.0, 22, true)], [x.into(), 2.5, 0.0], Settings::default());
    let mut touched = None;
    stage.watch(2.0, |stage| touched = touched.or(stage.contacts().next()));
    let (first, last) = (touched.unwrap(), stage.contacts().next().unwrap());
    near(degrees_between(first.normal, Vec3::Y), 60.0, 2.1);
    near(degrees_between(stage.up(), first.normal), 0.0, 2.0);
    near(last.point.distance(first.point), 0.0, 0.05);

    let mut stage = Stage::new([pipe(88.0, 22, false)], [x.into(), 2.5, 0.0], Settings::default());
    stage.run(3.0);
    assert!(stage.grounded() && stage.up() == Vec3::Y);
    assert!(stage.position().y < 1.695 * (1.0 - 46f64.to_radians().cos()) + 0.01, "it ends on walkable ground");
}

#[test]
fn a_walker_goes_all_round_a_loop() {
    let mut stage = Stage::settled([pipe(360.0, 48, true)], [0.0, 0.05, 0.0], instant());
    stage.set_input(Input::stick(1.0, 0.0, 0.0)).unwrap();
    let mut lowest_up = 1.0f32;
    stage.watch(std::f32::consts::TAU * 1.695 / 4.0, |stage| {
        assert!(stage.grounded());
        lowest_up = lowest_up.min(stage.up().y);
    });
    near(lowest_up, -1.0, 0.01);
    near(sphere(&stage).distance(Vec3::Y * 0.305), 0.0, 0.15);
}

#[test]
fn a_skater_keeps_its_energy_leaves_the_lip_upright_and_comes_back() {
    for rate in RATES {
        let mut stage = skater(pipe(90.0, 24, true), -2.0, 10.0, rate);
        let mut launch = None;
        stage.watch(1.6, |stage| {
            near(stage.velocity().length_squared() / 2.0 + 20.0 * (sphere(stage).y - 0.305), 50.0, 1.0);
            launch = launch.or((sphere(stage).y > 2.1).then(|| stage.velocity()));
        });
        near(degrees_between(launch.unwrap(), Vec3::Y), 0.0, 4.0);
        assert!(stage.grounded() && stage.position().x < 0.0, "at {rate} Hz it ends at {}", stage.position());
    }
}

#[test]
fn a_skater_rounds_a_loop_only_over_the_critical_speed() {
    let critical = (5.0 * 20.0 * 1.695f32).sqrt();
    for (rate, facets) in RATES.into_iter().flat_map(|rate| [(rate, 32), (rate, 96)]) {
        for (share, rounds) in [(1.1, true), (0.9, false)] {
            let mut stage = skater(pipe(360.0, facets, true), 0.0, critical * share, rate);
            let (mut fell, mut past_the_top) = (false, false);
            stage.watch(0.9, |stage| {
                fell |= !stage.grounded() && sphere(stage).y > 1.0;
                past_the_top |= !fell && sphere(stage).x < -1.0;
            });
            assert_eq!((past_the_top, fell), (rounds, !rounds), "{share} of critical, {rate} Hz, {facets} facets");
        }
    }
}

#[test]
fn an_untagged_pipe_stops_a_skater_at_the_slope_limit() {
    let mut stage = skater(pipe(90.0, 24, false), -2.0, 10.0, 60.0);
    near(stage.peak(1.5), 1.695 * (1.0 - 45f64.to_radians().cos()), 0.1);
    assert!(stage.velocity().x < 0.0, "and it rolls back");
}

#[test]
fn two_quick_flips_beside_an_aligning_wall_end_on_one_surface() {
    let wall = with(block([1.15, -50.0, -50.0], [2.15, 50.0, 50.0]), |c| c.align = true);
    let roof = block([-50.0, 4.0, -50.0], [50.0, 5.0, 50.0]);
    let mut stage = Stage::settled([floor(), roof, wall], [0.0; 3], surefoot::Settings::default());
    stage.set_input(surefoot::Input::stick(-0.85, 1.0, 0.0)).unwrap();
    for (down, seconds) in [(Vec3::Y, 16.0 * DT), (Vec3::NEG_Y, 3.0)] {
        stage.world.set_gravity_direction(down).unwrap();
        stage.run(seconds);
    }
    let landings = stage.events().iter().filter(|event| matches!(event, surefoot::EventKind::Landed { .. })).count();
    assert!(stage.grounded() && landings <= 5, "{landings} landings");
}
