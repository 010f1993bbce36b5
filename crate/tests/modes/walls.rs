//! Wall slides and wall jumps.

use surefoot::MovementMode::{Air, Walk, Wall};
use surefoot::{Collider, Settings};

use super::course::*;
use super::stage::{block, floor, near, with};

fn kicker() -> Settings {
    with(Settings::default(), |s| (s.wall_slide_speed, s.wall_jump_speed) = (1.0, 5.0))
}

fn shaft() -> [Collider; 3] {
    [floor(), block([1.0, 0.0, -4.0], [2.0, 20.0, 4.0]), block([-2.0, 0.0, -4.0], [-1.0, 20.0, 4.0])]
}

#[test]
fn falling_while_pushing_into_a_wall_slides_at_the_slide_speed() {
    play(&shaft(), [0.6, 0.0, 0.0], kicker(), |course| {
        course.go([4.0, 0.0, 0.0]).jump().until(Wall).run(0.2);
        near(course.run(0.5).y, -0.5, 0.005);
        course.until(Walk);
        assert_eq!(course.modes(), "walk air wall walk");
    });
}

#[test]
fn a_fall_that_ends_within_a_tenth_of_a_second_is_no_slide() {
    play(&shaft(), [0.69, 0.0, 0.0], kicker(), |course| {
        course.go([4.0, 0.0, 0.0]).run(0.1);
        let hop = course.direction([0.0, 1.1, 0.0]);
        course.add_velocity(hop).unwrap();
        course.until(Air).until(Walk);
        assert_eq!(course.modes(), "walk air walk");
    });
}

#[test]
fn letting_go_of_the_stick_falls_again() {
    play(&shaft(), [0.6, 0.0, 0.0], kicker(), |course| {
        course.go([4.0, 0.0, 0.0]).jump().until(Wall).run(0.2);
        assert!(course.go([0.0; 3]).run(0.3).y < -0.6 && course.mode() == Air);
    });
}

#[test]
fn a_wall_jump_leaves_at_both_speeds_though_the_stick_points_into_the_wall() {
    play(&shaft(), [0.6, 0.0, 0.0], kicker(), |course| {
        course.go([4.0, 0.0, 0.0]).jump().until(Wall).run(0.2);
        let moved = course.jump().run(0.2);
        near(moved.x, -1.0, 0.02);
        near(moved.y, 1.0 - 9.81 * 0.02, 0.02);
    });
}

#[test]
fn a_wall_jump_still_works_just_after_the_stick_has_turned_away() {
    play(&shaft(), [0.6, 0.0, 0.0], kicker(), |course| {
        course.go([4.0, 0.0, 0.0]).jump().until(Wall).run(0.2);
        course.go([-4.0, 0.0, 0.0]).run(0.1);
        assert!(course.jump().run(0.2).y > 0.7);
    });
}

#[test]
fn jumps_from_wall_to_wall_climb_a_shaft_with_no_stick() {
    play(&shaft(), [0.6, 0.0, 0.0], kicker(), |course| {
        course.go([4.0, 0.0, 0.0]).jump().until(Wall).go([0.0; 3]);
        for _ in 0..6 {
            course.jump().run(0.4);
        }
        assert!(course.at().y > 7.0, "{}", course.at());
    });
}

#[test]
fn without_a_wall_setting_a_wall_is_as_it_was() {
    let mut course = Course::new(Setup::Plain, &shaft(), [0.6, 0.0, 0.0], Settings::default());
    course.go([4.0, 0.0, 0.0]).jump().run(0.7);
    course.jump().run(1.0);
    assert_eq!(course.modes(), "walk air walk");
}
