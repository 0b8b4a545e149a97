//! A [`Recording`] as the viewer page and the baked GLB need it.

mod geometry;
mod slots;

use std::fmt;

pub(crate) use geometry::{Continuing, Materials, Offsets, Posed, Tidy, matrix};
pub use sinew::Transform;
pub use sinew::recording::*;
pub(crate) use slots::{Slot, SlotKind, Slots};

/// Why a recording cannot be written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordingError(pub(crate) String);

impl fmt::Display for RecordingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the recording cannot be written: {}", self.0)
    }
}

impl std::error::Error for RecordingError {}

impl From<sinew::Error> for RecordingError {
    fn from(error: sinew::Error) -> Self {
        Self(error.to_string())
    }
}
