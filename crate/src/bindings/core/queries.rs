//! What a game asks of the world: casts and events.

use glam::Vec3;
use wasm_bindgen::prelude::wasm_bindgen;

use super::RawWorld;
use super::exchange::{Args, Reply, succeeds, update};
use super::shapes::RawShape;
use crate::{EventKind, Hit, Ray};

/// Metres that a cast goes when `maxDistance` is left out.
const DEFAULT_CAST_DISTANCE: f32 = 1000.0;

fn read_ray(args: &mut Args, down: Vec3) -> Ray {
    let origin = args.position().unwrap_or_default();
    let direction = args.vector().unwrap_or(down);
    let mut ray = Ray::new(origin, direction, args.number().unwrap_or(DEFAULT_CAST_DISTANCE));
    update(&mut ray.mask, args.bits());
    ray
}

/// A miss is a distance of NaN.
fn reply_hit(hit: Option<Hit>) {
    let mut reply = Reply::default();
    reply.number(hit.as_ref().map_or(f32::NAN, |hit| hit.distance));
    if let Some(hit) = hit {
        reply.vector(hit.point).vector(hit.normal).vector(hit.surface_normal).number(hit.collider.to_bits() as f64);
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
    }
}

#[wasm_bindgen]
impl RawWorld {
    #[wasm_bindgen(js_name = castRay)]
    pub fn cast_ray(&self) -> bool {
        let ray = read_ray(&mut Args::default(), self.world.gravity().down());
        succeeds(|| self.world.cast_ray(&ray).map(reply_hit))
    }

    #[wasm_bindgen(js_name = castShape)]
    pub fn cast_shape(&self, shape: &RawShape) -> bool {
        let mut args = Args::default();
        let ray = read_ray(&mut args, self.world.gravity().down());
        succeeds(|| self.world.cast_shape(&shape.0, args.rotation().unwrap_or_default(), &ray).map(reply_hit))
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
