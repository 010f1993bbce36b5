//! A rig as plain data: what a file holds, and the corrections that a user may add.

use super::Transform;
use glam::Vec3;

/// A skeleton and its clips, in the file's own units and facing. [`Rig::new`](super::Rig::new) analyses it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RigData {
    /// Every joint and every ancestor of one, parents first.
    pub joints: Vec<Joint>,
    /// The clips. A rig may have none.
    pub clips: Vec<Clip>,
    /// The legs. When empty they are found from the skeleton's shape and names.
    pub legs: Vec<LegJoints>,
    /// A humanoid's two arms. When empty they are found too.
    pub arms: Vec<ArmJoints>,
    /// Whether a humanoid plays the mannequin's clips for the roles that it has none for. By default it does only if
    /// it has no clip to stand, walk or run in.
    pub borrow: Option<bool>,
    /// The clip to play for a role, or `None` to play none. Roles that are not listed are found.
    pub roles: Vec<(Role, Option<usize>)>,
    /// The rig's up, if it is not to be found.
    pub up: Option<Vec3>,
    /// The way that the rig faces, if it is not to be found.
    pub forward: Option<Vec3>,
    /// Metres a unit. Without it a biped is fitted to the character's height, and other rigs' hips to a third of it.
    pub scale: Option<f32>,
}

/// One node of a skeleton.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Joint {
    /// May be empty.
    pub name: String,
    /// The index of an earlier joint.
    pub parent: Option<usize>,
    /// Where it is when no track moves it.
    pub rest: Transform,
    /// The vertices that follow this joint most, in its own space. Optional: they give the soles and the height,
    /// and tell real bones from control bones.
    pub points: Vec<Vec3>,
}

impl Joint {
    /// A joint without points.
    pub fn new(name: impl Into<String>, parent: Option<usize>, rest: Transform) -> Self {
        Self { name: name.into(), parent, rest, points: Vec::new() }
    }
}

/// An animation. One that walks may do so in place or with root motion.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Clip {
    /// May be empty. It is a hint of the clip's role.
    pub name: String,
    /// At most one for each property of a joint.
    pub tracks: Vec<Track>,
}

impl Clip {
    /// A clip from its name and tracks.
    pub fn new(name: impl Into<String>, tracks: Vec<Track>) -> Self {
        Self { name: name.into(), tracks }
    }
}

/// The keys of one property of one joint.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Track {
    /// The joint's index.
    pub joint: usize,
    /// What the keys set.
    pub property: Property,
    /// Seconds, in order.
    pub times: Vec<f32>,
    /// Four numbers a key for a rotation (`w` last), otherwise three.
    pub values: Vec<f32>,
    /// Holds each key until the next instead of interpolating.
    pub step: bool,
}

impl Track {
    /// A track that is interpolated linearly.
    pub fn new(joint: usize, property: Property, times: Vec<f32>, values: Vec<f32>) -> Self {
        Self { joint, property, times, values, step: false }
    }
}

/// The part of a [`Transform`] that a [`Track`] sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Property {
    /// [`Transform::translation`].
    Translation,
    /// [`Transform::rotation`].
    Rotation,
    /// [`Transform::scale`].
    Scale,
}

impl Property {
    pub(crate) fn width(self) -> usize {
        if self == Self::Rotation { 4 } else { 3 }
    }
}

/// The joints of a leg, each a descendant of the one before. Joints between them keep their animated shape.
///
/// The ankle or the toe may instead hang from elsewhere, as an IK target does. A leg of two bones gives its knee again
/// for the ankle, and a leg of one bone gives that bone for all three.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LegJoints {
    /// The top of the thigh.
    pub hip: usize,
    /// The top of the shin.
    pub knee: usize,
    /// The bottom of the shin: the hock, in a leg of three segments.
    pub ankle: usize,
    /// The ball of the foot, or the paw under a hock.
    pub toe: Option<usize>,
}

impl LegJoints {
    /// A leg from its joints' indices.
    pub fn new(hip: usize, knee: usize, ankle: usize, toe: Option<usize>) -> Self {
        Self { hip, knee, ankle, toe }
    }
}

