//! Interactions: building the database, choosing, playing, and the host's control.

mod building;
mod choosing;
#[path = "../synthetic/counting.rs"]
mod counting;
mod playing;
mod stage;
mod state;
#[path = "../synthetic/mod.rs"]
mod synthetic;
