//! Skin that hangs low, but is no leg's.

use super::figure::{SPEED, biped, joint};
use super::terrain::{self, Terrain};
use super::walk::{Tilt, Walk};
use surefoot::footing::{Rig, Stages};
use surefoot::glam::{Vec3, vec3};

/// The hips are 0.83 m up in the walk, so this tail's tip is 0.13 m over level ground, and 0.7 m behind.
const TAIL: Vec3 = vec3(0.0, -0.7, 0.6);

/// The mean height of the tail's tip over the ground, on the way back over a stretch of a terrain.
fn tip_height(terrain: &Terrain, stages: Stages) -> f32 {
    let mut data = biped();
    let root = data.joints.len();
    data.joints.extend([joint("tail", Some(1), Vec3::Z * 0.1), joint("tip", Some(root), TAIL)]);
    data.joints.iter_mut().for_each(|joint| joint.points.push(Vec3::ZERO));
    let (mut heights, mut last) = (Vec::new(), 0.0);
    Walk::new(terrain, Tilt::Turned, Rig::new(data).unwrap(), stages).there_and_back(SPEED, &mut |walk| {
        let x = walk.position().x;
        if x < std::mem::replace(&mut last, x) && (3.0..5.0).contains(&x) {
            heights.push(terrain.nearest(walk.drawn()[root + 1], 0.0).0);
        }
    });
    heights.iter().sum::<f32>() / heights.len() as f32
}

#[test]
fn a_tail_is_lifted_out_of_the_stairs_and_the_slope_behind() {
    let mut without = Stages::ALL;
    without.pelvis = false;
    for terrain in [terrain::stairs(0.17, 0.29), terrain::slope(25.0)] {
        assert!(tip_height(&terrain, without) < -0.08, "{}", terrain.name);
        let height = tip_height(&terrain, Stages::ALL);
        assert!((-0.03..0.1).contains(&height), "{}: {height}", terrain.name);
    }
}

#[test]
fn on_level_ground_a_tail_hangs_as_its_clip_has_it() {
    let height = tip_height(&terrain::flat(), Stages::ALL);
    assert!((height - 0.13).abs() < 0.03, "{height}");
}
