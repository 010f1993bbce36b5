//! Rules 6 to 8: nothing overlaps outside a crush, nothing moves without a cause, and nothing cycles.

use surefoot::glam::{DVec3, Vec3};
use surefoot::{Character, Collider, ColliderId, EventKind, FieldShape, Input, Locomotion, Settings, Shape, World};

use super::judge::Capsule;
use super::play::{PLAIN, Play, Setting};
use super::random::Random;
use super::scene::Scene;
use super::{check_scenes, require};

const MAX_OVERLAP: f64 = 0.005;

/// Whether a character is between two things that nearly face each other. Its own move may just have left one of them.
fn is_wedged(play: &Play, character: &Character) -> bool {
    let capsule = Capsule::of(character);
    let poses = play.colliders.iter().map(|&id| play.world.collider_pose(id, 1.0).unwrap());
    let near = play.scene.pieces.iter().zip(poses).filter(|(piece, pose)| capsule.gap_to_piece(piece, *pose) < 0.03);
    let touched = character.contacts().map(|contact| contact.normal.as_dvec3());
    let normals: Vec<_> = near.map(|(piece, pose)| capsule.normal_of(piece, pose)).chain(touched).collect();
    normals.iter().any(|a| normals.iter().any(|b| a.dot(*b) < -0.7))
}

fn has_facing_contacts(character: &Character) -> bool {
    character.contacts().any(|a| character.contacts().any(|b| a.normal.dot(b.normal) < -0.7))
}

/// Plays a scene for 6 s, and checks every character after every step.
fn watch(scene: &Scene, setting: Setting) -> Result<(), String> {
    let mut play = Play::new(scene, setting);
    let (count, vehicle) = (play.ids.len(), setting.vehicle.unwrap_or_default());
    let mut crushed = vec![false; count];
    for step in 0..play.steps(6.0) {
        let before: Vec<_> =
            play.world.characters().map(|it| (Capsule::of(it), it.velocity() - vehicle, it.up())).collect();
        let (was_crushed, was_wedged) =
            (crushed.clone(), play.world.characters().map(has_facing_contacts).collect::<Vec<_>>());
        for event in play.step().into_iter().filter(|event| event.kind == EventKind::Crushed) {
            crushed[event.character.index()] = true;
        }
        let capsules: Vec<_> = play.world.characters().map(Capsule::of).collect();
        let reported = crushed.clone();
        for (index, capsule) in capsules.iter().enumerate() {
            let at = |fault: String| format!("step {step}, character {index}: {fault}");
            let (mut least, mut fastest) = (f64::MAX, 0f32);
            for (number, (piece, &id)) in scene.pieces.iter().zip(&play.colliders).enumerate() {
                let gap = capsule.gap_to_piece(piece, play.world.collider_pose(id, 1.0).unwrap());
                // Only what can move gives way in a crush.
                let may_pinch = reported[index] && (piece.moves() || setting.vehicle.is_some());
                require(gap > -MAX_OVERLAP || may_pinch, || at(format!("{} m inside piece {number}", -gap)))?;
                (least, fastest) = (least.min(gap), if gap < 2.0 { fastest.max(piece.top_speed()) } else { fastest });
            }
            for other in (0..count).filter(|&other| other != index) {
                let gap = capsule.gap_to(&capsules[other]);
                let excused = reported[index] || reported[other];
                require(gap > -MAX_OVERLAP || excused, || at(format!("{} m inside character {other}", -gap)))?;
                least = least.min(gap);
            }
            crushed[index] &= least < 0.006;

            let (character, (was, velocity, up)) = (play.character(index), before[index]);
            let moved = capsule.centre() - was.centre() - (vehicle * scene.dt).as_dvec3();
            let speed = velocity.length().max((character.velocity() - vehicle).length()) + 7.0;
            // A wedge multiplies a push. A turn swings the capsule, crouching lowers its centre, and the end of a
            // crush lets it out.
            let turned = 2.0 * up.distance(character.up())
                + 0.6 * (was.ends[0].distance(was.ends[1]) - capsule.ends[0].distance(capsule.ends[1])).abs() as f32;
            let wedged = || was_wedged[index] || is_wedged(&play, character);
            let allowed = (speed + 4.0 * fastest) * scene.dt
                + turned
                + if was_crushed[index] || reported[index] || (fastest > 0.0 && wedged()) { 0.35 } else { 0.0 };
            let down = character.gravity().down().as_dvec3();
            let (across, along) = (moved.reject_from(down).length() as f32, moved.dot(down).abs() as f32);
            require(across < allowed + 0.02 && along < allowed + 0.36, || {
                at(format!("moved {moved}, where {allowed} m is explained"))
            })?;
        }
    }
    Ok(())
}

