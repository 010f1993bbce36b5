use surefoot::MovementMode::{Fly, Walk};
use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{Locomotion, Settings};

use super::course::*;
use super::stage::{SKIN, Stage, block, floor, near, with};

fn flier() -> Settings {
    with(Settings::default(), |s| s.locomotion = Locomotion::Fly)
}

/// A flier keeps to the world's frame, so a course that moves is no fair measure of it.
fn at_rest() -> impl Iterator<Item = Setup> {
    SETUPS.into_iter().filter(|setup| !matches!(setup, Setup::Moving | Setup::Turning))
}

#[test]
fn a_flier_hovers_and_goes_at_its_velocity_in_three_dimensions() {
    for setup in at_rest() {
        let mut course = Course::new(setup, &[floor()], [0.0, 2.0, 0.0], flier());
        near(course.at().y, 2.0, 1e-5);
        course.go([1.0, 2.0, -3.0]).run(0.3);
        near(course.run(1.0).distance(DVec3::new(1.0, 2.0, -3.0)), 0.0, 1e-3);
        course.go([0.0; 3]).press(|input| input.rise = -1.0).run(0.3);
        near(course.run(0.2).y, -0.8, 1e-3);
        course.run(2.0);
        near(course.at().y, SKIN, 1e-3);
        assert_eq!(course.modes(), "fly");
    }
}

#[test]
fn walls_stop_a_flier_unless_its_mask_is_empty() {
    for (mask, x) in [(u32::MAX, 1.7 - SKIN), (0, 4.0)] {
        let mut stage =
            Stage::new([block([2.0, -9.0, -9.0], [3.0, 9.0, 9.0])], [0.0; 3], with(flier(), |s| s.mask = mask));
        near(stage.go([4.0, 0.0, 0.0]).run(1.05).x, x, 0.04);
    }
}

#[test]
fn a_collider_that_moves_or_turns_pushes_a_flier_and_leaves_it_no_momentum() {
    let paths: [fn(f32) -> (Vec3, Quat); 2] =
        [|time| (Vec3::X * 3.0 * time, Quat::IDENTITY), |time| (Vec3::ZERO, Quat::from_rotation_y(time))];
    for path in paths {
        let mut stage = Stage::new([], [1.0, 0.0, 2.0], flier());
        stage.drive(block([-0.1, -9.0, -9.0], [0.1, 9.0, 9.0]), 1.0, path, |stage, pose| {
            assert!(pose.to_local(stage.position()).x > 0.4 - 1e-3);
        });
        assert!(stage.position().x > 1.5 && stage.velocity() == Vec3::ZERO);
    }
}

#[test]
fn changing_the_locomotion_takes_off_and_lands_at_the_same_velocity() {
    play(&[floor()], [0.0; 3], Settings::default(), |course| {
        course.go([3.0, 0.0, 0.0]).run(0.5);
        let (velocity, walker) = (course.velocity(), *course.settings());
        course.configure(with(walker, |s| s.locomotion = Locomotion::Fly)).unwrap();
        assert!(course.mode() == Fly && course.velocity().distance(velocity) < 1e-4);
        course.press(|input| input.rise = 1.0).run(0.5);
        let velocity = course.velocity();
        course.configure(walker).unwrap();
        assert!(course.velocity().distance(velocity) < 1e-4);
        course.until(Walk);
    });
}
