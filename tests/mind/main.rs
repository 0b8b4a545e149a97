//! Navmeshes and minds.

#[path = "../common/mod.rs"]
mod common;
#[path = "../synthetic/counting.rs"]
mod counting;
mod yard;

mod actions;
mod attention;
mod bad_input;
mod movement;
mod navmesh;
mod state;
