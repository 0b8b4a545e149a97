//! Typed arrays, read with every index and length checked.

use std::collections::BTreeMap;

use glam::Vec3;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index, buffer};

use super::document::{Document, item};
use crate::base::error::{Result, ensure, error};
use crate::base::limits::in_range;

/// A value of one of glTF's enumerations.
pub(super) fn valid<T: Copy>(checked: &Checked<T>, what: &str) -> Result<T> {
    match checked {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => Err(error!(InvalidData, "its {what} is not one that glTF defines")),
    }
}

/// Where a run of elements lies.
struct Run {
    view: Index<buffer::View>,
    offset: u64,
    count: usize,
    component: ComponentType,
    width: usize,
}

impl Document<'_> {
    /// The number of components in each of an accessor's elements.
    pub fn width(&self, index: Index<Accessor>) -> Result<usize> {
        Ok(match valid(&item(&self.root.accessors, index, "accessor")?.type_, "accessor type")? {
            Type::Scalar => 1,
            Type::Vec2 => 2,
            Type::Vec3 => 3,
            Type::Vec4 => 4,
            Type::Mat4 => 16,
            Type::Mat2 | Type::Mat3 => return Err(error!(InvalidData, "accessor {index} holds small matrices")),
        })
    }

    /// An accessor's elements of `N` floats each, converted by `convert`. Quantised ones are expanded.
    pub fn floats<const N: usize, T>(&self, index: Index<Accessor>, convert: impl Fn([f32; N]) -> T) -> Result<Vec<T>> {
        let values = self.read(index, N, self.float_decoder(index)?)?;
        check_range(&values, N, index)?;
        Ok(values.as_chunks().0.iter().map(|&element| convert(element)).collect())
    }

    /// The vectors of an accessor that are not zero, by their places. A sparse one is never written out.
    pub fn nonzero_vectors(&self, index: Index<Accessor>) -> Result<BTreeMap<u32, Vec3>> {
        let is_nonzero = |entry: &(u32, Vec3)| entry.1 != Vec3::ZERO;
        let found: Vec<(u32, Vec3)> = if item(&self.root.accessors, index, "accessor")?.buffer_view.is_some() {
            (0..).zip(self.floats(index, Vec3::from_array)?).filter(is_nonzero).collect()
        } else {
            self.check_width(index, 3)?;
            let (places, values) = (self.replacements(index, 3, self.float_decoder(index)?))
                .map_err(|error| error.within(format_args!("accessor {index}")))?;
            check_range(&values, 3, index)?;
            places.into_iter().zip(values.chunks_exact(3).map(Vec3::from_slice)).filter(is_nonzero).collect()
        };
        self.spend(found.len(), size_of::<(u32, Vec3)>(), "morphed vertices")?;
        Ok(found.into_iter().collect())
    }

    fn float_decoder(&self, index: Index<Accessor>) -> Result<impl Fn(&[u8]) -> f32> {
        let component = self.component(index)?;
        let full_scale = match component {
            _ if !item(&self.root.accessors, index, "accessor")?.normalized => None,
            ComponentType::I8 => Some(127.0),
            ComponentType::U8 => Some(255.0),
            ComponentType::I16 => Some(32767.0),
            ComponentType::U16 => Some(65535.0),
            ComponentType::U32 | ComponentType::F32 => None,
        };
        Ok(move |bytes: &[u8]| {
            let value = match (component, bytes) {
                (ComponentType::F32, &[a, b, c, d]) => f32::from_le_bytes([a, b, c, d]),
                (ComponentType::I8, _) => f32::from(unsigned(bytes) as i8),
                (ComponentType::I16, _) => f32::from(unsigned(bytes) as i16),
                _ => unsigned(bytes) as f32,
            };
            full_scale.map_or(value, |full_scale: f32| (value / full_scale).max(-1.0))
        })
    }

    /// An accessor's unsigned integers, `width` for each element.
    pub fn integers(&self, index: Index<Accessor>, width: usize) -> Result<Vec<u32>> {
        let is_unsigned = matches!(self.component(index)?, ComponentType::U8 | ComponentType::U16 | ComponentType::U32);
        ensure!(is_unsigned, InvalidData, "accessor {index} does not hold unsigned integers");
        self.read(index, width, unsigned)
    }

    pub fn component(&self, index: Index<Accessor>) -> Result<ComponentType> {
        Ok(valid(&item(&self.root.accessors, index, "accessor")?.component_type, "component type")?.0)
    }

    fn read<T: Copy + Default>(
        &self,
        index: Index<Accessor>,
        width: usize,
        decode: impl Fn(&[u8]) -> T,
    ) -> Result<Vec<T>> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        self.check_width(index, width)?;
        let (component, count) = (self.component(index)?, size(accessor.count.0));
        let read = || {
            let mut values = if let Some(view) = accessor.buffer_view {
                let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
                self.gather(&Run { view, offset, count, component, width }, &decode)?
            } else {
                self.spend(count, width * size_of::<T>(), "numbers")?;
                vec![T::default(); count * width]
            };
            let (places, changes) = self.replacements(index, width, &decode)?;
            for (place, change) in places.into_iter().zip(changes.chunks_exact(width)) {
                values[place as usize * width..][..width].copy_from_slice(change);
            }
            Ok(values)
        };
        read().map_err(|error: crate::Error| error.within(format_args!("accessor {index}")))
    }

    fn check_width(&self, index: Index<Accessor>, width: usize) -> Result<()> {
        let actual = self.width(index)?;
        ensure!(actual == width, InvalidData, "accessor {index} has {actual} components where {width} are needed");
        Ok(())
    }

    /// The places that a sparse accessor replaces, and their values.
    fn replacements<T>(
        &self,
        index: Index<Accessor>,
        width: usize,
        decode: impl Fn(&[u8]) -> T,
    ) -> Result<(Vec<u32>, Vec<T>)> {
        let (accessor, component) = (item(&self.root.accessors, index, "accessor")?, self.component(index)?);
        let Some(sparse) = &accessor.sparse else { return Ok(Default::default()) };
        let (places, changes, count) = (&sparse.indices, &sparse.values, size(sparse.count.0));
        let run = Run { view: changes.buffer_view, offset: changes.byte_offset.0, count, component, width };
        let changes = self.gather(&run, decode)?;
        let component = valid(&places.component_type, "sparse index type")?.0;
        let run = Run { view: places.buffer_view, offset: places.byte_offset.0, count, component, width: 1 };
        let places = self.gather(&run, unsigned)?;
        match places.iter().find(|&&place| u64::from(place) >= accessor.count.0) {
            Some(place) => Err(error!(InvalidData, "sparse index {place} is out of range")),
            None => Ok((places, changes)),
        }
    }

    fn gather<T>(&self, run: &Run, decode: impl Fn(&[u8]) -> T) -> Result<Vec<T>> {
        let &Run { view, offset, count, component, width } = run;
        let (bytes, stride) = self.view(view)?;
        let size = component.size() * width;
        let stride = stride.unwrap_or(size);
        ensure!(
            stride >= size,
            InvalidData,
            "buffer view {view} has a stride of {stride}, for elements of {size} bytes"
        );
        let Some(last) = count.checked_sub(1) else { return Ok(Vec::new()) };
        let end = u128::from(offset) + last as u128 * stride as u128 + size as u128;
        ensure!(end <= bytes.len() as u128, InvalidData, "its {count} elements run past the end of buffer view {view}");
        self.spend(count, width * size_of::<T>(), "numbers")?;
        let mut values = Vec::with_capacity(count * width);
        for element in bytes[offset as usize..end as usize].chunks(stride) {
            values.extend(element[..size].chunks_exact(component.size()).map(&decode));
        }
        Ok(values)
    }
}

fn size(count: u64) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX)
}

fn check_range(values: &[f32], width: usize, index: Index<Accessor>) -> Result<()> {
    let Some(bad) = values.iter().position(|&value| !in_range(value)) else { return Ok(()) };
    let (element, value) = (bad / width, values[bad]);
    Err(error!(InvalidData, "element {element} of accessor {index} is {value}: not finite, or too large"))
}

fn unsigned(little_endian: &[u8]) -> u32 {
    little_endian.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte))
}
