//! A client runs ahead of a server, and is exact again as soon as it hears of what it could not foresee.

use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{CharacterId, Error, EventKind, Input, Pose, PredictionSettings, Settings, World};

use super::park::{add_athlete, bytes, command, keyed, park, play, run};
use super::random::{Random, seeds};
use super::stage::{DT, block, floor, kinematic, near, with};

/// How many ticks the client is ahead of the last state that it has heard of.
const LEAD: u32 = 10;

fn reconcile(client: &mut World, tick: u32, snapshot: &[u8]) -> Option<f32> {
    client.reconcile(tick, snapshot, |_, _| Ok(())).unwrap()
}

#[test]
fn only_a_shove_is_corrected_and_its_replay_gives_the_servers_bits() {
    for seed in seeds(20) {
        // A long step is made in slices.
        let dt = if seed % 7 == 6 { 0.05 } else { DT };
        let (mut server, mut client) = (park(0, 0), park(seed + 1, 0));
        let (authority, hero) = (add_athlete(&mut server, seed), add_athlete(&mut client, seed));
        client.predict(Some(hero), 0, PredictionSettings::default()).unwrap();
        let (mut random, mut states) = (Random::new(seed), vec![Vec::new()]);
        let is_shoved = |tick: u32| tick.is_multiple_of(37);
        for tick in 1..=900 {
            if is_shoved(tick) {
                let character = server.character_mut(authority).unwrap();
                character.teleport(character.position() + DVec3::Y * 0.01, random.vector([3.0; 3])).unwrap();
            }
            play(&mut server, authority, seed, tick, dt);
            states.push(bytes(&server, authority));

            play(&mut client, hero, seed, tick, dt);
            let Some(heard) = tick.checked_sub(LEAD).filter(|&heard| heard > 0) else { continue };
            let commands = |hero: &mut _, tick| {
                command(hero, seed, tick);
                Ok(())
            };
            let correction = client.reconcile(heard, &states[heard as usize], commands).unwrap();
            let exact = client.character(hero).unwrap().position() == server.character(authority).unwrap().position();
            assert_eq!(correction.is_some(), is_shoved(heard), "seed {seed}, tick {tick}");
            assert!(exact || (heard + 1..=tick).any(is_shoved), "seed {seed}, tick {tick}");
        }
    }
}

/// A train that runs along x at 12 m/s, with the hero and a passenger 1.5 m ahead of it.
fn on_train() -> (World, CharacterId, CharacterId) {
    let mut world = World::default();
    world.add_collider(keyed(kinematic(block([-9.0, -1.0, -3.0], [9.0, 0.0, 3.0])), 0)).unwrap();
    let [hero, passenger] = [0.0, 1.5].map(|x| world.add_character([x, 0.0, 0.0], Settings::default()).unwrap());
    run(&mut world, 0.2);
    (world, hero, passenger)
}

fn ride(world: &mut World, tick: u32) {
    let pose = Pose::new([f64::from(tick) * 0.2, -0.5, 0.0], Quat::IDENTITY);
    world.move_collider(world.collider_with_key(0).unwrap(), pose).unwrap();
    world.step(DT).unwrap();
}

#[test]
fn a_replay_meets_the_others_where_they_were_and_leaves_them_and_the_platforms_alone() {
    let ((mut server, hero, _), (mut client, ..)) = (on_train(), on_train());
    client.predict(Some(hero), 0, PredictionSettings::default()).unwrap();
    let mut shoved = Vec::new();
    for tick in 1..=30 {
        if tick == 10 {
            server.character_mut(hero).unwrap().add_velocity([12.0, 0.0, 0.0]).unwrap();
        }
        ride(&mut server, tick);
        ride(&mut client, tick);
        shoved.push(bytes(&server, hero));
    }
    client.drain_events().for_each(drop);
    // Alone it would slide 1.8 m. The passenger stops it within a step of 1.5 m less two radii.
    near(reconcile(&mut client, 10, &shoved[9]).unwrap(), 0.8, 0.1);
    assert_eq!(client.drain_events().count(), 0);
    assert_eq!(bytes(&client, hero), bytes(&server, hero));
    ride(&mut server, 31);
    ride(&mut client, 31);
    let positions = |world: &World| world.characters().map(|it| it.position()).collect::<Vec<_>>();
    assert_eq!(positions(&client), positions(&server));
}

