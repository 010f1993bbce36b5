//! Rigs that are not built like the mannequin: loose feet, short and splayed legs, long arms, and few clips.

use super::figure::{THIGHS, biped, joint};
use super::terrain;
use super::walk::{Tilt, Walk};
use std::f32::consts::TAU;
use surefoot::footing::{ArmJoints, Clip, LegJoints, Property, Rig, RigData, Role, Stages, Track};
use surefoot::glam::{Mat4, Quat, Vec3, vec3};

/// Walks along +x. `look` is given every joint's matrix in model space at each step.
fn watch(rig: &Rig, on_stairs: bool, mut look: impl FnMut(&Walk, &[Mat4])) {
    let ground = if on_stairs { terrain::stairs(0.17, 0.29) } else { terrain::flat() };
    let mut walk = Walk::new(&ground, Tilt::Upright, rig.clone(), Stages::ALL);
    let mut pose = vec![Mat4::IDENTITY; rig.joint_count()];
    walk.go(Vec3::X * 1.1, 1.0);
    for _ in 0..240 {
        walk.step(Vec3::X * 1.1);
        walk.world.footing(walk.hero).unwrap().pose(1.0, &mut pose);
        look(&walk, &pose);
    }
}

fn add(data: &mut RigData, name: &str, parent: usize, offset: Vec3) -> usize {
    data.joints.push(joint(name, Some(parent), offset));
    data.joints.len() - 1
}

/// One second of keys.
fn keyed<const WIDTH: usize>(joint: usize, value: impl Fn(f32) -> [f32; WIDTH]) -> Track {
    let times: Vec<f32> = (0..=30_u8).map(|key| f32::from(key) / 30.0).collect();
    let values = times.iter().flat_map(|&time| value(time)).collect();
    Track::new(joint, if WIDTH == 4 { Property::Rotation } else { Property::Translation }, times, values)
}

/// Gives the biped arms of two bones of a length, which point along `direction` on the right. Returns their joints.
fn add_arms(data: &mut RigData, direction: Vec3, length: f32) -> [ArmJoints; 2] {
    [-1.0, 1.0].map(|side| {
        let bone = direction * vec3(side, 1.0, 1.0) * length;
        let collar = add(data, "", 2, vec3(0.04 * side, 0.2, 0.0));
        let shoulder = add(data, "", collar, Vec3::X * 0.16 * side);
        let elbow = add(data, "", shoulder, bone);
        ArmJoints::new(shoulder, elbow, add(data, "", elbow, bone))
    })
}

/// The biped with its feet under the root, keyed where the shins end, as baked IK targets are.
fn with_loose_feet() -> RigData {
    let mut data = biped();
    for thigh in THIGHS {
        let tracks = &mut data.clips[0].tracks;
        let turn = |joint: usize, time: f32| {
            let track = tracks.iter().find(|track| track.joint == joint).unwrap();
            Quat::from_slice(&track.values[4 * (time * 30.0).round() as usize..])
        };
        let hip = data.joints[thigh].rest.translation + Vec3::Y * 0.83;
        let bone = Vec3::Y * -0.41;
        let path =
            keyed(thigh + 2, |time| (hip + turn(thigh, time) * (bone + turn(thigh + 1, time) * bone)).to_array());
        tracks.retain(|track| track.joint != thigh + 2);
        tracks.push(path);
        data.joints[thigh + 2] = joint("", Some(0), hip.with_y(0.08));
    }
    data
}

#[test]
fn feet_that_hang_from_the_root_end_their_legs_and_stay_on_their_shins() {
    let mut data = with_loose_feet();
    add_arms(&mut data, Vec3::NEG_Y, 0.3);
    let found = Rig::new(data.clone()).unwrap();
    assert!(found.legs().eq(THIGHS.map(|hip| LegJoints::new(hip, hip + 1, hip + 2, Some(hip + 3)))));
    assert_eq!((found.role(Role::Walk), found.warnings().count()), (Some(0), 0));
    data.legs = found.legs().collect();
    for rig in [found, Rig::new(data).unwrap()] {
        let mut planted = 0;
        watch(&rig, true, |walk, pose| {
            for thigh in THIGHS {
                let end = pose[thigh + 1].transform_point3(Vec3::Y * -0.41);
                assert!(end.distance(pose[thigh + 2].w_axis.truncate()) < 1e-3);
            }
            planted += walk.legs().iter().filter(|leg| leg.planted).count();
        });
        assert!(planted > 240);
    }
}

