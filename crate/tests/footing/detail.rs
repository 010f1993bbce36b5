//! Levels of detail: what each keeps, and that none pops.

use super::figure::{SPEED, biped, walking};
use super::terrain::{self, Terrain, floor};
use super::walk::{Tilt, Walk};
use surefoot::footing::{Detail, Rig, Stages};
use surefoot::glam::Vec3;

const LEVELS: [Detail; 3] = [Detail::Full, Detail::Medium, Detail::Low];

fn field() -> Terrain {
    Terrain::new("field", 0.0, vec![floor(-4.0, 200.0, 0.0)])
}

#[test]
fn at_medium_detail_drawn_feet_keep_still_and_out_of_the_floor() {
    let field = field();
    let mut walk = Walk::mannequin(&field);
    walk.set_detail(Detail::Medium);
    walk.go(Vec3::X * 1.4, 1.0);
    walk.world.footing_mut(walk.hero).unwrap().drain_footsteps().count();
    let (mut last, mut still) = (walk.drawn(), 0);
    for _ in 0..300 {
        walk.step(Vec3::X * 1.4);
        let joints = walk.drawn();
        // The left toes' joint is 2 cm over the sole, and the body moves by 23 mm a step.
        assert!(joints[15].y > 0.01, "{}", joints[15]);
        still += usize::from(joints[15].distance(last[15]) < 0.003);
        last = joints;
    }
    assert!(still > 120, "still for {still} of 300 steps");
    // Two steps a second.
    assert!((9..=11).contains(&walk.world.footing_mut(walk.hero).unwrap().drain_footsteps().count()));
}

#[test]
fn at_medium_detail_feet_still_stand_on_treads() {
    let stairs = terrain::stairs(0.17, 0.29);
    let mut walk = Walk::mannequin(&stairs);
    walk.set_detail(Detail::Medium);
    let measures = walk.there_and_back(1.4, &mut |_| {});
    assert!(measures.planted > 0.45 && measures.gap() < 0.01 && measures.inside < 0.01, "{measures:?}");
}

#[test]
fn at_low_detail_the_clips_play_and_no_foot_is_planted() {
    let field = field();
    let mut walk = Walk::mannequin(&field);
    walk.set_detail(Detail::Low);
    walk.go(Vec3::X * 1.4, 1.0);
    let mut apart = 0.0_f32;
    for _ in 0..120 {
        walk.step(Vec3::X * 1.4);
        let joints = walk.drawn();
        apart = apart.max(joints[14].x - joints[18].x);
        assert!(walk.legs().iter().all(|leg| !leg.planted) && joints[15].y > 0.0);
    }
    // A step is 0.7 m long, and the ankle behind is raised.
    assert!((0.5..0.8).contains(&apart), "{apart}");
}

#[test]
fn no_change_of_level_makes_a_joint_jump() {
    let stairs = terrain::stairs(0.17, 0.29);
    // Standing across two treads, where the levels differ most, and then walking up.
    for (speed, most) in [(0.0, 0.025), (1.4, 0.14)] {
        for (from, to) in LEVELS.into_iter().flat_map(|from| LEVELS.map(|to| (from, to))) {
            let mut walk = Walk::mannequin(&stairs);
            walk.set_detail(from);
            walk.go(Vec3::X * 1.4, 2.7);
            walk.face = (speed == 0.0).then_some(Vec3::Z);
            walk.go(Vec3::X * speed, if speed == 0.0 { 2.0 } else { 0.2 });
            walk.set_detail(to);
            for _ in 0..60 {
                let last = walk.drawn();
                walk.step(Vec3::X * speed);
                let jump = walk.drawn().iter().zip(last).fold(0.0, |jump, (now, last)| now.distance(last).max(jump));
                assert!(jump < most, "{jump} m from {from:?} to {to:?} at {speed} m/s");
            }
            assert_eq!(walk.legs().iter().any(|leg| leg.planted), to != Detail::Low);
        }
    }
}

#[test]
fn a_crowd_spreads_its_poses_over_the_steps() {
    let field = field();
    let mut walk = Walk::mannequin(&field);
    let crowd: Vec<_> = (0..12_u8)
        .map(|index| walk.world.add_character([3.0 + f64::from(index), 0.0, 0.0], <_>::default()).unwrap())
        .collect();
    for &id in &crowd {
        walk.world.add_footing(id, Rig::mannequin()).unwrap();
        walk.world.footing_mut(id).unwrap().set_detail(Detail::Medium);
    }
    walk.go(Vec3::ZERO, 1.0);
    let times =
        |walk: &Walk| -> Vec<_> { crowd.iter().map(|&id| walk.world.footing(id).unwrap().playing().next()).collect() };
    for _ in 0..6 {
        let before = times(&walk);
        walk.step(Vec3::ZERO);
        assert_eq!(times(&walk).iter().zip(before).filter(|(now, before)| *now != before).count(), 4);
    }
}

#[test]
fn at_low_detail_another_engines_pose_is_left_as_it_is() {
    let stairs = terrain::stairs(0.17, 0.29);
    let mut walk = Walk::new(&stairs, Tilt::Upright, Rig::new(biped()).unwrap(), Stages::ALL);
    walk.engine = Some(walking);
    walk.set_detail(Detail::Low);
    walk.go(Vec3::X * SPEED, 4.0);
    let (given, playing) = walking(walk.time);
    let mut pose = given.clone();
    walk.world.correct_pose(walk.hero, &mut pose, &[playing], walk.dt, 1.0).unwrap();
    for (joint, given) in pose.iter().zip(given) {
        assert!(
            joint.translation.abs_diff_eq(given.translation, 1e-5) && joint.rotation.abs_diff_eq(given.rotation, 1e-5)
        );
    }
}
