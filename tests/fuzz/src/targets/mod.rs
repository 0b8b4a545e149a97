//! The fuzz targets that read bytes. A target panics on a fault, and returns whether its input was accepted.

mod authored;
mod exercise;
mod model;
mod mutate;
mod package;
mod recording;
mod scene;
mod snapshot;
pub mod stages;
mod text;

use sinew::Random;

pub struct Target {
    pub name: &'static str,
    /// Good inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
    pub mutate: fn(&[u8], &mut Random) -> Vec<u8>,
    pub run: fn(&[u8]) -> bool,
}

macro_rules! targets {
    ($($name:ident),*) => {
        &[$(Target { name: stringify!($name), seeds: $name::seeds, mutate: $name::mutate, run: $name::run }),*]
    };
}

pub const TARGETS: &[Target] = targets!(text, model, recording, package, authored, scene, snapshot);
