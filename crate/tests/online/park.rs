//! A walled park with something for every mode, whose colliders all have keys, and random play in it.

use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{
    Character, CharacterId, Collider, Field, FieldShape, Input, Ledge, Locomotion, Mover, Pose, Settings, Shape, World,
};

use super::random::Random;
use super::stage::{DT, block, kinematic, with};

const LIFT: u64 = 0;
const CAROUSEL: u64 = 1;
const SHUTTLE: u64 = 2;

fn pieces() -> Vec<Collider> {
    let mut pieces = vec![
        kinematic(block([-1.5, -0.2, -1.5], [1.5, 0.2, 1.5])),
        kinematic(block([-2.0, -0.1, -2.0], [2.0, 0.1, 2.0])),
        kinematic(block([-1.0, -0.2, -1.0], [1.0, 0.2, 1.0])),
        with(block([-8.0, 0.0, -8.0], [-5.0, 3.0, -5.0]), |tower| tower.climbable = true),
        block([5.0, 0.0, -8.0], [8.0, 2.3, -5.0]),
        block([1.0, 0.0, -8.0], [4.0, 1.3, -6.0]),
        with(block([4.0, 0.0, 4.0], [8.0, 2.0, 8.0]), |pool| pool.water = true),
        with(block([-8.0, 0.0, -4.0], [-6.0, 0.1, 0.0]), |belt| belt.conveyor = Vec3::Z),
        with(block([-2.0, 0.0, 5.0], [2.0, 2.0, 8.0]), |trigger| trigger.sensor = true),
        with(Collider::new(Shape::sphere(1.5).unwrap()).at([-6.0, 0.0, 6.0]), |ball| ball.align = true),
        with(block([-3.0, -0.2, -7.0], [0.0, 0.2, -4.0]), |ramp| ramp.rotation = Quat::from_rotation_x(0.4)),
    ];
    // Flush tiles and walls tie with their neighbours, which is where an order would show.
    for tile in 0..16 {
        let (x, z) = ((tile % 4) as f32 * 4.0 - 8.0, (tile / 4) as f32 * 4.0 - 8.0);
        let friction = if tile == 5 { 0.2 } else { 1.0 };
        pieces.push(with(block([x, -1.0, z], [x + 4.0, 0.0, z + 4.0]), |tile| tile.friction = friction));
    }
    for along in [-8.0, 0.0] {
        for side in [-9.0, 8.0] {
            pieces.push(block([along, -1.0, side], [along + 8.0, 9.0, side + 1.0]));
            pieces.push(block([side, -1.0, along], [side + 1.0, 9.0, along + 8.0]));
        }
    }
    pieces.push(block([-9.0, 9.0, -9.0], [9.0, 10.0, 9.0]));
    pieces.into_iter().zip(0..).map(|(piece, key)| with(piece, |piece| piece.key = Some(key))).collect()
}

/// One of each thing that a world keeps count of, out of anyone's way.
fn far_things() -> Vec<Collider> {
    let far = |n: f32| block([100.0 + 9.0 * n, 0.0, 0.0], [104.0 + 9.0 * n, 2.0, 4.0]);
    vec![
        with(far(0.0), |it| it.climbable = true),
        with(far(1.0), |it| it.water = true),
        with(far(2.0), |it| it.align = true),
        with(far(3.0), |it| it.walkable = false),
        with(far(4.0), |it| it.sensor = true),
        kinematic(far(5.0)),
    ]
}

fn platform_pose(key: u64, tick: u32) -> Pose {
    let seconds = tick as f32 * DT;
    match key {
        LIFT => Pose::new([5.0, f64::from((1.0 - 1.5 * (0.9 * seconds).cos()).max(0.0)), -1.0], Quat::IDENTITY),
        CAROUSEL => Pose::new([-2.0, 0.1, 0.0], Quat::from_rotation_y(0.7 * seconds)),
        _ => Pose::new([f64::from(tick % 150) / 50.0, 0.0, 3.0], Quat::IDENTITY),
    }
}

/// Sends the platforms to where they are at a tick. The shuttle goes back to its start by a teleport.
pub fn move_platforms(world: &mut World, tick: u32) {
    for key in [LIFT, CAROUSEL, SHUTTLE] {
        let Some(id) = world.collider_with_key(key) else { continue };
        if key == SHUTTLE && tick.is_multiple_of(150) {
            world.teleport_collider(id, platform_pose(key, tick)).unwrap();
        } else {
            world.move_collider(id, platform_pose(key, tick)).unwrap();
        }
    }
}

