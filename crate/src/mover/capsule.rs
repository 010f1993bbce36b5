//! One capsule, and the queries through which it sees the world.

use glam::{DVec3, Vec3};

use super::contact_set::{Contacts, Planes};
use super::plane_solver::HalfSpace;
use super::platforms::Nearby;
use super::tolerances::{QUERY_MARGIN, SIDE_ON};
use super::trace::Trace;
use super::walk_rules::WalkLimits;
use crate::collision::CollisionWorld;
use crate::collision::candidates::{Candidates, Filter, scratch_list};
use crate::collision::collider::{ONE_WAY_CONTACT, ONE_WAY_DEPTH, PlacedCollider};
use crate::collision::contacts::{CapsuleQuery, ContactPlane};
use crate::math::min;

/// Bounds the work of one move. The limits on speed and size keep a character's own moves under it.
const MAX_SUBSTEPS: f32 = 8192.0;
/// The least cosine between a one-way collider's +y and a face that bears. It keeps a side face's top edge from bearing a capsule that passes through.
const ONE_WAY_FACE: f32 = 0.1;

/// A capsule's size and direction. Its positions are those of its foot sphere's centre, measured from `origin`.
#[derive(Clone, Copy)]
pub(crate) struct Capsule {
    pub origin: DVec3,
    /// From the foot sphere's centre to the head's.
    pub axis: Vec3,
    /// With the skin.
    pub radius: f32,
}

impl Capsule {
    /// The same capsule, measured from `position`.
    pub fn moved_by(self, position: Vec3) -> Self {
        Self { origin: self.origin + position.as_dvec3(), ..self }
    }
}

/// What a ray met.
#[derive(Clone, Copy)]
pub(super) struct RayHit {
    pub point: Vec3,
    pub normal: Vec3,
    pub owner: u32,
    pub is_floor: bool,
}

/// False for a collider that the game has made too steep, whatever its slope.
#[inline(always)]
pub(super) fn is_walkable_collider(world: &CollisionWorld, owner: u32) -> bool {
    #[cold]
    fn look_up(world: &CollisionWorld, owner: u32) -> bool {
        world.at(owner).is_none_or(|placed| placed.options.walkable)
    }
    world.tally().unwalkable == 0 || look_up(world, owner)
}

/// Lists that every capsule on a thread shares, so that a warm step allocates nothing.
#[derive(Clone)]
pub(crate) struct Scratch {
    planes: Vec<ContactPlane>,
    pub(super) half_spaces: Vec<HalfSpace>,
    pub(super) nearby: Vec<Nearby>,
    /// The planes between the capsule and other characters, which hold for the whole step. They are for the capsule
    /// as it was turned and sized when the step began.
    pub character_planes: Vec<ContactPlane>,
}

impl Default for Scratch {
    fn default() -> Self {
        let (planes, character_planes) = (scratch_list(), scratch_list());
        Self { planes, half_spaces: scratch_list(), nearby: scratch_list(), character_planes }
    }
}

/// A capsule in a world, with the contact planes of its last query.
///
/// The capsule and the filter change only through methods that drop those planes, so planes at hand are never stale.
pub(crate) struct CapsuleMover<'a> {
    pub(super) candidates: Candidates<'a>,
    pub(super) scratch: &'a mut Scratch,
    capsule: Capsule,
    first_axis: Vec3,
    /// Where the planes were collected, and how far they reach. A negative reach has seen nothing.
    queried: (Vec3, f32),
    /// What slopes are judged against. It need not be along the capsule's axis.
    pub up: Vec3,
    pub limits: WalkLimits,
    pub trace: &'a mut Trace,
}

impl<'a> CapsuleMover<'a> {
    #[inline(always)]
    pub fn new(
        capsule: Capsule,
        up: Vec3,
        limits: WalkLimits,
        candidates: Candidates<'a>,
        scratch: &'a mut Scratch,
        trace: &'a mut Trace,
    ) -> Self {
        scratch.planes.clear();
        Self { candidates, scratch, capsule, first_axis: capsule.axis, queried: (Vec3::ZERO, -1.0), up, limits, trace }
    }

