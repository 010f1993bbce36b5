//! Files of version 1 that every later release must read. The fixtures never change.

use surefoot::scenario::Session;

/// It uses every field that needs no rigid bodies, and holds a recording with every kind of command.
pub const EVERYTHING: &str = include_str!("fixtures/everything-v1.json");
