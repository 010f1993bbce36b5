//! Swimming, flying, climbing, hanging, mantling, sliding down a wall and dashing: their clips, and the hands' holds.

use super::figure::{biped, joint, walking};
use super::manner::{Grasp, catch_ledge, ladder, ledge, wall, yard};
use super::natural::{joints, weight};
use super::terrain::Solid;
use super::walk::{Tilt, Walk};
use surefoot::footing::{Clip, Rig, RigData, Role, Stages};
use surefoot::glam::{Quat, Vec3};
use surefoot::{Locomotion, MovementMode};

fn assert_holds(grasp: &Grasp, case: &str) {
    assert!(grasp.gap <= 0.02 && grasp.slide <= 0.01 && grasp.held > 0.95, "{case}: {grasp:?}");
}

/// The plain biped with nameless arms in a T, and no clip but its walk. Its arms are far shorter than the mannequin's.
fn with_arms() -> RigData {
    let mut data = biped();
    for side in [-1.0, 1.0] {
        let first = data.joints.len();
        data.joints.push(joint("", Some(2), Vec3::new(0.04 * side, 0.15, 0.0)));
        for (link, length) in [0.12, 0.2, 0.2, 0.06].into_iter().enumerate() {
            data.joints.push(joint("", Some(first + link), Vec3::X * length * side));
        }
    }
    data
}

#[test]
fn hands_hold_a_ledge_under_any_gravity_and_on_a_platform() {
    assert_holds(&Grasp::hanging(&ledge(), Tilt::Upright), "upright");
    assert_holds(&Grasp::hanging(&ledge(), Tilt::Turned), "turned");
    let swaying = yard(&[Solid { sway: Vec3::new(0.1, 0.1, 0.8), ..wall(2.9) }]);
    assert_holds(&Grasp::hanging(&swaying, Tilt::Upright), "swaying");
}

#[test]
fn hanging_wrists_are_at_the_edge_and_no_joint_is_in_the_wall() {
    let ledge = ledge();
    for rig in [Rig::mannequin(), Rig::new(with_arms()).unwrap()] {
        let mut walk = Walk::new(&ledge, Tilt::Upright, rig, Stages::ALL);
        catch_ledge(&mut walk);
        walk.go(Vec3::ZERO, 1.0);
        assert_eq!(walk.arms().len(), 2);
        for (_, wrist, holding) in walk.arms() {
            assert!(holding && wrist.with_z(0.0).distance(Vec3::new(1.0, 2.9, 0.0)) < 0.02, "{wrist}");
        }
        // The wall is a radius ahead, and its top 1.89 m up.
        assert!(joints(&walk).iter().all(|joint| joint.z > -0.3 || joint.y > 1.89), "{:?}", joints(&walk));
    }
}

#[test]
fn hands_hold_a_ladder_that_is_narrow_leans_or_is_only_rungs() {
    let climbable = |solid| Solid { climbable: true, ..solid };
    let rung = |rung: u8| climbable(Solid::round(Vec3::new(0.95, 0.25 * f32::from(rung), 0.0), 0.3, 0.03));
    let rotation = Quat::from_rotation_z(-0.35);
    let leaning =
        Solid { centre: rotation * Vec3::Y * 4.5 + Vec3::X, rotation, ..Solid::block([0.0; 3], [0.1, 9.0, 1.0]) };
    let ladders = [
        ("plain", ladder()),
        ("narrow", yard(&[climbable(Solid::block([0.9, 0.0, -0.12], [1.0, 9.0, 0.12]))])),
        ("leaning", yard(&[climbable(leaning)])),
        ("rungs", yard(&(1..36).map(rung).collect::<Vec<_>>())),
    ];
    for (case, ladder) in &ladders {
        assert_holds(&Grasp::climbing(ladder, Tilt::Upright), case);
    }
    assert_holds(&Grasp::climbing(&ladder(), Tilt::Turned), "turned");
}

#[test]
fn a_rig_without_a_clip_for_it_climbs_with_its_toes_on_the_ladder() {
    let ladder = ladder();
    let mut walk = Walk::new(&ladder, Tilt::Upright, Rig::new(with_arms()).unwrap(), Stages::ALL);
    walk.go(Vec3::X, 1.5);
    assert_holds(&Grasp::along(&mut walk, &[Vec3::X * 1.5, Vec3::ZERO], 1.0), "short arms");
    assert!(walk.legs().iter().all(|leg| !leg.planted && (leg.toe.x - 0.88).abs() < 0.03));
}

