//! A recorded run: the input of every tick, the commands between them, and checkpoints of the path that they gave.
//!
//! Its bytes are `S`, the version, the body's length, a checksum of the body (each a little-endian u32) and the body.

mod coder;
mod layout;

use glam::DVec3;

pub(crate) use self::layout::CHECKPOINT_INTERVAL;
use self::{coder::Coder, layout::Body};
use super::{
    command::Command,
    controls::Record,
    error::{Result, ScenarioError},
    format::List,
    limits,
};

const MAGIC: u8 = b'S';
const VERSION: u8 = 1;
/// Cells in a metre of the grid that checkpoints are rounded to.
const CELLS_A_METRE: f64 = 16.0;

/// Where the feet were, in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Checkpoint([i32; 3]);

impl Checkpoint {
    pub fn at(position: DVec3) -> Self {
        Self(position.to_array().map(|axis| (axis * CELLS_A_METRE).round() as i32))
    }

    pub fn position(self) -> DVec3 {
        DVec3::from(self.0.map(f64::from)) / CELLS_A_METRE
    }

    /// Neighbouring cells agree, since the least change can round a position into the next.
    pub fn agrees_with(self, other: Self) -> bool {
        self.0.iter().zip(other.0).all(|(a, b)| a.abs_diff(b) <= 1)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Recording {
    pub inputs: Vec<Record>,
    /// In order. Each is applied as the step from its tick begins.
    pub commands: Vec<(u32, Command)>,
    /// At tick 0 and every [`CHECKPOINT_INTERVAL`] ticks after it.
    pub checkpoints: Vec<Checkpoint>,
}

impl Recording {
    pub fn ticks(&self) -> u32 {
        self.inputs.len() as u32
    }

    /// The indices of the commands at a tick.
    pub fn span(&self, tick: u32) -> std::ops::Range<usize> {
        self.commands.partition_point(|(at, _)| *at < tick)..self.commands.partition_point(|(at, _)| *at <= tick)
    }

    pub fn commands_at(&self, tick: u32) -> impl Iterator<Item = &Command> {
        self.commands[self.span(tick)].iter().map(|(_, command)| command)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut last = 0;
        // Past the longest recording, a command waits at a tick that has no input.
        let recorded = &self.commands[..self.span(self.ticks()).end];
        let timed: Vec<_> =
            recorded.iter().map(|(tick, command)| (tick - std::mem::replace(&mut last, *tick), command)).collect();
        let commands = if timed.is_empty() { Vec::new() } else { serde_json::to_vec(&timed).map_err(fault)? };
        let checkpoints = self.checkpoints.iter().map(|checkpoint| checkpoint.0).collect();
        let mut coder = Coder::writer();
        layout::code(&mut coder, &mut Body { inputs: self.inputs.clone(), commands, checkpoints }).map_err(fault)?;
        let body = coder.into_bytes();
        Ok([&[MAGIC, VERSION][..], &(body.len() as u32).to_le_bytes(), &checksum(&body).to_le_bytes(), &body].concat())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut body = Body::default();
        layout::code(&mut Coder::reader(unwrap(bytes)?), &mut body).map_err(fault)?;
        let mut timed = List::<(u32, Command), { limits::COMMANDS }>::default();
        if !body.commands.is_empty() {
            let unreadable = |error| fault(format_args!("has a command that this version cannot read: {error}"));
            timed = serde_json::from_str(&String::from_utf8_lossy(&body.commands)).map_err(unreadable)?;
        }
        let mut last = 0u32;
        for (tick, _) in &mut timed.0 {
            last = last.saturating_add(*tick);
            *tick = last;
        }
        if last as usize > body.inputs.len() {
            return Err(fault("has a command after its last tick"));
        }
        if timed.0.chunk_by(|a, b| a.0 == b.0).any(|tick| tick.len() > limits::COMMANDS_A_TICK) {
            return Err(fault(format_args!("has over {} commands in one tick", limits::COMMANDS_A_TICK)));
        }
        let checkpoints = body.checkpoints.into_iter().map(Checkpoint).collect();
        Ok(Self { inputs: body.inputs, commands: timed.0, checkpoints })
    }
}

/// Checks the header, and gives the body.
fn unwrap(bytes: &[u8]) -> Result<&[u8]> {
    match *bytes {
        [MAGIC, VERSION, a, b, c, d, e, f, g, h, ref body @ ..] => {
            let length = u32::from_le_bytes([a, b, c, d]) as usize;
            if body.len() < length {
                Err(fault("is cut short"))
            } else if body.len() > length || checksum(body) != u32::from_le_bytes([e, f, g, h]) {
                Err(fault("has been altered: its checksum does not match"))
            } else {
                Ok(body)
            }
        }
        [] | [MAGIC] | [MAGIC, VERSION, ..] => Err(fault("is cut short")),
        [MAGIC, version @ (2..), ..] => Err(fault(format_args!(
            "is of version {version}, from a newer version of surefoot; this one reads up to {VERSION}"
        ))),
        _ => Err(fault("is not a surefoot recording")),
    }
}

fn fault(reason: impl ToString) -> ScenarioError {
    ScenarioError::new("recording", reason.to_string())
}

/// 32-bit FNV-1a.
fn checksum(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c_9dc5, |sum, &byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
