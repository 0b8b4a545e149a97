//! Interactions: building the database, choosing, playing, and the host's control.

mod building;
mod choosing;
#[path = "../synthetic/counting.rs"]
mod counting;
#[path = "../synthetic/damage.rs"]
mod damage;
mod playing;
mod stage;
mod state;
#[path = "../synthetic/mod.rs"]
mod synthetic;
#[path = "../matching/walker.rs"]
mod walker;
