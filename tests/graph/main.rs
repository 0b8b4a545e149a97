//! Animation graphs, from their JSON to poses, events and root motion.

mod bad_input;
mod blending;
#[path = "../common/mod.rs"]
mod common;
#[path = "../synthetic/counting.rs"]
mod counting;
mod events;
mod machines;
mod mirroring;
#[cfg(feature = "import")]
mod real;
mod reloading;
mod replay;
mod rig;
mod root_motion;
#[path = "../synthetic/mod.rs"]
mod synthetic;
