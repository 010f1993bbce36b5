//! Friction, surfaces that cannot be walked on, and soft characters.

use surefoot::MovementMode::Air;
use surefoot::glam::{Quat, Vec3};
use surefoot::{Collider, Input, Settings, World};

use super::course::*;
use super::random::Random;
use super::stage::{DT, Stage, block, floor, instant, near, profile, with};

fn ice(friction: f32, tilt: f32) -> Collider {
    with(floor(), |c| (c.friction, c.rotation) = (friction, Quat::from_rotation_z(tilt)))
}

fn unwalkable(collider: Collider) -> Collider {
    with(collider, |c| c.walkable = false)
}

#[test]
fn friction_multiplies_acceleration_and_braking() {
    play(&[ice(0.1, 0.0)], [0.0; 3], Settings::default(), |course| {
        near(course.go([4.0, 0.0, 0.0]).run(1.0).x, 2.0, 0.08);
        near(course.go([0.0; 3]).run(1.5).x, 2.0, 0.08);
        near(course.run(0.5).length(), 0.0, 1e-3);
    });
}

#[test]
fn an_idle_character_slides_only_where_the_tangent_is_over_a_friction_under_one() {
    for (friction, tilt) in [(0.1, 0.3), (0.0, 0.1), (0.35, 0.3), (0.0, 0.0)] {
        for settings in [Settings::default(), instant()] {
            let mut stage = Stage::new([ice(friction, tilt)], [0.0, 0.045, 0.0], settings);
            stage.run(0.5);
            let before = stage.velocity().length();
            stage.run(1.0);
            let expected = (9.81 * (tilt.sin() - friction * tilt.cos())).max(0.0);
            near(stage.velocity().length() - before, expected.into(), 1e-3);
        }
    }
}

#[test]
fn a_gentle_ramp_and_a_low_step_that_are_not_walkable_are_walls() {
    for obstacle in [profile(&[[2.0, 0.0], [9.0, 1.5]]), block([2.0, 0.0, -9.0], [9.0, 0.2, 9.0])] {
        let mut stage = Stage::settled([floor(), unwalkable(obstacle)], [0.0; 3], Settings::default());
        stage.go([4.0, 0.0, 0.0]).watch(2.0, |stage| assert!(stage.grounded()));
        assert!(stage.position().x < 2.0 && stage.position().y < 0.01, "{}", stage.position());
    }
}

#[test]
fn a_character_slides_off_what_is_not_walkable_and_cannot_jump_from_it() {
    let mut stage =
        Stage::new([floor(), unwalkable(profile(&[[0.0, 0.0], [9.0, 3.0]]))], [6.0, 2.1, 0.0], Settings::default());
    stage.run(0.5);
    stage.press(|input| input.jump = true).watch(0.5, |stage| assert!(stage.mode() == Air && stage.velocity().y < 0.0));
    stage.run(3.0);
    assert!(stage.grounded() && stage.position().x < 0.0);
}

#[test]
fn a_v_that_is_not_walkable_still_lets_a_character_jump_out() {
    let mut stage =
        Stage::new([unwalkable(profile(&[[-4.0, 1.0], [0.0, 0.0], [4.0, 1.0]]))], [0.0, 0.5, 0.0], Settings::default());
    stage.run(1.0);
    assert!(stage.grounded() && stage.press(|input| input.jump = true).peak(1.0) > 1.2);
}

#[test]
fn bad_surface_options_are_refused_by_name() {
    for friction in [-0.1, f32::NAN, 101.0] {
        let refusal = World::default().add_collider(ice(friction, 0.0)).unwrap_err();
        assert_eq!(refusal.to_string(), "friction must be a number from 0 to 100");
    }
}

/// How many seconds 50 soft characters take to pass a door that is 1.2 m wide, if under a minute.
fn time_to_pass_a_door(seed: u64) -> Option<f32> {
    let (mut world, mut random) = (World::default(), Random::new(seed));
    let (speed, thickness, goal) = (random.between(1.2, 5.0), random.between(0.1, 2.0), random.between(0.1, 3.0));
    let jambs = [[-50.0, -0.6], [0.6, 50.0]].map(|[from, to]| block([0.0, 0.0, from], [thickness, 3.0, to]));
    for piece in jambs.into_iter().chain([floor()]) {
        world.add_collider(piece).unwrap();
    }
    let settings = with(Settings::default(), |s| s.soft_pushing = true);
    let scatter = random.pick(&[0.0, 0.1]);
    let mut spot = |n: u8| {
        Vec3::new(-2.0 - f32::from(n / 10) * 0.8, 0.0, f32::from(n % 10) * 0.8 - 3.6)
            + random.vector([scatter, 0.0, scatter])
    };
    let ids: Vec<_> = (0..50).map(|n| world.add_character(spot(n).as_dvec3(), settings).unwrap()).collect();
    (1..3600).map(|step| step as f32 * DT).find(|_| {
        for &id in &ids {
            let character = world.character_mut(id).unwrap();
            let position = character.position().as_vec3().with_y(0.0);
            let way = if position.x > 0.0 { Vec3::X } else { Vec3::X * goal - position };
            character.set_input(Input::velocity(way.normalize() * speed)).unwrap();
        }
        world.step(DT).unwrap();
        world.characters().all(|character| character.position().x > thickness.into())
    })
}

#[test]
fn fifty_soft_characters_pass_a_narrow_door_within_forty_seconds() {
    let times: Vec<_> = (0..12).map(time_to_pass_a_door).collect();
    println!("{times:?}");
    assert!(times.iter().all(|time| time.is_some_and(|time| time < 40.0)));
}

#[test]
fn soft_characters_that_overlap_come_apart_gently_and_then_rest() {
    let settings = with(Settings::default(), |s| s.soft_pushing = true);
    let mut stage = Stage::new([floor()], [0.0; 3], settings);
    let other = stage.world.add_character([0.4, 0.0, 0.0], settings).unwrap();
    stage.watch(1.0, |stage| assert_eq!(stage.velocity(), Vec3::ZERO));
    let rest = stage.position();
    near(stage.world.character(other).unwrap().position().x - rest.x, 0.6, 0.005);
    assert_eq!(stage.run(1.0), rest);
}
