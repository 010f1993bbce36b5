//! How a capsule meets the world. Nothing here knows what a character wants.
//!
//! The `sweep` mover works in strides of at most half the capsule's radius, so its axis can never jump a surface.
//! At the end of a stride each near primitive gives a plane that is safe for the whole move, and the planes are
//! solved together, exactly. Most strides look at the world once.

pub(crate) mod clearing;
mod floor;
pub(crate) mod ground;
pub(crate) mod level;
mod planes;
pub(crate) mod platforms;
mod recover;
pub(crate) mod ride;
pub(crate) mod separation;
mod slide;
pub(crate) mod sweep;
pub(crate) mod trace;
pub(crate) mod walk;
