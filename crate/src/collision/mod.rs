//! The colliders, and the one interface through which movers, footing and the camera see them.

pub(crate) mod candidates;
mod casts;
pub(crate) mod changes;
pub(crate) mod clearance;
pub(crate) mod collider;
pub(crate) mod contacts;
mod inside;
mod keys;
mod movers;
mod overlaps;
pub(crate) mod path;
pub(crate) mod query;
pub(crate) mod query_shape;
mod registry;
mod reshape;
pub(crate) mod resting;
mod saving;
pub(crate) mod scene;
mod shape_library;
mod store;
mod water;

pub(crate) use store::{CollisionWorld, Group};
