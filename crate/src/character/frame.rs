//! Which way is up: following gravity, and turning the body to it or to an aligning surface.

use glam::{Quat, Vec3};

use super::settings::Mover;
use super::state::{FROM_ITSELF, FROM_WORLD, State};
use super::step::{Environment, Step};
use crate::collision::query::Ray;
use crate::gravity::field::{Pull, pull_at};
use crate::gravity::frame::Gravity;
use crate::math::{Measure, angle_of, arc, ease, flatten, part_of, turn};
use crate::mover::trace::Decision;

/// An ease ends when this little is left, in radians.
const SETTLED: f32 = 1e-3;
/// The body's up is on its target within this angle, in radians: a little over rounding.
const UPRIGHT: f32 = 2e-6;
/// A falling character looks this far ahead, in seconds, for an aligning surface.
const FORESIGHT: f32 = 0.15;

/// The next part of an eased turn, or all of it when little is left.
fn eased(rest: Quat, dt: f32, time: f32) -> Quat {
    if angle_of(rest) < SETTLED { rest } else { part_of(rest, ease(dt, time)) }
}

/// The gravity at a character's middle.
struct Reading {
    /// That of the field that it is in, if that counts.
    pull: Option<Pull>,
    /// Its own, or else the world's.
    given: Gravity,
    source: u32,
    strength: f32,
}

impl State {
    /// Where forward is under a view's yaw.
    pub(super) fn heading(&self, yaw: f32) -> Vec3 {
        self.stance.rotation * (turn(Vec3::Y, yaw) * Vec3::NEG_Z)
    }

    #[inline(always)]
    fn reading(&self, world: &Environment) -> Reading {
        let centre = || self.stance.position + (self.axis * (self.height / 2.0)).as_dvec3();
        let pull =
            if self.own_gravity.is_none() && world.fields.span() > 0 { pull_at(world.fields, centre()) } else { None };
        let given = self.own_gravity.unwrap_or(world.gravity);
        let source =
            pull.as_ref().map_or(if self.own_gravity.is_some() { FROM_ITSELF } else { FROM_WORLD }, |pull| pull.field);
        let strength = pull.as_ref().and_then(|pull| pull.strength).unwrap_or(given.strength);
        Reading { pull, given, source, strength }
    }

    /// Whether reading gravity would change nothing.
    #[inline(always)]
    pub(super) fn gravity_holds(&self, world: &Environment) -> bool {
        let Reading { pull, given, source, strength } = self.reading(world);
        (source, strength, given.rotation) == (self.source, self.gravity.strength, self.source_rotation)
            && pull.and_then(|pull| pull.down).is_none_or(|down| down.apart(-self.up) <= UPRIGHT)
    }

    /// Reads the gravity that now acts. Gives the delta, and whether that is just the curve of one field.
    #[inline]
    pub(super) fn read_gravity(&mut self, world: &Environment, yaw: f32) -> Option<(Quat, bool)> {
        let Reading { pull, given, source, strength } = self.reading(world);
        self.gravity.strength = strength;
        if pull.is_none() && source == self.source && given.rotation == self.source_rotation {
            return None;
        }

        let (last_source, last_rotation) = (self.source, self.source_rotation);
        (self.source, self.source_rotation) = (source, given.rotation);
        let (old, heading) = (self.gravity, self.heading(yaw));
        let turned = match pull {
            Some(pull) => {
                let down = pull.down.filter(|down| down.apart(-self.up) > UPRIGHT)?;
                old.turned(arc(-self.up, down, heading))
            }
            None if source == FROM_ITSELF || last_source == FROM_ITSELF => Gravity { rotation: given.rotation, ..old },
            None if source != last_source || world.directed => old.turned(arc(-self.up, given.down(), heading)),
            None if old.rotation == last_rotation => Gravity { rotation: given.rotation, ..old },
            None => {
                let composed = old.turned(given.rotation * last_rotation.conjugate());
                composed.turned(arc(composed.down(), given.down(), heading))
            }
        };
        (self.gravity, self.up) = (turned, turned.up());
        Some(((turned.rotation * old.rotation.conjugate()).normalize(), source == last_source && source < FROM_ITSELF))
    }

    /// Stands the body up at once, about its feet.
    pub(super) fn stand_upright(&mut self, delta: Quat) {
        let pending = delta * std::mem::replace(&mut self.pending, Quat::IDENTITY);
        if pending != Quat::IDENTITY {
            self.turn_body(pending);
        }
        if self.axis.apart(self.up) > UPRIGHT {
            self.turn_body(arc(self.axis, self.up, self.stance.facing));
        }
    }
}

