//! The scenario format, the built-in scenarios, and recorded runs.
#![cfg(feature = "scenario")]

mod abilities;
mod built_in;
mod flips;
mod format;
mod frozen;
mod fuzz;
mod online;
mod parkour;
mod pieces;
mod player;
#[cfg(feature = "dynamics")]
mod rigid_bodies;
mod rules;
mod timeline;
mod vehicles;
