//! Chooses the clips to play: a blend space over speed and slope, and a clip for each thing that is not walking.

use super::Role;
use super::blend::Layer;
use super::character_motion::{CharacterMotion, Travel};
use super::ground::Flight;
use super::rig::{Analysis, Motion};
use super::transform::{fade, mix, smoothstep, wrap};

const ROLES: usize = Role::ALL.len();
/// Seconds, of a change of clips on the ground and in the air.
const HALF_LIFE: f32 = 0.05;
const AIR_HALF_LIFE: f32 = 0.08;
/// Leg lengths a second at which a gait starts and stops. More slowly, the feet keep up by single steps.
const START_SPEED: f32 = 0.18;
const STOP_SPEED: f32 = 0.12;
/// Leg lengths. Steps get shorter where one would climb more, and where a walk's cycle would cover more.
const MOST_STEP_RISE: f32 = 0.27;
const MOST_WALKING_STRIDE: f32 = 1.65;
/// Cycles a second, for a leg of one metre, beyond which steps are not shortened any more: on a slope at a walk, and
/// on stairs or at a run.
const BRISK_CADENCE: f32 = 1.6;
const FASTEST_CADENCE: f32 = 2.45;
/// Seconds for which a landing shows.
const LANDING_TIME: f32 = 0.45;

/// What the animator goes by.
pub(crate) struct Situation<'a> {
    pub body: &'a CharacterMotion,
    pub travel: &'a Travel,
    /// The ground's rise along the way, and to the right.
    pub rise: f32,
    pub across: f32,
    pub flight: Option<Flight>,
    /// Metres that the feet's plants are ahead of where the stride would have them.
    pub lead: f32,
    /// The rig's size against the analysed one.
    pub size: f32,
    pub use_slopes: bool,
    /// Whether the feet are placed by prediction, so that a stride may be longer than its clip's.
    pub free_stride: bool,
    /// Whether the first leg should be the one to stay down if a gait starts.
    pub first_leg_stays: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Animator {
    weights: [f32; ROLES],
    times: [f32; ROLES],
    /// Cycles since the middle of the first leg's plant.
    phase: f32,
    /// Cycles a second.
    cadence: f32,
    pub striding: bool,
    /// From 0 to 1: how far the speed is one to walk at, with a foot always down, whatever the clip does.
    pub walking: f32,
    /// Metres a second, while in the air.
    falling: f32,
    /// The weight of the last landing.
    shock: f32,
}

fn motion(rig: &Analysis, role: Role) -> Option<&Motion> {
    rig.roles[role as usize].map(|clip| &rig.motions[clip])
}

impl Animator {
    pub fn update(&mut self, rig: &Analysis, now: &Situation, dt: f32, layers: &mut Vec<Layer>) {
        let mut wanted = self.on_ground(rig, now, dt);
        if let Some(role) = Self::overriding(rig, now) {
            wanted = [0.0; ROLES];
            wanted[role as usize] = 1.0;
        }
        self.add_landing(rig, now, &mut wanted);

        let share =
            if now.travel.fresh { 1.0 } else { fade(dt, if now.travel.supported { HALF_LIFE } else { AIR_HALF_LIFE }) };
        // A rig with no clip for the air hangs in its stride.
        self.phase = wrap(self.phase + self.cadence * dt * if now.travel.supported { 1.0 } else { 0.3 }, 720.0);
        layers.clear();
        for (index, role) in Role::ALL.into_iter().enumerate() {
            let weight = mix(self.weights[index], wanted[index], share);
            let started = self.weights[index] == 0.0;
            self.weights[index] = if wanted[index] == 0.0 && weight < 0.005 { 0.0 } else { weight };
            let Some(clip) = rig.roles[index].filter(|_| self.weights[index] > 0.0) else { continue };
            let motion = &rig.motions[clip];
            let (time, rate) = if Role::GAITS.contains(&role) {
                let middle = motion.stances[0].first().map_or(0.0, |stance| stance.middle);
                (wrap(middle + self.phase * motion.cycle(), motion.duration), self.cadence * motion.cycle())
            } else {
                let time = if started { 0.0 } else { self.times[index] + dt };
                let once = matches!(role, Role::Jump | Role::Land | Role::StepOff);
                self.times[index] =
                    if once { time.min(motion.duration.max(LANDING_TIME)) } else { wrap(time, motion.duration) };
                (self.times[index].min(motion.duration), 1.0)
            };
            layers.push(Layer { motion: clip, time, weight, rate });
        }
    }

    /// The role that replaces standing and walking, if the rig has a clip for it or for something like it.
    fn overriding(rig: &Analysis, now: &Situation) -> Option<Role> {
        let choices: &[Role] = match now.travel.supported {
            _ if now.body.skating => &[Role::Skate, Role::Idle],
            true => &[],
            false if now.body.crouching => &[Role::Crouch, Role::Jump],
            false if now.body.stepping_off => &[Role::StepOff, Role::Fall],
            false if now.travel.rise > 0.0 => &[Role::Jump, Role::Fall],
            false => &[Role::Fall, Role::Jump],
        };
        choices.iter().copied().find(|&role| motion(rig, role).is_some())
    }

