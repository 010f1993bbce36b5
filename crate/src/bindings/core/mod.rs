//! The core as `web/lib` calls it: numbers in, numbers out, and no JavaScript objects.
//!
//! Options travel through the [`exchange`] areas. A call that can fail returns `false` or `undefined`
//! and leaves its message for `takeFailure`, so that a call that succeeds allocates on neither side.

mod camera;
mod characters;
mod colliders;
pub(crate) mod exchange;
mod gravity;
mod moves;
mod prediction;
mod queries;
mod saved;
mod settings;
mod shapes;
mod world;

pub(crate) use characters::character_id;
pub(crate) use world::RawWorld;
