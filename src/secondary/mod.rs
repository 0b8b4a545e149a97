//! The secondary phase: shared colliders, then chains and cloth at a fixed step, then fur.

pub mod chains;
mod channel;
pub mod cloth;
pub mod colliders;
pub mod fur;
pub mod solver;
mod store;

pub(crate) use store::{Secondaries, Secondary, Step, Surroundings, Workspace};
