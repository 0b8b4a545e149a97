//! Conventions, statuses and versions
//!
//! Failure. A call returns SINEW_OK or an error, and `sinew_error_get_message` then names the argument and the cause.
//! A failed call changes no world and no asset. Null pointers, numbers that are not finite, and null, stale, foreign
//! or wrong-kind handles are all refused. A pointer that is not null must be valid for what it is said to hold.
//!
//! Ownership. Inputs are copied, and no pointer is kept after a call returns. Outputs go to memory of yours, and must
//! not share bytes with each other or with an input. Text is UTF-8 and ends in a zero.
//!
//! Arrays are a pointer, a count and a stride in bytes. A stride of 0 means packed. Items may be interleaved with other
//! data, and need no alignment. An array that goes with another has that one's count.
//!
//! A parameter that starts with `out_` receives one value.
//!
//! Buffers are a pointer, a capacity, a stride and `out_count`, which receives the count needed and may be null. Pass a
//! null buffer of capacity 0 to ask for the count alone. A buffer that is too small gives SINEW_ERROR_BUFFER_TOO_SMALL.
//! A batch (`sinew_objects_*`) that fails may have filled the start of its buffer; other calls leave it untouched.
//!
//! Descriptors (`Sinew*Desc`) start with `struct_size`. Call their `_init` function, then set what you need.
//! Infos (`Sinew*Info`) are filled up to the size that you pass. Both may grow at their end. Other structs keep their
//! size and layout, but a later release may give a meaning to a `reserved` field, so zero what you hand in.
//!
//! Units. Lengths, positions and rotations are in the axes and unit of the world or descriptor (SINEW_AXES_*), unless
//! a comment says metres. Times are seconds and angles radians. A yes or no is a uint32_t of 1 or 0.
//!
//! Threads. Sinew starts none. Each call states one of three rules:
//! - Any thread: at any time, even while worlds step.
//! - Shared: beside other shared calls on the same world, between phases.
//! - Exclusive: with no other call on the same world under way.
//!
//! A call that breaks its rule returns SINEW_ERROR_BUSY and does nothing. Worlds are independent of each other.
//! The thread's floating-point mode does not affect results, and is left as it was.

use crate::support::*;

/// SINEW_OK, or one of the SINEW_ERROR_* codes. Later releases may add codes.
pub type SinewStatus = i32;

/// The call did its work.
pub const SINEW_OK: i32 = 0;
/// An argument is null, out of range, not finite, or at odds with another.
pub const SINEW_ERROR_INVALID_ARGUMENT: i32 = 1;
/// A handle is null, stale, of another kind or from another world.
pub const SINEW_ERROR_INVALID_HANDLE: i32 = 2;
/// A name matches nothing. The message suggests the nearest.
pub const SINEW_ERROR_NOT_FOUND: i32 = 3;
/// A file or snapshot is cut off, garbled or breaks its format's rules.
pub const SINEW_ERROR_INVALID_DATA: i32 = 4;
/// The input is valid, but needs something that this build cannot do.
pub const SINEW_ERROR_UNSUPPORTED: i32 = 5;
/// Two things that must fit together do not, such as a clip and a skeleton.
pub const SINEW_ERROR_MISMATCH: i32 = 6;
/// The input is past one of Sinew's limits. The message states it.
pub const SINEW_ERROR_LIMIT_EXCEEDED: i32 = 7;
/// The call is not allowed at this point of the frame.
pub const SINEW_ERROR_WRONG_PHASE: i32 = 8;
/// The call would race with an open phase or another call.
pub const SINEW_ERROR_BUSY: i32 = 9;
/// A file could not be read.
pub const SINEW_ERROR_IO: i32 = 10;
/// A buffer is too small. `out_count` has the count needed.
pub const SINEW_ERROR_BUFFER_TOO_SMALL: i32 = 11;
/// The header is newer than the library, or of another major version.
pub const SINEW_ERROR_VERSION: i32 = 12;
/// A bug in Sinew was caught. If the call was on a world, that world is now poisoned.
pub const SINEW_ERROR_INTERNAL: i32 = 13;
/// An earlier call on this world met a bug. It can only be destroyed.
pub const SINEW_ERROR_POISONED: i32 = 14;

/// This header's version: major * 1000000 + minor * 1000 + patch.
pub const SINEW_VERSION: u32 = 1000;

/// Returns the library's version, in the form of SINEW_VERSION. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_version_get() -> u32 {
    SINEW_VERSION
}

/// Checks that the library has all that a header declares. Call it once, with SINEW_VERSION. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_version_check(header_version: u32) -> SinewStatus {
    guard(|| {
        let parts = |version: u32| (version / 1_000_000, version / 1000 % 1000, version % 1000);
        let (header, library) = (parts(header_version), parts(SINEW_VERSION));
        if header.0 == library.0 && header.1 <= library.1 {
            return Ok(());
        }
        let show = |(major, minor, patch)| format!("{major}.{minor}.{patch}");
        let message = format!("the header is of version {}, but the library of {}", show(header), show(library));
        Err(Failure::new(SINEW_ERROR_VERSION, message))
    })
}

/// Returns the message of this thread's last failed call, or "". It is never null.
///
/// Sinew owns the text, which lasts until this thread next fails or ends. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_error_get_message() -> *const c_char {
    last_message()
}

/// Hashes a name for the per-frame calls, which handle no strings. It is 64-bit FNV-1a, in every release. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_name_hash(name: *const c_char, out_hash: *mut u64) -> SinewStatus {
    guard(|| Out::new("out_hash", out_hash)?.set(sinew::NameId::of(text("name", name)?).0))
}