#[test]
fn a_reconciliation_changes_nothing_but_the_hero() {
    let mut client = park(0, 0);
    let (hero, others) = (add_athlete(&mut client, 0), [1, 2, 5].map(|seed| add_athlete(&mut client, seed)));
    client.predict(Some(hero), 0, PredictionSettings::default()).unwrap();
    let wrong = bytes(&client, others[0]);
    for tick in 1..=320 {
        play(&mut client, hero, 0, tick, DT);
        let mut corrected = client.clone();
        assert!(reconcile(&mut corrected, tick.saturating_sub(LEAD), &wrong).is_some());
        let mut expected = client.clone();
        [&mut corrected, &mut expected].into_iter().for_each(|world| world.remove_character(hero).unwrap());
        assert_eq!(corrected.hash(), expected.hash(), "tick {tick}");
    }
}

/// Two worlds with a floor and a character at rest on it. The second predicts.
fn at_rest(settings: PredictionSettings) -> (World, World, CharacterId) {
    let mut server = World::default();
    server.add_collider(floor()).unwrap();
    let hero = server.add_character([0.0; 3], Settings::default()).unwrap();
    run(&mut server, 0.2);
    let mut client = server.clone();
    client.predict(Some(hero), 0, settings).unwrap();
    (server, client, hero)
}

/// Puts the server's hero somewhere in tick 1, and tells the client of it at tick 10.
fn correct_to(x: f64, settings: PredictionSettings) -> (World, CharacterId) {
    let (mut server, mut client, hero) = at_rest(settings);
    server.character_mut(hero).unwrap().teleport([x, 0.005, 0.0], [0.0; 3]).unwrap();
    server.character_mut(hero).unwrap().set_facing(Vec3::X).unwrap();
    server.step(DT).unwrap();
    run(&mut client, 10.0 * DT);
    near(reconcile(&mut client, 1, &bytes(&server, hero)).unwrap(), x, 1e-3);
    (client, hero)
}

#[test]
fn a_correction_is_blended_out_of_the_drawn_pose_with_its_time_constant() {
    let (mut client, hero) = correct_to(1.0, PredictionSettings::default());
    let drawn = |world: &World, alpha| world.character(hero).unwrap().pose(alpha);
    near(client.character(hero).unwrap().position().x, 1.0, 1e-6);
    near(drawn(&client, 0.5).position.x, 0.0, 1e-6);
    near((drawn(&client, 0.5).rotation * Vec3::NEG_Z).z, -1.0, 1e-5);
    for tick in 1..=120 {
        let before = drawn(&client, 1.0).position.x;
        client.step(DT).unwrap();
        near(drawn(&client, 0.0).position.x, before, 1e-4);
        near(drawn(&client, 1.0).position.x, 1.0 - (-f64::from(tick) / 6.0).exp(), 1e-4);
    }
    assert_eq!(drawn(&client, 0.0).position.x, 1.0);
    near((drawn(&client, 0.0).rotation * Vec3::NEG_Z).x, 1.0, 1e-5);
}

#[test]
fn a_long_correction_and_one_with_no_blend_time_show_at_once() {
    let unblended = with(PredictionSettings::default(), |settings| settings.blend_time = 0.0);
    for (x, settings) in [(3.5, PredictionSettings::default()), (1.0, unblended)] {
        let (client, hero) = correct_to(x, settings);
        near(client.character(hero).unwrap().pose(0.0).position.x, x, 1e-6);
    }
}

