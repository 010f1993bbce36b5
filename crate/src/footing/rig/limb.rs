//! The measurements of one leg, and the model of its foot: a sole that rolls from heel to toe.

use super::placement::{floor_under, foot_points};
use super::ties::Tie;
use crate::footing::math::{frame, level, rolled, wrap, yawed};
use crate::footing::trs::Trs;
use crate::footing::vectors::{Quat, Vec3, Vec4};
use crate::footing::{LegJoints, RigData};
use crate::math::{max, min};
use core::f32::consts::TAU;

/// Radians. Toes bend no further, so a foot that is pitched more stands on their tips.
const MOST_TOE_BEND: f32 = 0.95;
/// A rounded heel or toe ends where the sole's plane meets a tangent of this run over rise (55°). Its furthest vertex
/// would be a pivot in mid-air.
const BEVEL: f32 = 0.7;
/// Hip heights. A cartoon's boot is longer, but only this much of it must find ground, or it could never roll on a tread.
const LONGEST_SOLE: f32 = 0.65;
/// Radians. A foot is never tipped up this far, while one kicked back may be turned right over.
const MOST_PITCH: f32 = 2.0;

/// A leg in model space, at the size that the rig was analysed for.
#[derive(Clone, Debug)]
pub(crate) struct Limb {
    /// The joints that the solver bends, and the rig's own. They differ where joints had to be added.
    pub joints: LegJoints,
    pub own: LegJoints,
    /// For a foot that hangs from elsewhere than the leg.
    pub tie: Option<Tie>,
    /// Whether it reaches out from the body, so that its foot is never far under its hip.
    pub splayed: bool,
    /// From hip to ankle, straightened.
    pub length: f32,
    /// The knee's axis, along thigh × shin, in the hip joint's frame.
    pub hinge: Vec3,
    /// Where the hip is when standing.
    pub hip: Vec3,
    /// Half the distance from heel to toe.
    pub half_length: f32,
    /// How far the skin of a round or a very long boot reaches past the toe.
    pub nose: f32,
    /// The joint that the sole is fixed to: the ankle, or the paw under a hock.
    pub sole_joint: usize,
    /// The sole's frame (+y out of the ground, -z to the toe) in that joint's frame.
    pub sole_rotation: Quat,
    /// The sole joint in the sole's frame, whose origin is halfway from heel to toe.
    pub sole_offset: Vec3,
    /// The toes, where they bend by themselves.
    pub toes: Option<Toes>,
    /// The heel and the toe, each in the space of the joint that it follows.
    pub ends: [(usize, Vec3); 2],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Toes {
    pub joint: usize,
    /// The joint in the sole's frame.
    pub offset: Vec3,
    /// The joint's rotation in the sole's frame, with the toes flat.
    pub rotation: Quat,
}

/// A joint of a leg, as it stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bone {
    pub joint: usize,
    standing: Trs,
    is_hip: bool,
    /// Toes that the solver does not bend are part of a stiff sole.
    is_stiff: bool,
}

impl Bone {
    pub(super) fn new(joint: usize, standing: Trs, limbs: &[Limb]) -> Self {
        let is_stiff = |limb: &Limb| limb.joints.toe == Some(joint) && limb.toes.is_none() && limb.sole_joint != joint;
        let is_hip = limbs.iter().any(|limb| limb.joints.hip == joint);
        Self { joint, standing, is_hip, is_stiff: limbs.iter().any(is_stiff) }
    }

    /// Gives it its standing length.
    #[inline(always)]
    pub fn restore(&self, local: &mut Trs) {
        local.scale = self.standing.scale;
        if !self.is_hip {
            local.translation = self.standing.translation;
        }
        if self.is_stiff {
            local.rotation = self.standing.rotation;
        }
    }
}

/// A foot against its ground.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FootPose {
    /// Where the middle of the sole would be if the foot were rolled flat about its lower end. That point stays put
    /// all through a plant, and its height is the foot's lift.
    pub base: Vec3,
    pub yaw: f32,
    /// Positive with the toe up.
    pub pitch: f32,
    pub roll: f32,
    /// Of the toes, upwards.
    pub bend: f32,
    /// The height of the leg's hip in model space.
    pub hip: f32,
}

