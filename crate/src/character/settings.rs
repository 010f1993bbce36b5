//! Everything that can be tuned about a character. The panel, the schema and the TypeScript types come from here.

use super::table::{Setting, SettingValue, choice, settings};
use crate::codec::{Codec, Reader, Writer, fields};
use crate::error::{Error, Result, require};
use crate::math::{max, min};
use crate::mover::walk_rules::WalkLimits;

/// The radius, in metres, for which reaches and speeds in the code are given.
const ORDINARY_RADIUS: f32 = 0.3;
/// A slope this much over the limit is still walkable, so that rounding cannot make one at the limit flicker.
const SLOPE_TOLERANCE_DEGREES: f32 = 0.1;

choice!(
    /// How the capsule meets the world.
    Mover {
        /// Solves every near surface at once. The most correct and the fastest.
        Sweep = "sweep",
        /// Two rays and one overlap query a step.
        Separation = "separation",
        /// A dynamic capsule that pushes and is pushed. It needs rigid bodies in the build.
        RigidBody = "rigid-body",
    }
);

choice!(
    /// How input becomes motion.
    Locomotion {
        /// Goes at the wanted velocity, and holds its place without input.
        Walk = "walk",
        /// Keeps its momentum, pushes and steers. Gravity acts along the ground.
        Skate = "skate",
        /// Has no gravity and no ground, and moves in three dimensions at `speed`.
        Fly = "fly",
        /// Moves only as the game moves it, and as platforms carry it.
        Manual = "manual",
    }
);

choice!(
    /// What happens at an edge with no floor within step or snap reach below.
    Ledge {
        /// Walks off and falls.
        Fall = "fall",
        /// The edge is a wall. A jump still clears it.
        Block = "block",
        /// The edge sheds a character whose middle is past it.
        Slide = "slide",
        /// Commits to a short step off the edge, and reports it.
        StepOff = "step-off",
    }
);

settings!(
    /// A character's size and abilities, in metres and seconds.
    Settings {
        /// The capsule's radius, in metres.
        radius "radius": f32 = 0.3, [0.02, 100];
        /// The capsule's height from tip to tip, in metres: at least twice the radius.
        height "height": f32 = 1.8, [0.04, 1000];
        /// The height while crouching, in metres. It is kept between twice the radius and the height.
        crouch_height "crouchHeight": f32 = 1.1, [0, 1000];
        /// The steepest walkable slope.
        max_slope_degrees "maxSlopeDegrees": f32 = 45.0, [0, 89];
        /// The tallest step, from the floor underfoot to the tread, in metres.
        step_height "stepHeight": f32 = 0.35, [0, 100];
        /// How far the ground may drop away and still be followed, in metres.
        snap_distance "snapDistance": f32 = 0.3, [0, 100];
        /// The speed along the ground at full stick, in m/s.
        speed "speed": f32 = 4.0, [0, 250];
        /// The speed that a full stick asks for while crouching, in m/s.
        crouch_speed "crouchSpeed": f32 = 2.0, [0, 250];
        /// On the ground, in m/s². Infinity acts at once.
        #[cfg_attr(feature = "scenario", serde(with = "super::table::rate"))]
        #[cfg_attr(feature = "schema", schemars(schema_with = "super::table::rate::schema"))]
        acceleration "acceleration": f32 = 40.0, "a number from 0 to Infinity";
        /// On the ground when slowing down, in m/s². Unset, it is the acceleration.
        #[cfg_attr(feature = "scenario", serde(with = "super::table::rate"))]
        #[cfg_attr(feature = "schema", schemars(schema_with = "super::table::rate::optional_schema"))]
        braking "braking": Option<f32> = None, "a number from 0 to Infinity, or null";
        /// Control in the air, in m/s². Infinity acts at once.
        #[cfg_attr(feature = "scenario", serde(with = "super::table::rate"))]
        #[cfg_attr(feature = "schema", schemars(schema_with = "super::table::rate::schema"))]
        air_acceleration "airAcceleration": f32 = 12.0, "a number from 0 to Infinity";
        /// The speed at take-off, in m/s.
        jump_speed "jumpSpeed": f32 = 5.0, [0, 250];
        /// The share of a jump's rising speed that is kept when the button is let go.
        jump_cut "jumpCut": f32 = 0.5, [0, 1];
        /// How many more jumps can be made before landing.
        air_jumps "airJumps": u32 = 0, [0, 1000];
        /// How long after walking off an edge a jump still works, in seconds.
        coyote_time "coyoteTime": f32 = 0.1, [0, 10];
        /// How long a jump that is asked for too early is remembered, in seconds.
        jump_buffer "jumpBuffer": f32 = 0.1, [0, 10];
        /// The greatest falling speed, in m/s.
        terminal_speed "terminalSpeed": f32 = 55.0, [0, 1000];
        /// The time constant with which the body and the view turn to a new gravity, in seconds.
        gravity_turn_time "gravityTurnTime": f32 = 0.15, [0, 10];
        /// The time constant with which the body turns to an aligning surface and back, in seconds.
        align_time "alignTime": f32 = 0.08, [0, 10];
        /// The time constant with which the model turns to where it goes, in seconds.
        model_turn_time "modelTurnTime": f32 = 0.08, [0, 10];
        /// A skater's push, in m/s².
        skate_acceleration "skateAcceleration": f32 = 8.0, [0, 1000];
        /// The speed that a skater pushes up to at full stick, in m/s.
        skate_speed "skateSpeed": f32 = 11.0, [0, 250];
        /// How quickly a skater loses speed on the ground, in m/s².
        skate_friction "skateFriction": f32 = 0.0, [0, 1000];
        /// How far a skater can steer in a second.
        skate_turn_degrees "skateTurnDegrees": f32 = 180.0, [0, 3600];
        /// What the character weighs on props, in kg.
        mass "mass": f32 = 80.0, [0.01, 1000000];
        /// The greatest force with which it pushes props, in newtons.
        push_force "pushForce": f32 = 600.0, [0, 100000000];
        /// The layers that it is on, a bit each. Other characters' masks are tested against them.
        layers "layers": u32 = 1, "a whole number from 0 to 4294967295";
        /// The layers that block it and whose sensors notice it.
        mask "mask": u32 = u32::MAX, "a whole number from 0 to 4294967295";
        /// Whether it blocks, and is blocked by, other characters that have this on.
        collide_with_characters "collideWithCharacters": bool = true, "true or false";
        /// How the capsule meets the world.
        mover "mover": Mover = Mover::Sweep, "\"sweep\", \"separation\" or \"rigid-body\"";
        /// How input becomes motion.
        locomotion "locomotion": Locomotion = Locomotion::Walk, "\"walk\", \"skate\", \"fly\" or \"manual\"";
        /// What happens at an edge with no floor below.
        ledge "ledge": Ledge = Ledge::Fall, "\"fall\", \"block\", \"slide\" or \"step-off\"";
        /// Multiplies whatever gravity acts on it.
        gravity_scale "gravityScale": f32 = 1.0, [0, 100];
        /// Multiplies gravity again while it falls.
        fall_gravity_scale "fallGravityScale": f32 = 1.0, [0, 100];
        /// The speed through water at full stick, in m/s.
        swim_speed "swimSpeed": f32 = 2.5, [0, 250];
        /// The speed on a climbable collider at full stick, in m/s.
        climb_speed "climbSpeed": f32 = 2.0, [0, 250];
        /// The highest ledge over its feet that it pulls itself on to from the air or from water, in metres.
        mantle_height "mantleHeight": f32 = 0.0, [0, 1000];
        /// Whether it catches a ledge with its hands, and hangs from it.
        ledge_hang "ledgeHang": bool = false, "true or false";
        /// The greatest falling speed while it pushes into a wall, in m/s. Infinity is no wall slide.
        #[cfg_attr(feature = "scenario", serde(with = "super::table::rate"))]
        #[cfg_attr(feature = "schema", schemars(schema_with = "super::table::rate::schema"))]
        wall_slide_speed "wallSlideSpeed": f32 = f32::INFINITY, "a number from 0 to Infinity";
        /// The speed away from the wall in a wall jump, in m/s. 0 is no wall jump.
        wall_jump_speed "wallJumpSpeed": f32 = 0.0, [0, 250];
        /// Whether other characters can press into it a little, and push it aside. A crowd then flows through a door.
        soft_pushing "softPushing": bool = false, "true or false";
    }
);

