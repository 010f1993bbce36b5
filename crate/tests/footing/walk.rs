//! Walks a rig over a terrain and measures its feet against the terrain's own geometry.

use super::terrain::Terrain;
use surefoot::footing::{Detail, Playing, Rig, Stages, Transform};
use surefoot::glam::{DVec3, Mat4, Quat, Vec3};
use surefoot::{Character, CharacterId, Collider, ColliderId, Gravity, Input, Movement, Pose, Settings, Shape, World};

/// How gravity lies against a terrain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tilt {
    Upright,
    /// Terrain and gravity are turned together, most of the way over, and are far from the origin.
    Turned,
    /// Gravity alone leans by 8°.
    Leaning,
}

/// A leg in the terrain's frame.
#[derive(Clone, Copy)]
pub struct Limb {
    pub hip: Vec3,
    pub knee: Vec3,
    pub ankle: Vec3,
    pub heel: Vec3,
    pub toe: Vec3,
    pub planted: bool,
}

impl Limb {
    /// Degrees from straight.
    pub fn knee_bend(&self) -> f32 {
        (self.knee - self.hip).angle_between(self.ankle - self.knee).to_degrees()
    }

    /// Degrees from upright towards +x.
    pub fn thigh_swing(&self) -> f32 {
        (self.knee.x - self.hip.x).atan2(self.hip.y - self.knee.y).to_degrees()
    }

    fn sole(&self) -> impl Iterator<Item = Vec3> {
        (0..=24_u8).map(|sample| self.heel.lerp(self.toe, f32::from(sample) / 24.0))
    }
}

pub type Engine = fn(f32) -> (Vec<Transform>, Playing);

pub struct Walk<'a> {
    pub world: World,
    pub hero: CharacterId,
    pub terrain: &'a Terrain,
    pub time: f32,
    pub dt: f32,
    /// Another engine's animation: its pose and its clip at a time.
    pub engine: Option<Engine>,
    /// The way to face, in the terrain's frame.
    pub face: Option<Vec3>,
    frame: Pose,
    colliders: Vec<ColliderId>,
}

/// The worst of each measure, in metres and seconds.
#[derive(Clone, Debug, Default)]
pub struct Measures {
    /// The least share of the time for which any one foot is planted.
    pub planted: f32,
    /// For each planted foot in each step, the distance from its sole to the nearest solid.
    pub gaps: Vec<f32>,
    pub inside: f32,
    pub slide: f32,
    pub pelvis_speed: f32,
    /// The change of that speed from one step to the next.
    pub pelvis_jolt: f32,
    pub stretch: f32,
}

impl Measures {
    /// The gap that 99% of planted steps are within.
    pub fn gap(&self) -> f32 {
        let mut gaps = self.gaps.clone();
        gaps.sort_by(f32::total_cmp);
        gaps.get(gaps.len() * 99 / 100).copied().unwrap_or(f32::INFINITY)
    }
}

impl<'a> Walk<'a> {
    pub fn mannequin(terrain: &'a Terrain) -> Self {
        Self::new(terrain, Tilt::Upright, Rig::mannequin(), Stages::ALL)
    }

    pub fn new(terrain: &'a Terrain, tilt: Tilt, rig: Rig, stages: Stages) -> Self {
        let turn = Quat::from_axis_angle(Vec3::new(1.0, 0.3, 2.0).normalize(), 2.2);
        let frame =
            if tilt == Tilt::Turned { Pose::new(DVec3::new(900.0, -300.0, 40.0), turn) } else { Pose::IDENTITY };
        let lean =
            Quat::from_axis_angle(Vec3::new(1.0, 0.0, 1.0).normalize(), if tilt == Tilt::Leaning { 0.14 } else { 0.0 });
        let mut world = World::new(Gravity::new(frame.rotation * lean, 9.81)).unwrap();
        let mut colliders = Vec::new();
        for solid in &terrain.solids {
            let shape = match solid.radius {
                0.0 => Shape::cuboid(solid.half),
                radius if solid.half == Vec3::ZERO => Shape::sphere(radius),
                radius => Shape::capsule(radius, 2.0 * (solid.half.y + radius)),
            };
            let mut collider = Collider::new(shape.unwrap());
            (collider.position, collider.rotation) =
                (frame.to_world(solid.centre.into()), frame.rotation * solid.rotation);
            (collider.kinematic, collider.align, collider.conveyor) = (solid.moves(), solid.align, solid.conveyor);
            (collider.climbable, collider.water) = (solid.climbable, solid.water);
            colliders.push(world.add_collider(collider).unwrap());
        }
        let hero = world.add_character(frame.to_world(DVec3::Y * 0.06), Settings::default()).unwrap();
        world.add_footing(hero, rig).unwrap();
        world.footing_mut(hero).unwrap().set_stages(stages);
        let mut walk =
            Self { world, hero, terrain, time: 0.0, dt: 1.0 / 60.0, engine: None, face: None, frame, colliders };
        walk.go(Vec3::ZERO, 0.7);
        walk
    }

