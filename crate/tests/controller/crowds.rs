use surefoot::glam::{Quat, Vec3};
use surefoot::{CharacterId, Input, World};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::stage::*;

fn least_distance(world: &World) -> f64 {
    let feet: Vec<_> = world.characters().map(|character| character.position()).collect();
    (0..feet.len())
        .flat_map(|a| (0..a).map(move |b| (a, b)))
        .map(|(a, b)| feet[a].distance(feet[b]))
        .fold(f64::MAX, f64::min)
}

/// Characters in a spiral, all running at its middle.
pub fn throng(count: usize) -> (World, Vec<CharacterId>) {
    let mut world = World::default();
    world.add_collider(floor()).unwrap();
    let add = |n: usize| {
        let place = Quat::from_rotation_y(n as f32 * 2.4) * Vec3::X * (n as f32 + 1.0).sqrt() * 0.6;
        let id = world.add_character(place.as_dvec3(), instant()).unwrap();
        world.character_mut(id).unwrap().set_input(Input::velocity(place.normalize() * -6.0)).unwrap();
        id
    };
    let ids = (0..count).map(add).collect();
    (world, ids)
}

#[test]
fn a_throng_never_overlaps() {
    let (mut world, _) = throng(60);
    for _ in 0..120 {
        world.step(DT).unwrap();
        assert!(least_distance(&world) >= 0.6 - 1e-3);
    }
    assert!(least_distance(&world) < 0.61);
}

#[test]
fn a_character_blocks_another_unless_told_not_to() {
    for (change, end) in [
        ((|_| {}) as fn(&mut surefoot::Settings), 2.0 - 0.6 - SKIN),
        (|s| s.collide_with_characters = false, 4.0),
        (|s| s.layers = 0, 4.0),
    ] {
        let mut stage = Stage::settled([floor()], [0.0; 3], instant());
        stage.world.add_character([2.0, SKIN, 0.0], with(instant(), change)).unwrap();
        near(stage.go([4.0, 0.0, 0.0]).run(1.0).x, end, 1e-3);
    }
}

#[test]
fn characters_put_on_one_spot_come_apart() {
    let mut stage = Stage::new([floor()], [0.0; 3], instant());
    (0..4).for_each(|_| _ = stage.world.add_character([0.0; 3], instant()).unwrap());
    stage.run(2.0);
    assert!(least_distance(&stage.world) > 0.595);
}

#[test]
fn a_heap_in_which_each_heeds_only_a_few_comes_apart_too() {
    let mut stage = Stage::new([floor()], [0.0; 3], instant());
    (0..48).for_each(|_| _ = stage.world.add_character([0.0; 3], instant()).unwrap());
    stage.run(12.0);
    assert!(least_distance(&stage.world) > 0.59, "{}", least_distance(&stage.world));
    assert!(stage.world.characters().all(|character| character.grounded() && character.position().y < 0.01));
}

#[cfg(all(feature = "parallel", not(target_arch = "wasm32")))]
#[test]
fn many_threads_give_the_result_of_one() {
    let run = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let (mut world, _) = throng(500);
        pool.install(|| (0..30).for_each(|_| world.step(DT).unwrap()));
        (world.hash(), world.drain_events().collect::<Vec<_>>())
    };
    assert_eq!(run(1), run(4));
}

#[test]
fn stepping_each_character_alone_is_stepping_the_world() {
    let (mut world, ids) = throng(300);
    for &id in &ids {
        world.character_mut(id).unwrap().configure(with(instant(), |s| s.collide_with_characters = false)).unwrap();
    }
    world.step(DT).unwrap();
    let mut alone = world.clone();
    for _ in 0..20 {
        world.step(DT).unwrap();
        ids.iter().for_each(|&id| alone.step_character(id, DT).unwrap());
    }
    assert_eq!(world.hash(), alone.hash());
}

#[test]
fn stepping_a_character_alone_from_the_start_is_stepping_the_world() {
    let level = || [terrain(40, 0.5, |x, z| 0.3 * x.sin() * z.cos()), block([2.0, 0.0, -1.0], [3.0, 0.5, 3.0])];
    let [mut server, mut client] = [0; 2].map(|_| Stage::new(level(), [0.0, 1.0, 0.0], instant()));
    for tick in 0..240 {
        let input = Input::stick(1.0, 0.0, (tick / 40) as f32 * 2.1);
        [&mut server, &mut client].into_iter().for_each(|stage| stage.set_input(input).unwrap());
        server.tick();
        client.world.step_character(client.id, DT).unwrap();
        assert_eq!(client.position(), server.position());
    }
}

#[test]
fn a_wall_s_push_passes_down_a_line_of_characters() {
    let mut stage = Stage::settled([floor()], [0.0; 3], instant());
    let line = [1.0, 2.0, 3.0].map(|x| stage.world.add_character([x, 0.0, 0.0], instant()).unwrap());
    let path = |time: f32| (Vec3::X * 5.0 * time, Quat::IDENTITY);
    stage.drive(block([-1.0, 0.0, -3.0], [-0.5, 3.0, 3.0]), 1.0, path, |stage, _| {
        assert!(least_distance(&stage.world) >= 0.6 - 1e-3);
    });
    near(stage.world.character(line[2]).unwrap().position().x, 4.5 + 0.3 + 3.0 * 0.6, 4.0 * SKIN + 1e-3);
}

#[test]
fn a_character_does_not_stand_up_into_another() {
    let mut stage = Stage::settled([floor()], [0.0; 3], instant());
    stage.press(|input| input.crouch = true).run(0.1);
    let above = stage.world.add_character([0.0, 1.3, 0.0], instant()).unwrap();
    stage.press(|input| input.crouch = false).run(0.5);
    assert!(stage.crouching());
    stage.world.remove_character(above).unwrap();
    stage.run(0.1);
    assert!(!stage.crouching());
}
