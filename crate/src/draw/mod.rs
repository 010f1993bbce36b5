//! The draw list.
