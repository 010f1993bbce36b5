//! `box3d-rust`, driven by the recipe of Box3D's sample mover: a capsule floats on a spring along one ray, and moves
//! by up to five rounds of collecting planes, solving them and casting. It has no slope limit and no steps.
//!
//! The sample's friction, acceleration and pushing of bodies are left out, which only saves it time.

use std::f32::consts::TAU;

use box3d_rust::body::create_body;
use box3d_rust::geometry::{Capsule, CollisionPlane};
use box3d_rust::hull::{create_hull, make_box_hull};
use box3d_rust::mesh::{MeshDef, create_mesh};
use box3d_rust::mover::{clip_vector, solve_planes};
use box3d_rust::shape::{create_hull_shape, create_mesh_shape};
use box3d_rust::types::{QueryFilter, default_body_def, default_shape_def, default_world_def};
use box3d_rust::world::{World, world_cast_mover, world_cast_ray_closest, world_collide_mover};
use box3d_rust::{Quat, VEC3_ONE, Vec3 as Vector};
use surefoot::glam::{Vec3, vec3};

use super::{Controller, DT, GRAVITY, HEIGHT, JUMP_SPEED, Press, RADIUS, STEP_HEIGHT};
use crate::level::{Geometry, Solid};

// These five are the sample's own values.
const ROUNDS: usize = 5;
const MAX_PLANES: usize = 8;
/// Metres. A round that moves less is the last.
const TOLERANCE: f32 = 0.01;
const SPRING_HERTZ: f32 = 4.0;
const SPRING_DAMPING_RATIO: f32 = 0.7;

/// The spring runs from the capsule's lower centre to the ground, and holds the capsule a step's height over it.
const SPRING_LENGTH: f32 = STEP_HEIGHT + RADIUS;
/// Relative to the feet.
const CAPSULE: Capsule = Capsule {
    center1: Vector { x: 0.0, y: SPRING_LENGTH, z: 0.0 },
    center2: Vector { x: 0.0, y: HEIGHT - RADIUS, z: 0.0 },
    radius: RADIUS,
};

/// When the rounds end.
#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    /// After one that hardly moves, so a free move takes two.
    AsSample,
    /// Also after one whose cast met nothing.
    Early,
}

#[derive(Default)]
struct Character {
    feet: Vec3,
    rising: f32,
    spring_velocity: f32,
    grounded: bool,
}

struct Mover {
    world: World,
    filter: QueryFilter,
    planes: Vec<CollisionPlane>,
    exit: Exit,
}

struct Box3d {
    mover: Mover,
    characters: Vec<Character>,
}

fn theirs(v: Vec3) -> Vector {
    Vector { x: v.x, y: v.y, z: v.z }
}

fn ours(v: Vector) -> Vec3 {
    vec3(v.x, v.y, v.z)
}

pub fn create(level: &[Solid], places: &[Vec3], exit: Exit) -> Box<dyn Controller> {
    let vectors = |points: &[Vec3]| points.iter().copied().map(theirs).collect::<Vec<_>>();
    let mut world = World::new(&default_world_def());
    let shape = &default_shape_def();
    for solid in level {
        let mut body = default_body_def();
        body.position = theirs(solid.position);
        body.rotation = Quat { v: theirs(solid.rotation.xyz()), s: solid.rotation.w };
        let body = create_body(&mut world, &body);
        match &solid.geometry {
            Geometry::Cuboid { half_extents: half } => {
                create_hull_shape(&mut world, body, shape, &make_box_hull(half.x, half.y, half.z).base)
            }
            Geometry::Hull { points } => {
                create_hull_shape(&mut world, body, shape, &create_hull(&vectors(points), points.len() as i32).unwrap())
            }
            Geometry::Mesh { vertices, triangles } => {
                let indices = triangles.as_flattened().iter().map(|&index| index as i32).collect();
                let mesh = MeshDef { vertices: vectors(vertices), indices, identify_edges: true, ..Default::default() };
                create_mesh_shape(&mut world, body, shape, &create_mesh(&mesh, None).unwrap(), VEC3_ONE)
            }
        };
    }
    world.step(DT, 1);
    Box::new(Box3d {
        mover: Mover { world, filter: QueryFilter::default(), planes: Vec::with_capacity(MAX_PLANES), exit },
        characters: places.iter().map(|&feet| Character { feet, ..Default::default() }).collect(),
    })
}

impl Mover {
    fn step(&mut self, character: &mut Character, press: &Press) {
        if character.grounded {
            character.rising = if press.jump { JUMP_SPEED } else { 0.0 };
        }
        character.rising -= GRAVITY * DT;
        self.float(character);
        let velocity = press.velocity.with_y(character.rising);
        character.feet = self.slide(character.feet, (velocity + Vec3::Y * character.spring_velocity) * DT);
        character.rising = clip_vector(theirs(velocity), &self.planes).y;
    }

    /// Casts the ray, and takes an implicit step of the spring. It lets go of a character that is rising.
    fn float(&self, character: &mut Character) {
        let reach = SPRING_LENGTH + RADIUS;
        let origin = theirs(character.feet) + CAPSULE.center1;
        let ground = world_cast_ray_closest(&self.world, origin, theirs(Vec3::NEG_Y * reach), &self.filter);
        character.grounded = ground.hit && character.rising <= 0.0;
        character.spring_velocity = if character.grounded {
            let omega = TAU * SPRING_HERTZ;
            let pull = omega * omega * DT * (ground.fraction * reach - SPRING_LENGTH);
            (character.spring_velocity - pull) / (1.0 + omega * DT * (2.0 * SPRING_DAMPING_RATIO + omega * DT))
        } else {
            0.0
        };
    }

    fn slide(&mut self, mut feet: Vec3, translation: Vec3) -> Vec3 {
        let goal = feet + translation;
        for _ in 0..ROUNDS {
            self.planes.clear();
            world_collide_mover(&self.world, theirs(feet), &CAPSULE, &self.filter, |_, found| {
                let room = MAX_PLANES - self.planes.len();
                self.planes.extend(found.iter().take(room).map(|found| CollisionPlane {
                    plane: found.plane,
                    push_limit: f32::MAX,
                    push: 0.0,
                    clip_velocity: true,
                }));
                true
            });
            let solved = solve_planes(theirs(goal - feet), &mut self.planes).delta;
            let fraction = world_cast_mover(&self.world, theirs(feet), &CAPSULE, solved, &self.filter, None);
            let moved = ours(solved) * fraction;
            feet += moved;
            if moved.length_squared() < TOLERANCE * TOLERANCE || (self.exit == Exit::Early && fraction >= 1.0) {
                break;
            }
        }
        feet
    }
}

impl Controller for Box3d {
    fn step(&mut self, presses: &[Press], feet: &mut [Vec3]) {
        for ((character, press), feet) in self.characters.iter_mut().zip(presses).zip(feet) {
            self.mover.step(character, press);
            *feet = character.feet;
        }
    }

    fn teleport(&mut self, character: usize, feet: Vec3) {
        self.characters[character] = Character { feet, ..Default::default() };
    }
}
