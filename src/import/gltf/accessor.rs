//! Typed arrays, read with every index and length checked.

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
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let component = self.component(index)?;
        let full_scale = match component {
            _ if !accessor.normalized => None,
            ComponentType::I8 => Some(127.0),
            ComponentType::U8 => Some(255.0),
            ComponentType::I16 => Some(32767.0),
            ComponentType::U16 => Some(65535.0),
            ComponentType::U32 | ComponentType::F32 => None,
        };
        let values = self.read(index, N, |bytes| {
            let value = match (component, bytes) {
                (ComponentType::F32, &[a, b, c, d]) => f32::from_le_bytes([a, b, c, d]),
                (ComponentType::I8, _) => f32::from(unsigned(bytes) as i8),
                (ComponentType::I16, _) => f32::from(unsigned(bytes) as i16),
                _ => unsigned(bytes) as f32,
            };
            full_scale.map_or(value, |full_scale| (value / full_scale).max(-1.0))
        })?;
        if let Some(bad) = values.iter().position(|&value| !in_range(value)) {
            let (element, value) = (bad / N, values[bad]);
            return Err(error!(
                InvalidData,
                "element {element} of accessor {index} is {value}: not finite, or too large"
            ));
        }
        Ok(values.as_chunks().0.iter().map(|&element| convert(element)).collect())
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
        let (component, actual) = (self.component(index)?, self.width(index)?);
        ensure!(actual == width, InvalidData, "accessor {index} has {actual} components where {width} are needed");
        let size = |count: u64| usize::try_from(count).unwrap_or(usize::MAX);
        let count = size(accessor.count.0);
        let read = || {
            let mut values = if let Some(view) = accessor.buffer_view {
                let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
                self.gather(&Run { view, offset, count, component, width }, &decode)?
            } else {
                self.spend(count.saturating_mul(width))?;
                vec![T::default(); count * width]
            };
            let Some(sparse) = &accessor.sparse else { return Ok(values) };
            let (places, changes, count) = (&sparse.indices, &sparse.values, size(sparse.count.0));
            let run = Run { view: changes.buffer_view, offset: changes.byte_offset.0, count, component, width };
            let changes = self.gather(&run, &decode)?;
            let component = valid(&places.component_type, "sparse index type")?.0;
            let run = Run { view: places.buffer_view, offset: places.byte_offset.0, count, component, width: 1 };
            for (place, change) in self.gather(&run, unsigned)?.into_iter().zip(changes.chunks_exact(width)) {
                let element = values.chunks_exact_mut(width).nth(place as usize);
                element
                    .ok_or_else(|| error!(InvalidData, "sparse index {place} is out of range"))?
                    .copy_from_slice(change);
            }
            Ok(values)
        };
        read().map_err(|error: crate::Error| error.within(format_args!("accessor {index}")))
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
        self.spend(count * width)?;
        let mut values = Vec::with_capacity(count * width);
        for element in bytes[offset as usize..end as usize].chunks(stride) {
            values.extend(element[..size].chunks_exact(component.size()).map(&decode));
        }
        Ok(values)
    }
}

fn unsigned(little_endian: &[u8]) -> u32 {
    little_endian.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte))
}
