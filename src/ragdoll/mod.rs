//! Ragdolls: rigid bodies with muscles, which the host's physics or the built-in back end moves.

mod anatomy;
mod assemble;
mod asset;
mod body;
mod build;
mod control;
mod doll;
mod exchange;
mod format;
mod generate;
mod get_up;
mod groups;
mod joint;
mod muscle;
#[cfg_attr(not(feature = "physics"), path = "no_physics.rs")]
mod physics;

pub use asset::Ragdoll;
pub use body::BodyShape;
pub use control::{ControllerTask, RagdollController};
pub(crate) use doll::{Doll, Dolls, Stand};
pub use doll::{RagdollPart, RagdollState};
pub use exchange::{BodyDescription, BodyDrive, BodyMode, BodyState, Motor, RagdollPhysics};
pub(crate) use groups::simulate_groups;
pub(crate) use physics::simulate;

/// Metres a second squared, downward.
const GRAVITY: f32 = 9.81;