#[test]
fn arms_that_hang_to_the_floor_are_not_legs() {
    for name in ["", "walk"] {
        let mut data = biped();
        data.clips[0].name = name.into();
        for arm in add_arms(&mut data, Vec3::NEG_Y, 0.68) {
            data.clips[0].tracks.push(keyed(arm.elbow, |_| Quat::from_rotation_x(1.2).to_array()));
        }
        assert!(Rig::new(data).unwrap().legs().map(|leg| leg.hip).eq(THIGHS), "{name}");
    }
}

/// A block on legs of one or two bones, half a metre long, which swing like pendulums. It faces +z.
fn toy(bones: usize) -> (RigData, [usize; 2]) {
    let mut data = RigData::default();
    data.joints = vec![joint("", None, Vec3::ZERO), joint("", Some(0), Vec3::Y * 0.5)];
    data.joints[1].points = vec![vec3(0.0, 1.3, 0.0)];
    let (mut tracks, bone) = (Vec::new(), 0.5 / bones as f32);
    let hips = [1.0, -1.0].map(|side: f32| {
        let hip = add(&mut data, "", 0, vec3(0.15 * side, 0.5, 0.0));
        let last = if bones == 2 { add(&mut data, "", hip, Vec3::NEG_Y * bone) } else { hip };
        data.joints[last].points =
            [(-0.05, 0.0), (0.1, 0.0), (-0.05, -bone), (0.1, -bone)].map(|(z, y)| vec3(0.0, y, z)).into();
        tracks.push(keyed(hip, |time| Quat::from_rotation_x(0.6 * side * (TAU * time).sin()).to_array()));
        hip
    });
    data.clips = vec![Clip::new("walk", tracks)];
    (data, hips)
}

#[test]
fn legs_of_one_or_two_bones_swing_and_stand_on_the_floor() {
    for bones in [1, 2] {
        let (data, hips) = toy(bones);
        let rig = Rig::new(data.clone()).unwrap();
        assert!(rig.legs().eq(hips.map(|hip| LegJoints::new(hip, hip + bones - 1, hip + bones - 1, None))));
        assert_eq!((rig.joint_count(), rig.role(Role::Walk)), (data.joints.len(), Some(0)));
        assert!(rig.forward().distance(Vec3::Z) < 1e-3);
        let (mut swing, mut heights) = (0.0_f32, Vec::new());
        watch(&rig, false, |walk, pose| {
            for (leg, own) in walk.legs().iter().zip(rig.legs()).filter(|(leg, _)| leg.planted) {
                let skin = data.joints[own.knee].points.iter().map(|&point| pose[own.knee].transform_point3(point).y);
                heights.push(skin.fold(f32::MAX, f32::min).abs());
                swing = swing.max((leg.ankle - leg.hip).x.abs());
            }
        });
        heights.sort_by(f32::total_cmp);
        assert!(
            heights.len() > 100 && heights[heights.len() / 2] < 0.03 && swing > 0.1,
            "{bones}: {swing} {heights:?}"
        );
    }
}

/// A low body on pairs of arched legs, which walks towards `forward`. Nothing has a name.
fn crawler(pairs: usize, forward: Quat) -> (RigData, Vec<usize>) {
    let mut data = RigData::default();
    data.joints = vec![joint("", None, Vec3::ZERO), joint("", Some(0), Vec3::Y * 0.2)];
    data.joints[0].rest.rotation = forward;
    let (mut tracks, mut hips) = (Vec::new(), Vec::new());
    for leg in 0..2 * pairs {
        let (side, row) = (if leg % 2 == 0 { -1.0 } else { 1.0 }, (leg / 2) as f32 / (pairs - 1) as f32 - 0.5);
        let out = vec3(side, 0.0, 1.2 * row).normalize();
        let hip = add(&mut data, "", 1, vec3(0.1 * side, 0.0, 0.4 * row));
        let knee = add(&mut data, "", hip, 0.35 * out + Vec3::Y * 0.3);
        add(&mut data, "", knee, 0.35 * out - Vec3::Y * 0.5);
        let phase = |time: f32| TAU * (time + ((leg + leg / 2) % 2) as f32 / 2.0);
        let lift = |time: f32| Quat::from_axis_angle(out.cross(Vec3::Y), 0.2 * phase(time).cos().max(0.0));
        tracks.push(keyed(hip, |time| (Quat::from_rotation_y(0.3 * side * phase(time).sin()) * lift(time)).to_array()));
        hips.push(hip);
    }
    data.clips = vec![Clip::new("", tracks)];
    (data, hips)
}

