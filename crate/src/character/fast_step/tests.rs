//! The fast step beside its slow twin, the full step.

use std::mem::discriminant;

use glam::{Quat, Vec3};
use proptest::prelude::*;

use crate::mover::free_space::FreeSpace;
use crate::mover::trace::Decision;
use crate::testing::{seeded, vector};
use crate::{Character, Collider, Field, FieldShape, Gravity, Input, Ledge, Pose, Settings, Shape, World};

const DT: f32 = 1.0 / 60.0;

fn block(half_extents: Vec3, position: Vec3, rotation: Quat) -> Collider {
    Collider { rotation, ..Collider::new(Shape::cuboid(half_extents).unwrap()).at(position.as_dvec3()) }
}

/// A floor with its top at 0, and one character on it who has walked towards +x for long enough to take fast steps.
fn walking_fast(others: &[Collider]) -> World {
    let mut world = World::default();
    world.add_collider(block(Vec3::new(90.0, 1.0, 90.0), Vec3::new(0.0, -1.0, 30.0), Quat::IDENTITY)).unwrap();
    others.iter().for_each(|other| _ = world.add_collider(other.clone()).unwrap());
    world.add_character([0.0; 3], Settings::default()).unwrap();
    hero(&mut world).trace.on = true;
    hero(&mut world).set_input(Input::velocity([3.0, 0.0, 0.0])).unwrap();
    (0..10).for_each(|_| world.step(DT).unwrap());
    assert!(took_fast_step(hero(&mut world)));
    world
}

fn hero(world: &mut World) -> &mut Character {
    let id = world.characters().next().unwrap().id();
    world.character_mut(id).unwrap()
}

fn took_fast_step(character: &Character) -> bool {
    character.trace.decisions.iter().any(|decision| matches!(decision, Decision::InFreeSpace | Decision::Glided))
}

/// Steps a world, and a copy whose characters know nothing of the way ahead. Says how the two differ.
fn step_beside_twin(world: &mut World, dt: f32) -> Result<(), String> {
    let mut twin = world.clone();
    for character in world.characters() {
        twin.character_mut(character.id()).unwrap().state.body.free_space = FreeSpace::default();
    }
    world.step(dt).unwrap();
    twin.step(dt).unwrap();
    for (fast, full) in world.characters().zip(twin.characters()) {
        let felt = |contact: &crate::Contact| full.contacts().any(|other| other.normal.dot(contact.normal) > 0.995);
        // A seam in a wall can turn the full step by a degree or two, and a contact may be a millimetre off.
        let same = fast.position().distance(full.position())
            < if full.state.support().is_some_and(|support| support.near_obstacle) { 4e-3 } else { 1.1e-3 }
            && fast.velocity().distance(full.velocity()) < 0.25
            && fast.model_rotation().abs_diff_eq(full.model_rotation(), 1e-2)
            && (fast.ground_collider(), fast.height(), fast.gravity())
                == (full.ground_collider(), full.height(), full.gravity())
            && fast.contacts.iter().all(felt);
        if !same {
            return Err(format!("{:?}, but the full step gives {:?}", fast.state, full.state));
        }
    }
    let kinds = |world: &mut World| world.drain_events().map(|event| discriminant(&event.kind)).collect::<Vec<_>>();
    if kinds(world) == kinds(&mut twin) { Ok(()) } else { Err("other events".into()) }
}

#[test]
fn open_ground_a_wall_and_a_corner_take_few_queries() {
    let walls = [
        (Vec3::new(30.0, 2.0, 1.0), Vec3::new(0.0, 1.0, -6.0)),
        (Vec3::new(1.0, 2.0, 30.0), Vec3::new(21.0, 1.0, 0.0)),
    ];
    let mut world = walking_fast(&walls.map(|(half_extents, position)| block(half_extents, position, Quat::IDENTITY)));
    hero(&mut world).set_input(Input::velocity([3.0, 0.0, -2.0])).unwrap();
    // It meets the first wall after 2.35 s, and the second after 6.4 s.
    for (seconds, contacts) in [(2, 1), (4, 2), (3, 3)] {
        let mut queries = 0;
        for _ in 0..60 * seconds {
            step_beside_twin(&mut world, DT).unwrap();
            queries += hero(&mut world).trace.queries;
        }
        assert_eq!(hero(&mut world).contacts().count(), contacts);
        assert!(queries < 20 * seconds, "{queries} queries in {seconds} s");
    }
    assert!(hero(&mut world).position().distance([19.695, 0.005, -4.695].into()) < 1e-3);
}

