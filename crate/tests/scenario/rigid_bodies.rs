//! The built-in scenarios that need rigid bodies.

use surefoot::{
    Ray,
    glam::{DVec3, Vec3},
};

use crate::player::{Player, point};

/// The height of what lies under a place, looking down from under the skylight.
fn top_at(player: &Player, x: f64, z: f64) -> f64 {
    player.session.world().cast_ray(&Ray::new([x, 6.0, z], Vec3::NEG_Y, 10.0)).unwrap().unwrap().point.y
}

#[test]
fn the_stack_stands_until_gravity_flips() {
    let mut player = Player::of("crates");
    player.wait(5.0);
    assert!((top_at(&player, 0.0, -7.0) - 2.8).abs() < 0.03);
    player.press("KeyG");
    player.wait(3.0);
    assert!(top_at(&player, 0.0, -7.0) < 0.01);
    player.fetch_goal(2);
}

#[test]
fn the_shelf_is_reached_from_a_crate_that_is_pushed_to_it() {
    let mut player = Player::of("crates");
    player.walk_to([1.5, 0.0, 2.0]);
    player.walk_to([1.5, 0.0, -4.0]);
    player.walk_to([2.2, 0.0, -12.0]);
    player.controls.jump = true;
    player.hold([0.0, 1.0], 1.5);
    assert!(player.feet().y < 0.1, "the shelf needs no crate");

    let mut player = Player::of("crates");
    player.controls.stick = [0.0, 0.6];
    player.until(|player| player.feet().z < -10.0 && player.session.character().velocity().length() < 0.1);
    player.controls.stick = [0.0, 1.0];
    player.until(|player| {
        player.controls.jump = player.session.character().grounded();
        player.feet().y > 2.09 && player.session.character().grounded()
    });
    player.fetch_goal(0);
}

#[test]
fn walking_over_the_seesaw_tips_it() {
    let mut player = Player::of("crates");
    player.walk_to([-4.5, 0.0, 1.5]);
    player.walk_to([-7.0, 0.0, -2.0]);
    assert!(top_at(&player, -7.0, -8.8) > 1.2);
    player.walk_to([-7.0, 0.0, -8.0]);
    assert!(player.session.goals()[1]);
    player.wait(2.0);
    assert!(top_at(&player, -7.0, -8.8) < 0.4);
}

#[test]
fn every_trial_starts_three_lanes_and_the_sweep_mover_ends_where_the_geometry_says() {
    let mut player = Player::of("compare");
    // Stopped on the 30° slope by the 60° one; over the stairs, seams and crest; in the corner; on the lift; at the wall.
    let ends = [-6.0..-5.7, -16.5..-12.0, -12.1..-11.9, -15.5..-14.0, -5.4..-5.1, -4.51..-4.49, -11.71..-11.68];
    for (trial, end) in player.scenario["trials"].as_array().unwrap().clone().iter().zip(ends) {
        player.press("KeyT");
        player.tick();
        let start = point(&trial["offset"]);
        for (character, lane) in player.session.world().characters().zip([0.0, -2.8, 2.8]) {
            assert!(character.position().distance(start + DVec3::X * lane) < 1.2, "{}", trial["name"]);
        }
        player.wait(7.0);
        assert!(end.contains(&player.feet().z), "{} ended at {}", trial["name"], player.feet());
    }
}
