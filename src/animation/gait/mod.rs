//! Gait synthesis after Troje (2002): walks as a few sinusoids, a space of them, and their playback on any humanoid.

mod authored;
mod cycle;
#[cfg(feature = "gait-fitting")]
mod fit;
mod play;
mod space;
mod walk;

#[cfg(feature = "gait-fitting")]
pub use self::fit::{GaitLabel, WalkFit, Walker};
pub(crate) use self::play::{Body, Stepper};
pub use self::space::{GaitAxis, GaitSpace, GaitStyle};
pub use self::walk::Walk;
