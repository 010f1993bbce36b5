//! State as little-endian bytes. Snapshots and hashes are written by the same code, so they cannot disagree.

mod packing;

use glam::{DVec3, Quat, Vec3};

use self::packing::Packing;
use crate::error::{Error, Result};
use crate::math::Pose;

pub(crate) const DAMAGED: Error = Error::Snapshot("is damaged");
pub(crate) const CUT_SHORT: Error = Error::Snapshot("is cut short");

pub(crate) struct Writer {
    pub bytes: Vec<u8>,
    /// A hash leaves out ids' serial numbers, which go on counting across a rollback, and the sign of zero.
    pub hashing: bool,
    packing: Option<Packing>,
}

impl Writer {
    pub fn new(hashing: bool) -> Self {
        Self { bytes: Vec::new(), hashing, packing: None }
    }

    /// Goes on from `bytes` in as few bits as it can.
    pub fn packed(bytes: Vec<u8>) -> Self {
        Self { bytes, hashing: false, packing: Some(Packing::new()) }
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

pub(crate) struct Reader<'a> {
    pub rest: &'a [u8],
    packing: Option<Packing>,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, packing: None }
    }

    /// For what [`Writer::packed`] wrote.
    pub fn packed(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, packing: Some(Packing::new()) }
    }

    /// Whether packed values have stopped at an infinity or a NaN.
    pub fn met_non_finite(&self) -> bool {
        self.packing.as_ref().is_some_and(|packing| packing.met_non_finite)
    }

    pub fn get<T: Codec>(&mut self) -> Result<T> {
        T::read(self).ok_or(DAMAGED)
    }

    /// The same within a `Codec`. Passing `None` on takes far less code than passing an error on.
    pub fn decode<T: Codec>(&mut self) -> Option<T> {
        T::read(self)
    }

    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (head, rest) = self.rest.split_first_chunk()?;
        self.rest = rest;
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

/// Folds numbers in, whatever the signs of their zeros.
#[inline(never)]
pub(crate) fn mix_all(digest: u64, numbers: &[f64]) -> u64 {
    numbers.iter().fold(digest, |digest, number| mix(digest, (number + 0.0).to_bits()))
}

pub(crate) fn digest(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let digest = words.iter().fold(bytes.len() as u64, |digest, word| mix(digest, u64::from_le_bytes(*word)));
    mix(rest.iter().fold(digest, |digest, &byte| mix(digest, byte.into())), 0)
}

macro_rules! integers {
    ($($kind:ty as $unsigned:ty),*) => {$(
        impl Codec for $kind {
            #[inline(never)]
            fn write(&self, writer: &mut Writer) {
                match &mut writer.packing {
                    None => writer.bytes.extend_from_slice(&self.to_le_bytes()),
                    Some(packing) => packing.put_whole(&mut writer.bytes, *self as $unsigned as u64),
                }
            }
            #[inline(never)]
            fn read(reader: &mut Reader) -> Option<Self> {
                match &mut reader.packing {
                    None => reader.take().map(Self::from_le_bytes),
                    Some(packing) => Some(<$unsigned>::try_from(packing.get_whole(&mut reader.rest)?).ok()? as Self),
                }
            }
        }
    )*};
}
integers!(u8 as u8, u32 as u32, i32 as u32, u64 as u64);

macro_rules! floats {
    ($($kind:ty: $put:ident, $get:ident);*) => {$(
        impl Codec for $kind {
            #[inline(never)]
            fn write(&self, writer: &mut Writer) {
                let value = if writer.hashing { self + 0.0 } else { *self };
                match &mut writer.packing {
                    None => writer.bytes.extend_from_slice(&value.to_le_bytes()),
                    Some(packing) => packing.$put(&mut writer.bytes, value),
                }
            }
            #[inline(never)]
            fn read(reader: &mut Reader) -> Option<Self> {
                match &mut reader.packing {
                    None => reader.take().map(Self::from_le_bytes).filter(|value| !value.is_nan()),
                    Some(packing) => packing.$get(&mut reader.rest),
                }
            }
        }
    )*};
}
floats!(f32: put_f32, get_f32; f64: put_f64, get_f64);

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
    #[inline(never)]
    fn write(&self, writer: &mut Writer) {
        match &mut writer.packing {
            None => writer.bytes.push(u8::from(*self)),
            Some(packing) => packing.put_bits(&mut writer.bytes, u64::from(*self), 1),
        }
    }
    #[inline(never)]
    fn read(reader: &mut Reader) -> Option<Self> {
        match &mut reader.packing {
            None => reader.take().map(|[byte]| byte != 0),
            Some(packing) => packing.get_bits(&mut reader.rest, 1).map(|bit| bit != 0),
        }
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
