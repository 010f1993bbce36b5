//! The order of a step, and fixed steps for a frame.

use super::World;
use super::contents::NO_CHARACTER;
use crate::character::{Character, Crowd, Environment, Shares, Workspace};
use crate::collision::path::Progress;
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
/// How many changes to colliders may wait for a step. A world that is never stepped would else grow without end.
const MAX_CHANGES: usize = 1 << 12;
/// A step that ends this near to the end of a frame, as a share of a step, ends with it, so equal rates stay in time.
const ROUNDING: f64 = 1e-4;

#[derive(Clone, Copy)]
pub(super) struct Clock {
    rate: f64,
    /// The time that frames have brought and steps have not used, in steps.
    owed: f64,
    /// The length of the last frame, in steps.
    frame: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self { rate: 60.0, owed: 0.0, frame: 0.0 }
    }
}

impl Clock {
    /// The share of the last frame that has passed when `steps_left` of its steps are still to be made.
    fn frame_share(&self, steps_left: f64) -> f32 {
        let short = self.owed + steps_left;
        if short <= ROUNDING { 1.0 } else { (1.0 - short / self.frame).max(0.0) as f32 }
    }
}

fn slices(dt: f32) -> Result<u32> {
    require((0.0..=LONGEST_STEP).contains(&dt), "dt", "a number of seconds from 0 to 0.25")?;
    Ok(if dt < SHORTEST_STEP { 0 } else { (dt / LONGEST_SLICE) as u32 + 1 })
}

impl World {
    /// Makes exactly one step, of up to 0.25 s.
    pub fn step(&mut self, dt: f32) -> Result<()> {
        self.step_in_slices(dt, slices(dt)?, None);
        Ok(())
    }

