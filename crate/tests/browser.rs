//! The behaviour tests again, for `wasm-pack test --headless --chrome crate`. wasm-pack runs a test program either in
//! Node or in a browser, so each needs its own.
#![cfg(target_arch = "wasm32")]

#[path = "camera/main.rs"]
mod camera;
#[path = "controller/main.rs"]
mod controller;
#[path = "movers/main.rs"]
mod movers;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
