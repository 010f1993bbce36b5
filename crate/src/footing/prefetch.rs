//! A crowd's footings do not fit in the processor's cache. Asked for one by one as a step needs them, their lines of
//! memory take longer to come than the step takes to compute. Asked for together, they come side by side.

use core::mem::MaybeUninit;

const CACHE_LINE: usize = 64;

/// Reads a byte of each cache line of a value. Wasm has no instruction that only asks for one.
#[inline(always)]
pub(super) fn prefetch<T: ?Sized>(value: &T) {
    let start = core::ptr::from_ref(value).cast::<MaybeUninit<u8>>();
    let mut offset = 0;
    while offset < size_of_val(value) {
        // SAFETY: the byte is within a borrowed value, and `MaybeUninit` allows it to be padding.
        unsafe { start.add(offset).read_volatile() };
        offset += CACHE_LINE;
    }
}
