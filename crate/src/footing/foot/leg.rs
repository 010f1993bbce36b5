//! The last stage: keeps a foot in reach and out of the ground, then bends the leg to it.

use super::{Cue, Foot, Moment, State};
use crate::footing::ground::{Ground, Spot};
use crate::footing::ik::soft_reach;
use crate::footing::marks::MarkKind;
use crate::footing::rig::{Analysis, FootPose, FootShape, Limb};
use crate::footing::transform::{fade, level, mix, smoothstep};
use crate::footing::{Transform, TwoBone};
use glam::{Quat, Vec2, Vec3};

/// The last share of a leg's length, over which its knee straightens softly. A planted foot stays short of it.
const SOFTNESS: f32 = 0.005;
/// The share of its length that a leg prefers, which leaves the pelvis room to be late.
const EASY_REACH: f32 = 0.988;
/// The share of its length that a swinging leg keeps between the heights of hip and ankle, if it can.
const FOLDED: f32 = 0.45;
/// Radians that a heel rises to keep a foot in reach: what the pelvis counts on, and the most.
const EASY_TIPTOE: f32 = 0.85;
const MOST_TIPTOE: f32 = 1.15;
/// Seconds, for a raised heel to come down.
const TIPTOE_HALF_LIFE: f32 = 0.04;
/// Leg lengths. Ground that stands higher over a sole is a wall, and ground that has sunk further is gone.
const WALL_HEIGHT: f32 = 0.45;
const MOST_SINKING: f32 = 0.12;
/// Leg lengths. A planted foot whose ground changes by more in one step has been knocked off it.
const MOST_KNOCK: f32 = 0.03;
/// Metres that a sole is lengthened by at both ends, so that rounding never leaves it inside a riser.
const SOLE_MARGIN: f32 = 0.002;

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
        Self { hip, length: hip.distance(knee) + knee.distance(ankle), ankle: ankle_offset }
    }

    fn ankle(&self, spot: &Spot, shape: &FootShape) -> Vec3 {
        spot.point(shape.joint + shape.rotation * self.ankle)
    }

    /// How far the hip can rise, once it has moved by `ahead`, with a share of the leg's length reaching an ankle.
    /// A foot that is far to one side does not pull the hip down after it: it lets go.
    fn headroom(&self, ankle: Vec3, ahead: Vec3, share: f32) -> f32 {
        let length = share * self.length;
        let aside = level(self.hip + ahead - ankle).length().min(0.62 * length);
        ankle.y + (length * length - aside * aside).sqrt() - self.hip.y
    }
}

impl Foot {
    fn shape(&self, now: &Moment, cue: &Cue, pitch: f32) -> FootShape {
        let FootPose { roll, bend, .. } = self.pose;
        cue.limb.shape(pitch, roll, bend + self.pose.pitch - pitch, now.size)
    }

