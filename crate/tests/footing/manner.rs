//! Measures how the mannequin moves: the angles of its legs, its cadence, its steps to the side and its hands' holds.

use super::terrain::{Solid, Terrain, floor};
use super::walk::{Limb, Measures, Tilt, Walk};
use surefoot::MovementMode;
use surefoot::footing::{Rig, Stages};
use surefoot::glam::{Quat, Vec3};

/// Degrees at each tenth of a cycle from heel strike, in people at free speed: Schwartz, Rozumalski and Trost (2008).
pub const HUMAN_KNEE: [f32; 10] = [6.0, 19.0, 16.0, 10.0, 6.0, 12.0, 34.0, 58.0, 50.0, 19.0];
pub const HUMAN_THIGH: [f32; 10] = [24.0, 22.0, 12.0, -1.0, -10.0, -17.0, -12.0, 7.0, 20.0, 25.0];

pub fn field() -> Terrain {
    Terrain::new("field", 0.0, vec![Solid::block([-90.0, -1.0, -90.0], [90.0, 0.0, 90.0])])
}

pub fn rms(angles: [f32; 10], wanted: [f32; 10]) -> f32 {
    (angles.iter().zip(wanted).map(|(angle, wanted)| (angle - wanted).powi(2)).sum::<f32>() / 10.0).sqrt()
}

/// The left leg at every step of each whole cycle, from one landing to the next.
pub struct Cycles(Vec<Vec<Limb>>);

impl Cycles {
    fn record(walk: &mut Walk, velocity: Vec3, goes_on: impl Fn(&Walk) -> bool) -> Self {
        let (mut cycles, mut was_planted) = (Vec::<Vec<Limb>>::new(), true);
        while goes_on(walk) {
            walk.step(velocity);
            let leg = walk.legs()[0];
            if leg.planted && !std::mem::replace(&mut was_planted, true) {
                cycles.push(Vec::new());
            }
            was_planted = leg.planted;
            cycles.last_mut().into_iter().for_each(|cycle| cycle.push(leg));
        }
        cycles.pop();
        assert!(!cycles.is_empty());
        Self(cycles)
    }

    pub fn level(speed: f32) -> Self {
        let field = field();
        let mut walk = Walk::mannequin(&field);
        walk.go(Vec3::X * speed, 2.0);
        Self::record(&mut walk, Vec3::X * speed, |walk| walk.time < 9.0)
    }

    /// Up a long flight of 17 × 29 cm stairs, and down it. The ends of the flight are left out.
    pub fn stairs(speed: f32) -> [Self; 2] {
        let tread = |step: u8| floor(1.0 + 0.29 * f32::from(step), 20.0, 0.17 * f32::from(step + 1));
        let flight = Terrain::new("flight", 0.0, (0..40).map(tread).chain([floor(-4.0, 4.0, 0.0)]).collect());
        let mut walk = Walk::mannequin(&flight);
        [(1.0, [3.0, 11.5, 14.5]), (-1.0, [10.5, 2.0, 0.0])].map(|(way, [first, last, end])| {
            let (velocity, before) = (Vec3::X * way * speed, |walk: &Walk, x: f32| (x - walk.position().x) * way > 0.0);
            while before(&walk, first) {
                walk.step(velocity);
            }
            let cycles = Self::record(&mut walk, velocity, |walk| before(walk, last));
            while before(&walk, end) {
                walk.step(velocity);
            }
            cycles
        })
    }

    /// An angle's mean at each tenth of a cycle.
    pub fn tenths(&self, angle: fn(&Limb) -> f32) -> [f32; 10] {
        std::array::from_fn(|tenth| {
            let at = |cycle: &Vec<Limb>| angle(&cycle[(cycle.len() * tenth + 5) / 10]);
            self.0.iter().map(at).sum::<f32>() / self.0.len() as f32
        })
    }

    pub fn steps_a_minute(&self) -> f32 {
        2.0 * 3600.0 * self.0.len() as f32 / self.0.iter().map(Vec::len).sum::<usize>() as f32
    }

