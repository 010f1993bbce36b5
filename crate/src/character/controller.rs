//! A character as its game sees it.

use glam::{DVec3, Quat, Vec3};

use super::blend::Blend;
use super::body::{Body, Placement, Velocity};
use super::contact_report::MAX_CONTACTS;
use super::events::Contact;
use super::input::{Input, Movement};
use super::local_gravity::LocalGravity;
use super::modes::{Air, History, Mode};
use super::orientation;
use super::platforms::Ride;
use super::settings::{Locomotion, Settings};
use super::state::{Derived, State};
use super::step::Environment;
use crate::collision::candidates::CandidateCache;
use crate::error::{self, MAX_SPEED, Result, require};
use crate::gravity::frame::Gravity;
use crate::math::{Measure, Pose, flatten, slerp};
use crate::mover::tolerances::skin;
use crate::mover::trace::Trace;
use crate::slots::{CharacterId, ColliderId};

/// A velocity within this of a character's own, in m/s, is its own but for rounding.
pub(super) const SAME_VELOCITY: f32 = 1e-4;

/// A capsule that walks. Its world makes it, steps it and lends it out.
#[derive(Clone, Debug)]
pub struct Character {
    pub(crate) id: CharacterId,
    pub(crate) settings: Settings,
    pub(crate) input: Input,
    pub(crate) state: State,
    /// The placement before the last step.
    pub(crate) before: Placement,
    /// What is left of a correction, which only the drawn pose shows.
    pub(crate) blend: Option<Box<Blend>>,
    pub(crate) contacts: Vec<Contact>,
    /// The sensors that it is in, by slot.
    pub(crate) sensors: Vec<ColliderId>,
    pub(crate) derived: Derived,
    pub(crate) candidates: CandidateCache,
    pub(crate) trace: Trace,
    pub(super) ride: Ride,
    /// Whether rapier has made its move in this slice of a step, whatever mode that has led to.
    pub(crate) solved: bool,
}

impl Character {
    pub(crate) fn new(id: CharacterId, position: DVec3, settings: Settings, gravity: Gravity) -> Self {
        let mut body = Body::new(position, settings.height, LocalGravity::new(gravity));
        let mode = Mode::free(None, &mut body, &settings);
        let state = State { body: Body { history: History::new(mode.kind()), ..body }, mode };
        Self {
            id,
            settings,
            input: Input::default(),
            state,
            before: state.body.placement,
            blend: None,
            contacts: Vec::with_capacity(MAX_CONTACTS),
            sensors: Vec::with_capacity(8),
            derived: Derived::default(),
            candidates: CandidateCache::default(),
            trace: Trace::default(),
            ride: Ride::default(),
            solved: false,
        }
    }

    /// Stands a new character up in the gravity where it is.
    pub(crate) fn settle_in(&mut self, world: &Environment) {
        orientation::settle_in(&mut self.state.body, world);
        self.before = self.state.body.placement;
    }

    /// Its id.
    pub fn id(&self) -> CharacterId {
        self.id
    }

    /// Its settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Replaces its settings. It grows to a greater height where there is headroom.
    pub fn configure(&mut self, settings: Settings) -> Result<()> {
        settings.validate()?;
        if settings != self.settings {
            self.state.body.needs_depenetration |=
                settings.radius != self.settings.radius || settings.mask != self.settings.mask;
            self.state.body.needs_ground_check = true;
            self.state.body.height = self.state.body.height.max(2.0 * settings.radius).min(settings.height);
            if settings.locomotion != self.settings.locomotion && !self.keeps_mode(&settings) {
                self.state.mode = Mode::free(self.state.support().copied(), &mut self.state.body, &settings);
            }
            (self.settings, self.derived) = (settings, Derived::default());
        }
        Ok(())
    }

    /// Whether its mode goes on under another locomotion.
    fn keeps_mode(&self, settings: &Settings) -> bool {
        match self.state.mode {
            Mode::Dash(_) => true,
            Mode::Walk(_) | Mode::Skate(_) | Mode::Fly | Mode::Manual(_) => false,
            _ => matches!(settings.locomotion, Locomotion::Walk | Locomotion::Skate),
        }
    }

    /// Its input. `jump` reads false, since a request is latched when it is set.
    pub fn input(&self) -> Input {
        self.input
    }

