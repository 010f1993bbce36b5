//! Rules 9 and 10: sensors are swept volumes, and a one-way collider bears only on its top.

use surefoot::glam::{DVec3, Quat, Vec3};
use surefoot::{Collider, EventKind, Pose, Shape};

use super::judge::Capsule;
use super::play::{PLAIN, Play};
use super::random::Random;
use super::scene::{Piece, Scene};
use super::{check_scenes, require};

/// A box as a solid, or as a mesh with a vertex for each corner of each face, wound either way.
fn cuboid(half: Vec3, random: &mut Random) -> Shape {
    const FACES: [[u32; 4]; 6] = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let corner = |n: u32| (half * Vec3::from([0, 1, 2].map(|axis| (n >> axis & 1) as f32 * 2.0 - 1.0))).into();
    let order = random.pick(&[[0, 1, 2, 0, 2, 3], [0, 2, 1, 0, 3, 2]]);
    let positions: Vec<_> = FACES.iter().flat_map(|face| order.map(|at| corner(face[at]))).collect();
    let indices: Vec<_> = (0..12).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
    if random.chance(0.3) { Shape::cuboid(half) } else { Shape::mesh(&positions, &indices) }.unwrap()
}

#[test]
fn a_sensor_is_a_volume_and_no_speed_skips_it() {
    check_scenes(20, 0, |seed| {
        let (mut play, random) = (Play::new(&Scene::new(seed), PLAIN), &mut Random::new(seed + 1));
        let half = random.pick(&[Vec3::new(0.02, 3.0, 3.0), Vec3::splat(2.5)]);
        let rotation = Quat::from_scaled_axis(random.vector([2.0; 3]));
        let sway = random.vector([random.clone().pick(&[0.0, 20.0]); 3]);
        let piece = Piece { half, position: Vec3::Y, rotation, sway, rate: 4.0, ..Piece::default() };
        let mut sensor = Collider::new(cuboid(half, random)).at(DVec3::Y);
        (sensor.sensor, sensor.kinematic, sensor.rotation) = (true, true, rotation);
        let sensor = play.world.add_collider(sensor).unwrap();
        let mut inside = vec![false; play.ids.len()];
        (0..play.steps(3.0)).try_for_each(|step| {
            let (before, from) = (play.world.characters().map(Capsule::of).collect::<Vec<_>>(), piece.pose(play.time));
            let to = piece.pose(play.time + f64::from(play.scene.dt));
            play.world.move_collider(sensor, to).unwrap();
            let mut met = inside.clone();
            for event in play.step() {
                let (index, entered) = (event.character.index(), matches!(event.kind, EventKind::EnteredSensor { .. }));
                if entered || matches!(event.kind, EventKind::LeftSensor { .. }) {
                    require(inside[index] != entered, || format!("{event:?} twice in step {step}"))?;
                    (inside[index], met[index]) = (entered, true);
                }
            }
            for (index, now) in play.world.characters().map(Capsule::of).enumerate() {
                let gap = now.gap_to_piece(&piece, to);
                require(gap.abs() < 1e-3 || inside[index] == (gap < 0.0), || format!("{gap} m away in step {step}"))?;
                let gap_at = |share: f64| {
                    let back = (before[index].ends[0] - now.ends[0]) * share;
                    let pose = Pose::new(to.position.lerp(from.position, share), rotation);
                    Capsule { ends: now.ends.map(|end| end + back), ..now }.gap_to_piece(&piece, pose)
                };
                let least = (1..16).map(|n| gap_at(f64::from(n) / 16.0)).fold(f64::MAX, f64::min);
                let turned = (now.ends[1] - now.ends[0]).distance(before[index].ends[1] - before[index].ends[0]);
                require(met[index] || step == 0 || least > -0.01 - turned, || {
                    format!("{} m through it unseen in step {step}", -least)
                })?;
            }
            Ok(())
        })
    });
}

#[test]
fn a_one_way_collider_bears_only_on_its_top() {
    check_scenes(20, 0, |seed| {
        let (mut play, random) = (Play::new(&Scene::new(seed), PLAIN), &mut Random::new(seed + 1));
        let (half, top) = (Vec3::new(4.0, random.between(0.03, 0.6), 4.0), random.between(0.5, 2.0));
        let pose =
            Pose::new(DVec3::Y * f64::from(top - half.y), Quat::from_scaled_axis(random.vector([0.1, 3.0, 0.1])));
        let mut shelf = Collider::new(cuboid(half, random)).at(pose.position);
        (shelf.one_way, shelf.rotation) = (true, pose.rotation);
        let shelf = play.world.add_collider(shelf).unwrap();
        let mut borne = 0;
        for step in 0..play.steps(5.0) {
            play.step();
            let contacts = play.world.characters().flat_map(|character| character.contacts());
            for contact in contacts.filter(|contact| contact.collider == Some(shelf)) {
                let (height, lean) = (pose.to_local(contact.point).y, contact.normal.dot(pose.rotation * Vec3::Y));
                require((height - f64::from(half.y)).abs() < 0.005 && lean > 0.45, || {
                    format!("{contact:?} in step {step}")
                })?;
                borne += 1;
            }
        }
        require(borne > 0 || play.world.gravity().down().y > -0.9, || "it bore nobody".into())
    });
}
