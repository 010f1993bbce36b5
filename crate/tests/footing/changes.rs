//! Ground that the game changes under feet which have already looked at it.

use super::figure::{biped, walking};
use super::terrain::flat;
use super::walk::{Tilt, Walk};
use surefoot::footing::{Rig, Stages};
use surefoot::glam::{DVec3, Vec3};
use surefoot::{Collider, ColliderId, Shape};

/// Puts a tile 4 cm thick under the left toes, clear of the capsule's round foot.
fn add_tile(walk: &mut Walk) -> ColliderId {
    let toe = walk.legs()[0].toe;
    let tile = Collider::new(Shape::cuboid([0.03, 0.02, 0.03]).unwrap());
    walk.world.add_collider(tile.at(DVec3::from(toe.with_y(0.02)))).unwrap()
}

fn is_on_the_floor(walk: &Walk) -> bool {
    walk.legs()[0].toe.y.abs() < 0.002
}

#[test]
fn a_standing_foot_meets_a_collider_that_is_added_and_loses_one_that_is_removed() {
    let flat = flat();
    let mut walk = Walk::mannequin(&flat);
    let tile = add_tile(&mut walk);
    walk.step(Vec3::ZERO);
    assert!(walk.legs()[0].toe.y > 0.039);
    walk.world.remove_collider(tile).unwrap();
    walk.go(Vec3::ZERO, 1.0);
    assert!(is_on_the_floor(&walk));
}

#[test]
fn a_corrected_pose_meets_a_collider_that_was_added_since_the_last_step() {
    let flat = flat();
    let mut walk = Walk::new(&flat, Tilt::Upright, Rig::new(biped()).unwrap(), Stages::ALL);
    walk.engine = Some(|_| walking(0.2));
    walk.go(Vec3::ZERO, 1.0);
    assert!(is_on_the_floor(&walk));
    add_tile(&mut walk);
    let (mut pose, playing) = walking(0.2);
    walk.world.correct_pose(walk.hero, &mut pose, &[playing], walk.dt, 1.0).unwrap();
    assert!(walk.legs()[0].toe.y > 0.039);
}

#[test]
fn a_foot_meets_a_collider_whose_layers_a_restore_brings_back() {
    let flat = flat();
    let mut walk = Walk::mannequin(&flat);
    let tile = add_tile(&mut walk);
    let saved = walk.world.snapshot();
    let mut options = walk.world.collider_options(tile).unwrap();
    options.layers = 0;
    walk.world.configure_collider(tile, options).unwrap();
    walk.go(Vec3::ZERO, 2.0);
    assert!(is_on_the_floor(&walk));
    walk.world.restore(&saved).unwrap();
    walk.step(Vec3::ZERO);
    assert!(walk.legs()[0].toe.y > 0.039);
}
