//! The scene runner, demo content and viewer behind the `sinew` command.

pub mod recording;
