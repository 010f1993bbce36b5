//! Ground that curves under the body, and ground that moves.

use super::figure::{SPEED, biped, walking};
use super::gaits::assert_sound;
use super::terrain::{self, Solid, Terrain, floor};
use super::walk::{Measures, Tilt, Walk};
use std::f32::consts::{FRAC_PI_2, TAU};
use surefoot::footing::{Rig, Stages};
use surefoot::glam::{DVec3, Vec3};
use surefoot::{Field, FieldShape, Locomotion};

const SPEEDS: [f32; 3] = [0.8, 1.4, 4.0];

fn assert_strides(measures: &Measures, speed: f32, case: &str) {
    let case = format!("{case} at {speed} m/s");
    assert_sound(measures, &case);
    assert!(measures.planted >= if speed < 2.0 { 0.5 } else { 0.2 }, "{case}: planted for {}", measures.planted);
}

/// Both feet stay down, and still on their ground, for two seconds.
fn assert_stands(walk: &mut Walk, case: &str) {
    walk.go(Vec3::ZERO, 1.5);
    let end = walk.time + 2.0;
    let both_down = &mut |walk: &Walk| assert!(walk.legs().iter().all(|leg| leg.planted), "{case}: a foot lifted");
    assert_sound(&walk.measure(both_down, |walk| (walk.time < end).then_some(Vec3::ZERO)), case);
}

/// Goes round the line along z through `centre`, from under it or from over it, setting off along +x.
fn go_round(walk: &mut Walk, centre: Vec3, speed: f32, angle: f32) -> Measures {
    let along = |at: Vec3| Vec3::Z.cross(at - centre).normalize() * speed * centre.y.signum();
    let (mut turned, mut last) = (0.0, walk.position());
    let limit = walk.time + 2.0 * angle * centre.length() / speed;
    walk.measure(&mut |_| {}, |walk| {
        let at = walk.position();
        assert!(walk.time < limit, "stuck at {at}");
        turned += (at - centre).angle_between(std::mem::replace(&mut last, at) - centre);
        (turned < angle).then(|| along(at))
    })
}

#[test]
fn feet_walk_and_run_all_round_the_inside_of_a_loop() {
    for radius in [1.5, 3.5] {
        let hoop = terrain::hoop(radius);
        for (speed, tilt) in SPEEDS.into_iter().zip([Tilt::Upright, Tilt::Turned, Tilt::Leaning]) {
            let mut walk = Walk::new(&hoop, tilt, Rig::mannequin(), Stages::ALL);
            assert_strides(&go_round(&mut walk, Vec3::Y * radius, speed, TAU), speed, &hoop.name);
        }
    }
}

#[test]
fn feet_stand_on_the_wall_of_a_pipe_and_walk_along_it() {
    let pipe = terrain::hoop(3.5);
    for speed in SPEEDS {
        let mut walk = Walk::mannequin(&pipe);
        go_round(&mut walk, Vec3::Y * 3.5, speed, FRAC_PI_2);
        assert_stands(&mut walk, "the wall");
        assert!(walk.character().up().x < -0.99);
        assert_strides(&walk.measure_for(7.0 / speed, |_| Vec3::Z * speed), speed, "along the wall");
    }
}

#[test]
fn a_skaters_soles_follow_the_curve_of_a_pipe() {
    let pipe = terrain::hoop(3.5);
    let mut walk = Walk::mannequin(&pipe);
    walk.configure(|settings| settings.locomotion = Locomotion::Skate);
    walk.go(Vec3::ZERO, 0.5);
    walk.character().add_velocity(Vec3::X * 7.0).unwrap();
    walk.go(Vec3::ZERO, 0.2);
    let mut highest = 0.0_f32;
    for _ in 0..300 {
        walk.step(Vec3::ZERO);
        highest = highest.max(walk.position().y);
        for leg in walk.legs() {
            let gap = pipe.nearest(leg.heel, 0.0).0.min(pipe.nearest(leg.toe, 0.0).0);
            assert!((-0.01..0.02).contains(&gap), "a gap of {gap} at {}", walk.position());
        }
    }
    // 7² / 2g is 2.5 m.
    assert!(highest > 2.0);
}

#[test]
fn feet_go_all_round_a_planet_and_round_an_aligning_ball() {
    for (radius, align) in [(1.5, false), (4.0, false), (1.5, true), (4.0, true)] {
        let centre = Vec3::NEG_Y * radius;
        let ball = Terrain::new("ball", 0.0, vec![Solid { align, ..Solid::round(centre, 0.0, radius) }]);
        for speed in SPEEDS {
            let mut walk = Walk::mannequin(&ball);
            if !align {
                let mut field = Field::new(FieldShape::Planet { radius: 20.0 });
                field.position = DVec3::from(centre);
                walk.world.add_field(field).unwrap();
            }
            let case = format!("a ball of {radius} m that aligns: {align}");
            assert_strides(&go_round(&mut walk, centre, speed, 1.4 * TAU), speed, &case);
            assert_stands(&mut walk, &case);
        }
    }
}

fn moving_grounds() -> [Terrain; 5] {
    let deck = Solid::block([-38.0, -1.0, -40.0], [42.0, 0.0, 40.0]);
    [
        ("a platform", Solid { sway: Vec3::new(1.0, 0.5, 0.7), ..deck }),
        ("a conveyor", Solid { conveyor: Vec3::X * 2.0, ..deck }),
        ("a conveyor against the way", Solid { conveyor: Vec3::new(-1.4, 0.0, 0.5), ..deck }),
        ("a turntable", Solid { spin: 0.5, ..deck }),
        ("a fast turntable", Solid { spin: -1.5, ..deck }),
    ]
    .map(|(name, solid)| Terrain::new(name, 0.0, vec![solid]))
}

#[test]
fn feet_ride_platforms_conveyors_and_turntables() {
    for ground in moving_grounds() {
        for speed in SPEEDS {
            let mut walk = Walk::mannequin(&ground);
            assert_stands(&mut walk, &ground.name);
            assert_strides(&walk.measure_for(4.0, |_| Vec3::X * speed), speed, &ground.name);
        }
    }
}

#[test]
fn another_engines_feet_ride_them_too() {
    for ground in moving_grounds() {
        let mut walk = Walk::new(&ground, Tilt::Upright, Rig::new(biped()).unwrap(), Stages::ALL);
        walk.engine = Some(walking);
        walk.go(Vec3::X * SPEED, 1.0);
        assert_strides(&walk.measure_for(4.0, |_| Vec3::X * SPEED), SPEED, &ground.name);
    }
}

#[test]
fn each_foot_keeps_to_its_own_ground_on_the_way_onto_a_conveyor_and_off_it() {
    for conveyor in [Vec3::X * 2.0, Vec3::X * -0.4, Vec3::Z * 0.5] {
        let solids = vec![floor(-4.0, 2.0, 0.0), Solid { conveyor, ..floor(2.0, 5.0, 0.0) }, floor(5.0, 30.0, 0.0)];
        let belt = Terrain::new(format!("a conveyor of {conveyor}"), 0.0, solids);
        for speed in SPEEDS {
            let mut walk = Walk::mannequin(&belt);
            assert_strides(&walk.measure_for(12.0 / speed, |_| Vec3::X * speed), speed, &belt.name);
            assert!(walk.position().x > 6.0);
        }
    }
}
