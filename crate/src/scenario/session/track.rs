//! What the first character did at every tick so far, for plots and paths.

use std::ops::Range;

use glam::{DVec3, Vec3};

use crate::Character;

/// What a character has under its feet. Plots draw the number.
#[derive(Clone, Copy)]
enum Support {
    Air = 0,
    Steep = 1,
    Ground = 2,
}

#[derive(Clone, Copy)]
struct Sample {
    /// From the first position.
    offset: Vec3,
    speed: f32,
    /// The sum of its moves against gravity, which has a meaning on a wall or a planet too.
    height: f32,
    support: Support,
}

pub(super) struct Track {
    origin: DVec3,
    samples: Vec<Sample>,
}

/// The cosine of the steepest surface that counts as ground and not as a wall: 89°.
const STEEPEST_GROUND: f32 = 0.017;

/// The normal of what a character stands or slides on.
pub(crate) fn support_normal(character: &Character) -> Option<Vec3> {
    let level = |normal: &Vec3| normal.dot(character.up());
    let touched = character.contacts().map(|contact| contact.normal).filter(|normal| level(normal) > STEEPEST_GROUND);
    character.ground_normal().or_else(|| touched.max_by(|a, b| level(a).total_cmp(&level(b))))
}

impl Track {
    pub fn new(character: &Character) -> Self {
        let mut track = Self { origin: character.position(), samples: Vec::new() };
        track.push(character, Vec3::ZERO);
        track
    }

    /// One more than the last tick that it knows.
    pub fn len(&self) -> u32 {
        self.samples.len() as u32
    }

    /// `up` is gravity's, in the middle of the step.
    pub fn push(&mut self, character: &Character, up: Vec3) {
        let offset = (character.position() - self.origin).as_vec3();
        let height = self.samples.last().map_or(0.0, |last| last.height + (offset - last.offset).dot(up));
        let support = match support_normal(character) {
            _ if character.grounded() => Support::Ground,
            Some(_) => Support::Steep,
            None => Support::Air,
        };
        self.samples.push(Sample { offset, speed: character.velocity().length(), height, support });
    }

    pub fn forget_after(&mut self, tick: u32) {
        self.samples.truncate(tick as usize + 1);
    }

    /// The known ticks from `from` to `to`, both included.
    fn known(&self, from: u32, to: u32) -> Range<usize> {
        let end = to.saturating_add(1).min(self.len());
        from.min(end) as usize..end as usize
    }

    pub fn path(&self, from: u32, to: u32) -> impl Iterator<Item = DVec3> {
        self.samples[self.known(from, to)].iter().map(|sample| self.origin + sample.offset.as_dvec3())
    }

    /// Four columns of at most `points` numbers each: seconds, speed, height and support.
    pub fn plot(&self, from: u32, to: u32, points: usize, dt: f32) -> Vec<f32> {
        let known = self.known(from, to);
        let stride = known.len().div_ceil(points.max(1)).max(1);
        // The same ticks are taken as the window slides, or the lines would shimmer.
        let ticks = (known.start.next_multiple_of(stride)..known.end).step_by(stride);
        let value = |column: usize, tick: usize| {
            let sample = self.samples[tick];
            [tick as f32 * dt, sample.speed, sample.height, f32::from(sample.support as u8)][column]
        };
        (0..4).flat_map(|column| ticks.clone().map(move |tick| value(column, tick))).collect()
    }
}
