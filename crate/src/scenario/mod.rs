//! Scenarios: levels with their gravity, characters and goals, as JSON, and recorded runs of them.
//!
//! A [`Session`] runs a scenario from one [`Controls`] a tick, just as the playground does, and to the same bits with
//! the `deterministic` feature. It can thus turn a shared run into a test.
//!
//! ```
//! use surefoot::scenario::{Controls, Session};
//!
//! let json = r#"{ "version": 1, "pieces": [{ "shape": { "box": { "size": [20, 1, 20] } }, "position": [0, -0.5, 0] }] }"#;
//! let mut played = Session::new(json)?;
//! let mut controls = Controls::default();
//! controls.stick = [0.0, 1.0];
//! for _ in 0..60 {
//!     played.tick(&controls)?;
//! }
//!
//! let mut replayed = Session::new(json)?;
//! replayed.load_recording(&played.recording()?)?;
//! replayed.seek(60)?;
//! assert_eq!(replayed.world().hash(), played.world().hash());
//! # Ok::<(), surefoot::scenario::ScenarioError>(())
//! ```
#![cfg_attr(
    not(all(feature = "bindings", target_arch = "wasm32")),
    allow(dead_code, unused_imports, reason = "much of this serves only the playground's bindings")
)]

pub(crate) mod command;
pub(crate) mod controls;
mod error;
pub(crate) mod format;
mod generators;
pub(crate) mod inspect;
mod limits;
mod obstacle;
pub(crate) mod piece_shapes;
mod platform_motion;
mod recording;
mod report;
mod run;
#[cfg(feature = "schema")]
mod schema;
mod session;
pub(crate) mod spawn;
mod stage;
pub(crate) mod view;
pub(crate) mod viewpoint;

#[cfg(feature = "schema")]
pub use self::schema::schema;
pub use self::{controls::Controls, error::ScenarioError, session::Session};