#[test]
fn another_engines_hands_are_put_on_the_ledge() {
    let (ledge, data) = (ledge(), with_arms());
    let mut walk = Walk::new(&ledge, Tilt::Upright, Rig::new(data.clone()).unwrap(), Stages::ALL);
    catch_ledge(&mut walk);
    let rest: Vec<_> = data.joints.iter().map(|joint| joint.rest).collect();
    let mut pose = rest.clone();
    for _ in 0..60 {
        walk.step(Vec3::ZERO);
        pose.clone_from(&rest);
        walk.world.correct_pose(walk.hero, &mut pose, &[walking(0.0).1], walk.dt, 1.0).unwrap();
    }
    assert!(walk.arms().iter().all(|&(_, wrist, holding)| holding && (wrist.y - 2.9).abs() < 0.02));
    let mut corrected = rest.clone();
    walk.world.footing(walk.hero).unwrap().local_pose(1.0, &mut corrected);
    assert!(pose.iter().zip(corrected).all(|(given, own)| given.rotation.dot(own.rotation).abs() > 0.9999));
}

#[test]
fn a_mantle_presses_on_the_edge_and_no_joint_pops_from_hanging_to_walking() {
    let ledge = ledge();
    let mut walk = Walk::mannequin(&ledge);
    catch_ledge(&mut walk);
    walk.go(Vec3::ZERO, 0.5);
    let mut pressed = false;
    for _ in 0..90 {
        let before = joints(&walk);
        walk.step(Vec3::X * 1.4);
        let fastest = before.iter().zip(joints(&walk)).map(|(from, to)| from.distance(to)).fold(0.0, f32::max);
        assert!(fastest < 0.2, "{fastest} m in a step, at {}", walk.position());
        for (shoulder, wrist, _) in walk.arms().into_iter().filter(|arm| arm.2) {
            assert!(wrist.with_z(0.0).distance(Vec3::new(1.0, 2.9, 0.0)) < 0.02, "{wrist}");
            pressed |= shoulder.y > wrist.y + 0.3;
        }
    }
    assert!(pressed && walk.character().mode() == MovementMode::Walk && walk.arms().iter().all(|arm| !arm.2));
}

#[test]
fn a_swimmer_treads_water_and_then_lies_along_its_way_with_its_head_out() {
    let pool = yard(&[Solid { water: true, ..Solid::block([-8.0, 0.0, -8.0], [8.0, 3.0, 8.0]) }]);
    let mut walk = Walk::mannequin(&pool);
    walk.go(Vec3::ZERO, 4.0);
    assert!(weight(&walk, Role::Tread) > 0.95);
    walk.go(Vec3::X * 2.5, 2.0);
    assert!(weight(&walk, Role::Swim) > 0.95);
    let (head, ankle) = (joints(&walk)[5], joints(&walk)[14]);
    let surface = 3.0 - walk.position().y;
    assert!(head.y > surface && ankle.z - head.z > 0.9, "{head} and {ankle}");
    assert!(walk.world.footing_mut(walk.hero).unwrap().drain_footsteps().count() <= 2);
}

#[test]
fn a_dash_a_wall_slide_and_a_flight_play_their_clips() {
    let yard = yard(&[wall(9.0)]);
    let mut walk = Walk::mannequin(&yard);
    walk.character().dash(Vec3::NEG_Z, 3.0, 0.3).unwrap();
    walk.go(Vec3::ZERO, 0.2);
    assert!(weight(&walk, Role::Dash) == 1.0 && walk.legs().iter().all(|leg| !leg.planted && leg.toe.y > -0.01));
    walk.go(Vec3::ZERO, 1.0);
    assert!(weight(&walk, Role::Idle) > 0.95 && walk.legs().iter().all(|leg| leg.planted));

    walk.configure(|settings| settings.wall_slide_speed = 2.0);
    walk.character().teleport([0.6, 6.0, 0.0], Vec3::ZERO).unwrap();
    walk.go(Vec3::X * 2.0, 0.6);
    assert_eq!(weight(&walk, Role::WallSlide), 1.0);

    walk.configure(|settings| settings.locomotion = Locomotion::Fly);
    for (velocity, role) in [(Vec3::ZERO, Role::Hover), (Vec3::NEG_X * 4.0, Role::Fly)] {
        walk.go(velocity, 1.2);
        assert!(weight(&walk, role) > 0.95, "{role:?}");
    }
}

#[test]
fn the_modes_roles_are_found_by_name() {
    let names = [
        ("Swim_Idle_Loop", Some(Role::Tread)),
        ("Swim_Fwd_Loop", Some(Role::Swim)),
        ("Climbing Down", None),
        ("Climbing Ladder", Some(Role::Climb)),
        ("Weapon Change", None),
        ("Hanging Idle", Some(Role::Hang)),
        ("ClimbUp_1m", Some(Role::Mantle)),
        ("Wall Run", None),
        ("wall_sliding", Some(Role::WallSlide)),
        ("Sword_Dash", None),
        ("dash_forward", Some(Role::Dash)),
        ("Flying", Some(Role::Fly)),
        ("Flying_Idle", Some(Role::Hover)),
    ];
    let mut data = biped();
    data.clips = names.iter().map(|(name, _)| Clip::new(*name, Vec::new())).collect();
    let rig = Rig::new(data).unwrap();
    for (clip, (name, role)) in names.into_iter().enumerate() {
        assert!(role.is_none_or(|role| rig.role(role) == Some(clip)), "{name}");
    }
}
