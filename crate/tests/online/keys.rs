//! Keys make the order of adding, and all that is far away, count for nothing. Restoring works across streaming.

use surefoot::glam::{Quat, Vec3};
use surefoot::{CharacterId, Collider, EventKind, Input, Pose, Settings, World};

use super::park::{add_athlete, build, bytes, keyed, play, run};
use super::random::{Random, seeds};
use super::stage::{DT, block, floor, kinematic, near, with};

#[test]
fn the_order_of_adding_and_whatever_else_is_loaded_change_no_bit() {
    for seed in seeds(24) {
        // Half of the parks have none of what the far things are, and nothing that moves.
        let wanted =
            |it: &Collider| seed % 2 == 0 || !(it.climbable || it.water || it.align || it.sensor || it.kinematic);
        let (mut world, mut other) = (build(0, 0, wanted), build(seed + 1, 0, wanted));
        let (hero, twin) = (add_athlete(&mut world, seed), add_athlete(&mut other, seed));
        let far = other.add_collider(kinematic(block([200.0; 3], [201.0; 3]))).unwrap();
        let mut chunk = None;
        for tick in 1..=1200 {
            other.move_collider(far, Pose::new([200.0, f64::from(tick), 0.0], Quat::IDENTITY)).unwrap();
            if tick % 25 == 0 {
                chunk = match chunk {
                    Some(id) => other.remove_collider(id).map(|()| None).unwrap(),
                    None => other.add_collider(keyed(block([30.0, -1.0, -9.0], [50.0, 0.0, 9.0]), 999)).ok(),
                };
            }
            play(&mut world, hero, seed, tick, DT);
            play(&mut other, twin, seed, tick, DT);
            assert_eq!(bytes(&other, twin), bytes(&world, hero), "seed {seed}, tick {tick}");
        }
    }
}

fn tile(n: u64) -> Collider {
    keyed(block([4.0 * n as f32 - 2.0, -1.0, -2.0], [4.0 * n as f32 + 2.0, 0.0, 2.0]), n)
}

fn on_tiles(order: impl IntoIterator<Item = u64>) -> (World, CharacterId) {
    let mut world = World::default();
    order.into_iter().for_each(|n| _ = world.add_collider(tile(n)).unwrap());
    let hero = world.add_character([0.0; 3], Settings::default()).unwrap();
    run(&mut world, 0.5);
    (world, hero)
}

#[test]
fn a_strict_restore_and_the_hash_take_keyed_colliders_in_any_order() {
    let ((mut world, hero), (mut other, _)) = (on_tiles(0..6), on_tiles((0..6).rev()));
    assert_eq!(other.hash(), world.hash());
    let icy = world.collider_with_key(1).unwrap();
    world.configure_collider(icy, with(world.collider_options(icy).unwrap(), |it| it.friction = 0.1)).unwrap();
    world.character_mut(hero).unwrap().set_input(Input::velocity([3.0, 0.0, 0.0])).unwrap();
    run(&mut world, 1.0);
    other.restore(&world.snapshot()).unwrap();
    assert_eq!(other.character(hero).unwrap().ground_collider(), other.collider_with_key(1));
    assert_eq!(other.collider_options(other.collider_with_key(1).unwrap()).unwrap().friction, 0.1);
    run(&mut world, 3.0);
    run(&mut other, 3.0);
    assert_eq!(other.hash(), world.hash());
}

#[test]
fn a_key_used_twice_is_refused_and_is_free_again_once_removed() {
    let (mut world, _) = on_tiles(0..2);
    let hash = world.hash();
    for twin in [tile(1), kinematic(tile(1))] {
        assert!(world.add_collider(twin).unwrap_err().to_string().contains("used twice"));
    }
    assert!(world.add_collider(keyed(floor(), 1 << 53)).unwrap_err().to_string().starts_with("key must be a whole"));
    assert_eq!(world.hash(), hash);
    world.remove_collider(world.collider_with_key(1).unwrap()).unwrap();
    assert_eq!(world.collider_with_key(1), None);
    let id = world.add_collider(tile(1)).unwrap();
    assert_eq!((world.collider_with_key(1), world.collider_key(id)), (Some(id), Ok(Some(1))));
}

#[test]
fn every_key_finds_its_collider_as_thousands_come_and_go() {
    let (mut world, mut random, mut ids) = (World::default(), Random::new(1), vec![None; 2000]);
    for _ in 0..10_000 {
        let n = (random.share() * 2000.0) as usize;
        ids[n] = match ids[n] {
            Some(id) => world.remove_collider(id).map(|()| None).unwrap(),
            None => Some(world.add_collider(keyed(tile(n as u64), (n as u64) << 32)).unwrap()),
        };
    }
    assert!(ids.iter().zip(0u64..).all(|(&id, n)| world.collider_with_key(n << 32) == id));
}

#[test]
fn a_snapshot_cannot_bring_back_a_platform_whose_key_has_been_taken() {
    let mut world = World::default();
    let platform = world.add_collider(kinematic(tile(7))).unwrap();
    let saved = world.snapshot();
    world.remove_collider(platform).unwrap();
    let usurper = world.add_collider(tile(7)).unwrap();
    let hash = world.hash();
    assert!(world.restore_non_strict(&saved).unwrap_err().to_string().contains("key"));
    assert_eq!(world.hash(), hash);
    world.remove_collider(usurper).unwrap();
    world.restore(&saved).unwrap();
    assert_eq!(world.collider_with_key(7), Some(platform));
}

