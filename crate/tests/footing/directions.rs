//! Going one way while facing another, turning on the spot, and running round a curve.

use super::figure::{SPEED, biped, stepping, walking};
use super::gaits::assert_sound;
use super::manner::{Strafe, circle, field, wall, yard};
use super::natural::weight;
use super::terrain;
use super::walk::{Tilt, Walk};
use surefoot::footing::{Rig, Role, Stages};
use surefoot::glam::{Quat, Vec3};

fn assert_uncrossed(strafe: &Strafe, case: &str) {
    assert_sound(&strafe.feet, case);
    // The mannequin's shins are 10 cm thick.
    assert!(strafe.apart > 0.03 && strafe.clearance > 0.09, "{case}: {} and {} m", strafe.apart, strafe.clearance);
}

#[test]
fn in_eight_directions_feet_hold_legs_do_not_cross_and_the_chest_faces_its_way() {
    for (speed, tilt) in [(0.6, Tilt::Leaning), (1.4, Tilt::Upright), (2.4, Tilt::Upright), (4.0, Tilt::Turned)] {
        for eighth in 0..8 {
            let case = format!("{eighth} eighths at {speed} m/s");
            let [start, stride] = Strafe::towards(Rig::mannequin(), tilt, eighth, speed);
            [&start, &stride].into_iter().for_each(|strafe| assert_uncrossed(strafe, &case));
            assert!(stride.chest < 20.0, "{case}: the chest is off by {}°", stride.chest);
            assert!(stride.feet.planted > if speed < 2.0 { 0.5 } else { 0.25 }, "{case}: {}", stride.feet.planted);
        }
    }
}

#[test]
fn feet_hold_on_stairs_sideways_and_backwards() {
    let stairs = terrain::stairs(0.17, 0.29);
    for face in [Vec3::X, Vec3::Z] {
        let mut walk = Walk::mannequin(&stairs);
        walk.face = Some(face);
        let measures = walk.there_and_back(1.2, &mut |_| {});
        assert_sound(&measures, &format!("facing {face}"));
        assert!(measures.planted > 0.45, "facing {face}: planted for {}", measures.planted);
    }
}

#[test]
fn one_who_looks_all_round_as_it_goes_keeps_its_feet() {
    let field = field();
    for speed in [1.4, 4.0] {
        let look = |time: f32| Quat::from_rotation_y(1.5 * time) * Vec3::NEG_Z;
        let strafe = Strafe::measure(&mut Walk::mannequin(&field), Vec3::NEG_Z * speed, 9.0, look);
        assert_sound(&strafe.feet, &format!("{speed} m/s"));
        assert!(strafe.feet.planted > if speed < 2.0 { 0.45 } else { 0.22 }, "{speed}: {}", strafe.feet.planted);
    }
}

#[test]
fn turning_on_the_spot_takes_steps() {
    for (degrees, rate) in [(90.0, 45.0), (-360.0, 180.0), (360.0, 120.0), (180.0, 1e4), (-135.0, 1e4)] {
        let (turn, steps) = Strafe::turning(degrees, rate);
        let case = format!("{degrees}° at {rate}°/s");
        assert_uncrossed(&turn, &case);
        // No hip lets a foot turn by more than about a right angle in one step.
        assert!(steps as f32 >= 2.0 * degrees.abs() / 110.0, "{case}: {steps} steps");
    }
}

#[test]
fn on_a_circle_each_foot_is_down_for_a_quarter_of_the_time() {
    for (radius, speed) in [(2.0, 4.0), (1.0, 2.8), (5.0, 5.0)] {
        let round = circle(radius, speed);
        assert_sound(&round, &format!("a circle of {radius} m"));
        assert!(round.planted >= 0.25, "{radius} m: planted for {}", round.planted);
    }
}

#[test]
fn one_who_slides_along_a_wall_does_not_cross_its_legs() {
    let yard = yard(&[wall(3.0)]);
    let (mut walk, velocity) = (Walk::mannequin(&yard), Vec3::new(2.0, 0.0, 1.0));
    walk.go(velocity, 2.0);
    for _ in 0..120 {
        walk.step(velocity);
        let legs = walk.legs();
        assert!((legs[1].ankle - legs[0].ankle).dot(walk.axes()[1]) > 0.0);
    }
}

#[test]
fn a_rigs_own_clips_are_found_by_how_they_move_and_played_for_their_directions() {
    let mut data = biped();
    data.clips.extend([Vec3::Z, Vec3::NEG_X * 0.4].map(stepping));
    let rig = Rig::new(data).unwrap();
    let roles = [Role::Walk, Role::WalkBack, Role::StrafeLeft, Role::StrafeRight];
    assert_eq!(roles.map(|role| rig.role(role)), [Some(0), Some(1), Some(2), None]);
    let field = field();
    // To the right it has no clip, and warps its walk.
    let ways = [(Vec3::Z, Role::WalkBack), (Vec3::NEG_X * 0.4, Role::StrafeLeft), (Vec3::X, Role::Walk)];
    let mut walk = Walk::new(&field, Tilt::Upright, rig, Stages::ALL);
    for (velocity, role) in ways {
        assert_sound(&Strafe::measure(&mut walk, velocity, 3.0, |_| Vec3::NEG_Z).feet, &format!("{role:?}"));
        assert!(weight(&walk, role) > 0.5, "{role:?} has {}", weight(&walk, role));
    }
}

#[test]
fn another_engines_forward_walk_is_warped_too() {
    let field = field();
    let mut walk = Walk::new(&field, Tilt::Upright, Rig::new(biped()).unwrap(), Stages::ALL);
    walk.engine = Some(walking);
    let velocity = Vec3::new(1.0, 0.0, -0.6).normalize() * SPEED;
    Strafe::measure(&mut walk, velocity, 2.0, |_| Vec3::NEG_Z);
    assert_uncrossed(&Strafe::measure(&mut walk, velocity, 3.0, |_| Vec3::NEG_Z), "another engine");
    assert!(walk.axes()[1].z > 0.3, "the hips have not turned");
}
