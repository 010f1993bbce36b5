//! The orbit camera.

use wasm_bindgen::prelude::wasm_bindgen;

use super::RawWorld;
use super::characters::character_id;
use super::exchange::{Args, Reply, attempt, succeeds, update};
use crate::{CameraSettings, OrbitCamera};

#[wasm_bindgen]
pub struct RawCamera(OrbitCamera);

/// In the order of `SETTINGS` in `web/lib/camera.ts`, as is [`RawCamera::settings`].
fn read_settings(mut settings: CameraSettings) -> CameraSettings {
    let mut args = Args::default();
    update(&mut settings.distance, args.number());
    update(&mut settings.pivot_height, args.number());
    update(&mut settings.field_of_view_degrees, args.number());
    update(&mut settings.min_pitch_degrees, args.number());
    update(&mut settings.max_pitch_degrees, args.number());
    update(&mut settings.radius, args.number());
    update(&mut settings.return_time, args.number());
    update(&mut settings.mask, args.bits());
    update(&mut settings.follow_time, args.number());
    update(&mut settings.swing_rate, args.number());
    update(&mut settings.offset, args.numbers().map(|[right, up]| [right as f32, up as f32]));
    settings
}

#[wasm_bindgen]
impl RawCamera {
    pub fn create() -> Option<RawCamera> {
        attempt(|| OrbitCamera::new(read_settings(CameraSettings::default()))).map(RawCamera)
    }

    pub fn configure(&mut self) -> bool {
        succeeds(|| self.0.configure(read_settings(*self.0.settings())))
    }

    pub fn settings(&self) {
        let settings = self.0.settings();
        Reply::default()
            .number(settings.distance)
            .number(settings.pivot_height)
            .number(settings.field_of_view_degrees)
            .number(settings.min_pitch_degrees)
            .number(settings.max_pitch_degrees)
            .number(settings.radius)
            .number(settings.return_time)
            .number(settings.mask)
            .number(settings.follow_time)
            .number(settings.swing_rate)
            .numbers(settings.offset.map(f64::from));
    }

    pub fn turn(&mut self, yaw: f32, pitch: f32) -> bool {
        succeeds(|| self.0.turn(yaw, pitch))
    }

    #[wasm_bindgen(js_name = setAngles)]
    pub fn set_angles(&mut self, yaw: f32, pitch: f32) -> bool {
        succeeds(|| self.0.set_angles(yaw, pitch))
    }

    pub fn zoom(&mut self, factor: f32) -> bool {
        succeeds(|| self.0.zoom(factor))
    }

    pub fn update(&mut self, world: &RawWorld, id: f64, elapsed: f32, alpha: f32) -> bool {
        succeeds(|| world.world.update_camera(&mut self.0, character_id(id), elapsed, alpha))
    }

    /// Replies with the pose, the yaw and the pitch.
    pub fn state(&self) {
        let camera = &self.0;
        Reply::default()
            .vector(camera.position())
            .rotation(camera.rotation())
            .number(camera.yaw())
            .number(camera.pitch());
    }
}
