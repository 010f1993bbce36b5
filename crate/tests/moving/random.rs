//! Seeded random numbers.

use std::ops::Range;

use surefoot::glam::Vec3;

/// The first `count` seeds, unless `SUREFOOT_SCENES` gives another count or a range.
pub fn seeds(count: u64) -> Range<u64> {
    let Ok(given) = std::env::var("SUREFOOT_SCENES") else { return 0..count };
    let (from, to) = given.split_once("..").unwrap_or(("0", &given));
    from.parse().unwrap()..to.parse().unwrap()
}

#[derive(Clone)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ 0x5555)
    }

    /// From 0 to 1.
    pub fn share(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.share()
    }

    pub fn chance(&mut self, chance: f32) -> bool {
        self.share() < chance
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[(self.share() * choices.len() as f32) as usize]
    }

    pub fn vector(&mut self, extent: impl Into<Vec3>) -> Vec3 {
        Vec3::new(self.between(-1.0, 1.0), self.between(-1.0, 1.0), self.between(-1.0, 1.0)) * extent.into()
    }
}
