//! The last stage: keeps a foot in reach and out of the ground, then bends the leg to it.

use super::clamp::keep_from_walls;
use super::{Cue, Foot, Moment, State};
use crate::footing::ground::{Ground, Spot};
use crate::footing::ik::soft_reach;
use crate::footing::rig::{Analysis, FootPose, FootShape, Limb};
use crate::footing::transform::{fade, level, mix, smoothstep};
use crate::footing::{Transform, TwoBone};
use crate::math::Measure;
use glam::{Quat, Vec3};

/// The last share of a leg's length, over which its knee straightens softly. A planted foot stays short of it.
const SOFTNESS: f32 = 0.0015;
/// The share of its length that a leg prefers: on even ground, and on uneven, where the pelvis needs room to be late.
const EASY_REACH: [f32; 2] = [0.9965, 0.984];
/// Leg lengths between the heights of one plant and the next from which ground is uneven.
const UNEVEN: f32 = 0.05;
/// The share of its length that a swinging leg keeps between the heights of hip and ankle, if it can.
const FOLDED: f32 = 0.45;
/// Radians that a heel rises to keep a foot in reach: what the pelvis counts on, and the most.
const EASY_TIPTOE: f32 = 0.85;
const MOST_TIPTOE: f32 = 1.15;
/// Radians a second at which a heel comes up. Any faster, and the foot would snap.
const HEEL_RATE: f32 = 12.0;
/// Seconds, for a raised heel to come down.
const TIPTOE_HALF_LIFE: f32 = 0.04;
/// Leg lengths. A plant that the ground stands higher over is chosen again.
const MOST_MISFIT: f32 = 0.015;

/// A leg of the animated pose, in model space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reach {
    pub hip: Vec3,
    length: f32,
    /// The ankle from the sole joint, in the sole's frame. The segments between them keep their animated shape.
    ankle: Vec3,
}

impl Reach {
    pub fn new(limb: &Limb, pose: &[Transform]) -> Self {
        let [hip, knee, ankle] =
            [limb.joints.hip, limb.joints.knee, limb.joints.ankle].map(|joint| pose[joint].translation);
        let sole = &pose[limb.sole_joint];
        let ankle_offset = (sole.rotation * limb.sole_rotation).conjugate() * (ankle - sole.translation);
        Self { hip, length: (knee - hip).norm() + (ankle - knee).norm(), ankle: ankle_offset }
    }

    fn ankle(&self, spot: &Spot, shape: &FootShape) -> Vec3 {
        spot.point(shape.joint + shape.rotation * self.ankle)
    }

    /// How far the hip can rise, once it has moved by `ahead`, with a share of the leg's length reaching an ankle.
    /// A foot that is far to one side does not pull the hip down after it: it lets go.
    fn headroom(&self, ankle: Vec3, ahead: Vec3, share: f32) -> f32 {
        let length = share * self.length;
        let aside = level(self.hip + ahead - ankle).norm().min(0.62 * length);
        ankle.y + (length * length - aside * aside).sqrt() - self.hip.y
    }
}

impl Foot {
    #[inline(never)]
    fn shape(&self, now: &Moment, cue: &Cue, pitch: f32) -> FootShape {
        let FootPose { roll, bend, .. } = self.pose;
        cue.limb.shape(pitch, roll, bend + self.pose.pitch - pitch, now.size)
    }

