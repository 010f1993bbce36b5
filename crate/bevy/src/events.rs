//! A step's events, as messages about entities.

use bevy_app::App;
use bevy_ecs::prelude::*;
use surefoot::{EventKind, MovementMode};

use crate::simulation::Simulation;

/// A message that something happened to a [`Character`](crate::Character) in a step.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterEvent {
    /// To whom.
    pub character: Entity,
    /// What.
    pub kind: CharacterEventKind,
}

/// The things that can happen to a character.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum CharacterEventKind {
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
    /// A platform has left it no room.
    Crushed,
    /// It began to step off a ledge.
    SteppedOff,
    /// It began to overlap a sensor.
    #[non_exhaustive]
    EnteredSensor {
        /// The sensor.
        sensor: Entity,
    },
    /// It no longer overlaps a sensor.
    #[non_exhaustive]
    LeftSensor {
        /// The sensor, which may have been despawned.
        sensor: Entity,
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

impl CharacterEventKind {
    fn read(kind: EventKind, simulation: &Simulation) -> Option<Self> {
        Some(match kind {
            EventKind::Landed { speed, .. } => Self::Landed { speed },
            EventKind::LeftGround => Self::LeftGround,
            EventKind::Jumped => Self::Jumped,
            EventKind::Stepped { height, .. } => Self::Stepped { height },
            EventKind::HitCeiling => Self::HitCeiling,
            EventKind::Crushed => Self::Crushed,
            EventKind::SteppedOff => Self::SteppedOff,
            EventKind::EnteredSensor { sensor, .. } => Self::EnteredSensor { sensor: simulation.entity(sensor)? },
            EventKind::LeftSensor { sensor, .. } => Self::LeftSensor { sensor: simulation.entity(sensor)? },
            EventKind::ModeChanged { from, to, .. } => Self::ModeChanged { from, to },
            _ => return None,
        })
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<CharacterEvent>();
}

pub(crate) fn write_events(
    mut simulation: ResMut<Simulation>,
    mut messages: MessageWriter<CharacterEvent>,
    mut events: Local<Vec<surefoot::Event>>,
) {
    events.extend(simulation.world.drain_events());
    messages.write_batch(events.drain(..).filter_map(|event| {
        let kind = CharacterEventKind::read(event.kind, &simulation)?;
        Some(CharacterEvent { character: simulation.entity(event.character)?, kind })
    }));
    simulation.forget_retired();
}
