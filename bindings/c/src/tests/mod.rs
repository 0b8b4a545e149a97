//! Tests that call the exports as a C program does. They share one library, so each names its own assets.
#![allow(clippy::undocumented_unsafe_blocks, reason = "every block calls exports with pointers to its own locals")]

#[path = "../../../../tests/common/mod.rs"]
mod common;
mod counting;
mod host;
#[path = "../../../../tests/synthetic/mod.rs"]
mod synthetic;

mod assets;
#[cfg(feature = "import")]
mod authoring;
mod bad_input;
#[cfg(feature = "import")]
mod chains;
mod cloth;
mod cooking;
mod creature_body;
mod crowds;
mod dual_quaternions;
mod files;
mod frames;
mod fur;
mod gaits;
mod graphs;
mod heads;
mod ik;
mod interactions;
mod matching;
mod memory;
mod minds;
mod ragdolls;
mod random_calls;
mod recording;
mod retargeting;
mod threads;
