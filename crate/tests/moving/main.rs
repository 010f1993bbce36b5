//! The ten rules of a world that moves, on random scenes with platforms, crowds, crouching, flips and fields together.
//!
//! `SUREFOOT_SCENES=5000` makes each test a soak of that many scenes, and `SUREFOOT_SCENES=71..72` plays scene 71 alone.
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
    let seeds = random::seeds(count);
    let count = seeds.end - seeds.start;
    let faults: Vec<_> = seeds.filter_map(|seed| Some(format!("scene {seed}: {}", check(seed).err()?))).collect();
    let report = format!("{} of {count} scenes\n{}", faults.len(), faults[..faults.len().min(60)].join("\n"));
    assert!(faults.len() as u64 <= (allowed * count).div_ceil(100), "{report}");
    println!("{report}");
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}