    pub fn highest_thigh(&self) -> f32 {
        self.0.iter().flatten().map(Limb::thigh_swing).fold(f32::MIN, f32::max)
    }

    /// The straightest that the knee gets in a plant, for the plant in which it stays most bent.
    pub fn straightest_knee(&self) -> f32 {
        let least =
            |cycle: &Vec<Limb>| cycle.iter().filter(|leg| leg.planted).map(Limb::knee_bend).fold(180.0, f32::min);
        self.0.iter().map(least).fold(0.0, f32::max)
    }
}

/// A walk with `face`.
pub struct Strafe {
    pub feet: Measures,
    /// The least that the right ankle is to the right of the left one, along the line of the hips.
    pub apart: f32,
    /// The least distance between the two legs' bones.
    pub clearance: f32,
    /// The most degrees between the line of the shoulders and the one that `face` asks for.
    pub chest: f32,
}

impl Strafe {
    /// `face` gives the way to face at a time.
    pub fn measure(walk: &mut Walk, velocity: Vec3, seconds: f32, face: impl Fn(f32) -> Vec3) -> Self {
        let (mut apart, mut clearance, mut chest) = (f32::MAX, f32::MAX, 0.0_f32);
        let (start, end) = (walk.time, walk.time + seconds);
        let watch = &mut |walk: &Walk| {
            let (legs, [facing, right]) = (walk.legs(), walk.axes());
            apart = apart.min((legs[1].ankle - legs[0].ankle).dot(right));
            let bones = |leg: Limb| {
                (0..=8_u8)
                    .map(|at| f32::from(at) / 8.0)
                    .flat_map(move |at| [leg.hip, leg.ankle].map(|end| leg.knee.lerp(end, at)))
            };
            clearance =
                bones(legs[0]).flat_map(|a| bones(legs[1]).map(move |b| a.distance(b))).fold(clearance, f32::min);
            if let [left, right] = walk.arms()[..] {
                chest = chest.max((right.0 - left.0).with_y(0.0).angle_between(facing.cross(Vec3::Y)).to_degrees());
            }
        };
        let feet = walk.measure(watch, |walk| {
            walk.face = Some(face(walk.time - start));
            (walk.time < end).then_some(velocity)
        });
        Self { feet, apart, clearance, chest }
    }

    /// Sets off in one of eight directions, to the left of the facing. Gives the start and what follows it.
    pub fn towards(rig: Rig, tilt: Tilt, eighth: u8, speed: f32) -> [Self; 2] {
        let field = field();
        let mut walk = Walk::new(&field, tilt, rig, Stages::ALL);
        Self::measure(&mut walk, Vec3::ZERO, 1.5, |_| Vec3::X);
        let velocity = Quat::from_rotation_y(f32::from(eighth) * 45_f32.to_radians()) * Vec3::X * speed;
        [1.0, 3.0].map(|seconds| Self::measure(&mut walk, velocity, seconds, |_| Vec3::X))
    }

    /// Turns on the spot by some degrees at some degrees a second, and stands. Also gives the number of steps.
    pub fn turning(degrees: f32, rate: f32) -> (Self, usize) {
        let field = field();
        let mut walk = Walk::mannequin(&field);
        let first = walk.axes()[0];
        let face =
            |time: f32| Quat::from_rotation_y((rate * time).min(degrees.abs()).copysign(degrees).to_radians()) * first;
        let turn = Self::measure(&mut walk, Vec3::ZERO, degrees.abs() / rate + 2.0, face);
        (turn, walk.world.footing_mut(walk.hero).unwrap().drain_footsteps().count())
    }
}

pub fn circle(radius: f32, speed: f32) -> Measures {
    let (field, centre) = (field(), Vec3::X * radius);
    let mut walk = Walk::mannequin(&field);
    let steer = |at: Vec3| {
        let out = (at - centre).with_y(0.0);
        (out.cross(Vec3::Y).normalize() + out.normalize() * (radius - out.length())).normalize() * speed
    };
    walk.measure_for(1.0, steer);
    walk.measure_for(6.0, steer)
}

