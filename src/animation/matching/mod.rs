//! Motion matching: a database of frames, an exact search over their features, and playback that follows a path.

mod build;
mod channel;
mod coverage;
mod cursor;
mod database;
mod decide;
mod explain;
mod format;
mod index;
mod pilot;
mod search;
mod settings;
mod take;

#[cfg(feature = "gait-fitting")]
pub(crate) use self::format::{fits, no_clip};
pub use channel::MotionChannel;
pub use coverage::{MotionCoverage, SpeedCoverage};
pub(crate) use cursor::Cursor;
pub use database::{MotionDatabase, MotionFrame};
pub(crate) use decide::{Outcome, Seeker};
pub use explain::MatchReport;
pub use format::ChannelKind;
pub(crate) use pilot::Pilot;
pub(crate) use search::MAX_WEIGHT;
pub use search::{MotionCandidate, MotionMatch, MotionQuery};
pub(crate) use settings::{Handling, MatchSettings, Movement, Wishes};
