//! One character on a course, which a test describes upright and at rest, whatever the setup does with it.

use std::ops::{Deref, DerefMut};

use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{
    Character, CharacterId, Collider, ColliderId, EventKind, Gravity, Input, MovementMode, Mover, Pose, Settings, World,
};

use super::stage::with;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setup {
    Plain,
    TurnedGravity,
    Moving,
    Turning,
    Rate(f32),
    /// Each step is made in a new world, from a snapshot, and must give what it gives in the old one.
    Restored,
    Mover(Mover),
}

pub const SETUPS: [Setup; 9] = [
    Setup::Plain,
    Setup::TurnedGravity,
    Setup::Moving,
    Setup::Turning,
    Setup::Rate(30.0),
    Setup::Rate(240.0),
    Setup::Restored,
    Setup::Mover(Mover::Separation),
    Setup::Mover(if cfg!(feature = "dynamics") { Mover::RigidBody } else { Mover::Sweep }),
];

/// No mode moves faster than this, in m/s, so a faster step is a pop.
const FASTEST: f32 = 21.0;

pub struct Course {
    pub world: World,
    /// The world before the character came.
    empty: World,
    pub setup: Setup,
    pub dt: f32,
    pub pieces: Vec<(ColliderId, Pose)>,
    id: CharacterId,
    time: f32,
    /// Where the course is in the world.
    frame: Pose,
    /// Its `velocity` is along the course's axes.
    input: (Vec3, Input),
    /// Each mode that it has been in, and for how many steps.
    stays: Vec<(MovementMode, u32)>,
    pub events: Vec<EventKind>,
}

/// Plays a test in every setup.
pub fn play(pieces: &[Collider], start: [f64; 3], settings: Settings, test: impl Fn(&mut Course)) {
    SETUPS.into_iter().for_each(|setup| test(&mut Course::new(setup, pieces, start, settings)));
}

impl Course {
    /// The character must begin on something or in water, and has had a second to get up to the course's speed.
    pub fn new(setup: Setup, pieces: &[Collider], start: [f64; 3], mut settings: Settings) -> Self {
        println!("{setup:?}");
        let rotation = if setup == Setup::TurnedGravity {
            Quat::from_scaled_axis(Vec3::new(1.1, 0.4, -2.0))
        } else {
            Quat::IDENTITY
        };
        let frame = Pose::new(DVec3::ZERO, rotation);
        let mut world = World::new(Gravity::default()).unwrap();
        world.rotate_gravity(rotation).unwrap();
        let mut add = |piece: &Collider| {
            let placed = with(piece.clone(), |piece| {
                (piece.position, piece.rotation) = (frame.to_world(piece.position), rotation * piece.rotation);
                piece.kinematic |= matches!(setup, Setup::Moving | Setup::Turning);
            });
            (world.add_collider(placed).unwrap(), Pose::new(piece.position, piece.rotation))
        };
        let pieces = pieces.iter().map(&mut add).collect();
        if let Setup::Mover(mover) = setup {
            settings.mover = mover;
        }
        let empty = world.clone();
        let id = world.add_character(frame.to_world(start.into()), settings).unwrap();
        let dt = if let Setup::Rate(rate) = setup { 1.0 / rate } else { 1.0 / 60.0 };
        let (input, stays, events) = Default::default();
        let mut course = Self { world, empty, setup, dt, pieces, id, time: 0.0, frame, input, stays, events };
        course.run(1.0);
        course.stays.drain(..course.stays.len() - 1);
        course.events.clear();
        course
    }

    fn move_pieces(&mut self) {
        // It waits for the character to land, and speeds up for half a second.
        let time = (self.time - 0.3).max(0.0);
        let progress = if time < 0.5 { time * time } else { time - 0.25 };
        self.frame = match self.setup {
            Setup::Moving => Pose::new(DVec3::new(6.0, 1.5, -4.0) * f64::from(progress), Quat::IDENTITY),
            Setup::Turning => Pose::new(DVec3::ZERO, Quat::from_rotation_y(0.15 * progress)),
            _ => return,
        };
        for &(id, pose) in &self.pieces {
            let pose = Pose::new(self.frame.to_world(pose.position), self.frame.rotation * pose.rotation);
            self.world.move_collider(id, pose).unwrap();
        }
    }

    pub fn tick(&mut self) {
        let (before, velocity) = (self.at(), self.direction(self.input.0));
        let input = with(self.input.1, |input| input.movement = Input::velocity(velocity).movement);
        self.set_input(input).unwrap();
        self.input.1.jump = false;
        self.time += self.dt;
        self.move_pieces();
        let twin = (self.setup == Setup::Restored).then(|| {
            let mut twin = self.empty.clone();
            twin.restore(&self.world.snapshot()).unwrap();
            twin.step(self.dt).unwrap();
            twin.hash()
        });
        self.world.step(self.dt).unwrap();
        assert!(twin.is_none_or(|hash| hash == self.world.hash()), "a restored {:?} went another way", self.mode());
        assert!(self.at().distance(before) as f32 <= FASTEST * self.dt, "a pop in {:?}", self.mode());
        self.events.extend(self.world.drain_events().map(|event| event.kind));
        let mode = self.mode();
        match self.stays.last_mut() {
            Some((last, steps)) if *last == mode => *steps += 1,
            _ => self.stays.push((mode, 1)),
        }
    }

    /// A direction along the course's axes, in the world.
    pub fn direction(&self, direction: impl Into<Vec3>) -> Vec3 {
        self.frame.rotation * direction.into()
    }

    /// The character's feet on the course.
    pub fn at(&self) -> DVec3 {
        self.frame.to_local(self.position())
    }

    pub fn go(&mut self, velocity: [f32; 3]) -> &mut Self {
        self.input.0 = velocity.into();
        self
    }

    pub fn press(&mut self, change: impl FnOnce(&mut Input)) -> &mut Self {
        change(&mut self.input.1);
        self
    }

    pub fn jump(&mut self) -> &mut Self {
        self.press(|input| input.jump = true)
    }

    /// Gives how far it moved on the course.
    pub fn run(&mut self, seconds: f32) -> DVec3 {
        let start = self.at();
        (0..(seconds / self.dt).round() as usize).for_each(|_| self.tick());
        self.at() - start
    }

    #[track_caller]
    pub fn until(&mut self, mode: MovementMode) -> &mut Self {
        for _ in 0..(6.0 / self.dt) as usize {
            self.tick();
            if self.mode() == mode {
                return self;
            }
        }
        panic!("no {mode:?}: at {} after {:?}", self.at(), self.stays);
    }

    /// The modes that it has been in, with spaces between.
    pub fn modes(&self) -> String {
        self.stays.iter().map(|(mode, _)| mode.name()).collect::<Vec<_>>().join(" ")
    }
}

impl Deref for Course {
    type Target = Character;
    fn deref(&self) -> &Character {
        self.world.character(self.id).unwrap()
    }
}

impl DerefMut for Course {
    fn deref_mut(&mut self) -> &mut Character {
        self.world.character_mut(self.id).unwrap()
    }
}
