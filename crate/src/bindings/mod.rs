//! All of JavaScript. A build holds a renderer, the library, the page's simulation, or with `dynamics` the last two.

use wasm_bindgen::prelude::wasm_bindgen;

#[cfg(not(any(feature = "render", all(feature = "scenario", not(feature = "dynamics")))))]
mod core;
#[cfg(not(any(feature = "render", all(feature = "scenario", not(feature = "dynamics")))))]
mod footing;
#[cfg(feature = "render")]
mod renderer;
#[cfg(all(feature = "scenario", not(feature = "render")))]
mod simulation;

// The page's first download takes a rig as the library does, and leaves out the library's other calls.
#[cfg(all(feature = "scenario", not(any(feature = "dynamics", feature = "render"))))]
mod core {
    #[allow(dead_code, reason = "only a rig's failures pass through it here")]
    pub(crate) mod exchange;
}
#[cfg(all(feature = "scenario", not(any(feature = "dynamics", feature = "render"))))]
mod footing {
    mod rig;
    pub(crate) use rig::JsRig;
}

/// A panic is a bug, and without this its report would be the one word "unreachable".
#[wasm_bindgen(start)]
fn report_panics() {
    console_error_panic_hook::set_once();
}
