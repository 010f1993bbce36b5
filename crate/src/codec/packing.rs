//! The same values as a stream of bits, for what goes over a network. Nothing is rounded.
//!
//! A flag takes one bit and a small whole number five. Most floats of a state are zero, or repeat an earlier one but
//! for their sign, and take two or nine.

/// How many different floats can be repeated.
const INDEX_BITS: u32 = 6;
const SIGN: u32 = 1 << 31;

/// Where a writer or a reader is in its stream.
pub(crate) struct Packing {
    /// How many bits of the last byte are still free, or still unread.
    left: u32,
    /// The last byte that was read.
    held: u8,
    seen: [u32; 1 << INDEX_BITS],
    count: usize,
    /// Whether reading has stopped at an infinity or a NaN.
    pub met_non_finite: bool,
}

impl Packing {
    pub fn new() -> Self {
        Self { left: 0, held: 0, seen: [1f32.to_bits(); 1 << INDEX_BITS], count: 1, met_non_finite: false }
    }

    fn note(&mut self, magnitude: u32) {
        if let Some(free) = self.seen.get_mut(self.count) {
            *free = magnitude;
            self.count += 1;
        }
    }

    /// `value` has no bits beyond `count`.
    #[inline(never)]
    pub fn put_bits(&mut self, bytes: &mut Vec<u8>, mut value: u64, mut count: u32) {
        while count > 0 {
            if self.left == 0 {
                bytes.push(0);
                self.left = 8;
            }
            bytes.last_mut().into_iter().for_each(|last| *last |= (value << (8 - self.left)) as u8);
            let taken = count.min(self.left);
            (value, count, self.left) = (value >> taken, count - taken, self.left - taken);
        }
    }

    #[inline(never)]
    pub fn get_bits(&mut self, bytes: &mut &[u8], count: u32) -> Option<u64> {
        let (mut value, mut done) = (0, 0);
        while done < count {
            if self.left == 0 {
                (self.held, self.left) = (*bytes.split_off_first()?, 8);
            }
            let taken = (count - done).min(self.left);
            value |= (u64::from(self.held >> (8 - self.left)) & ((1 << taken) - 1)) << done;
            (done, self.left) = (done + taken, self.left - taken);
        }
        Some(value)
    }

    /// Four bits at a time, each four with a fifth that says whether more follow.
    #[inline(never)]
    pub fn put_whole(&mut self, bytes: &mut Vec<u8>, mut value: u64) {
        while value > 15 {
            self.put_bits(bytes, value & 15 | 16, 5);
            value >>= 4;
        }
        self.put_bits(bytes, value, 5);
    }

    #[inline(never)]
    pub fn get_whole(&mut self, bytes: &mut &[u8]) -> Option<u64> {
        let mut value = 0;
        for group in 0..16 {
            let bits = self.get_bits(bytes, 5)?;
            value |= (bits & 15) << (4 * group);
            if bits < 16 {
                return Some(value);
            }
        }
        None
    }

    /// Its sign, whether it is other than zero, whether it is new, and then its magnitude or its place among the old.
    pub fn put_f32(&mut self, bytes: &mut Vec<u8>, value: f32) {
        let (sign, magnitude) = (u64::from(value.is_sign_negative()), value.to_bits() & !SIGN);
        if magnitude == 0 {
            self.put_bits(bytes, sign, 2);
        } else if let Some(index) = self.seen[..self.count].iter().position(|&seen| seen == magnitude) {
            self.put_bits(bytes, sign | 0b010 | (index as u64) << 3, 3 + INDEX_BITS);
        } else {
            self.note(magnitude);
            self.put_bits(bytes, sign | 0b110 | u64::from(magnitude) << 3, 3 + 31);
        }
    }

    pub fn get_f32(&mut self, bytes: &mut &[u8]) -> Option<f32> {
        let head = self.get_bits(bytes, 2)? as u32;
        let mut magnitude = 0;
        if head & 0b10 != 0 && self.get_bits(bytes, 1)? == 0 {
            let index = self.get_bits(bytes, INDEX_BITS)? as usize;
            magnitude = *self.seen[..self.count].get(index)?;
        } else if head & 0b10 != 0 {
            magnitude = self.get_bits(bytes, 31)? as u32;
            self.note(magnitude);
        }
        let value = f32::from_bits(head << 31 | magnitude);
        self.finite(value.is_finite()).then_some(value)
    }

    pub fn put_f64(&mut self, bytes: &mut Vec<u8>, value: f64) {
        self.put_bits(bytes, value.to_bits(), 64);
    }

    pub fn get_f64(&mut self, bytes: &mut &[u8]) -> Option<f64> {
        let value = f64::from_bits(self.get_bits(bytes, 64)?);
        self.finite(value.is_finite()).then_some(value)
    }

    fn finite(&mut self, is_finite: bool) -> bool {
        self.met_non_finite |= !is_finite;
        is_finite
    }
}
