//! A creature's head: ceilings, looking and catching.

#[path = "../synthetic/counting.rs"]
mod counting;
#[path = "../synthetic/damage.rs"]
mod damage;

mod animal;
mod authoring;
mod catching;
#[cfg(feature = "scenery")]
mod clearance;
mod looking;
mod state;
