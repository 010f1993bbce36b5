//! The mannequin's clips. Lengths are in metres and angles in degrees; forwards is -z.

use super::posture::{Foot, Posture, curve, record};
use crate::footing::Clip;
use crate::footing::math::{mix, smoothstep, wrap};
use crate::footing::vectors::{Vec3, vec3};
use core::f32::consts::TAU;
use glam::{Vec2, vec2};

type Keys = &'static [(f32, f32)];

/// One cycle of two steps, which starts as the left heel lands.
#[derive(Clone, Copy)]
struct Gait {
    seconds: f32,
    speed: f32,
    /// The share of the cycle for which a foot is down.
    duty: f32,
    /// How far ahead of the hips a sole's middle lands, and how far from the centre line.
    lead: f32,
    track: f32,
    /// Over the whole cycle.
    pitch: Keys,
    /// Over the swing.
    lift: Keys,
    hip_height: f32,
    /// How far the hips rise and fall, and the phase at which they are lowest.
    bob: (f32, f32),
    /// How far the hips shift over the standing foot and turn with the stride.
    sway: (f32, f32),
    lean: f32,
    /// The middle of the arms' swing, and its size.
    swing: (f32, f32),
    /// The elbows' least bend, and what a forward swing adds.
    elbow: (f32, f32),
    gradient: Vec2,
}

const WALK: Gait = Gait {
    seconds: 1.0,
    speed: 1.4,
    duty: 0.59,
    lead: 0.38,
    track: 0.075,
    pitch: &[
        (0.0, 22.0),
        (0.1, 0.0),
        (0.3, 0.0),
        (0.4, -4.5),
        (0.5, -17.0),
        (0.6, -62.0),
        (0.67, -67.0),
        (0.8, -11.0),
        (0.92, 5.0),
        (1.0, 22.0),
    ],
    lift: &[(0.0, 0.0), (0.25, 0.028), (0.55, 0.03), (0.8, 0.021), (1.0, 0.0)],
    hip_height: 0.918,
    bob: (0.015, 0.024),
    sway: (0.02, 5.0),
    lean: 3.0,
    swing: (-4.0, 17.0),
    elbow: (14.0, 22.0),
    gradient: Vec2::ZERO,
};

const WALK_UP: Gait = Gait {
    speed: 1.05,
    duty: 0.6,
    lead: 0.31,
    pitch: &[(0.0, 0.0), (0.32, 0.0), (0.48, -16.0), (0.63, -55.0), (0.85, -10.0), (1.0, 0.0)],
    lift: &[(0.0, 0.0), (0.3, 0.04), (0.75, 0.045), (1.0, 0.0)],
    hip_height: 0.905,
    lean: 13.0,
    swing: (8.0, 20.0),
    elbow: (30.0, 28.0),
    gradient: vec2(0.0, -0.5),
    ..WALK
};

const WALK_DOWN: Gait = Gait {
    seconds: 0.9,
    speed: 1.1,
    duty: 0.58,
    lead: 0.28,
    track: 0.085,
    pitch: &[(0.0, 0.0), (0.3, 0.0), (0.45, -12.0), (0.62, -40.0), (0.85, -10.0), (1.0, 0.0)],
    hip_height: 0.89,
    bob: (0.012, 0.1),
    sway: (0.022, 3.0),
    lean: 1.0,
    swing: (-3.0, 11.0),
    elbow: (24.0, 16.0),
    gradient: vec2(0.0, 0.5),
    ..WALK
};

const WALK_ACROSS: Gait =
    Gait { speed: 1.25, lead: 0.33, track: 0.09, hip_height: 0.89, sway: (0.015, 4.0), lean: 5.0, ..WALK };

const RUN: Gait = Gait {
    seconds: 0.72,
    speed: 4.0,
    duty: 0.3,
    lead: 0.3,
    track: 0.055,
    pitch: &[(0.0, 6.0), (0.05, 0.0), (0.12, 0.0), (0.3, -54.0), (0.48, -92.0), (0.72, -30.0), (0.9, 2.0), (1.0, 6.0)],
    lift: &[(0.0, 0.0), (0.15, 0.14), (0.36, 0.23), (0.6, 0.09), (0.85, 0.05), (1.0, 0.0)],
    hip_height: 0.905,
    bob: (0.035, 0.13),
    sway: (0.008, 7.0),
    lean: 9.0,
    swing: (-4.0, 34.0),
    elbow: (72.0, 30.0),
    gradient: Vec2::ZERO,
};

