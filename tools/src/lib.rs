//! The scene runner, demo content and viewer behind the `sinew` command.

pub mod bake;
pub mod content;
pub mod recording;
pub mod viewer;
