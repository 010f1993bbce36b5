//! Each built-in scenario can be played as its caption says.

use surefoot::glam::{DVec3, Vec3};

use crate::player::{Player, point};

const WITHOUT_RIGID_BODIES: [&str; 10] = [
    "gravity-flip",
    "half-pipe",
    "tilt-world",
    "planets",
    "obstacle-course",
    "parkour",
    "vehicles",
    "online",
    "crowd",
    "stepping-stones",
];

#[track_caller]
fn assert_stands(player: &Player, up: Vec3) {
    assert!(player.session.character().grounded(), "in the air at {}", player.feet());
    assert!(player.up().dot(up) > 0.999, "up is {} at {}", player.up(), player.feet());
}

#[test]
fn every_scenario_starts_standing_still_with_its_goals_ahead() {
    for name in WITHOUT_RIGID_BODIES {
        let mut player = Player::of(name);
        let start = player.feet();
        player.wait(1.0);
        assert_stands(&player, Vec3::Y);
        assert!(player.feet().distance(start) < 0.03, "{name}");
        assert!(!player.session.goals().contains(&true), "{name}");
    }
}

#[test]
fn the_gravity_puzzle_is_solved_on_ceiling_floor_and_walls() {
    let mut player = Player::of("gravity-flip");
    player.press("KeyG");
    player.wait(2.0);
    assert_stands(&player, Vec3::NEG_Y);
    player.fetch_goal(0);
    player.walk_to([0.0, 6.5, -20.0]);
    player.press("KeyG");
    player.wait(2.0);
    assert_stands(&player, Vec3::Y);
    player.fetch_goal(1);

    player.walk_to([2.0, 0.0, -23.0]);
    player.look_at([2.0, 0.0, -50.0]);
    player.press("KeyE");
    player.wait(2.0);
    assert_stands(&player, Vec3::NEG_X);
    player.walk_to([6.0, 3.0, -25.0]);
    player.walk_to([6.0, 3.0, -32.5]);
    player.controls.jump = true;
    player.fetch_goal(2);

    player.walk_to([6.0, 3.0, -45.0]);
    player.look_at([6.0, 3.0, -50.0]);
    player.press("KeyQ");
    player.wait(2.0);
    assert_stands(&player, Vec3::Y);
    player.walk_to([0.0, 0.0, -46.0]);
    player.walk_to([0.0, 1.0, -56.0]);
    player.wait(2.0);
    assert_stands(&player, Vec3::X);
    player.fetch_goal(3);
    player.wait(2.0);
    assert_stands(&player, Vec3::NEG_Y);
    assert_eq!(player.session.goals(), [true; 4]);
}

#[test]
fn the_chasm_is_too_wide_to_jump_and_a_fall_starts_again() {
    let mut player = Player::of("gravity-flip");
    player.controls.run = true;
    player.walk_to([0.0, 0.0, -6.0]);
    (player.controls.stick, player.controls.jump) = ([0.0, 1.0], true);
    player.until(|player| player.feet().y < -10.0);
    player.wait(3.0);
    assert!(player.feet().distance(DVec3::new(0.0, 0.0, 2.0)) < 0.05);
}

#[test]
fn pushing_straight_on_skates_round_the_loop_and_up_the_bowl() {
    let mut player = Player::of("half-pipe");
    player.controls.stick = [0.0, 1.0];
    player.until(|player| player.up().y < -0.95);
    assert!(player.feet().y > 4.9, "upside down away from the loop's top, at {}", player.feet());
    player.until(|player| player.feet().z < -30.0);
    assert_stands(&player, Vec3::Y);
    player.until(|player| player.feet().z < -48.0 && player.feet().y > 3.0);
    player.wait(0.5);
    assert_eq!(player.session.goals()[2..], [true, true]);
}

#[test]
fn a_skater_airs_over_both_lips_and_the_untagged_copy_only_stops_a_walker() {
    let mut player = Player::of("half-pipe");
    player.scenario["characters"][0]["position"] = serde_json::json!([0, 0.01, -7]);
    let mut player = Player::new(player.scenario);
    player.hold([1.0, 0.0], 1.0);
    player.until(|player| {
        let velocity = player.session.character().velocity();
        player.controls.stick = [if player.feet().y < 1.0 { velocity.x.signum() } else { 0.0 }, 0.0];
        player.session.goals()[..2] == [true, true]
    });

    let highest = |x: f64| {
        let mut scenario = player.scenario.clone();
        scenario["characters"][0]["position"][0] = x.into();
        let mut walker = Player::new(scenario);
        walker.press("KeyF");
        walker.hold([1.0, 0.0], 1.8);
        walker.feet().y
    };
    // A 45° limit is reached at 3.5 × (1 - cos 45°) = 1.03 m.
    assert!(highest(0.0) > 2.5 && highest(17.0) < 1.2, "{} and {}", highest(0.0), highest(17.0));
}