#[test]
fn a_corner_holds_one_who_steers_about_in_it_with_no_query_and_lets_go_at_once() {
    let walls =
        [(Vec3::new(9.0, 2.0, 1.0), Vec3::new(0.0, 1.0, -2.0)), (Vec3::new(1.0, 2.0, 9.0), Vec3::new(3.0, 1.0, 0.0))];
    let mut world = walking_fast(&walls.map(|(half_extents, position)| block(half_extents, position, Quat::IDENTITY)));
    for step in 0..160 {
        // It turns from between the walls to the way out along one of them, which begins at step 150.
        let angle = 0.8 + (step.max(60) - 60) as f32 * (std::f32::consts::FRAC_PI_2 - 0.8) / 89.5;
        hero(&mut world).set_input(Input::velocity([4.0 * angle.cos(), 0.0, -4.0 * angle.sin()])).unwrap();
        step_beside_twin(&mut world, DT).unwrap();
        if step >= 60 {
            assert_eq!(hero(&mut world).position().x > 1.69508, step < 150, "at step {step}");
            assert!(step >= 150 || hero(&mut world).trace.queries == 0, "at step {step}");
        }
    }
}

#[test]
fn rolling_ground_is_mostly_glided_over() {
    let heights: Vec<_> =
        (0..64 * 64).map(|at| ((at % 64) as f32 / 6.0).sin() * ((at / 64) as f32 / 7.0).cos()).collect();
    let turn = Quat::from_scaled_axis(Vec3::new(0.3, 1.0, 2.0));
    let mut world = World::new(Gravity::new(turn, 9.81)).unwrap();
    let hills = Collider::new(Shape::heightfield(&heights, 64, 64, [0.25; 2]).unwrap());
    world.add_collider(Collider { rotation: turn, scale: Vec3::new(3.0, 3.0, 3.0), ..hills }).unwrap();
    world.add_character((turn * Vec3::Y * 4.0).as_dvec3(), Settings::default()).unwrap();
    hero(&mut world).trace.on = true;
    let mut fast_steps = 0;
    for step in 0..900 {
        hero(&mut world).set_input(Input::stick(0.0, 1.0, step as f32 / 100.0)).unwrap();
        step_beside_twin(&mut world, DT).unwrap();
        fast_steps += usize::from(took_fast_step(hero(&mut world)));
    }
    assert!(fast_steps > 550, "{fast_steps}");
}

#[test]
fn whatever_the_game_does_acts_at_once() {
    fn ahead(world: &mut World, distance: f32) -> Vec3 {
        hero(world).position().as_vec3() + Vec3::X * distance
    }
    let actions: [fn(&mut World); 12] = [
        |world| hero(world).set_input(Input::default().jumping()).unwrap(),
        |world| hero(world).set_input(Input { crouch: true, ..Input::stick(1.0, 0.0, 0.0) }).unwrap(),
        |world| hero(world).add_velocity([0.0, 0.0, 9.0]).unwrap(),
        |world| hero(world).teleport([0.0, 3.0, 0.0], [0.0; 3]).unwrap(),
        |world| hero(world).configure(Settings { mask: 0, ..Settings::default() }).unwrap(),
        |world| hero(world).rotate_gravity(Quat::from_rotation_x(2.0)).unwrap(),
        |world| world.set_gravity_direction([0.0, 1.0, 0.0]).unwrap(),
        |world| world.set_gravity(Gravity::new(Quat::IDENTITY, 1.0)).unwrap(),
        |world| {
            let zone = Field::new(FieldShape::Zone { half_extents: Vec3::new(1.0, 9.0, 9.0), direction: Vec3::Y });
            let position = ahead(world, 1.2).as_dvec3();
            world.add_field(Field { position, ..zone }).unwrap();
        },
        |world| {
            let wall = block(Vec3::ONE, ahead(world, 1.4), Quat::IDENTITY);
            world.add_collider(wall).unwrap();
        },
        |world| {
            let floor = hero(world).ground_collider().unwrap();
            world.remove_collider(floor).unwrap();
        },
        |world| {
            let position = ahead(world, 0.8).as_dvec3();
            world.add_character(position, Settings::default()).unwrap();
        },
    ];
    for (index, action) in actions.into_iter().enumerate() {
        let mut world = walking_fast(&[]);
        action(&mut world);
        (0..30)
            .try_for_each(|_| step_beside_twin(&mut world, DT))
            .unwrap_or_else(|how| panic!("action {index}: {how}"));
    }
}