#[test]
fn nothing_overlaps_outside_a_crush_or_moves_without_a_cause() {
    check_scenes(40, 0, |seed| {
        let vehicle = (seed % 4 == 0).then(|| Random::new(seed + 1).vector([15.0; 3]));
        watch(&Scene::new(seed), Setting { vehicle, ..PLAIN })
    });
}

#[test]
fn characters_are_solid_to_each_other_when_a_wall_sweeps_a_crowd() {
    check_scenes(10, 0, |seed| watch(&swept_crowd(seed), PLAIN));
}

pub fn swept_crowd(seed: u64) -> Scene {
    let (mut scene, random) = (Scene::new(seed), &mut Random::new(seed + 1));
    let mut wall = scene.pieces[2];
    (wall.position.x, wall.sway, wall.rate) = (7.0, Vec3::X * random.between(-13.0, -8.0), random.between(0.5, 1.0));
    scene.pieces.truncate(12);
    scene.pieces.push(wall);
    let grid = |n: usize| DVec3::new((n % 4) as f64 - 1.0, 4.0, (n / 4) as f64 * 0.8 - 2.0);
    scene.characters = (0..20).map(|n| (grid(n), scene.characters[n % 6].1)).collect();
    scene
}

/// Two jaws close on a rider of a platform that moves any way, in a yard with a wall.
#[test]
fn a_crush_is_local() {
    check_scenes(20, 0, |seed| {
        let (mut scene, random) = (Scene::new(seed), &mut Random::new(seed + 1));
        scene.fields.clear();
        scene.pieces.truncate(6);
        let (reach, overhead) = (random.between(0.05, 0.25), random.chance(0.5));
        for side in if overhead { vec![Vec3::Y] } else { vec![Vec3::X, Vec3::NEG_X] } {
            let mut jaw = scene.pieces[0];
            jaw.half = Vec3::new(9.0, 9.0, 9.0) * (1.0 - side.abs()) + side.abs() * 0.2;
            let closed = if overhead { 1.8 } else { 0.3 } + 0.2 - reach;
            (jaw.position, jaw.sway, jaw.rate) = (side * (closed + 0.6), -side * 0.6, 0.6);
            scene.pieces.push(jaw);
        }
        scene.characters = vec![(DVec3::Y * 0.01, Settings::default())];
        let mut play = Play::new(&scene, Setting { vehicle: Some(random.vector([10.0; 3])), ..PLAIN });
        play.world.character_mut(play.ids[0]).unwrap().set_input(Input::velocity([0.0, 0.0, 3.0])).unwrap();
        let mut crushes = 0;
        for _ in 0..play.steps(5.0) {
            crushes += play.coast().iter().filter(|event| event.kind == EventKind::Crushed).count();
            let place = play.places()[0];
            require(place.y.abs() < 0.011 && place.z < 6.705 && place.x.abs() < 0.3, || format!("it is at {place}"))?;
        }
        require(crushes == 1 && play.places()[0].z > 6.69, || {
            format!("{crushes} crushes, ending at {}", play.places()[0])
        })
    });
}

/// Runs on for `settle` seconds, and then finds any character that goes back and forth, or turns so, on one spot.
fn find_cycle(world: &mut World, aligning: &[ColliderId], dt: f32, settle: f32) -> Result<(), String> {
    (0..(settle / dt) as usize).for_each(|_| world.step(dt).unwrap());
    let sample = |world: &World| world.characters().map(|it| Capsule::of(it).ends).collect::<Vec<_>>();
    let mut samples = vec![sample(world)];
    for _ in 0..(3.0 / dt) as usize {
        world.step(dt).unwrap();
        samples.push(sample(world));
    }
    for (index, end) in (0..samples[0].len()).flat_map(|index| [(index, 0), (index, 1)]) {
        let path: Vec<_> = samples.iter().map(|sample| sample[index][end]).collect();
        let walker = world.characters().nth(index).unwrap();
        let on_aligning_ground = walker.ground_collider().is_some_and(|id| aligning.contains(&id));
        let length = |path: &[DVec3]| path.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f64>();
        let turns_back = |steps: &[DVec3]| (steps[1] - steps[0]).dot(steps[3] - steps[2]) <= 0.0;
        // In each of three seconds it moves, and gets almost nowhere. A smooth lap of an aligning plank is no cycle.
        let wasted = |path: &[DVec3]| {
            length(path) > 0.02
                && length(path) > 5.0 * path[0].distance(path[path.len() - 1])
                && (path.windows(4).any(turns_back) || !on_aligning_ground)
        };
        let cycles = path.chunks_exact(path.len() / 3).all(wasted);
        require(!cycles, || format!("character {index} goes {} m about {}", length(&path), path[0]))?;
    }
    Ok(())
}

