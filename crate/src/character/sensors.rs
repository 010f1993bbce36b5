//! The sensors that a character is in, and the events of entering and leaving them.

use super::controller::Character;
use super::events::{Event, EventKind};
use super::step::Workspace;
use crate::collision::{CollisionWorld, Group};
use crate::mover::capsule::Capsule;

pub(super) fn update(character: &mut Character, world: &CollisionWorld, workspace: &mut Workspace) {
    let Character { id, settings, state, sensors, .. } = character;
    let (Capsule { origin, axis, .. }, radius) = (state.body.capsule(settings.radius), settings.radius);
    let slots = &mut workspace.buffers.slots;
    world.slots_in(Group::Sensors, origin + (axis / 2.0).as_dvec3(), axis.abs() / 2.0 + radius, slots);
    slots.retain(|&slot| {
        world
            .at(slot)
            .is_some_and(|sensor| sensor.options.layers & settings.mask != 0 && sensor.overlaps(origin, axis, radius))
    });
    let inside = || slots.iter().filter_map(|&slot| world.at(slot)).map(|sensor| sensor.id);
    let left = sensors
        .iter()
        .filter(|&&sensor| inside().all(|id| id != sensor))
        .map(|&sensor| EventKind::LeftSensor { sensor });
    let entered = inside().filter(|sensor| !sensors.contains(sensor)).map(|sensor| EventKind::EnteredSensor { sensor });
    workspace.events.extend(left.chain(entered).map(|kind| Event { character: *id, kind }));
    sensors.clear();
    sensors.extend(inside());
}
