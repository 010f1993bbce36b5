//! Recording, seeking and taking over.

use serde_json::json;
use surefoot::scenario::Session;

use crate::player::{Player, Random, built_in, on_a_floor};

/// Plays with keys, tilt and tuning, and gives the hash at every tick.
fn play(name: &str, seed: u64) -> (Player, Vec<u64>) {
    let (mut player, mut random) = (Player::of(name), Random(seed));
    let mut hashes = vec![player.session.world().hash()];
    for round in 0..8 {
        player.controls.tilt = [random.signed(), random.signed()];
        player.wander(&mut random, 90, |session| hashes.push(session.world().hash()));
        match round % 3 {
            0 => player.session.tune(&json!({ "speed": 4.0 + f64::from(random.signed()) / 3.0 }).to_string()).unwrap(),
            _ => player.session.act(0).unwrap(),
        }
    }
    (player, hashes)
}

fn reopened(name: &str, recording: &[u8]) -> Session {
    let mut session = Session::new(&built_in(name)).unwrap();
    session.load_recording(recording).unwrap();
    session
}

#[test]
fn seeking_to_any_tick_gives_the_hash_that_playing_gave_here_and_in_a_new_session() {
    let plain = ["gravity-flip", "half-pipe", "tilt-world", "planets", "obstacle-course", "stepping-stones"];
    for name in plain.into_iter().chain(["crates", "compare"].into_iter().filter(|_| cfg!(feature = "dynamics"))) {
        let (player, hashes) = play(name, 1);
        let recording = player.session.recording().unwrap();
        let mut random = Random(2);
        for mut session in [reopened(name, &recording), player.session] {
            for tick in (0..20).map(|_| random.below(hashes.len())).chain([720, 0, 90, 91, 89, 180, 60]) {
                session.seek(tick as u32).unwrap();
                assert_eq!(session.world().hash(), hashes[tick], "{name} at tick {tick}");
            }
            assert_eq!(session.parted_at(), None);
            assert_eq!(session.recording().unwrap(), recording, "{name}");
        }
    }
}

#[test]
fn taking_over_drops_the_rest_with_the_key_that_was_about_to_be_pressed() {
    let mut player = Player::of("gravity-flip");
    player.wait(1.0);
    player.press("KeyG");
    player.wait(3.0);
    player.session.seek(60).unwrap();
    player.hold([1.0, 0.0], 0.5);
    assert_eq!((player.session.length(), player.up().y), (90, 1.0));
    let mut session = reopened("gravity-flip", &player.session.recording().unwrap());
    session.seek(u32::MAX).unwrap();
    assert_eq!(session.world().hash(), player.session.world().hash());
}

