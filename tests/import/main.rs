//! Importing source files.
#![cfg(feature = "import")]

mod bad_input;
mod bvh;
#[path = "../common/mod.rs"]
mod common;
mod gltf;
mod gltf_builder;
mod posing;
mod real_files;
