//! What a character wants, and the stages of its step. Movers do the moving.
//!
//! `step.rs` has the order of a step. Each stage is a function in a file of its own, and `modes/` says how the
//! character moves on the ground and in the air.

mod blend;
mod body;
mod changes;
mod commands;
mod contact_report;
mod controller;
mod conveyors;
mod crouch;
mod crowd;
mod drive;
#[cfg(all(feature = "bindings", not(feature = "scenario"), target_arch = "wasm32"))]
mod effort;
mod events;
mod fast_step;
mod holding;
mod input;
mod intent;
mod jump;
mod ledges;
mod local_gravity;
mod model;
mod modes;
mod orientation;
mod platforms;
#[cfg(feature = "dynamics")]
mod pushing;
mod recovery;
mod saving;
mod scripted;
mod sensors;
mod settings;
mod snapshot;
mod state;
mod stateless;
mod step;
mod support;
mod table;

pub(crate) use blend::Appearance;
pub use controller::Character;
pub(crate) use crowd::{Crowd, Member};
pub use events::{Contact, Event, EventKind};
pub use input::{Input, Movement};
pub use modes::MovementMode;
pub(crate) use scripted::Shares;
pub use settings::{Ledge, Locomotion, Mover, Settings};
pub(crate) use snapshot::CharacterSnapshot;
pub use stateless::{Move, Moved};
pub(crate) use step::{Environment, Workspace};
#[cfg(any(feature = "json", all(feature = "bindings", target_arch = "wasm32")))]
pub(crate) use table::SettingValue;
