//! Characters that block each other.
//!
//! Each pair is parted by a plane halfway across the gap between them, and each stays on its own side for the step.
//! So they cannot overlap, and no character's move depends on another's: the order, and threads, change nothing.

mod capsule_tree;
mod grid;
mod heap;
mod member;
mod shoves;

use glam::Vec3;

use self::capsule_tree::CapsuleTree;
use self::grid::Grid;
pub(crate) use self::member::Member;
use self::member::{MAX_REACH, SEPARATION_SPEED};
pub(super) use self::shoves::Shoved;
use super::controller::Character;
use super::step::{Environment, Workspace};
use crate::collision::contacts::{CHARACTER, ContactPlane};
use crate::math::{Measure, flatten, max, min, turn};
use crate::mover::tolerances::SLOP;
use crate::slots::{CharacterId, Slots};

/// Axes whose squared distance is under this, in m², have no direction between them.
const SAME_SPOT: f32 = 1e-10;
/// The golden angle, in radians, which spreads any number of characters on one spot evenly.
const SPREAD: f32 = 2.4;
/// How fast a soft character is pushed away when it is pressed to its core, in m/s at the ordinary size.
const SOFT_PUSH: f32 = 2.0;

/// Where the colliding characters are.
#[derive(Clone, Default)]
pub(crate) struct Crowd {
    /// By character index. Empty unless two can meet.
    members: Vec<Option<Member>>,
    grid: Grid,
    /// The length of step that the members were made for, while only those in `changed` are out of date.
    fresh_for: Option<f32>,
    changed: Vec<CharacterId>,
    shoves: shoves::Queue,
    /// Every character, colliding or not, for queries. It hears of the same changes.
    pub capsules: CapsuleTree,
}

impl Crowd {
    pub fn rebuild(&mut self, characters: &Slots<Character>, world: &Environment) {
        self.members.clear();
        self.changed.clear();
        self.fresh_for = Some(world.dt);
        let mut count = 0;
        for character in characters.values().filter(|character| character.settings.collide_with_characters) {
            self.members.resize(character.id.index(), None);
            self.members.push(Some(Member::new(character, world)));
            count += 1;
        }
        if count < 2 {
            return self.members.clear();
        }
        let members = self.members.iter().flatten();
        self.grid.rebuild(
            self.members.len(),
            members.map(|member| (member.id.index(), member.centre, member.half_extents())),
        );
    }

    /// Any character may have changed.
    pub fn invalidate(&mut self) {
        self.fresh_for = None;
        self.capsules.invalidate();
    }

    /// One character may have changed.
    #[inline]
    pub fn touch(&mut self, id: CharacterId) {
        /// With more changes than this, and than there are members, starting again is as quick.
        const FEW: usize = 64;
        self.capsules.touch(id);
        if self.fresh_for.is_some() && self.changed.last() != Some(&id) {
            self.changed.push(id);
            if self.changed.len() > FEW + self.members.len() {
                self.invalidate();
            }
        }
    }

    /// Brings it up to date, at a cost that follows the number of characters that have changed.
    pub fn refresh(&mut self, characters: &Slots<Character>, world: &Environment) {
        while let Some(id) = self.changed.pop().filter(|_| self.fresh_for == Some(world.dt)) {
            match (characters.get(id), self.member(id.index() as u32)) {
                (Some(character), Some(_)) if character.settings.collide_with_characters => {
                    self.update(character, world)
                }
                (Some(character), None) if !character.settings.collide_with_characters => {}
                _ => self.invalidate(),
            }
        }
        if self.fresh_for != Some(world.dt) {
            self.rebuild(characters, world);
        }
    }

    /// Adds the members that a character could meet in this step, were a correction to put it somewhere near by.
    pub fn members_near(&self, id: CharacterId, workspace: &mut Workspace, near: &mut Vec<Member>) {
        /// How near by, in metres at the ordinary size.
        const MARGIN: f32 = 2.0;
        if let Some(me) = self.member(id.index() as u32) {
            self.grid.neighbours(id.index(), MARGIN * me.scale, &mut workspace.buffers.slots);
            near.extend(workspace.buffers.slots.iter().filter_map(|&index| self.member(index)));
        }
    }

    /// For a crowd that serves only to replay a step: makes it one character and those of `others` that it may meet.
    pub fn hold_only(&mut self, character: &Character, others: &[Member], world: &Environment) {
        while let Some(id) = self.changed.pop() {
            self.members[id.index()] = None;
            self.grid.unlink(id.index());
        }
        let Some(last) = others.last() else { return };
        let (me, span) = (Member::new(character, world), last.id.index().max(character.id.index()) + 1);
        if span > self.members.len() {
            self.members.resize(2 * span, None);
            self.grid.empty(2 * span);
        }
        let reach = me.half_extents();
        for member in others.iter().chain([&me]) {
            if (member.centre - me.centre).as_vec3().abs().cmple(reach + member.half_extents()).all() {
                self.insert(*member);
                self.changed.push(member.id);
            }
        }
    }

