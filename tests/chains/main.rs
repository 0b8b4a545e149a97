//! Shared colliders, chains, and the import of VRM's spring bones.

#[path = "../common/mod.rs"]
mod common;
#[path = "../synthetic/counting.rs"]
mod counting;
#[path = "../synthetic/damage.rs"]
mod damage;

mod authoring;
mod behaviour;
mod cases;
mod detail;
mod fitting;
mod host;
mod rigs;
mod sharing;
#[cfg(feature = "import")]
mod vrm;
