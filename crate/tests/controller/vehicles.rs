//! On something that moves steadily, a character does what it does at rest.

use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{Collider, ColliderId, EventKind, Pose, Settings};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::jumping::APEX;
use super::stage::*;

/// Colliders that go together at one velocity, and a character aboard.
struct Vehicle {
    stage: Stage,
    parts: Vec<(ColliderId, DVec3)>,
    velocity: DVec3,
    time: f64,
}

impl Vehicle {
    fn new(parts: impl IntoIterator<Item = Collider>, velocity: [f64; 3]) -> Self {
        let mut stage = Stage::new([], [0.0; 3], Settings::default());
        let mut add = |part: Collider| (stage.world.add_collider(kinematic(part.clone())).unwrap(), part.position);
        let parts = parts.into_iter().map(&mut add).collect();
        stage.run(0.2);
        stage.events();
        Self { stage, parts, velocity: velocity.into(), time: 0.0 }
    }

    fn move_on(&mut self, elapsed: f32) {
        self.time += f64::from(elapsed);
        for &(id, start) in &self.parts {
            self.stage.world.move_collider(id, Pose::new(start + self.velocity * self.time, Quat::IDENTITY)).unwrap();
        }
    }

    fn tick(&mut self) -> DVec3 {
        self.move_on(DT);
        self.stage.tick();
        self.place()
    }

    /// Gives the greatest height over the deck.
    fn run(&mut self, seconds: f32) -> f64 {
        (0..(seconds / DT).round() as usize).map(|_| self.tick().y).fold(f64::MIN, f64::max)
    }

    /// The feet, in the vehicle's frame.
    fn place(&self) -> DVec3 {
        let (id, start) = self.parts[0];
        self.stage.position() - (self.stage.world.collider_pose(id, 1.0).unwrap().position - start)
    }
}

fn deck() -> Collider {
    block([-3.0, -0.2, -3.0], [3.0, 0.0, 3.0])
}

#[test]
fn a_jump_at_a_carriage_s_front_or_back_wall_lands_where_it_began() {
    for speed in [20.0, -20.0] {
        let mut train = Vehicle::new([deck(), block([1.0, 0.0, -3.0], [1.2, 4.0, 3.0])], [speed, 0.0, 0.0]);
        train.stage.go([2.0, 0.0, 0.0]);
        train.run(1.0);
        train.stage.go([0.0; 3]).press(|input| input.jump = true);
        near(train.run(1.5), APEX + SKIN, 2e-3);
        near(train.place().distance(DVec3::new(0.7 - SKIN, SKIN, 0.0)), 0.0, 1e-3);
    }
}

#[test]
fn a_jump_in_a_lift_rises_and_lands_as_on_the_ground() {
    for velocity in [[0.0, 12.0, 0.0], [0.0, -12.0, 0.0], [4.0, -4.0, 0.0]] {
        let mut lift = Vehicle::new([deck()], velocity);
        lift.run(0.2);
        lift.stage.press(|input| input.jump = true);
        near(lift.run(1.2), APEX + SKIN, 2e-3);
        near(lift.place().length(), SKIN, 1e-3);
        let events = lift.stage.events();
        assert!(matches!(events[..], [.., EventKind::Landed { speed, .. }] if (speed - 5.0).abs() < 0.2), "{events:?}");
    }
}

#[test]
fn a_rising_lift_s_ceiling_takes_only_the_jump_s_speed() {
    let mut lift = Vehicle::new([deck(), block([-3.0, 2.2, -3.0], [3.0, 2.4, 3.0])], [0.0, 12.0, 0.0]);
    lift.run(0.2);
    lift.stage.press(|input| input.jump = true);
    near(lift.run(0.1), 0.4 - SKIN, 3e-3);
    near(lift.stage.velocity().y, 12.0, 0.4);
}

#[test]
fn a_jump_from_a_platform_that_moves_once_a_frame_lands_on_the_spot_on_any_screen() {
    for rate in [30.0, 61.0, 75.0, 165.0] {
        let mut raft = Vehicle::new([deck()], [10.0, 0.0, 0.0]);
        for frame in 0..2 * rate as u32 {
            raft.stage.press(|input| input.jump = frame == 13);
            raft.move_on(1.0 / rate);
            raft.stage.world.advance(1.0 / rate, |_, _| {}).unwrap();
            near(raft.place().x, 0.0, 1e-3);
        }
        assert!(raft.stage.events().contains(&EventKind::Jumped) && raft.stage.grounded());
    }
}

#[test]
fn a_rider_who_is_caught_in_a_lift_s_doors_stays_on_its_floor() {
    let doors = [-0.7, 0.5].map(|x| block([x, 0.0, -2.0], [x + 0.2, 2.4, 2.0]));
    let mut lift = Vehicle::new([deck()].into_iter().chain(doors), [0.0, 2.0, 0.0]);
    for tick in 0..120 {
        let x = if tick < 90 { (0.6 - 0.01 * f64::from(tick)).max(0.3) } else { 0.6 };
        (lift.parts[1].1.x, lift.parts[2].1.x) = (-x, x);
        near(lift.tick().y, SKIN, SKIN + 1e-3);
    }
    assert_eq!(lift.stage.events(), [EventKind::Crushed]);
}

#[test]
fn a_platform_in_a_removed_one_s_slot_carries_nobody() {
    let mut stage = Stage::settled([kinematic(deck())], [0.0; 3], instant());
    stage.world.remove_collider(stage.ground_collider().unwrap()).unwrap();
    let other = stage.world.add_collider(kinematic(deck().at([100.0, 0.0, 0.0]))).unwrap();
    stage.world.move_collider(other, Pose::new([100.5, 0.0, 0.0], Quat::IDENTITY)).unwrap();
    stage.run(1.0);
    assert_eq!((stage.position().x, stage.velocity().with_y(0.0)), (0.0, Vec3::ZERO));
}
