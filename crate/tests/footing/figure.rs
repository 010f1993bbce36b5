//! A plain biped with a walk whose plants are known, to be spoilt in the ways that real rigs are.

use surefoot::footing::{Clip, Joint, Playing, Property, RigData, Track, Transform, TwoBone};
use surefoot::glam::{Quat, Vec3, vec3};

pub const SPEED: f32 = 1.0;
pub const DUTY: f32 = 0.6;
/// The thighs. Each is followed by its shin, foot and toe.
pub const THIGHS: [usize; 2] = [4, 8];

pub fn joint(name: &str, parent: Option<usize>, offset: Vec3) -> Joint {
    Joint::new(name, parent, Transform::new(offset, Quat::IDENTITY, Vec3::ONE))
}

/// Faces -z. Its walk takes one second, in place, and starts as the left foot lands.
pub fn biped() -> RigData {
    let mut data = RigData::default();
    data.joints = vec![
        joint("root", None, Vec3::ZERO),
        joint("hips", Some(0), Vec3::Y * 0.9),
        joint("spine", Some(1), Vec3::Y * 0.3),
        joint("head", Some(2), Vec3::Y * 0.45),
    ];
    for (thigh, side) in [(THIGHS[0], -0.1), (THIGHS[1], 0.1)] {
        let bones = [
            ("thigh", Vec3::X * side),
            ("shin", Vec3::Y * -0.41),
            ("foot", Vec3::Y * -0.41),
            ("toe", vec3(0.0, -0.06, -0.12)),
        ];
        for (link, (name, offset)) in bones.into_iter().enumerate() {
            data.joints.push(joint(name, Some(if link == 0 { 1 } else { thigh + link - 1 }), offset));
        }
    }
    data.clips = vec![stepping(Vec3::NEG_Z * SPEED)];
    data
}

/// A nameless clip of one second that walks in place, as if at a velocity.
pub fn stepping(velocity: Vec3) -> Clip {
    let times: Vec<f32> = (0..=30_u8).map(|key| f32::from(key) / 30.0).collect();
    let mut tracks = vec![Track::new(1, Property::Translation, vec![0.0], vec![0.0, 0.83, 0.0])];
    for (thigh, delay) in THIGHS.into_iter().zip([0.0, 0.5]) {
        let keys: Vec<_> = times.iter().map(|time| leg((time + delay) % 1.0, velocity)).collect();
        let track = |link: usize| {
            let values = keys.iter().flat_map(|key| key[link].to_array()).collect();
            Track::new(thigh + link, Property::Rotation, times.clone(), values)
        };
        tracks.extend((0..3).map(track));
    }
    Clip::new("", tracks)
}

/// The walk as another engine would play it.
pub fn walking(time: f32) -> (Vec<Transform>, Playing) {
    let mut pose: Vec<Transform> = biped().joints.iter().map(|joint| joint.rest).collect();
    pose[1].translation.y = 0.83;
    for (thigh, delay) in THIGHS.into_iter().zip([0.0, 0.5]) {
        pose[thigh..]
            .iter_mut()
            .zip(leg((time + delay) % 1.0, Vec3::NEG_Z * SPEED))
            .for_each(|(joint, turn)| joint.rotation = turn);
    }
    (pose, Playing::new(0, time % 1.0, 1.0))
}

fn leg(phase: f32, velocity: Vec3) -> [Quat; 3] {
    let swing = ((phase - DUTY) / (1.0 - DUTY)).max(0.0);
    let ankle = Vec3::Y * (0.4 * swing * (1.0 - swing) - 0.75) - velocity * (phase - swing - DUTY / 2.0);
    let mut limb = TwoBone::new(Vec3::ZERO, Vec3::Y * -0.41, Vec3::Y * -0.82, ankle);
    (limb.pole, limb.softness) = (Some(Vec3::NEG_Z), 0.0);
    let bent = limb.solve().unwrap();
    [bent.hip_turn, bent.hip_turn.conjugate() * bent.knee_turn, bent.knee_turn.conjugate()]
}
