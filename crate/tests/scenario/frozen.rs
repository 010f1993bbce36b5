//! Files of each version that every later release must read. The fixtures never change.

use base64::prelude::*;
use surefoot::scenario::{Controls, Session};

/// It uses every field that needs no rigid bodies, and holds a recording with every kind of command.
pub const EVERYTHING: &str = include_str!("fixtures/everything-v1.json");
/// It uses every field that version 2 adds.
pub const ADDITIONS: &str = include_str!("fixtures/additions-v2.json");
/// It uses the fields that version 3 adds for the modes. `abilities.rs` plays it.
pub const MODES: &str = include_str!("fixtures/modes-v3.json");
/// It uses those for playing online, with a recording that sets a delay of 400 ms and shoves at tick 60.
pub const ONLINE: &str = include_str!("fixtures/online-v3.json");

#[test]
fn a_file_of_version_1_replays_its_input_and_commands() {
    let mut session = Session::new(EVERYTHING).unwrap();
    assert_eq!((session.length(), session.world().characters().count()), (300, 5));
    // A second to the right at 2 m/s; a quarter turn and half a second's run back; then put elsewhere.
    for (tick, place) in [(60, [2.0, 0.0, 0.0]), (90, [0.0, 0.0, 0.0]), (100, [20.0, 0.0, 20.0])] {
        session.seek(tick).unwrap();
        assert!(session.character().position().distance(place.into()) < 0.05, "at tick {tick}");
    }
    assert_eq!(session.parted_at(), None);
    session.seek(300).unwrap();
    let (world, hero) = (session.world(), session.character());
    assert_eq!((world.characters().count(), world.gravity().strength), (7, 5.0));
    let stages = world.footing(hero.id()).unwrap().stages();
    assert!(stages.legs && !stages.prediction && !stages.soles);
    assert!((hero.position().z - 10.0).abs() < 0.05, "the trial starts at z = 10, and goes along x");
}

#[test]
fn a_recording_of_version_1_is_written_as_it_was_read() {
    let file: serde_json::Value = serde_json::from_str(EVERYTHING).unwrap();
    let bytes = BASE64_STANDARD.decode(file["recording"].as_str().unwrap()).unwrap();
    assert_eq!(Session::new(EVERYTHING).unwrap().recording().unwrap(), bytes);
}

#[test]
fn a_file_of_version_2_carries_its_character_to_its_goal() {
    let mut session = Session::new(ADDITIONS).unwrap();
    for _ in 0..240 {
        session.tick(&Controls::default()).unwrap();
    }
    // A second's wait, two seconds' travel, and a whole swing.
    assert!(session.character().position().distance([6.0, 0.0, 0.0].into()) < 0.05);
    assert_eq!(session.goals(), [true, true]);
}

#[test]
fn a_flip_that_was_recorded_about_an_axis_replays_about_that_axis() {
    let mut session = Session::new(include_str!("fixtures/flip-aside-v1.json")).unwrap();
    session.seek(180).unwrap();
    // The roll about z mirrors the view: 4 m at 40° to the right of -z, on the ceiling.
    assert!(session.character().position().distance([2.571, 4.0, -3.064].into()) < 0.03);
    assert_eq!(session.parted_at(), None);
}

/// The release that recorded this swallowed a jump up a steep slope.
#[test]
fn a_run_whose_result_was_corrected_opens_whole_and_parts_from_its_recording_there() {
    let mut session = Session::new(include_str!("fixtures/uphill-jump-v1.json")).unwrap();
    session.seek(120).unwrap();
    assert_eq!((session.length(), session.parted_at()), (240, None));
    session.seek(240).unwrap();
    assert_eq!(session.parted_at(), Some(150));
}

#[test]
fn an_online_run_of_version_3_hears_of_its_shove_a_round_trip_late() {
    let mut session = Session::new(ONLINE).unwrap();
    session.seek(60 + 24).unwrap();
    assert_eq!(session.character().position().x, 0.0);
    // From 8 m/s, braking at 40 m/s² takes 0.8 m, and a step more.
    session.seek(150).unwrap();
    assert!((session.character().position().x - 0.8).abs() < 0.14);
}
