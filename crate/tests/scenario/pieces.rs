//! Generated shapes and motions are where their numbers say.

use serde_json::{Value, json};
use surefoot::{
    Ray,
    glam::{DVec3, Vec3},
};

use crate::player::Player;

fn with_piece(piece: Value) -> Player {
    let gravity = json!({ "strength": 0 });
    Player::new(
        json!({ "version": 1, "gravity": gravity, "characters": [{ "position": [0, 90, 90] }], "pieces": [piece] }),
    )
}

/// The height of the first surface under a point.
fn height_under(player: &Player, from: [f64; 3]) -> Option<f64> {
    player.session.world().cast_ray(&Ray::new(DVec3::from(from), Vec3::NEG_Y, 100.0)).unwrap().map(|hit| hit.point.y)
}

#[track_caller]
fn assert_heights(piece: Value, expected: &[([f64; 3], Option<f64>)]) {
    let player = with_piece(piece);
    for &(from, height) in expected {
        let found = height_under(&player, from);
        let close = found.zip(height).map_or(found == height, |(found, height)| (found - height).abs() < 0.015);
        assert!(close, "under {from:?}: {found:?}, not {height:?}");
    }
}

#[test]
fn ramps_and_stairs_climb_towards_minus_z() {
    let ramp = json!({ "shape": { "ramp": { "width": 2, "length": 4, "degrees": 45 } } });
    assert_heights(ramp, &[([0.9, 9.0, -3.0], Some(3.0)), ([1.1, 9.0, -3.0], None), ([0.0, 9.0, 0.1], None)]);
    let stairs = json!({ "shape": { "stairs": { "width": 2, "steps": 5, "rise": 0.2, "run": 0.3 } } });
    assert_heights(stairs, &[([0.0, 9.0, -0.1], Some(0.2)), ([0.0, 9.0, -1.4], Some(1.0)), ([0.0, 9.0, -1.6], None)]);
}

#[test]
fn pipes_and_bowls_follow_their_circles() {
    // 3 m along a circle of radius 5 it has risen by 1 m.
    let pipe = json!({ "shape": { "pipe": { "radius": 5, "width": 2, "fromDegrees": -90, "flat": 2 } } });
    assert_heights(pipe, &[([0.0, 9.0, 0.9], Some(0.0)), ([0.0, 9.0, 4.0], Some(1.0)), ([0.0, 9.0, -4.0], Some(1.0))]);
    let hoop =
        json!({ "shape": { "pipe": { "radius": 5, "width": 2, "toDegrees": 360, "shift": 8, "thickness": 0.5 } } });
    assert_heights(
        hoop,
        &[([0.0, 20.0, 0.01], Some(10.5)), ([-3.2, 2.0, -3.0], Some(1.0)), ([3.2, 2.0, 3.0], Some(1.0))],
    );
    let bowl = json!({ "shape": { "bowl": { "radius": 5, "floorRadius": 2, "aroundDegrees": 270 } } });
    assert_heights(bowl, &[([5.0, 9.0, 0.1], Some(1.0)), ([0.1, 9.0, -1.0], Some(0.0)), ([0.0, 9.0, 5.0], None)]);
}

#[test]
fn terrain_rows_run_towards_plus_z() {
    let terrain = json!({ "shape": { "terrain": { "columns": 2, "cell": [2, 4], "heights": [0, 1, 2, 3] } } });
    assert_heights(terrain, &[([0.5, 9.0, -1.0], Some(1.25)), ([-0.5, 9.0, 1.0], Some(1.75))]);
}

#[test]
fn a_mesh_reads_the_same_from_numbers_and_from_base64() {
    let numbers = json!({ "positions": [0, 2, 0, 1, 2, 0, 0, 2, 1], "indices": [0, 1, 2] });
    let base64 =
        json!({ "positions": "AAAAAAAAAEAAAAAAAACAPwAAAEAAAAAAAAAAAAAAAEAAAIA/", "indices": "AAAAAAEAAAACAAAA" });
    for mesh in [numbers, base64] {
        let piece = json!({ "shape": { "mesh": "m" }, "scale": [10, 2, 10] });
        let player = Player::new(json!({ "version": 1, "meshes": { "m": mesh }, "pieces": [piece] }));
        assert!((height_under(&player, [4.0, 9.0, 4.0]).unwrap() - 4.0).abs() < 1e-4);
    }
}

#[test]
fn a_rotation_rolls_then_pitches_then_yaws() {
    // The pitch takes the long y side to z, and the yaw takes that to x.
    let beam = json!({ "shape": { "box": { "size": [1, 10, 2] } }, "rotation": [90, 90, 0] });
    assert_heights(beam, &[([4.0, 9.0, 0.0], Some(1.0)), ([0.0, 9.0, 4.0], None)]);
}

#[test]
fn repeats_turn_about_their_point_and_move_by_their_offset() {
    let repeat = json!({ "count": 3, "turnDegrees": 90, "about": [0, 0, 0], "offset": [0, 1, 0] });
    let steps = json!({ "shape": { "box": { "size": [1, 2, 1] } }, "position": [3, 0, 0], "repeat": repeat });
    assert_heights(steps, &[([0.0, 9.0, -3.0], Some(2.0)), ([-3.0, 9.0, 0.0], Some(3.0)), ([0.0, 9.0, 3.0], None)]);
}

#[test]
fn decor_is_not_solid() {
    assert_heights(json!({ "shape": { "sphere": { "radius": 1 } }, "decor": true }), &[([0.0, 9.0, 0.0], None)]);
}

#[test]
fn a_path_is_run_there_and_back_or_round_with_a_pause_at_each_stop() {
    let there_and_back = (json!([[0, 2, 0], [0, 6, 0]]), [0, 0, 1, 2, 2, 4, 6, 6, 4, 2, 2, 1, 0, 0, 1]);
    let round = (json!([[0, 2, 0], [0, 6, 0], [0, 0, 0]]), [0, 0, 1, 2, 2, 4, 6, 6, 3, 0, 0, 1, 2, 2, 4]);
    for (path, heights) in [there_and_back, round] {
        let motion = json!({ "path": path, "seconds": 1, "pause": 0.5 });
        let mut player =
            with_piece(json!({ "shape": { "box": { "size": [1, 2, 1] } }, "position": [0, -1, 0], "motion": motion }));
        for height in heights {
            assert!((height_under(&player, [0.0, 9.0, 0.0]).unwrap() - f64::from(height)).abs() < 1e-4);
            player.wait(0.5);
        }
    }
}
