//! The two-bone solver by itself.

use surefoot::footing::TwoBone;
use surefoot::glam::{Quat, Vec3, vec3};

const KNEE: Vec3 = vec3(0.0, -0.4, -0.3);
const ANKLE: Vec3 = vec3(0.0, -0.8, 0.0);

#[test]
fn a_target_in_reach_is_met_and_the_turns_take_the_bones_there() {
    for index in 0..200_u8 {
        let turn = Quat::from_axis_angle(vec3(1.0, 2.0, f32::from(index % 7) - 3.0).normalize(), f32::from(index));
        let target = turn * Vec3::Y * (0.05 + 0.0045 * f32::from(index));
        let bent = TwoBone::new(Vec3::ZERO, KNEE, ANKLE, target).solve().unwrap();
        assert!(bent.ankle.distance(target) < 1e-5);
        assert!((bent.hip_turn * KNEE).distance(bent.knee) < 1e-4);
        assert!((bent.knee + bent.knee_turn * (ANKLE - KNEE)).distance(bent.ankle) < 1e-4);
    }
}

#[test]
fn a_sweep_through_and_past_full_reach_neither_flips_nor_jumps_the_knee() {
    for pole in [None, Some(Vec3::NEG_Z)] {
        let mut last: Option<Vec3> = None;
        for millimetres in 200..3000_u16 {
            let aim = vec3(0.1, -1.0, 0.3).normalize();
            let mut limb = TwoBone::new(Vec3::ZERO, KNEE, ANKLE, aim * f32::from(millimetres) / 1000.0);
            limb.pole = pole;
            let bent = limb.solve().unwrap();
            assert!((bent.knee.length() - 0.5).abs() < 1e-5 && (bent.knee.distance(bent.ankle) - 0.5).abs() < 1e-5);
            assert!(bent.knee.reject_from(aim).z < 1e-5, "the knee flipped at {millimetres} mm");
            // Without softness the last millimetre of reach would move the knee by 22.
            assert!(last.is_none_or(|last| last.distance(bent.knee) < 0.0025), "the knee jumped at {millimetres} mm");
            last = Some(bent.knee);
        }
    }
}

#[test]
fn a_straight_limb_bends_towards_its_pole_and_a_target_at_the_hip_is_survived() {
    let mut limb = TwoBone::new(Vec3::ZERO, Vec3::NEG_Y * 0.5, Vec3::NEG_Y, ANKLE);
    limb.pole = Some(Vec3::X);
    assert!(limb.solve().unwrap().knee.distance(vec3(0.3, -0.4, 0.0)) < 1e-5);
    (limb.pole, limb.target) = (None, Vec3::ZERO);
    let folded = limb.solve().unwrap();
    assert!(folded.knee.is_finite() && folded.hip_turn.is_normalized() && folded.ankle.length() < 0.01);
}

#[test]
fn bad_limbs_are_refused_by_field() {
    let refusal = |limb: TwoBone| limb.solve().unwrap_err().to_string();
    assert!(refusal(TwoBone::new(Vec3::ZERO, KNEE, ANKLE, Vec3::NAN)).starts_with("target"));
    assert!(refusal(TwoBone::new(Vec3::ZERO, KNEE, KNEE, ANKLE)).starts_with("knee"));
}
