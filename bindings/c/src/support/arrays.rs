//! The caller's arrays: any stride, any alignment. `T` is always plain data, valid for any bits.

use std::marker::PhantomData;

use super::{Failure, Result, Within, require};
use crate::basics::{SINEW_ERROR_BUFFER_TOO_SMALL, SINEW_ERROR_LIMIT_EXCEEDED};
use crate::values::{SinewArray, SinewObject};

/// Checks an array of items of `size` bytes, and returns its stride.
#[inline]
fn checked_stride(name: &str, is_null: bool, count: u32, stride: u32, size: usize) -> Result<usize> {
    require!(!is_null || count == 0, "{name} is null, but is said to hold {count}");
    let stride = if stride == 0 { size } else { stride as usize };
    require!(stride >= size, "{name} has a stride of {stride} bytes, but an item takes {size}");
    let fits = stride.checked_mul(count as usize).is_some_and(|bytes| isize::try_from(bytes).is_ok());
    require!(fits, "{name} has {count} items {stride} bytes apart, which is more than memory holds");
    Ok(stride)
}

/// An array to read, for the length of the call.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a, T> {
    name: &'a str,
    data: *const u8,
    count: usize,
    stride: usize,
    /// How many `T`s make one item.
    width: usize,
    items: PhantomData<T>,
}

impl<'a, T: Copy> Input<'a, T> {
    #[inline]
    pub unsafe fn new(name: &'a str, data: *const T, count: u32, stride: u32) -> Result<Self> {
        Self::rows(name, data, count, stride, 1)
    }

    /// An array each of whose items is `width` packed `T`s.
    #[inline]
    pub unsafe fn rows(name: &'a str, data: *const T, count: u32, stride: u32, width: u32) -> Result<Self> {
        let size = size_of::<T>().saturating_mul(width as usize);
        let stride = checked_stride(name, data.is_null() && width > 0, count, stride, size)?;
        Ok(Self { name, data: data.cast(), count: count as usize, stride, width: width as usize, items: PhantomData })
    }

    /// A descriptor's array.
    pub unsafe fn of(name: &'a str, array: SinewArray) -> Result<Self> {
        Self::new(name, array.data.cast(), array.count, array.stride)
    }

    #[inline]
    pub fn get(&self, row: usize, column: usize) -> T {
        assert!(row < self.count && column < self.width);
        // SAFETY: the constructor was promised `count` rows of `width` items, `stride` bytes apart.
        unsafe { self.data.add(row * self.stride).cast::<T>().add(column).read_unaligned() }
    }

    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = T> + Clone {
        (0..self.count).map(move |row| self.get(row, 0))
    }

    /// Every `T`, row by row.
    pub fn to_vec(self) -> Vec<T> {
        let mut all = Vec::with_capacity(self.count * self.width);
        (0..self.count).for_each(|row| all.extend((0..self.width).map(|column| self.get(row, column))));
        all
    }

    /// Visits each item. A failure names the item.
    #[inline]
    pub fn try_each(self, mut visit: impl FnMut(T) -> Result) -> Result {
        let name = self.name;
        self.iter().enumerate().try_for_each(|(index, item)| visit(item).within(format_args!("{name}[{index}]")))
    }

    /// Converts each item. A failure names the item.
    pub fn try_map<U>(self, mut convert: impl FnMut(T) -> Result<U>) -> Result<Vec<U>> {
        let mut all = Vec::new();
        self.try_each(|item| convert(item).map(|converted| all.push(converted)))?;
        Ok(all)
    }
}

/// A buffer to fill. It counts what does not fit, so that [`finish`](Self::finish) can report the size needed.
pub(crate) struct Output<'a, T> {
    name: &'a str,
    data: *mut u8,
    capacity: usize,
    stride: usize,
    count: usize,
    out_count: *mut u32,
    items: PhantomData<T>,
}

impl<'a, T: Copy> Output<'a, T> {
    /// With a null `data`, a `capacity` of 0 and an `out_count`, the caller only asks for the size.
    #[inline]
    pub unsafe fn new(name: &'a str, data: *mut T, capacity: u32, stride: u32, out_count: *mut u32) -> Result<Self> {
        let stride = checked_stride(name, data.is_null(), capacity, stride, size_of::<T>())?;
        Ok(Self {
            name,
            data: data.cast(),
            capacity: capacity as usize,
            stride,
            count: 0,
            out_count,
            items: PhantomData,
        })
    }

