//! Measures each player's faults from the outside, so that all movers are judged alike.

use glam::{DVec3, Vec3};
use parry3d::{query::PointQuery, shape::Triangle};

use super::{Accident, Outcome, Run};
use crate::{
    Character, ColliderId, Movement, Mover, World,
    scenario::{
        error::Result,
        format::{Scenario, Show},
    },
};

/// Seconds without input after which any move is drift and not braking.
const SETTLE_TIME: f32 = 0.5;

#[derive(Clone, Copy, Default)]
pub(crate) struct Meter {
    pub overlap: f32,
    pub drift: f32,
    pub jitter: f32,
    /// Seconds off the ground.
    pub airborne: f32,
    /// Set as a trial ends, which freezes the figures.
    pub outcome: Option<Outcome>,
    /// The first that it had.
    pub(super) accident: Option<Accident>,
    /// The one that the figures are of.
    mover: Option<Mover>,
    queries: u64,
    steps: u64,
    idle_time: f32,
    /// Where it came to rest, in the frame of its ground.
    rest: Option<(ColliderId, DVec3)>,
    last_position: Option<DVec3>,
    /// The two moves before this one, the later first.
    moves: [Vec3; 2],
}

pub(super) fn meters_for(scenario: &Scenario) -> Vec<Meter> {
    vec![Meter::default(); if scenario.show.contains(&Show::Lanes) { scenario.characters.len() } else { 0 }]
}

impl Meter {
    pub fn mean_queries(&self) -> f32 {
        self.queries as f32 / self.steps.max(1) as f32
    }

    /// A teleport is no fault.
    pub(super) fn forget_motion(&mut self) {
        (self.idle_time, self.rest, self.last_position, self.moves) = (0.0, None, None, [Vec3::ZERO; 2]);
    }

    pub(super) fn note_accident(&mut self, accident: Accident) {
        self.accident.get_or_insert(accident);
    }

    fn measure(&mut self, world: &World, character: &Character, dt: f32) -> Result<()> {
        let mover = Some(character.settings().mover);
        if self.mover != mover {
            *self = Self { mover, ..Self::default() };
        }
        if self.outcome.is_some() {
            return Ok(());
        }
        self.airborne += if character.grounded() { 0.0 } else { dt };
        self.steps += 1;
        self.queries += u64::from(character.trace().queries);
        self.overlap = self.overlap.max(overlap(world, character));
        self.measure_jitter(character.position());
        self.measure_drift(world, character, dt)
    }

    /// One reversal is a bounce or a change of mind. Two in a row are a shake, as large as the least of its moves.
    fn measure_jitter(&mut self, position: DVec3) {
        let latest = self.last_position.replace(position).map_or(Vec3::ZERO, |last| (position - last).as_vec3());
        let [middle, first] = self.moves;
        let reversed = latest.signum().cmpne(middle.signum()) & middle.signum().cmpne(first.signum());
        let shake = Vec3::select(reversed, latest.abs().min(middle.abs()).min(first.abs()), Vec3::ZERO);
        (self.jitter, self.moves) = (self.jitter.max(shake.length()), [latest, middle]);
    }

    fn measure_drift(&mut self, world: &World, character: &Character, dt: f32) -> Result<()> {
        let idle = matches!(character.input().movement, Movement::Stick { right: 0.0, forward: 0.0 });
        let ground = character.ground_collider().filter(|_| idle);
        self.idle_time = if ground.is_some() { self.idle_time + dt } else { 0.0 };
        let Some(ground) = ground.filter(|_| self.idle_time >= SETTLE_TIME) else {
            self.rest = None;
            return Ok(());
        };
        let here = world.collider_pose(ground, 1.0)?.to_local(character.position());
        match self.rest {
            Some((same, rest)) if same == ground => self.drift = self.drift.max(here.distance(rest) as f32),
            _ => self.rest = Some((ground, here)),
        }
        Ok(())
    }
}

/// How deep the capsule is in the nearest triangle. It shares no code with any mover.
fn overlap(world: &World, character: &Character) -> f32 {
    let (radius, half_height) = (character.settings().radius, character.height() / 2.0);
    let (centre, half_axis) =
        (character.position() + (character.up() * half_height).as_dvec3(), character.up() * (half_height - radius));
    let mut nearest = radius;
    world.collision().triangles_in(
        centre,
        half_axis.abs() + radius,
        character.settings().mask,
        |collider, [a, b, c]| {
            if world.collider_options(collider).is_ok_and(|options| options.one_way) {
                return;
            }
            // The distance to a triangle is convex along the axis, so a ternary search finds its least.
            let distance = |along: f32| Triangle::new(a, b, c).distance_to_local_point(half_axis * along, true);
            let (mut low, mut high) = (-1.0, 1.0);
            for _ in 0..24 {
                let third = (high - low) / 3.0;
                if distance(low + third) < distance(high - third) { high -= third } else { low += third }
            }
            nearest = nearest.min(distance(low));
        },
    );
    radius - nearest
}

impl Run {
    pub(super) fn measure_lanes(&mut self) -> Result<()> {
        let dt = self.dt();
        for (meter, player) in self.progress.meters.iter_mut().zip(&self.players) {
            meter.measure(&self.world, self.world.character(player.id)?, dt)?;
        }
        Ok(())
    }

    /// Steps a copy of the world that holds one player alone, without footing. The caller holds the clock.
    pub fn exercise(&self, player: usize, steps: u32) -> Result<()> {
        let (kept, mut copy) = (self.players[self.checked_player(player)?].id, self.world.clone());
        for other in self.world.characters().map(Character::id).filter(|&id| id != kept) {
            copy.remove_character(other)?;
        }
        copy.remove_footing(kept)?;
        copy.character_mut(kept)?.set_tracing(false);
        Ok((0..steps).try_for_each(|_| copy.step(self.dt()))?)
    }
}
