//! The ten rules of a world that moves, on random scenes with platforms, crowds, crouching, flips and fields together.
//!
//! `SUREFOOT_SCENES=5000` makes each test a soak of that many scenes.
#![cfg(not(target_arch = "wasm32"))]

mod invariance;
mod judge;
mod play;
mod random;
mod scene;
mod soundness;
mod volumes;

/// Checks seeded scenes, and fails with what is wrong if over `allowed` in a hundred are.
#[track_caller]
fn check_scenes(count: u64, allowed: u64, check: impl Fn(u64) -> Result<(), String>) {
    let count = std::env::var("SUREFOOT_SCENES").map_or(count, |count| count.parse().unwrap());
    let faults: Vec<_> = (0..count).filter_map(|seed| Some(format!("scene {seed}: {}", check(seed).err()?))).collect();
    let report = format!("{} of {count} scenes\n{}", faults.len(), faults[..faults.len().min(12)].join("\n"));
    assert!(faults.len() as u64 <= (allowed * count).div_ceil(100), "{report}");
    println!("{report}");
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}
