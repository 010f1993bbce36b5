//! All of JavaScript. A renderer build holds the renderer alone; every other build holds the core.

use wasm_bindgen::prelude::wasm_bindgen;

#[cfg(not(feature = "render"))]
mod core;
#[cfg(not(feature = "render"))]
mod footing;
#[cfg(feature = "render")]
mod renderer;
#[cfg(all(feature = "scenario", not(feature = "render")))]
mod simulation;

/// A panic is a bug, and without this its report would be the one word "unreachable".
#[wasm_bindgen(start)]
fn report_panics() {
    console_error_panic_hook::set_once();
}
