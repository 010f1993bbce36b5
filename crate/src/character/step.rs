//! The order of one character's step.

use glam::{DVec3, Vec3};

use super::body::Character;
use super::crowd::Crowd;
use super::events::{Contact, Event, EventKind};
use super::input::Input;
use super::settings::{Locomotion, Mover, Settings};
use super::state::{Derived, State};
use crate::collision::candidates::{Buffers, Candidates, Filter};
use crate::collision::{CollisionWorld, Group};
use crate::gravity::field::Field;
use crate::gravity::frame::Gravity;
use crate::mover::sweep::{SKIN, Scratch, Sweep};
use crate::slots::{CharacterId, Slots};

/// What every character reads during a step.
#[derive(Clone, Copy)]
pub(crate) struct Environment<'a> {
    pub collision: &'a CollisionWorld,
    pub crowd: &'a Crowd,
    pub fields: &'a Slots<Field>,
    pub gravity: Gravity,
    /// Whether the world's gravity was last set by its direction alone, which leaves the turn to each character.
    pub directed: bool,
    pub dt: f32,
}

/// What the characters on one thread write to.
#[derive(Clone, Default)]
pub(crate) struct Workspace {
    pub(super) scratch: Scratch,
    pub(super) buffers: Buffers,
    pub events: Vec<Event>,
}

/// A character in the middle of a step. Each stage is a method in a file of its own.
pub(super) struct Step<'a> {
    pub id: CharacterId,
    pub settings: &'a Settings,
    pub derived: &'a Derived,
    pub input: &'a Input,
    pub state: &'a mut State,
    pub contacts: &'a mut Vec<Contact>,
    pub sweep: Sweep<'a>,
    pub events: &'a mut Vec<Event>,
    pub world: &'a Environment<'a>,
    /// Where the foot sphere's centre is, measured from where it began.
    pub place: Vec3,
    pub dt: f32,
}

impl Character {
    /// Stands a new character up in the gravity where it is.
    pub(crate) fn settle_in(&mut self, world: &Environment) {
        if let Some((delta, _)) = self.state.read_gravity(world, 0.0) {
            self.state.stand_upright(delta);
            self.before = self.state.stance;
        }
    }

    #[inline]
    pub(crate) fn begin_step(&mut self) {
        if !self.is_rigid() {
            self.remember_stance();
        }
    }

    /// Whether it is stepped with the props, in place of the two halves below.
    #[inline]
    pub(crate) fn is_rigid(&self) -> bool {
        cfg!(feature = "dynamics") && self.settings.mover == Mover::RigidBody
    }

    #[inline]
    pub(crate) fn remember_stance(&mut self) {
        self.before = self.state.stance;
        self.trace.clear();
    }

    /// The first half of a step, which every character makes before any makes the second: platforms move it.
    pub(crate) fn meet_platforms(&mut self, world: &Environment, workspace: &mut Workspace) {
        if self.is_rigid() {
            return;
        }
        workspace.scratch.fences.clear();
        let mut step = self.begin(world, workspace);
        step.ride_platforms();
        step.end();
    }

    /// The second half: it moves by itself.
    #[inline]
    pub(crate) fn step(&mut self, world: &Environment, workspace: &mut Workspace) {
        if self.is_rigid() {
            return;
        }
        workspace.scratch.fences.clear();
        if !world.collision.has(Group::Moving) || self.state.ground.is_none() {
            self.state.platform = Vec3::ZERO;
        }
        let parting = world.crowd.fence(self, world.dt, &mut workspace.scratch.fences);
        if !(self.state.clearing.is_known() && parting == Vec3::ZERO && self.stroll(world, workspace)) {
            self.explore(world, workspace, parting);
        }
        if world.collision.has(Group::Sensors) || !self.sensors.is_empty() {
            self.sense(world.collision, workspace);
        }
    }

