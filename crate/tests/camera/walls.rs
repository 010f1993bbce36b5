//! The camera is never inside or behind a wall.

use super::{DT, Shoot, block};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{Collider, Movement, Ray, Shape};

#[test]
fn a_wall_pushes_it_in_at_once_and_it_returns_alike_at_any_frame_rate() {
    let returned = [30, 144].map(|rate| {
        let mut shoot = Shoot::on_floor();
        let wall = shoot.world.add_collider(block([0.0, 2.0, 2.5], [5.0, 2.0, 0.5])).unwrap();
        let held = shoot.look(DT).z;
        assert!((1.78..=1.8).contains(&held), "the wall is at 2 and the camera's radius 0.2, but it is at {held}");
        shoot.world.remove_collider(wall).unwrap();
        let part_way = (0..rate / 6).map(|_| shoot.look(1.0 / rate as f32).z).fold(0.0, f32::max);
        assert!(held + 0.5 < part_way && part_way < 4.9);
        shoot.play(300);
        assert!((shoot.look(DT).z - 5.0).abs() < 1e-4);
        part_way
    });
    assert!((returned[0] - returned[1]).abs() < 1e-3);
}

#[test]
fn sensors_and_layers_outside_its_mask_do_not_block_it() {
    let mut shoot = Shoot::on_floor();
    let [mut sensor, mut hedge] = [2.0, 3.0].map(|z| block([0.0, 2.0, z], [5.0, 2.0, 0.1]));
    (sensor.sensor, hedge.layers) = (true, 2);
    shoot.world.add_collider(sensor).unwrap();
    shoot.world.add_collider(hedge).unwrap();
    let mut settings = *shoot.camera.settings();
    settings.mask = 1;
    shoot.camera.configure(settings).unwrap();
    assert!((shoot.look(DT).z - 5.0).abs() < 1e-4);
}

/// From the axis of a standing character of the default size at the origin.
fn distance_to_axis(point: Vec3) -> f32 {
    point.distance(Vec3::Y * point.y.clamp(0.3, 1.5))
}

#[test]
fn with_its_back_to_a_wall_or_looking_up_it_rises_smoothly_over_the_head() {
    for wall in [0.31, 0.5, 0.9, 20.0] {
        let mut shoot = Shoot::on_floor();
        shoot.world.add_collider(block([0.0, 5.0, wall + 0.5], [50.0, 5.0, 0.5])).unwrap();
        shoot.camera.set_angles(0.0, -1.0).unwrap();
        let mut last = shoot.look(DT);
        for _ in 0..1250 {
            shoot.camera.turn(0.0, 0.002).unwrap();
            let at = shoot.look(DT);
            assert!(distance_to_axis(at) > 0.499, "at {at}, with a wall at {wall}: the two radii add up to 0.5");
            assert!(f64::from(at.z) < wall - 0.195 && at.distance(last) < 0.1, "from {last} to {at}");
            last = at;
        }
    }
}

/// Walls of no thickness round the origin, from a floor at 0.
fn closed_room(half: DVec3) -> Collider {
    let sign = |corner: u32, axis: u32| f64::from(corner >> axis & 1) * 2.0 - 1.0;
    let corners = (0..8).map(|corner| DVec3::new(sign(corner, 0), sign(corner, 1) + 1.0, sign(corner, 2)) * half);
    let positions: Vec<_> = corners.map(|corner| corner.as_vec3().to_array()).collect();
    let faces = [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
    let indices: Vec<_> = faces.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    Collider::new(Shape::mesh(&positions, &indices).unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn it_stays_inside_a_tight_room_however_gravity_and_the_view_turn(
        half in [0.45..3.0f64, 0.93..2.0f64, 0.45..3.0f64],
        distance in prop_oneof![Just(0.0f32), 0.5..20.0f32],
        extras in prop::option::of(([-3.0..3.0f32, -3.0..3.0f32], 0.0..1.0f32, 0.0..5.0f32)),
        moves in prop::collection::vec(([-3.2..3.2f32, -3.2..3.2f32, -3.2..3.2f32], any::<bool>()), 6),
    ) {
        let half = DVec3::from(half);
        let mut shoot = Shoot::new(surefoot::World::default());
        shoot.world.add_collider(closed_room(half)).unwrap();
        let mut settings = *shoot.camera.settings();
        settings.distance = distance;
        (settings.offset, settings.follow_time, settings.swing_rate) = extras.unwrap_or_default();
        shoot.camera.configure(settings).unwrap();
        shoot.play(5);
        for ([yaw, pitch, roll], crouch) in moves {
            shoot.world.rotate_gravity(Quat::from_axis_angle(Quat::from_rotation_y(yaw) * Vec3::X, roll)).unwrap();
            shoot.input(|input| {
                (input.yaw, input.crouch, input.movement) = (yaw, crouch, Movement::Stick { right: 0.0, forward: 1.0 });
            });
            for _ in 0..40 {
                shoot.camera.turn(0.1 * yaw, 0.03 * pitch).unwrap();
                let alpha = shoot.world.advance(0.023, |_, _| {}).unwrap();
                shoot.world.update_camera(&mut shoot.camera, shoot.hero, 0.023, alpha).unwrap();
                let clearance = (half - (shoot.camera.position() - DVec3::Y * half.y).abs()).min_element();
                prop_assert!(clearance > 0.195, "only {clearance} m from a wall");
            }
        }
    }

    #[test]
    fn nothing_stands_between_it_and_the_head(
        pillars in prop::collection::vec((0.8..5.0f32, -3.2..3.2f32, 0.01..0.25f32), 12),
        pitch in -1.4..1.4f32,
        right in prop::option::of(-1.0..1.0f32),
    ) {
        let mut shoot = Shoot::on_floor();
        shoot.configure(|settings| settings.offset[0] = right.unwrap_or(0.0));
        for (away, bearing, size) in pillars {
            let centre = Quat::from_rotation_y(bearing) * Vec3::new(0.0, 2.0, away);
            shoot.world.add_collider(block(centre.as_dvec3().into(), [size, 2.0, size])).unwrap();
        }
        let head = shoot.hero().position() + DVec3::Y * 1.62;
        for step in 0..200 {
            shoot.camera.set_angles(step as f32 * 0.0314, pitch).unwrap();
            let sight = shoot.look(DT) - head.as_vec3();
            let blocked = shoot.world.cast_ray(&Ray::new(head, sight.normalize(), sight.length() + 0.19)).unwrap();
            prop_assert!(blocked.is_none());
        }
    }
}
