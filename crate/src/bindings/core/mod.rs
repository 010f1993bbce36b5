//! The JavaScript side of the core.