#[test]
fn a_restored_world_takes_the_same_fast_steps_bit_for_bit() {
    let mut world = walking_fast(&[]);
    let mut restored = world.clone();
    restored.restore(&world.snapshot()).unwrap();
    for dt in [DT, DT, 2.0 * DT] {
        [&mut world, &mut restored].into_iter().for_each(|world| world.step(dt).unwrap());
        assert!(took_fast_step(hero(&mut restored)));
        assert_eq!(restored.hash(), world.hash());
    }
}

#[test]
fn a_door_that_closes_ahead_blocks_and_one_that_opens_lets_through() {
    let mut world = walking_fast(&[]);
    let door =
        Collider { kinematic: true, ..block(Vec3::new(0.1, 2.0, 2.0), Vec3::new(4.0, 9.0, 0.0), Quat::IDENTITY) };
    let door = world.add_collider(door).unwrap();
    for (height, reached) in [(9.0, 1.5..3.0), (1.0, 3.594..3.596), (1.0, 3.594..3.596), (9.0, 4.5..6.0)] {
        world.move_collider(door, Pose::new([4.0, height, 0.0], Quat::IDENTITY)).unwrap();
        (0..36).try_for_each(|_| step_beside_twin(&mut world, DT)).unwrap();
        assert!(reached.contains(&hero(&mut world).position().x), "{}", hero(&mut world).position());
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    /// A sloping yard, turned any way, with blocks and balls of every height: upright, leaning and overhanging.
    #[test]
    fn a_fast_step_ends_where_the_full_step_does(
        pieces in prop::collection::vec((vector(1.0), vector(1.0), vector(1.0), 0..8), 14),
        (turn, slope, rate) in (vector(3.0), vector(0.2), prop::sample::select(vec![20.0, 60.0, 60.0, 240.0])),
        inputs in prop::collection::vec(prop::array::uniform4(vector(6.0)), 8),
    ) {
        let turn = Quat::from_scaled_axis(turn);
        let mut world = World::new(Gravity::new(turn, 9.81)).unwrap();
        let ground = turn * Quat::from_scaled_axis(if slope.y > 0.0 { slope } else { Vec3::ZERO });
        world.add_collider(block(Vec3::new(14.0, 1.0, 14.0), ground * Vec3::NEG_Y, ground)).unwrap();
        for (size, position, lean, kind) in pieces {
            let rotation = turn * Quat::from_scaled_axis(lean * if kind < 2 { Vec3::new(0.8, 3.0, 0.8) } else { Vec3::Y * 3.0 });
            let half_extents = Vec3::new(3.0, 1.5, 1.0) * size.abs() + 0.05;
            let mut piece = block(half_extents / 2.0, ground * (position * Vec3::new(10.0, 0.3, 10.0)), rotation);
            (piece.scale, piece.kinematic) = (Vec3::splat(2.0), kind == 2);
            if kind == 3 {
                piece.shape = Shape::sphere(half_extents.z).unwrap();
            }
            world.add_collider(piece).unwrap();
        }
        for (index, ledge) in [Ledge::Fall, Ledge::Block, Ledge::Slide, Ledge::StepOff].into_iter().enumerate() {
            let settings = Settings { ledge, step_height: 0.1 + 0.15 * index as f32, ..Settings::default() };
            let id = world.add_character((ground * Vec3::new(index as f32 * 3.0 - 4.0, 2.0, 0.0)).as_dvec3(), settings).unwrap();
            world.character_mut(id).unwrap().trace.on = true;
        }
        let mut fast_steps = 0;
        for velocities in inputs {
            world.set_velocities(velocities.map(|velocity| (turn * velocity).to_array()).as_flattened()).unwrap();
            for _ in 0..rate as u32 {
                step_beside_twin(&mut world, 1.0 / rate).map_err(TestCaseError::fail)?;
                fast_steps += world.characters().filter(|character| took_fast_step(character)).count();
            }
        }
        prop_assert!(fast_steps > 0);
    }
}
