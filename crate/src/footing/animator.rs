//! Chooses the clips to play: a blend space over speed and slope, a gait for each direction, and a clip for each thing
//! that is not walking. Within a blend space weights fade. From one state to another they are cut, for inertialization.

use super::Role;
use super::blend::Layer;
use super::cadence::{self, Stride};
use super::character_motion::{CharacterMotion, Travel};
use super::ground::Flight;
use super::math::{bearing, fade, mix, smoothstep, wrap};
use super::rig::{Analysis, Motion};
use super::vectors::Vec3;
use super::warp::Warp;
use super::weights::{Weights, each_role};
use crate::character::MovementMode;
use core::f32::consts::TAU;

const ROLES: usize = Role::ALL.len();
/// A bit for each of [`Role::GAITS`].
const GAITS: u32 = {
    let (mut bits, mut index) = (0, 0);
    while index < Role::GAITS.len() {
        bits |= 1 << Role::GAITS[index] as u32;
        index += 1;
    }
    bits
};
/// Seconds: of a weight in a blend space, and of one between resting and moving in water or in flight.
const HALF_LIFE: f32 = 0.05;
const EFFORT_HALF_LIFE: f32 = 0.14;
/// Seconds, of a cut: to the ground or a wall, to anything else, and from rising to falling.
const CUT_HALF_LIVES: [f32; 3] = [0.045, 0.07, 0.14];
/// Leg lengths a second at which a gait starts and stops. More slowly, the feet keep up by single steps.
const START_SPEED: f32 = 0.18;
const STOP_SPEED: f32 = 0.12;
/// Seconds for which a landing shows, and the metres a second of the softest and the hardest.
const LANDING_TIME: f32 = 0.45;
const LANDING_SPEEDS: [f32; 2] = [1.0, 10.0];
/// Leg lengths that the hips sink in the hardest landing of a rig with no clip for it, and in a skater's pump.
const LANDING_SINK: f32 = 0.3;
const PUMP_SINK: f32 = 0.2;
/// Pumps a second.
const PUMP_RATE: f32 = 1.3;
/// Radians from the facing: where a sideways gait begins and ends, and where the forward one is played in reverse.
const SIDEWAYS: [f32; 2] = [0.95, 2.2];
const BACKWARDS: f32 = 1.87;
/// Radians past one of those that the way must go, so that the gait does not flicker.
const HYSTERESIS: f32 = 0.12;
/// A gradient under this is level.
const LEAST_SLOPE: f32 = 0.03;
/// Heights of the character. A mantle's clip is played from a ledge this far over the feet down to one level with them.
const MANTLE_HEIGHT: f32 = 1.05;

/// What the animator goes by.
pub(crate) struct Situation<'a> {
    pub body: &'a CharacterMotion,
    pub travel: &'a Travel,
    pub warp: &'a Warp,
    /// The ground's rise along the way, and to the right of the hips.
    pub rise: f32,
    pub across: f32,
    pub flight: Option<Flight>,
    /// Metres that the feet's plants are ahead of where the stride would have them.
    pub lead: f32,
    /// Cycles of a climber's hands.
    pub climbed: f32,
    /// The rig's size against the analysed one.
    pub size: f32,
    pub use_slopes: bool,
    /// Whether the feet are placed by prediction, so that a stride may be longer than its clip's.
    pub free_stride: bool,
    /// Whether the first leg should be the one to stay down if a gait starts.
    pub first_leg_stays: bool,
}

/// The gait for the way that the body goes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Way {
    #[default]
    Forward,
    /// The forward gait, played in reverse.
    Reversed,
    /// A clip of the rig's own.
    Own(Role),
}

/// What is cut when it changes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct State {
    overriding: Option<Role>,
    way: Way,
    crouching: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Animator {
    state: State,
    weights: Weights,
    times: [f32; ROLES],
    /// Cycles since the middle of the first leg's plant.
    phase: f32,
    /// Cycles a second.
    cadence: f32,
    pub striding: bool,
    /// From 0 to 1: how far the speed is one to walk at, with a foot always down, whatever the clip does.
    pub walking: f32,
    /// Whether a sideways or backward gait is a run.
    runs: bool,
    /// Metres a second, while in the air.
    falling: f32,
    /// The weight of the last landing, and the seconds since.
    shock: f32,
    since_landing: f32,
    /// From 0 to 1: how hard a skater pumps, and how far it is through a pump.
    pump: [f32; 2],
    /// Leg lengths that the hips are to sink, for what no clip shows.
    pub sink: f32,
}

