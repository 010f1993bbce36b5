//! What other characters need to know of one that blocks them.

use glam::{DVec3, Quat, Vec3};

use crate::character::controller::Character;
use crate::character::input::{MAX_STICK, Movement};
use crate::character::modes::gait;
use crate::character::step::Environment;
use crate::geometry::round;
use crate::math::{Measure, max, min};
use crate::mover::tolerances::skin;
use crate::slots::CharacterId;

/// The longest move in a step, in metres at the ordinary size, that still sees other characters. It bounds a search.
pub(super) const MAX_REACH: f32 = 2.0;
/// How fast, in m/s at the ordinary size, two characters that were put inside each other come apart.
pub(super) const SEPARATION_SPEED: f32 = 2.0;

/// The share of a soft character's radius that others can press into.
const SOFT_SHARE: f32 = 0.5;

#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub id: CharacterId,
    pub(super) centre: DVec3,
    pub(super) half_axis: Vec3,
    /// That of its hard core. Round it is a soft layer that is `give` thick.
    pub(super) radius: f32,
    pub(super) give: f32,
    /// Whether its input asks it to move.
    pub(super) walking: bool,
    pub(super) skin: f32,
    pub(super) scale: f32,
    /// How far any part of it may move in this step, by walking or turning.
    reach: f32,
    /// How far a step up or a snap down may move it besides.
    climb: Vec3,
    /// How much taller it wants to be.
    growth: Vec3,
    pub(super) layers: u32,
    pub(super) mask: u32,
    /// Its velocity in the world, and that of its frame.
    pub velocity: Vec3,
    pub platform: Vec3,
    /// How far platforms have moved it in this step.
    pub(super) shift: Vec3,
}

/// The most by which a mode that is not basic may go faster than in the last step.
fn mode_speed(Character { state, settings, .. }: &Character) -> f32 {
    if state.mode.kind().is_basic() {
        return 0.0;
    }
    MAX_STICK * max(settings.swim_speed, settings.climb_speed) + settings.speed
}

impl Member {
    pub(super) fn new(character: &Character, world: &Environment) -> Self {
        let Character { state, settings, input, .. } = character;
        let (body, scale) = (&state.body, settings.scale());
        let asked = match input.movement {
            Movement::Velocity(velocity) => velocity.norm(),
            Movement::Stick { right, forward } => {
                min(right.abs() + forward.abs(), MAX_STICK) * gait(settings).stick_speed(settings, body.crouching)
            }
        };
        let jump = if body.jump_request.is_some() { settings.jump_speed + settings.wall_jump_speed } else { 0.0 };
        let belt =
            state.support().and_then(|support| support.collider).map_or(0.0, |id| world.collision.conveyor(id).norm());
        let drift = body.velocity.carried.norm()
            + belt
            + character.ride.owed.norm()
            + body.pull_in_air(0.0, settings) * world.dt;
        let speed =
            max(asked, body.velocity.steered.norm()) + drift + jump + SEPARATION_SPEED * scale + mode_speed(character);

        let (length, centre) = (body.height - 2.0 * settings.radius, body.centre());
        let upright = state.support().is_some_and(|support| !support.aligning)
            && !body.leaning
            && body.pending_turn == Quat::IDENTITY
            && body.gravity.holds(world, centre);
        let climb = if state.support().is_some() { max(settings.step_height, settings.snap_distance) } else { 0.0 };
        let give = if settings.soft_pushing { SOFT_SHARE * settings.radius } else { 0.0 };
        let script = body.script.map_or(0.0, |script| script.length());
        Self {
            id: character.id,
            centre,
            half_axis: body.axis * (length / 2.0),
            radius: settings.radius - give + skin(settings.radius) / 2.0,
            give,
            walking: asked > 0.0,
            skin: skin(settings.radius),
            scale,
            reach: min(speed * world.dt, MAX_REACH * scale) + script + if upright { 0.0 } else { length },
            climb: state.walking_up() * climb,
            growth: body.axis * max(settings.wanted_height(input.crouch) - body.height, 0.0),
            layers: settings.layers,
            mask: settings.mask,
            velocity: state.world_velocity(),
            platform: body.velocity.platform,
            shift: character.ride.shift,
        }
    }

    /// Half the size of a box round where it has been and where it may go in this step.
    #[inline(always)]
    pub(super) fn half_extents(&self) -> Vec3 {
        self.half_axis.abs()
            + self.climb.abs()
            + self.growth.abs()
            + self.shift.abs()
            + (self.radius + self.give + self.reach)
    }

    /// The room that it needs along a unit direction to stand up.
    pub(super) fn headroom(&self, way: Vec3) -> f32 {
        max(self.growth.dot(way), 0.0)
    }

    /// The farthest that it may come along a unit direction in this step.
    pub(super) fn advance(&self, way: Vec3) -> f32 {
        self.reach + self.climb.dot(way).abs() + self.headroom(way)
    }

    pub(super) fn is_blocked_by(&self, other: &Self) -> bool {
        other.layers & self.mask != 0
    }

    /// The nearest points of its axis and of another's whose centre is `offset` away, from its foot sphere's centre.
    pub(super) fn nearest(&self, other: &Self, offset: Vec3) -> (Vec3, Vec3) {
        round::nearest(self.half_axis * 2.0, offset + self.half_axis - other.half_axis, other.half_axis * 2.0)
    }
}
