//! Passing a platform's push on from one character to the next.
//!
//! Platforms move each character as if it were alone. This then sweeps each pair that was moved differently. Where
//! two have run into each other, the one who is farther from the cause gives way, so a push runs down a line in one
//! pass. Where nobody can, the platform's push is taken back and the platform crushes. It runs on one thread, in the
//! order of the characters' indices.

use std::collections::VecDeque;

use glam::Vec3;

use super::{Crowd, Member};
use crate::character::controller::Character;
use crate::character::platforms::Ride;
use crate::character::recovery::crush;
use crate::character::step::{Environment, Workspace};
use crate::math::{Measure, max, min};
use crate::mover::slide::move_and_slide;
use crate::mover::tolerances::CONTACT_GAP;
use crate::slots::Slots;

/// How far, in metres, two skins may enter each other before that is mended. It lets the passes end.
const ALLOWED: f32 = CONTACT_GAP;
/// A smaller move or overlap, in metres, is rounding.
const ROUNDING: f32 = 2e-5;
/// A character that has been in this many collisions in one step is wedged.
const MAX_COLLISIONS: u32 = 48;
/// Conservative advancement between two capsules converges within this many rounds.
const ROUNDS: usize = 12;

#[derive(Clone, Default)]
pub(super) struct Queue {
    waiting: VecDeque<u32>,
    neighbours: Vec<u32>,
}

/// A character's part in one step's shoves.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::character) struct Shoved {
    /// Of two, the lower gives way. It is highest for one whom a platform pushes, and falls by one down the line.
    rank: u32,
    collisions: u32,
    /// How far other characters have moved it.
    by: Vec3,
    wedged: bool,
    queued: bool,
}

impl Shoved {
    pub fn new(pushed: bool) -> Self {
        Self { rank: if pushed { u32::MAX } else { 0 }, ..Self::default() }
    }
}

impl Crowd {
    /// Parts the characters that platforms have moved into each other.
    pub fn pass_on_pushes(
        &mut self,
        characters: &mut Slots<Character>,
        world: &Environment,
        workspace: &mut Workspace,
    ) {
        let mut members = self.members.iter().flatten();
        let Some(first) = members.next().map(|member| member.shift) else { return };
        if members.all(|member| member.shift.apart(first) < ROUNDING) {
            return;
        }
        let mut queue = std::mem::take(&mut self.shoves);
        for character in characters.values_mut().filter(|character| character.ride.shift != Vec3::ZERO) {
            enqueue(&mut queue.waiting, character);
        }
        while let Some(index) = queue.waiting.pop_front() {
            characters.at_mut(index as usize).into_iter().for_each(|character| character.ride.shoved.queued = false);
            self.grid.neighbours(index as usize, 0.0, &mut queue.neighbours);
            for &other in &queue.neighbours {
                let Some((&a, &b)) = self.member(index).zip(self.member(other)) else { continue };
                let Some(overlap) = collision(&a, &b) else { continue };
                let Some(mut pair) = characters.pair_mut(index as usize, other as usize) else { continue };
                let yields = [a.is_blocked_by(&b), b.is_blocked_by(&a)];
                if part(&mut pair, yields, overlap, world, workspace) {
                    for character in pair {
                        self.update(character, world);
                        enqueue(&mut queue.waiting, character);
                    }
                }
            }
        }
        self.shoves = queue;
    }
}

fn enqueue(waiting: &mut VecDeque<u32>, character: &mut Character) {
    if !std::mem::replace(&mut character.ride.shoved.queued, true) {
        waiting.push_back(character.id.index() as u32);
    }
}

