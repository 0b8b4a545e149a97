//! What produces poses: pose tasks, and the layers that emit them.

pub mod layers;
pub mod retargeting;
pub mod tasks;
