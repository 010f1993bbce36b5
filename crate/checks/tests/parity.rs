//! Native and wasm give the same bits. The native test plays a run and writes a record of it, and the wasm tests,
//! which `npm test wasm` compiles with that record, play the same run.

use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{Collider, ColliderId, Field, FieldShape, Input, Locomotion, Pose, Settings, Shape, World};

const TICKS: u32 = 900;
const SNAPSHOT_TICK: u32 = 300;
const DT: f32 = 1.0 / 60.0;

/// From -1 to 1, by whole-number arithmetic, so that the input cannot be what differs.
fn noise(a: u32, b: u32) -> f32 {
    let mixed = (a.wrapping_mul(0x9e37_79b9) ^ b.wrapping_mul(0x85eb_ca6b)).wrapping_mul(0xc2b2_ae35);
    ((mixed ^ (mixed >> 15)) % 2001) as f32 / 1000.0 - 1.0
}

fn add(world: &mut World, shape: Shape, position: [f64; 3], change: impl FnOnce(&mut Collider)) -> ColliderId {
    let mut collider = Collider::new(shape);
    collider.position = position.into();
    change(&mut collider);
    world.add_collider(collider).unwrap()
}

fn add_character(world: &mut World, n: u32) {
    let mut settings = Settings::default();
    if n % 4 == 3 {
        settings.locomotion = Locomotion::Skate;
    }
    let position = Vec3::new(7.0 * noise(n, 1), 4.0, 7.0 * noise(n, 2));
    world.add_character(position.as_dvec3(), settings).unwrap();
}

/// Every kind of shape, an aligning planet, and a platform, which is returned.
fn level() -> (World, ColliderId) {
    let mut world = World::default();
    let heights: Vec<f32> = (0..41 * 41).map(|i| 0.4 * noise(i, 0)).collect();
    add(&mut world, Shape::heightfield(&heights, 41, 41, [1.5; 2]).unwrap(), [0.0; 3], |_| {});
    for step in 0..6 {
        let tread = Shape::cuboid([2.0, 0.1 + 0.1 * step as f32, 0.2]).unwrap();
        add(&mut world, tread, [-4.0, 0.4, -0.4 * f64::from(step)], |_| {});
    }
    let cloud: Vec<[f32; 3]> = (0..24).map(|i| [3, 4, 5].map(|axis| 1.5 * noise(i, axis))).collect();
    add(&mut world, Shape::convex(&cloud).unwrap(), [4.0, 0.5, 4.0], |_| {});
    let ramp = Shape::mesh(&[[0.0, 0.0, 0.0], [5.0, 3.0, 0.0], [0.0, 0.0, 5.0]], &[[0, 2, 1]]).unwrap();
    add(&mut world, ramp, [2.0, 0.0, -7.0], |ramp| ramp.align = true);
    add(&mut world, Shape::cylinder(0.8, 3.0).unwrap(), [-3.0, 1.0, 5.0], |_| {});
    add(&mut world, Shape::capsule(0.5, 3.0).unwrap(), [0.0, 1.0, 6.0], |_| {});
    add(&mut world, Shape::sphere(2.0).unwrap(), [8.0, 2.0, 0.0], |planet| planet.align = true);
    let mut field = Field::new(FieldShape::Planet { radius: 4.0 });
    field.position = DVec3::new(8.0, 2.0, 0.0);
    world.add_field(field).unwrap();
    let platform = add(&mut world, Shape::cuboid([2.5, 0.2, 2.5]).unwrap(), [0.0, 0.7, 0.0], |it| it.kinematic = true);
    (0..16).for_each(|n| add_character(&mut world, n));
    (world, platform)
}

fn tick(world: &mut World, platform: ColliderId, tick: u32) {
    let sway = (tick % 240).abs_diff(120) as f32 / 120.0 - 1.0;
    let pose = Pose::new(DVec3::new(f64::from(sway), 0.7, 0.0), Quat::from_xyzw(0.0, 0.5 * sway, 0.0, 1.0).normalize());
    world.move_collider(platform, pose).unwrap();
    if tick % 100 == 50 {
        let turn = Quat::from_xyzw(0.06 * noise(tick, 6), 0.0, 0.06 * noise(tick, 7), 1.0);
        world.rotate_gravity(turn.normalize()).unwrap();
        let leaver = world.characters().nth(tick as usize / 100).unwrap().id();
        world.remove_character(leaver).unwrap();
        add_character(world, tick);
    }
    for id in world.characters().map(|character| character.id()).collect::<Vec<_>>() {
        let choice = |kind| noise(tick / 30 * 8 + kind, 10 + id.index() as u32);
        let mut input = Input::stick(choice(0), choice(1), 3.0 * choice(2));
        input.jump = choice(3) > 0.7;
        input.crouch = choice(4) > 0.8;
        world.character_mut(id).unwrap().set_input(input).unwrap();
    }
    world.step(DT).unwrap();
}

/// The hash after each of these ticks.
fn play(world: &mut World, platform: ColliderId, ticks: std::ops::Range<u32>) -> Vec<u64> {
    let hashes = ticks.map(|n| {
        tick(world, platform, n);
        world.hash()
    });
    hashes.collect()
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn a_native_run_replays_from_its_snapshot_and_is_recorded_for_wasm() {
    let (mut world, platform) = level();
    let mut hashes = play(&mut world, platform, 0..SNAPSHOT_TICK);
    let snapshot = world.snapshot();
    hashes.extend(play(&mut world, platform, SNAPSHOT_TICK..TICKS));
    assert!(hashes.windows(2).all(|pair| pair[0] != pair[1]), "a hash that stands still would prove nothing");

    world.restore(&snapshot).unwrap();
    assert_eq!(play(&mut world, platform, SNAPSHOT_TICK..TICKS), hashes[SNAPSHOT_TICK as usize..]);

    let record: Vec<u8> = hashes.iter().flat_map(|hash| hash.to_le_bytes()).chain(snapshot).collect();
    std::fs::write(concat!(env!("CARGO_TARGET_TMPDIR"), "/parity.bin"), record).unwrap();
}

#[cfg(target_arch = "wasm32")]
mod in_wasm {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::{SNAPSHOT_TICK, TICKS, level, play};

    const RECORD: &[u8] = include_bytes!(env!("SUREFOOT_NATIVE_RECORD", "run these with: npm test wasm"));

    fn native_snapshot() -> &'static [u8] {
        &RECORD[8 * TICKS as usize..]
    }

    fn assert_native_from(first: u32, hashes: &[u64]) {
        let native = &RECORD.as_chunks().0[first as usize..TICKS as usize];
        assert_eq!(hashes.len(), native.len());
        let parted = hashes.iter().zip(native).position(|(hash, bytes)| hash.to_le_bytes() != *bytes);
        assert_eq!(parted.map(|at| first as usize + at), None, "the tick at which wasm parts from native");
    }

    #[wasm_bindgen_test]
    fn every_tick_has_the_native_hash() {
        let (mut world, platform) = level();
        assert_native_from(0, &play(&mut world, platform, 0..TICKS));
    }

    #[wasm_bindgen_test]
    fn a_snapshot_has_the_native_bytes() {
        let (mut world, platform) = level();
        play(&mut world, platform, 0..SNAPSHOT_TICK);
        assert!(world.snapshot() == native_snapshot());
    }

    #[wasm_bindgen_test]
    fn a_native_snapshot_replays_bit_for_bit() {
        let (mut world, platform) = level();
        world.restore(native_snapshot()).unwrap();
        assert_native_from(SNAPSHOT_TICK, &play(&mut world, platform, SNAPSHOT_TICK..TICKS));
    }
}
