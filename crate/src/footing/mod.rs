//! Predictive foot placement: feet that stand on stairs, slopes and rubble under any gravity.
//!
//! A [`Rig`] is analysed once. [`World::add_footing`](crate::World::add_footing) then animates it on a character
//! at every step, or [`World::correct_pose`](crate::World::correct_pose) corrects a pose that an engine has made.
//!
//! ```
//! use surefoot::{Collider, Settings, Shape, World, footing::Rig};
//!
//! let mut world = World::default();
//! world.add_collider(Collider::new(Shape::cuboid([5.0, 0.5, 5.0])?))?;
//! let hero = world.add_character([0.0, 0.5, 0.0], Settings::default())?;
//! world.add_footing(hero, Rig::mannequin())?;
//! for _ in 0..30 {
//!     world.step(1.0 / 60.0)?;
//! }
//! for leg in world.footing(hero)?.legs() {
//!     assert!(leg.planted && (leg.heel.y - 0.5).abs() < 0.001);
//! }
//! # Ok::<(), surefoot::Error>(())
//! ```

mod animator;
mod blend;
mod bones;
mod cadence;
mod carriage;
mod character_motion;
mod clearance;
mod data;
mod detail;
mod foot;
mod footsteps;
mod ground;
mod holds;
mod ik;
mod inertia;
mod instance;
pub(crate) mod mannequin;
mod marks;
mod math;
mod pelvis;
mod prefetch;
mod rig;
mod skeleton_pose;
mod solver;
mod stages;
mod transform;
mod trs;
mod vectors;
mod warp;
mod weights;

pub(crate) use character_motion::CharacterMotion;
pub use data::{ArmJoints, Clip, Joint, LegJoints, Plant, Playing, Property, RigData, Role, Track};
pub use detail::Detail;
pub use footsteps::Footstep;
pub use ik::{Bent, TwoBone};
pub use instance::{Arm, Footing, Leg};
#[cfg(feature = "scenario")]
pub(crate) use marks::{Mark, MarkKind};
pub use rig::Rig;
pub(crate) use solver::Scratch;
pub use stages::Stages;
pub use transform::Transform;
