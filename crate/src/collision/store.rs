//! Adding, moving and finding colliders.

use glam::{DVec3, Vec3};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::Bvh;

use super::changes::{Change, Changes};
use super::collider::{Collider, ColliderOptions, PlacedCollider};
use super::movers::Arrivals;
use super::path::{Path, Progress};
use super::registry::Registry;
use super::scene::Region;
use super::shape_library::ShapeLibrary;
use crate::error::{Error, Result, require};
use crate::geometry::bounds::{bounds, each_leaf_in};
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
    /// Water too.
    Sensors,
}

impl Group {
    fn of(placed: &PlacedCollider) -> Self {
        match (placed.is_solid(), placed.kinematic) {
            (false, _) => Self::Sensors,
            (true, true) => Self::Moving,
            (true, false) => Self::Fixed,
        }
    }
}

/// How many colliders have each option that costs a step some work. A world with none is spared it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub aligning: i32,
    pub unwalkable: i32,
    pub climbable: i32,
    pub water: i32,
}

impl Tally {
    fn count(&mut self, options: &ColliderOptions, sign: i32) {
        self.aligning += sign * i32::from(options.align);
        self.unwalkable += sign * i32::from(!options.walkable);
        self.climbable += sign * i32::from(options.climbable);
        self.water += sign * i32::from(options.water);
    }
}

