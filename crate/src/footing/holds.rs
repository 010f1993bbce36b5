//! Hands on a ledge, and hands and feet on a ladder: each keeps its hold while the body moves, and then takes the next.
//!
//! The hands take turns, and each foot goes with the other side's hand. A hold is the nearest point of the scene to
//! where its limb would like to be, so it may be on a rung, a rail, an edge or a face.

use super::character_motion::CharacterMotion;
use super::foot::{Cue, Moment};
use super::ground::{Anchor, Ground, Spot};
use super::math::{bearing, level, mix, smoothstep};
use super::vectors::{Quat, Vec3};
use crate::character::MovementMode;
use crate::slots::ColliderId;
use glam::Vec2;

/// The signs along the wall's right of the left and of the right limb.
pub(crate) const SIDES: [f32; 2] = [-1.0, 1.0];
/// Metres at the ordinary size between a wrist and what it holds.
const STANDOFF: f32 = 0.012;
/// Arm lengths: how far outside and over its shoulder a hand likes to be, and how far it comes off the wall as it moves.
const HAND_OUT: f32 = 0.08;
const HAND_UP: f32 = 0.3;
const ARC: f32 = 0.14;
/// Leg lengths: the same for the toes from their hip, and how far from there a hold is too far to be of use.
const FOOT_OUT: f32 = 0.12;
const FOOT_DOWN: f32 = 0.67;
const FOOT_MISS: f32 = 0.5;
/// The tangent of the angle by which a climber's toes, and so its knees, turn outwards.
const SPLAY: f32 = 0.85;
/// How far the body goes past one hold: in arm lengths up and to the side, and in leg lengths at most.
const RANGE: [f32; 2] = [0.9, 0.65];
const MOST_RANGE: f32 = 0.54;
/// Seconds from one hold to the next: at the greatest hurry, and at ease.
const MOVE_TIME: [f32; 2] = [0.1, 0.32];
/// The share of a move after which its hold is chosen for good.
const COMMITTED: f32 = 0.7;
/// Seconds in which a limb goes from its clip to its hold, or back.
const BLEND_TIME: f32 = 0.1;
/// Arm lengths from its shoulder at which a hand lets go.
const LET_GO: f32 = 1.1;
/// Metres a second. A slower body has stopped.
const STILL: f32 = 0.05;

/// What a body climbs or hangs from, in model space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wall {
    /// A point of its face, or of the ledge's edge.
    pub point: Vec3,
    /// The unit normal into it.
    pub inward: Vec3,
    /// The level unit vectors towards it and along it.
    pub ahead: Vec3,
    pub right: Vec3,
    pub is_ledge: bool,
}

impl Wall {
    #[inline(never)]
    pub fn find(ground: &mut Ground, body: &CharacterMotion) -> Option<Self> {
        let ahead = level(-ground.local(body.wall?)).unit()?;
        let point = (ahead * body.radius).with_y(body.ledge.unwrap_or(body.height / 2.0));
        let wall = Self { point, inward: ahead, ahead, right: ahead.cross(Vec3::Y), is_ledge: body.ledge.is_some() };
        if body.mode != MovementMode::Climb {
            return wall.is_ledge.then_some(wall);
        }
        ground.cut(Vec3::ZERO, ahead, Vec2::ZERO, Vec2::splat(body.height));
        let Some((near, run, _)) = ground.slice.nearest(Vec2::Y * point.y, false) else { return Some(wall) };
        // A piece as short as a rung says nothing of the way that the whole leans.
        let lean = if run.y.abs() > body.radius / 2.0 { run.x / run.y } else { 0.0 };
        Some(Self { point: (ahead * near.x).with_y(near.y), inward: (ahead - Vec3::Y * lean).unit()?, ..wall })
    }

    pub fn upward(&self) -> Vec3 {
        self.right.cross(self.inward)
    }

    /// The point of the face or of the edge that is opposite another.
    fn project(&self, point: Vec3) -> Vec3 {
        let on_face = point + self.inward * (self.point - point).dot(self.inward);
        if self.is_ledge { on_face.with_y(self.point.y) } else { on_face }
    }

