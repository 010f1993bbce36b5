//! The world's gravity, its fields, and angles about an axis.

use glam::{Quat, Vec3};
use wasm_bindgen::prelude::wasm_bindgen;

use super::RawWorld;
use super::exchange::{Args, Reply, attempt, succeeds, update};
use crate::{Field, FieldId, FieldShape, Gravity, Pose, error};

/// Metres that a field reaches when its size is left out.
const DEFAULT_REACH: f32 = 10.0;

/// Reads a rotation and a strength over `gravity`, and the direction that it is to be turned to.
pub(super) fn read_gravity(mut gravity: Gravity) -> (Gravity, Option<Vec3>) {
    let mut args = Args::default();
    update(&mut gravity.rotation, args.rotation());
    let direction = args.vector();
    update(&mut gravity.strength, args.number());
    (gravity, direction)
}

pub(super) fn reply_gravity(gravity: Gravity) {
    Reply::default().rotation(gravity.rotation).number(gravity.strength);
}

pub(super) fn read_delta() -> Quat {
    Args::default().rotation().unwrap_or(Quat::NAN)
}

/// `kind` indexes `FIELDS` in `web/lib/gravity.ts`.
fn read_field(kind: u32) -> Field {
    let mut args = Args::default();
    let half_extents = args.vector().unwrap_or(Vec3::splat(DEFAULT_REACH));
    let direction = args.vector().unwrap_or(Vec3::NEG_Y);
    let radius = args.number().unwrap_or(DEFAULT_REACH);
    let height = args.number().unwrap_or(2.0 * DEFAULT_REACH);
    let outward = args.flag().unwrap_or(false);
    let mut field = Field::new(match kind {
        0 => FieldShape::Zone { half_extents, direction },
        1 => FieldShape::Planet { radius },
        _ => FieldShape::Cylinder { radius, height, outward },
    });
    update(&mut field.position, args.position());
    update(&mut field.rotation, args.rotation());
    update(&mut field.priority, args.whole().map(|priority| priority as i32));
    field.strength = args.number();
    field
}

#[wasm_bindgen]
impl RawWorld {
    pub fn gravity(&self) {
        reply_gravity(self.world.gravity());
    }

    #[wasm_bindgen(js_name = setGravity)]
    pub fn set_gravity(&mut self) -> bool {
        let (gravity, direction) = read_gravity(self.world.gravity());
        succeeds(|| {
            // Checked first, so that a bad direction leaves the strength as it was.
            direction.map(|direction| error::direction("direction", direction)).transpose()?;
            self.world.set_gravity(gravity)?;
            direction.map_or(Ok(()), |direction| self.world.set_gravity_direction(direction))
        })
    }

    #[wasm_bindgen(js_name = rotateGravity)]
    pub fn rotate_gravity(&mut self) -> bool {
        succeeds(|| self.world.rotate_gravity(read_delta()))
    }

    #[wasm_bindgen(js_name = addField)]
    pub fn add_field(&mut self, kind: u32) -> Option<f64> {
        attempt(|| self.world.add_field(read_field(kind))).map(|id| id.to_bits() as f64)
    }

    /// What is left out of the pose stays as it is.
    #[wasm_bindgen(js_name = moveField)]
    pub fn move_field(&mut self, id: f64) -> bool {
        let (id, mut args) = (FieldId::from_bits(id as u64), Args::default());
        succeeds(|| {
            let Field { position, rotation, .. } = self.world.field(id)?;
            self.world
                .move_field(id, Pose::new(args.position().unwrap_or(position), args.rotation().unwrap_or(rotation)))
        })
    }

    #[wasm_bindgen(js_name = removeField)]
    pub fn remove_field(&mut self, id: f64) -> bool {
        succeeds(|| self.world.remove_field(FieldId::from_bits(id as u64)))
    }
}

#[wasm_bindgen(js_name = signedAngle)]
pub fn signed_angle() -> f32 {
    let mut args = Args::default();
    let [from, to, axis] = [(); 3].map(|()| args.vector().unwrap_or_default());
    crate::signed_angle(from, to, axis)
}

#[wasm_bindgen(js_name = signedTwist)]
pub fn signed_twist() -> f32 {
    let mut args = Args::default();
    let [from, to] = [(); 2].map(|()| args.rotation().unwrap_or_default());
    crate::signed_twist(from, to, args.vector().unwrap_or_default())
}