    /// Sets its input, which is kept until it is set again.
    #[inline]
    pub fn set_input(&mut self, input: Input) -> Result<()> {
        input.validate()?;
        self.take_input(input);
        if let Some(face) = self.input.face.as_mut().filter(|face| !face.is_normalized()) {
            *face = face.as_dvec3().normalize().as_vec3();
        }
        Ok(())
    }

    /// Sets input that has been checked.
    #[inline(always)]
    pub(crate) fn take_input(&mut self, input: Input) {
        if input.jump {
            self.state.body.jump_request = Some(self.settings.jump_buffer);
        }
        self.input = Input { jump: false, ..input };
    }

    /// Its input with any jump that was asked for since the last step. An older request has less time left.
    pub(crate) fn given_input(&self) -> Input {
        Input { jump: self.state.body.jump_request == Some(self.settings.jump_buffer), ..self.input }
    }

    pub(crate) fn set_velocity_input(&mut self, velocity: Vec3) {
        self.input.movement = Movement::Velocity(velocity);
    }

    /// The gravity that acts on it: its own, or else that of the world or of a field as of the last step.
    pub fn gravity(&self) -> Gravity {
        self.state.body.gravity.own.unwrap_or(self.state.body.gravity.current)
    }

    #[cfg(any(feature = "json", all(feature = "bindings", target_arch = "wasm32")))]
    pub(crate) fn own_gravity(&self) -> Option<Gravity> {
        self.state.body.gravity.own
    }

    /// Turns a new character's body to the frame that it was saved in. If that is not upright here, it eases round.
    #[cfg(any(feature = "json", all(feature = "bindings", target_arch = "wasm32")))]
    pub(crate) fn set_frame(&mut self, rotation: Quat) {
        let body = &mut self.state.body;
        body.rotate(rotation * body.placement.rotation.conjugate());
        (body.needs_upright, body.leaning) = (false, true);
        self.before = body.placement;
    }

    /// Gives it a gravity of its own. With `None` it follows the world and its fields again.
    pub fn set_gravity(&mut self, gravity: Option<Gravity>) -> Result<()> {
        self.state.body.gravity.own = gravity.map(Gravity::checked).transpose()?;
        (self.state.body.needs_upright, self.state.body.needs_facing) = (false, None);
        Ok(())
    }

    /// Gives it a gravity of its own: the present one, turned by `delta`.
    pub fn rotate_gravity(&mut self, delta: Quat) -> Result<()> {
        self.set_gravity(Some(self.gravity().turned(error::rotation("delta", delta)?)))
    }

    /// Puts its feet somewhere, with a velocity. If that is inside something, the next step finds the way out.
    /// Its own position and velocity change nothing.
    pub fn teleport(&mut self, position: impl Into<DVec3>, velocity: impl Into<Vec3>) -> Result<()> {
        let (position, velocity) =
            (error::position("position", position.into())?, error::velocity("velocity", velocity.into())?);
        let (old, unchanged) = (self.state.body, velocity.apart(self.velocity()) <= SAME_VELOCITY);
        if unchanged && position == self.position() {
            return Ok(());
        }
        let kept = if unchanged { old.velocity } else { Velocity::default() };
        let steered = flatten(kept.steered, old.gravity.up);
        let mut body = Body {
            placement: Placement { position, lag: Quat::IDENTITY, rise: 0.0, ..old.placement },
            velocity: Velocity { steered, carried: velocity - steered - kept.platform, belt: Vec3::ZERO, ..kept },
            needs_steering: !unchanged,
            axis: old.axis,
            pending_turn: old.pending_turn,
            crouching: old.crouching,
            history: History::new(old.history.mode),
            ..Body::new(position, old.height, old.gravity)
        };
        let mode = match self.settings.locomotion {
            Locomotion::Walk | Locomotion::Skate => Mode::Air(Air::default()),
            _ => Mode::free(None, &mut body, &self.settings),
        };
        self.state = State { body, mode };
        (self.before, self.blend) = (body.placement, None);
        self.contacts.clear();
        Ok(())
    }

    /// Turns the model at once to face where forward is under a view's yaw.
    pub fn face(&mut self, yaw: f32) -> Result<()> {
        require(yaw.is_finite(), "yaw", "a finite number")?;
        self.state.body.placement.facing = self.state.body.placement.heading(yaw);
        self.state.body.needs_facing = None;
        self.before.facing = self.state.body.placement.facing;
        Ok(())
    }

