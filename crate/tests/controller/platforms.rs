use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{EventKind, Locomotion, Pose, Settings};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::stage::*;

fn slab() -> surefoot::Collider {
    block([-4.0, -0.5, -4.0], [4.0, 0.0, 4.0])
}

fn sliding(velocity: [f32; 3]) -> impl Fn(f32) -> (Vec3, Quat) {
    move |time| (Vec3::from(velocity) * time, Quat::IDENTITY)
}

#[test]
fn a_rider_keeps_its_place_and_turns_with_a_platform_that_spins_and_reverses() {
    let mut stage = Stage::new([], [2.0, 0.01, 0.0], instant());
    let path = |time: f32| (Vec3::new(time, 3.0 * (time % 1.0 - 0.5).abs() - 1.5, 0.0), Quat::from_rotation_y(time));
    stage.drive(slab(), 10.0, path, |stage, pose| {
        assert!(stage.grounded());
        near(pose.to_local(stage.position()).distance(DVec3::new(2.0, 0.25 + SKIN, 0.0)), 0.0, 1e-3);
        near(degrees_between(stage.rotation() * Vec3::X, pose.rotation * Vec3::X), 0.0, 0.01);
    });
}

#[test]
fn a_jump_takes_the_platform_s_velocity_once() {
    let (mut stage, mut ticks) = (Stage::new([], [0.0, 0.01, 0.0], instant()), 0);
    stage.drive(slab(), 2.0, sliding([7.0, 1.0, 0.0]), |stage, pose| {
        ticks += 1;
        stage.press(|input| input.jump = ticks == 10);
        near(pose.to_local(stage.position()).x, 0.0, 1e-3);
    });
    assert!(stage.events().contains(&EventKind::Jumped) && stage.grounded());
}

#[test]
fn a_fast_thin_wall_pushes_and_leaves_no_momentum() {
    let mut stage = Stage::settled([floor()], [0.0; 3], instant());
    stage.drive(block([-1.02, 0.0, -3.0], [-1.0, 3.0, 3.0]), 0.2, sliding([90.0, 0.0, 0.0]), |_, _| {});
    near(stage.run(1.0).x, 17.3 + SKIN, 1e-3);
}

#[test]
fn a_crusher_is_reported_and_pushes_nobody_through_a_wall() {
    for speed in [1.0, 40.0] {
        let mut stage = Stage::settled([floor(), profile(&[[2.0, 0.0], [2.0, 5.0]])], [0.0; 3], instant());
        let crusher = block([-2.0, 0.0, -3.0], [-1.0, 3.0, 3.0]);
        stage.drive(crusher, 6.0 / speed, sliding([speed, 0.0, 0.0]), |stage, _| {
            assert!(stage.position().x < 1.701 && stage.position().y.abs() < 0.01, "{}", stage.position());
        });
        assert_eq!(stage.events(), [EventKind::Crushed]);
    }
}

#[test]
fn a_press_that_lifts_again_lets_its_victim_walk_on() {
    let mut stage = Stage::settled([floor()], [0.0; 3], instant());
    let path = |time: f32| (Vec3::Y * 2.0 * ((time - 1.0).abs() - 1.0), Quat::IDENTITY);
    stage.drive(block([-2.0, 2.2, -2.0], [2.0, 3.2, 2.0]), 2.0, path, |stage, _| {
        near(stage.position().length(), 0.0, 0.01)
    });
    assert_eq!(stage.events(), [EventKind::Crushed]);
    near(stage.go([1.0, 0.0, 0.0]).run(1.0).x, 1.0, 1e-3);
}

#[test]
fn a_one_way_platform_is_passed_from_below_and_holds_from_above() {
    let shelf = with(block([-2.0, 0.9, -2.0], [2.0, 1.0, 2.0]), |c| c.one_way = true);
    let mut stage = Stage::settled([floor(), shelf], [-3.0, 0.0, 0.0], instant());
    near(stage.go([3.0, 0.0, 0.0]).run(1.0).length(), SKIN, 1e-3);
    near(stage.go([0.0; 3]).press(|input| input.jump = true).run(1.5).y, 1.0 + SKIN, 1e-3);
}

#[test]
fn a_conveyor_adds_its_velocity_on_the_ground_and_in_a_jump() {
    let mut stage = Stage::settled([with(floor(), |c| c.conveyor = Vec3::X * 2.0)], [0.0; 3], instant());
    let start = stage.position();
    near(stage.run(1.0).x - start.x, 2.0, 1e-3);
    near(stage.velocity().x, 2.0, 1e-3);
    near(stage.press(|input| input.jump = true).run(2.0).x - start.x, 6.0, 1e-3);
}

