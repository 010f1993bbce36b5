//! Figures made of overlay lines.

use super::painter::{Painter, Pen};
use super::primitives::on_circle;
use crate::Pose;
use glam::{DVec3, Vec3};
use std::f32::consts::{PI, TAU};

/// Radians of an arc that one line stands for.
const ARC_STEP: f32 = TAU / 32.0;
/// Metres.
const LONGEST_BARB: f32 = 0.08;

impl Painter {
    pub fn dot(&mut self, at: DVec3, pen: Pen) {
        self.line(at, at, pen);
    }

    /// Its head lies across the line of sight.
    pub fn arrow(&mut self, from: DVec3, along: Vec3, pen: Pen) {
        let tip = from + along.as_dvec3();
        self.line(from, tip, pen);
        let back = -along.clamp_length_max(3.0 * LONGEST_BARB) / 3.0;
        let aside = 0.45 * back.cross(self.lens.relative(tip).normalize_or_zero());
        for barb in [back + aside, back - aside] {
            self.line(tip, tip + barb.as_dvec3(), pen);
        }
    }

    /// From the end of `first` towards the end of `second`, for `angle` radians.
    pub fn arc(&mut self, centre: DVec3, [first, second]: [Vec3; 2], angle: f32, pen: Pen) {
        let steps = (angle / ARC_STEP).ceil() as u32;
        let point = |step: u32| {
            let round = on_circle(angle * step as f32 / steps as f32);
            centre + (first * round.x + second * round.y).as_dvec3()
        };
        for step in 0..steps {
            self.line(point(step), point(step + 1), pen);
        }
    }

    pub fn ring(&mut self, centre: DVec3, normal: Vec3, radius: f32, pen: Pen) {
        let (first, second) = normal.normalize_or(Vec3::Y).any_orthonormal_pair();
        self.arc(centre, [first * radius, second * radius], TAU, pen);
    }

    pub fn wire_box(&mut self, pose: Pose, half_extents: Vec3, pen: Pen) {
        let corner = |bits: usize| {
            let sign = |axis: usize| (bits >> axis & 1) as f32 * 2.0 - 1.0;
            pose.to_world((Vec3::new(sign(0), sign(1), sign(2)) * half_extents).as_dvec3())
        };
        for (bits, axis) in (0..24).map(|edge| (edge / 3, 1 << (edge % 3))).filter(|(bits, axis)| bits & axis == 0) {
            self.line(corner(bits), corner(bits | axis), pen);
        }
    }

    pub fn wire_capsule(&mut self, feet: Pose, radius: f32, height: f32, pen: Pen) {
        let [right, up, back] = Vec3::AXES.map(|axis| feet.rotation * axis * radius);
        let [low, high] = [radius, height - radius].map(|along| feet.to_world(DVec3::Y * f64::from(along)));
        for (centre, outward) in [(low, -up), (high, up)] {
            self.arc(centre, [right, back], TAU, pen);
            self.arc(centre, [right, outward], PI, pen);
            self.arc(centre, [back, outward], PI, pen);
        }
        for side in [right, -right, back, -back] {
            self.line(low + side.as_dvec3(), high + side.as_dvec3(), pen);
        }
    }
}