#[test]
fn a_late_snapshot_is_ignored_and_one_from_the_future_becomes_the_present() {
    let (mut server, mut client, hero) = at_rest(PredictionSettings::default());
    server.character_mut(hero).unwrap().set_input(Input::velocity([2.0, 0.0, 0.0])).unwrap();
    server.step(DT).unwrap();
    let early = bytes(&server, hero);
    run(&mut server, 99.0 * DT);
    assert!(reconcile(&mut client, 100, &bytes(&server, hero)).is_some());
    assert_eq!(client.predicted_tick(), Some(100));
    assert_eq!(reconcile(&mut client, 1, &early), None);
    assert_eq!(client.character(hero).unwrap().position(), server.character(hero).unwrap().position());
}

#[test]
fn input_that_was_given_for_the_next_step_outlives_a_reconciliation() {
    let (server, mut client, hero) = at_rest(PredictionSettings::default());
    run(&mut client, 0.1);
    client.character_mut(hero).unwrap().set_input(Input::default().jumping()).unwrap();
    assert!(reconcile(&mut client, 0, &bytes(&server, hero)).is_some());
    client.step(DT).unwrap();
    assert!(client.drain_events().any(|event| event.kind == EventKind::Jumped));
}

#[test]
fn a_flip_that_the_client_hears_of_late_is_corrected_once() {
    let (mut server, mut client, hero) = at_rest(PredictionSettings::default());
    server.set_gravity_direction(Vec3::Y).unwrap();
    server.step(DT).unwrap();
    let flipped = bytes(&server, hero);
    run(&mut server, 9.0 * DT);
    run(&mut client, 10.0 * DT);
    client.set_gravity_direction(Vec3::Y).unwrap();
    assert!(reconcile(&mut client, 1, &flipped).is_some());
    assert_eq!(bytes(&client, hero), bytes(&server, hero));
}

#[test]
fn a_correction_into_a_sensor_is_told_of_once() {
    let (mut server, mut client, hero) = at_rest(PredictionSettings::default());
    for world in [&mut server, &mut client] {
        world.add_collider(with(block([4.0, 0.0, -1.0], [6.0, 1.0, 1.0]), |it| it.sensor = true)).unwrap();
    }
    server.character_mut(hero).unwrap().teleport([5.0, 0.0, 0.0], [0.0; 3]).unwrap();
    server.step(DT).unwrap();
    run(&mut client, 10.0 * DT);
    reconcile(&mut client, 1, &bytes(&server, hero));
    run(&mut client, 0.2);
    assert_eq!(client.drain_events().filter(|event| matches!(event.kind, EventKind::EnteredSensor { .. })).count(), 1);
}

#[test]
fn an_error_from_the_commands_is_passed_on_with_the_platforms_back_in_the_present() {
    let (mut client, hero, passenger) = on_train();
    client.predict(Some(hero), 0, PredictionSettings::default()).unwrap();
    let (wrong, train) = (bytes(&client, passenger), client.collider_with_key(0).unwrap());
    (1..=10).for_each(|tick| ride(&mut client, tick));
    let error = client.reconcile(2, &wrong, |hero, _| hero.add_velocity(Vec3::NAN)).unwrap_err();
    assert!(matches!(error, Error::Invalid { field: "velocity", .. }));
    assert_eq!(client.collider_pose(train, 1.0).unwrap().position.x, 2.0);
}

#[test]
fn a_world_must_predict_before_it_reconciles_and_its_settings_are_checked() {
    let (mut server, _, hero) = at_rest(PredictionSettings::default());
    let snapshot = bytes(&server, hero);
    assert!(server.reconcile(1, &snapshot, |_, _| Ok(())).unwrap_err().to_string().contains("call predict first"));
    let forgetful = with(PredictionSettings::default(), |settings| settings.history = 0);
    assert!(server.predict(Some(hero), 0, forgetful).unwrap_err().to_string().starts_with("history must be"));
    assert_eq!(server.predicted_tick(), None);
}
