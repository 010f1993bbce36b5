//! A 3D character controller for any direction of gravity.

#[cfg(all(feature = "bindings", target_arch = "wasm32"))]
mod bindings;
mod camera;
mod character;
mod codec;
#[cfg(any(feature = "scenario", feature = "render"))]
mod draw;
#[cfg(feature = "dynamics")]
mod dynamics;
mod error;
pub mod footing;
mod geometry;
mod gravity;
mod math;
mod mover;
#[cfg(all(feature = "render", target_arch = "wasm32"))]
mod render;
#[cfg(feature = "scenario")]
pub mod scenario;
mod scene;
mod slots;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod testing;
mod world;

pub use camera::{CameraSettings, OrbitCamera};
pub use character::{Character, Contact, Event, EventKind, Input, Ledge, Locomotion, Movement, Mover, Settings};
pub use error::Error;
pub use geometry::shape::Shape;
pub use glam;
pub use gravity::angle::{signed_angle, signed_twist};
pub use gravity::field::{Field, FieldShape};
pub use gravity::frame::Gravity;
pub use math::Pose;
pub use scene::collider::{Collider, ColliderOptions};
pub use scene::query::{Hit, Ray};
pub use slots::{CharacterId, ColliderId, FieldId};
pub use world::World;
