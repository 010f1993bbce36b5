//! Inertialization. When the clips are cut from one to another, the pose goes on as it was moving, and its difference
//! from the new clips dies away. So only the new clips are sampled, and no joint's position or velocity jumps.

use super::blend::Blend;
use super::math::fade;
use super::prefetch::prefetch;
use super::rig::Analysis;
use super::vectors::Vec4;

/// A critically damped spring's radians a second, times the seconds in which it halves an offset.
const HALVING: f32 = 1.68;
/// Half-lives after which nothing of an offset can be seen.
const LIFETIME: f32 = 6.0;
/// An offset and a velocity under which a spring stops, and costs nothing more.
const AT_REST: f32 = 1e-4;

/// A value that returns to zero as a critically damped spring does.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spring {
    pub offset: Vec4,
    pub velocity: Vec4,
}

/// One step of any spring with one half-life. It is exact for any `dt`.
#[derive(Clone, Copy)]
struct Decay {
    stiffness: f32,
    left: f32,
    dt: f32,
}

impl Decay {
    fn new(half_life: f32, dt: f32) -> Self {
        let stiffness = HALVING / half_life;
        Self { stiffness, left: 1.0 - fade(dt, core::f32::consts::LN_2 / stiffness), dt }
    }
}

impl Spring {
    #[inline(always)]
    fn settle(&mut self, Decay { stiffness, left, dt }: Decay) {
        let push = self.velocity + self.offset * stiffness;
        self.offset = (self.offset + push * dt) * left;
        self.velocity = (self.velocity - push * (stiffness * dt)) * left;
    }

    /// Settles on a target other than zero.
    pub fn follow(&mut self, target: Vec4, half_life: f32, dt: f32) {
        self.offset -= target;
        if self.offset.length_squared() + self.velocity.length_squared() < AT_REST * AT_REST {
            *self = Self::default();
        } else {
            self.settle(Decay::new(half_life, dt));
        }
        self.offset += target;
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Inertia {
    /// The rig's channels, as they are to be shown. Rotations are not yet of unit length.
    pub values: Vec<Vec4>,
    /// The same a step before, and one over that step's seconds.
    before: Vec<Vec4>,
    rate: f32,
    /// From the clips to what is shown, while a cut is not over.
    differences: Vec<Spring>,
    half_life: f32,
    /// Seconds until the last cut is over.
    remaining: f32,
}

impl Inertia {
    pub fn new(rig: &Analysis) -> Self {
        let rest = |&(joint, _): &(usize, _)| Vec4::from(rig.rest[joint].rotation);
        let values: Vec<Vec4> = rig.channels.iter().map(rest).collect();
        let differences = vec![Spring::default(); values.len()];
        Self { before: values.clone(), values, rate: 0.0, differences, half_life: 1.0, remaining: 0.0 }
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(&*self.values);
        prefetch(&*self.before);
    }

    /// Whether the pose differs from the clips'.
    pub fn is_active(&self) -> bool {
        self.remaining > 0.0
    }

    /// `cut` is the half-life of a cut that was made in this step. A `fresh` pose has nothing to go on from.
    pub fn update(&mut self, blend: &Blend, cut: Option<f32>, fresh: bool, dt: f32) {
        self.remaining = if fresh { 0.0 } else { self.remaining - dt };
        // `values` now has the pose before the last, until it is sampled into.
        core::mem::swap(&mut self.values, &mut self.before);
        match cut.filter(|_| !fresh) {
            Some(half_life) => self.cut(blend, half_life, dt),
            None => blend.channels(0.0, &self.before, &mut self.values),
        }
        if self.is_active() {
            let decay = Decay::new(self.half_life, dt);
            for (difference, value) in self.differences.iter_mut().zip(&mut self.values) {
                difference.settle(decay);
                *value += difference.offset;
            }
        }
        self.rate = if fresh { 0.0 } else { 1.0 / dt };
    }

    /// Samples the new clips, and finds how the last pose and its velocity differ from theirs.
    #[inline(never)]
    fn cut(&mut self, blend: &Blend, half_life: f32, dt: f32) {
        (self.half_life, self.remaining) = (half_life, LIFETIME * half_life);
        for (channel, difference) in self.differences.iter_mut().enumerate() {
            let shown = self.before[channel];
            *difference = Spring { offset: shown, velocity: (shown - self.values[channel]) * self.rate };
        }
        // The clips a step ago are taken to be twice the present ones less the next.
        for (ahead, share, rate) in [(dt, -1.0, 1.0 / dt), (0.0, 2.0, -1.0 / dt)] {
            blend.channels(ahead, &self.before, &mut self.values);
            for (difference, &value) in self.differences.iter_mut().zip(&self.values) {
                difference.offset -= value * share;
                difference.velocity -= value * rate;
            }
        }
    }
}
