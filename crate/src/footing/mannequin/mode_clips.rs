//! The mannequin's clips for the modes in which it does not stand, as tables of evenly spaced key postures.

use super::posture::{Foot, Posture, record};
use crate::footing::Clip;
use crate::footing::vectors::Vec3;

/// Centimetres and degrees, in the order of the headings over each table. Forwards is -z.
type Key = [i16; 29];

/// A breaststroke.
#[rustfmt::skip]
const SWIM: &[Key] = &[
    // hips     pelvis   chest      head       lie left wrist     right wrist   left foot              right foot
    [0, 94, 0,  0, 0, 0,  -6, 0, 0, -40, 0, 0, 78,  -6, 198, -12,  6, 198, -12,  -8, -10, 16,   0, -72,  8, -10, 16,   0, -72],
    [0, 94, 0,  0, 0, 0,  -8, 0, 0, -44, 0, 0, 78, -24, 197, -10, 24, 197, -10,  -7, -10, 18,   0, -74,  7, -10, 18,   0, -74],
    [0, 94, 0,  0, 0, 0, -13, 0, 0, -50, 0, 0, 75, -54, 176, -16, 54, 176, -16,  -8,  -7, 26,   0, -78,  8,  -7, 26,   0, -78],
    [0, 94, 0,  0, 0, 0, -19, 0, 0, -52, 0, 0, 69, -24, 148, -24, 24, 148, -24, -12,  22, 44,  10, -85, 12,  22, 44, -10, -85],
    [0, 94, 0,  2, 0, 0, -15, 0, 0, -46, 0, 0, 70,  -7, 164, -18,  7, 164, -18, -24,  42, 30,  40, -55, 24,  42, 30, -40, -55],
    [0, 94, 0,  2, 0, 0,  -8, 0, 0, -40, 0, 0, 76,  -6, 193, -14,  6, 193, -14, -34,   8, 14,  30, -45, 34,   8, 14, -30, -45],
];

#[rustfmt::skip]
const TREAD: &[Key] = &[
    // hips     pelvis   chest     head     lie left wrist     right wrist   left foot              right foot
    [0, 94, 3,  8, 0, 0, 8,  2, 0, 0, 0, 0, 0, -60, 122, -12, 60, 122, -12, -17,  8,   8, 10, -40, 17, 30,   8, -10, -40],
    [0, 94, 3,  8, 0, 0, 9,  0, 0, 0, 0, 0, 0, -46, 120, -34, 46, 120, -34, -19, 18,  -8, 10, -25, 15, 18,  24, -10, -55],
    [0, 94, 3,  8, 0, 0, 8, -2, 0, 0, 0, 0, 0, -28, 122, -44, 28, 122, -44, -17, 30,   8, 10, -40, 17,  8,   8, -10, -40],
    [0, 94, 3,  8, 0, 0, 7,  0, 0, 0, 0, 0, 0, -46, 125, -32, 46, 125, -32, -15, 18,  24, 10, -55, 19, 18,  -8, -10, -25],
];

/// Behind one fist.
#[rustfmt::skip]
const FLY: &[Key] = &[
    // hips     pelvis   chest     head       lie left wrist   right wrist  left foot          right foot
    [0, 97, 0,  0, 0, 0, -6, 0, 0, -38, 0, 0, 68, -28, 97, 10, 17, 202, -8, -7, 6, 26, 0, -76, 6, -7, 14, 0, -68],
    [0, 99, 0,  0, 0, 0, -7, 0, 0, -38, 0, 0, 66, -30, 99, 12, 17, 204, -6, -7, 9, 28, 0, -78, 6, -5, 16, 0, -70],
];

#[rustfmt::skip]
const HOVER: &[Key] = &[
    // hips     pelvis   chest     head    lie left wrist   right wrist  left foot           right foot
    [0, 96, 0,  0, 0, 0, -4, 0, 0, 0, 0, 0, 0, -40, 101, -2, 40, 101, -2, -7, 18, 20, 0, -66, 6, -6, 12, 0, -62],
    [0, 99, 0,  0, 0, 0, -5, 0, 0, 0, 0, 0, 0, -44, 107,  0, 44, 107,  0, -7, 22, 22, 0, -66, 6, -3, 13, 0, -62],
];

/// Footing moves the hands and feet from hold to hold, so the trunk's sway is what shows.
#[rustfmt::skip]
const CLIMB: &[Key] = &[
    // hips      pelvis    chest     head       lie left wrist     right wrist   left foot               right foot
    [ 2, 90, 14, 10, 0,  3, 6, 0, -4, -18, 0, 0, 0, -24, 134, -28, 24, 182, -28, -15, 46, -17, 30, -8, 15,  4, -17, -30, -8],
    [-2, 90, 14, 10, 0, -3, 6, 0,  4, -18, 0, 0, 0, -24, 182, -28, 24, 134, -28, -15,  4, -17, 30, -8, 15, 46, -17, -30, -8],
];

