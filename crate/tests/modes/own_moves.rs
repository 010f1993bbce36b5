//! What a game makes moves of its own from.

use surefoot::MovementMode::{Air, Manual, Walk};
use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{Collider, Input, Locomotion, Move, Settings, World};

use super::course::*;
use super::random::Random;
use super::stage::{SKIN, Stage, block, floor, near, with};

fn manual() -> Settings {
    with(Settings::default(), |s| s.locomotion = Locomotion::Manual)
}

fn stairs() -> Vec<Collider> {
    (0..5)
        .map(|n| block([1.0 + n as f32 * 0.3, 0.0, -2.0], [9.0, (n + 1) as f32 * 0.2, 2.0]))
        .chain([floor()])
        .collect()
}

#[test]
fn moves_add_up_are_made_once_and_leave_no_momentum() {
    for settings in [Settings::default(), manual()] {
        play(&[floor()], [0.0; 3], settings, |course| {
            let half = course.direction([0.03, 0.0, 0.02]);
            (0..2).for_each(|_| course.move_by(half).unwrap());
            near(course.run(0.5).distance(DVec3::new(0.06, 0.0, 0.04)), 0.0, 1e-3);
            assert!(course.grounded());
        });
    }
}

#[test]
fn a_move_for_each_frame_is_covered_and_drawn_at_an_even_pace_at_any_frame_rate() {
    for (rate, unevenness) in
        [(30.0, 0.0), (45.0, 0.0), (60.0, 0.0), (75.0, 0.0), (144.0, 0.0), (240.0, 0.0), (90.0, 0.6)]
    {
        let (mut stage, mut random) = (Stage::settled([floor()], [0.0; 3], Settings::default()), Random::new(1));
        let (mut time, mut drawn) = (0.0, 0.0);
        while time < 2.0 {
            let frame = (1.0 + unevenness * random.between(-1.0, 1.0)) / rate;
            stage.move_by([3.0 * frame, 0.0, 0.0]).unwrap();
            let alpha = stage.world.advance(frame, |_, _| {}).unwrap();
            let pace = (stage.pose(alpha).position.x - std::mem::replace(&mut drawn, stage.pose(alpha).position.x))
                / f64::from(frame);
            assert!(time < 0.1 || (pace - 3.0).abs() < 0.01, "{pace} m/s at {rate} frames a second");
            time += frame;
        }
        stage.world.advance(0.05, |_, _| {}).unwrap();
        near(stage.position().x, 3.0 * f64::from(time), 1e-3);
    }
}

#[test]
fn a_manual_character_ignores_input_and_gravity_and_its_moves_take_stairs() {
    play(&stairs(), [0.0; 3], manual(), |course| {
        near(course.go([4.0, 0.0, 0.0]).jump().run(0.5).length(), 0.0, 1e-3);
        for _ in 0..(2.0 / course.dt) as usize {
            let run = course.direction([2.0, -1.0, 0.0]) * course.dt;
            course.move_by(run).unwrap();
            course.tick();
            assert!(course.grounded());
        }
        near(course.at().y, 1.0 + SKIN, 1e-3);
        let lift = course.direction([0.0, 0.05, 0.0]);
        course.move_by(lift).unwrap();
        near(course.run(0.5).y, 0.05, 1e-3);
        assert!(course.mode() == Manual && !course.grounded());
    });
}

#[test]
fn a_long_move_does_not_pass_a_thin_wall() {
    for settings in [Settings::default(), manual()] {
        for rise in [0.0, 30.0] {
            let mut stage = Stage::settled([floor(), block([9.0, 0.0, -9.0], [9.001, 99.0, 9.0])], [0.0; 3], settings);
            stage.move_by([900.0, rise, 0.0]).unwrap();
            stage.tick();
            near(stage.position().x, 8.7 - SKIN, 1e-3);
        }
    }
}

#[test]
fn setting_a_characters_own_velocity_changes_nothing() {
    let slope = with(floor(), |c| c.rotation = Quat::from_rotation_z(0.3));
    let [mut plain, mut set] = [0, 1].map(|_| Stage::settled([slope.clone()], [0.0, 0.1, 0.0], Settings::default()));
    for step in 0..200 {
        let velocity = set.velocity();
        set.set_velocity(velocity).unwrap();
        for stage in [&mut plain, &mut set] {
            stage.set_input(with(Input::velocity([3.0, 0.0, 1.0]), |input| input.jump = step == 50)).unwrap();
            stage.tick();
        }
        assert_eq!(plain.world.hash(), set.world.hash());
    }
}

#[test]
fn a_velocity_that_is_set_stops_a_jumper_or_launches_a_walker() {
    play(&[floor()], [0.0; 3], Settings::default(), |course| {
        let frame = course.velocity();
        course.go([4.0, 0.0, 0.0]).jump().run(0.4);
        course.go([0.0; 3]).set_velocity(frame).unwrap();
        near(course.run(0.3).x, 0.0, 0.01);
        course.until(Walk).run(0.3);
        let velocity = course.velocity() + course.direction([0.0, 6.0, 0.0]);
        course.set_velocity(velocity).unwrap();
        near(course.press(|input| input.jump_held = false).run(0.5).y, 3.0 - 9.81 / 8.0, 0.06);
        assert_eq!(course.mode(), Air);
    });
}