fn motion(rig: &Analysis, role: Role) -> Option<&Motion> {
    rig.roles[role as usize].map(|clip| &rig.motions[clip])
}

impl Animator {
    /// Gives the half-life of the cut, if it made one.
    #[inline(never)]
    pub fn update(&mut self, rig: &Analysis, now: &Situation, dt: f32, layers: &mut Vec<Layer>) -> Option<f32> {
        let before = self.state;
        let overriding = Self::overriding(rig, now);
        self.state = State { overriding, way: self.way(rig, now), crouching: now.body.crouching };
        let mut wanted = self.on_ground(rig, now, dt);
        if let Some(role) = overriding {
            (wanted, self.state) = (Self::alone(rig, now, role), State { overriding, ..before });
        }
        self.add_landing(rig, now, &mut wanted, dt);
        self.pump(now, dt);

        let is_cut = self.state != before;
        let half_life = if overriding.is_some() { EFFORT_HALF_LIFE } else { HALF_LIFE };
        let share = if now.travel.fresh || is_cut { 1.0 } else { fade(dt, half_life) };
        // A rig with no clip for the air hangs in its stride.
        let cadence = if self.state.way == Way::Reversed { -self.cadence } else { self.cadence };
        self.phase = wrap(self.phase + cadence * dt * if now.travel.supported { 1.0 } else { 0.3 }, 720.0);
        layers.clear();
        for role in each_role(self.weights.roles | wanted.roles) {
            let (index, last) = (role as usize, self.weights.get(role));
            let (weight, started) = (mix(last, wanted.get(role), share), last == 0.0);
            self.weights.set(role, if wanted.get(role) == 0.0 && weight < 0.005 { 0.0 } else { weight });
            let Some(clip) = rig.roles[index].filter(|_| self.weights.get(role) > 0.0) else { continue };
            let motion = &rig.motions[clip];
            let (time, rate) = if GAITS >> index & 1 == 1 {
                let middle = motion.stances[0].first().map_or(0.0, |stance| stance.middle);
                (wrap(middle + self.phase * motion.cycle(), motion.duration), cadence * motion.cycle())
            } else {
                let last = if started { -dt } else { self.times[index] };
                self.times[index] = self.time_of(role, now, last + dt, motion.duration);
                (self.times[index], 1.0)
            };
            layers.push(Layer { motion: clip, time, weight, rate });
        }
        is_cut.then(|| match (before.overriding, overriding) {
            (Some(Role::Jump), Some(Role::Fall)) => CUT_HALF_LIVES[2],
            (Some(_), None) | (_, Some(Role::Dash | Role::Mantle | Role::WallSlide)) => CUT_HALF_LIVES[0],
            _ => CUT_HALF_LIVES[1],
        })
    }

    /// The time of a clip that takes no steps, which would be `running` by the clock.
    fn time_of(&self, role: Role, now: &Situation, running: f32, duration: f32) -> f32 {
        match (role, now.body.ledge) {
            (Role::Mantle, Some(ledge)) => (1.0 - ledge / (MANTLE_HEIGHT * now.body.height)).clamp(0.0, 1.0) * duration,
            (Role::Climb, _) => now.climbed * duration,
            (Role::Land, _) => self.since_landing.min(duration),
            (Role::Jump | Role::StepOff | Role::Dash, _) => running.min(duration),
            _ => wrap(running, duration),
        }
    }

    /// The role that replaces standing and walking, if the rig has a clip for it or for something like it.
    fn overriding(rig: &Analysis, now: &Situation) -> Option<Role> {
        let choices: &[Role] = match now.body.mode {
            MovementMode::Swim => &[Role::Tread, Role::Swim, Role::Fall, Role::Idle],
            MovementMode::Fly => &[Role::Hover, Role::Fly, Role::Fall, Role::Idle],
            MovementMode::Climb => &[Role::Climb, Role::Hang, Role::Idle],
            MovementMode::Hang => &[Role::Hang, Role::Idle],
            MovementMode::Mantle => &[Role::Mantle, Role::Crouch, Role::Idle],
            MovementMode::Wall => &[Role::WallSlide, Role::Fall, Role::Jump],
            MovementMode::Dash => &[Role::Dash],
            _ if now.body.skating => &[Role::Skate, Role::Idle],
            _ if now.travel.supported => &[],
            _ if now.body.crouching => &[Role::Crouch, Role::Jump],
            _ if now.body.stepping_off => &[Role::StepOff, Role::Fall],
            _ if now.travel.rise > 0.0 => &[Role::Jump, Role::Fall],
            _ => &[Role::Fall, Role::Jump],
        };
        choices.iter().copied().find(|&role| motion(rig, role).is_some())
    }