#[test]
fn each_steep_ramp_is_climbed_once_the_world_is_tilted() {
    for (goal, foot, stick, tilt, seconds) in [
        (0, [0.0, 0.0, -7.0], [0.0, 1.0], [0.0, 1.0], 0.8),
        (1, [-6.5, 0.0, -5.0], [-1.0, 0.0], [-1.0, 0.0], 1.2),
        (2, [7.0, 0.0, -5.0], [1.0, 0.0], [1.0, 0.0], 1.6),
    ] {
        let mut player = Player::of("tilt-world");
        player.walk_to([0.0, 0.0, -5.0]);
        player.walk_to(foot);
        player.controls.yaw = 0.0;
        player.hold(stick, 2.0);
        assert!(player.feet().y < 0.4, "ramp {goal} was climbed while level");
        player.controls.tilt = tilt;
        player.wait(seconds);
        (player.controls.tilt, player.controls.stick) = ([0.0; 2], stick);
        player.until(|player| player.session.goals()[goal]);
    }
}

#[test]
fn every_planet_is_reached_by_a_tap_of_jump_on_its_pad() {
    let mut player = Player::of("planets");
    player.controls.jump_held = false;
    let pieces = player.scenario["pieces"].as_array().unwrap().clone();
    let planets: Vec<_> = (player.scenario["goals"].as_array().unwrap().iter())
        .map(|goal| pieces.iter().find(|piece| piece["name"] == goal["name"]).unwrap())
        .map(|piece| (point(&piece["position"]), piece["shape"]["sphere"]["radius"].as_f64().unwrap()))
        .collect();
    for (index, &(centre, radius)) in planets.iter().enumerate() {
        assert!((player.feet().distance(centre) - radius).abs() < 0.05, "not on planet {index}");
        player.fetch_goal(index);
        if let Some(&(next, _)) = planets.get(index + 1) {
            let pad = centre + (next - centre).normalize() * radius;
            player.controls.stick = [0.0, 1.0];
            player.until(|player| player.look_at(pad) < 0.5 && player.feet().distance(pad) < 0.5);
            player.wait(0.3);
            player.controls.jump = true;
            player.wait(3.0);
        }
    }
}

#[test]
fn holding_forward_goes_all_round_the_first_planet() {
    let mut player = Player::of("planets");
    player.controls.stick = [0.0, 1.0];
    player.until(|player| player.feet().y < -6.99);
    player.until(|player| player.feet().y > 6.99);
    assert!(player.feet().x.abs() < 0.01);
}

#[test]
fn the_obstacle_course_can_be_finished() {
    let mut player = Player::of("obstacle-course");
    player.walk_to([5.0, 0.0, 5.0]);
    player.walk_to([8.3, 0.0, 5.0]);
    player.controls.crouch = true;
    player.fetch_goal(3);
    player.walk_to([8.3, 0.0, -3.0]);
    player.controls.crouch = false;
    player.walk_to([0.0, 0.0, -3.0]);
    player.fetch_goal(0);

    // Each wait is for the moment in a platform's round, of so many ticks, at which it is safe to go on.
    let wait_for =
        |player: &mut Player, round: u32, tick: u32| player.until(|player| player.session.now() % round == tick);
    player.walk_to([0.0, 2.4, -15.3]);
    wait_for(&mut player, 444, 0);
    player.walk_to([0.0, 2.4, -18.0]);
    wait_for(&mut player, 444, 222);
    assert!(player.feet().z < -22.5, "the shuttle left its rider at {}", player.feet());
    player.fetch_goal(1);
    wait_for(&mut player, 252, 0);
    player.walk_to([0.0, 2.4, -43.5]);
    player.walk_to([1.8, 2.4, -43.5]);
    wait_for(&mut player, 540, 0);
    player.walk_to([4.0, 2.4, -43.5]);
    wait_for(&mut player, 540, 270);
    player.fetch_goal(2);

    player.walk_to([11.3, 7.2, -43.2]);
    for step in (-3..34).rev() {
        let angle = (f64::from(step) * 14.4).to_radians();
        player.walk_to([12.9 + 2.1 * angle.cos(), 0.0, -42.0 - 2.1 * angle.sin()]);
    }
    player.wait(0.3);
    assert!(player.feet().y < 0.05, "the spiral ended at {}", player.feet());
    for corner in [[18.0, 0.0, -40.0], [18.0, 0.0, -20.0], [-22.0, 0.0, -20.0], [-22.0, 0.0, -13.5]] {
        player.walk_to(corner);
    }
    for _ in 0..4 {
        player.controls.jump = true;
        player.wait(1.2);
    }
    assert_eq!(player.session.goals(), [true; 5]);
}

#[test]
fn the_trail_of_stones_is_walked_by_holding_forward() {
    let mut player = Player::of("stepping-stones");
    player.controls.stick = [0.0, 1.0];
    player.until(|player| {
        let feet = player.feet();
        assert!(!(-17.0..-3.5).contains(&feet.z) || feet.y > 0.85, "fell off at {feet}");
        feet.z < -21.5
    });
}

#[test]
fn the_crowd_keeps_walking() {
    let mut player = Player::of("crowd");
    player.scenario["crowd"]["count"] = 300.into();
    let mut player = Player::new(player.scenario);
    player.wait(15.0);
    let positions = |player: &Player| player.session.world().characters().map(|c| c.position()).collect::<Vec<_>>();
    let before = positions(&player);
    player.wait(3.0);
    let walking = before.iter().zip(positions(&player)).filter(|(a, b)| a.distance(*b) > 2.0).count();
    assert!(before.len() == 301 && walking > 270, "{walking} of 300 walk");
}
