//! The pieces that a level is built of: their shapes, tags and motion.

use serde::Deserialize;

use super::values::{
    Acute, Bits, Cell, Color, Count, Degrees, Extent, Facets, Friction, Kilograms, Length, List, Period, Point,
    Rotation, Seconds, Signed, Size, Sweep, Text, Vector,
};
use crate::scenario::limits;

objects! {
    /// One solid of the level.
    pub(crate) struct Piece {
        /// For the editor's list.
        #[serde(default)]
        #[expect(dead_code, reason = "only the page reads it")]
        pub name: Text,
        pub shape: PieceShape,
        #[serde(default)]
        pub position: Point,
        /// Degrees about x, y and z, applied in the order z, x, y.
        #[serde(default)]
        pub rotation: Rotation,
        /// Default [1, 1, 1].
        pub scale: Option<Size>,
        pub color: Option<Color>,
        /// Turns the up of a character that touches it to its normal.
        #[serde(default)]
        pub align: bool,
        /// Solid only from its own +y side.
        #[serde(default)]
        pub one_way: bool,
        /// Multiplies a walker's acceleration and braking. Default 1; ice has about 0.1.
        pub friction: Option<Friction>,
        /// False makes it too steep to stand on, at any slope. Default true.
        pub walkable: Option<bool>,
        /// Climbed by pushing into it. A thin box is drawn as a ladder.
        #[serde(default)]
        pub climbable: bool,
        /// A volume to swim in, which blocks nothing. Its shape must be closed.
        #[serde(default)]
        pub water: bool,
        /// The velocity of its surface, or of water's current, in its own frame.
        #[serde(default)]
        pub conveyor: Vector,
        /// Its collision layers, as bits. Default 1.
        pub layers: Option<Bits>,
        /// Drawn see-through, with no shadow.
        #[serde(default)]
        pub glass: bool,
        /// Drawn, but not solid.
        #[serde(default)]
        pub decor: bool,
        pub repeat: Option<Repeat>,
        pub motion: Option<Motion>,
        /// The name of the carrier that it moves with. Its own motion is added to the carrier's.
        pub on: Option<Text>,
        /// A character that touches it is sent back and told this, such as "Fell into the lava".
        pub hazard: Option<Text>,
        /// Makes it a rigid body of this many kilograms.
        pub mass: Option<Kilograms>,
        pub hinge: Option<Hinge>,
    }

    /// Copies of a piece. Each is turned and then moved from the one before.
    pub(crate) struct Repeat {
        /// How many there are in all.
        pub count: Count,
        #[serde(default)]
        pub offset: Point,
        /// The turn about the y axis through `about`.
        #[serde(default)]
        pub turn_degrees: Degrees,
        /// Default: the piece's position.
        pub about: Option<Point>,
    }

    /// A vehicle: one motion for all that is `on` it. They are placed as they stand before it has moved.
    pub(crate) struct Carrier {
        pub name: Text,
        /// The point that it spins and swings about.
        #[serde(default)]
        pub position: Point,
        pub motion: Motion,
    }

    /// A turn to and fro, as a pendulum makes.
    pub(crate) struct Swing {
        /// The greatest turn to each side, as a vector along its axis.
        pub degrees: Vector,
        /// The time of one whole swing, there and back.
        pub seconds: Period,
    }

    /// Makes a piece a moving platform.
    pub(crate) struct Motion {
        /// Stops, as offsets from its position. It goes there and back, or round if the last stop is [0, 0, 0].
        #[serde(default)]
        pub path: List<Point>,
        /// The time from one stop to the next. Default 2.
        pub seconds: Option<Period>,
        /// The seconds that it waits at each stop.
        #[serde(default)]
        pub pause: Seconds,
        /// The seconds that it waits at its own position and at each stop after it, in place of `pause`.
        #[serde(default)]
        pub pauses: List<Seconds, { limits::FEW }>,
        /// The seconds of its motion that have passed at the start.
        #[serde(default)]
        pub phase: Seconds,
        /// Moves at one speed, without easing in and out.
        #[serde(default)]
        pub linear: bool,
        /// Its angular velocity, in degrees a second.
        #[serde(default)]
        pub spin_degrees: Vector,
        #[serde(default)]
        pub swings: List<Swing, { limits::FEW }>,
    }

    /// Pins a rigid body at its position, free to turn about one axis.
    pub(crate) struct Hinge {
        /// In the piece's own frame.
        pub axis: Vector,
    }

    /// A box about the origin.
    pub(crate) struct Cuboid {
        pub size: Size,
    }

    /// A ball about the origin. For a field, the radius is its reach.
    pub(crate) struct Sphere {
        pub radius: Length,
    }

    /// A round solid about the origin, along y.
    pub(crate) struct Column {
        pub radius: Length,
        /// From end to end.
        pub height: Length,
    }

    /// The convex hull of some points.
    pub(crate) struct Hull {
        pub points: List<Point>,
    }

    /// A wedge that starts at the origin and climbs towards -z.
    pub(crate) struct Ramp {
        pub width: Length,
        /// Measured on the level.
        pub length: Length,
        pub degrees: Acute,
    }

    /// A solid flight that starts at the origin and climbs towards -z.
    pub(crate) struct Stairs {
        pub width: Length,
        pub steps: Count,
        /// The height of each riser.
        pub rise: Length,
        /// The depth of each tread.
        pub run: Length,
    }

    /// Part of the inside of a tube along x. Its lowest line is at the origin, and its angles grow towards -z.
    pub(crate) struct Pipe {
        pub radius: Length,
        pub width: Length,
        #[serde(default)]
        pub from_degrees: Degrees,
        /// Default 90, a quarter pipe. From -90 to 90 is a half-pipe, and from 0 to 360 a loop.
        pub to_degrees: Option<Degrees>,
        /// The length of a level part put in at angle 0.
        #[serde(default)]
        pub flat: Extent,
        /// How far it moves along x from end to end, so that a loop passes itself.
        #[serde(default)]
        pub shift: Signed,
        /// Default 0.2. With 0 it is a sheet.
        pub thickness: Option<Extent>,
        /// Facets in a quarter turn. Default 24.
        pub facets: Option<Facets>,
    }

    /// A round bowl with its floor at the origin.
    pub(crate) struct Bowl {
        /// Of the wall's curve.
        pub radius: Length,
        /// Of the level floor.
        #[serde(default)]
        pub floor_radius: Extent,
        /// The wall's angle at the rim, at most 180. Default 90.
        pub degrees: Option<Sweep>,
        /// How far round it goes. Under the default of 360 it opens towards +z.
        pub around_degrees: Option<Sweep>,
        /// Default 0.2. With 0 it is a sheet.
        pub thickness: Option<Extent>,
        /// Facets in a quarter turn. Default 16.
        pub facets: Option<Facets>,
    }

    /// A height field, centred on x and z.
    pub(crate) struct Terrain {
        /// Samples in each row, along x.
        pub columns: Count,
        /// The distance between samples along x and z.
        pub cell: Cell,
        /// Row after row, towards +z.
        pub heights: List<Signed, { limits::TRIANGLES / 2 }>,
    }

    /// The shape of a piece, in its own frame.
    pub(crate) enum PieceShape {
        Box(Cuboid),
        Sphere(Sphere),
        Capsule(Column),
        Cylinder(Column),
        Hull(Hull),
        Ramp(Ramp),
        Stairs(Stairs),
        Pipe(Pipe),
        Bowl(Bowl),
        Terrain(Terrain),
        /// The name of one of `meshes`.
        Mesh(Text),
    }
}