    /// Tells `limit` how far the hip may be above its animated height, and in how many seconds that will matter.
    pub fn limit_hip(&self, now: &Moment, cue: &Cue, reach: &Reach, limit: &mut dyn FnMut(f32, f32)) {
        let climb = (self.goal.spot.position.y - self.origin.spot.position.y).abs() / now.leg + now.rise.abs();
        let share = mix(EASY_REACH[0], EASY_REACH[1], smoothstep(0.0, UNEVEN, climb) * f32::from(now.striding));
        let mut limit_at = |time: f32, pitch: f32, hip_rise: f32| {
            let ahead = now.travel.ahead(time);
            // Only a foot that the body has passed rolls onto its toes.
            let behind = (self.goal.spot.position - reach.hip - ahead).dot(self.goal.spot.rotation * Vec3::Z) / now.leg;
            let pitch = mix(
                pitch,
                pitch.min(-EASY_TIPTOE),
                smoothstep(0.0, 0.4, behind) * f32::from(now.striding && self.firm[1]),
            );
            let shape = cue.limb.shape(pitch, 0.0, -pitch, now.size);
            limit(reach.headroom(reach.ankle(&self.goal.spot, &shape), ahead, share) - hip_rise, time);
        };
        match self.state {
            State::Swinging if self.plant().is_some() => {
                limit_at(self.swing.remaining, self.planted_pitch(now, cue.landing_pitch, 0.0), cue.hip_rise[0]);
            }
            State::Planted => {
                limit_at(0.0, self.pose.pitch, 0.0);
                if now.striding && cue.beat.until_lift > 0.0 {
                    limit_at(
                        cue.beat.until_lift,
                        self.planted_pitch(now, cue.lifting_pitch.min(0.0), f32::MAX),
                        cue.hip_rise[1],
                    );
                }
            }
            _ => {}
        }
    }

    /// How far the hip can be above its animated height before a foot that bears weight loses its ground.
    pub fn most_headroom(&self, now: &Moment, cue: &Cue, reach: &Reach) -> f32 {
        if self.plant().is_none() || (self.is_swinging() && !self.swing.is_due()) {
            return f32::MAX;
        }
        let at = |pitch| {
            reach.headroom(reach.ankle(&self.goal.spot, &self.shape(now, cue, pitch)), Vec3::ZERO, 1.0 - 1.5 * SOFTNESS)
        };
        // The heel can rise only so far in this step, and one that has just struck gains nothing by the toes' fall.
        let raised = (self.pose.pitch - self.tiptoe - 0.5 * HEEL_RATE * now.dt).max(-EASY_TIPTOE).min(self.pose.pitch);
        at(self.pose.pitch).max(if self.firm[1] { at(raised) } else { f32::MIN })
    }

    /// Puts the foot of a pose, which is in model space in `placed`, where it belongs.
    pub fn place(
        &mut self,
        ground: &mut Ground,
        now: &Moment,
        cue: &Cue,
        rig: &Analysis,
        placed: &[Transform],
        local: &mut [Transform],
    ) {
        let reach = Reach::new(cue.limb, placed);
        let mut spot = Spot { position: self.track.spot.position + Vec3::Y * self.pose.base.y, ..self.track.spot };
        let shape = self.tiptoe(now, cue, &reach, &spot);
        if self.is_swinging() && !cue.limb.splayed {
            // Where the ground has brought a foot close under its hip, the clip's lift would fold the leg flat.
            let crowding = reach.ankle(&spot, &shape).y - (reach.hip.y - FOLDED * reach.length);
            spot.position.y -= crowding.min(0.8 * self.pose.base.y).max(0.0);
        }
        let longest = (1.0 - SOFTNESS) * reach.length;
        let shortfall = |spot: &Spot| {
            let leg = reach.ankle(spot, &shape) - reach.hip;
            leg.unit_or_zero() * (soft_reach(leg.norm(), reach.length, SOFTNESS).min(longest) - leg.norm())
        };

        let bears = self.state == State::Planted || (self.is_swinging() && self.swing.is_due());
        let mut holds = bears && self.plant().is_some() && shortfall(&spot).norm() < 1e-3 * now.leg;
        if !holds {
            spot.position += shortfall(&spot);
        }
        if now.stages.reaction {
            if self.state != State::Planted {
                holds &= !keep_from_walls(ground, now, &mut spot, &shape);
            }
            holds &= self.keep_out(ground, now, &mut spot, &shape, holds);
            holds &= shortfall(&spot).norm() < 3e-3 * now.leg;
        }
        if now.stages.blending && !(holds && self.state == State::Planted) {
            holds &= !self.hold_back(now, cue, &mut spot);
        }
        self.last_placed = Some((spot.position, cue.animated.base));
        if holds && now.stages.soles && spot.position.y - self.track.spot.position.y > MOST_MISFIT * now.leg {
            // The ground is not as it was when the plant was chosen.
            self.track = ground.anchor(spot, self.goal.collider());
            self.touch_down(ground, now, cue);
        } else if holds {
            (self.state, self.planted) = (State::Planted, true);
        } else if self.state == State::Planted {
            self.lift(now, false);
        }
        bend_leg(rig, cue.limb, &spot, &shape, reach.ankle(&spot, &shape), placed, local);
    }

