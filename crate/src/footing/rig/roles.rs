//! Decides what each clip is for, from its name and from how it moves, and makes do where one is missing.

use super::motion::{Baker, Motion, Stance};
use super::skeleton::{is_named, is_within, local_pose, time_span};
use crate::footing::math::{level, tidy};
use crate::footing::trs::Trs;
use crate::footing::vectors::{Quat, Vec3, Vec4};
use crate::footing::{Clip, RigData, Role};

pub(crate) type Roles = [Option<usize>; Role::ALL.len()];

const CROUCH_WORDS: &[&str] = &["crouch", "sneak", "duck"];
/// A clip with one of these in its name is no plain stand or gait, however it moves.
const ACTION_WORDS: &[&str] = &[
    "jump", "fall", "land", "attack", "kick", "punch", "hit", "death", "die", "dead", "sit", "swim", "climb", "roll",
    "dash", "skate", "step", "danc",
];
/// Nor is one with these a gait to the side or backwards.
const SIDE_ACTION_WORDS: &[&str] = &["dodge", "turn", "block", "knock"];
/// A clip with one of these leads into a mode, out of it, or does something else in it.
const PASSING_WORDS: &[&str] = &[
    "start", "enter", "exit", "_end", " end", "down", "drop", "left", "right", "back", "stair", "attack", "sword",
    "hit",
];
const MANTLE_WORDS: &[&str] = &["mantle", "climbup", "climb_up", "climb up", "pullup", "pull_up", "pull up"];
/// The cosine of the angle within which a gait goes to the side or backwards.
const LEAST_SIDE_COSINE: f32 = 0.7;
/// A foot that is down for less than this share of a cycle is running.
const LEAST_WALKING_DUTY: f32 = 0.42;

pub(super) fn find(data: &RigData, motions: &[Motion], hip_height: f32) -> Roles {
    let mut roles = Role::ALL.map(|role| {
        let fits = data.clips.iter().zip(motions).map(|(clip, motion)| fit(role, clip, motion, hip_height));
        let scored = fits
            .enumerate()
            .filter_map(|(index, fit)| Some((index, fit? - 0.001 * data.clips[index].name.len() as f32)));
        scored.reduce(|best, other| if other.1 > best.1 { other } else { best }).map(|best| best.0)
    });
    for &(role, clip) in &data.roles {
        roles[role as usize] = clip;
    }
    roles
}

