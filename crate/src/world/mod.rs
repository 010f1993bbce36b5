//! The world: its colliders, gravity and characters, the order of a step, and snapshots.

mod character_snapshot;
mod contents;
mod footing;
mod prediction;
#[cfg(feature = "dynamics")]
mod props;
mod queries;
#[cfg(any(feature = "json", all(feature = "bindings", target_arch = "wasm32")))]
mod saved_game;
#[cfg(feature = "json")]
mod saved_json;
mod snapshot;
mod stepping;

use std::collections::VecDeque;
use std::fmt;

pub use self::prediction::PredictionSettings;
#[cfg(all(feature = "bindings", target_arch = "wasm32", not(feature = "scenario")))]
pub(crate) use self::saved_game::SavedCharacter;
use crate::character::{Character, Crowd, Event, Shares, Workspace};
use crate::collision::CollisionWorld;
use crate::gravity::field_set::FieldSet;
use crate::gravity::frame::Gravity;
use crate::slots::Slots;

/// Colliders, gravity, and the characters that move among them.
///
/// A clone shares the shapes' memory, and steps on by itself.
#[derive(Clone, Default)]
pub struct World {
    collision: CollisionWorld,
    characters: Slots<Character>,
    fields: FieldSet,
    gravity: Gravity,
    /// Whether gravity was last set by its direction alone.
    directed: bool,
    /// Whether any character may be in a moving frame, though no collider moves any more.
    riding: bool,
    clock: stepping::Clock,
    /// How much of the game's own moves the slice of a step that is under way makes.
    script_shares: Shares,
    events: VecDeque<Event>,
    footings: footing::Footings,
    prediction: Option<Box<prediction::Prediction>>,
    #[cfg(feature = "dynamics")]
    props: props::Props,
    crowd: Crowd,
    /// One for each part of the characters that is stepped on its own thread.
    workspaces: Vec<Workspace>,
}

/// A summary: the geometry would run to megabytes.
impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let characters = self.characters().count();
        f.debug_struct("World").field("gravity", &self.gravity).field("characters", &characters).finish_non_exhaustive()
    }
}
