//! The gait against a person's, and what the body does in starts, turns, jumps and landings.

use super::figure::biped;
use super::manner::{Cycles, HUMAN_KNEE, HUMAN_THIGH, field, rms};
use super::walk::{Limb, Tilt, Walk};
use surefoot::footing::{Rig, Role, Stages};
use surefoot::glam::{Mat4, Vec3};
use surefoot::{Input, Locomotion};

/// Every joint, in the frame of the character's pose.
pub fn joints(walk: &Walk) -> Vec<Vec3> {
    let footing = walk.world.footing(walk.hero).unwrap();
    let mut matrices = vec![Mat4::IDENTITY; footing.rig().joint_count()];
    footing.pose(1.0, &mut matrices);
    matrices.iter().map(|joint| joint.w_axis.truncate()).collect()
}

/// The clips' weights for a role.
pub fn weight(walk: &Walk, role: Role) -> f32 {
    let footing = walk.world.footing(walk.hero).unwrap();
    footing.playing().filter(|clip| Some(clip.clip) == footing.rig().role(role)).map(|clip| clip.weight).sum()
}

/// The unit vector from the pelvis to between the shoulders.
fn trunk(walk: &Walk) -> Vec3 {
    let arms = walk.arms();
    (arms[0].0.midpoint(arms[1].0) - walk.pelvis()).normalize()
}

/// A measure after each step of some seconds.
fn trace(walk: &mut Walk, velocity: Vec3, seconds: f32, measure: fn(&Walk) -> f32) -> Vec<f32> {
    let step = |_| {
        walk.step(velocity);
        measure(walk)
    };
    (0..(seconds * 60.0) as usize).map(step).collect()
}

fn hip_height(walk: &Walk) -> f32 {
    walk.pelvis().y - walk.position().y
}

fn least(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::MAX, f32::min)
}

fn most(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::MIN, f32::max)
}

#[test]
fn a_walks_knee_and_thigh_move_as_a_persons_do() {
    let walk = Cycles::level(1.4);
    let [knee, thigh] = [Limb::knee_bend, Limb::thigh_swing].map(|angle| walk.tenths(angle));
    assert!(rms(knee, HUMAN_KNEE) < 6.0 && rms(thigh, HUMAN_THIGH) < 6.0, "{knee:?} and {thigh:?}");
}

#[test]
fn a_jogger_keeps_its_knees_low_and_a_sprinter_lengthens_its_stride() {
    assert!(Cycles::level(4.0).highest_thigh() < 60.0);
    assert!(Cycles::level(7.0).steps_a_minute() <= 215.0);
}

#[test]
fn a_brisk_walker_takes_two_treads_at_a_time_and_straightens_its_knees() {
    for stairs in Cycles::stairs(1.4) {
        // 1.4 m/s over two treads of 29 cm.
        assert!((stairs.steps_a_minute() - 60.0 * 1.4 / 0.58).abs() < 5.0, "{}", stairs.steps_a_minute());
        assert!(stairs.straightest_knee() < 25.0, "{}", stairs.straightest_knee());
    }
}

#[test]
fn footing_does_not_crouch_a_clip_that_stands_tall() {
    let field = field();
    let mut straight = biped();
    straight.clips.clear();
    for (rig, speed) in [(Rig::mannequin(), 0.0), (Rig::mannequin(), 1.4), (Rig::new(straight).unwrap(), 0.0)] {
        let [clip, footed] = [Stages::NONE, Stages::ALL].map(|stages| {
            let mut walk = Walk::new(&field, Tilt::Upright, rig.clone(), stages);
            walk.go(Vec3::X * speed, 2.0);
            trace(&mut walk, Vec3::X * speed, 2.0, hip_height).iter().sum::<f32>() / 120.0
        });
        assert!(clip - footed < 0.01, "{footed} m, not {clip}, at {speed} m/s");
    }
}

