//! One character's snapshot, keys and streaming, prediction and saved games. The right value is nearly always the bits
//! of a twin that was left alone.
#![cfg(not(target_arch = "wasm32"))]

mod bad_input;
mod following;
mod keys;
mod park;
mod prediction;
#[path = "../moving/random.rs"]
#[allow(dead_code, reason = "other tests use the rest")]
mod random;
mod saved_games;
mod snapshots;
#[path = "../controller/stage.rs"]
#[allow(dead_code, reason = "other tests use the rest")]
mod stage;
