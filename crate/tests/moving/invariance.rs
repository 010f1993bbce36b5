//! Rules 1 to 5: what must change nothing.

use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{Collider, Field, FieldShape, Pose, Settings, Shape};

use super::play::{PLAIN, Play, Setting, farthest_apart};
use super::random::Random;
use super::scene::Scene;
use super::{check_scenes, require};

/// A crowd among obstacles magnifies rounding, and a rare scene turns on it: one in which a character only just
/// reaches a ledge, say. In scenes of a hundred.
const DECIDED_BY_ROUNDING: u64 = 1;
/// A frame's time is given in f32, which moves a fast collider by some hundredths of a millimetre besides.
const DECIDED_BY_TIMING: u64 = 3;
const DECIDED_BY_SKIN: u64 = 6;

#[test]
fn steady_motion_changes_nothing() {
    check_scenes(30, DECIDED_BY_ROUNDING, |seed| {
        let mut scene = Scene::new(seed);
        scene.fields.retain(|field| matches!(field.shape, FieldShape::Zone { .. }));
        let random = &mut Random::new(seed + 1);
        let velocity = random.vector([1.0; 3]).normalize() * random.pick(&[2.0, 10.0, 30.0, 30.0]);
        let [mut parked, mut moving] =
            [Vec3::ZERO, velocity].map(|vehicle| Play::new(&scene, Setting { vehicle: Some(vehicle), ..PLAIN }));
        (0..parked.steps(3.0)).try_for_each(|step| {
            [&mut parked, &mut moving].into_iter().for_each(|play| _ = play.step());
            let apart = farthest_apart(&parked.places(), &moving.places());
            require(apart < 0.01, || format!("{apart} m apart in step {step} at {velocity}"))
        })
    });
}

#[test]
fn the_screen_s_rate_changes_nothing() {
    check_scenes(30, DECIDED_BY_TIMING, |seed| {
        // A pose a frame says nothing of the path between two frames, so the paths here are straight.
        let (mut scene, random) = (Scene::new(seed), &mut Random::new(seed + 1));
        scene.fields.retain(|field| matches!(field.shape, FieldShape::Zone { .. }));
        scene.dt = 1.0 / 60.0;
        scene
            .pieces
            .iter_mut()
            .for_each(|piece| (piece.sway, piece.rate, piece.spin) = (piece.sway * 5e3, 1e-4, Vec3::ZERO));
        let setting = Setting { vehicle: Some(random.vector([15.0; 3])), ..PLAIN };
        let (rate, jitter) =
            (random.pick(&[30.0, 45.0, 61.0, 75.0, 90.0, 144.0, 165.0, 240.0]), random.pick(&[0.0, 0.6]));
        let [mut stepped, mut framed] = [0; 2].map(|_| Play::new(&scene, setting));
        while framed.time < 3.0 {
            let elapsed = (1.0 + random.between(-jitter, jitter)) / rate;
            framed.move_colliders(framed.time + f64::from(elapsed));
            let alpha = framed.world.advance(elapsed, |world, _| stepped.step_beside(world)).unwrap();
            let feet = |play: &Play| play.world.characters().map(|character| character.position()).collect::<Vec<_>>();
            let apart = farthest_apart(&feet(&stepped), &feet(&framed));
            require(apart < 0.01, || format!("{apart} m apart after {} s at {rate} Hz", framed.time))?;
            // What is drawn is one step behind the frame's time, as the riders are.
            let drawn = framed.world.collider_pose(framed.colliders[0], alpha).unwrap().position;
            let due = scene.pieces[0].position.as_dvec3()
                + setting.vehicle.unwrap().as_dvec3() * (framed.time - 1.0 / 60.0).max(0.0);
            require(drawn.distance(due) < 1e-3, || format!("the floor is drawn {} m off", drawn.distance(due)))?;
        }
        Ok(())
    });
}

#[test]
fn what_is_far_away_changes_nothing() {
    check_scenes(20, 0, |seed| {
        let mut scene = if seed % 2 == 0 { Scene::new(seed) } else { Scene::new(seed).frozen() };
        scene.pieces.iter_mut().for_each(|piece| piece.align &= seed % 3 == 0);
        let [mut quiet, mut busy] = [0; 2].map(|_| Play::new(&scene, PLAIN));
        let (random, mut far) = (&mut Random::new(seed + 1), Vec::new());
        let mut giant = Settings::default();
        (giant.radius, giant.height) = (4.0, 20.0);
        busy.world.add_character([-300.0, 0.0, 0.0], giant).unwrap();
        (0..quiet.steps(3.0)).try_for_each(|step| {
            let pose = Pose::new(random.vector([50.0; 3]).as_dvec3() + DVec3::X * 500.0, Quat::IDENTITY);
            let mut collider = Collider::new(Shape::cuboid([1.0; 3]).unwrap()).at(pose.position);
            (collider.kinematic, collider.align, collider.sensor) =
                (random.chance(0.5), random.chance(0.3), random.chance(0.2));
            far.push((busy.world.add_collider(collider.clone()).unwrap(), collider.kinematic));
            match random.pick(&far) {
                (id, true) => busy.world.move_collider(id, pose).unwrap(),
                (id, false) => busy.world.teleport_collider(id, pose).unwrap(),
            }
            if far.len() > 5 {
                busy.world.remove_collider(far.remove(0).0).unwrap();
                let mut field = Field::new(FieldShape::Planet { radius: 9.0 });
                field.position = pose.position;
                busy.world.add_field(field).unwrap();
            }
            let events = quiet.step();
            require(busy.step() == events && busy.places() == quiet.places(), || format!("they part in step {step}"))
        })
    });
}

