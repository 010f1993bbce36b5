//! Random geometry, gravity and input, judged by parry3d.

use parry3d::math::Pose as Isometry;
use parry3d::query::{self, Ray, RayCast};
use parry3d::shape::{Segment, Triangle};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{Collider, Gravity, Input, Shape, World};

use super::stage::*;

#[derive(Clone, Debug)]
struct Trial {
    /// Tetrahedra, every other one as a hull and the rest as loose triangles.
    pieces: Vec<[Vec3; 4]>,
    turn: Quat,
    dt: f32,
    /// Each lasts a fifth of a second: a velocity and whether to jump.
    inputs: Vec<(Vec3, bool)>,
}

const FACES: [[u32; 3]; 4] = [[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]];

fn vector(extent: [f32; 3]) -> impl Strategy<Value = Vec3> {
    [-1f32..1.0, -1f32..1.0, -1f32..1.0].prop_map(move |unit| Vec3::from(unit) * Vec3::from(extent))
}

fn trial() -> impl Strategy<Value = Trial> {
    let piece = (vector([4.0, 0.8, 4.0]), prop::array::uniform4(vector([1.5, 1.0, 1.5])))
        .prop_map(|(at, corners)| corners.map(|corner| at + corner));
    let inputs = prop::collection::vec((vector([7.0, 0.0, 7.0]), prop::bool::weighted(0.15)), 20);
    let dt = prop::sample::select(vec![DT, DT, 1.0 / 30.0, 1.0 / 144.0]);
    let ground = [[-60.0, 0.0, -40.0], [60.0, 0.0, -40.0], [0.0, 0.0, 60.0], [0.0, -9.0, 0.0]].map(Vec3::from);
    (prop::collection::vec(piece, 30), vector([3.0; 3]), dt, inputs).prop_map(move |(mut pieces, turn, dt, inputs)| {
        pieces.push(ground);
        Trial { pieces, turn: Quat::from_scaled_axis(turn), dt, inputs }
    })
}

impl Trial {
    fn stage(&self, turn: Quat) -> Stage {
        let mut world = World::new(Gravity::new(turn, 9.81)).unwrap();
        for (index, piece) in self.pieces.iter().enumerate() {
            let points = piece.map(Into::into);
            let shape = if index % 2 == 0 { Shape::convex(&points) } else { Shape::mesh(&points, &FACES) };
            world.add_collider(with(Collider::new(shape.unwrap()), |c| c.rotation = turn)).unwrap();
        }
        let id = world.add_character((turn * Vec3::Y * 2.0).as_dvec3(), instant()).unwrap();
        Stage { world, id, dt: self.dt }
    }

    fn steps(&self) -> impl Iterator<Item = (Vec3, bool)> {
        self.inputs.iter().flat_map(|&input| std::iter::repeat_n(input, (0.2 / self.dt) as usize))
    }

    fn triangles(&self) -> Vec<Triangle> {
        self.pieces
            .iter()
            .flat_map(|piece| FACES.map(|face| Triangle::from(face.map(|corner| piece[corner as usize]))))
            .collect()
    }
}

/// Makes one step, and gives the feet in the trial's own frame.
fn step(stage: &mut Stage, turn: Quat, (velocity, jump): (Vec3, bool)) -> DVec3 {
    stage.set_input(with(Input::velocity(turn * velocity), |input| input.jump = jump)).unwrap();
    stage.tick();
    turn.as_dquat().normalize().conjugate() * stage.position()
}

fn config() -> Config {
    let cases = std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok()).unwrap_or(40);
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn nothing_overlaps_crosses_or_gains_speed(trial in trial()) {
        let (mut stage, triangles) = (trial.stage(trial.turn), trial.triangles());
        let (mut last, mut summit) = (Vec3::Y * 2.0, 2.0f32);
        for input in trial.steps() {
            // Beyond its input, a character has only the speed that its height has given it.
            let sliding = !stage.grounded();
            let feet = step(&mut stage, trial.turn, input).as_vec3();
            let (axis, path) = (Segment::new(feet + Vec3::Y * 0.3, feet + Vec3::Y * 1.5), Ray::new(last + Vec3::Y * 0.9, feet - last));
            for triangle in triangles.iter().filter(|triangle| triangle.local_aabb().mins.cmplt(feet + 2.0).all() && triangle.local_aabb().maxs.cmpgt(feet - 0.5).all()) {
                let distance = query::distance(&Isometry::IDENTITY, &axis, &Isometry::IDENTITY, triangle).unwrap().distance;
                prop_assert!(distance >= 0.295, "{distance} from a triangle at {feet}");
                prop_assert!(feet == last || !triangle.intersects_local_ray(&path, 1.0), "crossed at {feet}");
            }
            if !sliding && !stage.grounded() {
                summit += (stage.velocity().dot(stage.up()).max(5.0) + 9.81 * trial.dt).powi(2) / (2.0 * 9.81);
            }
            let fallen = if sliding || !stage.grounded() { (2.0 * 9.81 * (summit - feet.y)).max(0.0).sqrt() + 9.81 * trial.dt } else { 0.0 };
            let level = (feet - last).with_y(0.0).length();
            prop_assert!(level <= (input.0.length() + fallen) * trial.dt + 2e-3, "went {level} on {input:?} from {last}");
            summit = if stage.grounded() { feet.y } else { summit.max(feet.y) };
            last = feet;
        }
    }

    #[test]
    fn steady_input_into_a_corner_comes_to_rest(trial in trial()) {
        for &(velocity, _) in &trial.inputs[..4] {
            let mut stage = trial.stage(trial.turn);
            stage.go((trial.turn * velocity).into()).run(2.0);
            let (start, mut last, mut path, mut flips) = (stage.position(), (stage.position(), stage.grounded()), 0.0, 0);
            stage.watch(0.5, |stage| {
                (path, flips) = (path + stage.position().distance(last.0), flips + u32::from(stage.grounded() != last.1));
                last = (stage.position(), stage.grounded());
            });
            let stuck = last.0.distance(start) < 0.02;
            prop_assert!(!stuck || (path < 0.05 && flips <= 2), "{path} m and {flips} flips at {start} on {velocity}");
        }
    }

    #[test]
    fn a_step_is_the_same_when_the_whole_scene_is_turned(trial in trial()) {
        let (mut upright, mut turned) = (trial.stage(Quat::IDENTITY), trial.stage(trial.turn));
        let steps: Vec<_> = trial.steps().collect();
        let mut parted = Vec::new();
        // Paths through rubble magnify any rounding, so both start each pair of steps from the same place.
        for pair in steps.chunks(2) {
            let (feet, velocity) = (upright.position(), upright.velocity().with_x(0.0).with_z(0.0));
            upright.teleport(feet, velocity).unwrap();
            turned.teleport(trial.turn.as_dquat().normalize() * feet, trial.turn * velocity).unwrap();
            for &input in pair {
                let (a, b) = (step(&mut upright, Quat::IDENTITY, input), step(&mut turned, trial.turn, input));
                if a.distance(b) > 1e-3 {
                    parted.push((feet, input, a, b));
                    break;
                }
            }
        }
        // About 3 steps in 100,000 are decided by rounding, such as one that only just reaches a ledge.
        prop_assert!(parted.len() <= 1, "{parted:?}");
    }
}