const CROUCH_WALK: Gait = Gait {
    duty: 0.6,
    speed: 1.1,
    seconds: 0.8,
    lead: 0.36,
    track: 0.11,
    pitch: &[(0.0, 8.0), (0.1, 0.0), (0.25, 0.0), (0.62, -50.0), (0.85, -8.0), (1.0, 8.0)],
    hip_height: 0.54,
    bob: (0.008, 0.05),
    lean: 52.0,
    swing: (58.0, 12.0),
    elbow: (55.0, 10.0),
    ..WALK
};

pub(super) fn all() -> Vec<Clip> {
    let gaits = [
        ("walk", WALK),
        ("run", RUN),
        ("crouch walk", CROUCH_WALK),
        ("walk up", WALK_UP),
        ("walk down", WALK_DOWN),
        ("walk left", Gait { gradient: vec2(-0.45, 0.0), ..WALK_ACROSS }),
        ("walk right", Gait { gradient: vec2(0.45, 0.0), ..WALK_ACROSS }),
    ];
    let mut clips = vec![
        record("idle", 4.0, &idle),
        record("jump", 0.45, &jump),
        record("fall", 1.0, &fall),
        record("land", 0.45, &land),
        record("crouch", 3.0, &crouch),
        record("skate", 2.4, &skate),
        record("step off", 0.4, &step_off),
    ];
    clips.extend(gaits.map(|(name, gait)| record(name, gait.seconds, &|phase| gait.posture(phase))));
    clips
}

fn wave(phase: f32) -> f32 {
    libm::cosf(TAU * phase)
}

impl Gait {
    fn posture(&self, phase: f32) -> Posture {
        // 1 as the left leg reaches forwards, and 1 as it bears the weight.
        let (stride, bearing) = (wave(phase + 0.3 - self.duty / 2.0), wave(phase - self.duty / 2.0));
        let dip = wave(2.0 * (phase - self.bob.1));
        let arm = |forwards: f32| {
            vec3(self.swing.0 + self.swing.1 * forwards, 6.0, self.elbow.0 + self.elbow.1 * (forwards + 1.0) / 2.0)
        };
        let tip = 8.0 * self.gradient.x;
        Posture {
            hips: vec3(-self.sway.0 * bearing, self.hip_height - self.bob.0 * dip, 0.002 * self.lean),
            pelvis: vec3(0.6 * self.lean, -self.sway.1 * stride, tip - 2.5 * wave(phase - 0.15)),
            chest: vec3(self.lean + 0.8 * dip, 1.1 * self.sway.1 * stride, 0.8 * bearing - 0.3 * tip),
            head: vec3(0.3 * self.lean + 2.0 + 12.0 * self.gradient.y.max(0.0) - 0.7 * dip, stride, 0.0),
            arms: [arm(-stride), arm(stride)],
            feet: [self.foot(phase, -1.0), self.foot(phase + 0.5, 1.0)],
            gradient: self.gradient,
            ..Posture::default()
        }
    }

    fn foot(&self, phase: f32, side: f32) -> Foot {
        let phase = wrap(phase, 1.0);
        let swing = ((phase - self.duty) / (1.0 - self.duty)).max(0.0);
        let behind = self.speed * self.seconds * (phase - smoothstep(0.0, 1.0, swing)) - self.lead;
        Foot {
            base: vec3(side * self.track, curve(self.lift, swing), behind),
            yaw: -4.0 * side,
            pitch: curve(self.pitch, phase),
            grip: 1.0 - smoothstep(0.0, 0.4, swing),
        }
    }
}

/// Feet flat on the ground, `track` from the centre line and turned out by `splay`.
fn standing(track: f32, splay: f32) -> [Foot; 2] {
    [-1.0, 1.0].map(|side| Foot { base: vec3(side * track, 0.0, -0.04), yaw: -side * splay, ..Foot::default() })
}

fn hanging(base: Vec3, pitch: f32) -> Foot {
    Foot { base, pitch, ..Foot::default() }
}

fn idle(phase: f32) -> Posture {
    let (shift, breath) = (wave(phase), wave(2.0 * phase));
    Posture {
        hips: vec3(0.012 * shift, 0.935, 0.0),
        pelvis: vec3(1.0, 0.0, 0.6 * shift),
        chest: vec3(1.0 + 0.8 * breath, 1.5 * wave(phase - 0.2), -0.8 * shift),
        head: vec3(1.0 - 0.6 * breath, 5.0 * wave(phase - 0.3), 0.0),
        arms: [vec3(-1.0 + breath, 6.0, 12.0); 2],
        feet: standing(0.1, 7.0),
        ..Posture::default()
    }
}

