//! What the last steps were made in: where the platforms went, the gravity, and who was near the predicted character.

use std::collections::VecDeque;

use crate::character::{Input, Member, Shares};
use crate::gravity::frame::Gravity;
use crate::math::Pose;
use crate::slots::ColliderId;

/// A kinematic collider went from one pose to another.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub collider: ColliderId,
    pub from: Pose,
    pub to: Pose,
    pub teleported: bool,
}

/// One slice of a step. Most steps have only one.
#[derive(Clone, Default)]
pub(super) struct Slice {
    /// The tick that its step led to.
    pub tick: u32,
    pub dt: f32,
    pub starts_step: bool,
    pub script_shares: Shares,
    pub gravity: Gravity,
    pub directed: bool,
    /// In order, so the teleports since the last slice come first.
    pub motions: Vec<Motion>,
    pub neighbours: Vec<Member>,
    /// The predicted character's input as the step began.
    pub input: Input,
    /// In the last slice of a step, the predicted character's snapshot after it.
    pub predicted: Vec<u8>,
}

#[derive(Clone, Default)]
pub(super) struct History {
    /// Oldest first.
    pub slices: VecDeque<Slice>,
    /// The teleports since the last slice.
    pub teleports: Vec<Motion>,
}

impl History {
    /// Adds a slice. Once more than `ticks` are held it takes the oldest one's memory.
    pub fn push(&mut self, tick: u32, ticks: u32) -> &mut Slice {
        let oldest = self.slices.pop_front_if(|oldest| oldest.tick.saturating_add(ticks) < tick);
        let slice = self.slices.push_back_mut(oldest.unwrap_or_default());
        slice.tick = tick;
        slice.motions.clear();
        slice.motions.append(&mut self.teleports);
        slice.neighbours.clear();
        slice.predicted.clear();
        slice
    }

    /// The index of the first slice that follows a tick.
    pub fn after(&self, tick: u32) -> usize {
        self.slices.len() - self.slices.iter().rev().take_while(|slice| slice.tick > tick).count()
    }

    /// The slice that ended at a tick.
    pub fn ending_at(&self, tick: u32) -> Option<&Slice> {
        self.slices.get(self.after(tick).checked_sub(1)?).filter(|slice| slice.tick == tick)
    }

    /// Visits every motion since a tick, the last one first.
    pub fn each_motion_back_to(&self, tick: u32, visit: &mut dyn FnMut(&Motion)) {
        self.teleports.iter().rev().for_each(&mut *visit);
        for index in (self.after(tick)..self.slices.len()).rev() {
            self.slices[index].motions.iter().rev().for_each(&mut *visit);
        }
    }

    /// Where a collider was at a tick and where it is now, if it has moved since.
    pub fn poses_since(&self, tick: u32, collider: ColliderId) -> Option<[Pose; 2]> {
        let mut poses: Option<[Pose; 2]> = None;
        self.each_motion_back_to(tick, &mut |motion| {
            if motion.collider == collider {
                poses = Some([motion.from, poses.map_or(motion.to, |[_, now]| now)]);
            }
        });
        poses
    }

    pub fn seconds_since(&self, tick: u32) -> f32 {
        self.slices.iter().skip(self.after(tick)).map(|slice| slice.dt).sum()
    }
}
