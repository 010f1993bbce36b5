//! Random play with every mode on, over levels with random surface options, judged by parry3d.
//!
//! `SUREFOOT_STEPS=2500000` makes each level a soak of that many steps.

use std::collections::BTreeMap;
use std::path::Path;

use parry3d::math::Pose as Isometry;
use parry3d::query::{PointQuery, Ray, RayCast, intersection_test};
use parry3d::shape::{Capsule, TriMesh};
use surefoot::glam::{Quat, Vec3};
use surefoot::{Character, CharacterId, Collider, Input, Ledge, Locomotion, MovementMode, Settings, Shape, World};

use super::random::Random;
use super::stage::with;

type Triangle = [Vec3; 3];

/// One character plays this many steps, and then another takes its place.
const LIFE: u64 = 1500;
/// The triangles in each cube of this size, in metres, make one collider.
const CELL: f32 = 3.0;

struct Level {
    world: World,
    judge: TriMesh,
    floors: Vec<Vec3>,
}

impl Level {
    fn new(triangles: &[Triangle], random: &mut Random) -> Self {
        let indices = |count: usize| (0..count as u32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect::<Vec<_>>();
        let middle = |[a, b, c]: &Triangle| (a + b + c) / 3.0;
        let mut cells = BTreeMap::<_, Vec<[f32; 3]>>::new();
        for triangle in triangles {
            cells
                .entry((middle(triangle) / CELL).floor().as_ivec3().to_array())
                .or_default()
                .extend(triangle.map(|corner| corner.to_array()));
        }
        let mut world = World::default();
        for points in cells.values() {
            let Ok(shape) = Shape::mesh(points, &indices(points.len() / 3)) else { continue };
            let mut collider = Collider::new(shape);
            (collider.climbable, collider.walkable) = (random.chance(0.3), random.chance(0.92));
            collider.friction = random.pick(&[1.0, 1.0, 1.0, 1.0, 0.3, 0.05, 2.0]);
            world.add_collider(collider).unwrap();
        }
        let is_floor = |[a, b, c]: &&Triangle| (b - a).cross(c - a).normalize_or_zero().y > 0.8;
        let floors: Vec<_> = triangles.iter().filter(is_floor).map(middle).collect();
        for _ in 0..12 {
            let half = Vec3::new(random.between(1.5, 4.0), random.between(0.5, 2.5), random.between(1.5, 4.0));
            let mut water = Collider::new(Shape::cuboid(half).unwrap()).at(random.pick(&floors).as_dvec3());
            (water.water, water.conveyor) = (true, random.vector([1.0, 0.0, 1.0]) * random.pick(&[0.0, 2.0]));
            world.add_collider(water).unwrap();
        }
        Self { world, judge: TriMesh::new(triangles.concat(), indices(triangles.len())).unwrap(), floors }
    }

    /// Whether a character's capsule, moved by `offset`, is more than `depth` inside a triangle.
    fn overlaps(&self, character: &Character, offset: Vec3, depth: f32) -> bool {
        let (radius, feet) = (character.settings().radius, character.position().as_vec3() + offset);
        let [a, b] = [radius, character.height() - radius].map(|height| feet + character.up() * height);
        let identity = Isometry::IDENTITY;
        // GJK is quick, but errs beside very large triangles. Points along the axis have a closed form.
        intersection_test(&identity, &Capsule::new(a, b, radius - depth), &identity, &self.judge).unwrap().intersecting
            && (0..=200)
                .any(|n| self.judge.distance_to_local_point(a.lerp(b, n as f32 / 200.0), false) < radius - depth)
    }

    fn is_crossed(&self, from: Vec3, to: Vec3) -> bool {
        from != to && self.judge.cast_local_ray(&Ray::new(from, to - from), 1.0, false).is_some()
    }

    /// Whether there is a clear, level way out, and yet no input takes the character 10 cm from where it is.
    fn is_stuck(&self, id: CharacterId, dt: f32) -> bool {
        let character = self.world.character(id).unwrap();
        let ways = (0..8).map(|n| Quat::from_rotation_y(n as f32 * std::f32::consts::FRAC_PI_4) * Vec3::X);
        let escapes = |way: Vec3| {
            let mut world = self.world.clone();
            (0..(2.0 / dt) as u32).any(|step| {
                let input = with(Input::velocity(way * 4.0), |input| input.jump = step % 30 == 20);
                world.character_mut(id).unwrap().set_input(input).unwrap();
                world.step(dt).unwrap();
                world.character(id).unwrap().position().distance(character.position()) > 0.1
            })
        };
        !ways.clone().any(escapes)
            && ways.clone().any(|way| (1..4).all(|n| !self.overlaps(character, way * 0.05 * n as f32, -0.006)))
    }
}

fn athlete(random: &mut Random) -> Settings {
    with(Settings::default(), |s| {
        (s.mantle_height, s.ledge_hang) = (random.pick(&[0.6, 1.2, 2.0]), true);
        (s.wall_slide_speed, s.wall_jump_speed) = (random.between(0.5, 3.0), random.between(2.0, 6.0));
        (s.climb_speed, s.swim_speed) = (random.between(1.0, 4.0), random.between(1.5, 4.0));
        s.ledge = random.pick(&[Ledge::Fall, Ledge::Fall, Ledge::Fall, Ledge::Block, Ledge::Slide, Ledge::StepOff]);
    })
}

/// Changes the input, and now and then dashes, moves or takes off.
fn act(character: &mut Character, random: &mut Random) {
    let mut input = Input::stick(0.0, random.pick(&[0.0, 0.4, 1.0, 1.0, 1.0, 1.7]), random.between(-3.2, 3.2));
    if random.chance(0.5) {
        input.yaw = character.input().yaw;
    }
    (input.jump, input.crouch, input.rise) =
        (random.chance(0.5), random.chance(0.1), random.pick(&[0.0, 0.0, -1.0, 1.0]));
    character.set_input(input).unwrap();
    let locomotion = match random.share() {
        ..0.03 => Locomotion::Fly,
        ..0.05 => Locomotion::Manual,
        _ => Locomotion::Walk,
    };
    character.configure(with(*character.settings(), |s| s.locomotion = locomotion)).unwrap();
    if random.chance(0.06) {
        character.dash(random.vector([1.0, 0.3, 1.0]), random.between(1.0, 5.0), random.between(0.15, 0.4)).unwrap();
    } else if locomotion == Locomotion::Manual || random.chance(0.02) {
        character.move_by(random.vector([1.0; 3])).unwrap();
    }
}

fn centre(character: &Character) -> Vec3 {
    character.position().as_vec3() + character.up() * (character.height() / 2.0)
}

/// Plays one character's life. Gives what went wrong, if anything did.
fn live(level: &mut Level, id: CharacterId, random: &mut Random, counts: &mut BTreeMap<&str, u64>) -> Option<String> {
    let dt = random.pick(&[1.0 / 30.0, 1.0 / 60.0, 1.0 / 60.0, 1.0 / 144.0]);
    // The modes of the last steps since the input changed.
    let (mut steady, mut anchor) = (Vec::<MovementMode>::new(), (Vec3::NAN, 0.0));
    for step in 0..LIFE {
        let character = level.world.character_mut(id).unwrap();
        if step > 0 && random.chance(1.5 * dt) {
            act(character, random);
            steady.clear();
        }
        let before = centre(character);
        level.world.step(dt).unwrap();
        let character = level.world.character(id).unwrap();
        let (mode, now) = (character.mode(), centre(character));
        // It began with no room, or has left the level.
        if (step == 0 && level.overlaps(character, Vec3::ZERO, 0.0)) || now.y < level.judge.local_aabb().mins.y {
            return None;
        }
        *counts.entry(mode.name()).or_default() += 1;
        anchor = if now.distance(anchor.0) < 0.1 { (anchor.0, anchor.1 + dt) } else { (now, 0.0) };
        steady.push(mode);
        let recent = &steady[steady.len().saturating_sub(5)..];
        let is_new = |mode: &MovementMode| !matches!(mode, MovementMode::Walk | MovementMode::Air);
        let flipped = recent.len() > 2
            && recent[recent.len() - 2] != mode
            && recent[..recent.len() - 2]
                .iter()
                .rposition(|&earlier| earlier == mode)
                .is_some_and(|at| recent[at..].iter().any(is_new));
        let fault = match () {
            () if level.overlaps(character, Vec3::ZERO, 0.005) => "an overlap",
            () if step > 0 && level.is_crossed(before, now) => "a crossing",
            () if flipped => "a mode that flips back",
            () if anchor.1 > 2.0 && mode != MovementMode::Manual && level.is_stuck(id, dt) => "stuck",
            () => "",
        };
        if !fault.is_empty() {
            return Some(format!("{fault} in step {step} of {dt} s at {}, after {recent:?}", character.position()));
        }
        anchor.1 *= f32::from(anchor.1 <= 2.0);
    }
    None
}

fn soak(triangles: &[Triangle]) {
    let steps = std::env::var("SUREFOOT_STEPS").map_or(30_000, |steps| steps.parse().unwrap());
    let (mut counts, mut faults, mut seed) = (BTreeMap::new(), Vec::new(), 0);
    while counts.values().sum::<u64>() < steps {
        let mut level = Level::new(triangles, &mut Random::new(seed));
        for _ in 0..(steps / LIFE).clamp(1, 200) {
            seed += 1;
            let mut random = Random::new(seed);
            let start = random.pick(&level.floors) + Vec3::Y * 0.1;
            let id = level.world.add_character(start.as_dvec3(), athlete(&mut random)).unwrap();
            faults.extend(live(&mut level, id, &mut random, &mut counts).map(|fault| format!("seed {seed}: {fault}")));
            level.world.remove_character(id).unwrap();
            level.world.drain_events().for_each(drop);
        }
    }
    println!("{} steps: {counts:?}", counts.values().sum::<u64>());
    assert!(faults.is_empty(), "{} faults\n{}", faults.len(), faults[..faults.len().min(25)].join("\n"));
    assert!(["climb", "dash", "wall"].iter().all(|mode| counts.contains_key(mode)), "the play is too tame: {counts:?}");
}

/// The faces of a sample OBJ file, as fans.
fn soak_sample(name: &str, scale: f32) {
    let Ok(text) =
        std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/samples/levels").join(name))
    else {
        return eprintln!("../shared/samples is absent, so the soak on {name} is skipped");
    };
    let records =
        |tag: &'static str| text.lines().filter_map(move |line| line.strip_prefix(tag)).map(str::split_whitespace);
    let points: Vec<_> = records("v ")
        .map(|mut words| Vec3::from([0; 3].map(|_| words.next().unwrap().parse::<f32>().unwrap())) * scale)
        .collect();
    let mut triangles = Vec::new();
    for words in records("f ") {
        let face: Vec<_> =
            words.map(|word| points[word.split('/').next().unwrap().parse::<usize>().unwrap() - 1]).collect();
        triangles.extend(face[1..].windows(2).map(|pair| [face[0], pair[0], pair[1]]));
    }
    triangles.retain(|[a, b, c]| (b - a).cross(c - a).length() > 1e-8);
    soak(&triangles);
}

#[test]
fn on_a_yard_of_tilted_boxes() {
    let (mut random, mut triangles) = (Random::new(7), Vec::new());
    let mut add = |centre: Vec3, half: Vec3, rotation: Quat| {
        let (points, faces) = parry3d::shape::Cuboid::new(half).to_trimesh();
        triangles.extend(faces.iter().map(|face| face.map(|index| centre + rotation * points[index as usize])));
    };
    add(Vec3::NEG_Y, Vec3::new(30.0, 1.0, 30.0), Quat::IDENTITY);
    for _ in 0..90 {
        let tilt = Quat::from_scaled_axis(random.vector([1.0, 0.0, 1.0]) * random.pick(&[0.0, 0.0, 0.15, 0.6]));
        let half = Vec3::new(random.between(0.1, 2.0), random.between(0.2, 2.5), random.between(0.5, 2.0));
        add(
            random.vector([20.0, 0.0, 20.0]) + Vec3::Y * random.pick(&[0.0, 1.0, 1.0, 3.0]),
            half,
            tilt * Quat::from_rotation_y(random.between(0.0, 3.0)),
        );
    }
    soak(&triangles);
}

#[test]
fn on_the_dungeon() {
    soak_sample("recast-dungeon.obj", 1.0);
}

#[test]
fn on_the_navigation_test_level() {
    soak_sample("recast-nav_test.obj", 1.0);
}

#[test]
fn on_the_deathmatch_map() {
    soak_sample("sauerbraten-zdm2.obj", 0.05);
}