#[test]
fn an_advance_spreads_a_move_over_its_steps_and_a_teleport_carries_nobody() {
    let mut stage = Stage::settled([kinematic(slab())], [0.0; 3], instant());
    let (id, at) = (stage.ground_collider().unwrap(), |x| Pose::new([x, -0.25, 0.0], Quat::IDENTITY));
    stage.world.move_collider(id, at(0.4)).unwrap();
    stage.world.advance(4.0 * DT, |_, _| {}).unwrap();
    near(stage.velocity().x, 6.0, 1e-3);
    stage.world.teleport_collider(id, at(2.0)).unwrap();
    near(stage.run(0.1).x, 0.4, 1e-4);
}

#[test]
fn a_wall_that_runs_into_a_jumper_leaves_it_no_momentum() {
    let mut stage = Stage::settled([floor()], [0.0; 3], instant());
    stage.press(|input| input.jump = true);
    stage.drive(block([-1.0, 0.0, -3.0], [-0.5, 5.0, 3.0]), 0.2, sliding([10.0, 0.0, 0.0]), |_, _| {});
    assert!(!stage.grounded());
    near(stage.run(1.5).x, 1.8 + SKIN, 1e-3);
}

#[test]
fn a_walker_follows_a_slower_box_at_a_steady_speed() {
    let mut stage = Stage::settled([floor()], [0.0; 3], Settings::default());
    let mut places = Vec::new();
    stage.go([4.0, 0.0, 0.0]).drive(
        block([1.5, 0.0, -0.5], [2.5, 1.0, 0.5]),
        2.0,
        sliding([3.0, 0.0, 0.0]),
        |stage, _| {
            places.push(stage.position().x);
        },
    );
    places[60..].windows(2).for_each(|pair| near((pair[1] - pair[0]) * 60.0, 3.0, 0.01));
    near(stage.velocity().x, 3.0, 0.01);
}

#[test]
fn a_walker_who_meets_a_faster_conveyor_head_on_rests_at_its_edge() {
    let belt = with(block([1.0, -1.0, -5.0], [9.0, 0.0, 5.0]), |c| c.conveyor = Vec3::X * -6.0);
    let mut stage = Stage::settled([block([-9.0, -1.0, -5.0], [1.0, 0.0, 5.0]), belt], [0.0; 3], Settings::default());
    let rest = stage.go([4.0, 0.0, 0.0]).run(1.0);
    near(rest.x, 1.0, 0.1);
    stage.watch(1.0, |stage| near(stage.position().distance(rest), 0.0, 1e-3));
}

#[test]
fn a_skater_s_velocity_on_a_conveyor_is_its_real_motion() {
    let skater = with(Settings::default(), |s| s.locomotion = Locomotion::Skate);
    let mut stage = Stage::settled([with(floor(), |c| c.conveyor = Vec3::X * 3.0)], [0.0, 0.5, 0.0], skater);
    // Nothing rubs, so the belt passes under it.
    near(stage.run(1.0).x, 0.0, 1e-3);
    near(stage.velocity().x, 0.0, 1e-3);
}

#[test]
fn a_change_far_away_does_not_move_one_who_is_under_a_press() {
    let mut stage = Stage::settled([floor()], [0.0; 3], instant());
    let far = stage.world.add_collider(block([500.0; 3], [501.0; 3])).unwrap();
    stage.drive(block([-3.0, 2.0, -3.0], [3.0, 3.0, 3.0]), 3.0, sliding([0.0, -0.2, 0.0]), |stage, _| {
        stage.world.configure_collider(far, stage.world.collider_options(far).unwrap()).unwrap();
        near(stage.position().length(), 0.0, 0.01);
    });
    assert_eq!(stage.events(), [EventKind::Crushed]);
}

#[test]
fn a_walker_gets_on_to_a_raised_conveyor_only_if_it_can_outrun_it() {
    for (belt_speed, gets_on) in [(3.0, true), (5.0, false)] {
        let belt = with(block([0.31, 0.0, -5.0], [9.0, 0.2, 5.0]), |c| c.conveyor = Vec3::X * -belt_speed);
        let mut stage = Stage::settled([floor(), belt], [0.0; 3], Settings::default());
        let mut last = stage.go([4.0, 0.0, 0.0]).position().x;
        stage
            .watch(2.0, |stage| assert!(stage.position().x >= std::mem::replace(&mut last, stage.position().x) - 1e-4));
        assert_eq!(last > 1.0, gets_on);
    }
}
