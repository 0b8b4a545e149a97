//! Motion matching: a database of frames, an exact search over their features, and playback that follows a path.

mod build;
mod channel;
mod coverage;
mod database;
mod format;
mod index;
mod search;
mod take;

pub use channel::MotionChannel;
pub use coverage::{MotionCoverage, SpeedCoverage};
pub use database::{MotionDatabase, MotionFrame};
pub use format::ChannelKind;
pub use search::{MotionCandidate, MotionMatch, MotionQuery};
