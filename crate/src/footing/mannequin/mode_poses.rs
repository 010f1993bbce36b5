//! The mannequin's pose in each movement mode. Lengths are in metres and angles in degrees; forwards is -z.

use super::clips::{hanging, wave};
use super::figure::{Figure, Hand};
use super::mode_animator::Parameters;
use super::posture::{Foot, Posture, curve};
use crate::footing::transform::{level, mix, smoothstep, wrap};
use crate::math::Measure;
use glam::{Vec3, vec3};

/// The sign along x of the left and of the right limb.
const SIDES: [f32; 2] = [-1.0, 1.0];
/// Metres that a climber, and one who shimmies, moves while each limb takes one new hold.
const CLIMB_STRIDE: f32 = 1.1;
const SHIMMY_STRIDE: f32 = 0.6;
/// Metres that one stroke adds to what a swimmer would do in the same time at rest.
const STROKE: f32 = 5.0;
/// Where a hanging character's ledge is: 1.05 heights over its feet.
const HANG_LEDGE: f32 = 1.89;
/// From a wall to a wrist whose hand is on it, and to the middle of a sole whose toes are.
const WRIST_GAP: f32 = 0.05;
const SOLE_GAP: f32 = 0.12;

/// A limb that keeps its hold for half a cycle and then reaches for the next: its offset along the way, from 1 to -1
/// and back, and from 0 to 1 how far it has let go.
fn hold(phase: f32) -> (f32, f32) {
    match wrap(phase, 1.0) {
        held @ ..0.5 => (1.0 - 4.0 * held, 0.0),
        free => (2.0 * smoothstep(0.5, 1.0, free) - 1.0, -wave(free - 0.25)),
    }
}

/// Treads water at rest, and lies along its way in a breaststroke.
pub(super) fn swim(now: &Parameters) -> Figure {
    let effort = now.effort(1.8);
    let phase = wrap(0.6 * now.seconds + now.swum / STROKE, 1.0);
    let heading = libm::atan2f(level(now.velocity).norm(), now.velocity.y).to_degrees();
    let hand = |side: f32| {
        let sculling = vec3(0.5 + 0.12 * wave(phase), 1.24, -0.22 + 0.14 * wave(phase));
        let stroking = vec3(
            curve(&[(0.0, 0.08), (0.2, 0.1), (0.5, 0.6), (0.75, 0.12), (1.0, 0.08)], phase),
            curve(&[(0.0, 1.97), (0.2, 1.98), (0.5, 1.68), (0.72, 1.42), (1.0, 1.97)], phase),
            curve(&[(0.0, -0.12), (0.4, -0.14), (0.7, -0.28), (1.0, -0.12)], phase),
        );
        Hand { wrist: sculling.lerp(stroking, effort) * vec3(side, 1.0, 1.0), elbow: vec3(side, -0.4, 0.3) }
    };
    let foot = |side: f32| {
        let treading = vec3(0.17 * side, 0.2 + 0.1 * side * wave(phase), 0.08 + 0.14 * side * wave(phase - 0.25));
        let kicking = vec3(0.1 * side, -0.1, 0.1 + 0.15 * side * wave(3.0 * phase));
        hanging(treading.lerp(kicking, effort), mix(-40.0, -72.0, effort))
    };
    let posture = Posture {
        hips: vec3(0.0, 0.94 + 0.012 * wave(phase - 0.2), 0.03),
        pelvis: vec3(mix(8.0, 0.0, effort), 0.0, 0.0),
        chest: vec3(mix(8.0, -9.0, effort), 0.0, 0.0),
        head: vec3(-42.0 * effort, 0.0, 0.0),
        feet: SIDES.map(foot),
        ..Posture::default()
    };
    Figure { posture, hands: Some(SIDES.map(hand)), lie: effort * 0.8 * heading }
}

