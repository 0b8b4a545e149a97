//! Encodings, packages and clean-up.

mod clean;
#[path = "../common/mod.rs"]
mod common;
mod encodings;
mod packages;
#[cfg(feature = "import")]
mod real_takes;
mod rigs;