/// The joints of an arm, each a descendant of the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ArmJoints {
    /// The top of the upper arm.
    pub shoulder: usize,
    /// The top of the forearm.
    pub elbow: usize,
    /// The top of the hand.
    pub wrist: usize,
}

impl ArmJoints {
    /// An arm from its joints' indices.
    pub fn new(shoulder: usize, elbow: usize, wrist: usize) -> Self {
        Self { shoulder, elbow, wrist }
    }
}

/// What a clip is played for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Standing.
    Idle,
    /// Walking on level ground.
    Walk,
    /// Running.
    Run,
    /// Rising through the air.
    Jump,
    /// Falling.
    Fall,
    /// Taking the shock of a landing.
    Land,
    /// Standing crouched.
    Crouch,
    /// Walking crouched.
    CrouchWalk,
    /// Gliding on a board.
    Skate,
    /// Stepping off a ledge.
    StepOff,
    /// Walking uphill.
    WalkUp,
    /// Walking downhill.
    WalkDown,
    /// Walking across ground that rises to the left.
    WalkLeft,
    /// Walking across ground that rises to the right.
    WalkRight,
    /// Walking backwards.
    WalkBack,
    /// Walking to the left, facing forwards.
    StrafeLeft,
    /// Walking to the right, facing forwards.
    StrafeRight,
    /// Running backwards.
    RunBack,
    /// Running to the left, facing forwards.
    RunLeft,
    /// Running to the right, facing forwards.
    RunRight,
    /// Swimming along.
    Swim,
    /// Treading water.
    Tread,
    /// Flying along.
    Fly,
    /// Flying on the spot.
    Hover,
    /// Climbing a ladder or a wall.
    Climb,
    /// Hanging from a ledge.
    Hang,
    /// Pulling up from a hang to the top of a ledge.
    Mantle,
    /// Sliding down a wall, facing it.
    WallSlide,
    /// Dashing.
    Dash,
}

impl Role {
    /// Every role, in the order of the variants.
    pub(crate) const ALL: [Self; 29] = [
        Self::Idle,
        Self::Walk,
        Self::Run,
        Self::Jump,
        Self::Fall,
        Self::Land,
        Self::Crouch,
        Self::CrouchWalk,
        Self::Skate,
        Self::StepOff,
        Self::WalkUp,
        Self::WalkDown,
        Self::WalkLeft,
        Self::WalkRight,
        Self::WalkBack,
        Self::StrafeLeft,
        Self::StrafeRight,
        Self::RunBack,
        Self::RunLeft,
        Self::RunRight,
        Self::Swim,
        Self::Tread,
        Self::Fly,
        Self::Hover,
        Self::Climb,
        Self::Hang,
        Self::Mantle,
        Self::WallSlide,
        Self::Dash,
    ];

    /// The roles whose clips take steps. They share one phase.
    pub(crate) const GAITS: [Self; 13] = [
        Self::Walk,
        Self::Run,
        Self::CrouchWalk,
        Self::WalkUp,
        Self::WalkDown,
        Self::WalkLeft,
        Self::WalkRight,
        Self::WalkBack,
        Self::StrafeLeft,
        Self::StrafeRight,
        Self::RunBack,
        Self::RunLeft,
        Self::RunRight,
    ];
}

/// A clip that is being played.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Playing {
    /// The clip's index in [`RigData::clips`].
    pub clip: usize,
    /// Seconds on the clip's own time line.
    pub time: f32,
    /// Its share of the pose.
    pub weight: f32,
}

impl Playing {
    /// A playing clip from its parts.
    pub fn new(clip: usize, time: f32, weight: f32) -> Self {
        Self { clip, time, weight }
    }
}

/// A stretch of a clip for which a foot stands on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plant {
    /// When the foot lands, in seconds on the clip's own time line.
    pub start: f32,
    /// When it lifts. Past the clip's end if the plant goes on into the next loop.
    pub end: f32,
}
