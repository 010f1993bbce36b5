//! Finds when a clip's feet stand on the ground, and the ground that it was made for.
//!
//! The ground's velocity is the one that low feet keep for longest, so a clip that walks in place needs no help. A
//! foot is planted while its heel or toe is low and nearly still against that ground.

use crate::footing::math::level;
use crate::footing::vectors::Vec3;
use glam::Vec2;

/// Seconds on either side of a frame over which speeds are measured, to see past the wobble of compressed keys.
const SPEED_WINDOW: f32 = 0.03;
/// Leg lengths a second. Ground that passes more slowly is standing still.
const SLOWEST_GAIT: f32 = 0.2;
/// Leg lengths. A clip that covers less ground only shuffles.
const SHORTEST_STRIDE: f32 = 0.35;
/// A planted foot's speed against the ground: a share of the ground's speed, but at least so many leg lengths a second.
const SLIP_SHARE: f32 = 0.5;
const SLIP_FLOOR: f32 = 0.3;
/// Leg lengths over its lowest within which a foot can be planted.
const LOW: f32 = 0.07;
/// Seconds. A shorter touch is a scuff.
const SHORTEST_PLANT: f32 = 0.045;
/// A gradient under 11° is the animator's slip, not a slope that the clip was made for.
const LEAST_GRADIENT: f32 = 0.2;
/// The frames that the ground's velocity is chosen from. It bounds the search in a long clip.
const MOST_SAMPLES: usize = 256;

/// A leg's heel and toe at every frame of a loop.
pub(super) type Path = Vec<[Vec3; 2]>;

pub(super) struct Contacts {
    /// The body's velocity over the ground. Zero in a clip that stands.
    pub velocity: Vec3,
    /// The ground's rise along x and along z, and its height at the origin.
    pub plane: Vec3,
    /// For each leg, the first frame and the number of frames of each plant. A plant may wrap.
    pub plants: Vec<Vec<(usize, usize)>>,
}

struct Feet<'a> {
    paths: &'a [Path],
    frames: usize,
    frame_time: f32,
    leg: f32,
    /// For a clip whose feet disagree about the ground's speed: any low foot that moves backwards is planted.
    lenient: bool,
}

pub(super) fn detect(paths: &[Path], frame_time: f32, leg: f32) -> Contacts {
    let feet = Feet { paths, frames: paths[0].len(), frame_time, leg, lenient: false };
    let guess = feet.commonest_velocity();
    let as_gait = |feet: &Feet| {
        let contacts = feet.contacts(feet.mean_velocity(&feet.contacts(guess)));
        let strides = |plants: &Vec<(usize, usize)>| plants.first().is_some_and(|plant| plant.1 < feet.frames);
        let speed = level(contacts.velocity).norm() / leg;
        let covers_ground = speed > SLOWEST_GAIT && speed * frame_time * feet.frames as f32 > SHORTEST_STRIDE;
        (covers_ground && contacts.plants.iter().all(strides)).then_some(contacts)
    };
    let gait = (guess != Vec3::ZERO).then(|| as_gait(&feet).or_else(|| as_gait(&Feet { lenient: true, ..feet })));
    gait.flatten().unwrap_or_else(|| feet.contacts(Vec3::ZERO))
}

