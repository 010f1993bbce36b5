//! Footing, judged from the geometry that it walks on.
#![cfg(not(target_arch = "wasm32"))]

mod bad_input;
mod builds;
mod changes;
mod detail;
mod directions;
mod figure;
mod footsteps;
mod gaits;
mod ik;
mod leaps;
mod manner;
mod modes;
mod natural;
mod overhangs;
mod rigs;
mod situations;
mod surfaces;
mod terrain;
mod walk;
mod wandering;
