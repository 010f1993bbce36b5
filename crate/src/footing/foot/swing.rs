//! Prediction: a foot's way from one plant to the next.
//!
//! The clips say when the foot lands, and lend it their lift and pitch. The swing keeps its own clock, so that it
//! stays whole when the clips change under it, and can be a single step that no clip has.

use super::{Cue, Foot, Moment, Question, State};
use crate::footing::cadence::walking;
use crate::footing::ground::{Anchor, Ground, Hull, Spot, Wish};
use crate::footing::math::{blend, heading, level, mix, smoothstep, yawed};
use crate::footing::rig::FootPose;
use crate::footing::vectors::Vec3;
use crate::math::{max, min};

/// Seconds, for a leg of one metre: a single step, one in a fast turn, one that a stride forces, and a free foot's
/// settling.
const STEP_TIME: f32 = 0.34;
const TURNING_TIME: f32 = 0.22;
const HURRIED_TIME: f32 = 0.24;
const SETTLING_TIME: f32 = 0.09;
/// Leg lengths that a foot lifts by itself, however low its clip keeps it.
const LEAST_LIFT: f32 = 0.035;
/// A runner's foot stays behind for longer than a walker's. Brought through as early, it would raise the knee to the hip.
const RUNNING_DELAY: f32 = 0.25;
/// The delay of a walker's clip that is not worth following, and the most that is followed.
const IDLE_DELAY: f32 = 0.1;
const MOST_DELAY: f32 = 0.6;
/// A plant is chosen again when its wish has moved by so many leg lengths, or turned so far (a cosine). It takes
/// more as the landing nears, because a late change of tread is a jerk.
const REPLAN_DISTANCE: f32 = 0.06;
const REPLAN_TURN: f32 = 0.98;
/// Seconds between choices, and the share of a swing after which the choice stands.
const REPLAN_INTERVAL: f32 = 0.045;
const COMMITTED: f32 = 0.8;
/// The share of the time to the landing for which a runner's choice stands on level ground. In a turn, an early
/// one is soon stale.
const RUNNING_PATIENCE: f32 = 0.3;
/// A committed swing starts afresh when its wish has moved by so many leg lengths, or it is so many seconds late.
const ABANDON_DISTANCE: f32 = 0.4;
const MOST_OVERDUE: f32 = 0.15;
/// Leg lengths that a plant is moved on up a gradient of 1, where the hip is nearer to the ground.
const UPHILL_BIAS: f32 = 0.08;

#[derive(Clone, Debug, Default)]
pub(super) struct Swing {
    /// Where the hull starts: the last plant, or wherever the foot was when its next plant was last chosen.
    pub start: Anchor,
    pub hull: Hull,
    /// From 0 to 1.
    clock: f32,
    /// How far the progress lags the clock.
    delay: f32,
    /// The progress at `start`.
    started: f32,
    /// Seconds to the landing.
    pub remaining: f32,
    since_plan: f32,
    /// Seconds for which the foot has been due to land but out of reach.
    overdue: f32,
    /// The foot as it was when the swing began.
    first: FootPose,
    /// Whether this only puts a free foot down.
    settling: bool,
}

impl Swing {
    /// The share of the way that the foot has come.
    pub fn progress(&self) -> f32 {
        smoothstep(0.0, 1.0, self.clock * (1.0 - self.delay * (1.0 - self.clock)))
    }

    pub fn is_due(&self) -> bool {
        self.clock >= 1.0
    }
}

impl Foot {
    pub(super) fn lift(&mut self, now: &Moment, settling: bool) {
        if !self.is_swinging() {
            self.origin = self.track;
        }
        (self.state, self.planted, self.plant_time, self.handed_over) = (State::Swinging, false, 0.0, false);
        (self.goal, self.wished) = (self.track, self.track);
        let remaining = HURRIED_TIME * now.leg.sqrt();
        self.swing = Swing {
            start: self.track,
            first: self.pose,
            settling,
            delay: if settling { 0.0 } else { RUNNING_DELAY * (1.0 - walking(now.travel.speed, now.leg)) },
            remaining,
            since_plan: f32::MAX,
            ..Swing::default()
        };
    }

    /// Starts a stride's swing. Its foot stays behind for as long as the clips' does, or their lift would come when it
    /// is already under the body, and the knee would prance.
    #[inline(never)]
    pub(super) fn stride(&mut self, now: &Moment, cue: &Cue) {
        self.lift(now, false);
        let (time, velocity) = (cue.beat.until_landing, now.blend.stride().0);
        let along = |share: f32| (now.blend.foot(cue.index, share * time).base + velocity * share * time).dot(velocity);
        let halfway = (along(0.5) - along(0.0)) / (along(1.0) - along(0.0));
        // A delay of 1 takes three eighths off the progress at half time.
        let delay =
            min(max(0.0, (0.5 - halfway) / 0.375 - IDLE_DELAY), MOST_DELAY) * walking(now.travel.speed, now.leg);
        self.swing.delay += delay;
    }

    /// Chooses the next plant, and the path to it from where the foot is.
    pub(super) fn plan(&mut self, ground: &mut Ground, now: &Moment, cue: &Cue, wish: &Wish) {
        let foothold = Self::find_foothold(ground, now, cue, wish);
        let support = foothold.collider.or(now.body.ground_collider);
        self.wished = ground.anchor(Spot { position: wish.position, rotation: yawed(wish.yaw) }, support);
        (self.goal, self.firm) = (ground.anchor(foothold.spot, foothold.collider), foothold.firm);
        let swing = &mut self.swing;
        (swing.start, swing.started, swing.since_plan) = (self.track, swing.progress(), 0.0);
        swing.hull = Hull::over(ground, &self.track.spot, &foothold.spot, &Self::search(now, cue));
    }

