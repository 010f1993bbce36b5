//! State as little-endian bytes. Snapshots and hashes are written by the same code, so they cannot disagree.

use glam::{DVec3, Quat, Vec3};

use crate::error::{Error, Result};
use crate::math::Pose;

pub(crate) const DAMAGED: Error = Error::Snapshot("is damaged");

pub(crate) struct Writer {
    pub bytes: Vec<u8>,
    /// A hash leaves out ids' serial numbers, which go on counting across a rollback, and the sign of zero.
    pub hashing: bool,
}

impl Writer {
    pub fn new(hashing: bool) -> Self {
        Self { bytes: Vec::new(), hashing }
    }

    pub fn put<T: Codec>(&mut self, value: &T) {
        value.write(self);
    }

    /// One variant of an enum: its tag, and then its data.
    pub fn put_variant<T: Codec>(&mut self, tag: u8, value: &T) {
        self.put(&tag);
        self.put(value);
    }
}

pub(crate) struct Reader<'a>(pub &'a [u8]);

impl Reader<'_> {
    pub fn get<T: Codec>(&mut self) -> Result<T> {
        T::read(self).ok_or(DAMAGED)
    }

    /// The same within a `Codec`. Passing `None` on takes far less code than passing an error on.
    pub fn decode<T: Codec>(&mut self) -> Option<T> {
        T::read(self)
    }

    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (head, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*head)
    }
}

pub(crate) trait Codec: Sized {
    fn write(&self, writer: &mut Writer);
    fn read(reader: &mut Reader) -> Option<Self>;
}

/// Folds one word into a running 64-bit digest.
#[inline]
pub(crate) fn mix(digest: u64, word: u64) -> u64 {
    let stirred = (digest ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    stirred ^ (stirred >> 29)
}

pub(crate) fn digest(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let digest = words.iter().fold(bytes.len() as u64, |digest, word| mix(digest, u64::from_le_bytes(*word)));
    mix(rest.iter().fold(digest, |digest, &byte| mix(digest, byte.into())), 0)
}

macro_rules! integers {
    ($($kind:ty),*) => {$(
        impl Codec for $kind {
            fn write(&self, writer: &mut Writer) {
                writer.bytes.extend_from_slice(&self.to_le_bytes());
            }
            fn read(reader: &mut Reader) -> Option<Self> {
                reader.take().map(Self::from_le_bytes)
            }
        }
    )*};
}
integers!(u8, u32, i32, u64);

macro_rules! floats {
    ($($kind:ty),*) => {$(
        impl Codec for $kind {
            #[inline(never)]
            fn write(&self, writer: &mut Writer) {
                writer.put(&if writer.hashing { self + 0.0 } else { *self }.to_bits());
            }
            #[inline(never)]
            fn read(reader: &mut Reader) -> Option<Self> {
                Some(Self::from_bits(reader.decode()?)).filter(|value| !value.is_nan())
            }
        }
    )*};
}
floats!(f32, f64);

/// Implements `Codec` for a struct as the listed fields, in order. Any others are read as `..rest`.
macro_rules! fields {
    ($kind:ty { $($field:tt),* $(, ..$rest:expr)? }) => {
        impl $crate::codec::Codec for $kind {
            fn write(&self, writer: &mut $crate::codec::Writer) {
                $(writer.put(&self.$field);)*
            }
            fn read(reader: &mut $crate::codec::Reader) -> Option<Self> {
                Some(Self { $($field: reader.decode()?,)* $(..$rest)? })
            }
        }
    };
}
pub(crate) use fields;

fields!(Vec3 { x, y, z });
fields!(DVec3 { x, y, z });
fields!(Pose { position, rotation });

impl Codec for Quat {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.xyz());
        writer.put(&self.w);
    }
    fn read(reader: &mut Reader) -> Option<Self> {
        Some(Self::from_vec4(reader.decode::<Vec3>()?.extend(reader.decode()?)))
    }
}

impl Codec for bool {
    fn write(&self, writer: &mut Writer) {
        writer.put(&u8::from(*self));
    }
    fn read(reader: &mut Reader) -> Option<Self> {
        Some(reader.decode::<u8>()? != 0)
    }
}

impl<T: Codec> Codec for Option<T> {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.is_some());
        self.iter().for_each(|value| writer.put(value));
    }
    fn read(reader: &mut Reader) -> Option<Self> {
        if reader.decode()? { reader.decode().map(Some) } else { Some(None) }
    }
}

impl<T: Codec> Codec for [T; 2] {
    fn write(&self, writer: &mut Writer) {
        self.iter().for_each(|value| writer.put(value));
    }
    fn read(reader: &mut Reader) -> Option<Self> {
        Some([reader.decode()?, reader.decode()?])
    }
}

impl<T: Codec> Codec for Vec<T> {
    fn write(&self, writer: &mut Writer) {
        writer.put(&(self.len() as u32));
        self.iter().for_each(|value| writer.put(value));
    }
    fn read(reader: &mut Reader) -> Option<Self> {
        let mut values = Vec::new();
        for _ in 0..reader.decode::<u32>()? {
            values.push(reader.decode()?);
        }
        Some(values)
    }
}