#[test]
fn a_rollback_across_far_streaming_replays_to_the_same_bits() {
    for seed in seeds(10) {
        let mut world = build(seed, 0, |_| true);
        let coin = world.add_collider(with(block([30.0; 3], [31.0; 3]), |coin| coin.sensor = true)).unwrap();
        let hero = add_athlete(&mut world, seed);
        (1..=200).for_each(|tick| play(&mut world, hero, seed, tick, DT));
        let saved = world.snapshot();
        (201..=400).for_each(|tick| play(&mut world, hero, seed, tick, DT));
        let first = bytes(&world, hero);

        world.remove_collider(coin).unwrap();
        world.add_collider(block([40.0; 3], [50.0; 3])).unwrap();
        assert_eq!(world.restore(&saved).unwrap_err().to_string(), "the snapshot was made for other static geometry");
        world.restore_non_strict(&saved).unwrap();
        (201..=400).for_each(|tick| play(&mut world, hero, seed, tick, DT));
        assert_eq!(bytes(&world, hero), first, "seed {seed}");
    }
}

/// Saves, lets `change` stream colliders, and restores: once the character alone, and once the world.
fn across(world: &World, hero: CharacterId, change: impl Fn(&mut World)) -> [World; 2] {
    [false, true].map(|whole| {
        let mut later = world.clone();
        change(&mut later);
        later.step(DT).unwrap();
        if whole {
            later.restore_non_strict(&world.snapshot())
        } else {
            later.restore_character(hero, &bytes(world, hero))
        }
        .unwrap();
        later.drain_events().for_each(drop);
        later
    })
}

#[test]
fn a_character_whose_ground_has_gone_falls_even_if_another_collider_has_its_slot() {
    for key in [None, Some(0)] {
        let mut world = World::default();
        let ground = world.add_collider(with(tile(0), |tile| tile.key = key)).unwrap();
        let hero = world.add_character([0.0; 3], Settings::default()).unwrap();
        run(&mut world, 0.5);
        for mut later in across(&world, hero, |later| {
            later.remove_collider(ground).unwrap();
            later.add_collider(with(tile(9), |tile| tile.key = key)).unwrap();
        }) {
            assert_eq!(later.character(hero).unwrap().ground_collider(), None);
            run(&mut later, 1.0);
            near(later.character(hero).unwrap().position().y, -9.81 / 2.0, 0.2);
        }
    }
}

#[test]
fn a_character_whose_platform_is_elsewhere_falls() {
    let mut world = World::default();
    let platform = world.add_collider(kinematic(tile(0))).unwrap();
    let hero = world.add_character([0.0; 3], Settings::default()).unwrap();
    run(&mut world, 0.5);
    let saved = bytes(&world, hero);
    world.teleport_collider(platform, Pose::new([20.0, 0.0, 0.0], Quat::IDENTITY)).unwrap();
    world.restore_character(hero, &saved).unwrap();
    run(&mut world, 1.0);
    near(world.character(hero).unwrap().position().y, -9.81 / 2.0, 0.2);
}

#[test]
fn a_wall_that_has_come_into_measured_free_space_blocks_and_one_on_the_character_is_left() {
    let mut world = World::default();
    world.add_collider(floor()).unwrap();
    let hero = world.add_character([-20.0, 0.0, 10.0], Settings::default()).unwrap();
    world.character_mut(hero).unwrap().set_input(Input::velocity(Vec3::X * 4.0)).unwrap();
    run(&mut world, 1.0);
    let x = world.character(hero).unwrap().position().x as f32;
    for wall in [x + 0.5, x + 0.1] {
        for mut later in across(&world, hero, |later| {
            later.add_collider(block([wall, 0.0, 0.0], [wall + 3.0, 3.0, 20.0])).unwrap();
        }) {
            for _ in 0..30 {
                later.step(DT).unwrap();
                assert!(later.character(hero).unwrap().position().x < f64::from(wall) - 0.299);
            }
        }
    }
}

#[test]
fn a_rollback_into_a_coin_that_has_gone_leaves_that_coin_and_no_other() {
    let (mut world, hero) = on_tiles(0..1);
    let coin = |x: f32| with(block([x - 1.0, 0.0, -1.0], [x + 1.0, 1.0, 1.0]), |coin| coin.sensor = true);
    let taken = world.add_collider(coin(0.0)).unwrap();
    world.step(DT).unwrap();
    let [_, mut later] = across(&world, hero, |later| {
        later.remove_collider(taken).unwrap();
        later.add_collider(coin(20.0)).unwrap();
    });
    later.step(DT).unwrap();
    let events: Vec<_> = later.drain_events().map(|event| event.kind).collect();
    assert!(matches!(events[..], [EventKind::LeftSensor { sensor, .. }] if sensor == taken), "{events:?}");
}

#[cfg(feature = "dynamics")]
#[test]
fn a_sleeping_prop_whose_floor_has_gone_falls_and_a_far_one_sleeps_on() {
    let (mut world, hero) = on_tiles([0, 3, 6]);
    let mut add =
        |x: f32| world.add_collider(with(block([x, 0.0, 0.0], [x + 1.0, 1.0, 1.0]), |it| it.mass = Some(9.0)));
    let (undermined, far) = (add(12.0).unwrap(), add(24.0).unwrap());
    run(&mut world, 3.0);
    let [_, mut later] =
        across(&world, hero, |later| later.remove_collider(later.collider_with_key(3).unwrap()).unwrap());
    run(&mut later, 1.0);
    assert!(later.collider_pose(undermined, 1.0).unwrap().position.y < -4.0);
    assert_eq!(later.collider_pose(far, 1.0), world.collider_pose(far, 1.0));
}
