//! Creatures' bodies: the rig, the spine, the legs and the posture.
#![cfg(feature = "scenery")]

mod animal;
mod authoring;
#[path = "../common/mod.rs"]
mod common;
#[path = "../synthetic/counting.rs"]
mod counting;
#[path = "../synthetic/damage.rs"]
mod damage;
mod faithful;
mod fidelity;
mod footholds;
mod outing;
mod state;
mod turning;
