//! The adjust phase: changes to the animated pose that fit it to the world. Feet go first, then each IK rig.

mod checks;
mod edits;
pub mod feet;
pub mod ik_rig;
mod store;

pub(crate) use store::{Adjusting, Adjustments, Workspace};
