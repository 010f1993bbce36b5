//! Two fixed areas of wasm memory through which JavaScript passes options and reads results, and the last failure.
//!
//! `web/lib/arguments.ts` writes the first in the order in which [`Args`] reads it, and
//! `web/lib/replies.ts` reads the second in the order in which [`Reply`] writes it.

use std::cell::Cell;

use glam::{DVec3, Quat, Vec3};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{Error, Pose};

/// Numbers in each area. `web/lib/engine.ts` has the same figure.
const AREA: usize = 64;
/// Stands for an option that was left out. JavaScript passes NaN for a real negative infinity.
const OMITTED: f64 = f64::NEG_INFINITY;

thread_local! {
    static ARGS: [Cell<f64>; AREA] = const { [const { Cell::new(0.0) }; AREA] };
    static REPLY: [Cell<f64>; AREA] = const { [const { Cell::new(0.0) }; AREA] };
    static FAILURE: Cell<Option<Error>> = const { Cell::new(None) };
}

#[wasm_bindgen(js_name = argumentsAddress)]
pub fn arguments_address() -> usize {
    ARGS.with(|area| area.as_ptr() as usize)
}

#[wasm_bindgen(js_name = replyAddress)]
pub fn reply_address() -> usize {
    REPLY.with(|area| area.as_ptr() as usize)
}

/// Why the last call failed.
#[wasm_bindgen(js_name = takeFailure)]
pub fn take_failure() -> Option<String> {
    FAILURE.take().map(|error| error.to_string())
}

/// Runs a call's body, and keeps its error for [`take_failure`].
pub(crate) fn attempt<T>(body: impl FnOnce() -> Result<T, Error>) -> Option<T> {
    body().map_err(|error| FAILURE.set(Some(error))).ok()
}

/// [`attempt`] for a call that returns nothing.
pub(crate) fn succeeds(body: impl FnOnce() -> Result<(), Error>) -> bool {
    attempt(body).is_some()
}

/// Replaces a present or default value with an option that was given.
pub(crate) fn update<T>(value: &mut T, given: Option<T>) {
    if let Some(given) = given {
        *value = given;
    }
}

/// Reads a call's options in order. Each is `None` where it was left out, and takes its full width all the same.
#[derive(Default)]
pub(crate) struct Args {
    next: usize,
}

impl Args {
    #[inline]
    pub(crate) fn numbers<const N: usize>(&mut self) -> Option<[f64; N]> {
        let numbers: [f64; N] = ARGS.with(|area| std::array::from_fn(|i| area[self.next + i].get()));
        self.next += N;
        (numbers[0] != OMITTED).then_some(numbers)
    }

    /// Numbers that are known not to have been left out.
    #[inline(always)]
    pub(crate) fn given<const N: usize>(&mut self) -> [f32; N] {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = ARGS.with(|area| area[self.next % AREA].get()) as f32;
            self.next += 1;
        }
        numbers
    }

    pub(crate) fn number(&mut self) -> Option<f32> {
        self.numbers().map(|[number]| number as f32)
    }

    /// A whole number whose range JavaScript has checked.
    pub(crate) fn whole(&mut self) -> Option<i64> {
        self.numbers().map(|[number]| number as i64)
    }

    /// A set of layers, which JavaScript's bit operators may have made negative.
    pub(crate) fn bits(&mut self) -> Option<u32> {
        self.whole().map(|bits| bits as u32)
    }

    pub(crate) fn flag(&mut self) -> Option<bool> {
        self.numbers().map(|[number]| number != 0.0)
    }

    pub(crate) fn position(&mut self) -> Option<DVec3> {
        self.numbers().map(DVec3::from_array)
    }

    pub(crate) fn vector(&mut self) -> Option<Vec3> {
        self.position().map(|vector| vector.as_vec3())
    }

    pub(crate) fn rotation(&mut self) -> Option<Quat> {
        self.numbers().map(|numbers| Quat::from_array(numbers.map(|number| number as f32)))
    }
}

/// Writes a call's results in order.
#[derive(Default)]
pub(crate) struct Reply {
    next: usize,
}

impl Reply {
    pub(crate) fn numbers<const N: usize>(&mut self, numbers: [f64; N]) -> &mut Self {
        REPLY.with(|area| area[self.next..].iter().zip(numbers).for_each(|(cell, number)| cell.set(number)));
        self.next += N;
        self
    }

    pub(crate) fn number(&mut self, number: impl Into<f64>) -> &mut Self {
        self.numbers([number.into()])
    }

    pub(crate) fn vector(&mut self, vector: impl Into<DVec3>) -> &mut Self {
        self.numbers(vector.into().to_array())
    }

    pub(crate) fn rotation(&mut self, rotation: Quat) -> &mut Self {
        self.numbers(rotation.to_array().map(f64::from))
    }

    pub(crate) fn pose(&mut self, pose: Pose) -> &mut Self {
        self.vector(pose.position).rotation(pose.rotation)
    }
}

/// An id as a JavaScript number, which holds all of its 53 bits. NaN stands for none.
pub(crate) fn id_number(bits: Option<u64>) -> f64 {
    bits.map_or(f64::NAN, |bits| bits as f64)
}
