//! Native and wasm give the same bits. The native test plays a run and writes a record of it, and the wasm tests,
//! which `npm test wasm` compiles with that record, play the same run.

use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{
    CharacterId, Collider, ColliderId, Field, FieldShape, Input, Locomotion, Pose, PredictionSettings, Settings, Shape,
    World,
};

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

/// A server, or a client that has loaded the same keyed level in the opposite order: tiles, a ladder and a lift.
struct Peer {
    world: World,
    hero: CharacterId,
    lift: ColliderId,
}

impl Peer {
    /// The ticks in which the server shoves the hero.
    const SHOVES: [u32; 3] = [130, 420, 700];

    fn new(is_client: bool) -> Self {
        let mut world = World::default();
        for n in 0..27u32 {
            let key = if is_client { 26 - n } else { n };
            let (half_extents, position) = match key {
                25 => ([2.0, 1.5, 1.0], [0.0, 1.5, -3.0]),
                26 => ([2.0, 0.2, 2.0], [0.0, 0.0, 1.0]),
                _ => ([8.0, 0.5, 8.0], [f64::from(key % 5) * 16.0 - 32.0, -0.5, f64::from(key / 5) * 16.0 - 32.0]),
            };
            add(&mut world, Shape::cuboid(half_extents).unwrap(), position, |it| {
                (it.key, it.climbable, it.kinematic) = (Some(key.into()), key == 25, key == 26);
            });
        }
        let hero = world.add_character([0.0, 0.5, 1.0], Settings::default()).unwrap();
        if is_client {
            world.predict(Some(hero), 0, PredictionSettings::default()).unwrap();
        }
        Self { hero, lift: world.collider_with_key(26).unwrap(), world }
    }

    /// Makes the step that leads to a tick, and gives the hero's snapshot.
    fn tick(&mut self, tick: u32) -> Vec<u8> {
        let height = f64::from(120 - (tick % 240).abs_diff(120)) / 100.0;
        self.world.move_collider(self.lift, Pose::new([0.0, height, 1.0], Quat::IDENTITY)).unwrap();
        let is_server = self.world.predicted_tick().is_none();
        let (hero, choice) = (self.world.character_mut(self.hero).unwrap(), |kind| noise(tick / 50, kind));
        let mut input = Input::stick(0.5 * choice(0), if tick % 300 < 170 { 0.6 } else { -0.7 }, 0.3 * choice(1));
        input.jump = tick % 110 == 100;
        hero.set_input(input).unwrap();
        if is_server && Self::SHOVES.contains(&tick) {
            hero.add_velocity([2.0 * choice(2), 3.0, 1.0]).unwrap();
        }
        self.world.step(DT).unwrap();
        self.world.snapshot_character(self.hero).unwrap()
    }
}

/// The server's snapshot of its hero at each tick, each after a byte for its length.
#[cfg(not(target_arch = "wasm32"))]
fn serve() -> Vec<u8> {
    let mut server = Peer::new(false);
    (1..=TICKS)
        .map(|n| server.tick(n))
        .flat_map(|state| [vec![state.len().try_into().unwrap()], state].concat())
        .collect()
}

/// A client that hears of each of those ten ticks late is corrected for the shoves alone, and else has the same bytes.
fn assert_client_agrees(mut served: &[u8]) {
    let mut next = || {
        let length = *served.split_off_first()?;
        served.split_off(..usize::from(length))
    };
    let states: Vec<_> = std::iter::from_fn(&mut next).collect();
    let (mut client, mut corrected) = (Peer::new(true), Vec::new());
    for now in 1..=TICKS {
        let is_unheard = |shove: &u32| (*shove..=shove + 10).contains(&now);
        assert_eq!(client.tick(now) == states[now as usize - 1], !Peer::SHOVES.iter().any(is_unheard), "tick {now}");
        if let Some(heard) = now.checked_sub(10).filter(|&heard| heard > 0) {
            let correction = client.world.reconcile(heard, states[heard as usize - 1], |_, _| Ok(())).unwrap();
            corrected.extend(correction.map(|_| heard));
        }
    }
    assert_eq!(corrected, Peer::SHOVES);
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn a_native_server_agrees_with_a_native_client_and_is_recorded_for_wasm() {
    assert_client_agrees(&serve());
    std::fs::write(concat!(env!("CARGO_TARGET_TMPDIR"), "/parity.bin.served"), serve()).unwrap();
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

    use super::{SNAPSHOT_TICK, TICKS, assert_client_agrees, level, play};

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
    fn a_wasm_client_agrees_with_a_native_server_bit_for_bit() {
        assert_client_agrees(include_bytes!(concat!(env!("SUREFOOT_NATIVE_RECORD"), ".served")));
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
