//! The secondary phase: shared colliders, then chains and cloth at a fixed step, then fur.

pub mod colliders;
mod store;

pub(crate) use store::{Secondaries, Secondary, Step, Surroundings, Workspace};
