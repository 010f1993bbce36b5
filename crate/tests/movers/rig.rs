//! A small level and one character, under any turn of the whole: tests speak in the level's own frame.

use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{Character, CharacterId, Collider, ColliderId, Gravity, Input, Mover, Settings, Shape, World};

pub const DT: f32 = 1.0 / 60.0;

pub fn turns() -> [Quat; 4] {
    let askew = Quat::from_axis_angle(Vec3::new(1.0, 2.0, 3.0).normalize(), 2.0);
    [Quat::IDENTITY, Quat::from_rotation_z(std::f32::consts::PI), Quat::from_rotation_x(1.1), askew]
}

pub fn block(half_extents: [f32; 3], position: [f64; 3]) -> Collider {
    Collider::new(Shape::cuboid(half_extents).unwrap()).at(position)
}

/// A slab whose top passes through the origin and climbs towards +x.
pub fn slope(degrees: f32) -> Collider {
    let rotation = Quat::from_rotation_z(degrees.to_radians());
    let mut slab = block([40.0, 0.5, 40.0], (rotation * Vec3::NEG_Y * 0.5).as_dvec3().into());
    slab.rotation = rotation;
    slab
}

/// Where the feet of a capsule of the default size rest over the origin, on a slope.
pub fn resting(degrees: f32) -> [f32; 3] {
    [0.0, 0.305 / degrees.to_radians().cos() - 0.3, 0.0]
}

pub struct Rig {
    pub world: World,
    pub id: CharacterId,
    pub turn: Quat,
}

impl Rig {
    pub fn new(mover: Mover, turn: Quat, feet: [f32; 3], level: impl IntoIterator<Item = Collider>) -> Self {
        let mut world = World::new(Gravity::new(turn, 9.81)).unwrap();
        let mut settings = Settings::default();
        settings.mover = mover;
        let id = world.add_character((turn * Vec3::from(feet)).as_dvec3(), settings).unwrap();
        let mut rig = Self { world, id, turn };
        for collider in level {
            rig.add(collider);
        }
        rig
    }

    pub fn add(&mut self, mut collider: Collider) -> ColliderId {
        (collider.position, collider.rotation) =
            (self.turn.as_dquat() * collider.position, self.turn * collider.rotation);
        self.world.add_collider(collider).unwrap()
    }

    pub fn hero(&mut self) -> &mut Character {
        self.world.character_mut(self.id).unwrap()
    }

    pub fn local(&self, point: DVec3) -> Vec3 {
        self.turn.conjugate() * point.as_vec3()
    }

    pub fn feet(&self) -> Vec3 {
        self.local(self.world.character(self.id).unwrap().position())
    }

    /// Asks for a speed along x.
    pub fn walk(&mut self, speed: f32) -> &mut Self {
        let input = Input::velocity(self.turn * Vec3::X * speed);
        self.hero().set_input(input).unwrap();
        self
    }

    pub fn jump(&mut self) -> &mut Self {
        let mut input = self.hero().input();
        input.jump = true;
        self.hero().set_input(input).unwrap();
        self
    }

    /// Gives the feet, and whether they were grounded, after each step.
    pub fn run(&mut self, seconds: f32) -> Path {
        let mut path = Path { feet: Vec::new(), grounded: Vec::new() };
        for _ in 0..(seconds / DT).round() as usize {
            self.world.step(DT).unwrap();
            path.feet.push(self.feet());
            path.grounded.push(self.hero().grounded());
        }
        path
    }
}

pub struct Path {
    pub feet: Vec<Vec3>,
    pub grounded: Vec<bool>,
}

impl Path {
    /// The farthest that the feet were from where they began.
    pub fn spread(&self) -> f32 {
        self.feet.iter().map(|feet| feet.distance(self.feet[0])).fold(0.0, f32::max)
    }

    pub fn speed(&self) -> f32 {
        self.feet[0].distance(self.feet[self.feet.len() - 1]) / ((self.feet.len() - 1) as f32 * DT)
    }

    pub fn highest(&self) -> f32 {
        self.feet.iter().map(|feet| feet.y).fold(f32::MIN, f32::max)
    }

    pub fn always_grounded(&self) -> bool {
        !self.grounded.contains(&false)
    }
}

/// Asserts that a number is in a range, and shows it if it is not.
#[track_caller]
pub fn within(value: f32, range: std::ops::Range<f32>) {
    assert!(range.contains(&value), "{value} is not in {range:?}");
}
