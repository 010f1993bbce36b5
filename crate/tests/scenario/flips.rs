//! A flip of gravity only rolls the view, wherever the player looks.

use serde_json::json;
use surefoot::glam::{Quat, Vec3};

use crate::player::{Player, on_a_floor};

/// Between a floor and a ceiling, looking this many degrees to the left of -z.
fn looking(degrees: f32) -> Player {
    let mut player = Player::new(on_a_floor(json!({
        "pieces": [{ "shape": { "box": { "size": [200, 1, 200] } }, "position": [0, 5, 0] }],
        "actions": [
            { "key": "KeyF", "label": "", "effect": { "turnGravity": "ahead" } },
            { "key": "KeyB", "label": "", "effect": "respawn" },
        ],
    })));
    player.controls.yaw = degrees.to_radians();
    player
}

fn heading(player: &Player) -> Vec3 {
    player.session.character().rotation() * Quat::from_rotation_y(player.controls.yaw) * Vec3::NEG_Z
}

#[test]
fn the_view_keeps_its_direction_through_every_flip() {
    for degrees in [0.0, 40.0, -45.0, 100.0, 200.0] {
        let mut player = looking(degrees);
        for up in [Vec3::NEG_Y, Vec3::Y, Vec3::NEG_Y] {
            let before = heading(&player);
            player.press("KeyG");
            for _ in 0..120 {
                player.tick();
                assert!(heading(&player).abs_diff_eq(before, 1e-3), "{degrees}°: {before} became {}", heading(&player));
            }
            assert!(player.up().abs_diff_eq(up, 1e-4));
            player.controls.yaw += 25f32.to_radians();
        }
    }
}

#[test]
fn after_a_flip_aside_gravity_still_turns_to_an_axis_of_the_level() {
    let mut player = looking(30.0);
    player.press("KeyG");
    player.wait(2.0);
    player.press("KeyF");
    player.wait(0.1);
    assert!(player.session.world().gravity().down().abs_diff_eq(Vec3::NEG_Z, 1e-4));
    player.press("KeyB");
    player.wait(2.0);
    assert!(player.session.character().rotation().angle_between(Quat::IDENTITY) < 2e-3);
}
