//! What the modes on a wall share: taking hold, reading input against the wall, closing in on it, and letting go.

use glam::Vec3;

use super::{Air, Departure, Mode};
use crate::character::body::Body;
use crate::character::events::EventKind;
use crate::character::intent;
use crate::character::step::{Context, Motion};
use crate::codec::fields;
use crate::collision::collider::PlacedCollider;
use crate::error::MAX_SPEED;
use crate::math::{Measure, max, min};
use crate::mover::cast::cast;
use crate::mover::tolerances::CONTACT_GAP;
use crate::slots::ColliderId;

/// Input pushes into a wall if the cosine between the two is over this: 55°.
pub(super) const PUSHING: f32 = 0.57;
/// Input that has turned by less than the angle of this cosine, 12°, means what it meant. So a stick that is held
/// to one side goes on round a corner.
const SAME_INPUT: f32 = 0.978;
/// A part of the input that is under this share of the other is dropped, so a climber does not drift off a ladder.
const DEAD_ZONE: f32 = 0.5;
/// How quickly a character on a wall gains and loses speed, in m/s² at the ordinary size.
const ACCELERATION: f32 = 25.0;
/// How fast it closes in on its hold, in m/s at the ordinary size.
const CLOSING_SPEED: f32 = 3.0;
/// An impulse over this, in m/s at the ordinary size, breaks a hold.
const KNOCK: f32 = 0.5;
/// How fast a jump leaves a hold, in m/s at the ordinary size, unless `wall_jump_speed` is greater.
const PUSH_OFF: f32 = 3.0;

/// A hold on a wall.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grip {
    pub collider: ColliderId,
    /// The unit horizontal direction away from the wall.
    pub out: Vec3,
    /// The input's direction in the body's frame when it was last read against the wall, and what it meant then.
    asked: Vec3,
    meaning: [f32; 2],
    /// The speeds up the wall and to the right.
    pub speeds: [f32; 2],
}

fields!(Grip { collider, out, asked, meaning, speeds });

impl Grip {
    /// Stops the body against the collider.
    pub fn take(collider: &PlacedCollider, out: Vec3, body: &mut Body, motion: &Motion, cx: &Context) -> Self {
        join_frame(collider, body, motion, cx);
        (body.velocity.steered, body.velocity.carried) = (Vec3::ZERO, Vec3::ZERO);
        Self { collider: collider.id, out, asked: Vec3::ZERO, meaning: [0.0; 2], speeds: [0.0; 2] }
    }

    pub fn is_sound(&self) -> bool {
        self.out.is_normalized() && [self.meaning, self.speeds].as_flattened().iter().all(|n| n.abs() <= MAX_SPEED)
    }

    /// Reads the input, where towards the wall is up, for a greatest speed. Gives its share towards the wall.
    pub fn steer(&mut self, speed: f32, body: &Body, cx: &Context) -> f32 {
        let up = body.gravity.up;
        let wanted = intent::wanted_at(body, cx.input, speed);
        let way = wanted.unit_or_zero();
        let asked = body.placement.rotation.conjugate() * way;
        if asked.dot(self.asked) < SAME_INPUT {
            let (forward, right) = (-way.dot(self.out), way.dot(up.cross(self.out)));
            self.asked = asked;
            self.meaning = match () {
                () if right.abs() < DEAD_ZONE * forward.abs() => [forward.signum(), 0.0],
                () if forward.abs() < DEAD_ZONE * right.abs() => [0.0, right.signum()],
                () => [forward, right],
            };
        }
        let most = ACCELERATION * cx.settings.scale() * cx.dt;
        for (speed, share) in self.speeds.iter_mut().zip(self.meaning) {
            *speed += min(max(share * wanted.norm() - *speed, -most), most);
        }
        self.meaning[0]
    }

    /// Where to look for the wall after a move. It leans the way of the move, to find the next wall of a corner.
    pub fn ahead(&self, up: Vec3) -> Vec3 {
        let lean = if self.speeds[1] == 0.0 { 0.0 } else { 2.0 * self.speeds[1].signum() };
        (up.cross(self.out) * lean - self.out).unit_or_zero()
    }
}

/// Measures the body's velocity from a collider, which carries it from now on. All of it is then carried.
pub(super) fn join_frame(collider: &PlacedCollider, body: &mut Body, motion: &Motion, cx: &Context) {
    let velocity = &mut body.velocity;
    let frame = (collider.displacement_to(motion.foot_sphere()) / cx.dt).clamp_length_max(MAX_SPEED);
    velocity.carried += std::mem::replace(&mut velocity.platform, frame) - frame + std::mem::take(&mut velocity.belt);
}

/// Goes part of a distance along a unit direction, so that taking hold does not pop.
pub(super) fn close_in(way: Vec3, distance: f32, motion: &mut Motion, cx: &Context) {
    if distance.abs() > CONTACT_GAP / 2.0 {
        let length = min(distance.abs(), CLOSING_SPEED * cx.settings.scale() * cx.dt);
        motion.position = cast(&mut motion.mover, motion.position, way * distance.signum(), length).position;
    }
}

/// Whether an impulse or a crush has broken the hold. A lesser impulse is absorbed.
pub(super) fn is_broken(body: &mut Body, cx: &Context) -> bool {
    if body.velocity.carried.norm() <= KNOCK * cx.settings.scale() {
        body.velocity.carried = Vec3::ZERO;
    }
    body.crushed || body.velocity.carried != Vec3::ZERO
}

/// Leaves any mode for the air, at the velocity that it has.
pub(super) fn let_go(mode: Mode, why: &'static str, body: &mut Body, motion: &mut Motion, cx: &mut Context) -> Mode {
    motion.mover.trace.explain(why);
    Mode::Air(mode.into_air(Departure::Launched, body, motion, cx))
}

/// Jumps up and away from a hold.
pub(super) fn push_off(out: Vec3, body: &mut Body, motion: &mut Motion, cx: &mut Context) -> Mode {
    motion.mover.trace.explain("Let go: a jump pushed off the wall");
    body.jump_request = None;
    cx.emit(EventKind::Jumped);
    let speed = max(cx.settings.wall_jump_speed, PUSH_OFF * cx.settings.scale());
    Mode::Air(Air::kicked(out * speed, body, cx.settings))
}