/// What is underfoot, or a field, is taken away. In one world another takes its slot, far off and moving fast. In
/// the other the collider itself is teleported there and goes on moving.
#[test]
fn a_thing_is_known_by_its_id_and_a_teleport_is_no_velocity() {
    check_scenes(30, 0, take_away_the_floor);
}

#[test]
fn a_teleport_is_no_velocity_for_one_whom_the_collider_was_pushing_through_the_air() {
    take_away_the_floor(306).unwrap();
}

fn take_away_the_floor(seed: u64) -> Result<(), String> {
    let mut play = Play::new(&Scene::new(seed), Setting { vehicle: Some(Vec3::X * 3.0), ..PLAIN });
    let zone = |direction| Field::new(FieldShape::Zone { half_extents: Vec3::splat(99.0), direction });
    let mut zone = [Vec3::new(0.2, -1.0, 0.0), Vec3::new(0.0, -1.0, 0.4)].map(zone);
    zone.iter_mut().for_each(|zone| zone.priority = 1);
    let field = play.world.add_field(zone[0]).unwrap();
    (0..play.steps(1.5)).for_each(|_| _ = play.step());
    let Some(floor) = play.world.characters().find_map(|character| character.ground_collider()) else {
        return Ok(());
    };
    let index = play.colliders.iter().position(|&id| id == floor).unwrap();
    play.scene.pieces.remove(index);
    play.colliders.remove(index);

    let far = |x: f64| Pose::new([x, 0.0, 200.0], Quat::from_rotation_y(x as f32));
    let mut plays = [0; 3].map(|_| play.clone());
    let [plain, reused, teleported] = &mut plays;
    plain.world.remove_collider(floor).unwrap();
    plain.world.add_field(zone[1]).unwrap();
    plain.world.remove_field(field).unwrap();
    reused.world.remove_collider(floor).unwrap();
    let mut other = Collider::new(Shape::cuboid([2.0; 3]).unwrap()).at(far(0.0).position);
    other.kinematic = true;
    let other = reused.world.add_collider(other).unwrap();
    teleported.world.teleport_collider(floor, far(0.0)).unwrap();
    for (play, id) in [(reused, other), (teleported, floor)] {
        play.world.move_collider(id, far(0.5)).unwrap();
        play.world.remove_field(field).unwrap();
        play.world.add_field(zone[1]).unwrap();
    }
    (0..play.steps(0.5)).try_for_each(|step| {
        plays.iter_mut().for_each(|play| _ = play.step());
        require(plays.iter().all(|play| play.places() == plays[0].places()), || format!("they part in step {step}"))
    })
}

/// The skin does not grow with a giant, and a crowd among obstacles magnifies its few millimetres: one lands a step
/// sooner, and another then runs into it. So this asks that most of a scene's characters keep their paths.
#[test]
fn size_changes_nothing() {
    check_scenes(30, DECIDED_BY_SKIN, |seed| {
        let (scene, scale) = (Scene::new(seed), Random::new(seed + 1).pick(&[0.25, 4.0, 16.0]));
        let reference = if scale < 1.0 { 0.5 } else { 2.0 };
        let [mut plain, mut scaled] = [reference, scale].map(|scale| Play::new(&scene, Setting { scale, ..PLAIN }));
        for _ in 0..plain.steps(2.0) {
            [&mut plain, &mut scaled].into_iter().for_each(|play| _ = play.step());
        }
        let parted = plain.places().into_iter().zip(scaled.places()).filter(|(a, b)| a.distance(*b) > 0.1).count();
        require(parted <= 2, || format!("{parted} characters part at a scale of {scale}"))
    });
}

#[test]
fn a_character_s_own_position_and_velocity_change_nothing_and_nor_does_a_snapshot() {
    check_scenes(10, 0, |seed| {
        let [mut plain, mut reset] = [0; 2].map(|_| Play::new(&Scene::new(seed), PLAIN));
        (0..plain.steps(3.0)).try_for_each(|step| {
            for &id in &reset.ids {
                let character = reset.world.character_mut(id).unwrap();
                character.teleport(character.position(), character.velocity()).unwrap();
            }
            if step % 7 == 0 {
                let snapshot = reset.world.snapshot();
                reset.world = Play::new(&reset.scene, PLAIN).world;
                reset.world.restore(&snapshot).unwrap();
            }
            require(plain.step() == reset.step() && plain.world.hash() == reset.world.hash(), || {
                format!("they part in step {step}")
            })
        })
    });
}
