//! Adding, moving, changing and removing colliders.

use wasm_bindgen::prelude::wasm_bindgen;

use super::RawWorld;
use super::exchange::{Args, Reply, attempt, id_number, succeeds, update};
use super::shapes::RawShape;
use crate::{Collider, ColliderId, Error, Pose};

fn collider_id(id: f64) -> ColliderId {
    ColliderId::from_bits(id as u64)
}

fn read_collider(shape: &RawShape) -> Collider {
    let mut args = Args::default();
    let mut collider = Collider::new(shape.0.clone());
    update(&mut collider.align, args.flag());
    update(&mut collider.one_way, args.flag());
    update(&mut collider.conveyor, args.vector());
    update(&mut collider.layers, args.bits());
    update(&mut collider.friction, args.number());
    update(&mut collider.walkable, args.flag());
    update(&mut collider.climbable, args.flag());
    update(&mut collider.water, args.flag());
    update(&mut collider.position, args.position());
    update(&mut collider.rotation, args.rotation());
    update(&mut collider.scale, args.vector());
    update(&mut collider.kinematic, args.flag());
    update(&mut collider.sensor, args.flag());
    (collider.mass, collider.hinge) = (args.number(), args.vector());
    collider.key = args.whole().map(|key| key as u64);
    collider
}

impl RawWorld {
    /// A position and a rotation. The one that is left out stays as it is, or, when `moving`, as it was last asked for.
    fn read_pose(&self, id: ColliderId, moving: bool) -> Result<Pose, Error> {
        let mut args = Args::default();
        let placed = self.world.collision().get(id)?;
        let mut pose = placed.path.destination().filter(|_| moving).unwrap_or(placed.pose);
        update(&mut pose.position, args.position());
        update(&mut pose.rotation, args.rotation());
        Ok(pose)
    }
}

#[wasm_bindgen]
impl RawWorld {
    #[wasm_bindgen(js_name = addCollider)]
    pub fn add_collider(&mut self, shape: &RawShape) -> Option<f64> {
        attempt(|| self.world.add_collider(read_collider(shape))).map(|id| id.to_bits() as f64)
    }

    #[wasm_bindgen(js_name = colliderWithKey)]
    pub fn collider_with_key(&self, key: f64) -> f64 {
        id_number(self.world.collider_with_key(key as u64).map(ColliderId::to_bits))
    }

    #[wasm_bindgen(js_name = colliderKey)]
    pub fn collider_key(&self, id: f64) -> Option<f64> {
        attempt(|| self.world.collider_key(collider_id(id))).map(id_number)
    }

    #[wasm_bindgen(js_name = moveCollider)]
    pub fn move_collider(&mut self, id: f64) -> bool {
        let id = collider_id(id);
        succeeds(|| self.world.move_collider(id, self.read_pose(id, true)?))
    }

    #[wasm_bindgen(js_name = teleportCollider)]
    pub fn teleport_collider(&mut self, id: f64) -> bool {
        let id = collider_id(id);
        succeeds(|| self.world.teleport_collider(id, self.read_pose(id, false)?))
    }

    #[wasm_bindgen(js_name = configureCollider)]
    pub fn configure_collider(&mut self, id: f64) -> bool {
        succeeds(|| {
            let mut args = Args::default();
            let mut options = self.world.collider_options(collider_id(id))?;
            update(&mut options.align, args.flag());
            update(&mut options.one_way, args.flag());
            update(&mut options.conveyor, args.vector());
            update(&mut options.layers, args.bits());
            update(&mut options.friction, args.number());
            update(&mut options.walkable, args.flag());
            update(&mut options.climbable, args.flag());
            update(&mut options.water, args.flag());
            self.world.configure_collider(collider_id(id), options)
        })
    }

    #[wasm_bindgen(js_name = removeCollider)]
    pub fn remove_collider(&mut self, id: f64) -> bool {
        succeeds(|| self.world.remove_collider(collider_id(id)))
    }

    #[wasm_bindgen(js_name = colliderPose)]
    pub fn collider_pose(&self, id: f64, alpha: f32) -> bool {
        succeeds(|| {
            Reply::default().pose(self.world.collider_pose(collider_id(id), alpha)?);
            Ok(())
        })
    }
}
