//! Ledges, walls, stops and other engines' poses.

use super::figure::{SPEED, biped, walking};
use super::gaits::assert_sound;
use super::terrain::{self, Solid, Terrain, floor};
use super::walk::{Tilt, Walk};
use surefoot::footing::{Rig, Stages, Transform};
use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{Ledge, Settings};

#[test]
fn at_a_ledge_both_feet_end_on_support_and_the_pelvis_does_not_sink() {
    let flat = terrain::flat();
    let standing = Walk::mannequin(&flat).pelvis().y;
    // Side on, with one foot over the drop and then the body's middle too; and facing it.
    for (low, high) in [
        ([-4.0, -3.0], [4.0, 0.03]),
        ([-4.0, -3.0], [4.0, -0.08]),
        ([-4.0, 0.0], [4.0, 3.0]),
        ([-4.0, -3.0], [1.0, 3.0]),
    ] {
        for drop in [0.6, 5.0] {
            let ledge = Terrain::new(
                "ledge",
                0.0,
                vec![Solid::block([low[0], -6.0, low[1]], [high[0], 0.0, high[1]]), floor(-9.0, 9.0, -drop)],
            );
            let mut walk = Walk::mannequin(&ledge);
            while walk.position().x < 0.98 {
                walk.step(Vec3::X);
            }
            walk.go(Vec3::ZERO, 2.0);
            for leg in walk.legs() {
                assert!(
                    leg.planted
                        && [leg.heel, leg.toe].iter().all(|&end| ledge.solids[0].distance(end, 0.0).abs() < 0.01),
                    "{low:?} {high:?}"
                );
            }
            assert!(walk.pelvis().y > standing - 0.02, "{low:?} {high:?}: the pelvis sank to {}", walk.pelvis().y);
        }
    }
}

#[test]
fn a_character_that_stops_brings_its_feet_under_it_and_leaves_them() {
    for terrain in [terrain::flat(), terrain::stairs(0.22, 0.28), terrain::slope(35.0)] {
        let mut walk = Walk::mannequin(&terrain);
        walk.go(Vec3::X * 4.0, 1.1);
        walk.go(Vec3::ZERO, 1.5);
        let settled = walk.legs();
        walk.go(Vec3::ZERO, 5.0);
        for (before, leg) in settled.iter().zip(walk.legs()) {
            assert!(leg.planted && leg.toe.distance(before.toe) < 1e-4, "{}", terrain.name);
            assert!((leg.ankle.x - walk.position().x).abs() < 0.25, "{}", terrain.name);
        }
    }
}

#[test]
fn wandering_among_walls_and_steps_keeps_feet_out_of_them() {
    let mut room = terrain::rubble(7);
    room.solids.extend(terrain::stairs(0.2, 0.3).solids.iter().skip(1).take(3));
    room.solids.extend([-1.0, 8.0].map(|x| Solid::block([x - 1.0, -0.5, -5.0], [x, 3.0, 5.0])));
    room.solids.extend([-1.5, 2.5].map(|z| Solid::block([-3.0, -0.5, z - 1.0], [9.0, 3.0, z])));
    let measures = Walk::mannequin(&room).measure(&mut |_| {}, |walk| {
        let turn = (walk.time / 0.9).floor();
        let way = Quat::from_rotation_y(turn * turn * 1.7) * Vec3::X + Vec3::X * 0.2;
        (walk.time < 90.0).then_some(way * [1.4, 4.0, 0.0, 0.5, 2.4][turn as usize % 5])
    });
    assert_sound(&measures, "wandering");
}

#[test]
fn another_engines_pose_is_corrected_and_only_in_the_legs_and_pelvis() {
    let stairs = terrain::stairs(0.17, 0.29);
    let mut walk = Walk::new(&stairs, Tilt::Upright, Rig::new(biped()).unwrap(), Stages::ALL);
    let rate = 0.9 / SPEED;
    let mut planted = 0;
    while walk.position().x < 8.0 {
        walk.step(Vec3::X * 0.9);
        let (mut pose, playing) = walking(walk.time * rate);
        pose[3].rotation = Quat::from_rotation_y(walk.time);
        let given = pose.clone();
        walk.world.correct_pose(walk.hero, &mut pose, &[playing], walk.dt, 1.0).unwrap();
        assert_eq!(pose[2..4], given[2..4]);
        for leg in walk.legs() {
            let gap = stairs.nearest(leg.heel, 0.0).0.min(stairs.nearest(leg.toe, 0.0).0);
            assert!(gap > -0.01 && (!leg.planted || gap < 0.01), "a gap of {gap} at {}", walk.position());
            planted += u16::from(leg.planted);
        }
    }
    assert!(f32::from(planted) * walk.dt > walk.time - 0.7);
    let refusal = walk.world.correct_pose(walk.hero, &mut [Transform::IDENTITY], &[], 0.01, 1.0).unwrap_err();
    assert!(refusal.to_string().starts_with("pose"));
}

#[test]
fn footing_is_not_in_the_hash_and_goes_with_its_character() {
    let flat = terrain::flat();
    let (mut with, mut without) = (Walk::mannequin(&flat), Walk::mannequin(&flat));
    without.world.remove_footing(without.hero).unwrap();
    assert!(without.world.footing(without.hero).is_err());
    for walk in [&mut with, &mut without] {
        walk.go(Vec3::X, 1.0);
    }
    assert_eq!(with.world.hash(), without.world.hash());
    with.world.remove_character(with.hero).unwrap();
    let next = with.world.add_character(DVec3::ZERO, Settings::default()).unwrap();
    with.world.step(0.01).unwrap();
    assert!(with.world.footing(with.hero).is_err() && with.world.footing(next).is_err());
}

#[test]
fn a_fall_ends_with_a_foot_on_the_ground_and_the_body_going_on_down() {
    let flat = terrain::flat();
    for height in [0.7, 1.3, 3.0, 8.0] {
        let mut walk = Walk::mannequin(&flat);
        walk.character().teleport([0.0, height, 0.0], Vec3::ZERO).unwrap();
        let mut hips = 0.0;
        while !walk.character().grounded() {
            hips = walk.pelvis().y - walk.position().y;
            walk.step(Vec3::ZERO);
        }
        let lowest = walk.legs().iter().map(|leg| leg.heel.y.min(leg.toe.y)).fold(f32::MAX, f32::min);
        assert!(lowest < 0.03, "soles {lowest} up after {height} m");
        assert!(walk.pelvis().y < hips + 0.01, "the pelvis fell behind after {height} m");
        walk.go(Vec3::ZERO, 0.12);
        let plants: Vec<_> = walk.legs().iter().map(|leg| leg.toe).collect();
        walk.go(Vec3::ZERO, 1.0);
        assert!(walk.legs().iter().zip(plants).all(|(leg, toe)| leg.planted && leg.toe.distance(toe) < 0.01));
    }
}

#[test]
fn stepping_off_a_ledge_puts_a_foot_out_over_the_drop() {
    let solids = vec![Solid::block([-4.0, -6.0, -3.0], [2.0, 0.0, 3.0]), floor(-9.0, 9.0, -2.0)];
    let ledge = Terrain::new("ledge", 0.0, solids);
    let mut walk = Walk::mannequin(&ledge);
    walk.configure(|settings| settings.ledge = Ledge::StepOff);
    while walk.position().x < 2.3 {
        walk.step(Vec3::X * 1.4);
    }
    let foremost = walk.legs().iter().map(|leg| leg.toe.x).fold(f32::MIN, f32::max);
    assert!(foremost > walk.pelvis().x, "the toes are at {foremost}");
}
