//! The surface tags of pieces, and the keys that dash, rise and dive.

use surefoot::{MovementMode, glam::DVec3, scenario::Session};

use crate::{frozen::MODES, player::Player};

/// From the origin, water is 5 m ahead, a ladder to the right, an unwalkable slab to the left and ice behind.
fn player() -> Player {
    let mut player = Player::new(serde_json::from_str(MODES).unwrap());
    player.controls.jump_held = false;
    player
}

#[test]
fn in_water_crouch_dives_and_jump_rises_at_the_swimming_speed() {
    let mut player = player();
    player.walk_to([0.0, 0.0, -8.0]);
    player.wait(4.0);
    assert_eq!(player.mode(), MovementMode::Swim);
    assert!((player.feet().y - (4.0 - 0.76 * 1.8)).abs() < 0.05, "afloat at {}", player.feet());
    player.controls.crouch = true;
    player.until(|player| player.feet().y < 0.3);
    assert!(!player.session.character().crouching());
    (player.controls.crouch, player.controls.jump_held) = (false, true);
    player.until(|player| player.session.character().velocity().y > 2.7);
}

#[test]
fn a_climbable_piece_is_climbed_at_the_climbing_speed() {
    let mut player = player();
    player.hold([1.0, 0.0], 2.0);
    let before = player.feet().y;
    player.hold([1.0, 0.0], 1.0);
    assert_eq!(player.mode(), MovementMode::Climb);
    assert!((player.feet().y - before - 1.0).abs() < 0.01);
}

#[test]
fn an_unwalkable_piece_is_no_step() {
    let mut player = player();
    player.hold([-1.0, 0.0], 3.0);
    assert!(player.feet().x > -5.0 && player.feet().y < 0.05, "at {}", player.feet());
}

#[test]
fn a_tenth_of_the_friction_takes_ten_times_as_far_to_stop() {
    let mut player = player();
    player.hold([0.0, -1.0], 3.0);
    let before = player.feet().z;
    player.wait(2.0);
    // v² / 2a, from 4 m/s at 4 m/s².
    assert!((player.feet().z - before - 2.0).abs() < 0.05, "slid {} m", player.feet().z - before);
}

#[test]
fn a_dash_goes_along_the_stick_or_else_the_way_that_the_model_faces() {
    let mut player = player();
    let start = player.feet();
    player.press("KeyE");
    player.wait(1.0);
    assert!(player.feet().distance(start + DVec3::NEG_Z * 3.0) < 0.01, "at {}", player.feet());
    player.press("KeyE");
    player.hold([1.0, 0.0], 0.1);
    player.wait(1.0);
    assert!(player.feet().distance(start + DVec3::new(3.0, 0.0, -3.0)) < 0.01, "at {}", player.feet());
}

#[test]
fn there_is_one_dash_in_the_air_until_the_next_landing() {
    let mut player = player();
    (player.controls.jump, player.controls.jump_held) = (true, true);
    player.wait(0.3);
    player.press("KeyE");
    player.wait(0.6);
    player.press("KeyE");
    player.tick();
    assert_eq!(player.mode(), MovementMode::Air);
    player.wait(1.0);
    player.press("KeyE");
    player.tick();
    assert_eq!(player.mode(), MovementMode::Dash);
}

#[test]
fn flying_and_manual_characters_rise_and_sink_by_jump_and_crouch_and_replay() {
    let mut player = player();
    for mode in [MovementMode::Fly, MovementMode::Manual] {
        player.press("KeyF");
        player.wait(0.5);
        let start = player.feet().y;
        player.controls.jump_held = true;
        player.wait(1.0);
        player.controls.jump_held = false;
        player.wait(0.5);
        player.controls.crouch = true;
        player.wait(0.5);
        player.controls.crouch = false;
        player.wait(0.5);
        assert_eq!(player.mode(), mode);
        // Half a second more up than down, at 4 m/s.
        assert!((player.feet().y - start - 2.0).abs() < 0.01, "{mode:?} rose {} m", player.feet().y - start);
    }
    let mut replayed = Session::new(MODES).unwrap();
    replayed.load_recording(&player.session.recording().unwrap()).unwrap();
    replayed.seek(u32::MAX).unwrap();
    assert_eq!(replayed.world().hash(), player.session.world().hash());
}
