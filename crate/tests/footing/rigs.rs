//! Finding a rig's legs, facing, size, plants and roles, and making do with what it has.

use super::figure::{DUTY, SPEED, THIGHS, biped, joint};
use super::gaits::assert_sound;
use super::terrain;
use super::walk::{Tilt, Walk};
use std::f32::consts::{FRAC_PI_2, PI};
use surefoot::footing::{LegJoints, Property, Rig, RigData, Role, Stages, Track};
use surefoot::glam::{Quat, Vec3};

fn assert_walks(data: RigData, case: &str) -> Rig {
    let rig = Rig::new(data).unwrap();
    let stairs = terrain::stairs(0.17, 0.29);
    let measures = Walk::new(&stairs, Tilt::Upright, rig.clone(), Stages::ALL).there_and_back(1.1, &mut |walk| {
        let heading = walk.world.character(walk.hero).unwrap().pose(1.0).rotation * Vec3::NEG_Z;
        for leg in walk.legs().iter().filter(|_| (3.0..6.0).contains(&walk.position().x)) {
            assert!((leg.knee - leg.hip.midpoint(leg.ankle)).dot(heading) > -0.02, "{case}: a knee bends backwards");
        }
    });
    assert_sound(&measures, case);
    assert!(measures.planted >= 0.5, "{case}: planted for {}", measures.planted);
    rig
}

fn hips(rig: &Rig) -> Vec<usize> {
    rig.legs().map(|leg| leg.hip).collect()
}

fn assert_plants(rig: &Rig) {
    assert_eq!(rig.role(Role::Walk), Some(0));
    assert!((rig.clip_speed(0).unwrap() - SPEED).abs() < 0.05);
    for (leg, start) in [0.0, 0.5].into_iter().enumerate() {
        let plants: Vec<_> = rig.plants(0, leg).collect();
        assert_eq!(plants.len(), 1);
        assert!(((plants[0].start - start + 0.5).rem_euclid(1.0) - 0.5).abs() < 0.05, "{plants:?}");
        assert!((plants[0].end - plants[0].start - DUTY).abs() < 0.08, "{plants:?}");
    }
}

#[test]
fn plants_and_speed_are_found_in_place_and_with_root_motion() {
    assert_plants(&assert_walks(biped(), "in place"));
    let mut moving = biped();
    moving.clips[0].tracks.push(Track::new(
        0,
        Property::Translation,
        vec![0.0, 1.0],
        vec![0.0, 0.0, 0.0, 0.0, 0.0, -SPEED],
    ));
    assert_plants(&assert_walks(moving, "root motion"));
}

#[test]
fn the_mannequin_has_a_clip_of_its_own_for_every_role_that_it_does_not_warp() {
    use Role::*;
    let on_foot = [Idle, Walk, Run, Jump, Fall, Land, Crouch, CrouchWalk, Skate, StepOff, WalkUp, WalkDown, WalkLeft];
    let roles = [&on_foot[..], &[WalkRight, Swim, Tread, Fly, Hover, Climb, Hang, Mantle, WallSlide, Dash]].concat();
    let mut clips: Vec<_> = roles.iter().map(|&role| Rig::mannequin().role(role).unwrap()).collect();
    clips.sort_unstable();
    assert!(clips.into_iter().eq(0..roles.len()));
}

#[test]
fn a_nameless_rig_is_understood_in_any_unit_facing_and_up() {
    let turns = [
        Quat::from_rotation_y(FRAC_PI_2),
        Quat::from_rotation_y(0.8),
        Quat::from_rotation_x(FRAC_PI_2) * Quat::from_rotation_y(PI),
    ];
    for (turn, scale) in turns.into_iter().zip([100.0, 0.01, 39.37]) {
        let mut data = biped();
        data.joints.iter_mut().for_each(|joint| joint.name.clear());
        (data.joints[0].rest.rotation, data.joints[0].rest.scale) = (turn, Vec3::splat(scale));
        let rig = assert_walks(data, &format!("scale {scale}"));
        assert_eq!(hips(&rig), THIGHS);
        assert!(rig.up().distance(turn * Vec3::Y) < 0.01 && rig.forward().distance(turn * Vec3::NEG_Z) < 0.01);
        assert!((rig.clip_speed(0).unwrap() / scale - SPEED).abs() < 0.05);
    }
}