    /// A step that may look at the world.
    #[inline(never)]
    fn explore(&mut self, world: &Environment, workspace: &mut Workspace, parting: Vec3) {
        self.state.clearing.forget();
        let mut step = self.begin(world, workspace);
        if step.settings.mover == Mover::Separation {
            step.separate(parting);
        } else {
            let field_turn = step.follow_gravity();
            step.find_room();
            step.turn_body(field_turn);
            step.crouch();
            let wanted = step.wanted_velocity();
            step.travel(wanted, parting);
            step.turn_model(wanted);
        }
        step.end();
    }

    #[inline(always)]
    pub(super) fn derive(&mut self, dt: f32) {
        if self.derived.dt != dt {
            self.derived = Derived::new(&self.settings, dt);
        }
    }

    #[inline(always)]
    pub(super) fn begin<'a>(&'a mut self, world: &'a Environment<'a>, workspace: &'a mut Workspace) -> Step<'a> {
        self.derive(world.dt);
        let Self { id, settings, derived, input, state, contacts, list, trace, .. } = self;
        let near = Candidates {
            collision: world.collision,
            cache: list,
            buffers: &mut workspace.buffers,
            mask: settings.mask,
            filter: Filter::All,
            heading: state.steered + state.carried,
        };
        let sweep = Sweep {
            near,
            scratch: &mut workspace.scratch,
            trace,
            origin: state.stance.position + (state.axis * settings.radius).as_dvec3(),
            axis: state.axis * (state.height - 2.0 * settings.radius),
            radius: settings.radius + SKIN - state.squeeze,
            up: state.footing_up(),
            limits: derived.limits,
            seen: (Vec3::ZERO, -1.0),
        };
        let events = &mut workspace.events;
        Step {
            id: *id,
            settings,
            derived,
            input,
            state,
            contacts,
            sweep,
            events,
            world,
            place: Vec3::ZERO,
            dt: world.dt,
        }
    }

    /// Begins a stage in which other characters do not count.
    #[cfg(feature = "dynamics")]
    #[inline(never)]
    pub(super) fn begin_alone<'a>(&'a mut self, world: &'a Environment<'a>, workspace: &'a mut Workspace) -> Step<'a> {
        workspace.scratch.fences.clear();
        self.begin(world, workspace)
    }
}

impl Step<'_> {
    /// Moves on the ground or through the air. `parting` takes overlapping characters apart.
    #[inline]
    fn travel(&mut self, wanted: Vec3, parting: Vec3) {
        let skating = self.settings.locomotion == Locomotion::Skate;
        if skating {
            self.push_and_steer(wanted);
        } else {
            self.accelerate(wanted);
        }
        if self.state.crushed {
            self.place = self.sweep.drift(self.place, self.state.steered * self.dt).0;
            return self.age_jump_request();
        }
        let inherited = self.state.platform;
        self.state.platform += self.belt().unwrap_or_default();
        self.take_off();
        self.sweep.trace.wanted += (self.state.steered + self.state.carried) * self.dt;
        match self.state.ground {
            None => self.fall(parting, inherited),
            Some(ground) if skating => self.skate(&ground, parting),
            Some(ground) => return self.walk(&ground, parting),
        }
        self.record_contacts();
    }

    /// The velocity of the conveyor underfoot.
    #[inline]
    pub fn belt(&self) -> Option<Vec3> {
        let placed = self.world.collision.at(self.state.ground?.owner)?;
        (placed.options.conveyor != Vec3::ZERO).then(|| placed.direction_to_world(placed.options.conveyor))
    }

    pub fn turn_model(&mut self, wanted: Vec3) {
        self.state.turn_model(wanted, self.settings, self.derived);
    }

    pub fn emit(&mut self, kind: EventKind) {
        self.events.push(Event { character: self.id, kind });
    }

    pub fn centre(&self) -> DVec3 {
        self.sweep.origin + self.place.as_dvec3()
    }

    /// Turning has already moved the feet about the foot sphere, so only the sphere's own move is left to add.
    #[inline]
    pub fn end(&mut self) {
        self.state.stance.position += self.place.as_dvec3();
        self.sweep.trace.resolved += self.place;
    }
}
