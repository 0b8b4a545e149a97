//! The one error type.

use std::fmt;

/// The result of a call that can fail. A failed call changes nothing.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The class of an [`Error`], for code that reacts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument is out of range, not finite, or at odds with another.
    InvalidArgument,
    /// A handle is null, stale, of another kind or from another world.
    InvalidHandle,
    /// A name matches nothing.
    NotFound,
    /// A file or buffer is cut off, garbled or breaks its format's rules.
    InvalidData,
    /// The input is valid, but needs something that this build cannot do.
    Unsupported,
    /// Two things that must fit together do not, such as a clip and a skeleton.
    Mismatch,
    /// The input is past one of the stated [`limits`](crate::limits).
    LimitExceeded,
    /// The call is not allowed at this point of the frame.
    WrongPhase,
    /// The call would race with a running phase or another thread.
    Busy,
    /// A file could not be read or written.
    Io,
}

/// What went wrong, with a message that names the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<(ErrorKind, String)>);

impl Error {
    /// Makes an error.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new((kind, message.into())))
    }

    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }

    /// The cause, in words.
    pub fn message(&self) -> &str {
        &self.0.1
    }

    /// Prefixes the message with where it happened, such as a file or an asset.
    #[cold]
    #[must_use]
    pub fn within(mut self, place: impl fmt::Display) -> Self {
        self.0.1 = format!("{place}: {}", self.0.1);
        self
    }

    /// Says that there is no `what` called `name`, and suggests the nearest of `known`, or lists some if none is near.
    #[cold]
    pub fn unknown_name<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let advice = super::name::advice(name, &mut known.into_iter());
        Self::new(ErrorKind::NotFound, format!("there is no {what} \"{name}\"{advice}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}

/// Makes an [`Error`] of the named kind from a format string.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::base::error::Error::new($crate::base::error::ErrorKind::$kind, format!($($message)+))
    };
}

/// Returns an [`Error`] of the named kind unless the condition holds. A comparison with NaN fails it.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($crate::base::error::error!($kind, $($message)+));
        }
    }};
}

pub(crate) use {ensure, error};
