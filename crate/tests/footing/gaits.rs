//! The mannequin on every terrain.

use super::terrain;
use super::walk::{Measures, Tilt, Walk};
use surefoot::footing::{Rig, Stages};

pub fn assert_sound(measures: &Measures, case: &str) {
    assert!(measures.gap() <= 0.01, "{case}: a gap of {}", measures.gap());
    assert!(measures.inside <= 0.01, "{case}: {} inside", measures.inside);
    assert!(measures.slide <= 0.01, "{case}: a slide of {}", measures.slide);
    assert!(measures.stretch <= 1e-4, "{case}: a bone stretched by {}", measures.stretch);
}

fn walk_everywhere(tilt: Tilt) {
    for terrain in terrain::all() {
        for speed in [0.8, 1.4, 4.0] {
            let measures = Walk::new(&terrain, tilt, Rig::mannequin(), Stages::ALL).there_and_back(speed, &mut |_| {});
            let case = format!("{} at {speed} m/s", terrain.name);
            assert_sound(&measures, &case);
            assert!(
                measures.planted >= if speed < 2.0 { 0.5 } else { 0.15 },
                "{case}: planted for {}",
                measures.planted
            );
            if speed < 2.0 && terrain.name.starts_with("stairs") {
                assert!(measures.pelvis_speed < 2.5, "{case}: the pelvis reached {} m/s", measures.pelvis_speed);
                // A riser of 12 cm taken in one step would be 7 m/s.
                assert!(measures.pelvis_jolt < 2.0, "{case}: the pelvis jolted by {} m/s", measures.pelvis_jolt);
            }
        }
    }
}

#[test]
fn feet_meet_every_terrain_under_upright_gravity() {
    walk_everywhere(Tilt::Upright);
}

#[test]
fn feet_meet_every_terrain_turned_over_with_its_gravity() {
    walk_everywhere(Tilt::Turned);
}

#[test]
fn feet_meet_every_terrain_under_leaning_gravity() {
    walk_everywhere(Tilt::Leaning);
}

#[test]
fn reaction_takes_feet_out_of_stairs_and_only_the_whole_holds_them_still() {
    let stairs = terrain::stairs(0.17, 0.29);
    let measure = |stages| Walk::new(&stairs, Tilt::Upright, Rig::mannequin(), stages).there_and_back(1.4, &mut |_| {});
    let (off, reactive) = (measure(Stages::NONE), measure(Stages::REACTIVE));
    assert!(off.inside > 0.05 && off.gap() > 0.05);
    assert!(reactive.inside <= 0.01 && reactive.slide > 0.05);
}

#[test]
fn any_one_stage_can_be_off() {
    let stairs = terrain::stairs(0.17, 0.29);
    for off in 0..9 {
        let mut stages = Stages::ALL;
        let Stages { slopes, reaction, prediction, edges, pelvis, legs, soles, locking, blending, .. } = &mut stages;
        *[slopes, reaction, prediction, edges, pelvis, legs, soles, locking, blending][off] = false;
        let measures = Walk::new(&stairs, Tilt::Upright, Rig::mannequin(), stages).there_and_back(1.4, &mut |walk| {
            assert!(walk.legs().iter().all(|leg| leg.ankle.distance(walk.position()) < 1.2), "stage {off}");
        });
        assert!(measures.stretch <= 1e-4 && measures.planted > 0.2, "stage {off}: planted for {}", measures.planted);
    }
}

#[test]
fn the_step_rate_does_not_matter() {
    let stairs = terrain::stairs(0.17, 0.29);
    for rate in [30.0, 144.0, 240.0] {
        let mut walk = Walk::new(&stairs, Tilt::Upright, Rig::mannequin(), Stages::ALL);
        walk.dt = 1.0 / rate;
        let measures = walk.there_and_back(1.4, &mut |_| {});
        assert_sound(&measures, &format!("{rate} Hz"));
        assert!(measures.planted >= 0.5, "{rate} Hz: planted for {}", measures.planted);
    }
}
