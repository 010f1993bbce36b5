use surefoot::glam::{Quat, Vec3};
use surefoot::{Collider, EventKind, Mover::RigidBody, Pose, Shape};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::rig::{DT, Rig, block, resting, slope, turns, within};

#[test]
fn holds_its_place_on_a_walkable_slope() {
    for turn in turns() {
        for degrees in [0.0, 5.0, 30.0, 44.0] {
            let mut rig = Rig::new(RigidBody, turn, resting(degrees), [slope(degrees)]);
            let path = rig.run(10.0);
            within(path.spread(), 0.0..0.01);
            assert!(path.always_grounded());
        }
    }
}

#[test]
fn slides_down_a_steep_slope_and_cannot_jump_from_it() {
    for turn in turns() {
        for speed in [0.0, 4.0] {
            let mut rig = Rig::new(RigidBody, turn, resting(60.0), [slope(60.0)]);
            rig.walk(speed).run(0.2);
            assert!(!rig.jump().run(0.8).grounded.contains(&true));
            within(rig.feet().y, -4.0..-2.0);
        }
    }
}

#[test]
fn jumps_from_the_ground_only() {
    for turn in turns() {
        let mut rig = Rig::new(RigidBody, turn, resting(0.0), [slope(0.0)]);
        rig.run(0.2);
        let mut highest = 0.0_f32;
        for _ in 0..45 {
            highest = highest.max(rig.jump().run(DT).highest());
        }
        rig.run(1.0);
        within(highest, 1.24..1.3);
        let kinds: Vec<_> = rig.world.drain_events().map(|event| event.kind).collect();
        assert_eq!(kinds.iter().filter(|kind| **kind == EventKind::Jumped).count(), 1);
        assert!(rig.hero().grounded());
    }
}

#[test]
fn never_finds_itself_with_its_ray() {
    for turn in turns() {
        let mut rig = Rig::new(RigidBody, turn, [0.0; 3], []);
        assert!(!rig.jump().run(1.0).grounded.contains(&true));
        within(rig.feet().y, -5.0..-4.85);
    }
}

#[test]
fn walks_up_and_down_slopes_at_its_speed() {
    for turn in turns() {
        for speed in [4.0, -4.0] {
            let mut rig = Rig::new(RigidBody, turn, resting(30.0), [slope(30.0)]);
            rig.walk(speed).run(0.5);
            let path = rig.run(2.0);
            within(path.speed(), 3.9..4.1);
            assert!(path.always_grounded());
        }
    }
}

#[test]
fn is_stopped_by_a_thin_wall_at_speed() {
    let mut rig =
        Rig::new(RigidBody, Quat::IDENTITY, resting(0.0), [slope(0.0), block([0.01, 5.0, 5.0], [7.3, 0.0, 0.0])]);
    rig.hero().add_velocity([60.0, 2.0, 0.0]).unwrap();
    rig.run(1.5);
    within(rig.feet().x, 6.0..7.0);
}

#[test]
fn rides_a_platform() {
    let mut rig = Rig::new(RigidBody, Quat::IDENTITY, resting(0.0), []);
    let mut deck = block([2.0, 0.1, 2.0], [0.0, -0.1, 0.0]);
    deck.kinematic = true;
    let deck = rig.add(deck);
    rig.run(0.2);
    for step in 1..=360 {
        let offset = Vec3::new(2.0, 1.0, 0.0) * (1.0 - (step as f32 * DT * 2.0).cos());
        rig.world.move_collider(deck, Pose::new((offset - Vec3::Y * 0.1).as_dvec3(), Quat::IDENTITY)).unwrap();
        assert!(rig.run(DT).always_grounded());
        within(rig.feet().distance(offset), 0.0..0.03);
    }
}

#[test]
fn steps_alone_as_it_does_in_its_world() {
    let mut rig = Rig::new(RigidBody, Quat::IDENTITY, resting(20.0), [slope(20.0)]);
    rig.walk(3.0).run(0.1);
    let mut alone = rig.world.clone();
    rig.run(1.0);
    (0..60).for_each(|_| alone.step_character(rig.id, DT).unwrap());
    assert_eq!(alone.hash(), rig.world.hash());
}

#[test]
fn falls_freely_while_it_pushes_into_a_wall() {
    let corners = [[0.31, -30.0, -5.0], [0.31, 9.0, -5.0], [0.31, 9.0, 5.0], [0.31, -30.0, 5.0]];
    let sheet = Collider::new(Shape::mesh(&corners, &[[0, 1, 2], [0, 2, 3]]).unwrap());
    for wall in [block([0.5, 30.0, 5.0], [0.81, 0.0, 0.0]), sheet] {
        for turn in turns() {
            let mut rig = Rig::new(RigidBody, turn, [0.0; 3], [wall.clone()]);
            let mut settings = *rig.hero().settings();
            settings.air_acceleration = f32::INFINITY;
            rig.hero().configure(settings).unwrap();
            rig.walk(4.0).run(2.0);
            within(rig.feet().y / (-9.81 * 2.0), 0.98..1.02);
            within(rig.feet().x, 0.0..0.01);
        }
    }
}
