//! The controller through its public API. Expected values come from geometry and physics.

mod aligning;
mod bad_input;
mod crowds;
mod filters;
mod gravity;
mod jumping;
mod ledges;
mod memory;
mod moving_fields;
mod platforms;
#[cfg(not(target_arch = "wasm32"))]
mod properties;
mod queries;
mod rollback;
mod sizes;
mod stage;
mod triangles;
mod vehicles;
mod walking;
