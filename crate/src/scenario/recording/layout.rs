//! The body of a version 1 recording: its counts, its commands, its input and its checkpoints.
//!
//! One function both writes and reads it (see [`Coder`]). Released recordings depend on every line.

use super::coder::{Coder, Integers, Odds};
use crate::scenario::{
    controls::{AXIS_STEPS, PITCH_INTERVAL, PITCH_STEPS, Record, YAW_STEPS},
    error::{Result, ScenarioError},
    limits,
};

/// Ticks from one checkpoint of the path to the next.
pub(crate) const CHECKPOINT_INTERVAL: u32 = 30;

#[derive(Default)]
pub(super) struct Body {
    pub inputs: Vec<Record>,
    /// JSON: an array of [ticks since the command before, command].
    pub commands: Vec<u8>,
    pub checkpoints: Vec<[i32; 3]>,
}

pub(super) fn code(coder: &mut Coder, body: &mut Body) -> Result<()> {
    let mut odds = Integers::NEW;
    let mut count = |given: usize, limit: usize, what: &str| {
        let count = usize::try_from(coder.integer(&mut odds, given as i64)).ok().filter(|&count| count <= limit);
        count.ok_or_else(|| ScenarioError::new("", format!("has more {what} than the limit of {limit}")))
    };
    let ticks = count(body.inputs.len(), limits::TICKS as usize, "ticks")?;
    let command_bytes = count(body.commands.len(), limits::COMMAND_BYTES, "bytes of commands")?;
    let checkpoints = count(body.checkpoints.len(), ticks / CHECKPOINT_INTERVAL as usize + 1, "checkpoints")?;
    body.inputs.resize(ticks, Record::default());
    body.commands.resize(command_bytes, 0);
    body.checkpoints.resize(checkpoints, [0; 3]);

    coder.text(&mut body.commands);
    code_keys(coder, &mut body.inputs);
    code_view(coder, &mut body.inputs);
    code_path(coder, &mut body.checkpoints);
    Ok(())
}

/// Most ticks repeat the one before. The others hold the change of each axis, and the buttons that changed.
fn code_keys(coder: &mut Coder, inputs: &mut [Record]) {
    let (mut changes, mut axes, mut buttons) = ([Odds::EVEN; 2], [Integers::NEW; 4], Integers::NEW);
    let (mut last, mut changed) = (Record::default(), false);
    for record in inputs {
        let differs = (record.axes, record.buttons) != (last.axes, last.buttons);
        changed = coder.bit(&mut changes[usize::from(changed)], differs);
        if changed {
            for ((axis, odds), given) in last.axes.iter_mut().zip(&mut axes).zip(record.axes) {
                *axis = code_change(coder, odds, *axis, given, AXIS_STEPS);
            }
            let flipped = coder.integer(&mut buttons, (record.buttons ^ last.buttons).into());
            last.buttons ^= flipped as u8 & Record::ALL_BUTTONS;
        }
        (record.axes, record.buttons) = (last.axes, last.buttons);
    }
}

fn code_change(coder: &mut Coder, odds: &mut Integers, last: i8, given: i8, limit: i8) -> i8 {
    let (last, limit) = (i64::from(last), i64::from(limit));
    (last + coder.integer(odds, i64::from(given) - last)).clamp(-limit, limit) as i8
}

/// A hand sweeps smoothly, and a mouse that is polled unevenly does not. So the yaw's turn is given against the turn
/// before or against none, whichever has lately been the better guess.
fn code_view(coder: &mut Coder, inputs: &mut [Record]) {
    let steps = i64::from(YAW_STEPS);
    let shortest = |turn: i64| (turn + steps / 2).rem_euclid(steps) - steps / 2;
    let (mut turns, mut pitches) = ([Integers::NEW; 3], Integers::NEW);
    let (mut yaw, mut turn, mut pitch) = (0, 0i64, 0);
    let (mut missed_by_none, mut missed_by_last) = (0, 0);
    for (tick, record) in inputs.iter_mut().enumerate() {
        let (guess, context) = match turn {
            0 => (0, 0),
            _ if missed_by_last <= missed_by_none => (turn, 1),
            _ => (0, 2),
        };
        let miss = coder.integer(&mut turns[context], shortest(i64::from(record.yaw) - yaw - guess));
        let next = shortest(guess + miss);
        missed_by_none += 16 * next.abs() - missed_by_none / 16;
        missed_by_last += 16 * (next - turn).abs() - missed_by_last / 16;
        (yaw, turn) = ((yaw + next).rem_euclid(steps), next);
        if tick % PITCH_INTERVAL == 0 {
            pitch = code_change(coder, &mut pitches, pitch, record.pitch, PITCH_STEPS);
        }
        (record.yaw, record.pitch) = (yaw as u16, pitch);
    }
}

fn code_path(coder: &mut Coder, checkpoints: &mut [[i32; 3]]) {
    let mut odds = [Integers::NEW; 3];
    let mut last = [0i32; 3];
    for checkpoint in checkpoints {
        for axis in 0..3 {
            let moved = coder.integer(&mut odds[axis], checkpoint[axis].wrapping_sub(last[axis]).into());
            last[axis] = last[axis].wrapping_add(moved as i32);
        }
        *checkpoint = last;
    }
}