    /// The weights for an overriding role. A swimmer and a flier go over to another clip as they gain speed.
    fn alone(rig: &Analysis, now: &Situation, role: Role) -> Weights {
        let (moving, effort) = match now.body.mode {
            MovementMode::Swim => (Role::Swim, smoothstep(0.2, 1.2, now.travel.whole_velocity().norm() / now.size)),
            MovementMode::Fly => (Role::Fly, smoothstep(0.5, 2.5, now.travel.speed / now.size)),
            _ => (role, 0.0),
        };
        let effort = if motion(rig, moving).is_some() { effort } else { 0.0 };
        let mut weights = Weights::default();
        weights.set(role, 1.0 - effort);
        weights.set(moving, weights.get(moving) + effort);
        weights
    }

    /// A rig's own clip for the direction and the speed, or else the forward gait, which is warped.
    fn way(&mut self, rig: &Analysis, now: &Situation) -> Way {
        if !now.warp.active {
            return Way::Forward;
        }
        if now.travel.speed < STOP_SPEED * rig.leg * now.size {
            return self.state.way;
        }
        self.runs = running(rig, now) > if self.runs { 0.35 } else { 0.65 };
        let own = |walk, run| {
            let role = if self.runs { run } else { walk };
            motion(rig, role).filter(|_| !now.body.crouching).map(|_| Way::Own(role))
        };
        let angle = bearing(now.travel.velocity);
        let side =
            if angle > 0.0 { own(Role::StrafeLeft, Role::RunLeft) } else { own(Role::StrafeRight, Role::RunRight) };
        let back = own(Role::WalkBack, Role::RunBack).unwrap_or(Way::Reversed);
        let at = |angle: f32| match side {
            Some(side) if (SIDEWAYS[0]..SIDEWAYS[1]).contains(&angle) => side,
            _ if angle > BACKWARDS => back,
            _ => Way::Forward,
        };
        let stays = [-HYSTERESIS, HYSTERESIS].iter().any(|slack| at(angle.abs() + slack) == self.state.way);
        if stays { self.state.way } else { at(angle.abs()) }
    }

    /// A landing gives by its speed: with the rig's clip, or else by sinking the hips.
    fn add_landing(&mut self, rig: &Analysis, now: &Situation, wanted: &mut Weights, dt: f32) {
        (self.since_landing, self.sink) = (self.since_landing + dt, 0.0);
        if !now.travel.supported {
            (self.falling, self.shock) = (-now.travel.rise, 0.0);
            return;
        }
        if self.falling > 0.0 && !now.body.crouching {
            let [softest, hardest] = LANDING_SPEEDS;
            (self.shock, self.since_landing) = (((self.falling - softest) / (hardest - softest)).clamp(0.0, 1.0), 0.0);
        }
        self.falling = 0.0;
        let share = self.since_landing / LANDING_TIME;
        if share >= 1.0 {
            return;
        }
        let shock = self.shock * if self.striding { 0.5 } else { 1.0 };
        if motion(rig, Role::Land).is_none() || now.body.skating {
            self.sink = LANDING_SINK * shock * 6.75 * share * (1.0 - share) * (1.0 - share);
        } else {
            let weight = shock * (1.0 - smoothstep(0.6, 1.0, share));
            wanted.scale(1.0 - weight);
            wanted.set(Role::Land, weight);
        }
    }

    /// A skater who gains speed bends and straightens its legs.
    fn pump(&mut self, now: &Situation, dt: f32) {
        if !now.body.skating && self.pump[0] < 0.01 {
            self.pump = [0.0; 2];
            return;
        }
        let gain = if now.body.skating && now.travel.supported { now.travel.acceleration } else { Vec3::ZERO };
        let [effort, phase] = &mut self.pump;
        *effort = mix(*effort, smoothstep(0.3, 2.5, gain.dot(now.travel.direction())), fade(dt, EFFORT_HALF_LIFE));
        *phase = if *effort > 0.01 { wrap(*phase + PUMP_RATE * dt, 1.0) } else { 0.0 };
        if *phase > 0.0 {
            self.sink += PUMP_SINK * *effort * (1.0 - libm::cosf(TAU * *phase)) / 2.0;
        }
    }

