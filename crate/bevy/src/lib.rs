#![doc = include_str!("../README.md")]
//!
//! # Where to look
//!
//! | For | See |
//! | --- | --- |
//! | When things run | [`SurefootPlugin`], [`SurefootSystems`] |
//! | A character | [`Character`], [`CharacterInput`], [`CharacterState`] |
//! | Impulses, dashes and root motion | [`Simulation::character_mut`] |
//! | A level | [`Collider`], [`MeshColliders`], [`Surface`] |
//! | Things that move | [`Platform`], [`Prop`] |
//! | Which way is down | [`Gravity`], [`GravityField`] |
//! | A camera that stays out of walls | [`OrbitCamera`] |
//! | A model's feet on the ground | [`Footing`] |
//! | Raycasts and overlaps | [`SpatialQuery`] |
//! | Messages | [`CharacterEvent`], [`Footstep`], [`CollidersReady`], [`SurefootError`] |

#![warn(missing_docs)]
#![allow(clippy::type_complexity, reason = "a system's parameters spell out its queries")]

mod bodies;
mod camera;
mod changes;
mod character;
mod collider;
mod events;
mod field;
mod footing;
mod hierarchy;
mod platform;
mod plugin;
mod query;
mod report;
mod simulation;

pub use camera::OrbitCamera;
pub use character::{Character, CharacterInput, CharacterState, Contact};
pub use collider::{Collider, CollidersReady, MeshColliders, NoCollider, Prop, Surface};
pub use events::{CharacterEvent, CharacterEventKind};
pub use field::GravityField;
pub use footing::{Footing, FootingState, Footstep};
pub use platform::Platform;
pub use plugin::{SurefootPlugin, SurefootSystems};
pub use query::{SpatialFilter, SpatialHit, SpatialQuery};
pub use report::SurefootError;
pub use simulation::{Gravity, Simulation};
pub use surefoot;

/// What a game uses, for `use bevy_surefoot::prelude::*`.
pub mod prelude {
    #[doc(no_inline)]
    pub use surefoot::{CameraSettings, FieldShape, Ledge, Locomotion, Movement, MovementMode, Settings, Shape};

    #[doc(no_inline)]
    pub use crate::{
        Character, CharacterEvent, CharacterEventKind, CharacterInput, CharacterState, Collider, CollidersReady,
        Footing, FootingState, Footstep, Gravity, GravityField, MeshColliders, NoCollider, OrbitCamera, Platform, Prop,
        Simulation, SpatialFilter, SpatialHit, SpatialQuery, SurefootError, SurefootPlugin, SurefootSystems, Surface,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
mod manual {}
