//! Characters that block each other.
//!
//! Each pair is parted by a plane halfway across the gap between them, and each stays on its own side for the step.
//! So they cannot overlap, and no character's move depends on another's: the order, and threads, change nothing.

use glam::{DVec3, I64Vec3, Vec3};

use super::controller::Character;
use super::input::{MAX_STICK, Movement};
use super::modes::gait;
use crate::collision::contacts::{CHARACTER, ContactPlane};
use crate::geometry::round;
use crate::math::{Measure, flatten, max, min};
use crate::mover::tolerances::{SKIN, SLOP};
use crate::slots::{CharacterId, Slots};

/// The longest move in a step, in metres, that still sees other characters. It keeps one fast character from
/// swelling every cell of the grid.
const MAX_REACH: f32 = 2.0;
/// How fast, in m/s, two characters that were put inside each other come apart.
const SEPARATION_SPEED: f32 = 2.0;

#[derive(Clone, Copy)]
struct Member {
    id: CharacterId,
    centre: DVec3,
    half_axis: Vec3,
    radius: f32,
    /// How far it may move in this step.
    reach: f32,
    layers: u32,
    cell: I64Vec3,
    /// The next member in the same bucket.
    next: u32,
}

impl Member {
    fn new(character: &Character, dt: f32) -> Self {
        let (state, settings) = (&character.state, &character.settings);
        let asked = match character.input.movement {
            Movement::Velocity(velocity) => velocity.norm(),
            Movement::Stick { right, forward } => {
                min(right.abs() + forward.abs(), MAX_STICK) * gait(settings).stick_speed(settings, state.body.crouching)
            }
        };
        let jump = if state.body.jump_request.is_some() { settings.jump_speed } else { 0.0 };
        let speed = max(asked, state.body.velocity.steered.norm())
            + state.body.velocity.carried.norm()
            + jump
            + SEPARATION_SPEED;
        Self {
            id: character.id,
            centre: state.body.centre(),
            half_axis: state.body.axis * (state.body.height / 2.0 - settings.radius),
            radius: settings.radius + SKIN / 2.0,
            reach: min(speed * dt, MAX_REACH),
            layers: settings.layers,
            cell: I64Vec3::ZERO,
            next: u32::MAX,
        }
    }

    fn half_extents(&self) -> Vec3 {
        self.half_axis.abs() + (self.radius + self.reach)
    }
}

/// Where the colliding characters are, in a hashed grid.
#[derive(Clone, Default)]
pub(crate) struct Crowd {
    members: Vec<Member>,
    /// The first member of each bucket.
    buckets: Vec<u32>,
    /// The half extents of the largest member.
    largest: Vec3,
}

impl Crowd {
    pub fn rebuild(&mut self, characters: &Slots<Character>, dt: f32) {
        self.members.clear();
        let colliding = characters.values().filter(|character| character.settings.collide_with_characters);
        self.members.extend(colliding.map(|character| Member::new(character, dt)));
        if self.members.len() < 2 {
            return self.members.clear();
        }
        self.largest = self.members.iter().fold(Vec3::ZERO, |largest, member| largest.max(member.half_extents()));
        self.buckets.clear();
        self.buckets.resize((4 * self.members.len()).next_power_of_two(), u32::MAX);
        for index in 0..self.members.len() {
            let cell = self.cell(self.members[index].centre);
            let bucket = self.bucket(cell);
            let member = &mut self.members[index];
            (member.cell, member.next) = (cell, std::mem::replace(&mut self.buckets[bucket], index as u32));
        }
    }

    /// Cells are twice as wide as the farthest that two members can be apart and meet, so a search spans two.
    fn cell(&self, point: DVec3) -> I64Vec3 {
        (point / (4.0 * self.largest).as_dvec3()).floor().as_i64vec3()
    }

    fn bucket(&self, cell: I64Vec3) -> usize {
        let mixed = cell.wrapping_mul(I64Vec3::new(0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d));
        ((mixed.x ^ mixed.y ^ mixed.z) >> 11) as usize & (self.buckets.len() - 1)
    }

    pub fn id(&self, member: u32) -> CharacterId {
        self.members[member as usize].id
    }

    /// Lists the planes between a character and its neighbours. Gives a velocity that takes it out of any overlap.
    #[inline]
    pub fn character_planes(&self, character: &Character, dt: f32, planes: &mut Vec<ContactPlane>) -> Vec3 {
        planes.clear();
        if self.members.is_empty() || !character.settings.collide_with_characters {
            return Vec3::ZERO;
        }
        let me = Member::new(character, dt);
        let span = (me.half_extents() + self.largest).as_dvec3();
        let (low, high) = (self.cell(me.centre - span), self.cell(me.centre + span));
        let mut separation = Vec3::ZERO;
        for corner in 0..8 {
            let cell = low.saturating_add(I64Vec3::new(corner & 1, corner >> 1 & 1, corner >> 2));
            let mut index = if cell.cmple(high).all() { self.buckets[self.bucket(cell)] } else { u32::MAX };
            while let Some(other) = self.members.get(index as usize) {
                if other.cell == cell && other.id != me.id && other.layers & character.settings.mask != 0 {
                    separation += add_plane(&me, other, index, character.state.body.gravity.up, planes);
                }
                index = other.next;
            }
        }
        if separation == Vec3::ZERO {
            return separation;
        }
        // One who is hemmed in leans on its neighbours, who then make room in their turn.
        let separation = separation.clamp_length_max(SEPARATION_SPEED * dt);
        planes.iter_mut().for_each(|plane| plane.offset += separation.norm() / 2.0);
        separation / dt
    }
}

/// Adds the plane between two members if they can meet. Gives this one's half of the way out of an overlap.
fn add_plane(me: &Member, other: &Member, index: u32, up: Vec3, planes: &mut Vec<ContactPlane>) -> Vec3 {
    let offset = (other.centre - me.centre).as_vec3();
    if offset.abs().cmpgt(me.half_extents() + other.half_extents()).any() {
        return Vec3::ZERO;
    }
    let (mine, its) =
        round::nearest(me.half_axis * 2.0, offset + me.half_axis - other.half_axis, other.half_axis * 2.0);
    let gap = mine.apart(its) - me.radius - other.radius;
    if gap > 2.0 * me.reach {
        return Vec3::ZERO;
    }
    // Two on the same spot part in a direction that follows from who they are.
    let (own, others) = (me.id.index(), other.id.index());
    let aside = || {
        let way = crate::math::turn(up, (own + others) as f32 * 2.4) * up.any_orthonormal_vector();
        if own < others { way } else { -way }
    };
    let normal = if mine.distance_squared(its) > 1e-10 { (mine - its).normalize() } else { aside() };
    let point = its + normal * other.radius;
    // A wall gives a little. This plane is made anew each step, so its give would add up.
    let offset = max(gap, 0.0) / 2.0 - SLOP;
    planes.push(ContactPlane {
        normal,
        offset,
        point,
        margin: MAX_REACH,
        face: normal,
        owner: CHARACTER | index,
        triangle: 0,
    });
    if gap < -SKIN / 2.0 { flatten(normal, up).unit().unwrap_or_else(aside) * (-gap / 2.0) } else { Vec3::ZERO }
}
