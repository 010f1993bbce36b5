//! What a character tells its game after a step: the contacts that it has, and the sensors that it is in.

use glam::Vec3;

use super::body::{Character, MAX_CONTACTS};
use super::events::{Contact, Event, EventKind};
use super::settings::Mover;
use super::step::{Step, Workspace};
use crate::collision::contacts::CHARACTER;
use crate::collision::{CollisionWorld, Group};

impl Character {
    pub(super) fn sense(&mut self, collision: &CollisionWorld, workspace: &mut Workspace) {
        let (radius, state) = (self.settings.radius, &self.state);
        let (start, axis) =
            (state.stance.position + (state.axis * radius).as_dvec3(), state.axis * (state.height - 2.0 * radius));
        let slots = &mut workspace.buffers.slots;
        collision.slots_in(Group::Sensors, start + (axis / 2.0).as_dvec3(), axis.abs() / 2.0 + radius, slots);
        slots.retain(|&slot| {
            collision.at(slot).is_some_and(|sensor| {
                sensor.options.layers & self.settings.mask != 0 && sensor.overlaps(start, axis, radius)
            })
        });
        let inside = || slots.iter().filter_map(|&slot| collision.at(slot)).map(|sensor| sensor.id);
        let left = self
            .sensors
            .iter()
            .filter(|&&sensor| inside().all(|id| id != sensor))
            .map(|&sensor| EventKind::LeftSensor { sensor });
        let entered =
            inside().filter(|sensor| !self.sensors.contains(sensor)).map(|sensor| EventKind::EnteredSensor { sensor });
        workspace.events.extend(left.chain(entered).map(|kind| Event { character: self.id, kind }));
        self.sensors.clear();
        self.sensors.extend(inside());
    }
}

impl Step<'_> {
    #[inline]
    pub fn record_contacts(&mut self) {
        /// The cosine within which two normals are one contact.
        const SAME: f32 = 0.9999;
        let (sweep, place) = (&mut self.sweep, self.place);
        if (self.state.wary || self.state.ground.is_none()) && self.settings.mover != Mover::Separation {
            sweep.feel(place);
        }
        self.contacts.clear();
        for touch in sweep.touching(place) {
            let known = self.contacts.iter().any(|contact| contact.normal.dot(touch.normal) > SAME);
            if known || self.contacts.len() == MAX_CONTACTS || sweep.covered(touch) {
                continue;
            }
            let slid =
                if touch.on_edge() { Vec3::ZERO } else { crate::math::flatten(place - sweep.seen.0, touch.normal) };
            self.contacts.push(Contact {
                point: sweep.origin + (touch.point + slid).as_dvec3(),
                normal: touch.normal,
                collider: sweep.collider(touch).map(|placed| placed.id),
                character: (touch.owner & CHARACTER != 0).then(|| self.world.crowd.id(touch.owner & !CHARACTER)),
            });
        }
        if sweep.trace.on {
            sweep.trace.planes.clear();
            sweep.trace.planes.extend(
                sweep.scratch.touches.iter().map(|touch| (sweep.origin + touch.point.as_dvec3(), touch.normal)),
            );
        }
    }
}
