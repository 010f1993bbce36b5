//! The JavaScript side of the renderer.