#[rustfmt::skip]
const HANG: &[Key] = &[
    // hips     pelvis   chest    head       lie left wrist     right wrist   left foot             right foot
    [0, 94, 6,  5, 0, 0, 2, 0, 0, -22, 0, 0, 0, -24, 190, -26, 24, 190, -26, -11, 1,  -8, 5, -38, 11, -4, -3, -5, -42],
    [0, 94, 8,  6, 0, 0, 3, 0, 0, -20, 4, 0, 0, -24, 190, -26, 24, 190, -26, -11, 0,  -7, 5, -40, 11, -4,  0, -5, -45],
];

/// From a hang to the top: it pulls, presses down on the edge, and brings a knee up.
#[rustfmt::skip]
const MANTLE: &[Key] = &[
    // hips      pelvis    chest     head       lie left wrist     right wrist   left foot                right foot
    [0, 92,  8,  6, 0, 0,  4, 0, 0, -20, 0, 0, 0, -24, 188, -28, 24, 188, -28, -11,  4,  -8, 5, -38, 11,  0,  -6,  -5, -42],
    [0, 90, 16, 12, 0, 0, 10, 0, 0, -12, 0, 0, 0, -24, 152, -28, 24, 152, -28, -11,  2,  -6, 5, -40, 14, 30, -16, -25, -15],
    [0, 88, 18, 22, 0, 0, 30, 0, 0,   4, 0, 0, 0, -24, 114, -28, 24, 114, -28, -11,  0,   0, 5, -45, 16, 36, -16, -30, -15],
    [0, 82, 14, 38, 0, 3, 58, 0, 0,  18, 0, 0, 0, -24,  78, -30, 24,  78, -30, -11, -8,   6, 5, -50, 22, 38, -14, -35, -25],
    [0, 68, 12, 42, 0, 5, 68, 0, 0,  24, 0, 0, 0, -25,  46, -32, 25,  46, -32, -11, -9,  16, 5, -55, 21, 38, -22, -25,  -5],
    [0, 66,  8, 26, 0, 2, 42, 0, 0,  12, 0, 0, 0, -28,  62, -36, 28,  62, -36, -11,  8,  30, 5, -50, 15,  0, -18, -12,   0],
];

/// Braced on a hand and both feet, and looking over a shoulder for the jump.
#[rustfmt::skip]
const WALL_SLIDE: &[Key] = &[
    // hips      pelvis     chest      head      lie left wrist    right wrist   left foot              right foot
    [0, 88, 22, 18, 14, 0, 14, 34, 0, 12, 75, 0, 0, -52, 100, 30, 16, 170, -23, -13, 2, -17, 10, -20, 14, 32, -17, -15, 30],
    [0, 87, 23, 18, 14, 0, 15, 36, 0, 12, 78, 0, 0, -56, 103, 32, 16, 169, -23, -13, 3, -17, 10, -20, 14, 30, -17, -15, 30],
];

/// A low lunge, with the arms swept back.
#[rustfmt::skip]
const DASH: &[Key] = &[
    // hips     pelvis     chest     head     lie left wrist    right wrist  left foot              right foot
    [0, 84, 5, 36, -8, 0, 48, 6, 0, 12, 0, 0, 0, -36, 102, 14, 36, 100, 12, -10, 22, -16, 0, -28, 10, 14, 88, 0, -78],
];

pub(super) fn all() -> impl Iterator<Item = Clip> {
    const CLIPS: &[(&str, f32, &[Key])] = &[
        ("swim", 1.3, SWIM),
        ("tread water", 1.6, TREAD),
        ("fly", 2.2, FLY),
        ("hover", 2.2, HOVER),
        ("climb", 0.6, CLIMB),
        ("hang", 2.6, HANG),
        ("mantle", 0.7, MANTLE),
        ("wall slide", 0.5, WALL_SLIDE),
        ("dash", 0.3, DASH),
    ];
    CLIPS.iter().map(|&(name, seconds, keys)| record(name, seconds, &|phase| between(keys, phase, name != "mantle")))
}

/// The posture on a Catmull-Rom spline through the keys.
fn between(keys: &[Key], phase: f32, loops: bool) -> Posture {
    let count = keys.len();
    let position = phase * (count - usize::from(!loops)) as f32;
    let (index, t) = (position as usize, position - position.floor());
    let weights = [
        -0.5 * t * (1.0 - t) * (1.0 - t),
        1.0 + t * t * (1.5 * t - 2.5),
        t * (0.5 + t * (2.0 - 1.5 * t)),
        -0.5 * t * t * (1.0 - t),
    ];
    let mut values = [0.0; 29];
    for (next, weight) in (index..).zip(weights) {
        let key = if loops { (next + count - 1) % count } else { next.saturating_sub(1).min(count - 1) };
        values.iter_mut().zip(&keys[key]).for_each(|(value, &part)| *value += weight * f32::from(part));
    }
    let three = |first: usize| Vec3::new(values[first], values[first + 1], values[first + 2]);
    let foot =
        |first: usize| Foot { base: 0.01 * three(first), yaw: values[first + 3], pitch: values[first + 4], grip: 0.0 };
    Posture {
        hips: 0.01 * three(0),
        pelvis: three(3),
        chest: three(6),
        head: three(9),
        lie: values[12],
        wrists: Some([0.01 * three(13), 0.01 * three(16)]),
        feet: [foot(19), foot(24)],
        ..Posture::default()
    }
}