    #[inline(always)]
    pub fn capsule(&self) -> &Capsule {
        &self.capsule
    }

    #[inline(always)]
    pub fn radius(&self) -> f32 {
        self.capsule.radius
    }

    #[inline(always)]
    pub fn axis(&self) -> Vec3 {
        self.capsule.axis
    }

    #[inline(always)]
    pub fn to_world(&self, position: Vec3) -> DVec3 {
        self.capsule.origin + position.as_dvec3()
    }

    #[inline(always)]
    pub fn world(&self) -> &'a CollisionWorld {
        self.candidates.collision
    }

    pub fn set_capsule(&mut self, capsule: Capsule) {
        self.capsule = capsule;
        self.invalidate();
    }

    pub fn set_axis(&mut self, axis: Vec3) {
        self.set_capsule(Capsule { axis, ..self.capsule });
    }

    /// Chooses which colliders count.
    pub(super) fn set_filter(&mut self, filter: Filter, slots: impl IntoIterator<Item = u32>) {
        self.candidates.filter = filter;
        self.candidates.buffers.listed.clear();
        self.candidates.buffers.listed.extend(slots);
        self.invalidate();
    }

    /// Does some work in which other characters do not count.
    pub fn without_characters<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let planes = std::mem::take(&mut self.scratch.character_planes);
        self.invalidate();
        let result = work(self);
        self.scratch.character_planes = planes;
        self.invalidate();
        result
    }

    pub(super) fn invalidate(&mut self) {
        self.queried.1 = -1.0;
        self.scratch.planes.clear();
    }

    /// The planes of the last query, wherever that was made.
    #[inline(always)]
    pub fn planes(&self) -> Planes<'_> {
        Planes::new(&self.scratch.planes, self.queried, self.capsule.radius)
    }

    /// The same, beside an empty list for the solver.
    #[inline(always)]
    pub(super) fn planes_and_solver(&mut self) -> (Planes<'_>, &mut Vec<HalfSpace>) {
        let Scratch { planes, half_spaces, .. } = &mut *self.scratch;
        half_spaces.clear();
        (Planes::new(planes, self.queried, self.capsule.radius), half_spaces)
    }

    #[inline(always)]
    pub(super) fn query_at(&self, position: Vec3, reach: f32) -> CapsuleQuery {
        let Capsule { origin, axis, radius } = self.capsule;
        CapsuleQuery { origin, position, axis, radius, reach }
    }

    /// Asks the world for a plane for each primitive within `reach` of the capsule at `position`.
    pub fn collect_contacts(&mut self, position: Vec3, reach: f32) -> Planes<'_> {
        self.scratch.planes.clear();
        self.append_contacts(&self.query_at(position, reach));
        self.queried = (position, reach);
        let Scratch { planes, character_planes, .. } = &mut *self.scratch;
        for plane in character_planes.iter() {
            // A capsule that has turned or grown reaches farther across the plane, or less far.
            let overhang = |axis: Vec3| min(plane.normal.dot(axis), 0.0);
            let offset = plane.offset + (overhang(self.capsule.axis) - overhang(self.first_axis));
            planes.extend(Some(ContactPlane { offset, ..*plane }).filter(|plane| plane.gap(position) <= reach));
        }
        self.planes()
    }

    /// What the capsule touches at `position`. It queries only if the planes at hand cannot tell.
    pub fn ensure_contacts(&mut self, position: Vec3) -> Contacts<'_, 'a> {
        if !self.planes().are_exact_at(position) {
            self.collect_contacts(position, QUERY_MARGIN);
        }
        Contacts::new(self, position)
    }

    /// Whether `test` holds for every plane of a query with another shape. The planes at hand stay.
    pub(super) fn all_planes_of(&mut self, query: &CapsuleQuery, test: impl Fn(&ContactPlane) -> bool) -> bool {
        let first = self.scratch.planes.len();
        self.append_contacts(query);
        let holds = self.scratch.planes[first..].iter().all(test);
        self.scratch.planes.truncate(first);
        holds
    }

    /// Takes planes that were found by other means, with the capsule at `position`. They prove no room.
    pub(super) fn replace_planes(&mut self, position: Vec3, fill: impl FnOnce(&mut Vec<ContactPlane>)) {
        self.invalidate();
        self.queried.0 = position;
        fill(&mut self.scratch.planes);
        self.scratch.planes.extend_from_slice(&self.scratch.character_planes);
    }

    fn append_contacts(&mut self, query: &CapsuleQuery) {
        let (world, planes) = (self.world(), &mut self.scratch.planes);
        let depth = ONE_WAY_DEPTH * self.limits.scale;
        self.trace.count_queries(1);
        if self.candidates.collect_contacts(query, planes) {
            planes.retain(|plane| {
                world.at(plane.owner).filter(|placed| placed.options.one_way).is_none_or(|placed| {
                    let open = placed.direction_to_world(Vec3::Y);
                    plane.normal.dot(open) > ONE_WAY_CONTACT
                        && plane.face.dot(open) > ONE_WAY_FACE
                        && plane.gap(Vec3::ZERO) > -depth
                        && placed.is_top_triangle(plane.triangle)
                })
            });
        }
    }

    /// Shows the planes at hand in the solver view.
    pub fn trace_planes(&mut self) {
        let origin = self.capsule.origin;
        self.trace.planes.clear();
        self.trace
            .planes
            .extend(self.scratch.planes.iter().map(|plane| (origin + plane.point.as_dvec3(), plane.normal)));
    }

    /// The first surface on the way from `start` to `start + run`.
    pub(super) fn raycast(&mut self, start: Vec3, run: Vec3) -> Option<RayHit> {
        let hit = self.candidates.raycast(self.to_world(start), run).map(|(share, normal, owner)| {
            let is_floor = self.is_walkable(normal) && is_walkable_collider(self.world(), owner);
            RayHit { point: start + run * share, normal, owner, is_floor }
        });
        self.trace.count_queries(1);
        if self.trace.is_on() {
            let end = hit.map_or(start + run, |hit| hit.point);
            self.trace.probes.push((self.to_world(start), self.to_world(end), hit.is_some()));
        }
        hit
    }

    /// How far under water the capsule's feet are, up to `most`. `None` if no water is over them.
    pub fn water_depth(&mut self, position: Vec3, most: f32) -> Option<f32> {
        let feet = self.to_world(self.lower_sphere(position) - self.up * self.radius());
        self.candidates.share_under_water(feet, self.up * most).map(|share| share * most)
    }

    #[inline]
    pub fn is_walkable(&self, normal: Vec3) -> bool {
        self.limits.is_walkable(normal, self.up)
    }

    /// Whether a plane is of something to stand on: it is flat enough, and its collider allows that.
    #[inline(always)]
    pub fn is_floor(&self, plane: &ContactPlane) -> bool {
        self.is_walkable(plane.normal) && is_walkable_collider(self.world(), plane.owner)
    }

    pub fn collider(&self, plane: &ContactPlane) -> Option<&'a PlacedCollider> {
        self.world().at(plane.owner)
    }

    /// Whether a collider can block the capsule.
    pub fn admits(&self, placed: &PlacedCollider) -> bool {
        self.candidates.admits(placed)
    }

    /// Whether a plane is of an aligning surface.
    pub fn aligns(&self, plane: &ContactPlane) -> bool {
        self.world().has_aligning() && self.collider(plane).is_some_and(|placed| placed.options.align)
    }

    /// The centre of whichever sphere is lower.
    #[inline]
    pub(super) fn lower_sphere(&self, position: Vec3) -> Vec3 {
        if self.axis().dot(self.up) < -SIDE_ON * self.radius() { position + self.axis() } else { position }
    }

    /// The length of the longest substep.
    #[inline]
    pub(super) fn max_substep(&self) -> f32 {
        self.radius() / 2.0
    }

    /// Cuts a displacement down to what the most substeps cover.
    pub fn limit(&self, displacement: Vec3) -> Vec3 {
        displacement.clamp_length_max(MAX_SUBSTEPS * self.max_substep())
    }

    /// How many substeps a distance takes.
    #[inline]
    pub fn substeps(&self, distance: f32) -> u32 {
        min(distance / self.max_substep(), MAX_SUBSTEPS) as u32 + 1
    }
}
