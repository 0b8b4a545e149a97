//! Interactions: several characters, or a character and a place, in clips that were recorded together.
//!
//! [`set`] is the database. Each frame the [`matcher`] reads every [`Participant`], scores each master's options on
//! any thread, and settles claims in one order. From then on a participant needs nothing of its partners: it
//! [`play`]s its role against a clock and an origin that all of them hold a copy of.

mod inspect;
mod locators;
mod matcher;
mod measures;
mod participant;
mod place;
mod play;
mod set;
mod terms;

pub use self::locators::Locator;
pub(crate) use self::locators::Locators;
pub use self::matcher::reasons::{Rejection, RejectionReason};
pub(crate) use self::matcher::{Matcher, Members, Scene, SearchScratch};
pub(crate) use self::participant::{Participant, Participants};
pub(crate) use self::play::PlayScratch;
pub use self::set::contacts::{Contact, ContactPoint};
pub use self::set::coverage::Coverage;
pub use self::set::{Interaction, InteractionSet, Role, RoleKind};
pub use self::terms::{InteractionRequest, InteractionStage, InteractionStart, InteractionStatus, Member};
