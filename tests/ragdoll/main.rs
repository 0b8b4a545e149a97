//! Ragdolls.

#[path = "../common/mod.rs"]
mod common;
#[path = "../synthetic/counting.rs"]
mod counting;

mod authoring;
#[cfg(feature = "physics")]
mod behaviors;
#[cfg(feature = "physics")]
mod blending;
mod figure;
mod host;
#[cfg(all(feature = "physics", feature = "import"))]
mod real;
#[cfg(feature = "physics")]
mod replay;