    /// The weights for standing and walking. Sets the cadence that goes with them.
    fn on_ground(&mut self, rig: &Analysis, now: &Situation, dt: f32) -> Weights {
        let (leg, reversed) = (rig.leg * now.size, self.state.way == Way::Reversed);
        let can_step = !now.body.skating && !now.body.is_off_its_feet();
        let moves = can_step && now.travel.speed > leg * if self.striding { STOP_SPEED } else { START_SPEED };
        let stands = || each_role(self.weights.roles & GAITS).map(|role| self.weights.get(role)).sum::<f32>() < 0.15;
        if moves && !self.striding && stands() {
            self.phase = if now.first_leg_stays { 0.0 } else { 0.5 } + if reversed { 0.05 } else { -0.05 };
        }
        self.striding = moves;
        let mut weights = gait_shares(rig, now, self.state.way);
        let mut stride = Stride::default();
        for role in each_role(weights.roles) {
            if let Some(motion) = motion(rig, role) {
                stride.length += weights.get(role) * motion.speed() * motion.cycle() * now.size;
                stride.cadence += weights.get(role) / motion.cycle();
            }
        }

        let speed = now.travel.speed * (1.0 + now.rise * now.rise).sqrt();
        let [preferred, cadence] = cadence::choose(now, stride, speed, leg, reversed);
        self.cadence = mix(self.cadence.max(preferred.min(cadence)), cadence, fade(dt, HALF_LIFE));
        self.walking = if now.body.crouching { 0.0 } else { cadence::walking(now.travel.speed, leg) };

        // Standing is the gait with a stride of nothing.
        let amount = if moves { (speed / (self.cadence * stride.length)).min(1.0) } else { 0.0 };

        weights.scale(amount);
        let crouches = now.body.crouching && motion(rig, Role::Crouch).is_some();
        weights.set(if crouches { Role::Crouch } else { Role::Idle }, 1.0 - amount);
        weights
    }
}

/// The share of the run, against the walk.
fn running(rig: &Analysis, now: &Situation) -> f32 {
    match (motion(rig, Role::Walk), motion(rig, Role::Run)) {
        (Some(walk), Some(run)) => {
            let (walk, run) = (walk.speed(), run.speed().max(2.5 * walk.speed()));
            smoothstep(mix(walk, run, 0.2), mix(walk, run, 0.5), now.travel.speed / now.size)
        }
        (walk, _) => f32::from(walk.is_none()),
    }
}

/// The blend space: shares of the gaits that add up to 1.
fn gait_shares(rig: &Analysis, now: &Situation, way: Way) -> Weights {
    let mut shares = Weights::default();
    let alone = match way {
        Way::Own(role) => Some(role),
        _ => motion(rig, Role::CrouchWalk).filter(|_| now.body.crouching).map(|_| Role::CrouchWalk),
    };
    if let Some(role) = alone {
        shares.set(role, 1.0);
        return shares;
    }
    let running = running(rig, now);
    if running == 1.0 {
        shares.set(Role::Run, 1.0);
        return shares;
    }
    let ahead =
        if now.warp.active { now.rise * libm::cosf(bearing(now.travel.velocity) - now.warp.hips) } else { now.rise };
    let slopes =
        [(Role::WalkUp, ahead), (Role::WalkDown, -ahead), (Role::WalkLeft, -now.across), (Role::WalkRight, now.across)];
    let mut sloped = 0.0;
    for &(role, gradient) in slopes.iter().filter(|slope| now.use_slopes && slope.1 > LEAST_SLOPE) {
        let made_for = |motion: &Motion| motion.plane.with_z(0.0).norm().max(0.3);
        shares.set(role, motion(rig, role).map_or(0.0, |motion| (gradient - LEAST_SLOPE) / made_for(motion)));
        sloped += shares.get(role);
    }
    shares.set(Role::Walk, (1.0 - sloped).max(0.0));
    shares.scale((1.0 - running) / sloped.max(1.0));
    shares.set(Role::Run, running);
    shares
}