    /// Steps one character while all else stands still. To replay it over moving platforms, use
    /// [`predict`](Self::predict).
    pub fn step_character(&mut self, id: CharacterId, dt: f32) -> Result<()> {
        let slices = slices(dt)?;
        self.character(id)?;
        self.notice_changes();
        for slice in 0..slices {
            let dt = dt / slices as f32;
            #[cfg(feature = "dynamics")]
            if self.step_body_alone(id, dt, slice == 0) {
                self.crowd.touch(id);
                continue;
            }
            self.character_mut(id)?.leave_frame();
            self.with_crowd(dt, |crowd, characters, world, _| crowd.refresh(characters, world));
            self.crowd.touch(id);
            self.with_characters(dt, |world, characters, workspaces| {
                let character = characters.get_mut(id).ok_or(NO_CHARACTER)?;
                if slice == 0 {
                    character.begin_step();
                }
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

    /// The first part of `advance`: how many steps to make. Colliders' targets are for the frame's end.
    pub(crate) fn plan_advance(&mut self, elapsed: f32) -> Result<u32> {
        error::elapsed(elapsed)?;
        self.clock.frame = f64::from(elapsed).min(LONGEST_FRAME) * self.clock.rate;
        let owed = self.clock.owed + self.clock.frame;
        let steps = (owed + ROUNDING) as u32;
        self.clock.owed = owed - f64::from(steps);
        if elapsed > 0.0 {
            self.collision.begin_frame();
            self.characters.values_mut().for_each(Character::begin_frame);
        }
        Ok(steps)
    }

    pub(crate) fn advance_step(&mut self, steps_left: u32) {
        let dt = self.step_length();
        self.step_in_slices(dt, slices(dt).unwrap_or(1), Some(steps_left.saturating_sub(1)));
    }

    pub(crate) fn alpha(&self) -> f32 {
        self.clock.owed.clamp(0.0, 1.0) as f32
    }

    /// `later` is how many more steps this frame has, if this is one of a frame's.
    fn step_in_slices(&mut self, dt: f32, slices: u32, later: Option<u32>) {
        if slices == 0 {
            return;
        }
        self.notice_changes();
        self.begin_tick(dt);
        for slices_left in (1..=slices).rev() {
            let within = f64::from(slices_left - 1) / f64::from(slices);
            let frame_share = later.map(|later| self.clock.frame_share(f64::from(later) + within));
            let earlier =
                later.map(|later| self.clock.frame_share(f64::from(later) + within + 1.0 / f64::from(slices)));
            let spread = frame_share.zip(earlier).filter(|&(now, _)| now < 1.0);
            self.script_shares = Shares {
                spread: spread.map_or(1.0, |(now, earlier)| (now - earlier) / (1.0 - earlier)),
                due: 1.0 / slices_left as f32,
            };
            self.step_slice(dt / slices as f32, Progress { slices_left, frame_share }, slices_left == slices);
        }
        self.script_shares = Shares::default();
        self.crowd.invalidate();
        self.end_tick();
        self.footings.step(&self.collision, &self.characters, dt);
    }

    fn step_slice(&mut self, dt: f32, progress: Progress, first: bool) {
        self.collision.advance(progress, first);
        #[cfg(feature = "dynamics")]
        self.step_bodies(dt, first);
        let riding = self.riding || self.collision.has_active();
        if riding {
            self.each_character(dt, |character, world, workspace| {
                if first {
                    character.begin_step();
                }
                character.meet_platforms(world, workspace);
            });
        }
        self.with_crowd(dt, |crowd, characters, world, workspace| {
            crowd.rebuild(characters, world);
            if riding {
                crowd.pass_on_pushes(characters, world, workspace);
            }
        });
        self.remember_slice(dt, first);
        self.each_character(dt, |character, world, workspace| {
            if first && !riding {
                character.begin_step();
            }
            character.step(world, workspace);
            if riding {
                workspace.riding |= character.end_ride();
            }
        });
        self.riding =
            self.workspaces.iter_mut().fold(false, |riding, workspace| riding | std::mem::take(&mut workspace.riding));
        #[cfg(feature = "dynamics")]
        self.follow_props(dt);
    }

    /// How many characters and props there may be to notice a change.
    pub(super) fn noticers(&self) -> usize {
        #[cfg(feature = "dynamics")]
        return self.characters.span() + self.props.len();
        #[cfg(not(feature = "dynamics"))]
        self.characters.span()
    }

    /// Lets the characters and props near each collider that the game has changed take that in.
    pub(super) fn notice_changes(&mut self) {
        if self.collision.pending_changes() == 0 {
            return;
        }
        let changes = self.collision.changes(self.noticers());
        self.characters.values_mut().for_each(|character| character.notice(&changes, &self.collision));
        self.footings.notice(&changes);
        #[cfg(feature = "dynamics")]
        self.props.notice(&changes, &self.collision);
        self.collision.forget_changes();
        self.crowd.invalidate();
    }

    /// Before a change to a collider. Noticing costs a search for each character, so it waits for as many changes.
    pub(super) fn limit_changes(&mut self) {
        if self.collision.pending_changes() >= MAX_CHANGES + self.noticers() {
            self.notice_changes();
        }
    }

    /// Lends out the crowd, beside the characters and the rest of what they read.
    fn with_crowd(
        &mut self,
        dt: f32,
        work: impl FnOnce(&mut Crowd, &mut Slots<Character>, &Environment, &mut Workspace),
    ) {
        let mut crowd = std::mem::take(&mut self.crowd);
        self.with_characters(dt, |world, characters, workspaces| {
            work(&mut crowd, characters, world, &mut workspaces[0])
        });
        self.crowd = crowd;
    }

    pub(super) fn environment(&self, dt: f32) -> Environment<'_> {
        Environment {
            collision: &self.collision,
            crowd: &self.crowd,
            fields: &self.fields,
            gravity: self.gravity,
            directed: self.directed,
            script_shares: self.script_shares,
            dt,
        }
    }

    /// Lends out the characters beside what they read, and then gathers their events in order.
    pub(super) fn with_characters<T>(
        &mut self,
        dt: f32,
        work: impl FnOnce(&Environment, &mut Slots<Character>, &mut Vec<Workspace>) -> T,
    ) -> T {
        let (mut characters, mut workspaces) = self.take_characters();
        let result = work(&self.environment(dt), &mut characters, &mut workspaces);
        self.return_characters(characters, workspaces);
        result
    }

    #[inline(never)]
    fn take_characters(&mut self) -> (Slots<Character>, Vec<Workspace>) {
        if self.workspaces.is_empty() {
            self.workspaces.push(Workspace::default());
        }
        (std::mem::take(&mut self.characters), std::mem::take(&mut self.workspaces))
    }

    #[inline(never)]
    fn return_characters(&mut self, characters: Slots<Character>, mut workspaces: Vec<Workspace>) {
        for event in workspaces.iter_mut().flat_map(|workspace| workspace.events.drain(..)) {
            if self.events.len() == MAX_EVENTS {
                self.events.pop_front();
            }
            self.events.push_back(event);
        }
        (self.characters, self.workspaces) = (characters, workspaces);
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