#[derive(Clone, Default)]
pub(crate) struct CollisionWorld {
    pub(super) colliders: Registry,
    trees: [Bvh; 3],
    pub(super) arrivals: Arrivals,
    /// The kinematic colliders that are moving or about to, in no order. The rest cost nothing in a step.
    active: Vec<ColliderId>,
    tally: Tally,
    /// The sum of the fixed colliders' fingerprints.
    pub(super) fingerprint: u64,
    changes: Vec<Change>,
    pub(super) library: ShapeLibrary,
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
        if let Some(placed) = self.colliders.remove(id).filter(|placed| placed.kinematic) {
            self.library.retire(placed.shape);
        }
        Ok(())
    }

    pub fn teleport(&mut self, id: ColliderId, pose: Pose) -> Result<()> {
        let pose = pose.checked()?;
        self.change(id, |placed| {
            placed.set_pose(pose);
            placed.settle();
            (placed.step_start, placed.path) = (pose, Path::default());
        })
    }

    pub fn configure(&mut self, id: ColliderId, options: ColliderOptions) -> Result<()> {
        options.check(self.get(id)?.dynamic)?;
        if self.get(id)?.options == options {
            return Ok(());
        }
        self.change(id, |placed| placed.options = options)
    }

    pub fn set_target(&mut self, id: ColliderId, pose: Pose) -> Result<()> {
        let placed = self.colliders.get_mut(id).ok_or(GONE)?;
        require(placed.kinematic, "collider", "kinematic to be moved; teleport a fixed one")?;
        placed.path.target = Some(pose.checked()?);
        activate(&mut self.active, placed);
        Ok(())
    }

    /// Takes the targets that the game has given as the poses at the end of a new frame.
    pub fn begin_frame(&mut self) {
        for &id in &self.active {
            self.colliders.get_mut(id).into_iter().for_each(|placed| placed.path.begin_frame(placed.pose));
        }
    }

    /// Moves every collider along its path for one slice of a step.
    pub fn advance(&mut self, progress: Progress, starts_step: bool) {
        self.active.retain(|&id| {
            let Some(placed) = self.colliders.get_mut(id) else { return false };
            placed.settle();
            if starts_step {
                placed.step_start = placed.pose;
            }
            if let Some(pose) = placed.path.advance(placed.pose, progress) {
                placed.set_pose(pose);
                refit(&mut self.trees, &mut self.arrivals, placed);
            }
            placed.active = may_move(placed);
            placed.active
        });
    }

    /// Moves a prop within a step, after `advance` has moved the platforms.
    #[cfg(feature = "dynamics")]
    pub fn move_now(&mut self, id: ColliderId, pose: Pose) {
        if let Some(placed) = self.colliders.get_mut(id) {
            placed.set_pose(pose);
            refit(&mut self.trees, &mut self.arrivals, placed);
            activate(&mut self.active, placed);
        }
    }

    /// The colliders that have moved in this slice of a step.
    pub fn moved(&self) -> impl Iterator<Item = &PlacedCollider> {
        self.active.iter().filter_map(|&id| self.find(id)).filter(|placed| placed.moved())
    }

    /// Makes a move of the past again, which is no change for anyone to notice, and leaves the collider's path alone.
    /// Gives the boxes round a solid one at both ends.
    pub fn replay_move(&mut self, id: ColliderId, from: Pose, to: Pose) -> Option<[Aabb; 2]> {
        let placed = self.colliders.get_mut(id)?;
        placed.set_previous(from);
        placed.set_pose(to);
        refit(&mut self.trees, &mut self.arrivals, placed);
        placed.is_solid().then(|| [placed.bounds_at(&from), placed.bounds_at(&to)])
    }

    /// Ends such a move.
    pub fn settle(&mut self, id: ColliderId) {
        self.colliders.get_mut(id).into_iter().for_each(PlacedCollider::settle);
    }

    /// Whether any collider may have moved in this step.
    #[inline]
    pub fn has_active(&self) -> bool {
        !self.active.is_empty()
    }

    pub fn pending_changes(&self) -> usize {
        self.changes.len()
    }

    /// The changes since `forget_changes`, ready for a number of searches.
    pub fn changes(&self, searches: usize) -> Changes<'_> {
        Changes::new(&self.changes, searches)
    }

    pub fn forget_changes(&mut self) {
        self.changes.clear();
    }

    pub(super) fn change(&mut self, id: ColliderId, change: impl FnOnce(&mut PlacedCollider)) -> Result<()> {
        self.leave(id)?;
        self.colliders.get_mut(id).map(change);
        self.enter(id);
        Ok(())
    }

    pub(super) fn enter(&mut self, id: ColliderId) {
        let Some(placed) = self.colliders.get_mut(id) else { return };
        let bounds = placed.swept();
        insert(&mut self.trees, &mut self.arrivals, placed, bounds);
        self.tally.count(&placed.options, 1);
        if placed.is_solid() {
            self.changes.push(Change { collider: id, bounds });
        }
        if !placed.kinematic {
            self.fingerprint = self.fingerprint.wrapping_add(placed.fingerprint());
        } else if may_move(placed) {
            activate(&mut self.active, placed);
        }
    }

    fn leave(&mut self, id: ColliderId) -> Result<()> {
        let placed = self.colliders.get(id).ok_or(GONE)?;
        self.trees[Group::of(placed) as usize].remove(placed.slot());
        self.tally.count(&placed.options, -1);
        if placed.is_solid() {
            self.changes.push(Change { collider: id, bounds: placed.swept() });
        }
        if !placed.kinematic {
            self.fingerprint = self.fingerprint.wrapping_sub(placed.fingerprint());
        }
        Ok(())
    }

    /// Removes every kinematic collider.
    pub(super) fn clear_kinematic(&mut self) {
        let ids: Vec<_> = self.colliders.kinematic.values().map(|placed| placed.id).collect();
        ids.into_iter().rev().for_each(|id| _ = self.remove(id));
        self.active.clear();
    }

    pub fn get(&self, id: ColliderId) -> Result<&PlacedCollider> {
        self.colliders.get(id).ok_or(GONE)
    }

    /// The same for a step, where one that has gone is no error.
    #[inline(always)]
    pub fn find(&self, id: ColliderId) -> Option<&PlacedCollider> {
        self.colliders.get(id)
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
        self.colliders.get(id).map_or(Vec3::ZERO, PlacedCollider::conveyor)
    }

    pub fn has_aligning(&self) -> bool {
        self.tally.aligning > 0
    }

    #[inline]
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    #[inline]
    pub fn has(&self, group: Group) -> bool {
        !self.trees[group as usize].is_empty()
    }

    /// Visits the colliders whose boxes meet a region. The order depends on the collision world's history.
    pub fn search(&self, group: Group, region: &Region, found: &mut dyn FnMut(&PlacedCollider)) {
        region.search(&self.trees[group as usize], &mut |slot| _ = self.at(slot).map(&mut *found));
    }

    /// Visits the colliders that may be in a box. Which others it visits, and in what order, depends on history.
    pub fn each_in(&self, group: Group, centre: DVec3, half_extents: Vec3, found: &mut dyn FnMut(&PlacedCollider)) {
        self.each_in_bounds(group, &bounds(centre, half_extents), found);
    }

    pub(super) fn each_in_bounds(&self, group: Group, bounds: &Aabb, found: &mut dyn FnMut(&PlacedCollider)) {
        each_leaf_in(&self.trees[group as usize], bounds, &mut |slot| _ = self.at(slot).map(&mut *found));
    }

    /// Lists the slots of the colliders near a box, by rank, so that history does not show in a result.
    pub fn slots_in(&self, group: Group, centre: DVec3, half_extents: Vec3, slots: &mut Vec<u32>) {
        slots.clear();
        self.each_in(group, centre, half_extents, &mut |placed| {
            slots.insert(slots.partition_point(|&slot| self.rank_at(slot) < placed.rank()), placed.slot());
        });
    }
}

fn may_move(placed: &PlacedCollider) -> bool {
    !placed.path.is_empty() || placed.moved() || placed.step_start != placed.pose
}

fn activate(active: &mut Vec<ColliderId>, placed: &mut PlacedCollider) {
    if !std::mem::replace(&mut placed.active, true) {
        active.push(placed.id);
    }
}

/// Keeps a moving collider's box in its tree round its last move.
fn refit(trees: &mut [Bvh; 3], arrivals: &mut Arrivals, placed: &PlacedCollider) {
    let swept = placed.swept();
    let tree = &mut trees[Group::of(placed) as usize];
    if !tree.leaf_node(placed.slot()).is_some_and(|leaf| leaf.contains_aabb(&swept)) {
        tree.remove(placed.slot());
        insert(trees, arrivals, placed, swept.loosened(LEEWAY));
    }
}

fn insert(trees: &mut [Bvh; 3], arrivals: &mut Arrivals, placed: &PlacedCollider, bounds: Aabb) {
    trees[Group::of(placed) as usize].insert(bounds, placed.slot());
    if Group::of(placed) == Group::Moving {
        arrivals.note(bounds);
    }
}
