//! A scene being played, by players who steer, jump and crouch at random.

use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{Character, CharacterId, Collider, ColliderId, Event, FieldShape, Gravity, Input, Pose, Shape, World};

use super::random::Random;
use super::scene::{Piece, Scene};

/// How a scene is put into a world.
#[derive(Clone, Copy)]
pub struct Setting {
    /// With this, the whole scene is kinematic and goes at that velocity.
    pub vehicle: Option<Vec3>,
    /// Multiplies every length, and gravity.
    pub scale: f32,
}

pub const PLAIN: Setting = Setting { vehicle: None, scale: 1.0 };

#[derive(Clone)]
pub struct Play {
    pub world: World,
    pub scene: Scene,
    pub colliders: Vec<ColliderId>,
    pub ids: Vec<CharacterId>,
    pub time: f64,
    setting: Setting,
    players: Random,
}

impl Play {
    pub fn new(scene: &Scene, setting: Setting) -> Self {
        let scale = setting.scale;
        let mut world = World::new(Gravity::new(Quat::IDENTITY, 9.81 * scale)).unwrap();
        let colliders =
            scene.pieces.iter().map(|piece| world.add_collider(collider(piece, setting)).unwrap()).collect();
        for mut field in scene.fields.iter().copied() {
            if let FieldShape::Planet { radius } = &mut field.shape {
                (*radius, field.position) = (*radius * scale, field.position * f64::from(scale));
            }
            world.add_field(field).unwrap();
        }
        let add = |&(position, mut settings): &(DVec3, surefoot::Settings)| {
            let s = &mut settings;
            let lengths =
                [&mut s.radius, &mut s.height, &mut s.crouch_height, &mut s.step_height, &mut s.snap_distance];
            let speeds =
                [&mut s.speed, &mut s.crouch_speed, &mut s.jump_speed, &mut s.terminal_speed, &mut s.skate_speed];
            let rates = [&mut s.acceleration, &mut s.air_acceleration, &mut s.skate_acceleration];
            lengths.into_iter().chain(speeds).chain(rates).for_each(|value| *value *= scale);
            let id = world.add_character(position * f64::from(scale), settings).unwrap();
            world.character_mut(id).unwrap().add_velocity(setting.vehicle.unwrap_or_default()).unwrap();
            id
        };
        let ids = scene.characters.iter().map(add).collect();
        Self { world, scene: scene.clone(), colliders, ids, time: 0.0, setting, players: Random::new(!scene.seed) }
    }

    pub fn steps(&self, seconds: f32) -> usize {
        (seconds / self.scene.dt).round() as usize
    }

    /// Changes each player's input about twice a second, and now and then flips gravity.
    pub fn think(&mut self) {
        let (random, dt) = (&mut self.players, self.scene.dt);
        for &id in &self.ids {
            if random.chance(2.0 * dt) {
                let stick = if random.chance(0.2) { Vec3::ZERO } else { random.vector([1.2, 1.2, 3.0]) };
                let mut input = Input::stick(stick.x, stick.y, stick.z);
                (input.jump, input.jump_held, input.crouch) =
                    (random.chance(0.4), random.chance(0.7), random.chance(0.2));
                self.world.character_mut(id).unwrap().set_input(input).unwrap();
            }
        }
        if random.chance(0.15 * dt) {
            self.world.set_gravity_direction(random.pick(&[Vec3::Y, Vec3::NEG_Y, Vec3::NEG_Y, Vec3::X])).unwrap();
        }
    }

    /// Sends every collider that moves to where it is at `time`.
    pub fn move_colliders(&mut self, time: f64) {
        self.time = time;
        for (piece, &id) in self.scene.pieces.iter().zip(&self.colliders) {
            if piece.moves() || self.setting.vehicle.is_some() {
                let Pose { position, rotation } = piece.pose(time);
                let position = position * f64::from(self.setting.scale) + self.travelled();
                self.world.move_collider(id, Pose::new(position, rotation)).unwrap();
            }
        }
    }

    /// One step, with the input as it is.
    pub fn coast(&mut self) -> Vec<Event> {
        self.move_colliders(self.time + f64::from(self.scene.dt));
        self.world.step(self.scene.dt).unwrap();
        self.world.drain_events().collect()
    }

    pub fn step(&mut self) -> Vec<Event> {
        self.think();
        self.coast()
    }

    /// One step, after giving another world of the same scene the same input and gravity.
    pub fn step_beside(&mut self, other: &mut World) {
        self.clone().think_for(other);
        self.step();
    }

    fn think_for(mut self, other: &mut World) {
        std::mem::swap(&mut self.world, other);
        self.think();
        std::mem::swap(&mut self.world, other);
    }

    fn travelled(&self) -> DVec3 {
        self.setting.vehicle.unwrap_or_default().as_dvec3() * self.time
    }

    pub fn character(&self, index: usize) -> &Character {
        self.world.character(self.ids[index]).unwrap()
    }

    /// Every character's feet in the scene's own frame and size.
    pub fn places(&self) -> Vec<DVec3> {
        let place = |index| (self.character(index).position() - self.travelled()) / f64::from(self.setting.scale);
        (0..self.ids.len()).map(place).collect()
    }
}

fn collider(piece: &Piece, Setting { vehicle, scale }: Setting) -> Collider {
    let shape = if piece.round { Shape::sphere(piece.half.x * scale) } else { Shape::cuboid(piece.half * scale) };
    let mut collider = Collider::new(shape.unwrap()).at(piece.position.as_dvec3() * f64::from(scale));
    (collider.rotation, collider.align, collider.conveyor) = (piece.rotation, piece.align, piece.conveyor * scale);
    collider.kinematic = piece.moves() || vehicle.is_some();
    collider
}

/// The greatest distance between the same character in two lists.
pub fn farthest_apart(a: &[DVec3], b: &[DVec3]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f64::max)
}
