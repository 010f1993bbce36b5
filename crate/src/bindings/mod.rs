//! All of JavaScript. A wasm file holds the library or, with the `scenario` feature, the playground's simulation.

#[cfg(not(feature = "scenario"))]
mod core;
#[cfg(not(feature = "scenario"))]
mod footing;
#[cfg(feature = "scenario")]
mod simulation;

// The playground takes a rig as the library does, and leaves out the library's other calls.
#[cfg(feature = "scenario")]
mod core {
    #[allow(dead_code, reason = "only a rig's failures pass through it here")]
    pub(crate) mod exchange;
}
#[cfg(feature = "scenario")]
mod footing {
    mod rig;
    pub(crate) use rig::JsRig;
}

/// A panic is a bug, and without this its report would be the one word "unreachable". The library's builds leave it
/// out, together with all that formats a panic: see `scripts/rewrite-wasm.mjs`.
#[cfg(feature = "scenario")]
#[wasm_bindgen::prelude::wasm_bindgen(start)]
fn report_panics() {
    console_error_panic_hook::set_once();
}
