//! What the runner does with input, keys, tilt and trials.

use std::f32::consts::FRAC_PI_2;

use serde_json::json;
use surefoot::glam::{DVec3, Vec3};

use crate::player::{Player, on_a_floor};

fn speed(player: &Player) -> f32 {
    player.session.character().velocity().length()
}

#[test]
fn two_keys_are_no_faster_than_one_and_running_is() {
    let mut player = Player::new(on_a_floor(json!({ "settings": { "speed": 2 }, "runFactor": 3 })));
    player.hold([1.0, 1.0], 1.0);
    assert!((speed(&player) - 2.0).abs() < 0.01);
    player.controls.run = true;
    player.hold([0.0, 1.0], 1.0);
    assert!((speed(&player) - 6.0).abs() < 0.01);
}

#[test]
fn controls_that_are_not_numbers_read_as_idle() {
    let mut player = Player::new(on_a_floor(json!({})));
    (player.controls.yaw, player.controls.pitch) = (f32::NAN, f32::INFINITY);
    player.hold([f32::NAN; 2], 0.5);
    assert!(player.feet().length() < 0.03);
}

#[test]
fn gravity_turns_to_the_axis_nearest_a_side_of_the_view() {
    for (side, down) in [("ahead", Vec3::NEG_X), ("behind", Vec3::X), ("left", Vec3::Z), ("right", Vec3::NEG_Z)] {
        let action = json!({ "key": "KeyE", "label": "", "effect": { "turnGravity": side } });
        let mut player = Player::new(on_a_floor(json!({ "actions": [action] })));
        player.controls.yaw = FRAC_PI_2 + 0.6;
        player.press("KeyE");
        player.tick();
        assert!(player.session.world().gravity().down().abs_diff_eq(down, 1e-5), "{side}");
    }
}

#[test]
fn g_flips_gravity_anywhere_and_one_who_falls_into_the_sky_comes_back_to_the_checkpoint() {
    let mut player = Player::new(on_a_floor(json!({ "goals": [{ "position": [0, 1, -3], "checkpoint": true }] })));
    player.hold([0.0, 1.0], 2.0);
    player.press("KeyG");
    player.wait(1.0);
    assert!(player.feet().y > 3.0);
    player.wait(4.0);
    assert!(player.feet().distance(DVec3::new(0.0, 0.0, -3.0)) < 0.03 && player.up().y > 0.999);
}

#[test]
fn tilting_turns_the_ground_under_a_character_that_stays_put_until_the_limit() {
    let tilt = json!({ "degreesPerSecond": 20, "maxDegrees": 55 });
    let mut player = Player::new(on_a_floor(json!({ "tilt": tilt, "characters": [{ "position": [50, 0, 50] }] })));
    player.controls.tilt = [1.0, 0.0];
    player.wait(1.5);
    let normal = player.session.character().ground_normal().unwrap();
    assert!(normal.abs_diff_eq(Vec3::new(0.5, 0.866, 0.0), 0.005), "{normal}");
    assert!(player.feet().distance(DVec3::new(50.0, 0.0, 50.0)) < 0.25, "{}", player.feet());
    player.wait(2.0);
    assert!(!player.session.character().grounded() && player.feet().x > 51.0);
}

#[test]
fn a_cycle_goes_on_from_the_group_that_is_in_force() {
    let action = json!({ "key": "KeyF", "label": "", "effect": { "cycle": [{ "speed": 1 }, { "speed": 2.2 }, { "speed": 3 }] } });
    let mut player = Player::new(on_a_floor(json!({ "actions": [action] })));
    player.session.tune(r#"{"speed": 2.2}"#).unwrap();
    for speed in [3.0, 1.0, 2.2] {
        player.press("KeyF");
        player.tick();
        assert_eq!(player.session.character().settings().speed, speed);
    }
}

#[test]
fn a_trial_starts_every_lane_together_and_tuning_spares_what_makes_a_lane_differ() {
    let mut player = Player::new(on_a_floor(json!({
        "settings": { "acceleration": "Infinity" },
        "characters": [{}, { "position": [2, 0, 0], "settings": { "speed": 1 } }, { "position": [4, 0, 0] }],
        "actions": [{ "key": "KeyT", "label": "", "effect": "nextTrial" }],
        "trials": [{ "name": "", "offset": [10, 0, 0], "steps": [{ "seconds": 0.5 }, { "seconds": 2, "move": [0, 1] }] }],
    })));
    player.session.tune(r#"{"speed": 3}"#).unwrap();
    player.press("KeyT");
    player.wait(4.0);
    let ends = [[10.0, 0.0, -6.0], [12.0, 0.0, -2.0], [14.0, 0.0, -6.0]];
    for (character, end) in player.session.world().characters().zip(ends) {
        assert!(character.position().distance(end.into()) < 0.03, "{}", character.position());
    }
}
