//! Importing source files.
#![cfg(feature = "import")]

mod bad_input;
mod bvh;
#[path = "../common/mod.rs"]
mod common;
#[cfg(feature = "fbx")]
mod fbx;
mod gltf;
mod gltf_builder;
mod limits;
mod outside_files;
#[cfg(feature = "meshopt")]
mod packed_gltf;
mod posing;
mod real_files;
mod specification;
