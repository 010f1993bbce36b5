//! The plugin in a real `App`, without a window.

mod camera;
mod characters;
mod colliders;
mod faults;
mod footing;
mod game;
mod gravity;
mod meshes;
mod platforms;
#[cfg(feature = "dynamics")]
mod props;
mod queries;
