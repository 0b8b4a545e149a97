//! Little-endian saving and loading of plain data, for snapshots and content hashes.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, Mat4, Quat, Vec2, Vec3, Vec4};
use smallvec::SmallVec;

use super::asset::{Asset, AssetType};
use super::budget::Budget;
use super::error::{Result, ensure, error};
use super::name::NameId;

/// A value that can be written as bytes and read back. `load` must cope with any bytes.
pub(crate) trait Persist: Sized {
    fn save(&self, writer: &mut Writer);
    fn load(reader: &mut Reader) -> Result<Self>;
}

/// Assets by their content hash.
pub(crate) type AssetsByHash = BTreeMap<u64, Asset>;

#[derive(Default)]
pub(crate) struct Writer {
    pub bytes: Vec<u8>,
    /// The assets that the bytes refer to.
    pub assets: AssetsByHash,
}

impl Writer {
    pub fn put<T: Persist>(&mut self, value: &T) {
        value.save(self);
    }

    pub fn put_slice<T: Persist>(&mut self, values: &[T]) {
        self.put(&(values.len() as u32));
        values.iter().for_each(|value| value.save(self));
    }

    pub fn hash(&self) -> u64 {
        hash_bytes(&self.bytes)
    }
}

/// The checksum of packages, recordings and snapshots.
pub fn hash_bytes(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

/// The hash of whatever `write` writes.
pub(crate) fn content_hash(write: impl FnOnce(&mut Writer)) -> u64 {
    let mut writer = Writer::default();
    write(&mut writer);
    writer.hash()
}

pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    /// What asset references resolve to.
    pub assets: &'a AssetsByHash,
    /// The tag that object handles are given.
    pub world_tag: u16,
    /// An item can be far larger in memory than in the bytes.
    pub budget: Budget,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        static NO_ASSETS: AssetsByHash = BTreeMap::new();
        Self { bytes, assets: &NO_ASSETS, world_tag: 0, budget: Budget::new(bytes.len()) }
    }

    pub fn get<T: Persist>(&mut self) -> Result<T> {
        T::load(self)
    }

    pub fn remaining(&self) -> &'a [u8] {
        self.bytes
    }

    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        let (head, tail) =
            self.bytes.split_at_checked(count).ok_or_else(|| error!(InvalidData, "the data is cut off"))?;
        self.bytes = tail;
        Ok(head)
    }

    /// Reads a count of items, which cannot exceed the bytes left, so that small input claims little memory.
    pub fn count(&mut self) -> Result<usize> {
        let count = self.get::<u32>()? as usize;
        ensure!(count <= self.bytes.len(), InvalidData, "the data is cut off");
        Ok(count)
    }

    /// Reads a count of items that will each take `size` bytes of memory.
    fn count_of(&mut self, size: usize) -> Result<usize> {
        let count = self.count()?;
        self.budget.spend(count, size, "items").map(|()| count)
    }
}

/// Implements [`Persist`] for a struct, field by field. Every field must be listed. Those that are `derived` are not
/// saved, and load as their defaults.
macro_rules! persist_struct {
    ($type:ty { $($field:ident),* $(,)? } $(derived { $($derived:ident),* $(,)? })?) => {
        impl $crate::base::persist::Persist for $type {
            fn save(&self, writer: &mut $crate::base::persist::Writer) {
                $(writer.put(&self.$field);)*
            }

            fn load(reader: &mut $crate::base::persist::Reader) -> $crate::base::error::Result<Self> {
                Ok(Self { $($field: reader.get()?,)* $($($derived: Default::default(),)*)? })
            }
        }
    };
}

/// Implements [`Persist`] for an enum of unit and struct variants, each with a permanent number.
macro_rules! persist_enum {
    ($type:ty { $($number:literal => $variant:ident $({ $($field:ident),* })?),* $(,)? }) => {
        impl $crate::base::persist::Persist for $type {
            fn save(&self, writer: &mut $crate::base::persist::Writer) {
                match self {
                    $(Self::$variant $({ $($field),* })? => {
                        writer.put::<u8>(&$number);
                        $($(writer.put($field);)*)?
                    })*
                }
            }

            fn load(reader: &mut $crate::base::persist::Reader) -> $crate::base::error::Result<Self> {
                match reader.get::<u8>()? {
                    $($number => Ok(Self::$variant $({ $($field: reader.get()?),* })?),)*
                    other => Err($crate::base::error::error!(InvalidData, "{other} is no {}", stringify!($type))),
                }
            }
        }
    };
}

pub(crate) use {persist_enum, persist_struct};

