//! A game's own moves: of a character, and of a capsule that is none.

use glam::{DVec3, Vec3};
use wasm_bindgen::prelude::wasm_bindgen;

use super::RawWorld;
use super::exchange::{Args, Reply, id_number, succeeds, update};
use crate::{ColliderId, Move};

#[wasm_bindgen]
impl RawWorld {
    #[wasm_bindgen(js_name = moveBy)]
    pub fn move_by(&mut self, id: f64) -> bool {
        self.change(id, |character| character.move_by(Args::default().vector().unwrap_or(Vec3::NAN)))
    }

    #[wasm_bindgen(js_name = setVelocity)]
    pub fn set_velocity(&mut self, id: f64) -> bool {
        self.change(id, |character| character.set_velocity(Args::default().vector().unwrap_or(Vec3::NAN)))
    }

    /// Without a direction it goes the way that it faces.
    pub fn dash(&mut self, id: f64, distance: f32, seconds: f32) -> bool {
        self.change(id, |character| {
            character.dash(Args::default().vector().unwrap_or(character.facing()), distance, seconds)
        })
    }

    /// Replies in the order of `MOVED` in `web/lib/move-and-slide.ts`.
    #[wasm_bindgen(js_name = moveAndSlide)]
    pub fn move_and_slide(&self) -> bool {
        let mut args = Args::default();
        let mut request = Move::new(args.position().unwrap_or(DVec3::NAN), args.vector().unwrap_or(Vec3::NAN));
        request.up = args.vector();
        update(&mut request.grounded, args.flag());
        update(&mut request.radius, args.number());
        update(&mut request.height, args.number());
        update(&mut request.max_slope_degrees, args.number());
        update(&mut request.step_height, args.number());
        update(&mut request.snap_distance, args.number());
        update(&mut request.mask, args.bits());
        succeeds(|| {
            let (moved, mut reply) = (self.world.move_and_slide(&request)?, Reply::default());
            let id = |collider: Option<ColliderId>| id_number(collider.map(ColliderId::to_bits));
            reply.vector(moved.position).vector(moved.ground_normal.unwrap_or(Vec3::NAN));
            reply.number(id(moved.ground_collider)).number(moved.contacts.len() as u32);
            for contact in moved.contacts {
                reply.vector(contact.point).vector(contact.normal).number(id(contact.collider));
            }
            Ok(())
        })
    }
}
