//! What a game asks of the world: casts, overlaps and events.

use glam::Vec3;
use wasm_bindgen::prelude::wasm_bindgen;

use super::RawWorld;
use super::characters::character_id;
use super::exchange::{Args, Reply, attempt, id_number, succeeds, update};
use super::shapes::RawShape;
use crate::{ColliderId, EventKind, Filter, FilteredHit, Pose, Ray, Target};

/// Metres that a cast goes when `maxDistance` is left out.
const DEFAULT_CAST_DISTANCE: f32 = 1000.0;

fn read_ray(args: &mut Args, down: Vec3) -> Ray {
    let origin = args.position().unwrap_or_default();
    let direction = args.vector().unwrap_or(down);
    Ray::new(origin, direction, args.number().unwrap_or(DEFAULT_CAST_DISTANCE))
}

/// A collider and a character, one of them NaN.
fn ids(target: Target) -> [f64; 2] {
    match target {
        Target::Collider(id) => [id.to_bits() as f64, f64::NAN],
        Target::Character(id) => [f64::NAN, id.to_bits() as f64],
    }
}

/// A miss is a distance of NaN.
fn reply_hit(hit: Option<FilteredHit>) {
    let mut reply = Reply::default();
    reply.number(hit.as_ref().map_or(f32::NAN, |hit| hit.distance));
    if let Some(hit) = hit {
        reply.vector(hit.point).vector(hit.normal).vector(hit.surface_normal).numbers(ids(hit.target));
        reply.number(id_number(hit.triangle.map(u64::from)));
    }
}

/// The kind's place in `EVENTS` in `web/lib/events.ts`, and its detail.
fn encode(kind: EventKind) -> (u8, f64) {
    match kind {
        EventKind::Landed { speed } => (0, speed.into()),
        EventKind::LeftGround => (1, 0.0),
        EventKind::Jumped => (2, 0.0),
        EventKind::Stepped { height } => (3, height.into()),
        EventKind::HitCeiling => (4, 0.0),
        EventKind::Crushed => (5, 0.0),
        EventKind::SteppedOff => (6, 0.0),
        EventKind::EnteredSensor { sensor } => (7, sensor.to_bits() as f64),
        EventKind::LeftSensor { sensor } => (8, sensor.to_bits() as f64),
        EventKind::ModeChanged { from, to } => (9, f64::from(from as u8) * 256.0 + f64::from(to as u8)),
    }
}

impl RawWorld {
    fn read_filter(&self, args: &mut Args) -> Filter<'_> {
        let mut filter = Filter::default();
        update(&mut filter.mask, args.bits());
        update(&mut filter.characters, args.flag());
        update(&mut filter.sensors, args.flag());
        update(&mut filter.exclude, args.whole().and_then(|count| self.exclusions.get(..count as usize)));
        filter
    }
}

#[wasm_bindgen]
impl RawWorld {
    /// Sets one of `exclusions`, and drops those after it.
    pub fn exclude(&mut self, index: usize, id: f64, is_character: bool) {
        self.exclusions.truncate(index);
        self.exclusions.push(if is_character {
            character_id(id).into()
        } else {
            ColliderId::from_bits(id as u64).into()
        });
    }

    #[wasm_bindgen(js_name = castRay)]
    pub fn cast_ray(&self) -> bool {
        let args = &mut Args::default();
        let (filter, ray) = (self.read_filter(args), read_ray(args, self.world.gravity().down()));
        succeeds(|| self.world.cast_ray_filtered(&ray, &filter).map(reply_hit))
    }

    #[wasm_bindgen(js_name = castShape)]
    pub fn cast_shape(&self, shape: &RawShape) -> bool {
        let args = &mut Args::default();
        let (filter, ray) = (self.read_filter(args), read_ray(args, self.world.gravity().down()));
        let rotation = args.rotation().unwrap_or_default();
        succeeds(|| self.world.cast_shape_filtered(&shape.0, rotation, &ray, &filter).map(reply_hit))
    }

    /// Two numbers for each thing found: a collider and a character.
    pub fn overlap(&self, shape: &RawShape) -> Option<Vec<f64>> {
        let args = &mut Args::default();
        let filter = self.read_filter(args);
        let pose = Pose::new(args.position().unwrap_or_default(), args.rotation().unwrap_or_default());
        let mut numbers = Vec::new();
        for target in attempt(|| self.world.overlap(&shape.0, pose, &filter))? {
            numbers.extend_from_slice(&ids(target));
        }
        Some(numbers)
    }

    /// NaN stands for none.
    #[wasm_bindgen(js_name = groundTriangle)]
    pub fn ground_triangle(&self, id: f64) -> Option<f64> {
        attempt(|| self.world.ground_triangle(character_id(id))).map(|triangle| id_number(triangle.map(u64::from)))
    }

    /// Three numbers an event: its character, its kind and its detail.
    #[wasm_bindgen(js_name = drainEvents)]
    pub fn drain_events(&mut self) -> Vec<f64> {
        let mut numbers = Vec::new();
        for event in self.world.drain_events() {
            let (kind, detail) = encode(event.kind);
            numbers.extend([event.character.to_bits() as f64, kind.into(), detail]);
        }
        numbers
    }
}
