//! The `separation` and `rigid-body` movers, and props.

mod rig;
mod separation;