macro_rules! persist_numbers {
    ($($type:ty),*) => {$(
        impl Persist for $type {
            #[inline]
            fn save(&self, writer: &mut Writer) {
                writer.bytes.extend_from_slice(&self.to_le_bytes());
            }

            #[inline]
            fn load(reader: &mut Reader) -> Result<Self> {
                Ok(Self::from_le_bytes(reader.take(size_of::<Self>())?.try_into().unwrap_or_default()))
            }
        }
    )*};
}

persist_numbers!(u8, u16, u32, u64, i8, i16, i32, i64, f32, f64);

/// Implements [`Persist`] by way of another type.
macro_rules! persist_as {
    ($($type:ty => $stored:ty: $save:expr, $load:expr;)*) => {$(
        impl Persist for $type {
            #[inline]
            fn save(&self, writer: &mut Writer) {
                let convert: fn(&Self) -> $stored = $save;
                writer.put(&convert(self));
            }

            #[inline]
            fn load(reader: &mut Reader) -> Result<Self> {
                reader.get::<$stored>().map($load)
            }
        }
    )*};
}

persist_as! {
    bool => u8: |&value| value.into(), |byte| byte != 0;
    NameId => u64: |name| name.0, NameId;
    Vec2 => [f32; 2]: Vec2::to_array, Vec2::from_array;
    Vec3 => [f32; 3]: Vec3::to_array, Vec3::from_array;
    Vec4 => [f32; 4]: Vec4::to_array, Vec4::from_array;
    DVec3 => [f64; 3]: DVec3::to_array, DVec3::from_array;
    Quat => [f32; 4]: |rotation| rotation.to_array(), Quat::from_array;
    Mat4 => [f32; 16]: Mat4::to_cols_array, |columns| Mat4::from_cols_array(&columns);
}

impl<T: Persist + Copy + Default, const N: usize> Persist for [T; N] {
    #[inline]
    fn save(&self, writer: &mut Writer) {
        self.iter().for_each(|value| value.save(writer));
    }

    #[inline]
    fn load(reader: &mut Reader) -> Result<Self> {
        let mut values = [T::default(); N];
        for value in &mut values {
            *value = reader.get()?;
        }
        Ok(values)
    }
}

impl<T: Persist> Persist for Vec<T> {
    fn save(&self, writer: &mut Writer) {
        writer.put_slice(self);
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        let count = reader.count_of(size_of::<T>())?;
        let mut values = Self::with_capacity(count.min(reader.bytes.len() / size_of::<T>().max(1)));
        for _ in 0..count {
            values.push(reader.get()?);
        }
        Ok(values)
    }
}

impl<A: smallvec::Array<Item: Persist>> Persist for SmallVec<A> {
    fn save(&self, writer: &mut Writer) {
        writer.put_slice(self);
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        (0..reader.count_of(size_of::<A::Item>())?).map(|_| reader.get()).collect()
    }
}

impl Persist for String {
    fn save(&self, writer: &mut Writer) {
        writer.put_slice(self.as_bytes());
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        let count = reader.count()?;
        Self::from_utf8(reader.take(count)?.to_vec()).map_err(|_| error!(InvalidData, "a name is not UTF-8"))
    }
}

impl<T: Persist> Persist for Option<T> {
    fn save(&self, writer: &mut Writer) {
        writer.put(&self.is_some());
        self.iter().for_each(|value| value.save(writer));
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        reader.get::<bool>()?.then(|| reader.get()).transpose()
    }
}

impl<T: Persist> Persist for Box<T> {
    fn save(&self, writer: &mut Writer) {
        T::save(self, writer);
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        reader.get().map(Self::new)
    }
}

impl<A: Persist, B: Persist> Persist for (A, B) {
    fn save(&self, writer: &mut Writer) {
        writer.put(&self.0);
        writer.put(&self.1);
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        Ok((reader.get()?, reader.get()?))
    }
}

/// An asset is saved as its content hash. During a hot reload it loads as its replacement, so whatever holds one
/// must check on loading that it still fits.
impl<T: AssetType> Persist for Arc<T> {
    fn save(&self, writer: &mut Writer) {
        writer.put(&self.content_hash());
        writer.assets.entry(self.content_hash()).or_insert_with(|| self.into());
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        let hash: u64 = reader.get()?;
        let asset = reader.assets.get(&hash);
        asset.ok_or_else(|| error!(Mismatch, "no loaded {} has the content hash {hash:016x}", T::KIND))?.downcast()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_that_are_far_larger_in_memory_are_paid_for() {
        let mut writer = Writer::default();
        writer.put(&vec![false; 1 << 20]);
        assert!(Reader::new(&writer.bytes).get::<Vec<Option<u64>>>().is_ok());
        let error = Reader::new(&writer.bytes).get::<Vec<Option<[Mat4; 8]>>>().map(drop).unwrap_err();
        assert_eq!(error.kind(), crate::ErrorKind::LimitExceeded);
    }
}