#[test]
fn a_runner_leans_into_a_start_and_a_turn_and_back_from_a_stop() {
    let field = field();
    let mut walk = Walk::mannequin(&field);
    let start = trace(&mut walk, Vec3::X * 4.0, 2.0, |walk| trunk(walk).x);
    assert!(most(&start[..20]) > most(&start[80..]) + 0.08, "{start:?}");
    assert!(least(&trace(&mut walk, Vec3::ZERO, 0.5, |walk| trunk(walk).x)) < -0.05);

    for side in [-2.0, 2.0] {
        let centre = walk.position() + Vec3::Z * side;
        walk.measure_for(2.0, |at| (at - centre).cross(Vec3::Y).normalize() * 2.0 * side);
        let inward = trunk(&walk).dot((centre - walk.position()).normalize());
        assert!((0.15..0.45).contains(&inward), "{inward}");
    }
}

#[test]
fn a_jumper_dips_and_pushes_off_from_planted_feet() {
    let field = field();
    let mut walk = Walk::mannequin(&field);
    let standing = walk.pelvis().y;
    walk.character().add_velocity(Vec3::Y * 5.0).unwrap();
    walk.step(Vec3::ZERO);
    assert!(walk.position().y > 0.07 && walk.pelvis().y < standing - 0.02);
    for _ in 0..3 {
        assert!(walk.legs().iter().all(|leg| leg.planted && leg.heel.y.min(leg.toe.y).abs() < 0.005));
        walk.step(Vec3::ZERO);
    }
    walk.go(Vec3::ZERO, 0.45);
    assert!((hip_height(&walk) - standing).abs() < 0.05, "the hips have not caught up");
}

#[test]
fn a_landing_gives_by_its_speed_with_a_clip_or_without() {
    let field = field();
    for rig in [Rig::mannequin(), Rig::new(biped()).unwrap()] {
        let gives = [0.7, 1.8, 4.0].map(|height| {
            let mut walk = Walk::new(&field, Tilt::Upright, rig.clone(), Stages::ALL);
            let standing = hip_height(&walk);
            walk.character().teleport([0.0, height, 0.0], Vec3::ZERO).unwrap();
            let heights = trace(&mut walk, Vec3::ZERO, 2.0, hip_height);
            assert!((heights[119] - standing).abs() < 0.01, "{} m, not {standing}, after {height} m", heights[119]);
            standing - least(&heights)
        });
        assert!(gives[0] > 0.01 && gives[1] > gives[0] + 0.03 && gives[2] > gives[1] + 0.03, "{gives:?}");
    }
}

#[test]
fn a_skater_pumps_while_it_gains_speed_and_not_while_it_coasts() {
    let field = field();
    let mut walk = Walk::mannequin(&field);
    walk.configure(|settings| (settings.locomotion, settings.skate_acceleration) = (Locomotion::Skate, 3.0));
    let ranges = [Vec3::NEG_Z * 11.0, Vec3::ZERO].map(|velocity| {
        let heights = trace(&mut walk, velocity, 2.5, hip_height);
        most(&heights[90..]) - least(&heights[90..])
    });
    assert!(ranges[0] > 0.12 && ranges[1] < 0.04, "{ranges:?}");
}

#[test]
fn a_cut_plays_only_the_new_clip_and_no_joint_leaps() {
    let field = field();
    let mut walk = Walk::mannequin(&field);
    let mut input = Input::default();
    input.crouch = true;
    walk.character().set_input(input).unwrap();
    let mut poses = vec![joints(&walk)];
    for _ in 0..240 {
        walk.world.step(1.0 / 480.0).unwrap();
        assert_eq!(weight(&walk, Role::Crouch), 1.0);
        poses.push(joints(&walk));
    }
    let head = |step: usize| poses[step][5].y;
    // A crossfade starts at its top speed. This starts from rest.
    let fastest = (0..240).map(|step| head(step) - head(step + 1)).fold(0.0, f32::max);
    assert!(head(0) - head(1) < 0.15 * fastest && head(0) - head(240) > 0.5, "{} of {fastest}", head(0) - head(1));
}
