//! Blends playing clips: their poses, their ground planes, their feet's targets and their timetables of plants.

use super::math::{level, wrap, wrap_signed};
use super::rig::{Analysis, FootPose};
use super::vectors::{Vec3, Vec4};

/// Leg lengths that the body may travel in half a plant. A longer plant would end out of the leg's reach.
const MOST_HALF_TRAVEL: f32 = 0.5;
/// The share of a cycle for which any foot is down, however briefly its clip seems to touch.
const LEAST_DUTY: f32 = 0.26;
/// The share of a cycle for which a walker's foot is down.
const WALKING_DUTY: f32 = 0.59;

/// A motion that is playing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layer {
    pub motion: usize,
    /// Seconds from its first key.
    pub time: f32,
    pub weight: f32,
    pub rate: f32,
}

/// One foot's timetable, in seconds from now.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Beat {
    pub planted: bool,
    /// Negative in the first half of a plant.
    pub until_landing: f32,
    pub until_lift: f32,
    pub half_plant: f32,
    /// Where the foot's base is halfway through a plant, and its yaw there.
    pub place: Vec3,
    pub yaw: f32,
}

/// How plants are fitted to the body's speed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    pub striding: bool,
    /// Leg lengths a second, along the ground.
    pub speed: f32,
    /// The ground's rise along the way.
    pub rise: f32,
    /// From 0 to 1: how far plants are lengthened to a walker's.
    pub walking: f32,
}

/// Layers whose weights add up to 1.
#[derive(Clone, Copy)]
pub(crate) struct Blend<'a> {
    pub rig: &'a Analysis,
    pub layers: &'a [Layer],
    /// The rig's size against the analysed one.
    pub size: f32,
}

impl Blend<'_> {
    /// Fills `values` with the rig's channels as they will be in `ahead` seconds. Rotations are not yet of unit length,
    /// and of a rotation's two quaternions each is the one that is nearer to that in `near`.
    #[inline(never)]
    pub fn channels(&self, ahead: f32, near: &[Vec4], values: &mut [Vec4]) {
        for (index, layer) in self.layers.iter().enumerate() {
            let (first, second, share) = self.rig.motions[layer.motion].frames_at(layer.time + ahead * layer.rate);
            let (early, late) = (layer.weight * (1.0 - share), layer.weight * share);
            let (first, second, near) = (&first[..values.len()], &second[..values.len()], &near[..values.len()]);
            for (channel, sum) in values.iter_mut().enumerate() {
                let value = first[channel] * early + second[channel] * late;
                let value = if channel < self.rig.rotations { value.towards(near[channel]) } else { value };
                *sum = if index > 0 { *sum + value } else { value };
            }
        }
    }

    /// The ground's rise along x and along z, and its height at the origin.
    pub fn plane(&self) -> Vec3 {
        let plane: Vec3 = self.layers.iter().map(|layer| self.rig.motions[layer.motion].plane * layer.weight).sum();
        plane.with_z(plane.z * self.size)
    }

    /// A foot's baked target against the ground plane, once the gaits have played for `ahead` more seconds.
    #[inline(never)]
    pub fn foot(&self, leg: usize, ahead: f32) -> FootPose {
        let mut sum = [Vec4::ZERO; 2];
        for layer in self.layers {
            let motion = &self.rig.motions[layer.motion];
            let time = if ahead != 0.0 && motion.is_gait() {
                wrap(layer.time + ahead * layer.rate, motion.duration)
            } else {
                layer.time
            };
            let (first, second, share) = motion.frames_at(time);
            for (part, sum) in sum.iter_mut().enumerate() {
                let channel = self.rig.channels.len() + 2 * leg + part;
                *sum += (first[channel] * (1.0 - share) + second[channel] * share) * layer.weight;
            }
        }
        let foot = FootPose::from_channels(sum);
        FootPose { base: foot.base * self.size, hip: foot.hip * self.size, ..foot }
    }

    /// The weight of the clips that take steps.
    pub fn gait_weight(&self) -> f32 {
        self.layers.iter().filter(|layer| self.rig.motions[layer.motion].is_gait()).map(|layer| layer.weight).sum()
    }

    /// The velocity that the gaits show in model space, and their cycles a second.
    pub fn stride(&self) -> (Vec3, f32) {
        let (mut velocity, mut cadence, mut weight) = (Vec3::ZERO, 0.0, f32::MIN_POSITIVE);
        for layer in self.layers {
            let motion = &self.rig.motions[layer.motion];
            if motion.is_gait() {
                velocity += motion.velocity * layer.rate * layer.weight;
                cadence += layer.rate.abs() / motion.cycle() * layer.weight;
                weight += layer.weight;
            }
        }
        (velocity * self.size, cadence / weight)
    }

    /// While striding, the gaits alone set the times. Otherwise the other clips say whether the foot is down.
    #[inline(never)]
    pub fn beat(&self, leg: usize, pace: Pace) -> Beat {
        let (mut place, mut placed, mut times, mut timed) = (Vec4::ZERO, 0.0, Vec4::ZERO, 0.0);
        for layer in self.layers {
            let motion = &self.rig.motions[layer.motion];
            let (sign, rate) = (layer.rate.signum(), layer.rate.abs().max(0.05));
            let (mut nearest, mut time) = (None, Vec4::new(f32::MIN, f32::MAX, 0.0, 0.0));
            for stance in &motion.stances[leg] {
                let mut half = stance.half / rate;
                if motion.is_gait() {
                    let reachable = MOST_HALF_TRAVEL / pace.speed;
                    half = half
                        .max(0.5 * LEAST_DUTY * motion.cycle() / rate)
                        .min(reachable * (1.0 - 0.6 * pace.rise.abs()));
                    half +=
                        pace.walking * ((0.5 * WALKING_DUTY * motion.cycle() / rate).min(reachable) - half).max(0.0);
                }
                let past = sign * wrap_signed(layer.time - stance.middle, motion.duration) / rate;
                time.y = time.y.min(wrap(sign * (stance.middle - layer.time), motion.duration) / rate - half);
                if half - past.abs() > time.x {
                    (nearest, time) = (Some(stance.place), Vec4::new(half - past.abs(), time.y, half - past, half));
                }
            }
            if let Some(nearest) = nearest.filter(|_| pace.striding || !motion.is_gait()) {
                place += nearest * layer.weight;
                placed += layer.weight;
            }
            if pace.striding == motion.is_gait() {
                let down = Vec4::X * if time.x > -1e-3 { 1.0 } else { -1.0 };
                times += if pace.striding { time } else { down } * layer.weight;
                timed += layer.weight;
            }
        }
        let place = if placed > 0.0 { place / placed } else { level(self.rig.limbs[leg].hip).extend(0.0) };
        let times = if timed > 0.0 { times / timed } else { Vec4::X };
        Beat {
            planted: times.x > 0.0,
            until_landing: times.y,
            until_lift: times.z,
            half_plant: times.w,
            place: place.truncate() * self.size,
            yaw: place.w,
        }
    }
}
