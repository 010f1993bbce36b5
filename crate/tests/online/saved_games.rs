//! A character as JSON.
#![cfg(feature = "json")]

use serde_json::{Value, json};
use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{CharacterId, Input, Ledge, MovementMode, Settings, World};

use super::park::{add_athlete, bytes, park, play, run};
use super::random::seeds;
use super::stage::{DT, block, floor, near, with};

/// It never changes, and every release must open it. `web/tests/unit/saved.test.ts` opens it too.
pub const FROZEN: &str = include_str!("fixtures/character-v1.json");

fn saved(world: &World, id: CharacterId) -> Value {
    serde_json::from_str(&world.character_to_json(id).unwrap()).unwrap()
}

/// As a later release sees it, which has no use for the snapshot.
fn by_fields(saved: Value) -> String {
    with(saved, |saved| _ = saved.as_object_mut().unwrap().remove("snapshot")).to_string()
}

#[test]
fn version_1_opens_with_all_that_it_holds() {
    for json in [FROZEN.to_string(), by_fields(serde_json::from_str(FROZEN).unwrap())] {
        let mut world = World::default();
        let id = world.add_character_from_json(&json).unwrap();
        let hero = world.character(id).unwrap();
        assert_eq!(hero.position(), DVec3::new(12.5, 3.25, -7.0));
        assert!(hero.velocity().abs_diff_eq(Vec3::new(1.5, 2.0, -0.5), 1e-5));
        assert!(hero.up().abs_diff_eq(Vec3::NEG_Y, 1e-5) && hero.facing().abs_diff_eq(Vec3::X, 1e-5));
        assert!(hero.gravity().down().abs_diff_eq(Vec3::Y, 1e-5) && hero.gravity().strength == 4.5);
        assert_eq!((hero.crouching(), hero.height()), (true, 1.1));
        let input = with(Input::stick(0.25, 1.0, 0.5), |input| (input.crouch, input.jump_held) = (true, false));
        assert_eq!(hero.input(), input);
        let settings = hero.settings();
        assert_eq!((settings.acceleration, settings.braking, settings.speed), (f32::INFINITY, Some(30.0), 5.5));
        assert_eq!((settings.ledge, settings.mask, settings.air_jumps), (Ledge::StepOff, 0xffff_fffd, 2));
    }
}

#[test]
fn in_the_same_release_it_goes_on_to_the_same_bits() {
    for seed in seeds(12) {
        let mut world = park(0, 0);
        let hero = add_athlete(&mut world, seed);
        for round in 0..6 {
            let start = 100 * round;
            let mut later = park(seed + 1, start);
            let loaded = later.add_character_from_json(&world.character_to_json(hero).unwrap()).unwrap();
            assert_eq!(later.character(loaded).unwrap().settings(), world.character(hero).unwrap().settings());
            for tick in start + 1..=start + 100 {
                play(&mut world, hero, seed, tick, DT);
                play(&mut later, loaded, seed, tick, DT);
            }
            assert_eq!(bytes(&later, loaded), bytes(&world, hero), "seed {seed}, round {round}");
        }
    }
}

/// Plays a second more in the world, and in a copy of `empty` that loads the character by its fields.
fn compare_by_fields(empty: &World, mut world: World, hero: CharacterId, tolerance: f64) -> MovementMode {
    let mut later = empty.clone();
    let loaded = later.add_character_from_json(&by_fields(saved(&world, hero))).unwrap();
    run(&mut world, 1.0);
    run(&mut later, 1.0);
    let (hero, loaded) = (world.character(hero).unwrap(), later.character(loaded).unwrap());
    near(loaded.position().distance(hero.position()), 0.0, tolerance);
    assert!(loaded.facing().dot(hero.facing()) > 0.999 && loaded.up().dot(hero.up()) > 0.999);
    assert_eq!(loaded.mode(), hero.mode());
    loaded.mode()
}

#[test]
fn by_its_fields_alone_it_finishes_a_jump_stays_in_a_vent_and_keeps_to_a_ladder_or_a_ceiling() {
    let mut empty = World::default();
    empty.add_collider(floor()).unwrap();
    empty.add_collider(block([9.0, 1.2, -1.0], [11.0, 1.4, 1.0])).unwrap();
    empty.add_collider(with(block([21.0, 0.0, -1.0], [22.0, 9.0, 1.0]), |ladder| ladder.climbable = true)).unwrap();
    empty.add_collider(block([25.0, 4.0, -9.0], [45.0, 5.0, 9.0])).unwrap();
    let played = |x: f64, seconds: f32, start: &dyn Fn(&mut surefoot::Character)| {
        let mut world = empty.clone();
        let hero = world.add_character([x, 0.0, 0.0], Settings::default()).unwrap();
        start(world.character_mut(hero).unwrap());
        run(&mut world, seconds);
        (world, hero)
    };
    let (world, hero) = played(0.0, 0.4, &|hero| hero.set_input(Input::stick(0.3, 1.0, 1.0).jumping()).unwrap());
    compare_by_fields(&empty, world, hero, 0.02);
    let (world, hero) = played(10.0, 0.4, &|hero| {
        hero.crouch();
        hero.set_facing(Vec3::X).unwrap();
        hero.set_input(Input::default()).unwrap();
    });
    compare_by_fields(&empty, world, hero, 1e-3);
    let (world, hero) = played(20.0, 1.0, &|hero| hero.set_input(Input::velocity([4.0, 0.0, 0.0])).unwrap());
    assert_eq!(compare_by_fields(&empty, world, hero, 0.2), MovementMode::Climb);
    let (world, hero) = played(35.0, 2.0, &|hero| {
        hero.rotate_gravity(Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), std::f32::consts::PI)).unwrap();
        hero.set_input(Input::stick(0.0, 0.5, 0.0)).unwrap();
    });
    compare_by_fields(&empty, world, hero, 0.02);
}

#[test]
fn a_field_that_was_edited_wins_over_the_snapshot() {
    let mut world = World::default();
    let hero = world.add_character([0.0; 3], Settings::default()).unwrap();
    let edited = with(saved(&world, hero), |saved| saved["position"] = json!([4, 5, 6]));
    let loaded = world.add_character_from_json(&edited.to_string()).unwrap();
    assert_eq!(world.character(loaded).unwrap().position(), DVec3::new(4.0, 5.0, 6.0));
}
