//! The playground's renderer, as `web/playground/graphics` calls it. It knows the simulation only by its draw lists.
#![cfg(target_arch = "wasm32")]

mod bind_groups;
// Sharing the source, and not a crate, leaves `surefoot` with no unpublished dependency.
#[path = "../../src/draw/mod.rs"]
mod draw;
mod meshes;
mod pipelines;
mod renderer;
mod resources;

use wasm_bindgen::prelude::*;

/// A panic is a bug, and without this its report would be the one word "unreachable".
#[wasm_bindgen(start)]
fn report_panics() {
    console_error_panic_hook::set_once();
}

/// Draws draw lists on one canvas.
#[wasm_bindgen]
pub struct Renderer(renderer::Renderer);

#[wasm_bindgen]
impl Renderer {
    /// Takes the canvas's context, which cannot be given to another back end afterwards.
    pub async fn create(canvas: web_sys::HtmlCanvasElement) -> Result<Renderer, JsError> {
        let renderer = renderer::Renderer::new(wgpu::SurfaceTarget::Canvas(canvas)).await;
        renderer.map(Renderer).map_err(|cause| JsError::new(&cause))
    }

    /// The longest side that a picture can have, in pixels.
    #[wasm_bindgen(getter, js_name = largestSize)]
    pub fn largest_size(&self) -> u32 {
        self.0.largest_size()
    }

    /// The `GPUDevice` or the `WebGL2RenderingContext`, to watch for its loss and for finished frames.
    #[wasm_bindgen(getter)]
    pub fn context(&self) -> JsValue {
        let context: Option<JsValue> = None;
        #[cfg(feature = "webgpu")]
        let context = context.or(self.0.device().as_webgpu().map(JsValue::from));
        #[cfg(feature = "webgl")]
        let context = context.or(self.0.device().as_webgl_context().map(JsValue::from));
        context.unwrap_or(JsValue::UNDEFINED)
    }

    /// Sizes the canvas and draws on it. `ratio` of its pixels make a CSS pixel.
    pub fn draw(&mut self, list: &[u8], width: u32, height: u32, ratio: f32) -> Result<(), JsError> {
        self.0.draw(list, [width, height], ratio).map_err(JsError::new)
    }
}