/// A pitched foot against its base.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FootShape {
    /// The sole's frame.
    pub rotation: Quat,
    /// The toes' frame.
    pub toe_rotation: Quat,
    /// The sole joint.
    pub joint: Vec3,
    /// Heel, ball and toe.
    pub sole: [Vec3; 3],
}

impl LegJoints {
    /// The hip, the knee and the ankle in a pose.
    #[inline(never)]
    pub(crate) fn positions(&self, pose: &[Trs]) -> [Vec3; 3] {
        [pose[self.hip].translation, pose[self.knee].translation, pose[self.ankle].translation]
    }
}

impl FootPose {
    pub fn to_channels(self) -> [Vec4; 2] {
        [self.base.extend(self.yaw), Vec4::new(self.pitch, self.roll, self.bend, self.hip)]
    }

    pub fn from_channels([place, turn]: [Vec4; 2]) -> Self {
        Self { base: place.truncate(), yaw: place.w, pitch: turn.x, roll: turn.y, bend: turn.z, hip: turn.w }
    }
}

impl Limb {
    /// Measures a leg in a standing pose. `bent` are other poses, which show the way that its knee bends.
    pub(super) fn new(
        data: &RigData,
        own: LegJoints,
        joints: LegJoints,
        tie: Option<Tie>,
        splayed: bool,
        pose: &[Trs],
        bent: &[Vec<Trs>],
    ) -> Self {
        let at = |joint: usize| pose[joint].translation;
        let length = at(joints.hip).apart(at(joints.knee)) + at(joints.knee).apart(at(joints.ankle));
        let floor = floor_under(data, &joints, pose);
        let hip_height = at(joints.hip).y - floor;
        let skin = foot_points(data, &joints, pose);
        // A high ankle is a hock, unless it stands in a boot: over a heel, and well behind its toes.
        let is_paw = |&toe: &usize| {
            let (ankle, bone) = (at(joints.ankle), at(toe) - at(joints.ankle));
            let has_heel = skin.iter().any(|point| point.y - floor < 0.06 * hip_height && point.z > ankle.z);
            let is_boot = has_heel && bone.z < 0.6 * bone.y && ankle.y - floor < 0.4 * hip_height;
            tie.is_some_and(|tie| tie.foot == toe) || (ankle.y - floor > 0.24 * hip_height && !is_boot)
        };
        let paw = joints.toe.filter(is_paw);
        let sole_joint = paw.unwrap_or(joints.ankle);

        let toe_offset = joints.toe.filter(|_| paw.is_none()).map(|toe| level(at(toe) - at(joints.ankle)));
        let toe_offset = toe_offset.filter(|offset| -offset.z > 0.06 * length && offset.x.abs() < -offset.z);
        let heading = toe_offset.map_or(Vec3::NEG_Z, Vec3::unit_or_zero);
        let under = level(at(sole_joint)) + Vec3::Y * floor;
        let (back, front) = skin.iter().fold((f32::MAX, f32::MIN), |(back, front), &point| {
            let (reach, inset) = ((point - under).dot(heading), BEVEL * (point.y - floor));
            (back.min(reach + inset), front.max(reach - inset))
        });
        let (back, front) = match toe_offset {
            _ if front - back > 0.04 * length => (back, front),
            _ if splayed => (-0.015 * length, 0.015 * length),
            Some(offset) => (-0.5 * offset.norm(), 1.5 * offset.norm()),
            None => (-0.06 * length, 0.12 * length),
        };

        let front = if joints == own && !splayed { front.min(back + LONGEST_SOLE * hip_height) } else { front };

        let sole = Trs::new(under + heading * (back + front) / 2.0, frame(Vec3::Y, heading), Vec3::ONE);
        let toes = joints.toe.filter(|_| toe_offset.is_some_and(|offset| offset.norm() < back + 0.9 * (front - back)));
        let toes = toes.map(|joint| Toes {
            joint,
            offset: sole.local_point(at(joint)),
            rotation: sole.rotation.conjugate() * pose[joint].rotation,
        });
        let end = |joint: usize, reach: f32| (joint, pose[joint].local_point(under + heading * reach));
        Self {
            joints,
            own,
            tie,
            splayed,
            length,
            hinge: hinge(&joints, pose, bent, joints != own && !splayed),
            hip: at(joints.hip),
            nose: skin.iter().fold(0.0, |nose, &point| max(nose, (point - under).dot(heading) - front)),
            half_length: (front - back) / 2.0,
            sole_joint,
            sole_rotation: pose[sole_joint].rotation.conjugate() * sole.rotation,
            sole_offset: sole.local_point(at(sole_joint)),
            toes,
            ends: [end(sole_joint, back), end(toes.map_or(sole_joint, |toes| toes.joint), front)],
        }
    }

