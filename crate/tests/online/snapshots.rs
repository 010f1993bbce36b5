//! One character's snapshot holds all that affects its later steps.

use std::collections::BTreeMap;

use surefoot::glam::{Quat, Vec3};
use surefoot::{EventKind, Input, Locomotion, MovementMode, Settings, World};

use super::park::{add_athlete, athlete, bytes, keyed, park, play, run};
use super::random::seeds;
use super::stage::{DT, block, floor, near, with};

#[test]
fn a_character_restored_in_another_world_goes_on_to_the_same_bits_in_every_mode() {
    // The largest snapshot in each mode, of those who are upright.
    let mut sizes = BTreeMap::new();
    for seed in seeds(24) {
        let (mut world, mut other) = (park(0, 0), park(seed + 1, 0));
        let hero = add_athlete(&mut world, seed);
        let (decoy, twin) = (add_athlete(&mut other, 99), other.add_character([0.0; 3], athlete(seed)).unwrap());
        other.remove_character(decoy).unwrap();
        for tick in 1..=1200 {
            if tick % 7 == 1 {
                // Elsewhere it would keep nothing of its own that could help it.
                other.character_mut(twin).unwrap().teleport([50.0, 0.0, 0.0], [1.0, 2.0, 3.0]).unwrap();
                other.restore_character(twin, &bytes(&world, hero)).unwrap();
                assert_eq!(bytes(&other, twin), bytes(&world, hero), "seed {seed}, on restoring before tick {tick}");
            }
            play(&mut world, hero, seed, tick, DT);
            play(&mut other, twin, seed, tick, DT);
            let character = world.character(hero).unwrap();
            assert_eq!(bytes(&other, twin), bytes(&world, hero), "seed {seed}, tick {tick}, {:?}", character.mode());
            assert_eq!(other.drain_events().count(), world.drain_events().count());
            let character = world.character(hero).unwrap();
            if character.up().y > 0.9999 {
                let most = sizes.entry(character.mode().name()).or_insert(0);
                *most = bytes(&world, hero).len().max(*most);
            }
        }
    }
    println!("{sizes:?}");
    assert_eq!(sizes.len(), 11, "not every mode was played: {sizes:?}");
    assert!(sizes["walk"] <= 256 && sizes["air"] <= 256, "{sizes:?}");
}

#[test]
fn a_walker_along_a_wall_on_a_slope_with_the_largest_key_fits_256_bytes() {
    let mut world = World::default();
    let tilt = Quat::from_scaled_axis(Vec3::new(0.11, 0.4, 0.17));
    world.add_collider(with(keyed(floor(), (1 << 53) - 1), |slope| slope.rotation = tilt)).unwrap();
    world.add_collider(with(block([2.0, -20.0, -40.0], [3.0, 20.0, 40.0]), |wall| wall.rotation = tilt)).unwrap();
    world.add_collider(with(keyed(block([-40.0; 3], [40.0; 3]), (1 << 53) - 2), |zone| zone.sensor = true)).unwrap();
    let hero = world.add_character([-1.0, 1.0, 0.3], Settings::default()).unwrap();
    let mut input = with(Input::velocity([3.1, 0.2, 0.7]), |input| {
        (input.face, input.yaw, input.rise) = (Some(Vec3::new(0.3, 0.1, 0.9)), 0.77, 0.31);
    });
    for tick in 0..240 {
        input.jump = tick == 200;
        world.character_mut(hero).unwrap().set_input(input).unwrap();
        world.step(DT).unwrap();
        assert!(bytes(&world, hero).len() <= 256, "{} bytes at tick {tick}", bytes(&world, hero).len());
    }
}

fn standing(settings: Settings) -> (World, surefoot::CharacterId) {
    let mut world = World::default();
    world.add_collider(keyed(floor(), 1)).unwrap();
    let hero = world.add_character([0.0; 3], settings).unwrap();
    run(&mut world, 0.5);
    (world, hero)
}

#[test]
fn a_restored_character_reports_its_ground_and_contacts_at_once_and_no_event() {
    let ((world, hero), (mut other, twin)) = (standing(Settings::default()), standing(Settings::default()));
    other.character_mut(twin).unwrap().teleport([0.0, 9.0, 0.0], [0.0; 3]).unwrap();
    other.step(DT).unwrap();
    other.drain_events().for_each(drop);
    other.restore_character(twin, &bytes(&world, hero)).unwrap();
    let character = other.character(twin).unwrap();
    assert_eq!(character.ground_collider(), other.collider_with_key(1));
    assert_eq!(character.contacts().map(|contact| contact.normal).collect::<Vec<_>>(), [Vec3::Y]);
    assert_eq!(character.pose(0.0), character.pose(1.0));
    other.step(DT).unwrap();
    assert_eq!(other.drain_events().map(|event| event.kind).collect::<Vec<EventKind>>(), []);
}

#[test]
fn a_character_keeps_its_own_settings_and_takes_what_fits_them() {
    let (flyer_world, flyer) = standing(with(Settings::default(), |s| s.locomotion = Locomotion::Fly));
    let small = with(Settings::default(), |s| s.height = 1.0);
    let (mut world, walker) = standing(small);
    world.restore_character(walker, &bytes(&flyer_world, flyer)).unwrap();
    run(&mut world, 0.5);
    let walker = world.character(walker).unwrap();
    assert_eq!((*walker.settings(), walker.height(), walker.mode()), (small, 1.0, MovementMode::Walk));
}

#[test]
fn a_wider_character_does_not_trust_the_room_that_a_narrow_one_measured() {
    let build = |radius| {
        let (mut world, hero) = standing(with(Settings::default(), |s| s.radius = radius));
        world.add_collider(keyed(block([3.0, 0.0, -9.0], [4.0, 3.0, 9.0]), 2)).unwrap();
        world.character_mut(hero).unwrap().set_input(Input::velocity([4.0, 0.0, 0.0])).unwrap();
        (world, hero)
    };
    let ((mut narrow_world, narrow), (mut world, wide)) = (build(0.3), build(0.8));
    run(&mut narrow_world, 0.5);
    world.restore_character(wide, &bytes(&narrow_world, narrow)).unwrap();
    for _ in 0..60 {
        world.step(DT).unwrap();
        assert!(world.character(wide).unwrap().position().x < 2.2);
    }
    near(world.character(wide).unwrap().position().x, 2.2, 0.02);
}

#[cfg(feature = "dynamics")]
#[test]
fn one_who_pushes_a_prop_goes_on_pushing_it_after_a_restore() {
    let (mut world, hero) = standing(Settings::default());
    let prop = world.add_collider(with(block([1.0, 0.0, -0.5], [2.0, 1.0, 0.5]), |it| it.mass = Some(20.0))).unwrap();
    world.character_mut(hero).unwrap().set_input(Input::velocity([2.0, 0.0, 0.0])).unwrap();
    run(&mut world, 1.0);
    let mut other = world.clone();
    other.restore_character(hero, &bytes(&world, hero)).unwrap();
    run(&mut world, 1.0);
    run(&mut other, 1.0);
    assert!(world.collider_pose(prop, 1.0).unwrap().position.x > 3.0);
    assert_eq!(other.hash(), world.hash());
}
