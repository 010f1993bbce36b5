//! A body that leaves its feet behind: jumps, turns of gravity, teleports and restores.

use super::figure::{SPEED, biped, walking};
use super::gaits::assert_sound;
use super::natural::weight;
use super::terrain::{self, Solid, Terrain, floor};
use super::walk::{Tilt, Walk};
use std::f32::consts::{FRAC_PI_2, PI};
use surefoot::footing::{Rig, Role, Stages};
use surefoot::glam::{DVec3, Quat, Vec3};

fn teleport_by(walk: &mut Walk, offset: Vec3) {
    let position = walk.character().position() + DVec3::from(offset);
    walk.character().teleport(position, Vec3::ZERO).unwrap();
}

/// At every step, no heel or toe is inside anything and every planted foot touches something.
fn assert_honest(walk: &mut Walk, velocity: Vec3, seconds: f32, case: &str) {
    let measures = walk.measure_for(seconds, |_| velocity);
    let gap = measures.gaps.iter().fold(0.0_f32, |widest, &gap| widest.max(gap));
    assert!(gap <= 0.01 && measures.inside <= 0.01, "{case}: a gap of {gap}, {} inside", measures.inside);
}

#[test]
fn feet_leave_the_ground_in_a_jump_and_find_it_again() {
    let flat = terrain::flat();
    let mut walk = Walk::mannequin(&flat);
    walk.character().add_velocity(Vec3::Y * 5.0).unwrap();
    walk.go(Vec3::ZERO, 0.4);
    assert!(walk.legs().iter().all(|leg| !leg.planted && leg.toe.y > 0.9));
    assert_sound(&walk.measure_for(2.0, |_| Vec3::ZERO), "landing");
}

#[test]
fn when_gravity_turns_feet_let_go_of_the_floor_and_stand_on_the_wall_or_ceiling() {
    let wall = Solid::block([-4.0, -1.0, -3.0], [30.0, 9.0, -2.0]);
    // The lowest room leaves the capsule no space to turn in.
    for height in [1.9, 2.5, 6.0] {
        let room = Terrain::new("room", 0.0, vec![floor(-4.0, 30.0, 0.0), floor(-4.0, 30.0, height + 1.0), wall]);
        for (angle, ground) in [(PI, 1), (FRAC_PI_2, 2)] {
            for (speed, turn_time) in [(0.0, 0.0), (1.4, 0.0), (0.0, 0.15), (1.4, 0.15), (4.0, 0.15)] {
                let case = format!("{angle} rad in {turn_time} s at {speed} m/s under {height} m");
                let mut walk = Walk::mannequin(&room);
                walk.configure(|settings| settings.gravity_turn_time = turn_time);
                walk.go(Vec3::X * speed, 1.0);
                walk.world.rotate_gravity(Quat::from_rotation_x(angle)).unwrap();
                assert_honest(&mut walk, Vec3::X * speed, 2.0, &case);
                assert_sound(&walk.measure_for(1.5, |_| Vec3::ZERO), &case);
                for leg in walk.legs() {
                    assert!(leg.planted && room.solids[ground].distance(leg.toe, 0.0).abs() < 0.01, "{case}");
                }
            }
        }
    }
}

#[test]
fn a_teleport_of_any_length_is_no_walk_and_feet_come_along() {
    let flat = terrain::flat();
    for distance in [0.03, 0.1, 0.3, 0.6, 5.0] {
        let mut walk = Walk::mannequin(&flat);
        teleport_by(&mut walk, Vec3::X * distance);
        for _ in 0..90 {
            walk.step(Vec3::ZERO);
            assert!(weight(&walk, Role::Idle) > 0.99, "{distance} m set it walking");
            // Standing, an ankle is 0.1 m to the side. A short move leaves it where it is, until it steps.
            assert!(walk.legs().iter().all(|leg| (leg.ankle.x - distance).abs() < 0.25), "{distance} m");
        }
        assert!(walk.legs().iter().all(|leg| leg.planted && (leg.ankle.x - distance).abs() < 0.17), "{distance} m");
    }
}

