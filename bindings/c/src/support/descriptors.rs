//! Structs that grow at their end: descriptors, which come in, and infos, which go out.

use super::{Failure, Result, read, require};
use crate::basics::SINEW_ERROR_VERSION;

/// A `#[repr(C)]` struct of plain data that later releases may lengthen. A descriptor starts with `struct_size: u32`.
///
/// Leave no padding at its end: a field that was added there would not change the size.
pub(crate) trait Growing: Copy {
    /// Its size when it was first released. Whoever adds a field to a released struct pins this to that field's offset.
    const FIRST_SIZE: usize = size_of::<Self>();
}

fn checked_size<T: Growing>(name: &str, size: u32) -> Result<usize> {
    let (size, least, most) = (size as usize, T::FIRST_SIZE, size_of::<T>());
    require!(size >= least, "{name} is {size}, but the struct takes at least {least} bytes");
    if size > most {
        let message = format!(
            "{name} is {size}, but this library knows {most} bytes: the header is newer, or the struct was not initialised"
        );
        return Err(Failure::new(SINEW_ERROR_VERSION, message));
    }
    Ok(size)
}

unsafe fn write_start<T: Growing>(name: &str, out: *mut T, size: u32, value: &T) -> Result {
    require!(!out.is_null(), "{name} is null");
    let size = checked_size::<T>("struct_size", size)?;
    // SAFETY: the caller has `size` bytes there, and `value` has at least as many.
    unsafe { out.cast::<u8>().copy_from_nonoverlapping(std::ptr::from_ref(value).cast(), size) };
    Ok(())
}

/// The body of an `_init` export.
pub(crate) unsafe fn init_descriptor<T: Growing + Default>(desc: *mut T, struct_size: u32) -> Result {
    write_start("desc", desc, struct_size, &T::default())?;
    // SAFETY: a descriptor starts with its size.
    unsafe { desc.cast::<u32>().write_unaligned(struct_size) };
    Ok(())
}

/// Copies a descriptor. Fields that the caller's header lacks get their defaults.
pub(crate) unsafe fn read_descriptor<T: Growing + Default>(desc: *const T) -> Result<T> {
    let size = checked_size::<T>("desc.struct_size", read("desc", desc.cast::<u32>())?)?;
    let mut copy = T::default();
    // SAFETY: the caller has `size` bytes there, `copy` has at least as many, and any bits make a valid `T`.
    unsafe { desc.cast::<u8>().copy_to_nonoverlapping((&raw mut copy).cast(), size) };
    Ok(copy)
}

/// Writes as much of an info as the caller's header knows.
pub(crate) unsafe fn write_info<T: Growing>(out_info: *mut T, struct_size: u32, info: T) -> Result {
    write_start("out_info", out_info, struct_size, &info)
}
