//! Recording a host's own world.

#[path = "../cloth/standard.rs"]
mod standard;
#[path = "../synthetic/mod.rs"]
mod synthetic;
#[path = "../fur/worm.rs"]
mod worm;

mod capturing;
mod files;
