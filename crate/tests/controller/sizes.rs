//! Scale every length and gravity together, and the path scales.

use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{Collider, Gravity, Settings};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::stage::*;

/// Walks 8 m over a course, all at a scale, and gives where that ends at the course's own size.
fn walk(course: &[Collider], scale: f32) -> DVec3 {
    let scaled = course.iter().cloned().chain([floor()]).map(|collider| {
        with(collider, |c| (c.position, c.scale) = (c.position * f64::from(scale), Vec3::splat(scale)))
    });
    let settings = with(Settings::default(), |s| {
        [&mut s.radius, &mut s.height, &mut s.crouch_height, &mut s.step_height, &mut s.snap_distance]
            .into_iter()
            .for_each(|length| *length *= scale);
        s.acceleration = f32::INFINITY;
    });
    let mut stage = Stage::new(scaled, [-2.0 * f64::from(scale), 0.0, 0.0], settings);
    stage.world.set_gravity(Gravity::new(Quat::IDENTITY, 9.81 * scale)).unwrap();
    stage.go([2.0 * scale, 0.0, 0.0]).watch(4.0, |stage| assert!(stage.grounded(), "at a scale of {scale}"));
    (stage.position() - DVec3::Y * f64::from(stage.skin())) / f64::from(scale)
}

#[test]
fn a_mouse_and_a_giant_climb_their_own_stairs_and_kerbs() {
    let stair = |n: u8| block([0.28 * f32::from(n), 0.0, -2.0], [20.0, 0.18 * f32::from(n), 2.0]);
    let leaning_kerb = profile(&[[0.0, 0.0], [0.2, 0.3], [20.0, 0.3]]);
    let courses = [
        ((1..=8).map(stair).collect(), 1.44),
        (vec![block([0.0, 0.0, -2.0], [20.0, 0.33, 2.0])], 0.33),
        (vec![leaning_kerb], 0.3),
    ];
    for (course, top) in courses {
        let ordinary = walk(&course, 1.0);
        for scale in [0.07, 0.3, 5.0, 100.0] {
            let end = walk(&course, scale);
            near(end.y, top, 0.01);
            near(end.x, ordinary.x, 0.1);
        }
    }
}
