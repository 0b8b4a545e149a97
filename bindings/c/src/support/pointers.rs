//! Single values and text. Nothing here assumes alignment, and `T` is always a plain C type.

use std::ffi::{CStr, c_char, c_void};

use super::{Output, Result, Within, invalid, require};

/// Copies the value behind a pointer.
#[inline]
pub(crate) unsafe fn read<T: Copy>(name: &str, pointer: *const T) -> Result<T> {
    require!(!pointer.is_null(), "{name} is null");
    // SAFETY: it is not null, so by the contract it holds a `T`.
    Ok(unsafe { pointer.read_unaligned() })
}

/// Where one result goes. Make it before changing anything, so that a null pointer changes nothing.
pub(crate) struct Out<T>(*mut T);

impl<T: Copy> Out<T> {
    #[inline]
    pub unsafe fn new(name: &str, pointer: *mut T) -> Result<Self> {
        require!(!pointer.is_null(), "{name} is null");
        Ok(Self(pointer))
    }

    /// Always succeeds: it returns a result so that it can end an export.
    #[inline]
    pub fn set(self, value: impl Into<T>) -> Result {
        // SAFETY: `new` was promised room for a `T`.
        unsafe { self.0.write_unaligned(value.into()) };
        Ok(())
    }
}

/// Borrows bytes for the length of the call.
pub(crate) unsafe fn byte_slice<'a>(name: &str, bytes: *const c_void, size: u32) -> Result<&'a [u8]> {
    require!(!bytes.is_null(), "{name} is null");
    // SAFETY: it is not null, so by the contract it holds `size` bytes.
    Ok(unsafe { std::slice::from_raw_parts(bytes.cast(), size as usize) })
}

/// Borrows a UTF-8 string for the length of the call.
pub(crate) unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Result<&'a str> {
    optional_text(name, pointer)?.ok_or_else(|| invalid!("{name} is null"))
}

/// [`text`], where null means none.
pub(crate) unsafe fn optional_text<'a>(name: &str, pointer: *const c_char) -> Result<Option<&'a str>> {
    if pointer.is_null() {
        return Ok(None);
    }
    // SAFETY: it is not null, so by the contract it ends in a zero.
    let bytes = unsafe { CStr::from_ptr(pointer) };
    bytes.to_str().map(Some).map_err(|error| invalid!("{name} is not UTF-8 from byte {}", error.valid_up_to()))
}

/// Copies text and a closing zero to the caller's buffer, and reports the size of both.
pub(crate) unsafe fn write_text(text: &str, buffer: *mut c_char, capacity: u32, out_size: *mut u32) -> Result {
    let bytes = (0..text.len() + 1).map(|index| text.as_bytes().get(index).map_or(0, |&byte| byte as c_char));
    Output::new("text", buffer, capacity, 0, out_size)?.write_all(bytes)
}

/// Text for a fixed-size field: cut at a whole character if need be, and closed with a zero.
pub(crate) fn fixed_text<const N: usize>(text: &str) -> [c_char; N] {
    let kept = &text.as_bytes()[..text.floor_char_boundary(N - 1)];
    std::array::from_fn(|index| kept.get(index).map_or(0, |&byte| byte as c_char))
}

/// A yes or no. Other numbers are refused, so that they can be given a meaning later.
#[inline]
pub(crate) fn flag(name: &str, value: u32) -> Result<bool> {
    choose(name, value, &[false, true])
}

/// Padding must be 0, so that it can be given a meaning later.
#[inline]
pub(crate) fn check_reserved(reserved: u32) -> Result {
    require!(reserved == 0, "reserved is {reserved}, but must be 0");
    Ok(())
}

/// The choice that a constant stands for, where the constants count from 0.
#[inline]
pub(crate) fn choose<T: Copy>(name: &str, value: u32, choices: &[T]) -> Result<T> {
    let chosen = choices.get(value as usize).copied();
    chosen.ok_or_else(|| invalid!("it is {value}, but must be from 0 to {}", choices.len() - 1)).within(name)
}