    /// Steps with a wanted velocity in the terrain's frame.
    pub fn step(&mut self, velocity: Vec3) {
        self.time += self.dt;
        for (solid, &id) in self.terrain.solids.iter().zip(&self.colliders).filter(|(solid, _)| solid.moves()) {
            let position = self.frame.to_world(solid.centre_at(self.time).into());
            self.world
                .move_collider(id, Pose::new(position, self.frame.rotation * solid.rotation_at(self.time)))
                .unwrap();
        }
        let mut input = Input::default();
        input.movement = Movement::Velocity(self.frame.rotation * velocity);
        input.face = self.face.map(|face| self.frame.rotation * face);
        self.character().set_input(input).unwrap();
        self.world.step(self.dt).unwrap();
        if let Some((mut pose, playing)) = self.engine.map(|engine| engine(self.time)) {
            self.world.correct_pose(self.hero, &mut pose, &[playing], self.dt, 1.0).unwrap();
        }
    }

    pub fn go(&mut self, velocity: Vec3, seconds: f32) {
        (0..(seconds / self.dt) as usize).for_each(|_| self.step(velocity));
    }

    /// Measures for some seconds, with a velocity that depends on where the character is.
    pub fn measure_for(&mut self, seconds: f32, steer: impl Fn(Vec3) -> Vec3) -> Measures {
        let end = self.time + seconds;
        self.measure(&mut |_| {}, |walk| (walk.time < end).then(|| steer(walk.position())))
    }

    pub fn character(&mut self) -> &mut Character {
        self.world.character_mut(self.hero).unwrap()
    }

    pub fn configure(&mut self, change: impl FnOnce(&mut Settings)) {
        let mut settings = *self.character().settings();
        change(&mut settings);
        self.character().configure(settings).unwrap();
    }

    pub fn local(&self, point: DVec3) -> Vec3 {
        self.frame.to_local(point).as_vec3()
    }

    pub fn position(&self) -> Vec3 {
        self.local(self.world.character(self.hero).unwrap().position())
    }

    pub fn pelvis(&self) -> Vec3 {
        self.local(self.world.footing(self.hero).unwrap().pelvis().position)
    }

    pub fn legs(&self) -> Vec<Limb> {
        let limb = |leg: surefoot::footing::Leg| {
            let [hip, knee, ankle, heel, toe] =
                [leg.hip, leg.knee, leg.ankle, leg.heel, leg.toe].map(|point| self.local(point));
            Limb { hip, knee, ankle, heel, toe, planted: leg.planted }
        };
        self.world.footing(self.hero).unwrap().legs().map(limb).collect()
    }

    pub fn set_detail(&mut self, detail: Detail) {
        self.world.footing_mut(self.hero).unwrap().set_detail(detail);
    }

    /// Every joint where it would be drawn.
    pub fn drawn(&self) -> Vec<Vec3> {
        let (footing, root) =
            (self.world.footing(self.hero).unwrap(), self.world.character(self.hero).unwrap().pose(1.0));
        let mut joints = vec![Mat4::IDENTITY; footing.rig().joint_count()];
        footing.pose(1.0, &mut joints);
        joints.iter().map(|joint| self.local(root.to_world(joint.w_axis.truncate().into()))).collect()
    }

    /// The way that the model faces, and its pelvis's right.
    pub fn axes(&self) -> [Vec3; 2] {
        let legs = self.legs();
        let facing = self.world.character(self.hero).unwrap().facing();
        [self.frame.rotation.conjugate() * facing, (legs[1].hip - legs[0].hip).normalize()]
    }

