//! A 3D character controller for any direction of gravity.
//!
//! A [`World`] holds [`Collider`]s, [`Gravity`] and [`Character`]s. Give each character an [`Input`], step the world,
//! and read back where they are. Units are metres and seconds, and a character's position is its feet.
//!
//! ```
//! use surefoot::{Collider, Input, Settings, Shape, World};
//!
//! let mut world = World::default();
//! let slab = Collider::new(Shape::cuboid([50.0, 0.5, 50.0])?);
//! world.add_collider(slab.clone().at([0.0, -0.5, 0.0]))?;
//! let ceiling = world.add_collider(slab.at([0.0, 4.5, 0.0]))?;
//! let hero = world.add_character([0.0, 0.0, 0.0], Settings::default())?;
//!
//! world.character_mut(hero)?.set_input(Input::stick(0.0, 1.0, 0.0))?;
//! world.set_gravity_direction([0.0, 1.0, 0.0])?;
//! for _ in 0..120 {
//!     world.step(1.0 / 60.0)?;
//! }
//! assert_eq!(world.character(hero)?.ground_collider(), Some(ceiling));
//! # Ok::<(), surefoot::Error>(())
//! ```
//!
//! | For | See |
//! | --- | --- |
//! | A game loop at any frame rate | [`World::advance`], [`Character::pose`] |
//! | Tuning | [`Settings`] |
//! | Swimming, climbing, ledges, wall jumps | [`MovementMode`] |
//! | Moves of your own | [`Character::move_by`], [`Character::set_velocity`], [`World::move_and_slide`] |
//! | Platforms | [`World::move_collider`] |
//! | Shots and blasts | [`World::cast_ray_filtered`], [`World::overlap`] |
//! | Planets and gravity zones | [`Field`] |
//! | Rollback | [`World::snapshot`], [`World::restore`], [`World::hash`] |
//! | A client that predicts its character | [`World::snapshot_character`], [`World::predict`], [`Collider::key`] |
//! | A camera that stays out of walls | [`OrbitCamera`] |
//! | A model's feet on the ground | [`footing`] |
//!
//! A call that gets bad input returns an [`Error`] that names the cause, and changes nothing.
//!
//! # Features
//!
//! None is on by default.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `deterministic` | The same bits on every platform, wasm included. It makes glam scalar for the whole build |
//! | `parallel` | Steps characters on rayon, with the result of one thread |
//! | `dynamics` | Props and [`Mover::RigidBody`], on rapier3d |
//! | `json` | Characters as JSON, for saved games |
//! | `scenario` | The playground's scenario files and recordings |
//! | `schema` | The JSON Schema of those files |
//!
//! The other features build the playground and the npm package, and add nothing to the Rust API.

#[cfg(all(feature = "bindings", target_arch = "wasm32"))]
mod bindings;
mod camera;
mod character;
mod codec;
mod collision;
#[cfg(feature = "scenario")]
mod draw;
#[cfg(feature = "dynamics")]
mod dynamics;
mod error;
pub mod footing;
mod geometry;
mod gravity;
mod math;
mod mover;
#[cfg(feature = "scenario")]
pub mod scenario;
mod slots;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod testing;
mod world;

pub use camera::{CameraSettings, OrbitCamera};
pub use character::{
    Character, Contact, Event, EventKind, Input, Ledge, Locomotion, Move, Moved, Movement, MovementMode, Mover,
    Settings,
};
pub use collision::collider::{Collider, ColliderOptions};
pub use collision::query::{Filter, FilteredHit, Hit, Ray, Target};
pub use error::Error;
pub use geometry::shape::Shape;
pub use glam;
pub use gravity::angle::{signed_angle, signed_twist};
pub use gravity::field::{Field, FieldShape};
pub use gravity::frame::Gravity;
pub use math::Pose;
pub use slots::{CharacterId, ColliderId, FieldId};
pub use world::{PredictionSettings, World};
