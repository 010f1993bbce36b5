//! Levels to test on, and one character to play them.

use std::ops::{Deref, DerefMut};

use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{Character, CharacterId, Collider, EventKind, Input, Pose, Settings, Shape, World};

pub const DT: f32 = 1.0 / 60.0;
pub const SKIN: f64 = 0.005;
pub const RATES: [f32; 4] = [30.0, 60.0, 144.0, 240.0];

#[track_caller]
pub fn near(value: impl Into<f64>, expected: f64, tolerance: f64) {
    let value = value.into();
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

pub fn degrees_between(a: Vec3, b: Vec3) -> f32 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

pub fn with<T>(mut value: T, change: impl FnOnce(&mut T)) -> T {
    change(&mut value);
    value
}

/// Settings under which input acts at once.
pub fn instant() -> Settings {
    with(Settings::default(), |s| (s.acceleration, s.air_acceleration) = (f32::INFINITY, f32::INFINITY))
}

pub fn block(min: [f32; 3], max: [f32; 3]) -> Collider {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    Collider::new(Shape::cuboid((max - min) / 2.0).unwrap()).at(((min + max) / 2.0).as_dvec3())
}

pub fn floor() -> Collider {
    block([-50.0, -1.0, -50.0], [50.0, 0.0, 50.0])
}

pub fn kinematic(collider: Collider) -> Collider {
    with(collider, |c| c.kinematic = true)
}

/// A sheet 40 m wide that follows a line of (x, y) points.
pub fn profile(line: &[[f32; 2]]) -> Collider {
    let points: Vec<_> = line.iter().flat_map(|&[x, y]| [[x, y, -20.0], [x, y, 20.0]]).collect();
    let faces: Vec<_> = (0..line.len() as u32 - 1)
        .flat_map(|n| [[2 * n, 2 * n + 1, 2 * n + 2], [2 * n + 2, 2 * n + 1, 2 * n + 3]])
        .collect();
    Collider::new(Shape::mesh(&points, &faces).unwrap())
}

/// A square height field about the origin.
pub fn terrain(cells: usize, cell: f32, height: impl Fn(f32, f32) -> f32) -> Collider {
    let at = |index: usize| (index as f32 - cells as f32 / 2.0) * cell;
    let heights: Vec<_> = (0..(cells + 1).pow(2)).map(|n| height(at(n % (cells + 1)), at(n / (cells + 1)))).collect();
    Collider::new(Shape::heightfield(&heights, cells + 1, cells + 1, [cell; 2]).unwrap())
}

pub struct Stage {
    pub world: World,
    pub id: CharacterId,
    pub dt: f32,
}

impl Stage {
    pub fn new(colliders: impl IntoIterator<Item = Collider>, position: [f64; 3], settings: Settings) -> Self {
        let mut world = World::default();
        colliders.into_iter().for_each(|collider| _ = world.add_collider(collider).unwrap());
        let id = world.add_character(position, settings).unwrap();
        Self { world, id, dt: DT }
    }

    /// The same, after half a second of standing.
    pub fn settled(colliders: impl IntoIterator<Item = Collider>, position: [f64; 3], settings: Settings) -> Self {
        with(Self::new(colliders, position, settings), |stage| {
            stage.run(0.5);
            stage.events();
        })
    }

    pub fn go(&mut self, velocity: [f32; 3]) -> &mut Self {
        self.set_input(Input::velocity(velocity)).unwrap();
        self
    }

    pub fn press(&mut self, change: impl FnOnce(&mut Input)) -> &mut Self {
        let input = with(self.input(), change);
        self.set_input(input).unwrap();
        self
    }

    pub fn tick(&mut self) {
        self.world.step(self.dt).unwrap();
    }

    pub fn run(&mut self, seconds: f32) -> DVec3 {
        self.watch(seconds, |_| {});
        self.position()
    }

    pub fn watch(&mut self, seconds: f32, mut each: impl FnMut(&mut Self)) {
        for _ in 0..(seconds / self.dt).round() as usize {
            self.tick();
            each(self);
        }
    }

    /// The greatest height in the time to come.
    pub fn peak(&mut self, seconds: f32) -> f64 {
        let mut peak = f64::MIN;
        self.watch(seconds, |stage| peak = peak.max(stage.position().y));
        peak
    }

    /// Adds a platform, and runs while it follows a path that is given as a change of pose over time.
    pub fn drive(
        &mut self,
        collider: Collider,
        seconds: f32,
        path: impl Fn(f32) -> (Vec3, Quat),
        mut each: impl FnMut(&mut Self, Pose),
    ) {
        let start = collider.position;
        let id = self.world.add_collider(kinematic(collider)).unwrap();
        self.run(0.3);
        for tick in 1..=(seconds / self.dt).round() as usize {
            let (offset, rotation) = path(tick as f32 * self.dt);
            let pose = Pose::new(start + offset.as_dvec3(), rotation);
            self.world.move_collider(id, pose).unwrap();
            self.tick();
            each(self, pose);
        }
    }

    pub fn events(&mut self) -> Vec<EventKind> {
        self.world.drain_events().map(|event| event.kind).collect()
    }
}

impl Deref for Stage {
    type Target = Character;
    fn deref(&self) -> &Character {
        self.world.character(self.id).unwrap()
    }
}

impl DerefMut for Stage {
    fn deref_mut(&mut self) -> &mut Character {
        self.world.character_mut(self.id).unwrap()
    }
}
