use surefoot::{EventKind, Settings};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::stage::*;

pub const APEX: f64 = 25.0 / (2.0 * 9.81);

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

#[test]
fn letting_go_cuts_the_jump_and_not_a_launch_that_followed_it() {
    let mut stage = Stage::settled([floor()], [0.0; 3], instant());
    let height = jump(&mut stage).run(0.1).y;
    let own = f64::from(stage.velocity().y);
    stage.add_velocity([0.0, 10.0, 0.0]).unwrap();
    let left = 10.0 + own / 2.0;
    near(stage.press(|input| input.jump_held = false).peak(2.0), height + left * left / (2.0 * 9.81), 2e-3);
}

#[test]
fn a_jump_while_running_uphill_clears_the_slope_and_gains_no_speed() {
    for (degrees, speed) in [(15.0_f32, 4.0), (30.0, 12.0), (44.0, 8.0)] {
        let rise = degrees.to_radians().tan();
        let mut stage =
            Stage::settled([profile(&[[-5.0, -5.0 * rise], [60.0, 60.0 * rise]])], [0.0, 0.3, 0.0], instant());
        let over_slope = |stage: &Stage| stage.position().y - stage.position().x * f64::from(rise);
        stage.go([speed, 0.0, 0.0]).run(0.5);
        let (base, mut top) = (over_slope(&stage), f64::MIN);
        jump(&mut stage).watch(1.5, |stage| {
            top = top.max(over_slope(stage));
            assert!(stage.velocity().x < speed + 1e-3);
        });
        assert!(top - base > 0.1, "{} m over {degrees} degrees at {speed} m/s", top - base);
    }
}

#[test]
fn a_teleport_with_its_own_velocity_does_not_add_the_input_s_again() {
    for shift in [0.0, 5.0] {
        let mut stage = Stage::settled([floor()], [0.0; 3], Settings::default());
        stage.go([4.0, 0.0, 0.0]).run(0.5);
        let (position, velocity) = (jump(&mut stage).run(0.1), stage.velocity());
        stage.teleport(position.with_z(shift), velocity).unwrap();
        near(stage.run(0.5).x - position.x, 2.0, 1e-3);
    }
}