#[test]
fn one_who_is_pushed_along_does_walk() {
    // The wall meets the capsule after 0.8 s, at 1.4 m/s, and stops 0.3 m further on.
    let wall = Solid { sway: Vec3::X * 2.0, ..Solid::block([-3.0, 0.0, -3.0], [-2.0, 3.0, 3.0]) };
    let yard = Terrain::new("yard", 0.0, vec![floor(-4.0, 14.0, 0.0), wall]);
    let mut walk = Walk::mannequin(&yard);
    walk.go(Vec3::ZERO, 0.25);
    assert!(walk.position().x > 0.1 && weight(&walk, Role::Idle) < 0.8, "{}", weight(&walk, Role::Idle));
    assert_honest(&mut walk, Vec3::ZERO, 2.0, "pushed");
}

#[test]
fn one_who_is_teleported_into_the_air_falls_with_no_foot_planted() {
    let flat = terrain::flat();
    for offset in [Vec3::Y * 0.6, Vec3::Y * 3.0, Vec3::X * 20.0] {
        let mut walk = Walk::mannequin(&flat);
        teleport_by(&mut walk, offset);
        for _ in 0..10 {
            walk.step(Vec3::ZERO);
            assert!(walk.legs().iter().all(|leg| !leg.planted), "{offset}");
        }
        assert!(weight(&walk, Role::Fall) > 0.5, "{offset}");
    }
}

#[test]
fn a_restored_runner_runs_on_with_its_feet_on_the_ground() {
    for ground in [terrain::flat(), terrain::stairs(0.17, 0.29)] {
        for steps_back in [1, 3, 8, 40] {
            let case = format!("{steps_back} steps back on {}", ground.name);
            let mut walk = Walk::mannequin(&ground);
            walk.go(Vec3::X * 4.0, 0.9);
            let saved = walk.world.snapshot();
            (0..steps_back).for_each(|_| walk.step(Vec3::X * 4.0));
            walk.world.restore(&saved).unwrap();
            walk.step(Vec3::X * 4.0);
            assert!(weight(&walk, Role::Run) > 0.5, "{case}: it stood");
            assert_honest(&mut walk, Vec3::X * 4.0, 1.0, &case);
        }
    }
}

#[test]
fn a_restored_rider_stands_on_where_its_platform_was() {
    let deck = Solid { sway: Vec3::new(2.0, 1.0, 0.0), spin: 1.0, ..floor(-6.0, 10.0, 0.0) };
    let deck = Terrain::new("deck", 0.0, vec![deck]);
    let mut walk = Walk::mannequin(&deck);
    walk.go(Vec3::ZERO, 1.0);
    let (saved, time) = (walk.world.snapshot(), walk.time);
    walk.step(Vec3::ZERO);
    let first = walk.legs();
    walk.go(Vec3::ZERO, 1.0);
    walk.world.restore(&saved).unwrap();
    walk.time = time;
    walk.step(Vec3::ZERO);
    assert!(walk.legs().iter().zip(first).all(|(leg, first)| leg.planted && leg.toe.distance(first.toe) < 0.001));
}

#[test]
fn another_engines_walker_strides_on_after_a_teleport() {
    let plain = Terrain::new("plain", 0.0, vec![floor(-4.0, 90.0, 0.0)]);
    for tenths in 0..10_u8 {
        let mut walk = Walk::new(&plain, Tilt::Upright, Rig::new(biped()).unwrap(), Stages::ALL);
        walk.engine = Some(walking);
        walk.go(Vec3::X * SPEED, 1.0 + 0.1 * f32::from(tenths));
        teleport_by(&mut walk, Vec3::X * 50.0);
        for _ in 0..90 {
            walk.step(Vec3::X * SPEED);
            // The clip's own feet go 0.3 m to either side of the hips, and lift by 0.1 m.
            for leg in walk.legs() {
                assert!(
                    (leg.ankle.x - leg.hip.x).abs() < 0.55 && leg.ankle.y < 0.3,
                    "{} at {tenths}",
                    leg.ankle - leg.hip
                );
            }
        }
    }
}
