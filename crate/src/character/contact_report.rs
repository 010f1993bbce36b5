//! The contacts that a character tells its game of after a step.

use glam::Vec3;

use super::crowd::Crowd;
use super::events::Contact;
use super::step::{Context, Motion};
use super::support::Support;
use crate::math::flatten;
use crate::mover::tolerances::SAME_NORMAL;

/// The most contacts that are reported. Those with the same normal count as one.
pub(super) const MAX_CONTACTS: usize = 6;

/// Reports what the capsule touches. On open ground the walk's own planes tell, and it takes no query.
#[inline]
pub(super) fn report(support: Option<&Support>, motion: &mut Motion, cx: &mut Context) {
    if support.is_none_or(|support| support.near_obstacle) {
        motion.mover.ensure_contacts(motion.position);
    }
    report_planes_at_hand(motion, cx);
}

#[inline]
pub(super) fn report_planes_at_hand(motion: &mut Motion, cx: &mut Context) {
    list(motion, cx.world.crowd, cx.contacts);
}

#[inline]
pub(super) fn list(Motion { mover, position }: &mut Motion, crowd: &Crowd, contacts: &mut Vec<Contact>) {
    let planes = mover.planes();
    contacts.clear();
    for plane in planes.touching(*position) {
        let known = contacts.iter().any(|contact| contact.normal.dot(plane.normal) > SAME_NORMAL);
        if known || contacts.len() == MAX_CONTACTS || planes.is_internal_edge(plane) {
            continue;
        }
        let slid = if plane.on_edge() { Vec3::ZERO } else { flatten(*position - planes.queried_at, plane.normal) };
        contacts.push(Contact {
            point: mover.to_world(plane.point + slid),
            normal: plane.normal,
            collider: mover.collider(plane).map(|placed| placed.id),
            character: crowd.owner(plane.owner).map(|member| member.id),
        });
    }
    if mover.trace.is_on() {
        mover.trace_planes();
    }
}
