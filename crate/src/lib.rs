//! A 3D character controller for any direction of gravity.

#[cfg(all(feature = "bindings", target_arch = "wasm32"))]
mod bindings;
mod camera;
#[cfg(any(feature = "scenario", feature = "render"))]
mod draw;
pub mod footing;
#[cfg(all(feature = "render", target_arch = "wasm32"))]
mod render;
#[cfg(feature = "scenario")]
pub mod scenario;

pub use glam;
