use surefoot::{EventKind, Settings};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::stage::*;

const APEX: f64 = 25.0 / (2.0 * 9.81);

fn jump(stage: &mut Stage) -> &mut Stage {
    stage.press(|input| input.jump = true)
}

#[test]
fn a_jump_peaks_at_the_same_height_at_every_rate_and_reports_its_landing() {
    for rate in RATES {
        let mut stage = Stage::settled([floor()], [0.0; 3], instant());
        stage.dt = 1.0 / rate;
        near(jump(&mut stage).peak(1.2), APEX + SKIN, 2e-3);
        let events = stage.events();
        assert!(
            matches!(events[..], [EventKind::LeftGround, EventKind::Jumped, EventKind::Landed { speed, .. }] if (speed - 5.0).abs() < 0.35),
            "{events:?}"
        );
    }
}

#[test]
fn letting_go_cuts_a_jump_short() {
    let mut stage = Stage::settled([floor()], [0.0; 3], instant());
    near(jump(&mut stage).press(|input| input.jump_held = false).peak(1.0), APEX / 4.0 + SKIN, 2e-3);
}

#[test]
fn there_are_only_as_many_air_jumps_as_are_allowed() {
    for allowed in [0, 1, 2] {
        let mut stage = Stage::settled([floor()], [0.0; 3], with(instant(), |s| s.air_jumps = allowed));
        (0..4).for_each(|_| _ = jump(&mut stage).run(0.2));
        assert_eq!(stage.events().iter().filter(|&&event| event == EventKind::Jumped).count() as u32, 1 + allowed);
    }
}

#[test]
fn a_jump_works_just_after_an_edge_and_not_later() {
    for (late, jumps) in [(0.05, true), (0.15, false)] {
        let mut stage = Stage::settled([block([-1.0, -1.0, -1.0], [1.0, 0.0, 1.0])], [0.0; 3], instant());
        stage.go([4.0, 0.0, 0.0]);
        while stage.grounded() {
            stage.tick();
        }
        stage.run(late);
        assert_eq!(jump(&mut stage).peak(1.0) > 1.0, jumps);
    }
}

#[test]
fn a_jump_is_remembered_just_before_landing_and_not_longer() {
    for (early, jumps) in [(0.05, true), (0.2, false)] {
        let mut stage = Stage::new([floor()], [0.0, 9.81 / 2.0, 0.0], instant());
        stage.run(1.0 - early);
        jump(&mut stage).run(0.5);
        assert_eq!(!stage.grounded(), jumps);
    }
}

#[test]
fn a_ceiling_ends_a_rise() {
    let mut stage = Stage::settled([floor(), block([-5.0, 2.2, -5.0], [5.0, 3.0, 5.0])], [0.0; 3], instant());
    near(jump(&mut stage).peak(0.2), 0.4 - SKIN, 1e-3);
    assert!(stage.events().contains(&EventKind::HitCeiling) && stage.velocity().y < -0.9);
}

#[test]
fn a_fall_levels_off_at_the_terminal_speed() {
    let mut stage = Stage::new([], [0.0; 3], Settings::default());
    stage.run(8.0);
    near(stage.velocity().y, -55.0, 1e-3);
}

#[test]
fn air_control_does_not_erase_an_impulse_but_the_ground_does() {
    let mut stage = Stage::settled([floor()], [0.0; 3], instant());
    stage.add_velocity([6.0, 9.81 / 2.0, 0.0]).unwrap();
    near(stage.run(2.0).x, 6.0, 0.11);
}
