//! Standing on the ground and crossing it, for every mode that does.

use glam::Vec3;

use super::body::Body;
use super::events::EventKind;
use super::platforms::{ground_velocity, wall_retreats};
use super::settings::Ledge;
use super::step::{Context, Motion};
use super::{conveyors, ledges};
use crate::codec::fields;
use crate::math::{Measure, along, arc, flatten, max};
use crate::mover::capsule::CapsuleMover;
use crate::mover::ground::{Ground, find_ground};
use crate::mover::horizontal::{Walls, move_horizontal};
use crate::mover::tolerances::{CONTACT_GAP, OPPOSING};
use crate::mover::walk::{Substep, Walk, walk};
use crate::slots::ColliderId;

/// A smaller rise, in metres at the ordinary size, is a bump and not a step.
const MIN_STEP: f32 = 0.02;
/// Slower than this, in m/s, is standing still. The square of such a substep would underflow.
const STANDING: f32 = 1e-7;
/// Weaker gravity, in m/s², counts as this where it divides.
const MIN_GRAVITY: f32 = 1e-6;

/// What a character stands on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Support {
    pub ground: Ground,
    /// `None` on another character.
    pub collider: Option<ColliderId>,
    /// Whether the ground is an aligning surface.
    pub aligning: bool,
    pub friction: f32,
    /// The last substep met a wall or a step, so the next is likely to.
    pub near_obstacle: bool,
    /// The walls that it met, if they were sheer.
    pub walls: Walls,
}

fields!(Support { ground, collider, aligning, friction, near_obstacle, walls });

impl Support {
    /// Takes `ground` as the ground, keeping the body's speed if that changes what is horizontal.
    #[inline(always)]
    pub(super) fn stand_on(ground: Ground, body: &mut Body, motion: &mut Motion) -> Self {
        let placed = motion.mover.world().at(ground.owner);
        let aligning = placed.is_some_and(|placed| placed.options.align);
        let friction = placed.map_or(1.0, |placed| placed.options.friction);
        let support = Self {
            ground,
            collider: placed.map(|placed| placed.id),
            aligning,
            friction,
            near_obstacle: false,
            walls: Walls::default(),
        };
        let (old, up) = (motion.mover.up, support.up(body));
        if up != old {
            let (turn, velocity) = (arc(old, up, body.placement.facing), &mut body.velocity);
            (velocity.steered, velocity.carried) =
                (flatten(turn * velocity.steered, up), flatten(turn * velocity.carried, up));
            motion.mover.up = up;
        }
        support
    }

    /// What slopes and input are judged against: an aligning surface's normal, and otherwise gravity's up.
    #[inline]
    pub fn up(&self, body: &Body) -> Vec3 {
        if self.aligning { self.ground.normal } else { body.gravity.up }
    }

    /// The steered velocity, tilted into the ground at its full length.
    pub fn steered_along_ground(&self, body: &Body) -> Vec3 {
        along(body.velocity.steered, self.ground.normal, self.up(body))
    }

    /// The conveyor's velocity, as the horizontal one of the same speed along the ground.
    pub fn horizontal_belt(&self, body: &Body, up: Vec3) -> Vec3 {
        flatten(body.velocity.belt, up).unit_or_zero() * flatten(body.velocity.belt, self.ground.normal).norm()
    }

