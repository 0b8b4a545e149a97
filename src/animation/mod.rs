//! What produces poses: pose tasks, and the layers that emit them.

pub mod layers;
pub mod tasks;