#[test]
fn left_is_where_a_leg_is_whatever_it_is_called() {
    let mut mirrored = biped();
    mirrored.joints[0].rest.scale.x = -1.0;
    (mirrored.joints[THIGHS[0]].name, mirrored.joints[THIGHS[1]].name) = ("LeftThigh".into(), "RightThigh".into());
    assert_eq!(hips(&assert_walks(mirrored, "mirrored")), [THIGHS[1], THIGHS[0]]);
}

#[test]
fn control_bones_and_a_dragging_tail_are_not_legs() {
    let mut data = biped();
    for side in [-0.1, 0.1] {
        let first = data.joints.len();
        data.joints.push(joint("thigh_ik", Some(1), Vec3::X * side));
        data.joints.push(joint("shin_ik", Some(first), Vec3::Y * -0.41));
        data.joints.push(joint("foot_ik", Some(first + 1), Vec3::Y * -0.41));
        data.joints.push(joint("", Some(0), Vec3::new(side, 0.5, -0.6)));
        data.joints.push(joint("", Some(0), Vec3::X * side));
    }
    for link in 0..4 {
        data.joints.push(joint(
            "",
            Some(if link == 0 { 1 } else { data.joints.len() - 1 }),
            Vec3::new(0.0, -0.22, 0.12),
        ));
    }
    assert_eq!(hips(&assert_walks(data, "controls")), THIGHS);
}

#[test]
fn a_rig_makes_do_without_toes_or_clips() {
    let mut toeless = biped();
    toeless.joints.truncate(THIGHS[1] + 3);
    toeless.joints[THIGHS[0] + 3] = joint("hat", Some(3), Vec3::Y * 0.05);
    let rig = assert_walks(toeless, "no toes");
    assert!(rig.legs().all(|leg| leg.toe.is_none()) && rig.forward().distance(Vec3::NEG_Z) < 0.01);

    let mut still = biped();
    still.clips.clear();
    assert_eq!(assert_walks(still, "no clips").role(Role::Walk), None);
}

#[test]
fn coarsely_quantised_rotations_leave_planted_feet_still() {
    let mut data = biped();
    for track in data.clips[0].tracks.iter_mut().filter(|track| track.property == Property::Rotation) {
        track.values.iter_mut().for_each(|value| *value = (*value * 32.0).round() / 32.0);
    }
    let flat = terrain::flat();
    let mut walk = Walk::new(&flat, Tilt::Upright, Rig::new(data).unwrap(), Stages::ALL);
    walk.go(Vec3::X, 2.0);
    let (mut landed, mut planted) = (walk.legs(), 0);
    for _ in 0..240 {
        walk.step(Vec3::X);
        for (leg, landed) in walk.legs().into_iter().zip(&mut landed) {
            if leg.planted && landed.planted {
                // The clip's own feet are flat, and wobble by 3.6° a joint.
                assert!(
                    leg.toe.distance(landed.toe) < 0.005 && leg.heel.distance(landed.heel) < 0.005,
                    "at {}",
                    walk.time
                );
                planted += 1;
            } else {
                *landed = leg;
            }
        }
    }
    assert!(planted > 240);
}

#[test]
fn what_is_given_is_not_found() {
    let mut data = biped();
    data.legs = THIGHS.iter().rev().map(|&hip| LegJoints::new(hip, hip + 1, hip + 2, None)).collect();
    (data.roles, data.scale) = (vec![(Role::Walk, None), (Role::Run, Some(0))], Some(1.0));
    let rig = assert_walks(data.clone(), "corrected");
    assert!(rig.legs().eq(data.legs));
    assert_eq!((rig.role(Role::Walk), rig.role(Role::Run)), (None, Some(0)));
}

#[test]
fn an_unusable_rig_is_told_what_it_lacks() {
    let refusal = |spoil: fn(&mut RigData)| {
        let mut data = biped();
        spoil(&mut data);
        Rig::new(data).unwrap_err().to_string()
    };
    let only = |data: &mut RigData| (data.joints, data.clips) = (data.joints[..4].to_vec(), Vec::new());
    assert!(refusal(only).contains("only one chain"));
    assert!(refusal(|data| data.joints[1].parent = Some(5)).contains("parents first"));
    assert!(refusal(|data| data.clips[0].tracks[1].values[0] = f32::NAN).contains("finite"));
    assert!(refusal(|data| data.clips[0].tracks[1].joint = 99).contains("clip 0"));
    assert!(refusal(|data| data.legs = vec![LegJoints::new(4, 9, 10, None)]).contains("descendant"));
    assert!(refusal(|data| data.roles = vec![(Role::Idle, Some(1))]).starts_with("rig.roles"));
}
