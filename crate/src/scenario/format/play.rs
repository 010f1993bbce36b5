//! What a scenario does with its level: gravity, characters, goals, keys and trials.

use serde::{Deserialize, Serialize, de::IgnoredAny};

use super::{
    piece::{Cuboid, Sphere},
    tuning::Tuning,
    values::{
        Acute, Bits, Color, DashLength, DashTime, Degrees, Delay, Extent, Jitter, Length, List, Loss, Members, Offset,
        Point, Priority, Rotation, Seconds, Signed, Stick, Strength, Sweep, Text, Vector,
    },
};
use crate::scenario::limits;

objects! {
    /// The world's gravity.
    #[derive(Default)]
    pub(crate) struct WorldGravity {
        /// Turns -y to down. Degrees about x, y and z, applied in the order z, x, y.
        #[serde(default)]
        pub rotation: Rotation,
        /// In m/s². Default 9.81.
        pub strength: Option<Strength>,
    }

    /// A place with a gravity of its own.
    pub(crate) struct GravityField {
        pub shape: FieldKind,
        #[serde(default)]
        pub position: Point,
        /// Degrees about x, y and z, applied in the order z, x, y.
        #[serde(default)]
        pub rotation: Rotation,
        /// Where fields overlap, the highest acts.
        #[serde(default)]
        pub priority: Priority,
        /// In m/s². Default: the world's.
        pub strength: Option<Strength>,
        /// Not drawn.
        #[serde(default)]
        pub hidden: bool,
    }

    /// Where a field acts, and which way it pulls.
    pub(crate) enum FieldKind {
        /// Pulls along its own -y.
        Zone(Cuboid),
        /// Pulls towards its centre.
        Planet(Sphere),
        Cylinder(CylinderField),
    }

    /// Pulls towards its own y axis.
    pub(crate) struct CylinderField {
        pub radius: Length,
        pub height: Length,
        /// Pulls away from the axis instead.
        #[serde(default)]
        pub outward: bool,
    }

    /// Words shown at a place in the level.
    pub(crate) struct Label {
        /// A key in braces, such as {KeyG}, is shown as what presses it on the device in use.
        pub text: Text,
        pub position: Point,
        /// The name of the carrier that it moves with.
        pub on: Option<Text>,
    }

    /// A ball to touch. The scenario is finished when all are touched, in any order.
    pub(crate) struct Goal {
        #[serde(default)]
        pub name: Text,
        pub position: Point,
        /// Default 0.6.
        pub radius: Option<Length>,
        /// After touching it, a character that is sent back comes here.
        #[serde(default)]
        pub checkpoint: bool,
        /// The name of the carrier that it moves with.
        pub on: Option<Text>,
    }

    /// A character that takes the player's input.
    #[derive(Default)]
    pub(crate) struct Character {
        #[serde(default)]
        pub name: Text,
        /// Of its feet.
        #[serde(default)]
        pub position: Point,
        /// Its facing, to the left of -z.
        #[serde(default)]
        pub yaw_degrees: Degrees,
        pub color: Option<Color>,
        /// Laid over the scenario's settings.
        #[serde(default)]
        pub settings: Tuning,
    }

    /// The view at the start.
    #[derive(Default)]
    pub(crate) struct Camera {
        /// From the pivot; 0 is first person. Default 5.
        pub distance: Option<Extent>,
        /// The height that it orbits, as a share of the body's. Default 0.9.
        pub pivot_height: Option<Extent>,
        /// Positive looks down. Default 17.
        pub pitch_degrees: Option<Degrees>,
        /// To the left of the first character's facing.
        #[serde(default)]
        pub yaw_degrees: Degrees,
        /// From the bottom of the picture to its top. Default 55.
        pub field_of_view_degrees: Option<Sweep>,
        /// The layers that block it, as bits. Default: all.
        pub mask: Option<Bits>,
        /// Right and up from the pivot, for a view over the shoulder.
        #[serde(default)]
        pub offset: Offset,
        /// The seconds by which the pivot trails the character, up to 10.
        #[serde(default)]
        pub follow_time: Seconds,
        /// How fast the view swings in behind a moving character, as a rate a second, up to 20.
        #[serde(default)]
        pub swing_rate: Extent,
    }

    /// What a key does.
    pub(crate) struct Action {
        /// The key's position, as in `KeyboardEvent.code`: `KeyQ`, `Digit1`.
        pub key: Text,
        /// Shown in the hints, and on the button for touch screens.
        pub label: Text,
        pub effect: Effect,
    }

    pub(crate) enum Effect {
        /// Turns the world's gravity upside down.
        FlipGravity,
        /// Goes back to the last checkpoint, with gravity and tilt as they began.
        Respawn,
        /// Starts the trial after the last one started.
        NextTrial,
        /// Makes this side of the view the new down, snapped to an axis.
        TurnGravity(Side),
        /// Goes on to the next of these groups of settings.
        Cycle(List<Tuning, { limits::FEW }>),
        /// Dashes along the stick. In the air it works once, until the next foothold, handhold or swim.
        Dash(Dash),
        /// Adds a velocity: right, up and back of the view. In an online scenario only the server does.
        Shove(Vector),
    }

    pub(crate) struct Dash {
        /// Default 5.
        pub distance: Option<DashLength>,
        /// Default 0.25.
        pub seconds: Option<DashTime>,
    }

    #[derive(Clone, Copy)]
    pub(crate) enum Side {
        Ahead,
        Behind,
        Left,
        Right,
    }

    /// Lets the arrow keys turn all pieces about x and z, round the first character's feet.
    pub(crate) struct Tilt {
        /// About each axis. Default 60.
        pub max_degrees: Option<Acute>,
        /// Default 25.
        pub degrees_per_second: Option<Sweep>,
    }

    /// Characters that walk in rings. The page shows a slider for their number.
    pub(crate) struct Crowd {
        pub count: Members,
        /// The middle of the rings.
        #[serde(default)]
        pub position: Point,
        /// The radius of the innermost ring. Default 4.
        pub inner_radius: Option<Length>,
        /// The mean distance between neighbours. Default 1.6.
        pub spacing: Option<Length>,
    }

    /// Plays as a client of a server in the same page, over a link that the page has sliders for.
    pub(crate) struct Online {
        /// The round trip. Default 0.
        pub delay_milliseconds: Option<Delay>,
        /// The most by which a packet is later than that. Default 0.
        pub jitter_milliseconds: Option<Jitter>,
        /// The share of the packets that are lost, each way. Default 0.
        pub loss_percent: Option<Loss>,
    }

    /// A scripted run that all characters make side by side. Moving platforms start their motion again with it.
    pub(crate) struct Trial {
        pub name: Text,
        /// From each character's own position to its start.
        #[serde(default)]
        pub offset: Point,
        /// At the start.
        #[serde(default)]
        pub velocity: Vector,
        pub steps: List<TrialStep>,
        /// Where each character must be at the end. The first that it fails is its outcome.
        #[serde(default)]
        pub checks: List<TrialCheck, { limits::FEW }>,
        /// The outcome of a character that fails no check. Default "Passed".
        pub success: Option<Text>,
    }

    /// Bounds on how far a character is from its start along one axis, as a trial ends.
    pub(crate) struct TrialCheck {
        pub axis: Axis,
        pub min: Option<Signed>,
        pub max: Option<Signed>,
        /// The outcome of a character that is out of these bounds.
        pub fault: Text,
    }

    #[derive(Clone, Copy)]
    pub(crate) enum Axis {
        X,
        Y,
        Z,
    }

    /// Input that is held for a time.
    pub(crate) struct TrialStep {
        pub seconds: Seconds,
        /// Right and forward, from the character's first facing. Length 1 is its `speed`.
        #[serde(default, rename = "move")]
        pub stick: Stick,
        /// Jumps as the step begins.
        #[serde(default)]
        pub jump: bool,
    }

    /// A read-out or panel that the page opens with.
    #[derive(Clone, Copy, PartialEq, Serialize)]
    pub(crate) enum Show {
        GroundAngle,
        Speed,
        StepTime,
        Footing,
        Lanes,
        Mode,
    }

    /// The sky and its light.
    #[derive(Clone, Copy, Default, PartialEq)]
    pub(crate) enum Sky {
        #[default]
        Day,
        Dusk,
        Space,
    }

    /// A skinned model for the character. The page reads it; it has no effect on the run.
    #[expect(dead_code, reason = "only the page reads it")]
    pub(crate) struct RigFile {
        pub name: Text,
        /// A .glb file in base64.
        pub data: String,
        /// Corrections to its legs and clips.
        #[serde(default)]
        #[cfg_attr(feature = "schema", schemars(with = "serde_json::Map<String, serde_json::Value>"))]
        pub options: IgnoredAny,
    }
}
