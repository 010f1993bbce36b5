//! Distances from a character to a piece or to another character, by slow and obvious means.

use surefoot::glam::DVec3;
use surefoot::{Character, Pose};

use super::scene::Piece;

/// A character's capsule, without its skin.
#[derive(Clone, Copy)]
pub struct Capsule {
    pub ends: [DVec3; 2],
    pub radius: f64,
}

impl Capsule {
    pub fn of(character: &Character) -> Self {
        let (radius, up) = (f64::from(character.settings().radius), character.up().as_dvec3());
        Self {
            ends: [radius, f64::from(character.height()) - radius].map(|height| character.position() + up * height),
            radius,
        }
    }

    pub fn centre(&self) -> DVec3 {
        self.ends[0].midpoint(self.ends[1])
    }

    /// The gap to a convex shape, given the distance from a point to it. Over a metre it is only a bound.
    fn gap(&self, distance: impl Fn(DVec3) -> f64) -> f64 {
        let bound = distance(self.centre()) - self.ends[0].distance(self.centre()) - self.radius;
        if bound > 1.0 {
            return bound;
        }
        // Along the axis the distance is convex, so a ternary search finds its least value.
        let (at, mut low, mut high) = (|share: f64| distance(self.ends[0].lerp(self.ends[1], share)), 0.0, 1.0);
        for _ in 0..22 {
            let (a, b) = ((2.0 * low + high) / 3.0, (low + 2.0 * high) / 3.0);
            if at(a) < at(b) { high = b } else { low = a }
        }
        at(low) - self.radius
    }

    pub fn gap_to_piece(&self, piece: &Piece, pose: Pose) -> f64 {
        let (local, half) = (Self { ends: self.ends.map(|end| pose.to_local(end)), ..*self }, piece.half.as_dvec3());
        local.gap(
            |point| if piece.round { point.length() - half.x } else { (point.abs() - half).max(DVec3::ZERO).length() },
        )
    }

    /// The unit direction in which the gap to a piece grows.
    pub fn normal_of(&self, piece: &Piece, pose: Pose) -> DVec3 {
        let gap = |shift: DVec3| Self { ends: self.ends.map(|end| end + shift), ..*self }.gap_to_piece(piece, pose);
        DVec3::from(DVec3::AXES.map(|axis| gap(axis * 0.01) - gap(axis * -0.01))).normalize_or_zero()
    }

    pub fn gap_to(&self, other: &Self) -> f64 {
        let (start, run) = (other.ends[0], other.ends[1] - other.ends[0]);
        self.gap(|point| {
            point.distance(start + run * ((point - start).dot(run) / run.length_squared()).clamp(0.0, 1.0))
                - other.radius
        })
    }
}
