use surefoot::glam::Quat;
use surefoot::{ColliderId, Error, Input, Pose, World};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::stage::*;

fn level() -> World {
    let mut world = World::default();
    world.add_collider(terrain(40, 0.5, |x, z| x.sin() * (z * 1.3).cos())).unwrap();
    world
}

fn busy() -> (World, ColliderId) {
    let mut world = level();
    let lift = world.add_collider(kinematic(block([-2.0, 0.0, -2.0], [2.0, 1.0, 2.0]))).unwrap();
    (0..6).for_each(|n| _ = world.add_character([f64::from(n) - 3.0, 2.0, 1.0], instant()).unwrap());
    play(&mut world, lift, 0..50);
    (world, lift)
}

/// Moves a platform, steers everyone, and now and then adds and removes a character. Gives each step's hash.
fn play(world: &mut World, lift: ColliderId, ticks: std::ops::Range<u32>) -> Vec<u64> {
    let step = |tick: u32| {
        let time = tick as f32 * DT;
        world.move_collider(lift, Pose::new([time.sin().into(), 0.5, 0.0], Quat::from_rotation_y(time))).unwrap();
        let ids: Vec<_> = world.characters().map(|character| character.id()).collect();
        for id in &ids {
            let input = Input::stick(0.0, 1.0, time * 2.0 + id.index() as f32);
            world.character_mut(*id).unwrap().set_input(with(input, |input| input.jump = tick % 40 == 7)).unwrap();
        }
        match tick % 30 {
            10 => world.remove_character(ids[tick as usize % ids.len()]).unwrap(),
            20 => drop(world.add_character([4.0, 2.0, 4.0], instant()).unwrap()),
            _ => {}
        }
        world.step(DT).unwrap();
        world.hash()
    };
    ticks.map(step).collect()
}

#[test]
fn a_restored_world_replays_bit_for_bit_here_and_in_another_world() {
    let (mut world, lift) = busy();
    let (saved, hash) = (world.snapshot(), world.hash());
    let first = play(&mut world, lift, 50..250);
    world.remove_collider(lift).unwrap();
    for mut world in [world, level()] {
        world.restore(&saved).unwrap();
        assert_eq!(world.hash(), hash);
        assert_eq!(play(&mut world, lift, 50..250), first);
    }
}

#[test]
fn a_client_needs_only_the_fixed_colliders() {
    let wall = || block([2.0, 0.0, -5.0], [3.0, 3.0, 5.0]);
    let mut server = Stage::settled([floor(), kinematic(block([-9.0; 3], [-8.0; 3])), wall()], [0.0; 3], instant());
    let mut client = Stage::new([floor(), wall()], [5.0; 3], instant());
    server.go([4.0, 0.0, 1.0]);
    client.world.restore(&server.world.snapshot()).unwrap();
    assert_eq!((client.run(1.0), client.world.hash()), (server.run(1.0), server.world.hash()));
    assert!(client.contacts().eq(server.contacts()));
}

#[test]
fn an_id_from_an_undone_future_is_never_given_out_again() {
    let (mut world, _) = busy();
    let saved = world.snapshot();
    let undone = world.add_character([0.0; 3], instant()).unwrap();
    world.restore(&saved).unwrap();
    let again = world.add_character([0.0; 3], instant()).unwrap();
    assert_eq!(again.index(), undone.index());
    assert_eq!(world.character(undone).err(), Some(Error::Removed("character")));
}

#[test]
fn a_snapshot_that_is_cut_altered_or_foreign_is_refused_and_changes_nothing() {
    let (mut world, _) = busy();
    let saved = world.snapshot();
    world.step(DT).unwrap();
    let hash = world.hash();
    for index in 0..saved.len() {
        assert_eq!(world.restore(&saved[..index]), Err(Error::Snapshot("is cut short")));
        assert!(world.restore(&with(saved.clone(), |bytes| bytes[index] ^= 4)).is_err());
    }
    assert_eq!(world.restore(&World::default().snapshot()), Err(Error::Snapshot("was made for other static geometry")));
    assert_eq!(world.hash(), hash);
}

/// A world with a kinematic mesh of 3,200 triangles, which no other test has, and a character on it.
fn ship() -> World {
    let deck = kinematic(terrain(40, 0.5, |x, z| 0.123 * (x + 2.0 * z).sin()));
    Stage::settled([deck], [0.0, 0.5, 0.0], instant()).world
}

#[test]
fn a_snapshot_names_a_large_kinematic_mesh_and_holds_it_only_when_asked() {
    let mut world = ship();
    let (named, whole, hash) = (world.snapshot(), world.snapshot_with_meshes(), world.hash());
    assert!(named.len() < 2_000 && whole.len() > 3_200 * 12, "{} and {} bytes", named.len(), whole.len());

    let deck = world.characters().find_map(|character| character.ground_collider()).unwrap();
    world.remove_collider(deck).unwrap();
    for mut world in [World::default(), world] {
        world.restore(&named).unwrap();
        assert_eq!(world.hash(), hash);
    }

    // No world has the mesh now, as in another program.
    let mut stranger = World::default();
    assert!(stranger.restore(&named).unwrap_err().to_string().contains("names a large kinematic mesh"));
    assert_eq!(stranger.hash(), World::default().hash());
    stranger.restore(&whole).unwrap();
    assert_eq!(stranger.hash(), hash);
}
