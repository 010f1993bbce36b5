use surefoot::MovementMode::{Air, Climb, Mantle, Walk};
use surefoot::glam::Quat;
use surefoot::{Collider, EventKind, Input, Ledge, Pose, Settings, Shape, World};

use super::course::*;
use super::stage::{SKIN, block, floor, near, with};

fn climbable(collider: Collider) -> Collider {
    with(collider, |c| c.climbable = true)
}

/// A tower 4 m tall, with a ladder on its face at x = 2.
fn tower() -> [Collider; 3] {
    [floor(), block([2.05, 0.0, -3.0], [8.0, 4.0, 3.0]), climbable(block([2.0, 0.0, -0.4], [2.05, 4.0, 0.4]))]
}

#[test]
fn a_ladder_that_is_teleported_away_leaves_its_climber_behind_with_no_speed() {
    let mut world = World::default();
    world.add_collider(floor()).unwrap();
    let ladder = with(tower()[2].clone(), |ladder| ladder.kinematic = true);
    let ladder = world.add_collider(ladder).unwrap();
    let id = world.add_character([1.0, 0.0, 0.0], Settings::default()).unwrap();
    world.character_mut(id).unwrap().set_input(Input::velocity([4.0, 0.0, 0.0])).unwrap();
    (0..60).for_each(|_| world.step(1.0 / 60.0).unwrap());
    let before = world.character(id).unwrap().clone();
    assert_eq!(before.mode(), Climb);

    world.teleport_collider(ladder, Pose::new([200.0, 0.0, 0.0], Quat::IDENTITY)).unwrap();
    world.move_collider(ladder, Pose::new([200.0, 0.0, 0.0], Quat::from_rotation_y(0.01))).unwrap();
    world.step(1.0 / 60.0).unwrap();
    let after = world.character(id).unwrap();
    assert!(after.mode() == Air && after.position().distance(before.position()) < 0.05, "at {}", after.position());
}

#[test]
fn pushing_into_a_ladder_climbs_it_at_the_climbing_speed_and_mantles_at_the_top() {
    play(&tower(), [1.0, 0.0, 0.0], Settings::default(), |course| {
        course.go([4.0, 0.0, 0.0]).until(Climb).run(0.3);
        near(course.run(0.5).y, 1.0, 0.01);
        assert!(course.facing().dot(course.direction([1.0, 0.0, 0.0])) > 0.99 && !course.grounded());
        course.until(Walk);
        near(course.at().y, 4.0 + SKIN, 0.01);
        assert_eq!(course.modes(), "walk climb mantle walk");
        assert!(
            course.events.iter().any(|event| matches!(event, EventKind::ModeChanged { from: Climb, to: Mantle, .. }))
        );
    });
}

#[test]
fn a_climber_holds_still_without_input_and_pulling_back_takes_it_down() {
    play(&tower(), [1.0, 0.0, 0.0], Settings::default(), |course| {
        course.go([4.0, 0.0, 0.0]).until(Climb).run(0.8);
        course.go([0.0; 3]).run(0.3);
        near(course.run(1.0).length(), 0.0, 1e-3);
        course.go([-4.0, 0.0, 0.0]).until(Walk).run(0.5);
        assert_eq!(course.modes(), "walk climb walk");
    });
}

#[test]
fn input_a_little_off_square_does_not_drift_off_a_narrow_ladder() {
    play(&tower(), [1.5, 0.0, 0.0], Settings::default(), |course| {
        course.go([3.7, 0.0, 1.4]).until(Climb);
        near(course.run(1.0).z, 0.0, 0.01);
    });
}

#[test]
fn stepping_over_the_top_climbs_down_whatever_the_ledge_policy() {
    for ledge in [Ledge::Fall, Ledge::Block, Ledge::StepOff, Ledge::Slide] {
        play(&tower(), [4.0, 4.0, 0.0], with(Settings::default(), |s| s.ledge = ledge), |course| {
            course.go([-4.0, 0.0, 0.0]).until(Climb).run(1.0);
            near(course.at().x, 1.7 - SKIN, 0.01);
            course.until(Walk);
            assert_eq!(course.modes(), "walk climb walk");
        });
    }
}

#[test]
fn a_jump_pushes_off_though_the_stick_still_points_at_the_wall() {
    play(&tower(), [1.0, 0.0, 0.0], Settings::default(), |course| {
        course.go([4.0, 0.0, 0.0]).until(Climb).run(0.5);
        let moved = course.jump().run(0.2);
        assert!(course.mode() == Air && moved.x < -0.45 && moved.y > 0.6, "{moved}");
    });
}

#[test]
fn sideways_is_sideways_round_an_outer_corner_and_an_inner_one() {
    let walls = [
        floor(),
        climbable(block([2.0, 0.0, -3.0], [6.0, 9.0, 1.0])),
        climbable(block([4.0, 0.0, 1.0], [6.0, 9.0, 9.0])),
    ];
    play(&walls, [1.0, 0.0, 0.0], Settings::default(), |course| {
        course.go([4.0, 0.0, 0.0]).until(Climb).run(0.5);
        course.go([0.0, 0.0, 4.0]).run(0.2);
        near(course.run(3.0).y, 0.0, 0.01);
        near(course.at().x, 3.7 - SKIN, 0.01);
        assert!(course.at().z > 3.0 && course.modes() == "walk climb", "{}", course.at());
    });
}

#[test]
fn a_climber_stops_where_the_climbable_part_of_a_wall_ends() {
    let wall = [floor(), climbable(block([2.0, 0.0, -1.0], [3.0, 9.0, 1.0])), block([2.0, 0.0, 1.0], [3.0, 9.0, 9.0])];
    play(&wall, [1.0, 0.0, 0.0], Settings::default(), |course| {
        course.go([4.0, 0.0, 0.0]).until(Climb).run(0.5);
        course.go([0.0, 0.0, 4.0]).run(2.0);
        near(course.at().z, 1.0, 0.1);
        assert_eq!(course.modes(), "walk climb");
    });
}

#[test]
fn a_leaning_ladder_and_a_pole_can_be_climbed() {
    let leaning =
        with(climbable(block([2.0, -0.5, -0.5], [2.1, 6.5, 0.5])), |c| c.rotation = Quat::from_rotation_z(-0.35));
    let pole = climbable(Collider::new(Shape::capsule(0.1, 8.0).unwrap()).at([1.0, 4.0, 0.0]));
    for ladder in [leaning, pole] {
        play(&[floor(), ladder], [0.0; 3], Settings::default(), |course| {
            course.go([4.0, 0.0, 0.0]).until(Climb).run(0.3);
            near(course.run(1.0).length(), 2.0, 0.02);
        });
    }
}

#[test]
fn a_ladder_that_is_removed_or_an_impulse_drops_the_climber() {
    let on_ladder = || {
        with(Course::new(Setup::Plain, &tower(), [1.0, 0.0, 0.0], Settings::default()), |course| {
            course.go([4.0, 0.0, 0.0]).until(Climb).run(1.0);
        })
    };
    let mut course = on_ladder();
    course.world.remove_collider(course.pieces[2].0).unwrap();
    course.until(Air).until(Walk);
    let mut course = on_ladder();
    course.add_velocity([-5.0, 0.0, 0.0]).unwrap();
    assert!(course.run(0.2).x < -0.5 && course.mode() == Air);
}
