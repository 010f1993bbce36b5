//! An adaptive binary arithmetic coder.
//!
//! Every method takes a value and returns one: when writing, the value given; when reading, the value read. The
//! layout of a recording is thus written down once for both directions.

/// How likely a bit is to be set, learnt from the bits so far.
#[derive(Clone, Copy)]
pub(super) struct Odds {
    /// Out of 65,536.
    set: u16,
    seen: u8,
}

impl Odds {
    pub const EVEN: Self = Self { set: 1 << 15, seen: 0 };
    /// How many bits it remembers: enough to settle, few enough to follow a hand that starts and stops.
    const MEMORY: u8 = 60;

    fn learn(&mut self, bit: bool) {
        let (set, target) = (i32::from(self.set), if bit { 65_535 } else { 1 });
        self.set = (set + (target - set) * 2 / (2 * i32::from(self.seen) + 3)) as u16;
        self.seen = (self.seen + 1).min(Self::MEMORY);
    }
}

/// The odds of each bit of one kind of whole number.
pub(super) struct Integers {
    zero: Odds,
    negative: Odds,
    /// Whether it has more binary digits than the index.
    longer: [Odds; Self::DIGITS],
    /// A tree over the digits of small numbers, so that the few values of a keyboard become nearly free.
    digits: [Odds; 256],
}

impl Integers {
    const DIGITS: usize = 33;
    pub const NEW: Self =
        Self { zero: Odds::EVEN, negative: Odds::EVEN, longer: [Odds::EVEN; Self::DIGITS], digits: [Odds::EVEN; 256] };
}

pub(super) struct Coder<'a> {
    /// The interval that the bits so far have narrowed the code to.
    low: u32,
    high: u32,
    direction: Direction<'a>,
}

enum Direction<'a> {
    Writing(Vec<u8>),
    Reading { code: u32, rest: std::slice::Iter<'a, u8> },
}

impl<'a> Coder<'a> {
    pub fn writer() -> Self {
        Self { low: 0, high: u32::MAX, direction: Direction::Writing(Vec::new()) }
    }

    /// Past their end the bytes read as zeros.
    pub fn reader(bytes: &'a [u8]) -> Self {
        let mut rest = bytes.iter();
        let code = u32::from_be_bytes([0; 4].map(|zero| rest.next().copied().unwrap_or(zero)));
        Self { low: 0, high: u32::MAX, direction: Direction::Reading { code, rest } }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let Direction::Writing(mut bytes) = self.direction else { return Vec::new() };
        // The ends differ in their first byte, so this one, followed by zeros, lies between them.
        bytes.push((self.high >> 24) as u8);
        bytes
    }

    pub fn bit(&mut self, odds: &mut Odds, given: bool) -> bool {
        let split = self.low + ((u64::from(self.high - self.low) * u64::from(odds.set)) >> 16) as u32;
        let bit = if let Direction::Reading { code, .. } = self.direction { code <= split } else { given };
        (self.low, self.high) = if bit { (self.low, split) } else { (split + 1, self.high) };
        odds.learn(bit);
        while (self.low ^ self.high) >> 24 == 0 {
            match &mut self.direction {
                Direction::Writing(bytes) => bytes.push((self.high >> 24) as u8),
                Direction::Reading { code, rest } => *code = *code << 8 | u32::from(rest.next().copied().unwrap_or(0)),
            }
            (self.low, self.high) = (self.low << 8, self.high << 8 | 0xff);
        }
        bit
    }

    /// A number whose size is under 2^34: zero or not, its sign, how many digits it has, and the digits.
    pub fn integer(&mut self, odds: &mut Integers, given: i64) -> i64 {
        if self.bit(&mut odds.zero, given == 0) {
            return 0;
        }
        let negative = self.bit(&mut odds.negative, given < 0);
        let size = given.unsigned_abs();
        let mut digits = 0;
        while digits < Integers::DIGITS && self.bit(&mut odds.longer[digits], size >> digits > 1) {
            digits += 1;
        }
        let mut read = 1;
        for digit in (0..digits).rev() {
            let mut even = Odds::EVEN;
            let odds = if digits < 8 { &mut odds.digits[(1 << digits) + read as usize] } else { &mut even };
            read = read << 1 | i64::from(self.bit(odds, size >> digit & 1 == 1));
        }
        if negative { -read } else { read }
    }

    /// Text, each byte in the light of the two before it.
    pub fn text(&mut self, text: &mut [u8]) {
        let mut table = vec![Odds::EVEN; 1 << 18];
        let mut before = 0u16;
        for byte in text {
            let context = (u32::from(before).wrapping_mul(0x9e37_79b1) >> 22 << 8) as usize;
            let mut read = 1;
            for digit in (0..8).rev() {
                read = read << 1 | usize::from(self.bit(&mut table[context + read], *byte >> digit & 1 == 1));
            }
            *byte = read as u8;
            before = before << 8 | u16::from(*byte);
        }
    }
}
