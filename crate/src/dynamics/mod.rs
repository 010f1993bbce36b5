//! Rigid bodies, solved by rapier3d.
//!
//! rapier keeps nothing between steps. Each step gathers the bodies that can touch into islands, and gives every
//! island that is awake a rapier world of its own, with just the geometry near it. So a pose and two velocities are
//! a body's whole state, snapshots are small and exact, large meshes are never copied, and an island far from the
//! origin is as precise as one at it. The price is that contacts start cold, which more substeps make up for.

pub(crate) mod convex_cache;
pub(crate) mod islands;
mod obstacles;
pub(crate) mod prop;
pub(crate) mod rigid_body;
pub(crate) mod solve;
