//! The colliders, and the one interface through which movers, footing and the camera see them.

pub(crate) mod candidates;
mod casts;
pub(crate) mod clearance;
pub(crate) mod collider;
pub(crate) mod contacts;
mod overlaps;
pub(crate) mod query;
mod registry;
mod saving;
mod store;

pub(crate) use store::{CollisionWorld, Group};
