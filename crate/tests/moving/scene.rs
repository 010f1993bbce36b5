//! Random scenes: a closed hall with obstacles, platforms and gravity fields, and the characters in it.

use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{Field, FieldShape, Ledge, Locomotion, Pose, Settings};

use super::random::Random;

/// Half the hall's width, and its height, in metres.
const HALF_WIDTH: f32 = 7.0;
const HEIGHT: f32 = 6.0;

/// A box, or with `round` a ball whose radius is `half.x`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Piece {
    pub half: Vec3,
    pub round: bool,
    pub position: Vec3,
    pub rotation: Quat,
    /// It swings by `sway` either way at `rate` radians a second, and turns at `spin`.
    pub sway: Vec3,
    pub rate: f32,
    pub spin: Vec3,
    pub align: bool,
    pub conveyor: Vec3,
}

impl Piece {
    pub fn moves(&self) -> bool {
        self.sway != Vec3::ZERO || self.spin != Vec3::ZERO
    }

    pub fn pose(&self, time: f64) -> Pose {
        let position = self.position.as_dvec3() + self.sway.as_dvec3() * (f64::from(self.rate) * time).sin();
        Pose::new(position, Quat::from_scaled_axis(self.spin * time as f32) * self.rotation)
    }

    /// The greatest speed of any point of it.
    pub fn top_speed(&self) -> f32 {
        self.sway.length() * self.rate + self.spin.length() * (self.half.length() + 1.0) + self.conveyor.length()
    }
}

#[derive(Clone)]
pub struct Scene {
    pub seed: u64,
    pub dt: f32,
    /// The first six are the hall.
    pub pieces: Vec<Piece>,
    pub fields: Vec<Field>,
    pub characters: Vec<(DVec3, Settings)>,
}

impl Scene {
    pub fn new(seed: u64) -> Self {
        let random = &mut Random::new(seed);
        let mut pieces = hall();
        pieces.extend((0..14).map(|index| obstacle(random, index < 4)));
        let mut planet = Field::new(FieldShape::Planet { radius: 3.0 });
        planet.position = random.vector([5.0, 1.0, 5.0]).as_dvec3() - DVec3::Y * 1.5;
        // It fills the hall wherever a vehicle takes that.
        let tilted = FieldShape::Zone { half_extents: Vec3::splat(1e5), direction: random.vector([0.3; 3]) - Vec3::Y };
        let fields = [(0.3, planet), (0.2, Field::new(tilted))];
        Self {
            seed,
            dt: 1.0 / random.pick(&[30.0, 60.0, 60.0, 60.0, 144.0]),
            pieces,
            fields: fields.into_iter().filter(|(chance, _)| random.chance(*chance)).map(|(_, field)| field).collect(),
            characters: (0..6).map(|index| character(random, index)).collect(),
        }
    }

    /// The same with its platforms standing still.
    pub fn frozen(mut self) -> Self {
        self.pieces.iter_mut().for_each(|piece| (piece.sway, piece.spin) = (Vec3::ZERO, Vec3::ZERO));
        self
    }
}

fn hall() -> Vec<Piece> {
    let (inside, middle) = (Vec3::new(HALF_WIDTH, HEIGHT / 2.0, HALF_WIDTH), Vec3::Y * HEIGHT / 2.0);
    let sides = [Vec3::NEG_Y, Vec3::Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
    let wall = |side: Vec3| Piece {
        half: (inside + 1.0) * (1.0 - side.abs()) + side.abs() / 2.0,
        position: middle + side * (inside + 0.5),
        ..Piece::default()
    };
    sides.map(wall).into()
}

fn obstacle(random: &mut Random, moves: bool) -> Piece {
    let tilt = if random.chance(0.35) { 1.0 } else { 0.0 };
    let mut piece = Piece {
        half: random.vector([1.6, 0.8, 1.6]).abs() + 0.08,
        round: random.chance(0.1),
        position: random.vector([6.0, 0.5, 6.0]) + Vec3::Y * random.pick(&[0.0, 0.0, 0.3, 1.0, 2.0]),
        rotation: Quat::from_scaled_axis(random.vector([tilt, 3.0, tilt])),
        align: random.chance(0.06),
        ..Piece::default()
    };
    if random.chance(0.1) {
        piece.conveyor = random.vector([5.0, 0.0, 5.0]);
    }
    if moves {
        piece.sway = random.pick(&[Vec3::X, Vec3::Y * 0.6, Vec3::Z, Vec3::ONE * 0.6]) * random.between(1.0, 3.0);
        piece.rate = random.between(0.5, 2.0);
        piece.spin = random.pick(&[Vec3::ZERO, Vec3::ZERO, Vec3::Y, Vec3::X * 0.3]) * random.between(-1.0, 1.0);
    }
    piece
}

/// They start in a ring, over the obstacles.
fn character(random: &mut Random, index: usize) -> (DVec3, Settings) {
    let mut settings = Settings::default();
    settings.ledge = random.pick(&[Ledge::Fall, Ledge::Fall, Ledge::Fall, Ledge::Block, Ledge::Slide, Ledge::StepOff]);
    settings.air_jumps = random.pick(&[0, 0, 1]);
    if random.chance(0.15) {
        settings.locomotion = Locomotion::Skate;
    }
    let place = Quat::from_rotation_y(index as f32) * Vec3::X * random.between(1.0, 3.0) + Vec3::Y * 4.0;
    (place.as_dvec3(), settings)
}
