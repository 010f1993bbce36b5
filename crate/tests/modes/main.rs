//! The movement modes, and the tools for a game's own moves. Expected values come from geometry and physics.
//!
//! Most tests run in each of `course::SETUPS`: under turned gravity, on moving and turning colliders, at 30 and 240
//! steps a second, with the other movers, and restored from a snapshot before every step.
#![cfg(not(target_arch = "wasm32"))]

mod climbing;
mod course;
mod dashing;
mod flying;
mod ledges;
mod own_moves;
#[path = "../moving/random.rs"]
#[allow(dead_code, reason = "other tests use the rest")]
mod random;
mod soak;
#[path = "../controller/stage.rs"]
#[allow(dead_code, reason = "other tests use the rest")]
mod stage;
mod surfaces;
mod swimming;
mod walls;