#[test]
fn a_level_velocity_keeps_a_walker_on_a_slope() {
    for tilt in [-0.5, 0.5] {
        let slope = with(floor(), |c| c.rotation = Quat::from_rotation_z(tilt));
        let mut stage = Stage::settled([slope], [0.0, 0.1, 0.0], with(Settings::default(), |s| s.acceleration = 0.0));
        stage.set_velocity([5.0, 0.0, 0.0]).unwrap();
        stage.watch(0.5, |stage| assert!(stage.grounded()));
        near(stage.velocity().length(), 5.0, 1e-3);
    }
}

#[test]
fn the_model_faces_where_it_is_told_while_the_character_goes_elsewhere() {
    play(&[floor()], [0.0; 3], Settings::default(), |course| {
        let aim = course.direction([0.0, 0.6, 0.8]) * 1e-3;
        course.go([4.0, 0.0, 0.0]).press(|input| input.face = Some(aim)).run(1.0);
        assert!(course.facing().dot(course.direction(Vec3::Z)) > 0.98);
        course.press(|input| input.face = None).run(1.0);
        assert!(course.facing().dot(course.direction(Vec3::X)) > 0.98);
    });
}

#[test]
fn a_facing_that_comes_with_a_teleport_holds_under_the_gravity_there() {
    let mut stage = Stage::settled([floor()], [0.0; 3], Settings::default());
    stage.world.set_gravity_direction([1.0, 0.0, 0.0]).unwrap();
    stage.teleport([0.0, 9.0, 0.0], [0.0; 3]).unwrap();
    stage.set_facing([0.0, 1.0, 0.0]).unwrap();
    stage.tick();
    assert!(stage.facing().y > 0.999, "{}", stage.facing());
}

#[test]
fn gravity_scales_shape_a_jump() {
    let settings = with(Settings::default(), |s| (s.gravity_scale, s.fall_gravity_scale) = (0.5, 4.0));
    play(&[floor()], [0.0; 3], settings, |course| {
        let (pull, start) = (9.81 / 2.0, course.at().y);
        near(course.jump().run(1.0).y, 5.0 - pull / 2.0, 0.05);
        course.run(0.3);
        let fall: f64 = 1.3 - 5.0 / pull;
        near(course.at().y - start, 12.5 / pull - 2.0 * pull * fall * fall, 0.06);
    });
}

/// A game's whole controller: gravity, and the stateless mover.
fn walk(world: &World, up: Vec3, start: DVec3, velocity: Vec3, seconds: f32) -> DVec3 {
    let (dt, mut fall, mut request) = (1.0 / 60.0, 0.0, with(Move::new(start, Vec3::ZERO), |m| m.up = Some(up)));
    for _ in 0..(seconds * 60.0) as usize {
        fall = if request.grounded { 0.0 } else { fall } + 9.81 * dt;
        request.displacement = (velocity - up * fall) * dt;
        let moved = world.move_and_slide(&request).unwrap();
        (request.position, request.grounded) = (moved.position, moved.grounded);
    }
    request.position
}

#[test]
fn the_stateless_mover_takes_stairs_under_any_up_and_changes_nothing() {
    for setup in [Setup::Plain, Setup::TurnedGravity] {
        let course = Course::new(setup, &stairs(), [0.0; 3], Settings::default());
        let (hash, up) = (course.world.hash(), course.direction(Vec3::Y));
        let end = walk(&course.world, up, (up * 0.5).as_dvec3(), course.direction([2.0, 0.0, 0.0]), 3.0);
        near(end.dot(up.as_dvec3()), 1.0 + SKIN, 1e-3);
        assert_eq!(course.world.hash(), hash);
    }
}

#[test]
fn the_stateless_mover_gets_out_of_an_overlap_and_names_what_it_touches() {
    let mut world = World::default();
    let [floor, wall] =
        [floor(), block([1.0, 0.0, -9.0], [2.0, 3.0, 9.0])].map(|piece| world.add_collider(piece).unwrap());
    let moved = world.move_and_slide(&Move::new([0.0, -0.2, 0.0], [3.0, 0.0, 1.0])).unwrap();
    near(moved.position.distance(DVec3::new(0.7 - SKIN, SKIN, 1.0)), 0.0, 1e-3);
    assert_eq!((moved.ground_collider, moved.ground_normal), (Some(floor), Some(Vec3::Y)));
    assert!(moved.contacts.iter().any(|contact| contact.collider == Some(wall) && contact.normal == Vec3::NEG_X));
    let refusal = world.move_and_slide(&with(Move::new([0.0; 3], [0.0; 3]), |m| m.radius = 2.0)).unwrap_err();
    assert_eq!(refusal.to_string(), "height must be at least twice the radius");
}
