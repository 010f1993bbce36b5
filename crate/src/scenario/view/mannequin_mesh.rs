//! The body that the mannequin's skeleton wears: a jacket in the character's colour, trousers, shoes and a helmet.
//!
//! It is modelled in the rest pose, 1.8 m tall and facing -z. Limbs are rigid, and end in balls about their joints,
//! so that a knee keeps its shape however far it bends. Only the trunk and the shoes blend between joints.

use super::palette::{INK, Rgb, WHITE};
use super::primitives::{Tubes, capsule_profile, on_circle};
use super::shading::{BODY_CREASE, Shaded, smooth};
use crate::draw::SkinVertex;
use crate::footing::mannequin::{self, ARMS, LEGS};
use glam::{Vec2, Vec3};
use std::f32::consts::PI;

const PELVIS: u16 = mannequin::PELVIS as u16;
const SPINE: u16 = PELVIS + 1;
const CHEST: u16 = PELVIS + 2;
const NECK: u16 = PELVIS + 3;
const HEAD: u16 = mannequin::HEAD as u16;
/// The side's sign along x, its upper arm and its thigh. The rest of each limb follows in order.
const SIDES: [(f32, u16, u16); 2] = [(-1.0, ARMS[0] as u16, LEGS[0] as u16), (1.0, ARMS[1] as u16, LEGS[1] as u16)];

/// A colour, and how much of the character's own multiplies it.
type Cloth = [u8; 4];

const fn dyed([red, green, blue]: Rgb) -> Cloth {
    [red, green, blue, 0]
}

const JACKET: Cloth = [255; 4];
const TROUSERS: Cloth = dyed([58, 72, 112]);
const SHELL: Cloth = dyed(WHITE);
const TRIM: Cloth = dyed(INK);

/// A cross-section of the trunk: height, half width, half depth, how far back its centre is, and the share of
/// the second of its two joints.
type Section = ([f32; 4], [u16; 2], f32);

const HIPS: [Section; 6] = [
    ([0.845, 0.0, 0.0, 0.005], [PELVIS, SPINE], 0.0),
    ([0.855, 0.06, 0.055, 0.005], [PELVIS, SPINE], 0.0),
    ([0.895, 0.135, 0.098, 0.008], [PELVIS, SPINE], 0.0),
    ([0.95, 0.162, 0.11, 0.008], [PELVIS, SPINE], 0.0),
    ([1.01, 0.15, 0.102, 0.004], [PELVIS, SPINE], 0.0),
    ([1.06, 0.13, 0.09, 0.0], [PELVIS, SPINE], 0.3),
];

const TRUNK: [Section; 11] = [
    ([1.015, 0.0, 0.0, 0.002], [PELVIS, SPINE], 0.0),
    ([1.015, 0.157, 0.111, 0.002], [PELVIS, SPINE], 0.0),
    ([1.06, 0.151, 0.109, 0.0], [PELVIS, SPINE], 0.3),
    ([1.13, 0.143, 0.104, -0.002], [PELVIS, SPINE], 0.9),
    ([1.21, 0.15, 0.109, -0.005], [SPINE, CHEST], 0.3),
    ([1.29, 0.164, 0.12, -0.008], [SPINE, CHEST], 0.8),
    ([1.37, 0.174, 0.124, -0.008], [SPINE, CHEST], 1.0),
    ([1.44, 0.19, 0.11, -0.002], [SPINE, CHEST], 1.0),
    ([1.485, 0.178, 0.086, 0.004], [SPINE, CHEST], 1.0),
    ([1.522, 0.085, 0.062, 0.006], [SPINE, CHEST], 1.0),
    ([1.53, 0.0, 0.0, 0.006], [SPINE, CHEST], 1.0),
];

/// From toe to heel: z, half width, height, and the share of the toe's joint.
const SHOE: [[f32; 4]; 9] = [
    [-0.18, 0.0, 0.03, 1.0],
    [-0.177, 0.024, 0.036, 1.0],
    [-0.158, 0.04, 0.048, 1.0],
    [-0.12, 0.045, 0.058, 0.5],
    [-0.07, 0.045, 0.08, 0.0],
    [-0.02, 0.043, 0.112, 0.0],
    [0.035, 0.042, 0.112, 0.0],
    [0.057, 0.028, 0.092, 0.0],
    [0.06, 0.0, 0.07, 0.0],
];

/// Metres.
const SOLE: f32 = 0.016;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    Fine,
    /// A third of the triangles, for shadows and for the distance. It lies within the fine body.
    Coarse,
}