impl Settings {
    /// Checks every setting, and names the first that is wrong.
    pub fn validate(&self) -> Result<()> {
        let rates = [
            ("acceleration", self.acceleration),
            ("braking", self.braking()),
            ("airAcceleration", self.air_acceleration),
            ("wallSlideSpeed", self.wall_slide_speed),
        ];
        let bad_rate = rates.into_iter().find(|rate| rate.1.is_nan() || rate.1 < 0.0);
        if let Some(name) = self.out_of_range().or(bad_rate.map(|rate| rate.0)) {
            return Err(Self::refusal(name));
        }
        require(self.height >= 2.0 * self.radius, "height", "at least twice the radius")?;
        let lacking = self.mover == Mover::RigidBody && !cfg!(feature = "dynamics");
        if lacking { Err(crate::error::NEEDS_DYNAMICS) } else { Ok(()) }
    }

    /// Its size over the ordinary one, by which every reach grows.
    #[inline]
    pub(crate) fn scale(&self) -> f32 {
        self.radius / ORDINARY_RADIUS
    }

    pub(crate) fn uses_walls(&self) -> bool {
        self.wall_slide_speed.is_finite() || self.wall_jump_speed > 0.0
    }

    pub(crate) fn walk_limits(&self) -> WalkLimits {
        let min_ground_dot = libm::cosf((self.max_slope_degrees + SLOPE_TOLERANCE_DEGREES).to_radians());
        WalkLimits {
            min_ground_dot,
            step_height: self.step_height,
            snap_distance: self.snap_distance,
            scale: self.scale(),
        }
    }

    #[inline]
    pub(crate) fn wanted_height(&self, crouch: bool) -> f32 {
        if crouch { max(min(self.crouch_height, self.height), 2.0 * self.radius) } else { self.height }
    }

    #[inline]
    pub(crate) fn braking(&self) -> f32 {
        self.braking.unwrap_or(self.acceleration)
    }
}
