//! Gravity as a quaternion and a strength, the fields that turn it, and signed angles.

pub(crate) mod angle;
pub(crate) mod field;
pub(crate) mod field_set;
pub(crate) mod frame;
