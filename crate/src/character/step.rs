//! The order of one character's step, whichever mover makes it.

use glam::{DVec3, Vec3};

use super::controller::Character;
use super::crowd::Crowd;
use super::drive::Drive;
use super::events::{Contact, Event, EventKind};
use super::input::Input;
use super::modes::{self, Gait, Mode, Walking, gait};
use super::platforms::Ride;
use super::scripted::{self, Shares};
use super::settings::{Locomotion, Mover, Settings};
use super::state::{Derived, State};
use super::{crouch, fast_step, intent, jump, model, orientation, platforms, recovery, sensors};
use crate::collision::candidates::{Buffers, Candidates, Filter};
use crate::collision::{CollisionWorld, Group};
use crate::gravity::field_set::FieldSet;
use crate::gravity::frame::Gravity;
use crate::mover::capsule::{CapsuleMover, Scratch};
use crate::slots::CharacterId;

/// What every character reads during a step.
#[derive(Clone, Copy)]
pub(crate) struct Environment<'a> {
    pub collision: &'a CollisionWorld,
    pub crowd: &'a Crowd,
    pub fields: &'a FieldSet,
    pub gravity: Gravity,
    /// Whether the world's gravity was last set by its direction alone, which leaves the turn to each character.
    pub directed: bool,
    pub script_shares: Shares,
    pub dt: f32,
}

/// What the characters on one thread write to.
#[derive(Clone, Default)]
pub(crate) struct Workspace {
    pub(super) scratch: Scratch,
    pub(super) buffers: Buffers,
    pub events: Vec<Event>,
    /// Whether the frame of any of them is still moving after its step.
    pub riding: bool,
}

/// What a stage reads, and where it reports.
pub(super) struct Context<'a> {
    id: CharacterId,
    pub settings: &'a Settings,
    /// The mover of this step.
    pub mover: Mover,
    pub derived: &'a Derived,
    pub input: &'a Input,
    pub world: &'a Environment<'a>,
    pub dt: f32,
    pub contacts: &'a mut Vec<Contact>,
    pub ride: &'a mut Ride,
    events: &'a mut Vec<Event>,
}

impl Context<'_> {
    pub fn emit(&mut self, kind: EventKind) {
        self.events.push(Event { character: self.id, kind });
    }
}

/// The capsule during a step.
pub(super) struct Motion<'a> {
    pub mover: CapsuleMover<'a>,
    /// Where the foot sphere's centre is, measured from where it began.
    pub position: Vec3,
}

impl Motion<'_> {
    pub fn foot_sphere(&self) -> DVec3 {
        self.mover.to_world(self.position)
    }
}

/// A step that may query the world. `separation_velocity` takes overlapping characters apart.
#[inline(never)]
pub(super) fn full_step(state: &mut State, motion: &mut Motion, cx: &mut Context, separation_velocity: Vec3) {
    state.body.free_space.invalidate();
    let in_others = separation_velocity != Vec3::ZERO;
    state.body.history.begin_step(state.mode.kind(), cx);
    let crouch = cx.input.crouch && state.mode.can_crouch();
    crouch::duck(&mut state.body, crouch, motion, cx);
    let field_turn = orientation::follow_gravity(state, motion, cx);
    recovery::find_room(state, motion, cx, in_others);
    orientation::turn_body(state, motion, cx, field_turn);
    crouch::stand_up(&mut state.body, crouch, motion, cx);
    if state.body.script.is_some() {
        scripted::make_move(state, motion, cx);
    }

    let drive = Drive::begin(state, motion, cx);
    let wanted = intent::wanted_velocity(state, cx.input, cx.settings, motion.mover.up);
    intent::age_step_off(&mut state.body, cx.dt);
    if state.mode.kind().is_basic() {
        steer_and_jump(state, wanted, motion, cx);
    }
    state.body.needs_steering = false;
    drive.travel(state, motion, cx, separation_velocity);
    jump::age_request(&mut state.body, cx.dt);
    recovery::end_crush_if_clear(&mut state.body, motion, cx, in_others);

    // Rapier has yet to move a rigid body.
    if cx.mover != Mover::RigidBody {
        settle_mode(state, wanted, motion, cx);
    }
    let heading = model::heading(state, wanted, cx);
    model::follow_body(&mut state.body, heading, cx.derived);
}

/// What the basic modes share. Each other mode reads the input in its own way.
#[inline(always)]
fn steer_and_jump(state: &mut State, wanted: Vec3, motion: &mut Motion, cx: &mut Context) {
    intent::claim_steering(&mut state.body, wanted);
    if !matches!(&state.mode, Mode::Air(air) if !air.can_steer()) {
        let (velocity, support, up) = (&mut state.body.velocity, state.mode.support(), motion.mover.up);
        // Nearly every character walks, and is spared the dynamic call.
        if cx.settings.locomotion == Locomotion::Walk {
            Walking.steer(velocity, support, wanted, up, cx);
        } else {
            gait(cx.settings).steer(velocity, support, wanted, up, cx);
        }
    }
    if !state.body.crushed {
        jump::take_off(state, motion, cx);
    }
}

