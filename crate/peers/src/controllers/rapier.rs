//! rapier3d's `KinematicCharacterController`. It only corrects a movement, so gravity and jumps are added here.

use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::{Capsule, ColliderBuilder, PhysicsWorld, Pose};
use surefoot::glam::Vec3;

use super::{
    Controller, DT, GRAVITY, HEIGHT, JUMP_SPEED, MAX_SLOPE_DEGREES, Press, RADIUS, SNAP_DISTANCE, STEP_HEIGHT,
};
use crate::level::{Geometry, Solid};

/// Metres taken off the step height, because a round foot rolls over an edge that is a little higher.
const STEP_TRIM: f32 = 0.09;
/// Metres. Ten times the default, which saves it iterations.
const NUDGE: f32 = 1e-3;

struct Character {
    feet: Vec3,
    rising: f32,
    standing: bool,
}

impl Character {
    fn at(feet: Vec3) -> Self {
        Self { feet, rising: 0.0, standing: false }
    }
}

struct Rapier {
    world: PhysicsWorld,
    controller: KinematicCharacterController,
    characters: Vec<Character>,
}

pub fn create(level: &[Solid], places: &[Vec3]) -> Box<dyn Controller> {
    let mut world = PhysicsWorld::default();
    for solid in level {
        let collider = match &solid.geometry {
            Geometry::Cuboid { half_extents: half } => ColliderBuilder::cuboid(half.x, half.y, half.z),
            Geometry::Hull { points } => ColliderBuilder::convex_hull(points).unwrap(),
            Geometry::Mesh { vertices, triangles } => {
                ColliderBuilder::trimesh(vertices.clone(), triangles.clone()).unwrap()
            }
        };
        world.insert_collider(collider.position(Pose::from_parts(solid.position, solid.rotation)), None);
    }
    // One step fills the broad phase, and a level that stands still needs no other.
    world.step();
    let controller = KinematicCharacterController {
        offset: CharacterLength::Absolute(0.01),
        autostep: Some(CharacterAutostep {
            max_height: CharacterLength::Absolute(STEP_HEIGHT - STEP_TRIM),
            min_width: CharacterLength::Absolute(0.1),
            include_dynamic_bodies: false,
        }),
        max_slope_climb_angle: MAX_SLOPE_DEGREES.to_radians(),
        min_slope_slide_angle: MAX_SLOPE_DEGREES.to_radians(),
        snap_to_ground: Some(CharacterLength::Absolute(SNAP_DISTANCE)),
        normal_nudge_factor: NUDGE,
        ..Default::default()
    };
    Box::new(Rapier { world, controller, characters: places.iter().copied().map(Character::at).collect() })
}

impl Controller for Rapier {
    fn step(&mut self, presses: &[Press], feet: &mut [Vec3]) {
        let queries = self.world.query_pipeline();
        let capsule = Capsule::new_y(HEIGHT / 2.0 - RADIUS, RADIUS);
        for ((character, press), feet) in self.characters.iter_mut().zip(presses).zip(feet) {
            character.rising = match (character.standing, press.jump) {
                (true, false) => 0.0,
                (true, true) => JUMP_SPEED - GRAVITY * DT,
                (false, _) => character.rising - GRAVITY * DT,
            };
            let centre = Pose::from_translation(character.feet + Vec3::Y * HEIGHT / 2.0);
            let wanted = press.velocity.with_y(character.rising) * DT;
            let moved = self.controller.move_shape(DT, &queries, &capsule, &centre, wanted, |_| {});
            character.feet += moved.translation;
            character.standing = moved.grounded && character.rising <= 0.0;
            let met_ceiling = wanted.y > 0.0 && moved.translation.y < 0.5 * wanted.y;
            if met_ceiling {
                character.rising = 0.0;
            }
            *feet = character.feet;
        }
    }

    fn teleport(&mut self, character: usize, feet: Vec3) {
        self.characters[character] = Character::at(feet);
    }
}
