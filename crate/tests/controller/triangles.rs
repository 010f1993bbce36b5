//! The triangle that a cast hits, that a character stands on and that a foot comes down on, by the user's numbers.

use surefoot::footing::Rig;
use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{Collider, Gravity, Input, Mover, Ray, Shape, World};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::stage::*;

/// A floor of one-metre squares from the origin along +x and +z. Its triangles are shuffled, and every third one
/// has no area.
struct Tiles {
    side: usize,
    /// The user's number for each half of each square.
    numbers: Vec<u32>,
    shape: Shape,
}

impl Tiles {
    fn new(side: usize, stride: usize) -> Self {
        let row = side + 1;
        let positions: Vec<_> = (0..row * row).map(|n| [(n % row) as f32, 0.0, (n / row) as f32]).collect();
        let (mut numbers, mut indices) = (vec![0; 2 * side * side], Vec::new());
        for half in (0..2 * side * side).map(|n| n * stride % (2 * side * side)) {
            let (a, row) = ((half / 2 / side * row + half / 2 % side) as u32, row as u32);
            indices.extend((half % 2 == 0).then_some([a, a + 1, a + 1]));
            numbers[half] = indices.len() as u32;
            indices.push(if half % 2 == 0 { [a, a + row, a + 1] } else { [a + 1, a + row, a + row + 1] });
        }
        Self { side, numbers, shape: Shape::mesh(&positions, &indices).unwrap() }
    }

    /// `None` within a centimetre of an edge.
    fn under(&self, DVec3 { x, z, .. }: DVec3) -> Option<u32> {
        let half = 2 * (z as usize * self.side + x as usize) + usize::from(x.fract() + z.fract() > 1.0);
        [x, z, x + z].iter().all(|part| (part - part.round()).abs() > 0.01).then(|| self.numbers[half])
    }
}

fn hit_from_above(world: &World, point: DVec3) -> Option<u32> {
    world.cast_ray(&Ray::new(point + DVec3::Y, Vec3::NEG_Y, 2.0)).unwrap().unwrap().triangle
}

#[test]
fn a_cast_names_the_triangle_however_the_mesh_is_ordered_or_scaled() {
    // The larger has numbers over 65,535.
    for (side, scale) in [(160, Vec3::ONE), (8, Vec3::splat(3.0)), (8, Vec3::new(-2.0, 1.0, 1.5))] {
        let (tiles, mut world) = (Tiles::new(side, 37), World::default());
        world.add_collider(with(Collider::new(tiles.shape.clone()), |c| c.scale = scale)).unwrap();
        for n in 0..200 {
            let inset = if n % 2 == 0 { 0.3 } else { 0.7 };
            let local = DVec3::new((n * 7 % side) as f64 + inset, 0.0, (n * 13 / 3 % side) as f64 + inset);
            let point = local * scale.as_dvec3();
            assert_eq!(hit_from_above(&world, point), tiles.under(local));
            for shape in [Shape::sphere(0.1), Shape::cuboid([0.05; 3])] {
                let hit =
                    world.cast_shape(&shape.unwrap(), Quat::IDENTITY, &Ray::new(point + DVec3::Y, Vec3::NEG_Y, 2.0));
                assert_eq!(hit.unwrap().unwrap().triangle, tiles.under(local));
            }
        }
    }
}

#[test]
fn a_shape_without_indices_has_no_triangles() {
    for collider in
        [floor(), terrain(4, 1.0, |_, _| 0.0), Collider::new(Shape::sphere(9.0).unwrap()).at([0.0, -9.0, 0.0])]
    {
        let stage = Stage::settled([collider], [0.0; 3], instant());
        assert!(stage.grounded());
        assert_eq!(
            (hit_from_above(&stage.world, DVec3::ZERO), stage.world.ground_triangle(stage.id)),
            (None, Ok(None))
        );
    }
}

#[test]
fn a_snapshot_keeps_the_numbers_of_two_meshes_that_differ_only_in_them() {
    let (both, mut world) = ([Tiles::new(4, 3), Tiles::new(4, 5)], World::default());
    let place = |index: usize| DVec3::X * 10.0 * index as f64;
    for (index, tiles) in both.iter().enumerate() {
        world.add_collider(kinematic(Collider::new(tiles.shape.clone()).at(place(index)))).unwrap();
    }
    let mut other = World::default();
    other.restore(&world.snapshot()).unwrap();
    assert_eq!(other.hash(), world.hash());
    for (index, tiles) in both.iter().enumerate() {
        let point = DVec3::new(2.3, 0.0, 1.3);
        assert_eq!(hit_from_above(&other, place(index) + point), tiles.under(point));
    }
}

#[test]
fn a_walker_and_its_footsteps_name_the_triangle_underfoot_under_any_gravity() {
    let tiles = Tiles::new(16, 37);
    for (turn, mover) in [
        (Quat::IDENTITY, Mover::Sweep),
        (Quat::from_rotation_z(2.0), Mover::Sweep),
        (Quat::IDENTITY, Mover::Separation),
    ] {
        let mut world = World::new(Gravity::new(turn, 9.81)).unwrap();
        let floor = world.add_collider(with(Collider::new(tiles.shape.clone()), |c| c.rotation = turn)).unwrap();
        let start = (turn * Vec3::new(1.2, 0.02, 1.5)).as_dvec3();
        let id = world.add_character(start, with(instant(), |s| s.mover = mover)).unwrap();
        assert_eq!(world.ground_triangle(id), Ok(None));
        (0..20).for_each(|_| world.step(DT).unwrap());
        world.add_footing(id, Rig::mannequin()).unwrap();
        world.character_mut(id).unwrap().set_input(Input::velocity(turn * Vec3::new(2.0, 0.0, 1.3))).unwrap();
        let under = |point: DVec3| tiles.under(turn.as_dquat().conjugate() * point);
        for _ in 0..300 {
            world.step(DT).unwrap();
            let (triangle, expected) =
                (world.ground_triangle(id).unwrap(), under(world.character(id).unwrap().position()));
            assert_eq!(triangle.unwrap(), expected.unwrap_or(triangle.unwrap()));
        }
        let steps: Vec<_> = world.footing_mut(id).unwrap().drain_footsteps().collect();
        assert!(steps.len() > 8);
        for step in steps {
            assert_eq!((step.collider, step.triangle.unwrap()), (floor, under(step.point).or(step.triangle).unwrap()));
            near(degrees_between(step.normal, turn * Vec3::Y), 0.0, 0.1);
        }
    }
}

#[test]
fn on_a_nosing_the_ground_is_the_tread_and_never_the_riser() {
    // Two triangles each for the floor, the riser and the tread.
    let step = profile(&[[-5.0, 0.0], [1.0, 0.0], [1.0, 0.2], [5.0, 0.2]]);
    let mut stage = Stage::settled([step], [0.0, 0.0, 3.0], instant());
    stage.go([0.5, 0.0, 0.0]).watch(3.0, |stage| {
        let face = stage.world.ground_triangle(stage.id).unwrap().unwrap() / 2;
        assert!(face != 1 && (face == 2 || stage.position().y < 0.01), "on face {face} at {}", stage.position());
    });
    near(stage.position().y, 0.2 + SKIN, 1e-3);
}
