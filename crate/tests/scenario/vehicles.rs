//! Carriers, pauses, swings and hazards, and the built-in scenario that is made of them.

use serde_json::{Value, json};
use surefoot::glam::{DVec3, Vec3};

use crate::player::{Player, on_a_floor};

fn deck(rest: Value) -> Value {
    let mut deck = json!({ "shape": { "box": { "size": [4, 1, 4] } }, "position": [0, 4.5, 0] });
    deck.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
    deck
}

/// Stands at the middle of a deck, 5 m over the floor.
fn rider(mut scenario: Value) -> Player {
    scenario["characters"] = json!([{ "position": [0, 5, 0] }]);
    Player::new(on_a_floor(scenario))
}

#[test]
fn a_piece_adds_its_own_motion_to_that_of_its_carrier() {
    let mut player = rider(json!({
        "carriers": [{ "name": "Crane", "position": [-3, 0, 0], "motion": { "spinDegrees": [0, 45, 0] } }],
        "pieces": [deck(json!({ "on": "Crane", "motion": { "path": [[2, 0, 0]] } }))],
    }));
    player.wait(2.0);
    // The arm has grown from 3 m to 5, and turned from +x to -z.
    assert!(player.feet().distance(DVec3::new(-3.0, 5.0, -5.0)) < 0.03, "{}", player.feet());
}

#[test]
fn each_stop_has_its_own_pause_on_the_way_out_and_back() {
    let motion =
        json!({ "path": [[1, 0, 0], [2, 0, 0]], "seconds": 1, "pause": 3, "pauses": [2, 0.5], "linear": true });
    let mut player = rider(json!({ "pieces": [deck(json!({ "motion": motion }))] }));
    for (tick, x) in [(120, 0.0), (150, 0.5), (210, 1.0), (270, 2.0), (450, 2.0), (540, 1.0), (600, 0.0), (750, 0.5)] {
        player.until(|player| player.session.now() == tick);
        assert!((player.feet().x - x).abs() < 0.01, "at {} at tick {tick}", player.feet());
    }
}

#[test]
fn a_swing_reaches_its_angle_on_each_side() {
    let motion = json!({ "swings": [{ "degrees": [0, 0, 30], "seconds": 8 }] });
    let mut player = rider(json!({ "pieces": [deck(json!({ "motion": motion }))] }));
    for (seconds, lean) in [(2.0, -0.5), (4.0, 0.5)] {
        player.wait(seconds);
        let normal = player.session.character().ground_normal().unwrap();
        assert!(normal.abs_diff_eq(Vec3::new(lean, 0.866, 0.0), 0.002), "{normal}");
    }
}

#[test]
fn a_goal_on_a_carrier_comes_to_one_who_waits() {
    let mut player = Player::new(on_a_floor(json!({
        "carriers": [{ "name": "Tram", "motion": { "path": [[-10, 0, 0]], "seconds": 10, "linear": true } }],
        "goals": [{ "position": [3, 1, 0], "radius": 0.7, "on": "Tram" }],
    })));
    player.until(|player| player.session.goals()[0]);
    assert!(player.session.now().abs_diff(120) <= 1, "it is 2 m from the capsule, and goes 1 m a second");
}

/// Steers for a place on a vehicle, which is given as it is before the vehicle has moved.
#[track_caller]
fn go_aboard(player: &mut Player, floor: surefoot::ColliderId, rest: [f64; 3], target: [f64; 3], jump: bool) {
    (player.controls.stick, player.controls.jump) = ([0.0, 1.0], jump);
    let began = player.session.now();
    player.until(|player| {
        let pose = player.session.world().collider_pose(floor, 1.0).unwrap();
        let distance = player.look_at(pose.to_world(DVec3::from(target) - DVec3::from(rest)));
        // It eases off as it arrives, as a player does.
        player.controls.stick = [0.0, distance.min(1.0)];
        distance < 0.2 && player.session.character().grounded() && player.session.now() > began + 1
    });
    player.controls.stick = [0.0; 2];
    let pose = player.session.world().collider_pose(floor, 1.0).unwrap();
    let height = pose.to_local(player.feet()).y + rest[1];
    assert!((height - target[1]).abs() < 0.15, "at {} instead of on {target:?}", player.feet());
}

