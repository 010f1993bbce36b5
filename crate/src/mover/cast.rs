//! Moving the capsule in a straight line until it touches something.

use glam::Vec3;

use super::capsule::CapsuleMover;
use super::contact_set::Contacts;
use super::tolerances::{CONTACT_GAP, FREE_SLOP, MAX_ITERATIONS, SLOP};
use crate::collision::contacts::ContactPlane;
use crate::math::{max, min};

pub(crate) struct Cast<'m, 'a> {
    pub position: Vec3,
    /// What stopped the capsule, and all that it touches there.
    pub hit: Option<(ContactPlane, Contacts<'m, 'a>)>,
}

/// Goes along a unit direction until it has gone `distance` or meets something.
///
/// This is conservative advancement. No plane overstates the room, so moving up to the first plane is safe. If that
/// plane is still exact there, the capsule has arrived; if not, it queries again from where it has got to.
pub(crate) fn cast<'m, 'a>(
    mover: &'m mut CapsuleMover<'a>,
    from: Vec3,
    direction: Vec3,
    distance: f32,
) -> Cast<'m, 'a> {
    let (mut position, mut left) = (from, distance);
    for _ in 0..mover.substeps(distance) + 2 * MAX_ITERATIONS as u32 {
        if mover.planes().reach_beyond(position) < CONTACT_GAP {
            mover.collect_contacts(position, min(left, mover.radius() * 2.0) + 2.0 * CONTACT_GAP);
        }
        let planes = mover.planes();
        let (mut free, mut stopper) = (min(left, planes.reach_beyond(position) - CONTACT_GAP), None);
        let reaches_end = free == left;
        for plane in planes.all {
            let (gap, approach) = (plane.gap(position), -plane.normal.dot(direction));
            // A surface that runs along the way only counts if the whole move would sink into it.
            let slop = if approach >= mover.limits.min_ground_dot { -SLOP } else { FREE_SLOP };
            if approach > 0.0 && gap - free * approach < -slop && (stopper.is_none() || gap < free * approach) {
                (free, stopper) = (min(max(gap / approach, 0.0), free), Some(plane));
            }
        }
        (position, left) = (position + direction * free, left - free);
        match stopper {
            Some(&plane) if planes.is_exact(&plane, position) => {
                return Cast { position, hit: Some((plane, Contacts::new(mover, position))) };
            }
            None if reaches_end => break,
            _ => mover.invalidate(),
        }
    }
    Cast { position, hit: None }
}
