//! The colliders, and the one interface through which movers, footing and the camera see them.

mod casts;
pub(crate) mod collider;
pub(crate) mod nearby;
mod overlaps;
pub(crate) mod query;
mod registry;
pub(crate) mod room;
mod saving;
mod store;
pub(crate) mod touch;

pub(crate) use store::{Group, Scene};
