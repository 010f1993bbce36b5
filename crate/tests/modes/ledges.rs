//! Mantling and hanging.

use surefoot::MovementMode::{Air, Hang, Mantle, Walk};
use surefoot::{Collider, Settings};

use super::course::*;
use super::stage::{SKIN, block, floor, near, with};

/// A jump rises by 1.27 m.
fn mantler() -> Settings {
    with(Settings::default(), |s| s.mantle_height = 1.0)
}

fn hanger() -> Settings {
    with(Settings::default(), |s| s.ledge_hang = true)
}

fn wall(height: f32) -> Collider {
    block([2.0, 0.0, -1.0], [6.0, height, 1.0])
}

const START: [f64; 3] = [1.6, 0.0, 0.0];

#[test]
fn a_ledge_within_the_mantle_height_of_a_jump_is_mantled_and_a_higher_one_is_not() {
    play(&[floor(), wall(2.1)], START, mantler(), |course| {
        course.go([4.0, 0.0, 0.0]).jump().until(Mantle).until(Walk);
        near(course.at().y, 2.1 + SKIN, 0.005);
        assert_eq!(course.modes(), "walk air mantle walk");
    });
    play(&[floor(), wall(2.45)], START, mantler(), |course| {
        course.go([4.0, 0.0, 0.0]).jump().run(1.5);
        assert_eq!(course.modes(), "walk air walk");
    });
}

#[test]
fn nothing_is_mantled_without_a_push_or_room_on_top_or_by_a_jump_that_clears_it() {
    let roof = block([2.0, 3.4, -1.0], [6.0, 4.0, 1.0]);
    let cases = [
        (vec![wall(2.1)], 0.0),
        (vec![wall(2.1), roof], 4.0),
        (vec![wall(0.6)], 4.0),
        (vec![wall(1.9), block([2.0, 1.9, -1.0], [6.0, 5.0, 1.0])], 4.0),
    ];
    for (mut pieces, speed) in cases {
        pieces.push(floor());
        play(&pieces, [1.69, 0.0, 0.0], mantler(), |course| {
            course.go([speed, 0.0, 0.0]).jump().run(1.1);
            assert_eq!(course.modes(), "walk air walk");
        });
    }
}

#[test]
fn a_window_and_a_fence_are_mantled() {
    let window = vec![floor(), wall(1.6), block([2.0, 3.5, -1.0], [6.0, 9.0, 1.0])];
    let fence = vec![floor(), block([2.0, 0.0, -3.0], [2.05, 1.6, 3.0])];
    for pieces in [window, fence] {
        play(&pieces, START, with(mantler(), |s| s.mantle_height = 3.8), |course| {
            course.go([4.0, 0.0, 0.0]).jump().until(Mantle).until(Walk);
            near(course.at().y, 1.6 + SKIN, 0.005);
        });
    }
}

#[test]
fn a_mantle_gives_way_when_the_room_on_top_goes() {
    let mut course = Course::new(Setup::Plain, &[floor(), wall(2.1)], START, mantler());
    course.go([4.0, 0.0, 0.0]).jump().until(Mantle);
    course.world.add_collider(block([2.0, 2.1, -1.0], [3.0, 5.0, 1.0])).unwrap();
    course.until(Air).until(Walk);
    near(course.at().x, 1.7 - SKIN, 0.002);
    near(course.at().y, SKIN, 0.002);
}

fn hang(course: &mut Course) {
    let facing = course.direction([1.0, 0.0, 0.0]);
    course.set_facing(facing).unwrap();
    course.jump().until(Hang).run(0.4);
}

#[test]
fn hands_catch_a_ledge_and_hold_still_until_forward_or_a_jump_climbs_it() {
    let slab = block([2.0, 2.9, -1.0], [6.0, 3.0, 1.0]);
    for (ledge, by_jump) in [(wall(3.0), false), (wall(3.0), true), (slab, false)] {
        play(&[floor(), ledge], START, hanger(), |course| {
            hang(course);
            near(course.run(1.0).length(), 0.0, 1e-3);
            near(course.at().y, 3.0 - 1.05 * 1.8 + SKIN, 0.005);
            near(course.at().x, 1.7 - SKIN, 0.005);
            if by_jump { course.jump() } else { course.go([4.0, 0.0, 0.0]) }.until(Walk);
            near(course.at().y, 3.0 + SKIN, 0.005);
            assert_eq!(course.modes(), "walk air hang mantle walk");
        });
    }
}

#[test]
fn a_push_that_is_held_hangs_for_a_moment_and_then_climbs() {
    play(&[floor(), wall(3.0)], START, hanger(), |course| {
        course.go([4.0, 0.0, 0.0]).jump().until(Hang).run(0.2);
        assert_eq!(course.mode(), Hang);
        course.until(Mantle).until(Walk);
    });
}

#[test]
fn a_crouch_drops_from_a_ledge_which_is_not_caught_again() {
    play(&[floor(), wall(3.0)], START, hanger(), |course| {
        hang(course);
        course.press(|input| input.crouch = true).tick();
        course.press(|input| input.crouch = false).until(Walk);
        assert_eq!(course.modes(), "walk air hang air walk");
    });
}

#[test]
fn a_ledge_is_caught_in_a_fast_fall_but_not_when_walking_off_it() {
    play(&[floor(), wall(3.0)], [3.0, 3.0, 0.0], hanger(), |course| {
        course.go([-1.0, 0.0, 0.0]).until(Air).until(Walk);
        assert!(!course.modes().contains("hang"));
    });
    for rate in [30.0, 60.0, 240.0] {
        for height in [15.0, 15.2, 15.4] {
            let mut course = Course::new(Setup::Rate(rate), &[floor(), wall(3.0)], START, hanger());
            course.teleport([1.69, height, 0.0], [0.0; 3]).unwrap();
            course.set_facing([1.0, 0.0, 0.0]).unwrap();
            course.until(Hang).run(0.5);
            near(course.at().y, 3.0 - 1.05 * 1.8 + SKIN, 0.005);
        }
    }
}

#[test]
fn a_shimmy_goes_round_an_outer_corner_and_an_inner_one() {
    play(&[floor(), wall(3.0), block([4.0, 0.0, 1.0], [6.0, 3.0, 9.0])], START, hanger(), |course| {
        hang(course);
        near(course.go([0.0, 0.0, 4.0]).run(4.0).y, 0.0, 0.01);
        near(course.at().x, 3.7 - SKIN, 0.01);
        assert!(course.at().z > 2.5 && course.modes() == "walk air hang", "{}", course.at());
    });
}

#[test]
fn a_shimmy_stops_where_the_ledge_ends() {
    play(&[floor(), wall(3.0), block([2.0, 0.0, 1.0], [6.0, 9.0, 9.0])], START, hanger(), |course| {
        hang(course);
        course.go([0.0, 0.0, 4.0]).run(2.0);
        near(course.at().z, 0.95, 0.15);
        assert_eq!(course.modes(), "walk air hang");
    });
}