    pub(super) fn swing(&mut self, ground: &Ground, now: &Moment, cue: &Cue) {
        let (from, to) = (self.swing.start.spot, self.goal.spot);
        let length = self.swing.hull.length(from.position, to.position);
        self.tick(now, cue, length);
        let swing = &self.swing;
        let share =
            if swing.is_due() { 1.0 } else { (swing.progress() - swing.started) / (1.0 - swing.started).max(1e-6) };
        let position = swing.hull.point(from.position, to.position, share * length);
        let support = if share < 0.5 { swing.start.collider() } else { self.goal.collider() };
        self.track = ground.anchor(Spot { position, rotation: blend(from.rotation, to.rotation, share) }, support);
        self.pose = self.swinging_pose(now, cue);

        if self.swing.settling && self.swing.overdue <= MOST_OVERDUE {
            return;
        }
        let wish = self.wish(now, cue);
        let wished = self.wished.spot;
        let drift = level(wish.position - wished.position).norm() / now.leg;
        let turned = (wished.rotation * Vec3::NEG_Z).dot(heading(wish.yaw)) < REPLAN_TURN;

        let patience = RUNNING_PATIENCE * (1.0 - walking(now.travel.speed, now.leg)) * f32::from(now.rise.abs() < 0.1);
        let stale = self.swing.since_plan == f32::MAX
            || drift > mix(REPLAN_DISTANCE, ABANDON_DISTANCE, self.swing.clock.powi(3))
            || turned;
        if self.swing.overdue > MOST_OVERDUE || (self.swing.clock >= COMMITTED && drift > ABANDON_DISTANCE) {
            self.lift(now, false);
        } else if stale
            && self.swing.clock < COMMITTED
            && self.swing.since_plan > REPLAN_INTERVAL.max(patience * self.swing.remaining)
        {
            self.question = Some(Question::Plant(wish));
        }
    }

    /// Runs the clock so that it ends when the clips land the foot, or in its own time if they do not say.
    fn tick(&mut self, now: &Moment, cue: &Cue, length: f32) {
        let (swing, unit) = (&mut self.swing, now.leg.sqrt());
        let left = 1.0 - swing.clock;
        let due = match () {
            () if swing.settling => left * SETTLING_TIME * unit,
            () if !now.striding => left * mix(STEP_TIME, TURNING_TIME, now.warp.hurry()) * unit,
            () if cue.beat.until_landing > -now.dt => cue.beat.until_landing + now.dt,
            () => left * HURRIED_TIME * unit,
        };
        // However late a plant is changed, the foot is no faster than a leg can be.
        let way = length * (1.0 - swing.progress()) / (1.0 - swing.started).max(1e-6);
        let due = due.max(way / (1.8 * now.travel.speed + 3.0 * unit)).max(left * SETTLING_TIME * unit);
        swing.overdue += if swing.is_due() { now.dt } else { 0.0 };
        // The clock waits for the first plan, which is a step behind the lift.
        if swing.since_plan < f32::MAX || due > 8.0 * now.dt {
            swing.clock = if due < 1.5 * now.dt { 1.0 } else { swing.clock + left * now.dt / due };
        }
        swing.remaining = (due - now.dt).max(0.0);
        swing.since_plan += now.dt;
    }

    /// Under the leg halfway through the coming plant, if the body goes on as it is.
    fn wish(&self, now: &Moment, cue: &Cue) -> Wish {
        let travel = now.travel;
        let time = self.swing.remaining + if now.striding { cue.beat.half_plant } else { 0.1 };
        let turn = now.warp.turn_in(travel, time);
        let uphill = if now.striding { UPHILL_BIAS * now.leg * now.rise.max(0.0) } else { 0.0 };
        let ahead = travel.ahead(time.min(1.5)) + travel.direction() * uphill;
        let turned = yawed(turn);
        Wish {
            position: ahead + turned * cue.beat.place,
            yaw: cue.beat.yaw + turn,
            abreast: ahead + turned * now.abreast(cue.beat.place),
        }
    }

    /// The clip's lift and pitch, eased from the foot as it left and into the foot as it will land.
    fn swinging_pose(&self, now: &Moment, cue: &Cue) -> FootPose {
        let Swing { clock, first, settling, .. } = self.swing;
        let (leaving, arriving) = (smoothstep(0.0, 0.25, clock), smoothstep(0.7, 1.0, clock));
        let arriving = if settling { self.swing.progress() } else { arriving };
        let landing_pitch = self.planted_pitch(now, cue.planted_pitch, 0.0);
        let eased = |first: f32, middle: f32, last: f32| mix(mix(first, middle, leaving), last, arriving);

        let arc = if settling { 0.0 } else { LEAST_LIFT * now.leg * 4.0 * clock * (1.0 - clock) };
        // On a climb the hull already lifts the foot, and a runner's whole lift would put the knee in the chest.
        let lift = cue.animated.base.y * (1.0 - 0.8 * now.rise.abs().min(0.8));
        let rising = (clock / 0.12).min(1.0);
        let lift =
            mix(first.base.y, lift, rising) * if settling { 1.0 - arriving } else { ((1.0 - clock) / 0.12).min(1.0) };
        FootPose {
            base: Vec3::Y * lift.max(arc),
            pitch: mix(mix(first.pitch, cue.animated.pitch, rising.max(leaving)), landing_pitch, arriving),
            roll: eased(first.roll, cue.animated.roll, 0.0),
            bend: eased(first.bend, cue.animated.bend, -landing_pitch),
            ..FootPose::default()
        }
    }
}