    /// An impulse, as a change of velocity. Air control does not erase it; the ground brakes it.
    pub fn add_velocity(&mut self, velocity: impl Into<Vec3>) -> Result<()> {
        let velocity = error::velocity("velocity", velocity.into())?;
        self.state.body.velocity.carried = (self.state.body.velocity.carried + velocity).clamp_length_max(MAX_SPEED);
        if let Some(air) = self.state.mode.air_mut() {
            air.note_impulse(velocity.dot(self.state.body.gravity.up));
        }
        Ok(())
    }

    /// The feet: the capsule's lowest point along its up.
    pub fn position(&self) -> DVec3 {
        self.state.body.placement.position
    }

    /// Its velocity in the world: steered, carried, and that of any platform or conveyor. The game's own moves count
    /// only where they are all that it has, with [`Locomotion::Manual`].
    pub fn velocity(&self) -> Vec3 {
        if matches!(self.state.mode, Mode::Manual(_)) { self.apparent_velocity() } else { self.state.world_velocity() }
    }

    /// The same with the game's own moves, for its legs to keep up with.
    pub(crate) fn apparent_velocity(&self) -> Vec3 {
        let velocity = self.state.world_velocity();
        self.state.body.script.map_or(velocity, |script| velocity + script.velocity)
    }

    /// The body's frame, which input and the view are turned by.
    pub fn rotation(&self) -> Quat {
        self.state.body.placement.rotation
    }

    /// The model's rotation. The model faces its -z, and turns about the body's up towards where it goes.
    pub fn model_rotation(&self) -> Quat {
        self.state.body.placement.model_rotation()
    }

    /// The body's up.
    #[allow(clippy::misnamed_getters, reason = "the capsule's axis is what a game calls up")]
    pub fn up(&self) -> Vec3 {
        self.state.body.axis
    }

    /// The capsule's height now, crouched or not.
    pub fn height(&self) -> f32 {
        self.state.body.height
    }

    /// Whether it is crouching, by choice or for want of headroom.
    pub fn crouching(&self) -> bool {
        self.state.body.crouching
    }

    /// The gap that is kept round the capsule, in metres.
    pub fn skin(&self) -> f32 {
        skin(self.settings.radius)
    }

    /// Whether it has walkable support.
    pub fn grounded(&self) -> bool {
        self.state.support().is_some()
    }

    /// The normal of the ground: on a nosing, that of the tread.
    pub fn ground_normal(&self) -> Option<Vec3> {
        self.state.ground().map(|ground| ground.normal)
    }

    /// The collider that it stands on.
    pub fn ground_collider(&self) -> Option<ColliderId> {
        self.state.support()?.collider
    }

    /// What it touched at the end of the last step: up to six contacts with different normals.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> {
        self.contacts.iter().copied()
    }

    /// The model's feet and rotation a share `alpha` through the last step, with stairs and corrections smoothed.
    pub fn pose(&self, alpha: f32) -> Pose {
        let alpha = clamp_alpha(alpha);
        let now = self.model_rotation();
        let rotation = if alpha == 1.0 { now } else { slerp(self.before.model_rotation(), now, alpha) };
        let rotation = self.blend.as_ref().map_or(rotation, |blend| blend.model(rotation, alpha));
        Pose { rotation, ..self.view_frame(alpha) }
    }

    /// The same feet, with the eased frame that a camera orbits in.
    pub(crate) fn view_frame(&self, alpha: f32) -> Pose {
        let (alpha, height) = (clamp_alpha(alpha), self.state.body.height);
        let now = self.state.body.placement.view(height);
        let view = if alpha == 1.0 { now } else { self.before.view(height).lerp(now, alpha) };
        self.blend.as_ref().map_or(view, |blend| blend.view(view, alpha))
    }

    pub(crate) fn stepping_off(&self) -> bool {
        self.state.body.step_off.is_some()
    }

    #[cfg(feature = "scenario")]
    pub(crate) fn set_tracing(&mut self, on: bool) {
        self.trace.on = on;
    }

    #[cfg(feature = "scenario")]
    pub(crate) fn trace(&self) -> &Trace {
        &self.trace
    }
}

fn clamp_alpha(alpha: f32) -> f32 {
    if alpha.is_nan() { 1.0 } else { alpha.clamp(0.0, 1.0) }
}
