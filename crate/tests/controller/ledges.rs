use surefoot::{EventKind, Ledge};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::stage::*;

/// A table whose corner is at (1, 0, 1).
fn on_table(ledge: Ledge, x: f64) -> Stage {
    let pieces = [block([-9.0, -1.0, -9.0], [1.0, 0.0, 1.0]), block([-20.0, -4.0, -20.0], [20.0, -3.0, 20.0])];
    Stage::new(pieces, [x, 0.02, -2.0], with(instant(), |s| s.ledge = ledge))
}

#[test]
fn a_runner_falls_off_no_faster_than_gravity_pulls() {
    let mut stage = on_table(Ledge::Fall, 0.0);
    stage.run(0.2);
    stage.go([4.0, 0.0, 0.0]).watch(0.6, |stage| {
        let flown = (stage.position().x - 1.0).max(0.0) / 4.0;
        assert!(stage.position().y >= -9.81 * flown * flown / 2.0 - 0.01);
    });
    assert!(!stage.grounded());
}

#[test]
fn a_blocking_edge_is_a_wall_to_slide_along() {
    for speed in [0.5, 9.0] {
        let mut stage = on_table(Ledge::Block, 0.0);
        stage.run(0.2);
        stage
            .go([speed, 0.0, speed])
            .watch(2.0 / speed, |stage| assert!(stage.grounded() && stage.position().x < 1.002));
        near(stage.position().z, 0.0, 0.2);
        let corner = stage.run(3.0);
        near(corner.x.hypot(corner.z), 2f64.sqrt(), 0.01);
        near(stage.run(1.0).distance(corner), 0.0, 2e-3);
    }
}

#[test]
fn stairs_are_no_ledge() {
    let stairs = (0..6).map(|n| block([-9.0, -4.0, -9.0], [0.3 * n as f32, -0.2 * n as f32, 9.0]));
    for ledge in [Ledge::Block, Ledge::Slide, Ledge::StepOff] {
        let pieces = stairs.clone().chain([block([-9.0, -4.0, -9.0], [9.0, -1.2, 9.0])]);
        let mut stage = Stage::settled(pieces, [-1.0, 0.0, 0.0], with(instant(), |s| s.ledge = ledge));
        near(stage.go([1.0, 0.0, 0.0]).run(4.0).x, 3.0, 0.01);
        assert_eq!(stage.events(), []);
    }
}

#[test]
fn only_a_sliding_edge_sheds_an_idle_character() {
    near(on_table(Ledge::Fall, 1.1).run(2.0).x, 1.1, 1e-3);
    near(on_table(Ledge::Slide, 0.99).run(2.0).y, SKIN, 1e-3);
    near(on_table(Ledge::Slide, 1.1).run(2.0).y, SKIN - 3.0, 1e-3);
}

#[test]
fn a_step_off_is_reported_and_cannot_be_taken_back() {
    let mut stage = on_table(Ledge::StepOff, 0.9);
    stage.go([0.3, 0.0, 0.0]);
    assert!((0..60).any(|_| {
        stage.tick();
        stage.events().contains(&EventKind::SteppedOff)
    }));
    near(stage.go([-0.3, 0.0, 0.0]).run(1.5).y, SKIN - 3.0, 1e-3);
}

#[test]
fn a_blocking_edge_across_a_ridge_does_not_shake_a_walker() {
    let eaves = [-2.0, 2.0].into_iter().flat_map(|z| [[-2.0, 0.0, z], [0.0, 0.353, z], [2.0, 0.0, z]]);
    let roof = surefoot::Collider::new(surefoot::Shape::convex(&eaves.collect::<Vec<_>>()).unwrap());
    for heading in 0..63_u8 {
        let settings = with(surefoot::Settings::default(), |s| s.ledge = Ledge::Block);
        let mut stage = Stage::settled([roof.clone()], [0.5, 0.5, 0.0], settings);
        let (sin, cos) = (f32::from(heading) / 10.0).sin_cos();
        let mut path = vec![stage.go([4.0 * sin, 0.0, 4.0 * cos]).run(1.0)];
        stage.watch(2.0, |stage| path.push(stage.position()));
        let reversals = path.windows(3).filter(|at| (at[1] - at[0]).dot(at[2] - at[1]) < -1e-6).count();
        assert!(stage.grounded() && reversals <= 2, "{reversals} reversals at heading {heading}");
    }
}