pub(super) fn mannequin(detail: Detail) -> Shaded {
    let mut body = Body { detail, tubes: Tubes::default(), skin: Vec::new() };
    body.trunk(&HIPS, TROUSERS);
    body.trunk(&TRUNK, JACKET);
    body.limb(NECK, 0.0, [1.51, 0.052], [1.59, 0.046], TRIM);
    body.ball(HEAD, [0.0, 1.67, -0.006], [0.12, 0.13, 0.13], 0.0, SHELL);
    body.ball(HEAD, [0.0, 1.672, -0.066], [0.098, 0.064, 0.084], 0.3, TRIM);
    body.ball(CHEST, [0.0, 1.325, 0.125], [0.108, 0.14, 0.058], 0.7, SHELL);
    body.ball(CHEST, [0.0, 1.275, 0.17], [0.066, 0.036, 0.02], 0.8, TRIM);
    for (sign, arm, leg) in SIDES {
        body.ball(HEAD, [sign * 0.112, 1.665, 0.004], [0.018, 0.04, 0.04], 0.3, JACKET);
        body.limb(arm, sign * 0.19, [1.17, 0.049], [1.425, 0.062], JACKET);
        body.limb(arm + 1, sign * 0.19, [0.94, 0.038], [1.17, 0.048], JACKET);
        body.ball(arm + 2, [sign * 0.19, 0.85, 0.0], [0.026, 0.074, 0.043], 0.35, SHELL);
        body.ball(arm + 2, [sign * 0.18, 0.862, -0.04], [0.015, 0.034, 0.016], 0.2, SHELL);
        body.limb(leg, sign * 0.09, [0.51, 0.063], [0.93, 0.086], TROUSERS);
        body.limb(leg + 1, sign * 0.09, [0.12, 0.042], [0.51, 0.062], TROUSERS);
        body.shoe(leg + 2, sign * 0.09);
    }
    smooth(
        &body.tubes.positions,
        &body.tubes.indices,
        &body.skin,
        if detail == Detail::Fine { BODY_CREASE } else { 0.1 },
    )
}

struct Body {
    detail: Detail,
    tubes: Tubes,
    skin: Vec<SkinVertex>,
}

impl Body {
    fn pick(&self, fine: u32, coarse: u32) -> u32 {
        if self.detail == Detail::Fine { fine } else { coarse }
    }

    /// Binds the next `points`.
    fn bind(&mut self, points: u32, [first, second]: [u16; 2], share: f32, colour: Cloth) {
        let share = (share * 255.0) as u8;
        let vertex = SkinVertex {
            joints: [first, second, 0, 0],
            weights: [255 - share, share, 0, 0],
            colour,
            ..SkinVertex::default()
        };
        self.skin.extend(std::iter::repeat_n(vertex, points as usize));
    }

    fn trunk(&mut self, sections: &[Section], cloth: Cloth) {
        let sides = self.pick(16, 8);
        self.tubes.add(sections.len(), sides, &|ring, round| {
            let [height, width, depth, back] = sections[ring].0;
            let round = squared(round, 0.25);
            Vec3::new(round.x * width, height, back + round.y * depth)
        });
        for &(_, joints, share) in sections {
            self.bind(sides, joints, share, cloth);
        }
    }

    /// Hangs straight down at `x`, between two balls that are each a height and a radius.
    fn limb(&mut self, joint: u16, x: f32, bottom: [f32; 2], top: [f32; 2], cloth: Cloth) {
        let (profile, sides) = (capsule_profile(bottom, top, self.pick(3, 2)), self.pick(12, 6));
        self.tubes.add(profile.len(), sides, &|ring, round| {
            let [radius, height] = profile[ring];
            Vec3::new(x + round.x * radius, height, round.y * radius)
        });
        self.bind(sides * profile.len() as u32, [joint; 2], 0.0, cloth);
    }

    fn ball(&mut self, joint: u16, centre: [f32; 3], radii: [f32; 3], squareness: f32, cloth: Cloth) {
        let sides = if radii[0] > 0.08 { self.pick(20, 10) } else { self.pick(8, 4) };
        let rings = sides as usize / 2 + 1;
        self.tubes.add(rings, sides, &|ring, round| {
            let meridian = squared(on_circle(PI * ring as f32 / (rings - 1) as f32), squareness);
            let round = squared(round, squareness) * if ring + 1 < rings { meridian.y } else { 0.0 };
            Vec3::from(centre) + Vec3::new(round.x, -meridian.x, round.y) * Vec3::from(radii)
        });
        self.bind(rings as u32 * sides, [joint; 2], 0.0, cloth);
    }

    /// An upper on a sole, whose underside is flat at y = 0.
    fn shoe(&mut self, foot: u16, x: f32) {
        let sides = self.pick(8, 4);
        for is_sole in [false, true].into_iter().take(self.pick(2, 1) as usize) {
            self.tubes.add(SHOE.len(), sides, &|ring, round| {
                let [z, width, height, _] = SHOE[ring];
                let round = squared(round, if is_sole { 1.0 } else { 0.3 }) * f32::from(width > 0.0);
                let rise =
                    if is_sole { 0.5 * SOLE * (1.0 + round.y) } else { SOLE + (height - SOLE) * round.y.max(0.0) };
                Vec3::new(x + round.x * width, rise, z)
            });
            for [.., share] in SHOE {
                self.bind(sides, [foot, foot + 1], share, if is_sole { JACKET } else { SHELL });
            }
        }
    }
}

/// Moves a point of the unit circle towards a square with round corners.
fn squared(round: Vec2, squareness: f32) -> Vec2 {
    round.lerp(round / (round * round).length().sqrt(), squareness)
}