/// If platforms have moved two members into or through each other: how far the first must move to undo that.
fn collision(a: &Member, b: &Member) -> Option<Vec3> {
    let run = a.shift - b.shift;
    if run.norm() < ROUNDING || !(a.is_blocked_by(b) || b.is_blocked_by(a)) {
        return None;
    }
    let measure = |left: f32| {
        let (mine, its) = a.nearest(b, (b.centre - a.centre).as_vec3() + run * left);
        (mine.apart(its) - a.radius - b.radius, (mine - its).unit_or_zero())
    };
    // Two who began the step overlapping may stay as they were.
    let start = measure(1.0).0;
    let (least, wanted) = (min(start, -ALLOWED) - ROUNDING, min(start, 0.0));
    let mut left = 1.0;
    for round in 1..=ROUNDS {
        let (gap, normal) = measure(left);
        let approach = -normal.dot(run);
        let end = gap - approach * left;
        if approach <= 0.0 || end >= least {
            return None;
        }
        if gap <= wanted + ALLOWED || round == ROUNDS {
            return Some(normal * (wanted - end));
        }
        left -= (gap - wanted) / approach;
    }
    None
}

/// Moves the first by `overlap` relative to the second, as far as they can go. Tells whether either has changed.
fn part(
    pair: &mut [&mut Character; 2],
    yields: [bool; 2],
    overlap: Vec3,
    world: &Environment,
    workspace: &mut Workspace,
) -> bool {
    let movable = [0, 1].map(|side| yields[side] && !pair[side].is_rigid() && !pair[side].ride.shoved.wedged);
    if movable == [false; 2] {
        // Nothing that pushed is left to give way, so they are crushed together.
        for character in pair.iter_mut().filter(|character| character.ride.shoved.wedged) {
            character.run_alone(world, workspace, |state, motion, cx| crush(&mut state.body, motion, cx));
        }
        return false;
    }
    pair.iter_mut().for_each(|character| character.ride.shoved.collisions += 1);
    if let Some(side) = (0..2).find(|&side| movable[side] && pair[side].ride.shoved.collisions > MAX_COLLISIONS) {
        take_back_push(pair[side], world, workspace);
        return true;
    }

    let ranks = [0, 1].map(|side| pair[side].ride.shoved.rank);
    let (first, share) = match movable {
        [true, true] if ranks[0] == ranks[1] => (0, 0.5),
        [true, true] => (usize::from(ranks[1] < ranks[0]), 1.0),
        _ => (usize::from(movable[1]), 1.0),
    };
    let (normal, depth) = (overlap.normalize() * if first == 0 { 1.0 } else { -1.0 }, overlap.norm());
    let left = depth - shove(pair[first], normal, depth * share, world, workspace);
    if movable[1 - first] && left > ALLOWED / 2.0 {
        shove(pair[1 - first], -normal, left, world, workspace);
    }
    // A line that no platform pushes begins halfway down the ranks.
    let rank = ranks[0].max(ranks[1]).max(u32::MAX / 2) - 1;
    pair.iter_mut().for_each(|character| character.ride.shoved.rank = character.ride.shoved.rank.max(rank));
    true
}

/// Moves a character along a unit direction, and gives how far along that it got.
fn shove(character: &mut Character, way: Vec3, distance: f32, world: &Environment, workspace: &mut Workspace) -> f32 {
    let before = character.ride.shift;
    character.run_alone(world, workspace, |state, motion, cx| {
        motion.position = move_and_slide(&mut motion.mover, Vec3::ZERO, way * distance);
        (cx.ride.shift, cx.ride.shoved.by) = (before + motion.position, cx.ride.shoved.by + motion.position);
        state.body.needs_ground_check = true;
    });
    max((character.ride.shift - before).dot(way), 0.0)
}

/// Puts a character back where it was before anything pushed it. A platform that did crushes it.
fn take_back_push(character: &mut Character, world: &Environment, workspace: &mut Workspace) {
    character.run_alone(world, workspace, |state, motion, cx| {
        let Ride { shift, unpushed, shoved, .. } = *cx.ride;
        motion.position = unpushed - shift;
        (cx.ride.shift, cx.ride.recovered, cx.ride.shoved.wedged) = (unpushed, false, true);
        if (shift - shoved.by).apart(unpushed) > ALLOWED {
            crush(&mut state.body, motion, cx);
        }
    });
}
