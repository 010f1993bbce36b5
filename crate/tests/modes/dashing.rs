use surefoot::MovementMode::{Air, Dash, Walk};
use surefoot::glam::{DVec3, Quat};
use surefoot::{EventKind, Settings};

use super::course::*;
use super::stage::{SKIN, block, floor, near, with};

/// Gives how far it went on the course, and for how long.
fn dash(course: &mut Course, direction: [f32; 3], distance: f32, seconds: f32) -> (DVec3, f32) {
    let (start, direction, mut time) = (course.at(), course.direction(direction), 0.0);
    course.dash(direction, distance, seconds).unwrap();
    while course.mode() == Dash {
        course.tick();
        time += course.dt;
    }
    (course.at() - start, time)
}

#[test]
fn a_dash_covers_its_distance_in_its_time_and_leaves_no_momentum() {
    play(&[floor()], [0.0; 3], Settings::default(), |course| {
        let (moved, time) = dash(course, [3.0, 0.0, 4.0], 3.0, 0.21);
        near(moved.distance(DVec3::new(1.8, 0.0, 2.4)), 0.0, 0.005);
        near(time, 0.21 + f64::from(course.dt) / 2.0, f64::from(course.dt) / 2.0);
        near(course.run(0.5).length(), 0.0, 0.005);
        assert_eq!(course.modes(), "walk dash walk");
        assert!(!course.events.contains(&EventKind::LeftGround));
    });
}

#[test]
fn in_the_air_a_dash_holds_its_height_and_then_falls_straight_down() {
    play(&[floor()], [0.0; 3], Settings::default(), |course| {
        course.jump().run(0.3);
        let (moved, _) = dash(course, [1.0, 0.0, 0.0], 4.0, 0.25);
        near(moved.length(), 4.0, 0.001);
        near(moved.y, 0.0, 0.001);
        assert_eq!(course.mode(), Air);
        near(course.run(0.2).x, 0.0, 0.01);
    });
}

#[test]
fn a_dash_crosses_a_gap_follows_a_slope_and_stops_at_a_wall() {
    let gap = [block([-2.0, -1.0, -2.0], [1.0, 0.0, 2.0]), block([4.0, -1.0, -2.0], [9.0, 0.0, 2.0])];
    play(&gap, [0.0; 3], Settings::default(), |course| {
        near(dash(course, [1.0, 0.0, 0.0], 5.0, 0.3).0.x, 5.0, 0.01);
        course.run(0.2);
        assert!(course.grounded());
    });
    for tilt in [-0.4, 0.4] {
        let slope = with(floor(), |c| c.rotation = Quat::from_rotation_z(tilt));
        play(&[slope], [0.0, 0.1, 0.0], Settings::default(), |course| {
            near(dash(course, [1.0, 0.0, 0.0], 4.0, 0.25).0.length(), 4.0, 0.01);
            assert_eq!(course.mode(), Walk);
        });
    }
    play(&[floor(), block([2.0, 0.0, -5.0], [2.01, 3.0, 5.0])], [0.0; 3], Settings::default(), |course| {
        dash(course, [1.0, 0.0, 0.0], 5.0, 0.25);
        near(course.at().x, 1.7 - SKIN, 0.002);
    });
}

#[test]
fn a_dash_gives_no_air_jump_back() {
    let mut course = Course::new(Setup::Plain, &[floor()], [0.0; 3], with(Settings::default(), |s| s.air_jumps = 1));
    course.jump().run(0.4);
    course.jump().run(0.4);
    dash(&mut course, [1.0, 0.0, 0.0], 2.0, 0.2);
    assert!(course.jump().run(0.2).y < 0.0);
}

#[test]
fn a_bad_dash_is_refused_by_name_and_changes_nothing() {
    let mut course = Course::new(Setup::Plain, &[floor()], [0.0; 3], Settings::default());
    let hash = course.world.hash();
    let x = [1.0, 0.0, 0.0];
    let cases = [
        ([0.0; 3], 1.0, 1.0, "direction"),
        (x, -1.0, 1.0, "distance"),
        (x, f32::NAN, 1.0, "distance"),
        (x, 1.0, 0.0, "seconds"),
    ];
    for (direction, distance, seconds, field) in cases {
        assert!(course.dash(direction, distance, seconds).unwrap_err().to_string().starts_with(field));
    }
    assert_eq!(course.world.hash(), hash);
}