/// Hovers with a knee up, and at speed lies forwards behind one fist.
pub(super) fn fly(now: &Parameters) -> Figure {
    let (effort, bob) = (now.effort(3.5), wave(0.45 * now.seconds));
    let heading = libm::atan2f(level(now.velocity).norm(), now.velocity.y.abs()).to_degrees();
    // Sinking, it goes feet first.
    let ahead = effort * smoothstep(-0.9, -0.5, now.velocity.unit_or_zero().y);
    let posture = Posture {
        hips: vec3(0.0, 0.97 + 0.02 * bob, 0.0),
        chest: vec3(-5.0, 0.0, 0.0),
        head: vec3(-0.5 * ahead * heading, 0.0, 0.0),
        arms: [
            vec3(-8.0, 24.0 + 3.0 * bob, 22.0).lerp(vec3(-10.0, 10.0, 8.0), ahead),
            vec3(-8.0, 24.0 + 3.0 * bob, 22.0).lerp(vec3(165.0, 6.0, 4.0), ahead),
        ],
        feet: [
            hanging(vec3(-0.07, mix(0.2, 0.04, ahead) + 0.02 * bob, 0.14), -66.0),
            hanging(vec3(0.06, 0.02 * bob - 0.07, 0.04), -62.0),
        ],
        ..Posture::default()
    };
    Figure { posture, hands: None, lie: 0.75 * ahead * heading }
}

/// Each hand moves with the other side's foot.
pub(super) fn climb(now: &Parameters) -> Figure {
    let limb = |side: f32, lag: f32| {
        let (rise, free) = hold(now.climbed / CLIMB_STRIDE + 0.25 * side + lag);
        let (shift, _) = hold(now.across / SHIMMY_STRIDE + 0.25 * side + lag);
        vec3(0.12 * shift, 0.25 * CLIMB_STRIDE * rise, 0.08 * free - now.wall)
    };
    let sway = wave(now.climbed / CLIMB_STRIDE);
    let hand = |side: f32| Hand {
        wrist: vec3(0.25 * side, 1.58, WRIST_GAP) + limb(side, 0.0),
        elbow: vec3(0.7 * side, -1.0, 0.3),
    };
    let foot = |side: f32| Foot {
        yaw: -36.0 * side,
        ..hanging(vec3(0.17 * side, 0.24, SOLE_GAP) + limb(side, 0.5) * vec3(0.6, 0.9, 1.0), -8.0)
    };
    let posture = Posture {
        hips: vec3(0.025 * sway, 0.9, 0.22),
        pelvis: vec3(16.0, 0.0, 3.0 * sway),
        chest: vec3(12.0, 0.0, -4.0 * sway),
        head: vec3(-8.0 - 9.0 * now.velocity.y.clamp(-2.0, 2.0), 0.0, 0.0),
        feet: SIDES.map(foot),
        ..Posture::default()
    };
    Figure { posture, hands: Some(SIDES.map(hand)), lie: 0.0 }
}

/// From straight arms, with the toes against the wall.
pub(super) fn hang(now: &Parameters) -> Figure {
    let limb = |side: f32| hold(now.across / SHIMMY_STRIDE + 0.25 * side);
    let (drift, breath) = (now.velocity.x.clamp(-1.5, 1.5), wave(0.4 * now.seconds));
    let hand = |side: f32| {
        let (shift, free) = limb(side);
        let x = 0.27 * side + 0.25 * SHIMMY_STRIDE * shift;
        Hand { wrist: vec3(x, HANG_LEDGE - 0.05 + 0.03 * free, 0.02 - now.wall), elbow: vec3(side, -0.3, 0.4) }
    };
    let foot = |side: f32| {
        let x = 0.13 * side - 0.06 * limb(side).0 - 0.07 * drift;
        hanging(vec3(x, -0.08 - 0.03 * side, SOLE_GAP - now.wall), -38.0)
    };
    let posture = Posture {
        hips: vec3(-0.03 * drift, 0.85 + 0.004 * breath, 0.06),
        pelvis: vec3(10.0, 0.0, -4.0 * drift),
        chest: vec3(7.0, 0.0, -2.0 * drift),
        head: vec3(-20.0, -30.0 * drift, 0.0),
        feet: SIDES.map(foot),
        ..Posture::default()
    };
    Figure { posture, hands: Some(SIDES.map(hand)), lie: 0.0 }
}

