//! Shapes, their trees, and the distance from a capsule to them. Nothing here knows of colliders or characters.

pub(crate) mod bounds;
pub(crate) mod cuboid;
pub(crate) mod kernel;
pub(crate) mod lanes;
pub(crate) mod mesh;
pub(crate) mod round;
pub(crate) mod shape;
pub(crate) mod slices;
pub(crate) mod solids;
pub(crate) mod swept_box;
pub(crate) mod tree;
