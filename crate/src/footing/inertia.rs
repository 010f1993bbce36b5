//! Inertialization. When the clips are cut from one to another, the pose goes on as it was moving, and its difference
//! from the new clips dies away. So only the new clips are sampled, and no joint's position or velocity jumps.

use super::Property;
use super::blend::Blend;
use glam::Vec4;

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
        Self { stiffness, left: libm::expf(-stiffness * dt), dt }
    }
}

impl Spring {
    #[inline(never)]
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

#[derive(Clone, Copy, Debug, Default)]
struct Channel {
    /// What was last shown, and its change a second.
    shown: Spring,
    /// From the clips to what is shown.
    difference: Spring,
}

#[derive(Clone, Debug)]
pub(crate) struct Inertia {
    channels: Vec<Channel>,
    /// The rig's channels, as they are to be shown. Rotations are not yet of unit length.
    pub values: Vec<Vec4>,
    half_life: f32,
    /// Seconds until the last cut is over.
    remaining: f32,
}

impl Inertia {
    pub fn new(channels: usize) -> Self {
        Self {
            channels: vec![Channel::default(); channels],
            values: vec![Vec4::ZERO; channels],
            half_life: 1.0,
            remaining: 0.0,
        }
    }

    /// Whether the pose differs from the clips'.
    pub fn is_active(&self) -> bool {
        self.remaining > 0.0
    }

    /// `cut` is the half-life of a cut that was made in this step. A `fresh` pose has nothing to go on from.
    pub fn update(&mut self, blend: &Blend, cut: Option<f32>, fresh: bool, dt: f32) {
        self.remaining = if fresh { 0.0 } else { self.remaining - dt };
        if let Some(half_life) = cut.filter(|_| !fresh) {
            (self.half_life, self.remaining) = (half_life, LIFETIME * half_life);
            self.sample(blend, dt);
            self.channels.iter_mut().zip(&self.values).for_each(|(channel, &next)| channel.difference.velocity = next);
        }
        self.sample(blend, 0.0);
        let (decay, is_cut) = (self.is_active().then(|| Decay::new(self.half_life, dt)), cut.is_some() && !fresh);
        let rate = if fresh { 0.0 } else { 1.0 / dt };
        for (Channel { shown, difference }, value) in self.channels.iter_mut().zip(&mut self.values) {
            if is_cut {
                let velocity = (difference.velocity - *value) * rate;
                *difference =
                    Spring { offset: shown.offset - (*value - velocity * dt), velocity: shown.velocity - velocity };
            }
            if let Some(decay) = decay {
                difference.settle(decay);
                *value += difference.offset;
            }
            *shown = Spring { offset: *value, velocity: (*value - shown.offset) * rate };
        }
    }

    /// Of a rotation's two quaternions, takes the one that is nearer to what was shown.
    fn sample(&mut self, blend: &Blend, ahead: f32) {
        blend.channels(ahead, &mut self.values);
        for ((value, channel), &(_, property)) in self.values.iter_mut().zip(&self.channels).zip(&blend.rig.channels) {
            if property == Property::Rotation && value.dot(channel.shown.offset) < 0.0 {
                *value = -*value;
            }
        }
    }
}
