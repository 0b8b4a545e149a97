//! Cloth, through the public API.

mod building;
mod cases;
mod colliding;
#[path = "../synthetic/counting.rs"]
mod counting;
mod fabric;
mod rig;
mod standard;
mod state;