/// Begins any mode that the move has led to, and tells the game of a change.
#[inline(always)]
pub(super) fn settle_mode(state: &mut State, wanted: Vec3, motion: &mut Motion, cx: &mut Context) {
    modes::enter(state, wanted, motion, cx);
    state.body.history.end_step(state.mode.kind(), cx);
}

impl Character {
    #[inline]
    pub(crate) fn begin_step(&mut self) {
        if !self.is_rigid() {
            self.remember_placement();
        }
    }

    /// Whether it is stepped with the props, in place of the two halves below.
    #[inline]
    pub(crate) fn is_rigid(&self) -> bool {
        cfg!(feature = "dynamics") && (self.solved || self.mover() == Mover::RigidBody)
    }

    /// The setting chooses the mover of the basic modes. The others are all built on `sweep`.
    #[inline(always)]
    fn mover(&self) -> Mover {
        if self.state.mode.kind().is_basic() { self.settings.mover } else { Mover::Sweep }
    }

    /// Before the steps of a frame.
    pub(crate) fn begin_frame(&mut self) {
        self.state.body.script.iter_mut().for_each(|script| script.begin_frame());
    }

    #[inline]
    pub(crate) fn remember_placement(&mut self) {
        self.before = self.state.body.placement;
        self.trace.clear();
    }

    /// The first half of a step, which every character makes before any makes the second: platforms move it.
    pub(crate) fn meet_platforms(&mut self, world: &Environment, workspace: &mut Workspace) {
        if !self.is_rigid() && !platforms::is_left_alone(self, world.collision) {
            self.run_alone(world, workspace, platforms::ride);
        }
    }

    /// The second half: it moves by itself.
    #[inline]
    pub(crate) fn step(&mut self, world: &Environment, workspace: &mut Workspace) {
        if self.is_rigid() {
            self.solved = false;
            return;
        }
        let start = self.position();
        let separation = world.crowd.character_planes(self, world.dt, workspace);
        let known = self.state.body.free_space.is_known() && separation == Vec3::ZERO;
        if !(known && fast_step::try_step(self, world, workspace)) {
            self.run(world, workspace, |state, motion, cx| full_step(state, motion, cx, separation));
        }
        if world.collision.has(Group::Sensors) || !self.sensors.is_empty() {
            sensors::update(self, self.ride.shift + (self.position() - start).as_vec3(), world.collision, workspace);
        }
    }

    /// Ends a step in which platforms had a part. Tells whether the character's frame is still moving.
    #[inline(always)]
    pub(crate) fn end_ride(&mut self) -> bool {
        self.ride = Ride::default();
        self.state.body.velocity.platform != Vec3::ZERO
    }

    /// For a step in which no platform moves.
    pub(crate) fn leave_frame(&mut self) {
        match &mut self.state.mode {
            Mode::Air(air) => air.change_frame(&mut self.state.body, Vec3::ZERO),
            _ => self.state.body.velocity.platform = Vec3::ZERO,
        }
    }

    #[inline(always)]
    pub(super) fn derive(&mut self, dt: f32) {
        if self.derived.dt != dt {
            self.derived = Derived::new(&self.settings, dt);
        }
    }

    /// Runs a stage in which other characters do not count.
    #[inline(always)]
    pub(super) fn run_alone(
        &mut self,
        world: &Environment,
        workspace: &mut Workspace,
        stage: impl FnOnce(&mut State, &mut Motion, &mut Context),
    ) {
        workspace.scratch.character_planes.clear();
        self.run(world, workspace, stage);
    }

    /// Lends a stage the state and a mover for the capsule, and then moves the character as the capsule has moved.
    #[inline(always)]
    pub(super) fn run(
        &mut self,
        world: &Environment,
        workspace: &mut Workspace,
        stage: impl FnOnce(&mut State, &mut Motion, &mut Context),
    ) {
        self.derive(world.dt);
        let chosen = self.mover();
        let Self { id, settings, derived, input, state, contacts, candidates, trace, ride, .. } = self;
        let Workspace { scratch, buffers, events, .. } = workspace;
        let candidates = Candidates {
            collision: world.collision,
            cache: candidates,
            buffers,
            mask: settings.mask,
            filter: Filter::All,
            heading: state.body.velocity.own(),
        };
        let capsule = state.body.capsule(settings.radius);
        let mover = CapsuleMover::new(capsule, state.walking_up(), derived.limits, candidates, scratch, trace);
        let mut motion = Motion { mover, position: Vec3::ZERO };
        stage(
            state,
            &mut motion,
            &mut Context {
                id: *id,
                settings,
                mover: chosen,
                derived,
                input,
                world,
                dt: world.dt,
                contacts,
                ride,
                events,
            },
        );
        // Turning has already moved the feet about the foot sphere, so only the sphere's own move is left to add.
        state.body.placement.position += motion.position.as_dvec3();
        motion.mover.trace.note_move(Vec3::ZERO, motion.position);
    }
}