#[test]
fn splayed_legs_are_all_found_in_order_and_the_gait_gives_the_facing() {
    for (pairs, quarters) in [(2, 0.0), (3, 1.0), (4, 2.0)] {
        let turn = Quat::from_rotation_y(quarters * TAU / 4.0);
        let (data, hips) = crawler(pairs, turn);
        let rig = Rig::new(data).unwrap();
        assert_eq!(rig.legs().map(|leg| leg.hip).collect::<Vec<_>>(), hips);
        assert!(rig.forward().distance(turn * Vec3::NEG_Z) < 1e-3, "{pairs}: {}", rig.forward());
        let mut planted = vec![0; hips.len()];
        watch(&rig, true, |walk, _| {
            planted.iter_mut().zip(walk.legs()).for_each(|(count, leg)| *count += usize::from(leg.planted))
        });
        assert!(planted.iter().all(|&count| count > 40), "{pairs}: {planted:?}");
    }
}

#[test]
fn a_guess_is_warned_of_unless_it_is_given() {
    let (mut data, _) = crawler(4, Quat::IDENTITY);
    data.clips.clear();
    let doubts = |data: &RigData| Rig::new(data.clone()).unwrap().warnings().any(|warning| warning.contains("facing"));
    assert!(doubts(&data));
    data.forward = Some(Vec3::NEG_Z);
    assert!(!doubts(&data));
    assert!(Rig::new(crawler(5, Quat::IDENTITY).0).unwrap().warnings().any(|warning| warning.contains("More limbs")));
    assert_eq!(Rig::mannequin().warnings().count(), 0);
}

#[test]
fn a_humanoid_with_no_clips_walks_as_the_mannequin_does_from_any_rest_pose() {
    for (mut data, direction) in [(biped(), Vec3::X), (biped(), vec3(0.6, -0.8, 0.0)), (with_loose_feet(), Vec3::X)] {
        data.legs = Rig::new(data.clone()).unwrap().legs().collect();
        data.clips.clear();
        let arms = add_arms(&mut data, direction, 0.28);
        let rig = Rig::new(data).unwrap();
        assert!(rig.borrows(Role::Walk) && rig.borrows(Role::Jump) && rig.role(Role::Walk).is_none());
        assert_eq!(rig.warnings().count(), 0);
        let mut opposition = 0.0;
        watch(&rig, false, |_, pose| {
            for (arm, thigh) in arms.iter().zip(THIGHS) {
                let hanging = (pose[arm.wrist].w_axis - pose[arm.shoulder].w_axis).truncate().normalize();
                assert!(hanging.y < -0.7 && hanging.x.abs() < 0.3, "{direction}: {hanging}");
                opposition -= hanging.z * (pose[thigh + 2].w_axis - pose[thigh].w_axis).z / 480.0;
            }
        });
        assert!(opposition > 0.01, "{direction}: {opposition}");
    }
}

#[test]
fn a_rig_with_a_walk_borrows_only_when_asked_and_only_what_it_lacks() {
    let mut data = biped();
    assert!(!Rig::new(data.clone()).unwrap().borrows(Role::Run));
    (data.borrow, data.roles) = (Some(true), vec![(Role::Jump, None)]);
    let rig = Rig::new(data).unwrap();
    let roles = [Role::Idle, Role::Run, Role::Walk, Role::WalkUp, Role::Jump];
    assert_eq!(roles.map(|role| rig.borrows(role)), [true, true, false, false, false]);
}
