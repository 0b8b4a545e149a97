//! The adjust phase: changes to the animated pose that fit it to the world. A creature's body goes first, then a
//! biped's feet, then each IK rig.

pub mod creature;
pub mod feet;
pub mod ik_rig;
mod phase;
mod situation;
mod spring;
mod store;

pub(crate) use phase::{Adjusting, Workspace};
pub(crate) use store::Adjustments;
