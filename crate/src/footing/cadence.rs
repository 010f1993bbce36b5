//! How many steps to take: from the speed, the clips' own stride, the slope and the stairs.

use super::animator::Situation;
use super::ground::Flight;
use super::math::{mix, smoothstep};

/// Leg lengths. Steps get shorter where one would climb more, and where a walk's cycle would cover more.
const MOST_STEP_RISE: f32 = 0.27;
const MOST_WALKING_STRIDE: f32 = 1.65;
/// Leg lengths that a step may climb on stairs, where taking fewer treads would patter.
const MOST_STAIR_RISE: f32 = 0.42;
/// Leg lengths that a step may go across the hips.
const MOST_SIDE_STEP: f32 = 0.33;
/// Cycles a second, for a leg of one metre, beyond which steps are not shortened any more: on a slope at a walk, and
/// on stairs or at a run.
const BRISK_CADENCE: f32 = 1.6;
const FASTEST_CADENCE: f32 = 2.45;
/// The longest stride against its clip's, at a walk and at a run.
const MOST_STRETCH: [f32; 2] = [1.2, 1.45];
/// Steps are this much quicker, and shorter, when a forward gait is played in reverse.
const REVERSED_HURRY: f32 = 1.15;

/// The gaits that are blended, at rate 1.
#[derive(Clone, Copy, Default)]
pub(super) struct Stride {
    /// Metres of one cycle, and cycles a second.
    pub length: f32,
    pub cadence: f32,
}

/// From 0 to 1: how far a speed is one to walk at, with a foot always down, by its Froude number.
pub(super) fn walking(speed: f32, leg: f32) -> f32 {
    1.0 - smoothstep(0.25, 0.5, speed * speed / (9.81 * leg))
}

/// Cycles a second: what suits level ground, and what suits this ground. `speed` is along the slope.
pub(super) fn choose(now: &Situation, stride: Stride, speed: f32, leg: f32, reversed: bool) -> [f32; 2] {
    let walking = walking(now.travel.speed, leg);
    // Going faster, a walker takes steps that are longer and quicker in equal measure. A runner's mostly get longer.
    let quicker = mix((speed / (stride.cadence * stride.length)).sqrt(), 1.0, 0.3 * (1.0 - walking));
    // A longer stride in a crouch would put the knee behind on the ground.
    let stretches = now.free_stride && !now.body.crouching;
    let longest = stride.length * if stretches { mix(MOST_STRETCH[1], MOST_STRETCH[0], walking) } else { 1.0 };
    let preferred =
        (stride.cadence * quicker.max(0.65)).max(speed / longest) * if reversed { REVERSED_HURRY } else { 1.0 };

    let for_climbing = now.travel.speed * now.rise.abs() / (2.0 * MOST_STEP_RISE * leg);
    let for_reach = (walking * speed / MOST_WALKING_STRIDE).max(speed * now.warp.slip / (2.0 * MOST_SIDE_STEP)) / leg;
    let brisk = mix(FASTEST_CADENCE, BRISK_CADENCE, walking) / leg.sqrt();
    let cadence = match now.flight.filter(|_| now.free_stride) {
        // Falling into step with the treads: feet that have to reach forwards for theirs are early.
        Some(flight) => {
            on_stairs(flight, now.travel.speed, preferred.max(for_reach.min(brisk)), brisk, leg)
                * (1.0 - 0.3 * (now.lead / flight.tread).clamp(-0.5, 0.5))
        }
        None => preferred.max(for_climbing.max(for_reach).min(brisk)),
    };
    [preferred, cadence]
}

/// The cadence at which each step takes a whole number of treads: as many as suit the legs, or more if it must.
fn on_stairs(flight: Flight, speed: f32, preferred: f32, brisk: f32, leg: f32) -> f32 {
    let singly = speed / (2.0 * flight.tread);
    let suited = (1.15 * singly / preferred).min(MOST_STEP_RISE * leg / flight.riser).floor();
    let unhurried = (singly / brisk).ceil().min((MOST_STAIR_RISE * leg / flight.riser).floor());
    let needed = (singly * leg.sqrt() / FASTEST_CADENCE).ceil();
    (singly / suited.max(unhurried).max(needed).max(1.0)).max(0.8 * preferred)
}
