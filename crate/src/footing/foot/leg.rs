//! The last stage: keeps a foot in reach and out of the ground, then bends the leg to it.

use super::clamp::keep_from_walls;
use super::{Cue, Foot, Moment, State};
use crate::footing::bones::Bones;
use crate::footing::ground::{Ground, Spot};
use crate::footing::math::{fade, level, mix, smoothstep};
use crate::footing::rig::{Analysis, FootPose, FootShape, Limb};
use crate::footing::trs::Trs;
use crate::footing::vectors::{Quat, Vec3};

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
    pub fn new(limb: &Limb, pose: &[Trs]) -> Self {
        let [hip, knee, ankle] = limb.joints.positions(pose);
        let sole = &pose[limb.sole_joint];
        let hock = || (sole.rotation * limb.sole_rotation).conjugate() * (ankle - sole.translation);
        let ankle_offset = if limb.sole_joint == limb.joints.ankle { Vec3::ZERO } else { hock() };
        Self { hip, length: (knee - hip).norm() + (ankle - knee).norm(), ankle: ankle_offset }
    }

    #[inline(never)]
    fn ankle(&self, spot: &Spot, shape: &FootShape) -> Vec3 {
        let own = if self.ankle == Vec3::ZERO { shape.joint } else { shape.joint + shape.rotation * self.ankle };
        spot.position + spot.rotation.rotate(own)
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
    pub fn limit_hip(&self, now: &Moment, cue: &Cue, reach: &Reach, mut limit: impl FnMut(f32, f32)) {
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
        // A stilt cannot reach down, so a body that hops on stilts is left to its hop.
        let is_stilt = cue.limb.own.hip != cue.limb.joints.hip;
        let hop = |hip: f32| if is_stilt { (hip - cue.limb.hip.y * now.size).max(0.0) } else { 0.0 };
        let coming = |time: f32| {
            let foot = now.blend.foot(cue.index, time.max(0.0));
            (foot.pitch * (1.0 - now.warp.flatness), foot.hip - cue.hip - hop(foot.hip))
        };
        match self.state {
            State::Swinging if self.plant().is_some() => {
                let (pitch, hip_rise) = coming(cue.beat.until_landing);
                limit_at(self.swing.remaining, self.planted_pitch(now, pitch, 0.0), hip_rise);
            }
            State::Planted => {
                limit_at(0.0, self.pose.pitch, -hop(cue.hip));
                if now.striding && cue.beat.until_lift > 0.0 {
                    let (pitch, hip_rise) = coming(cue.beat.until_lift);
                    limit_at(cue.beat.until_lift, self.planted_pitch(now, pitch.min(0.0), f32::MAX), hip_rise);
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
    #[inline(never)]
    pub fn place(
        &mut self,
        ground: &mut Ground,
        now: &Moment,
        cue: &Cue,
        rig: &Analysis,
        placed: &[Trs],
        local: &mut [Trs],
    ) {
        let hip = placed[cue.limb.joints.hip].translation;
        // A tied foot has not turned with the body.
        let reach = if cue.limb.tie.is_some() { Reach::new(cue.limb, placed) } else { Reach { hip, ..cue.reach } };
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
            let span = leg.norm();
            if span > longest { leg * (longest / span - 1.0) } else { Vec3::ZERO }
        };

        let bears = self.state == State::Planted || (self.is_swinging() && self.swing.is_due());
        let short = shortfall(&spot);
        let mut holds = bears && self.plant().is_some() && short.norm() < 1e-3 * now.leg;
        if !holds {
            spot.position += short;
        }
        if now.stages.reaction && !self.is_in_the_open(ground, &spot, &shape, holds) {
            if self.state != State::Planted {
                holds &= !keep_from_walls(ground, now, &mut spot, &shape);
            }
            holds &= self.keep_out(ground, now, &mut spot, &shape, holds);
            holds = holds && shortfall(&spot).norm() < 3e-3 * now.leg;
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
        let excess_of =
            |shape: &FootShape| reach.ankle(spot, shape).apart(reach.hip) - (1.0 - 1.2 * SOFTNESS) * reach.length;
        let excess = |raise: f32| excess_of(&self.shape(now, cue, pitch - raise));
        let shape = self.shape(now, cue, pitch - self.tiptoe);
        let most = (MOST_TIPTOE + pitch).min(self.tiptoe + HEEL_RATE * now.dt);

        if self.state != State::Free && rolls && most > self.tiptoe && excess_of(&shape) > 0.0 {
            let (mut low, mut high) = ((self.tiptoe, excess_of(&shape)), (most, excess(most)));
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
            return self.shape(now, cue, pitch - self.tiptoe);
        }
        shape
    }
}

/// Two-bone IK to `target`, then the sole and the toes.
#[inline(never)]
fn bend_leg(
    rig: &Analysis,
    limb: &Limb,
    spot: &Spot,
    shape: &FootShape,
    target: Vec3,
    placed: &[Trs],
    local: &mut [Trs],
) {
    let joints = limb.joints;
    let [hip, knee, ankle] = joints.positions(placed);
    // The pose's own bend, steadied by the rig's hinge where the leg is nearly straight.
    let (thigh, shin) = (knee - hip, ankle - knee);
    let bend = thigh.cross(shin) / (thigh.length_squared() * shin.length_squared() + 1e-30).sqrt();
    let hinge = (bend + 0.3 * (placed[joints.hip].rotation * limb.hinge)).unit_or(Vec3::NEG_X);
    // The knee follows a foot that is locked while the body turns, but only so far, so that it never flips.
    let sole_turn =
        spot.rotation * shape.rotation * (placed[limb.sole_joint].rotation * limb.sole_rotation).conjugate();
    let followed = hinge + 0.8 * level(sole_turn * hinge);
    let bent = Bones { hip, knee, ankle, target, softness: SOFTNESS }.bend(hinge, followed);

    let mut turn = |joint: usize, parent_turn: Quat, rotation: Quat| {
        let parent = rig.parents[joint].map_or(&rig.placement, |parent| &placed[parent]);
        local[joint].rotation =
            Trs { rotation: parent_turn.after(parent.rotation), ..*parent }.local_rotation(rotation);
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
