//! The `separation` and `rigid-body` movers, and props.

#[cfg(feature = "dynamics")]
mod props;
mod rig;
#[cfg(feature = "dynamics")]
mod rigid_body;
mod separation;