    /// A buffer that has room for exactly what will be written, such as one result for each object of a batch.
    #[inline]
    pub unsafe fn exact(name: &'a str, data: *mut T, count: u32, stride: u32) -> Result<Self> {
        Self::new(name, data, count, stride, std::ptr::null_mut())
    }

    /// `count` buffers of `width` packed items each, `stride` bytes apart.
    pub unsafe fn rows(
        name: &'a str,
        data: *mut T,
        count: u32,
        stride: u32,
        width: u32,
    ) -> Result<impl Iterator<Item = Self>> {
        let size = size_of::<T>().saturating_mul(width as usize);
        let stride = checked_stride(name, data.is_null() && width > 0, count, stride, size)?;
        let first = Self::exact(name, data, if count == 0 { 0 } else { width }, 0)?;
        Ok((0..count as usize).map(move |row| Self { data: first.data.wrapping_add(row * stride), ..first }))
    }

    #[inline]
    pub fn push(&mut self, item: impl Into<T>) {
        if self.count < self.capacity {
            // SAFETY: the constructor was promised room for `capacity` items, `stride` bytes apart.
            unsafe { self.data.add(self.count * self.stride).cast::<T>().write_unaligned(item.into()) };
        }
        self.count += 1;
    }

    /// Appends all of these items, or if they do not fit, only counts them.
    #[inline]
    pub fn extend(&mut self, items: impl ExactSizeIterator<Item: Into<T>>) {
        if self.count + items.len() <= self.capacity {
            items.for_each(|item| self.push(item));
        } else {
            self.count += items.len();
        }
    }

    /// [`extend`](Self::extend), as one copy if the buffer is packed.
    #[inline]
    pub fn extend_from_slice(&mut self, items: &[T]) {
        if self.stride != size_of::<T>() || items.is_empty() || self.count + items.len() > self.capacity {
            return self.extend(items.iter().copied());
        }
        // SAFETY: the items fit, and the caller's buffer cannot overlap Sinew's own memory.
        unsafe {
            self.data.add(self.count * self.stride).copy_from_nonoverlapping(items.as_ptr().cast(), size_of_val(items))
        };
        self.count += items.len();
    }

    /// The whole buffer as a slice, if it is packed and aligned.
    pub fn as_slice(&mut self) -> Option<&mut [T]> {
        if self.capacity == 0 {
            return Some(&mut []);
        }
        let data = self.data.cast::<T>();
        // SAFETY: it has room for `capacity` aligned items, and by the contract no other argument shares their bytes.
        (self.stride == size_of::<T>() && data.is_aligned())
            .then(|| unsafe { std::slice::from_raw_parts_mut(data, self.capacity) })
    }

    /// Writes a whole result. A buffer that is too small is left untouched.
    #[inline]
    pub fn write_all(mut self, items: impl IntoIterator<Item: Into<T>, IntoIter: ExactSizeIterator>) -> Result {
        self.extend(items.into_iter());
        self.finish()
    }

    /// Reports the count, and fails if the buffer was too small.
    #[inline]
    pub fn finish(self) -> Result {
        let Self { name, capacity, count, out_count, .. } = self;
        let too_many =
            |_| Failure::new(SINEW_ERROR_LIMIT_EXCEEDED, format!("{name}: {count} items are too many for one call"));
        let reported = u32::try_from(count).map_err(too_many)?;
        if !out_count.is_null() {
            // SAFETY: it is not null, so the constructor was promised room for a count.
            unsafe { out_count.write_unaligned(reported) };
        }
        if count <= capacity || (self.data.is_null() && !out_count.is_null()) {
            return Ok(());
        }
        Err(Failure::new(
            SINEW_ERROR_BUFFER_TOO_SMALL,
            format!("{name} has room for {capacity}, but {count} are needed"),
        ))
    }
}

/// Visits the objects of a batch that only reads. A failure names the item.
#[inline]
pub(crate) unsafe fn each_object(
    objects: *const SinewObject,
    count: u32,
    stride: u32,
    mut visit: impl FnMut(sinew::Object) -> sinew::Result<()>,
) -> Result {
    Input::new("objects", objects, count, stride)?.try_each(|object| Ok(visit(object.into())?))
}
