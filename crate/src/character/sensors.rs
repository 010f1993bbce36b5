//! The sensors that a character is in, and the events of entering and leaving them.

use glam::Vec3;

use super::controller::Character;
use super::events::{Event, EventKind};
use super::step::Workspace;
use crate::collision::collider::PlacedCollider;
use crate::collision::query::Ray;
use crate::collision::{CollisionWorld, Group};
use crate::math::Measure;
use crate::mover::capsule::Capsule;

/// After a step that moved the character by `moved`. A sensor that it went right through is entered and left.
#[inline(never)]
pub(super) fn update(character: &mut Character, moved: Vec3, world: &CollisionWorld, workspace: &mut Workspace) {
    let Character { id, settings, state, sensors, .. } = character;
    let (Capsule { origin, axis, .. }, radius, centre) =
        (state.body.capsule(settings.radius), settings.radius, state.body.centre());
    let is_inside = |sensor: &PlacedCollider| sensor.overlaps(origin, axis, radius) || sensor.contains(centre);
    let was_crossed = |sensor: &PlacedCollider| {
        let back = sensor.displacement_to(centre) - moved;
        back.unit().is_some_and(|way| sensor.is_crossed(&Ray::new(centre, way, back.norm()), axis / 2.0, radius))
    };

    let (slots, events) = (&mut workspace.buffers.slots, &mut workspace.events);
    let mut emit = |kind: EventKind| events.push(Event { character: *id, kind });
    world.slots_in(Group::Sensors, centre - (moved / 2.0).as_dvec3(), (axis.abs() + moved.abs()) / 2.0 + radius, slots);
    let notices = |placed: &&PlacedCollider| placed.sensor && placed.options.layers & settings.mask != 0;
    let near = || slots.iter().filter_map(|&slot| world.at(slot)).filter(notices);
    let known = sensors.len();
    for sensor in near().filter(|sensor| is_inside(sensor)) {
        sensors.push(sensor.id);
    }
    let (before, now) = sensors.split_at(known);
    for &sensor in before.iter().filter(|sensor| !now.contains(sensor)) {
        emit(EventKind::LeftSensor { sensor });
    }
    for sensor in near().filter(|sensor| !sensors.contains(&sensor.id) && was_crossed(sensor)).map(|sensor| sensor.id) {
        emit(EventKind::EnteredSensor { sensor });
        emit(EventKind::LeftSensor { sensor });
    }
    for &sensor in now.iter().filter(|sensor| !before.contains(sensor)) {
        emit(EventKind::EnteredSensor { sensor });
    }
    sensors.drain(..known);
}
