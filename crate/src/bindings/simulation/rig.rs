//! A dropped rig: its skeleton and clips for footing, and its skin for the picture.

use wasm_bindgen::prelude::*;

use super::{Result, Simulation};
use crate::{bindings::footing::JsRig, footing::Rig, scenario::view::SkinMesh};

#[wasm_bindgen]
impl Simulation {
    /// Makes this the players' rig, also in scenarios loaded later. `addRigMesh` then gives it its skin.
    #[wasm_bindgen(js_name = setRig)]
    pub fn set_rig(&mut self, rig: &JsRig, inverse_binds: &[f32]) -> Result<()> {
        self.view.set_skin(inverse_binds)?;
        self.rig = Some(rig.0.clone());
        self.session.run_mut().set_rig(rig.0.clone())
    }

    /// Adds the part of the skin that has one material.
    #[wasm_bindgen(js_name = addRigMesh)]
    #[allow(clippy::too_many_arguments, reason = "typed arrays cross to wasm only as arguments")]
    pub fn add_rig_mesh(
        &mut self,
        positions: &[f32],
        indices: &[u32],
        joints: &[u16],
        weights: &[f32],
        colours: &[u8],
        uvs: &[f32],
        texels: &[u8],
        width: u32,
        style: &[f32],
    ) -> Result<()> {
        Ok(self.view.add_skin_mesh(SkinMesh {
            positions,
            indices,
            joints,
            weights,
            colours,
            uvs,
            texels,
            width,
            style,
        })?)
    }

    /// Goes back to the mannequin.
    #[wasm_bindgen(js_name = clearRig)]
    pub fn clear_rig(&mut self) -> Result<()> {
        self.view.clear_skin();
        match self.rig.take() {
            Some(_) => self.session.run_mut().set_rig(Rig::mannequin()),
            None => Ok(()),
        }
    }
}