/// The park at a tick. Order 0 is as written, and each other is shuffled, with far things among the pieces.
pub fn park(order: u64, tick: u32) -> World {
    build(order, tick, |_| true)
}

/// The same with only some of its pieces.
pub fn build(order: u64, tick: u32, wanted: impl Fn(&Collider) -> bool) -> World {
    let (mut pieces, mut random) = (pieces(), Random::new(order));
    pieces.retain(wanted);
    let mut fields = vec![with(Field::new(FieldShape::Planet { radius: 3.0 }), |field| {
        field.position = DVec3::new(-6.0, 0.0, 6.0);
    })];
    if order > 0 {
        pieces.extend(far_things());
        pieces.sort_by_cached_key(|_| random.share().to_bits());
        fields.insert(0, with(fields[0], |field| field.position.x = 300.0));
    }
    let mut world = World::default();
    for mut piece in pieces {
        if let Some(key) = piece.key.filter(|_| piece.kinematic) {
            Pose { position: piece.position, rotation: piece.rotation } = platform_pose(key, tick);
        }
        world.add_collider(piece).unwrap();
    }
    fields.into_iter().for_each(|field| _ = world.add_field(field).unwrap());
    world
}

pub fn athlete(seed: u64) -> Settings {
    let mut random = Random::new(seed);
    with(Settings::default(), |s| {
        (s.mantle_height, s.ledge_hang, s.air_jumps) = (1.0, true, 1);
        (s.wall_slide_speed, s.wall_jump_speed) = (2.0, 4.0);
        s.ledge = random.pick(&[Ledge::Fall, Ledge::Fall, Ledge::Block, Ledge::Slide, Ledge::StepOff]);
        let rigid = if cfg!(feature = "dynamics") { Mover::RigidBody } else { Mover::Sweep };
        s.mover = [Mover::Sweep, Mover::Sweep, Mover::Sweep, Mover::Separation, rigid][seed as usize % 5];
        s.locomotion = match seed % 12 {
            5 => Locomotion::Skate,
            7 => Locomotion::Fly,
            11 => Locomotion::Manual,
            _ => Locomotion::Walk,
        };
    })
}

pub fn add_athlete(world: &mut World, seed: u64) -> CharacterId {
    world.add_character((Random::new(seed).vector([3.0, 0.0, 3.0]) + Vec3::Y).as_dvec3(), athlete(seed)).unwrap()
}

/// The input for the step that leads to a tick.
pub fn input(seed: u64, tick: u32) -> Input {
    let mut held = Random::new(seed << 32 | u64::from(tick / 80));
    held.share();
    with(Input::stick(0.0, held.pick(&[0.0, 0.5, 1.0, 1.0, 1.0, 1.7]), held.between(-3.2, 3.2)), |input| {
        (input.crouch, input.rise) = (held.chance(0.1), held.pick(&[0.0, -1.0, 1.0]));
        input.jump = tick.is_multiple_of(40) && held.chance(0.5);
        input.face = held.chance(0.2).then(|| held.vector([1.0; 3]));
    })
}

/// What else the game does before that step: dashes, moves of its own, and flips.
pub fn command(character: &mut Character, seed: u64, tick: u32) {
    let mut random = Random::new(seed << 32 | u64::from(tick));
    random.share();
    if random.chance(0.003) {
        character.dash(random.vector([1.0, 0.2, 1.0]), 3.0, 0.3).unwrap();
    } else if character.settings().locomotion == Locomotion::Manual {
        character.move_by(random.vector([0.1; 3])).unwrap();
    } else if seed % 4 == 2 && tick.is_multiple_of(300) {
        character.rotate_gravity(Quat::from_rotation_z(std::f32::consts::PI)).unwrap();
    }
}

/// Makes the step that leads to a tick.
pub fn play(world: &mut World, id: CharacterId, seed: u64, tick: u32, dt: f32) {
    move_platforms(world, tick);
    let character = world.character_mut(id).unwrap();
    character.set_input(input(seed, tick)).unwrap();
    command(character, seed, tick);
    world.step(dt).unwrap();
}

pub fn bytes(world: &World, id: CharacterId) -> Vec<u8> {
    world.snapshot_character(id).unwrap()
}

pub fn run(world: &mut World, seconds: f32) {
    (0..(seconds / DT).round() as u32).for_each(|_| world.step(DT).unwrap());
}

pub fn keyed(collider: Collider, key: u64) -> Collider {
    with(collider, |collider| collider.key = Some(key))
}
