//! The order of a step, and fixed steps for a frame.

use super::World;
use super::contents::NO_CHARACTER;
use crate::character::{Character, Environment, Workspace};
use crate::collision::Group;
use crate::error::{self, Result, require};
use crate::slots::{CharacterId, Slots};

/// A longer step, in seconds, is made in slices, so that arcs and platforms' paths stay true.
const LONGEST_SLICE: f32 = 1.0 / 29.0;
const LONGEST_STEP: f32 = 0.25;
/// A shorter step, in seconds, changes nothing: dividing by it would overflow.
const SHORTEST_STEP: f32 = 1e-6;
/// The most time, in seconds, that one `advance` catches up on. The rest is dropped, so a stall causes no leap.
const LONGEST_FRAME: f64 = 0.25;
const MAX_EVENTS: usize = 1 << 16;

#[derive(Clone, Copy)]
pub(super) struct Clock {
    rate: f64,
    /// The time that frames have brought and steps have not used, in steps.
    owed: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self { rate: 60.0, owed: 0.0 }
    }
}

fn slices(dt: f32) -> Result<u32> {
    require((0.0..=LONGEST_STEP).contains(&dt), "dt", "a number of seconds from 0 to 0.25")?;
    Ok(if dt < SHORTEST_STEP { 0 } else { (dt / LONGEST_SLICE) as u32 + 1 })
}

impl World {
    /// Makes exactly one step, of up to 0.25 s.
    pub fn step(&mut self, dt: f32) -> Result<()> {
        self.step_towards_targets(dt, slices(dt)?, 1);
        Ok(())
    }

    /// Steps one character while all else stands still, as a client does to replay its own input.
    pub fn step_character(&mut self, id: CharacterId, dt: f32) -> Result<()> {
        let slices = slices(dt)?;
        self.character(id)?;
        for slice in 0..slices {
            let dt = dt / slices as f32;
            #[cfg(feature = "dynamics")]
            if self.step_body_alone(id, dt, slice == 0) {
                continue;
            }
            self.crowd.rebuild(&self.characters, dt);
            self.with_characters(dt, |world, characters, workspaces| {
                let character = characters.get_mut(id).ok_or(NO_CHARACTER)?;
                if slice == 0 {
                    character.begin_step();
                }
                character.state.body.velocity.platform = glam::Vec3::ZERO;
                character.step(world, &mut workspaces[0]);
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Makes as many fixed steps as `elapsed` seconds have room for, up to 0.25 s of them, and calls `before_step`
    /// with the step's length before each. Gives the `alpha` to draw with.
    pub fn advance(&mut self, elapsed: f32, mut before_step: impl FnMut(&mut Self, f32)) -> Result<f32> {
        for steps_left in (1..=self.plan_advance(elapsed)?).rev() {
            before_step(self, self.step_length());
            self.advance_step(steps_left);
        }
        Ok(self.alpha())
    }

    /// Sets how many fixed steps a second `advance` makes. It starts at 60.
    pub fn set_step_rate(&mut self, rate: f32) -> Result<()> {
        require((4.0..=1000.0).contains(&rate), "stepRate", "a number from 4 to 1000")?;
        self.clock.rate = rate.into();
        Ok(())
    }

    pub(crate) fn step_length(&self) -> f32 {
        (1.0 / self.clock.rate) as f32
    }

    /// The first part of `advance`: how many steps to make. The colliders' present targets are spread over them.
    pub(crate) fn plan_advance(&mut self, elapsed: f32) -> Result<u32> {
        /// A frame that is short of a step by less than this share of one gets it, so equal rates stay in time.
        const ROUNDING: f64 = 1e-4;
        error::elapsed(elapsed)?;
        let owed = self.clock.owed + f64::from(elapsed).min(LONGEST_FRAME) * self.clock.rate;
        let steps = (owed + ROUNDING) as u32;
        self.clock.owed = owed - f64::from(steps);
        self.collision.spread_targets();
        Ok(steps)
    }

    pub(crate) fn advance_step(&mut self, steps_left: u32) {
        let dt = self.step_length();
        self.step_towards_targets(dt, slices(dt).unwrap_or(1), steps_left.max(1));
    }

    pub(crate) fn alpha(&self) -> f32 {
        self.clock.owed.clamp(0.0, 1.0) as f32
    }

    fn step_towards_targets(&mut self, dt: f32, slices: u32, steps_left: u32) {
        if slices == 0 {
            return;
        }
        for slice in 0..slices {
            let (dt, first) = (dt / slices as f32, slice == 0);
            self.collision.advance(slices - slice, (steps_left - 1) * slices, first);
            #[cfg(feature = "dynamics")]
            self.step_bodies(dt, first);
            let platforms = self.collision.has(Group::Moving);
            if platforms {
                self.each_character(dt, |character, world, workspace| {
                    if first {
                        character.begin_step();
                    }
                    character.meet_platforms(world, workspace);
                });
            }
            self.crowd.rebuild(&self.characters, dt);
            self.each_character(dt, |character, world, workspace| {
                if first && !platforms {
                    character.begin_step();
                }
                character.step(world, workspace);
            });
            #[cfg(feature = "dynamics")]
            self.follow_props(dt);
            self.collision.disturbed = false;
        }
        self.footings.step(&self.collision, &self.characters, dt);
    }

    pub(super) fn environment(&self, dt: f32) -> Environment<'_> {
        Environment {
            collision: &self.collision,
            crowd: &self.crowd,
            fields: &self.fields,
            gravity: self.gravity,
            directed: self.directed,
            dt,
        }
    }

    /// Lends out the characters beside what they read, and then gathers their events in order.
    pub(super) fn with_characters<T>(
        &mut self,
        dt: f32,
        work: impl FnOnce(&Environment, &mut Slots<Character>, &mut Vec<Workspace>) -> T,
    ) -> T {
        let (mut characters, mut workspaces) =
            (std::mem::take(&mut self.characters), std::mem::take(&mut self.workspaces));
        if workspaces.is_empty() {
            workspaces.push(Workspace::default());
        }
        let result = work(&self.environment(dt), &mut characters, &mut workspaces);
        for event in workspaces.iter_mut().flat_map(|workspace| workspace.events.drain(..)) {
            if self.events.len() == MAX_EVENTS {
                self.events.pop_front();
            }
            self.events.push_back(event);
        }
        (self.characters, self.workspaces) = (characters, workspaces);
        result
    }

    fn each_character(&mut self, dt: f32, stage: impl Fn(&mut Character, &Environment, &mut Workspace) + Sync) {
        self.with_characters(dt, |world, characters, workspaces| {
            #[cfg(feature = "parallel")]
            {
                use rayon::prelude::*;
                /// Fewer characters than this are not worth a hand-over between threads.
                const BATCH: usize = 128;
                if characters.span() > BATCH {
                    workspaces.resize_with(characters.span().div_ceil(BATCH).max(workspaces.len()), Workspace::default);
                    return characters.entries_mut().par_chunks_mut(BATCH).zip(workspaces).for_each(
                        |(batch, workspace)| {
                            batch.iter_mut().flatten().for_each(|entry| stage(&mut entry.1, world, workspace));
                        },
                    );
                }
            }
            characters.values_mut().for_each(|character| stage(character, world, &mut workspaces[0]));
        });
    }
}
