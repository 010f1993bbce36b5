//! Carries the body over its feet: low enough for each to reach, towards any that were pulled aside, and on four legs
//! pitched between front and hind.

use super::foot::{Cue, Foot, Moment};
use super::math::{fade, level, mix, pitched, smoothstep};
use super::vectors::{Quat, Vec3};

/// Radians a second, for a leg of one metre, of the critically damped spring.
const STIFFNESS: f32 = 14.5;
/// Metres a second squared. A limit that is some time off is relaxed by the fall that this allows until then.
const ANTICIPATION: f32 = 2.2;
/// Seconds by which the spring lags, and so must start early.
const LAG: f32 = 0.1;
/// Metres a second, for a leg of one metre: the pelvis's speed along up unless the ground itself passes faster, and
/// what it may add to that to keep a foot down.
const MOST_SPEED: f32 = 1.28;
const MOST_RESCUE: f32 = 0.4;
/// Legs shorter than this many step heights have the same stairs to take, and so the same speeds and offsets.
const LEGS_PER_STEP: f32 = 2.65;
/// A rescue never takes the pelvis further past its top speed than this factor: the foot lands late instead.
const MOST_OVERSPEED: f32 = 1.1;
/// Leg lengths. The pelvis never leaves the capsule by more.
const MOST_OFFSET: f32 = 0.65;
const MOST_SHIFT: f32 = 0.35;
/// Leg lengths under the capsule's feet that the ground between a walker's plants may be taken to lie.
const CREST: f32 = 0.2;
/// Leg lengths that a low belly is lifted for each radian of pitch: on stairs, nosings stand above the line of the feet.
const BELLY_LIFT: f32 = 0.2;
/// Seconds, of the sideways shift and the pitch.
const HALF_LIFE: f32 = 0.1;

#[derive(Clone, Debug, Default)]
pub(crate) struct Pelvis {
    /// From the animated pose, in model space.
    pub offset: Vec3,
    /// Along up, against the ground.
    speed: f32,
    /// Radians, with the front up.
    pitch: f32,
    /// The point between the hips that it pitches about.
    pub centre: Vec3,
}

fn stair_leg(now: &Moment) -> f32 {
    now.leg.max(LEGS_PER_STEP * now.body.step_height)
}

impl Pelvis {
    /// `sink` is a crouch, a landing or a pump that no clip provides.
    #[inline(never)]
    pub fn update(&mut self, now: &Moment, feet: &[Foot], cues: &[Cue], sink: f32) {
        let count = cues.len() as f32;
        let stands = now.travel.supported && now.stages.pelvis;
        let share = if now.stages.blending && !now.travel.fresh { fade(now.dt, HALF_LIFE) } else { 1.0 };
        self.centre = cues.iter().map(|cue| cue.reach.hip).sum::<Vec3>() / count;
        if !stands {
            self.offset = self.offset.lerp(Vec3::NEG_Y * sink, share);
            (self.pitch, self.speed) = (self.pitch * (1.0 - share), 0.0);
            return;
        }

        // A line through the legs' grounds, from hind to front. A splayed leg's is far from under its hip.
        let stands_at = |cue: &Cue| if cue.limb.splayed { cue.beat.place.z } else { cue.reach.hip.z };
        let middle = cues.iter().map(stands_at).sum::<f32>() / count;
        let (mut mean, mut lowest, mut moment, mut spread, mut pull) = (0.0, f32::MAX, 0.0, 0.0, Vec3::ZERO);
        for (foot, cue) in feet.iter().zip(cues) {
            let (height, ahead) = (foot.ground_height(now, cue), middle - stands_at(cue));
            (mean, moment, spread) = (mean + height / count, moment + height * ahead, spread + ahead * ahead);
            lowest = if foot.is_free() { lowest.min(height - ahead * libm::sinf(self.pitch)) } else { lowest };
            pull += foot.displacement() / count;
        }
        let pitch = if count > 2.0 && spread > 0.01 * now.leg * now.leg { libm::atan2f(moment, spread) } else { 0.0 };
        self.pitch = mix(self.pitch, pitch.clamp(-0.7, 0.7), share);
        mean += self.pitch * (middle - self.centre.z);
        if cues[0].limb.splayed {
            mean += BELLY_LIFT * now.leg * self.pitch.abs();
        }
        // A stride evens out what a foot gains or loses along the way.
        let pull = if now.striding { pull.flatten(now.travel.direction()) } else { pull };
        let pull = if now.stages.edges { pull * (MOST_SHIFT * now.leg / pull.norm()).min(1.0) } else { Vec3::ZERO };
        self.offset = level(self.offset).lerp(pull, share).with_y(self.offset.y);

        let predicts = lowest == f32::MAX && now.striding;
        let climb = if predicts { now.rise * now.travel.speed } else { now.travel.climb };
        // A long stride's virtual plane cuts under a crest, and the body must not.
        let under = if predicts { smoothstep(-0.3 * CREST * now.leg, -CREST * now.leg, mean) } else { 0.0 };
        let (mean, climb) = (mix(mean, -CREST * now.leg, under), mix(climb, climb.max(now.travel.climb), under));
        let (mut target, mut ceiling) = (mean.min(lowest) - sink, f32::MAX);
        for (foot, cue) in feet.iter().zip(cues) {
            let mut reach = cue.reach;
            reach.hip = self.moved(reach.hip) - Vec3::Y * self.offset.y;
            foot.limit_hip(now, cue, &reach, |headroom, time| {
                target = target.min(headroom - climb * time + ANTICIPATION * (time - LAG).max(0.0).powi(2));
            });
            ceiling = ceiling.min(foot.most_headroom(now, cue, &reach));
        }
        self.offset.y = if share == 1.0 || now.body.skating {
            target.min(ceiling)
        } else {
            self.spring(now, target, ceiling, climb)
        };
        self.offset.y = self.offset.y.max(-MOST_OFFSET * stair_leg(now) - sink).min(MOST_OFFSET * now.leg);
    }

    /// Follows a target that itself rises at `climb`. It works against the ground, so that a capsule's jump at a
    /// riser does not reach the pelvis.
    fn spring(&mut self, now: &Moment, target: f32, ceiling: f32, climb: f32) -> f32 {
        let (dt, unit) = (now.dt, now.leg.sqrt());
        let height = self.offset.y - now.travel.moved.y;
        let (stiffness, error) = (STIFFNESS / unit, height + climb * dt - target);
        let closing = (self.speed - climb - dt * stiffness * stiffness * error) / (1.0 + stiffness * dt).powi(2);
        let unit = stair_leg(now).sqrt();
        let most = (MOST_SPEED * unit).max(1.5 * climb.abs());
        self.speed = (climb + closing).max(-most).min(most);
        let rescue = ((height + self.speed * dt - ceiling) / dt).max(0.0).min(MOST_RESCUE * unit);
        self.speed -= rescue;
        self.speed = self.speed.max(-MOST_OVERSPEED * most);
        height + self.speed * dt
    }

    pub fn turn(&self) -> Quat {
        pitched(self.pitch)
    }

    /// Where a point of the animated body goes.
    fn moved(&self, point: Vec3) -> Vec3 {
        self.offset + if self.pitch == 0.0 { point } else { self.centre + self.turn() * (point - self.centre) }
    }
}
