//! What is in a character's way, beside the limit that it fails, for the solver view.
//!
//! It is measured from the geometry and not taken from the step's decisions. A character that is stuck makes no new
//! ones, and the answer must be the same for every mover.

use std::fmt;

use glam::{DVec3, Vec3};

use crate::{
    Character, Contact, Hit, Ledge, Ray, World,
    math::{Measure, angle_between, flatten},
    mover::tolerances::SKIN,
};

/// A face that is steeper than this, in degrees, is a riser or a wall and no slope.
const UPRIGHT_DEGREES: f32 = 85.0;
/// A contact is in the way if it faces the heading by more than this cosine.
const OPPOSING: f32 = 0.05;
/// Rays pass this share of the radius beside an edge, so that they meet one face for certain.
const BESIDE_EDGE: f32 = 0.1;

/// Lengths are metres.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Obstacle {
    Character,
    Slope { degrees: f32, limit: f32 },
    Step { height: f32, limit: f32 },
    Wall { limit: f32 },
    Ceiling { headroom: f32, height: f32 },
    Edge { limit: f32 },
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Character => f.write_str("Another character"),
            Self::Slope { degrees, limit } => {
                write!(f, "A slope of {}°, over the slope limit of {limit}°", (degrees * 10.0).round() / 10.0)
            }
            Self::Step { height, limit } => {
                write!(f, "A step of {}, over the step height of {}", centimetres(height), centimetres(limit))
            }
            Self::Wall { limit } => write!(f, "A wall, with no tread within the step height of {}", centimetres(limit)),
            Self::Ceiling { headroom, height } => {
                write!(f, "Headroom of {}, too little for a height of {}", centimetres(headroom), centimetres(height))
            }
            Self::Edge { limit } => {
                write!(f, "A drop of over {}, and the ledge setting is block", centimetres(limit))
            }
        }
    }
}

pub(super) fn centimetres(metres: f32) -> String {
    format!("{} cm", (metres * 1000.0).round() / 10.0)
}

/// A line for each thing that the character walks into or, at rest, stands against and faces.
pub(super) fn in_the_way(world: &World, character: &Character) -> Vec<String> {
    let up = character.up();
    let wanted = flatten(character.trace().wanted, up).unit();
    let survey = Survey { world, character, up, heading: wanted.unwrap_or(character.model_rotation() * Vec3::NEG_Z) };
    let obstacles = character.contacts().filter_map(|contact| survey.obstacle_at(&contact)).chain(survey.edge());
    let mut lines: Vec<_> = obstacles.map(|obstacle| obstacle.to_string()).collect();
    lines.dedup();
    lines
}

struct Survey<'a> {
    world: &'a World,
    character: &'a Character,
    up: Vec3,
    heading: Vec3,
}

impl Survey<'_> {
    fn obstacle_at(&self, contact: &Contact) -> Option<Obstacle> {
        let (settings, up) = (self.character.settings(), self.up);
        let inward = -flatten(contact.normal, up).unit()?;
        if inward.dot(self.heading) < OPPOSING || self.is_walkable(contact.normal) {
            return None;
        }
        if contact.character.is_some() {
            return Some(Obstacle::Character);
        }
        let (margin, height) = (BESIDE_EDGE * settings.radius, self.character.height());
        let (touched_at, reach) = (self.height_of(contact.point), self.offset_of(contact.point).dot(inward) + margin);
        let across = |level: f32| self.cast(up * level, inward, reach);

        // The floor beyond the contact, if the capsule could step onto it: then only what is overhead can be the cause.
        let knee = settings.step_height.min(height / 2.0) + margin / 4.0;
        let floor = across(knee).is_none().then(|| self.cast(inward * reach + up * knee, -up, 2.0 * knee));
        if let Some(floor) = floor.filter(|floor| floor.is_none_or(|hit| self.is_walkable(hit.surface_normal))) {
            let ceiling = self.cast(inward * reach + up * knee, up, height);
            let headroom =
                ceiling.map(|hit| self.height_of(hit.point) - floor.map_or(0.0, |hit| self.height_of(hit.point)));
            if let Some(headroom) = headroom.filter(|&headroom| headroom < height + margin) {
                return Some(Obstacle::Ceiling { headroom, height });
            }
            if floor.is_some_and(|hit| self.height_of(hit.point) > margin) {
                // A stair that is being climbed.
                return None;
            }
        }

        let face = across(touched_at - margin / 4.0).map_or(contact.normal, |hit| hit.surface_normal);
        let degrees = angle_between(face, up).to_degrees();
        if degrees < UPRIGHT_DEGREES && !self.is_walkable(face) {
            return Some(Obstacle::Slope { degrees, limit: settings.max_slope_degrees });
        }
        let top = across(height).is_none().then(|| self.cast(inward * reach + up * height, -up, height)).flatten();
        // The feet hover a skin above the floor.
        let (top, limit) = (top.map(|hit| self.height_of(hit.point) + SKIN), settings.step_height);
        Some(top.filter(|&top| top > limit).map_or(Obstacle::Wall { limit }, |height| Obstacle::Step { height, limit }))
    }

    fn edge(&self) -> Option<Obstacle> {
        let settings = self.character.settings();
        let limit = settings.step_height.max(settings.snap_distance);
        let ahead = (self.heading + self.up) * settings.radius;
        let is_at_edge = settings.ledge == Ledge::Block
            && self.character.grounded()
            && self.cast(self.up * settings.radius, self.heading, settings.radius).is_none()
            && self.cast(ahead, -self.up, settings.radius + limit).is_none();
        is_at_edge.then_some(Obstacle::Edge { limit })
    }

    fn is_walkable(&self, normal: Vec3) -> bool {
        angle_between(normal, self.up).to_degrees() <= self.character.settings().max_slope_degrees + 0.05
    }

    fn offset_of(&self, point: DVec3) -> Vec3 {
        (point - self.character.position()).as_vec3()
    }

    fn height_of(&self, point: DVec3) -> f32 {
        self.offset_of(point).dot(self.up)
    }

    /// A ray that starts at an offset from the feet.
    fn cast(&self, from: Vec3, direction: Vec3, distance: f32) -> Option<Hit> {
        let ray = Ray::new(self.character.position() + from.as_dvec3(), direction, distance);
        self.world.collision().cast_ray(&Ray { mask: self.character.settings().mask, ..ray })
    }
}
