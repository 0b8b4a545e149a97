//! The guard on every export, and the message that a failure leaves.

use std::any::{Any, type_name};
use std::cell::Cell;
use std::ffi::c_char;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use sinew::ErrorKind;
use sinew::ffi_support::FloatMode;

use super::fixed_text;
use crate::basics::*;

pub(crate) type Result<T = (), E = Failure> = std::result::Result<T, E>;

/// A status and its message. It is boxed so that success costs one word.
#[derive(Debug)]
pub(crate) struct Failure(Box<(SinewStatus, String)>);

impl Failure {
    #[cold]
    pub fn new(status: SinewStatus, message: impl Into<String>) -> Self {
        Self(Box::new((status, message.into())))
    }

    #[cold]
    pub fn of_panic(payload: &(dyn Any + Send)) -> Self {
        let cause = payload.downcast_ref::<&str>().copied().or_else(|| Some(payload.downcast_ref::<String>()?));
        Self::new(SINEW_ERROR_INTERNAL, format!("a bug in Sinew was caught: {}", cause.unwrap_or("no reason given")))
    }
}

impl From<sinew::Error> for Failure {
    #[cold]
    fn from(error: sinew::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::InvalidHandle => SINEW_ERROR_INVALID_HANDLE,
            ErrorKind::NotFound => SINEW_ERROR_NOT_FOUND,
            ErrorKind::InvalidData => SINEW_ERROR_INVALID_DATA,
            ErrorKind::Unsupported => SINEW_ERROR_UNSUPPORTED,
            ErrorKind::Mismatch => SINEW_ERROR_MISMATCH,
            ErrorKind::LimitExceeded => SINEW_ERROR_LIMIT_EXCEEDED,
            ErrorKind::WrongPhase => SINEW_ERROR_WRONG_PHASE,
            ErrorKind::Busy => SINEW_ERROR_BUSY,
            ErrorKind::Io => SINEW_ERROR_IO,
            _ => SINEW_ERROR_INVALID_ARGUMENT,
        };
        Self::new(status, error.message())
    }
}

/// Names the argument that a failure is about.
pub(crate) trait Within<T> {
    /// Puts `place` before the message.
    fn within(self, place: impl Display) -> Result<T>;
}

impl<T, E: Into<Failure>> Within<T> for Result<T, E> {
    #[inline]
    fn within(self, place: impl Display) -> Result<T> {
        self.map_err(|error| {
            let mut failure = error.into();
            failure.0.1 = format!("{place}: {}", failure.0.1);
            failure
        })
    }
}

/// A [`Failure`] for an invalid argument, from a format string.
macro_rules! invalid {
    ($($message:tt)+) => {
        $crate::support::Failure::new($crate::basics::SINEW_ERROR_INVALID_ARGUMENT, format!($($message)+))
    };
}

/// Fails with an invalid argument unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($crate::support::invalid!($($message)+));
        }
    }};
}

pub(crate) use {invalid, require};

thread_local! {
    /// Not on the heap, so that a thread leaves nothing behind and the library can be unloaded.
    static MESSAGE: Cell<[c_char; 1024]> = const { Cell::new([0; 1024]) };
}

pub(crate) fn last_message() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}

/// Runs an export's body in the standard float mode, and turns a failure or a panic into a status and a message.
#[inline]
pub(crate) fn guard<F: FnOnce() -> Result>(body: F) -> SinewStatus {
    guard_for::<F>(body)
}

/// [`guard`], for a body that wraps the export's own closure `F`.
#[inline]
pub(crate) fn guard_for<F>(body: impl FnOnce() -> Result) -> SinewStatus {
    let _mode = FloatMode::standard();
    match catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| Err(Failure::of_panic(&*payload))) {
        Ok(()) => SINEW_OK,
        Err(failure) => report(type_name::<F>(), failure),
    }
}

#[cold]
fn report(closure: &str, failure: Failure) -> SinewStatus {
    // A closure's type is named after the function that it is written in, which spares every export naming itself.
    let export = closure.split("::").find(|part| part.starts_with("sinew_")).unwrap_or("sinew");
    let (status, message) = *failure.0;
    MESSAGE.set(fixed_text(&format!("{export}: {message}")));
    status
}
