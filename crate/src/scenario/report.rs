//! What the page is told about a run. The TypeScript types are generated from these.

use serde::Serialize;

use super::format::{Show, Value};

macro_rules! reports {
    ($($(#[$meta:meta])* struct $name:ident $body:tt)*) => {$(
        #[derive(Serialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "camelCase")]
        $(#[$meta])* pub(crate) struct $name $body
    )*};
}

reports! {
    /// What stays the same while a scenario runs.
    struct Info {
        pub title: String,
        pub caption: String,
        pub step_rate: u32,
        pub actions: Vec<ActionInfo>,
        /// The arrow keys tilt the world.
        pub tilt: bool,
        /// It has a crowd, and so a slider.
        pub crowd: bool,
        /// It is played as a client of a server.
        pub online: bool,
        pub goals: Vec<String>,
        pub labels: Vec<String>,
        pub characters: Vec<CharacterInfo>,
        pub trials: Vec<String>,
        pub show: Vec<Show>,
    }

    struct ActionInfo {
        pub key: String,
        pub label: String,
        /// Every scenario has it, though this one's file does not ask for it.
        pub implicit: bool,
    }

    struct CharacterInfo {
        pub name: String,
        /// "#rrggbb", or a name of the palette.
        pub color: Option<String>,
    }

    /// The present tick.
    struct State {
        pub tick: u32,
        pub hash: String,
        pub gravity: GravityState,
        pub character: CharacterState,
        pub camera: CameraState,
    }

    struct GravityState {
        pub rotation: [f32; 4],
        pub strength: f32,
    }

    struct CharacterState {
        pub position: [f64; 3],
        pub velocity: [f32; 3],
        pub up: [f32; 3],
        pub grounded: bool,
        /// Its movement mode, such as "walk" or "swim".
        pub mode: &'static str,
    }

    struct CameraState {
        pub position: [f64; 3],
        pub rotation: [f32; 4],
    }

    /// Figures to show, and the positions of the page's controls.
    struct Readouts {
        pub speed: f32,
        pub mode: &'static str,
        /// The angle of what the character stands or slides on; null in the air.
        pub ground_degrees: Option<f32>,
        pub limit_degrees: f32,
        /// About x and z.
        pub tilt_degrees: [f32; 2],
        #[cfg_attr(feature = "schema", schemars(with = "crate::Locomotion"))]
        pub locomotion: Value,
        /// Which goals have been touched.
        pub goals: Vec<bool>,
        /// The tick at which the last goal was touched.
        pub finished_at: Option<u32>,
        pub crowd: u32,
        pub gravity_strength: f32,
        /// The last time that the first character was sent back.
        pub sent_back: Option<SentBack>,
        /// The trial that was started last.
        pub trial: Option<usize>,
        /// Its script is still steering.
        pub trial_running: bool,
        /// Whether each stage of footing is on.
        #[cfg_attr(feature = "schema", schemars(with = "std::collections::BTreeMap<String, bool>"))]
        pub footing: Switches,
        pub online: Option<OnlineReport>,
    }

    /// How a client's prediction has fared.
    struct OnlineReport {
        /// The corrections so far, and the sizes of two of them in metres.
        pub count: u32,
        pub last: f32,
        pub largest: f32,
        pub ticks_ahead: u32,
        pub snapshot_bytes: usize,
    }

    struct SentBack {
        pub tick: u32,
        /// Why, and where to.
        pub text: String,
    }

    /// What a ray from the screen meets first.
    struct Pick {
        /// An index into the scenario's `pieces`.
        pub piece: usize,
        pub point: [f64; 3],
        pub normal: [f32; 3],
        pub walkable: bool,
    }

    /// One character's faults and cost since its trial began, measured from the geometry.
    struct Lane {
        pub name: String,
        #[cfg_attr(feature = "schema", schemars(with = "crate::Mover"))]
        pub mover: Value,
        /// The deepest that it has been inside a piece, in metres.
        pub overlap: f32,
        /// How far it has crept over its ground while idle, in metres.
        pub drift: f32,
        /// The largest shake to and fro in successive steps, in metres.
        pub jitter: f32,
        /// Queries of the world in the mean step.
        pub queries: f32,
        /// Seconds off the ground.
        pub airborne: f32,
        /// How its trial ended. While there is one, the figures stay as they were then.
        pub outcome: Option<LaneOutcome>,
    }

    struct LaneOutcome {
        pub text: String,
        pub fault: bool,
    }

    /// The movement mode of the followed character.
    struct ModeReport {
        pub name: &'static str,
        /// Since it began.
        pub seconds: f32,
        /// After what mode it began, and why. Null for the run's first.
        pub began: Option<String>,
        /// The last time that a mode was refused, if that is recent.
        pub refusal: Option<Refusal>,
    }

    struct Refusal {
        pub seconds_ago: f32,
        pub text: &'static str,
    }

    /// The last step of the followed character.
    struct Solver {
        pub mode: ModeReport,
        /// The move that it asked for.
        pub wanted: [f32; 3],
        /// The move that it got.
        pub resolved: [f32; 3],
        pub ground_normal: Option<[f32; 3]>,
        pub contacts: usize,
        pub planes: usize,
        pub queries: u32,
        /// What is in its way, each beside the limit that it fails.
        pub obstacles: Vec<String>,
        /// Each decision on stepping and snapping, with its reason.
        pub decisions: Vec<String>,
        pub events: Vec<String>,
    }
}

/// Named switches, written as one object.
pub(crate) struct Switches(pub Vec<(&'static str, bool)>);

impl Serialize for Switches {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}