/// A wall across +x, whose face is at x = 1.
pub fn wall(height: f32) -> Solid {
    Solid::block([1.0, -1.0, -7.0], [6.0, height, 7.0])
}

pub fn yard(solids: &[Solid]) -> Terrain {
    Terrain::new("yard", 0.0, [&[floor(-8.0, 8.0, 0.0)], solids].concat())
}

/// Jumps at the ledge of a [`wall`], and hangs there.
pub fn catch_ledge(walk: &mut Walk) {
    walk.configure(|settings| settings.ledge_hang = true);
    walk.go(Vec3::X * 2.0, 0.6);
    let up = walk.character().up();
    walk.character().add_velocity(up * 5.0).unwrap();
    while walk.character().mode() != MovementMode::Hang {
        assert!(walk.time < 4.0, "it caught no ledge");
        walk.step(Vec3::X);
    }
}

/// The worst of each measure of the hands.
#[derive(Debug, Default)]
pub struct Grasp {
    /// From a wrist that holds on to the nearest solid.
    pub gap: f32,
    /// How far such a wrist moves against that solid during one hold.
    pub slide: f32,
    /// The share of the steps in which a hand holds on.
    pub held: f32,
}

impl Grasp {
    /// `steer` gives the velocity, for as long as it is to go on.
    pub fn measure(walk: &mut Walk, steer: impl Fn(&mut Walk) -> Option<Vec3>) -> Self {
        let (mut worst, mut slides, mut steps) = (Self::default(), [0.0; 2], 0.0);
        while let Some(velocity) = steer(walk) {
            let before = walk.arms();
            walk.step(velocity);
            let arms = walk.arms();
            for ((&(_, wrist, holding), before), slide) in arms.iter().zip(before).zip(&mut slides) {
                let (distance, solid) = walk.terrain.nearest(wrist, walk.time);
                let moved = wrist.distance(solid.carry(before.1, walk.time, walk.dt));
                *slide = if holding && before.2 { *slide + moved } else { 0.0 };
                worst.gap = worst.gap.max(if holding { distance.abs() } else { 0.0 });
                worst.slide = worst.slide.max(*slide);
            }
            worst.held += f32::from(arms.iter().any(|arm| arm.2));
            steps += 1.0;
        }
        Self { held: worst.held / steps, ..worst }
    }

    /// Goes each way for some seconds.
    pub fn along(walk: &mut Walk, ways: &[Vec3], seconds: f32) -> Self {
        let start = walk.time;
        Self::measure(walk, |walk| ways.get(((walk.time - start) / seconds) as usize).copied())
    }

    /// Hangs, and shimmies to both sides.
    pub fn hanging(ledge: &Terrain, tilt: Tilt) -> Self {
        let mut walk = Walk::new(ledge, tilt, Rig::mannequin(), Stages::ALL);
        catch_ledge(&mut walk);
        walk.go(Vec3::ZERO, 0.4);
        Self::along(&mut walk, &[Vec3::ZERO, Vec3::Z * 4.0, Vec3::ZERO, Vec3::NEG_Z * 0.5, Vec3::NEG_Z * 4.0], 1.0)
    }

    /// Climbs up, rests, climbs slowly, and climbs down.
    pub fn climbing(ladder: &Terrain, tilt: Tilt) -> Self {
        let mut walk = Walk::new(ladder, tilt, Rig::mannequin(), Stages::ALL);
        walk.go(Vec3::X * 2.0, 0.8);
        Self::along(&mut walk, &[Vec3::X * 4.0, Vec3::ZERO, Vec3::X * 0.5, Vec3::NEG_X * 4.0], 1.2)
    }
}

pub fn ledge() -> Terrain {
    yard(&[wall(2.9)])
}

pub fn ladder() -> Terrain {
    yard(&[wall(9.0), Solid { climbable: true, ..Solid::block([0.88, 0.0, -0.3], [1.0, 9.0, 0.3]) }])
}
