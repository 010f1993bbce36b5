//! All of JavaScript. A renderer build holds the renderer alone; every other build holds the core.

#[cfg(not(feature = "render"))]
mod core;
#[cfg(not(feature = "render"))]
mod footing;
#[cfg(feature = "render")]
mod renderer;
#[cfg(all(feature = "scenario", not(feature = "render")))]
mod simulation;
