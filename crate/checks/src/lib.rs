//! The manual's pages as documentation, so that `cargo test` runs their Rust samples.

#[cfg(all(doctest, not(target_arch = "wasm32")))]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
