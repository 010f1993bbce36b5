//! The simulation's camera and draw list, and picking in the picture.

use glam::DVec3;
use wasm_bindgen::prelude::*;

use super::{Result, Simulation, json};
use crate::{
    Pose,
    scenario::{ScenarioError, inspect},
};

#[wasm_bindgen]
impl Simulation {
    /// Turns the view by radians: positive is left, and up.
    pub fn look(&mut self, yaw: f32, pitch: f32) -> Result<()> {
        self.viewpoint.look(yaw, pitch)
    }

    pub fn zoom(&mut self, factor: f32) -> Result<()> {
        Ok(self.viewpoint.camera.zoom(factor)?)
    }

    #[wasm_bindgen(js_name = cameraSettings)]
    pub fn camera_settings(&self) -> String {
        json(&self.viewpoint)
    }

    #[wasm_bindgen(js_name = setCameraSetting)]
    pub fn set_camera_setting(&mut self, name: &str, value: f64) -> Result<()> {
        self.viewpoint.set(name, value)
    }

    /// The yaw and pitch in radians, the index of the character that is followed, and the `focus` if there is one.
    pub fn view(&self) -> Vec<f64> {
        let (run, camera) = (self.session.run(), &self.viewpoint.camera);
        let followed = run.players().iter().position(|player| player.id == run.hero()).unwrap_or(0);
        let focus = self.viewpoint.focus.into_iter().flat_map(|point| point.to_array());
        [camera.yaw().into(), camera.pitch().into(), followed as f64].into_iter().chain(focus).collect()
    }

    /// Unlike `look`, this leaves a replay free to steer the view.
    #[wasm_bindgen(js_name = setViewAngles)]
    pub fn set_view_angles(&mut self, yaw: f32, pitch: f32) -> Result<()> {
        Ok(self.viewpoint.camera.set_angles(yaw, pitch)?)
    }

    /// Makes the camera follow one of `info().characters`.
    pub fn follow(&mut self, character: usize) -> Result<()> {
        self.session.run_mut().follow(character)?;
        self.trace_for_overlays()
    }

    /// Makes the camera orbit a point, until `unfocus`, a step, or a load that does not keep the camera.
    pub fn focus(&mut self, x: f64, y: f64, z: f64) -> Result<()> {
        self.viewpoint.focus = Some(crate::error::position("focus", DVec3::new(x, y, z))?);
        Ok(())
    }

    pub fn unfocus(&mut self) {
        self.viewpoint.focus = None;
    }

    /// Call once a frame, before drawing: `elapsed` seconds have passed, and time is `alpha` through the last step.
    pub fn frame(&mut self, elapsed: f32, alpha: f32) -> Result<()> {
        self.viewpoint.update(self.session.run(), elapsed, alpha)?;
        self.alpha = alpha;
        let camera = &self.viewpoint.camera;
        self.session.run_mut().shoe_crowd(Pose::new(camera.position(), camera.rotation()))
    }

    /// What the renderer draws. It is a view of wasm memory, good until the next call.
    #[wasm_bindgen(js_name = drawList)]
    pub fn draw_list(&mut self, aspect: f32) -> Result<js_sys::Uint8Array> {
        for (slot, path) in self.session.paths(self.trail).iter().enumerate() {
            self.view.set_path(slot, path);
        }
        let list = self.view.draw(self.session.run(), &self.viewpoint.camera, self.alpha, aspect);
        // SAFETY: nothing allocates between here and the return, and the caller reads it before calling in again.
        Ok(unsafe { js_sys::Uint8Array::view(list) })
    }

    /// Whether the last list had only a part of a large level, so that another is due.
    #[wasm_bindgen(js_name = isBehind)]
    pub fn is_behind(&self) -> bool {
        self.view.is_behind()
    }

    #[wasm_bindgen(js_name = resendMeshes)]
    pub fn resend_meshes(&mut self) {
        self.view.resend_meshes();
    }

    /// Switches "solver", "footing", "capsule" or "path".
    #[wasm_bindgen(js_name = setOverlay)]
    pub fn set_overlay(&mut self, name: &str, on: bool) -> Result<()> {
        let overlay = match name {
            "solver" => &mut self.view.overlays.solver,
            "footing" => &mut self.view.overlays.footing,
            "capsule" => &mut self.view.overlays.capsule,
            "path" => &mut self.trail,
            _ => return Err(ScenarioError::new(name, "is not an overlay")),
        };
        if std::mem::replace(overlay, on) == on { Ok(()) } else { self.trace_for_overlays() }
    }

    pub(super) fn trace_for_overlays(&mut self) -> Result<()> {
        self.session.set_tracing(self.view.overlays.solver || self.view.overlays.footing)
    }

    /// Outlines one of the scenario's pieces, or with -1 none.
    pub fn select(&mut self, piece: i32) {
        self.view.selected = piece.try_into().ok();
    }

    /// By the last draw: x and y (0 to 1 from the top left) and opacity of each of `info().labels`.
    pub fn labels(&self) -> Vec<f32> {
        self.view.labels().to_vec()
    }

    /// By the last draw: x, y and metres away, unless the point is behind the camera.
    pub fn project(&self, x: f64, y: f64, z: f64) -> Option<Vec<f32>> {
        self.view.project(DVec3::new(x, y, z)).map(Vec::from)
    }

    /// The origin and the direction of the ray through a point of the last picture.
    pub fn ray(&self, x: f32, y: f32) -> Vec<f64> {
        let ray = self.view.ray(x, y);
        [ray.origin.to_array(), ray.direction.as_dvec3().to_array()].concat()
    }

    /// A `Pick`, or null, for a point of the last picture.
    pub fn pick(&self, x: f32, y: f32) -> Result<String> {
        Ok(json(&inspect::pick(self.session.run(), &self.view.ray(x, y))?))
    }
}
