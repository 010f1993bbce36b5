//! Random play among aligning surfaces, where the body turns fast and far.
//!
//! `SUREFOOT_SCENES=1000` makes it a soak of that many scenes.

use surefoot::footing::Rig;
use surefoot::glam::{DVec3, Quat};
use surefoot::{Collider, Input, Settings, Shape, World};

#[path = "../moving/random.rs"]
mod random;
use random::Random;

const DT: f32 = 1.0 / 60.0;
/// In metres a step. It is a quarter of a leg for the sole, and the foot's own turn about that.
const MOST_ANKLE_MOVE: f64 = 0.45;

fn yard(random: &mut Random) -> World {
    let mut world = World::default();
    world.add_collider(Collider::new(Shape::cuboid([99.0, 1.0, 99.0]).unwrap()).at([0.0, -1.0, 0.0])).unwrap();
    for _ in 0..24 {
        let half = random.vector([2.0, 1.5, 2.0]).abs() + 0.1;
        let shape = if random.chance(0.2) { Shape::sphere(half.x) } else { Shape::cuboid(half) };
        let mut collider = Collider::new(shape.unwrap()).at(random.vector([8.0, 1.0, 8.0]).as_dvec3());
        let tilt = random.pick(&[0.0, 1.0]);
        collider.rotation = Quat::from_scaled_axis(random.vector([tilt, 3.0, tilt]));
        collider.align = random.chance(0.6);
        world.add_collider(collider).unwrap();
    }
    world
}

/// The farthest that an ankle moves in one step of a scene, and in which. A planted foot stays with the ground and
/// one in the air with the body, so a move counts only as far as it is one against both.
fn worst_ankle_move(seed: u64) -> (f64, usize) {
    let random = &mut Random::new(seed);
    let mut world = yard(random);
    let hero = world.add_character([0.0, 5.0, 0.0], Settings::default()).unwrap();
    world.add_footing(hero, Rig::mannequin()).unwrap();
    let ankles = |world: &World| -> Vec<[DVec3; 2]> {
        let body = world.character(hero).unwrap().pose(1.0);
        world.footing(hero).unwrap().legs().map(|leg| [leg.ankle, body.to_local(leg.ankle)]).collect()
    };
    let mut worst = (0.0, 0);
    for step in 0..1000 {
        let character = world.character_mut(hero).unwrap();
        if random.chance(2.0 * DT) {
            let goal = random.vector([8.0, 2.0, 8.0]) - character.position().as_vec3();
            let mut input = Input::velocity(goal.normalize() * random.pick(&[0.0, 1.4, 4.0, 4.0]));
            (input.jump, input.crouch) = (random.chance(0.3), random.chance(0.1));
            character.set_input(input).unwrap();
        }
        let before = ankles(&world);
        world.step(DT).unwrap();
        for (before, after) in before.iter().zip(ankles(&world)) {
            let moved = before[0].distance(after[0]).min(before[1].distance(after[1]));
            worst = if moved > worst.0 { (moved, step) } else { worst };
        }
    }
    worst
}

#[test]
fn no_ankle_jumps_among_aligning_surfaces() {
    let moves = random::seeds(20).map(|seed| (seed, worst_ankle_move(seed)));
    let jumps: Vec<_> = moves.filter(|(_, (moved, _))| *moved > MOST_ANKLE_MOVE).collect();
    assert!(jumps.is_empty(), "{} scenes, with their metres and steps: {jumps:.2?}", jumps.len());
}
