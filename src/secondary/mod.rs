//! The secondary phase: shared colliders, then chains and cloth at a fixed step, then fur.

pub mod chains;
mod channel;
pub mod cloth;
pub mod colliders;
pub mod fur;
mod phase;
pub mod solver;
mod store;

pub(crate) use phase::{Secondaries, Step, Surroundings, Workspace};
pub(crate) use store::Secondary;