/// Pulls on the edge, presses down on it and brings a knee up. The body's way is the mode's, so the pose goes by
/// how high the ledge still is.
pub(super) fn mantle(now: &Parameters) -> Figure {
    let ledge = now.ledge.clamp(0.0, HANG_LEDGE);
    let by_ledge = |keys: &[(f32, f32)]| curve(keys, ledge);
    let lean = by_ledge(&[(0.0, 42.0), (0.35, 62.0), (0.8, 42.0), (1.3, 12.0), (1.9, 6.0)]);
    let edge = -now.edge.max(0.0);
    let hand = |side: f32| Hand {
        wrist: vec3(
            0.27 * side,
            by_ledge(&[(0.0, 0.55), (0.4, 0.5), (0.8, 0.86), (1.9, 1.87)]),
            edge.min(-0.25) - 0.06,
        ),
        elbow: vec3(0.8 * side, by_ledge(&[(0.9, 0.3), (1.5, -0.8)]), 0.7),
    };
    let on_top = smoothstep(0.95, 0.6, ledge);
    let braced = vec3(0.14, 0.38, SOLE_GAP - now.wall);
    let leading = braced.lerp(vec3(0.2, ledge, edge.min(-0.15) - 0.04), on_top);
    let trailing =
        vec3(-0.11, by_ledge(&[(0.0, 0.03), (0.4, -0.08), (1.0, 0.05)]), by_ledge(&[(0.0, 0.25), (1.0, 0.0)]));
    let posture = Posture {
        hips: vec3(0.0, by_ledge(&[(0.0, 0.66), (0.4, 0.76), (0.9, 0.92), (1.9, 0.86)]), 0.1),
        pelvis: vec3(0.6 * lean, 0.0, 5.0 * on_top),
        chest: vec3(lean, 0.0, 0.0),
        head: vec3(0.5 * lean - 14.0, 0.0, 0.0),
        feet: [hanging(trailing, -45.0), Foot { yaw: -25.0, ..hanging(leading, mix(-15.0, 0.0, on_top)) }],
        ..Posture::default()
    };
    Figure { posture, hands: Some(SIDES.map(hand)), lie: 0.0 }
}

/// Braced on a hand and both feet, and looking over a shoulder for the jump.
pub(super) fn wall(now: &Parameters) -> Figure {
    let judder = 0.004 * wave(9.0 * now.seconds) * now.effort(1.5);
    let hands = [
        Hand { wrist: vec3(-0.52, 1.12, 0.3), elbow: vec3(-0.4, 0.2, 1.0) },
        Hand { wrist: vec3(0.14, 1.76 + judder, WRIST_GAP - now.wall), elbow: vec3(1.0, -0.6, 0.2) },
    ];
    let posture = Posture {
        hips: vec3(0.0, 0.88, 0.26),
        pelvis: vec3(20.0, 14.0, 0.0),
        chest: vec3(16.0, 38.0, 0.0),
        head: vec3(12.0, 85.0, 0.0),
        feet: [
            hanging(vec3(-0.13, judder, SOLE_GAP - now.wall), -20.0),
            hanging(vec3(0.14, 0.34 - judder, SOLE_GAP - now.wall), 35.0),
        ],
        ..Posture::default()
    };
    Figure { posture, hands: Some(hands), lie: 0.0 }
}

/// A low lunge, with the arms swept back.
pub(super) fn dash(_: &Parameters) -> Figure {
    let posture = Posture {
        hips: vec3(0.0, 0.8, 0.05),
        pelvis: vec3(36.0, -8.0, 0.0),
        chest: vec3(48.0, 6.0, 0.0),
        head: vec3(12.0, 0.0, 0.0),
        arms: [Vec3::new(-32.0, 24.0, 12.0); 2],
        feet: [hanging(vec3(-0.1, 0.24, -0.16), -28.0), hanging(vec3(0.1, 0.16, 0.72), -78.0)],
        ..Posture::default()
    };
    Figure { posture, hands: None, lie: 0.0 }
}
