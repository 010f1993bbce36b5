//! Adding, moving and finding colliders.

use glam::{DVec3, Vec3};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::{Bvh, TraversalAction};

use super::collider::{Collider, ColliderOptions, PlacedCollider};
use super::registry::Registry;
use crate::error::{self, Error, Result, require};
use crate::math::Pose;
use crate::slots::ColliderId;

const GONE: Error = Error::Removed("collider");
/// Room, in metres, round a moving collider's box in the tree, which spares the tree a change at every step.
const LEEWAY: f32 = 0.25;

/// Each has a tree of its own.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Group {
    Fixed,
    Moving,
    Sensors,
}

impl Group {
    fn of(placed: &PlacedCollider) -> Self {
        match (placed.sensor, placed.kinematic) {
            (true, _) => Self::Sensors,
            (false, true) => Self::Moving,
            (false, false) => Self::Fixed,
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct CollisionWorld {
    pub(super) colliders: Registry,
    trees: [Bvh; 3],
    pub(super) kinematic: Vec<ColliderId>,
    pub(super) aligning: usize,
    /// The sum of the fixed colliders' fingerprints.
    pub(super) fingerprint: u64,
    /// Counts changes to fixed geometry, which outdate every character's list of what is near.
    pub revision: u64,
    /// Whether something may have appeared in a character, or gone from under one, since the last step.
    pub disturbed: bool,
}

impl CollisionWorld {
    pub fn add(&mut self, collider: &Collider) -> Result<ColliderId> {
        let placed = PlacedCollider::new(collider)?;
        let id = self.colliders.insert(placed)?;
        self.enter(id);
        Ok(id)
    }

    pub fn remove(&mut self, id: ColliderId) -> Result<()> {
        self.leave(id)?;
        self.colliders.remove(id);
        Ok(())
    }

    pub fn teleport(&mut self, id: ColliderId, pose: Pose) -> Result<()> {
        let pose = pose.checked()?;
        self.change(id, |placed| {
            placed.set_pose(pose);
            (placed.previous, placed.step_start, placed.target) = (pose, pose, None);
        })
    }

    pub fn configure(&mut self, id: ColliderId, options: ColliderOptions) -> Result<()> {
        error::velocity("conveyor", options.conveyor)?;
        self.change(id, |placed| placed.options = options)
    }

    pub fn set_target(&mut self, id: ColliderId, pose: Pose) -> Result<()> {
        let placed = self.colliders.get_mut(id).ok_or(GONE)?;
        require(placed.kinematic, "collider", "kinematic to be moved; teleport a fixed one")?;
        (placed.target, placed.spread) = (Some(pose.checked()?), false);
        Ok(())
    }

    pub fn spread_targets(&mut self) {
        for &id in &self.kinematic {
            self.colliders.get_mut(id).into_iter().for_each(|placed| placed.spread = true);
        }
    }

    /// Moves every collider an equal part of the way to its target: one of the slices that are left in this step,
    /// or, if the target is spread, in this step and `later` more.
    pub fn advance(&mut self, in_step: u32, later: u32, starts_step: bool) {
        for &id in &self.kinematic {
            let Some(placed) = self.colliders.get_mut(id) else { continue };
            placed.previous = placed.pose;
            if starts_step {
                placed.step_start = placed.pose;
            }
            let Some(target) = placed.target else { continue };
            let slices_left = if placed.spread { in_step + later } else { in_step };
            if slices_left <= 1 {
                placed.target = None;
            }
            placed.set_pose(if slices_left <= 1 { target } else { placed.pose.lerp(target, 1.0 / slices_left as f32) });
            refit(&mut self.trees, placed);
        }
    }

    /// Moves a prop within a step, after `advance` has moved the platforms.
    #[cfg(feature = "dynamics")]
    pub fn move_now(&mut self, id: ColliderId, pose: Pose) {
        if let Some(placed) = self.colliders.get_mut(id) {
            placed.set_pose(pose);
            refit(&mut self.trees, placed);
        }
    }

    fn change(&mut self, id: ColliderId, change: impl FnOnce(&mut PlacedCollider)) -> Result<()> {
        self.leave(id)?;
        self.colliders.get_mut(id).map(change);
        self.enter(id);
        Ok(())
    }

    pub(super) fn enter(&mut self, id: ColliderId) {
        let Some(placed) = self.colliders.get(id) else { return };
        let swept = placed.swept();
        self.trees[Group::of(placed) as usize].insert(swept, placed.slot());
        self.aligning += usize::from(placed.options.align);
        self.disturbed = true;
        if placed.kinematic {
            self.kinematic.insert(self.kinematic.partition_point(|other| other.0.index() < id.0.index()), id);
        } else {
            self.fingerprint = self.fingerprint.wrapping_add(placed.fingerprint());
            self.revision += 1;
        }
    }

    fn leave(&mut self, id: ColliderId) -> Result<()> {
        let placed = self.colliders.get(id).ok_or(GONE)?;
        self.trees[Group::of(placed) as usize].remove(placed.slot());
        self.aligning -= usize::from(placed.options.align);
        self.disturbed = true;
        if placed.kinematic {
            self.kinematic.retain(|&other| other != id);
        } else {
            self.fingerprint = self.fingerprint.wrapping_sub(placed.fingerprint());
            self.revision += 1;
        }
        Ok(())
    }

    pub fn get(&self, id: ColliderId) -> Result<&PlacedCollider> {
        self.colliders.get(id).ok_or(GONE)
    }

    #[inline]
    pub fn at(&self, slot: u32) -> Option<&PlacedCollider> {
        self.colliders.at(slot as usize)
    }

    pub fn pose(&self, id: ColliderId) -> Option<Pose> {
        self.colliders.get(id).map(|placed| placed.pose)
    }

    /// Where a collider was when the last step began.
    pub fn previous_pose(&self, id: ColliderId) -> Option<Pose> {
        self.colliders.get(id).map(|placed| placed.step_start)
    }

    /// The velocity of a conveyor's surface, in the world.
    pub fn conveyor(&self, id: ColliderId) -> Vec3 {
        self.colliders.get(id).map_or(Vec3::ZERO, |placed| placed.direction_to_world(placed.options.conveyor))
    }

    pub fn has_aligning(&self) -> bool {
        self.aligning > 0
    }

    #[inline]
    pub fn has(&self, group: Group) -> bool {
        !self.trees[group as usize].is_empty()
    }

    /// Visits the colliders whose boxes pass a test. The order depends on the collision world's history.
    pub fn search(&self, group: Group, test: impl Fn(&Aabb) -> bool, found: &mut dyn FnMut(&PlacedCollider)) {
        self.trees[group as usize].traverse(|node| {
            if !test(&node.aabb()) {
                return TraversalAction::Prune;
            }
            node.leaf_data().and_then(|slot| self.at(slot)).map(&mut *found);
            TraversalAction::Continue
        });
    }

    /// Lists the slots of the colliders near a box, in order, so that history does not show in a result.
    pub fn slots_in(&self, group: Group, centre: DVec3, half_extents: Vec3, slots: &mut Vec<u32>) {
        slots.clear();
        let bounds = super::collider::bounds(centre, half_extents);
        self.search(group, |other| other.intersects(&bounds), &mut |placed| {
            slots.insert(slots.partition_point(|&slot| slot < placed.slot()), placed.slot());
        });
    }
}

/// Keeps a moving collider's box in its tree round its last move.
fn refit(trees: &mut [Bvh; 3], placed: &PlacedCollider) {
    let swept = placed.swept();
    let tree = &mut trees[Group::of(placed) as usize];
    if !tree.leaf_node(placed.slot()).is_some_and(|leaf| leaf.contains_aabb(&swept)) {
        tree.remove(placed.slot());
        tree.insert(swept.loosened(LEEWAY), placed.slot());
    }
}
