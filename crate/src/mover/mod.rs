//! How a capsule meets the world. Nothing here knows of a character, or of what one wants.
//!
//! A [`capsule::CapsuleMover`] holds one capsule and asks the world what is near it. Each other file is an algorithm:
//! a function that takes the mover and a start position, and returns where the capsule ends and what it met.
//!
//! Moves are cut into substeps of at most half the radius, so the capsule's axis can never jump a surface. At the
//! end of a substep each near primitive gives a plane that is safe for the whole move, and the planes are solved
//! together, exactly. Most substeps take one query.

pub(crate) mod capsule;
pub(crate) mod cast;
pub(crate) mod coast;
pub(crate) mod contact_set;
pub(crate) mod depenetration;
pub(crate) mod floor_ray;
pub(crate) mod free_space;
pub(crate) mod ground;
pub(crate) mod holds;
pub(crate) mod horizontal;
mod plane_solver;
pub(crate) mod platforms;
pub(crate) mod rotation;
pub(crate) mod separation;
pub(crate) mod slide;
mod snap;
mod step_up;
pub(crate) mod tolerances;
pub(crate) mod trace;
pub(crate) mod travel;
mod tread;
pub(crate) mod walk;
pub(crate) mod walk_rules;