impl Step<'_> {
    /// The new pull acts at once. Gives the part of the turn that the body should make at once too.
    #[inline]
    pub fn follow_gravity(&mut self) -> Quat {
        let change = self.state.read_gravity(self.world, self.input.yaw);
        if self.state.arrived
            || (self.state.misplaced && change.is_some() && self.sweep.buried_in(self.place).is_some())
        {
            self.arrive(change.map_or(Quat::IDENTITY, |change| change.0));
            return Quat::IDENTITY;
        }
        let Some((delta, gradual)) = change.filter(|_| !self.state.aligned) else { return Quat::IDENTITY };
        let state = &mut *self.state;
        self.sweep.up = state.up;
        state.pending = (delta * state.pending).normalize();
        state.unsettled = true;
        if let Some(ground) = state.ground.filter(|ground| self.sweep.walkable(ground.normal)) {
            // A walker keeps its speed, and its floor still bears it.
            state.steered = flatten(if gradual { delta * state.steered } else { state.steered }, state.up);
            state.carried = flatten(flatten(state.carried, ground.normal), state.up);
        } else {
            self.leave_ground(false);
        }
        if gradual { delta } else { Quat::IDENTITY }
    }

    fn arrive(&mut self, delta: Quat) {
        let state = &mut *self.state;
        state.arrived = false;
        state.stand_upright(delta);
        self.sweep.origin = state.stance.position + (state.axis * self.settings.radius).as_dvec3();
        self.sweep.axis = state.axis * (state.height - 2.0 * self.settings.radius);
        self.sweep.up = state.up;
        self.sweep.forget();
    }

    #[inline]
    pub fn turn_body(&mut self, at_once: Quat) {
        if self.state.stance.lag != Quat::IDENTITY {
            let lag = self.state.stance.lag;
            let part = eased(lag, self.dt, self.settings.gravity_turn_time);
            self.state.stance.lag = if part == lag { Quat::IDENTITY } else { (part.conjugate() * lag).normalize() };
        }
        if self.state.aligned {
            self.state.pending = Quat::IDENTITY;
        } else if self.state.pending != Quat::IDENTITY {
            self.turn_to_gravity(at_once);
        }
        if self.state.leaning || self.state.aligned || self.world.collision.has_aligning() {
            self.turn_to_surface();
        }
    }

    fn turn_to_gravity(&mut self, at_once: Quat) {
        let pending = self.state.pending;
        let rest = at_once.conjugate() * pending;
        let part = eased(rest, self.dt, self.settings.gravity_turn_time);
        let (wanted, all) = ((at_once * part).normalize(), part == rest);
        let pivot = match self.state.ground {
            None if !self.state.leaning => 0.5,
            _ if self.sweep.axis.dot(self.state.up) < 0.0 => 1.0,
            _ => 0.0,
        };
        let made = self.turn_capsule(wanted, pivot);
        self.state.pending =
            if all && made == wanted { Quat::IDENTITY } else { (pending * made.conjugate()).normalize() };
        if made != wanted && self.state.axis.dot(self.state.up) < -0.1 {
            self.swap_ends();
        } else if self.state.pending == Quat::IDENTITY && self.state.axis.apart(self.state.up) > UPRIGHT {
            self.state.leaning = true;
        }
    }

    /// A half turn needs no room: the capsule is the same either way up. The model and the view ease round.
    fn swap_ends(&mut self) {
        let state = &mut *self.state;
        let half = arc(
            state.axis,
            -state.axis,
            if state.pending.w < 0.0 { -state.pending.xyz() } else { state.pending.xyz() },
        );
        self.place += self.sweep.axis;
        state.stance.position += (state.axis * (2.0 * self.settings.radius)).as_dvec3();
        state.ground.iter_mut().for_each(|ground| ground.point -= self.sweep.axis);
        self.sweep.axis = -self.sweep.axis;
        self.sweep.forget();
        state.turn_body(half);
        state.pending = (state.pending * half.conjugate()).normalize();
        state.stance.lag = (state.stance.lag * half.conjugate()).normalize();
    }

    fn turn_to_surface(&mut self) {
        let surface = match self.state.ground {
            Some(ground) => self.state.aligned.then_some(ground.normal),
            None => self.surface_ahead(),
        };
        if surface.is_none() && !self.state.leaning {
            return;
        }
        let target = surface.unwrap_or(self.state.pending.conjugate() * self.state.up);
        self.state.leaning = true;
        if self.state.axis.apart(target) <= UPRIGHT {
            self.state.leaning = surface.is_some();
            return;
        }
        let rest = arc(self.state.axis, target, self.state.heading(self.input.yaw).cross(self.state.axis));
        self.turn_capsule(eased(rest, self.dt, self.settings.align_time), 0.0);
    }

    /// The normal of an aligning surface that a falling character is about to land on.
    fn surface_ahead(&mut self) -> Option<Vec3> {
        let collision = Some(self.world.collision)
            .filter(|collision| collision.has_aligning() && self.settings.mover == Mover::Sweep)?;
        let run = (self.state.steered + self.state.carried
            - self.state.up * (self.state.gravity.strength * FORESIGHT / 2.0))
            * FORESIGHT;
        let ray = Ray { mask: self.settings.mask, ..Ray::new(self.centre(), run.unit()?, run.norm() + 0.1) };
        self.sweep.trace.queries += 1;
        let hit = collision.cast_capsule(&ray, Vec3::ZERO, self.settings.radius)?;
        collision.get(hit.collider).is_ok_and(|placed| placed.options.align).then_some(hit.normal)
    }

    /// Gives the part of the turn that there was room for.
    fn turn_capsule(&mut self, delta: Quat, pivot: f32) -> Quat {
        let (before, axis) = (self.place, self.state.axis);
        let made;
        (self.place, made) = if self.settings.mover == Mover::Separation {
            // It turns without looking, and its overlap query pushes it out of what that meets.
            let old = self.sweep.axis;
            self.sweep.axis = delta * old;
            (before + (old - self.sweep.axis) * pivot, delta)
        } else {
            self.sweep.turn(before, delta, pivot)
        };
        if made != delta {
            self.sweep.trace.note(Decision::NoRoomToTurn);
        }
        self.state.turn_body(made);
        self.state.stance.position += ((axis - self.state.axis) * self.settings.radius).as_dvec3();
        self.state.unsettled |= self.place != before;
        made
    }
}
