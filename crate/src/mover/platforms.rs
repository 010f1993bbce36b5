//! What moving colliders do to a capsule before it moves by itself: they carry it, and they push it.

use glam::Vec3;

use super::sweep::Sweep;
use crate::collision::Group;
use crate::collision::candidates::Filter;
use crate::collision::collider::PlacedCollider;
use crate::math::Measure;

/// A shorter move relative to a platform, in metres, is the rounding of a ride on it.
const RIDING: f32 = 1e-5;

#[derive(Default)]
pub(crate) struct Shoved {
    pub place: Vec3,
    /// Whether anything moved near by.
    pub stirred: bool,
    /// Whether a push met something that left it no room.
    pub pinned: bool,
    /// The greatest rise of a platform that pushed from below.
    pub lifted: Option<f32>,
}

impl Sweep<'_> {
    /// Carries the capsule by `carried`, and then sweeps each moving collider against it, in that collider's frame.
    pub fn meet_platforms(&mut self, carried: Vec3, pushable: bool) -> Shoved {
        let mut shoved = Shoved { stirred: carried != Vec3::ZERO, ..Shoved::default() };
        if shoved.stirred {
            self.consider(Filter::SettledBefore(0));
            shoved.place = self.glide(Vec3::ZERO, carried);
        }

        let collision = self.near.collision;
        let centre = self.origin + ((self.axis + shoved.place) / 2.0).as_dvec3();
        let half_extents = (self.axis.abs() + shoved.place.abs()) / 2.0 + 2.0 * self.radius;
        let mut movers = std::mem::take(&mut self.scratch.movers);
        collision.slots_in(Group::Moving, centre, half_extents, &mut movers);
        for placed in movers.iter().filter_map(|&slot| collision.at(slot)) {
            if placed.moved() && placed.blocks(self.near.mask) && placed.swept_meets(centre, half_extents) {
                shoved.stirred = true;
                if pushable {
                    self.take_push(placed, &mut shoved);
                }
            }
        }
        self.scratch.movers = movers;
        self.consider(Filter::All);
        shoved
    }

    fn take_push(&mut self, placed: &PlacedCollider, shoved: &mut Shoved) {
        // Had the collider held the capsule, the two would be as clear of each other as they were.
        let held = placed.displacement_at(self.origin);
        if held.apart(shoved.place) < RIDING {
            return;
        }
        self.consider(Filter::Only(placed.slot()));
        let origin = self.origin;
        self.origin += held.as_dvec3();
        let push = held + self.glide(Vec3::ZERO, shoved.place - held) - shoved.place;
        self.origin = origin;
        let length = push.norm();
        if length < 10.0 * RIDING {
            return;
        }
        self.consider(Filter::SettledBefore(placed.slot()));
        let place = self.glide(shoved.place, push);
        shoved.pinned |= (shoved.place + push - place).dot(push / length) > 0.9 * self.radius;
        shoved.place = place;
        if self.walkable(push / length) {
            shoved.lifted = Some(held.dot(self.up));
        }
    }
}