    /// The foot's shape, with its heel raised as far as that brings it within reach.
    fn tiptoe(&mut self, now: &Moment, cue: &Cue, reach: &Reach, spot: &Spot) -> FootShape {
        // With nothing under its toes, a foot would roll off the edge that it stands on.
        let rolls = self.firm[1] || (self.is_swinging() && self.swing.progress() < 0.5);
        self.tiptoe *= (1.0 - fade(now.dt, TIPTOE_HALF_LIFE)) * if rolls { 1.0 } else { 1.0 - self.swing.progress() };
        let pitch = self.pose.pitch;
        let excess = |raise: f32| {
            (reach.ankle(spot, &self.shape(now, cue, pitch - raise)) - reach.hip).norm()
                - (1.0 - 1.2 * SOFTNESS) * reach.length
        };
        let most = (MOST_TIPTOE + pitch).min(self.tiptoe + HEEL_RATE * now.dt);

        if self.state != State::Free && rolls && most > self.tiptoe && excess(self.tiptoe) > 0.0 {
            let (mut low, mut high) = ((self.tiptoe, excess(self.tiptoe)), (most, excess(most)));
            if high.1 < 0.0 {
                for _ in 0..3 {
                    let guess = mix(low.0, high.0, low.1 / (low.1 - high.1));
                    let guess = (guess, excess(guess));
                    *if guess.1 > 0.0 { &mut low } else { &mut high } = guess;
                }
                // From a raised toe the ankle first sinks, and the guesses creep.
                let guess = mix(low.0, high.0, low.1 / (low.1 - high.1));
                self.tiptoe = if pitch > 0.0 && excess(guess) > 0.0 { mix(guess, high.0, 0.5) } else { guess };
            } else if high.1 < low.1 - 0.02 * reach.length * (most - low.0) {
                self.tiptoe = most;
            }
        }
        self.shape(now, cue, pitch - self.tiptoe)
    }
}

/// Two-bone IK to `target`, then the sole and the toes.
fn bend_leg(
    rig: &Analysis,
    limb: &Limb,
    spot: &Spot,
    shape: &FootShape,
    target: Vec3,
    placed: &[Transform],
    local: &mut [Transform],
) {
    let joints = limb.joints;
    let [hip, knee, ankle] = [joints.hip, joints.knee, joints.ankle].map(|joint| placed[joint].translation);
    // The pose's own bend, steadied by the rig's hinge where the leg is nearly straight.
    let bend = (knee - hip).unit_or_zero().cross((ankle - knee).unit_or_zero());
    let hinge = (bend + 0.3 * (placed[joints.hip].rotation * limb.hinge)).unit().unwrap_or(Vec3::NEG_X);
    // The knee follows a foot that is locked while the body turns, but only so far, so that it never flips.
    let sole_turn =
        spot.rotation * shape.rotation * (placed[limb.sole_joint].rotation * limb.sole_rotation).conjugate();
    let followed = hinge + 0.8 * level(sole_turn * hinge);
    let bent = TwoBone { softness: SOFTNESS, ..TwoBone::new(hip, knee, ankle, target) }.bend(hinge, followed);

    let mut turn = |joint: usize, parent_turn: Quat, rotation: Quat| {
        let parent = rig.parents[joint].map_or(rig.placement, |parent| placed[parent]);
        local[joint].rotation =
            Transform { rotation: parent_turn * parent.rotation, ..parent }.local_rotation(rotation);
    };
    turn(joints.hip, Quat::IDENTITY, bent.hip_turn * placed[joints.hip].rotation);
    turn(joints.knee, bent.hip_turn, bent.knee_turn * placed[joints.knee].rotation);
    turn(joints.ankle, bent.knee_turn, sole_turn * placed[joints.ankle].rotation);
    if let Some(tie) = limb.tie {
        turn(tie.foot, Quat::IDENTITY, sole_turn * placed[tie.foot].rotation);
    }
    if let Some(toes) = limb.toes {
        turn(toes.joint, sole_turn, spot.rotation * shape.toe_rotation * toes.rotation);
    }
}