/// How well a clip suits a role, if it does at all.
fn fit(role: Role, clip: &Clip, motion: &Motion, hip_height: f32) -> Option<f32> {
    let named = |words| is_named(&clip.name, words);
    let plain = !named(ACTION_WORDS);
    let low = named(CROUCH_WORDS) || motion.hip_height < 0.7 * hip_height;
    let forward = motion.is_gait() && -motion.velocity.z > 0.9 * level(motion.velocity).norm() && plain;
    let is_level = motion.plane.x == 0.0 && motion.plane.y == 0.0;
    let stands = !motion.is_gait() && motion.duty() > 0.9 && plain;
    let (walk, run) = (named(&["walk"]), named(&["run", "jog", "sprint", "gallop", "trot"]));
    let runs = run || (!walk && motion.duty() < LEAST_WALKING_DUTY && motion.speed() > 2.0 * hip_height);
    let bonus = |holds: bool| f32::from(holds);
    let goes = |way: Vec3, running: bool| {
        let steps = motion.is_gait() && plain && !low && is_level && !named(SIDE_ACTION_WORDS);
        (steps && runs == running && motion.velocity.dot(way) > LEAST_SIDE_COSINE * motion.speed(), bonus(walk || run))
    };
    let (rests, passing) = (named(&["idle", "tread", "hover", "float"]), named(PASSING_WORDS));
    let (swims, flies, ladder) = (named(&["swim"]), named(&["fly", "flight"]), named(&["ladder"]));
    let mantles = named(MANTLE_WORDS) && !ladder;
    let hangs = named(&["hang", "ledge"]) && !named(&["chang"]);
    let (fits, score) = match role {
        Role::Idle => (
            stands && !low,
            0.1 * motion.duration.min(2.0)
                + 0.3 * motion.hip_height / hip_height
                + bonus(named(&["idle"]))
                + 0.5 * bonus(named(&["stand", "breath"])),
        ),
        Role::Walk => (forward && !low && !runs, bonus(walk) + 2.0 * bonus(is_level)),
        Role::Run => (forward && !low && runs, 4.0 * bonus(is_level) + bonus(run) + bonus(named(&["run"]))),
        Role::Crouch => (stands && low && named(CROUCH_WORDS), 0.0),
        Role::CrouchWalk => (forward && low && named(CROUCH_WORDS), 0.0),
        Role::Jump => (named(&["jump"]) && !named(&["land"]), 0.0),
        Role::Fall => (named(&["fall"]) && !named(&["land", "dead", "death"]), 0.0),
        Role::Land => (named(&["land"]), 0.0),
        Role::Skate => (named(&["skate"]), 0.0),
        Role::StepOff => (named(&["stepoff", "step-off", "step_off", "step off"]), 0.0),
        Role::WalkUp => (forward && !runs && -motion.plane.y > motion.plane.x.abs(), 0.0),
        Role::WalkDown => (forward && !runs && motion.plane.y > motion.plane.x.abs(), 0.0),
        Role::WalkLeft => (forward && !runs && -motion.plane.x > motion.plane.y.abs(), 0.0),
        Role::WalkRight => (forward && !runs && motion.plane.x > motion.plane.y.abs(), 0.0),
        Role::WalkBack => goes(Vec3::Z, false),
        Role::StrafeLeft => goes(Vec3::NEG_X, false),
        Role::StrafeRight => goes(Vec3::X, false),
        Role::RunBack => goes(Vec3::Z, true),
        Role::RunLeft => goes(Vec3::NEG_X, true),
        Role::RunRight => goes(Vec3::X, true),
        Role::Swim => (swims && !rests && !passing, 0.0),
        Role::Tread => ((swims || named(&["water"])) && rests, 0.0),
        Role::Fly => (flies && !rests && !passing, 0.0),
        Role::Hover => (named(&["hover"]) || (flies && rests), 0.0),
        Role::Climb => ((ladder || named(&["climb"])) && !(mantles || hangs || rests || passing), bonus(ladder)),
        Role::Hang => (hangs && !named(&["climb"]) && !mantles && !passing, bonus(rests)),
        Role::Mantle => (mantles || (hangs && named(&["climb"]) && !passing), 0.0),
        Role::WallSlide => (named(&["wall"]) && named(&["slid"]), 0.0),
        Role::Dash => (named(&["dash"]) && !passing, 0.0),
    };
    fits.then_some(score)
}

/// An idle for a rig that has none: the legs as they stand, and the rest as it is on average in a gait, because a
/// rest pose holds its arms out.
pub(super) fn stand_in_idle(baker: &Baker, standing: &[Trs], gait: Option<&Clip>) -> Motion {
    const SAMPLES: usize = 8;
    let mut pose = standing.to_vec();
    if let Some(clip) = gait {
        let (start, end) = time_span(clip);
        let sample = |index: usize| {
            local_pose(baker.joints, Some((clip, start + (end - start) * index as f32 / SAMPLES as f32)))
        };
        let samples: Vec<_> = (0..SAMPLES).map(sample).collect();
        for (joint, transform) in pose.iter_mut().enumerate() {
            let related = |hip: usize| is_within(baker.joints, joint, hip) || is_within(baker.joints, hip, joint);
            if !baker.limbs.iter().any(|limb| related(limb.joints.hip)) {
                let rotations = samples.iter().map(|sample| Vec4::from(sample[joint].rotation));
                let sum = rotations.fold(Vec4::ZERO, |sum, rotation| sum + rotation.towards(sum));
                transform.rotation = tidy(Quat::from_vec4(sum));
            }
        }
    }
    baker.bake_poses(&[pose.clone(), pose.clone(), pose], 1.0)
}

/// A walk for a rig that has none: the idle's pose with a timetable of plants, which the feet then step to.
pub(super) fn stand_in_walk(baker: &Baker, idle: &Motion) -> Motion {
    const DUTY: f32 = 0.6;
    let mut walk = idle.clone();
    (walk.duration, walk.cycles) = (1.1 * baker.leg.sqrt(), 1.0);
    walk.velocity = Vec3::NEG_Z * 1.3 * baker.leg / walk.duration;
    for (leg, (stances, limb)) in walk.stances.iter_mut().zip(baker.limbs).enumerate() {
        // Left and right alternate, and each pair is half a cycle from the next.
        let phase = ((leg + leg / 2) % 2) as f32 / 2.0;
        let place = stances.first().map_or(level(limb.hip).extend(0.0), |stance| stance.place);
        *stances = vec![Stance { middle: phase * walk.duration, half: DUTY * walk.duration / 2.0, place }];
    }
    walk
}
