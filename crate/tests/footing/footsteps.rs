//! Footsteps come once for each plant, where the foot is.

use surefoot::footing::{Footstep, Rig, Stages};
use surefoot::glam::{DVec3, Vec3};

use super::figure;
use super::terrain::{Terrain, floor, stairs};
use super::walk::{Tilt, Walk};

fn field() -> Terrain {
    Terrain::new("field", 200.0, vec![floor(-5.0, 200.0, 0.0)])
}

fn drain(walk: &mut Walk) -> Vec<Footstep> {
    walk.world.footing_mut(walk.hero).unwrap().drain_footsteps().collect()
}

/// Walks on, and holds each footstep to the sole that made it and to the ground.
fn listen(walk: &mut Walk, speed: f32, seconds: f32) -> Vec<Footstep> {
    let mut all = Vec::new();
    for _ in 0..(seconds / walk.dt) as usize {
        walk.step(Vec3::X * speed);
        for step in drain(walk) {
            let (leg, point) = (walk.legs()[step.leg], walk.local(step.point));
            assert!(leg.planted && point.distance((leg.heel + leg.toe) / 2.0) < 0.1, "{step:?}");
            assert!(walk.terrain.nearest(point, walk.time).0.abs() < 0.05, "{step:?}");
            all.push(step);
        }
    }
    all
}

#[test]
fn the_feet_take_turns_at_any_speed_and_step_rate() {
    let terrain = field();
    for (speed, tilt) in [(0.8, Tilt::Upright), (1.5, Tilt::Turned), (4.0, Tilt::Upright), (8.0, Tilt::Turned)] {
        let counts = [30.0, 240.0].map(|rate| {
            let mut walk = Walk::new(&terrain, tilt, Rig::mannequin(), Stages::ALL);
            walk.dt = 1.0 / rate;
            listen(&mut walk, speed, 1.5);
            let steps = listen(&mut walk, speed, 5.0);
            assert!(steps.windows(2).all(|pair| pair[0].leg != pair[1].leg), "at {speed} m/s and {rate} Hz");
            assert!(steps.iter().all(|step| (step.speed - speed).abs() < 0.05 && step.triangle.is_none()));
            steps.len()
        });
        assert!((5..=25).contains(&counts[0]) && counts[0].abs_diff(counts[1]) <= 1, "{counts:?} at {speed} m/s");
    }
}

#[test]
fn they_come_on_stairs_and_from_another_engines_animation() {
    let (stairs, field) = (stairs(0.18, 0.3), field());
    assert!(listen(&mut Walk::mannequin(&stairs), 1.4, 4.0).len() >= 6);
    let mut walk = Walk::new(&field, Tilt::Upright, Rig::new(figure::biped()).unwrap(), Stages::ALL);
    walk.engine = Some(figure::walking);
    assert!(listen(&mut walk, 1.0, 4.0).len() >= 5);
}

#[test]
fn standing_and_teleporting_make_none_and_a_landing_makes_one_for_each_foot() {
    let terrain = field();
    let mut walk = Walk::mannequin(&terrain);
    assert_eq!(listen(&mut walk, 0.0, 2.0), []);
    walk.character().teleport(DVec3::new(20.0, 0.005, 0.0), Vec3::ZERO).unwrap();
    assert_eq!(listen(&mut walk, 0.0, 1.0), []);
    walk.character().add_velocity(Vec3::Y * 4.0).unwrap();
    let legs: Vec<_> = listen(&mut walk, 0.0, 2.0).iter().map(|step| step.leg).collect();
    assert!(legs == [0, 1] || legs == [1, 0], "{legs:?}");
}

#[test]
fn the_latest_32_wait() {
    let terrain = field();
    let mut walk = Walk::mannequin(&terrain);
    walk.go(Vec3::X * 4.0, 20.0);
    let steps = drain(&mut walk);
    assert!(steps.len() == 32 && steps[31].point.x > 77.0 && drain(&mut walk).is_empty());
}

/// Runs for four seconds. With `back`, every frame first goes back by that many steps and repeats them, as a client of
/// a server does. `error` is how far each such correction moves it along its way.
fn run_with_rollback(back: usize, error: f64) -> (Vec<Footstep>, Vec<Vec3>) {
    let terrain = field();
    let mut walk = Walk::mannequin(&terrain);
    let (mut saved, mut steps, mut ankles) = (Vec::<Vec<u8>>::new(), Vec::new(), Vec::new());
    for frame in 0..240 {
        if back > 0 && frame >= back {
            walk.world.restore(&saved[frame - back]).unwrap();
            if error > 0.0 && frame % 10 == 0 {
                let (position, velocity) = (walk.character().position(), walk.character().velocity());
                walk.character().teleport(position + DVec3::X * error, velocity).unwrap();
            }
            for snapshot in &mut saved[frame - back..] {
                *snapshot = walk.world.snapshot();
                walk.step(Vec3::X * 4.0);
                steps.extend(drain(&mut walk));
            }
        }
        saved.push(walk.world.snapshot());
        walk.step(Vec3::X * 4.0);
        steps.extend(drain(&mut walk));
        ankles.push(walk.legs()[0].ankle);
    }
    (steps, ankles)
}

#[test]
fn a_rollback_that_changes_nothing_changes_no_footstep_and_no_pose() {
    let plain = run_with_rollback(0, 0.0);
    assert!(plain.0.len() > 9);
    for back in [1, 6, 25] {
        assert_eq!(run_with_rollback(back, 0.0), plain, "{back} steps back");
    }
}

#[test]
fn a_rollback_that_corrects_the_character_still_gives_each_footstep_once() {
    let (plain, corrected) = (run_with_rollback(0, 0.0).0, run_with_rollback(8, 0.04).0);
    assert!(corrected.len().abs_diff(plain.len()) <= 1, "{} against {}", corrected.len(), plain.len());
    assert!(corrected.windows(2).all(|pair| pair[0].leg != pair[1].leg && pair[1].point.x > pair[0].point.x + 0.5));
}

#[test]
fn footsteps_go_on_at_once_from_an_old_snapshot() {
    let terrain = field();
    let mut walk = Walk::mannequin(&terrain);
    let saved = walk.world.snapshot();
    listen(&mut walk, 4.0, 3.0);
    walk.world.restore(&saved).unwrap();
    assert!(listen(&mut walk, 4.0, 1.0).len() >= 2);
}