#[test]
fn a_setting_changed_in_the_past_keeps_the_later_input() {
    let mut player = Player::new(on_a_floor(json!({ "settings": { "acceleration": "Infinity" } })));
    player.wait(1.0);
    player.hold([0.0, 1.0], 4.0);
    player.session.seek(180).unwrap();
    player.session.tune(r#"{"speed": 1}"#).unwrap();
    for (tick, z) in [(300, -10.0), (120, -4.0), (240, -9.0)] {
        player.session.seek(tick).unwrap();
        assert!((player.feet().z - z).abs() < 0.01, "{} at tick {tick}", player.feet());
    }
}

#[test]
fn a_refused_change_leaves_no_trace() {
    let mut player = Player::of("half-pipe");
    player.wait(1.0);
    player.session.seek(30).unwrap();
    let before = player.session.recording().unwrap();
    assert_eq!(player.session.tune(r#"{"speed": 5, "height": 0.1}"#).unwrap_err().path, "height");
    assert_eq!(player.session.tune(r#"{"speed": [5]}"#).unwrap_err().path, "speed");
    assert_eq!(player.session.tune(r#"{"sped": 5}"#).unwrap_err().path, "sped");
    assert_eq!(player.session.act(9).unwrap_err().path, "actions");
    assert!(player.session.load_recording(&before[..12]).is_err());
    assert_eq!((player.session.now(), player.session.recording().unwrap()), (30, before));
}

#[test]
fn starting_again_keeps_the_tuning_and_nothing_else() {
    let (mut player, hashes) = play("tilt-world", 3);
    player.session.tune(r#"{"speed": 7}"#).unwrap();
    player.session.restart().unwrap();
    assert_eq!((player.session.length(), player.session.world().hash()), (0, hashes[0]));
    player.tick();
    assert_eq!(player.session.character().settings().speed, 7.0);
}

#[test]
fn a_run_that_now_goes_differently_parts_at_the_next_checkpoint() {
    let mut player = Player::new(on_a_floor(json!({ "settings": { "acceleration": "Infinity" } })));
    player.hold([0.0, 1.0], 4.0);
    // The capsule meets this wall 6.7 m on, at tick 101.
    let wall = json!({ "shape": { "box": { "size": [4, 4, 2] } }, "position": [0, 2, -8] });
    player.scenario["pieces"].as_array_mut().unwrap().push(wall);
    let mut session = Session::new(&player.scenario.to_string()).unwrap();
    session.load_recording(&player.session.recording().unwrap()).unwrap();
    session.seek(119).unwrap();
    assert_eq!(session.parted_at(), None);
    session.seek(240).unwrap();
    assert_eq!(session.parted_at(), Some(120));
}

#[test]
fn half_a_minute_of_keys_and_mouse_look_fits_a_link() {
    // A link of 2,000 characters, less 300 for the address and the tuning, holds 1,275 bytes.
    for seed in 0..5 {
        let (mut player, mut random) = (Player::of("gravity-flip"), Random(seed));
        for _ in 0..10 {
            player.wander(&mut random, 180, |_| ());
            player.session.act(random.below(4)).unwrap();
        }
        let bytes = player.session.recording().unwrap().len();
        assert!(bytes <= 1_275, "{bytes} bytes");
        println!("{bytes} bytes");
    }
}

#[test]
fn a_recording_says_whether_it_is_cut_short_altered_or_newer() {
    let (mut player, _) = play("gravity-flip", 4);
    let bytes = player.session.recording().unwrap();
    let mut reason = |bytes: &[u8]| player.session.load_recording(bytes).unwrap_err().reason;
    for length in 0..bytes.len() {
        assert!(reason(&bytes[..length]).contains("cut short"));
    }
    for at in 6..bytes.len() {
        let mut altered = bytes.clone();
        altered[at] ^= 4;
        assert!(reason(&altered).contains("altered"));
    }
    assert!(reason(b"S\x02").contains("newer"));
    assert!(reason(b"<html>").contains("not a surefoot recording"));
}

#[test]
fn play_goes_on_past_the_longest_recording_and_leaves_it_readable() {
    let mut player = Player::new(on_a_floor(json!({})));
    player.wait(7_200.0);
    player.session.tune(r#"{"speed": 2}"#).unwrap();
    player.hold([0.0, 1.0], 1.0);
    assert_eq!((player.session.now(), player.session.length()), (432_060, 432_000));
    assert!((player.feet().z + 2.0).abs() < 0.1);
    player.press("KeyG");
    let recording = player.session.recording().unwrap();
    player.session.seek(431_990).unwrap();
    assert!(player.feet().z.abs() < 1e-6);
    player.session.load_recording(&recording).unwrap();
}

#[test]
fn one_tick_takes_only_as_many_changes_as_a_recording_can_hold() {
    let mut player =
        Player::new(on_a_floor(json!({"actions": [{"key": "KeyR", "label": "Back", "effect": "respawn"}]})));
    (0..256).for_each(|_| player.session.act(0).unwrap());
    assert!(player.session.act(0).unwrap_err().reason.contains("256"));
    player.wait(0.1);
    player.session.act(0).unwrap();
    let recording = player.session.recording().unwrap();
    player.session.load_recording(&recording).unwrap();
}
