//! Sinew's C ABI. It checks and converts arguments, and holds no logic.
//!
//! Each `pub mod` is one section of `include/sinew.h`, and its comments are the header's. After a change, run
//! `cargo xtask bindings`. An export is `guard`, `with_world` or `with_world_mut` around the readers and writers of
//! [`support`], which check everything that can be checked about a pointer.

#![allow(unsafe_code, reason = "this is the boundary with C")]
#![allow(
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "every export has one contract, stated in `basics`: a pointer is null, or valid for what it is said to hold"
)]
#![allow(clippy::too_many_arguments, reason = "an array is three arguments")]

mod formats;
mod support;
#[cfg(test)]
mod tests;

// Blank lines keep the header's order from being sorted.
pub mod basics;
pub mod memory;
pub mod values;

pub mod assets;
pub mod loading;
pub mod skeletons;

pub mod clips;
pub mod meshes;
pub mod readback;

pub mod worlds;

pub mod frames;
pub mod objects;

pub mod layers;
pub mod poses;
pub mod rendering;
pub mod reports;
pub mod snapshots;

// The systems.
pub mod graphs;

pub mod goals;
pub mod matching;
pub mod retargeting;

pub mod gaits;
pub mod ik;
pub mod scene_queries;

pub mod interactions;
pub mod rejections;

pub mod colliders;

pub mod cloth;
pub mod fur;
pub mod wind;

pub mod minds;
pub mod navmeshes;

pub mod mind_reports;

pub mod heads;
pub mod ragdolls;

pub mod host_physics;

pub mod details;
pub mod flocks;

pub mod authoring;
pub mod cooking;
pub mod recording;