fn crouch(phase: f32) -> Posture {
    let breath = wave(phase);
    Posture {
        hips: vec3(0.0, 0.49 + 0.004 * breath, 0.17),
        pelvis: vec3(30.0, 0.0, 0.0),
        chest: vec3(50.0 + breath, 0.0, 0.0),
        head: vec3(12.0, 6.0 * wave(phase - 0.25), 0.0),
        arms: [vec3(62.0, 10.0, 55.0); 2],
        feet: standing(0.14, 14.0),
        ..Posture::default()
    }
}

fn jump(phase: f32) -> Posture {
    let tuck = smoothstep(0.0, 0.9, phase);
    Posture {
        hips: vec3(0.0, 0.95, 0.0),
        pelvis: vec3(4.0, 0.0, 0.0),
        chest: vec3(mix(2.0, 9.0, tuck), 6.0 * tuck, 0.0),
        arms: [vec3(mix(10.0, -25.0, tuck), 22.0, 50.0), vec3(mix(25.0, 55.0, tuck), 16.0, 70.0)],
        feet: [
            hanging(vec3(-0.09, mix(0.05, 0.33, tuck), mix(-0.02, -0.2, tuck)), -25.0),
            hanging(vec3(0.09, mix(0.0, 0.18, tuck), mix(0.08, 0.3, tuck)), mix(-45.0, -65.0, tuck)),
        ],
        ..Posture::default()
    }
}

fn fall(phase: f32) -> Posture {
    let (paddle, flap) = (wave(phase), wave(phase - 0.25));
    Posture {
        hips: vec3(0.0, 0.94, 0.0),
        pelvis: vec3(3.0, 0.0, 0.0),
        chest: vec3(7.0, 2.0 * paddle, 0.0),
        head: vec3(14.0, 0.0, 0.0),
        arms: [vec3(15.0 - 7.0 * paddle, 48.0 + 6.0 * flap, 35.0), vec3(15.0 + 7.0 * paddle, 48.0 - 6.0 * flap, 35.0)],
        feet: [
            hanging(vec3(-0.11, 0.05 + 0.015 * flap, -0.07 + 0.025 * paddle), -18.0),
            hanging(vec3(0.11, 0.015 - 0.015 * flap, -0.01 - 0.025 * paddle), -30.0),
        ],
        ..Posture::default()
    }
}

fn land(phase: f32) -> Posture {
    let sink = curve(&[(0.0, 0.3), (0.25, 1.0), (1.0, 0.0)], phase);
    Posture {
        hips: vec3(0.0, 0.93 - 0.38 * sink, 0.14 * sink),
        pelvis: vec3(24.0 * sink, 0.0, 0.0),
        chest: vec3(40.0 * sink, 0.0, 0.0),
        head: vec3(14.0 * sink, 0.0, 0.0),
        arms: [vec3(58.0 * sink, 6.0 + 20.0 * sink, 12.0 + 35.0 * sink); 2],
        feet: standing(0.1, 7.0),
        ..Posture::default()
    }
}

/// Side on, with the left foot in front.
fn skate(phase: f32) -> Posture {
    let (pump, sway) = (wave(phase), wave(phase - 0.25));
    let foot = |z: f32, yaw: f32| Foot { base: vec3(0.0, 0.0, z), yaw, ..Foot::default() };
    Posture {
        hips: vec3(-0.08, 0.8 + 0.015 * pump, 0.01 * sway),
        pelvis: vec3(12.0, -72.0, 0.0),
        chest: vec3(19.0 - 2.0 * pump, -52.0, 2.0 * sway),
        head: vec3(6.0, -10.0, 0.0),
        arms: [vec3(12.0, 38.0 + 4.0 * sway, 25.0), vec3(8.0, 32.0 - 4.0 * sway, 30.0)],
        feet: [foot(-0.2, -62.0), foot(0.2, -92.0)],
        ..Posture::default()
    }
}

fn step_off(phase: f32) -> Posture {
    let out = smoothstep(0.0, 0.8, phase);
    Posture {
        hips: vec3(0.0, 0.92 - 0.04 * out, 0.0),
        pelvis: vec3(4.0, -5.0 * out, 0.0),
        chest: vec3(9.0, 4.0 * out, 0.0),
        head: vec3(24.0, 0.0, 0.0),
        arms: [vec3(-8.0 * out, 8.0 + 22.0 * out, 28.0), vec3(22.0 * out, 8.0 + 22.0 * out, 32.0)],
        feet: [
            hanging(vec3(-0.08, mix(0.09, 0.0, out), mix(-0.1, -0.33, out)), -18.0),
            hanging(vec3(0.08, 0.14 * out, mix(0.05, 0.36, out)), mix(-10.0, -55.0, out)),
        ],
        ..Posture::default()
    }
}