    fn update(&mut self, character: &Character, world: &Environment) {
        self.insert(Member::new(character, world));
    }

    fn insert(&mut self, member: Member) {
        self.grid.set(member.id.index(), member.centre, member.half_extents());
        self.members[member.id.index()] = Some(member);
    }

    fn member(&self, index: u32) -> Option<&Member> {
        self.members.get(index as usize)?.as_ref()
    }

    /// The character that a plane or a ground belongs to.
    pub fn owner(&self, owner: u32) -> Option<&Member> {
        self.member(owner ^ CHARACTER)
    }

    /// Lists the planes between a character and its neighbours. Gives a velocity that takes it out of any overlap.
    #[inline(always)]
    pub(super) fn character_planes(&self, character: &Character, dt: f32, workspace: &mut Workspace) -> Vec3 {
        workspace.scratch.character_planes.clear();
        let me = self.member(character.id.index() as u32);
        me.map_or(Vec3::ZERO, |me| self.planes_of(me, character, dt, workspace))
    }

    #[inline(never)]
    fn planes_of(&self, me: &Member, character: &Character, dt: f32, workspace: &mut Workspace) -> Vec3 {
        let (planes, neighbours) = (&mut workspace.scratch.character_planes, &mut workspace.buffers.slots);
        self.list_neighbours(me, neighbours);
        let (mut separation, mut pressure, up) = (Vec3::ZERO, Vec3::ZERO, character.state.body.gravity.up);
        for other in neighbours.iter().filter_map(|&index| self.member(index)).filter(|other| me.is_blocked_by(other)) {
            separation += add_plane(me, other, up, planes);
            if me.give > 0.0 {
                pressure += soft_push(me, other, up, dt);
            }
        }
        if separation == Vec3::ZERO {
            return pressure;
        }
        // One who is hemmed in leans on its neighbours, who then make room in their turn.
        let separation = separation.clamp_length_max(SEPARATION_SPEED * me.scale * dt);
        for plane in planes {
            let Some(other) = self.owner(plane.owner) else { continue };
            let (mine, its) = me.nearest(other, (other.centre - me.centre).as_vec3());
            let gap = mine.apart(its) - me.radius - other.radius;
            // Into one that it is not inside already, it leans through their skins, which makes that one part from it.
            let most = if gap < -2.0 * me.skin { f32::INFINITY } else { max(gap + me.skin, 0.0) };
            plane.offset += min(max(-separation.dot(plane.normal), 0.0), most) / 2.0;
        }
        separation / dt + pressure
    }
}

/// The velocity with which a soft member is pushed away from one that presses into it. It grows with the depth. Walkers
/// also step aside, all to the same hand, so no arch of them can stand before a door.
fn soft_push(me: &Member, other: &Member, up: Vec3, dt: f32) -> Vec3 {
    let (mine, its) = me.nearest(other, (other.centre - me.centre).as_vec3());
    let give = me.give + other.give;
    let depth = min(give + me.radius + other.radius - mine.apart(its), give);
    if depth <= me.skin {
        return Vec3::ZERO;
    }
    let out = flatten(mine - its, up).unit_or_zero();
    let aside = if me.walking { up.cross(out) } else { Vec3::ZERO };
    // At a low step rate a stronger push would overshoot, and the crowd would shake.
    (out + aside) * min(SOFT_PUSH * me.scale * depth / give, depth / (4.0 * dt))
}

/// Adds the plane between two members if they can meet. Gives this one's half of the way out of an overlap.
fn add_plane(me: &Member, other: &Member, up: Vec3, planes: &mut Vec<ContactPlane>) -> Vec3 {
    let (mine, its) = me.nearest(other, (other.centre - me.centre).as_vec3());
    let gap = mine.apart(its) - me.radius - other.radius;
    // Two on the same spot part in a direction that follows from who they are.
    let (own, others) = (me.id.index(), other.id.index());
    let aside = || {
        let way = turn(up, (own + others) as f32 * SPREAD) * up.any_orthonormal_vector();
        if own < others { way } else { -way }
    };
    let normal = if mine.distance_squared(its) > SAME_SPOT { (mine - its).normalize() } else { aside() };
    if gap > me.advance(-normal) + other.advance(normal) {
        return Vec3::ZERO;
    }
    // One who wants to stand up gets the room for that first, if there is that much.
    let (mine, theirs) = (me.headroom(-normal), other.headroom(normal));
    let share = if gap >= mine + theirs { (gap + mine - theirs) / 2.0 } else { max(gap, 0.0) / 2.0 };
    planes.push(ContactPlane {
        normal,
        // A wall gives a little. This plane is made anew each step, so its give would add up.
        offset: share - SLOP,
        point: its + normal * other.radius,
        margin: MAX_REACH * me.scale,
        face: normal,
        owner: CHARACTER | others as u32,
        triangle: 0,
    });
    if gap < -min(me.skin, other.skin) / 2.0 {
        flatten(normal, up).unit().unwrap_or_else(aside) * (-gap / 2.0)
    } else {
        Vec3::ZERO
    }
}