/// A way to go about on the vehicle whose floor, the piece of this name, the player stands on.
fn aboard(player: &Player, name: &str) -> impl Fn(&mut Player, &[([f64; 3], bool)]) + use<> {
    let pieces = player.scenario["pieces"].as_array().unwrap();
    let rest = crate::player::point(&pieces.iter().find(|piece| piece["name"] == name).unwrap()["position"]).into();
    let floor = player.session.character().ground_collider().unwrap();
    move |player, route| route.iter().for_each(|&(target, jump)| go_aboard(player, floor, rest, target, jump))
}

const WALK: bool = false;
const JUMP: bool = true;

fn until_second(player: &mut Player, second: u32) {
    assert!(player.session.now() < 60 * second, "too late, at tick {}", player.session.now());
    player.until(|player| player.session.now() == 60 * second);
}

#[test]
fn the_train_the_lift_and_the_ship_are_played_from_start_to_end() {
    let mut player = Player::of("vehicles");
    player.walk_to([2.6, 0.0, -1.0]);
    let train = aboard(&player, "Wagon");
    until_second(&mut player, 9);
    train(&mut player, &[([2.5, 0.0, -7.0], WALK), ([3.2, 0.0, -14.0], WALK), ([3.2, 0.0, -14.9], JUMP)]);
    train(&mut player, &[([2.5, 0.0, -7.0], WALK), ([2.5, 0.0, -3.7], WALK), ([3.8, 0.9, -3.7], JUMP)]);
    assert!(player.feet().z < -40.0, "the train is under way");
    train(&mut player, &[([3.8, 1.8, -5.3], JUMP), ([3.2, 2.6, -7.5], JUMP), ([3.2, 2.6, -15.0], WALK)]);
    train(&mut player, &[([3.2, 2.6, -17.5], JUMP), ([3.2, 2.1, -21.6], WALK)]);
    assert_eq!(player.session.goals()[..2], [true; 2]);

    player.fetch_goal(2);
    // The lift's doors stop a walker until it is there.
    player.walk_to([-0.8, 0.0, -115.0]);
    player.walk_to([-0.8, 0.0, -120.0]);
    player.wait(0.2);
    player.until(|player| player.feet().y < -1.0);
    player.controls.jump = true;
    player.fetch_goal(4);
    assert_eq!(player.session.goals()[..5], [true; 5]);

    player.walk_to([-0.8, -9.4, -130.6]);
    player.controls.jump = true;
    player.walk_to([-0.8, -9.4, -135.0]);
    player.wait(0.5);
    let ship = aboard(&player, "Deck");
    ship(&mut player, &[([-2.9, -9.4, -136.6], WALK), ([-2.9, -8.4, -138.2], JUMP), ([-2.9, -7.4, -139.9], JUMP)]);
    ship(&mut player, &[([-1.4, -6.4, -141.8], JUMP), ([-1.4, -5.4, -142.0], JUMP), ([-1.4, -4.4, -142.0], JUMP)]);
    ship(&mut player, &[([2.0, -9.4, -143.5], WALK), ([2.2, -9.4, -147.2], WALK), ([-0.8, -9.4, -150.5], WALK)]);
    ship(&mut player, &[([-0.8, -8.3, -157.6], WALK)]);
    assert_eq!(player.session.goals(), [true; 7]);
}

#[test]
fn one_who_misses_the_train_walks_to_the_station_and_the_sea_sends_them_back_there() {
    let mut player = Player::of("vehicles");
    player.controls.run = true;
    player.fetch_goal(2);
    player.walk_to([-2.4, 0.0, -111.0]);
    player.look_at([-50.0, 0.0, -111.0]);
    (player.controls.stick, player.controls.jump) = ([0.0, 1.0], true);
    player.until(|player| player.feet().y < -11.0);
    player.wait(1.5);
    assert!(player.feet().distance(DVec3::new(-0.8, 0.0, -113.0)) < 0.05, "{}", player.feet());
}