fn find_cycle_in(play: &mut Play) -> Result<(), String> {
    let pieces = play.scene.pieces.iter().zip(&play.colliders);
    let aligning: Vec<_> = pieces.filter(|(piece, _)| piece.align).map(|(_, &id)| id).collect();
    find_cycle(&mut play.world, &aligning, play.scene.dt, 3.0)
}

#[test]
fn steady_input_in_a_crowd_comes_to_rest_or_moves_smoothly() {
    check_scenes(30, 0, |seed| {
        let mut play = steady_crowd(seed);
        find_cycle_in(&mut play)
    });
}

/// A scene whose platforms stand still, after two seconds of play.
pub fn steady_crowd(seed: u64) -> Play {
    let mut scene = Scene::new(seed).frozen();
    // A skater rightly swings in a hollow, and a walker under a planet's pull rightly circles it.
    scene.characters.iter_mut().for_each(|(_, settings)| settings.locomotion = Locomotion::Walk);
    scene.fields.retain(|field| matches!(field.shape, FieldShape::Zone { .. }));
    let mut play = Play::new(&scene, PLAIN);
    (0..play.steps(2.0)).for_each(|_| _ = play.step());
    play
}

/// In these a walker once went up a steep edge or an ordinary step from an aligning surface, fell back, and began again.
#[test]
fn nobody_climbs_what_will_not_bear_it_over_and_over() {
    for (mut world, dt) in [2114, 2121, 9176, 10901, 18464].map(rubble) {
        find_cycle(&mut world, &[], dt, 2.0).unwrap();
    }
    let mut play = steady_crowd(169);
    find_cycle_in(&mut play).unwrap();
}

#[test]
fn one_who_walks_into_a_corner_on_a_conveyor_comes_to_rest() {
    for mut play in [265, 312, 475, 1161, 1304].map(steady_crowd) {
        find_cycle_in(&mut play).unwrap();
    }
}

#[test]
fn one_who_is_hemmed_in_on_three_sides_has_no_velocity() {
    for (seed, index) in [(305, 5), (1366, 4), (1528, 1)] {
        let mut play = steady_crowd(seed);
        (0..play.steps(4.0)).for_each(|_| _ = play.coast());
        let before = play.character(index).position();
        play.coast();
        let real = (play.character(index).position() - before).as_vec3() / play.scene.dt;
        assert!(play.character(index).velocity().distance(real) < 0.3, "scene {seed}");
    }
}

#[test]
fn steady_input_in_rubble_comes_to_rest_or_moves_smoothly() {
    check_scenes(30, 0, |seed| {
        let (mut world, dt) = rubble(seed);
        find_cycle(&mut world, &[], dt, 2.0)
    });
}

/// Eight runners in a heap of tetrahedra, and the length of a step.
pub fn rubble(seed: u64) -> (World, f32) {
    let (random, mut world) = (&mut Random::new(seed), World::default());
    world.add_collider(Collider::new(Shape::cuboid([99.0, 1.0, 99.0]).unwrap()).at([0.0, -1.0, 0.0])).unwrap();
    for _ in 0..30 {
        let at = random.vector([4.0, 0.8, 4.0]);
        let corners = [0; 4].map(|_| (at + random.vector([1.5, 1.0, 1.5])).into());
        world.add_collider(Collider::new(Shape::convex(&corners).unwrap())).unwrap();
    }
    for _ in 0..8 {
        let mut settings = Settings::default();
        settings.collide_with_characters = false;
        if random.chance(0.5) {
            (settings.acceleration, settings.air_acceleration) = (f32::INFINITY, f32::INFINITY);
        }
        let id = world.add_character([0.0, 2.0, 0.0], settings).unwrap();
        world.character_mut(id).unwrap().set_input(Input::velocity(random.vector([7.0, 0.0, 7.0]))).unwrap();
    }
    (world, 1.0 / random.pick(&[30.0, 60.0, 60.0, 144.0]))
}
