//! surefoot, through its public API.

use surefoot::glam::Vec3;
use surefoot::{CharacterId, Collider, Input, Settings, Shape, World};

use super::{Controller, DT, HEIGHT, JUMP_SPEED, MAX_SLOPE_DEGREES, Press, RADIUS, SNAP_DISTANCE, STEP_HEIGHT};
use crate::level::{Geometry, Solid};

struct Surefoot {
    world: World,
    characters: Vec<CharacterId>,
}

/// Characters reach their speed at once and ignore one another, as the peers' do.
pub fn as_peers() -> Settings {
    let mut settings = Settings::default();
    settings.radius = RADIUS;
    settings.height = HEIGHT;
    settings.max_slope_degrees = MAX_SLOPE_DEGREES;
    settings.step_height = STEP_HEIGHT;
    settings.snap_distance = SNAP_DISTANCE;
    settings.jump_speed = JUMP_SPEED;
    settings.acceleration = f32::INFINITY;
    settings.air_acceleration = f32::INFINITY;
    settings.collide_with_characters = false;
    settings
}

pub fn create(level: &[Solid], places: &[Vec3], settings: Settings) -> Box<dyn Controller> {
    let arrays = |points: &[Vec3]| points.iter().map(Vec3::to_array).collect::<Vec<_>>();
    let mut world = World::default();
    for solid in level {
        let shape = match &solid.geometry {
            Geometry::Cuboid { half_extents } => Shape::cuboid(*half_extents),
            Geometry::Hull { points } => Shape::convex(&arrays(points)),
            Geometry::Mesh { vertices, triangles } => Shape::mesh(&arrays(vertices), triangles),
        };
        let mut collider = Collider::new(shape.unwrap()).at(solid.position);
        collider.rotation = solid.rotation;
        world.add_collider(collider).unwrap();
    }
    let characters = places.iter().map(|&feet| world.add_character(feet, settings).unwrap()).collect();
    Box::new(Surefoot { world, characters })
}

impl Controller for Surefoot {
    fn step(&mut self, presses: &[Press], feet: &mut [Vec3]) {
        for (&id, press) in self.characters.iter().zip(presses) {
            let mut input = Input::velocity(press.velocity);
            input.jump = press.jump;
            self.world.character_mut(id).unwrap().set_input(input).unwrap();
        }
        self.world.step(DT).unwrap();
        for (character, feet) in self.world.characters().zip(feet) {
            *feet = character.position().as_vec3();
        }
    }

    fn teleport(&mut self, character: usize, feet: Vec3) {
        self.world.character_mut(self.characters[character]).unwrap().teleport(feet, Vec3::ZERO).unwrap();
    }
}
