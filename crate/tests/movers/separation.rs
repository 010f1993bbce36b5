use surefoot::glam::{Quat, Vec3};
use surefoot::{Collider, Input, Mover::Separation, Pose, Shape};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::rig::{DT, Rig, block, resting, slope, turns, within};

#[test]
fn stops_at_the_foot_of_a_steep_slope_without_jitter() {
    for turn in turns() {
        for degrees in [47.0_f32, 60.0, 75.0, 90.0] {
            let mut rig = Rig::new(Separation, turn, [-2.0, 0.0, 0.0], [slope(0.0), slope(degrees)]);
            rig.walk(4.0).run(1.0);
            let path = rig.run(3.0);
            within(path.spread(), 0.0..0.002);
            within(path.highest(), 0.0..0.01);
            within(rig.feet().x + 0.305 * (degrees.to_radians() / 2.0).tan(), -0.005..0.005);
            assert!(path.always_grounded());
        }
    }
}

#[test]
fn slides_down_a_steep_slope_when_airborne_even_against_input() {
    for turn in turns() {
        for speed in [0.0, 4.0] {
            let mut rig = Rig::new(Separation, turn, resting(60.0), [slope(60.0)]);
            assert!(!rig.walk(speed).run(1.0).grounded.contains(&true));
            within(rig.feet().y, -5.0..-2.0);
        }
    }
}

#[test]
fn keeps_its_speed_and_its_floor_up_and_down_walkable_slopes() {
    for turn in turns() {
        for degrees in [0.0, 15.0, 30.0, 45.0] {
            for speed in [4.0_f32, -4.0, -10.0, 0.2] {
                let mut rig = Rig::new(Separation, turn, resting(degrees), [slope(degrees)]);
                rig.walk(speed).run(0.5);
                let path = rig.run(2.0);
                within(path.speed() / speed.abs(), 0.98..1.02);
                assert!(path.always_grounded());
            }
        }
    }
}

#[test]
fn stands_still_on_a_slope() {
    for turn in turns() {
        let mut rig = Rig::new(Separation, turn, resting(40.0), [slope(40.0)]);
        rig.run(0.2);
        assert_eq!(rig.run(5.0).spread(), 0.0);
    }
}

#[test]
fn creeps_onto_a_ramp_and_runs_over_a_crest() {
    let mut rig = Rig::new(Separation, Quat::IDENTITY, [-0.5, 0.0, 0.0], [slope(0.0), slope(35.0)]);
    rig.walk(0.3).run(5.0);
    within(rig.feet().x, 0.7..0.9);

    let ridge = [[-9.0, -4.0], [0.0, 0.0], [9.0, -4.0]].map(|[x, y]| [[x, y, -3.0], [x, y, 3.0]]);
    let ridge = Collider::new(Shape::convex(ridge.as_flattened()).unwrap());
    let mut rig = Rig::new(Separation, Quat::IDENTITY, [-4.5, -1.95, 0.0], [ridge]);
    rig.run(0.3);
    assert!(rig.walk(6.0).run(1.7).always_grounded());
    within(rig.feet().x, 3.0..6.0);
}

#[test]
fn holds_its_place_on_a_tilting_floor_until_that_is_too_steep() {
    let mut rig = Rig::new(Separation, Quat::IDENTITY, resting(0.0), []);
    let mut floor = slope(0.0);
    floor.kinematic = true;
    let floor = rig.add(floor);
    for step in 1..=240 {
        let degrees = step as f32 / 4.0;
        let tilted = slope(degrees);
        rig.world.move_collider(floor, Pose::new(tilted.position, tilted.rotation)).unwrap();
        let grounded = rig.run(DT).always_grounded();
        assert!(grounded == (degrees <= 45.0), "at {degrees} degrees");
        if grounded {
            within((rig.feet() + Vec3::Y * 0.3).distance(tilted.rotation * Vec3::Y * 0.305), 0.0..0.005);
        }
    }
    within(rig.feet().y, -9.0..-1.0);
}

#[test]
fn jumps_as_high_as_its_speed_gives_and_lands_from_any_height() {
    let mut rig = Rig::new(Separation, Quat::IDENTITY, [0.0, 200.0, 0.0], [block([5.0, 0.01, 5.0], [0.0, -0.01, 0.0])]);
    rig.run(8.0);
    within(rig.feet().y, 0.0..0.01);
    within(rig.jump().run(1.5).highest(), 1.26..1.29);
    assert!(rig.hero().grounded());
}

#[test]
fn stays_crouched_until_there_is_headroom() {
    let mut rig =
        Rig::new(Separation, Quat::IDENTITY, [-2.0, 0.0, 0.0], [slope(0.0), block([1.0, 0.1, 3.0], [0.0, 1.4, 0.0])]);
    let mut input = Input::velocity([2.0, 0.0, 0.0]);
    input.crouch = true;
    rig.hero().set_input(input).unwrap();
    rig.run(1.0);
    rig.walk(2.0).run(0.3);
    assert!(rig.hero().crouching());
    rig.run(1.0);
    assert_eq!(rig.hero().height(), 1.8);
}

#[test]
fn falls_freely_along_a_wall_that_it_leans_on() {
    let mut rig = Rig::new(Separation, Quat::IDENTITY, [0.0; 3], [block([0.5, 6.0, 3.0], [0.805, -2.0, 0.1])]);
    rig.walk(4.0).run(1.0);
    within(rig.feet().y, -4.92..-4.89);
}

#[test]
fn comes_to_rest_in_a_corner_of_any_angle() {
    for degrees in [40.0_f32, 90.0, 120.0, 160.0] {
        let walls = [-0.5, 0.5].map(|side| {
            let mut wall = block([9.0, 2.0, 0.01], [3.0, 0.0, 0.0]);
            wall.rotation = Quat::from_rotation_y(side * degrees.to_radians());
            wall
        });
        let mut rig = Rig::new(Separation, Quat::IDENTITY, [0.0, 0.0, 0.03], walls.into_iter().chain([slope(0.0)]));
        rig.walk(4.0).run(4.0);
        within(rig.run(1.0).spread(), 0.0..0.002);
        within(3.0 - rig.feet().x - 0.315 / (degrees.to_radians() / 2.0).sin(), -0.005..0.005);
    }
}

#[test]
fn stops_where_a_walkable_slope_turns_steep() {
    for (floor, steep) in [(30.0, 60.0), (40.0, 50.0), (-20.0, 50.0)] {
        let start = Quat::from_rotation_z(f32::to_radians(floor)) * Vec3::NEG_X * 2.0 + Vec3::from(resting(floor));
        let mut rig = Rig::new(Separation, Quat::IDENTITY, start.into(), [slope(floor), slope(steep)]);
        rig.walk(4.0).run(1.5);
        let path = rig.run(3.0);
        within(path.spread(), 0.0..0.002);
        assert!(path.always_grounded());
    }
}

#[test]
fn lands_on_a_slope_that_it_runs_down() {
    let mut rig = Rig::new(Separation, Quat::IDENTITY, [0.0, 0.5, 0.0], [slope(30.0)]);
    rig.walk(-4.0).run(1.0);
    assert!(rig.run(1.0).always_grounded());
}

#[test]
fn stays_level_on_a_huge_floor() {
    for start in [[0.0; 3], [700.0, 0.0, 310.0]] {
        let mut rig = Rig::new(Separation, Quat::IDENTITY, start, [block([1000.0, 0.5, 1000.0], [0.0, -0.5, 0.0])]);
        for feet in rig.walk(4.0).run(5.0).feet {
            within(feet.y, 0.0..0.01);
        }
    }
}