    /// The best hold near a point of the face. Where the wall is too narrow, it is nearer to the body's middle.
    fn hold(&self, ground: &mut Ground, wish: Vec3, reach: f32) -> Option<(Vec3, ColliderId)> {
        let wish = wish + Vec3::Y * if self.is_ledge { 0.1 * reach } else { 0.0 };
        let (aside, flat) = (self.right * wish.dot(self.right), Vec2::new(wish.dot(self.ahead), wish.y));
        let (mut best, mut least) = (None, f32::MAX);
        for share in [1.0, 0.7, 0.35, 0.0] {
            let origin = aside * share;
            if origin.apart(aside) < least {
                ground.cut(origin, self.ahead, flat - reach, flat + reach);
                if let Some((near, _, collider)) = ground.slice.nearest(flat, self.is_ledge) {
                    let point = (origin + self.ahead * near.x).with_y(near.y);
                    if point.apart(wish) < least {
                        (best, least) = (Some((point, collider)), point.apart(wish));
                    }
                }
            }
        }
        best
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hold {
    from: Anchor,
    to: Anchor,
    /// The share of the move from one to the other that is still to come.
    rest: f32,
    /// From 0 for a limb that follows its clip to 1 for one that is on its hold.
    weight: f32,
    /// Where the wrist or the toes are.
    pub position: Vec3,
}

impl Hold {
    pub fn weight(&self) -> f32 {
        smoothstep(0.0, 1.0, self.weight)
    }

    pub fn is_taken(&self) -> bool {
        self.rest == 0.0 && self.weight == 1.0
    }
}

/// The rig as it is posed, in model space.
pub(crate) struct Climber {
    /// The left and the right shoulder, then the hips.
    pub roots: [Vec3; 4],
    pub arm: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Holds {
    /// The left and the right hand, then the feet, from the first [`let_go`](Self::let_go) on.
    pub limbs: Vec<Hold>,
    /// The last wall that was held.
    pub wall: Option<Wall>,
    /// Cycles of both hands' moves.
    pub phase: f32,
    mode: Option<MovementMode>,
    active: bool,
}

impl Holds {
    pub fn let_go(&mut self) {
        (self.wall, self.phase, self.mode, self.active) = (None, 0.0, None, false);
        self.limbs.clear();
        self.limbs.resize(4, Hold::default());
    }

    /// Whether any limb is off its clip.
    pub fn is_active(&self) -> bool {
        self.active
    }

    #[inline(never)]
    pub fn update(&mut self, ground: &mut Ground, now: &Moment, wall: Option<Wall>, climber: &Climber) {
        for hold in &mut self.limbs {
            hold.from.follow(ground, now.dt);
            hold.to.follow(ground, now.dt);
        }
        let is_new = self.mode != Some(now.body.mode) || !self.is_active();
        (self.mode, self.wall) = (Some(now.body.mode), wall.or(self.wall));
        let wishes = wall.map(|wall| {
            let wishes = Self::wishes(now, &wall, climber);
            self.take_turns(ground, now, &wall, climber.arm, &wishes, is_new);
            wishes
        });

        let outward = self.wall.map_or(Vec3::ZERO, |wall| -wall.inward);
        for (limb, hold) in self.limbs.iter_mut().enumerate() {
            let arc = outward * ARC * climber.arm * 4.0 * hold.rest * (1.0 - hold.rest);
            hold.position = hold.to.spot.position.lerp(hold.from.spot.position, smoothstep(0.0, 1.0, hold.rest)) + arc;
            let is_in_reach = |wishes: [Vec3; 4]| match limb {
                0 | 1 => hold.position.apart(climber.roots[limb]) < LET_GO * climber.arm,
                _ => now.body.mode == MovementMode::Climb && hold.position.apart(wishes[limb]) < FOOT_MISS * now.leg,
            };
            let holds = hold.to.collider().is_some() && wishes.is_some_and(is_in_reach);
            hold.weight = (hold.weight + if holds { now.dt } else { -now.dt } / BLEND_TIME).clamp(0.0, 1.0);
        }
        self.active = self.limbs.iter().any(|hold| hold.weight > 0.0);
    }

    /// Where each limb would be on a body at rest.
    fn wishes(now: &Moment, wall: &Wall, climber: &Climber) -> [Vec3; 4] {
        let mut wishes = climber.roots;
        for (limb, wish) in wishes.iter_mut().enumerate() {
            let (out, up, length) =
                if limb < 2 { (HAND_OUT, HAND_UP, climber.arm) } else { (FOOT_OUT, -FOOT_DOWN, now.leg) };
            *wish = wall.project(*wish + (wall.right * out * SIDES[limb % 2] + wall.upward() * up) * length);
        }
        wishes
    }

    /// Starts a move when one is due, and keeps those that are under way aimed.
    fn take_turns(
        &mut self,
        ground: &mut Ground,
        now: &Moment,
        wall: &Wall,
        arm: f32,
        wishes: &[Vec3; 4],
        is_new: bool,
    ) {
        let mantles = now.body.mode == MovementMode::Mantle;
        let velocity = now.travel.whole_velocity().flatten(wall.inward);
        let velocity = if wall.is_ledge { level(velocity) * f32::from(!mantles) } else { velocity };
        let speed = velocity.norm();
        let way = if speed > STILL { velocity / speed } else { Vec3::ZERO };
        let range = (mix(RANGE[0], RANGE[1], way.dot(wall.right).abs()) * arm).min(MOST_RANGE * now.leg);
        let strays = [0, 1].map(|hand| (wishes[hand] - self.limbs[hand].to.spot.position).flatten(wall.inward));
        let behind = strays.map(|stray| stray.dot(way));
        // A hand must arrive before the other's range runs out.
        let time = |hand: usize, rest: f32| {
            ((range / 2.0 - behind[1 - hand]) / speed.max(STILL)).max(rest * MOVE_TIME[0]).min(rest * MOVE_TIME[1])
        };

        let mut due = None;
        if !(is_new || mantles) && self.limbs.iter().all(|hold| hold.rest == 0.0) {
            // To the side, the leading hand goes first.
            let hand = usize::from(behind[1] + 0.02 * range * way.dot(wall.right) > behind[0]);
            let strayed = usize::from(strays[1].norm() > strays[0].norm());
            if speed > STILL && behind[0] + behind[1] > (range - speed * MOVE_TIME[1]).max(0.0) / 2.0 {
                due = Some(hand);
            } else if strays[strayed].norm() > 0.7 * range {
                due = Some(strayed);
            }
        }
        let mut moved = 0.0;
        for (limb, wish) in wishes.iter().enumerate().take(if wall.is_ledge { 2 } else { 4 }) {
            let (hand, hold) = (if limb < 2 { limb } else { 3 - limb }, &mut self.limbs[limb]);
            let starts = is_new || due == Some(hand) || hold.weight == 0.0 && !mantles;
            let rest = if starts { 1.0 } else { hold.rest };
            let time = if is_new { MOVE_TIME[0] } else { time(hand, rest) };
            if rest > 1.0 - COMMITTED {
                let lead = if is_new || hold.weight == 0.0 { Vec3::ZERO } else { way * range / 2.0 + velocity * time };
                let found = wall.hold(ground, *wish + lead, arm);
                hold.aim(ground, wall, found, STANDOFF * now.leg, starts.then_some(0.15 * range));
            }
            if hold.rest > 0.0 {
                let step = if time > 1.5 * now.dt { hold.rest * now.dt / time } else { hold.rest };
                (hold.rest, moved) = (hold.rest - step, step.max(moved));
            }
        }
        self.limbs[2..].iter_mut().filter(|_| wall.is_ledge).for_each(|foot| foot.rest = 0.0);
        self.phase = (self.phase + moved / 2.0).fract();
    }

    /// Puts a foot's toes on its hold.
    pub fn place_foot(&self, now: &Moment, cue: &mut Cue) {
        let (Some(wall), Some(hold)) = (self.wall, self.limbs.get(2 + cue.index)) else { return };
        let (weight, foot) = (hold.weight(), &mut cue.animated);
        let heading = wall.ahead + wall.right * SPLAY * SIDES[cue.index];
        let base = hold.position - heading.unit_or_zero() * cue.limb.half_length * now.size;
        foot.base = foot.base.lerp(now.plane.local_point(base), weight);
        foot.yaw = mix(foot.yaw, bearing(heading) - now.warp.hips, weight);
        [foot.pitch, foot.roll, foot.bend] = [foot.pitch, foot.roll, foot.bend].map(|angle| angle * (1.0 - weight));
    }
}

impl Hold {
    /// Changes the hold that a move goes to. With `least`, starts a move if the hold is at least so far from the last.
    fn aim(&mut self, ground: &Ground, wall: &Wall, found: Option<(Vec3, ColliderId)>, gap: f32, least: Option<f32>) {
        let Some((point, collider)) = found else {
            self.to = if self.weight == 0.0 { Anchor::default() } else { self.to };
            return;
        };
        let outward = if wall.is_ledge { (Vec3::Y - wall.inward).unit_or_zero() } else { -wall.inward };
        let spot = |position| Spot { position, rotation: Quat::IDENTITY };
        let next = ground.anchor(spot(point + outward * gap), Some(collider));
        match least {
            Some(_) if self.weight == 0.0 => (self.to, self.rest) = (next, 0.0),
            Some(least) if next.spot.position.apart(self.to.spot.position) > least => {
                let from = if self.rest > 0.0 { ground.anchor(spot(self.position), Some(collider)) } else { self.to };
                (self.from, self.to, self.rest) = (from, next, 1.0);
            }
            Some(_) => {}
            None => self.to = next,
        }
    }
}
