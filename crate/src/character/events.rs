//! What a step reports.

use glam::{DVec3, Vec3};

use super::modes::MovementMode;
use crate::codec::fields;
use crate::slots::{CharacterId, ColliderId};

/// Something that happened to a character in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// To whom.
    pub character: CharacterId,
    /// What.
    pub kind: EventKind,
}

/// The things that can happen to a character.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// It came down on walkable ground.
    #[non_exhaustive]
    Landed {
        /// How fast it was falling towards that ground, in m/s.
        speed: f32,
    },
    /// It left the ground, by a jump or otherwise.
    LeftGround,
    /// It jumped.
    Jumped,
    /// It went up a step.
    #[non_exhaustive]
    Stepped {
        /// From the floor to the tread, in metres.
        height: f32,
    },
    /// A ceiling ended its rise.
    HitCeiling,
    /// A moving collider has left it no room. It stays where it is, overlapping that collider, until there is room.
    Crushed,
    /// It began to step off a ledge.
    SteppedOff,
    /// It began to overlap a sensor.
    #[non_exhaustive]
    EnteredSensor {
        /// The sensor.
        sensor: ColliderId,
    },
    /// It no longer overlaps a sensor, or the sensor was removed.
    #[non_exhaustive]
    LeftSensor {
        /// The sensor.
        sensor: ColliderId,
    },
    /// Its mode changed. Between walking, skating and the air, `Landed` and `LeftGround` tell of that instead.
    #[non_exhaustive]
    ModeChanged {
        /// The mode that ended.
        from: MovementMode,
        /// The mode that began.
        to: MovementMode,
    },
}

/// Something that a character touched at the end of its last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// Where.
    pub point: DVec3,
    /// From the other thing towards the character.
    pub normal: Vec3,
    /// The collider, if it was one.
    pub collider: Option<ColliderId>,
    /// The other character, if it was one.
    pub character: Option<CharacterId>,
}

fields!(Contact { point, normal, collider, character });
