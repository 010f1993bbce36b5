//! No rig and no pose makes footing panic, or give a number that is not finite.

use super::figure::biped;
use super::terrain;
use super::walk::{Tilt, Walk};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use surefoot::footing::{LegJoints, Playing, Rig, RigData, Role, Stages, Transform};
use surefoot::glam::{Mat4, Vec3};

const NUMBERS: &[f32] = &[0.0, 1e-30, 1e-6, 1e-3, 0.5, -1.0, 3.0, 1e3, 9e8, -9e8, f32::NAN];

/// A kind of damage, where it is done, and the number that it puts there.
fn damages() -> impl Strategy<Value = Vec<(u8, Index, f32)>> {
    prop::collection::vec((any::<u8>(), any::<Index>(), select(NUMBERS)), 1..6)
}

fn spoil_transform(transform: &mut Transform, kind: u8, number: f32) {
    match kind % 4 {
        0 => transform.translation[usize::from(kind) % 3] = number,
        1 => transform.scale[usize::from(kind) % 3] = number,
        2 => transform.scale = Vec3::splat(number),
        _ => transform.rotation.x = number,
    }
}

fn spoil_rig(data: &mut RigData, kind: u8, at: Index, number: f32) {
    let joint = at.index(data.joints.len());
    let track = at.get_mut(&mut data.clips[0].tracks);
    match kind / 4 % 11 {
        0 => *at.get_mut(&mut track.values) = number,
        1 => track.times.iter_mut().for_each(|time| *time *= number),
        2 => track.joint = joint,
        3 => data.joints[joint].parent = (usize::from(kind) % (joint + 1)).checked_sub(1),
        4 => data.joints[joint].points.push(Vec3::splat(number)),
        5 => data.scale = Some(number),
        6 => data.legs.push(LegJoints::new(joint, joint + 1, joint + 2, None)),
        7 => data.roles.push(([Role::Idle, Role::Walk, Role::Run, Role::WalkUp][usize::from(kind) % 4], Some(0))),
        _ => spoil_transform(&mut data.joints[joint].rest, kind, number),
    }
}

fn is_finite(walk: &Walk) -> bool {
    let mut pose = [Mat4::IDENTITY; 12];
    walk.world.footing(walk.hero).unwrap().pose(1.0, &mut pose);
    pose.iter().all(Mat4::is_finite) && walk.legs().iter().all(|leg| (leg.knee + leg.heel + leg.toe).is_finite())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_mangled_rig_is_refused_by_name_or_walks(damages in damages()) {
        let mut data = biped();
        damages.into_iter().for_each(|(kind, at, number)| spoil_rig(&mut data, kind, at, number));
        match Rig::new(data) {
            Err(error) => prop_assert!(error.to_string().starts_with("rig"), "{error}"),
            Ok(rig) => {
                let stairs = terrain::stairs(0.17, 0.29);
                let mut walk = Walk::new(&stairs, Tilt::Upright, rig, Stages::ALL);
                walk.go(Vec3::X * 3.0, 1.2);
                prop_assert!(is_finite(&walk));
            }
        }
    }

    #[test]
    fn a_mangled_pose_is_refused_or_corrected_and_the_feet_recover(damages in damages(), elapsed in select(NUMBERS)) {
        let (data, flat) = (biped(), terrain::flat());
        let mut walk = Walk::new(&flat, Tilt::Upright, Rig::new(data.clone()).unwrap(), Stages::ALL);
        let rest: Vec<_> = data.joints.iter().map(|joint| joint.rest).collect();
        let (mut pose, mut playing) = (rest.clone(), Playing::new(0, 0.3, 1.0));
        for (kind, at, number) in damages {
            match kind / 4 % 6 {
                0 => playing.time = number,
                1 => playing.weight = number,
                _ => spoil_transform(at.get_mut(&mut pose), kind, number),
            }
        }
        for _ in 0..3 {
            walk.step(Vec3::X);
            if walk.world.correct_pose(walk.hero, &mut pose.clone(), &[playing], elapsed, 1.0).is_ok() {
                prop_assert!(is_finite(&walk));
            }
        }
        for _ in 0..120 {
            walk.step(Vec3::ZERO);
            walk.world.correct_pose(walk.hero, &mut rest.clone(), &[], walk.dt, 1.0).unwrap();
        }
        prop_assert!(walk.legs().iter().all(|leg| leg.planted && leg.toe.y.abs() < 0.01));
    }
}