    /// Each arm's shoulder and wrist, and whether it holds on.
    pub fn arms(&self) -> Vec<(Vec3, Vec3, bool)> {
        let arms = self.world.footing(self.hero).unwrap().arms();
        arms.map(|arm| (self.local(arm.shoulder), self.local(arm.wrist), arm.holding)).collect()
    }

    /// How far a foot slid in the last step. It rolls about one point of its sole, so this is the least that any
    /// point moved along a solid that it touches. A sole that touches nothing is judged against the terrain.
    pub fn slide(&self, before: &Limb, after: &Limb) -> f32 {
        // Bent toes put the ball of the foot this far under the line from heel to toe.
        let arch = 0.2 * after.heel.distance(after.toe);
        let along_solid = |(from, to): (Vec3, Vec3)| {
            let touched = self.terrain.solids.iter().filter(move |solid| solid.distance(to, self.time) < arch);
            touched.map(move |solid| {
                (to - solid.carry(from, self.time, self.dt))
                    .reject_from_normalized(solid.normal(to, self.time))
                    .length()
            })
        };
        let free = before.heel.distance(after.heel).min(before.toe.distance(after.toe));
        before.sole().zip(after.sole()).flat_map(along_solid).reduce(f32::min).unwrap_or(free)
    }

    /// From a standstill to the far end, straight back and to a standstill again.
    pub fn there_and_back(&mut self, speed: f32, watch: &mut dyn FnMut(&Self)) -> Measures {
        let (mut way, mut rest) = (1.0, 0.0);
        let (length, dt, limit) = (self.terrain.length, self.dt, self.time + 5.0 * self.terrain.length / speed);
        self.measure(watch, |walk| {
            let at = walk.position();
            assert!(walk.time < limit, "{}: stuck at {at}", walk.terrain.name);
            way = if at.x > length { -1.0 } else { way };
            rest += if way < 0.0 && at.x < 0.0 || rest > 0.0 { dt } else { 0.0 };
            let velocity = Vec3::new(way, 0.0, -3.0 * at.z).normalize() * speed;
            (rest < 1.0).then_some(if rest > 0.0 { Vec3::ZERO } else { velocity })
        })
    }

    /// Measures for as long as `steer` gives a velocity.
    pub fn measure(
        &mut self,
        watch: &mut dyn FnMut(&Self),
        mut steer: impl FnMut(&mut Self) -> Option<Vec3>,
    ) -> Measures {
        let mut worst = Measures::default();
        let (first, mut last_pelvis, mut last_speed) = (self.legs(), self.pelvis(), 0.0);
        let (mut last, mut slides, mut downs, mut steps) =
            (first.clone(), vec![0.0; first.len()], vec![0.0; first.len()], 0.0);
        while let Some(velocity) = steer(self) {
            self.step(velocity);
            watch(self);
            let (legs, time, moving) = (self.legs(), self.time, f32::from(velocity != Vec3::ZERO));
            steps += moving;
            for (index, leg) in legs.iter().enumerate() {
                let depth = |point| -self.terrain.nearest(point, time).0;
                worst.inside = worst.inside.max(depth(leg.heel)).max(depth(leg.toe));
                let bones = |leg: &Limb| Vec3::new(leg.hip.distance(leg.knee), leg.knee.distance(leg.ankle), 0.0);
                worst.stretch = worst.stretch.max((bones(leg) - bones(&first[index])).abs().max_element());
                if !leg.planted {
                    slides[index] = 0.0;
                    continue;
                }
                downs[index] += moving;
                let sole = leg.sole().map(|point| self.terrain.nearest(point, time));
                worst.gaps.push(sole.fold(f32::MAX, |gap, (distance, _)| gap.min(distance.abs())));
                if last[index].planted {
                    slides[index] += self.slide(&last[index], leg);
                    worst.slide = worst.slide.max(slides[index]);
                }
            }
            let up = self.frame.rotation.conjugate() * self.world.character(self.hero).unwrap().up();
            let speed = (self.pelvis() - last_pelvis).dot(up) / self.dt;
            worst.pelvis_speed = worst.pelvis_speed.max(speed.abs());
            worst.pelvis_jolt = worst.pelvis_jolt.max((speed - last_speed).abs());
            (last, last_pelvis, last_speed) = (legs, self.pelvis(), speed);
        }
        Measures { planted: downs.into_iter().fold(f32::MAX, f32::min) / steps, ..worst }
    }
}