    /// The heel and the toe in a pose.
    pub fn ends(&self, pose: &[Trs]) -> [Vec3; 2] {
        self.ends.map(|(joint, point)| pose[joint].point(point))
    }

    /// The foot of a pose that is `size` times the analysed one, against a ground plane.
    pub fn read(&self, pose: &[Trs], ground: &Trs, size: f32) -> FootPose {
        let rotation = ground.rotation.conjugate() * pose[self.sole_joint].rotation * self.sole_rotation;
        let right = rotation * Vec3::X;
        let yaw = libm::atan2f(-right.z, right.x);
        let roll = libm::atan2f(right.y, level(right).norm());
        let level_frame = yawed(yaw) * rolled(roll);
        let pitch_of = |rotation: Quat| {
            let forward = level_frame.conjugate() * rotation * Vec3::NEG_Z;
            MOST_PITCH - wrap(MOST_PITCH - libm::atan2f(forward.y, -forward.z), TAU)
        };
        let pitch = pitch_of(rotation);
        let toe_frame =
            |toes: Toes| ground.rotation.conjugate() * pose[toes.joint].rotation * toes.rotation.conjugate();
        let bend = self.toes.map_or(0.0, |toes| pitch_of(toe_frame(toes)) - pitch);
        let joint = yawed(yaw) * self.shape(pitch, roll, bend, size).joint;
        FootPose {
            base: ground.local_point(pose[self.sole_joint].translation) - joint,
            yaw,
            pitch,
            roll,
            bend,
            hip: pose[self.joints.hip].translation.y,
        }
    }

    /// The foot rolled onto its heel or its toe. The toes bend at most until they lie flat.
    #[inline(never)]
    pub fn shape(&self, pitch: f32, roll: f32, bend: f32, size: f32) -> FootShape {
        let bend = if self.toes.is_some() { max(min(min(bend, -pitch), MOST_TOE_BEND), 0.0) } else { 0.0 };
        let [sin, cos] = (Vec4::new(pitch, pitch + bend, roll, 0.0) * 0.5).sin_cos();
        // A pitch and then a roll.
        let side = Vec4::new(cos.z, sin.z, sin.z, cos.z);
        let rotation = Quat::from_vec4(side * Vec4::new(sin.x, sin.x, cos.x, cos.x));
        let toe_rotation = Quat::from_vec4(side * Vec4::new(sin.y, sin.y, cos.y, cos.y));
        let hinge = self.toes.map_or(Vec3::ZERO, |toes| toes.offset) * size;
        let (heel, toe) = (Vec3::Z * self.half_length * size, Vec3::NEG_Z * self.half_length * size);
        let sole = [
            rotation.rotate(heel - hinge),
            toe_rotation.rotate(Vec3::Z * hinge.z - hinge),
            toe_rotation.rotate(toe - hinge),
        ];
        let shift = if pitch >= 0.0 { heel - sole[0] } else { toe - sole[2] };
        let joint = rotation.rotate(self.sole_offset * size - hinge) + shift;
        FootShape { rotation, toe_rotation, joint, sole: [sole[0] + shift, sole[1] + shift, sole[2] + shift] }
    }
}

/// The mean axis that a knee bends about. One that never bends is taken to point forwards.
///
/// An ankle that was added lies under the middle of the foot, so there only a change from the standing bend counts.
fn hinge(leg: &LegJoints, standing: &[Trs], bent: &[Vec<Trs>], added: bool) -> Vec3 {
    let axis = |pose: &[Trs]| {
        let [hip, knee, ankle] = leg.positions(pose);
        pose[leg.hip].rotation.conjugate() * (knee - hip).unit_or_zero().cross((ankle - knee).unit_or_zero())
    };
    let forwards = standing[leg.hip].rotation.conjugate() * Vec3::NEG_X;
    let straight = if added { axis(standing) } else { Vec3::ZERO };
    let sum = bent.iter().fold(axis(standing) - straight, |sum, pose| sum + axis(pose) - straight);
    if sum.norm() > 0.1 { sum.unit_or_zero() } else { forwards }
}
