//! The scene runner, demo content and viewer behind the `sinew` command.

pub mod bake;
pub mod commands;
pub mod content;
pub mod cooking;
pub mod demos;
mod folders;
pub mod loader;
mod parallel;
pub mod recording;
pub mod scene;
pub mod schemas;
pub mod training;
pub mod viewer;
pub mod walkers;
