use surefoot::MovementMode::{Air, Climb, Swim, Walk};
use surefoot::glam::{Quat, Vec3};
use surefoot::{Collider, EventKind, Settings, Shape};

use super::course::*;
use super::stage::{SKIN, block, near, with};

/// The surface is at y = 0.
const FLOATING: f64 = -0.76 * 1.8 + SKIN;

fn water(min: [f32; 3], max: [f32; 3]) -> Collider {
    with(block(min, max), |c| c.water = true)
}

/// A pool 6 m deep that ends at x = 4, with a deck 20 cm over the water.
fn pool() -> Vec<Collider> {
    let bed = block([-20.0, -7.0, -9.0], [20.0, -6.0, 9.0]);
    vec![water([-20.0, -6.0, -9.0], [4.0, 0.0, 9.0]), bed, block([4.0, -6.0, -9.0], [20.0, 0.2, 9.0])]
}

const AFLOAT: [f64; 3] = [0.0, FLOATING, 0.0];

#[test]
fn one_who_walks_into_a_pool_floats_with_its_head_out_and_swims_at_the_swimming_speed() {
    play(&pool(), [5.0, 0.2, 0.0], Settings::default(), |course| {
        course.go([-4.0, 0.0, 0.0]).until(Swim).run(2.5);
        near(course.run(1.0).x, -2.5, 0.01);
        near(course.at().y, FLOATING, 0.01);
        assert_eq!(course.modes(), "walk air swim");
        assert!(!course.events.iter().any(|event| matches!(event, EventKind::EnteredSensor { .. })));
    });
}

#[test]
fn rise_dives_and_an_idle_diver_floats_up_and_cannot_rise_out_of_the_water() {
    play(&pool(), AFLOAT, Settings::default(), |course| {
        course.press(|input| input.rise = -1.0).run(1.0);
        near(course.run(0.5).y, -1.25, 0.02);
        course.press(|input| input.rise = 0.0).run(6.0);
        near(course.at().y, FLOATING, 0.01);
        course.press(|input| input.rise = 1.0).run(3.0);
        assert!(course.at().y < -1.0 && course.modes() == "swim");
    });
}

#[test]
fn water_brakes_a_long_fall() {
    for rate in [30.0, 240.0] {
        let mut course = Course::new(Setup::Rate(rate), &pool(), AFLOAT, Settings::default());
        course.teleport([0.0, 15.0, 0.0], [0.0; 3]).unwrap();
        course.until(Swim).run(0.7);
        assert!(course.at().y > -5.0 && course.velocity().y > -0.5, "{} {}", course.at(), course.velocity());
    }
}

#[test]
fn a_swimmer_drifts_with_the_current() {
    let river = with(pool(), |pieces| pieces[0].conveyor = Vec3::new(-1.5, 0.0, 0.0));
    play(&river, AFLOAT, Settings::default(), |course| {
        course.run(1.0);
        near(course.run(2.0).x, -3.0, 0.03);
    });
}

#[test]
fn a_beach_and_stairs_are_waded_both_ways_with_one_change_of_mode() {
    let beach = vec![with(block([-12.0, -2.0, -9.0], [12.0, -1.0, 9.0]), |c| c.rotation = Quat::from_rotation_z(0.25))];
    let stairs =
        (0..22).map(|n| block([n as f32 * 0.3 - 2.0, -6.0, -9.0], [20.0, n as f32 * 0.17 - 3.0, 9.0])).collect();
    for mut shore in [beach, stairs] {
        shore.push(water([-20.0, -6.0, -9.0], [20.0, 0.0, 9.0]));
        play(&shore, [-5.0, FLOATING, 0.0], Settings::default(), |course| {
            if matches!(course.setup, Setup::Mover(_)) && shore.len() > 2 {
                // The other movers have no step up.
                return;
            }
            course.go([2.0, 0.0, 0.0]).run(6.0);
            assert!(course.at().y > 0.0, "{}", course.at());
            course.go([-2.0, 0.0, 0.0]).run(6.0);
            assert_eq!(course.modes(), "swim walk swim");
        });
    }
}

#[test]
fn a_swimmer_mantles_out_or_climbs_a_ladder_and_else_stays_in() {
    let ladder = with(block([3.95, -6.0, -0.5], [4.0, 0.2, 0.5]), |c| c.climbable = true);
    let cases = [(1.7, None, "swim mantle walk"), (0.0, Some(ladder), "swim climb mantle walk"), (0.0, None, "swim")];
    for (height, ladder, modes) in cases {
        let pieces = with(pool(), |pieces| pieces.extend(ladder));
        play(&pieces, AFLOAT, with(Settings::default(), |s| s.mantle_height = height), |course| {
            course.go([2.0, 0.0, 0.0]).run(4.0);
            assert_eq!(course.modes(), modes);
        });
    }
}

#[test]
fn a_ladder_leads_down_into_the_water() {
    let ladder = with(block([3.95, -6.0, -0.5], [4.0, 0.2, 0.5]), |c| c.climbable = true);
    play(&with(pool(), |pieces| pieces.push(ladder)), [5.0, 0.2, 0.0], Settings::default(), |course| {
        course.go([-2.0, 0.0, 0.0]).until(Climb).until(Swim).run(1.0);
        assert_eq!(course.modes(), "walk climb swim");
    });
}

#[test]
fn a_swimmer_jumps_from_the_surface() {
    play(&pool(), AFLOAT, Settings::default(), |course| {
        near(course.jump().run(0.5).y, 1.27, 0.03);
        assert_eq!(course.mode(), Air);
        course.until(Swim);
    });
}

#[test]
fn water_that_is_drained_leaves_a_walker_and_one_that_rises_lifts_it() {
    let mut course = Course::new(Setup::Plain, &pool(), AFLOAT, Settings::default());
    let (id, options) = (course.pieces[0].0, course.world.collider_options(course.pieces[0].0).unwrap());
    course.world.configure_collider(id, with(options, |options| options.layers = 0)).unwrap();
    course.until(Air).until(Walk).run(0.5);
    course.world.configure_collider(id, options).unwrap();
    course.until(Swim).run(8.0);
    near(course.at().y, FLOATING, 0.01);
}

#[test]
fn a_ball_of_water_and_one_in_layers_have_a_surface_too() {
    let ball = with(Collider::new(Shape::sphere(30.0).unwrap()).at([0.0, -30.0, 0.0]), |c| c.water = true);
    let layers = vec![water([-9.0, -9.0, -9.0], [9.0, -0.5, 9.0]), water([-9.0, -0.5, -9.0], [9.0, 0.0, 9.0])];
    for pieces in [vec![ball], layers] {
        play(&pieces, [0.0, -3.0, 0.0], Settings::default(), |course| {
            course.run(5.0);
            near(course.at().y, FLOATING, 0.01);
        });
    }
}