    /// Tells `limit` how far the hip may be above its animated height, and in how many seconds that will matter.
    pub fn limit_hip(&self, now: &Moment, cue: &Cue, reach: &Reach, limit: &mut dyn FnMut(f32, f32)) {
        let mut limit_at = |time: f32, pitch: f32, hip_rise: f32| {
            let ahead = now.travel.velocity * time;
            // Only a foot that the body has passed rolls onto its toes.
            let behind = (self.goal.spot.position - reach.hip - ahead).dot(self.goal.spot.rotation * Vec3::Z) / now.leg;
            let pitch = mix(pitch, pitch.min(-EASY_TIPTOE), smoothstep(0.0, 0.4, behind) * f32::from(now.striding));
            let shape = cue.limb.shape(pitch, 0.0, -pitch, now.size);
            limit(reach.headroom(reach.ankle(&self.goal.spot, &shape), ahead, EASY_REACH) - hip_rise, time);
        };
        match self.state {
            State::Swinging if self.plant().is_some() => {
                limit_at(self.swing.remaining, self.planted_pitch(now, cue.landing_pitch, 0.0), cue.hip_rise[0]);
            }
            State::Planted => {
                limit_at(0.0, self.pose.pitch, 0.0);
                if now.striding && cue.beat.until_lift > 0.0 {
                    limit_at(cue.beat.until_lift, 0.0, cue.hip_rise[1]);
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
        at(self.pose.pitch).max(at(self.pose.pitch.min(-EASY_TIPTOE)))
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
        if self.is_swinging() {
            // Where the ground has brought a foot close under its hip, the clip's lift would fold the leg flat.
            let crowding = reach.ankle(&spot, &shape).y - (reach.hip.y - FOLDED * reach.length);
            spot.position.y -= crowding.min(0.8 * self.pose.base.y).max(0.0);
        }
        let longest = (1.0 - SOFTNESS) * reach.length;
        let shortfall = |spot: &Spot| {
            let leg = reach.ankle(spot, &shape) - reach.hip;
            leg.normalize_or_zero() * (soft_reach(leg.length(), reach.length, SOFTNESS).min(longest) - leg.length())
        };

        let bears = self.state == State::Planted || (self.is_swinging() && self.swing.is_due());
        let mut holds = bears && self.plant().is_some() && shortfall(&spot).length() < 1e-3 * now.leg;
        if !holds {
            spot.position += shortfall(&spot);
        }
        if now.stages.reaction {
            if self.state != State::Planted {
                holds &= !keep_from_walls(ground, now, &mut spot, &shape);
            }
            holds &= self.keep_out(ground, now, cue, &mut spot, &shape, holds);
            holds &= shortfall(&spot).length() < 3e-3 * now.leg;
        }
        if holds {
            (self.state, self.planted) = (State::Planted, true);
        } else if self.state == State::Planted {
            self.lift(now, false);
        }
        bend_leg(rig, cue.limb, &spot, &shape, reach.ankle(&spot, &shape), placed, local);
    }

    /// The foot's shape, with its heel raised as far as that brings it within reach.
    fn tiptoe(&mut self, now: &Moment, cue: &Cue, reach: &Reach, spot: &Spot) -> FootShape {
        self.tiptoe *= 1.0 - fade(now.dt, TIPTOE_HALF_LIFE);
        let pitch = self.pose.pitch;
        let excess = |raise: f32| {
            reach.ankle(spot, &self.shape(now, cue, pitch - raise)).distance(reach.hip)
                - (1.0 - 1.2 * SOFTNESS) * reach.length
        };
        // A heel comes up at a limited rate, in radians a second, so that the foot does not snap.
        let most = (MOST_TIPTOE + pitch).min(self.tiptoe + 12.0 * now.dt);
        if self.state != State::Free && most > self.tiptoe && excess(self.tiptoe) > 0.0 {
            let (mut low, mut high) = ((self.tiptoe, excess(self.tiptoe)), (most, excess(most)));
            if high.1 < 0.0 {
                for _ in 0..3 {
                    let guess = mix(low.0, high.0, low.1 / (low.1 - high.1));
                    let guess = (guess, excess(guess));
                    *if guess.1 > 0.0 { &mut low } else { &mut high } = guess;
                }
                self.tiptoe = mix(low.0, high.0, low.1 / (low.1 - high.1));
            } else if high.1 < low.1 - 0.02 * reach.length * (most - low.0) {
                self.tiptoe = most;
            }
        }
        self.shape(now, cue, pitch - self.tiptoe)
    }

    /// The last clamp, which is not blended: lifts a sole out of the ground. One that `bears`
    /// weight also settles onto the ground, and the result says whether it still has any.
    fn keep_out(
        &mut self,
        ground: &mut Ground,
        now: &Moment,
        cue: &Cue,
        spot: &mut Spot,
        shape: &FootShape,
        bears: bool,
    ) -> bool {
        let along = level(spot.rotation * Vec3::NEG_Z).normalize_or(Vec3::NEG_Z);
        let origin = spot.point(if self.pose.pitch > self.tiptoe { shape.sole[0] } else { shape.sole[2] });
        let mut sole =
            shape.sole.map(|point| spot.point(point)).map(|point| Vec2::new((point - origin).dot(along), point.y));
        sole[0].x -= SOLE_MARGIN;
        sole[2].x += SOLE_MARGIN;
        let (low, high) = (sole[0].min(sole[2]), sole[0].max(sole[2]));
        let (bottom, top) = (low.y - MOST_SINKING * now.leg, low.y.max(0.0) + WALL_HEIGHT * now.leg);
        ground.cut(origin, along, low.with_y(bottom), high.with_y(top));
        let walled = ground.slice.clear_to(low.x, high.x, top) < high.x;
        let contact =
            ground.slice.intrusion(sole, top, self.goal.collider()).filter(|contact| contact.0 > bottom - low.y);
        let rise = contact.map(|contact| contact.0);
        let kind = if rise.is_some() { MarkKind::Cast } else { MarkKind::Miss };
        if self.state != State::Free {
            ground.mark(
                kind,
                cue.index,
                origin.with_y(top),
                origin.with_y(rise.map_or(bottom, |rise| origin.y + rise)),
            );
        }
        spot.position.y += rise.map_or(0.0, |rise| if bears { rise } else { rise.max(0.0) });
        let knocked =
            self.state == State::Planted && rise.is_some_and(|rise| (rise - self.settled).abs() > MOST_KNOCK * now.leg);
        self.settled = rise.unwrap_or(0.0);
        // Whatever has moved in under the foot is its support now.
        if let Some((_, collider)) = contact.filter(|contact| bears && Some(contact.1) != self.goal.collider()) {
            self.goal = ground.anchor(*spot, Some(collider));
            (self.track, self.settled) = (self.goal, 0.0);
        }
        rise.is_some() && !walled && !knocked
    }
}

/// Draws a foot that has gone into a wall back towards the body, whose own column is known to be clear.
fn keep_from_walls(ground: &Ground, now: &Moment, spot: &mut Spot, shape: &FootShape) -> bool {
    let before = spot.position;
    let column = Vec3::Y * (spot.position.y.max(0.0) + WALL_HEIGHT * now.leg);
    for end in [shape.sole[0], shape.sole[2]] {
        let (direction, length) = level(spot.point(end)).normalize_and_length();
        if let Some((distance, _)) =
            (length > now.body.radius).then(|| ground.cast(column, direction, length)).flatten()
        {
            spot.position -= direction * (length - distance);
        }
    }
    spot.position != before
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
    let bend = (knee - hip).normalize_or_zero().cross((ankle - knee).normalize_or_zero());
    let hinge = (bend + 0.3 * (placed[joints.hip].rotation * limb.hinge)).normalize_or(Vec3::NEG_X);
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
    if let Some(toes) = limb.toes {
        turn(toes.joint, sole_turn, spot.rotation * shape.toe_rotation * toes.rotation);
    }
}