    fn add_landing(&mut self, rig: &Analysis, now: &Situation, wanted: &mut [f32; ROLES]) {
        let land = Role::Land as usize;
        if !now.travel.supported {
            (self.falling, self.shock) = (-now.travel.rise, 0.0);
            return;
        }
        if self.falling > 0.0 && rig.roles[land].is_some() && !now.body.crouching && !now.body.skating {
            (self.shock, self.times[land]) = (smoothstep(1.0, 7.0, self.falling), 0.0);
        }
        self.falling = 0.0;
        let left = 1.0 - smoothstep(0.6 * LANDING_TIME, LANDING_TIME, self.times[land]);
        let weight = self.shock * left * if self.striding { 0.5 } else { 1.0 };
        wanted.iter_mut().for_each(|other| *other *= 1.0 - weight);
        wanted[land] = weight;
    }

    /// The weights for standing and walking. Sets the cadence that goes with them.
    fn on_ground(&mut self, rig: &Analysis, now: &Situation, dt: f32) -> [f32; ROLES] {
        let leg = rig.leg * now.size;
        let moves = !now.body.skating && now.travel.speed > leg * if self.striding { STOP_SPEED } else { START_SPEED };
        let stands = Role::GAITS.iter().map(|&role| self.weights[role as usize]).sum::<f32>() < 0.15;
        if moves && !self.striding && stands {
            self.phase = if now.first_leg_stays { 0.0 } else { 0.5 } - 0.05;
        }
        self.striding = moves;
        let mut weights = gait_shares(rig, now);
        let (mut stride, mut natural) = (0.0, 0.0);
        for role in Role::GAITS {
            if let Some(motion) = motion(rig, role) {
                stride += weights[role as usize] * motion.speed() * motion.cycle() * now.size;
                natural += weights[role as usize] / motion.cycle();
            }
        }

        // Going faster, a walker takes steps that are both longer and quicker, in equal measure.
        let steepness = (1.0 + now.rise * now.rise).sqrt();
        let speed = now.travel.speed * steepness;
        let longest = if now.free_stride { 1.2 } else { 1.0 } * stride;
        let preferred = (speed * natural / stride).sqrt().max(speed / longest).max(0.65 * natural);
        self.walking = 1.0 - smoothstep(0.25, 0.5, now.travel.speed.powi(2) / (9.81 * leg));
        let for_climbing = now.travel.speed * now.rise.abs() / (2.0 * MOST_STEP_RISE * leg);
        let for_reach = self.walking * speed / (MOST_WALKING_STRIDE * leg);
        let brisk = mix(FASTEST_CADENCE, BRISK_CADENCE, self.walking) / leg.sqrt();
        let cadence = match now.flight.filter(|_| now.free_stride) {
            // Falling into step with the treads: feet that have to reach forwards for theirs are early.
            Some(flight) => {
                stair_cadence(flight, now.travel.speed, preferred.max(for_reach.min(brisk)), leg)
                    * (1.0 - 0.3 * (now.lead / flight.tread).clamp(-0.5, 0.5))
            }
            None => preferred.max(for_climbing.max(for_reach).min(brisk)),
        };
        self.cadence = mix(self.cadence.max(preferred.min(cadence)), cadence, fade(dt, HALF_LIFE));

        // Standing is the gait with a stride of nothing.
        let amount = if moves { (speed / (self.cadence * stride)).min(1.0) } else { 0.0 };

        weights.iter_mut().for_each(|weight| *weight *= amount);
        let crouches = now.body.crouching && motion(rig, Role::Crouch).is_some();
        weights[if crouches { Role::Crouch } else { Role::Idle } as usize] = 1.0 - amount;
        weights
    }
}

/// The cadence at which each step takes a whole number of treads: as many as suit the legs, or more if it must.
fn stair_cadence(flight: Flight, speed: f32, preferred: f32, leg: f32) -> f32 {
    let singly = speed / (2.0 * flight.tread);
    let suited = (1.15 * singly / preferred).min(MOST_STEP_RISE * leg / flight.riser).floor();
    let needed = (singly * leg.sqrt() / FASTEST_CADENCE).ceil();
    (singly / suited.max(needed).max(1.0)).max(0.85 * preferred)
}

/// The blend space: shares of the gaits that add up to 1.
fn gait_shares(rig: &Analysis, now: &Situation) -> [f32; ROLES] {
    let mut shares = [0.0; ROLES];
    if now.body.crouching && motion(rig, Role::CrouchWalk).is_some() {
        shares[Role::CrouchWalk as usize] = 1.0;
        return shares;
    }
    let running = match (motion(rig, Role::Walk), motion(rig, Role::Run)) {
        (Some(walk), Some(run)) => {
            let (walk, run) = (walk.speed(), run.speed().max(2.5 * walk.speed()));
            smoothstep(mix(walk, run, 0.2), mix(walk, run, 0.5), now.travel.speed / now.size)
        }
        (walk, _) => f32::from(walk.is_none()),
    };
    let slopes = [
        (Role::WalkUp, now.rise),
        (Role::WalkDown, -now.rise),
        (Role::WalkLeft, -now.across),
        (Role::WalkRight, now.across),
    ];
    for (role, gradient) in slopes.into_iter().filter(|_| now.use_slopes) {
        let made_for = |motion: &Motion| motion.plane.truncate().length().max(0.3);
        shares[role as usize] = motion(rig, role).map_or(0.0, |motion| ((gradient - 0.03) / made_for(motion)).max(0.0));
    }
    let sloped: f32 = shares.iter().sum();
    shares[Role::Walk as usize] = (1.0 - sloped).max(0.0);
    shares.iter_mut().for_each(|share| *share *= (1.0 - running) / sloped.max(1.0));
    shares[Role::Run as usize] = running;
    shares
}
