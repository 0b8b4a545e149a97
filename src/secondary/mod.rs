//! The secondary phase: shared colliders, then chains and cloth at a fixed step, then fur.

pub mod chains;
pub mod cloth;
pub mod colliders;
pub mod fur;
#[allow(dead_code, unused_imports, reason = "for chains and cloth")]
pub mod solver;
mod store;

pub(crate) use store::{Secondaries, Secondary, Step, Surroundings, Workspace};
