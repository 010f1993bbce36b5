//! Ten thousand characters wander over hills, driven through the bulk calls.
//!
//! `cargo run --release --example crowd`, with `--features parallel` to use every core.

use std::time::{Duration, Instant};

use surefoot::glam::Vec3;
use surefoot::{Collider, Error, Settings, Shape, World};

/// Characters along each side of the square that they start in.
const SIDE: usize = 100;
/// Height samples along each side, a metre apart.
const SAMPLES: usize = 301;
const STEPS: u32 = 300;
const DT: f32 = 1.0 / 60.0;

fn hills(x: f32, z: f32) -> f32 {
    2.0 * (x / 9.0).sin() * (z / 7.0).cos()
}

fn main() -> Result<(), Error> {
    let mut world = World::default();
    let along = |sample: usize| sample as f32 - (SAMPLES / 2) as f32;
    let heights: Vec<f32> = (0..SAMPLES * SAMPLES).map(|i| hills(along(i % SAMPLES), along(i / SAMPLES))).collect();
    world.add_collider(Collider::new(Shape::heightfield(&heights, SAMPLES, SAMPLES, [1.0, 1.0])?))?;

    for i in 0..SIDE * SIDE {
        let [x, z] = [i % SIDE, i / SIDE].map(|place| 2.0 * place as f32 - SIDE as f32);
        world.add_character(Vec3::new(x, hills(x, z) + 0.2, z).as_dvec3(), Settings::default())?;
    }

    let mut velocities = vec![0.0; 3 * world.slots()];
    let mut positions = vec![0.0; 3 * world.slots()];
    let mut stepping = Duration::ZERO;
    for step in 0..STEPS {
        for (i, velocity) in velocities.chunks_exact_mut(3).enumerate() {
            let (sin, cos) = (i as f32 + 0.5 * step as f32 * DT).sin_cos();
            velocity.copy_from_slice(&[3.0 * cos, 0.0, 3.0 * sin]);
        }
        let start = Instant::now();
        world.set_velocities(&velocities)?;
        world.step(DT)?;
        world.positions(&mut positions)?;
        stepping += start.elapsed();
    }

    let grounded = world.characters().filter(|character| character.grounded()).count();
    println!("{} characters, {grounded} on the ground: {:.2?} a step", world.slots(), stepping / STEPS);
    println!("the first is at {:.2?}", &positions[..3]);
    Ok(())
}