impl Feet<'_> {
    fn velocity(&self, leg: usize, frame: usize, end: usize) -> Vec3 {
        let reach = ((SPEED_WINDOW / self.frame_time).round() as usize).max(1).min(self.frames.div_ceil(8));
        let at = |frame: usize| self.paths[leg][frame % self.frames][end];
        (at(frame + reach) - at(frame + self.frames - reach)) / (2.0 * reach as f32 * self.frame_time)
    }

    /// The lower end of a foot over a plane, and its height.
    fn lower(&self, leg: usize, frame: usize, gradient: Vec2) -> (usize, f32) {
        let [heel, toe] = self.paths[leg][frame % self.frames].map(|p| p.y - gradient.x * p.x - gradient.y * p.z);
        if heel < toe { (0, heel) } else { (1, toe) }
    }

    fn lowest(&self, leg: usize, gradient: Vec2) -> f32 {
        (0..self.frames).fold(f32::MAX, |lowest, frame| lowest.min(self.lower(leg, frame, gradient).1))
    }

    fn commonest_velocity(&self) -> Vec3 {
        let mut samples = Vec::new();
        for leg in 0..self.paths.len() {
            let lowest = self.lowest(leg, Vec2::ZERO);
            for frame in (0..self.frames).step_by((self.frames * self.paths.len()).div_ceil(MOST_SAMPLES)) {
                let (end, height) = self.lower(leg, frame, Vec2::ZERO);
                samples.push((-self.velocity(leg, frame, end), libm::expf((lowest - height) / (0.15 * self.leg))));
            }
        }
        let (mut best, mut most) = (Vec3::ZERO, 0.0);
        for &(velocity, _) in &samples {
            let near = 0.3 * velocity.norm().max(SLIP_FLOOR * self.leg);
            let like = samples.iter().filter(|other| other.0.apart(velocity) < near);
            let (sum, weight) =
                like.fold((Vec3::ZERO, 0.0), |(sum, all), &(v, weight)| (sum + v * weight, all + weight));
            if weight > most {
                (best, most) = (sum / weight, weight);
            }
        }
        if level(best).norm() < SLOWEST_GAIT * self.leg { Vec3::ZERO } else { best }
    }

    /// The mean over the plants, less their ends, where the foot is already speeding up or still slowing.
    fn mean_velocity(&self, contacts: &Contacts) -> Vec3 {
        let (mut sum, mut count) = (Vec3::ZERO, 0.0_f32);
        for (leg, plants) in contacts.plants.iter().enumerate() {
            for frame in plants.iter().flat_map(|&(first, frames)| first + frames / 5..first + frames - frames / 5) {
                sum -= self.velocity(leg, frame, self.lower(leg, frame, contacts.plane.truncate()).0);
                count += 1.0;
            }
        }
        sum / count.max(1.0)
    }

    fn contacts(&self, velocity: Vec3) -> Contacts {
        let run = level(velocity);
        let sloped = velocity.y.abs() > LEAST_GRADIENT * run.norm() && run.norm() > SLOWEST_GAIT * self.leg;
        let velocity = if sloped { velocity } else { run };
        let mut gradient =
            if sloped { Vec2::new(run.x, run.z) * velocity.y / run.length_squared() } else { Vec2::ZERO };
        let plants: Vec<_> = (0..self.paths.len()).map(|leg| self.plants(leg, velocity, gradient)).collect();

        // The middle of each plant is a point of the ground. Left and right at different heights tilt it sideways.
        let mut points = Vec::new();
        for (leg, plants) in plants.iter().enumerate() {
            for frame in plants.iter().map(|(first, frames)| first + frames / 2) {
                let (end, height) = self.lower(leg, frame, gradient);
                points.push(Vec2::new(self.paths[leg][frame % self.frames][end].x, height));
            }
        }
        let mean = points.iter().sum::<Vec2>() / points.len().max(1) as f32;
        let spread = points.iter().map(|&point| (point - mean) * (point.x - mean.x)).sum::<Vec2>();
        let wide = spread.x > (0.04 * self.leg).powi(2) * points.len() as f32;
        let across = if wide && run != Vec3::ZERO && spread.y.abs() > 1.5 * LEAST_GRADIENT * spread.x {
            spread.y / spread.x
        } else {
            0.0
        };
        gradient.x += across;
        Contacts { velocity, plane: gradient.extend(mean.y - across * mean.x).into(), plants }
    }

    fn plants(&self, leg: usize, velocity: Vec3, gradient: Vec2) -> Vec<(usize, usize)> {
        let slip = (SLIP_SHARE * velocity.norm()).max(SLIP_FLOOR * self.leg);
        let lowest = self.lowest(leg, gradient);
        let height = |frame: usize| (self.lower(leg, frame, gradient).1 - lowest) / self.leg;
        let is_slow = |own: Vec3| {
            (own + velocity).norm() < slip || (self.lenient && own.dot(velocity) < -0.2 * velocity.length_squared())
        };
        let is_still = |frame: usize| (0..2).any(|end| is_slow(self.velocity(leg, frame, end)));
        let mut planted: Vec<bool> = (0..self.frames).map(|frame| height(frame) < LOW && is_still(frame)).collect();

        // A foot that stays down and gains little ground has stuttered, not stepped.
        for (first, frames) in runs(&planted, false) {
            let [from, to] = [first, first + frames].map(|frame| self.paths[leg][frame % self.frames][1]);
            let gained =
                if velocity == Vec3::ZERO { from.apart(to) } else { 4.0 * (to - from).dot(velocity.unit_or_zero()) };
            if gained < 0.2 * self.leg && (first..first + frames).all(|frame| height(frame) < LOW) {
                (first..first + frames).for_each(|frame| planted[frame % self.frames] = true);
            }
        }
        let mut plants = runs(&planted, true);
        let longest = plants.iter().fold(0, |longest, plant| plant.1.max(longest));
        plants.retain(|&(_, frames)| {
            frames == self.frames || (frames as f32 * self.frame_time >= SHORTEST_PLANT && 4 * frames >= longest)
        });
        plants
    }
}

/// The first frame and the length of each stretch of a loop that has `value`.
fn runs(frames: &[bool], value: bool) -> Vec<(usize, usize)> {
    let count = frames.len();
    if frames.iter().all(|&frame| frame == value) {
        return vec![(0, count)];
    }
    let starts = (0..count).filter(|&frame| frames[frame] == value && frames[(frame + count - 1) % count] != value);
    starts.map(|first| (first, (first..).take_while(|frame| frames[frame % count] == value).count())).collect()
}