    /// Goes at a horizontal velocity for the whole step, a substep at a time, and on through the air if the ground
    /// ends. Tells whether it is still on the ground. If not, this is the last ground that it stood on.
    #[inline]
    #[must_use]
    pub(super) fn traverse(
        &mut self,
        mut velocity: Vec3,
        body: &mut Body,
        motion: &mut Motion,
        cx: &mut Context,
    ) -> bool {
        let speed_squared = velocity.length_squared();
        if speed_squared < STANDING * STANDING {
            velocity = Vec3::ZERO;
        }
        let substeps = motion.mover.substeps(speed_squared.sqrt() * cx.dt);
        let time = cx.dt / substeps as f32;
        let pace =
            (cx.settings.ledge != Ledge::Block).then(|| speed_squared / max(body.pull(cx.settings), MIN_GRAVITY));
        for left in (0..substeps).rev() {
            let (from, up) = (motion.position, motion.mover.up);
            let attempt = Walk {
                from,
                ground: &self.ground,
                wish: velocity * time,
                near_obstacle: self.near_obstacle,
                walls: &self.walls,
                pace,
            };
            let mut substep = walk(&mut motion.mover, attempt);
            if cx.settings.ledge != Ledge::Fall {
                substep = ledges::apply_policy(attempt, substep, body, &mut motion.mover, cx);
            }
            if substep.ground.is_some_and(|found| found.owner != self.ground.owner) {
                substep = conveyors::stop_at_faster_surface(attempt, substep, body, motion, cx);
                if self.aligning {
                    substep = stop_at_false_step(attempt, substep, body.gravity.up, &mut motion.mover);
                }
            }
            let Substep { position, ground: mut found, walls } = substep;
            motion.position = position;
            if walls.any() {
                let retreats = wall_retreats(&walls, body.velocity.platform, motion, cx);
                body.velocity.clip(&walls, retreats);
                if position == from {
                    body.velocity.stop_if_over(CONTACT_GAP / time);
                }
                if self.aligning {
                    found = floor_ahead(velocity, body, motion).or(found);
                }
            }
            let Some(found) = found else {
                motion.position = move_horizontal(&mut motion.mover, position, velocity * (time * left as f32)).0;
                return false;
            };
            if found.on_ledge || self.ground.on_ledge {
                smooth_step(&self.ground, &found, position - from, up, body, cx);
            }
            *self = Self { near_obstacle: walls.any() || found.on_ledge, ..Self::stand_on(found, body, motion) };
            if walls.sheer {
                self.walls = walls;
            }
            if self.collider.is_none() {
                body.velocity.platform = ground_velocity(&found, motion, cx).0;
            }
            if motion.mover.up != up {
                if !motion.mover.is_walkable(found.normal) {
                    return false;
                }
                velocity = flatten(arc(up, motion.mover.up, velocity) * velocity, motion.mover.up);
            }
            if walls.any() && position == from {
                break;
            }
        }
        true
    }
}

/// From an aligning surface, an ordinary collider can look like a step that would not bear the walker under gravity.
/// That is a wall, or the walker would climb it and fall back again and again.
#[inline(never)]
fn stop_at_false_step(attempt: Walk, substep: Substep, gravity_up: Vec3, mover: &mut CapsuleMover) -> Substep {
    let (world, up) = (mover.world(), mover.up);
    let is_ordinary = |ground: &Ground| !world.at(ground.owner).is_some_and(|placed| placed.options.align);
    let Some(found) = substep.ground.filter(is_ordinary) else { return substep };
    if found.contact_normal.dot(attempt.wish) >= -OPPOSING * attempt.wish.norm() {
        return substep;
    }
    mover.up = gravity_up;
    let bears = find_ground(&mut mover.ensure_contacts(substep.position)).is_some();
    mover.up = up;
    if bears {
        return substep;
    }
    let wall = flatten(found.contact_normal, up).unit_or_zero();
    let mut stopped = walk(mover, Walk { wish: flatten(attempt.wish, wall), ..attempt });
    if stopped.ground.as_ref().is_none_or(is_ordinary) {
        (stopped.position, stopped.ground) = (attempt.from, Some(*attempt.ground));
    }
    stopped.walls.add(wall);
    stopped
}

/// A walker who comes down an aligning wall meets the floor as a wall, and steps over to it.
#[inline(never)]
fn floor_ahead(velocity: Vec3, body: &mut Body, motion: &mut Motion) -> Option<Ground> {
    let contacts = motion.mover.ensure_contacts(motion.position);
    let mover = contacts.mover();
    let floor = contacts.iter().find(|plane| {
        !mover.is_walkable(plane.normal)
            && mover.limits.is_walkable(plane.normal, body.gravity.up)
            && plane.normal.dot(velocity) < 0.0
            && !plane.on_edge()
    })?;
    body.needs_ground_check = true;
    Some(Ground::on(floor, contacts.position(), mover.radius()))
}

/// Reports a step, and leaves the model behind by the height that the capsule gained or lost on it.
fn smooth_step(old: &Ground, new: &Ground, moved: Vec3, up: Vec3, body: &mut Body, cx: &mut Context) {
    let height = old.normal.dot(moved + new.point - old.point) / old.normal.dot(up);
    if new.on_ledge && height > MIN_STEP * cx.settings.scale() {
        cx.emit(EventKind::Stepped { height });
    }
    let (limit, rise) = (cx.derived.limits.vertical_reach(), &mut body.placement.rise);
    *rise = (*rise - old.normal.dot(moved)).max(-limit).min(limit);
}
