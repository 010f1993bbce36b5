//! How large a scenario and a recording may be. `docs/scenarios.md` states the same figures.

/// Bytes of JSON: room for a level of several million triangles in base64.
pub(crate) const TEXT_BYTES: usize = 256 << 20;
/// Pieces, each copy of a repeated one counted.
pub(crate) const PIECES: usize = 20_000;
/// Triangles of all pieces, each copy counted.
pub(crate) const TRIANGLES: usize = 5_000_000;
/// Numbers in one array of a mesh.
pub(crate) const MESH_NUMBERS: usize = 9 * TRIANGLES;
/// Items in each of the short lists: fields, labels, goals, a motion's stops, a hull's points, a trial's steps.
pub(crate) const ITEMS: usize = 1_000;
/// Characters that take the player's input, and also actions and trials.
pub(crate) const FEW: usize = 64;
/// Members of the crowd.
pub(crate) const CROWD: u32 = 10_000;
/// Characters in a title, name, key or label.
pub(crate) const NAME_CHARS: usize = 200;
/// Characters in the caption.
pub(crate) const CAPTION_CHARS: usize = 4_000;
/// Ticks in a recording: two hours at 60 a second.
pub(crate) const TICKS: u32 = 432_000;
/// Key actions and changes of settings in a recording.
pub(crate) const COMMANDS: usize = 100_000;
/// Those of one tick. Each may touch the whole crowd, and no frame is drawn between them.
pub(crate) const COMMANDS_A_TICK: usize = 256;
/// Bytes of those commands, as JSON.
pub(crate) const COMMAND_BYTES: usize = 8 << 20;
/// Metres from the origin along each axis.
pub(crate) const REACH: f64 = 1e6;
/// Gravity, in m/s².
pub(crate) const STRENGTH: f32 = 1000.0;
/// An online scenario's round trip and its jitter in milliseconds, and its loss in per cent.
pub(crate) const DELAY: f32 = 1000.0;
pub(crate) const JITTER: f32 = 300.0;
pub(crate) const LOSS: f32 = 90.0;
