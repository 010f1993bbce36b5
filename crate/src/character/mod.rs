//! What a character wants, and the stages of its step. Movers do the moving.

mod body;
mod crowd;
#[cfg(feature = "dynamics")]
mod driving;
mod events;
mod falling;
mod frame;
mod input;
mod intent;
mod ledges;
mod model;
#[cfg(feature = "dynamics")]
mod pushing;
mod room;
mod sensing;
mod separating;
mod settings;
mod skating;
mod state;
mod step;
mod strolling;
mod table;
mod walking;

pub use body::Character;
pub(crate) use crowd::Crowd;
pub use events::{Contact, Event, EventKind};
pub use input::{Input, Movement};
pub use settings::{Ledge, Locomotion, Mover, Settings};
pub(crate) use step::{Environment, Workspace};
#[cfg(any(feature = "scenario", all(feature = "bindings", target_arch = "wasm32", not(feature = "render"))))]
pub(crate) use table::SettingValue;
