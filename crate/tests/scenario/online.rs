//! A scenario with `online` runs a client and a server, with a link between.

use serde_json::json;
use surefoot::scenario::Session;
use surefoot::{MovementMode, glam::Vec3};

use crate::player::{Player, on_a_floor};

/// Plays the same keys online and off, and gives how far apart the two were at most, and at the end.
fn beside_offline(mut scenario: serde_json::Value, play: impl Fn(&mut Player)) -> (f64, f64) {
    let mut online = Player::new(scenario.clone());
    play(&mut online);
    scenario.as_object_mut().unwrap().remove("online");
    let mut offline = Session::new(&scenario.to_string()).unwrap();
    offline.load_recording(&online.session.recording().unwrap()).unwrap();
    let gaps: Vec<_> = (0..=online.session.length())
        .map(|tick| {
            online.session.seek(tick).unwrap();
            offline.seek(tick).unwrap();
            online.session.character().position().distance(offline.character().position())
        })
        .collect();
    (gaps.iter().copied().fold(0.0, f64::max), gaps[gaps.len() - 1])
}

fn floor_online(link: serde_json::Value) -> serde_json::Value {
    let mut scenario = on_a_floor(json!({
        "online": link,
        "actions": [{ "key": "KeyE", "label": "Shove", "effect": { "shove": [6, 3, 0] } }],
    }));
    scenario["version"] = 3.into();
    scenario
}

#[test]
fn the_built_in_course_is_finished_as_if_there_were_no_server() {
    let (most, _) = beside_offline(Player::of("online").scenario, |player| {
        player.walk_to([0.0, 0.0, -7.0]);
        player.controls.stick = [0.0, 1.0];
        player.until(|player| player.mode() == MovementMode::Climb);
        player.until(|player| player.session.goals()[0]);
        player.walk_to([0.0, 3.5, -11.5]);
        player.until(|player| player.session.now() % 540 == 0);
        player.walk_to([0.0, 3.5, -13.35]);
        player.until(|player| player.session.now() % 540 == 270);
        player.fetch_goal(1);
        player.press("KeyG");
        player.wait(2.5);
        assert!(player.up().dot(Vec3::NEG_Y) > 0.999);
        player.fetch_goal(2);
    });
    assert_eq!(most, 0.0);
}

#[test]
fn a_shove_reaches_the_client_a_round_trip_late_and_ends_where_it_does_offline() {
    let (most, last) = beside_offline(floor_online(json!({ "delayMilliseconds": 200 })), |player| {
        player.wait(0.5);
        player.press("KeyE");
        player.wait(2.0);
    });
    // The round trip, the server's buffer of 50 ms and up to 50 ms until its next update, at 6 m/s.
    assert!((1.3..1.9).contains(&most), "{most}");
    assert_eq!(last, 0.0);
}

#[test]
fn on_a_bad_link_input_is_lost_and_a_seek_still_gives_the_same_bits() {
    let scenario = floor_online(json!({ "delayMilliseconds": 300, "jitterMilliseconds": 200, "lossPercent": 60 }));
    let zigzag = |player: &mut Player| (0..20).for_each(|leg| player.hold([(leg % 3 - 1) as f32, 1.0], 0.2));
    assert!(beside_offline(scenario.clone(), zigzag).0 > 0.05);

    let mut player = Player::new(scenario);
    zigzag(&mut player);
    let (end, hash, drawn) =
        (player.session.now(), player.session.world().hash(), player.session.character().pose(0.5));
    for tick in [130, 7] {
        player.session.seek(tick).unwrap();
        player.session.seek(end).unwrap();
        assert_eq!((player.session.world().hash(), player.session.character().pose(0.5)), (hash, drawn));
    }
}

#[test]
fn the_crowd_walks_as_the_server_says() {
    let mut player = Player::of("online");
    player.wait(3.0);
    let places = |player: &Player| player.session.world().characters().map(|it| it.position()).collect::<Vec<_>>();
    let before = places(&player);
    player.wait(2.0);
    assert_eq!(before.iter().zip(places(&player)).filter(|(a, b)| a.distance(*b) > 1.0 && b.y < 0.1).count(), 3);
}

#[test]
fn what_the_server_could_not_keep_in_step_is_refused() {
    let mut scenario = floor_online(json!({}));
    scenario["tilt"] = json!({});
    assert!(Session::new(&scenario.to_string()).unwrap_err().to_string().starts_with("online: cannot be used with"));
    let error = Session::new(&floor_online(json!({ "lossPercent": 100 })).to_string()).unwrap_err().to_string();
    assert!(error.starts_with("online.lossPercent"), "{error}");
}
